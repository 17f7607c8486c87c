"""Evidence that is played out from single decisions, as far as a report has time for it."""

from functools import partial
from typing import Any

from gemsim.analysis import review as reviews
from gemsim.analysis.results import readable
from gemsim.errors import GemsimError
from gemsim.reports.chapters import chart
from gemsim.reports.document import Block, Chapter, Table, Text
from gemsim.reports.move_values import review_blocks
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.studies import component_values, components
from gemsim.studies.study import sections_of

OVERRUN = 3  # A chapter is left out if its smallest form would take so many times its seconds.
FEWEST_GAMES, MOST_GAMES = 60, 2_000  # With fewer, the values of components say nothing.
WORTH_IS_NO_FAULT = (
    "Components are meant to differ. One is a problem only if it is nearly always or nearly never "
    "the right pick, which the diagnosis checks."
)


def _left_out(title: str, function: str) -> list[Chapter]:
    note = f"This takes too long for a report of this size. Call gemsim.{function} to get it."
    return [Chapter(title, [Text(note, "note")], is_folded=True)]


def of_components(
    job: Job, bots: list[Any], seconds: float, settings: dict[str, Any]
) -> list[Chapter]:
    """What each card, colour or space is worth. Nothing if players never choose between two."""
    title, games = "Components", int(seconds / component_values.seconds_per_game(job))
    if OVERRUN * games < FEWEST_GAMES:
        return _left_out(title, "studies.components")
    size: dict[str, Any] = {
        "players": job.players,
        "games": max(FEWEST_GAMES, min(MOST_GAMES, games)),
    }
    try:
        study = components(job.ruleset.spec.name, bots=bots, check_bot=False, **size | settings)
    except GemsimError:  # It has no components. The diagnosis has met any other fault first.
        return []
    blocks: list[Block] = [
        Text(f"{study.finding} {WORTH_IS_NO_FAULT}"),
        chart(partial(study.plot, "components"), for_phones=True),
        Table("components", study.tables["components"], readable(study), charted=True),
    ]
    sections = sections_of(study)
    if "board" in sections:
        blocks += [chart(partial(study.plot, "board")), Text(sections["board"].finding)]
    return [
        Chapter(
            title, [*blocks, Text(" ".join([study.findings["strengths"], *study.notes]), "note")]
        )
    ]


def of_first_game(job: Job, run: Run, seconds: float, settings: dict[str, Any]) -> list[Chapter]:
    """How the run's first game was won and lost."""
    title = "A game reviewed"
    try:
        game = run.replay(0)
    except GemsimError as error:
        return [Chapter(title, [Text(f"It cannot be shown. {error}", "note")])]
    if not 0 < (moves := len(game.history)) <= reviews.MOST_MOVES:
        return []
    games = int(seconds / (reviews.BRANCHES_PER_MOVE * moves * job.seconds_per_game() / 2))
    if OVERRUN * games < reviews.FEWEST_USUAL:
        return _left_out(title, "review")
    bot: Any = job.lineup.bots[0]
    result: Any = reviews.review(
        game,
        games=max(reviews.FEWEST_USUAL, min(reviews.USUAL_SAMPLES, games)),
        bot=bot,
        **{name: settings[name] for name in ("seed", "n_jobs", "progress")},
    )
    opening = Text(f"This is the first game that was played. {result.finding}")
    return [Chapter(title, [opening, *review_blocks(result), Text(" ".join(result.notes), "note")])]
