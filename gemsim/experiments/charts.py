"""The charts of a tournament, an ablation, a tuning and a recommendation."""

from matplotlib.axes import Axes

from gemsim.analysis import words
from gemsim.analysis.charts import differences, figure_names, scaled
from gemsim.analysis.results import rows_of
from gemsim.experiments.ablate import Ablation
from gemsim.experiments.recommend import Recommendation
from gemsim.experiments.tournament import Tournament
from gemsim.experiments.tune import Tuned
from gemsim.experiments.variants import PRESENT
from gemsim.plots.heat_map import MOST_WITH_TEXT, heat_map
from gemsim.plots.intervals import intervals
from gemsim.plots.style import Axis, Labels
from gemsim.support.checks import one_of
from gemsim.support.numbers import PERCENT, places_apart
from gemsim.support.text import counted


def _games_each(result: Tournament | Ablation, noun: str) -> str:
    run = next(iter(result.runs.values()))
    return f"{run.settings['game']}, {counted(len(run), 'game')} a {noun}"


def tournament(result: Tournament, kind: str, ax: Axes | None) -> Axes:
    """The win matrix, or the ratings."""
    detail = _games_each(result, "match")
    if one_of("chart", kind, ("matrix", "ratings")) == "ratings":
        table = result.table[result.table.metric == "rating"]
        table = table.assign(name=table.of, note=[words.figure(row) for row in rows_of(table)])
        labels = Labels("Which bot is strongest?", detail, Axis("Rating; the mean is 0"))
        return intervals(table, labels, reference=0, ax=ax)
    pairs, bots, texts = result.pairs, list(result.matrix.index), []
    for row in rows_of(pairs):
        mark = "?" if row.verdict == "undecided" else ""
        low, high = 100 * row.low, 100 * row.high
        places = places_apart([low, high], [50], 0)
        texts.append(f"{row.estimate:.1%}{mark}\n{low:.{places}f} to {high:.{places}f}")
    title = "How often does each bot finish above another?"
    return heat_map(
        pairs.assign(x=pairs.opponent, y=pairs.bot, value=pairs.estimate, text=texts),
        Labels(title, f"{detail}; ? is undecided", Axis("Opponent"), Axis("Bot")),
        columns=bots,
        rows=bots,
        height=2 + 0.5 * min(MOST_WITH_TEXT, len(bots)),
        centre=0.5,
        least_reach=0.5,
        ax=ax,
    )


def ablation(result: Ablation, ax: Axes | None) -> Axes:
    """The change that removing each feature makes."""
    table = result.table.assign(name=result.table.of)
    return differences(table, "What does removing it cost?", _games_each(result, "feature"), ax)


def weights(result: Tuned, ax: Axes | None) -> Axes:
    """Each feature's weight before and after tuning."""
    table = result.table
    notes = [f"from {row.old:z.3g} to {row.new:z.3g}" for row in rows_of(table)]
    table = table.assign(name=table.feature, note=notes, estimate=table.new)
    axis = Axis("Weight; a line runs from the old one to the new, at the dot")
    labels = Labels("Which weights did tuning move?", result.finding, axis)
    return intervals(table.assign(low=table.old, high=table.new), labels, reference=0, ax=ax)


def recommendation(result: Recommendation, ax: Axes | None) -> Axes:
    """Each figure with its goal shaded. Amounts among percentages are drawn over their own size."""
    table = result.table.assign(
        name=figure_names(result.table),
        note=[f"{words.figure(row)}  {row.verdict}" for row in rows_of(result.table)],
        shade_low=result.table.goal_low,
        shade_high=result.table.goal_high,
    )
    axis = Axis("Value", words.format_of(table.metric.iloc[0]))
    if table.metric.nunique() > 1 and not table.metric.map(words.is_percentage).all():
        table, axis = scaled(table, table.estimate), Axis("Value, or % of the estimate", PERCENT)
    setting = words.setting(list(result.nearest), list(result.nearest.values())) or PRESENT
    labels = Labels("Are the goals met on fresh deals?", f"{setting}; the goals are shaded", axis)
    return intervals(table, labels, ax=ax)
