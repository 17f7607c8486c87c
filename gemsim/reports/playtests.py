"""A report's chapter on playtests, and the report that has only that chapter."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from gemsim.analysis import recipes
from gemsim.analysis.playtests.headings import POINTS
from gemsim.analysis.playtests.playtests import playtests
from gemsim.analysis.playtests.result import Playtests
from gemsim.analysis.playtests.sentences import FITTED, skill_of
from gemsim.analysis.results import call_of, readable, rows_of
from gemsim.errors import GemsimError
from gemsim.reports.chapters import chart
from gemsim.reports.document import Block, Chapter, Document, Table, Text
from gemsim.runs.run import Run
from gemsim.stats.verdicts import Judgement, overall
from gemsim.support.text import counted

TITLE = "Playtests"
QUESTION = "Do your testers play differently from the default bot?"
MOST_PRINTED = 100  # Rows of the sheet. A PDF leaves out a longer one.
_PATH = "'report.html'"


def read_for(subject: object, given: Any, played: dict[str, Any]) -> Playtests | None:
    """A report's playtests. A sheet is read under the report's rules, which `played` has."""
    game = subject if isinstance(subject, str) else None
    if isinstance(subject, Run):
        game = subject.settings["game"]
        played = played | {name: subject.settings[name] for name in ("preset", "rules")}
    if isinstance(given, Playtests) and game not in (None, given.game):
        raise GemsimError(f"These are playtests of {given.game}, and the report is on {game}.")
    if given is None or isinstance(given, Playtests):
        return given
    if game is None:
        raise GemsimError("For this report, give playtests=gemsim.playtests(source, game).")
    return playtests(given, game, **played)


def _chapter(tests: Playtests) -> Chapter:
    skills = [
        (row.group, row.basis, skill_of(row) if row.fits else "no skill fits")
        for row in rows_of(tests.skills)
    ]
    skills_text = pd.DataFrame(skills, columns=["who", "fitted to", "skill (interval)"])
    games_text = tests.games.loc[:, ~tests.games.columns.str.startswith(POINTS)].map(
        lambda cell: f"{cell:g}" if isinstance(cell, float) else cell, "ignore"
    )
    if "seat" in tests.games:
        games_text["seat"] = tests.games.seat.map(lambda seat: f"Player {seat + 1:.0f}", "ignore")
    blocks: list[Block] = [
        chart(tests.plot, for_phones=True),
        Table("testers_figures", tests.table, readable(tests)),
        chart(partial(tests.plot, "scores"), for_phones=True),
        chart(partial(tests.plot, "skills"), for_phones=True),
        Table("testers_skills", tests.skills, skills_text, charted=True),
    ]
    if tests.cautions:
        blocks += [Text("What these games cannot show", "heading"), Text(" ".join(tests.cautions))]
    blocks.append(Text(" ".join(tests.notes), "note"))
    is_printed = len(games_text) <= MOST_PRINTED
    if is_printed:
        blocks.append(Text("The games as they were read", "heading"))
    blocks.append(Table("testers_games", tests.games, games_text, charted=not is_printed))
    return Chapter(TITLE, blocks)


def _finding(tests: Playtests) -> dict[str, Judgement]:
    verdicts = tests.table.verdict[tests.table.bot != FITTED]
    return {QUESTION: Judgement(tests.finding, overall(verdicts))}


def add_playtests(document: Document, tests: Playtests) -> None:
    """Put the chapter before the background, and its call into the code of the report."""
    before, path, after = document.code.rpartition(_PATH)
    code = f"{before}{path}, playtests={call_of(tests)}{after}" if path else document.code
    old, new = Text(document.code, "code"), Text(code, "code")
    chapters = [
        replace(chapter, blocks=[new if block == old else block for block in chapter.blocks])
        for chapter in document.chapters
    ]
    folded = (at for at, chapter in enumerate(chapters) if chapter.is_folded)
    chapter = _chapter(tests)
    if document.front is not None:  # Such a report does not open with its findings.
        chapter = replace(chapter, blocks=[Text(tests.finding), *chapter.blocks])
        scores, stop, _ = tests.finding.partition(". ")
        document.front.rest[TITLE] = scores + stop.strip()
    chapters.insert(next(folded, len(chapters) - 1), chapter)
    document.chapters, document.code = chapters, code
    document.findings |= _finding(tests)


def of_playtests(tests: Playtests, title: str | None) -> Document:
    """Playtests on their own."""
    named = {} if title is None else {"title": title}
    last = recipes.call("report", recipes.Name("tests"), "report.html", **named)
    code = recipes.script_of(tests.game, (), f"tests = {call_of(tests)}", last)
    made: list[Block] = [Text("The code that reproduces it", "heading"), Text(code, "code")]
    return Document(
        f"Playtests of {tests.game}",
        f"{counted(tests.table.games.max(), 'game')}, beside bots at the same tables",
        _finding(tests),
        [_chapter(tests), Chapter("How this was made", made)],
        code,
        [],
        [],
    )
