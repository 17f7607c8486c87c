"""Playing a batch of a compiled game through its loop."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gemsim.bots.lineup import describe_illegal
from gemsim.bots.python import describe_failure
from gemsim.bots.search import Search
from gemsim.compiled.loop import Pause, play_games
from gemsim.compiled.records import bytes_of, shared_record
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.state import MAX_EVENTS
from gemsim.core.chance import Purpose, derive
from gemsim.core.events import EventColumn, MoveColumn
from gemsim.core.moves import Move, code_of
from gemsim.core.seat_rules import SeatRules, top_scorers
from gemsim.core.status import NOTHING, Outcome
from gemsim.errors import GemsimError, RulesError
from gemsim.play.view import View
from gemsim.runs.job import Job
from gemsim.runs.played import BotFailure, OffScript, Played, seat_python_bots
from gemsim.runs.schedule import Games
from gemsim.runs.start import SOURCE
from gemsim.support.halt import Halt, Halted

UNKNOWN = -2  # In a script, a move whose code is not known yet is this less its number.


def play(job: Job, games: Games, halt: Halt) -> Played:
    """Play some games with the job's bots."""
    loop, has_python = _Loop(job, games), job.lineup.runs_in_python
    work = partial(_play_with_python if has_python else _play_compiled, loop)
    # Other work returns to Python within a second by itself, and is quicker without a handover.
    is_registered = loop.ruleset.spec.source_map is not None and not has_python
    may_be_long = is_registered or any(isinstance(bot, Search) for bot in job.lineup.bots)
    with halt.watching(loop.halt), _naming_the_game(loop):
        if may_be_long:
            halt.attend(work)
        else:
            work()
    if loop.batch.game < len(games.game_id):
        raise Halted
    loop.ruleset.check_untouched(loop.batch.workspace.rules)
    return loop.played()


def follow(job: Job, games: Games, texts: Sequence[str], script: NDArray[Any]) -> Played:
    """Play some games by their logged moves. A text's code is learnt where it is first legal."""
    loop, length = _Loop(job, games, moves=len(script)), len(script)
    loop.batch.scripted = True
    known = {str(move): code for code, move in loop.ruleset.moves.items()}
    codes = np.array([known.get(text, UNKNOWN - at) for at, text in enumerate(texts)], np.int32)
    loop.move_rows[MoveColumn.CODE, :length] = codes[script]
    loop.move_rows[MoveColumn.CODE, length] = UNKNOWN  # Stops a game that runs on.
    while (pause := loop.resume()) != Pause.DONE:
        if pause == Pause.FULL:
            loop.make_room()
            continue
        rest = loop.move_rows[MoveColumn.CODE, loop.batch.moves_logged : length]
        legal = {str(move): code_of(move) for move in loop.legal_moves()}
        text = texts[UNKNOWN - rest[0]] if len(rest) and rest[0] < 0 else None
        if text not in legal:
            raise OffScript(int(games.game_id[loop.batch.game]))
        np.putmask(rest, rest == rest[0], legal[text])
    return loop.played()


class _Loop:
    """The compiled loop with its arguments, and Python's windows on them."""

    def __init__(self, job: Job, games: Games, *, moves: int = 0) -> None:
        assert isinstance(job.ruleset, CompiledRuleset)
        self.job, self.games, self.ruleset = job, games, job.ruleset
        kernels, spec = self.ruleset.kernels, self.ruleset.spec
        self._fixtures = np.zeros(len(games.game_id), kernels.fixture)
        self._fixtures["game_id"] = games.game_id
        self._fixtures["chance"] = derive(games.deal_seed, Purpose.CHANCE)
        self._fixtures["bots"][:, : job.players] = games.bots
        self._fixtures["streams"][:, : job.players] = games.streams
        self._batches, self.batch = shared_record(kernels.batch)
        bytes_of(self.batch.workspace.rules)[:] = self.ruleset.key
        self.batch.empty.players = job.players
        self.batch.answer = self.batch.start_source = NOTHING
        self._sources = list(self.ruleset.sources)
        if job.start is not None:
            self._sources = list(dict.fromkeys([*self._sources, SOURCE]))
            bytes_of(self.batch.empty)[:] = job.start.state(self.ruleset)
            self.batch.start_source = self._sources.index(SOURCE)
        self._fixtures["opening"] = NOTHING
        if job.start is not None and job.start.openings:
            legal = self.ruleset.legal_moves(bytes(self.batch.empty))
            code_for = {str(move): code_of(move) for move in legal}
            codes = [code_for[text] for text in job.start.openings]
            self._fixtures["opening"] = np.take(codes, games.game_id % len(codes))
        # A Python bot's error must be able to say how its game got there.
        self.batch.logging = job.log_moves or job.lineup.runs_in_python
        bots = b"".join(bytes(bot.compiled(self.ruleset, job.players)) for bot in job.lineup.bots)
        self._bots = np.frombuffer(bytearray(bots), kernels.bot)
        expected = len(games.game_id) * spec.typical_moves if self.batch.logging else 0
        self._bind(
            _buffer(MoveColumn.NOTES + len(spec.columns), _rows(max(expected * 9 // 8, moves))),
            _buffer(len(EventColumn), _rows(expected // 2)),
        )

    def _bind(self, move_rows: NDArray[np.int32], event_rows: NDArray[np.int32]) -> None:
        self.move_rows, self._event_rows = move_rows, event_rows
        arguments = self._batches, self._fixtures, self._bots, move_rows, event_rows
        self.resume = self.ruleset.kernels.bound(play_games, *arguments)

    def make_room(self) -> None:
        """Double each buffer that is nearly full."""
        self._bind(
            _with_room(self.move_rows, self.batch.moves_logged),
            _with_room(self._event_rows, self.batch.events_logged),
        )

    def halt(self) -> None:
        """From another thread, make the loop and any search return."""
        self._bots["halted"] = True

    def legal_moves(self) -> list[Move]:
        """Those of the position at which the loop has paused."""
        moves = self.batch.workspace.moves
        return [self.ruleset.moves[code] for code in moves.codes[: moves.count]]

    def played(self) -> Played:
        """The games, once the loop is done."""
        ruleset, fixtures, seats = self.ruleset, self._fixtures, slice(self.job.players)
        scores = fixtures["scores"][:, seats]
        return Played(
            games=self.games,
            lengths=fixtures["moves"] - self.batch.empty.ply,
            outcomes=fixtures["outcome"],
            scores=scores,
            win_shares=_win_shares(scores, fixtures["outcome"], ruleset.seat_rules),
            merits=fixtures["merits"][:, seats],
            points={
                name: fixtures["points"][:, seats, at] for at, name in enumerate(self._sources)
            },
            moves=self.move_rows[:, : self.batch.moves_logged],
            move_of=ruleset.moves.__getitem__,
            notes={
                c.name: c.labels(ruleset.options) if c.labels else None
                for c in ruleset.spec.columns
            },
            events=self._event_rows[:, : self.batch.events_logged],
            details=ruleset.details,
        )

    def failure(self, fault: str) -> BotFailure:
        """The error for the bot that is to move."""
        batch, state = self.batch, self.batch.workspace.state
        name = self.job.lineup.names[self.games.bots[batch.game, state.to_move]]
        first = batch.moves_logged - (state.ply - batch.empty.ply)
        codes = self.move_rows[MoveColumn.CODE, first : batch.moves_logged]
        texts = [str(self.ruleset.moves[code]) for code in codes.tolist()]
        return BotFailure(name, fault, int(self.games.game_id[batch.game]), texts)

    def checked(self, answer: object) -> int:
        """The code of a bot's answer, if it is a legal move or the text of one."""
        try:
            move = self.ruleset.find(answer, self.legal_moves(), bytes(self.batch.workspace.state))
        except GemsimError as error:
            raise self.failure(describe_illegal(error)) from None
        return code_of(move)  # type: ignore[no-any-return]


def _rows(expected: int) -> int:
    """Spare room is dear, since the system clears all of it. A buffer grows if it must."""
    rows = expected + 2 * MAX_EVENTS
    return rows | 16  # A power of two would put all columns in one cache set.


def _buffer(columns: int, rows: int) -> NDArray[np.int32]:
    """Arrow's pool uses memory again. NumPy would have the system clear fresh pages each time."""
    memory = pa.allocate_buffer(columns * rows * np.dtype(np.int32).itemsize)
    return np.frombuffer(memory, np.int32).reshape(columns, rows)


def _with_room(rows: NDArray[np.int32], used: int) -> NDArray[np.int32]:
    if used + MAX_EVENTS <= rows.shape[1]:
        return rows
    larger = _buffer(len(rows), 2 * rows.shape[1])
    larger[:, : rows.shape[1]] = rows
    return larger


def _win_shares(
    scores: NDArray[Any], outcomes: NDArray[Any], rules: SeatRules
) -> NDArray[np.float64]:
    """1/k for each of a game's k winners. In a solitaire, 1 for a win."""
    if scores.shape[1] == 1:
        return np.asarray(outcomes == Outcome.WON, np.float64)[:, None]
    best = top_scorers(scores.T, later_seat_wins=rules.later_seat_wins).T
    return np.asarray(best / best.sum(axis=1, keepdims=True))


@contextmanager
def _naming_the_game(loop: _Loop) -> Iterator[None]:
    try:
        yield
    except RulesError as error:
        games, at, ply = loop.games, loop.batch.game, loop.batch.workspace.state.ply
        where = f"game {games.game_id[at]} (deal_seed {games.deal_seed[at]}), at ply {ply}"
        raise RulesError(f"{error}\nThis was in {where}, or where a bot looked ahead.") from None


def _play_compiled(loop: _Loop) -> None:
    while loop.resume() == Pause.FULL:
        loop.make_room()


def _play_with_python(loop: _Loop) -> None:
    # This runs once a move, so all that it needs is looked up beforehand.
    ruleset, batch, moves = loop.ruleset, loop.batch, loop.batch.workspace.moves
    known, move_of = ruleset.moves.get, ruleset.moves.__getitem__
    view_bytes, codes = bytes_of(batch.workspace.seen).tobytes, bytes_of(moves.codes).cast("q")
    game, answer = NOTHING, None
    seated: list[Any] = []
    while True:
        seat = loop.resume()
        if seat >= 0:
            if batch.game != game:
                game, seated = batch.game, seat_python_bots(loop.job, loop.games, batch.game)
            chooser, rng = seated[seat]
            legal = [*map(move_of, codes[: moves.count].tolist())]
            try:
                answer = chooser(View(ruleset, view_bytes(), seat, legal), rng)
            except RulesError:
                raise
            except (Exception, SystemExit) as error:
                raise loop.failure(describe_failure(error)) from error
            if type(answer) is Move and known(code := code_of(answer)) is answer:
                batch.answer = code
            else:
                batch.answer = loop.checked(answer)
        elif seat == Pause.ILLEGAL:
            batch.answer = loop.checked(answer)
        elif seat == Pause.FULL:
            loop.make_room()
        else:
            return
