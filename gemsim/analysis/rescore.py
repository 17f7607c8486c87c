"""`rescore`: the same games under other point values."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.compare import Comparison, compare
from gemsim.analysis.measure import estimates
from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricsLike
from gemsim.analysis.parts import Part
from gemsim.analysis.recipes import Name, call, chosen
from gemsim.analysis.results import keep_call, rows_of
from gemsim.analysis.samples import (
    START_KEPT,
    Deals,
    Key,
    PerGame,
    checked_run,
    require_deals,
    rescored_note,
    sample,
    winners_changed,
)
from gemsim.analysis.tolerances import Tolerance
from gemsim.core.options import new_values
from gemsim.runs.rescored_run import rescored
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import checked_level
from gemsim.support.checks import flag
from gemsim.support.notebook import progress_bar

UNAFFECTED = ("length", "choices", "outcome_rate")
EXACTNESS = (
    "The same moves were scored again, so the new scores are exact. But the bots chose those moves "
    "for the old values, and only a sweep shows how they would adapt."
)


class Rescoring(Comparison):
    """The rescored games minus the games as they were played, as `rescore` returns them.

    Attributes:
        table: The differences, with the same columns as a `Comparison` has.
        run: The rescored games, as a temporary run.
        winners_changed: How often the winners change `at all` and `entirely`, with intervals.
            It is empty for a solitaire.
    """

    def __init__(self, comparison: Comparison, winners_changed: pd.DataFrame) -> None:
        finding = comparison.finding
        if len(winners_changed):
            at_all, entirely = map(words.brief, rows_of(winners_changed))
            finding = (
                f"The winners change in {at_all} of games. In {entirely} of games, none of the old "
                f"winners still wins. {finding}"
            )
        implied = [f"Run b: {note}" for note in rescored_note(comparison.b)]
        notes = [*(note for note in comparison.notes if note not in implied), EXACTNESS]
        if store_of(comparison.b).start:
            notes.append(START_KEPT)
        super().__init__(comparison.a, comparison.b, comparison.table, finding, notes, paired=True)
        self.run = comparison.b
        self.winners_changed = winners_changed


def rescore(
    run: Run,
    rules: Mapping[str, Any],
    *,
    metrics: MetricsLike = None,
    tolerance: float | Mapping[str, float] | None = None,
    level: float = 0.95,
    progress: bool = True,
) -> Rescoring:
    """Score the games of a run again under other point values.

    No bot plays again, so this is quick, but it cannot show how players would adapt. `sweep` can.

    Args:
        run: The games to score again. They must have been played with their moves logged.
        rules: The point values to change, such as `{"figurine_points": 3}`.
        metrics: Names such as `"win_share"` and functions of your own, as for `measure`. By
            default, the usual ones that points can change are compared.
        tolerance: The largest difference that is too small to matter, in the metric's own unit, or
            a mapping from metrics to such numbers. By default it is 0.01 (one percentage point) for
            rates and shares, and 1% of the first value for other metrics.
        level: The chance that all the intervals hold their true values at once.
        progress: Whether to show a progress bar.

    Returns:
        A `Rescoring`, which has the differences in `table` and the rescored games in `run`.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> result = gemsim.rescore(run, {"figurine_points": 0}, progress=False)
        >>> result.winners_changed[["of", "estimate"]].round(2)
                 of  estimate
        0    at all      0.12
        1  entirely      0.09
    """
    run, level = checked_run("rescore", run), checked_level(level)
    players = run.settings["players"]
    selection: Any = Selection(None, UNAFFECTED) if metrics is None else Selection.of(metrics)
    selection.applicable(players, log_moves=True)
    Tolerance.of(tolerance, selection.own)
    require_deals(len(Deals.whole_in(run)), store_of(run).games_per_deal)
    with progress_bar(len(run), "rescoring", show=flag("progress", progress)) as bar:
        new = rescored(run, rules, bar)
    comparison = compare(run, new, metrics=selection, tolerance=tolerance, level=level)

    def winners(part: Part) -> Iterator[tuple[Key, PerGame]]:
        before, after = part.win_shares > 0, Part(store_of(new), part.ids).win_shares > 0
        for how, figure in winners_changed(before, after):
            yield Key("winners_changed", "change", how), figure

    sums = sample(run, winners) if players > 1 else {}
    result = Rescoring(comparison, estimates(sums, list(sums), level))
    changes = new_values(store_of(run).all_rules(), store_of(new).all_rules())
    keep_call(result, call("rescore", Name("a"), changes, **chosen(metrics, tolerance, level)))
    return result
