"""How well and how fast the bots play: `python -m tests.benchmarks.strength [heuristic|search]`.

The deals come from a seed that tuning never uses. A target is met if the estimate reaches it.
"""

import sys
import time

import gemsim
from gemsim.analysis import words
from tests.benchmarks.report import Report
from tests.helpers import figure

SEED = 20_261_225
PUBLISHED = {"preset": "published"}
ONE_SUIT, TWO_SUITS = ({"preset": "classic", "rules": {"suits": suits}} for suits in (1, 2))


def play(game, bots, games, **settings):
    return gemsim.simulate(game, bots, games=games, seed=SEED, progress=False, **settings)


def check(report, what, run, metric, target):
    row = figure(gemsim.measure(run, metrics=metric), metric)
    scale, unit = (100, "%") if words.is_percentage(row.metric) else (1, "points")
    note = f"{words.figure(row)}, {len(run):,} games"
    report.figure(what, scale * row.estimate, unit, at_least=target, note=note)


def heuristic(report):
    for game, settings, target in (("gems", {}, 98), ("pavilion", PUBLISHED, 99)):
        run = play(game, ["heuristic", "greedy"], 10_000, **settings)
        check(report, f"{game}: heuristic against greedy", run, "win_share.heuristic", target)
    run = play("pavilion", "heuristic", 4_000, **PUBLISHED)
    check(report, "pavilion: self-play score (about 90)", run, "score.game", None)
    stars = run.events[run.events.source == "star_bonus"].groupby("game_id").size()
    stars = stars.reindex(run.games.game_id, fill_value=0) / 2
    note = f"± {1.96 * stars.sem():.2f}"
    report.figure("pavilion: self-play stars a player (about 0.8)", stars.mean(), note=note)
    check(report, "spider: score", play("spider", "heuristic", 4_000), "score.game", 540)
    for what, settings, target in (("one suit", ONE_SUIT, 85), ("two suits", TWO_SUITS, 28)):
        run = play("spider", "heuristic", 2_000, **settings)
        check(report, f"spider, classic, {what}: won", run, "win_share.seat", target)
    for game, settings, target in (
        ("gems", {}, 8000),
        ("pavilion", PUBLISHED, 2000),
        ("spider", {}, 500),
    ):
        rates = []
        for _ in range(3):
            start = time.perf_counter()
            play(game, "heuristic", target, n_jobs=1, **settings)
            rates.append(target / (time.perf_counter() - start))
        report.figure(
            f"{game}: logged self-play, one core", sorted(rates)[1], "games/s", at_least=target
        )


def slowest_move(name, **settings):
    game, slowest = gemsim.new_game(name, seed=SEED, **settings), 0
    game.suggest("search")
    while not game.is_over:
        start = time.perf_counter()
        move = game.suggest("search", seed=game.ply)
        slowest = max(slowest, time.perf_counter() - start)
        game.play(move)
    return slowest


def search(report):
    for game, settings, games, target in (
        ("gems", {}, 2_000, 57),
        ("pavilion", PUBLISHED, 1_000, 65),
    ):
        run = play(game, ["search", "heuristic"], games, **settings)
        check(report, f"{game}: search against heuristic", run, "win_share.search", target)
        report.figure(
            f"{game}: slowest move of a game", slowest_move(game, **settings), "s", at_most=1
        )
    run = play("spider", "search", 600)
    check(report, "spider: score", run, "score.game", 650)
    check(report, "spider: won", run, "win_share.seat", 4)
    for what, settings, target in (("one suit", ONE_SUIT, 95), ("two suits", TWO_SUITS, 50)):
        run = play("spider", "search", 600, **settings)
        check(report, f"spider, classic, {what}: won", run, "win_share.seat", target)
    report.figure("spider: slowest move of a game", slowest_move("spider"), "s", at_most=1)


def main():
    report = Report()
    for name in sys.argv[1:] or ["heuristic", "search"]:
        {"heuristic": heuristic, "search": search}[name](report)
    report.finish()


if __name__ == "__main__":
    main()
