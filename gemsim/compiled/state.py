"""The records that every game shares, and the calls with which rules fill them."""

from collections.abc import Sequence
from typing import Annotated

from gemsim.compiled.records import Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, rest_of, size_of
from gemsim.compiled.streams import StreamOwner
from gemsim.core.seat_rules import SeatRules
from gemsim.core.status import MAX_SEATS, NOTHING

MAX_SOURCES = 16  # Kinds of score event in one game.
MAX_CHOICES = 1024  # Legal moves in one position.
MAX_EVENTS = 96  # Score events in one move.
MAX_NOTES = 8  # A game's own columns in the move log.
AT_ONCE = 6  # Moves that `offer_each` lists in one pass.


class BaseState(StreamOwner):
    """A game's state adds its own fields to these. `stream` is the game's chance."""

    players: int
    to_move: int
    round: int
    ply: int
    outcome: int
    scores: Annotated[Ints, "i4", (MAX_SEATS,)]


class BaseRules(Record):
    """A game's rule values add their own fields to these, which the engine fills."""

    move_limit: int
    blank_notes: Annotated[Ints, "i4", (MAX_NOTES,)]
    # No option of a designer's can have these names.
    _head_start: Annotated[Ints, "i4", (MAX_SEATS,)]
    _start_source: int
    _later_seat_wins: bool  # Only so that records which are equal decide the same winners.


def pack_seat_rules(rules: SeatRules, sources: Sequence[str], r: BaseRules) -> None:
    """Write the head start and the tie-break to `r`."""
    r._head_start[:] = rules.head_start
    r._later_seat_wins = rules.later_seat_wins
    if any(rules.head_start):
        r._start_source = sources.index("start")


def limit_handicap(r: BaseRules, most: int) -> None:
    """In a game's `pack`: let no head start take away more than so many points."""
    r._head_start[:] = [max(points, -most) for points in r._head_start]


class MoveList(Record):
    """The codes of the legal moves."""

    count: int
    codes: Annotated[Ints, "i8", (MAX_CHOICES + AT_ONCE,)]  # Listing may write past the count.


class Log(Record):
    """What one move did: its score events, and its values for the game's own columns."""

    count: int
    notes: Annotated[Ints, "i4", (MAX_NOTES,)]
    seats: Annotated[Ints, "i4", (MAX_EVENTS,)]
    sources: Annotated[Ints, "i4", (MAX_EVENTS,)]
    details: Annotated[Ints, "i4", (MAX_EVENTS,)]
    points: Annotated[Ints, "i4", (MAX_EVENTS,)]


def offer(moves: MoveList, code: int) -> None:
    """List a legal move."""
    offer_if(moves, code, True)


def offer_if(moves: MoveList, code: int, legal: bool) -> None:
    """List a move if it is legal. It has no branch on `legal` for the processor to mispredict."""
    at = moves.count  # Read once, since LLVM fears that storing the code may change it.
    moves.codes[at] = code
    _set_count(moves, at + legal)


def offer_each(moves: MoveList, members: int, codes: Ints) -> None:
    """List the move that a `table_of` codes has for each number of a set.

    A loop that ends with the set would be mispredicted, so each pass has the same length.
    """
    at = moves.count
    _set_count(moves, at + size_of(members))
    while True:
        for ahead in range(AT_ONCE):
            moves.codes[at + ahead] = codes[first_of(members)]
            members = rest_of(members)
        at += AT_ONCE
        if members == EMPTY:
            return


def _set_count(moves: MoveList, count: int) -> None:
    moves.count = count
    if count > MAX_CHOICES:
        raise OverflowError("a position has too many legal moves")


def is_listed(moves: MoveList, code: int) -> bool:
    """Whether a move is among the legal ones."""
    found = False
    for at in range(moves.count):
        found |= moves.codes[at] == code
    return found


def award(s: BaseState, log: Log, seat: int, points: int, source: int, detail: int) -> None:
    """Change a score and log the event. An event worth 0 is left out."""
    if points != 0:
        award_always(s, log, seat, points, source, detail)


def award_always(s: BaseState, log: Log, seat: int, points: int, source: int, detail: int) -> None:
    """Change a score and log the event even if it is worth 0, since it is a feat in itself."""
    at = log.count
    if at == MAX_EVENTS:
        raise OverflowError("a move has too many score events")
    log.seats[at] = seat
    log.sources[at] = source
    log.details[at] = detail
    log.points[at] = points
    log.count += 1
    s.scores[seat] += points


def award_head_start(s: BaseState, r: BaseRules, log: Log) -> None:
    """Give each seat its head start."""
    for seat in range(s.players):
        award(s, log, seat, r._head_start[seat], r._start_source, NOTHING)


def next_seat(s: BaseState, seat: int) -> int:
    """The seat after `seat`, wrapping round."""
    return seat + 1 if seat + 1 < s.players else 0
