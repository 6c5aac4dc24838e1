"""The exact test behind halfspaces: can a hyperplane separate these labelled points?

Write each example as the row y·(x, 1), or y·x through the origin. By Gordan's theorem either
some w has a positive product with every row, or some convex combination of the rows is zero.
One non-negative least-squares problem finds whichever exists, and the finding is then checked
coordinate by coordinate against the rounding error of that coordinate. So the answer does not
depend on units, and points that are collinear but for rounding count as collinear.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from activelearn._arrays import EPS, Floats, Ints, Labels, Mask

ARITHMETIC = 16 * EPS  # the relative error allowed to the solver
CLEAR = 1e3  # times the rounding error: a product whose sign is beyond doubt
MANY = 200  # examples, beyond which it pays to work on some of them at a time


@dataclass(frozen=True)
class Coordinates:
    """Coordinates in which some points are centred and have unit spread."""

    centre: Floats
    spread: Floats
    affine: bool

    @classmethod
    def around(cls, X: Floats, affine: bool) -> Coordinates:
        """The coordinates of at least one point."""
        middle = len(X) // 2
        centre = np.partition(X, middle, axis=0)[middle] if affine else np.zeros(X.shape[1])
        return cls(centre, np.abs(X - centre).max(axis=0), affine)

    @property
    def scale(self) -> Floats:
        """The unit of each column. In a constant column, any difference at all is huge."""
        return np.where(self.spread > 0, self.spread, 1e-100)

    def rows(self, X: Floats, y: Labels | int = 1) -> tuple[Floats, Floats]:
        """The examples as signed unit rows, and the rounding error of each entry."""
        dim, scale = X.shape[1], self.scale
        rows, slack = np.ones((len(X), dim + self.affine)), np.zeros((len(X), dim + self.affine))
        rows[:, :dim] = np.clip((X - self.centre) / scale, -1e150, 1e150)
        # Past the cap, rounding is no longer small beside the data: take the values as exact.
        slack[:, :dim] = np.minimum(EPS * np.abs(X), 2**-24 * self.spread) / scale
        slack += ARITHMETIC * np.abs(rows)
        lengths = _lengths(rows)
        return rows * (y / lengths)[:, None], slack / lengths[:, None]

    def plane(self, normal: Floats) -> tuple[Floats, float]:
        """The w and b, in the user's units, of a normal vector in these coordinates."""
        w = np.where(self.spread > 0, normal[: len(self.centre)] / self.scale, 0)
        return w, float(normal[-1] - w @ self.centre) if self.affine else 0.0


class Separation(NamedTuple):
    """A separating normal of largest margin, or None and rows that cannot all be satisfied."""

    normal: Floats | None
    support: Ints


def separate(rows: Floats, slack: Floats, guess: Floats | None = None) -> Separation:
    """Decide whether some w has rows·w > 0. Rows are declared inseparable only with a proof.

    A guess at w says which rows to try first, and changes nothing but the speed.

    >>> rows = np.array([[1.0, 0], [0, 1], [-1, 0]])
    >>> separate(rows, 1e-15 * abs(rows))
    Separation(normal=None, support=array([0, 2]))
    """
    scaled, units, lengths = rows, np.ones(rows.shape[1]), np.ones(len(rows))
    best, best_count = Separation(np.zeros(rows.shape[1]), np.arange(len(rows))), -1
    # Nearly always the first pass ends with a proof. Later ones are for badly scaled rows.
    for _ in range(3):
        shares = _nearest_to_origin(scaled, None if guess is None else -(rows @ guess))
        support = shares.nonzero()[0]
        weights = shares[support] / lengths[support]
        if _cancels(weights, rows[support], slack[support]):
            return Separation(None, support)
        normal = np.linalg.lstsq(scaled[support], np.ones(len(support)), rcond=EPS)[0] / units
        satisfied = rows @ normal > slack @ np.abs(normal)
        if satisfied.all():
            return Separation(normal, support)
        if satisfied.sum() > best_count:
            best, best_count = Separation(normal, support), int(satisfied.sum())
        # Ties leave rows in the combination whose tiny shares are only noise. Try without them.
        for noise in (1e-13, 1e-10, 1e-7, 1e-5, 1e-3):
            solid = shares[support] > noise
            few = support[solid]
            part, _, sizes = _in_units_of(weights[solid] @ slack[few], rows[few])
            if _cancels(_nearest_to_origin(part) / sizes, rows[few], slack[few]):
                return Separation(None, few)
        scaled, units, lengths = _in_units_of(weights @ slack[support], rows)
    return best


def clearly_positive(rows: Floats, slack: Floats, normals: Floats) -> Mask:
    """Which products of a row and a normal, or a column of normals, are far above rounding.

    Rows on which one normal is clearly positive have no proof of being inseparable.
    """
    positive: Mask = rows @ normals > slack @ (CLEAR * np.abs(normals))
    return positive


def _cancels(weights: Floats, rows: Floats, slack: Floats) -> bool:
    """Whether the combination is zero to within the error of each coordinate."""
    return bool((np.abs(weights @ rows) <= weights @ slack).all())


def _in_units_of(errors: Floats, rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Unit rows with each coordinate measured by its own error; the units; the old lengths."""
    units = np.where(errors > 0, errors / max(errors.max(), 1e-300), 1).clip(1e-100)
    lengths = _lengths(rows / units)
    return rows / units / lengths[:, None], units, lengths


def _nearest_to_origin(rows: Floats, promise: Floats | None = None) -> Floats:
    """Weights proportional to those of the shortest convex combination of the rows."""
    system = np.ones((rows.shape[1] + 1, len(rows)))
    system[1:] = rows.T
    goal = np.zeros(len(system))
    goal[0] = 1
    return nonnegative_solve(system, goal, promise)


def nonnegative_solve(system: Floats, goal: Floats, promise: Floats | None = None) -> Floats:
    """The x ≥ 0 that brings system·x closest to the goal.

    Few entries of x are positive. So of many columns it takes those of most promise, then those
    that would improve the fit, until none would.
    """
    height, width = system.shape
    few = 4 * height
    if width > max(MANY, 3 * few):
        used, last = np.empty(0, dtype=np.int64), np.inf
        gains = goal @ system if promise is None else promise
        while True:
            tried = np.union1d(used, gains.argpartition(-few)[-few:])
            part = _nnls(system[:, tried], goal)
            used, part = tried[part > 0], part[part > 0]
            miss = goal - system[:, used] @ part
            gains, noise = miss @ system, ARITHMETIC * (1 + part.sum())
            size, best = float(np.linalg.norm(miss)), gains.max() <= noise
            hidden = noise < size < 1e-5 and np.delete(gains, tried).max() > -CLEAR * noise
            if best and not hidden:
                x = np.zeros(width)
                x[used] = part
                return x
            if best or size >= last:
                break  # so near an exact fit that rounding hides the gains
            last = size
    return _nnls(system, goal)


def _nnls(system: Floats, goal: Floats) -> Floats:
    return scipy.optimize.nnls(system, goal, maxiter=100 * sum(system.shape))[0]


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.maximum(lengths, 1e-300)
