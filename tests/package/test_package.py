import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "activelearn").rglob("*.py"))
LAYERS = {"spaces": 1, "data": 2, "theory": 3, "algorithms": 4, "experiments": 5, "plots": 6}


def test_importing_loads_neither_sympy_nor_matplotlib():
    code = "import sys, activelearn; sys.exit(bool({'sympy', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def imports_of(path):
    """The package's modules that a file loads, leaving out those only named in annotations."""
    return {
        node.module
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("activelearn.")
    }


def test_imports_point_one_way_and_form_no_cycle():
    graph = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): imports_of(path) for path in FILES
    }
    del graph["activelearn.__init__"]
    for module, used in graph.items():
        own, *others = (LAYERS.get(name.split(".")[1], 0) for name in (module, *used))
        assert max(others, default=0) <= own, module
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)


def test_the_modules_for_students_hold_at_most_3300_lines_of_code():
    """Every line counts but blank ones, comments and docstrings."""
    total = 0
    for path in FILES:
        if any(re.match(r"_(?!_init__)", part) for part in path.relative_to(ROOT).parts):
            continue
        lines = (text := path.read_text("utf-8")).splitlines()
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                lines[node.lineno - 1 : node.end_lineno] = [""] * (
                    node.end_lineno - node.lineno + 1
                )
        total += sum(not re.match(r"\s*(#|$)", line) for line in lines)
    assert 1000 < total <= 3300


def test_the_examples_in_the_docs_run():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        names = {}
        for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            exec(block, names)
        assert page.name != "README.md" or names["run"].stopped == "budget"


def test_the_docs_name_only_source_files_that_exist():
    pages = (ROOT / "docs/tour.md", ROOT / "CONTRIBUTING.md")
    text = "".join(page.read_text("utf-8") for page in pages)
    named = re.findall(rf"`((?:{'|'.join(LAYERS)})/[\w/]+\.py)`", text)
    assert len(named) > 20
    assert [name for name in named if not (ROOT / "activelearn" / name).exists()] == []
