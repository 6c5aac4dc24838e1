"""A uniformly random order of many rows, produced as it is read."""

import numpy as np

from activelearn.arrays import Ints

PILE = 2**19  # rows that can be shuffled within the processor's cache
MAX_PILES = 8  # finding a pile's rows costs a pass over all of them


class Shuffle:
    """Deal each row to a random pile, and shuffle a pile when its turn comes.

    That gives every order the same chance. It is faster than shuffling all rows at once,
    which misses the cache at each swap, and a short run pays for one pile only.

    >>> sorted(Shuffle(4, np.random.default_rng(0)).between(0, 4).tolist())
    [0, 1, 2, 3]
    """

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self._rng, self._piles_used, self._ready = rng, 0, 0
        self._pile_of = rng.integers(min(MAX_PILES, 1 + size // PILE), size=size, dtype=np.uint8)
        self._order = np.empty(size, dtype=np.min_scalar_type(size))

    def between(self, start: int, stop: int) -> Ints:
        """The rows at these positions of the order."""
        while self._ready < min(stop, len(self._order)):
            pile = np.flatnonzero(self._pile_of == self._piles_used)
            self._rng.shuffle(pile)
            self._order[self._ready : self._ready + len(pile)] = pile
            self._piles_used, self._ready = self._piles_used + 1, self._ready + len(pile)
        return self._order[start:stop].astype(np.int64)
