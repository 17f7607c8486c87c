"""Evening out pavilion's stars with `recommend`: `python -m tests.benchmarks.even_stars`.

It searches all seven bonuses at once. The figures before and after come from further deals, which
`recommend` never played.
"""

import time

import gemsim
from gemsim.analysis import words
from gemsim.analysis.results import rows_of
from gemsim.games.pavilion.layout import COLOURS, STARS
from tests.benchmarks.report import Report
from tests.benchmarks.strength import play

BONUSES = {f"star_bonus.{star}": range(41) for star in STARS}
GOALS = {"event_rate.star_bonus except centre": "equal within 20%"}
OUTER = [f"event_rate.star_bonus.{colour}" for colour in COLOURS]
GAMES = 10_000


def main():
    report, began = Report(), time.process_time()
    result = gemsim.recommend("pavilion", BONUSES, GOALS, games=2_000, n_jobs=1, progress=False)
    print(result.summary)
    report.figure("Time to search and confirm", time.process_time() - began, "s")
    report.figure("Confirmed answers", result.rules is not None, at_least=1)
    for when, rules, limit in (("Before", None, None), ("After", result.nearest, 20)):
        run = play("pavilion", "heuristic", GAMES, rules=rules, n_jobs=1)
        table = gemsim.measure(run, metrics=[*OUTER, "win_share.seat.0", "score.game"]).table
        for row in rows_of(table):
            print(f"{when}: {words.figure_name(row)} is {words.figure(row)}")
        rates = table.estimate[table.metric == "event_rate"]
        furthest = 100 * (rates / rates.mean() - 1).abs().max()
        report.figure(f"{when}: the furthest star from the mean", furthest, "%", at_most=limit)
    report.finish()


if __name__ == "__main__":
    main()
