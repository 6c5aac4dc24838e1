"""The files of the built site."""

import re
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from browsing import PAGES, ROOT, parsed


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).select("[id]")} | {""}


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere_and_the_page_is_light(site, name):
    page = site / f"{name}.html"
    for link in parsed(page).select("a[href]"):
        if not (url := urlsplit(link["href"])).scheme:
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            assert target.exists(), link
            assert target.suffix != ".html" or unquote(url.fragment) in anchors(target), link
    images = [page.parent / image["src"] for image in parsed(page).select('img[src*="_images"]')]
    assert sum(path.stat().st_size for path in [page, *images]) < 2e6


def test_only_the_search_page_loads_the_index_and_none_the_script_of_icons(site):
    def scripts(name):
        return " ".join(tag["src"] for tag in parsed(site / name).select("script[src]"))

    assert "searchindex" in scripts("search.html")
    assert "fit.js" in scripts("book/04-cal.html")
    assert not re.search("searchindex|fontawesome", scripts("book/04-cal.html"))


def test_the_site_offers_each_assignment_without_its_solutions(site):
    offered = {path.stem: zipfile.ZipFile(path) for path in site.glob("_downloads/*/hw*.zip")}
    assert set(offered) == {path.stem for path in ROOT.glob("homework/*.ipynb")}
    files = [archive.read(name) for archive in offered.values() for name in archive.namelist()]
    files += [path.read_bytes() for path in site.rglob("*") if path.suffix in (".html", ".ipynb")]
    private = [b"def check_formula", b"# BEGIN SOLUTION\\n", b"**Rubric"]
    assert not [text for text in private for file in files if text in file]


def test_the_source_archive_has_the_package_and_the_chapters_but_no_solutions(site):
    (path,) = site.glob("_downloads/*/theory-of-active-learning.zip")
    names = {name.partition("/")[2] for name in zipfile.ZipFile(path).namelist()}
    wanted = [*ROOT.glob("activelearn/**/*.py"), *ROOT.glob("book/*.ipynb"), ROOT / "Makefile"]
    assert names >= {file.relative_to(ROOT).as_posix() for file in wanted}
    assert not [name for name in names if name.startswith(("homework", "tests", "grades"))]


def test_a_reference_shows_the_number_of_its_target(site):
    page = parsed(site / "book/09-robust-cal.html")
    assert page.select_one('article a[href="04-cal.html#ch-cal"]').text == "Chapter\xa04"
    link = page.select_one('article a[href="#robust-sec-rules"]')
    number = page.find(id="robust-sec-rules").parent.select_one(".section-number").text
    assert link.text == f"Section\xa0{number.strip('. ')}"


def test_a_name_leads_to_the_api_and_from_there_to_the_source(site):
    page = parsed(site / "book/09-robust-cal.html")
    assert page.select('pre a[href="api/algorithms.html#activelearn.robust_cal"]')
    assert page.select('p a[href="api/algorithms.html#activelearn.LectureRule"] code')
    entry = parsed(site / "book/api/algorithms.html").find(id="activelearn.robust_cal")
    path, anchor = entry.select_one("a:has(.viewcode-link)")["href"].split("#")
    source = parsed((site / "book/api" / path).resolve())
    assert "def robust_cal(" in source.find(id=anchor).find_next(class_="line").text


def test_powers_are_set_in_one_font_and_twin_parameters_share_an_entry(site):
    page = parsed(site / "book/06-cal-complexity.html")
    assert not re.search("[⁰¹²³⁴-⁹⁻]", " ".join(cell.text for cell in page.select("td")))
    assert "−11" in [power.text for power in parsed(site / "docs/limits.html").select("sup")]
    entry = parsed(site / "book/api/theory.html").find(id="activelearn.distance").parent
    assert [name.text for name in entry.select(".field-list li strong")] == ["h, g", "marginal"]
