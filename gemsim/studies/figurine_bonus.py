"""Is the figurine bonus of gems too strong?"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from gemsim.analysis.compare import Pair
from gemsim.analysis.metrics import Selection, bot_result, sample_metrics
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import FEWEST_DEALS, Key, sample
from gemsim.analysis.sources import where_from
from gemsim.core.options import RulesLike, checked_points
from gemsim.experiments.variants import listed_values
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.verdicts import Judgement
from gemsim.studies import figurine_figures as figures
from gemsim.studies.plan import BOTS, StudyPlan
from gemsim.studies.sections import (
    Section,
    agreement,
    extremes,
    from_fair,
    win_share,
)
from gemsim.studies.study import Study
from gemsim.support.checks import is_whole
from gemsim.support.text import capital, counted, with_players

GAMES = 2_400
BASE_SHARE = 4  # The rules in force get this many times the games, for the sections on them alone.
QUICK_VALUES = (0, 2, 5, 10)
SHARE = Key("points_share", "source", "figurine")
COMEBACK = Key("comeback", "game", "gems")
FIGURINES = {"figurine": "figurines"}
IGNORING = "ignores_figurines"


@recorded("studies.figurines", "gems")
def figurines(
    *,
    values: Iterable[int] | None = None,
    players: int | Sequence[int] | None = None,
    bots: BotsLike = BOTS,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Study:
    """Weigh the figurine bonus four ways: correlation, rescoring, play and restricted play.

    Args:
        values: The points to try, besides 0. By default they are 1 to 10, or a few of those if
            `quick`, and the value in force.
        players: One player count or several. The headline is about the first. By default every
            count is played, or the first and third if `quick`.
        bots: The main bot, then those that check its headline. Each plays against itself.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games for each value and player count.
        quick: True plays fewer games, for a rough answer in seconds.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Study`, with its answer in `finding` and each section's figures in `tables`.

    Examples:
        >>> import gemsim
        >>> study = gemsim.studies.figurines(values=[5], players=2, games=50, progress=False)
        >>> study.tables["share"].figurine_points.tolist()
        [0, 5]
    """
    job = Job.of("gems", seed=seed, preset=preset, rules=rules)
    plan = StudyPlan(job, bots, level, Execution.of(n_jobs, progress))
    size, counts = plan.sample_size(games, quick, GAMES), plan.player_counts(players)
    counts = counts[:3:2] if quick and players is None else counts
    now = plan.rules["figurine_points"]
    usual = set(QUICK_VALUES if quick else range(11))
    if is_whole(now):
        usual.add(now)
    given = usual if values is None else values
    tried = sorted(
        {0, *(checked_points("A value", value) for value in listed_values("values", given))}
    )
    main = plan.bots[plan.main]
    for count in counts:
        for name, bot in plan.bots.items():
            plan.add(("in force", name, count), bot, count, BASE_SHARE * size)
        ignoring = plan.restricted(IGNORING, count)
        plan.add(("ignoring in force", count), ignoring, count, BASE_SHARE * size, log_moves=False)
        plan.add(("baseline", count), main, count, size)
        for value in tried:
            changed = {"figurine_points": value}
            plan.add(("played", count, value), main, count, size, rules=changed)
            plan.add(
                ("ignoring", count, value), ignoring, count, size, rules=changed, log_moves=False
            )
    plan.play("figurines")

    sections = {
        **_played(plan, counts, tried),
        "owners": _owners(plan, counts, tried),
        "rescored": _rescored(plan, counts, tried),
        "ignoring": _ignoring(plan, counts, tried),
        "strengths": _strengths(plan, counts),
        **_when_and_who(plan, counts),
        "chains": _chains(plan, counts[0]),
    }
    gist = _headline(plan, counts[0], sections)
    finding = f"{gist.text} {sections['strengths'].finding}"
    return Study(
        "Is the figurine bonus too strong?",
        plan,
        sections,
        finding,
        "Do figurines matter for winning?",
        gist,
    )


def _played(plan: StudyPlan, counts: list[int], tried: list[int]) -> dict[str, Section]:
    selection, names = Selection.of(["points_share", "comeback"]), ("players", "figurine_points")
    sums = {
        (n, v): sample_metrics(plan.runs["played", n, v], selection) for n in counts for v in tried
    }
    base = {n: sample_metrics(plan.runs["baseline", n], selection) for n in counts}
    shares = {key: found[SHARE] for key, found in sums.items() if SHARE in found}
    share = Section.of_levels(
        "How much of the score is figurines?",
        "share of points",
        names,
        shares,
        plan.level,
        along="figurine_points",
    )
    pairs = {
        key: (base[key[0]][COMEBACK], found[COMEBACK])
        for key, found in sums.items()
        if COMEBACK in found and COMEBACK in base[key[0]]
    }
    comebacks = Section.of_changes(
        "Does another value change comebacks?",
        "change in comeback rate",
        names,
        pairs,
        plan.level,
        along="figurine_points",
    )
    value = max(tried, key=abs)
    earned = where_from(plan.runs["played", counts[0], value], plan.level, FIGURINES)
    return {
        "share": share.saying(f"{_with(counts[0], value)}, {earned}."),
        "comebacks": comebacks.saying(_of_comebacks(comebacks)),
    }


def _with(players: int, points: int | None = None) -> str:
    worth = "" if points is None else f" and figurines worth {counted(points, 'point')}"
    return capital(with_players([players])) + worth


def _of_comebacks(section: Section) -> str:
    if not (changes := section.rows(verdict="differs")):
        return "No value clearly changes how often a player comes back from last place."
    row = max(changes, key=lambda row: abs(row.estimate))
    size = counted(round(100 * abs(row.estimate)), "percentage point")
    return (
        f"{_with(row.players, row.figurine_points)}, the share of games with a comeback "
        f"{'rises' if row.estimate > 0 else 'falls'} by about {size}. That is the largest change "
        "from the rules in force."
    )


def _owners(plan: StudyPlan, counts: list[int], tried: list[int]) -> Section:
    pairs = {
        (count, value): from_fair(sums, 1 / count)
        for count in counts
        for value in tried
        for sums in sample(plan.runs["played", count, value], figures.owners).values()
    }
    names = ("players", "figurine_points")
    section = Section.of_changes(
        "How often does a figurine's owner win?",
        "owner's win share above fair",
        names,
        pairs,
        plan.level,
        along="figurine_points",
    )
    at_zero = section.rows(players=counts[0], figurine_points=0)
    if not at_zero:
        return section.saying("Too few figurines were won to tell.")
    finding = f"{_with(counts[0], 0)}, a figurine's owner {win_share(section, at_zero[0])}."
    if at_zero[0].verdict == "differs":
        finding += " So owners' wins do not show what a figurine is worth: a match banks cards too."
    return section.saying(finding)


def _rescored(plan: StudyPlan, counts: list[int], tried: list[int]) -> Section:
    found = {
        (count, key.by, int(key.of)): sums
        for count in counts
        for key, sums in sample(
            plan.runs["in force", plan.main, count], partial(figures.rescored, values=tried)
        ).items()
    }
    names = ("players", "how", "figurine_points")
    section = Section.of_levels(
        "Do the same games get other winners at another value?",
        "games whose winners change",
        names,
        found,
        plan.level,
        along="figurine_points",
        focus={"how": "at all"} if len(counts) > 2 else {},
    )
    touched, overturned = (
        section.say(players=counts[-1], how=how, figurine_points=0)
        for how in ("at all", "entirely")
    )
    return section.saying(
        f"{_with(counts[-1], 0)}, the winners of the same games change in {touched} of them. "
        f"In {overturned}, none of the old winners still wins."
    )


def _ignorer(plan: StudyPlan, label: tuple[Any, ...]) -> Pair:
    return from_fair(bot_result(plan.runs[label], IGNORING), 1 / label[1])


def _ignoring(plan: StudyPlan, counts: list[int], tried: list[int]) -> Section:
    pairs = {(n, v): _ignorer(plan, ("ignoring", n, v)) for n in counts for v in tried}
    names = ("players", "figurine_points")
    section = Section.of_changes(
        "What does a heuristic lose by ignoring figurines?",
        "its win share above fair",
        names,
        pairs,
        plan.level,
        along="figurine_points",
    )
    costly = [
        row for row in section.rows(players=counts[0]) if row.verdict == "differs" and row.high < 0
    ]
    if not costly:
        return section.saying(f"{_with(counts[0])}, ignoring them has no clear cost at any value.")
    return section.saying(
        f"{_with(counts[0], costly[0].figurine_points)}, a bot that ignores them "
        f"{win_share(section, costly[0])}. That is the lowest value with a clear cost."
    )


def _strengths(plan: StudyPlan, counts: list[int]) -> Section:
    without, key = partial(figures.rescored, values=[0]), Key("rescored", "at all", "0")
    found = {
        (n, bot): sample(plan.runs["in force", bot, n], without)[key]
        for n in counts
        for bot in plan.bots
    }
    names = ("players", "bot")
    section = Section.of_levels(
        "How often do figurines decide who wins?",
        "games with other winners without them",
        names,
        found,
        plan.level,
        repeats=plan.repeats(counts, lambda count, bot: ("in force", bot, count)),
    )
    return section.saying(agreement(section, plan.main, "how often figurines decide"))


def _when_and_who(plan: StudyPlan, counts: list[int]) -> dict[str, Section]:
    found = {
        (n, key): sums
        for n in counts
        for key, sums in sample(plan.runs["in force", plan.main, n], figures.falls).items()
    }
    rounds = {(n, int(key.of)): sums for (n, key), sums in found.items() if key.metric == "round"}
    seats = {
        (n, key.of): from_fair(sums, 1 / n)
        for (n, key), sums in found.items()
        if key.metric == "seat"
    }
    when = Section.of_levels(
        "When do figurines fall?",
        "mean round",
        ("players", "figurine"),
        rounds,
        plan.level,
        along="figurine",
    )
    who = Section.of_changes(
        "Which seats get the figurines?",
        "share of figurines above fair",
        ("players", "seat"),
        seats,
        plan.level,
    )
    timing = "Too few figurines were won to tell."
    if first := when.rows(players=counts[0], figurine=1):
        timing = f"{_with(counts[0])}, the first falls in round {first[0].estimate:.0f} on average."
    clear = who.rows(verdict="differs")
    count = max(clear, key=lambda row: abs(row.estimate)).players if clear else counts[0]
    shares = extremes(
        f"{_with(count)}, a seat's share of the figurines", who, who.rows(players=count)
    )
    return {"when": when.saying(timing), "seats": who.saying(shares.text)}


def _chains(plan: StudyPlan, count: int) -> Section:
    sums = sample(plan.runs["in force", plan.main, count], figures.chains)
    found = {(f"share of {key.metric}", int(key.of)): value for key, value in sums.items()}
    names = ("figure", "matches")
    section = Section.of_levels(
        f"How long do chains run, with {count} players?",
        f"share ({figures.LONGEST_CHAIN} includes longer chains)",
        names,
        found,
        plan.level,
        along="matches",
    )
    shares = [
        f"{section.brief(row)} of the {whole}"
        for what, whole in (("turns", "scoring turns"), ("points", "points gained"))
        for row in section.rows(figure=f"share of {what}", matches=1)
        if row.deals >= FEWEST_DEALS
    ]
    if not shares:
        return section.saying("Too few matches were made to tell.")
    return section.saying(f"Single matches make {' and '.join(shares)}.")


def _headline(plan: StudyPlan, count: int, sections: dict[str, Section]) -> Judgement:
    points = where_from(plan.runs["in force", plan.main, count], plan.level, FIGURINES)
    ignorer = {(count,): _ignorer(plan, ("ignoring in force", count))}
    cost = Section.of_changes("", "", ("players",), ignorer, plan.level)
    (row,) = cost.rows()
    answer = {
        "differs": "It pays to go for figurines"
        if row.estimate < 0
        else "It is a mistake to go for figurines",
        "negligible": "Figurines can be ignored",
        "undecided": "It is not clear whether it pays to go for figurines",
    }[row.verdict]
    if not any(plan.ruleset.options.entries("figurine_points").values()):
        answer = "There is nothing to go for while figurines are worth 0"
    decides = sections["rescored"].say(players=count, how="at all", figurine_points=0)
    text = (
        f"{answer}. {_with(count)}, a bot that ignores them {win_share(cost, row)}. "
        f"{capital(points)}. Without those points, {decides} of games would have other winners."
    )
    return Judgement(text, row.verdict)
