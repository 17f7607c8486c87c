"""A board whose spaces are coloured by value."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Polygon

from gemsim.plots import style
from gemsim.support.svg import Point


class Shape(NamedTuple):
    """One space. Its corners count downwards, as on a board."""

    corners: Sequence[Point]
    name: str
    value: float | None = None
    is_clear: bool = False


def shaded(
    shapes: Sequence[Shape],
    badges: Mapping[Point, tuple[str, str, str]],
    labels: style.Labels,
    key: style.Axis,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Shapes in two colours that diverge from 0.

    Args:
        shapes: The spaces. The colours are scaled to those that are clear of 0, if any are.
        badges: The letter, the colour and the ink of a round marker at each of some points.
        labels: The chart's words.
        key: What the colours mean.
        ax: Where to draw.
    """
    ax = style.axes(ax, height=6.4, grid=None)
    known = [abs(shape.value) for shape in shapes if shape.value is not None]
    clear = [abs(shape.value or 0) for shape in shapes if shape.is_clear]
    reach = max(clear) if clear else 3 * max(known, default=0)  # Noise alone stays pale.
    scale = ScalarMappable(Normalize(-(reach or 1), reach or 1), "RdBu")
    factor = key.format.factor if key.format else 1
    for corners, name, value, is_clear in shapes:
        fill: Any = (1, 1, 1, 1) if value is None else scale.to_rgba(np.array(value))
        ax.add_patch(Polygon(corners, facecolor=fill, edgecolor=style.MUTED, linewidth=0.6))
        look: dict[str, Any] = {"color": style.ink_on(fill), "ha": "center", "va": "center"}
        centre = tuple(np.mean(corners, axis=0))
        ax.annotate(style.literal(name), centre, (0, 6), "data", "offset points", size=7.5, **look)
        if value is not None:
            text = style.with_minus_signs(f"{value * factor:+z.1f}")
            look |= {"size": 9, "weight": "bold" if is_clear else "normal"}
            ax.annotate(text, centre, (0, -4), "data", "offset points", **look)
    for point, (letter, colour, ink) in badges.items():
        ax.plot(*point, "o", color=colour, markersize=19, markeredgecolor="white")
        ax.text(*point, letter, color=ink, size=10, weight="bold", ha="center", va="center")
    ax.set(aspect="equal", xticks=[], yticks=[])
    ax.margins(0.01)
    ax.invert_yaxis()
    style.colour_bar(ax, scale, key, shrink=0.6)
    style.name(ax, labels)
    return ax
