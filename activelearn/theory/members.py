"""Sampled stand-ins for a version space and for its region of disagreement."""

import numpy as np

from activelearn.arrays import Classifier, Floats
from activelearn.data.marginals import Marginal
from activelearn.inputs import predict
from activelearn.spaces.base import Space
from activelearn.spaces.custom import Consensus

LOW = "estimate, biased low: it tries only some of the classifiers"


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
            pushed = part.restrict(x[None], -predict(centre, x[None]))
            part = part if pushed.is_empty else pushed
        members.append(part.pick())
    return members


def member_of(V: Space) -> Classifier:
    """V's central member, where the class can name one."""
    h = V.pick()
    if isinstance(h, Consensus) and len(V.examples[1]):
        raise ValueError("This needs members of the class: let consistent(X, y) return one.")
    return h
