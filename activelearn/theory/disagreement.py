"""The ball B(f, r) and the disagreement coefficient."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from activelearn._arrays import Classifier, Mask
from activelearn._inputs import Seed, as_points, as_seed, real
from activelearn._progress import shows_progress
from activelearn._uncertainty import at_most
from activelearn.data.distance import distance
from activelearn.data.problem import Problem
from activelearn.spaces.version_space import VersionSpace
from activelearn.theory._engine.arguments import space_for
from activelearn.theory._engine.radii import Radii, padded_radius, radii_of
from activelearn.theory._engine.sizes import diameter_near


@dataclass(frozen=True)
class Ball:
    """B(f, r): the members of C within distance r of the problem's target.

    `ball` makes one. `h in B` tests membership, and raises `ValueError` where it cannot be decided.

    Attributes
    ----------
    C : version space
        The class.
    problem : Problem
        The marginal P and the target f.
    r : float
        The radius.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.5))
    >>> B = al.ball(al.Thresholds(), problem, 0.125)
    >>> B.mass, B.diameter, al.Threshold(0.6) in B
    (0.25, 0.25, True)
    """

    C: VersionSpace
    problem: Problem
    r: float
    _radii: Radii = field(repr=False, compare=False)

    def __contains__(self, h: Classifier) -> bool:
        if h not in self.C or (near := self._is_near(h)) is False:
            return False
        if not self.C._knows_members:
            raise ValueError(
                f"{self.C!r} cannot tell whether {h!r} is a member. If you know that it is, "
                "compare distance(h, target, marginal) with r."
            )
        if near is None:
            raise ValueError(
                f"The distance of {h!r} is an estimate, too close to r to decide this."
            )
        return True

    def _is_near(self, h: Classifier) -> bool | None:
        f = self.problem.target
        return h is f or at_most(distance(h, f, self.problem.marginal), padded_radius(self.r))

    def with_radius(self, r: float) -> Ball:
        """The ball of another radius around the same target, at no further cost.

        Parameters
        ----------
        r : float
            The new radius, at least 0.

        Returns
        -------
        Ball
            B(f, r).
        """
        return replace(self, r=real(r, "r", 0))

    @shows_progress
    def disagrees(self, X: Any) -> Mask:
        """Which points lie in DIS(B(f, r)); where `mass` is an estimate, it may miss some.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points.

        Returns
        -------
        ndarray of bool, of shape (m,)
            True where two members of the ball disagree.
        """
        points = as_points(X, self.problem.dim, self.C.column_names)
        return self._radii.of(points) <= padded_radius(self.r)

    @property
    def mass(self) -> float:
        """P(DIS(B(f, r))), exact in the same cases as `disagreement_coefficient`."""
        return self._radii.mass(self.r)

    @property
    @shows_progress
    def diameter(self) -> float:
        """diam(B(f, r)), which is at most 2r. Without a formula, an `Estimate` biased low."""
        known = self._radii.diameter(self.r)
        return diameter_near(self.C, self.problem, self._is_near) if known is None else known


@shows_progress
def ball(C: Any, problem: Problem, r: float, seed: Seed = 0) -> Ball:
    """B(f, r) = {h ∈ C : P(h(X) ≠ f(X)) ≤ r}, where f is the problem's target.

    Parameters
    ----------
    C : hypothesis class
        The class, or any version space.
    problem : Problem
        The marginal P and the target f.
    r : float
        The radius, at least 0.
    seed : int or anything that `numpy.random.default_rng` takes, default 0
        Fixes the random draws, where the ball's measures are estimates.

    Returns
    -------
    Ball
        The ball, with its region of disagreement, that region's mass, and its diameter.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.5))
    >>> B = al.ball(al.Thresholds(), problem, 0.125)
    >>> B.disagrees([0.3, 0.4]).tolist(), B.mass, B.with_radius(0.25).mass
    ([False, True], 0.25, 0.5)
    """
    space, r = space_for(C, problem), real(r, "r", 0)
    return Ball(space, problem, r, radii_of(space, problem, as_seed(seed)))


@shows_progress
def disagreement_coefficient(C: Any, problem: Problem, r0: float = 0, seed: Seed = 0) -> float:
    """θ_f(r₀), the supremum over r > r₀ of P(DIS(B(f, r)))/r, for the problem's target f.

    It says how much of the space is in doubt among the classifiers near f, for their distance.
    The smaller it is, the fewer labels CAL needs.

    Parameters
    ----------
    C : hypothesis class
        The class, or any version space.
    problem : Problem
        The marginal P and the target f.
    r0 : float, default 0
        Only radii above this count.
    seed : int or anything that `numpy.random.default_rng` takes, default 0
        Fixes the random draws, where the result is an estimate.

    Returns
    -------
    float or Estimate
        The coefficient, which may be infinite.

    Notes
    -----
    It is exact for finite classes of shapes on the line, and for the built-in classes on a
    discrete marginal. For a whole class that holds the target, it is also exact for thresholds
    and unions of intervals under a continuous marginal with `cdf` and `quantile`, and for
    halfspaces through the origin on the sphere. Elsewhere it is an `Estimate` from some members of
    the class. That is biased low, by a factor which its standard error does not include and which
    is large where θ is: use it as a lower bound.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Interval(0.5, 0.625))
    >>> al.disagreement_coefficient(al.Intervals(), problem)
    8.0
    """
    r0 = real(r0, "r0", 0)
    theta = ball(C, problem, r0, seed)._radii.theta(r0)
    return float(theta) if isinstance(theta, np.floating) else theta
