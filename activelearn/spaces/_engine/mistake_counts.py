"""Weighted mistakes over a version space, kept up to date as examples arrive one by one."""

import math
from collections.abc import Callable
from functools import cached_property, partial, singledispatch
from typing import Any

import numpy as np

from activelearn._arrays import Classifier, Floats, middle_best
from activelearn._inputs import predict
from activelearn.spaces._engine.estimator import Estimator
from activelearn.spaces._engine.history import compact
from activelearn.spaces._engine.line_costs import CostRow, CostTree, OneChange, TwoChanges
from activelearn.spaces.finite import Finite
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.learner import Learner
from activelearn.spaces.thresholds import Thresholds
from activelearn.spaces.version_space import VersionSpace


class MistakeCounts:
    """For any class with an exact ERM. The subclasses give the same answers faster."""

    def __init__(self, V: Any) -> None:
        V._need_weights()
        self.V = V
        self._rows: Floats = np.empty((0, 0))  # each is a point, its label and its weight
        self._count = 0
        self._best: Classifier | None = None

    def add(self, x: Floats, y: int, weight: float = 1.0) -> None:
        """Count one more example."""
        if self._count == len(self._rows):
            self._rows = np.resize(self._rows, (2 * self._count + 16, len(x) + 2))
        self._rows[self._count] = *x, y, weight
        self._count += 1
        self._keep_best_if(x, y)

    def force(self, x: Floats, y: int) -> None:
        """Keep only the members that give x the label y."""
        self.V = self.V.restrict(x[None], y)
        self._keep_best_if(x, y)

    def fit(self) -> Callable[[], Classifier]:
        """A function that finds a member with the fewest mistakes as they stand now."""
        return partial(compact(self.V).erm, *self.examples) if self._count else self.V.pick

    def least(self, x: Floats) -> tuple[float, float]:
        """The fewest mistakes of a member that labels x as -1, and of one that labels it +1."""
        if not self._count:
            minus, plus = (math.inf if self.V.restrict(x[None], y).is_empty else 0 for y in (-1, 1))
            return minus, plus
        self._best = self._best or self.fit()()
        label = int(predict(self._best, x[None])[0])
        own, rival = self._mistakes(self._best), self._rival(x, -label)
        return (rival, own) if label > 0 else (own, rival)

    @property
    def examples(self) -> tuple[Floats, Floats, Floats]:
        rows = self._rows[: self._count]
        return rows[:, :-2], rows[:, -2], rows[:, -1]

    def _keep_best_if(self, x: Floats, y: int) -> None:
        if self._best is not None and predict(self._best, x[None])[0] != y:
            self._best = None

    def _mistakes(self, h: Classifier) -> float:
        X, y, weights = self.examples
        return float(weights @ (predict(h, X) != y))

    def _rival(self, x: Floats, y: int) -> float:
        V = self.V.restrict(x[None], y)
        return math.inf if V.is_empty else self._mistakes(V.erm(*self.examples))


class _FiniteCounts(MistakeCounts):
    """One count for each member."""

    V: Finite

    def __init__(self, V: Finite) -> None:
        self.V, self._counts = V, np.zeros(len(V))

    def _says(self, x: Floats, y: int) -> Any:
        return self.V._predictions.matrix(self.V.alive, x[None])[:, 0] == (y > 0)

    def add(self, x: Floats, y: int, weight: float = 1.0) -> None:
        self._counts += weight * self._says(x, -y)

    def force(self, x: Floats, y: int) -> None:
        kept = self._says(x, y)
        self.V, self._counts = self.V.keep(self.V.alive[kept]), self._counts[kept]

    def fit(self) -> Callable[[], Classifier]:
        best = int(self.V.alive[middle_best(-self._counts)])
        return partial(self.V.classifiers.__getitem__, best)

    def least(self, x: Floats) -> tuple[float, float]:
        plus = self._says(x, 1)
        return self._counts[~plus].min(initial=math.inf), self._counts[plus].min(initial=math.inf)


class _LineCounts(MistakeCounts):
    """A member is a labelling of the line that changes at most d times."""

    def __init__(self, V: VersionSpace) -> None:
        super().__init__(V)
        d = V.vc_dim
        self._costs: CostRow | CostTree = (
            OneChange() if d == 1 else TwoChanges() if d == 2 else CostRow(d)
        )
        for x, y in zip(*V.examples, strict=True):
            self._note(x, y, math.inf)

    def add(self, x: Floats, y: int, weight: float = 1.0) -> None:
        super().add(x, y, weight)
        self._note(x, y, float(weight))

    def force(self, x: Floats, y: int) -> None:
        super().force(x, y)
        self._note(x, y, math.inf)

    def least(self, x: Floats) -> tuple[float, float]:
        return self._costs.least(x.item())

    def _note(self, x: Floats, y: int, weight: float) -> None:
        self._costs = self._costs.charge(float(x[0]), (weight, 0.0) if y > 0 else (0.0, weight))


class _EstimatorCounts(MistakeCounts):
    """A heuristic: a tree's rival relabels the point's leaf; any other model moves its cut-off."""

    def add(self, x: Floats, y: int, weight: float = 1.0) -> None:
        super().add(x, y, weight)
        vars(self).pop("_ranked", None)
        vars(self).pop("_leaves", None)

    @cached_property
    def _ranked(self) -> tuple[Any, Floats, Floats]:
        """The model, its scores in order, and the mistakes of each cut-off among them."""
        h: Any = self.fit()()
        X, y, weights = self.examples
        scores = h.depth(X)
        order = scores.argsort()
        return h, scores[order], weights @ (y < 0) + np.append(0, (weights * y)[order].cumsum())

    @cached_property
    def _leaves(self) -> tuple[Floats, Floats]:
        """For each node of a tree, its positive weight and its negative weight."""
        h, (X, y, weights) = self._ranked[0], self.examples
        leaves, nodes = h.convention.ask(h.model.apply, X), h.model.tree_.node_count
        plus, minus = (np.bincount(leaves, weights * (y == label), nodes) for label in (1, -1))
        return plus.astype(float), minus.astype(float)

    def least(self, x: Floats) -> tuple[float, float]:
        if not self._count or self._ranked[0].model is None:
            return 0, 0
        h, scores, mistakes = self._ranked
        if hasattr(h.model, "tree_"):
            (plus, minus), leaf = self._leaves, h.convention.ask(h.model.apply, x[None])[0]
            elsewhere = np.minimum(plus, minus).sum() - min(plus[leaf], minus[leaf])
            return elsewhere + plus[leaf], elsewhere + minus[leaf]
        score = h.depth(x[None])[0]
        below, above = scores.searchsorted(score), scores.searchsorted(score, "right")
        return mistakes[above:].min(), mistakes[: below + 1].min()


@singledispatch
def mistake_counts(C: Learner) -> MistakeCounts:
    """The fastest counts for this class or estimator, with no example in them yet."""
    return MistakeCounts(C)


mistake_counts.register(Finite, _FiniteCounts)
mistake_counts.register(Thresholds | Intervals, _LineCounts)
mistake_counts.register(Estimator, _EstimatorCounts)
