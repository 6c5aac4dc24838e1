"""Every labelling that a whole class gives to the distinct rows of a table, eight to a byte."""

import math
from collections.abc import Iterator
from functools import singledispatch

import numpy as np
from numpy.typing import NDArray

import activelearn._limits as limits
from activelearn._arrays import Floats, Ints
from activelearn._progress import counted
from activelearn.spaces._engine.turns import Plane
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.rectangles import Rectangles
from activelearn.spaces.version_space import VersionSpace
from activelearn.theory._engine.labellings import leaves

type Packed = NDArray[np.uint8]

JOB = "RobustCAL with this whole class"
REMEDY = "Use fewer rows, or a grid from discretize(steps), or Finite([...])."


@singledispatch
def packed_labellings(C: VersionSpace, X: Floats) -> Packed:
    """One row of bits for each labelling of X."""
    found = [labels for labels, _ in leaves(C, X, JOB, REMEDY)]
    return np.packbits(np.reshape(found, (-1, len(X))) > 0, axis=1)


@packed_labellings.register
def _(C: Halfspaces, X: Floats) -> Packed:
    m = len(X)
    if C.dim > 2:
        return packed_labellings.dispatch(VersionSpace)(C, X)
    limits.TABLE_LABELS.allow(m * m * (m if C.affine else 2), JOB, REMEDY)
    parts = [np.packbits(np.zeros((int(C.affine), m), dtype=bool), axis=1)]
    plane = Plane(X, C.affine)
    for rows, upper, apart in map(plane.turn, counted(plane.pivots)):
        side = upper ^ (np.arange(len(rows)) <= np.flatnonzero(apart)[:, None])
        positive = np.ones((max(1, 2 * len(side)), m), dtype=bool)
        positive[: 2 * len(side), rows] = np.vstack([side, ~side])
        parts.append(np.packbits(positive, axis=1))
    table = np.vstack(parts)
    whole_rows = table.view(f"V{table.shape[1]}")[:, 0]
    return table[np.unique(whole_rows, return_index=True)[1]]


@packed_labellings.register
def _(C: Rectangles, X: Floats) -> Packed:
    ranges = math.prod(math.comb(len(np.unique(column)) + 1, 2) for column in X.T[:-1])
    limits.TABLE_BOXES.allow(ranges, JOB, REMEDY)
    parts, count = [np.packbits(np.zeros((1, len(X)), dtype=bool), axis=1)], 1
    for part in _tight_boxes(X, np.arange(len(X)), 0, []):
        parts.append(part)
        limits.TABLE_LABELS.allow((count := count + len(part)) * len(X), JOB, REMEDY)
    return np.vstack(parts)


def _tight_boxes(X: Floats, rows: Ints, axis: int, faces: list[Ints]) -> Iterator[Packed]:
    """The boxes within these rows that have a point on each face, and so are each found once."""
    values, rank = np.unique(X[rows, axis], return_inverse=True)
    if axis < X.shape[1] - 1:
        for lo, hi in zip(*np.triu_indices(len(values)), strict=True):
            inside, ends = rows[(lo <= rank) & (rank <= hi)], [rows[rank == lo], rows[rank == hi]]
            yield from _tight_boxes(X, inside, axis + 1, faces + ends)
        return
    below = np.zeros((len(values) + 1, len(X)), dtype=bool)
    below[:, rows] = rank < np.arange(len(values) + 1)[:, None]
    tight = np.triu(np.ones((len(below), len(below)), dtype=bool), 1)
    for face in faces:
        on_it = below[:, face].sum(axis=1)
        tight &= on_it[:, None] < on_it
    packed, (starts, stops) = np.packbits(below, axis=1), tight.nonzero()
    yield packed[starts] ^ packed[stops]
