"""What the shipped heuristic makes of a position in a subclass of a built-in game."""

import dataclasses
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.moves import Move
from gemsim.core.registry import ruleset_of, spec_of
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.plain.prototype import BuiltIn, Prototype, built_in_of
from gemsim.plain.ruleset import PlainRuleset
from gemsim.support.entries import Entry

MOST_ADVISED = 6

_advisers: weakref.WeakKeyDictionary[Ruleset, dict[int, "Adviser"]] = weakref.WeakKeyDictionary()


class Advice(NamedTuple):
    """What the parent game says of a move.

    Attributes:
        parts: Its features, each times its weight, and `value` their sum.
        is_allowed: Whether it leads anywhere.
        scores: Those at the end of its turn, and `ends` whether the game is then over.
    """

    parts: list[float]
    value: float
    is_allowed: bool
    scores: list[int]
    ends: bool


class Adviser:
    """The compiled parent of a prototype, under the prototype's options.

    Attributes:
        weights: The heuristic's, by feature.
    """

    def __init__(self, built_in: BuiltIn, options: dict[str, Any], players: int) -> None:
        known = spec_of(built_in.family).options.model_fields
        parent = ruleset_of(built_in.family, rules={k: v for k, v in options.items() if k in known})
        assert isinstance(parent, CompiledRuleset)
        self._built_in, self._parent = built_in, parent
        self.weights = parent.spec.strategy.weights(parent.options, players)
        self._settings = parent.weighted_settings(self.weights)

    def advice(
        self, ruleset: Ruleset, game: Prototype, moves: Sequence[Move], most: int = MOST_ADVISED
    ) -> dict[int, Advice | None]:
        """By their places: the heuristic's best moves in order, then all that the parent lacks."""
        parent, state = self._parent, self._state(ruleset, game)
        if state is None:
            return dict.fromkeys(range(len(moves)))
        settings = type(self._settings).from_buffer_copy(self._settings)
        settings.stream = game.rng.stream
        features, allowed = parent.appraise(state, settings)
        parts = features * list(self.weights.values())
        ranks = list(zip(allowed.tolist(), parts.sum(axis=1).tolist(), strict=True))
        known, places = parent.legal_moves(state), {str(move): at for at, move in enumerate(moves)}
        found = dict[int, Advice | None]()
        for at in sorted(range(len(known)), key=ranks.__getitem__, reverse=True):
            place = places.pop(str(known[at]), None)
            if place is not None and len(found) < most:
                after = parent.read(parent.after(state, known[at], whole_turn=True))
                (is_allowed, value), scores = ranks[at], after.scores[: after.players]
                found[place] = Advice(
                    parts[at].tolist(), value, is_allowed, scores, bool(after.outcome)
                )
        return found | dict.fromkeys(places.values())

    def foresight(self, ruleset: Ruleset, game: Prototype, move: Move) -> tuple[bool, bool]:
        """Whether the parent foresees when and for what a move scores, and errs in how much."""
        parent, state = self._parent, self._state(ruleset, game)
        if state is None or move not in (known := parent.legal_moves(state)):
            return False, False
        theirs = parent.status(parent.after(state, known[known.index(move)], whole_turn=True))
        ours = ruleset.status(ruleset.after(game, move, whole_turn=True))
        scores = list(zip(game.scores, theirs.scores, ours.scores, strict=True))
        foresees = (
            (ours.outcome is None or theirs.outcome is not None)
            and all(expected != before or found == before for before, expected, found in scores)
            and all(event.source in parent.sources for event in ruleset.step(game, move)[1])
        )
        return foresees, any(expected != found for _, expected, found in scores)

    def _state(self, ruleset: Ruleset, game: Prototype) -> bytes | None:
        """The same position in the parent game, if it can arise there."""
        status = ruleset.status(game)
        fields = {name: _as_data(value) for name, value in self._built_in.position(game).items()}
        try:
            state = self._parent.load(Entry({**vars(game), "round": game.round, **fields}), status)
        except GemsimError:
            return None
        return None if self._parent.read(state).outcome else state


def _as_data(value: Any) -> Any:
    if isinstance(value, list) and value and dataclasses.is_dataclass(type(value[0])):
        return [vars(item) for item in value]
    return value


def has_adviser(ruleset: Ruleset) -> bool:
    """Whether a game is the prototype of a built-in one, or derives from it."""
    return isinstance(ruleset, PlainRuleset) and built_in_of(ruleset.spec.kind) is not None


def adviser_for(ruleset: Ruleset, players: int) -> Adviser:
    """That of a game which has one."""
    known = _advisers.setdefault(ruleset, {})
    if players not in known:
        assert isinstance(ruleset, PlainRuleset)
        built_in = built_in_of(ruleset.spec.kind)
        assert built_in is not None
        known[players] = Adviser(built_in, ruleset.options.to_dict(), players)
    return known[players]
