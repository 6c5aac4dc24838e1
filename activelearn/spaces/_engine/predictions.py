"""The predictions of a list of classifiers, computed for many of them at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

import activelearn._limits as limits
from activelearn._arrays import Classifier, Floats, Ints, Mask, chunks
from activelearn._inputs import predict
from activelearn.classifiers import Halfspace, Pieces, Rectangle, pieces_of


class Predictions:
    """Any classifiers, called one by one. `alive` lists the positions of those to consult."""

    def __init__(self, classifiers: Sequence[Classifier]) -> None:
        self.classifiers = classifiers

    def matrix(self, alive: Ints, X: Floats) -> Mask:
        """Entry (i, j) says whether classifier alive[i] calls row j positive."""
        rows = [predict(self.classifiers[i], X) > 0 for i in alive]
        return np.array(rows, dtype=bool).reshape(len(alive), len(X))

    def scores(self, alive: Ints, x: Floats) -> Floats:
        """Each classifier's prediction at one point: w·x + b for halfspaces, and otherwise ±1."""
        return np.where(self.matrix(alive, x[None])[:, 0], 1.0, -1.0)

    def positives(self, alive: Ints, X: Floats) -> Ints:
        """How many of the classifiers call each row positive."""
        counts = np.zeros(len(X), dtype=np.int64)
        for part in chunks(len(alive), len(X)):
            counts += self.matrix(alive[part], X).sum(axis=0)
        return counts

    def totals(self, alive: Ints, X: Floats, values: Floats) -> Floats:
        """For each classifier, the sum of `values` (one row per point) where it is positive."""
        parts = chunks(len(alive), len(X))
        return np.concatenate([self.matrix(alive[part], X) @ values for part in parts])

    def cuts(self, alive: Ints) -> Floats | None:
        """On the line, the points between which no classifier changes, if they are known."""
        return None

    def kinds_of_point(self, alive: Ints, X: Floats, job: str) -> tuple[Ints, Ints]:
        """One row for each way in which the classifiers label a row; and each row's way."""
        # Columns are told apart by a random sum, which spares listing them all.
        top = 2 ** min(40, 52 - len(alive).bit_length())  # so that every sum is exact
        salt = np.random.default_rng(0).integers(top, size=len(alive)).astype(float)
        codes = np.zeros(len(X))
        for part in chunks(len(X), len(alive)):
            codes[part] = salt @ self.matrix(alive, X[part])
        _, rows, kind = np.unique(codes, return_index=True, return_inverse=True)
        most = limits.EDGE_TABLE.most // max(1, len(alive))
        limits.EDGE_TABLE.allow(len(alive) * len(rows), job, f"Use fewer classifiers, or m={most}.")
        return rows, kind

    @cached_property
    def kinds(self) -> set[type]:
        """The types of the classifiers."""
        return set(map(type, self.classifiers))


class LinePredictions(Predictions):
    """Unions of intervals, answered from their sorted ends without a matrix."""

    def __init__(self, classifiers: Sequence[Classifier], pieces: Sequence[Pieces]) -> None:
        super().__init__(classifiers)
        width = max(1, *map(len, pieces))
        padded = [(*own, *[(np.inf, np.inf)] * (width - len(own))) for own in pieces]
        self.starts, self.ends = np.array(padded).transpose(2, 0, 1).copy()

    def matrix(self, alive: Ints, X: Floats) -> Mask:
        x = X[:, 0]
        starts, ends = (table.take(alive, 0)[:, :, None] for table in (self.starts, self.ends))
        inside: Mask = (starts <= x) & (x <= ends)
        return inside[:, 0] if inside.shape[1] == 1 else np.asarray(inside.any(axis=1))

    def positives(self, alive: Ints, X: Floats) -> Ints:
        starts, ends = np.sort(self.starts[alive], axis=None), np.sort(self.ends[alive], axis=None)
        return starts.searchsorted(X[:, 0], "right") - ends.searchsorted(X[:, 0])

    def totals(self, alive: Ints, X: Floats, values: Floats) -> Floats:
        order = X[:, 0].argsort(kind="stable")
        x = X[order, 0]
        sums = np.concatenate([np.zeros((1, *values.shape[1:])), values[order].cumsum(axis=0)])
        after, before = (
            x.searchsorted(self.ends[alive], "right"),
            x.searchsorted(self.starts[alive]),
        )
        totals: Floats = (sums[after] - sums[before]).sum(axis=1)
        return totals

    def cuts(self, alive: Ints) -> Floats:
        ends = [self.starts[alive].ravel(), self.ends[alive].ravel(), [-np.inf, np.inf]]
        return np.unique(np.concatenate(ends))


class _HalfspacePredictions(Predictions):
    def __init__(self, classifiers: Sequence[Halfspace]) -> None:
        super().__init__(classifiers)
        self.w, self.b = np.array([h.w for h in classifiers]), np.array([h.b for h in classifiers])

    def matrix(self, alive: Ints, X: Floats) -> Mask:
        inside: Mask = self.w[alive] @ X.T >= -self.b[alive, None]
        return inside

    def scores(self, alive: Ints, x: Floats) -> Floats:
        products: Floats = self.w[alive] @ x + self.b[alive]
        return products


class _RectanglePredictions(Predictions):
    def __init__(self, classifiers: Sequence[Rectangle]) -> None:
        super().__init__(classifiers)
        self.lo, self.hi = np.array([(h.lo, h.hi) for h in classifiers]).transpose(1, 2, 0)

    def matrix(self, alive: Ints, X: Floats) -> Mask:
        inside = np.ones((len(alive), len(X)), dtype=bool)
        for column, lo, hi in zip(X.T.copy(), self.lo, self.hi, strict=True):
            inside &= (lo[alive, None] <= column) & (column <= hi[alive, None])
        return inside


def predictions_of(classifiers: Sequence[Classifier]) -> Predictions:
    """The fastest table that can hold these classifiers."""
    planes = [h for h in classifiers if isinstance(h, Halfspace)]
    if len(planes) == len(classifiers):
        return _HalfspacePredictions(planes)
    pieces = [own for h in classifiers if (own := pieces_of(h)) is not None]
    if len(pieces) == len(classifiers) and not planes:
        return LinePredictions(classifiers, pieces)
    boxes = [h for h in classifiers if isinstance(h, Rectangle)]
    return (
        _RectanglePredictions(boxes) if len(boxes) == len(classifiers) else Predictions(classifiers)
    )
