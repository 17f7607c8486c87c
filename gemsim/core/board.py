"""What a game provides to be drawn and clicked, and what its drawing is given."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from gemsim.core.moves import Move
from gemsim.support.svg import FAINT, Canvas, Point
from gemsim.support.text import shown

WIDTH = 760
ROOM = 512  # The height that a board may have in a widget without being shrunk.
MARGIN = 14
PLATE = 52  # The height of a seat's name and score.
GOLD = "#ffcf3f"

Look = Mapping[str, Any]

# These differ in their line as well as their colour.
LEGAL: Look = {"stroke": GOLD, "stroke_width": 3}
PICKED: Look = {"stroke": "#ff7ad9", "stroke_width": 5}
ADVISED: Look = {"stroke": "#2bff88", "stroke_width": 6}
LAST: Look = {"stroke": "#19c8ff", "stroke_width": 3, "stroke_dasharray": "6 3"}


@dataclass
class Scene:
    """One moment of a game, to be drawn.

    Attributes:
        view: The position as a `View`. Hidden cards lie in their true order only with `reveal`.
        state: The state behind `view`, and `state_before` that behind `before`.
        last: The move just made, by the seat `last_seat` in the view `before`.
        streak: How many moves of that kind the seat has now made in a row.
        names: What to call each seat.
        paths: For each move that the viewer may make, the targets to click in order.
        picked: The targets clicked so far.
        advised: The move that a hint gives.
        is_steady: Whether the picture is one of a series, as in a widget. Its parts should then
            keep their places from move to move, within the height `ROOM`.
        reserved: The most height that each part has needed so far in that series.
        anchors: Where each target was drawn.
    """

    view: Any
    ruleset: Any
    state: Any
    names: Sequence[str]
    reveal: bool = False
    last: Move | None = None
    last_seat: int | None = None
    streak: int = 0
    before: Any = None
    state_before: Any = None
    paths: Mapping[Move, tuple[str, ...]] = field(default_factory=dict)
    picked: tuple[str, ...] = ()
    advised: Move | None = None
    is_steady: bool = False
    reserved: dict[str, float] = field(default_factory=dict)
    anchors: dict[str, Point] = field(default_factory=dict)

    @property
    def options(self) -> Any:
        """The options in force."""
        return self.ruleset.options

    def moves_from(self, path: tuple[str, ...]) -> list[Move]:
        """The moves whose clicks begin so."""
        return [move for move, own in self.paths.items() if own[: len(path)] == path]

    def is_next(self, key: str) -> bool:
        """Whether a click on this target goes on from what is picked."""
        return bool(self.moves_from((*self.picked, key)))

    def reserve(self, part: str, height: float) -> float:
        """The height to give a part that needs so much. It never shrinks within a series."""
        self.reserved[part] = max(height, self.reserved.get(part, 0))
        return self.reserved[part] if self.is_steady else height

    def just(self, kind: str, seat: int | None = None) -> Any:
        """The last move, if it was of this kind and, if one is given, by this seat."""
        fits = self.last is not None and self.last.kind == kind and seat in (None, self.last_seat)
        return self.last if fits else None

    @contextmanager
    def target(
        self, canvas: Canvas, key: str, x: float, y: float, title: str = ""
    ) -> Iterator[Look]:
        """Draw something at (x, y) that may be clicked. This yields the outline that it needs.

        A click that settles a move carries it as `data-move`. Any other carries the path so far
        as `data-pick`. Clicking what is picked puts it back.
        """
        path = (*self.picked, key) if self.is_next(key) else (key,)
        moves, outline = self.moves_from(path), LEGAL if self.is_next(key) else {}
        if outline and self.advised in moves:
            outline = ADVISED
        if key in self.picked:
            data = {"data_pick": "\n".join(self.picked[: self.picked.index(key)])}
            outline = ADVISED if [*self.paths] == [self.advised] else PICKED
        elif len(moves) == 1 and self.paths[moves[0]] == path:
            data, title = {"data_move": str(moves[0])}, str(moves[0])
        else:
            data = {"data_pick": "\n".join(path)} if moves else {}
        self.anchors[key] = canvas.absolute(x, y)
        with canvas.group(x, y, title=title, **data):  # type: ignore[arg-type]
            yield outline


@dataclass(frozen=True)
class Board:
    """A game's picture.

    Attributes:
        draw: Draws a scene `WIDTH` wide from the top of a canvas, and returns its height.
        path: The keys of the targets to click for a move. Moves that share a path are then offered
            as a menu, and one without a path is a button.
        caption: A move's words in that menu, or on that button.
        prompt: What the mover is asked to do.
        remark: What is worth announcing about the last move, if anything.
        felt: The colour of the table.
    """

    draw: Callable[[Canvas, Scene], float]
    path: Callable[[Move], tuple[str, ...]] = lambda _move: ()
    caption: Callable[[Scene, Move], str] = lambda _scene, move: str(move)
    prompt: Callable[[Scene], str] = lambda _scene: "Choose a move."
    remark: Callable[[Scene], str] = lambda _scene: ""
    felt: str = "#27394d"


def draw_scores(canvas: Canvas, scene: Scene) -> float:
    """A plate for each seat. Returns their height."""
    scores = scene.view.scores
    columns = min(4, len(scores))
    width = (WIDTH - 2 * MARGIN + 8) / columns - 8
    for seat, score in enumerate(scores):
        moving = {"stroke": GOLD, "stroke_width": 2} if seat == scene.view.to_move else {}
        with canvas.group(MARGIN + seat % columns * (width + 8), seat // columns * (PLATE + 8)):
            canvas.rect(0, 0, width, PLATE, "#fff", 8, fill_opacity=0.1, **moving)
            canvas.text(10, 15, scene.names[seat], 12, FAINT, fit=width - 20)
            canvas.text(10, 36, f"{score:,}", 20, bold=True)
    return -(-len(scores) // columns) * (PLATE + 8)


def _size(svg: object) -> tuple[float, float]:
    try:
        root = ElementTree.fromstring(svg if isinstance(svg, str) else "")
        sides = [root.get(side, "").removesuffix("px") for side in ("width", "height")]
        is_sized = all(re.fullmatch(r"[\d.]+", side) for side in sides)
        width, height = map(
            float, sides if is_sized else re.split("[ ,]+", root.get("viewBox", ""))[2:]
        )
    except (ElementTree.ParseError, ValueError):
        width = height = 0
    if not (width > 0 and height > 0):
        raise ValueError(
            f"it must return well-formed SVG with a width and a height, not {shown(svg)}"
        )
    return width, height


def draw_own_svg(canvas: Canvas, scene: Scene, svg: Any) -> float:
    """The scores, and below them what a designer has drawn. Returns the height."""
    width, height = _size(svg)
    top, scale = draw_scores(canvas, scene), min(1, (WIDTH - 2 * MARGIN) / width)
    with canvas.group((WIDTH - width * scale) / 2, top, scale=scale):
        inner = svg[svg.index("<svg") :]
        canvas.embed(f'<svg width="{width}" height="{height}">{inner}</svg>')
    return top + height * scale
