"""`recommend`: which values meet a designer's goals?"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.own_metrics import MetricFunction, MetricsLike
from gemsim.analysis.recipes import lasting
from gemsim.analysis.results import Result, readable_estimates, rows_of
from gemsim.analysis.second_opinions import COMPARED, repetition
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.experiments.evolution import side_seed
from gemsim.experiments.goals import WORKINGS, Goal, Origin, goals_of, judge
from gemsim.experiments.rule_search import RuleSearch, search_of
from gemsim.experiments.stages import check_enough, checked_max_games, until_narrow
from gemsim.experiments.variants import (
    PRESENT,
    OptionsLike,
    Variant,
    distance,
    spans_of,
    variants_of,
)
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni, checked_level
from gemsim.support.text import counted, listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TRIES = 5  # Variants that may go on to fresh deals.
BLUR = 0.25  # Confirming plays on until intervals are this share of their goal's width.
UNDEFINED = 1e6  # The shortfall of a variant in whose games a goal's figure does not exist.


class Recommendation(Result):
    """The variant that meets a designer's goals, or else the one that came nearest.

    Attributes:
        table: The goals' figures for that variant, on fresh deals.
        rules: The values to ship, or None if none was confirmed.
        nearest: Those values, or else the ones that came nearest.
        candidates: Every variant, or a search's best few, with its `distance` from the present
            rules, by how much its first games `miss` the goals, and its `verdict` on fresh deals if
            it got so far.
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
        super().__init__(table.drop(columns=WORKINGS), finding, notes, [run])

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
    options: OptionsLike,
    goals: Mapping[str | MetricFunction, float | str | Sequence[float | None]],
    *,
    metrics: MetricsLike = None,
    bots: BotsLike | None = None,
    check_with: BotsLike | None = "greedy",
    games: int = 4_000,
    max_games: int = 100_000,
    generations: int | None = None,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Recommendation:
    """Find the values nearest to the present rules that meet every goal, and confirm them.

    Up to 1,000 combinations are all played. Among more, the optimiser CMA-ES searches.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        options: The values allowed for each option, such as `{"figurine_points": range(8)}`,
            or a list of variants as for `sweep`.
        goals: Limits `(low, high)` for each metric, such as `"points_share.figurine": (0.2, 0.3)`.
            Either limit may be None. For a win share, one number is the distance allowed from fair.
            `"equal within 20%"` asks that a name's figures lie that near to their mean. A name may
            end as in `"points_share except cards"`, and a function of your own can stand for one.
        metrics: Functions of your own, as for `measure`, to which `goals` can then refer by name.
        bots: One bot for each seat, or one for all of them. By default it is `"heuristic"`.
        check_with: A second bot that plays the answer too, or None for no such check.
        games: The games that each variant plays, to choose among them. In a search, only the best
            few play as many, and the others a quarter on average.
        max_games: The most fresh games that are played to confirm one variant.
        generations: The rounds of a search, each of about a dozen variants. By default there are
            30. If you give a number, even a few combinations are searched.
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
        >>> goals = {"event_rate.figurine except red": "equal within 50%"}
        >>> gemsim.recommend("gems", values, goals, games=200, progress=False).rules
        {'figurine_points': 5}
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
    options = lasting(options)
    search = search_of(job, options, generations)
    names, variants = search.at_first() if search else variants_of(job, options)
    selection.applicable(job.players, logged)
    check_enough(job)
    if check_with is not None:
        job.with_bots(check_with)  # Refuses a bad bot before any game is played.
    for variant in variants:
        variant.job.prepare(execution.n_jobs, execution.progress)

    with execution.bar(len(variants) * job.games, job.ruleset.spec.name) as bar:
        trial = _Trial(wanted, selection, level, max_games, execution, bar)
        first = trial.first_looks([variant.job for variant in variants])
        if search and _overall(first[0]) != "met":
            variants = trial.finalists(search)
            first = trial.first_looks([variant.job for variant in variants])
        base = next(variant for variant in variants if variant.is_baseline)
        spans = (
            search.spans if search else spans_of(zip(*(v.labels for v in variants), strict=True))
        )
        candidates = pd.DataFrame([variant.labels for variant in variants], columns=names)
        candidates["distance"] = [distance(v.labels, base.labels, spans) for v in variants]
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
        notes = [_how_chosen(len(variants), search, run), *selection.notes()]
        equal = {goal.name for goal in wanted if goal.origin is Origin.MEAN}
        declared = {f"event_rate.{source}" for source in job.ruleset.spec.details_of}
        if selection.has_kinds and equal - declared:
            notes.append("What never happened in any game has no figure, and was not judged.")
        if check_with is not None and not any(row.by == "bot" for row in rows_of(table)):
            notes.append(trial.second_opinion(variants[best].job, check_with))
    candidates["verdict"] = [
        _overall(fresh[at][0]) if at in fresh else None for at in candidates.index
    ]
    candidates = candidates.sort_values(["distance", "miss"], kind="stable", ignore_index=True)
    values = variants[best].values
    where = variants[best].words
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

    def _runs(self, jobs: list[Job]) -> Iterable[Run]:
        for job in jobs:
            job.prepare(self.execution.n_jobs, self.execution.progress)
        runs: Iterable[Run] = (run_job(job, self.execution, self.bar) for job in jobs)
        if self.selection.has_kinds:
            self.selection.meet(runs := list(runs))
        return runs

    def first_looks(self, jobs: list[Job]) -> list[pd.DataFrame]:
        return [self._judge(run, 1) for run in self._runs(jobs)]

    def finalists(self, search: RuleSearch) -> list[Variant]:
        """The best few variants that a search finds, with the rules in force."""
        self.bar.total += search.most_games()
        variants = search.finalists(self._shortfalls)
        self.bar.total = self.bar.n + sum(variant.job.games for variant in variants)
        return variants

    def _shortfalls(self, jobs: list[Job]) -> list[float]:
        """A search aims at the middle of each goal, since a figure at its edge stays undecided."""
        found = []
        for run in self._runs(jobs):
            sums = sample_metrics(run, self.selection)
            try:
                table = judge(self.goals, sums, run.settings["players"], self.level)
            except GemsimError:  # The goals themselves have been tried on the present rules.
                found.append(UNDEFINED)
            else:
                found.append(math.hypot(*table.risk))
        return found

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
        job.prepare(self.execution.n_jobs, self.execution.progress)
        first = {listed(main.lineup.names): self._logged_sample(main)}
        if clause := repetition(name, self._logged_sample(job), first):
            return f"The checking bot {clause}. Name another in check_with."
        table = self.confirm(job)[0]
        if _overall(table) == "met":
            return f"With {name}, every goal is met."
        return f"With {name}, {_shortfall(table)}."


def _overall(table: pd.DataFrame) -> str:
    return next((name for name in ("missed", "undecided") if (table.verdict == name).any()), "met")


def _how_chosen(variants: int, search: RuleSearch | None, run: Run) -> str:
    judged = f"on some deals, and judged on {len(run):,} fresh games."
    if search is None or not search.tried:
        return f"Chosen among {counted(variants, 'variant')} {judged}"
    return (
        f"Chosen by a search {judged} It tried {len(search.tried):,} of {search.combinations:,} "
        "combinations, so it may have missed a better or a nearer one."
    )


def _shortfall(table: pd.DataFrame) -> str:
    row = rows_of(table[table.verdict == _overall(table)].sort_values("miss", ascending=False))[0]
    judged = "misses its goal" if row.verdict == "missed" else "may or may not meet its goal"
    return f"{words.figure_name(row)} {judged}, at {words.figure(row)}"


def _finding(table: pd.DataFrame, where: str, is_present: bool) -> str:
    verdict = _overall(table)
    if verdict != "met":
        advice = " A higher max_games may settle it." if verdict == "undecided" else ""
        nearest = PRESENT if is_present else f"the game with {where}"
        return (
            f"Nothing that was tried clearly meets every goal. The nearest is {nearest}. "
            f"There, {_shortfall(table)}.{advice}"
        )
    if is_present:
        return "The present rules already meet every goal."
    return f"Ship it with {where}. That is the smallest change that clearly met every goal."
