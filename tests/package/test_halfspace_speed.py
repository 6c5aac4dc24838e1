"""The short cuts of halfspaces run, and change no answer."""

import copy

import numpy as np
import pytest
from spying import spy

import activelearn as al
import activelearn._limits as limits
from activelearn.spaces._engine import cone
from activelearn.spaces._engine.halfspace_splits import HalfspaceSplitter


@pytest.mark.parametrize("affine", [False, True])
@pytest.mark.parametrize(("dim", "count"), [(2, 1), (3, 2), (4, 3), (7, 4)])
def test_a_wide_version_space_needs_few_exact_tests(dim, count, affine, monkeypatch):
    rng = np.random.default_rng(0)
    known = rng.integers(-3, 4, (count + affine, dim)) / 10
    V = al.Halfspaces(dim, affine).restrict(known, al.Halfspace(rng.normal(size=dim))(known))
    spanned = rng.dirichlet(np.ones(2), 20) @ known[[0, -1]]
    X = np.vstack([rng.integers(-30, 31, (2500, dim)) / 100, known, spanned, np.zeros(dim)])
    tests = spy(monkeypatch, cone, "separate")
    votes = V.agreed(X)
    assert 0 < len(tests) < len(X) / 10
    assert votes.any()
    assert votes.tolist() == [V._state.decide(x) for x in X]


def test_a_repeated_row_is_inferred_once(monkeypatch):
    X = np.random.default_rng(0).integers(0, 2, (3000, 7))
    pool = al.Pool(X, al.Halfspace([1, 2, -3, 1, 2, -2, 1], -0.5)(X))
    tests = spy(monkeypatch, cone, "separate")
    quick = al.run(al.cal, al.Halfspaces(7), pool, 3000)
    few = len(tests)
    monkeypatch.setattr(cone, "MAX_REMEMBERED", 0)
    assert np.array_equal(quick.queries, al.run(al.cal, al.Halfspaces(7), pool, 3000).queries)
    assert len(tests) - few > 2 * few


@pytest.mark.parametrize("affine", [False, True])
def test_halving_proves_most_disputes_without_the_exact_test(affine, monkeypatch):
    problem = al.Problem(al.Sphere(5), al.Halfspace([1, 2, 3, 4, 5], affine))
    proofs = spy(monkeypatch, HalfspaceSplitter, "_disputes")
    run = al.run(al.halving, al.Halfspaces(5, affine), al.Pool(*problem.sample(3000)), 3000)
    assert sum(proofs) > 0.7 * run.labels
    for x, before, after in zip(run.X, run.steps, run.steps[1:], strict=False):
        assert before.V.disagrees([x])
        assert after.h in after.V


def test_a_shallow_copy_of_the_splitter_goes_on_alike():
    X, y = al.Problem(al.Sphere(3), al.Halfspace([1, 2, 3])).sample(2000)

    def rows(splitter, V):
        while (row := splitter.most_even(V)) is not None:
            yield row
            V = V.restrict(X[None, row], y[row])

    C = al.Halfspaces(3)
    first = HalfspaceSplitter(C, X, np.random.default_rng(0))
    first.most_even(C)
    second = copy.copy(first)
    second.rng = copy.deepcopy(first.rng)
    assert list(rows(first, C)) == list(rows(second, C))


def test_dhm_finds_no_erm_while_no_gap_can_be_significant(monkeypatch):
    erms = spy(monkeypatch, al.Halfspaces, "_best_labels")
    problem = al.Problem(al.Sphere(4), al.Halfspace([1, 2, 3, 4]), al.Flip(0.1))
    assert al.run(al.dhm, al.Halfspaces(4), al.Pool(*problem.sample(333)), 333).labels == 333
    assert not erms


def test_dhm_refuses_a_long_search_among_conflicts(monkeypatch):
    monkeypatch.setattr(limits, "CONFLICT_SEARCH", limits.Limit(200, "subsets in all"))
    problem = al.Problem(al.Sphere(4), al.Halfspace([1, 2, 3, 4]), al.Flip(0.1))
    with pytest.raises(ValueError, match=r"out of reach.*subsets in all.*discretize"):
        al.run(al.dhm, al.Halfspaces(4), al.Pool(*problem.sample(333)), 333, scale=0.02)
