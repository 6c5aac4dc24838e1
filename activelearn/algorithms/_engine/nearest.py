"""The row of a pool that lies nearest to a classifier's boundary."""

from functools import cached_property

import numpy as np

from activelearn._arrays import Classifier, Floats, Ints, Mask
from activelearn.classifiers import Halfspace, Interval, IntervalUnion, Threshold, pieces_of

SHORTLIST = 1 / 32  # of the pool, kept while a halfspace moves too little to need the rest


class Nearest:
    """Searches one pool again and again, and where it can, only the rows that may be nearest."""

    def __init__(self, X: Floats) -> None:
        self.X = X
        self._shortlist: tuple[Halfspace, float, Ints, Floats] | None = None

    def row(self, h: Classifier, bought: Mask) -> int:
        """The first of the nearest rows that are not bought."""
        if type(h) is Halfspace:
            return self._near_plane(h, bought)
        if type(h) in (Threshold, Interval, IntervalUnion):
            return self._near_ends(h, bought)
        return _first_least(_distances(h, self.X), bought)

    def _near_plane(self, h: Halfspace, bought: Mask) -> int:
        if self._shortlist:
            old, edge, rows, X = self._shortlist  # all rows whose old depth is within the edge
            distances = np.where(bought[rows], np.inf, np.abs(h._depth(X)))
            if distances.min() < self._least_depth(h, old, edge):
                return int(rows[distances.argmin()])
        distances = np.abs(h._depth(self.X))
        if len(self.X) * SHORTLIST > 100:
            some = distances[:: len(distances) // 1000]
            edge = np.sort(some)[int(len(some) * SHORTLIST)]
            if len(rows := np.flatnonzero(distances <= edge)):
                self._shortlist = h, edge, rows, self.X[rows]
        return _first_least(distances, bought)

    def _least_depth(self, h: Halfspace, old: Halfspace, edge: float) -> float:
        """A depth that h exceeds, in size, wherever the old one's exceeds the edge."""
        (centre, half), w, v = self._box, np.array(h.w), np.array(old.w)
        with np.errstate(all="ignore"):  # an overflow gives no bound
            scale = (np.abs(w) @ half) / (np.abs(v) @ half)
            turn, shift = w - scale * v, h.b - scale * old.b
            drift = np.abs(turn) @ half + abs(turn @ centre + shift)
            rounding = 1e-13 * (np.abs(w) @ (np.abs(centre) + half) + abs(h.b))
            return float(scale * edge - drift - rounding)

    def _near_ends(self, h: Classifier, bought: Mask) -> int:
        ends = np.ravel(pieces_of(h) or ())
        ends, span = ends[np.isfinite(ends)], 64
        if not len(ends):
            return int(bought.argmin())
        while 8 * span * len(ends) < len(self.X):
            order, x = self._sorted
            rows = order.take(x.searchsorted(ends)[:, None] + np.arange(-span, span), mode="clip")
            gaps = np.abs(self.X[rows, 0] - ends[:, None])
            least = gaps.min(where=~bought[rows], initial=np.inf)
            beyond = (rows[:, 0] != order[0], rows[:, -1] != order[-1])
            if least < gaps[:, [0, -1]].T.min(where=beyond, initial=np.inf):
                return int(rows[(gaps == least) & ~bought[rows]].min())
            span *= 4
        return _first_least(_distances(h, self.X), bought)

    @cached_property
    def _box(self) -> tuple[Floats, Floats]:
        """The middle of each column's range, and half its length."""
        low, high = (np.array([end(column) for column in self.X.T]) / 2 for end in (np.min, np.max))
        return low + high, high - low

    @cached_property
    def _sorted(self) -> tuple[Ints, Floats]:
        order = self.X[:, 0].argsort()
        return order, self.X[order, 0]


def _distances(h: Classifier, X: Floats) -> Floats:
    if not hasattr(h, "depth"):
        raise TypeError(f"{h!r} needs a method depth(X): the signed distance to its boundary.")
    distances: Floats = np.abs(h.depth(X))
    return distances


def _first_least(distances: Floats, bought: Mask) -> int:
    return int(np.where(bought, np.inf, distances.clip(max=np.finfo(float).max)).argmin())
