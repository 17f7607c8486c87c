"""Rankings, reviews and the study of components: how long they take, and whether they are fair.

python -m tests.benchmarks.move_values [times] [accusations]
"""

import sys
import time

import numpy as np

import gemsim
from gemsim.core import registry
from tests import pig
from tests.helpers import GAMES
from tests.stats.pig_exact import perfect_rolls

QUIET = {"progress": False}
PIG_GAMES = 100


def timed(work, *arguments, **settings):
    wall, processor = time.perf_counter(), time.process_time()
    work(*arguments, **settings, **QUIET)
    return f"{time.perf_counter() - wall:.1f} s ({time.process_time() - processor:.1f} s of cores)"


def times():
    for name in GAMES:
        run = gemsim.simulate(name, games=400, **QUIET)
        game, start = run.replay(0), gemsim.new_game(name, seed=1)
        gemsim.review(game, games=10, **QUIET)  # This compiles all that is needed.
        print(name, "rank_moves", timed(start.rank_moves), flush=True)
        print(name, "review of a game", timed(gemsim.review, game), flush=True)
        print(name, "review of a run", timed(gemsim.review, run), flush=True)
        print(name, "components", timed(gemsim.studies.components, name), flush=True)


def accusations():
    """Perfect players of Pig are reviewed by a bot that is not perfect."""
    registry.register(pig.SPEC)
    rolls, first_seat = perfect_rolls()
    print(f"With perfect play the first seat wins {first_seat:.2%}.")
    accused = []
    for seed in range(100, 100 + PIG_GAMES):
        game = gemsim.new_game("pig", seed=seed)
        while not game.is_over:
            seat, total = game.to_move, game.view().turn_total
            is_rolled = total < 100 and rolls[game.scores[seat], game.scores[1 - seat], total]
            game.play("roll" if is_rolled else "hold")
        accused.append(len(gemsim.review(game, bot=pig.HoldAt20(), seed=seed, **QUIET).mistakes))
    print(f"A perfect player is accused in {np.count_nonzero(accused)} of {PIG_GAMES} games.")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("times", "accusations"):
        {"times": times, "accusations": accusations}[part]()
