"""Scores and the winner's lead, round by round."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gemsim.analysis.definitions import by_seat_and_bot
from gemsim.analysis.measure import estimates
from gemsim.analysis.parts import NOBODY, Part, each_part
from gemsim.analysis.samples import Key, PerGame, sample
from gemsim.runs.run import Run, require_table, store_of
from gemsim.stats.estimates import Unit

MOST_POINTS = 60  # Of a longer game, rounds are picked evenly.
CLUSTERS = 2_000


def timeline(run: Run, level: float) -> pd.DataFrame:
    """`score` by seat and bot, and the sole winner's `lead`, at the end of each `round`.

    A game that is over keeps its final scores in later rounds.
    """
    require_table(run, "moves")
    store = store_of(run)
    last = max(int(part.rounds.max()) for part in each_part(run))
    rounds = np.unique(np.linspace(0, last, MOST_POINTS).round().astype(int)).tolist()

    def figures(part: Part) -> Iterator[tuple[Key, PerGame]]:
        winner = part.winner
        won = np.arange(len(store.sides))[:, None] == winner
        for round_ in rounds:
            scores = part.standings[:, min(round_, len(part.leaders) - 1)].astype(np.int64)
            for by, of, numerator, denominator in by_seat_and_bot(scores, part, store):
                yield Key(f"score {round_}", by, of), PerGame(numerator, denominator, Unit.AMOUNT)
            if len(store.sides) > 1:
                scores = part.by_side(scores)
                rival = np.where(won, scores.min(), scores).max(axis=0)
                lead = ((scores * won).sum(axis=0) - rival) * (winner != NOBODY)
                key = Key(f"lead {round_}", "game", store.settings["game"])
                yield key, PerGame(lead, winner != NOBODY, Unit.AMOUNT)

    sums = sample(run, figures, most_clusters=CLUSTERS)
    table = estimates(sums, list(sums), level)
    metric_and_round = table.metric.str.split(expand=True)
    return table.assign(metric=metric_and_round[0], round=metric_and_round[1].astype(int))
