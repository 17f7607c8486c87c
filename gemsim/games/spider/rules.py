"""The rules of spider. `docs/reference/spider.md` says the same in words."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from gemsim.compiled.pool import Pool, conceal
from gemsim.compiled.primitives import blank
from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of, table_of
from gemsim.compiled.state import BaseRules, BaseState, Log, MoveList, award, offer, offer_each
from gemsim.compiled.streams import shuffle
from gemsim.core.status import NOTHING, Outcome
from gemsim.games.spider.options import SpiderOptions

COLUMNS = 10
KING = 13  # The Ace is 1.
SETS = 8
CARDS = SETS * KING
SUIT_STEP = 16  # Wider than a suit, so that cards one apart always share their suit.
GAP = 0  # The rank that an empty column shows.
SOURCES_AT_ONCE = COLUMNS // 2  # A set cannot hold all hundred pairs of columns.
# For each rank shown, all bits set from that rank up. A row fits one vector of the processor.
FROM_RANK = np.triu(np.full((SUIT_STEP, SUIT_STEP), np.iinfo(np.uint16).max, np.uint16))


class Kind(IntEnum):
    """The kinds of move."""

    MOVE = 0
    DEAL = 1
    RESIGN = 2


class Source(IntEnum):
    """Where points come from."""

    START = 0
    REVEAL = 1
    RUN = 2
    MOVE = 3


class Note(IntEnum):
    """The game's columns in the move log."""

    TURNED = 0
    RUNS = 1


class Rules(BaseRules):
    """The options as numbers."""

    suits: int
    dealt: int
    kings_only: bool
    deal_onto_empty: bool
    start_points: int
    reveal_points: int
    run_points: int
    move_points: int
    max_moves: int


class State(BaseState):
    """The table. A column lists its deepest card first, and the stock is drawn from its end."""

    runs: int
    moves: int
    stock_size: int
    height: Annotated[Ints, "i1", (COLUMNS,)]
    down: Annotated[Ints, "i1", (COLUMNS,)]
    end_rank: Annotated[Ints, "i1", (COLUMNS,)]  # Of each column's last card, or GAP.
    end_run: Annotated[Ints, "i1", (COLUMNS,)]  # Cards in the run that ends each column.
    stock: Annotated[Ints, "i1", (CARDS,)]
    cards: Annotated[Grid, "i1", (COLUMNS, CARDS)]


class Ends(Record):
    """For each rank, the set of columns that show that rank or a lower one."""

    up_to: Annotated[Ints, "u2", (SUIT_STEP,)]


def pack(options: SpiderOptions, r: Rules) -> None:
    """Write the options to `r`."""
    r.suits = options.suits
    r.dealt = options.dealt
    r.kings_only = options.empty_column == "king"
    r.deal_onto_empty = options.deal_onto_empty
    r.start_points = options.start_points
    r.reveal_points = options.reveal_points
    r.run_points = options.run_points
    r.move_points = options.move_points
    r.max_moves = options.max_moves


def card_of(suit: int, rank: int) -> int:
    """A card's number."""
    return suit * SUIT_STEP + rank


def suit_of(card: int) -> int:
    """A card's suit, from 0."""
    return card // SUIT_STEP


def rank_of(card: int) -> int:
    """A card's rank, from 1."""
    return card % SUIT_STEP


def encode(kind: int, count: int, source: int, target: int) -> int:
    """A move's code. Dealing and resigning have no count, source or target."""
    return kind << 12 | count << 8 | source << 4 | target


def decode(move: int) -> tuple[int, int, int, int]:
    """The reverse of `encode`."""
    return move >> 12, move >> 8 & 15, move >> 4 & 15, move & 15


# For each half of the sources, and each pair of a source and a target: the move without its count.
_UNCOUNTED = [encode(Kind.MOVE, 0, *divmod(pair, COLUMNS)) for pair in range(COLUMNS * COLUMNS)]
PAIRS = np.array([table_of(half) for half in np.reshape(_UNCOUNTED, (2, -1))])


def setup(s: State, r: Rules, log: Log) -> None:
    """Shuffle, and deal the layout row by row with each column's last card face up."""
    copies = SETS // r.suits
    for suit in range(r.suits):
        for rank in range(KING):
            for copy in range(copies):
                s.stock[(suit * KING + rank) * copies + copy] = card_of(suit, rank + 1)
    s.stock_size = CARDS
    shuffle(s, s.stock)
    for at in range(r.dealt):
        deal_card(s, at % COLUMNS)
    for column in range(COLUMNS):
        s.down[column] = s.height[column] - 1
        survey(s, column)
    award(s, log, 0, r.start_points, Source.START, NOTHING)


def deal_card(s: State, column: int) -> None:
    """Put the next stock card on a column."""
    s.stock_size -= 1
    s.cards[column, s.height[column]] = s.stock[s.stock_size]
    s.height[column] += 1


def survey(s: State, column: int) -> None:
    """Bring `end_rank` and `end_run` up to date for a column that has changed."""
    cards, last = s.cards[column], s.height[column] - 1
    head = last
    while head > s.down[column] and cards[head - 1] == cards[head] + 1:
        head -= 1
    s.end_rank[column] = rank_of(cards[last]) if last >= 0 else GAP
    s.end_run[column] = last - head + 1 if last >= s.down[column] else 0


def gaps(s: State) -> int:
    """The number of empty columns."""
    count = 0
    for column in range(COLUMNS):
        count += s.height[column] == 0
    return count


def can_deal(s: State, r: Rules) -> bool:
    """Whether `deal` is legal. `resign` is legal exactly when it is not."""
    return s.stock_size > 0 and (r.deal_onto_empty or gaps(s) == 0)


def legal(s: State, r: Rules, moves: MoveList) -> None:
    """Move cards, or else deal or resign."""
    offer_card_moves(s, r, moves)
    offer(moves, encode(Kind.DEAL if can_deal(s, r) else Kind.RESIGN, 0, 0, 0))


def offer_card_moves(s: State, r: Rules, moves: MoveList) -> None:
    """Any tail of the run that ends a column goes on a card one rank higher, or into a gap."""
    ends = blank(Ends)
    sort_ends(s, ends)
    for half in range(2):
        pairs = EMPTY
        for at in range(SOURCES_AT_ONCE):
            pairs |= parents(s, ends, half * SOURCES_AT_ONCE + at) << at * COLUMNS
        offer_each(moves, pairs, PAIRS[half])
    for at in range(moves.count):  # The two ranks decide how many cards go.
        _, _, source, target = decode(moves.codes[at])
        moves.codes[at] = encode(Kind.MOVE, s.end_rank[target] - s.end_rank[source], source, target)
    targets = ends.up_to[GAP]
    while targets != EMPTY:
        target, targets = first_of(targets), rest_of(targets)
        for source in range(COLUMNS):
            for count in range(fewest_for_gap(s, r, source), s.end_run[source] + 1):
                offer(moves, encode(Kind.MOVE, count, source, target))


def sort_ends(s: State, ends: Ends) -> None:
    """Fill `ends`, which spares comparing each column with each other."""
    for rank in range(SUIT_STEP):
        ends.up_to[rank] = EMPTY
    for column in range(COLUMNS):
        counted = FROM_RANK[s.end_rank[column]]
        for rank in range(SUIT_STEP):
            ends.up_to[rank] |= counted[rank] & just(column)


def parents(s: State, ends: Ends, source: int) -> int:
    """The set of columns whose last card is one rank above a card of the run that ends `source`."""
    lowest = s.end_rank[source]
    return ends.up_to[lowest + s.end_run[source]] & ~ends.up_to[lowest]


def fewest_for_gap(s: State, r: Rules, source: int) -> int:
    """How many cards must move together to fill a gap: enough to reach a King, or just one."""
    return KING + 1 - s.end_rank[source] if r.kings_only else 1


def apply(s: State, r: Rules, move: int, log: Log) -> None:
    """Play a move, tidy the columns that it touched, and see whether the game is over."""
    kind, count, source, target = decode(move)
    if kind == Kind.RESIGN:
        s.outcome = Outcome.RESIGNED
        return
    s.moves += 1
    award(s, log, 0, r.move_points, Source.MOVE, NOTHING)
    if kind == Kind.DEAL:
        s.round += 1
        for column in range(COLUMNS):
            deal_card(s, column)
            tidy(s, r, column, log)
    else:
        shift(s, count, source, target)
        tidy(s, r, min(source, target), log)
        tidy(s, r, max(source, target), log)
    s.outcome = ending(s, r)


def shift(s: State, count: int, source: int, target: int) -> None:
    """Carry the last `count` cards of one column to the end of another."""
    s.height[source] -= count
    for at in range(count):
        s.cards[target, s.height[target] + at] = s.cards[source, s.height[source] + at]
    s.height[target] += count


def tidy(s: State, r: Rules, column: int, log: Log) -> None:
    """Remove a whole run from the end of a column, then turn up a face-down last card."""
    survey(s, column)
    while s.end_run[column] == KING:
        s.height[column] -= KING
        s.runs += 1
        log.notes[Note.RUNS] += 1
        award(s, log, 0, r.run_points, Source.RUN, suit_of(s.cards[column, s.height[column]]))
        survey(s, column)
    if s.down[column] > 0 and s.down[column] == s.height[column]:
        s.down[column] -= 1
        s.end_run[column] = 1
        log.notes[Note.TURNED] += 1
        award(s, log, 0, r.reveal_points, Source.REVEAL, NOTHING)


def ending(s: State, r: Rules) -> int:
    """The outcome, if the game is over."""
    if not can_deal(s, r):
        if s.stock_size == 0 and gaps(s) == COLUMNS:
            return Outcome.WON
        if not can_move(s, r):
            return Outcome.STUCK
    return Outcome.MOVE_LIMIT if s.moves >= r.max_moves else Outcome.PLAYING


def can_move(s: State, r: Rules) -> bool:
    """Whether `offer_card_moves` would offer anything."""
    shown, wanted = EMPTY, EMPTY  # Ranks that end a column, and ranks that a run could go on.
    for column in range(COLUMNS):
        rank = s.end_rank[column]
        shown |= just(rank)
        wanted |= (just(s.end_run[column]) - 1) << rank + 1
        wanted |= just(GAP) if fewest_for_gap(s, r, column) <= s.end_run[column] else EMPTY
    return shown & wanted != EMPTY


def hidden(s: State, seat: int, pool: Pool) -> None:
    """Nobody knows which unseen card lies where."""
    conceal(pool, s.stock[: s.stock_size])
    for column in range(COLUMNS):
        conceal(pool, s.cards[column, : s.down[column]])
