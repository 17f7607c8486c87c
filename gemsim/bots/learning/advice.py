"""What the shipped heuristic makes of a position in a subclass of a built-in game."""

import dataclasses
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.moves import Move
from gemsim.core.registry import ruleset_of, spec_of
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.plain.prototype import BuiltIn, Prototype, built_in_of
from gemsim.plain.ruleset import PlainRuleset
from gemsim.plain.turns import mover_of
from gemsim.support.entries import Entry

_advisers: weakref.WeakKeyDictionary[Ruleset, dict[int, "Adviser"]] = weakref.WeakKeyDictionary()


class Advice(NamedTuple):
    """A move's weighted features, whether it leads anywhere, and what its turn usually scores."""

    parts: NDArray[np.float64]
    is_allowed: bool
    points: int

    def rank(self) -> tuple[bool, float]:
        """The heuristic plays the move for which this is highest."""
        return self.is_allowed, self.parts.sum()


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

    def advice(self, ruleset: Ruleset, game: Prototype, moves: Sequence[Move]) -> dict[int, Advice]:
        """By each move's place. There is none on a move or a position that the parent lacks."""
        parent, status, seat = self._parent, ruleset.status(game), mover_of(game)
        fields = _as_data(self._built_in.position(game))
        try:
            state = parent.load(Entry({**vars(game), "round": game.round, **fields}), status)
        except GemsimError:
            return {}
        if parent.status(state).to_move != seat:
            return {}
        settings = parent.weighted_settings(self.weights)
        settings.stream = status.luck
        features, allowed = parent.appraise(state, settings)
        parts, found = features * list(self.weights.values()), {}
        places = {move: at for at, move in enumerate(moves)}
        for at, move in enumerate(parent.legal_moves(state)):
            if move in places:
                after = parent.scores(parent.after(state, move, whole_turn=True))
                points = after[seat] - game.scores[seat]
                found[places[move]] = Advice(parts[at], bool(allowed[at]), points)
        return found


def _as_data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list) and value and dataclasses.is_dataclass(value[0]):
        return [_as_data(item) for item in value]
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
