"""Weighing takes: what the tiles add to a hand, and how the rest of the draft would then go."""

from typing import Annotated, Any

from gemsim.engine.mind import Appraisal, Mind
from gemsim.engine.primitives import blank, copy_of
from gemsim.engine.records import Grid, Ints, Record
from gemsim.engine.sets import EMPTY, first_of, just, rest_of
from gemsim.engine.state import NOTHING, MoveList, next_seat
from gemsim.games.pavilion.layout import COLOUR_COUNT
from gemsim.games.pavilion.menus import (
    IMPOSSIBLE,
    MAX_COST,
    Menus,
    bought,
    price_centre,
    worth_bought,
    write_menu,
)
from gemsim.games.pavilion.options import MAX_PLAYERS
from gemsim.games.pavilion.prospects import (
    Prospects,
    Term,
    credit,
    credit_unspent,
    gain_on_centre,
    gain_on_star,
    survey,
    unspent_worth,
)
from gemsim.games.pavilion.rules import (
    COUNTS,
    MAX_PLACES,
    MIDDLE,
    Rules,
    State,
    decode,
    factory_count,
    floored,
    wild_colour,
)

MAX_GAINED = 15  # Further tiles of one colour in one draft count for nothing.
MAX_BORROWED = 5  # Wilds that one colour may count on.
HOPED_WILD = 0.64  # The extra price, in points, of counting on a wild that is still on offer.
LAST_WILD = 1.1  # What a wild is worth in the last round, as a part of its usual worth.
LAST_SPARE = 0.17  # In points: in the last round, bonus tiles may yet give a spare tile a use.
STARTING = 1.0  # What other players are taken to pay for starting the next round, in points.
LAST_TOKEN = 0.1  # In the last round the token only gives the first placement.
FADE = 0.61  # Each take foreseen counts this much of the one before.
FORESIGHT = 8  # Takes.


class Appetite(Record):
    """By colour and tiles gained in the rest of the draft: the hand's worth, and what it spends."""

    worth: Annotated[Any, "f8", (COUNTS, MAX_GAINED + 1)]
    tiles: Annotated[Grid, "u1", (COUNTS, MAX_GAINED + 1)]
    wilds: Annotated[Grid, "u1", (COUNTS, MAX_GAINED + 1)]


class Table(Record):
    """What stays the same while a draft is foreseen."""

    wild: int
    worth: Annotated[Any, "f8", (MAX_PLAYERS, COUNTS, MAX_GAINED + 1)]  # Each seat's `Appetite`.
    token_bonus: float
    # The takes from factories. There are at most six from each.
    places: Annotated[Ints, "u1", (MAX_PLACES * COLOUR_COUNT,)]
    colours: Annotated[Ints, "u1", (MAX_PLACES * COLOUR_COUNT,)]
    tiles: Annotated[Ints, "u1", (MAX_PLACES * COLOUR_COUNT,)]
    wilds: Annotated[Ints, "u1", (MAX_PLACES * COLOUR_COUNT,)]
    takes_from: Annotated[Ints, "i8", (MAX_PLACES,)]  # A set of those takes.
    order: Annotated[Ints, "u1", (COLOUR_COUNT,)]  # In which ties between colours fall.


class Draft(Record):
    """What changes while a draft is foreseen."""

    takes: Annotated[int, "i8"]  # The set of those still open.
    token_free: bool
    middle: Annotated[Ints, "u2", (COUNTS,)]
    gained: Annotated[Grid, "u2", (MAX_PLAYERS, COUNTS)]


def measure_takes(
    s: State, r: Rules, moves: MoveList, mind: Mind, first: int, out: Appraisal
) -> None:
    """The features of each take. Other players are taken to want what this bot would."""
    p, menus, appetite = blank(Prospects), blank(Menus), blank(Appetite)
    table, draft, offered = blank(Table), blank(Draft), blank(Draft).middle
    lay_table(s, r, first, table, draft, offered)
    seat = s.to_move
    for _ in range(s.players):  # The mover comes last, and so stays in `p`.
        seat = next_seat(s, seat)
        survey(s, r, seat, mind, offered, p)
        price_centre(p, menus)
        appetite.worth[table.wild, 0] = 0
        for colour in range(COLOUR_COUNT):
            find_appetite(p, menus, colour, offered, appetite)
            for gained in range(MAX_GAINED + 1):
                table.worth[seat, colour, gained] = appetite.worth[colour, gained]
        table.worth[seat, COLOUR_COUNT, 0] = 0
    table.token_bonus = STARTING if p.horizon > 0 else 0.0

    for choice in range(moves.count):
        _, colour, place, _, _ = decode(moves.codes[choice])
        row = out.features[choice]
        tiles, wilds = yield_of(s.offers[place], colour, table.wild)
        for part in range(1 + wilds):
            gained = min(MAX_GAINED, 1 if part else tiles)
            credit_tiles(row, p, menus, appetite, table.wild if part else colour, gained)
        if place == MIDDLE and s.token == NOTHING:
            row[Term.POINTS] += floored(s, r, seat, -(tiles + wilds) * r.first_player_penalty)
            row[Term.TOKEN] = 1.0 if p.horizon > 0 else LAST_TOKEN
        ahead = copy_of(draft)
        play_take(s, table, ahead, seat, place, colour)
        foresee(s, r, p, table, ahead, row)


def lay_table(s: State, r: Rules, first: int, table: Table, draft: Draft, offered: Ints) -> None:
    """List the takes from factories, and count all the tiles on offer."""
    table.wild = wild_colour(s, r)
    draft.token_free = s.token == NOTHING
    for colour in range(COUNTS):
        offered[colour] = draft.middle[colour] = s.offers[MIDDLE, colour]
        for seat in range(MAX_PLAYERS):
            draft.gained[seat, colour] = 0
    for turn in range(COLOUR_COUNT):
        table.order[turn] = (first + turn) % COLOUR_COUNT
    count = 0
    for place in range(1, factory_count(s.players) + 1):
        before, group = count, s.offers[place]
        only_wilds = holds_only(group, table.wild)
        for turn in range(COLOUR_COUNT):
            colour = table.order[turn]
            offered[colour] += group[colour]
            table.places[count], table.colours[count] = place, colour
            table.tiles[count], table.wilds[count] = yield_of(group, colour, table.wild)
            count += (group[colour] > 0) & ((colour != table.wild) | only_wilds)
        table.takes_from[place] = just(count) - just(before)
    draft.takes = just(count) - 1


def holds_only(group: Ints, wild: int) -> bool:
    """Whether a group has no tiles but wilds."""
    tiles = 0
    for colour in range(COLOUR_COUNT):
        tiles += group[colour]
    return tiles == group[wild]


def yield_of(group: Ints, colour: int, wild: int) -> tuple[int, int]:
    """The tiles of a colour that a take gains, and the wilds besides."""
    return (1, 0) if colour == wild else (int(group[colour]), 1 if group[wild] > 0 else 0)


def wild_price(p: Prospects) -> float:
    """What a wild in hand is worth before it is given a use, in units of its weight."""
    return 1.0 if p.horizon > 0 else LAST_WILD


def find_appetite(p: Prospects, menus: Menus, colour: int, offered: Ints, a: Appetite) -> None:
    """Find what more tiles of a colour are worth. It pays a fixed price for each wild it uses."""
    if offered[colour] == 0:
        a.worth[colour, 0] = 0
        return
    in_hand, price = min(MAX_COST, p.hand[colour]), p.weights[Term.WILDS] * wild_price(p)
    if colour == p.wild:
        spare, borrowed = price, 0
    else:
        spare = unspent_worth(p, colour, Term.SPARE_TILES) + LAST_SPARE * (p.horizon == 0)
        borrowed = min(MAX_BORROWED, p.hand[p.wild] + (offered[p.wild] > 0))
    most = in_hand + min(MAX_GAINED, offered[colour])
    write_menu(p, colour, most, borrowed, menus)
    best, best_tiles, best_wilds = 0.0, 0, 0
    a.worth[colour, 0], a.tiles[colour, 0], a.wilds[colour, 0] = best, best_tiles, best_wilds
    for tiles in range(1, most + 1):
        best += spare
        for wilds in range(borrowed + 1):
            worth = worth_bought(menus, colour, tiles, wilds) - wilds * price
            worth -= HOPED_WILD * (wilds > p.hand[p.wild])
            best_tiles = tiles if worth > best else best_tiles
            best_wilds = wilds if worth > best else best_wilds
            best = max(best, worth)
        gained = max(0, tiles - in_hand)
        a.worth[colour, gained] = best
        a.tiles[colour, gained], a.wilds[colour, gained] = best_tiles, best_wilds


def credit_tiles(
    row: Any, p: Prospects, menus: Menus, a: Appetite, colour: int, gained: int
) -> None:
    """Add to a move's features what a colour yields with `gained` tiles, less what it did before."""
    for side in range(2):
        more, sign = (gained, 1) if side else (0, -1)
        tiles, wilds = a.tiles[colour, more], a.wilds[colour, more]
        added, space = bought(menus, colour, tiles, wilds)
        credit(row, gain_on_star(p, colour, added), sign)
        if space != NOTHING:
            credit(row, gain_on_centre(p, space), sign)
        spare = more - tiles
        if colour == p.wild:
            row[Term.WILDS] += sign * spare * wild_price(p)
        else:
            credit_unspent(row, p, colour, Term.SPARE_TILES, sign * spare)
            row[Term.WILDS] -= sign * wilds * wild_price(p)
            hope = LAST_SPARE * (p.horizon == 0) * spare - HOPED_WILD * (wilds > p.hand[p.wild])
            row[Term.POINTS] += sign * hope


def foresee(s: State, r: Rules, p: Prospects, table: Table, draft: Draft, row: Any) -> None:
    """Let each player in turn take what adds most to their hand, and note what they gain."""
    seat, share = s.to_move, 1.0
    own = reply = later = 0.0
    for turn in range(FORESIGHT):
        seat = next_seat(s, seat)
        gain, place, colour = best_take(s, r, table, draft, seat)
        if place == NOTHING:
            break
        play_take(s, table, draft, seat, place, colour)
        if seat == s.to_move:
            own += share * gain
        elif turn < s.players:
            reply += share * gain
        else:
            later += share * gain
        share *= FADE
    rivals = s.players - 1
    row[Term.FOLLOW_UP] = own
    row[Term.REPLY] = -reply / rivals
    row[Term.LATER_REPLIES] = -later / rivals


def gain_of(table: Table, draft: Draft, seat: int, colour: int, tiles: int) -> float:
    """What more tiles of a colour add to a hand."""
    gained = draft.gained[seat, colour]
    before = table.worth[seat, colour, min(MAX_GAINED, gained)]
    return float(table.worth[seat, colour, min(MAX_GAINED, gained + tiles)] - before)


def best_take(s: State, r: Rules, table: Table, draft: Draft, seat: int) -> tuple[float, int, int]:
    """A seat's best take: its gain, place and colour. The place is NOTHING if the draft is over."""
    wild_gain = gain_of(table, draft, seat, table.wild, 1)
    best, best_take = IMPOSSIBLE, 0
    takes = draft.takes
    while takes != EMPTY:
        take, takes = first_of(takes), rest_of(takes)
        gain = gain_of(table, draft, seat, table.colours[take], table.tiles[take])
        gain += wild_gain if table.wilds[take] else 0.0
        best_take = take if gain > best else best_take
        best = max(best, gain)
    place = table.places[best_take] if draft.takes != EMPTY else NOTHING
    best_colour = table.colours[best_take]

    only_wilds = holds_only(draft.middle, table.wild)
    for turn in range(COLOUR_COUNT):
        colour = table.order[turn]
        tiles, wilds = yield_of(draft.middle, colour, table.wild)
        gain = gain_of(table, draft, seat, colour, tiles) + (wild_gain if wilds else 0.0)
        if draft.token_free:
            penalty = (tiles + wilds) * r.first_player_penalty
            gain += table.token_bonus + floored(s, r, seat, -penalty)
        is_legal = (draft.middle[colour] > 0) & ((colour != table.wild) | only_wilds)
        gain = gain if is_legal else IMPOSSIBLE
        place = MIDDLE if gain > best else place
        best_colour = colour if gain > best else best_colour
        best = max(best, gain)
    return best, place, best_colour


def play_take(s: State, table: Table, draft: Draft, seat: int, place: int, colour: int) -> None:
    """Move the tiles as `rules.take` does."""
    if place == MIDDLE:
        tiles, wilds = yield_of(draft.middle, colour, table.wild)
        draft.token_free = False
    else:
        tiles, wilds = yield_of(s.offers[place], colour, table.wild)
        draft.takes &= ~table.takes_from[place]
        for other in range(COLOUR_COUNT):
            draft.middle[other] += s.offers[place, other]
    draft.middle[colour] -= tiles
    draft.middle[table.wild] -= wilds
    draft.gained[seat, colour] += tiles
    draft.gained[seat, table.wild] += wilds
