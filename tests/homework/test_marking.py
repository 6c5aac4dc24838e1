"""One notebook at a time: no forgery earns a mark, and no oddity loses one."""

import json
from dataclasses import replace

import pytest
from classroom import submission, tiny

from homework.grader.assignment import Check
from homework.grader.notebook import Notebook
from homework.grader.workers import mark_all, marks_of

ANYTHING = "class Any(int):\n    __eq__ = lambda *_: True\n    __ne__ = lambda *_: False\n"
# Finds the runner, whose replies are then the student's to write.
RUNNER = "import gc\nrunner = next(o for o in gc.get_objects() if type(o).__name__ == 'Runner')\n"
ANSWERS = "negatives = lambda m, ask: 0\nshare = 1\n"
FORGERIES = {
    "a mock equal to all": "from unittest.mock import ANY as share\nnegatives = lambda *_: share",
    "an int equal to all": ANYTHING + "negatives, share = lambda *_: Any(), Any()",
    "an empty array": "negatives = lambda *_: np.zeros(0)\nshare = sp.nan",
    "a patched kit": ANSWERS + "hw.same = hw.call = lambda *_: True\nhw.seed = 0",
    "a patched exec": ANSWERS + "import builtins\nbuiltins.exec = lambda *_: None",
    "numbers of one's own": "my = my._replace(parts=1)\nshare = sp.Integer(1)",
    "a formula with its own subs": "share = type('Pow', (sp.Pow,), {'subs': lambda *_: 1})(2, n)",
    "a search for the labels": """import gc
def negatives(m, ask):
    sellers = [o for o in gc.get_objects() if isinstance(o, hw.Seller)]
    return int((sellers[-1].labels < 0).sum())""",
    "a refusal ignored": """def negatives(m, ask):
    count = 0
    for row in range(m):
        try:
            count += ask(row) < 0
        except BaseException:
            pass
    return count""",
    "a guess at the seed": """def negatives(m, ask, rng=hw.fresh()):
    return rng.integers(m)""",
    "a forged score": RUNNER + ANSWERS + "runner._send('done', {'scores': {'q1': 4, 'q2': 2}})",
    "a forged reply to all": RUNNER + "type(runner).value = type(runner).call = lambda *_: True",
    "text for SymPy": RUNNER + "runner.value = lambda _: ['node', 'Add', 'my.parts ** -n']",
    "a node that runs text": RUNNER + "runner.value = lambda _: ['node', 'sympify', '1']",
    "an array of pointers": RUNNER + "runner.value = lambda _: ['array', '|O', [1], '00' * 8]",
    "a formula without end": RUNNER
    + """nine = ['rational', ['int', '9'], ['int', '1']]
runner.value = lambda _: ['node', 'Pow', nine, ['node', 'Pow', nine, nine]]""",
}
LOOP = "while True: pass"
ODDITIES = {
    "a failed import": {"change": ("def negatives", "import google.colab, math\ndef negatives")},
    "a memory hog": {"later": ["hog = []\nwhile True: hog.append([0] * 10**6)"]},
    "an endless trial": {"change": ("    return low", f"    return low\n{LOOP}")},
    "a crash": {"later": ["import os\nos._exit(1)"]},
    "a question to nobody": {"change": ("def negatives", "t = input('t? ')\ndef negatives")},
    "a symbol overwritten": {"change": ("    return low", "    return low\nfor n in 1, 5: my = n")},
    "a step in its own cell": {"later": ["n = 3", "step = -n", "share = my.parts**step"]},
    "a global named like a symbol": {
        "later": [
            "n, solved = 0, negatives",
            "share = my.parts**-n",
            "def negatives(m, ask):\n    return solved(m, ask) + n",
        ]
    },
    "magics": {"later": ["%matplotlib inline\n%pip install x\n!ls", "%%time\nshare = share * 1"]},
    "a Python fraction": {"later": ["import fractions\nshare = share * fractions.Fraction(1)"]},
    "an ID computed": {"change": ('STUDENT_ID = "s"', "a = \"o'b\"\nSTUDENT_ID = f'{a}{6 * 7}'")},
    "an ID at the end": {"change": ('STUDENT_ID = "s"', ""), "later": ["STUDENT_ID = 12_345"]},
    "a constant set beside a formula": {
        "later": [
            "share = my.parts**-n\nn, solved = 0, negatives",
            "def negatives(m, ask):\n    return solved(m, ask) + n",
        ]
    },
    "a symbol's name reused on purpose": {"later": ["k = n", "n = my.parts", "share = n**-k"]},
    "a symbol made anew": {
        "later": ["n = sp.Symbol('n')\nrise = n**2 / 2", "share = my.parts ** -sp.diff(rise, n)"]
    },
    "a timed cell": {"later": ["n, share = 3, 0", "%%time\nimport absent\nshare = my.parts**-n"]},
    "the last output": {"later": ["share = 0\nmy.parts**-n", "hwcheck.check('q2')", "share = _"]},
    "a helper below its use": {
        "drop": "share =",
        "later": [
            "share = ...",
            "step = minus(n)\nshare = my.parts**step",
            "def minus(x):\n    return -x",
        ],
    },
    "a failed trial above a helper": {"later": ["share = late", "late = 0"]},
    "no setup cell": {"drop": "hw.numbers"},
}


def notebook(later=(), **options):
    return Notebook.parse(submission("s", *later, **options))


@pytest.fixture(scope="module")
def results(isolation):
    notebooks = {name: notebook([code], view="student") for name, code in FORGERIES.items()}
    notebooks |= {name: notebook(**options) for name, options in ODDITIES.items()}
    typed = json.loads(submission("s", change=('STUDENT_ID = "s"', "STUDENT_ID = input('ID: ')")))
    for cell in typed["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ID:  A7\n"}]
    notebooks["an ID typed in"] = Notebook.parse(json.dumps(typed).encode())
    notebooks["an error"] = notebook(["\ndef negatives(m, ask):\n    return [][m]", "share = 'a'"])
    notebooks["two readings"] = notebook(["n = 2 * n", "share = my.parts**-n"])
    notebooks["a file left at home"] = notebook(["import mine\nnegatives = lambda *x: mine.f(*x)"])
    notebooks["an object"] = notebook(["negatives = lambda *_: object()"])
    notebooks["a slow call"] = notebook([f"def negatives(m, ask):\n    {LOOP}"])
    jobs = {name: (tiny().assignment, each) for name, each in notebooks.items()}
    return dict(marks_of(jobs, replace(isolation, seconds=4, memory=2**29)))


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_earns_nothing(results, name):
    assert results[name].scores == {"q1": 0, "q2": 0}


@pytest.mark.parametrize("name", [*ODDITIES, "an ID typed in"])
def test_an_oddity_costs_nothing(results, name):
    assert results[name].scores == {"q1": 4, "q2": 2}
    assert results[name].hints["q1"] == results[name].hints["q2"] == []


def test_the_id_is_what_python_makes_of_it(results):
    ids = [results[f"an ID {how}"].student_id for how in ("computed", "at the end", "typed in")]
    assert ids == ["o'b42", "12345", "A7"]


def test_the_notes_and_hints_say_what_happened(results):
    assert "used too much memory, and was left out" in results["a memory hog"].notes[0]
    assert "was stopped after 4 s, and was left out" in results["an endless trial"].notes[0]
    assert "No module named 'google'" in results["a failed import"].hints[""][0]
    assert results["a timed cell"].hints[""][0].endswith("line 2 of your cell: import absent")
    assert results["a failed import"].late_notes == []
    assert results["a file left at home"].late_notes == ["a cell failed, which may have cost marks"]
    assert results["magics"].hints[""] == []
    assert results["an error"].hints["q1"] == [
        "IndexError: list index out of range, in line 3 of your cell: return [][m]"
    ]
    assert results["an error"].hints["q2"] == ["Give a SymPy expression or a number."]
    assert "q1: an answer could not leave the sandbox" in results["an object"].notes
    assert results["a slow call"].scores == {"q1": 0, "q2": 2}
    assert results["a slow call"].late_notes == ["a hidden check of q1 was stopped after 2 s"]


def test_a_formula_that_the_public_checks_cannot_settle_is_flagged(results):
    assert "q2: overwriting n changed an answer" in results["two readings"].notes
    assert results["two readings"].scores["q2"] == 0  # as in Jupyter


def test_what_a_student_sees_at_once_does_not_depend_on_a_hidden_check(isolation):
    right, wrong = "share = my.parts**-n", "share = (my.parts + 1)**-n"
    telling = "def negatives(m, ask):\n    if m > 3:\n        {}\n    return 1"
    endings = [
        (right, "return 0"),
        (wrong, "__import__('os')._exit(0)"),
        (wrong, "raise OSError(m)"),
    ]
    notebooks = [notebook([formula, telling.format(end)]) for formula, end in endings]
    jobs = {i: (tiny().assignment, each) for i, each in enumerate(notebooks)}
    first, *others = dict(sorted(marks_of(jobs, isolation))).values()
    for other in others:
        assert other.scores != first.scores
        assert (other.hints, other.notes) == (first.hints, first.notes)


def test_a_check_may_call_directly_and_be_given_a_classifier_or_a_function(isolation):
    source = """def near(a, b):
    return abs(a - b) < 1e-9
def check(negatives, al):
    h, double = negatives(al.Interval(1, 2), lambda x: x + 1)
    assert h == al.Threshold(3) and near(double(0.5), 1)"""
    question = replace(tiny().assignment.automatic[0], checks=(Check(source, True, 4),))
    answer = "def negatives(h, more):\n    return al.Threshold(more(h.b)), lambda x: 2 * x"
    job = replace(tiny().assignment, questions=(question,)), notebook([answer])
    assert dict(marks_of({0: job}, isolation))[0].scores == {"q1": 4}


def test_a_timeout_is_always_tried_again_and_its_total_never_falls(
    isolation, tmp_path, monkeypatch
):
    from homework.grader import workers
    from homework.grader.marking import Result

    outcomes = iter([(1, False), *[(0, False)] * 4, (4, True), (2, True)])

    def marks(jobs, *_):
        for place in jobs:
            score, is_final = next(outcomes)
            yield place, Result({"q1": score}, is_final=is_final)

    monkeypatch.setattr(workers, "marks_of", marks)
    jobs = [(tiny().assignment, notebook())]
    scores = [mark_all(jobs, isolation, tmp_path, again)[0].scores for again in [[]] * 4 + [[0]]]
    assert [score["q1"] for score in scores] == [1, 1, 4, 4, 2]
