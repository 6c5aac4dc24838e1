"""The cache of outputs: what runs a notebook again, what does not, and what fails a build."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

EXTENSIONS = Path(__file__).parents[2] / "book/_ext"
sys.path.insert(0, str(EXTENSIONS))
import fingerprint  # noqa: E402
import runner  # noqa: E402

COUNTED = "print(file=open('runs', 'a'), flush=True)\n"


def write(path, code, prose="# A chapter"):
    stored = [new_output("stream", name="stdout", text="the stored output")]
    cells = [new_markdown_cell(prose), new_code_cell(code, outputs=stored)]
    nbformat.write(new_notebook(cells=cells, metadata={"language_info": {"name": "python"}}), path)
    return path


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The source of a stand-in for the package, which kernels import too."""
    source = tmp_path / "lib/activelearn/__init__.py"
    source.parent.mkdir(parents=True)
    source.write_text("answer = 41")
    monkeypatch.syspath_prepend(tmp_path / "lib")
    monkeypatch.delitem(sys.modules, "activelearn", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    monkeypatch.delenv("STORED", raising=False)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return source


@pytest.fixture
def pool(tmp_path, package):
    with closing(runner.Runner(tmp_path / "cache")) as pool:
        yield pool


@pytest.fixture
def executed(monkeypatch):
    """The notebooks that would have been given a kernel."""
    paths = []
    monkeypatch.setattr(runner, "_execute", lambda notebook, path: paths.append(path))
    return paths


def test_only_an_edit_that_can_change_an_output_runs_a_notebook_again(
    tmp_path, package, pool, executed
):
    path, library = write(tmp_path / "a.ipynb", "1"), tmp_path / "lib/some-1.0.dist-info"
    edits = {
        "the first run": (lambda: None, True),
        "nothing": (lambda: None, False),
        "prose": (lambda: write(path, "1", "# Another title"), False),
        "code": (lambda: write(path, "2"), True),
        "the package": (lambda: package.write_text("answer = 42"), True),
        "its date alone": (package.touch, False),
        "a new file in it": (package.with_name("a.js").touch, True),
        "a name in it": (lambda: package.with_name("a.js").move(package.with_name("b.js")), True),
        "its bytecode": ((package.parent / "__pycache__").touch, False),
        "a module beside the notebook": ((tmp_path / "helper.py").touch, True),
        "a new library": (library.mkdir, True),
        "a library's version": (lambda: library.move(library.with_stem("some-1.1")), True),
        "a damaged cache": (lambda: (pool.cache / "a.json").write_text('{"key'), True),
    }
    for name, (edit, runs) in edits.items():
        executed.clear()
        edit()
        assert pool.run(path).cells[0].source == nbformat.read(path, 4).cells[0].source
        assert bool(executed) == runs, name


def test_outputs_are_not_kept_if_the_package_changed_meanwhile(
    tmp_path, package, pool, monkeypatch
):
    monkeypatch.setattr(runner, "_execute", lambda *_: package.write_text("answer = 42"))
    pool.run(write(tmp_path / "a.ipynb", "1"))
    assert not pool.cache.exists()


def test_the_longest_notebook_starts_first(tmp_path, pool, executed):
    paths = [write(tmp_path / f"{name}.ipynb", "1") for name in ("a", "b", "c", "untimed")]
    pool.cache.mkdir()
    for name, seconds in {"a": 2, "b": 30, "c": 1}.items():
        (pool.cache / f"{name}.json").write_text(f'{{"seconds": {seconds}}}')
    runs = pool.start(paths)
    assert [path.stem for path in runs] == ["untimed", "b", "a", "c"]
    assert all(run.result() for run in runs.values())


def test_kept_outputs_are_ready_before_any_that_must_be_made(tmp_path, pool, executed):
    kept, edited = write(tmp_path / "kept.ipynb", "1"), write(tmp_path / "edited.ipynb", "1")
    pool.run(kept)
    (pool.cache / "edited.json").write_text('{"seconds": 30}')
    assert list(pool.start([edited, kept])) == [kept, edited]


@pytest.mark.parametrize(
    ("code", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('odd')", "stderr")],
)
def test_a_faulty_cell_fails_and_is_not_kept(tmp_path, pool, code, cause):
    with pytest.raises(runner.Failed, match=cause):
        pool.run(write(tmp_path / "a.ipynb", code))
    assert not pool.cache.exists()


def test_a_stamp_goes_as_soon_as_its_work_is_out_of_date(tmp_path):
    stamp = tmp_path / "stamp"
    stamp.write_text("old")
    assert not fingerprint.changed(stamp, "old")
    assert fingerprint.changed(stamp, "new")
    assert fingerprint.changed(stamp, "old")  # the work may have stopped halfway


CONFIG = """
execute: {execute_notebooks: "off"}
only_build_toc_files: true
sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.viewcode]
  local_extensions: {fast_build: book/_ext, fresh_outputs: book/_ext, typography: book/_ext}
"""
INDEX = "# Start\nSee {ref}`here`.\n```{eval-rst}\n.. autofunction:: activelearn.f\n```"
SOURCE = 'def f():\n    """It gives {0}."""\n    return {0}\n'


def test_a_repeated_build_leaves_nothing_stale_and_still_fails_on_a_warning(tmp_path, package):
    book = tmp_path / "small"
    (book / "book").mkdir(parents=True)
    EXTENSIONS.copy_into(book / "book")
    (book / "_config.yml").write_text(CONFIG)
    (book / "_toc.yml").write_text("{format: jb-book, root: index, chapters: [file: a]}")
    (book / "index.md").write_text(INDEX)
    code = COUNTED + "import activelearn; print(f'fresh {activelearn.f()}')"
    pages = ("index", "a", "_modules/activelearn")

    def build(prose, fails=False):
        chapter = write(book / "a.ipynb", code, prose).read_bytes()
        command = [Path(sys.executable).with_name("jupyter-book"), "build", book, "-W", "-q"]
        done = subprocess.run([*command, "--keep-going"], capture_output=True)
        assert bool(done.returncode) == fails, done.stderr.decode()
        assert (book / "a.ipynb").read_bytes() == chapter
        return [(book / f"_build/html/{name}.html").read_text("utf-8") for name in pages]

    package.write_text(SOURCE.format(7041))
    _, chapter, _ = build("(here)=\n# Old title")
    assert "fresh 7041" in chapter
    assert "the stored output" not in chapter
    for page in build("(here)=\n# New title"):
        assert "New title" in page
        assert "Old title" not in page
    assert (book / "runs").read_text() == "\n"
    package.write_text(SOURCE.format(7042))
    for page in build("# The label is gone", fails=True):
        assert "7042" in page
        assert "7041" not in page
    build("# The label is gone", fails=True)
