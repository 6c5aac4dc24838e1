import pickle
from itertools import product

import numpy as np
import pytest
import reference
from cases import ALL, FINITE, INFINITE, Discs, crowded_points
from hypothesis import given
from hypothesis import strategies as st

import activelearn as al
from activelearn.spaces._engine.history import compact


@pytest.mark.parametrize("name", ALL)
def test_emptiness_and_pick_agree_with_brute_force(name):
    case, rng = ALL[name], np.random.default_rng(0)
    for _ in range(4):
        X = crowded_points(rng, 6, case.dim)
        for y in map(np.array, product((-1, 1), repeat=len(X))):
            V = case.C.restrict(X, y)
            assert V.is_empty != case.fits(X, y)
            if not V.is_empty:
                assert np.array_equal(V.pick()(X), y)
                assert V.pick() in V


@pytest.mark.parametrize("name", INFINITE | FINITE)
def test_erm_agrees_with_brute_force(name):
    case, rng = ALL[name], np.random.default_rng(1)
    for trial in range(10):
        X = crowded_points(rng, 7, case.dim) if trial % 3 else rng.integers(-99, 99, (7, case.dim))
        X, patterns = X.astype(float), np.array(reference.labellings(case.fits, X))
        for _ in range(6):
            y, weights = rng.choice([-1, 1], 7), rng.choice([0, 1, 1, 2.5], 7)
            assert (case.C.erm(X, y)(X) != y).sum() == (patterns != y).sum(axis=1).min()
            held = patterns[rng.integers(len(patterns)), :2]
            V, allowed = case.C.restrict(X[:2], held), (patterns[:, :2] == held).all(axis=1)
            h = V.erm(X, y, weights)
            assert h in V
            assert (h(X) != y) @ weights == ((patterns[allowed] != y) @ weights).min()


@pytest.mark.parametrize(("C", "m"), [(al.Halfspaces(5), 3000), (al.Rectangles(4), 500)])
def test_erm_beyond_its_limit_names_discretize(C, m):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="discretize"):
        C.erm(rng.random((m, C.dim)), rng.choice([-1, 1], m))


@pytest.mark.parametrize("name", INFINITE)
def test_growth_counts_the_labellings_of_points_in_general_position(name):
    case = INFINITE[name]
    X = np.random.default_rng(2).integers(-9999, 9999, (7, case.dim))
    count, growth = len(reference.labellings(case.fits, X)), case.C.growth(7)
    assert count <= growth if isinstance(growth, al.AtMost) else count == growth


@pytest.mark.parametrize("name", ALL)
def test_pick_on_an_empty_version_space_says_why(name):
    case = ALL[name]
    V = case.C.restrict(np.ones((2, case.dim)), [1, -1])
    with pytest.raises(al.EmptyVersionSpace, match="no member of the class fits those labels"):
        V.pick()
    assert not V.disagrees(np.zeros((3, case.dim))).any()


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, unique=True))
def test_pick_fits_at_any_magnitude(values):
    x = np.sort(values)
    y = np.where(np.arange(len(x)) >= len(x) // 2, 1, -1)
    for C in (al.Thresholds(), al.Intervals(), al.Rectangles(1)):
        assert np.array_equal(C.restrict(x, y).pick()(x), y)


def test_restricting_leaves_a_version_space_and_its_siblings_alone():
    x = np.array([0.5])
    V = al.Intervals().restrict(x, 1)
    x[0] = 9
    left, right = V.restrict(0.2, -1), V.restrict(0.2, 1)
    assert [space.agreed(0.2)[0] for space in (V, left, right)] == [0, -1, 1]
    assert pickle.loads(pickle.dumps(compact(right))).examples[0].ravel().tolist() == [0.5, 0.2]


def test_membership_needs_the_right_kind_of_classifier():
    assert al.IntervalUnion([(0, 1), (2, 3)]) not in al.Intervals()
    assert al.IntervalUnion([(0, 1), (1, 3)]) in al.Intervals()
    assert al.Halfspace([1, 1], 1) not in al.Halfspaces(2, affine=False)
    assert al.Threshold(0.2) not in al.Thresholds().restrict(0.2, -1)
    assert al.Threshold(0.3) not in al.Finite([al.Threshold(0.2)])


def test_any_object_with_consistent_is_a_class():
    class Rays:
        def consistent(self, X, y):
            h = al.Threshold(X[y > 0].min(initial=np.inf))
            return h if (h(X) == y).all() else None

    pool = al.Pool(*al.Problem(al.Uniform(), al.Threshold(0.3)).sample(200))
    ours, theirs = al.run(al.cal, al.Thresholds(), pool, 50), al.run(al.cal, Rays(), pool, 50)
    assert np.array_equal(ours.queries, theirs.queries)
    assert theirs.h == al.Threshold(ours.V.ends[1])
    with pytest.raises(ValueError, match="no exact ERM"):
        Discs().erm([[1, 0], [2, 0]], [-1, 1])


def test_discretize_keeps_the_examples_and_refuses_huge_grids():
    grid = al.Thresholds().restrict(0.3, -1).discretize(4)
    assert [h.z for h in grid] == [0.5, 0.75, 1]
    planes = al.Halfspaces(2, affine=False).discretize(2)
    assert len({h.w for h in planes}) == len(planes) == 8
    with pytest.raises(ValueError, match="Use fewer steps"):
        al.Rectangles(3).discretize(100)
