"""How wrong a session's classifier is, from a few random rows."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import scipy

from activelearn._inputs import Use, fraction, generators, predict, whole
from activelearn.experiments._engine.questions import Show, audit_answers
from activelearn.experiments.session import Session


@dataclass(frozen=True, repr=False)
class Audit:
    """The share of a table's rows that a classifier mislabels, with a confidence interval.

    Attributes
    ----------
    wrong : int
        How many of the rows checked it mislabels.
    checked : int
        How many rows were checked, without those skipped.
    low : float
        The lower end of the interval.
    high : float
        Its upper end.
    confidence : float
        The least chance that an interval made in this way holds the true share.

    Examples
    --------
    >>> session = al.Session(al.cal, al.Thresholds(), range(100), 2, known={0: 0, 99: 1})
    >>> found = al.audit(session, 100, answer=lambda row: row >= 40)
    >>> found.wrong, found.low, found.high
    (10, 0.1, 0.1)
    """

    wrong: int
    checked: int
    low: float
    high: float
    confidence: float

    def __repr__(self) -> str:
        span = f"{100 * self.confidence:g}% confidence interval {self.low:.1%} to {self.high:.1%}"
        return f"{self.wrong} of {self.checked} random rows wrong ({span})"


def audit(
    session: Session,
    m: int = 50,
    confidence: float = 0.95,
    *,
    answer: Callable[[int], Any] | None = None,
    show: Show = None,
) -> Audit | None:
    """Ask for the labels of m random rows, and bound the error of `session.h` on all of X.

    A version space with no doubt left is right only if the class suits the data. This does not
    depend on the class, the algorithm or the noise.

    Parameters
    ----------
    session : Session
        The job. It keeps the answers, but its algorithm never sees them.
    m : int, default 50
        How many rows to check. Those that you have already labelled are not asked again.
    confidence : float, default 0.95
        The level of the interval.
    answer : callable, optional
        `answer(row)` gives the label of the row at that position, or None to skip it. By default
        you are asked, and may type `undo`, `skip` or `stop`.
    show : callable, optional
        As for `annotate`.

    Returns
    -------
    Audit or None
        None if you stop early. The same call goes on from there.

    Notes
    -----
    The number of wrong rows in the sample is hypergeometric, and the interval holds every share
    that neither of its exact one-sided tests rejects. A skipped row counts as right for the lower
    end and as wrong for the upper. Choose m beforehand, and audit once, when the labelling is done:
    going on until the interval pleases you breaks its promise (Chapter 17).

    Examples
    --------
    >>> session = al.Session(al.cal, al.Thresholds(), range(100), 2, known={0: 0, 99: 1})
    >>> found = al.audit(session, 30, answer=lambda row: row >= 40)
    >>> found.low <= 0.1 <= found.high
    True
    """
    X, tail = session._pool.X, (1 - fraction(confidence, "confidence")) / 2
    N, m = whole(len(X), "The number of rows", 1), min(whole(m, "m", 1), len(X))
    rows = generators(session._seed, [Use.AUDIT])[0].permutation(N)[:m]
    guessed = predict(session.h, X[rows])
    if (y := audit_answers(session, rows.tolist(), answer, show)) is None:
        return None
    wrong, skipped = int((y == -guessed).sum()), int((y == 0).sum())
    law, counts = scipy.stats.hypergeom, range(N + 1)
    low = bisect_left(counts, True, key=lambda K: float(law.sf(wrong - 1, N, K, m)) > tail)
    most = wrong + skipped
    high = bisect_left(counts, True, key=lambda K: float(law.cdf(most, N, K, m)) <= tail) - 1
    return Audit(wrong, m - skipped, low / N, high / N, confidence)
