"""`recommend`: which values meet a designer's goals?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.own_metrics import MetricFunction, MetricsLike
from gemsim.analysis.results import Result, readable_estimates, rows_of
from gemsim.analysis.second_opinions import COMPARED, repetition
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.experiments.evolution import side_seed
from gemsim.experiments.goals import Goal, goals_of, judge
from gemsim.experiments.stages import check_enough, checked_max_games, until_narrow
from gemsim.experiments.variants import Variant, variants_of
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni, checked_level
from gemsim.support.checks import is_whole
from gemsim.support.text import counted, listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TRIES = 5  # Variants that may go on to fresh deals.
BLUR = 0.25  # Confirming plays on until intervals are this share of their goal's width.


class Recommendation(Result):
    """The variant that meets a designer's goals, or else the one that came nearest.

    Attributes:
        table: The goals' figures for that variant, on fresh deals.
        rules: The values to ship, or None if none was confirmed.
        nearest: Those values, or else the ones that came nearest.
        candidates: Every variant with its `distance` from the present rules, by how much its first
            games `miss` the goals, and its `verdict` on fresh deals if it got so far.
        run: The fresh games behind `table`.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        nearest: dict[str, Any],
        candidates: pd.DataFrame,
        run: Run,
        finding: str,
        notes: list[str],
    ) -> None:
        self.nearest, self.candidates, self.run = nearest, candidates, run
        self.rules = nearest if _overall(table) == "met" else None
        super().__init__(table.drop(columns=["miss", "blur"]), finding, notes, [run])

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw each figure against its goal.

        Args:
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> values, goals = {"figurine_points": [1, 3]}, {"points_share.figurine": (0, 0.25)}
            >>> result = gemsim.recommend("gems", values, goals, games=200, progress=False)
            >>> ax = result.plot()
        """
        from gemsim.experiments.charts import recommendation

        return recommendation(self, ax)

    def _readable(self) -> pd.DataFrame:
        return readable_estimates(self.table).assign(goal=self.table.verdict)


def recommend(
    game: GameLike,
    options: Mapping[str, Iterable[Any]],
    goals: Mapping[str | MetricFunction, float | Sequence[float | None]],
    *,
    metrics: MetricsLike = None,
    bots: BotsLike | None = None,
    check_with: BotsLike | None = "greedy",
    games: int = 4_000,
    max_games: int = 100_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Recommendation:
    """Find the values nearest to the present rules that meet every goal, and confirm them.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        options: The values allowed for each option, such as `{"figurine_points": range(8)}`.
        goals: Limits `(low, high)` for each metric, such as `"points_share.figurine": (0.2, 0.3)`.
            Either limit may be None. For a win share, one number is the distance allowed from fair.
            A function of your own can stand in place of a name.
        metrics: Functions of your own, as for `measure`, to which `goals` can then refer by name.
        bots: One bot for each seat, or one for all of them. By default it is `"heuristic"`.
        check_with: A second bot that plays the answer too, or None for no such check.
        games: The games that each variant plays, to choose among them.
        max_games: The most fresh games that are played to confirm one variant.
        players: The number of players. By default it is the number of bots, or the game's smallest.
        seed: The same settings and seed always give the same result.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        level: The chance that no variant is confirmed wrongly.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Recommendation`, whose `rules` are the values to ship, or None if none was confirmed.

    Examples:
        >>> import gemsim
        >>> values, goals = {"figurine_points": [1, 3]}, {"points_share.figurine": (0, 0.25)}
        >>> result = gemsim.recommend("gems", values, goals, games=200, progress=False)
        >>> result.rules
        {'figurine_points': 1}
    """
    (wanted, selection), level = goals_of(goals, metrics), checked_level(level)
    execution, max_games = Execution.of(n_jobs, progress), checked_max_games(max_games)
    logged = selection.needs_moves
    job = Job.of(
        game,
        bots=bots,
        players=players,
        games=games,
        seed=seed,
        preset=preset,
        rules=rules,
        log_moves=logged,
    )
    names, variants = variants_of(job, options)
    base = next(variant for variant in variants if variant.is_baseline)
    selection.applicable(job.players, logged)
    check_enough(job)
    if check_with is not None:
        job.with_bots(check_with)  # Refuses a bad bot before any game is played.
    for variant in variants:
        variant.job.prepare()

    with execution.bar(len(variants) * job.games, job.ruleset.spec.name) as bar:
        trial = _Trial(wanted, selection, level, max_games, execution, bar)
        first = trial.first_looks([variant.job for variant in variants])
        candidates = pd.DataFrame([variant.labels for variant in variants], columns=names)
        candidates["distance"] = _distances(variants, base)
        candidates["miss"] = [table.miss.sum() for table in first]
        hopeful = candidates[[_overall(table) != "missed" for table in first]]
        # A variant whose estimates meet the goals goes before one that is merely not ruled out.
        order = hopeful.assign(off=hopeful.miss > 0).sort_values(
            ["off", "distance", "miss"], kind="stable"
        )
        fresh: dict[int, tuple[pd.DataFrame, Run]] = {}
        for at in list(order.index[:TRIES]) or [int(candidates.miss.argmin())]:
            fresh[at] = trial.confirm(variants[at].job)
            if _overall(fresh[at][0]) == "met":
                break
        best = min(fresh, key=lambda at: (_overall(fresh[at][0]) != "met", fresh[at][0].miss.sum()))
        table, run = fresh[best]
        notes = [
            f"Chosen among {counted(len(variants), 'variant')} on some deals, and judged on "
            f"{len(run):,} fresh games.",
            *selection.notes(),
        ]
        if check_with is not None and not any(row.by == "bot" for row in rows_of(table)):
            notes.append(trial.second_opinion(variants[best].job, check_with))
    candidates["verdict"] = [
        _overall(fresh[at][0]) if at in fresh else None for at in candidates.index
    ]
    candidates = candidates.sort_values(["distance", "miss"], kind="stable", ignore_index=True)
    values = variants[best].values
    where = variants[best].name
    return Recommendation(
        table, values, candidates, run, _finding(table, where, variants[best] is base), notes
    )


@dataclass(frozen=True)
class _Trial:
    """Plays variants and judges them by the goals."""

    goals: list[Goal]
    selection: Selection
    level: float
    max_games: int
    execution: Execution
    bar: Any

    def _judge(self, run: Run, tries: int) -> pd.DataFrame:
        sums, players = sample_metrics(run, self.selection), run.settings["players"]
        rows = sum(map(self.selection.holds, sums))
        return judge(self.goals, sums, players, bonferroni(self.level, rows * tries))

    def _play_extra(self, job: Job) -> Run:
        self.bar.total += job.games
        return run_job(job, self.execution, self.bar)

    def first_looks(self, jobs: list[Job]) -> list[pd.DataFrame]:
        runs: Iterable[Run] = (run_job(job, self.execution, self.bar) for job in jobs)
        if self.selection.has_kinds:
            self.selection.meet(runs := list(runs))
        return [self._judge(run, 1) for run in runs]

    def confirm(self, job: Job) -> tuple[pd.DataFrame, Run]:
        """Fresh deals, until the intervals are narrow."""

        def judged(runs: list[Run]) -> tuple[pd.DataFrame, float]:
            table = self._judge(runs[0], TRIES)
            return table, table.blur.max() / BLUR

        job = job.with_seed(side_seed(job.schedule.seed, 0, 0))
        first = self._play_extra(job)
        (run,), table, _ = until_narrow(
            [job], [first], judged, self.execution, self.bar, max_games=self.max_games
        )
        return table, run

    def _logged_sample(self, job: Job) -> Run:
        """A few games with their moves, one to a deal, so that any two line-ups can be matched."""
        games, schedule = min(job.games, COMPARED), replace(job.schedule, rotate=False)
        return self._play_extra(replace(job, games=games, schedule=schedule, log_moves=True))

    def second_opinion(self, main: Job, bots: BotsLike) -> str:
        job = main.with_bots(bots)
        name = job.lineup.names[0]
        job.prepare()
        first = {listed(main.lineup.names): self._logged_sample(main)}
        if clause := repetition(name, self._logged_sample(job), first):
            return f"The checking bot {clause}. Name another in check_with."
        table = self.confirm(job)[0]
        if _overall(table) == "met":
            return f"With {name}, every goal is met."
        return f"With {name}, {_shortfall(table)}."


def _overall(table: pd.DataFrame) -> str:
    return next((name for name in ("missed", "undecided") if (table.verdict == name).any()), "met")


def _distances(variants: list[Variant], base: Variant) -> list[float]:
    """For each option, the share of its range that lies between, or 1 for another choice."""
    totals = [0.0] * len(variants)
    for place, present in enumerate(base.labels):
        values = [variant.labels[place] for variant in variants]
        span = max(values) - min(values) if all(map(is_whole, values)) else 0
        for at, value in enumerate(values):
            totals[at] += abs(value - present) / span if span else value != present
    return totals


def _shortfall(table: pd.DataFrame) -> str:
    row = rows_of(table[table.verdict == _overall(table)].sort_values("miss", ascending=False))[0]
    judged = "misses its goal" if row.verdict == "missed" else "is undecided"
    return f"{words.figure_name(row)} {judged} at {words.figure(row)}"


def _finding(table: pd.DataFrame, where: str, is_present: bool) -> str:
    verdict = _overall(table)
    if verdict != "met":
        present = ", as at present" if is_present else ""
        advice = " More max_games may settle it." if verdict == "undecided" else ""
        return (
            f"No variant is shown to meet every goal. The nearest is {where}{present}, "
            f"where {_shortfall(table)}.{advice}"
        )
    if is_present:
        return f"The present rules, {where}, already meet every goal."
    return f"Ship {where}: it meets every goal, and no variant nearer to the present was shown to."
