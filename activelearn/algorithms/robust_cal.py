"""CAL for noisy labels."""

from functools import partial

from activelearn._inputs import fraction
from activelearn.algorithms._engine.noisy_form import prunable
from activelearn.algorithms.robust_cal_rules import Epoch, Rule, default_rule
from activelearn.algorithms.step import Step, Steps
from activelearn.data.oracle import Oracle
from activelearn.spaces.version_space import VersionSpace


# fmt: off
def robust_cal(
    C: VersionSpace, oracle: Oracle, delta: float = 0.05, rule: Rule | None = None
) -> Steps:
    """Like `batch_cal`, but drop only members that are significantly beaten.

    Run it with `al.run(al.robust_cal, C, data, n, delta=0.05)`. The labels may have any noise.

    Parameters
    ----------
    C : VersionSpace or HypothesisClass
        Thresholds, single intervals or a finite class. On a pool, also any other class whose
        labellings of the rows can be listed: halfplanes on 1,000 distinct rows, rectangles in the
        plane on about 250, and any class with up to 16,384 labellings. Beyond that, or on a
        problem, pass a grid, `C.discretize(steps)`.
    oracle : Oracle
        Supplied by `run`.
    delta : float, default 0.05
        The allowed chance δ of losing a given best member.
    rule : callable, optional
        `rule(V, epoch)` returns the members to keep after an `Epoch`. By default it is `RuleB()`
        for thresholds, on a grid or not, and `RuleA()` for any other class.

    Yields
    ------
    Step
        One after each epoch, finished or not. Its h is the member of V with the fewest mistakes on
        all the labels bought.

    Notes
    -----
    On i.i.d. points a given best member of C stays in V with probability 1 - δ, whatever the noise,
    under `RuleA`, `RuleB` or `LectureRule` with K = 752 (Chapter 9).

    Under Tsybakov's condition with exponent κ, Õ(θd·ε^(2/κ - 2)) labels reach excess error ε. Here
    θ is the disagreement coefficient and d the VC dimension, or for a finite class under `RuleA`
    the logarithm of its size (Chapters 10 and 15). For `LectureRule` this rests on a lemma that the
    lecture quotes. Under any noise, `RuleA` and `RuleB` need Õ(θd(1 + ν²/ε²)), where ν is the best
    error.

    On a shuffled pool of fewer than 2¹⁹ rows, `RuleA` also keeps the pool's own best member with
    probability 1 - δ; for `RuleB` that is not proved. For a class of your own that states neither
    `vc_dim` nor `growth`, it is the only guarantee.

    References
    ----------
    Hanneke, S. Theory of Active Learning. Lecture slides, Carnegie Mellon University.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.3), al.Flip(0.1))
    >>> run = al.run(al.robust_cal, al.Thresholds(), problem, n=300)
    >>> run.labels, run.points, problem.target in run.V
    (300, 2862, True)
    """
    rule, delta = rule or default_rule(C), fraction(delta, "delta (δ)")
    V, i, pooled = prunable(C, oracle), 0, None         # line 0
    while oracle.t < oracle.n and oracle.remaining:     # line 9
        L = oracle.request_in(V, until=2 ** (i + 1))    # lines 1-5
        pooled = pooled.within(V).then(L) if pooled else L
        if oracle.m == 2 ** (i + 1):                    # line 6
            epoch = Epoch(i, L, pooled, delta, oracle.rng)
            V, i = rule(V, epoch), i + 1                # lines 7-8
        yield Step(V, fit=partial(V.erm, *pooled))
# fmt: on
