"""What a diagnosis says in a report: its first screen, its answers and its evidence."""

from functools import partial

import pandas as pd

from gemsim.analysis.results import readable
from gemsim.errors import GemsimError
from gemsim.play.game import rewound
from gemsim.play.pictures import picture
from gemsim.reports.bonus import bonus_answer
from gemsim.reports.chapters import SEATS, chart
from gemsim.reports.document import Block, Card, Chapter, Figure, Front, Items, Table, Text
from gemsim.runs.run import Run
from gemsim.stats.verdicts import Judgement
from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.limits import CHECKS
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, UNCLEAR, Reading
from gemsim.studies.diagnosis.result import (
    Diagnosis,
    doubts_of,
    examinations_of,
    fixes_of,
    grid_of,
    problems_of,
    the_rest,
)
from gemsim.support.text import capital, listed, number_word, sentence, with_players

MOST_CARDS = 6  # So many fit on a PDF's first page.
VERDICTS = {PROBLEM: "differs", UNCLEAR: "undecided", FINE: "negligible"}
QUESTIONS = {
    "endless": "Do some games never end?",
    "seat": SEATS,
    "strong": "Is a component too strong?",
    "weak": "Is a component too weak?",
    "runaway": "Does a player who falls behind stay behind?",
    "ties": "Are too many games tied?",
    "skill": "Does skill matter too little?",
    "unreached": "Are some points out of reach?",
    "winnable": "Is the game too easy or too hard?",
}


def board(run: Run) -> Figure | None:
    """The middle of a run's first game, if it can be replayed."""
    try:
        game = run.replay(0)
    except GemsimError:
        return None
    return Figure(partial(picture, rewound(game, 2 * len(game.history) // 3)))


def _readings(diagnosis: Diagnosis) -> list[Reading]:
    """The worst first."""
    readings = (reading for each in examinations_of(diagnosis) for reading in each.readings)
    return sorted(readings, key=lambda reading: reading.rank)


def front(diagnosis: Diagnosis) -> Front:
    """The verdict, the problems with their fixes, and briefly all the rest."""
    problems, rest = problems_of(diagnosis), dict[str, str]()
    if more := problems[MOST_CARDS:]:
        rest["More problems"] = f"The evidence has {number_word(len(more))} more."
    rest |= {question: found.text for question, found in bonus_answer(diagnosis).items()}
    grid = grid_of(diagnosis)
    grid.columns = pd.Index(["Players", *map(str, diagnosis.runs)])
    return Front(
        board(next(iter(diagnosis.runs.values()))),
        diagnosis.finding,
        [
            Card(PROBLEM, each.title, each.text, each.remedy, each.remedy_label)
            for each in problems[:MOST_CARDS]
        ],
        rest | the_rest(diagnosis),
        Table("player_counts", grid, grid) if len(diagnosis.runs) > 1 else None,
    )


def answers(diagnosis: Diagnosis) -> dict[str, Judgement]:
    """A question for each check that was made, the worst first. `differs` means a problem."""
    readings, found = _readings(diagnosis), {}
    names_players = len(diagnosis.runs) > 1
    for worst in readings:
        if (question := QUESTIONS[worst.check]) in found:
            continue
        own = [
            f"{topic.text} {topic.remedy}".strip()
            for topic in (problems_of if worst.grade == PROBLEM else doubts_of)(diagnosis)
            if topic.worst.check == worst.check
        ]
        opening = with_players([worst.players]) if names_players else ""
        texts = own or [sentence(sentences.statement(worst), opening)]
        text = " ".join([f"{worst.grade.capitalize()}.", *texts])
        found[question] = Judgement(text, VERDICTS[worst.grade])
    return found | bonus_answer(diagnosis)


def _fixes(diagnosis: Diagnosis) -> list[Block]:
    """Each fix as the argument that tries it."""
    fixed = [
        (capital(each.headline), change.rules)
        for each, change in fixes_of(diagnosis)
        if each.fix and each.fix.is_advised
    ]
    table = diagnosis.fixes.assign(
        rules=diagnosis.fixes.rules.map(repr), side_effects=diagnosis.fixes.side_effects.map(listed)
    )
    text = pd.DataFrame(
        [(title, f"rules={rules!r}") for title, rules in fixed],
        columns=["problem", "to try its fix"],
    )
    note = "Each fix was tried alone, and only at the player count where its problem is worst."
    if not fixed:
        return [Table("fixes", table, text, charted=True)] if len(table) else []
    return [Text("The fixes", "heading"), Text(note), Table("fixes", table, text)]


def evidence(diagnosis: Diagnosis) -> list[Chapter]:
    """The figures against their limits, and those limits in words."""
    problems = problems_of(diagnosis)
    blocks: list[Block] = [
        chart(diagnosis.plot, for_phones=True),
        Table("diagnosis", diagnosis.table, readable(diagnosis), charted=True),
    ]
    if more := problems[MOST_CARDS:]:
        said = [f"{each.title}. {each.text} {each.remedy}".strip() for each in more]
        blocks += [Text("More problems", "heading"), Items(said)]
    limits = [f"{capital(CHECKS[check].topic)}: {text}" for check, text in diagnosis.limits.items()]
    how = (
        "A figure is a problem if its whole interval is past a limit, fine if none of it is, and "
        "otherwise unclear. The limits are conventions. Set your own with limits= or --limit."
    )
    return [
        Chapter("The evidence", [*blocks, *_fixes(diagnosis)]),
        Chapter("What counts as a problem", [Text(how), Items(limits)]),
    ]
