"""What a subclass of a built-in game adds to the scoring at the end, known before the end."""

from operator import sub
from typing import Any

from gemsim.plain.prototype import Prototype, copy_game

ENDING = ("score_end", "finish")  # The methods in which a house rule can score at the end.
CUSHION = 1_000  # Points, so that no floor under the scores hides a loss.


def _parent(kind: type[Prototype]) -> Any:
    return next(each for each in kind.__mro__ if "_built_in" in vars(each))


def has_own_ending(game: Prototype) -> bool:
    """Whether a subclass overrides one of the methods that end its parent's game."""
    kind, parent = type(game), _parent(type(game))
    return any(getattr(parent, m, None) not in (None, getattr(kind, m, None)) for m in ENDING)


def end_bonus(game: Prototype) -> list[int] | None:
    """The points beyond the parent's if the game ended now, or None if the rules cannot say."""
    try:
        return list(map(sub, _ended(game, type(game)), _ended(game, _parent(type(game)))))
    except Exception:  # They were written for the real end, and may count on it.
        return None


def _ended(game: Prototype, kind: Any) -> list[int]:
    twin = copy_game(game)
    twin.scores[:] = [score + CUSHION for score in twin.scores]
    if hasattr(_parent(type(game)), "score_end"):
        for seat in twin.seats:
            kind.score_end(twin, seat)
    kind.finish(twin)
    return twin.scores
