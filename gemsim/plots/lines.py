"""Figures that run along an axis."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from gemsim.plots import style

DASHES = ("-", "--", "-.", ":")


def lines(
    table: pd.DataFrame,
    labels: style.Labels,
    *,
    categories: Sequence[Any] | None = None,
    reference: float | Mapping[int, float] | None = None,
    reference_name: str = "",
    baseline: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Lines with their intervals as bands, or over categories as marks with bars.

    Args:
        table: Each point's `x`, `estimate`, `low` and `high`, and the `name` of its line. Where
            two lines may have one name, a column `line` tells them apart.
        labels: The chart's words.
        categories: The values of `x` in order, unless they are whole numbers.
        reference: The height of a dashed line, or of a dash at each `x`.
        reference_name: What the legend calls that, if anything.
        baseline: The `x` to highlight.
        ax: Where to draw.
    """
    ax = style.axes(ax)

    def place(x: Any) -> Any:
        return x if categories is None else categories.index(x)

    table, entries = table.assign(x=[*map(place, table.x)]), []
    groups = table.groupby("line" if "line" in table else "name", sort=False)
    for at, (_, points) in enumerate(groups):
        if categories is not None:  # A line would suggest values between the categories.
            beside = 0.5 * ((at + 0.5) / len(groups) - 0.5)
            drawn = _marks(ax, points.assign(x=points.x + beside), at)
        else:
            drawn = _band(ax, points, at) if len(points) > 1 else _marks(ax, points, at)
        if len(groups) > 1:
            entries.append((drawn, points["name"].iloc[0]))
    if reference is not None:
        if isinstance(reference, Mapping):
            dashes = list(reference), list(reference.values())
            (drawn,) = ax.plot(*dashes, "_", color=style.INK, markersize=26)
        else:
            drawn = style.reference(ax, reference)
        if reference_name:
            entries.append((drawn, reference_name))
    if baseline is not None:
        drawn = ax.axvline(place(baseline), color=style.GRID, linewidth=9, zorder=0)
        entries.append((drawn, "baseline"))
    if entries:
        style.legend(ax, entries)
    if categories is None:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    else:
        style.name_columns(ax, categories)
        ax.set_xlim(-0.5, len(categories) - 0.5)
    style.name(ax, labels)
    return ax


def _band(ax: Axes, points: pd.DataFrame, at: int) -> Any:
    points, look = points.sort_values("x", kind="stable"), style.series(at)
    ax.fill_between(points.x, points.low, points.high, color=look["color"], alpha=0.2, linewidth=0)
    look |= {"markersize": 4.5, "markevery": max(1, len(points) // 12)}
    return ax.plot(points.x, points.estimate, linewidth=1.8, **look)[0]


def _marks(ax: Axes, points: pd.DataFrame, at: int) -> Any:
    reach = np.maximum(0, [points.estimate - points.low, points.high - points.estimate])
    look = style.series(at)
    return ax.errorbar(points.x, points.estimate, reach, linestyle="", linewidth=2, **look)


def steps(table: pd.DataFrame, labels: style.Labels, *, width: float = style.WIDTH) -> Axes:
    """Each column of whole numbers as a line of steps along the table's index."""
    is_narrow, entries = width < style.WIDTH, []
    legend_height = 0.15 * len(table.columns) if is_narrow else 0
    ax = style.axes(None, width=width, height=2.9 + legend_height)
    for at, (name, values) in enumerate(table.items()):
        look = {"color": style.series(at)["color"], "linestyle": DASHES[at % len(DASHES)]}
        (drawn,) = ax.step(table.index, values, where="post", linewidth=1.8, **look)
        entries.append((drawn, str(name)))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True))
    if len(entries) > 1:
        style.legend(ax, entries, below=is_narrow)
    style.name(ax, labels)
    return ax


def course(
    table: pd.DataFrame,
    labels: style.Labels,
    mark: str,
    *,
    reference: float | None = None,
    is_narrow: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Lines with bands through one game, with a cross for each `mark`.

    `table` is as for `lines`, and also says which points have a cross, in `is_marked`.
    """
    groups, entries = table.groupby("name", sort=False), []
    size = (style.NARROW, 2.9 + 0.15 * len(groups)) if is_narrow else (style.WIDTH, style.HEIGHT)
    ax = style.axes(ax, width=size[0], height=size[1])
    for at, (name, points) in enumerate(groups):
        colour = style.series(at)["color"]
        ax.fill_between(points.x, points.low, points.high, color=colour, alpha=0.15, linewidth=0)
        look = {"color": colour, "linestyle": DASHES[at % len(DASHES)], "linewidth": 1.6}
        entries.append((ax.plot(points.x, points.estimate, **look)[0], str(name)))
    entries = entries if len(entries) > 1 else []
    if len(marked := table[table.is_marked]):
        look = {"color": style.INK, "markersize": 8, "markeredgecolor": "white"}
        entries.append((ax.plot(marked.x, marked.estimate, "X", **look)[0], mark))
    if reference is not None:
        style.reference(ax, reference)
        ax.set_ylim(-0.03, 1.03)
    if entries:
        style.legend(ax, entries, below=is_narrow)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    style.name(ax, labels)
    return ax
