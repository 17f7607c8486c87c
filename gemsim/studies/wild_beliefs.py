"""Whether what pavilion's bots believe about wild rounds and the centre holds up in play."""

from collections.abc import Iterator
from typing import Any

from gemsim.analysis.metrics import bot_result
from gemsim.analysis.parts import Part
from gemsim.analysis.samples import Key, PerGame, sample
from gemsim.bots.base import Bot
from gemsim.bots.expert import Expert
from gemsim.bots.heuristic import Heuristic
from gemsim.games.pavilion.layout import CENTRE
from gemsim.stats.estimates import Unit
from gemsim.studies.plan import StudyPlan
from gemsim.studies.sections import Section, from_fair, win_share
from gemsim.studies.wild_figures import finished_stars

UNTOLD, BUILDER = "ignores_wild_order", "centre_builder"


def believers(plan: StudyPlan) -> dict[str, Heuristic | Expert]:
    """The study's first heuristic and its first expert, by name. There is always at least one."""
    found: dict[type, tuple[str, Heuristic | Expert]] = {}
    for name, bot in plan.bots.items():
        if isinstance(bot, Heuristic | Expert):
            found.setdefault(type(bot), (name, bot))
    return dict(found.values()) or {"heuristic": Heuristic()}


def in_style(bot: Heuristic | Expert, style: str, name: str) -> Bot:
    """The same kind of bot with the same weights, in another style."""
    given: dict[str, Any] = {**bot.parameters(), "style": style, "name": name}
    return type(bot)(**given)


def untold_bots(plan: StudyPlan) -> dict[str, Bot]:
    """By the name of each believer in the study: a twin that knows nothing of scarce wilds."""
    return {
        name: in_style(bot, UNTOLD, f"untold {name[:50]}")
        for name, bot in believers(plan).items()
        if name in plan.bots
    }


def plan_challenges(plan: StudyPlan, players: int, games: int, equal: dict[str, Any]) -> None:
    """Seat one bot with another belief among those that hold the usual one."""
    for name, bot in believers(plan).items():
        for style, rules in ((UNTOLD, equal), (BUILDER, None)):
            seated = [in_style(bot, style, f"{style} {name[:50]}"), *[bot] * (players - 1)]
            plan.add((style, players, name), seated, players, games, rules=rules)


def _challenger(plan: StudyPlan, style: str, players: int, name: str) -> str:
    return str(plan.runs[style, players, name].settings["bots"][0])


def _gains(plan: StudyPlan, counts: list[int], style: str, question: str) -> Section:
    pairs = {
        (n, name): from_fair(
            bot_result(plan.runs[style, n, name], _challenger(plan, style, n, name)), 1 / n
        )
        for n in counts
        for name in believers(plan)
    }
    names = ("players", "bot")
    return Section.of_changes(question, "win share above fair", names, pairs, plan.level)


def _reading(section: Section, players: int, plan: str, doing: str, *, is_dropped: bool) -> str:
    """Whether a `plan` pays, by the rows together, and then what each bot wins when `doing` so."""
    rows = section.rows(players=players)
    pays = {(row.estimate > 0) != is_dropped for row in rows if row.verdict == "differs"}
    answer = f"It is not clear whether it pays to {plan}."
    if len(pays) == 1:
        answer = f"It {'pays' if pays.pop() else 'does not pay'} to {plan}."
    first, *others = rows
    rest = "".join(f" For {row.bot}, that is {section.brief(row)}." for row in others)
    return f"{answer} When {first.bot} {doing}, it {win_share(section, first)}.{rest}"


def _centres(part: Part) -> Iterator[tuple[Key, PerGame]]:
    finished = finished_stars(part)[CENTRE]
    for how, sits in (("aiming for it", part.bots == 0), ("as usual", part.bots != 0)):
        yield Key(how, "", ""), PerGame((finished * sits).sum(axis=0), sits.sum(axis=0), Unit.RATE)


def challenge_sections(plan: StudyPlan, counts: list[int]) -> dict[str, Section]:
    """What it costs to drop the belief about wild rounds, and to aim for the centre."""
    belief = _gains(plan, counts, UNTOLD, "What does a bot lose by ignoring the wild order?")
    aiming = _gains(plan, counts, BUILDER, "Does it pay to aim for the centre?")
    found = {
        (n, name, key.metric): sums
        for n in counts
        for name in believers(plan)
        for key, sums in sample(plan.runs[BUILDER, n, name], _centres).items()
    }
    centre = Section.of_levels(
        "Can the centre star be finished?",
        "players who finish it",
        ("players", "bot", "playing"),
        found,
        plan.level,
    )
    rates = [
        f"When {name} aims for the centre star, it finishes it in "
        f"{centre.say(players=counts[0], bot=name, playing='aiming for it')} of games, against "
        f"{centre.say(players=counts[0], bot=name, playing='as usual')} for its rivals."
        for name in believers(plan)
    ]
    return {
        "belief": belief.saying(
            _reading(belief, counts[0], "plan for the wild order", "ignores it", is_dropped=True)
        ),
        "centre": centre.saying(" ".join(rates)),
        "centre_pays": aiming.saying(
            _reading(aiming, counts[0], "aim for the centre star", "does so", is_dropped=False)
        ),
    }
