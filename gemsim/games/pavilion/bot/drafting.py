"""Weighing takes: what the tiles add to a hand, and how the rest of the draft would then go."""

from typing import Annotated, Any

from gemsim.compiled.bot_settings import Appraisal, BotSettings
from gemsim.compiled.primitives import blank, copy_of
from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, rest_of
from gemsim.compiled.state import MoveList, next_seat
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.foresight import (
    Draft,
    Table,
    foresee,
    lay_table,
    play_take,
    yield_of,
)
from gemsim.games.pavilion.bot.gains import (
    credit,
    credit_unspent,
    gain_on_centre,
    gain_on_star,
    unspent_worth,
)
from gemsim.games.pavilion.bot.menus import (
    MAX_COST,
    Menus,
    bought,
    price_centre,
    worth_bought,
    write_menu,
)
from gemsim.games.pavilion.bot.prospects import Prospects, larger, read_table, survey_seat
from gemsim.games.pavilion.bot.terms import Term
from gemsim.games.pavilion.options import MAX_TILES_PER_COLOUR
from gemsim.games.pavilion.rules import colours_in, floored
from gemsim.games.pavilion.state import COUNTS, MIDDLE, Rules, State, decode

MAX_BORROWED = 5  # Wilds that one colour may count on.
LAST_TOKEN = 0.01  # In the last round the token only gives the first placement.


class Appetite(Record):
    """By colour and tiles gained in the rest of the draft: the real tiles and wilds it places."""

    tiles: Annotated[Grid, "i1", (COUNTS, MAX_TILES_PER_COLOUR + 1)]
    wilds: Annotated[Grid, "i1", (COUNTS, MAX_TILES_PER_COLOUR + 1)]


def measure_takes(
    s: State, r: Rules, moves: MoveList, bot: BotSettings, first: int, out: Appraisal
) -> None:
    """The features of each take. Other players are taken to want what this bot would."""
    p, menus, appetite = blank(Prospects), blank(Menus), blank(Appetite)
    table, draft = blank(Table), blank(Draft)
    lay_table(s, r, first, table, draft)
    read_table(s, r, bot, s.round, p)
    seat = s.to_move
    for _ in range(s.players):  # The mover comes last, and so stays in `p`.
        seat = next_seat(s, seat)
        survey_seat(s, r, seat, table.offered, p)
        price_centre(p, menus)
        colours = colours_in(table.offered)
        while colours != EMPTY:
            colour, colours = first_of(colours), rest_of(colours)
            find_appetite(p, menus, colour, table.offered, appetite, table.worth[seat, colour])
    table.start_matters = 1.0 if p.horizon > 0 else LAST_TOKEN

    for choice in range(moves.count):
        _, colour, place, _, _ = decode(moves.codes[choice])
        row = out.features[choice]
        tiles, wilds = yield_of(s.offers[place], colour, table.wild)
        for part in range(1 + wilds):
            credit_tiles(
                row, p, menus, appetite, table.wild if part else colour, 1 if part else tiles
            )
        row[Term.TILES] = tiles + wilds
        if place == MIDDLE and s.token == NOTHING:
            row[Term.TOKEN_PENALTY] = floored(s, r, seat, -(tiles + wilds) * r.first_player_penalty)
            row[Term.TOKEN] = table.start_matters
        ahead = copy_of(draft)
        play_take(s, table, ahead, seat, place, colour)
        foresee(s, r, p, table, ahead, row)


def find_appetite(
    p: Prospects, menus: Menus, colour: int, offered: Ints, a: Appetite, worths: Any
) -> None:
    """Find what more tiles of a colour are worth. It pays a fixed price for each wild it uses."""
    early = p.weights[Term.EARLY_TILES] * p.draft_left
    wild_price = p.weights[Term.WILDS] + early
    if colour == p.wild:
        spare, borrowed = wild_price, 0
    else:
        spare = unspent_worth(p, colour, Term.SPARE_TILES) + early
        borrowed = min(MAX_BORROWED, p.hand[p.wild] + (offered[p.wild] > 0))
    in_hand = min(MAX_COST, p.hand[colour])
    write_menu(p, colour, in_hand + offered[colour], borrowed, menus)
    best, best_tiles, best_wilds = 0.0, 0, 0
    worths[0], a.tiles[colour, 0], a.wilds[colour, 0] = best, best_tiles, best_wilds
    for tiles in range(1, in_hand + offered[colour] + 1):
        best += spare
        for wilds in range(borrowed + 1):
            worth = worth_bought(menus, colour, tiles, wilds) - wilds * wild_price
            best_tiles = tiles if worth > best else best_tiles
            best_wilds = wilds if worth > best else best_wilds
            best = larger(worth, best)
        gained = max(0, tiles - in_hand)
        worths[gained] = best + gained * p.weights[Term.TILES]
        a.tiles[colour, gained], a.wilds[colour, gained] = best_tiles, best_wilds


def credit_tiles(
    row: Any, p: Prospects, menus: Menus, a: Appetite, colour: int, gained: int
) -> None:
    """Add to a move's features what a colour yields with `gained` tiles, less what it did."""
    newly_placed = a.tiles[colour, gained] - a.tiles[colour, 0]
    credit_spare(row, p, colour, gained - newly_placed)
    if newly_placed == 0:
        return
    for side in range(2):
        more, sign = (gained, 1) if side else (0, -1)
        wilds = a.wilds[colour, more]
        added, space = bought(menus, colour, a.tiles[colour, more], wilds)
        if added != EMPTY:
            credit(row, gain_on_star(p, colour, added), sign)
        if space != NOTHING:
            credit(row, gain_on_centre(p, space), sign)
        credit_spare(row, p, p.wild, -sign * wilds)


def credit_spare(row: Any, p: Prospects, colour: int, tiles: int) -> None:
    """Add drafted tiles that have no placement yet to a move's features."""
    row[Term.EARLY_TILES] += tiles * p.draft_left
    if colour == p.wild:
        row[Term.WILDS] += tiles
    else:
        credit_unspent(row, p, colour, Term.SPARE_TILES, tiles)
