"""The `Ruleset` of a compiled game."""

import threading
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gemsim.compiled.appraisal import appraise, do_appraise
from gemsim.compiled.aside import Function
from gemsim.compiled.bot_settings import NORMAL
from gemsim.compiled.default_board import in_words
from gemsim.compiled.kernels import kernels_of
from gemsim.compiled.loop import play_games
from gemsim.compiled.records import bytes_of, shared_record, struct_of
from gemsim.compiled.registered.decks import check_hiding
from gemsim.compiled.registered.leaks import find_leaks
from gemsim.compiled.state import pack_seat_rules
from gemsim.compiled.workspace import (
    do_consult,
    do_guess,
    do_hide,
    do_list,
    do_mask,
    do_start,
    do_step,
    do_turn,
)
from gemsim.core.chance import chance_of
from gemsim.core.events import Event
from gemsim.core.moves import Move, MoveBook, code_of
from gemsim.core.options import Options
from gemsim.core.registry import BUILT_IN
from gemsim.core.ruleset import Ruleset
from gemsim.core.spec import sources_brought
from gemsim.core.status import NOTHING, OUTCOMES, Outcome, Status
from gemsim.errors import RulesError
from gemsim.support.checks import is_whole
from gemsim.support.entries import Entry, impossible

if TYPE_CHECKING:
    from gemsim.compiled.spec import CompiledSpec


class _ThreadWorkspace(threading.local):
    """Each thread's own `Workspace`, as an array and as a struct, and the calls on it."""

    def __init__(self, dtype: np.dtype[Any], rules: bytes) -> None:
        self.array, self.workspace = shared_record(dtype)
        self.state = bytes_of(self.workspace.state)
        bytes_of(self.workspace.rules)[:] = rules
        self.calls: dict[Function, Function] = {}


class CompiledRuleset(Ruleset):
    """A compiled game with its options fixed. A state is the `bytes` of its state record."""

    spec: "CompiledSpec"

    def __init__(self, spec: "CompiledSpec", options: Options) -> None:
        super().__init__(spec, options)
        self.kernels = kernels_of(spec)
        self.moves = MoveBook(self._describe)
        self.sources = (*spec.sources, *sources_brought(spec.house_sources, options))
        self.details = list(spec.details(options)) if spec.details else []
        self.position_keys, self.move_forms = tuple(spec.notation.fields), spec.notation.forms
        self._readers = {**spec.notation.fields, **spec.notation.derived}
        for name in spec.notation.unused(options):
            del self._readers[name]
        self._struct = struct_of(self.kernels.state)
        rules = struct_of(self.kernels.rules)()
        rules.move_limit = spec.move_limit
        for at, column in enumerate(spec.columns):
            rules.blank_notes[at] = NOTHING if column.labels else 0
        pack_seat_rules(self.seat_rules, self.sources, rules)
        spec.pack(options, rules)
        self.key = bytes(rules)

    def read(self, state: bytes) -> Any:
        """A copy of `state` with named fields."""
        return self._struct.from_buffer_copy(state)

    def start(self, players: int, seed: int) -> tuple[bytes, list[Event]]:
        empty = bytes(self._struct(players=players, stream=chance_of(seed)))
        return self._call(do_start, empty)[0], self._events(-1, 0)

    def status(self, state: bytes) -> Status:
        s = self.read(state)
        to_move, outcome = (None, OUTCOMES[s.outcome]) if s.outcome else (s.to_move, None)
        return Status(s.scores[: s.players], to_move, s.round, s.ply, outcome, s.stream)

    def scores(self, state: bytes) -> list[int]:
        s = self._struct.from_buffer_copy(state)
        return s.scores[: s.players]  # type: ignore[no-any-return]

    def legal_moves(self, state: bytes) -> list[Move]:
        count = self._call(do_list, state)[1]
        return [*map(self.moves.__getitem__, self._local.workspace.moves.codes[:count])]

    def step(self, state: bytes, move: Move) -> tuple[bytes, list[Event]]:
        before = self.read(state)
        return self.after(state, move), self._events(before.ply, before.round)

    def after(self, state: bytes, move: Move, *, whole_turn: bool = False) -> bytes:
        return self._call(do_turn if whole_turn else do_step, state, code_of(move))[0]

    def as_written(self, wanted: object, legal: Sequence[Move]) -> Move | None:
        if self.spec.source_map is None or not is_whole(wanted):
            return None
        return next((move for move in legal if code_of(move) == wanted), None)

    def why_illegal(self, state: bytes, typed: str) -> str | None:
        if self.spec.why_illegal is None:
            return None
        position = {name: self.field(state, name) for name in self._readers}
        position["to_move"] = self.status(state).to_move
        return self.spec.why_illegal(position, self.options, typed)

    def with_luck(self, state: bytes, luck: int) -> bytes:
        s = self.read(state)
        s.stream = luck
        return bytes(s)

    def hide(self, state: bytes, seat: int) -> bytes:
        return self._call(do_hide, state, seat)[0]

    def guess(self, state: bytes, seat: int) -> bytes:
        return self._call(do_guess, state, seat)[0]

    def count_hidden(self, state: bytes, seat: int) -> int:
        return self._call(do_hide, state, seat)[1]

    def is_secret(self, before: bytes, move: Move, seat: int) -> bool:
        """It is if another move would have left a designer's game looking the same."""
        if not (self.spec.source_map and self.spec.hidden):
            return False
        true = self.after(before, move)
        others = {self.after(before, other) for other in self.legal_moves(before)} - {true}
        return self.hide(true, seat) in (self.hide(other, seat) for other in others)

    def masked(self, state: bytes, seat: int) -> bytes:
        """`state` with a negative number for each item that `seat` cannot see."""
        return self._call(do_mask, state, seat)[0] if self.spec.hidden else state

    def hidden_places(self, state: bytes, seat: int) -> dict[str, NDArray[np.bool_]]:
        """For each field of the record that hides something from `seat`, where it does."""
        both = state, self.masked(state, seat)
        true, blanked = (np.frombuffer(each, self.kernels.state)[0] for each in both)
        places = {name: (true[name] >= 0) & (blanked[name] < 0) for name in true.dtype.names}
        return {name: where for name, where in places.items() if where.any()}

    def masked_fields(self, state: bytes, seat: int) -> dict[str, Any]:
        """Only in a designer's game are the position's fields those of the record."""
        if self.spec.source_map is None:
            return {}
        return {
            name: np.where(places, "?", np.array(self.field(state, name), object)).tolist()
            for name, places in self.hidden_places(state, seat).items()
        }

    def in_words(self, state: bytes, seat: int) -> list[str]:
        return in_words(self, state, seat)

    def consult(self, state: bytes, bot: Any) -> Move:
        """The move that a compiled bot chooses."""
        bytes_of(self._local.workspace.bot)[:] = bytes(bot)
        return self.moves[self._call(do_consult, state)[1]]

    def weighted_settings(self, weights: Mapping[str, float]) -> Any:
        """A bot's settings, from every weight and any beliefs. This compiles the features."""
        features, beliefs = self.spec.strategy.features, self.spec.strategy.beliefs
        bot = struct_of(self.kernels.bot)(effort=NORMAL, feature_count=len(features))
        bot.weights[: len(features)] = [weights[feature.name] for feature in features]
        bot.beliefs[: len(beliefs)] = [weights.get(belief.name, belief.usual) for belief in beliefs]
        bot.appraiser = self.kernels.address(appraise, "features")
        return bot

    def appraise(self, state: bytes, bot: Any) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """A row of features for each legal move, and which moves a heuristic may choose."""
        local, appraisals = self._local, np.empty(1, self.kernels.appraisal)
        local.state[:] = state
        bytes_of(local.workspace.bot)[:] = bytes(bot)
        count = self.kernels.bound(do_appraise, local.array, appraisals)()
        features = appraisals["features"][0, :count, : bot.feature_count]
        return features.astype(np.float64), appraisals["allowed"][0, :count].astype(bool)

    def features(self, state: bytes) -> list[dict[str, float]]:
        s = self.read(state)
        weights = self.spec.strategy.weights(self.options, s.players)
        bot = self.weighted_settings(weights)
        bot.stream = s.stream
        rows = self.appraise(state, bot)[0].tolist()
        return [dict(zip(weights, row, strict=True)) for row in rows]

    def field_names(self, state: bytes) -> Collection[str]:
        return self._readers.keys()

    def field(self, state: bytes, name: str) -> Any:
        return self._readers[name](self.read(state), self.options)

    def write(self, state: bytes) -> dict[str, Any]:
        return {key: self.field(state, key) for key in self.position_keys if key in self._readers}

    def load(self, position: Entry, status: Status) -> bytes:
        allowed = (
            OUTCOMES[: Outcome.LOST] if len(status.scores) == 1 else ("finished", "move_limit")
        )
        if status.outcome is not None and status.outcome not in allowed:
            raise impossible(f"only a solitaire or a prototype can end as {status.outcome!r}")
        s = self._struct(
            players=len(status.scores),
            to_move=status.to_move or 0,
            round=status.round,
            ply=status.ply,
            outcome=OUTCOMES.index(status.outcome or "playing"),
            stream=status.luck,
        )
        s.scores[: s.players] = status.scores
        self.spec.notation.load(position, s, self.options)
        return bytes(s)

    def prepare(self) -> None:
        self.kernels.build(play_games)

    def using_spare_core(self, later: Sequence[Function]) -> AbstractContextManager[None]:
        """Another process knows only the built-in games. They come in the order of need."""
        if self.spec.name not in BUILT_IN:
            return nullcontext()
        for_a_study = [do_start, do_list, do_step, *later, do_hide, do_consult] if later else []
        return self.kernels.using_spare_core([play_games, *for_a_study])

    def fingerprint(self) -> str:
        return self.kernels.fingerprint(play_games) + self.key.hex()

    def components(self, state: bytes) -> Mapping[str, int]:
        count = self.spec.components
        return count(self.read(state), self.options) if count else {}

    def after_listing_moves(self, state: bytes) -> bytes:
        return self._call(do_list, state)[0]

    def leaks(self, players: int) -> list[str]:
        return find_leaks(self, players) if self.spec.source_map and self.spec.hidden else []

    def check_own_rules(self, players: int, rng: np.random.Generator) -> None:
        if self.spec.source_map:
            check_hiding(self, players, rng)

    def check_untouched(self, rules: Any) -> None:
        """A designer's change to a list among the options would carry over to the next game."""
        if bytes(rules) != self.key:
            bytes_of(rules)[:] = self.key
            raise RulesError(
                f"In the game {self.spec.name}, a list of the options r was changed or shuffled. "
                "Copy it into the state first, as in s.deck[:] = r.deck."
            )

    @cached_property
    def _local(self) -> _ThreadWorkspace:
        return _ThreadWorkspace(self.kernels.workspace, self.key)

    def _call(self, function: Function, state: bytes, argument: int = 0) -> tuple[bytes, int]:
        local = self._local
        local.state[:] = state
        if (call := local.calls.get(function)) is None:
            call = local.calls[function] = self.kernels.bound(function, local.array)
        result = call(argument)
        if self.spec.source_map:
            self.check_untouched(local.workspace.rules)
        return local.state.tobytes(), result

    def _events(self, ply: int, round_: int) -> list[Event]:
        log = self._local.workspace.log
        return [
            Event(
                ply,
                round_,
                log.seats[at],
                self.sources[log.sources[at]],
                None if log.details[at] == NOTHING else self.details[log.details[at]],
                log.points[at],
            )
            for at in range(log.count)
        ]

    def _describe(self, code: int) -> Move:
        notation = self.spec.notation
        text, fields = notation.describe(code, self.options)
        return Move(text, code, dict.fromkeys(notation.move_fields) | fields)
