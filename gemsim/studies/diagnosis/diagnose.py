"""`diagnose`: every check at every player count, and a fix for each problem."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from typing import Any

from gemsim.analysis.recipes import recorded
from gemsim.bots.lineup import default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.gauge import gauged
from gemsim.runs.job import Job
from gemsim.studies.diagnosis.examination import Examiner
from gemsim.studies.diagnosis.findings import Finding, findings_of
from gemsim.studies.diagnosis.fixes import Workshop
from gemsim.studies.diagnosis.limits import Limits
from gemsim.studies.diagnosis.readings import PROBLEM
from gemsim.studies.diagnosis.result import Diagnosis
from gemsim.studies.diagnosis.topics import topics_of
from gemsim.studies.plan import QUICK, StudyPlan
from gemsim.support.checks import flag, one_or_several
from gemsim.support.text import as_percent, counted

# Of one core and by the bots' rough costs: for a check that stays unclear, for a stronger bot's
# opinion at one player count, and for the trials of the first fix. Later fixes get less.
SECONDS, OPINION_SECONDS, FIX_SECONDS = 12, 10, 75
MOST_GAMES, FEWEST_CHECKED, FEWEST_QUICK = 24_000, 1_200, 200  # What one check may have.
MOST_FIXED = 6
FEWEST_TRIALS = 3  # For the worst problem: a step, a longer one, and one between them.
STRONGER = "expert"


@recorded("diagnose")
def diagnose(
    game: GameLike,
    players: int | Sequence[int] | None = None,
    limits: Mapping[str, Any] | None = None,
    fix: bool = True,
    *,
    bots: BotsLike | None = None,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    check_bot: bool = True,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Diagnosis:
    """Find what is wrong with a game, worst first, and the smallest change that mends each problem.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        players: One player count or several. By default, all that the game allows.
        limits: Your own limits for some checks, such as `{"seat": 0.2, "winnable": (0.3, 0.7)}`.
        fix: Whether to look for fixes, which takes most of the time.
        bots: The main bot, then any whose opinion of each problem is asked. By default the game's
            own bot is checked by `expert`.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The most games for one check at one player count. It stops sooner once it is clear.
        quick: True plays fewer games, so more stays unclear.
        check_bot: Whether, in your own game, to warn of a weak bot as `studies.bot_strength` does.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Diagnosis`, with every figure in `table` and the changes to try in `fixes`.

    Examples:
        >>> import gemsim
        >>> result = gemsim.diagnose("gems", players=4, games=2_000, fix=False, progress=False)
        >>> result.table.loc[0, ["check", "of", "grade"]].tolist()
        ['seat', '3', 'problem']
    """
    execution, allowed, fix = Execution.of(n_jobs, progress), Limits.of(limits), flag("fix", fix)
    job = Job.of(game, seed=seed, preset=preset, rules=rules)
    named = one_or_several(default_bot(job.ruleset) if bots is None else bots)
    plan = StudyPlan(job, [*named, STRONGER] if len(named) == 1 else named, level, execution)
    main, *others = plan.bots.values()
    if len(named) == 1 and main.kind in (STRONGER, "search"):
        others = []  # No bot is stronger.
    size = None if games is None else plan.sample_size(games, quick, MOST_GAMES)
    quick, counts = flag("quick", quick), plan.player_counts(players)
    haste, unasked = QUICK if quick else 1, set()
    with ExitStack() as stack:
        stack.enter_context(job.with_bots(main).using_spare_core(execution.n_jobs, others))
        jobs = [_sized(job.with_bots(main, players=n), size, quick, execution) for n in counts]
        bar = stack.enter_context(execution.bar(0, f"diagnosing {plan.game}"))
        examiner = Examiner(allowed, plan.level, execution, bar)
        found = {each.players: examiner.examine(each) for each in jobs}
        for examination in found.values():
            for bot in others:
                if not examiner.with_opinion(examination, bot, OPINION_SECONDS / haste):
                    unasked.add(bot.name)
        readings = (reading for each in found.values() for reading in each.readings)
        findings = findings_of(readings, names_players=len(job.ruleset.spec.players) > 1)
        problems = [finding for finding in findings if finding.worst.grade == PROBLEM]
        unfixed = _beyond_fixing(problems)
        for rank, finding in enumerate(each for each in problems if fix and each not in unfixed):
            examination, seconds = found[finding.worst.players], FIX_SECONDS / haste / (1 + rank)
            readings_to_mend, fewest = finding.at_worst_count, 0 if rank else FEWEST_TRIALS
            finding.fix = Workshop(examiner, examination, readings_to_mend, seconds, fewest).fix()

    notes = [
        f"From {counted(examiner.games, 'game')}, mainly of the bot {main.name}. The risk that "
        f"unusual deals gave a check the wrong grade is at most {as_percent(1 - plan.level)}."
    ]
    for bot in others if problems else ():
        asked = "was too slow to check" if bot.name in unasked else "has checked"
        notes.append(f"Another bot, {bot.name}, {asked} every problem.")
    if not job.ruleset.declares_sources:
        notes.append("A way to score that never came up is listed only if the code spells it out.")
    if fix and unfixed:
        notes.append("There was no time to seek fixes for the least of the problems.")
    result = Diagnosis(list(found.values()), findings, allowed, notes)
    is_own = not job.ruleset.spec.strategy.is_tuned
    if flag("check_bot", check_bot) and is_own and not found[jobs[0].players].is_stalled:
        result.cautions += plan.check_main(jobs[0].players, jobs[0].games).warnings
    return result


def _beyond_fixing(problems: list[Finding]) -> list[Finding]:
    """Each topic's worst finding gets its turn first. The seats are always mended."""
    topics = [topic.findings for topic in topics_of(problems) if topic.worst.check != "seat"]
    in_turn = [finding for turn in zip_longest(*topics) for finding in turn if finding]
    return in_turn[MOST_FIXED:]


def _sized(job: Job, games: int | None, quick: bool, execution: Execution) -> Job:
    """A job that is ready to play, with the most games that one of its checks gets."""
    job.prepare(execution.n_jobs, execution.progress)
    job = gauged(job, execution)
    usual = max(FEWEST_CHECKED, min(MOST_GAMES, int(SECONDS / job.seconds_per_game())))
    return job.with_games(games or (max(FEWEST_QUICK, usual // QUICK) if quick else usual))
