"""Fit the weights and beliefs of a game's `expert` in play: `python tools/fit_expert.py GAME SET`.

The aim is its margin over the heuristic, or in a solitaire its progress. The fit goes on from the
values that are shipped. Each step plays opposite changes of them on the same deals, and moves
towards the better of each pair (an evolution strategy; Salimans et al., 2017).
"""

import json
import sys
from typing import Any

import numpy as np

from gemsim.bots import Expert
from gemsim.experiments.evolution import Point, settled, side_seed
from gemsim.runs.batch import play
from gemsim.runs.job import Job

# For each game and set: what is played, and the games of one trial.
SETS: dict[tuple[str, str], tuple[dict[str, Any], int]] = {
    ("gems", "two_players"): ({"players": 2}, 80),
    ("gems", "more_players"): ({"players": 4}, 60),
    ("pavilion", "points"): ({"players": 2}, 30),
    ("pavilion", "tiles"): ({"players": 2, "preset": "published"}, 40),
    ("spider", "king"): ({"players": 1}, 30),
    ("spider", "any"): ({"players": 1, "preset": "classic"}, 30),
}
# These set a scale or a budget, or do the work of another.
FIXED = {"points", "cards", "close_call", "centre_worthwhile", "gives_up", "king_gaps"}
PAIRS, PACE = 30, 1.6
CHANGE = {"gems": 0.25, "pavilion": 0.2, "spider": 0.45}  # In a trial, as a part of each value.
LEAST = 0.3  # A value nearer to 0 changes as one of this size does.
# Likewise for features of Spider whose weights are small beside what they might be worth.
SIZES = {
    "within_reach": 120,
    "covered": 8,
    "under_kings": 25,
    "runs": 600,
    "long_runs": 25,
    "off_suit": 60,
    "gaps": 220,
    "short_columns": 200,
    "landings": 35,
}


def main(game: str, name: str, steps: str = "16", seed: str = "0") -> None:
    """Fit one set, and write it to the game's file."""
    settings, games = SETS[game, name]
    job = Job.of(game, games=games, log_moves=False, **settings)
    strategy, shipped = job.ruleset.spec.strategy, Expert()
    start = shipped.weights(game, **settings) | shipped.beliefs(game, **settings)
    limits = {belief.name: (belief.low, belief.high) for belief in strategy.beliefs}
    sizes = SIZES if game == "spider" else {}
    free = [key for key in start if key not in FIXED]

    def values_at(point: Point) -> dict[str, float]:
        values = dict(start)
        for key, change in zip(free, point * CHANGE[game], strict=True):
            value = start[key] + change * max(sizes.get(key, LEAST), abs(start[key]))
            values[key] = float(f"{np.clip(value, *limits.get(key, (-np.inf, np.inf))):.3g}")
        return values

    def margin(point: Point, deals: int) -> float:
        weights = values_at(point)
        bot = Expert(beliefs={key: weights.pop(key) for key in limits}, weights=weights)
        bots = [bot, *["heuristic"] * (job.players - 1)]
        trial = Job.of(game, bots=bots, games=games, seed=deals, log_moves=False, **settings)
        played = play(trial, range(games))
        own, others = (played.merits[(played.games.bots == 0) == side] for side in (True, False))
        return float(own.mean() - others.sum() / max(1, others.size))

    rng, centres = np.random.default_rng(int(seed)), [np.zeros(len(free))]
    for step in range(int(steps)):
        changes = rng.standard_normal((PAIRS, len(free)))
        found = np.array(
            [
                [margin(centres[-1] + by, side_seed(int(seed), step, at)) for by in (one, -one)]
                for at, one in enumerate(changes)
            ]
        )
        gains = found[:, 0] - found[:, 1]
        pace = PACE * (1 - step / int(steps) / 2) / np.sqrt(np.mean(gains**2))
        centres.append(centres[-1] + pace * gains @ changes / PAIRS)
        print(f"{found.mean():.2f}", end=" ", flush=True)

    assert strategy.expert is not None
    assert strategy.expert.fitted is not None
    file = strategy.expert.fitted.file
    sets = json.loads(file.read_bytes()) | {name: values_at(settled(centres))}
    file.write_text(json.dumps(sets, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
