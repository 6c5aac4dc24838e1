import ast
import re
import subprocess
import sys
from pathlib import Path

import activelearn as al

ROOT = Path(__file__).parents[1]
LAYERS = {"spaces": 1, "data": 2, "theory": 3, "algorithms": 4, "experiments": 5, "plots": 6}


def test_importing_loads_neither_sympy_nor_matplotlib():
    code = "import sys, activelearn; sys.exit(bool({'sympy', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_public_name_has_a_docstring():
    assert all(getattr(al, name).__doc__ for name in al.__all__)


def test_imports_point_one_way():
    for path in set((ROOT / "activelearn").rglob("*.py")) - {ROOT / "activelearn/__init__.py"}:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("activelearn."):
                used = LAYERS.get(node.module.split(".")[1], 0)
                assert used <= LAYERS.get(path.parent.name, 0), (path, node.module)


def test_the_examples_in_the_docs_run():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        names = {}
        for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            exec(block, names)
        assert page.name != "README.md" or names["run"].stopped == "budget"
