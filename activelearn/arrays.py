"""The array types of the package. Points always have shape (m, dim); labels are ±1."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Labels = NDArray[np.int64]
Mask = NDArray[np.bool_]
Classifier = Callable[[Floats], Any]

EPS = float(np.finfo(float).eps)


def signs(positive: Mask) -> Labels:
    """+1 where the mask is true and -1 elsewhere."""
    return np.where(positive, 1, -1)


def halfway(near: float, far: float) -> float:
    """The midpoint, or `near` if `far` is infinite or the midpoint rounds to it."""
    middle = near / 2 + far / 2
    return float(middle if min(near, far) < middle < max(near, far) else near)


def chunks(length: int, width: int) -> list[slice]:
    """Slices of rows that keep a table with `width` columns to a few million cells."""
    size = max(1, 2**21 // max(1, width))
    return [slice(start, start + size) for start in range(0, length, size)]
