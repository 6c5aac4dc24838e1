"""A random order of a pool's rows."""

import numpy as np

from activelearn._arrays import Ints

MAX_LISTED = 2**19  # rows that can be shuffled within the processor's cache
ROUNDS = 6


class ListedOrder:
    """An order that is held in memory."""

    def __init__(self, order: Ints) -> None:
        self._order = order

    def between(self, start: int, stop: int) -> Ints:
        """The rows at these positions of the order."""
        return self._order[start:stop].copy()

    def at(self, position: int) -> int:
        """The row at one position."""
        return self._order.item(position)


class FeistelOrder:
    """A pseudo-random order that can be read in either direction without being listed.

    Write a number as two digits. Each round adds a random function of one digit to the other
    (a Feistel network), which can be undone. A result past the last row goes round again.

    >>> order = FeistelOrder(7, np.random.default_rng(0))
    >>> order.positions(order.between(0, 7))
    array([0, 1, 2, 3, 4, 5, 6])
    """

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._size, self._bits = size, size.bit_length() // 2
        bases = (1 << self._bits, (size >> self._bits) + 1)
        self._rounds = [
            (i % 2, bases[i % 2], rng.integers(bases[i % 2], size=bases[1 - i % 2], dtype=np.int32))
            for i in range(ROUNDS)
        ]
        self._start, self._ahead = 0, np.empty(0, dtype=np.int64)

    def between(self, start: int, stop: int) -> Ints:
        """The rows at these positions of the order."""
        if not self._start <= start <= stop <= self._start + len(self._ahead):
            numbers = np.arange(start, min(self._size, max(stop, start + 1024)))
            self._start, self._ahead = start, self._map(numbers, forwards=True)
        return self._ahead[start - self._start : stop - self._start].copy()

    def at(self, position: int) -> int:
        """The row at one position."""
        return self.between(position, position + 1).item()

    def positions(self, rows: Ints) -> Ints:
        """Where these rows come in the order."""
        return self._map(rows, forwards=False)

    def _map(self, numbers: Ints, forwards: bool) -> Ints:
        digits = [
            (numbers & (1 << self._bits) - 1).astype(np.int32),
            (numbers >> self._bits).astype(np.int32),
        ]
        for which, base, table in self._rounds[:: 1 if forwards else -1]:
            step = table.take(digits[1 - which])
            digits[which] += step if forwards else base - step
            digits[which] -= np.int32(base) * (digits[which] >= base)
        mapped: Ints = digits[0] + (digits[1].astype(np.int64) << self._bits)
        if (outside := mapped >= self._size).any():
            mapped[outside] = self._map(mapped[outside], forwards)
        return mapped


def shuffled(size: int, rng: np.random.Generator) -> ListedOrder | FeistelOrder:
    """A random order of so many rows."""
    return ListedOrder(rng.permutation(size)) if size < MAX_LISTED else FeistelOrder(size, rng)
