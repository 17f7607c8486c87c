"""How some values are spread."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gemsim.plots import style

MOST_OVERLAID = 2  # More distributions than this get a row each.


def distributions(
    shares: pd.DataFrame,
    labels: style.Labels,
    *,
    edges: Sequence[float],
    notes: Sequence[str],
    ax: Axes | None = None,
) -> Axes:
    """Each column of `shares` as a histogram between `edges`, with its note in the legend."""
    ax, entries = style.axes(ax), []
    lift = 1.1 * shares.to_numpy().max() if len(shares.columns) > MOST_OVERLAID else 0
    floors = lift * np.arange(len(shares.columns))[::-1]
    for at, (name, column) in enumerate(shares.items()):
        outline = floors[at] + column.to_numpy(), edges
        look = {"baseline": floors[at], "color": style.series(at)["color"]}
        ax.stairs(*outline, fill=True, alpha=0.2, **look)
        entries.append((ax.stairs(*outline, linewidth=1.6, **look), f"{name}\n{notes[at]}"))
    style.legend(ax, entries)
    if lift:
        ax.set_yticks(floors, [style.literal(name) for name in shares.columns], va="bottom")
        detail = f"{labels.detail}; a bar that filled its row would be {lift:.0%}"
        labels = labels._replace(detail=detail, y=style.Axis(labels.y.label))
    style.name(ax, labels)
    return ax
