"""How well the learner plays: `python -m tests.benchmarks.learning [kuhn|box|pig|...]`.

Every game gets the default `Learner()`. Set GEMSIM_CACHE to an empty folder to time its training.
A target is met if the estimate reaches it.
"""

import random
import sys
import time
from functools import cache

import numpy as np
import pandas as pd

import gemsim
from gemsim.bots import Learner, Search
from gemsim.play.base import state_in
from tests.benchmarks.report import Report
from tests.benchmarks.strength import SEED, check, play
from tests.bots import yardsticks
from tests.helpers import figure
from tests.plain import examples

SAMPLING = Search(iterations=100, learner=False)


def train(report, game, bot="learner"):
    start = time.perf_counter()
    play(game, bot, 1)
    report.figure(f"{game.__name__}: training", time.perf_counter() - start, "s", at_most=60)
    start, games = time.process_time(), 0
    while time.process_time() - start < 2:
        games += len(play(game, bot, 20 + games, n_jobs=1))
    speed, least = games / (time.process_time() - start), 50 if game in examples.EXAMPLES else None
    report.figure(f"{game.__name__}: self-play, one core", speed, "games/s", at_least=least)


def duel(report, game, rival, games, target, bot="learner"):
    run = play(game, [bot, rival], games, log_moves=False)
    own, other = dict.fromkeys(run.settings["bots"])
    check(report, f"{game.__name__}: {own} against {other}", run, f"win_share.{own}", target)


def with_greedy(report, game, games=2_000):
    """It is clearly weaker if the whole interval of the difference lies below 0."""
    seats = gemsim.new_game(game).view().players
    if game in (examples.ShutTheBox, examples.Levee):
        runs = [play(game, bot, games, log_moves=False) for bot in ("greedy", "learner")]
        row, even = figure(gemsim.compare(*runs, metrics="outcome_rate.won"), "outcome_rate"), 0
    else:
        run = play(game, ["learner", "greedy"], games, players=seats, log_moves=False)
        metric, even = ("score", 0) if game is examples.KuhnPoker else ("win_share", 1 / seats)
        row = figure(gemsim.measure(run, metrics=metric), f"{metric}.learner")
    note = f"{row.metric} {row.estimate:.3f} ({row.low:.3f} to {row.high:.3f}), {even:g} is even"
    what = f"{game.__name__}: upper limit of the gain on greedy"
    report.figure(what, row.high - even, at_least=0, note=note)


def kuhn(report):
    train(report, examples.KuhnPoker)
    for seed in range(3):
        value = yardsticks.kuhn_value(Learner(seed=seed))
        what = f"KuhnPoker, seed {seed}: distance from -1/18"
        report.figure(what, abs(value + 1 / 18), at_most=0.02, note=f"{value:.4f}, exact")
    with_greedy(report, examples.KuhnPoker, 20_000)


def box(report):
    train(report, examples.ShutTheBox)
    won = yardsticks.chance_to_shut(
        lambda game, chances: (Learner().explain(game).chance * pd.Series(chances)).sum()
    )
    report.figure("ShutTheBox: learner", 100 * won, "%", at_least=6.8, note="exact")
    with_greedy(report, examples.ShutTheBox, 10_000)

    # Wins are too rare to count, so each of its moves is charged what it loses against the best.
    losses = {}

    def note_losses(game, chances):
        view = game.view()
        best = max(chances.values())
        losses[tuple(view.open), sum(view.dice)] = {m: best - c for m, c in chances.items()}
        return best

    best, lost = yardsticks.chance_to_shut(note_losses), []
    run = play(examples.ShutTheBox, "search", 400)
    for game_id in range(len(run)):
        game, loss = run.replay(game_id), 0
        while game.history:
            move = str(game.history[-1])
            game.undo()
            loss += losses[tuple(game.view().open), sum(game.view().dice)][move]
        lost.append(100 * loss)
    note = f"± {1.96 * np.std(lost, ddof=1) / len(lost) ** 0.5:.2f}, {len(lost)} games"
    report.figure("ShutTheBox: search", 100 * best - np.mean(lost), "%", at_least=6.5, note=note)


def pig(report):
    train(report, yardsticks.Pig)
    duel(report, yardsticks.Pig, yardsticks.hold_at_20, 10_000, 50)


def best_possible_in_picnic(seed):
    """The win share against greedy of a player who sees all cards and knows how ties will fall."""
    game, rng = gemsim.new_game(examples.Picnic, seed=seed), random.Random(seed)
    hands = [tuple(hand) for hand in state_in(game).hands]
    favour = [{card: rng.random() for card in sorted({*sum(hands, ())}, key=str)} for _ in hands[0]]

    def score(cards):
        meals = min(sum(card.course == name for card in cards) for name in examples.COURSES)
        return sum(card.points for card in cards) + state_in(game).meal_points * meals

    def without(hand, card):
        return hand[: hand.index(card)] + hand[hand.index(card) + 1 :]

    @cache
    def best(own, other, ours, theirs):
        if not own:
            return (1 + np.sign(score(ours) - score(theirs))) / 2
        taken = max(other, key=lambda card: (card.points, favour[len(ours)][card]))
        rest, theirs = without(other, taken), (*theirs, taken)
        return max(best(rest, without(own, card), (*ours, card), theirs) for card in set(own))

    return best(*hands, (), ())


def drafts(report):
    for game in (examples.Picnic, yardsticks.Banquet):
        train(report, game)
        duel(report, game, "greedy", 2_000, 90)
        duel(report, game, SAMPLING, 300, 40)
    shares = [100 * best_possible_in_picnic(SEED + at) for at in range(400)]
    note = f"± {1.96 * np.std(shares) / len(shares) ** 0.5:.1f}"
    report.figure(
        "Picnic: the most that any bot wins against greedy", np.mean(shares), "%", note=note
    )


def gems(report):
    unaided = Learner(advice=False)
    train(report, gemsim.games.Gems, unaided)
    duel(report, gemsim.games.Gems, "greedy", 600, 90, unaided)
    train(report, yardsticks.Subclass)
    duel(report, yardsticks.Subclass, yardsticks.shipped_heuristic, 400, 40)


def costly(report):
    train(report, yardsticks.Costly)
    for game in (yardsticks.Subclass, yardsticks.Costly):
        run = play(game, "learner", 100)
        taken = (run.events.source == "figurine").sum() / len(run)
        report.figure(f"{game.__name__}: figurines taken in a game", taken)
    with_greedy(report, yardsticks.Costly, 200)


def others(report):
    for game in (examples.Whist, examples.LiarsDice, examples.Levee):
        train(report, game)
        with_greedy(report, game)


def budgets(report):
    """More play-outs should play better."""
    for iterations in (2, 8):
        bot = Search(iterations=iterations, name=f"search {iterations}")
        duel(report, yardsticks.Banquet, "learner", 200, None, bot)


PARTS = [kuhn, box, pig, drafts, gems, costly, others, budgets]

if __name__ == "__main__":
    report = Report()
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part(report)
    report.finish()
