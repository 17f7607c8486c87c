"""The charts of a measurement and of a comparison."""

import pandas as pd
from matplotlib.axes import Axes

from gemsim.analysis import words
from gemsim.analysis.compare import Comparison
from gemsim.analysis.measure import Measurement
from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricFunction
from gemsim.analysis.results import rows_of
from gemsim.analysis.samples import Key
from gemsim.plots import style
from gemsim.plots.intervals import ENDS, SHADE, intervals
from gemsim.plots.style import Axis, Labels
from gemsim.runs.run import store_of
from gemsim.support.checks import one_of
from gemsim.support.numbers import PERCENT_CHANGE
from gemsim.support.text import as_percent, capital

_QUESTIONS = {
    "win_share": "Who wins most?",
    "score": "Who scores most?",
    "points_share": "Where do the points come from?",
    "outcome_rate": "How do games end?",
    "ending_rate": "How do games end?",
    "event_rate": "How often does each thing happen to a player in a game?",
    "forced_rate": "How often is there only one thing to pick?",
    "scoreless_rate": "How often does a player score nothing?",
}
_ALONE = {"win_share": "How often is it won?", "score": "How high is the score?"}


def chosen_rows(table: pd.DataFrame, metric: str | MetricFunction) -> pd.DataFrame:
    """The rows that a name such as `"win_share.seat"` selects, or those of a function."""
    keys = [Key(*row) for row in table[list(Key._fields)].itertuples(index=False)]
    if callable(metric):
        metric = one_of("metric", getattr(metric, "__name__", metric), dict.fromkeys(table.metric))
    if isinstance(metric, str) and metric.partition(".")[0] in set(table.metric):
        selection = Selection((metric,))
    else:
        selection = Selection.of([metric])
    selection.require(keys, dict.fromkeys(keys))
    return table[[selection.holds(key) for key in keys]]


def axis_of(metric: str, *, change: bool = False) -> Axis:
    """The axis for a metric's values, or for the changes in them."""
    label = f"change in {words.label(metric)}" if change else words.label(metric)
    return Axis.of(label, words.format_of(metric, change=change))


def figure_names(table: pd.DataFrame) -> list[str]:
    """What to call each row, where a chart has several metrics."""
    return [
        words.label(row.metric) if row.by == "game" else words.figure_name(row).removeprefix("the ")
        for row in rows_of(table)
    ]


def scaled(table: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """Shaded intervals with each amount as a share of its size, to share percentages' axis."""
    sizes = sizes.abs().replace(0, 1).mask(table.metric.map(words.is_percentage), 1)
    return table.assign(divisor=sizes, **{name: table[name] / sizes for name in ENDS + SHADE})


def measurement(result: Measurement, metric: str | MetricFunction | None, ax: Axes | None) -> Axes:
    """One metric's rows, with their intervals."""
    players, present = result.run.settings["players"], list(result.table.metric)
    if metric is None:
        is_one_side = len(store_of(result.run).sides) == 1
        metric = "outcome_rate" if is_one_side and "outcome_rate" in present else present[0]
    table = chosen_rows(result.table, metric)
    if players == 1 and (table.by == "bot").any():  # Its seat and its game are the same figure.
        table = table[table.by == "bot"]
    if table.metric.iloc[0] == "points_share":
        table = table.sort_values("estimate", ascending=False)
    table = table.assign(
        note=[words.figure(row) for row in rows_of(table)],
        colour=[style.COLOURS[kind] for kind in pd.factorize(table.by)[0]],
    )
    return _estimates(result, table, ax)


def _estimates(result: Measurement, table: pd.DataFrame, ax: Axes | None) -> Axes:
    metric, players = table.metric.iloc[0], result.run.settings["players"]
    bars = table.by.iloc[0] in ("source", "outcome", "event", "ending")
    names = [
        "all games" if players == 1 and row.by == "game" else words.subject(row.by, row.of)
        for row in rows_of(table)
    ]
    questions = _QUESTIONS | _ALONE if players == 1 else _QUESTIONS
    title = questions.get(metric, f"{capital(words.label(metric))}: how large is it?")
    detail, fair = f"{words.about(result.run)}; {as_percent(result.level)} intervals", None
    if metric == "win_share" and store_of(result.run).has_even_shares:
        detail, fair = f"{detail}; the dashed line is fair", 1 / players
    labels = Labels(title, detail, axis_of(metric))
    return intervals(table.assign(name=names), labels, reference=fair, bars=bars, ax=ax)


def differences(table: pd.DataFrame, title: str, detail: str, ax: Axes | None) -> Axes:
    """Rows of `compare` that each have a `name`, coloured by verdict, with the tolerance shaded.

    Those of several metrics share an axis as percentage points and percentages.
    """
    notes = [
        f"{words.figure(row, change=True, unit=' pp')}  {row.verdict}" for row in rows_of(table)
    ]
    table = table.assign(note=notes, shade_low=-table.tolerance, shade_high=table.tolerance)
    axis = axis_of(table.metric.iloc[0], change=True)
    if table.metric.nunique() > 1:
        axis = Axis("Change, in percentage points (pp) or as % of the first value", PERCENT_CHANGE)
        table = scaled(table, table.a.where(table.a != 0, table.b))
        table["note"] = [
            row.note if row.divisor == 1 else f"{row.estimate:+z.0%} = {row.note}"
            for row in rows_of(table)
        ]
    return intervals(table, Labels(title, detail, axis), reference=0, ax=ax)


def comparison(result: Comparison, metric: str | MetricFunction | None, ax: Axes | None) -> Axes:
    """The differences of a comparison."""
    table = result.table if metric is None else chosen_rows(result.table, metric)
    title, detail = (
        "What changes from a to b?",
        f"{result.notes[0]} A change within the shaded band is negligible.",
    )
    return differences(table.assign(name=figure_names(table)), title, detail, ax)
