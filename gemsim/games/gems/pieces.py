"""The artwork of gems: cut stones, cards and figurines."""

from collections.abc import Sequence
from typing import NamedTuple

from gemsim.core.board import Look
from gemsim.support.svg import LIGHT, Canvas, Point, polar, ring

CARD_WIDTH, CARD_HEIGHT = 42, 66


class Stone(NamedTuple):
    """A colour's look. `outline` is about 1 from its centre. A joker has a ring of all colours."""

    fill: str
    edge: str
    outline: Sequence[Point]
    is_joker: bool = False


_BRILLIANT = [(-1, -0.3), (-0.55, -0.85), (0.55, -0.85), (1, -0.3), (0, 1)]
_STAR = [polar(1.15 if at % 2 == 0 else 0.58, 36 * at - 90, (0, 0.08)) for at in range(10)]
_DROP = [(0.0, -1.15), *(polar(0.76, angle, (0, 0.28)) for angle in range(-30, 211, 30))]
_STONES = {
    "red": Stone("#e23a4e", "#8f1226", _BRILLIANT),
    "orange": Stone("#f68a1f", "#9c4a00", ring(3, 1.25, centre=(0, 0.28))),
    "yellow": Stone("#f7d426", "#94750a", _STAR),
    "green": Stone("#27ae60", "#0f5c30", ring(4, 1.12, -45)),
    "blue": Stone("#2f80ed", "#123f86", _DROP),
    "purple": Stone("#9b51e0", "#52208a", ring(6, 1.03)),
    "white": Stone("#ffffff", "#6f7885", ring(16, 0.93)),
    "black": Stone("#343944", "#0b0d11", [(0, -1.15), (0.85, 0), (0, 1.15), (-0.85, 0)]),
}
_NAMESAKES = {
    "ruby": "red",
    "amber": "orange",
    "topaz": "yellow",
    "gold": "yellow",
    "emerald": "green",
    "jade": "green",
    "sapphire": "blue",
    "amethyst": "purple",
    "pearl": "white",
    "diamond": "white",
    "onyx": "black",
}


def stones_of(colours: Sequence[str], joker: str | None = None) -> dict[str, Stone]:
    """Another stone for each colour: the one that its name suggests, if that is free."""
    found = {name: name for name in colours if name in _STONES}
    for name in colours:
        hinted = (_NAMESAKES.get(word, word) for word in name.casefold().split())
        for stone in hinted:
            if name not in found and stone in _STONES and stone not in found.values():
                found[name] = stone
    free = (stone for stone in _STONES if stone not in found.values())
    return {
        name: _STONES[found.get(name) or next(free)]._replace(is_joker=name == joker)
        for name in colours
    }


def gem(canvas: Canvas, stone: Stone, x: float, y: float, radius: float) -> None:
    """A stone with a bright table."""
    if stone.is_joker:
        corners = ring(12, radius * 1.2, centre=(x, y))
        for at, each in enumerate(list(_STONES.values())[:6] * 2):
            canvas.polygon([(x, y), corners[at - 1], corners[at]], each.fill)
        canvas.circle(x, y, radius * 0.85, LIGHT)
        radius *= 0.65
    for size, fill, look in (
        (radius, stone.fill, {"stroke": stone.edge, "stroke_width": 1.2}),
        (radius * 0.5, "#fff", {"opacity": 0.38}),
    ):
        canvas.polygon([(x + size * a, y + size * b) for a, b in stone.outline], fill, **look)


def card(canvas: Canvas, top: Stone, bottom: Stone, width: float, outline: Look) -> None:
    """A card with its top left corner at the origin."""
    canvas.rect(0, 0, width, CARD_HEIGHT, LIGHT, 5, **(outline or {"stroke": "#141833"}))
    canvas.rect(4, CARD_HEIGHT / 2 - 0.5, width - 8, 1, "#d9d2bd")
    radius = min(12, width * 0.36)
    gem(canvas, top, width / 2, CARD_HEIGHT * 0.26, radius)
    gem(canvas, bottom, width / 2, CARD_HEIGHT * 0.74, radius)


def card_back(canvas: Canvas, x: float, y: float) -> None:
    """A face-down card."""
    canvas.rect(x, y, CARD_WIDTH, CARD_HEIGHT, "#4a54a3", 5, stroke=LIGHT, stroke_width=1.5)
    centre = x + CARD_WIDTH / 2, y + CARD_HEIGHT / 2
    for radius in (15, 8):
        canvas.polygon(ring(4, radius, centre=centre), "none", stroke="#c9cffb", stroke_width=1.2)


def figurine(canvas: Canvas, stone: Stone, x: float, y: float, scale: float = 1) -> None:
    """A stone on a golden stand, about 24 wide and 40 high, round (x, y)."""
    with canvas.group(x, y, scale=scale):
        stand = "M-11 20h22l-2 -5q-7 -2 -7 -9l5 -5h-14l5 5q0 7 -7 9z"
        canvas.add("path", d=stand, fill="#e3b84c", stroke="#8a6716", stroke_linejoin="round")
        gem(canvas, stone._replace(edge=LIGHT), 0, -9, 11)
