"""Unions of at most k closed intervals on the line."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from activelearn._arrays import Classifier, Floats, Labels, halfway
from activelearn._inputs import whole
from activelearn.classifiers import Interval, IntervalUnion, pieces_of
from activelearn.spaces._engine.label_changes import LabelChanges
from activelearn.spaces._engine.line_erm import best_on_line
from activelearn.spaces.finite import Finite
from activelearn.spaces.parametric import Parametric
from activelearn.spaces.sauer import sauer
from activelearn.spaces.version_space import VersionSpace


class Intervals(Parametric[LabelChanges]):
    """All unions of at most k closed intervals, the empty set included.

    While the examples need fewer than k intervals, a spare one can change the label of any new
    point. Once they need all k, only the gaps between a positive and a negative are in doubt,
    and the ray beyond an outermost example that is positive.

    Parameters
    ----------
    k : int, default 1
        The most intervals in a member. The VC dimension is 2k.

    See Also
    --------
    Interval : A member, for k = 1.
    IntervalUnion : A member, for larger k.
    VersionSpace : The methods of every class.

    Examples
    --------
    >>> al.Intervals().restrict([0.2, 0.8], [-1, -1]).disagrees([0.1, 0.5])
    array([ True,  True])
    >>> al.Intervals().restrict([0.2, 0.5, 0.8], [-1, +1, -1]).agreed([0.1, 0.3, 0.5])
    array([-1,  0,  1])
    """

    dim = 1

    def __init__(self, k: int = 1) -> None:
        self.k = whole(k, "k", 1)

    @property
    def vc_dim(self) -> int:
        return 2 * self.k

    @property
    def is_empty(self) -> bool:
        return self._state.runs > self.k

    @property
    def _has_spare(self) -> bool:
        """Whether the examples need fewer than k intervals."""
        return self._state.runs < self.k

    def layers(self) -> list[VersionSpace]:
        classes: list[VersionSpace] = [
            Finite([self._member([])]),
            *map(Intervals, range(1, self.k + 1)),
        ]
        return [V for C in classes if not (V := C.restrict(*self.examples)).is_empty]

    def _start(self) -> LabelChanges:
        return LabelChanges()

    def _absorb(self, state: LabelChanges, X: Floats, y: Labels) -> LabelChanges:
        return state.plus(X, y, self.k)

    def _agreed(self, X: Floats) -> Labels:
        x, y, _, seen = self._state
        right = x.searchsorted(X[:, 0])
        if self._has_spare:
            return y[right] * seen.holds(X)
        return np.where((x[right] == X[:, 0]) | (y[right - 1] == y[right]), y[right], 0)

    def _pick(self) -> Classifier:
        x, y, *_ = self._state
        changes = np.flatnonzero(y[:-1] != y[1:]).reshape(-1, 2)
        return self._member(
            [(halfway(x[a + 1], x[a]), halfway(x[b], x[b + 1])) for a, b in changes]
        )

    def _member(self, pairs: list[tuple[float, float]]) -> Classifier:
        if self.k > 1:
            return IntervalUnion(pairs)
        return Interval(*pairs[0]) if pairs else Interval.empty()

    def _in_class(self, h: Classifier) -> bool:
        return isinstance(h, Interval | IntervalUnion) and len(pieces_of(h) or ()) <= self.k

    def _growth(self, m: int) -> int:
        return sauer(m, self.vc_dim)

    def _best_labels(self, X: Floats, gain: Floats) -> Labels:
        return best_on_line(gain, changes=2 * self.k)

    def _grid_size(self, steps: int) -> int:
        return sum(math.comb(steps + 1, 2 * j) for j in range(min(self.k, steps) + 1))

    def _grid(self, ticks: Floats) -> Iterator[Classifier]:
        for count in range(self.k + 1):
            for ends in combinations(ticks[:, 0].tolist(), 2 * count):
                yield self._member(list(zip(ends[::2], ends[1::2], strict=True)))

    def _arguments(self) -> str:
        return f"k={self.k}" * (self.k > 1)
