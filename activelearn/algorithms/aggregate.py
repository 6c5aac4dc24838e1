"""The aggregation of Balcan, Hanneke and Wortman Vaughan (2010)."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from activelearn._inputs import fraction
from activelearn.algorithms.cal import cal
from activelearn.algorithms.comparison import compare_pair
from activelearn.algorithms.step import Algorithm, Step, Steps
from activelearn.data.oracle import Oracle
from activelearn.data.reason import Reason, Stop
from activelearn.spaces.version_space import VersionSpace


def aggregate(
    C: VersionSpace,
    oracle: Oracle,
    learners: Sequence[tuple[Algorithm, Any]] | None = None,
    delta: float = 0.05,
) -> Steps:
    """Run k learners; return the answer that loses least when they meet in pairs.

    The i-th learner gets n/(4i²) labels, so it needs a budget in the hundreds. Each pair of answers
    is then compared on points where the two differ, and the one whose worst count of mistakes is
    least wins. Run it with `al.run(al.aggregate, C, data, n)`. It takes the noise that its learners
    take: by default, none.

    Parameters
    ----------
    C : VersionSpace
        A class with layers, such as `Intervals(k)`; any class if `learners` is given.
    oracle : Oracle
        Supplied by `run`.
    learners : sequence of (algorithm, class), optional
        The k learners. By default `cal` on each of `C.layers()`.
    delta : float, default 0.05
        The allowed chance δ of failure, which sets the length of a comparison.

    Yields
    ------
    Step
        One with each learner's answer, and then one with the winner. Its V stays C.

    Notes
    -----
    Once n ≥ k(k - 1)⌈72 ln(4k/δ)⌉, with probability 1 - δ the error on i.i.d. points is at most
    twice that of the best answer, provided that each comparison finds its points (Chapter 13). A
    small budget, a pool that runs out, the scan cap or the limits of floating point can shorten
    the comparisons, and then that is not proved.

    References
    ----------
    Balcan, M.-F., Hanneke, S. and Wortman Vaughan, J. (2010). The True Sample Complexity of
    Active Learning. Machine Learning 80(2-3), 111-139.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Interval(0.3, 0.6))
    >>> run = al.run(al.aggregate, al.Intervals(), problem, n=200)
    >>> [round(problem.error(step.h), 2) for step in run.steps[1:]]
    [0.3, 0.01, 0.01]
    """
    if learners is None:
        learners = [(cal, layer) for layer in C.layers()]
    if not (k := len(learners)):
        raise ValueError(
            "aggregate needs at least one pair (algorithm, class) in learners.",
        )
    r = math.ceil(72 * math.log(4 * k / fraction(delta, "delta (δ)")))
    learners = [(algorithm, oracle.suit(layer)) for algorithm, layer in learners]
    answers = []
    for i, (algorithm, layer) in enumerate(learners, start=1):
        last = Step(layer)
        with oracle.share(oracle.n // (4 * i * i), part=1 / (2 * k + 1 - i)) as own:
            for step in algorithm(layer, own):
                last = step
        answers.append(last.h)
        yield Step(C, last.h)
    pairs = list(combinations(range(k), 2))
    r = min(r, (oracle.n - oracle.t) // max(1, len(pairs)))
    mistakes = np.zeros((k, k))
    for done, (i, j) in enumerate(pairs):
        part = 1 / (len(pairs) - done)
        lost = compare_pair(answers[i], answers[j], oracle, r, part)
        mistakes[i, j], mistakes[j, i] = lost
    yield Step(C, answers[int(mistakes.max(axis=1).argmin())])
    raise Stop(Reason.FINISHED)
