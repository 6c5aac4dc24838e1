"""The rules by which `iwal` sets the chance of buying a label."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from activelearn._arrays import Classifier, Floats, middle_best
from activelearn._inputs import fraction, predict, real, whole
from activelearn.algorithms.step import Step
from activelearn.data.reason import Reason, Stop
from activelearn.spaces._engine.mistake_counts import MistakeCounts
from activelearn.spaces.finite import Finite, need_finite
from activelearn.spaces.learner import Learner

Loss = Callable[[Floats, int], Floats]


@dataclass(frozen=True)
class LogisticLoss:
    """The logistic loss, scaled to lie in [0, 1], for `LossWeighting`.

    Called with an array of scores z and a label y = ±1, it gives ln(1 + exp(-yz)), with z cut off
    at ±bound, divided by its largest value.

    Parameters
    ----------
    bound : float, default 1.0
        Where the scores are cut off.

    Examples
    --------
    >>> import numpy as np
    >>> al.LogisticLoss(bound=2)(np.array([-5.0, 0, 2]), +1).round(2)
    array([1.  , 0.33, 0.06])
    """

    bound: float = 1.0

    def __post_init__(self) -> None:
        real(self.bound, "bound", 1e-9, 1e9)

    def __call__(self, z: Floats, y: int) -> Floats:
        losses: Floats = np.logaddexp(0, -y * z.clip(-self.bound, self.bound))
        return losses / float(np.logaddexp(0, self.bound))


@dataclass(frozen=True)
class LossWeighting:
    """A rule for `iwal` on a finite class: p is the most that two losses can differ.

    It keeps the members within Δ of the least weighted mean loss, where after m points

        Δ = scale · √((8/m) ln(2m(m + 1) size(C)² / δ)).

    The chance p of buying a label is the largest gap between the losses of two of them at the
    point, under either label.

    Parameters
    ----------
    loss : callable, optional
        `loss(z, y)` maps an array of scores and a label to [0, 1], as `LogisticLoss()` does. A
        score is w·x + b for halfspaces, and otherwise ±1. The default counts mistakes, so that p is
        0 or 1.
    delta : float, default 0.05
        The allowed chance δ of losing a best member.
    scale : float, default 1.0
        Multiplies Δ. With 1, a best member survives with probability 1 - δ on i.i.d. points. Below
        1 nothing is proved; 0.1 is a practical setting.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.3), al.Flip(0.1))
    >>> C = al.Thresholds().discretize(20)
    >>> run = al.run(al.iwal, C, problem, n=50, rule=al.LossWeighting(scale=0.1))
    >>> len(C), len(run.V)
    (21, 5)
    """

    loss: Loss | None = None
    delta: float = 0.05
    scale: float = 1.0

    def __post_init__(self) -> None:
        fraction(self.delta, "delta (δ)")
        real(self.scale, "scale", 0)

    def _start(self, C: Learner, rng: np.random.Generator) -> _LossWeighted:
        return _LossWeighted(self, need_finite(C, "LossWeighting"))


class _LossWeighted:
    def __init__(self, rule: LossWeighting, C: Finite) -> None:
        self.rule, self.V, self.size, self.sums = rule, C, len(C), np.zeros(len(C))
        self.moved = False  # the slack only grows, so V can shrink only after a label

    def chance(self, x: Floats, m: int) -> float:
        if len(self.V) == 1:
            raise Stop(Reason.AGREEMENT)
        if self.moved:
            log = math.log(2 * m * (m + 1) * self.size**2 / self.rule.delta)
            kept = self.sums <= self.sums.min() + self.rule.scale * math.sqrt(8 * m * log)
            if not kept.all():
                self.V, self.sums = self.V.keep(self.V.alive[kept]), self.sums[kept]
        self.moved, self.z = False, self.V._predictions.scores(self.V.alive, x)
        if self.rule.loss is None:
            return float(0 < np.count_nonzero(self.z >= 0) < len(self.z))
        losses = np.array([self.losses(y) for y in (-1, 1)], float)
        least, most = losses.min(axis=1), losses.max(axis=1)
        if not 0 <= least.min() <= most.max() <= 1:
            raise ValueError(
                f"The loss must lie in [0, 1], but reaches {least.min()} to {most.max()}."
            )
        return float((most - least).max())

    def losses(self, y: int) -> Floats:
        return self.rule.loss(self.z, y) if self.rule.loss else 1.0 * ((self.z >= 0) != (y > 0))

    def add(self, x: Floats, y: int, weight: float) -> None:
        self.sums, self.moved = self.sums + weight * np.asarray(self.losses(y)), True

    def step(self) -> Step:
        return Step(self.V, self.V.classifiers[int(self.V.alive[middle_best(-self.sums)])])


@dataclass(frozen=True)
class Bootstrap:
    """A rule for `iwal` on any class or estimator: ask where a committee disagrees.

    It buys `initial` labels, and trains a fixed committee on resamples of them. After that p is 1
    where the committee disagrees and `p_min` elsewhere. The floor keeps every weighted error
    unbiased; no saving beyond it is promised.

    Parameters
    ----------
    initial : int, default 50
        How many labels to buy before the committee is trained.
    committee : int, default 10
        Its number of members, at least 2.
    p_min : float, default 0.1
        The chance of buying a label on which they all agree.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.3), al.Flip(0.1))
    >>> rule = al.Bootstrap(initial=20, p_min=0.25)
    >>> run = al.run(al.iwal, al.Thresholds(), problem, n=30, rule=rule)
    >>> float(run.weights.max())
    4.0
    """

    initial: int = 50
    committee: int = 10
    p_min: float = 0.1

    def __post_init__(self) -> None:
        vars(self).update(
            initial=whole(self.initial, "initial", 1),
            committee=whole(self.committee, "committee", 2),
        )
        real(self.p_min, "p_min", 1e-9, 1)

    def _start(self, C: Learner, rng: np.random.Generator) -> _Committee:
        return _Committee(self, C, rng)


class _Committee(MistakeCounts):
    def __init__(self, rule: Bootstrap, C: Learner, rng: np.random.Generator) -> None:
        super().__init__(C)
        self.rule, self.rng = rule, rng
        self.members: list[Classifier] = []

    def chance(self, x: Floats, m: int) -> float:
        if m < self.rule.initial:
            return 1.0
        if not self.members:
            X, y, _ = self.examples
            resamples = self.rng.integers(m, size=(self.rule.committee, m))
            self.members = [self.V.erm(X[rows], y[rows]) for rows in resamples]
        first, *others = self.members
        label = predict(first, x[None])
        return 1.0 if any(predict(h, x[None]) != label for h in others) else self.rule.p_min

    def step(self) -> Step:
        return Step(self.V, fit=self.fit())
