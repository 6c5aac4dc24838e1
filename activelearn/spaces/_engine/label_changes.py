"""The state of a version space of unions of intervals."""

import math
from typing import NamedTuple

import numpy as np

from activelearn._arrays import Floats, Labels
from activelearn.spaces._engine.point_set import PointSet

_NO_POINTS = PointSet.of(np.empty((0, 1)))


class LabelChanges(NamedTuple):
    """The two examples beside each change of label, between negatives at -inf and +inf.

    The other examples matter only while an interval is spare, and are kept only so long.
    """

    x: Floats = np.array([-math.inf, math.inf])
    y: Labels = np.array([-1, -1])
    runs: float = 0  # the number of intervals needed; infinite if a point has both labels
    seen: PointSet = _NO_POINTS

    def plus(self, X: Floats, labels: Labels, k: int) -> LabelChanges:
        """The state after further examples, for a class of at most k intervals."""
        if self.runs > k:
            return self
        if len(labels) == 1 and (x := self._moved(X[0, 0], labels[0])) is not None:
            seen = self.seen.plus(X) if self.runs < k else _NO_POINTS
            return LabelChanges(x, self.y, self.runs, seen)
        old = np.concatenate([self.x, *self.seen])
        x = np.concatenate([old, X[:, 0]])
        order = x.argsort(kind="stable" if len(labels) == 1 else None)  # linear if nearly sorted
        x, y = x[order], np.concatenate([self.y[self.x.searchsorted(old)], labels])[order]
        changes = (y[:-1] != y[1:]).nonzero()[0]
        runs = math.inf if (x[changes] == x[changes + 1]).any() else len(changes) // 2
        beside = np.full(2 * len(changes) + 2, -1)
        beside[0], beside[1:-1:2], beside[2:-1:2] = 0, changes, changes + 1
        seen = PointSet(x[1:-1], _NO_POINTS.recent) if runs < k else _NO_POINTS
        return LabelChanges(x[beside], y[beside], runs, seen)

    def _moved(self, point: float, label: int) -> Floats | None:
        """The new x, if this example adds no change of label."""
        right = self.x.searchsorted(point)
        if self.x[right] == point or self.y[right - 1] == self.y[right]:
            return self.x if self.y[right] == label else None
        x = self.x.copy()
        x[right if self.y[right] == label else right - 1] = point
        return x
