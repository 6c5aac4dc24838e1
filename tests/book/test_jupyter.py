"""What `make lab` does in the site's source archive, and the chapters in a real JupyterLab."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from browsing import download, launched, shown
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

SERVER = """
    --no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser
    --LabApp.news_url=None --LabApp.extension_manager=readonly
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
"""
PROSE = """(cells) => cells.map((cell) => {
  const text = cell.cloneNode(true);
  text.querySelectorAll("pre, code, mjx-container").forEach((part) => part.remove());
  return text.textContent;
}).join(" ")"""
SOLUTION_CELLS = ".jp-Cell:has(h3:has-text('Solution to')) + .jp-Cell"


def unpack(site, folder):
    (archive,) = site.glob("_downloads/*/theory-of-active-learning.zip")
    shutil.unpack_archive(archive, folder)
    return folder / archive.stem


def isolated(source):
    """An environment in which Jupyter leaves the user's settings and signatures alone."""
    folders = {f"JUPYTER_{kind}_DIR": str(source / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    return os.environ | folders | {"JUPYTER_PREFER_ENV_PATH": "1"}


@contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


def test_edits_survive_and_only_untouched_copies_are_renewed_and_trusted(site, tmp_path):
    def start():
        command = [sys.executable, "tools/lab.py", "--version"]  # JupyterLab stops at once
        return subprocess.check_output(command, cwd=source, env=isolated(source), text=True)

    def trusted(path):
        return notary.check_signature(nbformat.read(path, 4))

    source = unpack(site, tmp_path)
    assert "Kept" not in start()
    copies = sorted(source.glob("notebooks/*"))
    assert [path.name for path in copies] == sorted(p.name for p in source.glob("book/*.ipynb"))
    untouched, ran, edited, broken, ran_only, edited_only, deleted, *_ = copies
    for path in (ran, ran_only):
        with editing(path) as notebook:
            next(cell for cell in notebook.cells if cell.get("outputs")).outputs = []
            notebook.cells.append(nbformat.v4.new_code_cell())
    for path in (edited, edited_only):
        with editing(path) as notebook:
            notebook.cells[1].source += " My note."
    broken.write_text("{")
    deleted.unlink()
    for path in (untouched, ran, edited, broken):
        with editing(source / "book" / path.name) as notebook:
            notebook.cells[0].source += "\n\nA new sentence."
    kept = {path: path.read_bytes() for path in (edited, broken, ran_only, edited_only)}

    said = start()
    assert {path: path.read_bytes() for path in kept} == kept
    assert all("A new sentence." in path.read_text("utf-8") for path in (untouched, ran))
    assert re.findall(r"Kept your (\S+)\. (The book has a newer)?.*rename", said) == [
        (edited.name, "The book has a newer"),
        (broken.name, "The book has a newer"),
        (edited_only.name, ""),
    ]
    notary = NotebookNotary(data_dir=str(source / "DATA"))
    assert [*map(trusted, (untouched, ran, deleted, edited))] == [True, True, True, False]


@pytest.fixture(scope="module")
def source(site, tmp_path_factory):
    return unpack(site, tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="module")
def lab(source, chromium):
    """JupyterLab as `make lab` starts it, but with no extension that happens to be installed."""
    command = [sys.executable, "tools/lab.py", *SERVER.split(), "--LabApp.labextensions_path=none"]
    with subprocess.Popen(command, cwd=source, env=isolated(source)) as server:
        try:
            while not list(source.glob("RUNTIME/jpserver-*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            about = json.loads(next(source.glob("RUNTIME/jpserver-*.json")).read_text())
            with launched(chromium) as browser:
                page = browser.new_page()
                page.set_default_timeout(120_000)
                page.goto(f"{about['url']}lab?token={about['token']}")
                page.wait_for_selector(".jp-Launcher")
                yield page
        finally:
            server.terminate()


def command(lab, name, **arguments):
    lab.evaluate("(call) => jupyterapp.commands.execute(...call).then(() => 0)", [name, arguments])


def opened(lab, path):
    command(lab, "docmanager:open", path=path)
    lab.evaluate("jupyterapp.shell.currentWidget.context.sessionContext.ready")
    notebook = lab.locator(f"#{lab.evaluate('jupyterapp.shell.currentWidget.id')}")
    notebook.locator("h2", has_text="Next").wait_for(state="attached")  # cells come one by one
    return notebook


def assert_clean(notebook):
    notebook.page.wait_for_function(
        f"!({PROSE})([...document.querySelectorAll('.jp-RenderedMarkdown')]).includes('$')"
    )
    assert notebook.locator("mjx-container").count() > 50
    assert notebook.locator('mjx-merror, mjx-mtext[style*="red"]').count() == 0
    text = notebook.locator(".jp-RenderedMarkdown").evaluate_all(PROSE)
    assert re.findall(r".{0,30}(?:\\|:::|\*\*|\]\(|`|--:).{0,30}", text) == []
    assert notebook.locator(SOLUTION_CELLS).count() >= 4
    expect(notebook.locator(f"{SOLUTION_CELLS}:visible")).to_have_count(0)


def test_make_lab_opens_the_same_notebooks_as_the_site_offers(lab, source, site):
    for path in source.glob("book/*.ipynb"):
        copy, offered = (
            nbformat.read(source / "notebooks" / path.name, 4),
            download(site, f"book/{path.stem}"),
        )
        assert [cell.source for cell in copy.cells] == [cell.source for cell in offered.cells]


def test_a_chapter_from_make_lab_is_clean_and_its_controls_and_links_work(lab):
    notebook = opened(lab, "03-erm-vc.ipynb")
    assert_clean(notebook)
    expect(notebook.locator("h1")).to_contain_text("3. ERM")
    expect(notebook.locator(".jp-InputPlaceholder", has_text="# Draw Fig. 3.1")).to_be_visible()
    for figure in notebook.locator(".al-slider").all():
        before = shown(figure)
        if (buttons := figure.locator("[type=radio]:enabled:not(:checked)")).count():
            buttons.first.click()
        else:
            figure.locator("input").first.press("End" if before.startswith("0") else "Home")
        assert shown(figure) != before
    assert notebook.locator(".al-slider").count() >= 1
    notebook.get_by_role("link", name="Theorem 3.1").first.click()
    expect(notebook.locator("strong", has_text="Theorem 3.1")).to_be_in_viewport(timeout=60_000)
    notebook.get_by_role("link", name="Chapter 8", exact=True).first.click()
    lab.locator("h1", has_text="8. Excess-risk bounds").wait_for()
    lab.evaluate("[...jupyterapp.shell.widgets('main')].forEach((tab) => tab.dispose())")


def test_a_download_runs_and_still_hides_its_solutions(lab, source, site):
    path = source / "notebooks/elsewhere/02-model.ipynb"
    path.parent.mkdir()
    nbformat.write(download(site, "book/02-model"), path)
    notebook = opened(lab, "elsewhere/02-model.ipynb")
    assert_clean(notebook)
    command(lab, "notebook:run-all-cells")
    assert_clean(notebook)
    command(lab, "docmanager:save")
    before, after = download(site, "book/02-model").cells, nbformat.read(path, 4).cells
    assert [cell.source for cell in after] == [cell.source for cell in before]
    counts = [cell.execution_count for cell in after if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert notebook.locator(".jp-RenderedText[data-mime-type$=stderr]").count() == 0
    notebook.locator(".jp-showHiddenCellsButton").first.click()
    expect(notebook.locator(f"{SOLUTION_CELLS}:visible")).to_have_count(1)
