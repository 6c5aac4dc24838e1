"""A target distribution, whose error rates are known."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import activelearn._limits as limits
from activelearn._arrays import Classifier, Floats, Labels, Learned, signs
from activelearn._frames import Columns, shared_columns
from activelearn._inputs import Seed, Use, as_points, column_names, generators, whole
from activelearn._progress import shows_progress
from activelearn._uncertainty import as_array, combined
from activelearn.data._engine.best import UNDECIDED, best_member, errors_one_by_one
from activelearn.data._engine.gains import gains_of
from activelearn.data._engine.matching import check_dimension, class_on
from activelearn.data._engine.noise_model import NoiseFunction, NoiseModel
from activelearn.data._engine.scipy_laws import as_marginal
from activelearn.data.marginals import Marginal
from activelearn.data.noise import Flip, Tsybakov
from activelearn.inexact import Estimate
from activelearn.spaces._engine.adoption import need_real
from activelearn.spaces._engine.pruning import groups_of
from activelearn.spaces.finite import Finite

Noise = Flip | Tsybakov | Callable[[Floats], Any] | None


@dataclass(frozen=True, init=False)
class Problem:
    """The distribution of (X, Y), with error rates that are known.

    X comes from the marginal, and Y from the target and the noise.

    Parameters
    ----------
    marginal : Marginal or scipy.stats distribution
        The distribution of X. One from SciPy is continuous and on the line, or multivariate.
    target : callable
        The classifier that gives the labels before any noise.
    noise : Flip, Tsybakov or callable, optional
        None by default. A function maps an (m, dim) array to P(Y = +1 | x). With one the labels
        come from it alone, and `target` is only the classifier that `excess` compares with.

    See Also
    --------
    Pool : Your own rows in place of a distribution.

    Notes
    -----
    Errors are exact where `distance` is. Under a noise function they are exact on a discrete
    marginal, and found by quadrature for shapes on the line. Elsewhere each is an `Estimate`.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.5), noise=al.Flip(0.125))
    >>> problem.error(al.Threshold(0.75)), problem.excess(al.Threshold(0.75))
    (0.3125, 0.1875)
    """

    marginal: Marginal
    target: Classifier
    noise: Noise
    _noise: NoiseModel = field(repr=False, compare=False)

    def __init__(self, marginal: Any, target: Classifier, noise: Noise = None) -> None:
        model = NoiseFunction(noise) if callable(noise) else Flip(0.0) if noise is None else noise
        if not isinstance(model, NoiseModel):
            raise TypeError(f"noise must be Flip(rate), Tsybakov(kappa) or a function: {noise!r}.")
        vars(self).update(marginal=as_marginal(marginal), target=target, noise=noise, _noise=model)
        check_dimension(target, self.marginal)
        model._check(self)

    @property
    def dim(self) -> int:
        """The number of features of a point."""
        return self.marginal.dim

    @property
    def flip_rate(self) -> float | None:
        """The chance of a wrong label, where that is the same at every point; otherwise None."""
        return self._noise._flip_rate

    @property
    def columns(self) -> Columns:
        """The names of the features, if the marginal or the target came from a frame."""
        return self.marginal.columns or column_names(self.target)

    def eta(self, X: Any) -> Floats:
        """η(x) = P(Y = +1 | x) at each point.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.

        Returns
        -------
        ndarray of shape (m,)
            The probabilities, which are 0 or 1 without noise.
        """
        return self._noise._eta(self, as_points(X, self.dim, self.columns))

    @shows_progress
    def sample(self, m: int, seed: Seed = 0) -> tuple[Floats, Labels]:
        """m independent examples: those that `passive` sees with the same seed.

        Parameters
        ----------
        m : int
            The number of examples.
        seed : int, Generator or None, default 0
            Anything that `numpy.random.default_rng` takes.

        Returns
        -------
        X : ndarray of shape (m, dim)
            The points.
        y : ndarray of int, shape (m,)
            Their labels, ±1.

        Examples
        --------
        >>> X, y = al.Problem(al.Uniform(), al.Threshold(0.5)).sample(100, seed=1)
        >>> X.shape, y.shape
        ((100, 1), (100,))
        """
        X, coins = self._draw(whole(m, "m"), *generators(seed, [Use.POINTS, Use.NOISE]))
        return X, self._label(X, coins)

    @shows_progress
    def error(self, h: Classifier) -> float:
        """The error rate er(h) = P(h(X) ≠ Y).

        Parameters
        ----------
        h : callable
            A classifier: it maps an (m, dim) array to m labels.

        Returns
        -------
        float
            An `Estimate` where there is no formula.

        Examples
        --------
        >>> al.Problem(al.Uniform(), al.Threshold(0.5)).error(al.Interval(0.5, 0.75))
        0.25
        """
        check_dimension(h, self.marginal)
        return self._noise._error(self, h)

    @shows_progress
    def excess(self, h: Classifier, C: Any = None) -> float:
        """er(h) - er(target), or with a class C the excess error er(h) - ν.

        The second is the lecture's. The two agree when the target is a best member of C.

        Parameters
        ----------
        h : callable
            A classifier: it maps an (m, dim) array to m labels.
        C : VersionSpace, optional
            The class with whose best member to compare h, in place of the target.

        Returns
        -------
        float
            An `Estimate` where there is no formula. Tiny values keep their digits.

        Examples
        --------
        >>> problem = al.Problem(al.Uniform(), al.Interval(0.25, 0.875))
        >>> h = al.Threshold(0.5)
        >>> problem.excess(h), problem.excess(h, al.Thresholds())
        (0.375, 0.25)
        """
        check_dimension(h, self.marginal)
        shared_columns(column_names(h), self.columns)
        best, doubt = (self.target, 0.0) if C is None else best_member(self, C)
        return combined(1, self._noise._behind(self, h, best), doubt)

    @shows_progress
    def nu(self, C: Any) -> float:
        """ν, the least error rate in the class C.

        Parameters
        ----------
        C : VersionSpace
            The class, or a version space.

        Returns
        -------
        float
            An `Estimate` if the members' errors are.

        Raises
        ------
        ValueError
            If the best member of an infinite class is unknown; see `best_in`.

        Examples
        --------
        >>> al.Problem(al.Uniform(), al.Interval(0.25, 0.875)).nu(al.Thresholds())
        0.125
        """
        best, doubt = best_member(self, C)
        return combined(1, self.error(best), doubt)

    @shows_progress
    def best_in(self, C: Any) -> Learned:
        """A member of C with the least error rate.

        That is the target, if a built-in class holds it and the noise is not a function. The case
        in which the Bayes classifier may lie outside C is solved for finite classes, for a discrete
        marginal, and for shapes on the line under a marginal with `cdf` and `quantile`.

        Parameters
        ----------
        C : VersionSpace
            The class, or a version space.

        Returns
        -------
        callable
            A best member.

        Raises
        ------
        ValueError
            In other cases, and if the members' errors are estimates that are too close to decide.

        Examples
        --------
        >>> problem = al.Problem(al.Uniform(), al.Interval(0.25, 0.875))
        >>> round(problem.best_in(al.Thresholds()).z, 6)
        0.25
        """
        best, doubt = best_member(self, C)
        if isinstance(doubt, Estimate):
            raise ValueError(UNDECIDED)
        return best if best is self.target else need_real(best)

    @shows_progress
    def errors(self, C: Finite) -> Floats:
        """The error rate of each member of a finite class.

        Parameters
        ----------
        C : Finite
            The class, or a version space.

        Returns
        -------
        ndarray of shape (len(C),)
            In the order of `list(C)`. If any is an `Estimate`, it is an array of objects, so
            that they stay marked.

        Examples
        --------
        >>> al.Problem(al.Uniform(), al.Threshold(0.5)).errors(al.Thresholds().discretize(4))
        array([0.5 , 0.25, 0.  , 0.25, 0.5 ])
        """
        if (exact := gains_of(self, class_on(C, self.marginal))) is None:
            return as_array(errors_one_by_one(C, self))
        all_negative = float(exact.masses @ exact.eta)
        return np.clip(all_negative - groups_of(C, exact.X).totals(exact.gain), 0, 1)

    def _draw(
        self, m: int, points: np.random.Generator, noise: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """m points, and for each a uniform coin that fixes its label."""
        limits.MEMORY.allow(m * (self.dim + 6), f"A sample of {m:,} points", limits.FEWER)
        return self.marginal.draw(m, points), noise.random(m)

    def _label(self, X: Floats, coins: Floats) -> Labels:
        """The labels that these coins give to these points."""
        return signs(coins < self._noise._eta(self, X))
