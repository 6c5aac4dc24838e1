"""The only way from an algorithm to a label."""

from typing import Any, overload

import numpy as np

from activelearn.arrays import Floats, Ints, Labels
from activelearn.data.streams import MAX_POSITION, Ranked, Reason, Stop, Stream
from activelearn.inputs import whole
from activelearn.spaces.base import Space


class Oracle:
    """Shows unlabelled points for free and sells at most n labels. `run` makes one per run.

    Each point comes with a ticket, which `request` exchanges for its label. A call that cannot
    be served ends the run, which keeps the last step that the algorithm yielded.
    """

    def __init__(self, stream: Stream, n: int, rng: np.random.Generator) -> None:
        self.n = n
        """The budget."""
        self.t = 0
        """The number of labels bought so far."""
        self.rng = rng
        """Randomness for the algorithm's own use."""
        self._stream = stream
        self._paid = np.zeros(0, dtype=bool)
        self._sales: list[Ints] = []

    @property
    def m(self) -> int:
        """The number of points that have gone by."""
        return self._stream.read

    @property
    def remaining(self) -> float:
        """The number of points still to come; infinite on a `Problem`."""
        return self._stream.size - self.m

    def next_in(self, V: Space) -> tuple[int, Floats]:
        """The ticket and coordinates of the next point in DIS(V)."""
        if V.is_settled:
            raise Stop(Reason.AGREEMENT)
        return self._stream.next_in(V)

    def take(self, count: int) -> tuple[Ints, Floats]:
        """The tickets and coordinates of the next `count` points, or of all that are left."""
        return self._stream.take(whole(count, "count"))

    def ranked(self, count: int | None = None) -> tuple[int, Ranked]:
        """Sort the next points on the line: their number, and rank ↦ (ticket, point).

        By default that is the whole of a pool, or the 2ⁿ - 1 points that n labels can bisect.
        """
        if count is None:
            endless = np.isinf(self.remaining)
            count = min(2 ** min(self.n, 63) - 1, MAX_POSITION) if endless else int(self.remaining)
        return self._stream.ranked(whole(count, "m"))

    @overload
    def request(self, tickets: int) -> int: ...
    @overload
    def request(self, tickets: Ints) -> Labels: ...
    def request(self, tickets: Any) -> int | Labels:
        """The label of one ticket or of several. A point is charged once and keeps its label."""
        wanted = np.atleast_1d(tickets)
        if not wanted.size:
            return np.empty(0, dtype=np.int64)
        if wanted.dtype.kind not in "iu" or wanted.min() < 0:
            raise ValueError(f"request takes tickets from next_in or take, not {tickets!r}.")
        labels = self._stream.reveal(wanted)[2]
        if (top := int(wanted.max())) >= len(self._paid):
            self._paid = np.concatenate([self._paid, np.zeros(top + 64, dtype=bool)])
        new = wanted[~self._paid[wanted]]
        if not (new[1:] > new[:-1]).all():
            new = new[np.sort(np.unique(new, return_index=True)[1])]
        if self.t + len(new) > self.n:
            raise Stop(Reason.BUDGET)
        self._paid[new] = True
        self._sales.append(new)
        self.t += len(new)
        return labels if np.ndim(tickets) else int(labels[0])

    def bought(self) -> tuple[Ints, Floats, Labels]:
        """The positions, coordinates and labels of everything bought, in order."""
        return self._stream.reveal(np.concatenate([np.empty(0, dtype=np.int64), *self._sales]))
