"""Splitting, margins, the star number, aggregation and activizing."""

import math
from itertools import combinations

import numpy as np
import pytest

import activelearn as al

U = al.Uniform()


def random_class(seed, members=5, points=6):
    H = np.random.default_rng(seed).choice([-1, 1], (members, points))
    return H, al.Finite(lambda X, row=row: row[X[:, 0].astype(int)] for row in H)


def left(H, Q, x):
    return max(sum(H[f, x] == H[g, x] == y for f, g in Q) for y in (-1, 1))


@pytest.mark.parametrize("seed", range(8))
def test_the_splitting_index_is_that_of_its_definition(seed):
    H, C = random_class(seed)
    edges = [(f, g) for f, g in combinations(range(5), 2) if (H[f] != H[g]).mean() > 0.4]
    sets = [Q for size in range(1, 11) for Q in combinations(edges, size)]
    # With τ = 0.3, two of the six points must split Q.
    rho = min((sorted(1 - left(H, Q, x) / len(Q) for x in range(6))[-2] for Q in sets), default=1)
    assert al.splitting_index(C, al.Discrete(range(6)), 0.4, 0.3) == pytest.approx(rho)


def test_a_large_class_gets_an_estimate_that_finds_the_star():
    rho = al.splitting_index(al.Intervals().discretize(20), U, 0.04, 0.001)
    assert isinstance(rho, al.Estimate)
    assert rho == pytest.approx(1 / 20)


@pytest.mark.parametrize("seed", range(5))
def test_splitting_always_buys_a_best_point_for_the_long_edges(seed):
    H, C = random_class(seed, 30, 16)
    run = al.run(al.splitting, C, al.Pool(range(16), H[0]), 16)
    alive, Delta = list(range(30)), 0.5
    for x in run.queries:
        while not (
            Q := [(f, g) for f, g in combinations(alive, 2) if (H[f] != H[g]).mean() > Delta]
        ):
            Delta /= 2
        assert left(H, Q, x) == min(left(H, Q, other) for other in range(16))
        alive = [f for f in alive if H[f, x] == H[0, x]]
    assert (H[alive] == H[0]).all()


def test_splitting_stops_at_the_diameter_asked_for():
    run = al.run(
        al.splitting,
        al.Thresholds().discretize(500),
        al.Problem(U, al.Threshold(0.3)),
        50,
        eps=0.02,
    )
    assert 0.004 < al.diameter(run.V, U) < 0.022
    assert run.stopped == "finished"


@pytest.mark.parametrize("seed", range(10))
def test_the_star_number_is_that_of_its_definition(seed):
    H, C = random_class(seed, 9, 7)

    def is_star(centre, S):
        differences = {tuple(x for x in S if h[x] != centre[x]) for h in H}
        return all((x,) in differences for x in S)

    sets = [S for size in range(8) for S in combinations(range(7), size)]
    assert al.star_number(C, range(7)) == max(len(S) for h in H for S in sets if is_star(h, S))


@pytest.mark.parametrize("dim", [4, 12])
def test_margin_based_stays_in_its_bands_and_meets_the_theorems_error(dim):
    C = al.Halfspaces(dim, affine=False)
    problem = al.Problem(al.Sphere(dim), al.Halfspace(np.arange(dim) + 1))
    sizes = [32 * math.log(1 + k) ** 0.5 * (dim + math.log(20 * k)) for k in range(1, 6)]
    sizes[-1] = 20
    ends = np.ceil(sizes).cumsum().astype(int)
    run = al.run(al.margin_based, C, problem, ends[-1])
    for k in range(1, 5):
        h = run.at(ends[k - 1]).h
        assert problem.error(h) <= 2.0 ** (-k - 2)
        b = min(1, 2 ** (1 - k) * math.pi * math.sqrt((5 + math.log(1 + k)) / dim))
        assert 0.6 * b < np.abs(h.depth(run.X[ends[k - 1] : ends[k]])).max() < b


def test_aggregation_is_exponential_where_cal_is_passive():
    C, problem = al.Intervals(2), al.Problem(U, al.Interval(0.3, 0.6))
    errors = al.curves([al.cal, al.aggregate], C, problem, [1000], trials=5).errors
    assert errors["aggregate"].max() < 1e-5 < errors["cal"].min()


def test_aggregation_leaves_each_learner_its_own_labels_and_rows():
    X, y = al.Problem(U, al.Interval(0.3, 0.6)).sample(3000)
    learners = [
        (al.cal, al.Thresholds()),
        (al.passive, al.Intervals()),
        (al.batch_cal, al.Thresholds()),
    ]
    run = al.run(al.aggregate, al.Intervals(), al.Pool(X, y), 800, learners=learners)
    assert run.h == run.steps[2].h
    assert run.steps[2].labels - run.steps[1].labels == 800 // 16
    assert len(set(run.queries)) == run.labels > run.steps[3].labels


@pytest.mark.parametrize("digits", [1, 9])  # with one, the points, sets and examples coincide
@pytest.mark.parametrize("size", [0, 1, 2])
def test_the_vote_is_that_of_its_definition(size, digits):
    rng = np.random.default_rng(size)
    V = al.Intervals(2).restrict([0.1, 0.5, 0.6, 0.9], [-1, 1, -1, -1])
    points, X = rng.random((24, 1)).round(digits), rng.random((15, 1)).round(digits)
    sets = points.reshape(-1, size, 1) if size else [points[:0]]
    kept = [S for S in sets if al.shatters(V, S)]
    doubt, y = al.Vote(V, points, size)(X)
    for x, share, label in zip(X, doubt, y, strict=True):
        assert share == np.mean([bool(al.shatters(V, np.vstack([S, x]))) for S in kept])
        backing = {b: sum(not al.shatters(V.restrict(x, -b), S) for S in kept) for b in (-1, 1)}
        assert backing[label] >= backing[-label]


def widest(X, y):
    """The widest interval that fits, which is as bad as can be on the empty target."""
    if (y > 0).any():
        return al.Intervals().erm(X, y)
    ends = np.sort(np.append(X, [0, 1]))
    gap = np.diff(ends).argmax()
    return al.Interval(*np.nextafter(ends[gap : gap + 2], ends[gap : gap + 2][::-1]))


@pytest.mark.parametrize("target", [al.Interval.empty(), al.Interval(0.3, 0.5)])
def test_activizing_beats_the_passive_learner(target):
    problem, n = al.Problem(U, target), 1200
    runs = [al.run(al.activize, al.Intervals(), problem, n, s, learner=widest) for s in range(5)]
    passive = [problem.error(widest(*problem.sample(n, s))) for s in range(5)]
    assert 3 * np.median([problem.error(run.h) for run in runs]) < np.median(passive)
