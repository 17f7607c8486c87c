"""A batch of finished games, whichever kind of game they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.lineup import chooser_of
from gemsim.core.moves import Move
from gemsim.runs.job import Job
from gemsim.runs.schedule import Games


@dataclass(frozen=True, kw_only=True)
class Played:
    """Finished games. An array has a row for each game, and a column for each seat if any.

    Attributes:
        games: Their schedule.
        lengths: The number of moves.
        outcomes: Each an `Outcome`.
        endings: Why each game ended, where the rules can say.
        merits: What tuning aims for: the score, or in a solitaire the progress made.
        points: The points by source.
        moves: The move log, with a row for each `MoveColumn` and then for each of `notes`.
        move_of: The move that has a code in that log.
        notes: The game's own columns in it, each with its labels, or None if it holds numbers.
        events: The score events, with a row for each `EventColumn`. A source is a place among
            `points`, and a detail one among `details`.
    """

    games: Games
    lengths: NDArray[Any]
    outcomes: NDArray[Any]
    endings: Sequence[str | None] | None = None
    scores: NDArray[Any]
    win_shares: NDArray[np.float64]
    merits: NDArray[np.float64]
    points: Mapping[str, NDArray[Any]]
    moves: NDArray[np.int32]
    move_of: Callable[[int], Move]
    notes: Mapping[str, Sequence[str] | None]
    events: NDArray[np.int32]
    details: Sequence[str]


class BotFailure(Exception):  # noqa: N818
    """A Python bot's fault, in a form that travels back from a worker.

    Its arguments are the bot's name, what it did, the game's number and the texts of its moves.
    """


def seat_python_bots(job: Job, games: Games, at: int) -> list[Any]:
    """For each seat of one game, a fresh copy of its Python bot and its generator, or None."""
    seats = zip(games.bots[at].tolist(), games.streams[at].tolist(), strict=True)
    return [
        (chooser_of(bot), np.random.Generator(np.random.PCG64(stream)))
        if (bot := job.lineup.bots[index]).runs_in_python
        else None
        for index, stream in seats
    ]


class OffScript(Exception):  # noqa: N818
    """A game does not follow its logged moves. The argument is the game's number."""
