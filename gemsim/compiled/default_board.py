"""The picture of a compiled game that brings no board: the scores, and the position in words."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from gemsim.core.board import MARGIN, WIDTH, Board, Scene, draw_scores
from gemsim.support.svg import FAINT, Canvas

LINE = 19
MOST_LINES = 12  # For one field.

Wordings = Mapping[str, Callable[[Any], str]]


def unseen(items: list[Any]) -> str:
    """Hidden cards or tiles, of which only the number is told."""
    return f"{len(items)} unseen" if items else "-"


def seat_name(seat: int | None) -> str:
    """A seat as people number it."""
    return "-" if seat is None else f"Player {seat + 1}"


def worded(value: Any, wordings: Wordings, key: str = "") -> str:
    """A part of a position as text."""
    if key in wordings:
        return wordings[key](value)
    if isinstance(value, dict):
        return "; ".join(f"{key}: {worded(item, wordings, key)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(worded(item, wordings) for item in value) or "-"
    return "-" if value is None else str(value)


def in_words(ruleset: Any, state: bytes, seat: int) -> list[str]:
    """A position as lines of text. Columns, factories and players are numbered from 1."""
    lines, wordings = [], ruleset.spec.notation.wordings
    for key, value in (ruleset.write(state) | ruleset.masked_fields(state, seat)).items():
        if isinstance(value, list) and value and isinstance(value[0], list | dict):
            lines.append(f"{key}:")
            lines += [f"{at:>4}  {worded(item, wordings)}" for at, item in enumerate(value, 1)]
        else:
            lines.append(f"{key}: {worded(value, wordings, key)}")
    return lines


def _draw(canvas: Canvas, scene: Scene) -> float:
    view, y, ruleset = scene.view, draw_scores(canvas, scene) + 4, scene.ruleset
    hidden = {} if scene.reveal else ruleset.masked_fields(scene.state, view.seat)
    for key in ruleset.position_keys:
        value = hidden.get(key) or ruleset.field(scene.state, key)
        is_nested = isinstance(value, list) and value and isinstance(value[0], list | dict)
        rows = (worded(row, {}) for row in (value if is_nested else [value]))
        lines = [line for row in rows for line in textwrap.wrap(row, 76)]
        canvas.text(MARGIN + 10, y + LINE / 2, key.replace("_", " "), 13, FAINT, fit=130)
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = ["…"]
        for line in lines:
            canvas.text(170, y + LINE / 2, line, 14, fit=WIDTH - 170 - MARGIN)
            y += LINE
        y += 5
    if hidden:
        canvas.text(MARGIN + 10, y + 8, f"? is hidden from Player {view.seat + 1}.", 12, FAINT)
        y += LINE
    return y


DEFAULT_BOARD = Board(_draw)
