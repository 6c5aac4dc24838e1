"""A reference shows its number, and a name of the package leads to its entry in the API."""

import re
from functools import cache

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.transforms.post_transforms import SphinxPostTransform

CALL = re.compile(r"(al\.)?([A-Za-z_][\w.]*)(\(.*\))?")
# What the book calls an object of each of these classes.
INSTANCES = {
    "C": "VersionSpace",
    "V": "VersionSpace",
    "problem": "Problem",
    "run": "Run",
    "oracle": "Oracle",
    "session": "Session",
}


@cache
def first_ids(env, page):
    """For each id, the one by which its element is numbered. `numref` loads the page each time."""
    return {
        name: element["ids"][0]
        for name, element in env.get_doctree(page).ids.items()
        if element["ids"]
    }


class Numbers(SphinxPostTransform):
    """A `ref` without a text of its own reads "Chapter 4" or "Section 4.2"."""

    default_priority = 5  # before references are resolved

    def run(self):
        labels = self.env.get_domain("std").labels
        for link in self.document.findall(pending_xref):
            if link["reftype"] != "ref" or link["refexplicit"]:
                continue
            target = link["reftarget"]
            page, anchor, _ = labels.get(target, ("", "", ""))
            if numbers := self.env.toc_secnumbers.get(page):
                words = "Chapter" if target.startswith("ch-") else "Section"
                own = numbers.get(f"#{first_ids(self.env, page)[anchor]}") or numbers[""]
                number = ".".join(map(str, own))
                link["refexplicit"] = True
                link[0].children = [nodes.Text(f"{words}\N{NO-BREAK SPACE}{number}")]


def link_names(page, app, pagename):
    """Link `al.name` in code, and `name`, `al.name` or `problem.name` in the text."""
    entries = app.env.get_domain("py").objects

    def link(name):
        if (entry := entries.get(f"activelearn.{name}")) is None:
            return None
        address = app.builder.get_relative_uri(pagename, entry.docname)
        return page.new_tag("a", href=f"{address}#{entry.node_id}", attrs={"class": "api"})

    for code in page.select("code.literal"):
        if (call := CALL.fullmatch(code.text)) and not code.find_parent(["a", "summary"]):
            prefix, name, _ = call.groups()
            owner, dot, member = name.partition(".")
            if dot and not prefix:
                name = f"{INSTANCES.get(owner, owner)}.{member}"
            if (prefix or name not in INSTANCES) and (anchor := link(name)):
                code.wrap(anchor)
    for start in page.select("pre span.n"):
        if start.text != "al":
            continue
        parts = [start]
        while (dot := parts[-1].next_sibling) and dot.text == "." and len(parts) < 5:
            parts += [dot, dot.next_sibling]
        names = [part.text for part in parts[2::2]]
        for length in range(len(names), 0, -1):
            if anchor := link(".".join(names[:length])):
                parts[2 * length].wrap(anchor)
                break


def setup(app):
    app.add_post_transform(Numbers)
    return {"parallel_read_safe": True}
