"""The only way from an algorithm to a label."""

from itertools import groupby
from typing import Any, overload

import numpy as np

from activelearn.arrays import Floats, Ints, Labels
from activelearn.data.sample import Sample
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
        self._sales: list[Ints | Sample] = []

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
            paid, self._paid = self._paid, np.zeros(2 * top + 64, dtype=bool)
            self._paid[: len(paid)] = paid
        new = wanted[~self._paid[wanted]]
        if not (new[1:] > new[:-1]).all():
            new = new[np.sort(np.unique(new, return_index=True)[1])]
        if self.t + len(new) > self.n:
            raise Stop(Reason.BUDGET)
        self._paid[new] = True
        self._sales.append(new)
        self.t += len(new)
        return labels if np.ndim(tickets) else int(labels[0])

    def request_in(self, V: Space, until: int) -> Sample:
        """Buy every label in DIS(V) until that many points have gone by, or the budget ends."""
        if V.is_settled:
            raise Stop(Reason.AGREEMENT)
        found = self._stream.all_in(V, whole(until, "until"), self.n - self.t)
        if not isinstance(found, Sample):
            return Sample(self._stream.reveal(found)[1], self.request(found), np.ones_like(found))
        self._sales.append(found)
        self.t += int(found.counts.sum())
        return found

    def bought(self) -> tuple[Ints, Floats, Labels, Ints]:
        """The positions, coordinates, labels and counts of all that was bought, in order."""
        parts = []
        sales = [np.empty(0, dtype=np.int64), *self._sales]
        for counted, group in groupby(sales, lambda sale: isinstance(sale, Sample)):
            if counted:
                parts += [(np.full(len(y), -1), X, y, counts) for X, y, counts in group]
            else:
                tickets = np.concatenate(list(group))
                parts.append((*self._stream.reveal(tickets), np.ones_like(tickets)))
        positions, X, y, counts = map(np.concatenate, zip(*parts, strict=True))
        return positions, X, y, counts
