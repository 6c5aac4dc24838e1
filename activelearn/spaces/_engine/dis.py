"""DIS(V) as a set to search, with what each class knows of its shape.

`dis(V)` is right for any version space. A class that knows more registers a subclass.
"""

from abc import abstractmethod
from functools import singledispatch
from typing import Any

import numpy as np

from activelearn._arrays import Floats, Labels, Mask
from activelearn.spaces._engine.cell_unions import CellUnion
from activelearn.spaces._engine.rays import Rays
from activelearn.spaces._engine.regions import BoundingBall, Boxes, Slab, runs_between
from activelearn.spaces._engine.sieve import UNKNOWN
from activelearn.spaces._engine.sought import Sought
from activelearn.spaces.custom import HypothesisClass
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.rectangles import Rectangles
from activelearn.spaces.thresholds import Thresholds
from activelearn.spaces.version_space import VersionSpace


class Dis[Space: VersionSpace = Any](Sought):
    """The region of disagreement of a version space that is not empty."""

    def __init__(self, V: Space) -> None:
        self.V = V

    def holds(self, X: Floats) -> Mask:
        disputed: Mask = self.V._agreed(X) == 0
        return disputed

    def agreed_until(self, X: Floats) -> Labels:
        """The labels of the rows before the first that is in dispute."""
        votes = self.V._agreed(X)
        return votes if votes.all() else votes[: np.abs(votes).argmin()]

    @property
    def is_empty(self) -> bool:
        return self.V.is_empty

    def is_within(self, other: Sought) -> bool:
        """Whether V is the other's, restricted by further examples or by none."""
        return (
            isinstance(other, Dis)
            and self.V._history.extends(other.V._history)
            and all(
                value is vars(other.V).get(name)
                for name, value in vars(self.V).items()
                if name not in ("_history", "_state", "dim")
            )
        )

    def cuts(self) -> Floats | None:
        """On the line, points between which the set does not change, if they are known."""
        return None

    def edges(self) -> Floats | None:
        """The same, for all points but the examples themselves."""
        return self.cuts()


class _Screened[Space: VersionSpace](Dis[Space]):
    """A set whose exact test is dear, and so is made on as few points as possible."""

    @abstractmethod
    def _screen(self, X: Floats) -> Labels:
        """The agreed label of each row, 0 in the set, or UNKNOWN."""

    @abstractmethod
    def _decide(self, x: Floats) -> int: ...

    def agreed_until(self, X: Floats) -> Labels:
        votes = self._screen(X)
        for row in np.flatnonzero((votes == 0) | (votes == UNKNOWN)):
            if votes[row]:
                votes[row] = self._decide(X[row])
            if not votes[row]:
                return votes[:row]
        return votes

    def first_in(self, X: Floats) -> int | None:
        row = len(self.agreed_until(X))
        return row if row < len(X) else None

    def may_hold(self, X: Floats) -> Mask:
        doubtful: Mask = np.abs(self._screen(X)) != 1
        return doubtful


class _CutByExamples[Space: VersionSpace](Dis[Space]):
    def cuts(self) -> Floats:
        return self.V.examples[0][:, 0]


class _OfThresholds(_CutByExamples[Thresholds]):
    def cover(self, support: BoundingBall | None) -> Boxes:
        lo, hi = self.V.ends
        return Boxes(np.array([[lo]]), np.array([[hi]]))


class _OfIntervals(_CutByExamples[Intervals]):
    def edges(self) -> Floats:
        return self.V._state.x

    def cover(self, support: BoundingBall | None) -> Boxes:
        x, y, *_ = self.V._state
        if self.V._has_spare:
            return Boxes(x[:1, None], x[-1:, None])
        mixed = y[:-1] != y[1:]
        return Boxes(x[:-1][mixed, None], x[1:][mixed, None])


class _OfRectangles(_CutByExamples[Rectangles]):
    def cover(self, support: BoundingBall | None) -> Boxes | None:
        box = self.V._state
        if box.lo[0] > box.hi[0]:
            return None
        # The shell between the two boxes, peeled one pair of faces at a time.
        peeled = np.tri(self.V.dim, k=-1, dtype=bool)
        face = np.eye(self.V.dim, dtype=bool)
        lo, hi = np.where(peeled, box.lo, box.room[0]), np.where(peeled, box.hi, box.room[1])
        return Boxes(
            np.concatenate([lo, np.where(face, box.hi, lo)]),
            np.concatenate([np.where(face, box.lo, hi), hi]),
        )


class _OfRays(Dis[Rays]):
    def cuts(self) -> Floats:
        return np.append(self.V.examples[0][:, 0], 0)


class _OfHalfspaces(_Screened[Halfspaces]):
    def _screen(self, X: Floats) -> Labels:
        return self.V._state.screen(X)

    def _decide(self, x: Floats) -> int:
        return self.V._state.decide(x)

    @property
    def is_empty(self) -> bool:
        return self.V.is_empty or (self.V.vc_dim == 1 and len(self.V._state.y) > 0)

    def cover(self, support: BoundingBall | None) -> Slab | None:
        sieve = self.V._state.sieve
        return sieve.slab(support) if sieve and support else None

    def cuts(self) -> Floats:
        return np.append(self.V.examples[0][:, 0], 0)

    def resolves(self, x: Floats) -> bool:
        return self.V._state.resolves(x)


class _OfFinite(Dis[Finite]):
    @property
    def is_empty(self) -> bool:
        return len(self.V) <= 1

    @property
    def scan_cap(self) -> int:
        return min(super().scan_cap, 10**9 // max(1, len(self.V)))

    def cuts(self) -> Floats | None:
        return self.V._predictions.cuts(self.V.alive)

    def cover(self, support: BoundingBall | None) -> Boxes | None:
        return None if (cuts := self.cuts()) is None else runs_between(cuts, self.holds)


class _OfCells(Dis[CellUnion]):
    def cuts(self) -> Floats:
        return self.V.cuts()

    def cover(self, support: BoundingBall | None) -> Boxes:
        return self.V.in_doubt()


class _OfOwnClass(_Screened[HypothesisClass]):
    scan_cap = 10**5  # each point costs a call of `consistent`

    def _screen(self, X: Floats) -> Labels:
        return np.full(len(X), UNKNOWN)

    def _decide(self, x: Floats) -> int:
        return self.V._vote(x)


@singledispatch
def dis(V: VersionSpace) -> Dis:
    """DIS(V)."""
    return Dis(V)


dis.register(Thresholds, _OfThresholds)
dis.register(Intervals, _OfIntervals)
dis.register(Rectangles, _OfRectangles)
dis.register(Rays, _OfRays)
dis.register(Halfspaces, _OfHalfspaces)
dis.register(Finite, _OfFinite)
dis.register(CellUnion, _OfCells)
dis.register(HypothesisClass, _OfOwnClass)
