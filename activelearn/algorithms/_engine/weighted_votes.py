"""The vote of all the members of a class, each weighed by its record on noisy labels."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial, singledispatch

import numpy as np
import scipy

from activelearn._arrays import Classifier, Floats, Ints, Learned, middle_best, signs
from activelearn.algorithms._engine.gaps import SortedPool
from activelearn.spaces.finite import Finite
from activelearn.spaces.intervals import Intervals
from activelearn.spaces.thresholds import Thresholds
from activelearn.spaces.version_space import VersionSpace

PLACES = np.arange(1, 17) / 16  # in each cell, at which the vote is taken
LIKELIEST = 128  # cells, in which each end of an interval is sought


def log_weights(mistakes: Ints, t: int) -> Floats:
    """ln ∫ pᵏ (1 - p)ᵗ⁻ᵏ dp over 0 < p < 1/2, for k mistakes in t labels."""
    least = mistakes.min()
    k = np.arange(least, mistakes.max() + 1)
    below_half = np.maximum(scipy.special.betainc(k + 1, t - k + 1, 0.5), 1e-300)
    logs: Floats = scipy.special.betaln(k + 1, t - k + 1) + np.log(below_half)
    return logs[mistakes - least]


class WeightedVote(ABC):
    """Follows one run. The rows of its pool that the class labels alike share a place."""

    def __init__(self, tickets: Ints, X: Floats, places: Floats) -> None:
        self._X, self._pool = X, SortedPool(np.arange(len(X)), places)
        self._tickets, self._heard = tickets, set[int]()

    def hear(self, ticket: int, x: Floats, y: int) -> None:
        """Count a label, unless it is that of a ticket already counted."""
        if ticket < 0 or ticket not in self._heard:
            self._heard.add(ticket)
            self._count(x, y)

    def most_even(self) -> tuple[int, Floats] | None:
        """The ticket and point on which the vote is most even, of those not yet heard."""
        while (place := self._best_place()) is not None:
            row = self._pool.spend(place)
            if (ticket := int(self._tickets[row])) not in self._heard:
                return ticket, self._X[row]
        return None

    @abstractmethod
    def winner(self) -> Callable[[], Classifier]:
        """A function that finds the answer, as the vote stands now."""

    @abstractmethod
    def _count(self, x: Floats, y: int) -> None: ...

    @abstractmethod
    def _best_place(self) -> int | None: ...


class _FiniteVote(WeightedVote):
    def __init__(self, C: Finite, tickets: Ints, X: Floats) -> None:
        rows, kinds = C._predictions.kinds_of_point(C.alive, X, "soft_halving with this class")
        super().__init__(tickets, X, kinds.astype(float))
        self._C, self._mistakes, self._t = C, np.zeros(len(C), np.int64), 0
        self._positive = C._predictions.matrix(C.alive, X[rows]).astype(np.float32)
        self._disputed = np.ptp(self._positive, axis=0) > 0

    def _count(self, x: Floats, y: int) -> None:
        self._mistakes += self._C._predictions.matrix(self._C.alive, x[None])[:, 0] != (y > 0)
        self._t += 1

    def _best_place(self) -> int | None:
        if not (open_ := self._disputed & (self._pool.left > 0)).any():
            return None
        logs = log_weights(self._mistakes, self._t)
        weights = np.exp(logs - logs.max())
        # Counted as dissent from the heaviest member, tiny minorities keep their digits.
        top, heavy = logs.argmax(), np.flatnonzero(weights > 1e-30)
        differs = np.abs(self._positive[heavy] - self._positive[top])
        dissent = weights[heavy].astype(np.float32) @ differs
        return int(np.where(open_, np.minimum(dissent, weights.sum() - dissent), -1).argmax())

    def winner(self) -> Callable[[], Classifier]:
        best = int(self._C.alive[middle_best(-self._mistakes)])
        return partial(self._C.classifiers.__getitem__, best)


class _LineVote(WeightedVote):
    """Each end of a member lies in one of the gaps between the pool's distinct points.

    The labels cut the gaps into cells, within which an end changes no mistake.
    """

    def __init__(self, C: Thresholds | Intervals, tickets: Ints, X: Floats) -> None:
        if C.vc_dim > 2:
            _refuse(C)
        doubt = C.disagrees(X)
        super().__init__(tickets[doubt], X[doubt], X[doubt, 0])
        self._C, self._left = C, len(self._X)
        self._cuts: list[int] = []
        self._labels: list[int] = []

    def _count(self, x: Floats, y: int) -> None:
        self._cuts.append(min(int(self._pool.x.searchsorted(x[0])) + 1, len(self._pool.x)))
        self._labels.append(y)

    def _best_place(self) -> int | None:
        if not self._left:
            return None
        self._left -= 1
        places, plus = self._vote(len(self._labels))
        return self._pool.nearest_unspent(int(places[np.abs(plus - 0.5).argmin()]))

    def winner(self) -> Callable[[], Classifier]:
        return partial(self._winner, len(self._labels))

    def _winner(self, t: int) -> Learned:
        places, plus = self._vote(t)
        gain = (plus - 0.5) * np.diff(places, prepend=-1)
        return self._C.erm(self._pool.x[places], signs(gain > 0), np.abs(gain))

    def _vote(self, t: int) -> tuple[Ints, Floats]:
        """Some places in order, and the share of the weight that says +1 at each."""
        labels, points = np.array(self._labels[:t], int), len(self._pool.x)
        cuts, cell = np.unique([0, points + 1, *self._cuts[:t]], return_inverse=True)
        sizes = np.diff(cuts)
        sums = np.bincount(cell[2:], labels, len(cuts))[:-1].cumsum().astype(np.int64)
        ends = _threshold_ends if self._C.vc_dim == 1 else _interval_ends
        rise, both = ends(sums, np.log(sizes), int((labels > 0).sum()), t)
        steps = np.ceil(sizes[:, None] * PLACES)
        share = steps / sizes[:, None]
        inside = share * (rise[:, None] + 2 * both[:, None] * (1 - share))
        plus = (rise.cumsum() - rise)[:, None] + inside
        places = (cuts[:-1, None] + steps - 1).astype(np.int64).ravel()
        return places[places < points], plus.ravel()[places < points]


def _threshold_ends(sums: Ints, log_sizes: Floats, positives: int, t: int) -> tuple[Floats, Floats]:
    """By cell, how the vote rises across it, and the weight with both ends in it.

    `sums` adds up the labels to the left of each cell.
    """
    logs = log_sizes + log_weights(positives - (sums[-1] - sums), t)
    return scipy.special.softmax(logs), np.zeros(len(sums))


def _interval_ends(sums: Ints, log_sizes: Floats, positives: int, t: int) -> tuple[Floats, Floats]:
    a = b = np.arange(len(sums))
    if len(sums) > LIKELIEST:
        gains = np.maximum.accumulate(sums[::-1])[::-1] - sums, sums - np.minimum.accumulate(sums)
        scores = (log_sizes + log_weights(positives - gain, t) for gain in gains)
        a, b = (score.argpartition(-LIKELIEST)[-LIKELIEST:] for score in scores)
    ordered, same = a[:, None] <= b, a[:, None] == b
    mistakes = positives - (sums[b] - sums[a, None]) * ordered
    logs = np.where(ordered, log_sizes[a, None] + log_sizes[b] + log_weights(mistakes, t), -np.inf)
    weights = np.exp(logs - logs.max()) / (1 + same)
    weights /= weights.sum()
    rise, both = np.zeros((2, len(sums)))
    rise[a] += weights.sum(axis=1)
    rise[b] -= weights.sum(axis=0)
    both[a] = (weights * same).sum(axis=1)
    return rise, both


def _refuse(C: VersionSpace, *_: object) -> WeightedVote:
    raise TypeError(
        f"soft_halving takes thresholds, single intervals or a finite class, not {C!r}. "
        "Use Finite([...]), or for a built-in class discretize(steps)."
    )


weighted_vote = singledispatch(_refuse)
weighted_vote.register(Finite, _FiniteVote)
weighted_vote.register(Thresholds | Intervals, _LineVote)
