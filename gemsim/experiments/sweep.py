"""`sweep`: play the variants of some options on common deals."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from gemsim.analysis.compare import OTHER_PLAYER_COUNT, comparable, differences
from gemsim.analysis.measure import estimates
from gemsim.analysis.metrics import Selection, cut_short, headline_metric, reported, sample_metrics
from gemsim.analysis.own_metrics import MetricsLike
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import Deals, Key
from gemsim.analysis.sources import poor_shares
from gemsim.analysis.tolerances import Tolerance, check_fraction, per_metric
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.experiments.stages import check_enough, checked_max_games, until_narrow
from gemsim.experiments.sweep_result import Sweep, labels_in
from gemsim.experiments.tune import retuned
from gemsim.experiments.variants import (
    VARIANT,
    OptionsLike,
    Variant,
    is_list_of_variants,
    plays_alike,
    variants_of,
)
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution, open_runs
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni, checked_level
from gemsim.support.checks import flag
from gemsim.support.files import PathLike
from gemsim.support.text import as_percent, counted, uncapitalised

MAX_GROWTH = 20  # A stage has at most this many times the games of the one before.
_DIFFERENCE = {"estimate": "difference", "low": "difference_low", "high": "difference_high"}


@recorded("sweep")
def sweep(
    game: GameLike,
    options: OptionsLike,
    *,
    bots: BotsLike | None = None,
    games: int = 5_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    metrics: MetricsLike = None,
    tolerance: float | Mapping[str, float] | None = None,
    level: float = 0.95,
    width: float | Mapping[str, float] | None = None,
    max_games: int = 1_000_000,
    retune: bool | Mapping[str, Any] = False,
    out: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    n_jobs: int | None = -1,
    rotate: bool = True,
    repeats: int = 1,
    log_moves: bool = True,
    progress: bool = True,
) -> Sweep:
    """Play some variants of the rules on the same deals, and compare each with the rules in force.

    The rules in force are those of `preset`, `rules` and `players`. They are the baseline.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        options: The values to try for each option, such as `{"star_bonus.red": [14, 20]}`.
            Every combination of them is played. Or else a list of variants, each a mapping from
            options to one value. `"players"` can be swept too.
        bots: One bot for each seat, or one for all of them. By default it is `"heuristic"`.
        games: The games for each variant, rounded up to whole deals. With `width`, more may follow.
        players: The number of players. By default it is the number of bots, or the game's smallest.
        seed: The same settings and seed always give the same result.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        metrics: Names such as `"win_share"` and functions of your own, as for `measure`. The first
            is the headline. By default the usual ones are measured.
        tolerance: The largest difference that is negligible, or a mapping from metric to that. By
            default it is 0.01 for rates and shares, and otherwise 1% of the baseline's figure.
        level: The confidence of each estimate, and of all the differences together.
        width: Play on until every interval of `metrics`, or else of the headline metric, is at most
            this wide from end to end. A mapping gives a width for each metric.
        max_games: The most games for each variant, if `width` is not reached sooner.
        retune: Whether to tune each heuristic bot to each variant first. A mapping gives the
            `generations`, `games` and `fixed` of `tune_bot`.
        out: A folder in which each variant's run is kept, and from which the sweep resumes.
        overwrite: Whether to replace earlier runs in `out`.
        resume: True vouches that your Python bots still play as they did in the runs in `out`.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        rotate: Whether different bots play each deal once from each seat.
        repeats: How often each seating of a deal is played, with other luck for the bots.
        log_moves: False saves time and space by keeping only the `games` and `seats` tables.
        progress: Whether to show a progress bar.

    Returns:
        A `Sweep`, whose `table` has each variant's figures and their differences from the baseline.

    Examples:
        >>> import gemsim
        >>> values = {"figurine_points": [0, 5]}
        >>> result = gemsim.sweep("gems", values, bots="greedy", games=200, progress=False)
        >>> rows = result.table.query("metric == 'score' and by == 'game'")
        >>> rows[["figurine_points", "verdict"]].values.tolist()
        [[0, 'differs'], [5, 'baseline']]
        >>> variants = [{"figurine_points": 3}, {"card_points": 2, "colours": 5}]
        >>> result = gemsim.sweep("gems", variants, bots="greedy", games=200, progress=False)
        >>> list(result.runs)
        ['figurine_points=3', 'card_points=2, colours=5', 'the present rules']
    """
    base = Job.of(
        game,
        bots=bots,
        players=players,
        games=games,
        seed=seed,
        preset=preset,
        rules=rules,
        rotate=rotate,
        repeats=repeats,
        log_moves=log_moves,
    ).in_whole_deals()
    (names, variants), is_listed = variants_of(base, options), is_list_of_variants(options)
    selection = Selection.of(metrics)
    tolerances = Tolerance.of(tolerance, selection.own)
    level = checked_level(level)
    execution = Execution.of(n_jobs, progress, out=out, overwrite=overwrite, resume=resume)
    widths, max_games = _widths(width, selection, base), checked_max_games(max_games)
    check_enough(base)

    idle = [v.name for v in variants if not v.is_baseline and plays_alike(v.job, base)]
    notes = [f"Here {name} is the same game as the baseline." for name in idle[:1]]
    if isinstance(retune, Mapping) or flag("retune", retune):
        notes.append(_retune(variants, retune, execution))

    def judge(runs: list[Run]) -> tuple[tuple[pd.DataFrame, list[str]], float]:
        table, limits = _table(names, variants, runs, selection, tolerances, level)
        return (table, limits), _excess(table, widths)

    jobs = [variant.job for variant in variants]
    folders = [variant.name.replace(", ", ",") for variant in variants]
    title = base.ruleset.spec.name
    with open_runs(jobs, folders, title, execution, staged=bool(widths)) as (first, bar):
        runs, (table, limits), excess = until_narrow(
            jobs, first, judge, execution, bar, max_games=max_games, max_growth=MAX_GROWTH
        )
    if excess > 1:
        notes.append(
            f"At max_games, the widest interval is still {excess:.2f} times the width asked for."
        )
    if "players" not in names and len(base.ruleset.spec.players) > 1:
        notes.insert(0, f"The games have {counted(base.players, 'player')}.")
    notes = [
        f"Each variant played the same {len(Deals.whole_in(runs[0])):,} deals.",
        f"Intervals are {as_percent(level)}, and those of the differences hold together.",
        *tolerances.notes(),
        *selection.notes(),
        *notes,
        *limits,
    ]
    if is_listed and VARIANT not in names:
        named = {variant.labels: variant.name for variant in variants}
        table.insert(0, VARIANT, [named[labels] for labels in labels_in(table, names)])
    return Sweep(names, variants, runs, table, notes, selection, level, is_listed=is_listed)


def _widths(width: Any, selection: Selection, job: Job) -> dict[str, float]:
    measured = selection.applicable(job.players, job.log_moves)
    if width is None:
        return {}
    widths = per_metric("width", width, 1e-6, selection.own)
    if not isinstance(width, Mapping):
        watched = selection.metrics if selection.names else [headline_metric(job.players)]
        widths = {name: widths[name] for name in watched}
    for name, value in widths.items():
        check_fraction("width", name, value)
    for name in widths.keys() - set(measured):
        raise GemsimError(f"width names {name}, which this sweep does not measure.")
    return widths


def _excess(table: pd.DataFrame, widths: Mapping[str, float]) -> float:
    """The widest interval, as a multiple of the width asked for."""
    wanted = table.metric.map(widths).astype(float)
    found = pd.concat(
        [table.high - table.low, table.difference_high - table.difference_low], axis=1
    )
    return float((found.max(axis=1) / wanted).fillna(0).max())


def _retune(variants: list[Variant], retune: Any, execution: Execution) -> str:
    effort = retune if isinstance(retune, Mapping) else {}
    improved = 0
    for variant in variants:
        variant.job, changed = retuned(variant.job, effort, execution)
        improved += changed
    return f"Bots were tuned on other deals, and new weights won in {improved} of the variants."


def _table(
    names: list[str],
    variants: list[Variant],
    runs: list[Run],
    selection: Selection,
    tolerances: Tolerance,
    level: float,
) -> tuple[pd.DataFrame, list[str]]:
    """The sweep's table, and notes on its limits. Only two variants' sums are held at a time."""
    at = next(at for at, variant in enumerate(variants) if variant.is_baseline)
    base_players, deals = variants[at].job.players, Deals.whole_in(runs[at])
    selection.meet(runs)
    base = sample_metrics(runs[at], selection, deals)
    tests = (len(variants) - 1) * sum(map(selection.holds, base))  # No variant tests more rows.
    frames, notes, seen, offered = [], [], set(), dict.fromkeys(base)
    for variant, run in zip(variants, runs, strict=True):
        sums = base if variant.is_baseline else sample_metrics(run, selection, deals)
        keys = reported(sums, selection, variant.job.players)
        same_seats = variant.job.players == base_players
        pairs = {
            key: (base[key], sums[key])
            for key in keys
            if not variant.is_baseline and comparable(key, base, sums, same_seats)
        }
        changes = differences(pairs, bonferroni(level, tests), tolerances, (len(run), len(run)))
        changes = changes.rename(columns=_DIFFERENCE).drop(columns=["deals", "tolerance", "a", "b"])
        changes = changes.astype(
            dict.fromkeys(_DIFFERENCE.values(), float)
            | dict.fromkeys([*Key._fields, "verdict"], object)
        )
        frame = estimates(sums, keys, level).merge(changes, "left", Key._fields)
        if variant.is_baseline:
            frame = frame.assign(verdict="baseline", **dict.fromkeys(_DIFFERENCE.values(), 0.0))
        for place, (name, label) in enumerate(zip(names, variant.labels, strict=True)):
            frame.insert(place, name, label)
        frames.append(frame)
        seen |= set(keys)
        offered |= dict.fromkeys(sums)
        if not same_seats and "win_share" in selection.metrics:
            notes.append(OTHER_PLAYER_COUNT)
        notes += [
            f"With {variant.name}, {uncapitalised(note)}"
            for note in (*cut_short(sums), *poor_shares(sums, selection))
        ]
    selection.require(seen, offered)
    return pd.concat([frame for frame in frames if len(frame)], ignore_index=True), notes
