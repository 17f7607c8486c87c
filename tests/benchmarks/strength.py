"""How well and how fast the bots play: `python -m tests.benchmarks.strength [PART ...]`.

The parts are `heuristic`, `search`, `four_suits`, `expert`, `casual` and `why`.
The deals come from a seed that tuning never uses. A target is met if the estimate reaches it.
"""

import sys
import time

import gemsim
from gemsim.analysis import words
from gemsim.bots import Casual, Expert, Heuristic, Search
from tests.benchmarks.report import Report
from tests.helpers import figure

SEED = 20_261_225
PUBLISHED = {"preset": "published"}
CLASSIC = {"preset": "classic"}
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


def four_suits(report):
    for bot, games, target in (
        ("heuristic", 1_000, None),
        ("expert", 600, None),
        ("search", 600, 20),
    ):
        run = play("spider", bot, games, **CLASSIC)
        check(report, f"spider, classic: {bot} won", run, "win_share.seat", target)


def slowness(game, games, **settings):
    """The expert's time for a logged game against itself, as a multiple of the heuristic's."""

    def seconds(bot, count):
        start = time.process_time()
        play(game, bot, count, n_jobs=1, **settings)
        return (time.process_time() - start) / count

    seconds("expert", 2), seconds("heuristic", 2)
    return sorted(seconds("expert", games) / seconds("heuristic", 10 * games) for _ in range(3))[1]


def expert(report):
    for what, game, settings, games, target, limit in (
        ("gems", "gems", {}, 10_000, 54, 30),
        ("pavilion", "pavilion", {}, 1_000, 80, 10),
        ("pavilion, published", "pavilion", PUBLISHED, 2_000, 80, 10),
    ):
        run = play(game, ["expert", "heuristic"], games, **settings)
        check(report, f"{what}: expert against heuristic", run, "win_share.expert", target)
        times = slowness(game, 200 if game == "gems" else 100, **settings)
        report.figure(f"{what}: time of expert", times, "times", at_most=limit)
    for game, games in (("gems", 2_000), ("pavilion", 400)):
        run = play(game, ["expert", *["heuristic"] * 3], games)
        check(report, f"{game}: expert among three heuristics", run, "win_share.expert", 25)
    check(report, "spider: score of expert", play("spider", "expert", 1_000), "score.game", 640)


def casual(report):
    for game in ("gems", "pavilion"):
        for skill in (0.25, 0.5, 0.75):
            run = play(game, [Casual(skill=skill), "heuristic"], 1_000)
            check(report, f"{game}: casual at {skill}", run, "win_share.casual", None)
    for skill in (0.25, 0.5, 0.75):
        run = play("spider", Casual(skill=skill), 500)
        check(report, f"spider: score of casual at {skill}", run, "score.game", None)


def searching_only(is_wanted):
    """A bot that searches where `is_wanted(view)`, and elsewhere is the heuristic."""
    searcher, plain = Search(), Heuristic()

    def partly(view, rng):
        return (searcher if is_wanted(view) else plain)(view, rng)

    return partly


def why(report):
    """Where eight play-outs gain on pavilion's heuristic, and on rivals they cannot foresee."""
    for what, is_wanted in (
        ("drafting", lambda view: view.phase == "draft"),
        ("the last draft", lambda view: view.phase == "draft" and view.round == 6),
        ("placing", lambda view: view.phase != "draft"),
    ):
        run = play("pavilion", [searching_only(is_wanted), "heuristic"], 200)
        check(report, f"search only in {what}", run, "win_share.partly", None)
    other = Heuristic(weights=Heuristic().weights("pavilion", **PUBLISHED), name="other")
    for bot, rival in (
        (Search(), Heuristic()),
        (Heuristic(), other),
        (Search(), other),
        (Expert(), other),
        (Expert(), Search()),
    ):
        run = play("pavilion", [bot, rival], 300)
        check(report, f"{bot.name} against {rival.name}", run, f"win_share.{bot.name}", None)


def main():
    report = Report()
    parts = {part.__name__: part for part in (heuristic, search, four_suits, expert, casual, why)}
    for name in sys.argv[1:] or parts:
        parts[name](report)
    report.finish()


if __name__ == "__main__":
    main()
