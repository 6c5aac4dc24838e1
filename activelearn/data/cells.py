"""Finitely many weighted points that stand for a distribution, as far as a class can tell."""

from collections.abc import Callable

import numpy as np

from activelearn.arrays import Classifier, Floats
from activelearn.classifiers import pieces_of
from activelearn.data.marginals import Continuous, Discrete, Marginal, Uniform
from activelearn.spaces.base import Space, interiors

GRID = 2**13  # parts of the line in which a noise function is examined


def line_cuts(V: Space, marginal: Marginal, *others: Classifier) -> Floats | None:
    """The places, from -inf to +inf, where DIS(V), a member of a finite V or another can change."""
    pieces = [pieces_of(h) for h in others]
    if marginal.dim > 1 or not isinstance(marginal, Uniform | Continuous) or None in pieces:
        return None
    if (own := V.cuts()) is None:
        return None
    ends = [end for each in pieces for piece in each or () for end in piece]
    return np.unique(np.concatenate([own, ends, [-np.inf, np.inf]]))


def cells(V: Space, marginal: Marginal, *others: Classifier) -> tuple[Floats, Floats] | None:
    """The atoms of a discrete marginal, or a point between each two `line_cuts`; and masses."""
    if isinstance(marginal, Discrete):
        return marginal.points, marginal.masses
    cuts = line_cuts(V, marginal, *others)
    return None if cuts is None else (interiors(cuts), np.diff(marginal.cdf(cuts)))


def refined(cuts: Floats, marginal: Marginal, eta: Callable[[Floats], Floats]) -> Floats:
    """The cuts, a fine grid, and each crossing of η = 1/2 that the grid reveals."""
    grid = marginal.quantile(np.linspace(0, 1, GRID + 1))
    high = eta(grid) > 0.5
    crossing = high[:-1] != high[1:]
    lo, hi = grid[:-1][crossing], grid[1:][crossing]
    for _ in range(60 if crossing.any() else 0):
        middle = lo / 2 + hi / 2
        left = (eta(middle) > 0.5) == high[:-1][crossing]
        lo, hi = np.where(left, middle, lo), np.where(left, hi, middle)
    return np.unique(np.concatenate([cuts, grid, hi]))


def averages(levels: Floats, marginal: Marginal, eta: Callable[[Floats], Floats]) -> Floats:
    """The mean of η between neighbouring quantile levels, by Gaussian quadrature."""
    nodes, weights = np.polynomial.legendre.leggauss(4)
    u = levels[:-1, None] + np.diff(levels)[:, None] * (nodes + 1) / 2
    means: Floats = eta(marginal.quantile(u.ravel())).reshape(u.shape) @ weights / 2
    return means
