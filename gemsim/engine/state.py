"""The records that every game shares, and the calls with which rules fill them."""

from enum import IntEnum
from typing import Annotated

from gemsim.engine.chance import Lucky
from gemsim.engine.records import Ints, Record

MAX_SEATS = 8
MAX_SOURCES = 16  # Kinds of score event in one game.
MAX_CHOICES = 1024  # Legal moves in one position.
MAX_EVENTS = 96  # Score events in one move.
MAX_NOTES = 8  # A game's own columns in the move log.
MAX_SCORE = 10**9  # Leaves room in 32 bits for the longest game at the highest points.

NOTHING = -1  # No seat, colour, card or detail.


class Outcome(IntEnum):
    """How a game ended. `WON`, `STUCK` and `RESIGNED` are for solitaires."""

    PLAYING = 0
    FINISHED = 1
    WON = 2
    STUCK = 3
    RESIGNED = 4
    MOVE_LIMIT = 5


OUTCOMES = tuple(outcome.name.lower() for outcome in Outcome)


class BaseState(Lucky):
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


class MoveList(Record):
    """The codes of the legal moves."""

    count: int
    codes: Annotated[Ints, "i8", (MAX_CHOICES + 1,)]  # One spare, which `offer_if` may write.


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
    moves.codes[moves.count] = code
    moves.count += legal
    if moves.count > MAX_CHOICES:
        raise OverflowError("a position has too many legal moves")


def is_listed(moves: MoveList, code: int) -> bool:
    """Whether a move is among the legal ones."""
    found = False
    for at in range(moves.count):
        found |= moves.codes[at] == code
    return found


def award(s: BaseState, log: Log, seat: int, source: int, points: int, detail: int) -> None:
    """Change a score and log the event. An event worth 0 is left out."""
    if points != 0:
        award_always(s, log, seat, source, points, detail)


def award_always(s: BaseState, log: Log, seat: int, source: int, points: int, detail: int) -> None:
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


def next_seat(s: BaseState, seat: int) -> int:
    """The seat after `seat`, wrapping round."""
    return seat + 1 if seat + 1 < s.players else 0
