"""Branch and bound in the plane, against trying every rectangle and every halfplane."""

from itertools import combinations

import numpy as np
import pytest
from spying import spy

import activelearn as al
import activelearn._limits as limits
from activelearn.spaces._engine import rectangle_erm
from activelearn.spaces._engine.turns import Plane

BOX, HALF = al.Rectangle([0.2, 0.3], [0.7, 0.8]), al.Halfspace([1, 2], -1.4)
POINTS = {
    "uniform": lambda rng, m: rng.random((m, 2)),
    "heavy tails": lambda rng, m: 0.5 + rng.standard_cauchy((m, 2)) / 5,
    "a lattice": lambda rng, m: rng.integers(0, 33, (m, 2)) / 32,
}


def most_by_rectangles(X, gain):
    """The largest gain of a rectangle, from a table of every choice of its four sides."""
    x, y = (np.unique(column, return_inverse=True)[1] for column in X.T)
    cells = np.zeros((x.max() + 2, y.max() + 2))
    np.add.at(cells, (x + 1, y + 1), gain)
    sums = cells.cumsum(axis=0).cumsum(axis=1)
    strips = np.array([b - a for a, b in combinations(sums, 2)])
    return max((strips[:, top, None] - strips[:, : top + 1]).max() for top in range(y.max() + 2))


def most_by_halfplanes(X, gain):
    """The same, from the order of the points in each direction in which that can differ."""
    apart = np.array([a - b for a, b in combinations(X, 2)])
    ties = np.unique(np.arctan2(apart[:, 0], -apart[:, 1]).round(12) % round(np.pi, 12))
    angles = (ties + np.append(ties[1:], ties[0] + np.pi)) / 2
    rows, where = np.unique(X, axis=0, return_inverse=True)
    heights = np.column_stack([np.cos(angles), np.sin(angles)]) @ rows.T
    below = np.bincount(where, gain)[heights.argsort(axis=1)].cumsum(axis=1)
    return max(below.max(), (gain.sum() - below).max())


@pytest.mark.parametrize("flips", [0.1, 0.5])
@pytest.mark.parametrize("points", POINTS)
@pytest.mark.parametrize(
    ("C", "f", "most"),
    [(al.Rectangles(2), BOX, most_by_rectangles), (al.Halfspaces(2), HALF, most_by_halfplanes)],
    ids=["rectangles", "halfplanes"],
)
def test_no_member_does_better(C, f, most, points, flips):
    rng = np.random.default_rng(0)
    for weights in (np.ones(120), rng.exponential(size=120), rng.pareto(1, 120)):
        X = POINTS[points](rng, 120)
        y = f(X) * np.where(rng.random(120) < flips, -1, 1)
        gain = y * weights
        assert gain @ (C.erm(X, y, weights)(X) > 0) == pytest.approx(most(X, gain), rel=1e-9)


def test_few_of_the_turns_and_strips_are_tried(monkeypatch):
    turns, strips = spy(monkeypatch, Plane, "turn"), spy(monkeypatch, rectangle_erm, "_ending_at")
    for C, f in ((al.Rectangles(2), BOX), (al.Halfspaces(2), HALF)):
        X, y = al.Problem(al.Uniform(2), f, al.Flip(0.1)).sample(6000)
        assert al.empirical_error(C.erm(X, y), X, y) <= al.empirical_error(f, X, y)
    assert 0 < len(turns) < 100
    assert 0 < sum(len(each) for each in strips if each.ndim == 2) < 2000


@pytest.mark.parametrize(
    ("C", "limit", "most", "m"),
    [
        (al.Halfspaces(2), "PLANE_ERM", 1.2 * 300**2, 300),
        (al.Rectangles(2), "RECTANGLE_ERM", 150**3 + 2100 * 150, 300),
    ],
)
def test_points_that_allow_no_pruning_cost_little_more_than_a_full_search(
    C, limit, most, m, monkeypatch
):
    monkeypatch.setattr(limits, limit, limits.Limit(int(most), "steps"))
    X, y = np.outer(np.arange(m + 100), [1, 2]), (-1) ** np.arange(m + 100)
    assert (C.erm(X[:m], y[:m])(X[:m]) != y[:m]).sum() == m // 2 - 1
    with pytest.raises(ValueError, match=r"out of reach.*discretize"):
        C.erm(X, y)


def test_a_table_that_is_too_large_is_made_in_parts(monkeypatch):
    X, y = al.Problem(al.Uniform(2), BOX, al.Flip(0.3)).sample(300)
    whole = al.Rectangles(2).erm(X, y)
    monkeypatch.setattr(rectangle_erm, "TABLE", 5000)
    assert al.Rectangles(2).erm(X, y) == whole
