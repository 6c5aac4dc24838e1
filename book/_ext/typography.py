"""Set a page as a mathematics book does: theorems, proofs, solutions and code."""

import hashlib
import re
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup
from bs4.element import PreformattedString

from fingerprint import changed, files_in, fingerprint
from references import link_names

INDENT = re.compile(r"\\\(((?:\\q?quad\s*)+)\\\)")
NUMBERED = re.compile(r"[\w.]+ [\d.]+")
LONG = 21  # letters of a name that a narrow column can hold
JOINT = '<span class="p">(</span>'
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789−")
POWER = re.compile(f"([{''.join(map(chr, RAISED))}]+)")
BRACKETED = re.compile(r"[(\[][^()\[\]]{1,24}[)\]]")
SIGN = re.compile(r"(?<![_^])(?=[-+=<>]|\\(?:[lgn]e|in|cup|cdot|mid)(?![a-zA-Z]))")
SHORT = 30  # signs of TeX in a formula that is better kept on one line


def run_in(box):
    """A statement's name starts its first paragraph."""
    title = box.select_one(".admonition-title")
    box["class"] = [
        *(c for c in box["class"] if c not in ("proof", "admonition")),
        "statement",
    ]
    title["class"] = "name"
    first = title.find_next_sibling()
    if first.name == "p":
        title.name = "span"
        _end_with(title, ".")
        first.insert(0, " ")
        first.insert(0, title)


def proof(box, page):
    box["class"] = "proof"
    del box["id"]  # every proof has the same one
    start = box.p.contents[0]
    start.insert_before(page.new_tag("em", string="Proof."))
    start.replace_with(start.removeprefix("Proof."))
    if (last := box.find_all(recursive=False)[-1]).name != "p":
        last = box.append(page.new_tag("p"))
    last.append(page.new_tag("span", attrs={"class": "qed"}, string="∎"))


def indent(line):
    """A line of pseudocode that starts with quads keeps its depth when it wraps."""
    start = line.p.contents[0]
    if start.name and (quads := INDENT.fullmatch(start.text)):
        line["style"] = f"--depth:{quads[1].count('q')}"
        start.decompose()


def fold(box, title, kind, words, page):
    box.name, box["class"] = "details", kind
    title.replace_with(page.new_tag("summary", string=words))


def hang(listing):
    """Give each line of code a box, so that a long one wraps under its own start."""
    lines = []
    for line in listing.decode_contents().removeprefix("<span></span>").splitlines():
        text = re.sub("<.*?>", "", line)
        depth = len(text) - len(text.lstrip())
        if max(map(len, text.split()), default=0) > LONG:  # or it would break within a name
            line = line.replace(JOINT, f"{JOINT}<wbr>")
        lines.append(f'<span class="line" style="--depth:{depth}">{line}</span>')
    listing.clear()
    listing.append(PreformattedString("\n".join(lines)))


def keep_bracket(formula):
    """A bracket that opens before a formula must not be left at the end of a line."""
    if isinstance(before := formula.previous_sibling, str) and before.endswith("("):
        before.replace_with(before[:-1])
        formula.insert(0, "(")


def keep_inside_together(formula):
    """A long formula may break between its terms, but not within a short bracket."""
    formula.string = (
        formula.text[:2]
        + BRACKETED.sub(lambda part: SIGN.sub(r"\\nobreak ", part[0]), formula.text[2:-2])
        + formula.text[-2:]
    )


def raise_powers(text, page):
    """The font has only some raised digits, and would take the others from another."""
    parts = POWER.split(text)
    parts[1::2] = [page.new_tag("sup", string=power.translate(RAISED)) for power in parts[1::2]]
    text.replace_with(*parts)


def join_twins(entry):
    """Parameters that share a description share an entry, as in their docstring."""
    before = entry.find_previous_sibling("li")
    if before and before.strong and entry.strong:
        mine, theirs = (each.text.removeprefix(each.strong.text) for each in (entry, before))
        if mine == theirs:
            before.strong.append(f", {entry.strong.text}")
            entry.decompose()


def let_break(name, page):
    """A long name in a table may break at its joints, or it would squeeze the other columns."""
    if len(name.text) > LONG:
        first, *parts = re.split(r"(?<=[a-z][._(=])(?=\w)", name.text)
        name.string = first
        for part in parts:
            name.extend([page.new_tag("wbr"), part])


def _end_with(title, mark):
    last = list(title.strings)[-1]
    last.replace_with(last.rstrip() + mark)


def set_page(app, pagename, templatename, context, doctree):
    """Typeset a page's body, unless the last build had the same body and the same conditions."""
    if "body" not in context:
        return
    key = hashlib.sha256(f"{_conditions(app.env)}{context['body']}".encode()).hexdigest()
    kept = Path(app.doctreedir, "typeset", f"{pagename}.html")
    if changed(stamp := kept.with_suffix(".stamp"), key):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(typeset(context["body"], app, pagename), "utf-8")
        stamp.write_text(key)
    context["body"] = kept.read_text("utf-8")


@cache
def _conditions(env):
    entries = sorted(env.get_domain("py").objects.items())
    return fingerprint(files_in(Path(__file__).parent), entries)


def typeset(body, app, pagename):
    page = BeautifulSoup(body, "html.parser")
    link_names(page, app, pagename)
    for content in page.select('section[id$="-content"]'):
        content.unwrap()
    for line in page.select(".algorithm li"):
        indent(line)
    for box in page.select(".admonition.proof, .admonition.exercise"):
        run_in(box) if box.select_one(":scope > .admonition-title") else proof(box, page)
    for box in page.select(".admonition.solution"):
        fold(box, box.p, "solution", "Solution", page)
    for box in page.select(".cell > details"):
        fold(box, box.summary, "code", "Code", page)
    for link in page.select("a.reference.internal"):
        if NUMBERED.fullmatch(link.text):
            link["class"].append("numbered")
    for formula in page.select("span.math"):
        if len(re.sub(r"\\[a-zA-Z]+", "x", formula.text)) < SHORT:
            formula["class"].append("short")
            keep_bracket(formula)
        elif r"\text" not in formula.text:  # where a command would be printed
            keep_inside_together(formula)
    for text in page.find_all(string=POWER):
        if not text.find_parent(["pre", "code", "form", "script"]) and "\\" not in text:
            raise_powers(text, page)
    for entry in page.select(".field-list li"):
        join_twins(entry)
    for bracket in page.select(".sig-name + .sig-paren"):
        bracket.append(page.new_tag("wbr"))
    for name in page.select("td code span.pre"):
        let_break(name, page)
    for block in page.select(".viewcode-block"):
        block.a["id"] = block["id"]
        block.unwrap()
    for entry in page.select(".citation[role], .citation-list[role]"):
        del entry["role"]  # no longer an ARIA role
    for listing in page.select(".highlight pre"):
        hang(listing)
    return str(page)


def setup(app):
    app.connect("html-page-context", set_page)
    return {"parallel_read_safe": True}
