"""The full report on a game: what is played for it, and how it is laid out."""

from dataclasses import replace
from typing import Any, NamedTuple

from gemsim.analysis import recipes
from gemsim.analysis.measure import measure
from gemsim.bots.base import Bot
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.learner import Learner
from gemsim.bots.lineup import as_bot, default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import ruleset_of
from gemsim.errors import GemsimError
from gemsim.experiments.tournament import tournament
from gemsim.reports import chapters
from gemsim.reports.appendix import appendix, changed_rules
from gemsim.reports.document import Chapter, Document, Text
from gemsim.reports.happenings import happenings
from gemsim.reports.subjects import IN_FORCE
from gemsim.runs.job import MAX_GAMES, Job
from gemsim.runs.run import store_of
from gemsim.runs.simulate import simulate
from gemsim.studies import bot_strength, luck_and_skill, seat_advantage
from gemsim.studies.own import own_study
from gemsim.studies.plan import QUICK
from gemsim.studies.sections import agreement, dissent
from gemsim.studies.study import gist_of, sections_of
from gemsim.support.checks import one_or_several, whole
from gemsim.support.text import counted

SECONDS = 6  # Of one core, for the main run.
MOST_GAMES, FEWEST_GAMES = 20_000, 60
SMALL = 2_000  # A report that is asked for fewer games than this gets quick studies.


class Survey(NamedTuple):
    """The arguments of `report` that decide which games are played."""

    bots: Any
    players: int | None
    games: int | None
    seed: int
    preset: str
    rules: RulesLike
    quick: bool


def _rivals(entrants: list[Bot], job: Job) -> list[Any]:
    """The main bot and the game's styles, then plain bots until a table can be filled."""
    if (
        default_bot(job.ruleset) == Learner.kind
    ):  # To beat random play is no sign of a dominant strategy.
        return [bot for bot in entrants if bot.kind != "random"]
    styles = [Heuristic(style=name) for name in job.ruleset.spec.strategy.styles]
    plain = [] if styles else [as_bot(name, job.ruleset) for name in ("greedy", "random")]
    return list(dict.fromkeys([entrants[0], Heuristic(), *styles, *plain]))


def of_game(
    game: str,
    survey: Survey,
    title: str | None,
    *,
    metrics: Any,
    n_jobs: int | None,
    progress: bool,
) -> Document:
    """Play a game's self-play run, its studies and a tournament of its styles."""
    bots, players, games, seed, preset, rules, quick = survey
    spelled = recipes.spelled_out(game, preset, ruleset_of(game, preset, rules).options.to_dict())
    listed = one_or_several(default_bot(ruleset_of(game, preset, rules)) if bots is None else bots)
    if not listed:
        raise GemsimError("bots is empty. Give the main bot, and others to check it against.")
    job = Job.of(game, bots=listed[0], players=players, games=1, seed=seed, **spelled)
    entrants: list[Any] = list(dict.fromkeys(as_bot(bot, job.ruleset) for bot in listed))
    main, count = entrants[0], job.players
    usual = round(min(MOST_GAMES, SECONDS / job.seconds_per_game()), -2) // (QUICK if quick else 1)
    size = (
        max(FEWEST_GAMES, int(usual))
        if games is None
        else whole("games", games, FEWEST_GAMES, MAX_GAMES)
    )
    quick = quick or (games is not None and games < SMALL)
    shared: dict[str, Any] = {"seed": seed, "n_jobs": n_jobs, "progress": progress, **spelled}

    run = simulate(game, main, players=count, games=size, **shared)
    measured, runs = measure(run), [run]
    findings = chapters.run_findings(measured)
    body = [chapters.winners(measured), chapters.sources(measured), chapters.closeness(measured)]
    body += happenings(run, metrics)
    has_rivals = not store_of(run).is_cooperative
    if count > 1 and has_rivals and store_of(run).has_equal_sides:
        counts = count if store_of(run).teams else None  # Other counts may have uneven teams.
        seats = seat_advantage(
            game,
            players=counts,
            bots=entrants,
            games=max(FEWEST_GAMES, size // 2),
            check_bot=False,
            **shared,
        )
        body[0].blocks.extend(
            [Text("At every player count", "heading"), *chapters.study_blocks(seats, "seats")]
        )
        runs += seats.runs.values()
        both = sections_of(seats)["strengths"]
        both = replace(both, table=both.table[both.table.players == count])
        found = findings[chapters.SEATS]
        doubt = dissent(agreement(both, both.rows()[0].bot, "seat advantage"))
        findings[chapters.SEATS] = found._replace(text=found.text + doubt)

    checked = {} if bots is None else {"bots": entrants}
    if study := own_study(game, players=count, quick=quick, **checked, **shared):
        findings |= gist_of(study)
        body.append(Chapter(study.question, chapters.study_blocks(study, "study")))
        runs += study.runs.values()

    fewest = job.ruleset.spec.players[0]
    needed = len(job.ruleset.teams(fewest) or range(fewest))
    if has_rivals and len(rivals := _rivals(entrants, job)) >= max(2, needed):
        contest = tournament(
            game, rivals, games=max(FEWEST_GAMES, size // 5), log_moves=False, **shared
        )
        findings["Does one way of playing beat all others?"] = chapters.tournament_finding(contest)
        size_note = Text(f"Each match has {counted(fewest, 'player')}.", "note")
        scope = [size_note] if fewest != count else []
        body.append(Chapter("Strategies", [*chapters.tournament_blocks(contest), *scope]))
        runs += contest.runs.values()

    if has_rivals and store_of(run).teams is None:  # The study sets one player against the rest.
        luck = luck_and_skill(game, players=count, quick=quick, check_bot=False, **shared)
        findings |= gist_of(luck)
        body.append(Chapter("Luck against skill", chapters.study_blocks(luck, "luck")))
        runs += luck.runs.values()
    cautions = measured.cautions
    if job.ruleset.spec.strategy.weights_file is None:
        strength = bot_strength(game, main, players=count, quick=quick, **shared)
        findings |= gist_of(strength)
        body.append(Chapter("How good is the bot?", chapters.study_blocks(strength, "bot")))
        cautions = list(dict.fromkeys([*cautions, *strength.cautions]))
    body.append(chapters.notable_game(run))

    given = {"title": title, **survey._asdict(), "preset": None, "rules": None}  # See `spelled`.
    given["metrics"] = metrics
    arguments = {name: v for name, v in given.items() if v is not None and v is not False}
    code = recipes.script(runs, recipes.call("report", game, "report.html", **arguments, **spelled))
    body.append(appendix(runs, {IN_FORCE: run.settings["rules"]}, code))
    opening = changed_rules(game, run.settings["rules"]) or job.ruleset.spec.summary
    seated = f"with {counted(count, 'player')}, " if count > 1 else ""
    subtitle = (
        f"{opening} Mainly {seated}as the bot {main.name} plays "
        f"it, from {counted(sum(map(len, runs)), 'game')} in all."
    )
    return Document(
        f"The balance of {game}",
        subtitle.strip(),
        findings,
        body,
        code,
        measured.notes[1:],
        cautions,
    )
