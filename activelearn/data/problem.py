"""A target distribution, whose error rates are known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.integrate import quad

from activelearn.arrays import Classifier, Floats, Labels, signs
from activelearn.data.distance import (
    check_dimension,
    distance,
    line_differences,
    monte_carlo_points,
)
from activelearn.data.marginals import Discrete, Marginal, as_marginal
from activelearn.data.noise import Flip
from activelearn.inexact import Estimate
from activelearn.inputs import as_points, predict, whole

MAX_SAMPLE_VALUES = 2 * 10**8

Noise = Flip | Callable[[Floats], Any] | None


def generators(seed: int) -> list[np.random.Generator]:
    """Independent sources of randomness for the points, the noise and the algorithm."""
    return np.random.default_rng(whole(seed, "seed")).spawn(3)


@dataclass(frozen=True, init=False)
class Problem:
    """The distribution of (X, Y): X from the marginal, and Y from the target and the noise.

    `noise` is None, `Flip(rate)`, or a function from an (m, dim) array to P(Y = +1 | x). With a
    function the labels come from it alone, and `target` must be a best member of your class.

    >>> from activelearn import Threshold, Uniform
    >>> problem = Problem(Uniform(), Threshold(0.5), noise=Flip(0.125))
    >>> problem.error(Threshold(0.75)), problem.excess(Threshold(0.75))
    (0.3125, 0.1875)
    """

    marginal: Marginal
    target: Classifier
    noise: Noise

    def __init__(self, marginal: Any, target: Classifier, noise: Noise = None) -> None:
        vars(self).update(marginal=as_marginal(marginal), target=target, noise=noise)
        check_dimension(target, self.marginal)
        if not (noise is None or isinstance(noise, Flip) or callable(noise)):
            raise TypeError(f"noise must be Flip(rate) or a function of x, not {noise!r}.")

    @property
    def dim(self) -> int:
        """The number of features of a point."""
        return self.marginal.dim

    def eta(self, X: Any) -> Floats:
        """η(x) = P(Y = +1 | x) at each point."""
        points = as_points(X, self.dim)
        if not callable(self.noise):
            return (self.noise or Flip(0)).eta(predict(self.target, points))
        eta = np.asarray(self.noise(points), dtype=float).ravel()
        if eta.size not in (1, len(points)) or not ((eta >= 0) & (eta <= 1)).all():
            raise ValueError("The noise function must give each point one probability in [0, 1].")
        return np.broadcast_to(eta, len(points))

    def draw(
        self, m: int, points: np.random.Generator, noise: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """m points, and for each a uniform coin that fixes its label."""
        if m * self.dim > MAX_SAMPLE_VALUES:
            raise ValueError(
                f"{m:,} points are more than can be held; the limit in dimension {self.dim} is "
                f"{MAX_SAMPLE_VALUES // self.dim:,}."
            )
        return self.marginal.draw(m, points), noise.random(m)

    def label(self, X: Floats, coins: Floats) -> Labels:
        """The labels that these coins give to these points."""
        return signs(coins < self.eta(X))

    def sample(self, m: int, seed: int = 0) -> tuple[Floats, Labels]:
        """m independent examples (X, y): those that `passive` sees with the same seed."""
        X, coins = self.draw(whole(m, "m"), *generators(seed)[:2])
        return X, self.label(X, coins)

    def error(self, h: Classifier) -> float:
        """er(h) = P(h(X) ≠ Y); an `Estimate` where there is no formula."""
        if callable(self.noise):
            return self._mean(lambda X, eta: 0.5 - predict(h, X) * (eta - 0.5), h, whole_line=True)
        return _plus(self.excess(h), 1, self.noise.rate if self.noise else 0)

    def excess(self, h: Classifier) -> float:
        """er(h) - er(target), computed directly so that tiny values keep their digits."""
        if callable(self.noise):
            return self._mean(
                lambda X, eta: (predict(self.target, X) - predict(h, X)) * (eta - 0.5), h
            )
        rate = self.noise.rate if self.noise else 0
        return _plus(distance(h, self.target, self.marginal), 1 - 2 * rate, 0)

    def _mean(
        self, loss: Callable[[Floats, Floats], Floats], h: Classifier, whole_line: bool = False
    ) -> float:
        """E loss(X, η(X)): a sum over atoms, an integral on the line, or else an estimate."""
        marginal = self.marginal
        check_dimension(h, marginal)
        if isinstance(marginal, Discrete):
            return float(marginal.masses @ loss(marginal.points, self.eta(marginal.points)))
        ranges = line_differences(h, self.target, marginal)
        if ranges is None:
            X = monte_carlo_points(marginal)
            return Estimate.mean(loss(X, self.eta(X)))
        if whole_line:
            cuts = np.concatenate([[0], ranges.ravel(), [1]])
            ranges = np.column_stack([cuts[:-1], cuts[1:]])
        return sum((self._integral(loss, a, b) for a, b in ranges if a < b), 0.0)

    def _integral(self, loss: Callable[[Floats, Floats], Floats], a: float, b: float) -> float:
        # η may jump, and quadrature can step over a narrow stripe. So integrate 1024 equal
        # parts side by side, which samples the range finely however smooth it looks.
        starts, width = np.linspace(a, b, 1024, endpoint=False, retstep=True)

        def height(share: float) -> float:
            X = self.marginal.quantile(starts + share * width)[:, None]
            return float(loss(X, self.eta(X)).mean())

        return float((b - a) * quad(height, 0, 1, epsabs=1e-12, limit=200, full_output=1)[0])


def _plus(value: float, factor: float, offset: float) -> float:
    if isinstance(value, Estimate):
        return Estimate(factor * value + offset, factor * value.stderr)
    return factor * value + offset
