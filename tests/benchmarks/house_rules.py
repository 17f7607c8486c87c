"""What the heuristic gains by knowing a house rule: `python -m tests.benchmarks.house_rules`.

It plays against itself as it would play if the rule were off. A target is met if the whole interval
lies above the fair share of wins. It then shows what a head start does for the last of four seats.
"""

import gemsim
from gemsim.analysis import words
from gemsim.analysis.results import rows_of
from gemsim.core.registry import ruleset_of
from tests.benchmarks.report import Report
from tests.benchmarks.strength import play
from tests.games.unaware import unaware
from tests.helpers import figure

RULES = [  # With the games to play. A mild rule needs more.
    ({"market_extra": 1}, 12_000),
    ({"market_extra": 3}, 4_000),
    ({"joker": "purple"}, 4_000),
    ({"figurine_goes_to": "latest"}, 4_000),
    ({"chain_points": 10}, 4_000),
    ({"chain_points": 3}, 12_000),
]


def main():
    report = Report()
    for rules, games in RULES:
        for players in (2, 4):
            rivals = [unaware(ruleset_of("gems", rules=rules), players)] * (players - 1)
            run = play(
                "gems", ["heuristic", *rivals], games, rules=rules, log_moves=False, n_jobs=1
            )
            metric = "win_share.heuristic"
            row = figure(gemsim.measure(run, metrics=metric), metric)
            report.figure(
                f"{words.label_of(rules)}, {players} players: low end",
                100 * row.low,
                "%",
                at_least=100 / players,
                note=f"{words.figure(row)}, {len(run):,} games",
            )
    for points in (0, 1):
        rules = {"head_start.4": points}
        run = play("gems", "heuristic", 40_000, players=4, rules=rules, log_moves=False, n_jobs=1)
        for row in rows_of(gemsim.measure(run, metrics="win_share").table):
            what = f"head_start.4={points}: {words.figure_name(row)}"
            report.figure(what, 100 * row.estimate, "%", note=words.figure(row))
    report.finish()


if __name__ == "__main__":
    main()
