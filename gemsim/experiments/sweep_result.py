"""What `sweep` returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.compare import changes_said, headline_order, readable_verdict
from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricFunction
from gemsim.analysis.results import Result, readable_estimates, rows_of
from gemsim.core.labels import name_in_words
from gemsim.errors import GemsimError
from gemsim.experiments.variants import VARIANT, Variant
from gemsim.runs.run import Run, store_of
from gemsim.support.text import listed, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Sweep(Result):
    """Each variant's metrics, and their differences from the baseline.

    Attributes:
        options: The names swept. Each is a column of `table`.
        runs: Each variant's run, by its value, or by a tuple of values for several options. A list
            of variants has them by the names in the table's column `variant`.
        baseline: The run under the rules in force.
        level: The confidence of the intervals.
    """

    def __init__(
        self,
        options: list[str],
        variants: list[Variant],
        runs: list[Run],
        table: pd.DataFrame,
        notes: list[str],
        selection: Selection,
        level: float,
        *,
        is_listed: bool = False,
    ) -> None:
        self.options, self.level = options, level
        self._selection, self._is_listed = selection, is_listed
        self._variants = {variant.labels: variant for variant in variants}
        self._runs = {variant.labels: run for variant, run in zip(variants, runs, strict=True)}
        self._baseline = next(variant.labels for variant in variants if variant.is_baseline)
        self.runs = {self._key(labels): run for labels, run in self._runs.items()}
        self.baseline = self._runs[self._baseline]
        super().__init__(
            table,
            self._finding(table) + self._scope(table),
            notes,
            [self.baseline, *self.runs.values()],
        )

    def _key(self, labels: tuple[Any, ...]) -> Any:
        if self._is_listed:
            return self._variants[labels].name
        return labels if len(labels) > 1 else labels[0]

    def run(self, values: Mapping[str, object] | None = None, /, **named: object) -> Run:
        """Find the games of one variant, by its value for each option that was swept.

        For a list of variants, give the values that the variant was listed with.

        Args:
            values: The values as a mapping, which suits a dotted name: `{"star_bonus.red": 20}`.
            **named: The values as keywords.

        Returns:
            The `Run` of that variant.

        Examples:
            >>> import gemsim
            >>> values = {"figurine_points": [0, 5]}
            >>> result = gemsim.sweep("gems", values, bots="greedy", games=200, progress=False)
            >>> result.run(figurine_points=0).settings["rules"]["figurine_points"]
            0
        """
        wanted = {**values, **named} if isinstance(values, Mapping) else named
        asked = _labelled(wanted)
        for labels, variant in self._variants.items():
            if asked in (_labelled(variant.values), dict(zip(self.options, labels, strict=True))):
                return self._runs[labels]
        example = dict(zip(self.options, self._baseline, strict=True))
        raise GemsimError(
            f"The sweep has no variant {shown(wanted or values)}. Name a value that was tried for "
            f"each option, as in run({example})."
        )

    def plot(
        self,
        metric: str | MetricFunction | None = None,
        *,
        difference: bool = False,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw one metric as lines with bands, or for two options as a heat map.

        A list of variants gets a row of intervals for each.

        Args:
            metric: A name such as `"win_share.seat"` or `"points_share.figurine"`. A heat map shows
                the first row that it selects.
            difference: Whether to draw differences from the baseline in place of estimates.
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> values = {"figurine_points": [0, 5]}
            >>> result = gemsim.sweep("gems", values, bots="greedy", games=200, progress=False)
            >>> ax = result.plot("score", difference=True)
        """
        from gemsim.experiments.sweep_chart import sweep_chart

        return sweep_chart(self, metric, difference, ax)

    def _tested(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows with a verdict, by metric: the first variant may lack the headline one."""
        tested = table[table.verdict.isin(["differs", "negligible", "undecided"])]
        rank = {name: at for at, name in enumerate(self._selection.metrics)}
        return tested.sort_values("metric", key=lambda names: names.map(rank), kind="stable")

    def _scope(self, table: pd.DataFrame) -> str:
        """What a verdict leaves out where an option is swept together with the player count."""
        untested = table[(table.metric == "win_share") & table.verdict.isna()]
        if "players" not in self.options or len(self.options) == 1 or untested.empty:
            return ""
        counts = [str(count) for count in dict.fromkeys(untested.players)]
        others = " and so on" if len(counts) > 1 else ""
        return (
            f" This says nothing of win shares with {listed(counts)} players. To test those, "
            f"sweep with players={counts[0]}{others}."
        )

    def _finding(self, table: pd.DataFrame) -> str:
        baseline = self._variants[self._baseline].words
        tested = self._tested(table)
        if tested.empty:
            return f"Nothing here can be compared with the baseline, {baseline}."
        changes = [
            f"with {variant_words(self, row)}, {moved_in(row)}"
            for _, row in headline_order(tested, "difference").iterrows()
        ]
        if changes:
            said = changes_said(changes, tested)
            return f"{said} The baseline has {baseline}."
        if (tested.verdict == "negligible").all():
            return "Nothing changes by enough to matter."
        return "Nothing clearly changes. More games could show a small change."

    def _readable(self) -> pd.DataFrame:
        rows = rows_of(self.table)
        changes = [
            ""
            if pd.isna(row.verdict) or row.verdict == "baseline"
            else words.format_of(row.metric, change=True).with_interval(
                row.difference, row.difference_low, row.difference_high
            )
            for row in rows
        ]
        which = self.table[self.options]
        if self._is_listed:
            which = pd.DataFrame({VARIANT: variant_names(self, self.table)})
        readable = pd.concat([which, readable_estimates(self.table)], axis=1)
        return readable.assign(difference=changes, verdict=[*map(readable_verdict, rows)])


def moved_in(row: Any) -> str:
    """A clause on how a row of a sweep's table differs from the baseline."""
    before = row.estimate - row.difference
    return words.movement(row, before, row.estimate, row.difference_low, row.difference_high)


def _labelled(values: Mapping[str, object]) -> dict[str, Any]:
    return {name: words.label_of(value) for name, value in values.items()}


def labels_in(table: pd.DataFrame, options: list[str]) -> list[tuple[Any, ...]]:
    """Each row's value of each swept option."""
    return list(table[options].itertuples(index=False, name=None))


def option_words(result: Sweep, option: str) -> str:
    """One of its options, as a designer would call it."""
    if option == "players":
        return "the player count"
    spec = store_of(result.baseline).known_game
    return option if spec is None else name_in_words(spec.options, option)


def variant_words(result: Sweep, row: "pd.Series[Any]") -> str:
    """The variant of a row of a sweep's table, in words."""
    return result._variants[tuple(row[result.options])].words


def variant_names(result: Sweep, table: pd.DataFrame) -> list[str]:
    """The variant of each of some rows, as it is written in code."""
    return [result._variants[labels].name for labels in labels_in(table, result.options)]


def is_listed(result: Sweep) -> bool:
    """Whether a sweep is of a list of variants, and not of a grid."""
    return result._is_listed


def baseline_labels(result: Sweep) -> tuple[Any, ...]:
    """The baseline's value of each swept option, as the table has it."""
    return result._baseline


def selection_of(result: Sweep) -> Selection:
    """The metrics that a sweep was asked for."""
    return result._selection


def tested_rows(result: Sweep) -> pd.DataFrame:
    """A sweep's rows that have a verdict, in the order of its metrics."""
    return result._tested(result.table)


def scope_of(result: Sweep) -> str:
    """What a sweep's verdict on win shares leaves out, to follow a sentence."""
    return result._scope(result.table)
