"""Rankings, reviews and the study of components: how long they take, and whether they are fair.

The arguments `times` and `accusations` pick one part.
"""

import sys
import time

import gemsim
from gemsim.core import registry
from tests import pig
from tests.benchmarks.report import Report
from tests.helpers import GAMES
from tests.stats.pig_exact import perfect_rolls

PIG_SEEDS = range(100, 200)


def times(report):
    for name in GAMES:
        run = gemsim.simulate(name, games=400, progress=False)
        game = run.replay(0)
        gemsim.review(game, games=10, progress=False)  # Compiles.
        for what, work, subject, limit in (
            ("rank_moves", gemsim.Game.rank_moves, gemsim.new_game(name, seed=1), 1.5),
            ("review of a game", gemsim.review, game, 18),
            ("review of a run", gemsim.review, run, 18),
            ("components", gemsim.studies.components, name, 75),
        ):
            wall, processor = time.perf_counter(), time.process_time()
            work(subject, progress=False)
            note = f"{time.process_time() - processor:.1f} s of processor time"
            report.figure(
                f"{name}, {what}", time.perf_counter() - wall, "s", at_most=limit, note=note
            )


def accusations(report):
    """Perfect players of Pig are reviewed by a bot that is not perfect."""
    registry.register(pig.SPEC)
    (rolls, first_seat), accused = perfect_rolls(), 0
    for seed in PIG_SEEDS:
        game = gemsim.new_game("pig", seed=seed)
        while not game.is_over:
            seat, total = game.to_move, game.view().turn_total
            is_rolled = total < 100 and rolls[game.scores[seat], game.scores[1 - seat], total]
            game.play("roll" if is_rolled else "hold")
        review = gemsim.review(game, bot=pig.HoldAt20(), seed=seed, progress=False)
        accused += not review.mistakes.empty
    report.figure("Wins of the first seat in perfect Pig", 100 * first_seat, "%")
    report.figure("Perfect games with a mistake", 100 * accused / len(PIG_SEEDS), "%", at_most=5)


def main():
    report, parts = Report(), {"times": times, "accusations": accusations}
    for name in sys.argv[1:] or parts:
        parts[name](report)
    report.finish()


if __name__ == "__main__":
    main()
