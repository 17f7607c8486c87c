"""The table of pavilion: the wild track, the factories, the middle, and each player's board."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from gemsim.core.board import GOLD, LAST, LEGAL, MARGIN, ROOM, WIDTH, Board, Look, Scene
from gemsim.core.moves import Move
from gemsim.games.pavilion import pieces
from gemsim.games.pavilion.layout import COLOURS, STARS, Feature, surrounding
from gemsim.support.svg import DARK, FAINT, LIGHT, Canvas
from gemsim.support.text import counted

STARS_WIDTH, STARS_HEIGHT = 344, 306  # Of the seven stars at their full size.
NAME, HAND = 14, 36  # The room above and below them.
COLUMN = 236  # The width of the tiles on offer, where they lie beside the boards.
GROUP = 38  # The room for a tile with its count.
LONGEST_PASS = 400  # Moves, from a pass to the end of its round.
INK = "#5c5443"
ON_CREAM: Look = {"stroke": "#b36b00", "stroke_width": 3.5}  # Gold would not show there.

_PROMPTS = {
    "draft": "Take a colour from a factory or the middle.",
    "place": "Click a space to place a tile, or",
    "bonus": "Pick a bonus tile from the supply.",
    "discard": "Click a tile in your hand to discard it.",
}


def _path(move: Move) -> tuple[str, ...]:
    if move.kind == "take":
        return (f"{move.colour} from {move.source}",)
    if move.kind == "place":
        return (f"{move.star} {move.space}",)
    return () if move.kind == "pass" else (f"{move.kind} {move.colour}",)


def _cost_of_passing(scene: Scene) -> str:
    """Tried out under the rules in force, with everyone else passing too."""
    ruleset, state, seat = scene.ruleset, scene.state, scene.view.to_move
    tiles = points = 0
    for _ in range(LONGEST_PASS):
        status, moves = ruleset.status(state), ruleset.legal_moves(state)
        if not moves or status.round != scene.view.round:
            break
        move = moves[moves.index("pass")] if "pass" in moves else moves[0]
        state, events = ruleset.step(state, move)
        tiles += move.kind == "discard" and status.to_move == seat
        own = (event for event in events if event.seat == seat)
        points -= sum(event.points for event in own if event.source in ("discard", "leftover"))
    if not moves:  # The game has ended, so the tiles that were kept are lost too.
        tiles = len(scene.view.players[seat].hand)
    if not (tiles or points):
        return "lose nothing"
    return f"lose {counted(tiles, 'tile')} and {counted(points, 'point')}"


def _caption(scene: Scene, move: Move) -> str:
    if move.kind == "pass":
        return f"Pass: {_cost_of_passing(scene)}"
    if move.kind != "place":
        return str(move).capitalize()
    wilds = f" + {counted(move.wilds, 'wild')}" if move.wilds else ""
    return f"{move.space - move.wilds} {move.colour}{wilds}"


def _prompt(scene: Scene) -> str:
    if scene.picked:
        return "Choose how to pay."
    return "Nothing can be placed." if list(scene.paths) == ["pass"] else _PROMPTS[scene.view.phase]


def _draw(canvas: Canvas, scene: Scene) -> float:
    """Two boards lie below the tiles on offer, and three or four lie beside them."""
    view, players = scene.view, scene.view.players
    is_beside = len(players) > 2
    with canvas.group(MARGIN, 0):
        bottom = _tiles_on_offer(canvas, scene, COLUMN if is_beside else WIDTH - 2 * MARGIN)
    left, top = (MARGIN + COLUMN + 8, 0.0) if is_beside else (MARGIN, bottom + 6)
    width, height = (WIDTH - MARGIN - left - 6) / 2, (ROOM - 6) / 2 if is_beside else ROOM - top
    for seat, player in enumerate(players):
        with canvas.group(left + seat % 2 * (width + 6), top + seat // 2 * (height + 6)):
            _player(canvas, scene, seat, player, width, height)
    y: float = ROOM
    if scene.reveal and view.bag:
        canvas.text(MARGIN, y + 14, "The bag, next tile first", 12, FAINT)
        for at, colour in enumerate(view.bag):
            with canvas.group(MARGIN + 9 + at % 40 * 18.3, y + 38 + at // 40 * 26):
                pieces.tile(canvas, colour, {}, 0.66)
        y += 26 + 26 * -(-len(view.bag) // 40)
    return y


def _tiles_on_offer(canvas: Canvas, scene: Scene, width: float) -> float:
    """All that the players share, within a width. Returns its height."""
    y = _wild_track(canvas, scene, width) + 4
    y += _factories(canvas, scene, y, width) + 4
    return y + _middle_and_supply(canvas, scene, y, width)


def _wild_track(canvas: Canvas, scene: Scene, width: float) -> float:
    view, order = scene.view, scene.options.wild_order
    left, top, words = (22, 36, 8) if width == COLUMN else (60, 17, 17)
    per_line = int(width // 39)
    canvas.text(0, words, "Wild", 12, FAINT)
    counts = f"Bag {len(view.bag)} · Tower {len(view.tower)}"
    canvas.text(width, words, counts, 12, FAINT, anchor="end")
    for number, colour in enumerate(order, 1):
        title, now = f"Round {number}: {colour or 'no wild'}", number == view.round
        faded = 0.35 if number < view.round else None
        line, place = divmod(number - 1, per_line)
        with canvas.group(left + 39 * place, top + 36 * line, title=title, opacity=faded):
            if now:
                canvas.rect(-23, -17, 40, 34, "#fff", 8, fill_opacity=0.2, stroke=LIGHT)
            canvas.text(-9, 0, number, 11, LIGHT if now else FAINT, anchor="end", bold=now)
            with canvas.group(4, 0):
                if colour is None:
                    canvas.text(0, 0, "–", 14, anchor="middle")
                else:
                    pieces.tile(canvas, colour, {}, 0.85)
    return top + 36 * ((len(order) - 1) // per_line) + 17


def _factories(canvas: Canvas, scene: Scene, top: float, width: float) -> float:
    factories, take = scene.view.factories, scene.just("take")
    per_line = 3 if width == COLUMN else len(factories)
    step = width / per_line
    radius = min(41, step / 2 - 1)
    size = radius / 43 * (1 if scene.options.tiles_per_factory <= 4 else 0.76)
    places = [(-1, 0), (0, -1), (1, 0), (0, 1)]
    if scene.options.tiles_per_factory > 4:
        places = [(-1, -1), (1, -1), (-2, 0), (0, 0), (2, 0), (-1, 1), (1, 1), (0, -2)]
    for number, tiles in enumerate(factories, 1):
        rim = LAST if take and take.source == number else {"stroke": "#8a7a5c", "stroke_width": 2}
        line, place = divmod(number - 1, per_line)
        with canvas.group((place + 0.5) * step, top + radius + line * (2 * radius + 4)):
            canvas.circle(0, 0, radius, "#3c5d69", **rim)
            canvas.text(-radius + 3, -radius + 5, number, 11, FAINT, anchor="middle")
            for (x, y), colour in zip(places, tiles, strict=False):
                at = x * 15.5 * size, y * 20 * size + 2 * (len(places) > 4)
                with scene.target(canvas, f"{colour} from {number}", *at, colour) as outline:
                    pieces.tile(canvas, colour, outline, size)
    return -(-len(factories) // per_line) * (2 * radius + 4) - 4


def _heap(
    canvas: Canvas,
    scene: Scene,
    tiles: list[str],
    key: Callable[[str], str],
    ink: str = LIGHT,
    marked: str | None = None,
) -> None:
    """One tile of each colour with its count, from the origin to the right."""
    for at, (colour, count) in enumerate(Counter(tiles).items()):
        with scene.target(canvas, key(colour), at * GROUP + 12, 0, f"{count} {colour}") as outline:
            look = ON_CREAM if outline is LEGAL and ink != LIGHT else outline
            if colour == marked:
                canvas.rect(-13, -16, GROUP, 32, "none", 6, **LAST)
            pieces.tile(canvas, colour, look, 0.85)
            canvas.text(10, 7, count, 13, ink, bold=True)


def _middle_and_supply(canvas: Canvas, scene: Scene, top: float, width: float) -> float:
    """In a column, each has its name above its tiles. Returns their height."""
    view, take, is_column = scene.view, scene.just("take"), width == COLUMN
    trays = [("Middle", view.middle, "{} from middle")]
    if scene.options.surround_reward == "tiles":
        trays.append((f"Pick {view.owed}" if view.owed else "Supply", view.supply, "bonus {}"))
    if is_column:
        height, name_y, heap, step = 62, 14, (5, 43), (0.0, 66.0)
    else:
        width = (width + 6) / len(trays) - 6
        height, name_y, heap, step = 38, 19, (96, 19), (width + 6, 0.0)
    for at, (name, tiles, key) in enumerate(trays):
        rim = LAST if at == 0 and take and take.source == "middle" else {}
        with canvas.group(at * step[0], top + at * step[1]):
            canvas.rect(0, 0, width, height, "#000", 10, fill_opacity=0.2, **rim)
            canvas.text(10, name_y, name, 12, FAINT)
            if at == 0 and view.token is None:
                pieces.token(canvas, 72, name_y)
            with canvas.group(*heap):
                _heap(canvas, scene, tiles, key.format)
    return height + step[1] * (len(trays) - 1)


def _player(
    canvas: Canvas, scene: Scene, seat: int, player: Any, width: float, height: float
) -> None:
    view = scene.view
    is_mover = seat == view.to_move
    frame = {"stroke": GOLD, "stroke_width": 5} if is_mover else {}
    canvas.rect(0, 0, width, height, "#f4ecd8", 10, **frame)
    canvas.text(9, 12, scene.names[seat], 13, DARK, bold=is_mover, fit=width - 70)
    canvas.text(width - 9, 18, f"{view.scores[seat]:,}", 21, DARK, anchor="end", bold=True)
    if view.token == seat:
        pieces.token(canvas, 19, 36)
    if player.passed and not view.is_over:
        canvas.text(width - 6, 38, "passed", 11, INK, anchor="end")
    room = height - NAME - HAND
    scale = min(width / STARS_WIDTH, room / STARS_HEIGHT)
    with canvas.group(width / 2, NAME + room / 2, scale=scale):
        _stars(canvas, scene, seat, player.stars)
    canvas.rect(4, height - HAND, width - 8, HAND - 3, "#e6dbbf", 7)
    middle, left = height - HAND / 2 - 1.5, min(56, width - 5 - len(COLOURS) * GROUP)
    if left > 50 or not player.hand:
        canvas.text(12, middle, "Hand", 12, INK)
    gained = scene.just("take", seat) or scene.just("bonus", seat)
    with canvas.group(left, middle):
        key = ("discard {}" if is_mover else "").format
        _heap(canvas, scene, player.hand, key, DARK, gained.colour if gained else None)


def _stars(canvas: Canvas, scene: Scene, seat: int, stars: dict[str, list[str | None]]) -> None:
    options, placed = scene.options, scene.just("place", seat)
    unit = "tile" if options.surround_reward == "tiles" else "point"
    for star in range(len(COLOURS)):
        for kind in Feature:
            done = all(stars[STARS[owner]][space] for owner, space in surrounding(star, kind))
            reward = getattr(options, kind.name.lower())
            title = f"{kind.name.capitalize()}: {counted(reward, unit)}"
            with canvas.group(*pieces.feature_centre(star, kind), title=title):
                pieces.feature(canvas, kind, surrounded=done)
    for star, name in enumerate(STARS):
        for space, colour in enumerate(stars[name]):
            key = f"{name} {space + 1}" if seat == scene.view.to_move else ""
            is_last = placed and (placed.star, placed.space) == (name, space + 1)
            at = pieces.space_centre(star, space)
            with scene.target(canvas, key, *at, f"{name} {space + 1}") as outline:
                look = ON_CREAM if outline is LEGAL else LAST if is_last else outline
                _space(canvas, star, space, colour, look)
        paint, bonus = pieces.PAINTS[name], options.star_bonus[name]
        with canvas.group(*pieces.star_centre(star), title=f"A full {name} star: {bonus:,} points"):
            canvas.circle(0, 0, 12, "#fffdf7", stroke=paint[0], stroke_width=2)
            canvas.text(0, 0, bonus, 14, DARK, anchor="middle", fit=23)


def _space(canvas: Canvas, star: int, space: int, colour: str | None, outline: Look) -> None:
    """A tile shows its colour's initial, and an empty space its cost."""
    edge, empty, _ = pieces.PAINTS[STARS[star]]
    fill, _, ink = pieces.PAINTS[colour] if colour else (empty, "", INK)
    plain = {"stroke": DARK if colour else edge, "stroke_width": 0.8}
    canvas.polygon(pieces.rhombus(star, space), fill, **(outline or plain))
    text = colour[0].upper() if colour else space + 1
    canvas.text(0, 0, text, 18, ink, anchor="middle", bold=bool(colour or outline))


BOARD = Board(_draw, _path, _caption, _prompt, felt="#223f4a")
