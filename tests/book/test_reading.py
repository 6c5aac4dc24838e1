"""What a reader does on the site, in a browser."""

import re
import subprocess
from itertools import pairwise

import pytest
from browsing import ROOT, served, shown
from playwright.sync_api import expect

# With these Firefox resolves no name, so it reaches only the site.
OFFLINE = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


@pytest.mark.parametrize("keyboard", [False, True])
def test_the_menu_and_folds_open(visit, keyboard):
    def use(control):
        control.press("Enter") if keyboard else control.click()

    with visit("book/02-model", width=390) as page:
        for fold in (page.locator("details.solution").first, page.locator("details.code").first):
            expect(fold.locator("pre").first).to_be_hidden()
            use(fold.locator("> summary"))
            expect(fold.locator("pre").first).to_be_visible()
        link = page.locator('.bd-sidebar-primary a[href="07-noise.html"]')
        expect(link).not_to_be_in_viewport()
        use(page.locator(".primary-toggle:visible"))
        use(link)
        page.wait_for_url("**/07-noise.html")


def test_the_side_panels_and_the_theme_switch_work(visit):
    with visit("book/02-model") as page:
        chapter = page.locator('.bd-sidebar-primary a[href="01-thresholds.html"]')
        expect(chapter).to_be_in_viewport()
        page.locator(".primary-toggle:visible").click()
        expect(chapter).not_to_be_in_viewport()
        page.locator(".theme-switch-button:visible").click()
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    with visit("book/02-model", width=390) as page:
        section = page.locator(".bd-sidebar-secondary a").first
        expect(section).not_to_be_in_viewport()
        page.locator(".secondary-toggle:visible").click()
        expect(section).to_be_in_viewport()
        section.click()
        expect(section).not_to_be_in_viewport()


def test_an_icon_is_drawn_but_not_read_aloud(visit):
    with visit("book/index") as page:
        assert page.locator(".right-next i").bounding_box()["width"] > 0
        assert page.locator(".right-next").aria_snapshot().isascii()


def test_a_reference_shows_a_preview_on_hover(visit):
    with visit("book/glossary") as page:
        page.locator('article a[href$="#dis-def-theta"]').first.hover()
        preview = page.locator(".preview")
        expect(preview).to_contain_text("Definition 5.2")
        expect(preview.locator("mjx-container[display]")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(preview).to_be_hidden()


def test_a_tap_shows_a_preview_and_enlarges_a_figure(visit):
    with visit("book/index", width=390, has_touch=True) as page:
        page.mouse.move(5, 300)  # a mouse at rest must not close what a finger opens
        page.locator("article figure img").tap()
        assert page.locator(".zoom img").bounding_box()["width"] >= 700
        page.get_by_role("button", name="Close").tap()
        page.locator('article a[href*="bibliography.html#"]').first.tap()
        expect(page.locator(".preview")).to_contain_text("Hanneke")
        page.wait_for_timeout(500)
        expect(page.locator(".preview")).to_be_in_viewport(ratio=1)
        page.get_by_text("Go there").tap()
        page.wait_for_url("**/bibliography.html#*")


@pytest.mark.parametrize(
    ("query", "chapter", "width"),
    [("Tsybakov", "07-noise", 1280), ("version spaces", "04-cal", 390)],
)
def test_a_search_gives_the_definition_first_and_readable_excerpts(visit, query, chapter, width):
    with visit("book/index", width) as page:
        page.locator(".search-button__button:visible").last.click()
        expect(page.locator("input[type=search]:focus")).to_be_visible()
        page.keyboard.type(f"{query}\n")
        results = page.locator("#search-results")
        expect(results.locator("a").first).to_have_attribute("href", re.compile(f"{chapter}.html#"))
        expect(results.locator("dd").first).to_contain_text(f"Definition {int(chapter[:2])}.")
        expect(results.locator(".context mjx-container").first).to_be_visible()
        expect(results).not_to_contain_text(re.compile(r"\\[(\[]"))


def test_questions_open_in_turn_and_a_changed_answer_withdraws_the_later_ones(visit):
    with visit("book/04-cal", width=390) as page:
        figure = page.locator("form[data-in-turn]")
        first, second, third, *_ = figure.locator("fieldset").all()
        expect(second.locator("input").last).to_be_disabled()
        first.locator("input").last.check()
        second.locator("input").last.check()
        assert shown(figure).startswith("2,2,0")
        first.locator("input").nth(1).check()
        assert shown(figure).startswith("1,0,0")
        expect(third.locator("input").last).to_be_disabled()


def test_copied_code_is_the_code(visit):
    with visit("book/01-thresholds", width=390, permissions=["clipboard-read"]) as page:
        cell = page.locator(".cell > .cell_input").first
        cell.locator(".copybtn").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.strip() == cell.locator("pre").text_content().strip()


def test_print_is_light_whatever_the_theme(visit):
    with visit("book/index", scheme="dark") as page:
        figure = page.locator("article figure img")
        expect(figure).to_have_css("filter", re.compile("night"))
        page.emulate_media(media="print")
        expect(figure).to_have_css("filter", "none")
        colour = page.locator("article p").first.evaluate("(p) => getComputedStyle(p).color")
        assert max(map(int, re.findall(r"\d+", colour))) < 80
        page.emulate_media(media="screen")
        expect(figure).to_have_css("filter", re.compile("night"))


@pytest.mark.parametrize(("answer", "width"), [(0, 1280), (12, 390), (31, 390)])
def test_the_game_is_drawn_by_binary_search_and_won_by_luck(visit, answer, width):
    with visit("book/01-thresholds", width) as page:
        game = page.locator("#threshold-game")
        page.evaluate(f"Math.random = () => {(answer + 0.5) / 32}")
        game.get_by_text("New game").click()
        tops = game.locator(".parts button").evaluate_all("(all) => all.map((b) => b.offsetTop)")
        assert (len(set(tops)) == 1) == (width == 1280)
        while unknown := game.locator(".unknown").all():
            unknown[len(unknown) // 2].click()
        expect(game.get_by_role("status")).to_contain_text(
            "Your tests: 5. Binary search: 5. A draw"
        )
        expect(game.locator(".negative")).to_have_count(answer)

        game.get_by_text("New game").press("Enter")
        page.keyboard.press("Shift+Tab")
        for key in ["ArrowRight"] * (answer - 1) + ["Enter", "ArrowRight", "Space"]:
            page.keyboard.press(key)
        expect(game.get_by_role("status")).to_contain_text("You won")


def test_a_chapter_works_in_firefox(site, firefox, tmp_path):
    with served(site, probe=ROOT / "tests/book/firefox_probe.js") as (address, reports):
        words = [firefox, "--headless", "--no-remote", "--profile", tmp_path]
        (tmp_path / "user.js").write_text(OFFLINE)
        with subprocess.Popen([*words, f"{address}book/05-disagreement.html"]) as browser:
            try:
                report = reports.get(timeout=120)
            finally:
                browser.terminate()
    assert report.pop("formulas") > 100
    assert report == {"errors": [], "clipped": [], "sliders move": True}


def test_a_formula_in_the_text_breaks_between_brackets_and_not_within_them(visit):
    with visit("book/16-lower-bounds", width=390) as page:
        formula = page.locator("p:has-text('Hint: for probabilities') .math").last
        formula.evaluate("(each) => (each.style.cssText = 'display: block; width: 1px')")
        tops = formula.locator("mjx-msqrt").evaluate_all(
            "(roots) => roots.map((root) => root.getBoundingClientRect().top)"
        )
        assert [below - above > 10 for above, below in pairwise(tops)] == [False, True, False]
