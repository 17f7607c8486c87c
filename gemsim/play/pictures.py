"""A game as SVG: its board, in a frame that says how things stand and offers the moves."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from gemsim.core.board import ADVISED, GOLD, MARGIN, ROOM, WIDTH, Board, Scene
from gemsim.core.moves import Move
from gemsim.core.ruleset import State
from gemsim.play.base import headline, is_kept_from, ruleset_in, state_in, steps_in
from gemsim.play.view import View
from gemsim.support.files import head
from gemsim.support.svg import DARK, LIGHT, Canvas, text_width
from gemsim.support.text import listed

HEADER, BAR = 38, 32
BUTTON = 25
MOST_BUTTONS = 48
MENU_ROWS = 8
SMALLEST = 0.7  # A board is shrunk no further to fit a widget, since it could not be read.

_ENDINGS = {
    "won": "Won",
    "stuck": "Stuck: no move is left",
    "resigned": "Resigned",
    "lost": "Lost",
    "move_limit": "Stopped at the move limit",
}
# How every release's pictures begin. A drawing program that saves one writes this tag otherwise.
_OPENING = re.compile(
    rb'<svg xmlns="[^"]+" viewBox="[^"]+" width="[^"]+" height="[^"]+" role="img" '
    rb'aria-label="[^"]+" font-family="&#x27;Segoe UI[^"]+" style="max-width:100%;height:auto">'
)


class Button(NamedTuple):
    """A move that is offered in words."""

    move: Move
    text: str
    width: float
    is_advised: bool


def seat_names(bots: Sequence[str]) -> list[str]:
    """Each seat with who sits there. A blank stands for nobody in particular."""
    return [f"Player {at}{f' · {bot}' if bot else ''}" for at, bot in enumerate(bots, 1)]


def picture(
    game: Any,
    *,
    reveal: bool = False,
    names: Sequence[str] | None = None,
    viewer: int | None = None,
    picked: tuple[str, ...] | None = None,
    advised: Move | None = None,
    playable: bool = False,
    status: str = "",
    series: dict[str, float] | None = None,
) -> str:
    """A `Game` as `viewer` sees it, who is by default the mover.

    `playable` adds a bar, which shows `status` unless `picked`, even if empty, offers the mover's
    choices. Without `picked`, an `advised` move is the only one that is marked. Pictures that are
    given the same `series`, at first empty, keep their layout.
    """
    ruleset = ruleset_in(game)
    board = ruleset.spec.board
    seat = (game.to_move or 0) if viewer is None else viewer

    def seen(state: State) -> View:
        state = state if reveal else ruleset.hide(state, seat)
        return View(ruleset, ruleset.with_luck(state, 0), seat)

    view = seen(state_in(game))
    scene = Scene(view, ruleset, state_in(view), names or seat_names([""] * len(game.scores)))
    scene.reveal, scene.advised = reveal, advised
    if series is not None:
        scene.is_steady, scene.reserved = True, series
    for before, move, _ in steps_in(game)[-1:]:
        scene.before, scene.last = seen(before), move
        scene.state_before, scene.last_seat = state_in(scene.before), scene.before.to_move
        if not reveal and is_kept_from(game, len(steps_in(game)) - 1, seat):
            scene.last = None
        scene.streak = _streak(game)
    if picked is not None:
        scene.paths = {move: board.path(move) for move in game.legal_moves()}
        scene.picked = picked if scene.moves_from(picked) else ()
    elif advised is not None:
        scene.paths, scene.picked = {advised: board.path(advised)}, board.path(advised)[:-1]

    front = Canvas()
    _header(front, scene, board)
    prompt = board.prompt(scene) if picked is not None and scene.paths else status
    left_over = _bar(front, scene, board, prompt) if playable else []
    height = _body(front, scene, board, HEADER + (BAR if playable else 0) + 8, left_over)
    height = max(height, _menu(front, scene, board, height))
    canvas = Canvas()
    canvas.rect(0, 0, WIDTH, height, board.felt, 12)
    canvas.embed(front)
    return canvas.svg(WIDTH, height, headline(game))


def _streak(game: Any) -> int:
    status = ruleset_in(game).status
    made = ((step.move.kind, status(step.before).to_move) for step in reversed(steps_in(game)))
    last = next(made)
    return 1 + len(list(takewhile(lambda earlier: earlier == last, made)))


def is_picture(file: Path) -> bool:
    """Whether a file holds what `picture` draws."""
    return _OPENING.match(head(file, 10_000)) is not None


def standing(view: Any) -> str:
    """Who is to move, or how the game ended."""
    scores = view.scores
    if not view.is_over:
        turn = f"Player {view.to_move + 1} to move" if len(scores) > 1 else f"Score {scores[0]:,}"
        return f"Round {view.round} · {turn}"
    ruleset, state = ruleset_in(view), state_in(view)
    winners, ending = ruleset.winners(state), ruleset.ending(state)
    if view.outcome in _ENDINGS or len(scores) == 1:
        parts = [_ENDINGS.get(view.outcome, "Finished")]
    elif len(winners) == 1:
        with_score = (
            f" with {scores[winners[0]]:,}"
            if scores[winners[0]] == max(scores) > min(scores)
            else ""
        )
        if ruleset.seat_rules.later_seat_wins and scores.count(scores[winners[0]]) > 1:
            with_score = f" the tie with {scores[winners[0]]:,}"
        parts = [f"Player {winners[0] + 1} wins{with_score}"]
    else:
        is_tie = len({scores[seat] for seat in winners}) == 1 and not ruleset.teams(len(scores))
        how = f"tie with {scores[winners[0]]:,}" if is_tie else "win"
        parts = [f"Players {listed([str(seat + 1) for seat in winners])} {how}"]
    if ending not in (None, view.outcome):
        parts.append(str(ending))
    return " · ".join([*parts, f"Score {scores[0]:,}"] if len(scores) == 1 else parts)


def _header(canvas: Canvas, scene: Scene, board: Board) -> None:
    middle, is_over = HEADER / 2 + 2, scene.view.is_over
    canvas.text(
        MARGIN, middle, standing(scene.view), 16, GOLD if is_over else LIGHT, bold=True, fit=400
    )
    if scene.last is not None and scene.last_seat is not None:
        who = f"Player {scene.last_seat + 1}" if len(scene.names) > 1 else "Last"
        remark = board.remark(scene)
        note, ink = f"{remark} {who}: {scene.last}".lstrip(), GOLD if remark else "#8fe3ff"
        canvas.text(WIDTH - MARGIN, middle, note, 13, ink, anchor="end", bold=bool(remark), fit=360)


def _buttons(scene: Scene, board: Board, path: tuple[str, ...]) -> list[Button]:
    """One for each move that is left open at the end of a path."""
    captions = {
        move: board.caption(scene, move) for move, own in scene.paths.items() if own == path
    }
    return [
        Button(move, text, min(260, max(64, text_width(text, 13) + 20)), move == scene.advised)
        for move, text in captions.items()
    ]


def _draw_button(canvas: Canvas, x: float, y: float, button: Button) -> None:
    move, text, width, is_advised = button
    with canvas.group(x, y, data_move=move):
        if is_advised:
            canvas.rect(0, 0, width, BUTTON, ADVISED["stroke"], 6, stroke=LIGHT, stroke_width=3)
        else:
            canvas.rect(0, 0, width, BUTTON, GOLD, 6)
        canvas.text(width / 2, BUTTON / 2, text, 13, DARK, anchor="middle", fit=width - 8)


def _lines(canvas: Canvas, buttons: list[Button], x: float) -> float:
    """Buttons from `x` on, in as many lines as they need. Returns their height."""
    y = 0
    for button in buttons:
        if x + button.width > WIDTH - MARGIN:
            x, y = MARGIN, y + BAR
        _draw_button(canvas, x, y + (BAR - BUTTON) / 2, button)
        x += button.width + 6
    return y + BAR if buttons else 0


def _bar(canvas: Canvas, scene: Scene, board: Board, prompt: str) -> list[Button]:
    """The prompt, and the moves that have no place on the board. Returns those that do not fit."""
    buttons = _buttons(scene, board, ())
    if len(buttons) > MOST_BUTTONS:
        buttons = [button for button in buttons if button.is_advised]
        prompt = "Choose a move from the list."
    canvas.rect(0, HEADER, WIDTH, BAR, "#000", opacity=0.25)
    ink = GOLD if scene.paths else LIGHT
    canvas.text(MARGIN, HEADER + BAR / 2, prompt, 13, ink, fit=WIDTH - 2 * MARGIN)
    line = Canvas()
    if _lines(line, buttons, 2 * MARGIN + text_width(prompt, 13)) > BAR:
        return buttons
    with canvas.group(0, HEADER):
        canvas.embed(line)
    return []


def _body(canvas: Canvas, scene: Scene, board: Board, top: float, buttons: list[Button]) -> float:
    """The board, and below it the buttons, so that their number does not move it.

    They go above a board that is too tall for the window. Returns the bottom of the picture.
    """
    drawing, tray = Canvas(), Canvas()
    height = scene.reserve("the board", board.draw(drawing, scene))
    tray_height = scene.reserve("the buttons", _lines(tray, buttons, MARGIN))
    fitting = (ROOM - tray_height) / height if scene.is_steady else 1
    scale = max(SMALLEST, min(1, fitting))
    left, board_top, tray_top = WIDTH * (1 - scale) / 2, top, top + height * scale + 4
    if fitting < SMALLEST:
        board_top, tray_top = top + tray_height, top - 4
    with canvas.group(left, board_top, scale=scale):
        canvas.embed(drawing)
        scene.anchors = {key: canvas.absolute(*at) for key, at in scene.anchors.items()}
    with canvas.group(0, tray_top):
        canvas.embed(tray)
    return top + height * scale + tray_height + 10


def _menu(canvas: Canvas, scene: Scene, board: Board, bottom: float) -> float:
    """The moves that the clicks so far leave open, beside the last click. Returns its bottom."""
    buttons = _buttons(scene, board, scene.picked) if scene.picked else []
    if not buttons:
        return 0
    width = max(button.width for button in buttons)
    columns = min(-(-len(buttons) // MENU_ROWS), int((WIDTH - 10) // (width + 4)))
    rows = -(-len(buttons) // columns)
    size = columns * (width + 4) + 6, rows * (BUTTON + 4) + 6
    x, y = scene.anchors[scene.picked[-1]]
    left = x + 48 if x + 48 + size[0] < WIDTH else max(0, x - 30 - size[0])
    top = max(HEADER + BAR, min(y - size[1] / 2, bottom - size[1] - 4))
    canvas.rect(left, top, *size, DARK, 9, stroke=LIGHT, stroke_width=1.5)
    for at, button in enumerate(buttons):
        place = left + 5 + at // rows * (width + 4), top + 5 + at % rows * (BUTTON + 4)
        _draw_button(canvas, *place, button._replace(width=width))
    return top + size[1] + 4
