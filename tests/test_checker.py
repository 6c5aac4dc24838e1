from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
import sympy as sp

import activelearn as al
from activelearn.theory.signs import proves_at_most, proves_equal

x, y = sp.symbols("x y", positive=True)
k = sp.Symbol("k", integer=True)
UNIT = {x: (0, 1)}


@pytest.mark.parametrize(
    ("step", "proved"),
    [
        (((1 - x) ** y, "<=", sp.exp(-x * y), UNIT), True),
        ((2 * sp.exp(-y), "<=", x, {x: (0, 1), y: (sp.log(2 / x), sp.oo)}), True),
        ((sp.Sum(2**-k, (k, 1, sp.oo)), "==", 1), True),
        ((k**2, ">=", k, {k: (1, sp.oo)}), True),
        ((sp.ceiling(x), "<=", x + 1), False),
    ],
)
def test_a_true_step_says_whether_it_was_proved_or_sampled(step, proved):
    result = al.check(*step)
    assert result.proved is proved
    assert ("only sampled" in repr(result)) is not proved


@pytest.mark.parametrize(
    "step",
    [
        (1 - x, ">=", sp.exp(-x)),
        (x**2, "<=", x),
        (x, "==", x + sp.Rational(1, 10**20)),
        (sp.log(x - 1), "<=", x),  # undefined on part of the domain
        (k, "<=", 2, {k: (0, 3)}),  # false only at the end of the range
        (x, ">=", 1e-5, UNIT),
    ],
)
def test_a_false_step_raises_with_a_counter_example(step):
    with pytest.raises(al.FalseStep, match="is false at"):
        al.check(*step)


def test_the_symbolic_search_proves_no_false_step_even_without_sampling():
    line = {x: (sp.S.Zero, sp.oo)}
    for small, large in [(x, x**2), (0, 1 / (1 - x)), (sp.exp(-x), 1 - x), (sp.log(x), x - 2)]:
        assert not proves_at_most(sp.S(small), large, line)
    assert not proves_equal(sp.sqrt((x - 1) ** 2), x - 1, line)


def test_an_empty_domain_is_not_a_pass():
    with pytest.raises(ValueError, match="no point"):
        al.check(x, "<=", 0, {x: (1, 0)})


def corruptions(side):
    """The side with one sign, one exponent or one constant changed, by kind."""
    side = sp.sympify(side).doit()
    parts = sorted(set(sp.preorder_traversal(side)), key=sp.default_sort_key)
    values = [p for p in parts if p in side.free_symbols or isinstance(p, sp.log | sp.exp)]
    powers = [p for p in parts if getattr(p, "is_Pow", False)] + values
    numbers = [p for p in parts if getattr(p, "is_Rational", False)]
    factors = (2, sp.S.Half)
    return {
        "sign": [-side] + [side.xreplace({p: -p}) for p in values],
        "exponent": [side.xreplace({p: p**e}) for p in powers for e in factors],
        "constant": [side * e for e in factors]
        + [side + e for e in (1, -1)]
        + [side.xreplace({p: p * e}) for p in numbers for e in factors],
    }


def fails(*step):
    try:
        al.check(*step)
    except al.FalseStep:
        return True
    return False


CHAPTERS = sorted(Path(__file__).parents[1].glob("book/[0-9]*.ipynb"))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_step_in_the_book_fails_when_corrupted(path, monkeypatch):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    last = max(index for index, cell in enumerate(cells) if "al.check(" in cell.source)
    check, steps, names = al.check, [], {"display": print}

    def record(left, relation, right, where=None):
        result = check(left, relation, right, where)
        steps.append((left, relation, right, where))
        return result

    for name in ("proves_at_most", "proves_equal"):  # refuting needs only the samples
        monkeypatch.setattr(f"activelearn.theory.checker.{name}", lambda *_: False)
    with monkeypatch.context() as patch:
        patch.setattr(al, "check", record)
        patch.setattr(al.plots, "slider", lambda *_, **__: None)
        patch.setattr(al.plots, "step_through", lambda *_, **__: None)
        for cell in cells[: last + 1]:
            exec(cell.source, names)
            plt.close("all")
    assert steps
    for left, relation, right, where in steps:
        lefts, rights = corruptions(left), corruptions(right)
        for kind in lefts:
            wrong = [(a, right) for a in lefts[kind]] + [(left, b) for b in rights[kind]]
            caught = any(fails(a, relation, b, where) for a, b in wrong)
            assert caught or not wrong, f"no wrong {kind} breaks {left} {relation} {right}"
