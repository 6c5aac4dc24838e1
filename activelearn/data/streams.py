"""The sequence X₁, X₂, … of one run, read from a pool or drawn from a problem.

A stream hands out a ticket with each point that it shows. The ticket buys that point's label.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from enum import StrEnum

import numpy as np

from activelearn.arrays import Floats, Ints, Labels
from activelearn.data.marginals import Discrete, Patch
from activelearn.data.pool import Pool
from activelearn.data.problem import Problem
from activelearn.spaces.base import Space

MAX_POSITION = 2**62
MAX_SORTED = 2**22  # above this, sorted points are drawn one by one, as they are asked for

Ranked = Callable[[int], tuple[int, Floats]]


class Reason(StrEnum):
    """Why a run ended. Each member is also the string that describes it."""

    BUDGET = "budget"
    POOL = "pool exhausted"
    AGREEMENT = "nothing left to disagree on"
    RESOLUTION = "floating-point resolution"
    SCAN_CAP = "scan cap"

    def __repr__(self) -> str:
        return repr(self.value)


class Stop(Exception):
    """Ends a run from inside the oracle; `run` catches it and records the reason."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Stream(ABC):
    """What the oracle needs from a source of points."""

    read = 0
    """How many points have gone by."""

    size: float = math.inf
    _stride = 0.0  # the recent number of points tested per point found

    @abstractmethod
    def take(self, count: int) -> tuple[Ints, Floats]:
        """The tickets and coordinates of the next points; fewer if the stream ends."""

    @abstractmethod
    def next_in(self, V: Space) -> tuple[int, Floats]:
        """The ticket and coordinates of the next point in DIS(V)."""

    @abstractmethod
    def reveal(self, tickets: Ints) -> tuple[Ints, Floats, Labels]:
        """The positions, coordinates and labels of points that were shown."""

    def ranked(self, count: int) -> tuple[int, Ranked]:
        """How many next points there are, and a function from a rank to a ticket and point."""
        tickets, X = self.take(count)
        order = X[:, 0].argsort()
        return len(X), lambda rank: (int(tickets[order[rank]]), X[order[rank]])

    def _search(self, V: Space, blocks: Callable[[int], Floats], cap: float) -> tuple[int, Floats]:
        """How many points of successive blocks come before one in DIS(V), and that point."""
        passed = 0
        for size in self._block_sizes():
            X = blocks(int(min(size, cap - passed)))
            if not len(X):
                break
            if (row := V.first_in(X)) is not None:
                self._stride += (passed + row - self._stride) / 4
                return passed + row, X[row]
            passed += len(X)
        return passed, np.empty(0)

    def _block_sizes(self) -> Iterator[int]:
        # What follows a hit is screened again by the next V, so blocks stay near the gaps' size.
        size = max(16, self._stride / 2)
        while True:
            yield int(min(size, 2**14))
            size = min(size * 1.5, 2**14)


class PoolStream(Stream):
    """The rows of a pool, each read once. A ticket is a row's position in the user's X."""

    def __init__(self, pool: Pool, rng: np.random.Generator) -> None:
        self.pool, self.size = pool, len(pool)
        self._order = rng.permutation(len(pool)) if pool.shuffle else None

    def take(self, count: int) -> tuple[Ints, Floats]:
        start, X = self.read, self._block(count)
        return self._tickets(start, self.read), X

    def next_in(self, V: Space) -> tuple[int, Floats]:
        start = self.read
        passed, x = self._search(V, self._block, math.inf)
        if not x.size:
            raise Stop(Reason.POOL)
        self.read = start + passed + 1
        return int(self._tickets(self.read - 1, self.read)[0]), x

    def reveal(self, tickets: Ints) -> tuple[Ints, Floats, Labels]:
        return tickets, self.pool.X[tickets], self.pool.y[tickets]

    def _tickets(self, start: int, stop: int) -> Ints:
        return np.arange(start, stop) if self._order is None else self._order[start:stop]

    def _block(self, count: int) -> Floats:
        rows = slice(self.read, min(self.read + count, len(self.pool)))
        self.read, X = rows.stop, self.pool.X
        if self._order is None:
            return X[rows]
        # `take` is the faster gather, but first copies a whole array that is not contiguous.
        return X.take(self._order[rows], axis=0) if X.flags.c_contiguous else X[self._order[rows]]


class ProblemStream(Stream):
    """An endless i.i.d. stream, of which only the points that were shown are kept.

    With `jump`, the points outside a set of known mass that contains DIS(V) are counted but
    never drawn. The number of them before each point inside is geometric, so the run has
    exactly the distribution of a scan.
    """

    def __init__(
        self,
        problem: Problem,
        points: np.random.Generator,
        noise: np.random.Generator,
        jump: bool,
        scan_cap: int | None,
    ) -> None:
        self.problem, self.jump, self.scan_cap = problem, jump, scan_cap
        self._points, self._noise = points, noise
        self._ahead = np.empty((0, problem.dim + 1))  # drawn but unread points, with their coins
        self._shown, self._positions = self._ahead, np.empty(0, dtype=np.int64)
        self._count = 0

    def take(self, count: int) -> tuple[Ints, Floats]:
        rows = self._peek(count)
        self._ahead = self._ahead[count:]
        self.read += count
        return self._show(rows, np.arange(self.read - count, self.read)), rows[:, :-1]

    def next_in(self, V: Space) -> tuple[int, Floats]:
        patch, cap = self._patch(V), self.scan_cap or V.scan_cap
        if patch and (patch.blurred or patch.mass == 0):
            raise Stop(Reason.RESOLUTION if patch.blurred else Reason.AGREEMENT)
        if not (patch and self.jump):
            return self._scan(V, cap)
        passed, x = self._search(V, lambda size: patch.draw(size, self._points), cap)
        inside = passed + bool(x.size)
        # The points outside the patch are negative binomial: Poisson with a Gamma mean.
        mean = self._points.gamma(inside) * max(0, 1 - patch.mass) / patch.mass
        if self.read + mean > MAX_POSITION:
            raise Stop(Reason.RESOLUTION)
        self.read += inside + int(self._points.poisson(mean))
        if not x.size:
            raise Stop(Reason.SCAN_CAP)
        return self._show_one(x, self.read - 1)

    def reveal(self, tickets: Ints) -> tuple[Ints, Floats, Labels]:
        rows = self._shown[: self._count][tickets]
        X = rows[:, :-1]
        return self._positions[tickets], X, self.problem.label(X, rows[:, -1])

    def ranked(self, count: int) -> tuple[int, Ranked]:
        if count <= MAX_SORTED:
            return super().ranked(count)
        start, count = self.read, min(count, MAX_POSITION)
        self.read += count
        levels = {-1: 0.0, count: 1.0}
        shown: dict[int, tuple[int, Floats]] = {}

        def point(rank: int) -> tuple[int, Floats]:
            if rank not in shown:
                # Between two known order statistics of a uniform sample, another is Beta.
                below = max(known for known in levels if known < rank)
                above = min(known for known in levels if known > rank)
                lo, hi = levels[below], levels[above]
                if hi - lo <= math.ulp(lo):
                    raise Stop(Reason.RESOLUTION)
                levels[rank] = lo + (hi - lo) * self._points.beta(rank - below, above - rank)
                x = self.problem.marginal.quantile(np.array([levels[rank]]))
                shown[rank] = self._show_one(x, start + rank)
            return shown[rank]

        return count, point

    def _patch(self, V: Space) -> Patch | None:
        marginal = self.problem.marginal
        if not isinstance(marginal, Discrete):
            region = V.cover(marginal.support)
            return marginal.patch(region) if region else None
        masses = marginal.masses * V.disagrees(marginal.points)
        if not masses.any():
            raise Stop(Reason.AGREEMENT)
        return Patch(float(masses.sum()), Discrete(marginal.points, masses).draw)

    def _scan(self, V: Space, cap: int) -> tuple[int, Floats]:
        last = 0

        def block(size: int) -> Floats:
            nonlocal last
            self._ahead, self.read, last = self._ahead[last:], self.read + last, size
            return self._peek(size)[:, :-1]

        start = self.read
        passed, x = self._search(V, block, cap)
        if not x.size:
            raise Stop(Reason.SCAN_CAP)
        row = start + passed - self.read
        self._ahead, self.read = self._ahead[row:], self.read + row
        return int(self.take(1)[0][0]), x

    def _peek(self, count: int) -> Floats:
        if count > len(self._ahead):
            fresh = self.problem.draw(count - len(self._ahead), self._points, self._noise)
            self._ahead = np.concatenate([self._ahead, np.column_stack(fresh)])
        return self._ahead[:count]

    def _show_one(self, x: Floats, position: int) -> tuple[int, Floats]:
        row = np.append(x, self._noise.random())
        return int(self._show(row[None], np.array([position]))[0]), x

    def _show(self, rows: Floats, positions: Ints) -> Ints:
        start, self._count = self._count, self._count + len(rows)
        if self._count > len(self._positions):
            room = start + self._count + 16
            self._shown = np.resize(self._shown, (room, rows.shape[1]))
            self._positions = np.resize(self._positions, room)
        self._shown[start : self._count], self._positions[start : self._count] = rows, positions
        return np.arange(start, self._count)
