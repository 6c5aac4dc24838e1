"""A labelling job from the first question to the last."""

import os
from pathlib import Path
from typing import Any

from activelearn.algorithms.step import Algorithm
from activelearn.experiments._engine.questions import Questions, Show
from activelearn.experiments._engine.resuming import opened
from activelearn.experiments.session import Session


def annotate(
    algorithm: Algorithm,
    C: Any,
    X: Any,
    n: int,
    path: str | os.PathLike[str],
    *,
    show: Show = None,
    **settings: Any,
) -> Session:
    """Ask you for labels, in a terminal or a notebook, and save each as it is given.

    At any question you may type `undo`, `skip`, `stop`, or `fix 17` to answer again for row 17.
    The same call goes on from the file, after a restart too.

    Parameters
    ----------
    algorithm, C, X
        As for `Session`.
    n : int
        The budget. A later call may give a larger one.
    path : str or path-like
        The file that keeps the answers.
    show : callable, optional
        `show(row)` draws the row at that position, or returns text to print. By default its
        features are printed.
    **settings
        Passed to `Session`: your two names as `positive` and `negative`, `known` labels, the
        `seed`, and the algorithm's options. Of `known`, a later call adds only the new rows.

    Returns
    -------
    Session
        The job so far, which goes on saving every change to the file.

    See Also
    --------
    Session.labelled : The labelled table.
    audit : How often its classifier is wrong.

    Examples
    --------
    Here every label is known, so nothing is asked.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     job = al.annotate(al.cal, al.Thresholds(), [1, 9], 5, f"{folder}/a.json", known=[0, 1])
    The run has ended (pool exhausted), with 2 labels.
    >>> job.predict([2, 8])
    array([0, 1])
    """
    session = opened(Path(path), X, {"algorithm": algorithm, "C": C, "n": n, **settings})
    questions = Questions(session, show, "undo", "skip", "fix", "stop")
    while not questions.are_over():
        command, reply = questions.next(f"Label {len(session.answers) + 1} of at most {n}")
        if command == "stop":
            print(f"Stopped with {len(session.answers):,} labels. The same call goes on from here.")
            return session
        questions.carry_out(command, reply)
    print(f"The run has ended ({session.stopped}), with {len(session.answers):,} labels.")
    return session
