"""The explorer's answer as HTML."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from gemsim.analysis import words
from gemsim.analysis.charts import comparison, side_by_side
from gemsim.analysis.compare import Comparison, headline_order
from gemsim.analysis.definitions import METRICS
from gemsim.analysis.measure import SKILL_HIDES_SEATS
from gemsim.analysis.results import html_cautions, readable, rows_of
from gemsim.analysis.sources import POOR_SHARES, SHARE
from gemsim.analysis.words import needs, what_settles
from gemsim.core.options import all_values, changed
from gemsim.plots import images
from gemsim.stats.verdicts import overall
from gemsim.support.svg import escaped
from gemsim.support.text import counted, listed, sentence
from gemsim.widgets import side_panels
from gemsim.widgets.questions import Answer

MOST_OTHERS = 3


def headlines(players: int, asked: Sequence[str], *, mixed: bool) -> dict[str, str]:
    """The metrics that can lead, by their labels. Those that were asked for come first."""
    found = {"Win share by bot": "win_share.bot"} if mixed else {}
    found |= {"Win share by seat": "win_share.seat"} if players > 1 else {}
    found |= {"Mean score": "score.game", "Points by source": "points_share"}
    found |= {"How games end": "outcome_rate"} if players == 1 else {"Score by seat": "score.seat"}
    for name, metric in METRICS.items():
        is_listed = name == "outcome_rate" or any(v.startswith(name) for v in found.values())
        if not is_listed and name != "win_share" and (players > 1 or not metric.needs_rivals):
            found[metric.label.capitalize()] = name
    labels = {name: label for label, name in found.items()}
    return {labels.get(name, name): name for name in asked} | found


def _badge(verdict: str) -> str:
    return f"<b class='gemsim-verdict gemsim-{verdict}'>{verdict}</b>"


def _verdict(row: Any) -> str:
    return f"{_badge(row.verdict)} {needs(row)}".strip()


def _headline(result: Comparison, options: str) -> str:
    """The row with most to say. Of equals, one that the changed options name."""
    rows, judged = rows_of(result.table), overall(result.table.verdict)
    row = max(
        (row for row in rows if row.verdict == judged),
        key=lambda row: (round(abs(row.estimate), 9), row.of in options),
    )
    before, after = words.format_of(row.metric).numbers((row.a, row.b), row.high - row.low)
    text = sentence(
        f"{words.figure_name(row)} goes from {before} to {after}, a change of "
        f"{words.figure(row, change=True)}"
    )
    return f"{text} {what_settles(row)}".strip()


def summary(answer: Answer) -> str:
    """What changed, the verdict, and how far the sample has come."""
    question, wanted = answer.question, answer.question.baseline.games
    sample = counted(answer.games, "game") + (
        " each, on the same deals." if question.variant else "."
    )
    if answer.games < wanted:
        sample = f"<b>A first look</b>, at {answer.games:,} of {wanted:,} games."
    cautions = html_cautions(answer.everything.cautions)
    if question.variant is None or answer.headline is None:
        finding = escaped(answer.levels["baseline"].finding)
        return (
            f"<h4>The baseline</h4><p class='gemsim-finding'>{finding}</p>{cautions}"
            f"<small>{sample} Change a rule to see what it does.</small>"
        )
    before, after = (all_values(job.ruleset.options) for job in question.jobs.values())
    changes = "; ".join(f"{name} {old} → {new}" for name, old, new in changed(before, after))
    idle = [
        name for name in question.variant.ruleset.options.unused() if before[name] != after[name]
    ]
    if idle:
        changes += f" (these rules make no use of {listed(idle)})"
    verdict = overall(answer.headline.table.verdict)
    headline = escaped(_headline(answer.headline, changes))
    return (
        f"<p><b>{escaped(changes)}</b></p><p class='gemsim-finding'>{_badge(verdict)} "
        f"{headline}</p>{cautions}<p><small>{sample}<br>{_others(answer)}</small></p>"
    )


def _others(answer: Answer) -> str:
    table, metric = answer.everything.table, answer.question.metric
    seats = answer.question.baseline.lineup.seats
    table = table[table.metric != metric.partition(".")[0]]
    rows = rows_of(headline_order(table[table.by != "seat"] if len(seats) == 1 else table))
    changes = [
        f"{words.figure_name(row)} by {words.figure(row, change=True)}"
        for row in rows[:MOST_OTHERS]
    ]
    if len(rows) > MOST_OTHERS:
        changes.append(f"and {len(rows) - MOST_OTHERS} more under All figures")
    limits = [note for note in answer.everything.notes if "move limit" in note]
    if metric.startswith(SHARE):
        limits += [note for note in answer.everything.notes if POOR_SHARES in note]
    if metric == "win_share.seat" and len(set(seats)) > 1:
        limits.append(SKILL_HIDES_SEATS)
    also = [f"Also changed: {'; '.join(changes)}."] if changes else []
    return escaped(" ".join([*also, *limits]))


def charts(answer: Answer) -> list[str]:
    """The headline in each run, and then its change."""
    plots = [partial(side_by_side, answer.levels)]
    if answer.headline is not None:
        title = "How does the variant differ?"
        plots.append(partial(comparison, answer.headline, None, None, title))
    return [images.as_svg(images.drawn(plot)) for plot in plots]


def all_figures(answer: Answer) -> str:
    """Every metric, as a table."""
    result = answer.everything
    table = readable(result).rename(
        columns={"a": "baseline", "b": "variant", "b - a (interval)": "change (interval)"}
    )
    table = table.replace(" percentage points?", " pp", regex=True)
    lines = [side_panels.row(cells) for cells in table.itertuples(index=False)]
    if isinstance(result, Comparison):
        lines = [
            f"{line.rpartition('<td>')[0]}<td>{_verdict(row)}</td></tr>"
            for line, row in zip(lines, rows_of(result.table), strict=True)
        ]
    head = side_panels.row(table.columns, "th")
    return (
        f"<div class='gemsim-scroll'><table class='gemsim-words'>{head}"
        f"{''.join(lines)}</table></div><small>{escaped(' '.join(result.notes[-3:]))}</small>"
    )
