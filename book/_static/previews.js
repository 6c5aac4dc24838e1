// Show what a reference points to: on hover, on focus, or on a first tap.
"use strict";

const pages = new Map();

/** A page of the site as it was served, with its formulas still in TeX. */
function served(address) {
  const url = address.split("#")[0];
  if (!pages.has(url))
    pages.set(url, fetch(url).then(async (got) => new DOMParser().parseFromString(await got.text(), "text/html")));
  return pages.get(url);
}

/** A copy of part of a page, fit to stand on another. */
function quoted(part, address) {
  const copy = document.importNode(part, true);
  copy.querySelectorAll(".headerlink, .viewcode-link, .label").forEach((extra) => extra.remove());
  for (const element of [copy, ...copy.querySelectorAll("*")]) {
    element.removeAttribute("id");
    for (const name of ["href", "src"].filter((name) => element.hasAttribute(name)))
      element.setAttribute(name, new URL(element.getAttribute(name), address));
  }
  return copy;
}

/** The parts of a page that say what its target is. */
function gist(target) {
  if (target.matches("span:empty") && !target.parentNode.matches("section")) target = target.parentNode;
  if (target.matches("section, span:empty")) {
    const section = target.closest("section");
    return [section.querySelector("h1, h2, h3"), section.querySelector("p")];
  }
  if (target.matches("dt")) return [target, target.parentNode.querySelector(`#${CSS.escape(target.id)} ~ dd p`)];
  return [target];
}

if (location.protocol !== "file:") {
  const LINKS = "article :is(a.reference.internal, a.api)[href*='#']:not(pre a, .toctree-wrapper a)";
  const box = Object.assign(document.createElement("aside"), { className: "preview", popover: "auto", ariaLabel: "Preview" });
  document.body.append(box);
  let wanted, timer, touched, finger;

  async function show(link) {
    wanted = link;
    const target = (await served(link.href)).getElementById(decodeURIComponent(link.hash.slice(1)));
    if (wanted !== link || !target) return;
    const go = Object.assign(document.createElement("a"), { href: link.href, textContent: "Go there →" });
    await typeset;
    MathJax.typesetClear([box]);
    box.replaceChildren(...gist(target).filter(Boolean).map((part) => quoted(part, link.href)), go);
    box.togglePopover(true);
    place(link);
    await typesetNew(box);
    place(link);
  }

  function place(link) {
    const at = link.getBoundingClientRect(), room = document.documentElement.clientWidth;
    const above = at.bottom + box.offsetHeight > innerHeight && at.top > innerHeight - at.bottom;
    box.style.left = `${Math.max(8, Math.min(at.left - 40, room - box.offsetWidth - 8))}px`;
    box.style.top = `${scrollY + (above ? at.top - box.offsetHeight - 6 : at.bottom + 6)}px`;
  }

  function hide() {
    wanted = undefined;
    box.togglePopover(false);
  }

  function attend(event) {
    clearTimeout(timer);
    if (box.contains(event.target)) return;
    const link = event.target.closest(LINKS);
    timer = setTimeout(() => (link ? show(link) : hide()), 250);
  }

  document.querySelectorAll(LINKS).forEach((link) => link.removeAttribute("title"));
  // A mouse that rests while a finger is in use is "over" whatever moves beneath it.
  addEventListener("pointermove", (event) => (finger = event.pointerType === "touch"));
  addEventListener("pointerover", (event) => !finger && event.pointerType !== "touch" && attend(event));
  addEventListener("focusin", (event) => event.target.matches(":focus-visible") && attend(event));
  addEventListener("keydown", (event) => event.key === "Escape" && hide()); // the theme takes this key
  addEventListener("pointerdown", (event) => {
    clearTimeout(timer);
    finger = event.pointerType === "touch";
    touched = finger && !(box.matches(":popover-open") && wanted?.contains(event.target));
  });
  addEventListener("click", (event) => {
    const link = event.target.closest(LINKS);
    if (link && touched) {
      event.preventDefault();
      show(link);
    } else if (event.target.closest("a")) {
      clearTimeout(timer);
      hide();
    }
  });
}
