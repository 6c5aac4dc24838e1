"""Turn what users pass into clean arrays and numbers, or say what is wrong with it."""

import math
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from activelearn._arrays import Classifier, Floats, Labels, Mask, chunks, signs
from activelearn._frames import VECTORS, Columns, Unpacked, positions, unpack

type Seed = (
    ArrayLike | np.random.SeedSequence | np.random.BitGenerator | np.random.Generator
    | np.random.RandomState | None
)  # fmt: skip
Names = tuple[Any, Any]  # what the user calls the labels -1 and +1


class Use(IntEnum):
    """What a seed drives. A saved session depends on these numbers."""

    POINTS = 0
    NOISE = 1
    ALGORITHM = 2
    AUDIT = 3


RUN = Use.POINTS, Use.NOISE, Use.ALGORITHM


class Trusted(ABC):
    """A classifier of the package's own, whose answers need no check."""

    @property
    @abstractmethod
    def dim(self) -> int: ...

    @abstractmethod
    def holds(self, X: Floats) -> Mask:
        """Which rows are positive.

        Parameters
        ----------
        X : ndarray of shape (m, dim)
            Finite points, which are not checked.

        Returns
        -------
        ndarray of bool, shape (m,)
            True where the label is +1.
        """


def as_points(X: Any, dim: int | None = None, columns: Columns = None) -> Floats:
    """Points as a finite float array of shape (m, dim). Of a frame it takes these `columns`.

    A flat sequence is m points on the line, or one point if `dim` is above 1.

    >>> as_points([0.1, 0.2]).shape, as_points([0.1, 0.2], dim=2).shape
    ((2, 1), (1, 2))
    """
    return as_table(X, dim, columns).values


def as_table(X: Any, dim: int | None = None, columns: Columns = None) -> Unpacked:
    """The points of `as_points`, with the names of their columns."""
    plain = type(X) is np.ndarray and X.dtype == np.float64
    if plain and X.shape in ((dim,), (1, dim)) and math.isfinite(sum(X.ravel().tolist())):
        return Unpacked(X.reshape(1, -1))  # the one point of an active learner's step
    dim = dim or (len(columns) if columns else None)
    points, own, library = unpack(X, "X", dim, columns)
    if points.ndim > 2:
        raise ValueError(f"X has shape {points.shape}; give one row per point.")
    if points.ndim and not len(points):
        width = dim or (points.shape[1] if points.ndim == 2 else 1)
        return Unpacked(np.empty((0, width)), own, library)
    if points.ndim < 2:
        points = points.reshape((1, -1) if points.size == dim else (-1, 1))
    if not points.shape[1]:
        raise ValueError("X has no columns; each point needs at least one feature.")
    if type(points) is not np.ndarray or points.dtype != np.float64:
        points = _as_floats(points, own)
    if dim is not None and points.shape[1] != dim:
        raise ValueError(f"X has dimension {points.shape[1]}, but dimension {dim} is needed here.")
    for rows in chunks(*points.shape):
        if not np.isfinite(points[rows]).all():
            row, column = np.argwhere(~np.isfinite(points))[0].tolist()
            cause = "NaN (missing)" if np.isnan(points[row, column]) else "infinite"
            raise ValueError(f"{_cell(own, row, column)} is {cause}; drop that row or fill it in.")
    return Unpacked(points, own, library)


def _as_floats(values: Any, columns: Columns) -> Floats:
    if values.dtype.kind in "cmM":
        raise ValueError(f"X holds {values.dtype} values; convert them to real numbers.")
    cells = _unmasked(values)
    try:
        return np.asarray(cells, dtype=float)
    except TypeError, ValueError:
        for (row, column), value in np.ndenumerate(cells.astype(object)):
            try:
                float(value)
            except TypeError, ValueError:
                if np.ndim(value):
                    cause = f"a vector; {VECTORS}"
                else:
                    cause = "missing" if is_missing(value) else f"{value!r}, which is not a number"
                raise ValueError(f"{_cell(columns, row, column)} is {cause}.") from None
        raise


def _unmasked(values: Any) -> Any:
    """A plain array, with NaN in each masked place."""
    if not np.ma.is_masked(values):
        return np.asarray(values)
    return values.astype(float if values.dtype.kind in "biuf" else object).filled(np.nan)


def _cell(columns: Columns, row: int, column: int) -> str:
    name = columns[column] if columns else column
    return f"The feature in row {row} (counting from 0), column {name!r}, of X"


def is_missing(value: Any) -> bool:
    # pandas' NA is unequal to itself like NaN, but answers with NA instead of True.
    return value is None or str(value == value) != "True" or str(value).strip() == ""


def as_labels(y: Any, positive: Any = None) -> Labels:
    """Labels as ±1, from ±1, 0/1, booleans, or two names of which one is `positive`.

    >>> as_labels([0, 1, 1]), as_labels(["cat", "dog"], positive="cat")
    (array([-1,  1,  1]), array([ 1, -1]))
    """
    return signs(_is_positive(_label_column(y), positive))


def as_typed_label(answer: Any, negative: Any = None, positive: Any = None) -> int:
    """One label as a person gives it. With two names, only those names and booleans count.

    >>> as_typed_label(" Yes"), as_typed_label(0), as_typed_label("dog ", "Dog", "Cat")
    (1, -1, -1)
    """

    def word(value: Any) -> str:
        value = value.item() if hasattr(value, "item") and np.size(value) == 1 else value
        return str(_tidy(value)).casefold().replace("−", "-").removesuffix(".0")

    words = {"false": -1, "true": 1}
    if positive is None:
        words |= {"-1": -1, "0": -1, "-": -1, "n": -1, "no": -1}
        words |= {"1": 1, "+1": 1, "+": 1, "y": 1, "yes": 1}
    else:
        words |= {word(positive): 1, word(negative): -1}
    if word(answer) not in words:
        names = (
            "+1 or -1, 1 or 0, yes or no" if positive is None else f"{positive!r} or {negative!r}"
        )
        raise ValueError(f"{answer!r} is not a label. Answer {names}, or True or False.")
    return words[word(answer)]


def labels_like(negative: Any) -> Names:
    """The two labels of someone who answers so for -1: booleans, 0 and 1, or else ±1."""
    if isinstance(negative, bool | np.bool_):
        return False, True
    return (0, 1) if isinstance(negative, Real) and negative == 0 else (-1, 1)


def _label_column(y: Any) -> Any:
    values = np.atleast_1d(_unmasked(unpack(y, "y").values))
    if values.size != len(values):
        raise ValueError(f"y has shape {values.shape}; give one label per row.")
    if isinstance(y, list | tuple) and values.dtype.kind == "U":  # NumPy spells out a NaN
        values = np.array(y, dtype=object)
    return values.ravel()


def _is_positive(values: Any, positive: Any) -> Mask:
    if values.dtype.kind in "biuf":
        if positive is None:
            plus = values == 1
            if (plus | (values == -1)).all() or (plus | (values == 0)).all():
                return np.asarray(plus)
    else:
        try:
            values = np.array(list(map(cache(_tidy), values.astype(object))), dtype=object)
        except TypeError:
            raise ValueError("y holds vectors; give one label per row.") from None
    names = _two_names(values)
    if positive is None:
        if set(names) <= {1, -1} or set(names) <= {1, 0}:
            return np.asarray(values == 1)
        raise ValueError(f"The labels are {names}; say which one is +1 with positive=.")
    positive = _tidy(positive)
    misspelt = any(str(name).casefold() == str(positive).casefold() for name in names)
    if positive not in names and (len(names) == 2 or misspelt):
        raise ValueError(f"positive={positive!r} is not one of the labels, which are {names}.")
    return np.asarray(values == positive)


def _tidy(label: Any) -> Any:
    if is_missing(label):
        return math.nan
    return unicodedata.normalize("NFC", label.strip()) if isinstance(label, str) else label


def _two_names(values: Any) -> list[Any]:
    missing = values != values
    if missing.any():
        raise ValueError(f"The label in row {missing.argmax()} is missing; drop that row.")
    names: list[Any] = []
    other = np.ones(len(values), dtype=bool)
    while other.any():
        row = int(other.argmax())
        name = values.item(row)
        if len(names) == 2:
            raise ValueError(
                f"Row {row} has a third label, {name!r}, after {names[0]!r} and {names[1]!r}. "
                f"For one class against the rest, pass a comparison such as y == {names[0]!r}."
            )
        names.append(name)
        other &= values != values[row : row + 1]
    return names


def as_examples(
    X: Any, y: Any, dim: int | None = None, columns: Columns = None
) -> tuple[Floats, Labels]:
    """Points and their labels ±1, matched by position."""
    table, plus = as_marked(X, y, dim, columns)
    return table.values, signs(plus)


def as_marked(
    X: Any, y: Any, dim: int | None = None, columns: Columns = None, positive: Any = None
) -> tuple[Unpacked, Mask]:
    """A table of points, and which of them are labelled positive."""
    if dim is None and np.isscalar(y) and np.ndim(X) == 1:  # one label, so one point
        dim = len(columns or X)
    table = as_table(X, dim, columns)
    one = type(y) is int and abs(y) == 1 and positive is None
    labels = np.array([y > 0]) if one else _is_positive(_label_column(y), positive)
    if len(table.values) != len(labels):
        raise ValueError(
            f"X and y differ in length: {len(table.values)} rows of features, {len(labels)} labels."
        )
    if hasattr(X, "iloc") and hasattr(y, "iloc") and not X.index.equals(y.index):  # noqa: SIM102
        if X.index.isin(y.index).all():
            raise ValueError(
                "X and y list the same index in different orders. Pass y.loc[X.index] to "
                "match them by index, or y.to_numpy() to match them by position."
            )
    return table, labels


def as_weighted(
    X: Any, y: Any, weights: Any, dim: int | None, columns: Columns
) -> tuple[Floats, Labels, Floats, Columns]:
    """The points, labels and weights of the examples that have any weight; and the columns."""
    (points, own, _), plus = as_marked(X, y, dim, columns)
    costs = as_weights(weights, len(plus))
    if not (counted := costs > 0).all():
        points, plus, costs = points[counted], plus[counted], costs[counted]
    return points, signs(plus), costs, own


def written_labels(y: Any, plus: Mask) -> dict[int, Any]:
    """How y writes -1 and +1, for those of the two that it holds."""
    rows = [plus.argmin(), plus.argmax()] if len(plus) else []
    return dict(zip(signs(plus[rows]).tolist(), _label_column(y)[rows].tolist(), strict=True))


def as_weights(weights: Any, length: int) -> Floats:
    """One finite, non-negative weight per row; None gives each row weight 1."""
    if weights is None:
        return np.ones(length)
    values = np.asarray(_unmasked(unpack(weights, "weights").values), dtype=float).ravel()
    if len(values) != length:
        raise ValueError(f"There are {len(values)} weights for {length} rows.")
    bad = ~(np.isfinite(values) & (values >= 0))
    if bad.any():
        row = bad.argmax()
        raise ValueError(f"The weight in row {row} is {values[row]}; it must be finite and >= 0.")
    return values


def column_names(learned: object) -> Columns:
    """The names of the columns that a classifier was learned from, if they had any."""
    return getattr(learned, "column_names", None)


def predict(h: Classifier, X: Floats, columns: Columns = None) -> Labels:
    """The labels that any callable gives to clean points with these columns, checked and as ±1."""
    if columns and column_names(h) not in (None, columns):
        X = X[:, positions(columns, column_names(h))]
    if not len(X):
        return np.empty(0, dtype=np.int64)
    if isinstance(h, Trusted) and X.shape[1] == h.dim:
        return signs(h.holds(X))
    try:
        labels = as_labels(h(X))
    except ValueError as error:
        raise ValueError(f"The classifier {h!r} must map points to ±1. {error}") from error
    if len(labels) != len(X):
        raise ValueError(f"The classifier {h!r} gave {len(labels)} labels for {len(X)} points.")
    return labels


def whole(value: Any, name: str, least: int = 0) -> int:
    """A whole number that is at least `least`; 1e6 is accepted."""
    number: Any = value
    if isinstance(value, bool) or not isinstance(value, Real) or number % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    if number < least:
        need = f"be at least {least}" if least else "not be negative"
        raise ValueError(f"{name} must {need}, but it is {value}.")
    return int(number)


def real(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A number in the closed range from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}.")
    return float(value)


def fraction(value: Any, name: str) -> float:
    """A number strictly between 0 and 1, such as ε or δ."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, but it is {value!r}.")
    return float(value)


def as_seed(seed: Any) -> int:
    """A whole number as it is, or one drawn with anything else that `default_rng` takes."""
    if isinstance(seed, Real):
        return whole(seed, "seed")
    try:
        return int(np.random.default_rng(seed).integers(2**63))
    except (TypeError, ValueError) as error:
        raise ValueError(f"seed must be one that default_rng takes, not {seed!r}.") from error


def generators(seed: Seed, uses: Iterable[Use] = RUN) -> list[np.random.Generator]:
    """An independent source of randomness for each use."""
    entropy = as_seed(seed)
    return [np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=[u])) for u in uses]
