"""Exact empirical risk minimisation over rectangles."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, product

import numpy as np

import activelearn._limits as limits
from activelearn._arrays import Floats, Ints, Labels, chunks
from activelearn.classifiers import Rectangle, in_box
from activelearn.spaces._engine.line_erm import best_on_line

BLOCKS = 16  # into which the places for a left or right side are first cut
TABLE = 2**24  # the most sums held at once
HALVES = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])


def best_rectangle_labels(X: Floats, gain: Floats) -> Labels:
    """The labelling of distinct sorted rows, by a rectangle, that maximises Σ gain·h(x)."""
    dim = X.shape[1]
    if dim == 1:
        return best_on_line(gain, changes=2)
    # Some best rectangle has every face on a point of positive gain.
    faces = [np.unique(column) for column in X[gain > 0].T]
    tables = math.prod(math.comb(len(values) + 1, 2) for values in faces[2:])
    at_most = tables * (len(faces[0]) * (len(faces[0]) * len(faces[1]) + 2000) + 10 * len(X))
    job, work = f"Exact ERM over rectangles on {len(X):,} points", 0

    def spend(operations: int) -> None:
        nonlocal work
        work += operations
        limits.RECTANGLE_ERM.allow(min(work, at_most), job, limits.GRID)

    spend(tables * (100_000 + 100 * len(X)))
    limits.RECTANGLE_ERM.allow(min(5000 * len(X), at_most), job, limits.GRID)  # the least it takes
    best, winner = 0.0, Rectangle.empty(dim)
    for rest in product(*(combinations_with_replacement(values, 2) for values in faces[2:])):
        lo, hi = np.reshape(rest, (-1, 2)).T
        inside = in_box(X[:, 2:], lo, hi)
        if found := _Plane(X[inside, :2], gain[inside], spend).better_than(best):
            best, (x0, y0, x1, y1) = found
            winner = Rectangle([x0, y0, *lo], [x1, y1, *hi])
    return winner(X)


class _Plane:
    """Branch and bound on the left and right sides; a running minimum finds the other two.

    If each side lies within a block of places, the gain is at most what is positive in the widest
    such strip and negative in the narrowest. The pairs of blocks that can still win are halved.
    """

    def __init__(self, X: Floats, gain: Floats, spend: Callable[[int], None]) -> None:
        self.gain, self.spend = gain, spend
        self.xs, self.ys = (np.unique(column) for column in X[gain > 0].T)
        # Odd cells are the coordinates of points with positive gain; even cells lie between them.
        self.column, self.row = (
            values.searchsorted(column) + values.searchsorted(column, "right")
            for values, column in zip((self.xs, self.ys), X.T, strict=True)
        )

    def better_than(self, floor: float) -> tuple[float, tuple[float, ...]] | None:
        """The largest total gain of a rectangle, and its corners, if that is above the floor."""
        if not (places := len(self.xs)):
            return None
        size = 1 << ((places - 1) // BLOCKS).bit_length()
        sides = size * np.array(np.triu_indices(-(-places // size)))
        reached, rounding = floor, 1e-12 * np.abs(self.gain).sum()
        while size > 1 and sides.size:
            bounds = self._bounds(sides, size)
            middle = (sides[:, [bounds.argmax()]] + size // 2).clip(max=places - 1)
            reached = max(reached, self._bounds(middle, 1)[0])
            size, kept = size // 2, sides[:, bounds >= reached - rounding, None]
            sides = (kept + size * HALVES[:, None]).reshape(2, -1)
            sides = sides[:, (sides[0] <= sides[1]) & (sides[1] < places)]
        if not sides.size:
            return None
        sides = sides[:, np.lexsort(sides[::-1])]
        totals = self._bounds(sides, 1)
        left, right = best = sides[:, totals.argmax()]
        (sums,) = next(self._sums(best[:, None], 1))
        top = _ending_at(sums).argmax()
        bottom = sums[: 2 * top + 1 : 2].argmin()
        corners = self.xs[left], self.ys[bottom], self.xs[right], self.ys[top]
        return (totals.max(), corners) if totals.max() > floor else None

    def _bounds(self, sides: Ints, size: int) -> Floats:
        """The most gain with each side in the block of this size that starts at its place."""
        self.spend(8 * sides.shape[1] * len(self.ys))
        return np.concatenate([_ending_at(sums).max(axis=1) for sums in self._sums(sides, size)])

    def _sums(self, sides: Ints, size: int) -> Iterator[Floats]:
        """For some pairs of blocks at a time, the most gain in the rows up to each."""
        first, last = 2 * sides + 1, 2 * (sides + size) - 1
        cuts = np.array([first[0], last[1] + 1, last[0], np.maximum(last[0], first[1] + 1)])
        edges, cuts = np.unique(cuts, return_inverse=True)
        shape = 2, len(edges) + 1, 2 * len(self.ys) + 1
        if math.prod(shape) > TABLE and sides.shape[1] > 1:
            for half in np.array_split(sides, 2, axis=1):
                yield from self._sums(half, size)
            return
        self.spend(5 * math.prod(shape) + 20 * len(self.gain))
        place = (self.gain < 0) * shape[1] + edges.searchsorted(self.column, "right")
        table = np.bincount(place * shape[2] + self.row, self.gain, math.prod(shape))
        plus, minus = table.reshape(shape).cumsum(axis=1).cumsum(axis=2)
        for part in chunks(sides.shape[1], 64 * shape[2]):
            a, b, c, d = cuts[:, part]
            yield plus[b] - plus[a] + (minus[d] - minus[c])


def _ending_at(sums: Floats) -> Floats:
    """The most gain in a run of rows that ends at each odd one."""
    return sums[..., 1::2] - np.minimum.accumulate(sums[..., :-1:2], axis=-1)
