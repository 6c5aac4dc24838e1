"""The only way from an algorithm to a label."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, overload

import numpy as np

from activelearn._arrays import Floats, Ints, Labels
from activelearn._inputs import whole
from activelearn.classifiers import Halfspace
from activelearn.data._engine.ledger import Ledger
from activelearn.data._engine.streams import MAX_POSITION, Ranked, Stream
from activelearn.data.reason import Reason, Stop
from activelearn.data.sample import Sample
from activelearn.spaces._engine.dis import Dis, dis
from activelearn.spaces._engine.sought import Band
from activelearn.spaces.version_space import VersionSpace

POOL_POINTS = 10**5  # of a problem, for an algorithm that looks at all its points at once
STREAM_POINTS = 10**6  # of a problem, for one that looks at every point in turn


class Oracle:
    """Shows unlabelled points for free and sells at most n labels.

    `run` makes one for each run, and hands it to the algorithm. Each point comes with a ticket,
    which `request` exchanges for its label. A call that cannot be served ends the run, which keeps
    the last step that the algorithm yielded.

    Attributes
    ----------
    n : int
        The budget.
    rng : numpy.random.Generator
        Randomness for the algorithm's own use.
    suit : callable
        Makes a subroutine's class or estimator ready for this data, as `run` does with C.

    Examples
    --------
    CAL, written out. It ends when the oracle can no longer serve it.

    >>> def my_cal(V, oracle):
    ...     while True:
    ...         ticket, x = oracle.next_in(V)
    ...         V = V.restrict(x, oracle.request(ticket))
    ...         yield al.Step(V)
    >>> pool = al.Pool([1, 4, 5, 2], [0, 1, 1, 0], shuffle=False)
    >>> al.run(my_cal, al.Thresholds(), pool, n=9)
    <Run: 3 labels, 4 points, stopped: pool exhausted>
    """

    _notes: list[Any] | None = None  # in a session, one for each question, kept through a replay

    def __init__(
        self, stream: Stream, n: int, rng: np.random.Generator, suit: Callable[[Any], Any]
    ) -> None:
        self.n = n
        self.rng = rng
        self.suit = suit
        self._stream, self._start = stream, stream.read
        self._ledger, self._bought_before = Ledger(), 0
        self._news: list[tuple[int, Floats, int]] = []
        self._in_bulk = False  # whether the algorithm has held several points to choose from

    @property
    def t(self) -> int:
        """The number of labels bought so far."""
        return self._ledger.total - self._bought_before

    @property
    def m(self) -> int:
        """The number of points that have gone by."""
        return self._stream.read - self._start

    @property
    def remaining(self) -> float:
        """The number of points still to come; infinite on a `Problem`."""
        return self._stream.size - self._stream.read

    @property
    def _exhausted(self) -> bool:
        """Whether every row of a pool has gone by, and none that was shown in bulk can be left."""
        return not self.remaining and (not self._in_bulk or self.t == self.m)

    @property
    def known(self) -> tuple[int, ...]:
        """In a session, the tickets whose labels it already has. They count when requested."""
        return self._stream.known

    def overheard(self) -> list[tuple[int, Floats, int]]:
        """The labels that others have supplied since the last call. They cost nothing.

        For the guess of `guarded` they are RobustCAL's, and in a session those given at the start.

        Returns
        -------
        list of (int, ndarray of shape (dim,), int)
            The ticket, the point and the label of each. A point of another stream has ticket -1.
        """
        news, self._news = self._news, []
        return news

    def next_in(self, V: VersionSpace) -> tuple[int, Floats]:
        """The next point in DIS(V). The run ends if none can be found.

        Parameters
        ----------
        V : VersionSpace
            The version space. The points on which it agrees go by, and count in `m`.

        Returns
        -------
        ticket : int
            To be exchanged for the label.
        x : ndarray of shape (dim,)
            The point.
        """
        return self._stream.next_in(_region_of(V))

    def next_near(self, h: Halfspace, width: float) -> tuple[int, Floats]:
        """The next point in a band around the boundary of a halfspace.

        The band is abs(w·x) < width · length(x), where w is the unit normal of h.

        Parameters
        ----------
        h : Halfspace
            A halfspace through the origin.
        width : float
            The half-width of the band on the unit sphere.

        Returns
        -------
        ticket : int
            To be exchanged for the label.
        x : ndarray of shape (dim,)
            The point.
        """
        try:
            return self._stream.next_in(Band(h, width))
        except Stop as stop:  # if the band has no mass, DIS(V) may still have some
            empty = stop.reason == Reason.AGREEMENT
            raise Stop(Reason.FINISHED if empty else stop.reason) from None

    def take(self, count: int) -> tuple[Ints, Floats]:
        """The next `count` points, or all that are left.

        Parameters
        ----------
        count : int
            The number of points.

        Returns
        -------
        tickets : ndarray of int
            One for each point.
        X : ndarray of shape (len(tickets), dim)
            The points.
        """
        tickets, X = self._stream.take(whole(count, "count"))
        self._in_bulk |= len(X) > 1
        return tickets, X

    def pool(self, m: int | None = None) -> tuple[Ints, Floats]:
        """The next m points at once, for an algorithm that chooses among them.

        Parameters
        ----------
        m : int, optional
            By default all that is left of a pool, or 100,000 points of a problem.

        Returns
        -------
        tickets : ndarray of int
            One for each point.
        X : ndarray of shape (len(tickets), dim)
            The points.
        """
        if m is None:
            m = POOL_POINTS if np.isinf(self.remaining) else int(self.remaining)
        return self.take(whole(m, "m"))

    def stream(self, m: int | None = None) -> Iterator[tuple[int, Floats]]:
        """Each point in turn, while the budget and the data last.

        Parameters
        ----------
        m : int, optional
            The run ends once this many points have gone by. By default that is all of a pool, or
            a million points of a problem.

        Yields
        ------
        ticket : int
            To be exchanged for the label.
        x : ndarray of shape (dim,)
            The point.
        """
        if m is None:
            m = STREAM_POINTS if np.isinf(self.remaining) else MAX_POSITION
        m = whole(m, "m")
        stream = self._stream
        while self.t < self.n and stream.read < stream.size:
            if stream.read - self._start >= m:
                raise Stop(Reason.POINTS)
            yield stream.take_one()

    def ranked(self, count: int | None = None) -> tuple[int, Ranked]:
        """Sort the next points on the line, and look them up by rank.

        Parameters
        ----------
        count : int, optional
            The number of points. By default that is all that is left of a pool, or on a problem
            the 2ⁿ - 1 points that n labels can bisect, up to 2⁶².

        Returns
        -------
        count : int
            How many points there are.
        point : callable
            Maps a rank, from 0 for the leftmost point, to the pair (ticket, x).
        """
        if count is None:
            endless = np.isinf(self.remaining)
            count = min(2 ** min(self.n, 63) - 1, MAX_POSITION) if endless else int(self.remaining)
        self._in_bulk = True
        return self._stream.ranked(whole(count, "m"))

    @overload
    def request(self, tickets: int) -> int: ...
    @overload
    def request(self, tickets: Ints) -> Labels: ...
    def request(self, tickets: Any) -> int | Labels:
        """The label of one ticket or of several.

        A point is charged once and keeps its label. A request that would pass the budget buys
        nothing, and ends the run.

        Parameters
        ----------
        tickets : int or ndarray of int
            Tickets that this oracle has given out.

        Returns
        -------
        int or ndarray of int
            ±1 for each ticket.
        """
        if not (wanted := np.atleast_1d(tickets)).size:
            return np.empty(0, dtype=np.int64)
        labels = self._buy(wanted)[1]
        return labels if np.ndim(tickets) else int(labels[0])

    def request_with(self, chance: float, ticket: int) -> int | None:
        """With this chance return a ticket's label, and otherwise None.

        A label that this call buys gets the weight 1/chance. One bought before keeps its weight.

        Parameters
        ----------
        chance : float
            The probability of asking. Above 1 it counts as 1.
        ticket : int
            The point's ticket.

        Returns
        -------
        int or None
            The label ±1, or None if the coin said not to ask.
        """
        if not chance >= 0:
            raise ValueError(f"chance must be a probability, not {chance}.")
        if self.rng.random() >= chance:
            return None
        before, label = self._ledger.total, self.request(ticket)
        self._ledger.weigh(before, 1 / min(chance, 1))
        return label

    @contextmanager
    def share(self, n: int, part: float) -> Iterator[Oracle]:
        """An oracle for a subroutine, to be used in a `with` block.

        It counts its labels and points from zero, and they count here too. What would end a run
        ends only the block.

        Parameters
        ----------
        n : int
            Its budget, or what is left of this one if that is less.
        part : float
            The share of what is left of a pool that it may read. A problem has no such limit.

        Yields
        ------
        Oracle
            The subroutine's oracle.
        """
        stream, size = self._stream, self._stream.size
        if np.isfinite(size):
            stream.size = stream.read + int(part * self.remaining)
        inner = Oracle(stream, min(n, self.n - self.t), self.rng, self.suit)
        inner._ledger, inner._bought_before = self._ledger, self._ledger.total
        try:
            with suppress(Stop):
                yield inner
        finally:
            stream.size = size
            self._in_bulk |= inner._in_bulk

    def request_in(self, V: VersionSpace, until: int) -> Sample:
        """Buy every label in DIS(V) until that many points have gone by.

        It stops sooner if the budget or a pool runs out.

        Parameters
        ----------
        V : VersionSpace
            The version space.
        until : int
            The value of `m` at which to stop.

        Returns
        -------
        Sample
            The examples bought. On a problem, very many may be counted by cell.
        """
        sought = _region_of(V)
        if self._stream.read >= MAX_POSITION:
            raise Stop(Reason.POINTS)
        found = self._stream.all_in(sought, self._start + whole(until, "until"), self.n - self.t)
        if not isinstance(found, Sample):
            return Sample(*self._buy(found), np.ones_like(found))
        self._ledger.charge(found)
        return found

    def _buy(self, tickets: Any) -> tuple[Floats, Labels]:
        new = self._ledger.unpaid(tickets, self._stream.tickets)
        if self.t + len(new) > self.n:
            raise Stop(Reason.BUDGET)
        _, X, labels = self._stream.reveal(tickets)  # only now, since a person may be asked
        self._ledger.charge(new)
        return X, labels


def _region_of(V: VersionSpace) -> Dis:
    if (sought := dis(V)).is_empty:
        raise Stop(Reason.AGREEMENT)
    return sought
