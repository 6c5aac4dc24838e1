"""Passive learning, the baseline."""

from activelearn.algorithms.step import Step, Steps
from activelearn.data.oracle import Oracle
from activelearn.spaces.base import Space


def passive(C: Space, oracle: Oracle) -> Steps:
    """Label the first n points; return a member with the fewest mistakes."""
    tickets, X = oracle.take(oracle.n)
    y = oracle.request(tickets)
    V = C.restrict(X, y)  # empty if the labels are noisy
    yield Step(V, C.erm(X, y) if V.is_empty else None)
