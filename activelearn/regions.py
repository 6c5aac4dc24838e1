"""Simple sets that contain a region of disagreement, and whose mass a marginal can compute."""

from dataclasses import dataclass

from activelearn.arrays import Floats


@dataclass(frozen=True)
class Boxes:
    """A union of closed boxes that overlap only at their edges; one row of corners each."""

    lo: Floats
    hi: Floats


@dataclass(frozen=True)
class Slab:
    """The points with lo ≤ w·x ≤ hi, for a unit vector w."""

    w: Floats
    lo: float
    hi: float


@dataclass(frozen=True)
class Enclosure:
    """A ball that contains every point that a marginal can produce."""

    centre: Floats
    radius: float


Region = Boxes | Slab
