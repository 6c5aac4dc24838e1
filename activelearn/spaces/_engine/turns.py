"""Every halfplane but the empty one, as its edge turns about each of some points.

A halfplane can be slid until its edge meets a positive point, and then turned a little so that it
meets no other. Neither changes a label.
"""

from typing import NamedTuple

import numpy as np

from activelearn._arrays import Floats, Ints, Mask
from activelearn.spaces._engine.separation import Coordinates


class Turn(NamedTuple):
    """Half a turn about one point. Passing a row moves it to the other side."""

    rows: Ints
    """The other rows, in the order in which the edge passes them."""
    upper: Mask
    """On which side each starts."""
    apart: Mask
    """Whether the edge can stop after each. Points in line, but for rounding, move together."""


class Plane:
    """Some distinct rows of one or two features, in coordinates from -1 to 1."""

    def __init__(self, X: Floats, affine: bool) -> None:
        coordinates = Coordinates.around(X, affine)
        self.points = np.zeros((len(X), 2))
        self.points[:, : X.shape[1]] = (X - coordinates.centre) / coordinates.scale
        self.pivots = self.points if affine else np.zeros((1, 2))
        self._error = 4 * coordinates.rows(X)[1].max()

    def turn(self, pivot: Floats) -> Turn:
        """The turn about one of the pivots."""
        lengths = np.hypot(*(offsets := self.points - pivot).T)
        rows = np.flatnonzero(lengths > 0)
        angles = np.arctan2(offsets[rows, 1], offsets[rows, 0]) % (2 * np.pi)
        upper = angles < np.pi
        angles -= np.pi * ~upper
        order = angles.argsort()
        rows, upper, angles = rows[order], upper[order], angles[order]
        blur = self._error / lengths[rows]
        apart = np.diff(angles, append=angles[:1] + np.pi) > blur + np.roll(blur, -1)
        return Turn(rows, upper, apart)
