"""The agnostic learner of Dasgupta, Hsu and Monteleoni (2007)."""

import math
from collections.abc import Callable

from activelearn._inputs import fraction, real
from activelearn.algorithms.step import Step, Steps, anytime
from activelearn.data.oracle import Oracle
from activelearn.spaces._engine.mistake_counts import mistake_counts
from activelearn.spaces.version_space import VersionSpace


# fmt: off
@anytime
def dhm(
    C: VersionSpace, oracle: Oracle, delta: float = 0.05, scale: float = 1.0
) -> Steps:
    """Infer a label if its opposite costs significantly more errors; else buy it.

    V holds the members that fit the inferred labels. At each point, the best member of V that says
    +1 is compared with the best that says -1, by their mistakes on the labels bought. Run it with
    `al.run(al.dhm, C, data, n)`. The labels may have any noise.

    Parameters
    ----------
    C : VersionSpace
        Any class with an exact ERM.
    oracle : Oracle
        Supplied by `run`.
    delta : float, default 0.05
        The allowed chance δ of losing a given best member.
    scale : float, default 1.0
        Multiplies the paper's β², which sets how many mistakes are significant. Below 1 it buys
        fewer labels, and nothing is proved; 0.05 is a practical setting.

    Yields
    ------
    Step
        One after each point in DIS(V), bought or inferred. Its h is a member of V with the fewest
        mistakes on the labels bought.

    Notes
    -----
    On i.i.d. points, a given best member of C stays in V with probability 1 - δ, by a lemma quoted
    from the paper (Chapter 11). An inferred label is then that member's, which need not be the
    hidden one. The paper also bounds the expected number of labels.

    References
    ----------
    Dasgupta, S., Hsu, D. and Monteleoni, C. (2007). A General Agnostic Active Learning Algorithm.
    Advances in Neural Information Processing Systems 20, 353-360.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.3), al.Flip(0.1))
    >>> run = al.run(al.dhm, al.Thresholds(), problem, n=60, scale=0.05)
    >>> run.labels, run.points, problem.target in run.V
    (60, 69, True)
    """
    delta, scale = fraction(delta, "delta (δ)"), real(scale, "scale", 0)
    T = mistake_counts(C)  # the mistakes of each member of V on the labels bought
    while oracle.t < oracle.n:
        ticket, x = oracle.next_in(T.V)  # elsewhere one label is impossible
        m = oracle.m - 1
        beta = math.sqrt(scale * beta_squared(C.growth, m, delta)) if m else math.inf
        # No gap exceeds t/m, and none below 2β² passes the test: then spare the ERMs.
        enough = m > 0 and oracle.t / m > 2 * beta**2
        minus, plus = (mistakes / m for mistakes in T.least(x)) if enough else (0, 0)
        if abs(plus - minus) > beta * (beta + math.sqrt(plus) + math.sqrt(minus)):
            T.force(x, 1 if plus < minus else -1)
        else:
            T.add(x, oracle.request(ticket))
        yield Step(T.V, fit=T.fit())
# fmt: on


def beta_squared(growth: Callable[[int], int], m: int, delta: float) -> float:
    """β² = (4/m) ln(8 (m² + m) S(2m)² / δ), with S the growth function."""
    return 4 / m * (math.log(8 * (m * m + m) / delta) + 2 * math.log(growth(2 * m)))
