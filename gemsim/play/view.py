"""What a bot may know."""

from typing import TYPE_CHECKING, Any

import numpy as np

from gemsim.engine.moves import Move
from gemsim.engine.ruleset import Ruleset
from gemsim.errors import GemsimError, did_you_mean, shown
from gemsim.play.positions import write_position
from gemsim.play.standing import Standing

if TYPE_CHECKING:
    from gemsim.play.game import Game


class Fields(dict[str, Any]):
    """A part of a position that reads both as `player["row"]` and as `player.row`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise _no_field(name, list(self))
        return self[name]


def _no_field(name: str, known: list[str]) -> AttributeError:
    return AttributeError(
        f"There is no field {name!r}.{did_you_mean(name, known)} "
        f"The fields are: {', '.join(known)}."
    )


def _with_fields(value: Any) -> Any:
    if type(value) is dict:
        return Fields({key: _with_fields(item) for key, item in value.items()})
    if type(value) is list and value and type(value[0]) is dict:
        return [_with_fields(item) for item in value]
    return value


def stream_from(rng: object) -> int:
    """A random stream's starting point, drawn from a NumPy generator."""
    if not isinstance(rng, np.random.Generator):
        raise GemsimError(f"rng must be a numpy.random.Generator, not {shown(rng)}.")
    return int(rng.bit_generator.random_raw())


class View(Standing):
    """A position as one seat may know it: hidden cards are sorted, and future chance is replaced.

    Every key of the game's position is an attribute: `view.market`, `view.players[0].row`.

    Attributes:
        seat: The seat that is looking. It stays the same in the views that `after` returns.
    """

    __slots__ = ("_features", "_first_guess", "_guess", "seat")

    def __init__(
        self, ruleset: Ruleset, state: bytes, seat: int, codes: list[int] | None = None
    ) -> None:
        self._ruleset = ruleset
        self._state = state
        self._codes = codes
        self.seat = seat
        # The guess from which `after` plays on, and the one that this line of views began with.
        self._guess: bytes | None = None
        self._first_guess: bytes | None = None

    def after(self, move: Move | str) -> "View":
        """The view after one move. Any card that it turns up is a guess: see `guessed`."""
        return self._look_ahead(move, whole_turn=False)

    def after_turn(self, move: Move | str) -> "View":
        """The view after a move and the compulsory follow-ups that score its mover the most."""
        return self._look_ahead(move, whole_turn=True)

    def _look_ahead(self, move: object, *, whole_turn: bool) -> "View":
        ruleset, legal = self._ruleset, self._find(move)
        if self._guess is None:
            self._guess = self._first_guess = ruleset.hide(self._state, self.seat, guess=True)[0]
        view = View(ruleset, ruleset.after(self._guess, legal, whole_turn=whole_turn), self.seat)
        view._guess, view._first_guess = view._state, self._first_guess
        return view

    @property
    def guessed(self) -> bool:
        """Whether this view lies past a hidden card or a chance event, and so rests on a guess.

        All views that follow from one view share one guess, so moves are compared fairly.
        """
        if self._guess is None or self._first_guess is None:
            return False
        ruleset, states = self._ruleset, (self._guess, self._first_guess)
        now, then = ((ruleset.read(s).stream, ruleset.hide(s, self.seat)[1]) for s in states)
        return now != then

    def features(self, move: Move | str) -> Fields:
        """What the `heuristic` bot weighs in a legal move, by name and before any weighting."""
        ruleset, legal = self._ruleset, self._find(move)
        if not hasattr(self, "_features"):
            s = self._read()
            weights = ruleset.spec.strategy.weights(ruleset.options, s.players)
            mind = ruleset.weighing_mind(weights)
            mind.stream = s.stream
            rows = ruleset.appraise(self._state, mind)[0].tolist()
            self._features = [dict(zip(weights, row, strict=True)) for row in rows]
        return Fields(self._features[self._legal_codes().index(legal._code)])

    def sample(self, rng: np.random.Generator) -> "Game":
        """A full game that fits this view, with the hidden cards dealt at random."""
        from gemsim.play.game import Game

        state = self._ruleset.with_stream(self._state, stream_from(rng))
        return Game(self._ruleset, self._ruleset.hide(state, self.seat, guess=True)[0])

    def to_dict(self) -> dict[str, Any]:
        """The position, with hidden cards in sorted order and no chance stream."""
        position = write_position(self._ruleset, self._sorted())
        del position["chance"]
        return position

    def _sorted(self) -> bytes:
        is_guess = self._state is self._guess
        return self._ruleset.hide(self._state, self.seat)[0] if is_guess else self._state

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        notation = self._ruleset.spec.notation
        read = notation.fields.get(name) or notation.derived.get(name)
        if read is None:
            raise _no_field(name, [name for name in dir(self) if not name.startswith("_")])
        return _with_fields(read(self._ruleset.read(self._sorted()), self._ruleset.options))

    def __dir__(self) -> list[str]:
        notation = self._ruleset.spec.notation
        return [*super().__dir__(), *notation.fields, *notation.derived]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return self.seat == other.seat and self.to_dict() == other.to_dict()

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<View for seat {self.seat} of {self._status()}>"
