"""The vote on shattering that `activize` puts in the place of the test for DIS(V)."""

from typing import Any, NamedTuple

import numpy as np

from activelearn._arrays import Floats, Ints, Labels
from activelearn._inputs import predict, whole
from activelearn._progress import shows_progress
from activelearn.spaces._engine.adoption import class_and_points
from activelearn.spaces.version_space import VersionSpace
from activelearn.theory._engine.ballots import summed
from activelearn.theory._engine.labellings import leaves


class Verdict(NamedTuple):
    """For each point x, the share of the sets S with S ∪ {x} shattered, and the label inferred."""

    doubt: Floats
    y: Labels


class Vote:
    """Cut the points into sets of `size`. Those that V shatters vote on other points.

    A set S backs the label y at x if the members that say -y there no longer shatter S.
    Call the vote on points to get two arrays: `doubt`, for each x the share of the voting sets S
    for which V shatters S ∪ {x}, and `y`, the label with more backers. A tie goes to `V.pick()`.

    Parameters
    ----------
    V : version space
        A set of classifiers, or a whole class.
    X : array-like of shape (m, dim)
        The points, which are cut into sets in their order. A remainder is left out.
    size : int
        The number of points in a set. With 0, the doubt is 1 in DIS(V) and 0 outside it.

    Examples
    --------
    >>> V = al.Intervals().restrict([0.3, 0.6], [-1, -1])
    >>> al.Vote(V, [0.1, 0.4, 0.7, 0.8], size=1)([0.2, 0.9])
    Verdict(doubt=array([0.25, 0.5 ]), y=array([-1, -1]))
    """

    @shows_progress
    def __init__(self, V: VersionSpace, X: Any, size: int) -> None:
        (V, X), size = class_and_points(V, X), whole(size, "size")
        sets = [X[i : i + size] for i in range(0, len(X) - size + 1, size)] if size else [X[:0]]
        splits = ((S, [part for _, part in leaves(V, S)]) for S in sets)
        self.V, self._splits = V, [(S, parts) for S, parts in splits if len(parts) == 2**size]

    @shows_progress
    def __call__(self, X: Any) -> Verdict:
        X = class_and_points(self.V, X)[1]
        shattered, lead = tally = np.zeros((2, len(X)), dtype=np.int64)
        disputed = self.V.disagrees(X)  # elsewhere every set says what V says
        tally[:, disputed] = summed(_ballot, self._splits, X[disputed])
        y = np.where(lead, np.sign(lead), predict(self.V.pick(), X))
        return Verdict(shattered / max(1, len(self._splits)), y)


def _ballot(parts: list[VersionSpace], X: Floats) -> Ints:
    """For one set S: whether V shatters S ∪ {x}, and the label that S favours at x."""
    agreed = np.array([part._agreed(X) for part in parts])
    plus, minus = (agreed > 0).any(axis=0), (agreed < 0).any(axis=0)
    return np.array([~(plus | minus), plus.astype(int) - minus])
