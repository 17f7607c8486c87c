"""The reports on a diagnosis, and on two of them side by side."""

from dataclasses import replace

from gemsim.analysis.results import call_of, readable
from gemsim.core.labels import changes_in_words
from gemsim.core.options import all_values
from gemsim.reports import verdict
from gemsim.reports.chapters import chart
from gemsim.reports.document import Block, Card, Chapter, Document, Table
from gemsim.reports.subjects import IN_FORCE, assembled
from gemsim.stats.verdicts import Judgement
from gemsim.studies.diagnosis.result import Diagnosis, examinations_of
from gemsim.studies.diagnosis.versions import BETTER, WORSE, Versions
from gemsim.support.text import counted


def of_diagnosis(result: Diagnosis, title: str | None) -> Document:
    """Its verdict and its evidence. No more games are played."""
    runs = list(result.runs.values())
    document = assembled(
        f"A diagnosis of {runs[0].settings['game']}",
        f"As the bot {runs[0].settings['bots'][0]} plays it.",
        verdict.answers(result),
        verdict.evidence(result),
        notes=result.notes,
        runs=runs,
        rules={IN_FORCE: runs[0].settings["rules"]},
        lines=[f"result = {call_of(result)}"],
        own_title=title,
    )
    return replace(document, front=verdict.front(result), cautions=result.cautions)


def _edits(old: Diagnosis, new: Diagnosis) -> str:
    """The options that both versions have, and that differ."""
    first, second = (examinations_of(each)[0].job.ruleset.options for each in (old, new))
    before, after = all_values(first), all_values(second)
    shared = {name: value for name, value in before.items() if name in after}
    changes = changes_in_words(shared, after, type(second))
    return f" It changes {changes}." if changes else ""


def of_versions(result: Versions, title: str | None) -> Document:
    """What got better and what got worse, and then what is still wrong with the new version."""
    old, new = result.diagnoses
    changes, first = result.table.change.tolist(), next(iter(new.runs.values()))
    findings = {
        f"Did anything get {change}?": Judgement(
            text, "differs" if change in changes else "undecided"
        )
        for change, text in result.findings.items()
    }
    blocks: list[Block] = [
        chart(result.plot, for_phones=True),
        Table("versions", result.table, readable(result)),
    ]
    document = assembled(
        f"Two versions of {first.settings['game']}",
        f"As the bot {first.settings['bots'][0]} plays the new one.{_edits(old, new)}",
        findings,
        [Chapter("What changes", blocks), *verdict.evidence(new)],
        notes=result.notes,
        runs=[*new.runs.values(), *old.runs.values()],
        rules={
            "old": next(iter(old.runs.values())).settings["rules"],
            "new": first.settings["rules"],
        },
        lines=[f"old = {call_of(old)}", f"new = {call_of(new)}", "result = old.compare(new)"],
        own_title=title,
    )
    cards = [
        Card(change, change.capitalize(), result.findings[change])
        for change in (WORSE, BETTER)
        if change in changes
    ]
    better, worse = (changes.count(change) for change in (BETTER, WORSE))
    line = (
        f"In the new version, {counted(better, 'figure') if better else 'nothing'} got clearly "
        f"better, and {f'{worse:,}' if worse else 'nothing'} got clearly worse."
    )
    front = verdict.front(new)
    front = replace(front, verdict=line, cards=[*cards, *front.cards])
    return replace(document, front=front, cautions=[*dict.fromkeys(new.cautions + old.cautions)])
