"""What the rules of your own game can call. `docs/adding-a-game.md` has a whole example.

`s` is the state that your functions are given. All but `option` work only inside those functions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gemsim.engine import chance, pool
from gemsim.engine.options import MAX_POINTS
from gemsim.engine.state import Outcome, next_seat

__all__ = ["award", "end_turn", "finish", "hide", "option", "roll", "shuffle"]


@dataclass(frozen=True)
class _Declared:
    default: Any
    description: str = ""
    low: int = -MAX_POINTS
    high: int = MAX_POINTS
    points: bool = False


def option(
    default: int | bool | Sequence[int],
    description: str = "",
    *,
    low: int = -MAX_POINTS,
    high: int = MAX_POINTS,
    points: bool = False,
) -> Any:
    """A rule value that can be changed and swept: a whole number, a list of them, or a flag.

    `points` says that it only sets a score, so that logged games can be rescored under it.
    """
    return _Declared(default, description, low, high, points)


def roll(s: Any, sides: int = 6) -> int:
    """A fair die, from 1 to `sides`."""
    if not 1 <= sides <= 2**31:
        raise ValueError("a die needs from 1 to 2**31 sides")
    return 1 + chance.below(s, sides)


def shuffle(s: Any, items: Any) -> None:
    """Put a list of the state, or a slice such as `s.deck[:s.left]`, in random order."""
    chance.shuffle(s, items)


def award(s: Any, seat: int, points: int, source: int = 0) -> None:
    """Add to a seat's score, from the source with that place among the game's `sources`."""
    if not 0 <= seat < s.players:
        raise IndexError("there is no such seat. Seats run from 0 to s.players - 1")
    if not 0 <= source < s._awards.shape[1]:
        raise IndexError("there is no such source. They count from 0, in the order of `sources`")
    if not -(2**31) <= s.scores[seat] + points < 2**31:
        raise OverflowError("the score passes two thousand million")
    s.scores[seat] += points
    s._awards[seat, source] += points


def end_turn(s: Any) -> None:
    """Give the move to the next seat. A new round begins when it comes back to the first."""
    s.to_move = next_seat(s, s.to_move)
    s.round += s.to_move == 0


def finish(s: Any, won: bool = True) -> None:
    """End the game. The highest score wins; only in a solitaire does `won` say how it ended."""
    s.outcome = Outcome.FINISHED if s.players > 1 else Outcome.WON if won else Outcome.STUCK


def hide(unseen: Any, items: Any) -> None:
    """In `hidden(s, seat, unseen)`: the seat cannot see these cards, a list or a slice of `s`."""
    for item in items:
        if not 0 <= item < pool.MAX_KINDS:
            raise ValueError("a hidden card is a number from 0 to 127")
    pool.conceal(unseen, items)
