"""What every position says, whatever its game."""

from enum import IntEnum
from typing import NamedTuple

MAX_SEATS = 8
MAX_SCORE = 10**9  # Leaves room in 32 bits for the longest game at the highest points.
NOTHING = -1  # No seat, colour, card or detail.
ONLOOKER = -2  # In place of a seat: someone who sees all that any seat sees.


class Outcome(IntEnum):
    """How a game ended. `WON` and `LOST` hold for all players, and two more for a solitaire."""

    PLAYING = 0
    FINISHED = 1
    WON = 2
    STUCK = 3
    RESIGNED = 4
    MOVE_LIMIT = 5
    LOST = 6


OUTCOMES = tuple(outcome.name.lower() for outcome in Outcome)

SHARED_KEYS = ("format", "game", "rules", "to_move", "scores", "round", "ply", "outcome", "chance")
# What every view has, so that no field of a game may take these names.
VIEW_NAMES = (
    *SHARED_KEYS,
    "after",
    "after_turn",
    "features",
    "guessed",
    "is_over",
    "legal_moves",
    "name",
    "sample",
    "seat",
    "to_dict",
)

Teams = tuple[tuple[int, ...], ...]  # Each team's seats.


class Status(NamedTuple):
    """How a game stands.

    Attributes:
        to_move: A seat, or None once the game is over.
        outcome: One of `OUTCOMES`, or None while the game goes on.
        luck: The random stream from which later shuffles and dice come.
    """

    scores: list[int]
    to_move: int | None
    round: int
    ply: int
    outcome: str | None
    luck: int
