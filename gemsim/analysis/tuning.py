"""`tune_bot`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gemsim.analysis.fitting import Arena, fit, population, side_seed
from gemsim.bots.heuristic import Heuristic
from gemsim.notebook import progress_bar
from gemsim.play.registry import ruleset_of


@dataclass
class Tuned:
    """What tuning found."""

    weights: dict[str, float]
    improved: bool
    summary: str


def tune_bot(
    game: str,
    *,
    bot: Any = None,
    players: int | None = None,
    preset: str = "default",
    rules: Mapping[str, Any] | None = None,
    generations: int = 30,
    games: int = 400,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Tuned:
    """Fit a heuristic's weights to the rules."""
    ruleset = ruleset_of(game, preset, rules)
    arena = Arena(ruleset, ruleset.check_players(players), n_jobs)
    start = (bot or Heuristic())._weights_in(ruleset, arena.players)
    pool = [Heuristic(weights=start)]
    with progress_bar(generations * games * population(start), game, show=progress) as bar:
        new = fit(
            arena,
            start,
            pool,
            fixed=list(start)[:1],
            generations=generations,
            games=games,
            seed=seed,
            bar=bar,
        )
    old_results, new_results = arena.results([start, new], pool, 10 * games, side_seed(seed, 2**32))
    gains = new_results - old_results
    gain, error = gains.mean(), 1.96 * gains.std(ddof=1) / math.sqrt(len(gains))
    improved = bool(gain > error)
    return Tuned(new if improved else start, improved, f"gain {gain:.2f} ± {error:.2f}")
