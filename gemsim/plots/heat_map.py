"""A grid of cells that are coloured by value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Rectangle

from gemsim.plots import style

MOST_WITH_TEXT = 12  # Rows or columns.
ROOMY = 7  # More columns than this get smaller text.


def heat_map(
    table: pd.DataFrame,
    labels: style.Labels,
    *,
    columns: Sequence[Any],
    rows: Sequence[Any],
    height: float,
    centre: float | None = None,
    least_reach: float = 0,
    key: style.Axis | None = None,
    framed: tuple[Any, ...] = (),
    ax: Axes | None = None,
) -> Axes:
    """Cells coloured by value, each with its text.

    Args:
        table: Each cell's `x`, `y`, `value` and `text`.
        labels: The chart's words.
        columns: The values of `x`, from the left.
        rows: The values of `y`, from the top.
        height: Of a new figure, in inches.
        centre: The value from which two colours diverge. Without it there is one colour.
        least_reach: The strongest colours are at least this far from the centre.
        key: What the colours mean, if a bar is to show that.
        framed: The `x` and `y` of a cell to frame.
        ax: Where to draw.
    """
    ax = style.axes(ax, height=height, grid=None)
    places = [(columns.index(x), rows.index(y)) for x, y in zip(table.x, table.y, strict=True)]
    values = np.full((len(rows), len(columns)), np.nan)
    for (column, row), value in zip(places, table["value"], strict=True):
        values[row, column] = value
    low, high = np.nanmin(values), np.nanmax(values)
    if centre is not None:
        reach = max(high - centre, centre - low, least_reach, 1e-9)
        low, high = centre - reach, centre + reach
    colours = "Blues" if centre is None else "RdBu"
    image = ax.imshow(values, colours, Normalize(low, high), aspect="auto")
    size = 9 if len(columns) <= ROOMY else 7
    for (column, row), cell in zip(places, table.to_dict("records"), strict=True):
        if np.isfinite(cell["value"]) and max(values.shape) <= MOST_WITH_TEXT:
            ink = style.ink_on(tuple(image.cmap(image.norm(cell["value"]))))
            text = style.with_minus_signs(cell["text"])
            ax.text(column, row, text, color=ink, size=size, ha="center", va="center")
    if framed and framed[0] in columns and framed[1] in rows:
        corner = columns.index(framed[0]) - 0.5, rows.index(framed[1]) - 0.5
        frame = Rectangle(corner, 1, 1, fill=False, color=style.INK, linewidth=2, clip_on=False)
        ax.add_patch(frame)
    if key is not None:
        style.colour_bar(ax, image, key)
    ax.set_yticks(range(len(rows)), [style.literal(name) for name in rows])
    style.name_columns(ax, columns)
    style.name(ax, labels)
    return ax
