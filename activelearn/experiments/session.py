"""Active learning in which a person gives the labels."""

import os
import weakref
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from activelearn._arrays import Held, Learned
from activelearn._inputs import (
    Names,
    as_points,
    as_table,
    as_typed_label,
    labels_like,
    predict,
    whole,
)
from activelearn._progress import shows_progress
from activelearn.algorithms.step import Algorithm
from activelearn.data.pool import Pool
from activelearn.data.reason import Reason
from activelearn.experiments._engine.labelled_table import RowNames, in_names, labels_and_sources
from activelearn.experiments._engine.paused_run import PausedRun
from activelearn.experiments._engine.session_file import Saved, fingerprint, read, write
from activelearn.experiments._engine.session_settings import describe, same_data, same_settings
from activelearn.experiments._engine.work import Work, as_row, known_labels
from activelearn.spaces._engine.adoption import as_learner, proves_labels
from activelearn.spaces._engine.estimator import Estimator


class Session:
    """Any algorithm, with you as its oracle.

    Call `ask` for a row and `tell` with its label, until `ask` returns None. It asks what `run`
    would ask with the same seed.

    Parameters
    ----------
    algorithm : callable
        As for `run`.
    C : VersionSpace, HypothesisClass or scikit-learn classifier
        The class. Each algorithm says which it takes.
    X : array-like or frame of shape (m, dim)
        The unlabelled rows, as for `Pool`.
    n : int
        The budget: the most labels to ask for.
    seed : int, default 0
        Fixes the run. Only an integer is taken, since a session is saved and replayed.
    positive, negative : object, optional
        The names of the two labels. To answer with names, give both, so that a misspelt answer is
        refused.
    shuffle : bool, default True
        Whether the algorithm meets the rows in a random order.
    known : dict or array-like, optional
        Labels that you already have: a dict from positions in X, or a column with None or NaN in
        its gaps. They count towards n, and are never asked for.
    **options
        Passed to the algorithm.

    See Also
    --------
    annotate : Asks the questions for you, and saves every answer.

    Examples
    --------
    >>> X = [5, 1, 9, 3, 7]
    >>> session = al.Session(al.halving, al.Thresholds(), X, n=10)
    >>> while (row := session.ask()) is not None:
    ...     session.tell(X[row] > 6)
    >>> session.h, session.doubt
    (Threshold(z=6.0), 0.0)
    """

    _asked: int | None
    _kept_in: Path | None = None  # where every change is saved at once
    _close: Callable[[], object] | None = None

    def __init__(
        self,
        algorithm: Algorithm,
        C: Any,
        X: Any,
        n: int,
        seed: int = 0,
        *,
        positive: Any = None,
        negative: Any = None,
        shuffle: bool = True,
        known: Any = None,
        **options: Any,
    ) -> None:
        self._algorithm, self._options, self._names = algorithm, options, (negative, positive)
        if self._names != (None, None) and (None in self._names or self._label(positive) < 0):
            raise ValueError("Give two different names, as positive= and negative=, or neither.")
        table = as_table(X)
        self._pool = Pool(table, np.zeros(len(table.values), dtype=bool), shuffle=shuffle)
        self._C, self._n, self._seed = as_learner(C), whole(n, "The budget n"), whole(seed, "seed")
        self._rows = RowNames.of(X)
        given = known_labels(known, self._rows.index, len(self._pool), self._names)
        answers = {row: self._label(label) for row, label in given.items()}
        negative = next((given[row] for row in given if answers[row] < 0), -1)
        self._labels: Names = labels_like(negative)  # how answers without names were written
        self._seen: dict[Path, bytes] = {}  # the files that this session wrote or was read from
        self._replay(Work().edited(answers))
        self._state()  # so that a bad option fails here

    @shows_progress
    def ask(self) -> int | None:
        """The row to label next. It stays the same until you answer or undo.

        Returns
        -------
        int or None
            A position in X (for a pandas frame, use `.iloc`); None when the run has ended.
        """
        state = self._state()
        self._asked = None if isinstance(state, Reason) else state
        return self._asked

    @shows_progress
    def tell(self, label: Any) -> None:
        """Answer the last `ask`.

        Parameters
        ----------
        label : int, bool or str
            One of your two names, or a boolean. Without names, also ±1, 0 or 1, or yes or no.

        Raises
        ------
        ValueError
            If no question is open, or the answer is not understood.

        Examples
        --------
        >>> session = al.Session(al.halving, al.Thresholds(), [5, 1, 9, 3, 7], n=10)
        >>> row = session.ask()
        >>> session.tell("yes")
        >>> session.answers == {row: 1}
        True
        """
        answers = self._run.answers
        if self._asked is None or self._asked in answers:
            ended = self.stopped and f"The run has ended ({self.stopped})."
            raise ValueError(ended or "Call ask() first; to change an answer, call undo().")
        sign = self._label(label)
        trains = isinstance(self._C, Estimator) or "learners" in self._options
        if renamed := sign < 0 and -1 not in answers.values():
            self._labels = labels_like(label)  # no model can have been trained yet
        if (renamed and trains) or not self._run.can_take(sign):
            self._replay(self._run.work.with_answers(answers | {self._asked: sign}))
        else:
            answers[self._asked] = sign
        self._keep()
        self._state()

    def skip(self) -> None:
        """Pass over the row of the last `ask`. The algorithm goes on as if X lacked it.

        At best, a guarantee then covers rows like those that you do not skip. If you skip the
        hard ones, it says nothing about the hard ones.

        Raises
        ------
        ValueError
            If no question is open.
        """
        if self._asked is None or self._asked in (work := self._run.work).answers:
            raise ValueError("Call ask() first: skip passes over the row that it gave.")
        self._replay(work.edited(self.answers, work.skipped | {self._asked: len(work.answers)}))
        self._keep()

    def correct(self, row: int, label: Any) -> None:
        """Give any row a label, in place of an earlier answer or a skip. Other answers stay.

        Parameters
        ----------
        row : int
            A position in X.
        label : int, bool or str
            As for `tell`.

        Examples
        --------
        >>> session = al.Session(al.halving, al.Thresholds(), [5, 1, 9], n=3, known={0: 1, 1: 0})
        >>> session.correct(0, "no")
        >>> session.answers, session.ask()
        ({1: -1, 0: -1}, 2)
        """
        answers, row, sign = self.answers, as_row(row, len(self._pool)), self._label(label)
        answers.pop(row, None)  # it becomes the last answer, which is what `undo` takes back
        self._replay(self._run.work.edited(answers | {row: sign}))
        self._keep()

    def undo(self) -> int:
        """Take back the last answer or skip. Call `ask` again before the next `tell`.

        Returns
        -------
        int
            The row of that answer.

        Raises
        ------
        ValueError
            If there is no answer to undo.

        Examples
        --------
        >>> session = al.Session(al.halving, al.Thresholds(), [5, 1, 9, 3, 7], n=10)
        >>> row = session.ask()
        >>> session.tell("yes")
        >>> session.undo() == row, session.answers
        (True, {})
        """
        work, self._asked = self._run.work, None
        if (row := work.last_skip()) is not None:
            self._replay(work.edited(self.answers, dict(list(work.skipped.items())[:-1])))
        elif (row := next(reversed(work.answers), None)) is None:
            raise ValueError("There is no answer to undo.")
        elif not self._run.take_back():
            self._replay(work.with_answers(dict(list(work.answers.items())[:-1])))
        self._keep()
        return row

    def predict(self, X: Any) -> NDArray[Any]:
        """The labels that `h` gives to some rows, in your own words.

        Parameters
        ----------
        X : array-like or frame of shape (m, dim)
            Any rows with the session's features.

        Returns
        -------
        ndarray of shape (m,)
            Your two names. Without names they are booleans, 0 and 1, or ±1, as you answered.

        Examples
        --------
        >>> names = {"positive": "big", "negative": "small"}
        >>> session = al.Session(al.cal, al.Thresholds(), [1, 9], 2, known=[False, True], **names)
        >>> session.predict([2, 8]).tolist()
        ['small', 'big']
        """
        points = as_points(X, self._pool.dim, self._pool.columns)
        return in_names(predict(self.h, points), self._spoken)

    def labelled(self) -> Any:
        """A label for every row of X, and where it comes from.

        Returns
        -------
        frame, or dict of str to ndarray
            The columns `label` and `source`, in the kind of frame that X is and with its index.
            A source is "given" by you, in an audit too; "inferred", if all of V agrees on it; or
            only "predicted" by `h`. An inferred label is right only if the class suits the data.

        Examples
        --------
        >>> session = al.Session(al.cal, al.Thresholds(), [1, 3, 5, 7], 2, known={1: 0, 3: 1})
        >>> session.labelled()["source"].tolist()
        ['inferred', 'given', 'predicted', 'given']
        """
        y, sources = labels_and_sources(self._pool.X, self.V, self.h, self._run.work)
        return self._rows.table({"label": in_names(y, self._spoken), "source": sources})

    @property
    def answers(self) -> dict[int, int]:
        """The rows labelled so far, in order, each with its label ±1."""
        return dict(self._run.answers)

    @property
    def h(self) -> Learned:
        """The algorithm's latest classifier. One that buys in batches renews it after each.

        If the algorithm has not asked for some saved answers, it is the best of V on them all. If
        known or corrected labels leave V empty, it is the best of the class.
        """
        V, answers = self.V, self.answers
        if self._run.work.start and getattr(V, "is_empty", False):
            V = self._C._for_columns(self._pool.columns)
        elif self._run.used_all:
            return self._run.step.h
        return V.erm(self._pool.X[list(answers)], list(answers.values()))

    @property
    def V(self) -> Held:
        """The latest version space; the whole class, for an algorithm that keeps none."""
        self._state()
        return self._run.step.V

    @property
    @shows_progress
    def doubt(self) -> float:
        """The share of all rows that are neither answered nor outside DIS(V)."""
        V, X = self.V, self._pool.X
        open_ = V.disagrees(X) if proves_labels(V) else np.ones(len(X), dtype=bool)
        open_[list(self.answers)] = False
        return int(open_.sum()) / max(1, len(X))

    @property
    def stopped(self) -> Reason | None:
        """Why the run ended, or None while it has a question."""
        state = self._state()
        return state if isinstance(state, Reason) else None

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write the answers and settings, but not X, as JSON.

        Parameters
        ----------
        path : str or path-like
            The file, which is replaced in one step.
        overwrite : bool, default False
            Unless this is true, it will not replace a file that holds anything more than this
            session knows of.

        See Also
        --------
        Session.load : Go on from the file.
        """
        file = Path(path).expanduser().resolve()
        negative, positive = self._names
        settings = {"algorithm": self._algorithm, "C": self._C, "n": self._n}
        settings |= {"seed": self._seed, "positive": positive, "negative": negative}
        settings |= {"shuffle": self._pool.shuffle, **self._options}
        described = {name: describe(value) for name, value in settings.items()}
        data, columns = self._fingerprint, self._pool.columns
        saved = Saved(data, described, self._run.work, columns, self._labels)
        self._seen[file] = write(file, saved, None if overwrite else self._seen.get(file, b""))

    @classmethod
    @shows_progress
    def load(cls, path: str | os.PathLike[str], X: Any, **settings: Any) -> Self:
        """Go on with a saved session, on the same X.

        Parameters
        ----------
        path : str or path-like
            A file that `save` wrote.
        X : array-like or frame of shape (m, dim)
            The rows that the session was made with.
        **settings
            What JSON cannot hold must be given again by keyword: an algorithm of your own, a finite
            class or an estimator (`C=`), an option such as `rule=`. `n=` changes the budget.

        Returns
        -------
        Session
            A session with the saved answers.

        Raises
        ------
        ValueError
            If the file is not a session, or X or a setting does not match it.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> X = [5, 1, 9, 3, 7]
        >>> session = al.Session(al.halving, al.Thresholds(), X, n=10)
        >>> session.tell(X[session.ask()] > 6)
        >>> with TemporaryDirectory() as folder:
        ...     session.save(f"{folder}/labels.json")
        ...     resumed = al.Session.load(f"{folder}/labels.json", X)
        >>> resumed
        <Session: 1 of 10 labels, 5 rows>
        """
        file = Path(path).expanduser().resolve()
        content = file.read_bytes()
        try:
            saved = read(content)
        except ValueError as error:
            raise ValueError(f"{file} cannot be read as a session: {error}.") from None
        try:
            session = cls(X=same_data(saved, X), **same_settings(saved, settings))
        except (ValueError, TypeError) as error:
            raise ValueError(f"{file} cannot be resumed: {error}") from error
        session._labels, session._seen[file] = saved.labels, content
        session._rows = RowNames.of(X)
        session._replay(saved.work)
        return session

    def __getstate__(self) -> None:
        raise TypeError("A Session cannot be pickled or copied; use save and Session.load.")

    def __repr__(self) -> str:
        return f"<Session: {len(self.answers)} of {self._n} labels, {len(self._pool):,} rows>"

    def _label(self, label: Any) -> int:
        return as_typed_label(label, *self._names)

    def _state(self) -> int | Reason:
        if self._run.failed:  # the cause may have passed
            self._replay(self._run.work.with_answers(self.answers))
        state = self._run.state()
        spent = len(self._run.answers) >= self._n  # also by answers that were not asked for
        return Reason.BUDGET if spent and not isinstance(state, Reason) else state

    @cached_property
    def _fingerprint(self) -> dict[str, Any]:
        return fingerprint(self._pool.X)

    @property
    def _spoken(self) -> Names:
        return self._labels if self._names == (None, None) else self._names

    def _keep(self) -> None:
        if self._kept_in:
            self.save(self._kept_in)

    def _replay(self, work: Work) -> None:
        """Run again from the start. Wherever this is interrupted, one whole run is in place."""
        run = (self._algorithm, self._C, self._pool, self._spoken, self._n, self._seed)
        earlier = vars(self).get("_run")
        paused, close = PausedRun(*run, self._options, work, earlier), self._close
        self._asked = None
        self._run, self._close = paused, weakref.finalize(self, paused.close)
        if close:
            close()
