"""`minutes`: how long a game takes at a table, as a metric."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from gemsim.analysis.own_metrics import MetricFunction, Tables
from gemsim.errors import GemsimError
from gemsim.support.checks import flag, number
from gemsim.support.text import listed, shown

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Minutes:
    """The metric. `note` says where its seconds come from, in every result that has it."""

    seconds: float | Mapping[str, float]
    setup: float
    simultaneous: bool
    note: str
    __name__ = "minutes"

    def __call__(self, t: Tables) -> "pd.Series[float]":
        """Each game's minutes."""
        if isinstance(self.seconds, Mapping):
            kinds = t.moves.kind.astype(str)
            if missing := sorted(set(kinds) - set(self.seconds)):
                named = listed([*map(shown, missing[:8])])
                raise GemsimError(
                    f"minutes has no seconds for moves of the kind {named}. "
                    "Give them for every kind, with 0 for one that takes no time."
                )
            seconds = kinds.map(self.seconds).groupby(t.moves.game_id).sum()
        else:
            seconds = t.games.set_index("game_id").moves * self.seconds
        if self.simultaneous:
            seconds = seconds / t.seats.seat.nunique()
        return self.setup + seconds.astype(float) / 60

    def __repr__(self) -> str:
        setup = f", setup={self.setup:g}" if self.setup else ""
        together = ", simultaneous=True" if self.simultaneous else ""
        return f"gemsim.minutes({self.seconds!r}{setup}{together})"


def minutes(
    seconds: float | Mapping[str, float], *, setup: float = 0, simultaneous: bool = False
) -> MetricFunction:
    """Make the metric `minutes` from the seconds that people take for a move.

    If you have timed some games, `playtests(...).minutes` finds the seconds for you.

    Args:
        seconds: The seconds for any move, or a mapping with those for each kind of move. The kinds
            are in a run's `moves.kind`.
        setup: The minutes that every game takes besides, for setting up and scoring.
        simultaneous: Whether all players move at once, so that their seconds do not add up.

    Returns:
        A metric for `measure`, `compare` and `sweep`, or for a goal of `recommend`.

    Examples:
        >>> import gemsim
        >>> minutes = gemsim.minutes({"take": 15, "collect": 10}, setup=2)
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> round(gemsim.measure(run, metrics=minutes).table.estimate[0])
        21
    """
    if isinstance(seconds, Mapping):
        seconds = {
            str(kind): number(f"The seconds for {kind}", value, 0, DAY)
            for kind, value in seconds.items()
        }
    else:
        seconds = number("seconds", seconds, 0, DAY)
    note = "The minutes rest on the seconds that you gave, and their interval takes those as exact."
    return Minutes(
        seconds, number("setup", setup, 0, DAY // 60), flag("simultaneous", simultaneous), note
    )
