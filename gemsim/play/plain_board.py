"""The picture of a game that brings no board: the scores, and the position in words."""

import textwrap
from typing import Any

import numpy as np

from gemsim.drawing import FAINT, Canvas
from gemsim.engine.board import GOLD, MARGIN, WIDTH, Board, Scene

PLATE = 52
LINE = 19
MOST_LINES = 12  # For one field.


def worded(value: Any) -> str:
    """A part of a position as text."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {worded(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(worded, value)) or "-"
    return "-" if value is None else str(value)


def masked_fields(view: Any) -> dict[str, Any]:
    """Those fields of a designer's game that hide something, with `?` for each hidden card."""
    return {
        key: np.where(places, "?", np.array(getattr(view, key), object)).tolist()
        for key, places in view._ruleset.hidden_places(view._state, view.seat).items()
    }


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


def _draw(canvas: Canvas, scene: Scene) -> float:
    view, y = scene.view, draw_scores(canvas, scene) + 4
    hidden = {} if scene.reveal else masked_fields(view)
    for key in view._ruleset.spec.notation.fields:
        value = hidden.get(key) or getattr(view, key)
        is_nested = isinstance(value, list) and value and isinstance(value[0], list | dict)
        rows = map(worded, value if is_nested else [value])
        lines = [line for row in rows for line in textwrap.wrap(row, 76)]
        canvas.text(MARGIN + 10, y + LINE / 2, key.replace("_", " "), 13, FAINT, fit=130)
        for line in lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES):
            canvas.text(170, y + LINE / 2, line, 14, fit=WIDTH - 170 - MARGIN)
            y += LINE
        y += 5
    if hidden:
        canvas.text(MARGIN + 10, y + 8, f"? is hidden from Player {view.seat + 1}.", 12, FAINT)
        y += LINE
    return y


PLAIN = Board(_draw)
