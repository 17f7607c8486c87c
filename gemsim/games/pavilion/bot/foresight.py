"""Foreseeing a draft: each player in turn takes what adds most to their hand."""

from typing import Annotated, Any

from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.compiled.state import next_seat
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.menus import IMPOSSIBLE
from gemsim.games.pavilion.bot.prospects import Prospects, larger
from gemsim.games.pavilion.bot.terms import Term
from gemsim.games.pavilion.layout import COLOUR_COUNT
from gemsim.games.pavilion.options import MAX_PLAYERS, MAX_TILES_PER_COLOUR
from gemsim.games.pavilion.state import (
    COUNTS,
    MAX_PLACES,
    MIDDLE,
    NO_WILD,
    Rules,
    State,
    factory_count,
    total,
    wild_colour,
)

MAX_TAKES = MAX_PLACES * COLOUR_COUNT
FORESIGHT = 3  # Takes. Looking further plays no better.
FADE = 0.54  # Each take foreseen counts this much of the one before.


class Table(Record):
    """What stays the same while a draft is foreseen."""

    wild: Annotated[int, "u1"]
    offered: Annotated[Ints, "u2", (COUNTS,)]
    # By seat, colour and the tiles gained from now on: what that part of the hand is worth.
    worth: Annotated[Any, "f8", (MAX_PLAYERS, COUNTS, MAX_TILES_PER_COLOUR + 2)]
    start_matters: float  # 1, but for the last round.
    order: Annotated[Ints, "u1", (COLOUR_COUNT,)]  # In which ties between colours fall.
    as_turn: Annotated[Ints, "u1", (COUNTS,)]  # For each colour, the set of its place in `order`.
    turns_in: Annotated[Ints, "u1", (MAX_PLACES,)]  # The same for a place's colours, but the wild.
    # The takes from factories.
    places: Annotated[Ints, "u1", (MAX_TAKES,)]
    colours: Annotated[Ints, "u1", (MAX_TAKES,)]
    tiles: Annotated[Ints, "u1", (MAX_TAKES,)]
    wilds: Annotated[Ints, "u1", (MAX_TAKES,)]
    takes_from: Annotated[Ints, "i8", (MAX_PLACES,)]  # A set of them.


class Draft(Record):
    """What changes while a draft is foreseen."""

    takes: Annotated[int, "i8"]  # The set of those still open.
    token_free: bool
    turns: int  # As `Table.turns_in`, for the middle.
    middle: Annotated[Ints, "u1", (COUNTS,)]
    gained: Annotated[Grid, "u1", (MAX_PLAYERS, COUNTS)]


def lay_table(s: State, r: Rules, first: int, table: Table, draft: Draft) -> None:
    """List the takes from factories, and count the tiles on offer. Ties go to colour `first`."""
    table.wild = wild_colour(s, r)
    draft.token_free = s.token == NOTHING
    for colour in range(COUNTS):
        table.offered[colour] = draft.middle[colour] = s.offers[MIDDLE, colour]
        for seat in range(MAX_PLAYERS):
            draft.gained[seat, colour] = 0
            table.worth[seat, colour, 0] = table.worth[seat, colour, 1] = 0
    draft.turns = table.as_turn[NO_WILD] = EMPTY
    for turn in range(COLOUR_COUNT):
        colour = first + turn - COLOUR_COUNT * (first + turn >= COLOUR_COUNT)
        table.order[turn], table.as_turn[colour] = colour, just(turn)
        draft.turns |= ((draft.middle[colour] > 0) & (colour != table.wild)) << turn

    count = 0
    for place in range(1, factory_count(s.players) + 1):
        before, group, turns = count, s.offers[place], EMPTY
        if total(group) == 0:
            continue
        only_wilds = total(group) == group[table.wild]
        for turn in range(COLOUR_COUNT):
            colour = table.order[turn]
            table.offered[colour] += group[colour]
            table.places[count], table.colours[count] = place, colour
            table.tiles[count], table.wilds[count] = yield_of(group, colour, table.wild)
            count += (group[colour] > 0) & ((colour != table.wild) | only_wilds)
            turns |= (group[colour] > 0) << turn
        table.takes_from[place] = just(count) - just(before)
        table.turns_in[place] = turns & ~table.as_turn[table.wild]
    draft.takes = just(count) - 1
    for seat in range(MAX_PLAYERS):  # One more wild is priced even when none is left.
        table.worth[seat, table.wild, table.offered[table.wild] + 1] = 0


def yield_of(group: Ints, colour: int, wild: int) -> tuple[int, int]:
    """The tiles of a colour that a take gains, and the wilds besides."""
    return (1, 0) if colour == wild else (group[colour], min(1, group[wild]))


def foresee(s: State, r: Rules, p: Prospects, table: Table, draft: Draft, row: Any) -> None:
    """Play on after the mover's take, and write what each side gains to that move's features."""
    seat, share = s.to_move, 1.0
    own = reply = later = token = 0.0
    for turn in range(FORESIGHT):
        seat = next_seat(s, seat)
        gain, place, colour = best_take(s, r, p, table, draft, seat)
        if place == NOTHING:
            break
        if place == MIDDLE and draft.token_free:
            gain -= p.weights[Term.RIVAL_TOKEN] * table.start_matters
            token = table.start_matters * share * (1.0 if seat == s.to_move else -1.0)
        if turn + 1 < FORESIGHT:
            play_take(s, table, draft, seat, place, colour)
        if seat == s.to_move:
            own += share * gain
        elif turn < s.players - 1:
            reply += share * gain
        else:
            later += share * gain
        share *= FADE
    rivals = s.players - 1
    row[Term.RIVAL_TOKEN] = token
    row[Term.FOLLOW_UP] = own
    row[Term.REPLY] = -reply / rivals
    row[Term.LATER_REPLIES] = -later / rivals


def gain_of(table: Table, draft: Draft, seat: int, colour: int, tiles: int) -> float:
    """What more tiles of a colour add to a hand."""
    gained = draft.gained[seat, colour]
    return float(table.worth[seat, colour, gained + tiles] - table.worth[seat, colour, gained])


def best_take(
    s: State, r: Rules, p: Prospects, table: Table, draft: Draft, seat: int
) -> tuple[float, int, int]:
    """A seat's best take: its gain, place and colour. The place is NOTHING if the draft is over."""
    wild_gain = gain_of(table, draft, seat, table.wild, 1)
    best, best_take, takes = IMPOSSIBLE, 0, draft.takes
    while takes != EMPTY:
        take, takes = first_of(takes), rest_of(takes)
        gain = gain_of(table, draft, seat, table.colours[take], table.tiles[take])
        gain += wild_gain * table.wilds[take]
        best_take = take if gain > best else best_take
        best = larger(gain, best)
    place, best_colour = NOTHING, table.wild
    if draft.takes != EMPTY:
        place, best_colour = table.places[best_take], table.colours[best_take]
    wilds = min(1, draft.middle[table.wild])
    turns = draft.turns if draft.turns != EMPTY else table.as_turn[table.wild] * wilds
    token = p.weights[Term.RIVAL_TOKEN] * table.start_matters * draft.token_free
    fine = float(r.first_player_penalty * draft.token_free)
    floor = float(r.score_floor - s.scores[seat])
    while turns != EMPTY:
        colour, turns = table.order[first_of(turns)], rest_of(turns)
        tiles = 0 if colour == table.wild else draft.middle[colour]
        gain = gain_of(table, draft, seat, colour, tiles) + wild_gain * wilds
        gain += token + p.weights[Term.TOKEN_PENALTY] * larger(floor, -fine * (tiles + wilds))
        place = MIDDLE if gain > best else place
        best_colour = colour if gain > best else best_colour
        best = larger(gain, best)
    return best, place, best_colour


def play_take(s: State, table: Table, draft: Draft, seat: int, place: int, colour: int) -> None:
    """Move the tiles as `rules.take` does."""
    if place == MIDDLE:
        tiles, wilds = yield_of(draft.middle, colour, table.wild)
        draft.token_free = False
        draft.turns &= ~table.as_turn[colour]
    else:
        tiles, wilds = yield_of(s.offers[place], colour, table.wild)
        draft.takes &= ~table.takes_from[place]
        draft.turns |= table.turns_in[place] & ~table.as_turn[colour]
        for other in range(COLOUR_COUNT):
            draft.middle[other] += s.offers[place, other]
    draft.middle[colour] -= tiles
    draft.middle[table.wild] -= wilds
    draft.gained[seat, colour] += tiles
    draft.gained[seat, table.wild] += wilds
