"""One game that people played, whether it comes from a score sheet or from a saved game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from gemsim.play.game import Game


@dataclass(frozen=True)
class Seat:
    """One player's result.

    Attributes:
        points: By source, for the sources that were written down in this game.
        bot: The name of the bot that sat here, or None for a person.
        place: Where it was read, if a sheet has it.
    """

    score: int
    player: str = ""
    group: str = ""
    points: Mapping[str, int] = field(default_factory=dict)
    bot: str | None = None
    place: str = field(default="", compare=False)


@dataclass(frozen=True)
class Record:
    """A finished game.

    Attributes:
        place: Where it was read, to begin a message.
        is_seated: Whether `seats` is known to be in the order of play.
        saved: The game with its moves, if it was saved.
    """

    place: str
    label: str
    seats: Sequence[Seat]
    is_seated: bool = True
    date: str = ""
    version: str = ""
    minutes: float | None = None
    saved: Game | None = None


def as_table(records: Sequence[Record]) -> pd.DataFrame:
    """A row for each game and player, without the columns that are empty."""
    rows = [
        {
            "game": record.label,
            "date": record.date or None,
            "version": record.version or None,
            "minutes": record.minutes,
            "seat": at if record.is_seated else None,
            "player": seat.player or None,
            "group": seat.group or None,
            "bot": seat.bot,
            "score": seat.score,
            **{f"points_{source}": points for source, points in seat.points.items()},
        }
        for record in records
        for at, seat in enumerate(record.seats)
    ]
    return pd.DataFrame(rows).dropna(axis="columns", how="all")
