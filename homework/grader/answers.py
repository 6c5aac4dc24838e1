"""What a student wrote under each question, and how a marker is shown it."""

import hashlib
import re
import textwrap
from dataclasses import dataclass, replace
from functools import cached_property

lazy import nbformat
lazy from nbformat.v4 import new_markdown_cell, new_notebook

from .assignment import Assignment, Question
from .editions import as_handed_out
from .marking import Result
from .notebook import Cell
from .submissions import Submission

INLINE = re.compile(r"data:(image/[\w.+-]+);base64,([A-Za-z0-9+/=]+)")
SHOWN = ("image/png", "image/jpeg", "image/gif", "image/webp")  # an SVG can hold a script


@dataclass(eq=False)
class Work:
    """A file, and what running it gave."""

    file: Submission
    result: Result
    assignment: Assignment

    @cached_property
    def edition(self) -> Assignment:
        """The assignment as this student was given it."""
        notebook = self.file.notebook
        return as_handed_out(self.assignment, notebook)[0] if notebook else self.assignment

    @cached_property
    def answers(self) -> dict[str, list[Cell]]:
        """The student's own cells by question. Empty unless it is a notebook of this assignment."""
        notebook = self.file.notebook
        if not notebook or notebook.assignment not in ("", self.assignment.name):
            return {}
        return {
            question.name: list(map(_unpacked, notebook.written(self.edition, question)))
            for question in self.edition.questions
        }

    def digest(self, question: Question) -> str:
        """Changes with the answer. One that is not under its heading could be in any cell.

        Instructors' files hold it, so it must never be worked out in another way.
        """
        assert self.file.notebook
        content = [
            [
                cell.source.strip().splitlines() if cell.is_code else cell.source.split(),
                sorted(cell.pictures),
            ]
            for cell in self.answers.get(question.name) or self.file.notebook.cells
        ]
        return hashlib.sha256(ascii(content).encode()).hexdigest()[:8]


def _unpacked(cell: Cell) -> Cell:
    """With the pictures taken out of its text, where Colab puts them."""
    pictures = (*cell.pictures, *INLINE.findall(cell.source))
    return replace(cell, source=INLINE.sub("below", cell.source), pictures=pictures)


def to_mark(question: Question, works: dict[str, Work]) -> str:
    """A notebook of everyone's answer under the rubric. No cell of it can be run."""
    cells = [new_markdown_cell(question.rubric)]
    for label, work in works.items():
        about = f"{label}\nstudent ID {work.result.student_id}: {work.result.numbers}"
        cells.append(new_markdown_cell(f"---\n\n{textwrap.indent(about, '    ')}"))
        for cell in (answer := work.answers.get(question.name, [])):
            text = textwrap.indent(cell.source, "    ") if cell.is_code else _inert(cell.source)
            cells += [new_markdown_cell(text), *(_picture(*each) for each in cell.pictures)]
        if not answer:
            cells.append(new_markdown_cell("*No answer was found here: open the file itself.*"))
    for number, made in enumerate(cells):
        made.id = f"cell-{number}"
    return str(nbformat.writes(new_notebook(cells=cells)))


def _picture(kind: str, data: str) -> nbformat.NotebookNode:
    made: nbformat.NotebookNode = new_markdown_cell("*A picture: open the file itself to see it.*")
    if kind in SHOWN:
        made.update(source="![picture](attachment:picture)", attachments={"picture": {kind: data}})
    return made


def _inert(markdown: str) -> str:
    """Markdown that shows maths, but holds no HTML and fetches nothing."""
    text = re.sub(r"!\[[^\[\]]*\]\((attachment:[^()]*|below)\)", "*(picture below)*", markdown)
    return re.sub(r"<(?=[\w/!?])|!(?=\[)", r"\g<0> ", text)
