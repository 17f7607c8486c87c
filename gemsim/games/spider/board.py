"""The table of spider: the stock, the finished runs, and ten columns."""

from typing import Any

from gemsim.core.board import GOLD, LAST, MARGIN, ROOM, WIDTH, Board, Look, Scene
from gemsim.core.moves import Move
from gemsim.games.spider.rules import COLUMNS, SETS
from gemsim.support.svg import DARK, FAINT, Canvas, ring
from gemsim.support.text import counted

CARD_WIDTH, CARD_HEIGHT = 64, 84
STEP = (WIDTH - 2 * MARGIN - CARD_WIDTH) / (COLUMNS - 1)
FACE_UP, TIGHTEST, FACE_DOWN = 22, 17, 8  # How much of a covered card shows.
TABLEAU = 96
LEAST_HEIGHT = 330  # Of the columns, where the picture grows with them.

# Each suit's colour and shape, within 10 of its centre. Four colours keep four suits apart.
_SUITS = {
    "D": ("#d1342f", "M0 -10L8 0L0 10L-8 0z"),
    "C": (
        DARK,
        "M-3.5 10q2.5 -3 2.7 -6.5a4.7 4.7 0 1 1 -2.9 -6a4.7 4.7 0 1 1 7.4 0"
        "a4.7 4.7 0 1 1 -2.9 6q0.2 3.5 2.7 6.5z",
    ),
    "H": ("#b3208f", "M0 9.5C-15 -2 -7 -14 0 -5C7 -14 15 -2 0 9.5z"),
    "S": ("#1b56b8", "M0 -10C15 1 8 10 1 4q0 4 3 6h-8q3 -2 3 -6C-8 10 -15 1 0 -10z"),
}
_EDGE: Look = {"stroke": "#39423c", "stroke_width": 0.8}


def _path(move: Move) -> tuple[str, ...]:
    if move.kind == "move":
        return f"{move.count} from {move.source}", f"to {move.target}"
    return ("stock",) if move.kind == "deal" else ()


def _prompt(scene: Scene) -> str:
    if scene.picked:
        return "Click the column where it goes."
    choices = ["a card to move it"] if any(move.kind == "move" for move in scene.paths) else []
    if scene.is_next("stock"):
        choices.append("the stock to deal")
    return f"Click {', or '.join(choices)}." if choices else "No card can move."


def _face(canvas: Canvas, name: str, outline: Look, *, hidden: bool = False) -> None:
    colour, shape = _SUITS[name[-1]]
    canvas.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "#aebbd6" if hidden else "#fffdf7", 6, **_EDGE)
    canvas.text(6, 10, name[:-1], 15, colour, bold=True)
    for x, y, scale in ((CARD_WIDTH - 12, 9.5, 0.62), (CARD_WIDTH / 2, 52, 1.9)):
        with canvas.group(x, y, scale=scale):
            canvas.add("path", d=shape, fill=colour)
    if outline:
        canvas.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "none", 6, **outline)


def _back(canvas: Canvas, outline: Look, *, web: bool = False) -> None:
    canvas.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "#33508f", 6, **(outline or {"stroke": "#e8edf7"}))
    if web:
        centre = CARD_WIDTH / 2, CARD_HEIGHT / 2
        for radius in (9, 17, 25):
            canvas.polygon(ring(8, radius, centre=centre), "none", stroke="#c4d1ee")
        spokes = "".join(
            f"M{centre[0]} {centre[1]}L{x:.1f} {y:.1f}" for x, y in ring(8, 28, 0, centre)
        )
        canvas.add("path", d=spokes, stroke="#c4d1ee")


def _draw(canvas: Canvas, scene: Scene) -> float:
    view = scene.view
    _stock_and_runs(canvas, scene)
    room = ROOM - TABLEAU if scene.is_steady else LEAST_HEIGHT
    tallest: float = room
    for number, column in enumerate(view.columns, 1):
        height = _spacing(scene, column, room)[1]
        scale = min(1, room / height) if scene.is_steady else 1
        x = MARGIN + (number - 1) * STEP + CARD_WIDTH / 2
        canvas.text(x, TABLEAU - 9, number, 11, FAINT, anchor="middle")
        with canvas.group(x - scale * CARD_WIDTH / 2, TABLEAU, scale=scale):
            _column(canvas, scene, number, column, room)
        tallest = max(tallest, height * scale)
    y = TABLEAU + tallest
    if scene.reveal and view.stock:
        canvas.text(MARGIN, y + 14, "The stock, next deal first", 12, FAINT)
        for at, name in enumerate(view.stock):
            with canvas.group(MARGIN + at % COLUMNS * STEP, y + 26 + at // COLUMNS * TIGHTEST):
                _face(canvas, name, {}, hidden=True)
        y += 26 + (len(view.stock) // COLUMNS - 1) * TIGHTEST + CARD_HEIGHT
    return y


def _stock_and_runs(canvas: Canvas, scene: Scene) -> None:
    view, scale = scene.view, 0.68
    deals, size = len(view.stock) // COLUMNS, (CARD_WIDTH * scale, CARD_HEIGHT * scale)
    canvas.text(MARGIN, 4, f"Stock: {counted(deals, 'deal')}", 12, FAINT)
    canvas.rect(MARGIN, 15, *size, "#000", 4, opacity=0.2)
    with scene.target(canvas, "stock", MARGIN, 15) as outline:
        for deal in range(deals):
            with canvas.group(deal * 11, 0, scale=scale):
                _back(canvas, outline if deal == deals - 1 else {}, web=deal == deals - 1)
    left = WIDTH - MARGIN - SETS * (size[0] + 6) + 6
    canvas.text(left, 4, f"Finished runs: {view.runs} of {SETS}", 12, FAINT)
    canvas.text(left - 24, 44, counted(view.moves, "move"), 13, anchor="end")
    for run in range(SETS):
        with canvas.group(left + run * (size[0] + 6), 15):
            if run >= view.runs:
                canvas.rect(0, 0, *size, "#000", 4, opacity=0.2)
                continue
            is_new = scene.before is not None and run >= scene.before.runs
            canvas.rect(0, 0, *size, "#fffdf7", 4, **(LAST if is_new else _EDGE))
            crown = [(9, 31), (7, 14), (15, 22), (22, 10), (29, 22), (37, 14), (35, 31)]
            canvas.polygon(crown, "#e3b84c", stroke="#8a6716")
            canvas.text(size[0] / 2, 44, "K–A", 12, DARK, anchor="middle", bold=True)


def _moved_to(scene: Scene, number: int, height: int) -> int:
    """How many of a column's last cards the last move put there."""
    move = scene.just("move")
    arrived = move.count * (move.target == number) if move else int(bool(scene.just("deal")))
    if not arrived:
        return 0
    before = scene.before.columns[number - 1]
    return arrived if len(before.down) + len(before.up) + arrived == height else 0


def _spacing(scene: Scene, column: Any, room: float) -> tuple[float, float]:
    """How much of a column's face-up cards shows, and the column's height."""
    fixed = len(column.down) * (TIGHTEST if scene.reveal else FACE_DOWN) + CARD_HEIGHT
    covered = max(0, len(column.up) - 1)
    step = max(TIGHTEST, min(FACE_UP, (room - fixed) / max(1, covered)))
    return step, fixed + covered * step


def _column(canvas: Canvas, scene: Scene, number: int, column: Any, room: float) -> None:
    canvas.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "#000", 6, opacity=0.2)
    if scene.options.empty_column == "king" and not column.up:
        with canvas.group(opacity=0.3):
            canvas.text(CARD_WIDTH / 2, CARD_HEIGHT / 2, "K", 28, anchor="middle", bold=True)
    y = 0.0
    for name in column.down:
        with canvas.group(0, y):
            if scene.reveal:
                _face(canvas, name, {}, hidden=True)
            else:
                _back(canvas, {})
        y += TIGHTEST if scene.reveal else FACE_DOWN
    step, bottom = _spacing(scene, column, room)
    outlines = []
    for at, name in enumerate(column.up):
        key = f"{len(column.up) - at} from {number}"
        with scene.target(canvas, key, 0, y + at * step) as outline:
            _face(canvas, name, {})
        outlines += [(y + at * step, outline)] if outline else []
    if moved := _moved_to(scene, number, len(column.down) + len(column.up)):
        outlines.insert(0, (bottom - CARD_HEIGHT - (moved - 1) * step, LAST))
    for top, outline in outlines:  # A card moves with all that lie on it.
        canvas.rect(0, top, CARD_WIDTH, bottom - top, "none", 6, **outline)
    if scene.is_next(f"to {number}"):
        with scene.target(canvas, f"to {number}", 0, 0) as outline:
            canvas.rect(0, 0, CARD_WIDTH, bottom, GOLD, 6, fill_opacity=0.2, **outline)


BOARD = Board(_draw, _path, lambda _, move: str(move).capitalize(), _prompt, felt="#175239")
