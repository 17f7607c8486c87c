"""`tune_bot`: fit a heuristic's weights to the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gemsim.analysis.results import Result
from gemsim.bots.base import Bot
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.lineup import as_bot
from gemsim.bots.weighted import require_features, weights_of
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.experiments.evolution import population, side_seed
from gemsim.experiments.weight_search import Arena, fit
from gemsim.play.view import BotLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.estimates import Interval, Sums, Unit, difference
from gemsim.support.checks import one_of, several, whole
from gemsim.support.numbers import AMOUNT, AMOUNT_CHANGE
from gemsim.support.text import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GENERATIONS = 30
GAMES = 400
CONFIRMING = 10  # The fresh deals hold this many times `games`.
LEVEL = 0.95


class Tuned(Result):
    """A heuristic's weights before and after tuning.

    Attributes:
        table: Each feature's `old` and `new` weight, and the one that is `kept`.
        bot: The bot to use: with the new weights if they won on fresh deals, else the old.
        weights: That bot's weights.
        improved: Whether the new weights won.
        gain: What the new weights gained, with `estimate`, `low`, `high` and `deals`.
    """

    def __init__(
        self,
        bot: Heuristic,
        old: dict[str, float],
        new: dict[str, float],
        gain: Interval,
        players: int,
    ) -> None:
        self.gain, self.improved = gain, gain.low > 0
        self.weights = new if self.improved else old
        self.bot = Heuristic(weights=self.weights, noise=bot.parameters()["noise"], name=bot.name)
        columns = {"old": old, "new": new, "kept": self.weights}
        table = pd.DataFrame(columns).rename_axis("feature").reset_index()
        measure = "margin against the opponents" if players > 1 else "progress"
        finding = "The new weights are not clearly better, so the old ones are kept."
        if self.improved:
            amount = AMOUNT.brief(gain.estimate, gain.low, gain.high)
            finding = (
                f"The new weights are better, and are kept. They raise the {measure} by {amount}."
            )
        change = AMOUNT_CHANGE.with_interval(gain.estimate, gain.low, gain.high)
        note = f"On {gain.deals:,} fresh deals, the {measure} changes by {change}."
        super().__init__(table, finding, [note])

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the old and the new weights.

        Args:
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> tuned = gemsim.tune_bot("gems", generations=2, games=20, progress=False)
            >>> ax = tuned.plot()
        """
        from gemsim.experiments.charts import weights

        return weights(self, ax)

    def _readable(self) -> pd.DataFrame:
        return self.table


def as_heuristic(bot: object, ruleset: Ruleset) -> Heuristic:
    """The heuristic that `bot` names, by default the game's own."""
    require_features(ruleset)
    found = as_bot("heuristic" if bot is None else bot, ruleset)
    if not isinstance(found, Heuristic):
        raise GemsimError(f"This needs a Heuristic or the name of a style, not {shown(bot)}.")
    return found


def tune_bot(
    game: GameLike,
    *,
    bot: Heuristic | str | None = None,
    opponents: Sequence[BotLike] | None = None,
    fixed: Sequence[str] = (),
    players: int | None = None,
    preset: str = "default",
    rules: RulesLike = None,
    generations: int = GENERATIONS,
    games: int = GAMES,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Tuned:
    """Fit a heuristic's weights with CMA-ES, and keep them only if they win on fresh deals.

    The aim is the margin over a pool of opponents, or in a solitaire the progress made.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        bot: The `Heuristic` or style to start from. By default it is the game's own heuristic. A
            weight that it sets to 0 stays 0.
        opponents: A list of bots to play against, which the weights found on the way also join. By
            default it holds only `bot`.
        fixed: The features whose weights stay. The first always does, since it sets the scale.
        players: The number of players. By default it is the game's smallest. A candidate plays
            against copies of one opponent at a time.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        generations: How many rounds of candidates are tried.
        games: The games for each candidate in each generation, on common deals.
        seed: The same settings and seed give the same weights. No run shares these deals.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Tuned`, whose `bot` has the better of the old and the new weights.

    Examples:
        >>> import gemsim
        >>> tuned = gemsim.tune_bot("gems", generations=2, games=20, progress=False)
        >>> list(tuned.table.columns)
        ['feature', 'old', 'new', 'kept']
        >>> run = gemsim.simulate("gems", tuned.bot, games=100, progress=False)
    """
    job = Job.of(game, players=players, seed=seed, preset=preset, rules=rules)
    arena = Arena(job, Execution.of(n_jobs, progress))
    pool = several(opponents)
    if opponents is not None and not pool:
        raise GemsimError(f"opponents must be a list of bots, not {shown(opponents)}.")
    start = as_heuristic(bot, job.ruleset)
    rivals = [as_bot(opponent, job.ruleset) for opponent in pool or ()]
    return _tune(arena, start, rivals, fixed=fixed, generations=generations, games=games)


def _tune(
    arena: Arena,
    bot: Heuristic,
    opponents: list[Bot],
    *,
    fixed: Sequence[str] = (),
    generations: int = GENERATIONS,
    games: int = GAMES,
) -> Tuned:
    generations = whole("generations", generations, 1, 10**4)
    games, job, seed = whole("games", games, 10, 10**6), arena.job, arena.job.schedule.seed
    old = weights_of(bot, job.ruleset, job.players)
    shipped = weights_of(Heuristic(), job.ruleset, job.players)
    held = [one_of("feature", name, old) for name in ([fixed] if isinstance(fixed, str) else fixed)]
    held += [next(iter(old)), *(name for name in old if old[name] == 0 != shipped[name])]
    if old.keys() <= set(held):
        raise GemsimError("There is no weight to tune: every feature is fixed.")
    pool = opponents or [Heuristic(weights=old)]
    total = games * (generations * population(len(old)) + 2 * CONFIRMING)
    arena.results([old], pool, 1, seed)  # Compiles before the bar appears.
    with arena.execution.bar(total, "tuning") as bar:
        new = fit(arena, old, pool, fixed=held, generations=generations, games=games, bar=bar)
        results = arena.results([old, new], pool, CONFIRMING * games, side_seed(seed, 2**32))
    ones, span = np.ones(results.shape[1]), max(1.0, float(np.ptp(results)))
    before, after = (Sums(row, ones, len(ones), span, Unit.AMOUNT) for row in results)
    return Tuned(bot, old, new, difference(before, after, LEVEL, paired=True), job.players)


def retuned(job: Job, effort: Mapping[str, Any], execution: Execution) -> tuple[Job, bool]:
    """`job` with each heuristic tuned to its rules, and whether any weights changed."""
    for name in effort:
        one_of("retune setting", name, ("generations", "games", "fixed"))
    require_features(job.ruleset)
    if not any(isinstance(bot, Heuristic) for bot in job.lineup.bots):
        raise GemsimError("retune needs a heuristic among the bots.")
    arena, bots, improved = Arena(job, execution), list(job.lineup.bots), False
    for at, bot in enumerate(bots):
        if isinstance(bot, Heuristic):
            tuned = _tune(arena, bot, [], **effort)
            bots[at], improved = tuned.bot, improved or tuned.improved
    return replace(job, lineup=replace(job.lineup, bots=tuple(bots))), improved
