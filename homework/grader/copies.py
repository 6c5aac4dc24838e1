"""Write a master as the notebook that students get, or as the one with the solutions."""

import base64
import json
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

lazy import nbformat
lazy from nbformat import v4

from .assignment import Assignment, Check
from .markup import Piece, Section

HOMEWORK = Path(__file__).parents[1]
HOW_TO_WORK = """\
**How to work.** Keep this notebook in its folder; you may rename it. Type your student ID below
first, since your numbers depend on it. Replace each `...` with your answer, and keep the names
that are given. `hwcheck.check` runs the public checks, which give hints but cannot tell that an
answer is right. The marks come from hidden checks on fresh inputs, which count the labels that you
buy and, unless the question says otherwise, refuse any use of `activelearn` but its classifiers."""
HOW_TO_PRACTISE = """\
**How to work.** This is a practice copy: in a course, use your instructor's instead. Keep this
notebook in its folder, and type any name below as your student ID, since your numbers depend on it.
Replace each `...` with your answer, and keep the names that are given. `hwcheck.check` gives hints,
and says whether an answer is right. It counts the labels that you buy and, unless the question says
otherwise, refuses any use of `activelearn` but its classifiers."""
START = """\
from importlib.util import find_spec

if not find_spec("activelearn"):
    %pip install --quiet --requirement requirements.txt

import hwcheck"""
ANSWER_HERE = "_Type your answer here, replacing this text._"
HAND_IN = """\
## What to hand in

1. See that your student ID is at the top, and that each written answer is under its question.
2. Choose *Restart Kernel and Run All Cells*, and read what the checks say. Each cell must finish
   within 20 seconds.
3. Save, and hand in **this one `.ipynb` file**. No other file is read, so paste any picture into
   a Markdown cell."""
NOTHING_TO_HAND_IN = """\
## What to hand in

Nothing: this is a practice copy. In a course, hand in the copy that your instructor gave you."""
LOCKED = {"deletable": False, "editable": False}
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook(name: str, sections: list[Section], solved: bool, practice: bool = False) -> bytes:
    """It is built afresh, so that no output or metadata of the master can give an answer away."""
    cells = [cell for section in sections for cell in _cells(section, solved)]
    at = int(bool(sections[0].pieces) and cells[0].cell_type == "markdown")  # below the title
    how, end = (HOW_TO_PRACTISE, NOTHING_TO_HAND_IN) if practice else (HOW_TO_WORK, HAND_IN)
    cells[at:at] = [v4.new_markdown_cell(how), v4.new_code_cell(START)]
    cells.append(v4.new_markdown_cell(end, metadata=LOCKED))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata = METADATA | {"otter": {"assignment_name": name}}
    return str(nbformat.writes(v4.new_notebook(cells=cells, metadata=metadata))).encode()


def beside(
    assignment: Assignment, checks: dict[str, tuple[Check, ...]], confirmed: Collection[str] = ()
) -> dict[str, bytes]:
    """The files that run the checks. Only the questions in `confirmed` get their hidden ones."""
    questions = {}
    for name, its in checks.items():
        hidden = [check.source for check in its if check.hidden and name in confirmed]
        packed = base64.b64encode(zlib.compress(json.dumps(hidden).encode())).decode()
        public = [check.source for check in its if not check.hidden]
        questions[name] = {"public": public} | ({"packed": packed} if hidden else {})
    content = {"given": [assignment.setup, *assignment.given], "questions": questions}
    files = {name: (HOMEWORK / name).read_bytes() for name in ("hwkit.py", "hwcheck.py")}
    return files | {"hwcheck.json": json.dumps(content, indent=1).encode()}


def _cells(section: Section, solved: bool) -> Iterator[Any]:
    settings, pieces = section.settings, section.pieces
    asking = [piece for piece in pieces if piece.part == "QUESTION" and piece.kind == "markdown"]
    solution = [piece for piece in pieces if piece.part == "SOLUTION"]
    needs_room = (
        settings.get("manual")
        and not any(piece.part == "PROMPT" for piece in pieces)
        and (not solution or any(piece.kind == "markdown" for piece in solution))
    )
    for piece in pieces:
        if needs_room and solution and piece is solution[0]:
            yield v4.new_markdown_cell(ANSWER_HERE)
        text = piece.text if solved and piece.part != "TESTS" else piece.stub
        if text is not None:
            if asking and piece is asking[-1]:
                text += f"\n\n_Points:_ {settings['points']:g}"
            cell = _cell(piece, text)
            if asking and piece is asking[0]:
                cell.metadata.question = settings["name"]
            yield cell
    if needs_room and not solution:
        yield v4.new_markdown_cell(ANSWER_HERE)
    if any(piece.part == "TESTS" for piece in pieces) and settings.get("check_cell", True):
        yield v4.new_code_cell(f'hwcheck.check("{settings["name"]}")', metadata=LOCKED)


def _cell(piece: Piece, text: str) -> Any:
    locked = piece.part == "QUESTION" and piece.stub == piece.text
    cell = getattr(v4, f"new_{piece.kind}_cell")(text, metadata=LOCKED if locked else {})
    if piece.attachments:
        cell.attachments = piece.attachments
    return cell
