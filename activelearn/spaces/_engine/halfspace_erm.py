"""Exact empirical risk minimisation over halfspaces, which is NP-hard in general."""

import numpy as np
import scipy

import activelearn._limits as limits
from activelearn._arrays import Floats, Labels, Mask, signs
from activelearn.spaces._engine.halfplane_erm import best_halfplane_labels
from activelearn.spaces._engine.line_erm import best_on_line
from activelearn.spaces._engine.separation import Coordinates, separate

JOB = "Exact ERM over halfspaces"


def best_halfspace_labels(X: Floats, gain: Floats, affine: bool) -> Labels:
    """The labelling of distinct rows, by a halfspace, that maximises Σ gain·h(x)."""
    if X.shape[1] > 2:
        return _by_conflicts(X, gain, Coordinates.around(X, affine))
    if X.shape[1] == 1 and affine:  # the rows come sorted
        rays = (sign * best_on_line(sign * gain, changes=1) for sign in (1, -1))
        return max(rays, key=lambda labels: float(gain @ labels))
    return best_halfplane_labels(X, gain, affine)


def _by_conflicts(X: Floats, gain: Floats, coordinates: Coordinates) -> Labels:
    """Give up the cheapest examples that meet every conflict, a set no halfspace fits.

    Conflicts are collected as they are met. When the examples that remain can be fitted, no
    cheaper choice exists, since even the conflicts seen so far rule it out.
    """
    limits.SPACE_ERM.allow(len(X), JOB, limits.GRID)
    live = (gain != 0) & (coordinates.affine | X.any(axis=1))
    rows, slack = coordinates.rows(X[live], signs(gain[live] > 0))
    costs = np.abs(gain[live])
    conflicts: list[Mask] = []
    kept = np.ones(len(rows), dtype=bool)
    searched = 0
    while True:
        known = len(conflicts)
        normal = np.linspace(1, 2, rows.shape[1]) ** 0.5
        while kept.any():
            found, support = separate(rows[kept], slack[kept])
            if found is not None:
                normal = found
                break
            members = np.flatnonzero(kept)[support]
            conflicts.append(np.isin(np.arange(len(rows)), members))
            kept[members[costs[members].argmin()]] = False
        if len(conflicts) == known:
            w, b = coordinates.plane(normal)
            return signs(X @ w + b >= 0)
        limits.CONFLICTS.allow(len(conflicts), JOB, limits.GRID)
        searched += len(conflicts)
        limits.CONFLICT_SEARCH.allow(searched, JOB, limits.GRID)
        cheapest = scipy.optimize.milp(
            _scaled(costs, conflicts),
            integrality=np.ones(len(rows), dtype=np.int64),
            bounds=scipy.optimize.Bounds(0, 1),
            constraints=scipy.optimize.LinearConstraint(np.array(conflicts, dtype=float), lb=1),
            options={"mip_rel_gap": 0, "node_limit": 200},
        )
        if cheapest.x is None or not cheapest.success:
            raise ValueError(f"{JOB} is out of reach: too many labels conflict. {limits.GRID}")
        kept = cheapest.x < 0.5


def _scaled(costs: Floats, conflicts: list[Mask]) -> Floats:
    """Costs with the same cheapest choice, in a range that suits HiGHS's absolute tolerances.

    Every choice pays for the dearest conflict, and the best pays no more than that for each.
    """
    dearest = max(costs[members].min() for members in conflicts)
    capped: Floats = np.minimum(costs, float(dearest) * (len(conflicts) + 1))
    if capped.max() / 2**24 <= capped.min() and not (capped % capped.min()).any():
        return capped / float(capped.min())  # whole numbers shorten its search
    return capped / float(dearest) * 2**24
