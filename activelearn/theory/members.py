"""Finite stand-ins for a marginal and for a version space."""

import numpy as np

from activelearn.arrays import Classifier, Floats
from activelearn.classifiers import pieces_of
from activelearn.data.marginals import Continuous, Discrete, Marginal, Uniform
from activelearn.spaces.base import Space
from activelearn.spaces.custom import Consensus
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.rectangles import Rectangles
from activelearn.spaces.tables import LineTable, interiors
from activelearn.spaces.thresholds import Thresholds

LOW = "estimate, biased low: it tries only some of the classifiers"


def cells(V: Space, marginal: Marginal, *others: Classifier) -> tuple[Floats, Floats] | None:
    """Points and masses that stand for the marginal exactly, as far as V and `others` can tell.

    These are the atoms of a discrete marginal. On the line they are one point from each gap
    between the places where DIS(V), a member of a finite V, or one of the others can change.
    """
    if isinstance(marginal, Discrete):
        return marginal.points, marginal.masses
    pieces = [pieces_of(h) for h in others]
    if marginal.dim > 1 or not isinstance(marginal, Uniform | Continuous) or None in pieces:
        return None
    if isinstance(V, Finite) and isinstance(V.table, LineTable):
        own = V.table.cuts(V.alive)
    elif isinstance(V, Thresholds | Intervals | Rectangles | Halfspaces):
        own = V.examples[0][:, 0]
    else:
        return None
    ends = [end for each in pieces for piece in each or () for end in piece]
    origin = [0.0] * isinstance(V, Halfspaces)
    cuts = np.unique(np.concatenate([own, ends, origin, [-np.inf, np.inf]]))
    return interiors(cuts), np.diff(marginal.cdf(cuts))


def disputed_points(
    V: Space, marginal: Marginal, m: int, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Those of m draws from a set around DIS(V) that fall in DIS(V), and the mass of that set."""
    region = V.cover(marginal.support)
    patch = marginal.patch(region) if region else None
    if patch and not patch.mass:
        return np.empty((0, marginal.dim)), 0.0
    X = patch.draw(m, rng) if patch else marginal.draw(m, rng)
    return X[V.disagrees(X)], patch.mass if patch else 1.0


def far_members(
    V: Space, marginal: Marginal, count: int, rng: np.random.Generator
) -> list[Classifier]:
    """Members near the edge of V, each pushed by a few labels against V's central member."""
    centre = member_of(V)
    X, members = disputed_points(V, marginal, 20 * count, rng)[0], [centre]
    for _ in range(count if len(X) else 0):
        part = V
        for x in X[rng.integers(len(X), size=rng.choice([1, 4, 16]))]:
            pushed = part.restrict(x[None], -1 if np.ravel(centre(x[None]))[0] > 0 else 1)
            part = part if pushed.is_empty else pushed
        members.append(part.pick())
    return members


def member_of(V: Space) -> Classifier:
    """V's central member, where the class can name one."""
    h = V.pick()
    if isinstance(h, Consensus) and len(V.examples[1]):
        raise ValueError("This needs members of the class: let consistent(X, y) return one.")
    return h
