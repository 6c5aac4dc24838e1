"""What makes runs on the line fast, against lists of all labellings and passes over all points."""

import copy
import math

import numpy as np
import pytest
from cases import positive_shares
from spying import spy

import activelearn as al
from activelearn.algorithms._engine import nearest
from activelearn.algorithms._engine.gaps import SortedPool
from activelearn.algorithms._engine.nearest import Nearest
from activelearn.spaces._engine import line_costs, line_splits
from activelearn.spaces._engine.line_costs import ManyChanges, OneChange, TwoChanges
from activelearn.spaces._engine.line_splits import LineSplitter
from activelearn.spaces._engine.mistake_counts import mistake_counts

CLASSES = [al.Thresholds(), al.Intervals(), al.Intervals(2), al.Intervals(3)]


@pytest.mark.parametrize("C", CLASSES, ids=repr)
def test_a_tree_of_costs_agrees_with_a_list_of_all_labellings(C, monkeypatch):
    monkeypatch.setattr(line_costs, "TREE_FROM", 4)
    X = np.arange(12.0)[:, None]
    H = al.labellings(C, X)
    for seed in range(10):
        rng, counts, mistakes = np.random.default_rng(seed), mistake_counts(C), np.zeros(len(H))
        for row in rng.integers(len(X), size=25):
            y = rng.choice([-1, 1])
            if rng.random() < 0.2 and mistakes[H[:, row] == y].min() < math.inf:
                counts.force(X[row], y)
                mistakes[H[:, row] != y] = math.inf
            else:
                counts.add(X[row], y, weight := rng.exponential())
                mistakes += weight * (H[:, row] != y)
            best = [[mistakes[says == label].min() for label in (-1, 1)] for says in H.T]
            np.testing.assert_allclose([*map(counts.least, X)], best, atol=1e-9)
        assert type(counts._costs) is {1: OneChange, 2: TwoChanges}.get(C.vc_dim, ManyChanges)


@pytest.mark.parametrize("order", ["rising", "falling", "inward", "random"])
def test_the_tree_stays_shallow_and_right_in_any_order(order):
    rng, i = np.random.default_rng(0), np.arange(2000)
    x = {"rising": i, "falling": -i, "inward": (2000 - i) * (-1) ** i, "random": rng.random(2000)}
    tree, row = TwoChanges(), line_costs.CostRow(2)
    for point, costs in zip(x[order].tolist(), rng.random((2000, 2)).tolist(), strict=True):
        tree, row = tree.charge(point, costs), row.charge(point, costs)
        assert tree.least(point - 0.01) == pytest.approx(row.least(point - 0.01))
    assert max(tree._root[1], row._root[1]) <= 1.45 * math.log2(2000)


@pytest.mark.parametrize("C", CLASSES, ids=repr)
@pytest.mark.parametrize("width", [0, 0.02, 0.5])
@pytest.mark.parametrize("digits", [3, 9])
def test_halving_takes_the_most_even_of_all_rows(C, width, digits):
    x = np.random.default_rng(0).random(5000).round(digits)
    y = np.where((x > 0.3) & (x < (0.3 + width if C.vc_dim > 1 else 1)), 1, -1)
    V, values = C, np.unique(x)
    for row in al.run(al.halving, C, al.Pool(x, y, shuffle=False), 60).queries:
        doubt = values[V.disagrees(values)]
        lean = np.abs(positive_shares(V, doubt) - 0.5)
        assert row == (x == doubt[lean.argmin()]).argmax()
        V = V.restrict([x[row]], [y[row]])


def test_halving_looks_at_few_rows_and_reads_the_examples_once(monkeypatch):
    tried, read = [], []
    between, gaps_of = line_splits._Shares.between, line_splits._gaps_of
    monkeypatch.setattr(
        line_splits._Shares, "between", lambda *a: tried.append(len(a[1])) or between(*a)
    )
    monkeypatch.setattr(line_splits, "_gaps_of", lambda *a: read.append(a) or gaps_of(*a))
    run = al.run(al.halving, al.Intervals(), al.Pool(np.arange(10.0**5), [-1] * 10**5), 200)
    assert (len(run.queries), len(read)) == (200, 1)
    assert sum(tried) < 5 * 10**5  # five passes over the pool, for 200 labels


def test_a_shallow_copy_of_a_splitter_goes_its_own_way():
    X, V = np.arange(50.0)[:, None], al.Intervals(2)
    splitter = LineSplitter(X)
    for _ in range(6):
        row, twin = splitter.most_even(V), copy.copy(splitter)
        for W in (V.restrict(X[row], 1), V, V.restrict(X[[row, 0]], [-1, -1])):
            assert copy.copy(twin).most_even(W) == LineSplitter(X).most_even(W)
        V = V.restrict(X[row], -1)
        assert splitter.most_even(V) == twin.most_even(V) == LineSplitter(X).most_even(V)


def test_a_sorted_pool_spends_the_copies_of_a_point_from_last_to_first():
    X = np.random.default_rng(0).integers(5, size=(300, 1)) * 1.0
    tickets = np.arange(300)[::-1]
    pool = SortedPool(tickets, X[:, 0])
    for place in range(5):
        own = tickets[X[:, 0] == place]
        assert [pool.spend(place) for _ in own] == own[::-1].tolist()


@pytest.mark.parametrize("digits", [2, 9])
@pytest.mark.parametrize(
    "h", [al.Threshold(0.305), al.Threshold(-1), al.Threshold(1), al.Interval(0.2, 0.7)], ids=repr
)
def test_the_nearest_row_on_the_line_is_found_without_a_pass(h, digits, monkeypatch):
    monkeypatch.delattr("activelearn.algorithms._engine.nearest._distances")
    X = np.random.default_rng(0).random((20_000, 1)).round(digits)
    finder, bought = Nearest(X), np.zeros(len(X), dtype=bool)
    for row in np.abs(h.depth(X)).argsort(kind="stable")[:400]:
        assert finder.row(h, bought) == row
        bought[row] = True


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_nearest_row_to_a_moving_halfspace_seldom_needs_a_pass(offset, monkeypatch):
    passes, rng = spy(monkeypatch, nearest, "_first_least"), np.random.default_rng(0)
    X = rng.standard_normal((8000, 3)) * [1, 100, 0.01] + offset
    finder, bought, w = Nearest(X), np.zeros(len(X), dtype=bool), np.array([1, 0.01, 100])
    for t in range(300):
        w *= 1 + rng.standard_normal(3) * (0.3 if t % 50 == 0 else 0.001)
        size = rng.exponential()  # which moves no boundary
        h = al.Halfspace(size * w, size * (0.2 - offset * w.sum()))
        row = np.where(bought, np.inf, np.abs(h.depth(X))).argmin()
        assert finder.row(h, bought) == row
        bought[row] = True
    assert 6 <= len(passes) < 60
