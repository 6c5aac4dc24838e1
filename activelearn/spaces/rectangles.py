"""Closed axis-aligned rectangles."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from activelearn.arrays import Classifier, Floats, Labels, chunks, halfway, signs
from activelearn.classifiers import Rectangle, in_box
from activelearn.inexact import AtMost
from activelearn.inputs import whole
from activelearn.regions import Boxes, Enclosure
from activelearn.spaces.base import VersionSpace
from activelearn.spaces.counting import sauer
from activelearn.spaces.intervals import best_runs

MAX_ERM_WORK = 10**9


@dataclass(frozen=True)
class _Box:
    """The smallest box around the positives, and the negatives that keep it from growing."""

    lo: Floats
    hi: Floats
    negatives: Floats

    @cached_property
    def holds_negative(self) -> bool:
        return bool(in_box(self.negatives, self.lo, self.hi).any())

    @cached_property
    def reach(self) -> tuple[Floats, Floats]:
        """How far each face can move out, alone, before it meets a negative."""
        below, above = self.negatives < self.lo, self.negatives > self.hi
        facing = ((below ^ above).sum(axis=1) == 1)[:, None]  # none, without a positive
        return (
            self.negatives.max(axis=0, where=below & facing, initial=-math.inf),
            self.negatives.min(axis=0, where=above & facing, initial=math.inf),
        )


class Rectangles(VersionSpace[_Box]):
    """All closed axis-aligned rectangles in `dim` dimensions, the empty set included.

    A point is in doubt when it is outside the box around the positives, and growing that box
    to reach it takes in no negative.

    >>> V = Rectangles(2).restrict([[0, 0], [1, 1], [2, 0.5]], [+1, +1, -1])
    >>> V.agreed([[0.5, 0.5], [1.5, 3], [3, 3]])
    array([ 1,  0, -1])
    """

    dim: int

    def __init__(self, dim: int) -> None:
        self.dim = whole(dim, "dim", 1)

    @property
    def vc_dim(self) -> int:
        return 2 * self.dim

    @property
    def is_empty(self) -> bool:
        return self._state.holds_negative

    def cover(self, support: Enclosure | None) -> Boxes | None:
        box = self._state
        if box.lo[0] > box.hi[0]:
            return None
        # The shell between the two boxes, peeled one pair of faces at a time.
        peeled = np.tri(self.dim, k=-1, dtype=bool)
        face = np.eye(self.dim, dtype=bool)
        lo, hi = np.where(peeled, box.lo, box.reach[0]), np.where(peeled, box.hi, box.reach[1])
        return Boxes(
            np.concatenate([lo, np.where(face, box.hi, lo)]),
            np.concatenate([np.where(face, box.lo, hi), hi]),
        )

    def _start(self) -> _Box:
        far = np.full(self.dim, math.inf)
        return _Box(far, -far, np.empty((0, self.dim)))

    def _absorb(self, state: _Box, X: Floats, y: Labels) -> _Box:
        return _Box(
            np.minimum(state.lo, X[y > 0].min(axis=0, initial=math.inf)),
            np.maximum(state.hi, X[y > 0].max(axis=0, initial=-math.inf)),
            np.concatenate([state.negatives, X[y < 0]]),
        )

    def _screen(self, X: Floats) -> Labels:
        box = self._state
        votes = signs(in_box(X, box.lo, box.hi))
        near = np.flatnonzero((votes < 0) & in_box(X, *box.reach))
        for part in chunks(len(near), len(box.negatives)):
            rows = near[part]
            lo, hi = np.minimum(X[rows], box.lo), np.maximum(X[rows], box.hi)
            taken_in = np.ones((len(rows), len(box.negatives)), dtype=bool)
            for j, column in enumerate(box.negatives.T):
                taken_in &= (lo[:, j, None] <= column) & (column <= hi[:, j, None])
            votes[rows[~taken_in.any(axis=1)]] = 0
        return votes

    def _pick(self) -> Rectangle:
        box = self._state
        for j in range(self.dim if box.lo[0] <= box.hi[0] else 0):
            lo, hi = box.lo.copy(), box.hi.copy()
            lo[j], hi[j] = halfway(lo[j], box.reach[0][j]), halfway(hi[j], box.reach[1][j])
            box = _Box(lo, hi, box.negatives)
        return Rectangle(box.lo, box.hi)

    def _in_class(self, h: Classifier) -> bool:
        return isinstance(h, Rectangle) and h.dim == self.dim

    def _growth(self, m: int) -> int:
        if m <= self.vc_dim or self.dim == 1:
            return sauer(m, self.vc_dim)
        return AtMost(min(sauer(m, self.vc_dim), math.comb(m + 1, 2) ** self.dim + 1))

    def _best_labels(self, X: Floats, gain: Floats) -> Labels:
        if self.dim == 1:
            return best_runs(gain, 1)
        # Some best rectangle has every face on a point of positive gain.
        faces = [np.unique(column) for column in X[gain > 0].T]
        tables = math.prod(math.comb(len(values) + 1, 2) for values in faces[2:])
        cells = len(faces[0]) ** 2 * len(faces[1])
        if tables * (cells + 2000 * len(faces[0]) + 10 * len(X)) > MAX_ERM_WORK:
            raise ValueError(
                f"Exact ERM over rectangles is out of reach for {len(X)} noisy points in "
                f"dimension {self.dim}. Use fewer points, or a grid from discretize(steps)."
            )
        best, winner = 0.0, Rectangle.empty(self.dim)
        for rest in product(*(combinations_with_replacement(values, 2) for values in faces[2:])):
            lo, hi = np.reshape(rest, (-1, 2)).T
            inside = in_box(X[:, 2:], lo, hi)
            total, (x0, y0, x1, y1) = _best_in_plane(X[inside, :2], gain[inside])
            if total > best:
                best, winner = total, Rectangle([x0, y0, *lo], [x1, y1, *hi])
        return winner(X)

    def _grid_size(self, steps: int) -> int:
        return int(math.comb(steps + 1, 2) ** self.dim + 1)

    def _grid(self, ticks: Floats) -> Iterator[Classifier]:
        yield Rectangle.empty(self.dim)
        for sides in product(*(combinations(column, 2) for column in ticks.T.tolist())):
            yield Rectangle(*zip(*sides, strict=True))

    def _arguments(self) -> str:
        return str(self.dim)


def _best_in_plane(X: Floats, gain: Floats) -> tuple[float, tuple[float, ...]]:
    """The largest total gain of a rectangle in the plane, and its corners."""
    xs, ys = (np.unique(column) for column in X[gain > 0].T)
    # Odd cells are the coordinates of points with positive gain; even cells lie between them.
    cells = tuple(
        values.searchsorted(column) + values.searchsorted(column, "right")
        for values, column in zip((xs, ys), X.T, strict=True)
    )
    sums = np.zeros((2 * len(xs) + 1, 2 * len(ys) + 1))
    np.add.at(sums, cells, gain)
    sums = sums.cumsum(axis=0).cumsum(axis=1)
    best, corners = 0.0, (0.0, 0.0, 0.0, 0.0)
    for left in range(len(xs)):
        strips = sums[2 * left + 1 :: 2] - sums[2 * left]
        before = strips[:, :-1:2]
        totals = strips[:, 1::2] - np.minimum.accumulate(before, axis=1)
        width, top = np.unravel_index(totals.argmax(), totals.shape)
        if totals[width, top] > best:
            bottom = before[width, : top + 1].argmin()
            best, corners = totals[width, top], (xs[left], ys[bottom], xs[left + width], ys[top])
    return best, corners
