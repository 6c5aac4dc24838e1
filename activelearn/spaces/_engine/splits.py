"""How evenly each point of a pool splits a version space, class by class."""

from functools import singledispatch

import numpy as np

from activelearn._arrays import Floats
from activelearn.spaces._engine.halfspace_splits import HalfspaceSplitter
from activelearn.spaces._engine.line_splits import LineSplitter
from activelearn.spaces._engine.splitter import Splitter
from activelearn.spaces.finite import Finite
from activelearn.spaces.halfspaces import Halfspaces
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.thresholds import Thresholds
from activelearn.spaces.version_space import VersionSpace


class FiniteSplitter(Splitter):
    """Counts the members."""

    def __init__(self, X: Floats) -> None:
        self.rows, self.X = np.arange(len(X)), X

    def most_even(self, V: Finite) -> int | None:
        lean = np.abs(2 * V._predictions.positives(V.alive, self.X) - len(V))
        open_ = lean < len(V)
        self.rows, self.X = self.rows[open_], self.X[open_]
        return int(self.rows[lean[open_].argmin()]) if open_.any() else None


@singledispatch
def splitter_for(C: VersionSpace, X: Floats, rng: np.random.Generator) -> Splitter:
    """A splitter for one run on the pool X."""
    raise TypeError(
        f"halving takes thresholds, intervals, halfspaces or a finite class, not {C!r}. "
        "Use Finite([...]), or for a built-in class discretize(steps)."
    )


splitter_for.register(Thresholds | Intervals, lambda C, X, rng: LineSplitter(X))
splitter_for.register(Finite, lambda C, X, rng: FiniteSplitter(X))
splitter_for.register(Halfspaces, HalfspaceSplitter)
