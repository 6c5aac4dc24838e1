"""The stream of a pool."""

import copy
import math
from collections.abc import Collection

import numpy as np

from activelearn._arrays import Floats, Ints, Labels, chunks, signs
from activelearn.data._engine.shuffle import FeistelOrder, ListedOrder, shuffled
from activelearn.data._engine.streams import BLOCK, Block, Stream
from activelearn.data.pool import Pool
from activelearn.data.reason import Reason, Stop
from activelearn.spaces._engine.dis import Dis
from activelearn.spaces._engine.sought import Sought


class PoolStream(Stream):
    """The rows of a pool, each read once. A ticket is a row's position in the user's X."""

    def __init__(self, pool: Pool, rng: np.random.Generator) -> None:
        self.pool, self.size, self.tickets = pool, len(pool), len(pool)
        self._order = shuffled(len(pool), rng) if pool.shuffle else None
        # Reading a large pool in random order misses the cache at every row. Once V is small,
        # one pass in memory order finds the few rows that it may dispute, and their positions.
        self._sifted: tuple[Sought, Ints, Floats] | None = None
        self._sift_at = len(pool) / 128 if isinstance(self._order, FeistelOrder) else math.inf

    def take(self, count: int) -> tuple[Ints, Floats]:
        self._make_room(min(count, self.size - self.read))
        start, X = self.read, self._block(count)
        return self._tickets(start, self.read), X

    def twin(self, rng: np.random.Generator) -> PoolStream:
        twin = copy.copy(self)
        vars(twin).update(reveal=self.reveal, known=())  # a person is still asked in one place
        return twin

    def table(self) -> Floats:
        return self.pool.X

    def leave_out(self, rows: Collection[int]) -> None:
        """Go on as if the pool lacked these rows, with the others in the same order."""
        order = self._tickets(0, self.tickets)
        self._order = ListedOrder(order[~np.isin(order, list(rows))])
        self.size, self._sift_at = self.tickets - len(rows), math.inf

    def take_one(self) -> tuple[int, Floats]:
        ticket = self.read if self._order is None else self._order.at(self.read)
        self.read += 1
        return ticket, self.pool.X[ticket]

    def next_in(self, sought: Sought) -> tuple[int, Floats]:
        if self.read >= self._sift_at and isinstance(self._order, FeistelOrder):
            self._sift(sought, self._order)
        if self._sifted and sought.is_within(self._sifted[0]):
            position, x = self._search_sifted(sought, *self._sifted[1:])
        else:
            start = self.read
            passed, x = self._search(sought, self._block, math.inf)
            position = start + passed
        if not x.size:
            self.read = int(self.size)
            raise Stop(Reason.POOL)
        self.read = position + 1
        return int(self._tickets(position, self.read)[0]), x

    def _sift(self, sought: Sought, order: FeistelOrder) -> None:
        X, self._sift_at = self.pool.X, 1.5 * self.read
        if sought.is_within(sought) and sought.may_hold(X[:: len(X) // 2048]).mean() < 0.05:
            parts = chunks(len(X), 32)
            rows = np.concatenate([p.start + np.flatnonzero(sought.may_hold(X[p])) for p in parts])
            positions = order.positions(rows)
            turn = positions.argsort()
            self._sifted, self._sift_at = (sought, positions[turn], X[rows[turn]]), math.inf

    def _search_sifted(self, sought: Sought, positions: Ints, X: Floats) -> tuple[int, Floats]:
        start = at = int(positions.searchsorted(self.read))
        end = int(positions.searchsorted(int(self.size)))

        def block(size: int) -> Floats:
            nonlocal at
            at += size
            return X[at - size : min(at, end)]

        passed, x = self._search(sought, block, math.inf)
        return int(positions[start + passed]) if x.size else 0, x

    def all_in(self, sought: Dis, until: int, most: int) -> Ints:
        def block() -> Block:
            start = self.read
            tickets, X = self.take(min(until - start, BLOCK))

            def show(rows: Ints, end: int) -> Ints:
                self.read = end
                return tickets[rows]

            return Block(X, np.arange(start, self.read), self.read, show)

        return self._collect(sought, until, most, block)

    def reveal(self, tickets: Ints) -> tuple[Ints, Floats, Labels]:
        return tickets, self.pool.X[tickets], signs(self.pool.is_positive[tickets])

    def _tickets(self, start: int, stop: int) -> Ints:
        return np.arange(start, stop) if self._order is None else self._order.between(start, stop)

    def _block(self, count: int) -> Floats:
        rows = slice(self.read, min(self.read + count, int(self.size)))
        self.read, X = rows.stop, self.pool.X
        if self._order is None:
            return X[rows]
        # `take` is the faster gather, but first copies a whole array that is not contiguous.
        tickets = self._tickets(rows.start, rows.stop)
        return X.take(tickets, axis=0) if X.flags.c_contiguous else X[tickets]
