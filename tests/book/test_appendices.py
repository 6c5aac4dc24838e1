"""The glossary, the notation, the bibliography and the API agree with what they describe."""

import re
from functools import cache
from importlib import import_module
from operator import attrgetter
from urllib.parse import urljoin

import nbformat
import pytest
from browsing import ROOT, parsed
from playwright.sync_api import expect

import activelearn as al
from activelearn.theory._prover.typeset import latex

BOUNDS = {name: x for name, x in vars(al.bounds).items() if isinstance(x, al.bounds.Bound)}
LINK = re.compile(r"\{(prf:ref|ref|eq|cite:[pt])\}`([^`]+)`")
LABEL = re.compile(r"^(?:\((.+)\)=|:label: (.+)|\$\$ \((.+)\))$", re.MULTILINE)


def source(name):
    return (ROOT / f"book/{name}.md").read_text("utf-8")


@cache
def chapters():
    return [
        "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
        for path in sorted(ROOT.glob("book/[0-9]*.ipynb"))
    ]


@cache
def bounds_page(site):
    return parsed(site / "book/api/bounds.html")


@cache
def places():
    """For each label of a chapter: the labels of that chapter and of the section around it."""
    found = {}
    for text in chapters():
        parts = re.split(r"(?m)^(?=\(.+\)=\n##? )|(?<!=\n)^(?=## )", text)[1:]
        chapter = LABEL.match(parts[0])[1]
        for part in parts:
            section = (start := LABEL.match(part)) and start[1]
            found |= {"".join(label): {chapter, section} for label in LABEL.findall(part)}
    return found


def glossary():
    """The links of each entry, by its first term."""
    entries = source("glossary").partition(":sorted:")[2].strip().split("\n\n")
    return {entry.partition("\n")[0]: LINK.findall(entry) for entry in entries}


def test_no_citation_repeats_the_author_whom_the_text_has_just_named(site):
    pages = " ".join(parsed(path).article.text for path in site.glob("book/*.html"))
    cited = re.findall(r"(.{30})\[(\w+)[^\]]*, \d{4}", pages)
    assert cited
    assert [before for before, author in cited if author in before.rpartition(".")[2]] == []


def test_the_api_shows_no_text_that_python_made_up(site):
    text = " ".join(parsed(path).article.text for path in site.glob("book/api/*.html"))
    assert re.findall("Alias for field|<function|<factory", text) == []


def test_every_definition_and_algorithm_is_where_some_glossary_entry_leads():
    statement = r"\{prf:(?:definition|algorithm)\}.*\n(?::label: (.+))?"
    labels = set(re.findall(statement, "\n".join(chapters())))
    assert labels
    assert labels - {links[0][1] for links in glossary().values()} == set()


def test_a_glossary_entry_leads_to_a_chapter_and_says_where_its_statement_is():
    for term, ((role, label), *others) in glossary().items():
        assert label in places(), term
        if role == "prf:ref":
            assert others[0][1] in places()[label], term


def test_every_symbol_is_linked_to_a_place_within_a_chapter():
    rows = [row for row in source("notation").splitlines() if row.startswith("| $")]
    assert rows
    for row in rows:
        labels = [label for _, label in LINK.findall(row)]
        assert labels, row
        assert all(label in places() and not label.startswith("ch-") for label in labels), row


def test_the_notation_names_what_the_package_has_and_every_colour():
    for name in re.findall(r"`al\.([\w.]+)", source("notation")):
        attrgetter(name)(al)
    keys = re.findall(r"(?m)^\| (`.+?) \|", source("notation").partition("**Colours**")[2])
    assert set(re.findall(r"\w+", " ".join(keys))) == set(al.plots.COLOURS)


def test_the_bibliography_has_readable_keys_in_order_and_keeps_capitals(site):
    page = parsed(site / "book/bibliography.html")
    entries = {
        entry.select_one(".label").text.strip("[]"): entry for entry in page(class_="citation")
    }
    assert "Improving Generalization with Active" in entries["Cohn, Atlas and Ladner 1994"].text
    assert entries["Kääriäinen 2006"].find(href="https://doi.org/10.1007/11894841_9")
    surnames = [re.match(r"\w+", key)[0].replace("ä", "a") for key in entries]
    assert surnames == sorted(surnames)


def test_the_api_has_each_bound_and_the_source_of_all_but_attributes(site):
    pages = map(parsed, site.glob("book/api/*.html"))
    entries = [dt for page in pages for dt in page.select("dl.py:not(.attribute) > dt[id]")]
    assert {f"activelearn.bounds.{name}" for name in BOUNDS} <= {dt["id"] for dt in entries}
    assert [dt["id"] for dt in entries if not dt.select(".viewcode-link")] == []
    chapter = parsed(site / "book/06-cal-complexity.html")
    assert chapter.select('a[href="api/bounds.html#activelearn.bounds.cal_block"]')


@pytest.mark.parametrize("name", BOUNDS)
def test_the_api_shows_a_bound_with_its_call_formula_conditions_and_text(site, name):
    bound, entry = BOUNDS[name], bounds_page(site).find(id=f"activelearn.bounds.{name}").parent
    assert [part.text for part in entry.select(".sig-param")] == list(map(str, bound.arguments))
    formula = entry.select_one("div.math").text
    assert all(latex(symbol) in formula for symbol in bound.arguments)
    conditions = [part.text for part in entry.select("span.math")]
    assert conditions == [rf"\({latex(condition)}\)" for condition in bound.domain]
    summary = bound.__doc__.partition("\n")[0]  # which `help` shows too
    assert re.findall(r"\w+", summary) == re.findall(r"\w+", entry.dd.p.text)
    assert entry.dd.select('a[href*="#ch-"]')


@pytest.mark.parametrize("name", BOUNDS)
def test_the_formula_that_is_shown_has_the_value_that_is_computed(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "book/_ext")
    shown, bound = import_module("api_entries").as_written()[name], BOUNDS[name]
    values = {"eps": 0.03, "delta": 0.07, "alpha": 0.02, "diam": 0.3, "R": 0.1, "D": 0.4}
    values |= {"m": 50, "ell": 40, "d": 3, "i": 6, "theta": 4.5, "kappa": 1.7}
    values |= {"c": 2.2, "a": 1.3, "K": 752, "c_p": 3.15}

    def value(part):
        if part.is_Symbol:
            return values[part.name.removeprefix(r"\mathrm{").removesuffix("}")]
        if part.is_Atom:
            return part
        named = BOUNDS | {"Log": al.bounds.Log}
        return named.get(type(part).__name__, part.func)(*map(value, part.args))

    expected = bound(*map(value, bound.arguments))
    assert float(value(shown)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("query", "definition"),
    [
        ("Tsybakov", "07-noise.html#noise-def-tsybakov"),
        ("version space", "04-cal.html#cal-def-dis"),
        ("ERM", "03-erm-vc.html#erm-def-erm"),
        ("CAL", "04-cal.html#cal-alg"),
    ],
)
def test_a_search_for_a_term_gives_its_definition_first(visit, query, definition):
    with visit("search", query=f"?q={query}") as page:
        expect(page.locator(".definitions dt a").first).to_have_attribute(
            "href", urljoin(page.url, f"book/{definition}")
        )
        expect(page.locator("#search-results a").first).to_contain_text(query)
