"""Masters as instructors write them: each mark is followed, or refused with its cell."""

import json

import nbformat
import pytest
from classroom import SECRET, edited, tiny
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from homework.grader.assignment import Refusal
from homework.grader.master import read_master
from homework.grader.notebook import Notebook
from homework.grader.verify import faults

SHARE = "share = sp.Integer(my.parts) ** -n  # SOLUTION"
FORMULA = "# HIDDEN\ndef check_formula"


def config(lines):
    return f'""" # BEGIN TEST CONFIG\n{lines}\n""" # END TEST CONFIG'


def cells(master):
    return [cell.source for cell in Notebook.parse(master.student["tiny.ipynb"]).cells]


def with_cells(path, before, *new):
    notebook = nbformat.read(path, 4)
    at = next(i for i, cell in enumerate(notebook.cells) if before in cell.source)
    notebook.cells[at:at] = new
    nbformat.write(notebook, path)
    return path


@pytest.mark.parametrize(
    ("written", "stub"),
    [
        ("share = 7 #SOLUTION", "share = ..."),
        ("share = 7  # solution", "share = ..."),
        ("dots = 9  # resolution\nshare = 7  # SOLUTION", "dots = 9  # resolution\nshare = ..."),
        ("share: int = 7  # SOLUTION: it is prime", "share: int = ..."),
        ("share, x[0] = y[1] == 7, 7  # SOLUTION", "share, x[0] = ..."),
        ("share = (\n    7\n)  # SOLUTION\nshare", "share = ...\nshare"),
        ("share = f(  # SOLUTION\n    7\n)", "share = ..."),
        ("def share():\n    return 7  # SOLUTION", "def share():\n    ..."),
        ("x = 7  # SOLUTION NO PROMPT\nshare = x  # SOLUTION", "share = ..."),
        ("%time 1\n#begin solution\nshare = 7\n#end solution", "%time 1\n..."),
        (
            '# BEGIN SOLUTION NO PROMPT\nshare = 7\n# END SOLUTION\n""" # BEGIN PROMPT\n'
            'share = 1 + ...\n"""; # END PROMPT',
            "share = 1 + ...",
        ),
        ("7  # IGNORE\n# BEGIN IGNORE\n7\n# END IGNORE\nshare = 7  # SOLUTION", "share = ..."),
    ],
)
def test_a_solution_becomes_its_stub(tmp_path, written, stub):
    found = cells(read_master(edited(tmp_path, (SHARE, written)), SECRET))
    assert found == [stub if text == "share = ..." else text for text in cells(tiny())]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            ("# HIDDEN", mark)
            for mark in (
                *("# Hidden", "#hidden", "\n# HIDDEN ", "## HIDDEN TEST", "# HIDEN", "# hide"),
                *("# Fresh inputs.\n# HIDDEN", config("hidden: true"), config("Hidden:yes")),
            )
        ),
        (f"{FORMULA}(share, n, my, hw):", "def check_formula(share, n, my, hw):  # HIDDEN"),
        (FORMULA, f"def unused(z):\n    return z\n{FORMULA}"),
        ("budget=2))", "budget=2))  # hidden labels"),
        ("points: 4", "points:4"),
        ("points: 4", "Points = 4.0  # was 5"),
        ("manual: true", "manual:True\nexport: true"),
        ("# BEGIN TESTS", "\n#begin tests"),
        ("# END QUESTION", "# End Question \n"),
        ("\n", "\r\n"),
        ("\n\ncheck_formula(share, n, my, hw)", ""),
        ('"practice"', "'practice'"),
    ],
)
def test_another_spelling_changes_nothing(tmp_path, old, new):
    master = read_master(edited(tmp_path, (old, new)), SECRET)
    assert (master.assignment, master.student) == (tiny().assignment, tiny().student)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("name: q2", "name: q1", "cell 15 .*two questions are named q1"),
        ("name: q2", "", "cell 15 .*name: q7"),
        ("points: 4", "points: 4,5", "cell 4 .*one number"),
        ("points: 4", "points: [2, 1, 1]", "cell 4 .*3 points for 2 checks"),
        ("points: 4", "point: 4", "cell 4 .*`point: 4` is not supported"),
        ("manual: true", "manual: ture", "cell 26 .*true or false"),
        ("# HIDDEN", "# public", "cell 4 .*q1 needs a hidden check"),
        ("# HIDDEN", "# this one is hidden", "cell 11 .*is it hidden"),
        ("# HIDDEN", '"HIDDEN"', "cell 11 .*line 1 is not supported"),
        ("# HIDDEN", config("hidden: true\npoints: 5"), "cell 4 .*more than its 4"),
        (
            FORMULA,
            f"def check_two(share): assert share\n{FORMULA}",
            "cell 22 .*check_two and check_f",
        ),
        ("assert hw.same(share,", "assert hw.same(truth(share),", "cell 22 .*uses truth"),
        ("check_formula(share, n, my, hw):", "check_formula(share, n, my, hw, k):", "asks for k"),
        ("assert hw.same(share,", "assert hw.same((share,", "cell 22 .*line 3 is not Python"),
        ("# END TESTS", "# END QUESTION", "cell 12 .*# END TESTS must come before"),
        ("# BEGIN TESTS", "# BEGIN TSETS", "cell 9 .*not supported"),
        ("# IGNORE WRONG", "# WRONG", "cell 13 .*not supported"),
        ("    # END SOLUTION", "", "cell 7 .*has no # END SOLUTION"),
        ("  # SOLUTION", "", "cell 18 .*students would get all"),
        ("  # SOLUTION", "  # SOLUTON", "cell 18 .*hides nothing"),
        (SHARE, f"# Solution\nx = 7\n{SHARE}", "cell 18 .*hides nothing"),
        ("Why can no", "# BEGIN SOLUTION\nWhy can no", "cell 27 .*students would get"),
        ("Why can no", "```otter\nWhy can no", "cell 27 .*otter"),
        ("import numpy", "import otter, numpy", "cell 3 .*do not have otter"),
        ("## 3. A proof", "## 2. What is left", "cell 26 .*differs from q2"),
        ("my = hw", "mine = hw", "needs one cell with my"),
    ],
)
def test_a_mistake_is_named_with_its_cell(tmp_path, old, new, cause):
    with pytest.raises(Refusal, match=cause):
        read_master(edited(tmp_path, (old, new)), SECRET)


def test_a_helper_in_a_cell_of_its_own_is_not_taken_for_a_public_check(tmp_path):
    path = edited(tmp_path, ("1 / my.parts**n", "truth(my, n)"))
    with_cells(path, FORMULA, new_code_cell("def truth(my, n):\n    return 1 / my.parts**n"))
    with pytest.raises(Refusal, match=r"cell 23 .*uses truth"):
        read_master(path, SECRET)


def test_points_of_its_own_leave_the_rest_to_the_other_checks(tmp_path):
    own = config("points: 0.5") + "\ndef check_no_label"
    question = read_master(edited(tmp_path, ("def check_no_label", own)), SECRET).assignment
    checks = question.questions[1].checks
    assert [(check.hidden, check.points) for check in checks] == [(False, 0.5), (True, 1.5)]


def test_a_prompt_replaces_the_answer_cell_and_nothing_private_is_left(tmp_path):
    notebook = nbformat.read(path := edited(tmp_path), 4)
    prompt = [
        new_raw_cell("# BEGIN PROMPT"),
        new_markdown_cell("(a)"),
        new_raw_cell("# END PROMPT"),
    ]
    notebook.cells[27:27] = [*prompt, new_markdown_cell("## Ignore ##\nprivate")]
    notebook.cells[2].outputs = [new_output("stream", text="private")]
    notebook.cells[2].metadata.note = notebook.metadata.note = "private"
    nbformat.write(notebook, path)
    master = read_master(path, SECRET)
    assert cells(master) == [text if text[:5] != "_Type" else "(a)" for text in cells(tiny())]
    assert b"private" not in master.student["tiny.ipynb"]
    nbformat.validate(json.loads(master.student["tiny.ipynb"]))


def test_helpers_and_handed_out_names_reach_the_checks(tmp_path, isolation):
    path = edited(
        tmp_path,
        (FORMULA, f"# HIDDEN\nimport math\ndef power(x, n): return x**n\n{FORMULA[9:]}"),
        ("share, n, my, hw):", "share, n, base, hw):"),
        ("1 / my.parts**n", "math.prod([1]) / power(base, n)"),
    )
    given = ["parts = [my.parts]", "unused = 1 / 0", "%time 1\n(base,) = parts"]
    master = read_master(with_cells(path, "name: q2", *map(new_code_cell, given)), SECRET)
    assert master.assignment.given == (given[0], "pass\n(base,) = parts")
    assert master.assignment.questions[1].answers == ("share",)
    assert b"power" not in master.student["hwcheck.json"]
    assert list(faults(master, isolation)) == []


def test_handed_out_code_that_uses_an_answer_is_not_trusted(tmp_path):
    path = edited(tmp_path, ("(share, n, my, hw):", "(share, twice, n, my, hw):"))
    with_cells(path, "name: q2", new_code_cell("twice = 2 * negatives(0, None)"))
    assignment = read_master(path, SECRET).assignment
    assert (assignment.given, assignment.questions[1].answers) == ((), ("share", "twice"))


def test_settings_that_only_otter_reads_are_named_and_change_no_mark(tmp_path, capsys):
    path = edited(tmp_path, ("points: 4", "points: [1, 3]\nall_or_nothing: true\nexport: false"))
    with_cells(path, "STUDENT_ID", new_raw_cell("# ASSIGNMENT CONFIG\nexport_cell: false"))
    question = read_master(path, SECRET).assignment.questions[0]
    assert (question.points, [check.points for check in question.checks]) == (4, [1, 3])
    assert capsys.readouterr().out.count("has no effect") == 3


@pytest.mark.parametrize(
    ("start", "is_kept"),
    [
        ("# IGNORE my notes", False),
        ("#ignore", False),
        ("# ignore_me", False),
        ("# Ignore: my notes", False),
        ("# ignore this cell", False),
        ("## Ignore ##", False),
        ("# Ignore warnings from NumPy", True),
        ("# Ignored points count as 0", True),
    ],
)
@pytest.mark.parametrize("cell", [new_code_cell, new_markdown_cell])
def test_a_sentence_that_starts_with_ignore_is_no_mark(tmp_path, capsys, cell, start, is_kept):
    path = with_cells(edited(tmp_path), "name: q2", cell(text := f"{start}\nnoise = 1"))
    assert (text in cells(read_master(path, SECRET))) == is_kept
    assert ("this is no mark" in capsys.readouterr().out) == is_kept


def test_a_master_with_only_written_questions_is_verified(tmp_path, isolation):
    notebook = nbformat.read(path := edited(tmp_path), 4)
    first, _, last = (i for i, cell in enumerate(notebook.cells) if "BEGIN QUESTION" in cell.source)
    del notebook.cells[first:last]
    nbformat.write(notebook, path)
    assert list(faults(read_master(path, SECRET), isolation)) == []
