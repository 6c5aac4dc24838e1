"""Distributions of the unlabelled points."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from activelearn._arrays import Classifier, Floats, unit_rows
from activelearn._frames import Columns
from activelearn._inputs import as_table, as_weights, predict, whole
from activelearn.classifiers import Halfspace, Rectangle
from activelearn.data._engine.cube_distances import between_boxes, between_in_square
from activelearn.data._engine.measure import Measure, Partition
from activelearn.data._engine.patches import Patch, slab_of_cube, slab_of_sphere, unit_boxes
from activelearn.data._engine.sphere_distances import between_caps
from activelearn.spaces._engine.regions import BoundingBall, Region, Slab
from activelearn.spaces._engine.sought import Sought


class Marginal(Measure):
    """A distribution of points. One of your own needs only `dim` and `draw`.

    Subclass it and supply the first item; the others are for a continuous distribution on the
    line.

    `dim` and `draw(m, rng)`
        Enough to sample and to run algorithms. Errors, distances and masses are then each a
        Monte Carlo `Estimate`.
    `cdf(x)`
        Allows `Tsybakov` noise.
    `quantile(u)`
        Lets `binary_search` bisect more points than could be drawn and sorted.
    `cdf` and `quantile` together
        Make `Problem.error`, `distance` and `dis_mass` exact for the built-in shapes, and let
        `Problem.nu` and `Problem.best_in` find the best of them for a target outside the class.
    `between(lo, hi)`, with those two
        Keeps the digits of a mass far in the upper tail, where `cdf(hi) - cdf(lo)` rounds to 0.

    Attributes
    ----------
    dim : int
        The number of features of a point.

    See Also
    --------
    Uniform, Sphere, Discrete

    Notes
    -----
    On a marginal of your own CAL draws every point and cannot jump to DIS(V), so a long run ends at
    its `scan_cap`. A continuous `scipy.stats` distribution on the line needs no subclass, and lets
    CAL jump: pass it to `Problem` as it is.

    Examples
    --------
    The density 2x on [0, 1]:

    >>> import numpy as np
    >>> class Ramp(al.Marginal):
    ...     dim = 1
    ...
    ...     def draw(self, m, rng):
    ...         return self.quantile(rng.random((m, 1)))
    ...
    ...     def cdf(self, x):
    ...         return np.clip(x, 0, 1) ** 2
    ...
    ...     def quantile(self, u):
    ...         return np.sqrt(u)
    >>> al.distance(al.Threshold(0.5), al.Threshold(0.75), Ramp())
    0.3125
    """

    dim: int
    columns: Columns = None

    @abstractmethod
    def draw(self, m: int, rng: np.random.Generator) -> Floats:
        """m independent points.

        Parameters
        ----------
        m : int
            The number of points.
        rng : numpy.random.Generator
            The only source of randomness, so that a seed fixes a run.

        Returns
        -------
        ndarray of shape (m, dim)
            One row for each point, also on the line.
        """

    def cdf(self, x: Floats) -> Floats:
        """P(X ≤ x), for a continuous distribution on the line.

        Parameters
        ----------
        x : array-like
            Places on the line, of any shape. They may be infinite.

        Returns
        -------
        ndarray
            The probabilities, in the shape of x.
        """
        raise ValueError(f"{self!r} is not a continuous distribution on the line.")

    def quantile(self, u: Floats) -> Floats:
        """The smallest x with P(X ≤ x) ≥ u, for a distribution on the line.

        Parameters
        ----------
        u : ndarray
            Probabilities, of any shape. They may be 0 or 1.

        Returns
        -------
        ndarray
            The quantiles, in the shape of u.
        """
        raise ValueError(f"{self!r} is not a distribution on the line with known quantiles.")

    def between(self, lo: Any, hi: Any) -> Floats:
        """The mass from each lo to each hi, on the line.

        Parameters
        ----------
        lo, hi : array-like
            The ends, which broadcast together. They may be infinite.

        Returns
        -------
        ndarray
            `cdf(hi) - cdf(lo)`, which is negative where hi is the smaller.
        """
        return self.cdf(hi) - self.cdf(lo)

    @property
    def _is_line(self) -> bool:
        own = type(self)
        return self.dim == 1 and own.cdf != Marginal.cdf and own.quantile != Marginal.quantile


@dataclass(frozen=True)
class Uniform(Marginal):
    """The uniform distribution on the unit cube [0, 1]^dim.

    Parameters
    ----------
    dim : int, default 1
        The number of features of a point.

    Examples
    --------
    >>> square = al.Problem(al.Uniform(2), al.Rectangle([0, 0], [0.5, 0.5]))
    >>> square.error(al.Rectangle.empty(2))
    0.25
    """

    dim: int = 1
    _has_density = True

    def __post_init__(self) -> None:
        vars(self)["dim"] = whole(self.dim, "dim", 1)

    def draw(self, m: int, rng: np.random.Generator) -> Floats:
        return rng.random((m, self.dim))

    def cdf(self, x: Floats) -> Floats:
        return np.minimum(np.maximum(x, 0.0), 1.0)

    def quantile(self, u: Floats) -> Floats:
        return u

    def _distance(self, h: Classifier, g: Classifier) -> float:
        match h, g:
            case Rectangle(), Rectangle() if self.dim > 1:
                return between_boxes(h, g)
            case Halfspace(), Halfspace() if self.dim == 2:
                return between_in_square(h, g)
        return super()._distance(h, g)

    @property
    def _support(self) -> BoundingBall:
        return BoundingBall(np.full(self.dim, 0.5), self.dim**0.5 / 2)

    def _patch_around(self, region: Region) -> Patch | None:
        if isinstance(region, Slab):
            return slab_of_cube(region)
        return unit_boxes(self.cdf(region.lo), self.cdf(region.hi), ulps=1.5)


@dataclass(frozen=True)
class Sphere(Marginal):
    """The uniform distribution on the unit sphere in ℝ^dim.

    Two halfspaces through the origin disagree on a mass of their angle over π.

    Parameters
    ----------
    dim : int
        The number of features of a point, at least 2. `Sphere(2)` is the circle.

    Examples
    --------
    >>> h, g = al.Halfspace([1, 0, 0]), al.Halfspace([1, 1, 0])
    >>> round(al.distance(h, g, al.Sphere(3)), 6)
    0.25
    """

    dim: int
    _has_density = True

    def __post_init__(self) -> None:
        vars(self)["dim"] = whole(self.dim, "dim", 2)

    def draw(self, m: int, rng: np.random.Generator) -> Floats:
        return unit_rows(rng.standard_normal((m, self.dim)))

    def _distance(self, h: Classifier, g: Classifier) -> float:
        if isinstance(h, Halfspace) and isinstance(g, Halfspace):
            return between_caps(h, g)
        return super()._distance(h, g)

    @property
    def _support(self) -> BoundingBall:
        return BoundingBall(np.zeros(self.dim), 1.0)

    def _patch_around(self, region: Region) -> Patch | None:
        return slab_of_sphere(region) if isinstance(region, Slab) else None


class Discrete(Marginal):
    """A distribution on finitely many points.

    Errors and distances under it are sums, so they are exact for any classifier.

    Parameters
    ----------
    points : array-like of shape (m, dim)
        The atoms, as a list, an array or a data frame. Those of weight 0 are dropped.
    weights : array-like of shape (m,), optional
        The chances are proportional to these, and equal by default.

    Attributes
    ----------
    masses : ndarray
        The chance of each row of the attribute `points`. They add up to 1.

    Examples
    --------
    >>> marginal = al.Discrete([0.1, 0.5, 0.9], weights=[1, 2, 1])
    >>> marginal.masses
    array([0.25, 0.5 , 0.25])
    >>> al.distance(al.Threshold(0.3), al.Threshold(0.7), marginal)
    0.5
    """

    def __init__(self, points: Any, weights: Any = None) -> None:
        atoms, self.columns, _ = as_table(points)
        masses = as_weights(weights, len(atoms))
        if not masses.any():
            raise ValueError("A discrete marginal needs a point of positive weight.")
        self.points, self.masses = atoms[masses > 0], masses[masses > 0] / masses.sum()
        self.points.flags.writeable = self.masses.flags.writeable = False
        self.dim, self._atoms = atoms.shape[1], Partition(self.points, self.masses)

    def __repr__(self) -> str:
        return f"<Discrete: {len(self.points)} points in dimension {self.dim}>"

    def draw(self, m: int, rng: np.random.Generator) -> Floats:
        atoms = self.masses.cumsum()[:-1].searchsorted(rng.random(m), "right")
        return np.asarray(self.points[atoms])

    def quantile(self, u: Floats) -> Floats:
        order = self.points[:, 0].argsort()
        return np.asarray(self.points[order[self.masses[order].cumsum()[:-1].searchsorted(u)], 0])

    def _distance(self, h: Classifier, g: Classifier) -> float:
        return float(self.masses @ (predict(h, self.points) != predict(g, self.points)))

    def _mean(self, loss: Callable[[Floats], Floats], *shapes: Classifier) -> float:
        return float(self.masses @ loss(self.points))

    def _partition(self, V: object, *others: Classifier) -> Partition | None:
        return self._atoms

    def _patch(self, sought: Sought) -> Patch:
        masses = self.masses * sought.holds(self.points)
        return Patch(float(masses.sum()), lambda m, rng: Discrete(self.points, masses).draw(m, rng))
