"""The artwork of pavilion: tiles, and the seven stars with what lies between them."""

import math

from gemsim.core.board import ADVISED, Look
from gemsim.games.pavilion.layout import CENTRE, Feature
from gemsim.support.svg import DARK, LIGHT, Canvas, Point, polar

SIDE = 35  # Of a space's rhombus.
TIP = SIDE * math.sqrt(3)  # From a star's centre.

# Each colour's tile, its empty space, and the ink that reads on the tile.
PAINTS = {
    "orange": ("#f28a22", "#fbdcb9", DARK),
    "red": ("#d5303e", "#f6c9c9", "#fff"),
    "blue": ("#2a6fd6", "#c6daf6", "#fff"),
    "yellow": ("#f6d32d", "#f8efb4", DARK),
    "green": ("#1d8f50", "#c4e5c9", "#fff"),
    "purple": ("#8847c4", "#e0cdf1", "#fff"),
    "centre": ("#7d8590", "#e0e0de", "#fff"),
}

_STONE = "#8a7a5c"
_ICONS = {
    Feature.PILLAR: "M-6 -9h12v3h-2.5v12h2.5v3h-12v-3h2.5v-12h-2.5z",
    Feature.STATUE: "M0 -10a3 3 0 1 1 -0.01 0zM-5 -3h10l-2.5 9h3.5v3h-12v-3h3.5z",
    Feature.WINDOW: "M-6 8v-10a6 6 0 0 1 5.3 -6v16zM6 8v-10a6 6 0 0 0 -5.3 -6v16z",
}


def _bearing(star: int) -> float:
    """The direction of an outer star from the middle of the board."""
    return 60.0 * star - 120


def star_centre(star: int) -> Point:
    """Neighbouring stars touch at two tips, which leaves a rhombus between them."""
    return (0.0, 0.0) if star == CENTRE else polar(3 * SIDE, _bearing(star))


def _space_bearing(star: int, space: int) -> float:
    return _bearing(space) + 30 if star == CENTRE else _bearing(star) + 90 + 60 * space


def space_centre(star: int, space: int) -> Point:
    """The middle of a space."""
    return polar(TIP / 2, _space_bearing(star, space), star_centre(star))


def feature_centre(star: int, feature: Feature) -> Point:
    """A pillar lies towards the centre star, a statue towards the next, and a window outside."""
    turn = {Feature.PILLAR: 180, Feature.STATUE: 120, Feature.WINDOW: 0}[feature]
    return polar(1.5 * SIDE, _bearing(star) + turn, star_centre(star))


def rhombus(star: int, space: int) -> list[Point]:
    """A space's corners, round its own middle."""
    bearing = _space_bearing(star, space)
    return [polar((TIP, SIDE)[at % 2] / 2 * 0.95, bearing + 90 * at) for at in range(4)]


def feature(canvas: Canvas, kind: Feature, *, surrounded: bool) -> None:
    """A pillar, statue or window round the origin. It turns to gold once it is surrounded."""
    if surrounded:
        canvas.circle(0, 0, 13, "#e3b84c", stroke="#8a6716")
    canvas.add("path", d=_ICONS[kind], fill="#4a3708" if surrounded else _STONE)


def tile(canvas: Canvas, colour: str, outline: Look, size: float = 1) -> None:
    """A loose tile round the origin, 26 wide and 36 high, with its colour's initial."""
    fill, _, ink = PAINTS[colour]
    corners = [(0, -18 * size), (13 * size, 0), (0, 18 * size), (-13 * size, 0)]
    order = "stroke" if outline is ADVISED else None  # So wide a line would hide the colour.
    look = outline or {"stroke": LIGHT, "stroke_width": 1}
    canvas.polygon(corners, fill, paint_order=order, **look)
    canvas.text(0, 0, colour[0].upper(), 12 * max(size, 0.8), ink, anchor="middle", bold=True)


def token(canvas: Canvas, x: float, y: float) -> None:
    """The first-player token."""
    with canvas.group(x, y, title="The first-player token"):
        canvas.circle(0, 0, 11, LIGHT, stroke=_STONE, stroke_width=2)
        canvas.text(0, 0, "1", 13, DARK, anchor="middle", bold=True)
