"""Halfspaces (linear separators), affine or through the origin."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from activelearn._arrays import Classifier, Floats, Labels
from activelearn._inputs import whole
from activelearn.classifiers import Halfspace
from activelearn.spaces._engine.cone import Cone
from activelearn.spaces._engine.halfspace_erm import best_halfspace_labels
from activelearn.spaces.parametric import Parametric
from activelearn.spaces.sauer import sauer


class Halfspaces(Parametric[Cone]):
    """All classifiers x ↦ +1 iff w·x + b ≥ 0: the linear separators.

    Parameters
    ----------
    dim : int
        The number of features of a point.
    affine : bool, default True
        Whether b is free, so that the VC dimension is dim + 1. With False, b = 0: every boundary
        passes through the origin, and the VC dimension is dim.

    See Also
    --------
    Halfspace : A member.
    VersionSpace : The methods of every class.

    Notes
    -----
    Labels are read as strict inequalities, y(w·x + b) > 0. For affine halfspaces that changes
    nothing. Through the origin, it leaves out the members that pass exactly through an example.

    Examples
    --------
    >>> V = al.Halfspaces(2).restrict([[0, 0], [2, 0], [0, 2], [3, 3]], [-1, -1, -1, +1])
    >>> V.agreed([[1, 1], [2, 2], [4, 4]])
    array([-1,  0,  1])
    """

    def __init__(self, dim: int, affine: bool = True) -> None:
        self.dim, self.affine = whole(dim, "dim", 1), bool(affine)
        self._scale_free = not self.affine

    @property
    def vc_dim(self) -> int:
        return self.dim + self.affine

    @property
    def is_empty(self) -> bool:
        return self._state.is_empty

    def _start(self) -> Cone:
        return Cone(np.empty((0, self.dim)), np.empty(0, dtype=np.int64), self.affine)

    def _absorb(self, state: Cone, X: Floats, y: Labels) -> Cone:
        return state.plus(X, y)

    def _agreed(self, X: Floats) -> Labels:
        # All say +1 just when x is a positive combination of the signed examples (Farkas' lemma).
        return self._state.agreed(X)

    def _pick(self) -> Halfspace:
        # From all the examples, so that the choice does not depend on what was forgotten.
        cone, (X, y) = self._state, self.examples
        if len(cone.y) < len(y):
            cone = self._absorb(self._start(), X, y)
        if not len(cone.y):
            return Halfspace(np.eye(1, self.dim)[0])
        for source in (cone, self._state):
            if (h := source.of_widest_margin()) and h in self:
                return h
        raise ValueError(
            "Examples with opposite labels are separated by no more than rounding error, so "
            "float64 cannot write down a halfspace between them. Centre or round the features."
        )

    def _in_class(self, h: Classifier) -> bool:
        if not isinstance(h, Halfspace) or h.dim != self.dim:
            return False
        X = self.examples[0]
        return self.affine or (h.b == 0 and any(h.w) and bool((X[X.any(axis=1)] @ h.w).all()))

    def _growth(self, m: int) -> int:
        return 2 * sauer(m - 1, self.vc_dim - 1) if m else 1

    def _best_labels(self, X: Floats, gain: Floats) -> Labels:
        return best_halfspace_labels(X, gain, self.affine)

    def _grid_size(self, steps: int) -> int:
        directions: int = (steps + 1) ** self.dim - (steps - 1) ** self.dim
        return directions * (steps + 1 if self.affine else 1)

    def _grid(self, ticks: Floats) -> Iterator[Classifier]:
        # Normals are the grid points on the surface of a cube; offsets sweep across the range.
        steps, low, high = len(ticks) - 1, ticks[0], ticks[-1]
        ends, values = (-steps, steps), range(-steps, steps + 1, 2)
        for face in range(self.dim):
            for normal in product(*[values[1:-1]] * face, ends, *[values] * (self.dim - face - 1)):
                w = np.array(normal) / (high - low)
                w /= np.linalg.norm(w)
                half = np.abs(w) @ (high - low) / 2
                offsets = np.linspace(-half, half, steps + 1) - w @ (low + high) / 2
                yield from (Halfspace(w, b) for b in (offsets if self.affine else [0]))

    def _arguments(self) -> str:
        return f"{self.dim}{'' if self.affine else ', affine=False'}"
