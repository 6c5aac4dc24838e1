"""Label noise. Each model gives η(x) = P(Y = +1 | x)."""

from dataclasses import dataclass

import numpy as np

from activelearn.arrays import Floats, Labels
from activelearn.inputs import real


@dataclass(frozen=True)
class Flip:
    """Each label is the target's, flipped with probability `rate`, at most 1/2.

    >>> Flip(0.1).eta(np.array([1, -1]))
    array([0.9, 0.1])
    """

    rate: float

    def __post_init__(self) -> None:
        real(self.rate, "rate", 0, 0.5)

    def eta(self, clean: Labels) -> Floats:
        """P(Y = +1) at points to which the target gives these labels."""
        return np.where(clean > 0, 1.0 - self.rate, self.rate)
