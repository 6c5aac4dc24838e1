"""Check a master: its solutions earn everything, and its wrong answers lose their own question."""

from collections.abc import Iterator
from dataclasses import replace

from .isolation import Isolation
from .markup import Wrong
from .master import Master
from .notebook import Cell, Notebook
from .workers import marks_of


def faults(master: Master, isolation: Isolation) -> Iterator[str]:
    """Each way in which the master's checks give the wrong marks. Every run has another ID."""
    assignment = master.assignment
    file = f"{assignment.name}.ipynb"
    solved, blank = Notebook.parse(master.solutions[file]), Notebook.parse(master.student[file])
    wrong = {
        question.name: [answer for answer in master.wrong if answer.question == question.name]
        for question in assignment.automatic
    }
    # In each round most questions get a wrong answer, and a different one is left solved.
    rounds = 1 + max([1, *map(len, wrong.values())])
    trials: list[tuple[Notebook, dict[str, Wrong]]] = [(solved, {})]
    trials.append((blank, {name: Wrong(name, "untouched", False, "") for name in wrong}))
    for turn in range(rounds):
        places = {name: (turn + shift) % rounds for shift, name in enumerate(wrong)}
        chosen = {name: wrong[name][at] for name, at in places.items() if at < len(wrong[name])}
        trials.append((solved, chosen))

    jobs = {}
    for number, (notebook, chosen) in enumerate(trials):
        extra = [Cell(answer.source) for answer in chosen.values()]
        jobs[number] = assignment, answering(notebook, f"student-{number}", *extra)
    for number, result in sorted(marks_of(jobs, isolation), key=lambda pair: pair[0]):
        student, (notebook, chosen) = result.student_id, trials[number]
        yield from (f"{student}: {hint}" for hint in result.hints[""])
        for question in assignment.automatic:
            name, score = question.name, result.scores[question.name]
            earned = f"earns {score:g} of {question.points:g} for {student}"
            if name not in chosen:
                if score < question.points or result.hints[name]:
                    yield " ".join([f"{name}: the solution {earned}.", *result.hints[name]])
            elif score == question.points or (score and not chosen[name].partly):
                yield f"{name}: the wrong answer '{chosen[name].why}' {earned}."
            elif notebook is blank and not result.hints[name]:
                yield f"{name}: no public check gives a hint about the untouched copy."


def answering(notebook: Notebook, student_id: str, *later: Cell) -> Notebook:
    """The notebook with a student ID typed in, and further cells at its end."""
    typed = ('STUDENT_ID = ""', f"STUDENT_ID = {student_id!r}")
    cells = [replace(cell, source=cell.source.replace(*typed)) for cell in notebook.cells]
    return replace(notebook, cells=(*cells, *later))
