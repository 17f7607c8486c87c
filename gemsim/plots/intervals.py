"""Rows of estimates with their intervals."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gemsim.plots import style

ENDS = ["estimate", "low", "high"]
SHADE = ["shade_low", "shade_high"]
MARGIN = 0.08


def intervals(
    table: pd.DataFrame,
    labels: style.Labels,
    *,
    reference: float | None = None,
    bars: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A dot on a line for each figure, with its name on the left and its note on the right.

    Args:
        table: Each figure's `name`, `note`, `estimate`, `low` and `high`. It may also give a
            `colour` or a `verdict` to colour by, a `marker`, a `row` that several figures share,
            and a stretch from `shade_low` to `shade_high`, whose ends may be infinite.
        labels: The chart's words.
        reference: Where to draw a dashed line.
        bars: Whether each figure also has a bar from 0.
        ax: Where to draw.
    """
    table = table.reset_index(drop=True)
    colours = [style.BLUE] * len(table)
    if "verdict" in table:
        colours = [style.VERDICT_COLOURS.get(verdict, style.BLUE) for verdict in table.verdict]
    usual: dict[str, Any] = {"colour": colours, "marker": "o", "row": table.index}
    table = table.assign(**{name: value for name, value in usual.items() if name not in table})
    rows = table.groupby("row", sort=False)
    sharing = rows.row.transform("size")
    offset = (rows.cumcount() - (sharing - 1) / 2) / sharing
    y = rows.ngroup() + 0.72 * offset
    height = 1.55 + 0.3 * max(len(rows), 3) + 0.2 * (len(table) - len(rows))
    ax = style.axes(ax, height=height, grid="x")
    for at, figure in zip(y, table.to_dict("records"), strict=True):
        line = [figure["low"], figure["high"]], [at, at]
        ax.plot(*line, color=figure["colour"], linewidth=2.5, solid_capstyle="butt", zorder=3)
        dot = figure["estimate"], at, figure["marker"]
        ax.plot(*dot, color=figure["colour"], markersize=6.5, markeredgecolor="white", zorder=4)
        note = style.literal(style.with_minus_signs(figure["note"]))
        place = (1, at), (8, 0), ("axes fraction", "data"), "offset points"
        ax.annotate(note, *place, color=style.INK, size=9, va="center")
    ax.margins(x=MARGIN)
    if bars:
        ax.barh(y, table.estimate, 0.55, color=table.colour, alpha=0.3)
    if "shade_low" in table:
        _shade(ax, table, rows.ngroup() + offset, 1 / sharing)
    if reference is not None:
        style.reference(ax, reference, vertical=True)
    ax.set_yticks(range(len(rows)), [style.literal(name) for name in rows["name"].first()])
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.locator_params(axis="x", nbins=6)
    style.name(ax, labels)
    return ax


def _shade(ax: Axes, table: pd.DataFrame, y: pd.Series, heights: pd.Series) -> None:
    """A stretch without an end runs to the edge of the chart."""
    values = table[ENDS + SHADE].to_numpy(float)
    values = values[np.isfinite(values)]
    margin = MARGIN * (np.ptp(values) or 1)
    left, right = values.min() - margin, values.max() + margin
    low, high = table.shade_low.clip(left), table.shade_high.clip(upper=right)
    ax.barh(y, high - low, heights, low, color=style.GREEN, alpha=0.13, linewidth=0)
    ax.set_xlim(left, right)
