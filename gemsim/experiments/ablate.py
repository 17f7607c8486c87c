"""`ablate`: what each feature is worth to a heuristic."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.compare import differences, readable_verdict
from gemsim.analysis.metrics import bot_result, headline_metric
from gemsim.analysis.results import Result, rows_of
from gemsim.analysis.samples import Key
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.weighted import weights_of
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.experiments.stages import check_enough
from gemsim.experiments.tune import as_heuristic
from gemsim.runs.execute import Execution, run_jobs
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni, checked_level
from gemsim.support.text import as_percent, listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WITHOUT = "without"
CONTROL = ""  # No feature has this name.


class Ablation(Result):
    """What a heuristic loses without each of its features.

    Attributes:
        table: The columns of `compare`. `a` is the full bot's figure, and `b` is the figure
            without the feature.
        runs: The games of the bot without each feature, by the feature's name.
    """

    def __init__(self, table: pd.DataFrame, runs: dict[str, Run], notes: list[str]) -> None:
        self.runs = runs
        worth = rows_of(table[(table.verdict == "differs") & (table.estimate < 0)])
        harm = rows_of(table[(table.verdict == "differs") & (table.estimate > 0)])
        finding = "No feature clearly helps."
        if worth:
            row = worth[0]
            old, new = words.format_of(row.metric).rounded([row.a, row.b], row.high - row.low)
            finding = (
                f"Removing {row.of} costs the most. The bot's {words.label(row.metric)} falls "
                f"from {old} to {new}."
            )
        if harm:
            finding += f" The bot does better without {listed([row.of for row in harm])}."
        super().__init__(table, finding, notes)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the change that removing each feature makes.

        Args:
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> result = gemsim.ablate("gems", games=200, progress=False)
            >>> ax = result.plot()
        """
        from gemsim.experiments.charts import ablation

        return ablation(self, ax)

    def _readable(self) -> pd.DataFrame:
        rows = [
            (
                row.of,
                *words.format_of(row.metric).numbers([row.b], row.high - row.low),
                words.figure(row, change=True),
                readable_verdict(row),
            )
            for row in rows_of(self.table)
        ]
        metric = words.label(self.table.metric.iloc[0])
        return pd.DataFrame(rows, columns=["without", metric, "change (interval)", "verdict"])


def ablate(
    game: GameLike,
    *,
    bot: Heuristic | str | None = None,
    games: int = 2_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Ablation:
    """Set each of a heuristic's weights to 0 in turn, and see what that costs on common deals.

    The bot without a feature plays the full bot from every seat, and its win share is set against
    the fair one. In a solitaire, mean scores are compared.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        bot: A `Heuristic`, or the name of a style. By default it is the game's own heuristic.
        games: The games for each feature, rounded up to whole deals.
        players: The number of players. By default it is the game's smallest.
        seed: The same settings and seed always give the same result.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        An `Ablation`, whose `table` has a row for each feature, with the costliest loss first.

    Examples:
        >>> import gemsim
        >>> result = gemsim.ablate("gems", games=200, progress=False)
        >>> result.table[["of", "verdict"]].values.tolist()[0]
        ['figurine_pairs', 'differs']
    """
    base = Job.of(
        game, players=players, games=games, seed=seed, preset=preset, rules=rules, log_moves=False
    )
    full, count = as_heuristic(bot, base.ruleset), base.players
    level, execution = checked_level(level), Execution.of(n_jobs, progress)
    weights, noise = weights_of(full, base.ruleset, count), full.parameters()["noise"]

    def job_with(changed: dict[str, float]) -> Job:
        bots = [Heuristic(weights=changed, noise=noise, name=WITHOUT)]
        bots += [Heuristic(weights=weights, noise=noise, name="full")] * (count - 1)
        return base.with_bots(bots).in_whole_deals()

    jobs = {name: job_with(weights | {name: 0}) for name in weights if weights[name] != 0}
    if not jobs:
        raise GemsimError("Every weight of this bot is 0, so there is nothing to remove.")
    control = job_with(weights)
    check_enough(control)
    if count == 1:
        jobs[CONTROL] = control
    runs = run_jobs(jobs, base.ruleset.spec.name, execution)

    without = {name: bot_result(run, WITHOUT) for name, run in runs.items()}
    if count == 1:
        before = without.pop(CONTROL)
        del runs[CONTROL]
    else:
        before = next(iter(without.values()))
        before = replace(before, numerator=before.denominator / count)
    metric = headline_metric(count)
    pairs = {Key(metric, "feature", name): (before, sums) for name, sums in without.items()}
    table = differences(pairs, bonferroni(level, len(pairs)), games=(control.games, control.games))
    note = (
        f"Intervals hold together at {as_percent(level)}, from {control.games:,} games a "
        "feature. The other weights are not tuned again, so features that overlap look small."
    )
    return Ablation(table.sort_values("estimate", ignore_index=True), runs, [note])
