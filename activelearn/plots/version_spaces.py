"""Version spaces, classifiers and examples, on the line and in the plane."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from activelearn._arrays import Classifier
from activelearn._inputs import as_examples, predict
from activelearn._progress import shows_progress
from activelearn.data.problem import Problem
from activelearn.experiments.run import Run
from activelearn.plots._drawing import (
    LARGE,
    SMALL,
    box_of,
    limits_of,
    mark,
    mark_stream,
    mark_unbought,
    need_low_dimension,
    pixel_centres,
    shade,
)
from activelearn.plots.style import COLOURS, axes_or_new, legend
from activelearn.spaces.version_space import VersionSpace

LINE_HEIGHT = 1.9
PLANE_HEIGHT = 4.8


@shows_progress
def version_space(
    V: VersionSpace, ax: Axes | None = None, limits: Any = None, pixels: int = 400
) -> Axes:
    """Shade DIS(V) and the two regions where V agrees, and mark the examples that made V.

    Parameters
    ----------
    V : version space
        A set of classifiers on the line or in the plane.
    ax : matplotlib Axes, optional
        Where to draw; by default on a new figure, which gets a legend.
    limits : (low, high), or one such pair per feature, optional
        The range shown; by default it spans the examples.
    pixels : int, default 400
        The pixels along each side; a line has five times as many. Each is coloured by the exact
        test at its centre.

    Returns
    -------
    matplotlib Axes
        The axes drawn on.

    Examples
    --------
    >>> V = al.Thresholds().restrict([0.25, 0.75], [-1, +1])
    >>> ax = al.plots.version_space(V, limits=(0, 1))
    """
    X, y = V.examples
    box = box_of(limits, X)
    own, ax = ax is None, axes_or_new(ax, LINE_HEIGHT if len(box) == 1 else PLANE_HEIGHT)
    shade(V, ax, box, pixels)
    mark(X.reshape(-1, len(box)), y, ax, "example", LARGE)
    if own:
        legend(ax.figure)
    return ax


def examples(X: Any, y: Any, ax: Axes | None = None, bought: bool = True) -> Axes:
    """Mark labelled points: large and outlined if bought, small and pale if inferred.

    Parameters
    ----------
    X : array-like of shape (m, dim)
        Points on the line or in the plane.
    y : array-like of shape (m,)
        Their labels: +1 is a blue disc, and -1 a vermilion triangle.
    ax : matplotlib Axes, optional
        Where to draw; by default on a new figure.
    bought : bool, default True
        Whether the labels were bought, rather than inferred.

    Returns
    -------
    matplotlib Axes
        The axes drawn on.

    Examples
    --------
    >>> ax = al.plots.examples([0.2, 0.8], [-1, +1])
    >>> ax = al.plots.examples([0.1, 0.9], [-1, +1], ax, bought=False)
    """
    X, y = as_examples(X, y)
    ax = axes_or_new(ax, LINE_HEIGHT if need_low_dimension(X.shape[1]) == 1 else PLANE_HEIGHT)
    mark(X, y, ax, *(("bought", LARGE) if bought else ("inferred", SMALL)))
    return ax


def classifier(
    h: Classifier, ax: Axes, label: str = "target", colour: Any = "target", style: Any = "--"
) -> Axes:
    """Draw the boundary of h on axes that show a line (no y ticks) or a plane.

    Parameters
    ----------
    h : classifier
        A function from points to labels.
    ax : matplotlib Axes
        Where to draw. The boundary is traced within their present limits.
    label : str, default "target"
        Its name in a legend.
    colour : str or sequence, default "target"
        A key of `COLOURS`, or any matplotlib colour.
    style : str or tuple, default "--"
        A matplotlib line style.

    Returns
    -------
    matplotlib Axes
        The axes drawn on.

    Examples
    --------
    >>> ax = al.plots.examples([0.2, 0.8], [-1, +1])
    >>> ax = al.plots.classifier(al.Threshold(0.5), ax)
    """
    dim = getattr(h, "dim", 2 if len(ax.get_yticks()) else 1)
    grid = pixel_centres(np.array([ax.get_xlim(), ax.get_ylim()])[: need_low_dimension(dim)], 700)
    labels = predict(h, grid.reshape(-1, dim)).reshape(grid.shape[:2])
    colour = COLOURS.get(str(colour), colour)
    if dim == 1:
        for x in grid[0, 1:, 0][np.diff(labels[0]) != 0]:
            ax.axvline(x, color=colour, linestyle=style, linewidth=1.3)
    elif labels.min() < labels.max():
        x, y = grid.transpose(2, 0, 1)
        ax.contour(x, y, labels, [0], colors=[colour], linestyles=[style], linewidths=1.3)
    ax.plot([], [], color=colour, linestyle=style, linewidth=1.3, label=label)
    return ax


@shows_progress
def step(run: Run, index: int = -1, ax: Axes | None = None, limits: Any = None) -> Axes:
    """Draw one step of a run: its version space, and a problem's target or a pool's rows.

    On a problem it marks only the latest 60 of the labels bought, unless V is made of them all.
    Labels that were counted by cell are marked at one point of their cell.

    Parameters
    ----------
    run : Run
        A run on the line or in the plane.
    index : int, default -1
        Which of `run.steps` to draw; by default the last.
    ax : matplotlib Axes, optional
        Where to draw; by default on a new figure, which gets a legend.
    limits : (low, high), or one such pair per feature, optional
        The range shown; by default it spans the data.

    Returns
    -------
    matplotlib Axes
        The axes drawn on.

    Examples
    --------
    >>> problem = al.Problem(al.Uniform(), al.Threshold(0.5))
    >>> ax = al.plots.step(al.run(al.cal, al.Thresholds(), problem, 5), limits=(0, 1))
    """
    state, data = run.steps[index], run.data
    box = box_of(limits_of(run) if limits is None else limits, np.empty((0, data.dim)))
    own, ax = ax is None, axes_or_new(ax, LINE_HEIGHT if data.dim == 1 else PLANE_HEIGHT)
    shade(state.V, ax, box)
    bought = np.flatnonzero(run.counts.cumsum() <= state.labels)
    if isinstance(data, Problem):
        mark_stream(run.X[bought], run.y[bought], state.V, ax)
        classifier(data.target, ax)
    else:
        mark(run.X[bought], run.y[bought], ax, "bought", LARGE)
        mark_unbought(np.delete(data.X, run.queries[bought], axis=0), state.V, ax)
        if data.columns:
            ax.set(**dict(zip(("xlabel", "ylabel"), data.columns, strict=False)))
    ax.set_title(f"labels bought: {state.labels:,}    points seen: {state.points:,}", size="medium")
    if own:
        legend(ax.figure)
    return ax
