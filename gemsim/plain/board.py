"""The picture of a prototype: its own, a built-in game's, or else its named cards and counters."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from gemsim.core.board import MARGIN, ROOM, WIDTH, Board, Scene, draw_own_svg, draw_scores
from gemsim.core.moves import Move
from gemsim.plain.encoding import canonical, fields_of
from gemsim.plain.hiding import FaceDown, masked
from gemsim.plain.mistakes import rules_error
from gemsim.plain.piles import Pile, Secret
from gemsim.plain.prototype import BuiltIn, Prototype, built_in_of, copy_game
from gemsim.plain.values import Card
from gemsim.support.svg import DARK, FAINT, LIGHT, Canvas, text_width
from gemsim.support.text import counted, listed

LABELS = 170  # The width of the column of names.
ONE_COLUMN = 16  # In a widget, more rows than this are set in two columns.
LINE, GAP = 24, 5
SQUEEZE = 0.8  # Cards shrink this far to save a line, and a board to keep its rows in place.
MOST_ITEMS, MOST_ROWS = 60, 60
MOST_BACKS = 12  # More face-down cards than this are drawn as one, with their number.
FRAMES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31")


class Row(NamedTuple):
    """One line of the table: a name, and either some cards or one value."""

    label: str
    items: list[Any]
    is_cards: bool


def rows_of(game: Prototype) -> list[Row]:
    """The state's attributes. A list with an entry for each seat gets a row for each."""
    shown = {name: value for name, value in vars(game).items() if not name.startswith("_")}
    shown.pop("simultaneous", None)
    return list(_named_rows("", shown, game.players, (id(game),)))


def _named_rows(
    label: str, values: Mapping[Any, Any], players: int, within: tuple[int, ...]
) -> Iterator[Row]:
    for name, value in values.items():
        words = str(name).replace("_", " ")
        yield from _rows(f"{label}, {words}" if label else words, value, players, within)


def _rows(label: str, value: Any, players: int, within: tuple[int, ...]) -> Iterator[Row]:
    if id(value) in within:
        return
    within = (*within, id(value))
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, set | frozenset):
        value = sorted(value, key=canonical)
    if isinstance(value, Mapping):
        if players > 1 and value.keys() == set(range(players)):
            value = {f"Player {seat + 1}": value[seat] for seat in range(players)}
        if any(map(_is_group, value.values())):
            yield from _named_rows(label, value, players, within)
        else:
            yield Row(label, [f"{key}: {face_of(item)}" for key, item in value.items()], True)
    elif not _is_group(value):
        yield Row(label, [value], isinstance(value, Card | Secret))
    elif (fields := fields_of(value)) is not None:
        yield from _named_rows(label, fields, players, within)
    elif isinstance(value, Pile) or not any(map(_is_group, value)):
        yield Row(label, list(value), True)
    else:
        word = "Player " if len(value) == players > 1 else ""
        for number, item in enumerate(value, 1):
            yield from _rows(f"{label}, {word}{number}", item, players, within)


def _is_group(value: Any) -> bool:
    """Whether a value holds others that are worth showing. A tuple or a frozen object is a card."""
    if isinstance(value, str | tuple | Card | FaceDown):
        return False
    if fields_of(value) is not None:
        is_frozen = getattr(getattr(value, "__dataclass_params__", None), "frozen", False)
        return not is_frozen and "__str__" not in _members(type(value))
    return hasattr(value, "__len__") and hasattr(value, "__iter__")


def _members(kind: type) -> set[str]:
    return {name for base in kind.__mro__[:-1] for name in vars(base)}


def face_of(item: Any) -> str:
    """What a card or a counter reads."""
    if isinstance(item, Secret):
        return face_of(item.value)
    if type(item) is tuple:
        between = ", " if all(isinstance(part, int | float) for part in item) else " "
        return between.join(map(face_of, item))
    if isinstance(item, bool):
        return "yes" if item else "no"
    return "-" if item is None else str(getattr(item, "__name__", item))


def _small_print(item: Any) -> str:
    """The other columns of a card from a sheet."""
    cells = vars(item) if isinstance(item, Card) else {}
    filled = {
        key: cell for key, cell in cells.items() if key not in ("name", "count") and cell != ""
    }
    return " · ".join(
        cell if isinstance(cell, str) else f"{key.replace('_', ' ')} {face_of(cell)}"
        for key, cell in filled.items()
    )


def _is_down(item: Any) -> bool:
    return isinstance(item.value if isinstance(item, Secret) else item, FaceDown)


def in_words(game: Prototype) -> list[str]:
    """The lines of a masked game's text."""
    return [
        f"{row.label}: {', '.join(map(face_of, _shortened(row))) or '-'}" for row in rows_of(game)
    ]


def _shortened(row: Row) -> list[Any]:
    if len(row.items) > MOST_BACKS and all(map(_is_down, row.items)):
        return [f"{counted(len(row.items), 'card')} face down"]
    if len(row.items) > MOST_ITEMS:
        return [*row.items[:MOST_ITEMS], f"and {len(row.items) - MOST_ITEMS:,} more"]
    return row.items


def _card_width(item: Any) -> float:
    words = text_width(face_of(item), 13.5) + 14, text_width(_small_print(item), 9.5) + 12
    return min(190, max(LINE, *words))


def _draw_card(canvas: Canvas, item: Any, height: float, *, is_down: bool) -> None:
    face, small, width = face_of(item), _small_print(item), _card_width(item)
    frame = FRAMES[sum(face.encode()) % len(FRAMES)] if isinstance(item, Card) else FAINT
    fill, ink = ("#4a5f8f", LIGHT) if is_down else (LIGHT, DARK)
    canvas.rect(0, 0, width, height, fill, 5, stroke=frame, stroke_width=1.5)
    canvas.text(width / 2, LINE / 2, face, 13, ink, anchor="middle", fit=width - 8)
    if small:
        canvas.text(width / 2, LINE + 4, small, 9.5, "#59616d", anchor="middle", fit=width - 6)


def _draw_cards(canvas: Canvas, row: Row, y: float, left: float, right: float) -> float:
    """Returns the bottom of the last line."""
    items, is_hidden = _shortened(row), all(map(_is_down, row.items))
    height = LINE + 14 if any(map(_small_print, items)) else LINE
    fitting = (right - left) / sum(_card_width(item) + GAP for item in items)
    x, scale = left, fitting if SQUEEZE <= fitting < 1 else 1
    for item in items:
        small, width = _small_print(item), _card_width(item) * scale
        if x + width > right:
            x, y = left, y + height + GAP
        with canvas.group(x, y, scale=scale, title=f"{face_of(item)}: {small}" if small else ""):
            _draw_card(canvas, item, height, is_down=is_hidden or _is_down(item))
        x += width + GAP * scale
    return y + height


def _draw_row(canvas: Canvas, row: Row, y: float, left: float, right: float) -> float:
    """A name, and its values from `left` to `right`. Returns the bottom."""
    canvas.text(MARGIN + 4, y + LINE / 2, row.label, 13, FAINT, fit=left - MARGIN - 12)
    if row.is_cards and row.items:
        return _draw_cards(canvas, row, y, left, right)
    text = face_of(row.items[0]) if row.items else "none"
    canvas.text(left, y + LINE / 2, text, 14, bold=True, fit=right - left)
    return y + LINE


def _draw_rows(canvas: Canvas, scene: Scene, rows: list[Row], top: float) -> float:
    """All players' rows of one name get the same room, since each is face up in its turn."""
    per_column, left, right = len(rows), LABELS, WIDTH - MARGIN
    if scene.is_steady and len(rows) > ONE_COLUMN:
        per_column, left, right = -(-len(rows) // 2), LABELS - 24, WIDTH // 2
    parts = [re.sub(r"Player \d+", "", row.label) for row in rows]
    needs = [_draw_row(Canvas(), row, 0, left, right) for row in rows]
    for part, need in zip(parts, needs, strict=True):
        scene.reserve(part, need)
    heights = [scene.reserve(part, need) for part, need in zip(parts, needs, strict=True)]
    if top + sum(height + GAP for height in heights[:per_column]) > ROOM / SQUEEZE:
        heights = needs  # To fit the window matters more than to keep still.
    bottoms = [top, top]
    for at, row in enumerate(rows):
        column = at // per_column
        with canvas.group(column * (right - MARGIN)):
            _draw_row(canvas, row, bottoms[column], left, right)
        bottoms[column] += heights[at] + GAP
    return max(bottoms)


def _draw_state(canvas: Canvas, scene: Scene) -> float:
    game = scene.state if scene.reveal else masked(scene.state, scene.view.seat)
    rows = rows_of(game)
    y = _draw_rows(canvas, scene, rows[:MOST_ROWS], draw_scores(canvas, scene) + 4)
    notes = []
    if teams := scene.ruleset.teams(game.players):
        sides = (listed([str(seat + 1) for seat in team]) for team in teams)
        notes.append(f"Teams: {' against '.join(sides)}.")
    if len(rows) > MOST_ROWS:
        notes.append(f"{counted(len(rows) - MOST_ROWS, 'more row')} left out.")
    if any(_is_down(item) for row in rows for item in row.items):
        notes.append(f"This is what Player {scene.view.seat + 1} can see.")
    if notes:
        canvas.text(MARGIN + 4, y + 8, " ".join(notes), 12, FAINT, fit=WIDTH - 2 * MARGIN)
        y += LINE - 6
    return y


def _draw_own(canvas: Canvas, scene: Scene) -> float:
    try:
        return draw_own_svg(canvas, scene, copy_game(scene.state).board(scene.view.seat))
    except (Exception, SystemExit) as error:
        raise rules_error(scene.view.name, error, "This was in its board.") from error


class _AsCompiled:
    """A view with the fields that the compiled game's board reads."""

    def __init__(self, view: Any, fields: Mapping[str, Any]) -> None:
        self._view = view
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


def _translated(built_in: BuiltIn, scene: Scene) -> Scene:
    view = _AsCompiled(scene.view, built_in.position(scene.state))
    before = scene.before and _AsCompiled(scene.before, built_in.position(scene.state_before))
    last = scene.last if scene.last and _is_usual(built_in, scene.last) else None
    return replace(scene, view=view, before=before, last=last)


def _is_usual(built_in: BuiltIn, move: Move) -> bool:
    """A move that a house rule has added has no place on the board, and gets a button."""
    return built_in.move_fields(move.value) is not None


def _draw_built_in(built_in: BuiltIn, canvas: Canvas, scene: Scene) -> float:
    return built_in.board.draw(canvas, _translated(built_in, scene))


def _caption(built_in: BuiltIn, scene: Scene, move: Move) -> str:
    if not _is_usual(built_in, move):
        return str(move)
    return built_in.board.caption(_translated(built_in, scene), move)


def board_of(kind: type[Prototype]) -> Board:
    """How a prototype is drawn."""
    built_in = built_in_of(kind)
    if kind.board is not Prototype.board:
        return Board(_draw_own)
    if built_in is None:
        return Board(_draw_state)
    usual = built_in.board
    return replace(
        usual,
        draw=partial(_draw_built_in, built_in),
        path=lambda move: usual.path(move) if _is_usual(built_in, move) else (),
        caption=partial(_caption, built_in),
        prompt=lambda scene: usual.prompt(_translated(built_in, scene)),
        remark=lambda scene: usual.remark(_translated(built_in, scene)),
    )
