"""The array types of the package. Points always have shape (m, dim); labels are ±1."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Labels = NDArray[np.int64]
Mask = NDArray[np.bool_]
Classifier = Callable[[Any], Any]
Learned = Any  # a classifier that the package returns; its class decides which attributes it has
Held = Any  # a version space that a run holds; the class and the algorithm decide its type
SomePoints = Callable[[int], Floats]  # up to that many points that stand for the data

EPS = float(np.finfo(float).eps)
_SIGNS: Labels = np.array([-1, 1])


def signs(positive: Mask) -> Labels:
    """+1 where the mask is true and -1 elsewhere."""
    return _SIGNS.take(positive)  # faster than `where`, at every size


def halfway(near: float, far: float) -> float:
    """The midpoint, or `near` if `far` is infinite or the midpoint rounds to it."""
    middle = near / 2 + far / 2
    return float(middle if min(near, far) < middle < max(near, far) else near)


def chunks(length: int, width: int) -> list[slice]:
    """Slices of rows that keep a table with `width` columns to a few million cells."""
    size = max(1, 2**21 // max(1, width))
    return [slice(start, start + size) for start in range(0, length, size)]


def interiors(cuts: Floats) -> Floats:
    """One point inside each cell between consecutive cuts, as a column."""
    lo, hi = np.nextafter(cuts[:-1], np.inf), np.nextafter(cuts[1:], -np.inf)
    inside = np.select([np.isinf(cuts[:-1]), np.isinf(cuts[1:])], [hi, lo], lo / 2 + hi / 2)
    return inside[:, None]


def distinct(X: Floats) -> tuple[Floats, Any]:
    """The distinct rows in order, and for each row of X its place among them."""
    if X.shape[1] > 1:
        return np.unique(X, axis=0, return_inverse=True)
    values, where = np.unique(X[:, 0], return_inverse=True)  # several times faster than axis=0
    return values[:, None], where


def middle_best(scores: Floats | Ints) -> int:
    """The position of the largest score; among ties, the middle one."""
    ties = np.flatnonzero(scores == scores.max())
    return int(ties[len(ties) // 2])


def unit_rows(X: Floats) -> Floats:
    """X, with each row scaled in place to length 1."""
    X /= np.sqrt(np.einsum("ij,ij->i", X, X))[:, None]
    return X
