"""The full report on a game: what is played for it, and how it is laid out."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gemsim.analysis import recipes
from gemsim.analysis.measure import measure
from gemsim.bots.lineup import as_bot, default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import BUILT_IN, ruleset_of
from gemsim.errors import GemsimError
from gemsim.experiments.tournament import tournament
from gemsim.reports import chapters, close_ups, verdict
from gemsim.reports.appendix import appendix, changed_rules
from gemsim.reports.document import Block, Chapter, Document, Table, Text
from gemsim.reports.happenings import happenings
from gemsim.reports.subjects import IN_FORCE
from gemsim.runs.execute import Execution
from gemsim.runs.gauge import gauged
from gemsim.runs.job import MAX_GAMES, Job
from gemsim.runs.run import Run, store_of
from gemsim.runs.simulate import simulate
from gemsim.stats.verdicts import Judgement
from gemsim.studies import bot_strength, luck_and_skill
from gemsim.studies.charts import section_chart
from gemsim.studies.diagnosis.diagnose import FEWEST_CHECKED, FEWEST_QUICK, diagnose
from gemsim.studies.diagnosis.limits import Limits
from gemsim.studies.own import own_study
from gemsim.studies.plan import BOTS, QUICK
from gemsim.studies.seating import turns_section
from gemsim.studies.study import Study, gist_of
from gemsim.support.checks import one_or_several, whole
from gemsim.support.meanwhile import meanwhile
from gemsim.support.text import counted, with_players
from gemsim.support.workers import worker_count

T = TypeVar("T")

SECONDS = 6  # Of one core, for the main run, and for the most games that one check gets.
QUICK_SECONDS = 0.5  # What a check may have even in a quick report.
MOST_GAMES, FEWEST_GAMES = 8_000, 60
SMALL = 2_000  # A report that is asked for fewer games than this gets quick studies.
EVIDENCE_SECONDS = 6  # For the components, and again for the review.
MATCH_SHARE = 8  # The main run has so many times the games of a match between bots.
LEVEL = 0.95
CONTEST_NOTE = "This compares the bots, and says nothing of the game's strategies."


class Survey(NamedTuple):
    """The arguments of `report` that decide which games are played."""

    bots: Any
    players: int | None
    games: int | None
    seed: int
    preset: str
    rules: RulesLike
    quick: bool
    limits: Any


@dataclass
class _Background:
    """The studies behind a report's folded chapters, at one player count.

    Attributes:
        shared: The arguments that they all take.
        runs: All that they have played.
    """

    job: Job
    run: Run
    entrants: list[Any]
    shared: dict[str, Any]
    runs: list[Run] = field(default_factory=list)
    findings: dict[str, Judgement] = field(default_factory=dict)

    def of_study(self, study: Study | None, prefix: str, title: str = "") -> list[Chapter]:
        """A study's answer, and then its sections."""
        if study is None:
            return []
        self.runs += study.runs.values()
        self.findings |= gist_of(study)
        blocks = chapters.study_blocks(study, prefix)
        (gist,) = gist_of(study).values()
        if not gist.text.startswith(tuple(filter(None, study.findings.values()))):
            blocks.insert(0, Text(gist.text))
        return [Chapter(title or study.question, blocks)]

    def contest(self, games: int) -> list[Chapter]:
        """A tournament between the bots that were named, which is no finding about the game."""
        ruleset, fewest = self.job.ruleset, self.job.ruleset.spec.players[0]
        needed = len(ruleset.teams(fewest) or range(fewest))
        if store_of(self.run).is_cooperative or len(self.entrants) < max(2, needed):
            return []
        name = ruleset.spec.name
        contest = tournament(name, self.entrants, games=games, log_moves=False, **self.shared)
        self.runs += contest.runs.values()
        note = Text(f"{CONTEST_NOTE} Each match has {counted(fewest, 'player')}.")
        return [
            Chapter("The bots against each other", [note, *chapters.tournament_blocks(contest)])
        ]


def _turns(job: Job, runs: Mapping[int, Run]) -> list[Block]:
    """The diagnosis has judged the seats. Its games also show what differs between them."""
    with_rivals = {count: run for count, run in runs.items() if len(store_of(run).sides) > 1}
    if not with_rivals:
        return []
    section = turns_section(with_rivals, job.ruleset, LEVEL)
    return [
        Text("What differs between the seats", "heading"),
        Text(section.finding),
        chapters.chart(partial(section_chart, section, job.ruleset.spec.name, None)),
        Table("seats_turns", section.table, section.readable(), charted=True),
    ]


def _begun(
    work: Callable[[dict[str, Any]], T], settings: dict[str, Any], job: Job, bots: list[Any]
) -> AbstractContextManager[Callable[[], T]]:
    """Work that is done when asked for, or meanwhile where no code of a designer's would mind."""
    workers = worker_count(settings["n_jobs"])
    if workers == 1 or job.ruleset.spec.name not in BUILT_IN or any(b.runs_in_python for b in bots):
        return nullcontext(partial(work, settings))
    job.prepare(workers)  # Here, since an interrupt stops compiling only in the main thread.
    return meanwhile(partial(work, settings | {"n_jobs": workers, "progress": False}))


def of_game(
    game: str,
    survey: Survey,
    title: str | None,
    *,
    metrics: Any,
    n_jobs: int | None,
    progress: bool,
) -> Document:
    """Diagnose a game, gather the evidence, and play small studies for the background."""
    bots, players, games, seed, preset, rules, quick, limits = survey
    spelled = recipes.spelled_out(game, preset, ruleset_of(game, preset, rules).options.to_dict())
    listed = one_or_several(default_bot(ruleset_of(game, preset, rules)) if bots is None else bots)
    if not listed:
        raise GemsimError("bots is empty. Give the main bot, and others to check it against.")
    job = Job.of(game, bots=listed[0], players=players, games=1, seed=seed, **spelled)
    entrants: list[Any] = list(dict.fromkeys(as_bot(bot, job.ruleset) for bot in listed))
    games = None if games is None else whole("games", games, FEWEST_GAMES, MAX_GAMES)
    Limits.of(limits)  # What is refused is refused before any training.
    main, count, job = entrants[0], job.players, gauged(job, Execution.of(n_jobs, progress))
    usual = round(min(MOST_GAMES, SECONDS / job.seconds_per_game()), -2) // (QUICK if quick else 1)
    size = games or max(FEWEST_GAMES, int(usual))
    quick = quick or (games is not None and games < SMALL)
    shared: dict[str, Any] = {"seed": seed, "n_jobs": n_jobs, "progress": progress, **spelled}

    # Left to itself, a diagnosis would take several times as long as all the rest.
    cheap = min(SMALL, int(QUICK_SECONDS / job.seconds_per_game()))
    most = games or max(FEWEST_QUICK if quick else FEWEST_CHECKED, size, cheap)
    later = entrants[1:] or [as_bot(name, job.ruleset) for name in BOTS[1:]]
    seconds = min(EVIDENCE_SECONDS / (QUICK if quick else 1), 3 * size * job.seconds_per_game())
    checked = {} if bots is None else {"bots": entrants}

    def apart(settings: dict[str, Any]) -> tuple[list[Chapter], Study | None]:
        components = close_ups.of_components(job, entrants, seconds, settings)
        return components, own_study(game, players=count, quick=quick, **checked, **settings)

    def of_luck(settings: dict[str, Any]) -> Study:
        small: dict[str, Any] = {"budgets": [], "quick": True, "check_bot": False}
        return luck_and_skill(game, players=count, **small, **settings)

    with (
        job.using_spare_core(n_jobs, later),
        _begun(apart, shared, job, entrants) as finished,
        _begun(of_luck, shared, job, entrants) as finished_luck,
    ):
        diagnosis = diagnose(
            game, players, limits, bots=entrants, games=most, quick=quick, check_bot=False, **shared
        )
        run = diagnosis.runs[count]
        if len(run) < size or games not in (None, len(run)):  # A check stops once it is clear.
            run = simulate(game, main, players=count, games=size, **shared)
        review = close_ups.of_first_game(job, run, seconds, shared)
        components, study = finished()
        has_allies = store_of(run).is_cooperative or store_of(run).teams is not None
        luck = None if has_allies else finished_luck()  # It seats one against the rest.
    body = [*verdict.evidence(diagnosis), *(c for c in components + review if not c.is_folded)]
    measured, behind = measure(run), _Background(job, run, entrants, shared)
    folded = [chapters.winners(measured), chapters.sources(measured), chapters.closeness(measured)]
    folded[0].blocks.extend(_turns(job, diagnosis.runs | {count: run}))
    what_happens, *asked_for = happenings(run, metrics)
    folded += [what_happens, *behind.of_study(study, "study")]
    folded += behind.contest(max(FEWEST_GAMES, size // MATCH_SHARE))
    folded += behind.of_study(luck, "luck", "Luck against skill")
    cautions = [*diagnosis.cautions, *measured.cautions]
    if not job.ruleset.spec.strategy.is_tuned:
        strength = bot_strength(game, main, players=count, quick=quick, **shared)
        folded += behind.of_study(strength, "bot", "How good is the bot?")
        cautions += strength.cautions

    runs = [*(diagnosis.runs | {count: run}).values(), *behind.runs]
    given = {"title": title, **survey._asdict(), "preset": None, "rules": None}  # See `spelled`.
    given["metrics"] = metrics
    arguments = {name: v for name, v in given.items() if v is not None and v is not False}
    code = recipes.script(runs, recipes.call("report", game, "report.html", **arguments, **spelled))
    folded += [chapters.notable_game(run), *(c for c in components + review if c.is_folded)]
    folded += [appendix(runs, {IN_FORCE: run.settings["rules"]}, code)]
    scope = f'Unless they say otherwise, chapters after "The evidence" are {with_players([count])}.'
    return Document(
        f"The balance of {game}",
        changed_rules(game, run.settings["rules"]) or job.ruleset.spec.summary,
        verdict.answers(diagnosis) | behind.findings,
        [*body, *asked_for, *(replace(chapter, is_folded=True) for chapter in folded)],
        code,
        [*diagnosis.notes, *([scope] if len(diagnosis.runs) > 1 else []), *measured.notes[1:]],
        list(dict.fromkeys(cautions)),
        verdict.front(diagnosis),
    )
