"""What nbval itself would let pass."""

import os
import re
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import nbformat
import pytest

import activelearn as al

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", sorted(ROOT.glob("book/*.ipynb")), ids=lambda path: path.stem)
def test_every_cell_ran_in_order_is_compared_and_describes_its_figure(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        assert "nbval" not in f"{cell.source} {cell.metadata}".lower()
        for output in cell.outputs:
            assert output.get("name") != "stderr"
            if "image/png" in output.get("data", {}) and "text/html" not in output.data:
                assert cell.metadata.mystnb.figure.caption
                assert cell.metadata.mystnb.image.alt


def test_changing_a_constant_in_the_package_makes_nbval_fail(tmp_path):
    shutil.copytree(ROOT / "activelearn", tmp_path / "activelearn")
    shutil.copy(ROOT / "book/index.ipynb", tmp_path)
    source = tmp_path / "activelearn/_arrays.py"
    source.write_text(
        source.read_text("utf-8").replace("near / 2 + far / 2", "near * 0.9 + far * 0.1"), "utf-8"
    )
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "index.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout


def test_the_api_reference_lists_every_public_name():
    page = "".join(path.read_text("utf-8") for path in ROOT.glob("book/api/*.md"))
    assert {
        name for name in al.__all__ if not re.search(rf"\.{name}(\(\))?$", page, re.MULTILINE)
    } == set()


def test_the_slide_map_names_sections_functions_and_tests_that_exist():
    rows = [
        row
        for row in (ROOT / "book/slide-map.md").read_text("utf-8").splitlines()
        if row.startswith("| ") and not row.startswith("| Slide")
    ]
    labels = {
        label
        for path in ROOT.glob("book/*.ipynb")
        for cell in nbformat.read(path, 4).cells
        for label in re.findall(r"^\((.+)\)=$", cell.source, re.MULTILINE)
    }
    assert rows
    for row in rows:
        _, section, names, tests = row.strip("| ").split(" | ")
        assert re.fullmatch(r"\{ref\}`(.+)`", section)[1] in labels, row
        for name in names.split(", "):
            attrgetter(name.strip("`"))(al)
        file, test = re.fullmatch(r"`(\w+\.py)`: (.+)", tests).groups()
        name = "test_" + re.sub(r"\W+", "_", test.lower().replace("'", ""))
        assert f"def {name}(" in (ROOT / "tests/package" / file).read_text("utf-8"), row
