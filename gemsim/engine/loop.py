"""The compiled loop that plays a batch of games and logs them.

All its progress lives in a `Batch`, so it can return to Python for a bot's move or for larger
buffers, and then go on where it stopped.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any

from numpy.typing import NDArray

from gemsim.engine import hooks
from gemsim.engine.desk import Desk, consult, show
from gemsim.engine.mind import Mind
from gemsim.engine.primitives import overwrite
from gemsim.engine.records import Grid, Ints, Record
from gemsim.engine.state import (
    MAX_EVENTS,
    MAX_SEATS,
    MAX_SOURCES,
    NOTHING,
    BaseRules,
    BaseState,
    Outcome,
    is_listed,
)
from gemsim.engine.turns import list_moves, start, step


class Pause(IntEnum):
    """Why the loop returned. A value from 0 up is the seat whose Python bot must answer."""

    DONE = -1
    FULL = -2
    ILLEGAL = -3  # The answer given is not among the legal moves.
    HALTED = -4


class MoveColumn(IntEnum):
    """The rows of the move buffer. The game's own columns follow from `NOTES`."""

    GAME_ID = 0
    PLY = 1
    ROUND = 2
    SEAT = 3
    CODE = 4
    CHOICES = 5
    POINTS = 6
    SCORE = 7
    NOTES = 8


class EventColumn(IntEnum):
    """The rows of the event buffer."""

    GAME_ID = 0
    PLY = 1
    ROUND = 2
    SEAT = 3
    SOURCE = 4
    DETAIL = 5
    POINTS = 6


class Fixture(Record):
    """One game to play, and afterwards its result."""

    game_id: int
    chance: Annotated[Any, "u8"]
    bots: Annotated[Ints, "i4", (MAX_SEATS,)]
    streams: Annotated[Ints, "u8", (MAX_SEATS,)]
    moves: int
    outcome: int
    scores: Annotated[Ints, "i4", (MAX_SEATS,)]
    merits: Annotated[Any, "f8", (MAX_SEATS,)]
    points: Annotated[Grid, "i4", (MAX_SEATS, MAX_SOURCES)]


class Batch(Record):
    """How far the loop has come."""

    desk: Desk
    empty: BaseState  # All zeros but for `players`.
    logging: bool
    scripted: bool  # No bot is asked: the moves are already in the move buffer.
    game: int  # Index of the fixture being played.
    started: bool
    answer: int  # The code of a Python bot's move, or NOTHING.
    moves_logged: int
    events_logged: int


def play_games(
    batches: Sequence[Batch],
    fixtures: Sequence[Fixture],
    minds: Sequence[Mind],
    move_rows: NDArray[Any],
    event_rows: NDArray[Any],
) -> int:
    """Play on until every fixture is finished or Python is needed. Returns a `Pause` or a seat."""
    batch = batches[0]
    desk = batch.desk
    s = desk.state
    while batch.game < len(fixtures):
        fixture = fixtures[batch.game]
        if batch.logging and (
            batch.moves_logged == move_rows.shape[1]
            or batch.events_logged + MAX_EVENTS > event_rows.shape[1]
        ):
            return Pause.FULL
        if not batch.started:
            overwrite(s, batch.empty)
            s.stream = fixture.chance
            start(s, desk.rules, desk.log)
            _record_events(batch, fixture, event_rows, -1, 0)
            batch.started = True
        elif s.outcome != Outcome.PLAYING:
            _record_result(s, desk.rules, fixture)
            batch.game += 1
            batch.started = False
        else:
            move = batch.answer
            batch.answer = NOTHING
            if batch.scripted:
                list_moves(s, desk.rules, desk.moves)
                move = move_rows[MoveColumn.CODE, batch.moves_logged]
            if move == NOTHING:
                mind = minds[fixture.bots[s.to_move]]
                move = _ask(desk, fixture, mind)
                if mind.halted:
                    return Pause.HALTED
                if move == NOTHING:
                    return s.to_move
            elif not is_listed(desk.moves, move):
                return Pause.ILLEGAL
            _play(batch, fixture, move, move_rows, event_rows)
    return Pause.DONE


def _ask(desk: Desk, fixture: Fixture, mind: Mind) -> int:
    """A compiled bot's move. For a Python bot, NOTHING, with its view made ready."""
    seat = desk.state.to_move
    list_moves(desk.state, desk.rules, desk.moves)
    mind.stream = fixture.streams[seat]
    move = NOTHING
    if mind.address == 0:
        show(desk, mind, False)
    else:
        move = consult(desk, mind)
    fixture.streams[seat] = mind.stream
    return move


def _play(
    batch: Batch, fixture: Fixture, move: int, move_rows: NDArray[Any], event_rows: NDArray[Any]
) -> None:
    desk = batch.desk
    s = desk.state
    seat, ply, round_, before = s.to_move, s.ply, s.round, s.scores[s.to_move]
    step(s, desk.rules, move, desk.log)
    _record_events(batch, fixture, event_rows, ply, round_)
    if batch.logging:
        row = batch.moves_logged
        batch.moves_logged += 1
        move_rows[MoveColumn.GAME_ID, row] = fixture.game_id
        move_rows[MoveColumn.PLY, row] = ply
        move_rows[MoveColumn.ROUND, row] = round_
        move_rows[MoveColumn.SEAT, row] = seat
        move_rows[MoveColumn.CODE, row] = move
        move_rows[MoveColumn.CHOICES, row] = desk.moves.count
        move_rows[MoveColumn.POINTS, row] = s.scores[seat] - before
        move_rows[MoveColumn.SCORE, row] = s.scores[seat]
        for note in range(len(move_rows) - MoveColumn.NOTES):
            move_rows[MoveColumn.NOTES + note, row] = desk.log.notes[note]


def _record_events(
    batch: Batch, fixture: Fixture, event_rows: NDArray[Any], ply: int, round_: int
) -> None:
    log = batch.desk.log
    for at in range(log.count):
        fixture.points[log.seats[at], log.sources[at]] += log.points[at]
        if batch.logging:
            row = batch.events_logged
            batch.events_logged += 1
            event_rows[EventColumn.GAME_ID, row] = fixture.game_id
            event_rows[EventColumn.PLY, row] = ply
            event_rows[EventColumn.ROUND, row] = round_
            event_rows[EventColumn.SEAT, row] = log.seats[at]
            event_rows[EventColumn.SOURCE, row] = log.sources[at]
            event_rows[EventColumn.DETAIL, row] = log.details[at]
            event_rows[EventColumn.POINTS, row] = log.points[at]


def _record_result(s: BaseState, r: BaseRules, fixture: Fixture) -> None:
    fixture.moves = s.ply
    fixture.outcome = s.outcome
    for seat in range(s.players):
        fixture.scores[seat] = s.scores[seat]
        fixture.merits[seat] = hooks.merit(s, r, seat)
