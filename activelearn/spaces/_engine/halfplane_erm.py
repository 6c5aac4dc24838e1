"""Exact empirical risk minimisation over halfplanes, by turning an edge about a few points."""

import numpy as np

import activelearn._limits as limits
from activelearn._arrays import Floats, Ints, Labels, Mask, chunks, signs
from activelearn.spaces._engine.turns import Plane, Turn

JOB = "Exact ERM over halfplanes"
SECTORS = 16  # into which the directions are first cut
FEWEST_TURNS = 150  # that a search among many points costs
PER_TURN = 4  # sectors that can be bounded in the time of one turn


def best_halfplane_labels(X: Floats, gain: Floats, affine: bool) -> Labels:
    """The labelling of distinct rows, by a halfplane, that maximises Σ gain·h(x)."""
    plane = Plane(X, affine)
    best, winner = 0.0 if affine else -np.inf, np.zeros(len(X), dtype=bool)
    for pivot in plane.pivots[_contenders(plane, gain) if affine else ...]:
        total, positive = _best_of(plane.turn(pivot), gain)
        if total > best:
            best, winner = total, positive
    return signs(winner)


def _best_of(turn: Turn, gain: Floats) -> tuple[float, Mask]:
    rows, upper, apart = turn
    positive = np.ones(len(gain), dtype=bool)
    if len(rows):
        above = gain[rows] @ upper - (gain[rows] * signs(upper)).cumsum()
        sides = np.where(apart, [above, gain[rows].sum() - above], -np.inf)
        side, passed = np.unravel_index(sides.argmax(), sides.shape)
        positive[rows] = upper ^ (np.arange(len(rows)) <= passed) ^ bool(side)
    return float(gain @ positive), positive


def _contenders(plane: Plane, gain: Floats) -> Ints:
    """Rows that include every pivot of a best halfplane, by branch and bound on its direction."""
    m, rounding = len(gain), 1e-12 * np.abs(gain).sum()
    rows, reached, turns = np.arange(m), 0.0, 0.0
    slack = np.pi / SECTORS
    angles = 2 * slack * np.arange(SECTORS)
    limits.PLANE_ERM.allow(min(m, FEWEST_TURNS) * m, JOB, limits.GRID)
    while slack * m > 0.5:  # the bins of `_bounds` get no finer
        cost = len(angles) / PER_TURN + 1
        if 2 * cost > len(rows) or turns + cost > m / 6:  # the turns that are left cost less
            break
        turns += cost
        limits.PLANE_ERM.allow((turns + min(2 * cost, len(rows))) * m, JOB, limits.GRID)
        by_row, by_angle = np.full(len(rows), -np.inf), np.empty(len(angles))
        for part in chunks(len(angles), 64 * m):
            bounds = _bounds(plane.points, gain, rows, angles[part], slack)
            by_row, by_angle[part] = np.maximum(by_row, bounds.max(axis=0)), bounds.max(axis=1)
        promising = plane.points[rows[by_row.argmax()]]
        reached = max(reached, _best_of(plane.turn(promising), gain)[0])
        rows, slack = rows[by_row >= reached - rounding], slack / 2
        angles = np.add.outer(angles[by_angle >= reached - rounding], [-slack, slack]).ravel()
    limits.PLANE_ERM.allow((turns + len(rows)) * m, JOB, limits.GRID)
    return rows


def _bounds(points: Floats, gain: Floats, rows: Ints, angles: Floats, slack: float) -> Floats:
    """The most gain of a halfplane with its edge on each row and its normal near each angle.

    A point's height along the normal is known to within `slack` times its length. It counts as
    positive if it may be above the edge and gains, or must be above it and loses.
    """
    heights = np.column_stack([np.cos(angles), np.sin(angles)]) @ points.T
    reach = slack * np.hypot(*points.T) + 1e-12
    bins = min(int(8 / slack), 4 * len(gain))

    def binned(height: Floats) -> Ints:
        places = ((height + 2) * (bins / 4)).astype(np.int64)  # no height is beyond ±2
        return places + (bins + 1) * np.arange(len(angles))[:, None]

    def from_each_bin(places: Ints, weights: Floats) -> Floats:
        sums = np.bincount(places.ravel(), np.tile(weights, len(angles)), len(angles) * (bins + 1))
        return sums.reshape(len(angles), -1)[:, ::-1].cumsum(axis=1)[:, ::-1].ravel()

    places = binned(heights + np.copysign(reach, gain))
    won, lost = (from_each_bin(places, part) for part in (gain.clip(min=0), gain.clip(max=0)))
    edges, reach = heights[:, rows], reach[rows]
    return won[binned(edges - reach)] + lost[binned(edges + reach) + 1]
