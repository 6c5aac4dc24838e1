"""Every page in a browser with scrollbars: nothing is cut off, and all is accessible."""

import re

import pytest
from browsing import CLIPPED, PAGES, ROOT, shown
from playwright.sync_api import expect

PROSE = """() => {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("pre, code, mjx-container, script").forEach((part) => part.remove());
  return article.textContent;
}"""
UNFOLD = "document.querySelectorAll('article details').forEach((fold) => (fold.open = true))"
# The checks take long on a large page, so they see each kind of element only a few times.
AUDIT = """async () => {
  const seen = {};
  for (const part of document.querySelectorAll("article :is(p, li, tr, dl, .line, mjx-math)")) {
    const inside = [...part.querySelectorAll(":not(mjx-container *)")];
    const kinds = new Set(inside.map((each) => each.localName + each.className));
    const kind = part.localName + part.parentNode.className + [...kinds].sort();
    seen[kind] = (seen[kind] ?? 0) + 1;
    const enough = seen[kind] > 2 && !part.closest("thead, td");
    if (enough || part.matches("mjx-math")) part.remove();
  }
  const rules = { "empty-table-header": { enabled: false } };  // it does not read MathML
  const { violations } = await axe.run({ rules, resultTypes: ["violations"] });
  return violations.map((rule) => `${rule.id}: ${rule.nodes[0].html.slice(0, 200)}`);
}"""


@pytest.mark.parametrize("name", [*PAGES, "genindex", "_modules/activelearn/algorithms/cal"])
def test_a_page_is_whole_on_a_desk_on_paper_and_on_a_phone(visit, name):
    with visit(name) as page:
        assert all(map(str.strip, page.locator("article th").all_text_contents()))
        assert page.locator('mjx-merror, mjx-mtext[style*="red"]').count() == 0
        assert re.findall(r".{0,30}(?:\$|\\[(\[]|:::).{0,30}", page.evaluate(PROSE)) == []
        for figure in page.locator(".al-slider form:not([data-in-turn])").all():
            for control in figure.locator("fieldset").all():
                before = shown(figure)
                field = control.locator("input:is([type=range], :checked)")
                field.press("ArrowRight" if field.input_value() == "0" else "ArrowLeft")
                assert shown(figure) != before
        page.add_script_tag(path=CLIPPED)
        page.evaluate(UNFOLD)
        assert page.evaluate("clipped()") == []

        page.emulate_media(media="print")
        page.set_viewport_size({"width": 703, "height": 1000})  # A4 within its margins
        assert page.evaluate("clipped()") == []

        page.emulate_media(media="screen", color_scheme="dark")
        page.set_viewport_size({"width": 390, "height": 200})
        expect(page.locator("html")).to_have_attribute("data-fitted", "390", timeout=60_000)
        assert page.evaluate("document.documentElement.clientWidth") < 390, "no scrollbar"
        assert page.evaluate("clipped()") == []


def test_the_search_for_clipped_parts_finds_them(visit):
    with visit("book/running", width=390) as page:
        page.add_script_tag(path=CLIPPED)
        page.add_style_tag(content="pre, pre * { white-space: pre !important }")
        assert any(fault.startswith("pre") for fault in page.evaluate("clipped()"))


def test_a_request_to_another_host_fails_a_visit(visit):
    with pytest.raises(AssertionError, match="elsewhere"), visit("book/running") as page:
        page.evaluate("fetch('http://elsewhere.invalid/').catch(() => {})")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
@pytest.mark.parametrize(
    "name",
    [
        "book/01-thresholds",
        "book/04-cal",
        "book/api/algorithms",
        "book/teaching",
        "book/bibliography",
    ],
)
def test_a_page_of_each_kind_passes_the_accessibility_checks(visit, name, width, scheme):
    with visit(name, width, scheme) as page:
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
        page.evaluate(UNFOLD)
        assert page.evaluate(AUDIT) == []
