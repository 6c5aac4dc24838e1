import os
import shutil
from pathlib import Path

import matplotlib
import pytest
from browsing import Reader, build, launched, served
from filelock import FileLock
from hypothesis import settings

from homework.grader.assignment import Refusal
from homework.grader.isolation import Isolation

matplotlib.use("Agg")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Long files go first, so that the workers finish together.

    One builds the site while the others test the grader. Then come the site's tests, and nbval.
    """

    def using(fixture):
        return {item.path for item in items if fixture in getattr(item, "fixturenames", ())}

    turns = [sorted(using("site"))[:1], using("isolation"), using("site")]
    items.sort(
        key=lambda item: [*(item.path not in turn for turn in turns), item.path.suffix != ".ipynb"]
    )


def lacking(what):
    """Skip a test that needs a system program, except where all are required."""
    (pytest.fail if os.environ.get("REQUIRE_ALL") else pytest.skip)(what)


@pytest.fixture(scope="session")
def isolation():
    """The grader's sandbox."""
    try:
        Isolation().require()
    except Refusal as refusal:
        lacking(str(refusal))
    return Isolation()


def program(variable, *names):
    """The path of a browser: the one that the variable names, or one on the PATH."""
    found = next(filter(None, map(shutil.which, [os.environ.get(variable, ""), *names])), None)
    return found or lacking(f"No {names[0]} on the PATH or in ${variable}: its tests did not run.")


@pytest.fixture(scope="session")
def chromium():
    """The headless shell draws pages as Chromium does, and starts several times as fast."""
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    return program("CHROMIUM", *names)


@pytest.fixture(scope="session")
def firefox():
    return program("FIREFOX", "firefox", "firefox-esr")


@pytest.fixture(scope="module")
def visit(chromium, site):
    with served(site) as (address, _), launched(chromium) as browser:
        yield Reader(browser, address).visit


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The site, built once for all workers. $SITE names one that is already built."""
    if given := os.environ.get("SITE"):
        return Path(given).resolve()
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "site"
    built = folder.with_suffix(".built")
    with FileLock(folder.with_suffix(".lock")):
        if not built.exists():
            built.write_text(str(build(folder)))
    return Path(built.read_text())
