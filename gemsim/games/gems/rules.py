"""The rules of gems. `docs/reference/gems.md` says the same in words."""

from enum import IntEnum
from typing import Annotated

from gemsim.compiled.hooks import FollowUp
from gemsim.compiled.pool import Pool, conceal
from gemsim.compiled.records import Grid, Ints
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.compiled.state import (
    BaseRules,
    BaseState,
    Log,
    MoveList,
    award,
    award_always,
    next_seat,
    offer,
    offer_if,
)
from gemsim.compiled.streams import shuffle
from gemsim.core.status import NOTHING, Outcome
from gemsim.games.gems.deck import MAX_CARDS, MAX_COLOURS
from gemsim.games.gems.lines import gems_of, in_both_lines, match_colours
from gemsim.games.gems.options import MAX_EXTRA, MAX_PLAYERS, GemsOptions

BYTE = 8
MATCH = 3  # Cards in a match.
MAX_MARKET = MAX_PLAYERS + MAX_EXTRA


class Kind(IntEnum):
    """The kinds of move."""

    TAKE = 0
    COLLECT = 1


class Side(IntEnum):
    """The ends of a row."""

    LEFT = 0
    RIGHT = 1


class Starter(IntEnum):
    """The values of `next_starter`."""

    LAST = 0
    SAME = 1
    NEXT = 2


class Source(IntEnum):
    """Where points come from."""

    START = 0
    CARDS = 1
    FIGURINE = 2
    CHAIN = 3


class Note(IntEnum):
    """The game's columns in the move log."""

    COLOUR = 0
    CARDS = 1
    CHAIN = 2


class Rules(BaseRules):
    """The options as numbers."""

    box: Annotated[Ints, "i1", (MAX_CARDS,)]
    box_size: int
    colours: int
    card_points: int
    figurine_points: Annotated[Ints, "i4", (MAX_COLOURS,)]
    next_starter: int
    market_extra: int
    chain_points: int
    figurines_move: bool
    jokers: int  # The joker's gem in both lines, as a set.
    gems: Annotated[Ints, "i4", (MAX_COLOURS**2,)]  # Each card as a set.


class State(BaseState):
    """The table. The deck is drawn from its end."""

    starter: int
    collecting: bool  # The mover's row has a match.
    chain: int  # Matches collected so far in this turn.
    taken: int  # Cards taken so far in this round.
    deck_size: int
    tops: Annotated[int, "i8"]  # The deck's top gems, as a sum of `tally`,
    bottoms: Annotated[int, "i8"]  # and its bottom gems.
    market_size: int
    market: Annotated[Ints, "i1", (MAX_MARKET,)]
    figurine_owner: Annotated[Ints, "i1", (MAX_COLOURS,)]
    row_size: Annotated[Ints, "i2", (MAX_PLAYERS,)]
    pile_at: Annotated[Ints, "i2", (MAX_PLAYERS,)]
    pile_size: Annotated[Ints, "i2", (MAX_PLAYERS,)]
    deck: Annotated[Ints, "i1", (MAX_CARDS,)]
    rows: Annotated[Grid, "i1", (MAX_PLAYERS, MAX_CARDS)]


def pack(options: GemsOptions, r: Rules) -> None:
    """Write the options to `r`."""
    r.box_size = len(options.deck)
    r.box[: r.box_size] = [card_of(*gems) for gems in options.deck]
    r.colours = len(options.colour_names)
    r.card_points = options.card_points
    r.figurine_points[: r.colours] = list(options.entries("figurine_points").values())
    r.next_starter = Starter[options.next_starter.upper()]
    r.market_extra = options.market_extra
    r.chain_points = options.chain_points
    r.figurines_move = options.figurine_goes_to == "latest"
    joker = joker_of(options)
    r.jokers = EMPTY if joker == NOTHING else in_both_lines(just(joker))
    r.gems[:] = [gems_of(top_gem(card), bottom_gem(card), joker) for card in range(len(r.gems))]


def joker_of(options: GemsOptions) -> int:
    """The joker's colour, or NOTHING."""
    return NOTHING if options.joker is None else options.colour_names.index(options.joker)


def card_of(top: int, bottom: int) -> int:
    """The number of the card that shows these colours."""
    return top * MAX_COLOURS + bottom


def top_gem(card: int) -> int:
    """The colour of a card's top gem."""
    return card // MAX_COLOURS


def bottom_gem(card: int) -> int:
    """The colour of a card's bottom gem."""
    return card % MAX_COLOURS


def encode(kind: int, subject: int, choice: int) -> int:
    """A take is a card and a side. A collect is its first place and which card goes on top."""
    return kind << 10 | subject << 2 | choice


def decode(move: int) -> tuple[int, int, int]:
    """The reverse of `encode`."""
    return move >> 10, move >> 2 & 255, move & 3


def setup(s: State, r: Rules, log: Log) -> None:
    """Shuffle, give each player the base of their pile, and deal the first market."""
    s.deck_size = r.box_size
    for at in range(r.box_size):
        s.deck[at] = r.box[at]
        count_in_deck(s, r.box[at], 1)
    shuffle(s, s.deck[: s.deck_size])
    s.figurine_owner[:] = NOTHING
    for seat in range(s.players):
        s.rows[seat, 0] = draw(s)
        s.row_size[seat] = 1
        s.pile_size[seat] = 1
        award(s, log, seat, r.card_points, Source.START, NOTHING)
    deal_market(s, r)


def draw(s: State) -> int:
    """Take the next card of the deck."""
    s.deck_size -= 1
    count_in_deck(s, s.deck[s.deck_size], -1)
    return s.deck[s.deck_size]


def count_in_deck(s: State, card: int, change: int) -> None:
    """Keep up the counts of the deck's gems, which bots read at every move."""
    s.tops += change * tally(top_gem(card))
    s.bottoms += change * tally(bottom_gem(card))


def tally(colour: int) -> int:
    """One gem, in a number with a byte for each colour. Rows hold cards, so none reaches 256."""
    return 1 << BYTE * colour


def deal_market(s: State, r: Rules) -> None:
    """Fill the market up to a card for each player and any extra ones, as the deck allows."""
    s.taken = 0
    while s.market_size < s.players + r.market_extra and s.deck_size > 0:
        s.market[s.market_size] = draw(s)
        s.market_size += 1


def shared_at(s: State, r: Rules, seat: int, first: int) -> int:
    """The gems that three cards of a row share, from place `first`. With any, they are a match."""
    left, middle, right = s.rows[seat, first], s.rows[seat, first + 1], s.rows[seat, first + 2]
    return r.gems[left] & r.gems[middle] & r.gems[right]


def has_match(s: State, r: Rules, seat: int) -> bool:
    """Whether a row has a match anywhere."""
    found = False
    for first in range(s.row_size[seat] - MATCH + 1):
        found |= shared_at(s, r, seat, first) != EMPTY
    return found


def legal(s: State, r: Rules, moves: MoveList) -> None:
    """Collect a match if there is one. Otherwise take a card, counting equal cards once."""
    if s.collecting:
        for first in range(s.row_size[s.to_move] - MATCH + 1):
            if shared_at(s, r, s.to_move, first) != EMPTY:
                for on_top in range(MATCH):
                    offer(moves, encode(Kind.COLLECT, first, on_top))
        return
    for at in range(s.market_size):
        card = s.market[at]
        is_first = market_place(s, card) == at
        offer_if(moves, encode(Kind.TAKE, card, Side.LEFT), is_first)
        offer_if(moves, encode(Kind.TAKE, card, Side.RIGHT), is_first)


def market_place(s: State, card: int) -> int:
    """Where the first copy of a card lies in the market."""
    place = NOTHING
    for at in range(s.market_size - 1, -1, -1):
        if s.market[at] == card:
            place = at
    return place


def apply(s: State, r: Rules, move: int, log: Log) -> None:
    """Take or collect. The turn goes on for as long as the row has a match."""
    kind, subject, choice = decode(move)
    if kind == Kind.TAKE:
        take(s, r, subject, choice)
    else:
        collect(s, r, subject, choice, log)
    if not s.collecting:
        end_turn(s, r)


def take(s: State, r: Rules, card: int, side: int) -> None:
    """Move a card from the market to one end of the mover's row."""
    for at in range(market_place(s, card), s.market_size - 1):
        s.market[at] = s.market[at + 1]
    s.market_size -= 1
    s.taken += 1
    seat = s.to_move
    size = s.row_size[seat]
    s.row_size[seat] = size + 1
    if side == Side.LEFT:
        for at in range(size, 0, -1):
            s.rows[seat, at] = s.rows[seat, at - 1]
        s.rows[seat, 0] = card
        s.pile_at[seat] += 1
        first = 0
    else:
        s.rows[seat, size] = card
        first = size + 1 - MATCH
    s.collecting = size + 1 >= MATCH and shared_at(s, r, seat, first) != EMPTY


def collect(s: State, r: Rules, first: int, on_top: int, log: Log) -> None:
    """Put the match that starts at `first` on the pile, and close the row."""
    seat = s.to_move
    row = s.rows[seat]
    gems = match_colours(shared_at(s, r, seat, first), r.jokers)
    new_top = row[first + on_top]
    banked = MATCH
    if first <= s.pile_at[seat] < first + MATCH:
        banked = MATCH - 1
        s.pile_at[seat] = first
    elif s.pile_at[seat] > first:
        s.pile_at[seat] -= MATCH
    s.row_size[seat] -= banked
    for at in range(first, s.row_size[seat]):
        row[at] = row[at + banked]
    row[s.pile_at[seat]] = new_top
    s.pile_size[seat] += banked

    award(s, log, seat, banked * r.card_points, Source.CARDS, NOTHING)
    if s.chain > 0:
        award(s, log, seat, r.chain_points, Source.CHAIN, NOTHING)
    if gems != EMPTY:
        log.notes[Note.COLOUR] = first_of(gems) % MAX_COLOURS
    while gems != EMPTY:
        claim_figurine(s, r, first_of(gems) % MAX_COLOURS, log)
        gems = rest_of(gems)
    s.chain += 1
    s.collecting = has_match(s, r, seat)
    log.notes[Note.CARDS] = banked
    log.notes[Note.CHAIN] = s.chain


def claim_figurine(s: State, r: Rules, colour: int, log: Log) -> None:
    """The first match in a colour wins its figurine. If figurines move, so does any later one."""
    owner, points = s.figurine_owner[colour], r.figurine_points[colour]
    if owner != NOTHING:
        if owner == s.to_move or not r.figurines_move:
            return
        award_always(s, log, owner, -points, Source.FIGURINE, colour)
    s.figurine_owner[colour] = s.to_move
    award_always(s, log, s.to_move, points, Source.FIGURINE, colour)


def end_turn(s: State, r: Rules) -> None:
    """Pass the turn on, start the next round, or end the game."""
    s.chain = 0
    if s.market_size > 0 and s.taken < s.players:
        s.to_move = next_seat(s, s.to_move)
    elif s.market_size + s.deck_size > 0:
        s.starter = next_starter(s, r, s.to_move)
        s.to_move = s.starter
        s.round += 1
        deal_market(s, r)
    else:
        s.outcome = Outcome.FINISHED


def next_starter(s: State, r: Rules, last_taker: int) -> int:
    """Who starts the next round."""
    if r.next_starter == Starter.LAST:
        return last_taker
    if r.next_starter == Starter.NEXT:
        return next_seat(s, s.starter)
    return s.starter


def hidden(s: State, seat: int, pool: Pool) -> None:
    """Nobody knows the order of the deck."""
    conceal(pool, s.deck[: s.deck_size])


def follow_up(s: State, r: Rules) -> int:
    """Which match is collected, and which card goes on top, decide how far a chain runs."""
    return FollowUp.SCORING if s.collecting else FollowUp.NONE
