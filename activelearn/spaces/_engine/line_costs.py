"""The least cost of labelling points on the line, if the label starts at -1 and changes d times.

A labelling is a path through the stages 0, …, d, of which the odd ones say +1. Each point has a
cost for either label, which is infinite if that label is forbidden.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from activelearn._arrays import Floats

TREE_FROM = 1500  # points, above which a pass over them all is slower than a tree of tables
TREE_CHANGES = 20  # with more, the tables would take too much memory

type Costs = tuple[float, float]  # of saying -1, and of saying +1
type Node = tuple[Any, int, float, Any, Any]  # summary, height, key, left, right


class CostTree(ABC):
    """A balanced (AVL) tree, in which each node sums up the paths through its stretch of points.

    A leaf has height 0, its point as key, and its two costs in place of children. The points up
    to the key of any other node lie to its left. Each call takes about log₂ n steps.
    """

    def __init__(self) -> None:
        self._root = self._leaf(math.inf, 0.0, 0.0)

    def charge(self, x: float, costs: Costs) -> CostTree:
        """Add to the costs of a point."""
        self._root = self._insert(self._root, x, costs)
        return self

    @abstractmethod
    def least(self, x: float) -> Costs:
        """The least total cost with the label -1 at x, and with +1."""

    @abstractmethod
    def _single(self, minus: float, plus: float) -> Any:
        """The summary of one point."""

    @abstractmethod
    def _joined(self, left: Any, right: Any) -> Any:
        """The summary of one stretch followed by another."""

    def _leaf(self, x: float, minus: float, plus: float) -> Node:
        return self._single(minus, plus), 0, x, minus, plus

    def _node(self, left: Node, key: float, right: Node) -> Node:
        return self._joined(left[0], right[0]), max(left[1], right[1]) + 1, key, left, right

    def _insert(self, node: Node, x: float, costs: Costs) -> Node:
        _, height, key, left, right = node
        if not height:
            if x == key:
                return self._leaf(x, left + costs[0], right + costs[1])
            return self._node(self._leaf(x, *costs), x, node)  # x < key, as the last key is inf
        if x <= key:
            return self._balanced(self._insert(left, x, costs), key, right)
        return self._balanced(left, key, self._insert(right, x, costs))

    def _balanced(self, left: Node, key: float, right: Node) -> Node:
        node = self._node
        if left[1] > right[1] + 1:
            _, _, at, outer, inner = left
            if outer[1] >= inner[1]:
                return node(outer, at, node(inner, key, right))
            return node(node(outer, at, inner[3]), inner[2], node(inner[4], key, right))
        if right[1] > left[1] + 1:
            _, _, at, inner, outer = right
            if outer[1] >= inner[1]:
                return node(node(left, key, inner), at, outer)
            return node(node(left, key, inner[3]), inner[2], node(inner[4], at, outer))
        return node(left, key, right)


class OneChange(CostTree):
    """For d = 1, in plain floats, which are several times faster than small arrays.

    A summary holds the least costs of the patterns -, + and -+, whose parts may be empty.
    """

    def _single(self, minus: float, plus: float) -> tuple[float, ...]:
        return minus, plus, min(minus, plus)

    def _joined(self, left: Any, right: Any) -> tuple[float, ...]:
        (m, p, mp), (M, P, MP) = left, right
        return m + M, p + P, min(m + MP, mp + P)

    def least(self, x: float) -> Costs:
        b0 = b1 = a0 = a1 = 0.0  # the least costs before and after x, for each stage at x
        _, height, key, left, right = self._root
        while height:
            if x <= key:
                m, p, mp = right[0]
                a0, late, a1 = mp + a1, m + a0, p + a1
                if late < a0:  # `min` would double the time
                    a0 = late
                _, height, key, left, right = left
            else:
                m, p, mp = left[0]
                b1, early, b0 = b0 + mp, b1 + p, b0 + m
                if early < b1:
                    b1 = early
                _, height, key, left, right = right
        if x == key:
            return b0 + a0 + left, b1 + a1 + right
        return b0 + min(left + a0, right + a1), b1 + right + a1


class TwoChanges(CostTree):
    """The same for d = 2, with the patterns -, +, -+, +- and -+-."""

    def _single(self, minus: float, plus: float) -> tuple[float, ...]:
        either = min(minus, plus)
        return minus, plus, either, either, either

    def _joined(self, left: Any, right: Any) -> tuple[float, ...]:
        (m, p, mp, pm, mpm), (M, P, MP, PM, MPM) = left, right
        return (
            m + M,
            p + P,
            min(m + MP, mp + P),
            min(p + PM, pm + M),
            min(m + MPM, mp + PM, mpm + M),
        )

    def least(self, x: float) -> Costs:
        b0 = b1 = b2 = a0 = a1 = a2 = 0.0
        _, height, key, left, right = self._root
        while height:
            if x <= key:
                m, p, mp, pm, mpm = right[0]
                a0, a1, a2 = min(m + a0, mp + a1, mpm + a2), min(p + a1, pm + a2), m + a2
                _, height, key, left, right = left
            else:
                m, p, mp, pm, mpm = left[0]
                b0, b1, b2 = b0 + m, min(b0 + mp, b1 + p), min(b0 + mpm, b1 + pm, b2 + m)
                _, height, key, left, right = right
        if x == key:
            return min(b0 + a0, b2 + a2) + left, b1 + a1 + right
        a0, a1, a2 = min(left + a0, right + a1, left + a2), min(right + a1, left + a2), left + a2
        return min(b0 + a0, b2 + a2), b1 + a1


class ManyChanges(CostTree):
    """For any d. A summary is the table of least costs from each stage to each other."""

    def __init__(self, changes: int, x: list[float], costs: list[list[float]]) -> None:
        """Start from these points, which are in order."""
        start, end = np.indices((changes + 1, changes + 1))
        self._choices = np.select([start == end, start < end], [start % 2, 2], 3)  # for _single
        super().__init__()
        leaves = [self._leaf(point, *pair) for point, pair in zip(x, costs, strict=True)]
        self._root = self._built([*leaves, self._root])

    def _built(self, leaves: list[Node]) -> Node:
        if not (half := len(leaves) // 2):
            return leaves[0]
        left, right = self._built(leaves[:half]), self._built(leaves[half:])
        return self._node(left, leaves[half - 1][2], right)

    def _single(self, minus: float, plus: float) -> Any:
        return np.array([minus, plus, min(minus, plus), math.inf])[self._choices]

    def _joined(self, left: Any, right: Any) -> Any:
        return np.minimum.reduce(left.T[:, :, None] + right[:, None])

    def least(self, x: float) -> Costs:
        before = after = np.zeros(len(self._choices))
        table, height, key, left, right = self._root
        while height:
            if x <= key:
                after = np.minimum.reduce(right[0] + after, axis=1)
                table, height, key, left, right = left
            else:
                before = np.minimum.reduce(left[0].T + before, axis=1)
                table, height, key, left, right = right
        if x != key:
            after, left, right = (table + after).min(axis=1), 0, 0
        through = (before + after).tolist()
        return min(through[::2]) + left, min(through[1::2]) + right


class CostRow:
    """The points in an array, for any d, until they are so many that a tree is faster.

    Running minima from each end give the best path through every gap, so that one pass answers
    for all the calls that come before the next charge does.
    """

    def __init__(self, changes: int) -> None:
        self._changes, self._x, self._costs = changes, np.empty(0), np.empty((2, 0))

    def charge(self, x: float, costs: Costs) -> CostRow | CostTree:
        """Add to the costs of a point, and return what should hold the points from now on."""
        at = int(self._x.searchsorted(x))
        if at == len(self._x) or self._x[at] != x:
            self._x = np.concatenate([self._x[:at], [x], self._x[at:]])
            self._costs = np.hstack([self._costs[:, :at], np.zeros((2, 1)), self._costs[:, at:]])
        self._costs[:, at] += costs
        vars(self).pop("_paths", None)
        if len(self._x) >= TREE_FROM and self._changes <= TREE_CHANGES:
            return ManyChanges(self._changes, self._x.tolist(), self._costs.T.tolist())
        return self

    @cached_property
    def _paths(self) -> tuple[float, Floats, Floats]:
        """A cost that only a forbidden path reaches; the least cost up to each gap, and from it."""
        heavy = 2 * self._costs.sum(where=self._costs < math.inf) + 1
        sums = np.zeros((2, len(self._x) + 1))
        np.cumsum(np.minimum(self._costs, heavy), axis=1, out=sums[:, 1:])
        before, after = np.empty((2, self._changes + 1, sums.shape[1]))
        before[0], after[-1] = sums[0], sums[self._changes % 2, -1] - sums[self._changes % 2]
        for stage in range(1, self._changes + 1):
            own = sums[stage % 2]
            before[stage] = own + np.minimum.accumulate(before[stage - 1] - own)
        for stage in reversed(range(self._changes)):
            own = sums[stage % 2]
            after[stage] = np.minimum.accumulate((after[stage + 1] + own)[::-1])[::-1] - own
        return heavy, before, after

    def least(self, x: float) -> Costs:
        """The least total cost with the label -1 at x, and with +1."""
        heavy, before, after = self._paths
        left, right = self._x.searchsorted(x), self._x.searchsorted(x, "right")
        through = (before[:, left] + after[:, right]).tolist()
        minus, plus = min(through[::2]), min(through[1::2])
        if left < right:  # x is one of the points
            minus, plus = (minus, plus) + self._costs[:, left]
        return (
            max(minus, 0) if minus < 0.75 * heavy else math.inf,
            max(plus, 0) if plus < 0.75 * heavy else math.inf,
        )
