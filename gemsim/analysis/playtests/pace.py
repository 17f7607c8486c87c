"""The seconds that the testers take for a move, from their timed games."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from gemsim.analysis.minutes import Minutes
from gemsim.analysis.playtests.skill import LEVEL
from gemsim.analysis.playtests.stand_ins import Scores, Setup
from gemsim.support.numbers import rough_share
from gemsim.support.text import counted


class Pace(NamedTuple):
    """The metric, and a sentence on the timed games."""

    metric: Minutes
    text: str


def pace_of(setups: Sequence[Setup], tables: Sequence[Scores]) -> Pace | None:
    """The timed minutes, shared among the moves that the fitted bots make at those tables."""
    job = setups[0].job
    is_simultaneous = job.ruleset.has_simultaneous_moves(job.players)
    timed = [
        (record.minutes, games.lengths.mean() / (len(setup.seats) if is_simultaneous else 1))
        for setup, games in zip(setups, tables, strict=True)
        for record in setup.records
        if record.minutes is not None
    ]
    if not timed:
        return None
    minutes, moves = np.transpose(timed)
    seconds, count = 60 * minutes.sum() / moves.sum(), len(timed)
    doubt = "One game cannot show how far off that may be."
    if count > 1:
        error = (minutes - seconds / 60 * moves).std(ddof=1) / np.sqrt(count) / minutes.mean()
        reach = float(stdtrit(count - 1, (1 + LEVEL) / 2) * error)
        doubt = f"That pace may be off by {rough_share(reach)}."
    pace = f"{seconds:.{0 if seconds >= 10 else 1}f} seconds a move"
    games = counted(count, "timed game")
    note = f"The minutes rest on {pace}, from {games}. {doubt} The intervals here leave that out."
    took = f"{minutes.mean():.0f} minutes{' on average' if count > 1 else ''}"
    metric = Minutes(round(float(seconds), 3), 0, is_simultaneous, note)
    return Pace(metric, f"The {games} took {took}, which is about {pace}. {doubt}")
