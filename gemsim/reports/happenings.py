"""The chapters on metrics that are measured only by name: what happens, and a designer's own."""

from collections import Counter
from functools import partial
from typing import Any

from gemsim.analysis import words
from gemsim.analysis.measure import Measurement, measure
from gemsim.analysis.metrics import Selection
from gemsim.analysis.results import readable, rows_of
from gemsim.reports.chapters import chart, figures
from gemsim.reports.document import Block, Chapter, Table, Text
from gemsim.runs.run import Run
from gemsim.support.text import listed, sentence

MOST_ROWS = 100  # Of events, and of endings.
MOST_CHARTED = 12


def happenings(run: Run, metrics: Any) -> list[Chapter]:
    """What happens in a run's games, and the figures of the `metrics` that were asked for."""
    blocks = [*_players(run), *_endings(run)]
    if run.settings["log_moves"]:
        blocks += _events(run)
    selection = Selection.of(metrics)
    asked = [_asked_for(run, selection)] if selection.asked else []
    return [Chapter("What happens in a game", blocks), *asked]


def _players(run: Run) -> list[Block]:
    sentences = {"scoreless_rate": "A player scores nothing after the set-up in {} of games."}
    if run.settings["log_moves"]:
        sentences["forced_rate"] = "In {} of a player's turns there is only one thing to pick."
    measured = measure(run, metrics=list(sentences))
    rows = [row for row in rows_of(measured.table) if row.by == "game"]
    said = " ".join(sentences[row.metric].format(words.brief(row)) for row in rows)
    return [Text(said), figures("players", measured, list(sentences))]


def _kinds(run: Run, metric: str) -> list[str]:
    selection = Selection.of(metric)
    selection.meet([run])
    return selection.kinds(metric)


def _endings(run: Run) -> list[Block]:
    if not 1 < len(_kinds(run, "ending_rate")) <= MOST_ROWS:
        return []
    measured = measure(run, metrics="ending_rate")
    row = max(rows_of(measured.table), key=lambda row: row.estimate)
    blocks: list[Block] = [
        Text(f"The commonest ending is {row.of!r}, in {words.brief(row)} of games.")
    ]
    if len(measured.table) <= MOST_CHARTED:
        blocks.append(chart(measured.plot))
    return [*blocks, figures("endings", measured, ["ending_rate"])]


def _events(run: Run) -> list[Block]:
    """The sources with the most details are left out until the others fit in a table."""
    kinds = [of for of in _kinds(run, "event_rate") if of != "start"]
    sizes, left_out = Counter(of.partition(".")[0] for of in kinds), []
    while sizes.total() > MOST_ROWS:
        left_out.append(sizes.most_common(1)[0][0])
        del sizes[left_out[-1]]
    blocks: list[Block] = []
    if sizes:
        measured = measure(run, metrics=[f"event_rate.{source}" for source in sizes])
        blocks.append(Text(_rarest(measured)))
        blocks += _event_charts(measured, sizes)
        blocks.append(figures("events", measured, ["event_rate"]))
    if left_out:
        note = f"The events of {listed(left_out)} have too many details to list."
        blocks.append(Text(note, "note"))
    return blocks


def _rarest(measured: Measurement) -> str:
    rows = rows_of(measured.table)
    if unseen := [words.subject(row.by, row.of) for row in rows if row.estimate == 0]:
        return f"In these games, nobody scores for {listed(unseen)}."
    row = min(rows, key=lambda row: row.estimate)
    if any(other is not row and other.low <= row.high for other in rows):
        return (
            f"The rarest changes of score, such as {words.subject(row.by, row.of)}, each happen to "
            f"a player about {row.estimate:.2g} times a game."
        )
    return (
        f"Of the changes of score that occur, the rarest is {words.subject(row.by, row.of)}. "
        f"It happens to a player {words.brief(row)} times a game."
    )


def _event_charts(measured: Measurement, sizes: Counter[str]) -> list[Block]:
    """One chart for all, or else one for the source whose details are most uneven."""
    table = measured.table
    if len(table) <= MOST_CHARTED:
        return [chart(measured.plot)]
    rates = table.estimate.groupby(table.of.str.partition(".")[0])
    spreads = (rates.max() - rates.min()) / rates.max()
    small = [source for source, size in sizes.items() if 1 < size <= MOST_CHARTED]
    if not small:
        return []
    return [chart(partial(measured.plot, f"event_rate.{max(small, key=spreads.__getitem__)}"))]


def _asked_for(run: Run, selection: Any) -> Chapter:
    measured, blocks = measure(run, metrics=selection), list[Block]()
    for metric in dict.fromkeys(measured.table.metric):
        rows = rows_of(measured.table[measured.table.metric == metric])
        if len(rows) == 1:
            blocks.append(Text(sentence(f"{words.figure_name(rows[0])} is {words.brief(rows[0])}")))
        else:
            blocks.append(chart(partial(measured.plot, metric)))
    blocks.append(Table("your_metrics", measured.table, readable(measured), charted=True))
    return Chapter("Your metrics", [*blocks, *(Text(note, "note") for note in selection.notes())])
