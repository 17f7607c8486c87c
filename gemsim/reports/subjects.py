"""The report on a run, a comparison, a sweep, a tournament or a study."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from gemsim.analysis import recipes, words
from gemsim.analysis.cautions import cautions
from gemsim.analysis.compare import MAY_BE_CHANCE, Comparison, condition, headline_order, moved
from gemsim.analysis.definitions import USUAL
from gemsim.analysis.measure import Measurement, measure, selection_in
from gemsim.analysis.rescore import Rescoring
from gemsim.analysis.results import call_of, readable, rows_of
from gemsim.analysis.words import about, what_settles
from gemsim.experiments.sweep_result import (
    Sweep,
    is_listed,
    option_words,
    scope_of,
    tested_rows,
    variant_words,
)
from gemsim.experiments.tournament import Tournament
from gemsim.reports import chapters
from gemsim.reports.appendix import appendix, changed_rules
from gemsim.reports.chapters import chart
from gemsim.reports.document import Block, Chapter, Document, Table, Text
from gemsim.reports.happenings import happenings
from gemsim.runs.run import Run
from gemsim.stats.verdicts import Judgement, overall
from gemsim.studies.study import Study, gist_of, rules_of
from gemsim.support.text import counted, listed, sentence

MOST_FINDINGS = 4
IN_FORCE = "in force"


def assembled(
    title: str,
    subtitle: str,
    findings: dict[str, Judgement],
    body: list[Chapter],
    *,
    notes: list[str],
    runs: list[Run],
    rules: dict[str, dict[str, Any]],
    lines: list[str],
    own_title: str | None,
    metrics: Any = None,
) -> Document:
    """`lines` make the subject again, as `result`."""
    given = {"title": own_title, "metrics": metrics}
    named = {name: value for name, value in given.items() if value is not None}
    last = recipes.call("report", recipes.Name("result"), "report.html", **named)
    code = recipes.script(runs, *lines, last)
    first, *others = rules.values()  # What two runs both change is no difference between them.
    shared = {name: v for name, v in first.items() if all(o.get(name) == v for o in others)}
    if changes := changed_rules(runs[0].settings["game"], shared):
        subtitle = f"{subtitle.removesuffix('.')}. {changes}"
    body = [*body, appendix(runs, rules, code)]
    return Document(title, subtitle, findings, body, code, notes, cautions(runs))


def of_run(run: Run, title: str | None, metrics: Any = None) -> Document:
    """All that a run's own games show."""
    measured = measure(run)
    body = [
        *chapters.start_position(run),
        chapters.winners(measured),
        chapters.sources(measured),
        chapters.closeness(measured),
        *happenings(run, metrics),
        chapters.notable_game(run),
    ]
    shortfall = "" if run.is_complete else f" of {run.settings['games']:,}: the run is partial"
    return assembled(
        f"A run of {run.settings['game']}",
        about(run) + shortfall,
        chapters.run_findings(measured),
        body,
        notes=measured.notes,
        runs=[run],
        rules={IN_FORCE: run.settings["rules"]},
        lines=[f"result = {recipes.run_code(run)}"],
        own_title=title,
        metrics=metrics,
    )


def of_measurement(result: Measurement, title: str | None) -> Document:
    """The report on its run, with any metric that such a report would lack."""
    selection = selection_in(result)
    is_usual = all(name in USUAL for name in selection.metrics)
    return of_run(result.run, title, None if is_usual else selection)


def _leading(table: pd.DataFrame) -> list[Any]:
    """The first metric's largest change whatever its verdict, then others that differ."""
    first = table[table.metric == table.metric.iloc[0]]
    first = first[first.verdict == overall(first.verdict)]
    lead = first.loc[[first.estimate.abs().round(12).idxmax()]]
    others = headline_order(table[table.metric != table.metric.iloc[0]])
    return [*lead.index, *others.index][:MOST_FINDINGS]


def _asks(metric: str) -> str:
    return f"Is there a change in the {words.label(metric)}?"


def _change_findings(table: pd.DataFrame, where: Callable[[Any], str]) -> dict[str, Judgement]:
    found = {}
    for at in _leading(table):
        (row,) = rows_of(table.loc[[at]])
        text = sentence(where(at) + moved(row))
        if row.verdict == "undecided":
            text = f"{text[:-1]}, {MAY_BE_CHANCE}. {what_settles(row)}"
        found[_asks(row.metric)] = Judgement(text, row.verdict)
    return found


def of_comparison(result: Comparison, title: str | None) -> Document:
    """What differs between two runs."""
    runs = {"a": result.a, "b": result.b}
    played = {"a": result.a} if isinstance(result, Rescoring) else runs
    blocks: list[Block] = [Text(result.finding), chart(result.plot)]
    blocks += [Table("differences", result.table, readable(result))]
    body = [Chapter("What changes", blocks)]
    for name, run in runs.items():
        measured = measure(run)
        figures = Table(f"run_{name}", measured.table, readable(measured), charted=True)
        start = [block for chapter in chapters.start_position(run) for block in chapter.blocks]
        blocks = [*start, Text(measured.finding), chart(measured.plot), figures]
        body.append(Chapter(f"Run {name}", blocks))
    return assembled(
        f"Two runs of {result.a.settings['game']} compared",
        result.notes[0],
        _change_findings(result.table, lambda _at: condition(result.a, result.b) or "in run b, "),
        body,
        notes=result.notes[1:],
        runs=list(runs.values()),
        rules={name: run.settings["rules"] for name, run in runs.items()},
        lines=[
            *(f"{name} = {recipes.run_code(run)}" for name, run in played.items()),
            f"result = {call_of(result)}",
        ],
        own_title=title,
    )


def of_sweep(result: Sweep, title: str | None) -> Document:
    """How some options' values change the game."""
    table, names = result.table, result.options
    tested = tested_rows(result)
    tested = tested.assign(
        a=tested.estimate - tested.difference,
        b=tested.estimate,
        estimate=tested.difference,
        low=tested.difference_low,
        high=tested.difference_high,
    )
    blocks: list[Block] = [Text(result.finding), chart(result.plot)]
    findings = {"What changes?": Judgement(result.finding, "undecided")}
    if len(tested):
        findings = _change_findings(
            tested,
            lambda at: f"with {variant_words(result, table.loc[at])}, ",
        )
        if found := findings.get(wins := _asks("win_share")):
            findings[wins] = found._replace(text=found.text + scope_of(result))
        for row in rows_of(tested.loc[_leading(tested)]):
            rows = f"{row.metric}.{row.by}" + (f".{row.of}" if len(names) > 1 else "")
            is_fair = "players" not in names or row.metric != "win_share"
            if is_fair and (len(names) < 3 or is_listed(result)):
                blocks.append(chart(partial(result.plot, rows, difference=True)))
    blocks += [Table("sweep", table, readable(result))]
    return assembled(
        f"A sweep of {listed([option_words(result, name) for name in names])}",
        f"{about(result.baseline, seats='players' not in names)} for each of "
        f"{counted(len(result.runs), 'variant')}",
        findings,
        [Chapter("What changes", blocks)],
        notes=result.notes,
        runs=list(result.runs.values()),
        rules={"baseline": result.baseline.settings["rules"]},
        lines=[f"result = {call_of(result)}"],
        own_title=title,
    )


def of_tournament(result: Tournament, title: str | None) -> Document:
    """Which bot is strongest."""
    runs = list(result.runs.values())
    return assembled(
        f"A tournament of {runs[0].settings['game']}",
        f"{counted(len(result.matrix), 'bot')}, {counted(len(runs[0]), 'game')} a match",
        {"Does one bot beat all others?": chapters.tournament_finding(result)},
        [Chapter("Standings", chapters.tournament_blocks(result))],
        notes=result.notes,
        runs=runs,
        rules={IN_FORCE: runs[0].settings["rules"]},
        lines=[f"result = {call_of(result)}"],
        own_title=title,
    )


def of_study(result: Study, title: str | None) -> Document:
    """A study's sections."""
    runs = list(result.runs.values())
    return assembled(
        result.question,
        f"A study of {runs[0].settings['game']}",
        gist_of(result),
        [Chapter("The evidence", chapters.study_blocks(result, "study"))],
        notes=result.notes,
        runs=runs,
        rules={IN_FORCE: rules_of(result)},
        lines=[f"result = {call_of(result)}"],
        own_title=title,
    )
