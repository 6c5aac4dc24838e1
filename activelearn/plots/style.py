"""One colour-blind-safe palette (Okabe and Ito's), in which a colour has one meaning."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

COLOURS = {
    "positive": "#0072B2",
    "negative": "#D55E00",
    "DIS": "#F0E442",
    "target": "#000000",
    "bound": "#000000",
    "active": "#009E73",
    "passive": "#6E6E6E",
    "second": "#CC79A7",
    "third": "#56B4E9",
    "fourth": "#E69F00",
}
"""Colours by meaning. Bought points are large and outlined; inferred ones small and pale."""

SERIES = [COLOURS[name] for name in ("active", "second", "third", "fourth", "passive")]
"""Colours for curves that have no fixed meaning."""


def tint(meaning: str, strength: float) -> str:
    """A colour of the palette, mixed with white.

    Parameters
    ----------
    meaning : str
        A key of `COLOURS`.
    strength : float
        The share of the colour, from 0 for white to 1.

    Returns
    -------
    str
        The colour in hexadecimal.

    Examples
    --------
    >>> al.plots.tint("target", 0.2)
    '#cccccc'
    """
    return to_hex(tuple(1 - strength * (1 - np.array(to_rgb(COLOURS[meaning])))))


def figure(
    rows: int = 1, columns: int = 1, height: float = 3.4, width: float = 5.0, **options: Any
) -> tuple[Figure, Any]:
    """`plt.subplots` in the book's style: narrow enough to read on a phone.

    Parameters
    ----------
    rows, columns : int, default 1
        The grid of axes.
    height : float, default 3.4
        The height of the whole figure, in inches.
    width : float, default 5.0
        Its width.
    **options
        Passed to `plt.subplots`, such as `sharex=True`.

    Returns
    -------
    fig : matplotlib Figure
        The figure.
    axes : matplotlib Axes, or an array of them
        Its axes, whose curves take the colours of `SERIES`.

    Examples
    --------
    >>> fig, (top, bottom) = al.plots.figure(rows=2, sharex=True)
    >>> fig.get_size_inches().tolist()
    [5.0, 3.4]
    """
    look: dict[str, Any] = {"dpi": 140, "layout": "constrained", "facecolor": "white"}
    look["figsize"] = width, height
    fig, axes = plt.subplots(rows, columns, **look | options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=SERIES)
        for side in ax.spines.keys() & {"top", "right"}:
            ax.spines[side].set_visible(False)
    return fig, axes


def axes_or_new(ax: Axes | None, height: float = 3.4) -> Axes:
    """The given axes, or those of a new figure."""
    return figure(height=height)[1] if ax is None else ax


def legend(fig: Any, columns: int = 3) -> None:
    """One legend under a figure, for all that its axes label.

    Parameters
    ----------
    fig : matplotlib Figure
        A figure with a constrained layout, as `figure` makes. A repeated label is listed once.
    columns : int, default 3
        The most columns. It takes fewer if the legend would be wider than the figure.

    Examples
    --------
    >>> ax = al.plots.examples([0.2, 0.8], [-1, +1])
    >>> al.plots.legend(ax.figure, columns=2)
    """
    entries: dict[str, Any] = {}
    for ax in fig.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    look = {"loc": "outside lower center", "frameon": False, "columnspacing": 1.2}
    for count in range(columns, 0, -1):
        box = fig.legend(entries.values(), entries, ncols=count, handletextpad=0.5, **look)
        if count == 1 or box.get_window_extent().width <= fig.bbox.width:
            return
        box.remove()
