"""The compiled loop that plays a batch of games and logs them.

All its progress lives in a `Batch`, so it can return to Python for a bot's move or for larger
buffers, and then go on where it stopped.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated, Any

from numpy.typing import NDArray

from gemsim.compiled import hooks
from gemsim.compiled.bot_settings import IN_PYTHON, BotSettings
from gemsim.compiled.hiding import hide
from gemsim.compiled.primitives import overwrite
from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.state import (
    MAX_EVENTS,
    MAX_SOURCES,
    BaseRules,
    BaseState,
    Log,
    award,
    is_listed,
)
from gemsim.compiled.turns import list_moves, start, step
from gemsim.compiled.workspace import Workspace, consult, show
from gemsim.core.events import EventColumn, MoveColumn
from gemsim.core.status import MAX_SEATS, NOTHING, Outcome


class Pause(IntEnum):
    """Why the loop returned. A value from 0 up is the seat whose Python bot must answer."""

    DONE = -1
    FULL = -2
    ILLEGAL = -3  # The answer given is not among the legal moves.
    HALTED = -4


class Fixture(Record):
    """One game to play, and afterwards its result."""

    game_id: int
    chance: Annotated[Any, "u8"]
    bots: Annotated[Ints, "i4", (MAX_SEATS,)]
    streams: Annotated[Ints, "u8", (MAX_SEATS,)]
    opening: int  # The code of its first move from a position, or NOTHING if a bot chooses.
    moves: int
    outcome: int
    scores: Annotated[Ints, "i4", (MAX_SEATS,)]
    merits: Annotated[Any, "f8", (MAX_SEATS,)]
    points: Annotated[Grid, "i4", (MAX_SEATS, MAX_SOURCES)]


class Batch(Record):
    """How far the loop has come."""

    workspace: Workspace
    empty: BaseState  # All zeros but for `players`, or else the position to start from.
    start_source: int  # The source of that position's points, or NOTHING if games are dealt.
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
    bots: Sequence[BotSettings],
    move_rows: NDArray[Any],
    event_rows: NDArray[Any],
) -> int:
    """Play on until every fixture is finished or Python is needed. Returns a `Pause` or a seat."""
    batch = batches[0]
    workspace = batch.workspace
    s = workspace.state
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
            if batch.start_source == NOTHING:
                start(s, workspace.rules, workspace.log)
            else:
                _redeal(s, workspace.log, batch.start_source)
                batch.answer = _opening(workspace, fixture.opening)
            _record_events(batch, fixture, event_rows, -1, 0)
            batch.started = True
        elif s.outcome != Outcome.PLAYING:
            _record_result(s, workspace.rules, fixture)
            batch.game += 1
            batch.started = False
        else:
            move = batch.answer
            batch.answer = NOTHING
            if batch.scripted:
                list_moves(s, workspace.rules, workspace.moves)
                move = move_rows[MoveColumn.CODE, batch.moves_logged]
            if move == NOTHING:
                bot = bots[fixture.bots[s.to_move]]
                move = _ask(workspace, fixture, bot)
                if bot.halted:
                    return Pause.HALTED
                if move == NOTHING:
                    return s.to_move
            elif not is_listed(workspace.moves, move):
                return Pause.ILLEGAL
            _play(batch, fixture, move, move_rows, event_rows)
    return Pause.DONE


def _redeal(s: BaseState, log: Log, source: int) -> None:
    """Log a position's points, and deal afresh what its mover cannot see."""
    log.count = 0
    for seat in range(s.players):
        points = s.scores[seat]
        s.scores[seat] = 0
        award(s, log, seat, points, source, NOTHING)
    hide(s, s.to_move, True)


def _opening(workspace: Workspace, move: int) -> int:
    list_moves(workspace.state, workspace.rules, workspace.moves)
    if move != NOTHING and not is_listed(workspace.moves, move):
        raise RuntimeError("a move is legal or not by how the hidden cards lie")
    return move


def _ask(workspace: Workspace, fixture: Fixture, bot: BotSettings) -> int:
    """A compiled bot's move. For a Python bot, NOTHING, with its view made ready."""
    seat = workspace.state.to_move
    list_moves(workspace.state, workspace.rules, workspace.moves)
    bot.stream = fixture.streams[seat]
    move = NOTHING
    if bot.address == IN_PYTHON:
        show(workspace, bot, False)
    else:
        move = consult(workspace, bot)
    fixture.streams[seat] = bot.stream
    return move


def _play(
    batch: Batch, fixture: Fixture, move: int, move_rows: NDArray[Any], event_rows: NDArray[Any]
) -> None:
    workspace = batch.workspace
    s = workspace.state
    seat, ply, round_, before = s.to_move, s.ply, s.round, s.scores[s.to_move]
    step(s, workspace.rules, move, workspace.log)
    _record_events(batch, fixture, event_rows, ply, round_)
    if batch.logging:
        row = batch.moves_logged
        batch.moves_logged += 1
        move_rows[MoveColumn.GAME_ID, row] = fixture.game_id
        move_rows[MoveColumn.PLY, row] = ply
        move_rows[MoveColumn.ROUND, row] = round_
        move_rows[MoveColumn.SEAT, row] = seat
        move_rows[MoveColumn.CODE, row] = move
        move_rows[MoveColumn.CHOICES, row] = workspace.moves.count
        move_rows[MoveColumn.POINTS, row] = s.scores[seat] - before
        move_rows[MoveColumn.SCORE, row] = s.scores[seat]
        for note in range(len(move_rows) - MoveColumn.NOTES):
            move_rows[MoveColumn.NOTES + note, row] = workspace.log.notes[note]


def _record_events(
    batch: Batch, fixture: Fixture, event_rows: NDArray[Any], ply: int, round_: int
) -> None:
    log = batch.workspace.log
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
