"""What a `Game` and a `View` both tell about a state."""

from typing import Any, NamedTuple

from gemsim.core.events import Event
from gemsim.core.moves import Move
from gemsim.core.options import StoredRules, house_defaults
from gemsim.core.ruleset import Ruleset, State
from gemsim.support.text import counted, listed, plural


class Step(NamedTuple):
    """One move of a game's history."""

    before: State
    move: Move
    events: list[Event]


class BasePosition:
    """A state under some rules."""

    __slots__ = ("_moves", "_ruleset", "_state")
    _ruleset: Ruleset
    _state: State
    _steps: list[Step]  # Only a `Game` has them.
    _moves: list[Move] | None  # The legal ones, once asked for.

    def legal_moves(self) -> list[Move]:
        """The moves that the mover may make. It is empty once the game is over."""
        if self._moves is None:
            self._moves = self._ruleset.legal_moves(self._state)
        return self._moves.copy()

    @property
    def name(self) -> str:
        """The game's name."""
        return self._ruleset.spec.name

    @property
    def rules(self) -> dict[str, Any]:
        """The value of every option. A house rule is listed only while it is on."""
        options = self._ruleset.options
        return StoredRules(options.to_dict(), house_defaults(type(options)))

    @property
    def scores(self) -> list[int]:
        """Each seat's score."""
        return self._ruleset.scores(self._state)

    @property
    def to_move(self) -> int | None:
        """The seat to move, from 0, or None once the game is over."""
        return self._ruleset.status(self._state).to_move

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._ruleset.status(self._state).round

    @property
    def ply(self) -> int:
        """The number of moves made."""
        return self._ruleset.status(self._state).ply

    @property
    def outcome(self) -> str | None:
        """`finished`, `won`, `lost`, `stuck`, `resigned` or `move_limit`; None until the end."""
        return self._ruleset.status(self._state).outcome

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.outcome is not None


# What the rest of gemsim may ask of a position. These are no methods, since those would be public.


def ruleset_in(position: BasePosition) -> Ruleset:
    """The rules in force."""
    return position._ruleset


def state_in(position: BasePosition) -> State:
    """The state, which only its ruleset can read."""
    return position._state


def steps_in(game: BasePosition) -> list[Step]:
    """A `Game`'s history, with the state before each move."""
    return game._steps


def find_move(position: BasePosition, move: object) -> Move:
    """The legal move that a move or its text stands for."""
    legal = position._moves or position.legal_moves()
    return position._ruleset.find(move, legal, position._state)


def headline(position: BasePosition) -> str:
    """Such as "gems, round 3, Player 1 to move, scores 4, 1"."""
    mover, scores = position.to_move, position.scores
    if mover is None:
        status = f"{str(position.outcome).replace('_', ' ')} after {counted(position.ply, 'move')}"
        winners = position._ruleset.winners(position._state)
        highest = [seat for seat, score in enumerate(scores) if score == max(scores)]
        if 0 < len(winners) < len(scores) and winners != highest:  # The scores do not tell.
            status += f", won by {listed([f'Player {seat + 1}' for seat in winners])}"
    else:
        status = f"round {position.round}, Player {mover + 1} to move"
    return (
        f"{position.name}, {status}, {plural('score', len(scores))} {', '.join(map(str, scores))}"
    )


def is_kept_from(game: BasePosition, at: int, seat: int) -> bool:
    """Whether `seat` may not know the move at that place of a `Game`'s history."""
    ruleset, steps = ruleset_in(game), steps_in(game)
    if game.is_over or ruleset.status(steps[at].before).to_move == seat:
        return False
    is_open = at >= len(steps) - ruleset.unresolved_moves(state_in(game))
    return is_open or ruleset.is_secret(steps[at].before, steps[at].move, seat)
