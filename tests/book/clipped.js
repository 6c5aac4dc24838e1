// Each part of the page that sticks out of its column, scrolls, is covered, or is too small to read.
function clipped() {
  const article = document.querySelector("article"), column = article.getBoundingClientRect();
  const parts = article.querySelectorAll("p, div, pre, .line, table, td, dt, figure, img, fieldset, code, span.math, mjx-math");
  const faults = [...parts].filter((part) => {
    if (!part.checkVisibility()) return false;
    const box = part.getBoundingClientRect(), style = getComputedStyle(part);
    const outside = box.width && (box.left < column.left - 1 || box.right > column.right + 1);
    const more = part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1;
    return outside || (more && style.overflowX !== "visible") || parseFloat(part.style.zoom) < 0.75;
  });
  for (const link of document.querySelectorAll(".prev-next-area a"))
    if (link.scrollWidth > link.clientWidth) faults.push(link);
  for (const number of article.querySelectorAll(".eqno")) {
    const signs = [...number.parentNode.querySelectorAll("mjx-c")].map((sign) => sign.getBoundingClientRect().right);
    if (number.checkVisibility() && Math.max(...signs) > number.getBoundingClientRect().left - 2) faults.push(number);
  }
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push(page);
  return faults.map((part) => `${part.localName}.${part.className} ${(part.textContent || part.parentNode.textContent).slice(0, 60)}`);
}
