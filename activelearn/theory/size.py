"""Three sizes of a version space: the mass of DIS(V), its diameter, and its worst error."""

from itertools import combinations
from typing import Any

import numpy as np

from activelearn.arrays import Classifier
from activelearn.classifiers import Halfspace
from activelearn.data.cells import cells
from activelearn.data.distance import distance
from activelearn.data.marginals import Marginal, Sphere, as_marginal
from activelearn.data.problem import Problem
from activelearn.inexact import Estimate
from activelearn.inputs import predict, whole
from activelearn.spaces.base import Space
from activelearn.spaces.custom import HypothesisClass, as_space
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.survivors import Survivors
from activelearn.spaces.thresholds import Thresholds
from activelearn.theory.members import LOW, disputed_points, far_members

MAX_PAIRED = 64  # members of a finite class, whose pairs are compared one by one


def space_and_marginal(V: Any, marginal: Any) -> tuple[Space, Marginal]:
    """A class, and a marginal (given as itself or by a problem) of the same dimension."""
    space = as_space(V)
    marginal = marginal.marginal if isinstance(marginal, Problem) else as_marginal(marginal)
    if space.dim not in (None, marginal.dim):
        raise ValueError(f"{V!r} has dimension {space.dim}, but the marginal has {marginal.dim}.")
    return space, marginal


def dis_mass(V: Any, marginal: Any, samples: int = 4000, seed: int = 0) -> float:
    """P(DIS(V)), for a marginal or a problem.

    It is exact on the line and for a discrete marginal. Elsewhere it is an unbiased `Estimate`
    from points drawn near DIS(V), which keeps its relative accuracy however small V is.

    >>> from activelearn import Uniform
    >>> dis_mass(Thresholds().restrict([0.25, 0.75], [-1, +1]), Uniform())
    0.5
    """
    space, marginal = space_and_marginal(V, marginal)
    if (exact := cells(space, marginal)) is not None:
        return float(exact[1] @ space.disagrees(exact[0]))
    samples, rng = whole(samples, "samples", 1), np.random.default_rng(whole(seed, "seed"))
    hits, mass = disputed_points(space, marginal, samples, rng)
    share = Estimate.mean((np.arange(samples) < len(hits)).astype(float))
    return Estimate(mass * share, mass * share.stderr)


def worst_error(V: Any, problem: Problem) -> float:
    """The supremum of er(h) over V.

    It is exact for finite classes, on the line, for a discrete marginal, and for halfspaces
    through the origin on the sphere (to dimension 6, once it is below 1/2). Elsewhere it is the
    worst of some extreme members: an `Estimate` that is biased low.

    >>> from activelearn import Threshold, Uniform
    >>> V = Thresholds().restrict([0.25, 1.0], [-1, +1])
    >>> worst_error(V, Problem(Uniform(), Threshold(0.5)))
    0.5
    """
    space, marginal = space_and_marginal(V, problem)
    centre = space.pick()
    exact = problem.cells(space)
    if exact is not None and not isinstance(space, HypothesisClass):
        # The worst member is the one that best fits the wrong labels, where V leaves a choice.
        X, masses, eta = exact
        open_ = space.disagrees(X)
        wrong, gain = np.where(eta > 0.5, -1, 1), masses * np.abs(2 * eta - 1)
        worst = space.erm(X[open_], wrong[open_], gain[open_]) if open_.any() else centre
        return float(masses @ np.where(predict(worst, X) > 0, 1 - eta, eta))
    if isinstance(space, Finite):
        return max(map(problem.error, space))
    corners, target = _corners(space, marginal), problem.target
    if corners and isinstance(target, Halfspace) and not target.b and not callable(problem.noise):
        farthest = max(corners, key=lambda h: distance(h, target, marginal))
        if distance(farthest, target, marginal) <= 0.5:  # such balls are convex
            return problem.error(farthest)
    return _biased_low(max(map(problem.error, _extremes(space, marginal))))


def diameter(V: Any, marginal: Any) -> float:
    """diam(V), the supremum of P(h(X) ≠ g(X)) over h, g ∈ V, for a marginal or a problem.

    It is exact for thresholds, noise-free single intervals, unions with no interval to spare,
    finite classes (on the line, on atoms, or of up to 64 members), and halfspaces through the
    origin on the sphere (to dimension 6, once it is below 1/2). Elsewhere it is an `Estimate`
    that is biased low. V may also be a `Ball`.

    >>> from activelearn import Uniform
    >>> diameter(Intervals().restrict([0.25, 0.5], [-1, -1]), Uniform())
    0.75
    """
    if hasattr(V, "diameter"):  # a ball knows its own
        known: float = V.diameter
        return known
    space, marginal = space_and_marginal(V, marginal)
    space.pick()  # an empty set has no diameter, and this says so
    if isinstance(space, Finite):
        return _finite_diameter(space, marginal)
    whole_class = space.C if isinstance(space, Survivors) else space
    if isinstance(whole_class, Thresholds) or (
        isinstance(space, Intervals) and not space.has_spare
    ):
        return dis_mass(space, marginal)  # the least and greatest members differ on all of it
    if isinstance(space, Intervals) and space.k == 1 and (exact := cells(space, marginal)):
        # No positive yet: fill the two heaviest gaps between negatives.
        gap = np.sort(space.examples[0][:, 0]).searchsorted(exact[0][:, 0])
        return float(np.sort(np.bincount(gap, exact[1] * space.disagrees(exact[0])))[-2:].sum())
    if corners := _corners(space, marginal):
        normals = np.array([h.w for h in corners])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        offsets = normals - normals[0]  # so that tiny angles keep their digits
        squares = (offsets**2).sum(axis=1)
        apart = squares[:, None] + squares - 2 * offsets @ offsets.T
        i, j = np.unravel_index(apart.argmax(), apart.shape)
        if (widest := distance(corners[i], corners[j], marginal)) <= 0.5:
            return widest
    return widest_pair(_extremes(space, marginal), marginal)


def widest_pair(members: list[Classifier], marginal: Marginal) -> float:
    """A low estimate of the diameter: go to the farthest member, then to the farthest from it."""
    far = max(members, key=lambda h: distance(h, members[0], marginal))
    return _biased_low(max(distance(h, far, marginal) for h in members))


def _finite_diameter(V: Finite, marginal: Marginal) -> float:
    if (exact := cells(V, marginal)) is not None:
        X, masses = exact
        disputed = V.disagrees(X)
        # Rounding aside, no pair can differ on more than DIS(V).
        most = float(masses @ disputed) * (1 - 1e-12)
        return V.patterns(X[disputed]).diameter(masses[disputed], most)
    if len(V) > MAX_PAIRED:
        return widest_pair(list(V), marginal)
    return max((distance(h, g, marginal) for h, g in combinations(V, 2)), default=0.0)


def _corners(V: Space, marginal: Marginal) -> list[Halfspace] | None:
    if isinstance(V, Halfspaces) and not V.affine and isinstance(marginal, Sphere):
        return V.corners()
    return None


def _extremes(V: Space, marginal: Marginal) -> list[Classifier]:
    if isinstance(V, Halfspaces) and (corners := V.corners()):
        return [V.pick(), *corners]
    return far_members(V, marginal, 40, np.random.default_rng(0))


def _biased_low(value: float) -> Estimate:
    return Estimate(value, getattr(value, "stderr", 0.0), LOW)
