"""A version space: the members of a hypothesis class that fit some examples."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, Self

import numpy as np

from activelearn._arrays import Classifier, Floats, Labels, Learned, Mask, distinct, signs
from activelearn._columns import named
from activelearn._inputs import as_marked, as_points, as_weighted, predict, whole
from activelearn._progress import shows_progress
from activelearn.spaces._engine.history import History
from activelearn.spaces._engine.weights import without_rounding
from activelearn.spaces.learner import Learner


class EmptyVersionSpace(ValueError):
    """No member of the class fits the labels.

    This `ValueError` is raised when an empty version space is asked for a member, or for the
    labels on which its members agree. The labels are noisy or the class is too small; `erm` on
    the class finds the member with the fewest mistakes.

    Examples
    --------
    >>> V = al.Thresholds().restrict([0.2, 0.6], [+1, -1])
    >>> try:
    ...     V.pick()
    ... except al.EmptyVersionSpace:
    ...     print("no threshold fits")
    no threshold fits
    """


class VersionSpace[State = Any](Learner):
    """The members of a class that fit some examples: an immutable set.

    A hypothesis class is the version space with no examples, and `restrict` gives smaller ones.
    `h in V` asks whether h is a member. A subclass keeps a summary of the examples, its state,
    from which it answers exactly.

    See Also
    --------
    Thresholds, Intervals, Rectangles, Halfspaces, Finite
    HypothesisClass : The base for a class of your own.

    Examples
    --------
    >>> V = al.Thresholds().restrict([0.2, 0.6], [-1, +1])
    >>> V.agreed([0.1, 0.4, 0.7])
    array([-1,  0,  1])
    >>> V.pick(), al.Threshold(0.7) in V
    (Threshold(z=0.4), False)
    """

    _history = History()
    _knows_members = True  # whether `h in V` can tell that h belongs to the class

    @property
    @abstractmethod
    def vc_dim(self) -> int:
        """The VC dimension d of the whole class; an `AtMost` if only bounded."""

    def growth(self, m: int) -> int:
        """The most labellings that the whole class gives to m points.

        Parameters
        ----------
        m : int
            The number of points.

        Returns
        -------
        int
            The growth function at m; an `AtMost` where only an upper bound is known.

        Examples
        --------
        >>> al.Thresholds().growth(10), al.Rectangles(2).growth(10)
        (11, at most 386)
        """
        return self._growth(whole(m, "m"))

    @property
    def examples(self) -> tuple[Floats, Labels]:
        """The points and labels that this version space was restricted to."""
        return self._history.arrays(self.dim or 1)

    @property
    @abstractmethod
    def is_empty(self) -> bool:
        """Whether no classifier is left."""

    def restrict(self, X: Any, y: Any) -> Self:
        """The members that give the labels y to X: {h ∈ V : h(X) = y}.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.
        y : array-like of shape (m,)
            Their labels: ±1, 0/1 or booleans.

        Returns
        -------
        VersionSpace
            Of the same kind as V, which does not change. It is empty if no member fits.

        Examples
        --------
        >>> V = al.Thresholds().restrict([0.2, 0.6], [-1, +1])
        >>> V
        <Thresholds() after 2 examples>
        >>> V.restrict(0.7, -1).is_empty
        True
        """
        (points, columns, _), plus = as_marked(X, y, self.dim, self.column_names)
        if not len(points):
            return self
        return self._for_columns(columns)._restrict(points, signs(plus))

    @shows_progress
    def agreed(self, X: Any) -> Labels:
        """The label that all members give to each point, or 0 if they differ.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.

        Returns
        -------
        ndarray of int, shape (m,)
            -1 or +1 outside DIS(V), and 0 inside it.

        Raises
        ------
        EmptyVersionSpace
            If V has no member.

        Examples
        --------
        >>> al.Thresholds().restrict([0.2, 0.6], [-1, +1]).agreed([0.1, 0.4, 0.7])
        array([-1,  0,  1])
        """
        points = as_points(X, self.dim, self.column_names)
        self._need_member()
        return self._agreed(points)

    @shows_progress
    def disagrees(self, X: Any) -> Mask:
        """Which points lie in DIS(V) = {x : h(x) ≠ g(x) for some h, g ∈ V}.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.

        Returns
        -------
        ndarray of bool, shape (m,)
            True where two members disagree, so all False if V is empty.

        Examples
        --------
        >>> al.Thresholds().restrict([0.2, 0.6], [-1, +1]).disagrees([0.1, 0.4, 0.7])
        array([False,  True, False])
        """
        points = as_points(X, self.dim, self.column_names)
        return np.zeros(len(points), bool) if self.is_empty else self._agreed(points) == 0

    def pick(self) -> Learned:
        """A central member, always the same one.

        Returns
        -------
        callable
            The member. For a finite class it is the middle one of those left, as listed; for a
            class of your own it is the member that `consistent` returned. Without one it is the
            consensus of V, which need not be a member.

        Raises
        ------
        EmptyVersionSpace
            If V has no member.

        Examples
        --------
        >>> al.Intervals().restrict([0, 2, 6], [-1, +1, -1]).pick()
        Interval(a=1.0, b=4.0)
        """
        self._need_member()
        return named(self._pick(), self.column_names)

    def consistent(self, X: Any, y: Any) -> Any:
        """A member that gives the labels y to the points X, or None.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.
        y : array-like of shape (m,)
            Their labels: ±1, 0/1 or booleans.

        Returns
        -------
        callable or None
            `restrict(X, y).pick()`, or None if no member fits.
        """
        V = self.restrict(X, y)
        return None if V.is_empty else V.pick()

    @shows_progress
    def erm(self, X: Any, y: Any, weights: Any = None) -> Learned:
        """A member with the fewest (weighted) mistakes on the examples.

        This is empirical risk minimisation over V, so the answer still fits V's own examples.

        Parameters
        ----------
        X : array-like of shape (m, dim)
            The points. A flat sequence is m points on the line, or one point if dim > 1.
        y : array-like of shape (m,)
            Their labels: ±1, 0/1 or booleans.
        weights : array-like of shape (m,), optional
            The cost of a mistake on each example, finite and not negative; 1 by default.

        Returns
        -------
        callable
            A best member.

        Raises
        ------
        EmptyVersionSpace
            If V has no member.
        ValueError
            If the search is too large, as it can be for rectangles and halfspaces on labels that
            no member fits; or if such labels are given to a class of your own with no `erm`.

        Notes
        -----
        The minimum is exact. No surrogate loss stands in for the number of mistakes.

        Examples
        --------
        >>> X, y = [1, 2, 3, 4, 5], [-1, +1, -1, -1, +1]
        >>> al.Thresholds().erm(X, y)
        Threshold(z=4.5)
        >>> al.Thresholds().erm(X, y, weights=[1, 3, 1, 1, 1])
        Threshold(z=1.5)
        """
        X, y, weights, columns = as_weighted(X, y, weights, self.dim, self.column_names)
        self._need_member()
        return named(without_rounding(self._erm, X, y, weights), columns or self.column_names)

    def discretize(self, steps: int, low: Any = None, high: Any = None) -> VersionSpace:
        """The finite class of the members whose parameters lie on a grid.

        The result is a different, smaller class: its best error can be higher, and its learning
        curves stop being those of the infinite class at errors near 1/steps.

        Parameters
        ----------
        steps : int
            The number of equal parts into which the grid cuts the range.
        low, high : float or array-like of shape (dim,), optional
            The ends of the range, for all features or for each. The default range is from 0 to
            1, and that grid refuses data that lies elsewhere, or in a small part of it.

        Returns
        -------
        Finite
            The members on the grid that fit V's examples.

        Raises
        ------
        ValueError
            If the grid is too large, or the class is finite or your own.

        Examples
        --------
        >>> list(al.Thresholds().discretize(2, low=0, high=10))
        [Threshold(z=0.0), Threshold(z=5.0), Threshold(z=10.0)]
        """
        raise ValueError(f"{self!r} has no parameters to put on a grid; use Finite([...]).")

    def layers(self) -> list[VersionSpace]:
        """Growing classes that end with this one; `aggregate` runs CAL on each.

        Returns
        -------
        list of VersionSpace
            For `Intervals(k)`, the unions of at most 0, 1, …, k intervals, less the layers in
            which no member fits V's examples. For the other built-in classes, V alone.

        Examples
        --------
        >>> al.Intervals(2).layers()
        [<Finite: 1 of 1 classifiers>, Intervals(), Intervals(k=2)]
        """
        return [self]

    def __contains__(self, h: Classifier) -> bool:
        X, y = self.examples
        return self._in_class(h) and bool((predict(h, X, self.column_names) == y).all())

    def __repr__(self) -> str:
        count = len(self.examples[1])
        name = f"{type(self).__name__}({self._arguments()})"
        if not count:
            return name
        return f"<{name} after {count} example{'s' * (count > 1)}{': empty' * self.is_empty}>"

    # What a class supplies. Points are clean (m, dim) arrays here, and labels are ±1.

    @abstractmethod
    def _start(self) -> State:
        """The state before any example."""

    @abstractmethod
    def _absorb(self, state: State, X: Floats, y: Labels) -> State:
        """The state after further examples."""

    @abstractmethod
    def _pick(self) -> Classifier: ...

    @abstractmethod
    def _in_class(self, h: Classifier) -> bool: ...

    @abstractmethod
    def _growth(self, m: int) -> int: ...

    def _agreed(self, X: Floats) -> Labels:
        """The definition: try both labels at each point. Most classes know a shorter way."""
        possible = [
            [not self._restrict(x[None], np.array([y])).is_empty for y in (-1, +1)] for x in X
        ]
        return np.array([plus - minus for minus, plus in possible], dtype=np.int64)

    def _best_labels(self, X: Floats, gain: Floats) -> Labels:
        """The labelling of distinct sorted rows, by the whole class, that maximises Σ gain·h(x)."""
        raise ValueError(
            f"No member of {self!r} fits all those labels, and this class has no exact ERM. "
            "Give it a method erm(X, y, weights), or list its members in Finite([...])."
        )

    def _arguments(self) -> str:
        return ""

    # What follows from those.

    @cached_property
    def _state(self) -> State:
        start = self._start()
        return self._absorb(start, *self.examples) if self._history.length else start

    def _restrict(self, X: Floats, y: Labels) -> Self:
        state = self._absorb(self._state, X, y)
        return self._with(dim=X.shape[1], _history=self._history.plus(X, y), _state=state)

    def _erm(self, X: Floats, y: Labels, weights: Floats) -> Learned:
        if not (fitting := self.restrict(X, y)).is_empty:
            return fitting.pick()
        # An example of V outweighs all the data together, so the best labelling obeys it.
        held, held_labels = self.examples
        rows, where = distinct(np.concatenate([X, held.reshape(-1, X.shape[1])]))
        gain = np.concatenate([y * weights, held_labels * 2 * weights.sum()])
        best = self._best_labels(rows, np.bincount(where, gain).astype(float))
        return self._restrict(rows, best).pick()

    def _need_member(self) -> None:
        if self.is_empty:
            raise EmptyVersionSpace(
                f"The version space {self!r} is empty: no member of the class fits those "
                "labels. They are noisy or the class is too small; erm(X, y) on the class "
                "finds the member with the fewest mistakes."
            )
