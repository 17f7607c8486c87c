"""The `Ruleset` of a prototype. A state is an instance that is copied before every change."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from gemsim.core.chance import chance_of
from gemsim.core.events import Event
from gemsim.core.moves import Move
from gemsim.core.options import Options
from gemsim.core.ruleset import Ruleset
from gemsim.core.spec import sources_brought
from gemsim.core.status import Status, Teams
from gemsim.errors import GemsimError, RulesError
from gemsim.plain import hiding, positions, turns
from gemsim.plain.awards import written_sources
from gemsim.plain.board import in_words
from gemsim.plain.checks import check_prototype, find_leaks
from gemsim.plain.copying import clone
from gemsim.plain.encoding import canonical
from gemsim.plain.looking_ahead import after_turn, move_values
from gemsim.plain.luck import Luck
from gemsim.plain.mistakes import MOST_MOVES, rules_error, where_it_was
from gemsim.plain.notation import Book, text_of
from gemsim.plain.options import values_of
from gemsim.plain.prototype import (
    Prototype,
    blank_game,
    bound_class,
    built_in_of,
    copy_game,
    referee_of,
)
from gemsim.plain.trials import always_ends_together, digest_of, random_game
from gemsim.support.entries import Entry

if TYPE_CHECKING:
    from gemsim.plain.spec import PlainSpec


class PlainRuleset(Ruleset):
    """A prototype with its options fixed.

    Attributes:
        values: Each option as a game reads it.
        feats: The sources whose events are logged even when they are worth nothing.
    """

    spec: "PlainSpec"
    position_keys = positions.KEYS
    declares_sources = False

    def __init__(self, spec: "PlainSpec", options: Options) -> None:
        super().__init__(spec, options)
        built_in = built_in_of(spec.kind)
        self.key = json.dumps(options.to_dict()).encode()
        self.move_forms = {"any text": r"(?s).+"}
        self.sources = ("start",)
        if built_in:
            self.sources = (*built_in.sources, *sources_brought(built_in.house_sources, options))
        self.feats = built_in.feats if built_in else ()
        self.book = Book(built_in.move_fields if built_in else lambda _move: None)
        self.values = values_of(options)
        self._classes: dict[int, type[Prototype]] = {}
        self._teams: dict[int, Teams | None] = {}

    def written_sources(self) -> set[str]:
        """Those that its code spells out."""
        return written_sources(self.spec.kind, self.values)

    def class_for(self, players: int) -> type[Prototype]:
        """The class whose instances are games of that many players under these options."""
        if players not in self._classes:
            self._classes[players] = bound_class(
                self.spec.kind,
                self.values | {"players": players, "seats": range(players)},
                counts_turns=self.spec.counts_turns,
                seat_rules=self.seat_rules,
                remade=(_blank, (self, players)),
            )
        return self._classes[players]

    @contextmanager
    def explaining(self, game: Prototype, moves: Sequence[str] | None = None) -> Iterator[None]:
        """Turn what the rules raise into an error that shows the designer's lines."""
        try:
            yield
        except RulesError:
            raise
        except (Exception, SystemExit) as error:
            referee = referee_of(game)
            where = where_it_was(
                game.players, referee.seed, referee.recent if moves is None else moves
            )
            raise rules_error(self.spec.name, error, where) from error

    def deal(self, players: int, seed: int) -> Prototype:
        """A new game, whose events are those of its set-up."""
        game = blank_game(self.class_for(players), chance_of(seed), seed)
        with self.explaining(game):
            turns.set_up(game)
            turns.open_choice(game, self.book)
        return game

    def teams(self, players: int) -> Teams | None:
        """Those of the class. Teams that the set-up draws are no part of the seating."""
        if players not in self._teams:
            self._teams[players], first = None, self.deal(players, 0)
            if first.teams is not None:
                games = [first, *(self.deal(players, seed) for seed in range(1, 12))]
                with self.explaining(first):
                    found = {tuple(map(tuple, turns.sides_of(game))) for game in games}
                self._teams[players] = found.pop() if len(found) == 1 else None
        return self._teams[players]

    def start(self, players: int, seed: int) -> tuple[Prototype, list[Event]]:
        game = self.deal(players, seed)
        return game, self._events(game, -1, 0)

    def status(self, state: Prototype) -> Status:
        referee, outcome = referee_of(state), turns.outcome_of(state)
        to_move = None if outcome else turns.mover_of(state)
        return Status(state.scores[:], to_move, state.round, referee.ply, outcome, state.rng.stream)

    def scores(self, state: Prototype) -> list[int]:
        return state.scores[:]

    def winners(self, state: Prototype) -> list[int]:
        return list(referee_of(state).winners or ())

    def ending(self, state: Prototype) -> str | None:
        return referee_of(state).reason

    def unresolved_moves(self, state: Prototype) -> int:
        return len(referee_of(state).picks)

    def legal_moves(self, state: Prototype) -> list[Move]:
        with self.explaining(state):
            offer = turns.offer_to_mover(state, self.book)
            return [*map(self.book.move, offer, offer.values())]

    def step(self, state: Prototype, move: Move) -> tuple[Prototype, list[Event]]:
        game = self.after(state, move)
        return game, self._events(game, referee_of(state).ply, state.round)

    def after(self, state: Prototype, move: Move, *, whole_turn: bool = False) -> Prototype:
        game = copy_game(state)
        referee = referee_of(game)
        referee.recent = (*referee.recent[1 - MOST_MOVES :], text := str(move))
        try:
            if whole_turn:
                return after_turn(game, self.book, text)
            turns.advance(game, self.book, turns.value_in(game, self.book, text))
        except BaseException:
            with self.explaining(game):  # Entering this for every move would slow the learner.
                raise
        return game

    def as_written(self, wanted: object, legal: Sequence[Move]) -> Move | None:
        with suppress(TypeError, ValueError):
            return legal[legal.index(text_of(wanted))]
        return None

    def why_illegal(self, state: Prototype, typed: str) -> str | None:
        return None

    def with_luck(self, state: Prototype, luck: int) -> Prototype:
        game = copy_game(state)
        game.rng.stream = luck
        return game

    def hide(self, state: Prototype, seat: int) -> Prototype:
        with self.explaining(state):
            return hiding.hidden_from(state, seat, self.book, guess=False)

    def seen(self, state: Prototype, seat: int, luck: int) -> Prototype:
        with self.explaining(state):
            return hiding.hidden_from(state, seat, self.book, guess=False, luck=luck)

    def guess(self, state: Prototype, seat: int) -> Prototype:
        with self.explaining(state):
            return hiding.hidden_from(state, seat, self.book, guess=True)

    def redeal(self, state: Prototype, seed: int, viewer: int | None = None) -> Prototype:
        """With other cards, other seats may have a part in a simultaneous move."""
        seat = turns.mover_of(state) if viewer is None else viewer
        game = self.guess(self.with_luck(state, chance_of(seed)), seat)
        with self.explaining(game):
            turns.open_choice(game, self.book)
        return game

    def count_hidden(self, state: Prototype, seat: int) -> int:
        return hiding.count_hidden(state, seat)

    def is_secret(self, before: Prototype, move: Move, seat: int) -> bool:
        """It is if another move would have left the game looking the same, and yet different."""
        mover = turns.mover_of(before)

        def after(move: Move) -> Prototype:
            game = self.after(before, move)
            with self.explaining(game):
                turns.finish_choice(game, self.book, Luck(0))
            return game

        def looks(game: Prototype, viewer: int) -> str:
            return canonical((game.scores, positions.written_state(hiding.masked(game, viewer))))

        true = after(move)
        if looks(true, mover) == looks(true, seat):
            return False
        others = (after(other) for other in self.legal_moves(before) if other != move)
        return any(
            looks(other, seat) == looks(true, seat) and looks(other, mover) != looks(true, mover)
            for other in others
        )

    def features(self, state: Prototype) -> list[dict[str, float]]:
        seat, moves = turns.mover_of(state), map(str, self.legal_moves(state))
        world = self.guess(state, seat)
        with self.explaining(world):
            return [{"points": float(gain)} for _, gain in move_values(world, self.book, moves)]

    def field_names(self, state: Prototype) -> Collection[str]:
        return [*vars(state), *self.values, "players", "seats", "teams", "simultaneous"]

    def field(self, state: Prototype, name: str) -> Any:
        return clone(getattr(state, name), {id(state): state})

    def in_words(self, state: Prototype, seat: int) -> list[str]:
        return in_words(hiding.masked(state, seat))

    def write(self, state: Prototype) -> dict[str, Any]:
        return positions.write(state)

    def load(self, position: Entry, status: Status) -> Prototype:
        game = blank_game(self.class_for(len(status.scores)), status.luck, None)
        try:
            positions.load(game, position, status, self.spec.definitions, self.values)
        except RecursionError:
            raise GemsimError("The position's state is nested too deeply.") from None
        if not referee_of(game).waiting:
            with self.explaining(game):
                turns.open_choice(game, self.book)
        return game

    def prepare(self) -> None:
        """Nothing is compiled."""

    def fingerprint(self) -> str:
        return f"{self.spec.version}{self.key.hex()}"

    def has_simultaneous_moves(self, players: int) -> bool:
        games = (game for seed in range(3) for game, _ in random_game(self, players, seed))
        return any(game.simultaneous for game in games)

    def seems_cooperative(self, players: int) -> bool:
        return players > 1 and always_ends_together(self, players)

    def sample_of_play(self, players: int) -> str:
        return digest_of(self, players)

    def components(self, state: Prototype) -> Mapping[str, int]:
        return {}

    def after_listing_moves(self, state: Prototype) -> Prototype:
        game = copy_game(state)
        self.legal_moves(game)
        return game

    def leaks(self, players: int) -> list[str]:
        return find_leaks(self, players)

    def check_own_rules(self, players: int, rng: np.random.Generator) -> None:
        check_prototype(self, players)

    def _events(self, game: Prototype, ply: int, round_: int) -> list[Event]:
        return [
            Event(ply, round_, seat, source, detail, points)
            for seat, points, source, detail in referee_of(game).events
            if points or source in self.feats
        ]


def _blank(ruleset: PlainRuleset, players: int) -> Prototype:
    return object.__new__(ruleset.class_for(players))
