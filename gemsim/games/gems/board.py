"""The table of gems: the deck, the market, the figurines, and each player's row."""

from typing import Any

from gemsim.core.board import GOLD, LAST, MARGIN, ROOM, WIDTH, Board, Look, Scene
from gemsim.core.moves import Move
from gemsim.games.gems import pieces
from gemsim.games.gems.pieces import CARD_HEIGHT, CARD_WIDTH, Stone
from gemsim.support.svg import DARK, FAINT, LIGHT, Canvas, text_width

Stones = dict[str, Stone]

LABEL = 150  # The room for a player's name, score and figurines.
SLOT = 28  # The room at each end of a row, where a card is laid.
NARROWEST = 27  # Cards shrink to this before a row wraps.
GAP = 4
LINE = CARD_HEIGHT + 12
MARKET = 300  # The most room for the market, whose cards narrow to keep within it.
ROWS_TOP = CARD_HEIGHT + 30


def _path(move: Move) -> tuple[str, ...]:
    return (f"card {move.card}", move.side) if move.kind == "take" else (f"top {move.on_top}",)


def _caption(_scene: Scene, move: Move) -> str:
    return f"Collect cards {move.first} to {move.last}"


def _prompt(scene: Scene) -> str:
    if next(iter(scene.paths)).kind == "collect":
        news = "A chain! That made another match." if scene.just("collect") else "A match!"
        return f"{news} Click the card that goes on top of your pile."
    return "Lay it at either end of your row." if scene.picked else "Take a card from the market."


def _remark(scene: Scene) -> str:
    return f"A chain of {scene.streak}!" if scene.just("collect") and scene.streak > 1 else ""


def _draw(canvas: Canvas, scene: Scene) -> float:
    stones, view = pieces.stones_of(scene.options.colour_names, scene.options.joker), scene.view
    players = view.players
    _shelf(canvas, scene, stones, _deck_and_market(canvas, scene, stones) + 10)
    y: float = ROWS_TOP
    for seat, player in enumerate(players):
        with canvas.group(MARGIN, y):
            y += _player(canvas, scene, stones, seat, player) + 6
    if rules := _house_rules(scene.options):
        canvas.text(MARGIN, y + 8, " · ".join(rules), 12, FAINT, fit=WIDTH - 2 * MARGIN)
        y += 20
    if scene.reveal and view.deck:
        y += _deck_in_order(canvas, view.deck, stones, y)
    return y - 4


def _house_rules(options: Any) -> list[str]:
    """Those that the table does not show by itself."""
    rules = []
    if options.market_extra:
        rules.append("Cards that nobody takes stay in the market")
    if options.chain_points:
        rules.append(f"Each further match of a turn scores {options.chain_points:+,}")
    if options.figurine_goes_to == "latest":
        rules.append("The latest match takes the figurine")
    return rules


def _card(canvas: Canvas, name: str, stones: Stones, width: float, outline: Look) -> None:
    top, bottom = name.split("/")
    pieces.card(canvas, stones[top], stones[bottom], width, outline)


def _deck_and_market(canvas: Canvas, scene: Scene, stones: Stones) -> float:
    """Returns the right edge of the market."""
    left = len(scene.view.deck)
    canvas.text(MARGIN, 6, f"Deck {left}", 12, FAINT)
    canvas.rect(MARGIN, 18, CARD_WIDTH, CARD_HEIGHT, "#000", 5, opacity=0.2)
    for layer in range(min(3, left)):
        pieces.card_back(canvas, MARGIN + 2 * layer, 20 - 2 * layer)
    canvas.text(MARGIN + 80, 6, "Market", 12, FAINT)
    market = scene.view.market
    slots = max(len(market), len(scene.names) + int(scene.options.market_extra))
    step = min(CARD_WIDTH + 8, MARKET / slots)
    width = min(CARD_WIDTH, step - GAP)
    for at in range(slots):
        x = MARGIN + 80 + at * step
        canvas.rect(x, 18, width, CARD_HEIGHT, "#000", 5, opacity=0.2)
        if at < len(market):
            with scene.target(canvas, f"card {market[at]}", x, 18, market[at]) as outline:
                _card(canvas, market[at], stones, width, outline)
    return MARGIN + 80 + slots * step


def _shelf(canvas: Canvas, scene: Scene, stones: Stones, left: float) -> None:
    """Every colour's figurine with its name and points, so it is the legend too."""
    owners = {c: seat for seat, player in enumerate(scene.view.players) for c in player.figurines}
    points = scene.options.entries("figurine_points")
    step = min(96, (WIDTH - MARGIN - left) / len(stones))
    left = WIDTH - MARGIN - step * len(stones)
    canvas.text(left + 6, 6, "Figurines", 12, FAINT)
    canvas.rect(left, 18, step * len(stones), CARD_HEIGHT, "#000", 8, opacity=0.2)
    for at, (name, stone) in enumerate(stones.items()):
        x, owner = left + (at + 0.5) * step, owners.get(name)
        if stone.is_joker:
            with canvas.group(title=f"{name}: the joker, which matches any gem"):
                pieces.gem(canvas, stone, x, 36, 11)
                canvas.text(x, 59, "joker", 11, GOLD, anchor="middle", fit=step - 2)
                canvas.text(x, 73, name, 11, anchor="middle", fit=step - 2)
            continue
        holder = "not yet won" if owner is None else f"won by Player {owner + 1}"
        with canvas.group(title=f"{name}: {points[name]:,} points, {holder}"):
            with canvas.group(opacity=1 if owner is None else 0.3):
                pieces.figurine(canvas, stone, x - 7, 43, 0.92)
            note = f"{points[name]:,}" if owner is None else f"P{owner + 1}"
            canvas.text(x + 5, 53, note, 11, GOLD if owner is None else FAINT, fit=step / 2 + 4)
            canvas.text(x, 73, name, 11, anchor="middle", fit=step - 2)


def _spacing(cards: int, scale: float) -> tuple[float, int, float]:
    """For a row at some scale: the step between cards, the cards in a line, and its height."""
    room = (WIDTH - 2 * MARGIN - LABEL - 8) / scale - 2 * SLOT
    step = max(NARROWEST + GAP, min(CARD_WIDTH + GAP, room / cards))
    per_line = int(room / step + 1e-9)
    return step, per_line, (-(-cards // per_line) * LINE + 4) * scale


def _player(canvas: Canvas, scene: Scene, stones: Stones, seat: int, player: Any) -> float:
    """A steady picture gives each player a fixed height, and shrinks a row that outgrows it."""
    cards, scale = len(player.row), 1.0
    height = _spacing(cards, scale)[2]
    if scene.is_steady:
        height = min(2 * LINE + 4, (ROOM - ROWS_TOP + 4) // len(scene.names) - 6)
        while _spacing(cards, scale)[2] > height:
            scale *= 0.97
    is_mover, score = seat == scene.view.to_move, f"{scene.view.scores[seat]:,}"
    frame = {"stroke": GOLD, "stroke_width": 1.5} if is_mover else {}
    canvas.rect(0, 0, WIDTH - 2 * MARGIN, height, "#fff", 9, fill_opacity=0.08, **frame)
    canvas.text(10, 16, scene.names[seat], 13, GOLD if is_mover else LIGHT, fit=LABEL - 10)
    canvas.text(10, 42, score, 21, bold=True, fit=LABEL - 10)
    left = 26 + text_width(score, 21)
    for at, colour in enumerate(player.figurines):
        x = left + at * min(17, (LABEL - left) / len(player.figurines))
        pieces.figurine(canvas, stones[colour], x, 42, 0.6)
    with canvas.group(LABEL, 0, scale=scale):
        _row(canvas, scene, stones, seat, player, scale)
    return height


def _row(
    canvas: Canvas, scene: Scene, stones: Stones, seat: int, player: Any, scale: float
) -> None:
    step, per_line, _ = _spacing(len(player.row), scale)
    is_mover = seat == scene.view.to_move

    def place(at: int) -> tuple[float, float]:
        return SLOT + GAP + at % per_line * step, 6 + at // per_line * LINE

    marked = player.pile_at if scene.just("collect", seat) else None
    if take := scene.just("take", seat):
        marked = 0 if take.side == "left" else len(player.row) - 1
    for at, name in enumerate(player.row):
        is_pile, width = at == player.pile_at, step - GAP
        title = f"{at + 1}: {name}"
        if is_pile:
            title += f", on a pile of {player.pile_size}"
        key = f"top {at + 1}" if is_mover else ""
        with scene.target(canvas, key, *place(at), title) as outline:
            if is_pile:
                canvas.rect(0, 7, width, CARD_HEIGHT, "#a99f82", 5, stroke="#141833")
                canvas.rect(0, 3.5, width, CARD_HEIGHT, "#d9d2bd", 5, stroke="#141833")
            _card(canvas, name, stones, width, outline or (LAST if at == marked else {}))
            if is_pile:
                canvas.rect(width / 2 - 12, CARD_HEIGHT - 3, 24, 13, DARK, 7, stroke=LIGHT)
                canvas.text(width / 2, CARD_HEIGHT + 3.5, player.pile_size, 10.5, anchor="middle")
    last_x, last_y = place(len(player.row) - 1)
    for side, x, y in (("left", 0, 6), ("right", last_x + step, last_y)):
        if is_mover and scene.is_next(side):
            with scene.target(canvas, side, x, y) as outline:
                canvas.rect(0, 0, SLOT - 1, CARD_HEIGHT, GOLD, 5, fill_opacity=0.25, **outline)
                canvas.text(SLOT / 2 - 0.5, CARD_HEIGHT / 2, "+", 20, GOLD, anchor="middle")


def _deck_in_order(canvas: Canvas, deck: list[str], stones: Stones, top: float) -> float:
    canvas.text(MARGIN, top + 10, "The deck, next card first", 12, FAINT)
    per_line = 36
    for at, name in enumerate(deck):
        x, y = MARGIN + at % per_line * 20.3, top + 22 + at // per_line * 40
        with canvas.group(x, y, scale=0.55, title=name):
            _card(canvas, name, stones, 34, {})
    return 26 + 40 * -(-len(deck) // per_line)


BOARD = Board(_draw, _path, _caption, _prompt, _remark, felt="#262c55")
