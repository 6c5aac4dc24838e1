"""Add up what many shattered sets say of many points."""

from collections.abc import Callable

import numpy as np

from activelearn._arrays import Floats, Ints
from activelearn.spaces._engine.dis import dis
from activelearn.spaces.version_space import VersionSpace

type Split = tuple[Floats, list[VersionSpace]]  # a set, and the members for each labelling of it


def summed(
    ballot: Callable[[list[VersionSpace], Floats], Ints], splits: list[Split], X: Floats
) -> Ints:
    """The sum of the sets' ballots, which have two rows, on points in DIS(V).

    On the line a set cuts the points into a few runs, and is asked about one point of each.
    """
    total = np.zeros((2, len(X)), dtype=np.int64)
    if X.shape[1] > 1 or not total.size or not splits or dis(splits[0][1][0]).edges() is None:
        return sum((ballot(parts, X) for _, parts in splits), total)
    order = X[:, 0].argsort()
    x = X[order, 0]
    for S, parts in splits:
        edges = np.concatenate([S[:, 0], *(np.asarray(dis(part).edges()) for part in parts)])
        starts = np.concatenate([[0], x.searchsorted(edges), x.searchsorted(edges, "right")])
        starts = np.array(sorted({*starts.tolist()} - {len(x)}))
        said = ballot(parts, x[starts, None])
        total[:, starts] += said
        total[:, starts[1:]] -= said[:, :-1]
    total[:, order] = total.cumsum(axis=1)
    return total
