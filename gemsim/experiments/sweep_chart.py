"""The chart of a sweep."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gemsim.analysis import words
from gemsim.analysis.charts import axis_of, chosen_rows
from gemsim.analysis.compare import OTHER_PLAYER_COUNT
from gemsim.analysis.own_metrics import MetricFunction
from gemsim.analysis.results import MOST_ROWS, rows_of
from gemsim.errors import GemsimError
from gemsim.experiments.sweep_result import (
    Sweep,
    baseline_labels,
    is_listed,
    option_words,
    selection_of,
    variant_names,
)
from gemsim.plots import style
from gemsim.plots.heat_map import ROOMY, heat_map
from gemsim.plots.intervals import ENDS, intervals
from gemsim.plots.lines import lines
from gemsim.plots.style import Axis, Labels
from gemsim.runs.run import store_of
from gemsim.support.checks import flag, is_whole
from gemsim.support.numbers import PERCENT_CHANGE
from gemsim.support.text import as_percent, capital, listed

NAME_WIDTH = 30
_AS_ESTIMATE = {"difference": "estimate", "difference_low": "low", "difference_high": "high"}


def sweep_chart(
    result: Sweep, metric: str | MetricFunction | None, difference: bool, ax: Axes | None
) -> Axes:
    """Lines for one option, a heat map for two. Further ones stay at their first value."""
    table = chosen_rows(result.table, metric or _headline(result))
    if flag("difference", difference):
        table = table.drop(columns=ENDS).rename(columns=_AS_ESTIMATE).dropna(subset="estimate")
    held = {name: table[name].iloc[0] for name in result.options[2:] if not is_listed(result)}
    for name, value in held.items():
        table = table[table[name] == value]
    varies_players = "players" in result.options and not is_listed(result)
    if difference and varies_players and (table.metric == "win_share").all():
        raise GemsimError(OTHER_PLAYER_COUNT)
    if table.empty:
        raise GemsimError("The baseline has no such figure to take a difference from.")
    detail = f"{words.about(result.baseline, seats=False)} a variant"
    if held:
        detail += f", at {words.setting(list(held), list(held.values()))}"
    if is_listed(result):
        return _listed(result, table, difference, detail, ax)
    draw = _one_option if len(result.options) == 1 else _two_options
    return draw(result, table, difference, detail, ax)


def _headline(result: Sweep) -> str:
    settings, names = result.baseline.settings, selection_of(result).names
    if names is not None and (names[0] not in ("win_share", "score") or settings["players"] == 1):
        return "score.game" if names[0] == "score" else names[0]
    if settings["players"] == 1:
        return "score.game"
    by = "bot" if len(set(settings["bots"])) > 1 else "seat"
    return f"{names[0] if names else 'win_share'}.{by}"


def _in_order(values: pd.Series) -> list[Any]:
    distinct = list(dict.fromkeys(values))
    return sorted(distinct) if all(map(is_whole, distinct)) else distinct


def _has_fair_shares(result: Sweep) -> bool:
    return all(store_of(run).has_even_shares for run in result.runs.values())


def _axis_of_option(named: str) -> Axis:
    return Axis(capital(named.removeprefix("the ").replace("“", "").replace("”", "")))


def _one_option(
    result: Sweep, table: pd.DataFrame, difference: bool, detail: str, ax: Axes | None
) -> Axes:
    (option,), rows = result.options, rows_of(table)
    metric, players = rows[0].metric, result.baseline.settings["players"]
    values = _in_order(result.table[option])
    names = [words.subject(row.by, row.of) for row in rows]
    what = words.label(metric) if len(set(names)) > 1 else words.figure_name(rows[0])
    named = option_words(result, option)
    title = f"What does changing {named} do to {what}"
    detail += f"; {as_percent(result.level)} intervals"
    reference: float | dict[int, float] | None = None
    if difference:
        title, detail, reference = f"{title}, against the baseline", f"{detail}, all together", 0
    elif metric == "win_share" and option == "players" and _has_fair_shares(result):
        reference = {count: 1 / count for count in values}
    elif metric == "win_share" and _has_fair_shares(result):
        reference = 1 / players
    return lines(
        table.assign(x=table[option], name=names, line=table.by + "." + table.of),
        Labels(f"{title}?", detail, _axis_of_option(named), axis_of(metric, change=difference)),
        categories=None if all(map(is_whole, values)) else values,
        reference=reference,
        reference_name="no change" if difference else "fair",
        baseline=baseline_labels(result)[0],
        ax=ax,
    )


def _listed(
    result: Sweep, table: pd.DataFrame, difference: bool, detail: str, ax: Axes | None
) -> Axes:
    """A row for each variant, with a mark for each seat, source or the like."""
    table = table.assign(row=variant_names(result, table))
    is_baseline = table.verdict == "baseline"
    if difference and is_baseline.all():
        raise GemsimError("No variant has such a figure to set against the baseline's.")
    table = pd.concat([table[is_baseline & (not difference)], table[~is_baseline]])
    if len(table) > MOST_ROWS:
        table = table[(table.by == table.by.iloc[0]) & (table.of == table.of.iloc[0])]
    if len(table) > MOST_ROWS:
        table, detail = table.head(MOST_ROWS), f"{detail}; the first {MOST_ROWS} variants"
    rows, reference = rows_of(table), None
    subjects, notes = pd.factorize(table.by + "." + table.of)[0], []
    for row in rows:
        who = f"{words.subject(row.by, row.of)}: " if subjects.any() else ""
        mark = "*" if row.verdict == "differs" else ""
        figure = words.figure(row, change=difference, unit=" pp" if difference else None)
        notes.append(f"{who}{figure}{mark}")
    metric = rows[0].metric
    what = words.label(metric) if subjects.any() else words.figure_name(rows[0])
    detail += f"; {as_percent(result.level)} intervals; * differs from the baseline"
    counts = {run.settings["players"] for run in result.runs.values()}
    if difference:
        reference = 0.0
    elif metric == "win_share" and len(counts) == 1 and _has_fair_shares(result):
        detail, reference = f"{detail}; the dashed line is fair", 1 / counts.pop()
    table = table.assign(
        name=[textwrap.fill(name, NAME_WIDTH, max_lines=2, placeholder=" …") for name in table.row],
        note=notes,
        colour=[style.COLOURS[at % len(style.COLOURS)] for at in subjects],
        marker=[style.MARKERS[at % len(style.MARKERS)] for at in subjects],
    )
    labels = Labels(
        f"How do the variants change {what}?", detail, axis_of(metric, change=difference)
    )
    return intervals(table, labels, reference=reference, ax=ax)


def _two_options(
    result: Sweep, table: pd.DataFrame, difference: bool, detail: str, ax: Axes | None
) -> Axes:
    (across, down), first = result.options[:2], rows_of(table)[0]
    table = table[(table.by == first.by) & (table.of == first.of)]
    columns, widest = _in_order(table[across]), (table.high - table.low).max()
    written, texts = words.format_of(first.metric, change=difference), []
    for row in rows_of(table):
        value, low, high = written.numbers((row.estimate, row.low, row.high), widest)
        mark = "*" if row.verdict == "differs" else ""
        limits = f"\n{low.rstrip('%')} to {high.rstrip('%')}" if len(columns) <= ROOMY else ""
        texts.append(f"{value}{mark}{limits}")
    players = table["players"] if "players" in table else result.baseline.settings["players"]
    values, key = table.estimate, axis_of(first.metric, change=difference)
    is_against_fair = not difference and first.metric == "win_share" and _has_fair_shares(result)
    if is_against_fair:
        values, key = values - 1 / players, Axis("Percentage points above fair", PERCENT_CHANGE)
    named = [option_words(result, option) for option in (across, down)]
    title = f"How do {listed(named)} change {words.figure_name(first)}?"
    detail += "; * differs from the framed baseline"
    if table.verdict.isna().any():
        detail += ", which other player counts are not set against"
    return heat_map(
        table.assign(x=table[across], y=table[down], value=values, text=texts),
        Labels(title, detail, *map(_axis_of_option, named)),
        columns=columns,
        rows=_in_order(table[down])[::-1],
        height=4.6,
        centre=0 if difference or is_against_fair else None,
        least_reach=widest,  # So that noise stays pale.
        key=key,
        framed=baseline_labels(result)[:2],
        ax=ax,
    )
