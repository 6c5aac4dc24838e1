"""The stream of a problem."""

import math

import numpy as np

import activelearn._limits as limits
from activelearn._arrays import Floats, Ints, Labels
from activelearn.data._engine.counts import binomial, multinomial
from activelearn.data._engine.gains import gains_of
from activelearn.data._engine.patches import Patch
from activelearn.data._engine.streams import BLOCK, MAX_POSITION, Block, Ranked, Stream
from activelearn.data.problem import Problem
from activelearn.data.reason import Reason, Stop
from activelearn.data.sample import Sample
from activelearn.spaces._engine.dis import Dis
from activelearn.spaces._engine.sought import Sought
from activelearn.spaces.finite import Finite
from activelearn.spaces.version_space import VersionSpace

MAX_LISTED = 2**16  # labels in one epoch; more are counted by cell, where that is exact
MAX_SORTED = 2**22  # above this, sorted points are drawn one by one, as they are asked for


class ProblemStream(Stream):
    """An endless i.i.d. stream, of which only the points that were shown are kept.

    With `jump`, the points outside a set of known mass that contains the set sought are counted but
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
        self._idle = 0  # points tested since `all_in` last found one

    def take(self, count: int) -> tuple[Ints, Floats]:
        self._make_room(count, copied=3 * self.problem.dim)
        rows = self._peek(count)
        self._ahead = self._ahead[count:]
        self.read += count
        return self._show(rows, np.arange(self.read - count, self.read)), rows[:, :-1]

    def twin(self, rng: np.random.Generator) -> ProblemStream:
        points, noise = rng.spawn(2)
        return ProblemStream(self.problem, points, noise, self.jump, self.scan_cap)

    def take_one(self) -> tuple[int, Floats]:
        ahead = self._ahead if len(self._ahead) else self._peek(256)
        row, ticket = ahead[0], self._issue(1)
        self._shown[ticket], self._positions[ticket] = row, self.read
        self._ahead, self.read = ahead[1:], self.read + 1
        return ticket, row[:-1]

    def next_in(self, sought: Sought) -> tuple[int, Floats]:
        patch, cap = self._patch(sought), self.scan_cap or sought.scan_cap
        ticket, x = (
            self._jump(sought, patch, cap) if patch and self.jump else self._scan(sought, cap)
        )
        if not sought.resolves(x):
            raise Stop(Reason.RESOLUTION)
        return ticket, x

    def _jump(self, sought: Sought, patch: Patch, cap: int) -> tuple[int, Floats]:
        passed, x = self._search(sought, lambda size: patch.draw(size, self._points), cap)
        inside = passed + bool(x.size)
        # The points outside the patch are negative binomial: Poisson with a Gamma mean.
        mean = self._points.gamma(inside) * max(0, 1 - patch.mass) / patch.mass
        if self.read + mean > MAX_POSITION:
            raise Stop(Reason.RESOLUTION)
        self.read += inside + int(self._points.poisson(mean))
        if not x.size:
            raise Stop(Reason.SCAN_CAP)
        return self._show_one(x, self.read - 1)

    def all_in(self, sought: Dis, until: int, most: int) -> Ints | Sample:
        patch = self._patch(sought)
        if until > MAX_POSITION:
            raise Stop(Reason.RESOLUTION)
        patch = patch if self.jump else None
        expected = min(most, patch.mass * (until - self.read)) if patch else 0
        if expected > MAX_LISTED and (counted := self._count_in(sought.V, until, most)):
            return counted
        remedy = "On the line, a grid from discretize(steps) lets large epochs be counted by cell."
        limits.EPOCH_LABELS.allow(self.tickets + expected, "This run", remedy)
        cap = self.scan_cap or sought.scan_cap
        return self._collect(sought, until, most, lambda: self._next_block(patch, until, cap))

    def _next_block(self, patch: Patch | None, until: int, cap: int) -> Block:
        if self._idle >= cap:
            raise Stop(Reason.SCAN_CAP)
        if patch is None:
            end = min(until, self.read + BLOCK)
            rows, positions = self._peek(end - self.read), np.arange(self.read, end)
        else:
            span = int(min(until - self.read, BLOCK / patch.mass))
            count = self._points.binomial(span, min(1, patch.mass))
            offsets = np.sort(self._points.choice(span, count, replace=False, shuffle=False))
            rows = np.column_stack([patch.draw(count, self._points), self._noise.random(count)])
            positions, end = self.read + offsets, self.read + span

        def show(hits: Ints, end: int) -> Ints:
            self._idle = 0 if len(hits) else self._idle + len(rows)
            self._ahead, self.read = self._ahead[0 if patch else end - self.read :], end
            return self._show(rows[hits], positions[hits])

        return Block(rows[:, :-1], positions, end, show)

    def _count_in(self, V: VersionSpace, until: int, most: int) -> Sample | None:
        """An epoch as multinomial counts, if V cannot tell apart the points of a cell."""
        problem, rng = self.problem, self._points
        by_cell = isinstance(V, Finite) and problem._noise._favours_target
        exact = gains_of(problem, V) if by_cell or problem.marginal._atoms else None
        if exact is None:
            return None
        disputed = V.disagrees(exact.X) & (exact.masses > 0)
        X, masses, eta = (part[disputed] for part in (exact.X, exact.masses, exact.eta))
        span = until - self.read
        hits = int(binomial(span, min(1, masses.sum()), rng)[0])
        if hits >= most:  # the last label bought is an order statistic of the hits' positions
            span, hits = (
                most + int(binomial(span - hits, rng.beta(most, hits - most + 1), rng)[0]),
                most,
            )
        self.read += span
        counts = multinomial(hits, masses, rng)
        positive = binomial(counts, eta, self._noise)
        return Sample.tallied(X, np.column_stack([counts - positive, positive]))

    def reveal(self, tickets: Ints) -> tuple[Ints, Floats, Labels]:
        rows = self._shown[: self.tickets][tickets]
        X = rows[:, :-1]
        return self._positions[tickets], X, self.problem._label(X, rows[:, -1])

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

    def _patch(self, sought: Sought) -> Patch | None:
        patch = self.problem.marginal._patch(sought)
        if patch and (patch.blurred or patch.mass == 0):
            raise Stop(Reason.RESOLUTION if patch.blurred else Reason.AGREEMENT)
        return patch

    def _scan(self, sought: Sought, cap: int) -> tuple[int, Floats]:
        last = 0

        def block(size: int) -> Floats:
            nonlocal last
            self._ahead, self.read, last = self._ahead[last:], self.read + last, size
            return self._peek(size)[:, :-1]

        start = self.read
        passed, x = self._search(sought, block, cap)
        if not x.size:
            raise Stop(Reason.SCAN_CAP)
        row = start + passed - self.read
        self._ahead, self.read = self._ahead[row:], self.read + row
        return int(self.take(1)[0][0]), x

    def _peek(self, count: int) -> Floats:
        if count > len(self._ahead):
            fresh = self.problem._draw(count - len(self._ahead), self._points, self._noise)
            self._ahead = np.concatenate([self._ahead, np.column_stack(fresh)])
        return self._ahead[:count]

    def _show_one(self, x: Floats, position: int) -> tuple[int, Floats]:
        row = np.append(x, self._noise.random())
        return int(self._show(row[None], position)[0]), x

    def _show(self, rows: Floats, positions: Ints | int) -> Ints:
        start = self._issue(len(rows))
        self._shown[start : self.tickets], self._positions[start : self.tickets] = rows, positions
        return np.arange(start, self.tickets)

    def _issue(self, count: int) -> int:
        """Make room for so many more tickets, and give the first."""
        start, self.tickets = self.tickets, self.tickets + count
        if self.tickets > len(self._positions):
            room = start + self.tickets + 16
            self._shown = np.resize(self._shown, (room, self._shown.shape[1]))
            self._positions = np.resize(self._positions, room)
        return start
