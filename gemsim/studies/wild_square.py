"""The experiment that moves each colour of pavilion through each wild round."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gemsim.analysis.samples import Key
from gemsim.games.pavilion.layout import COLOURS
from gemsim.stats.estimates import Sums, pooled
from gemsim.studies.plan import StudyPlan
from gemsim.studies.sections import Section, agreement, extremes

BONUSES = ("present", "equal")
ANSWERS = {
    "differs": "It matters in which round a colour is wild.",
    "negligible": "It hardly matters in which round a colour is wild.",
    "undecided": "It is not clear whether a colour's wild round matters.",
}
AS_NOW = "with the present bonuses, and over all wild orders"
FEW_STARS = 0.03

Boards = Mapping[tuple[Any, ...], Mapping[Key, Sums]]


def williams_square(items: Sequence[str]) -> list[list[str]]:
    """Orders of an even number of items, with each once in each place and once after each other."""
    count = len(items)
    first = [(at + 1) // 2 if at % 2 else -at // 2 % count for at in range(count)]
    return [[items[(place + shift) % count] for place in first] for shift in range(count)]


def square_sections(
    plan: StudyPlan, counts: list[int], boards: Boards, untold: Mapping[str, str]
) -> dict[str, Section]:
    """Each colour is wild in each round once, so the effects of round and colour come apart.

    `untold` gives some bots' names, each with that of its twin that ignores the wild order.
    """
    orders = williams_square(COLOURS)

    def contrasts(count: int, bot: str, bonus: str) -> dict[str | int, tuple[Sums, Sums]]:
        cells = [
            (
                round_,
                colour,
                boards["square", count, bot, bonus, at][Key("finished", "star", colour)],
            )
            for at, order in enumerate(orders)
            for round_, colour in enumerate(order, 1)
        ]
        overall = pooled([sums for _, _, sums in cells])
        groups: list[str | int] = [*range(1, len(COLOURS) + 1), *COLOURS]
        return {g: (overall, pooled([cell[2] for cell in cells if g in cell[:2]])) for g in groups}

    main = {
        (n, f"{b} bonuses", g): pair
        for n in counts
        for b in BONUSES
        for g, pair in contrasts(n, plan.main, b).items()
    }
    checked = {
        (n, bot, g): pair
        for n in counts
        for bot in plan.bots
        for g, pair in contrasts(n, bot, "equal").items()
    }

    def section(
        question: str, names: tuple[str, ...], pairs: Mapping[Any, Any], kind: type
    ) -> Section:
        return Section.of_changes(
            question,
            "stars finished, above the mean",
            names,
            {key: pair for key, pair in pairs.items() if isinstance(key[2], kind)},
            plan.level,
            along="round" if kind is int else None,
            focus={"players": counts[0]},
        )

    rounds = section(
        "Does it matter in which round a colour is wild?",
        ("players", "bonuses", "round"),
        main,
        int,
    )
    colours = section(
        "Which stars are finished most, whatever their round?",
        ("players", "bonuses", "colour"),
        main,
        str,
    )
    strengths = section(
        "Do other bots see the same effect of the round?", ("players", "bot", "round"), checked, int
    )
    repeats = plan.repeats(counts, lambda count, bot: ("square", count, bot, "equal", 0))
    strengths = replace(strengths, repeats=repeats)
    rates = {bot: checked[counts[0], bot, 1][0].value for bot in plan.bots}
    too_few = [
        f" But {bot} finishes only {rate:.1%} of its stars, which leaves little room for an effect."
        for bot, rate in rates.items()
        if rate < FEW_STARS
    ]
    present, equal = ({"players": counts[0], "bonuses": f"{bonus} bonuses"} for bonus in BONUSES)
    twins = {
        (n, bot, g): pair
        for n in counts
        for both in untold.items()
        for bot in both
        for g, pair in contrasts(n, bot, "equal").items()
    }
    chance = "the chance of finishing a star"
    by_round = extremes(f"with equal bonuses, {chance}", rounds, rounds.rows(**equal))
    answer = ANSWERS[by_round.verdict]
    by_colour = [
        extremes(f"{AS_NOW}, {chance}", colours, colours.rows(**present)),
        extremes("with equal bonuses, it", colours, colours.rows(**equal)),
    ]
    sections = {
        "rounds": rounds.saying(f"{answer} {by_round.text}"),
        "colours": colours.saying(" ".join(found.text for found in by_colour)),
        "strengths": strengths.saying(
            agreement(strengths, plan.main, "the effect of the round") + "".join(too_few)
        ),
    }
    if untold:
        question = "Does the round matter to a bot that was not told so?"
        beliefs = section(question, ("players", "bot", "round"), twins, int)
        sections["untold"] = beliefs.saying(_without_belief(beliefs, counts[0], untold))
    return sections


def _without_belief(section: Section, players: int, untold: Mapping[str, str]) -> str:
    """What is left of the best round's effect without the belief, for the last of the bots."""
    bot, twin = list(untold.items())[-1]
    told = max(section.rows(players=players, bot=bot), key=lambda row: row.estimate)
    if told.verdict != "differs":
        return f"For {bot}, which plans for the wild order, no round is clearly the best."
    (left,) = section.rows(players=players, bot=twin, round=told.round)
    if left.high >= told.low:
        opening = "This does not clearly come from the bots' plans"
    elif left.low > 0:
        opening = "Part of this comes from planning for the wild order"
    else:
        opening = "This edge comes from planning for the wild order"
    return (
        f"{opening}. For {bot}, the effect of round {told.round} is {section.brief(told)}. Without "
        f"its belief that a colour is scarce while it is wild, it is {section.brief(left)}."
    )
