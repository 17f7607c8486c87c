"""A game as SVG: its board, in a frame that says how things stand and offers the moves."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gemsim.core.board import GOLD, MARGIN, WIDTH, Board, Scene
from gemsim.core.moves import Move
from gemsim.core.ruleset import State
from gemsim.play.base import headline, is_kept_from, ruleset_in, state_in, steps_in
from gemsim.play.view import View
from gemsim.support.files import head
from gemsim.support.svg import DARK, FAINT, LIGHT, Canvas, text_width
from gemsim.support.text import listed

HEADER, BAR = 38, 32
BUTTON = 25
MOST_BUTTONS = 48
MENU_ROWS = 8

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
    advised: tuple[str, ...] = (),
    playable: bool = False,
) -> str:
    """A `Game` as `viewer` sees it, who is by default the mover.

    `playable` keeps room for the mover's choices, and `picked`, even if empty, offers them.
    """
    ruleset = ruleset_in(game)
    board = ruleset.spec.board
    seat = (game.to_move or 0) if viewer is None else viewer

    def seen(state: State) -> View:
        state = state if reveal else ruleset.hide(state, seat)
        return View(ruleset, ruleset.with_luck(state, 0), seat)

    view = seen(state_in(game))
    scene = Scene(view, ruleset, state_in(view), names or seat_names([""] * len(game.scores)))
    scene.reveal, scene.advised, scene.playable = reveal, advised, playable
    for before, move, _ in steps_in(game)[-1:]:
        scene.before, scene.last = seen(before), move
        scene.state_before, scene.last_seat = state_in(scene.before), scene.before.to_move
        if not reveal and is_kept_from(game, len(steps_in(game)) - 1, seat):
            scene.last = None
    if picked is not None:
        scene.paths = {move: board.path(move) for move in game.legal_moves()}
        scene.picked = picked if scene.moves_from(picked) else ()

    top = Canvas()
    _header(top, scene)
    height = HEADER + (_bar(top, scene, board) if playable else 0) + 8
    with top.group(0, height):
        height += board.draw(top, scene) + 10
    height = max(height, _menu(top, scene, board))
    canvas = Canvas()
    canvas.rect(0, 0, WIDTH, height, board.felt, 12)
    canvas.embed(top)
    return canvas.svg(WIDTH, height, headline(game))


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


def _header(canvas: Canvas, scene: Scene) -> None:
    middle, is_over = HEADER / 2 + 2, scene.view.is_over
    canvas.text(
        MARGIN, middle, standing(scene.view), 16, GOLD if is_over else LIGHT, bold=True, fit=400
    )
    if scene.last is not None and scene.last_seat is not None:
        who = f"Player {scene.last_seat + 1}" if len(scene.names) > 1 else "Last"
        note = f"{who}: {scene.last}"
        canvas.text(WIDTH - MARGIN, middle, note, 13, "#8fe3ff", anchor="end", fit=360)


def _button(canvas: Canvas, x: float, y: float, width: float, text: str, move: Move) -> None:
    with canvas.group(x, y, data_move=move):
        canvas.rect(0, 0, width, BUTTON, GOLD, 6)
        canvas.text(width / 2, BUTTON / 2, text, 13, DARK, anchor="middle", fit=width - 8)


def _button_width(text: str) -> float:
    return min(240, max(64, text_width(text, 13) + 20))


def _bar(canvas: Canvas, scene: Scene, board: Board) -> float:
    """The prompt, and a button for each move that has no place on the board."""
    loose = [move for move, path in scene.paths.items() if not path]
    prompt = board.prompt(scene) if scene.paths else ""
    if len(loose) > MOST_BUTTONS:
        loose, prompt = [], "Choose a move from the list."
    x, y, buttons = 2 * MARGIN + text_width(prompt, 13), 0, []
    for move in loose:
        width = _button_width(board.caption(move))
        if x + width > WIDTH - MARGIN:
            x, y = MARGIN, y + BAR - 2
        buttons.append((x, HEADER + y + (BAR - BUTTON) / 2, width, board.caption(move), move))
        x += width + 6
    canvas.rect(0, HEADER, WIDTH, y + BAR, "#000", opacity=0.25)
    canvas.text(MARGIN, HEADER + BAR / 2, prompt, 13, GOLD if scene.paths else FAINT)
    for button in buttons:
        _button(canvas, *button)
    return y + BAR


def _menu(canvas: Canvas, scene: Scene, board: Board) -> float:
    """The moves that the clicks so far leave open, beside the last click. Returns its bottom."""
    moves = [move for move, path in scene.paths.items() if path and path == scene.picked]
    if not moves:
        return 0
    width = max(_button_width(board.caption(move)) for move in moves)
    columns = min(-(-len(moves) // MENU_ROWS), int((WIDTH - 10) // (width + 4)))
    rows = -(-len(moves) // columns)
    size = columns * (width + 4) + 6, rows * (BUTTON + 4) + 6
    x, y = scene.anchors[scene.picked[-1]]
    left = x + 48 if x + 48 + size[0] < WIDTH else max(0, x - 30 - size[0])
    top = max(HEADER + BAR, y - size[1] / 2)
    canvas.rect(left, top, *size, DARK, 9, stroke=LIGHT, stroke_width=1.5)
    for at, move in enumerate(moves):
        place = left + 5 + at // rows * (width + 4), top + 5 + at % rows * (BUTTON + 4)
        _button(canvas, *place, width, board.caption(move), move)
    return top + size[1] + 4
