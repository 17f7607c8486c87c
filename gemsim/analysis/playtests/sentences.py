"""What playtests show and cannot show, in a designer's words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from gemsim.analysis.playtests.side_by_side import NAMES, TOLERANCE, games_for_edge
from gemsim.analysis.playtests.stand_ins import Setup
from gemsim.analysis.results import rows_of
from gemsim.stats.fitting import Fit
from gemsim.stats.sample_sizes import rounded_up
from gemsim.support.text import counted, listed, shown, with_players

FITTED, TESTERS = "fitted", "testers"
VAGUE = 0.9  # An interval of skills that is this wide says nothing.
MOST_NAMED = 3
WHOLE_FROM = 100  # Points, from which a figure has no decimal.


def name_of(row: Any) -> str:
    """What a row of the table is about."""
    if row.metric == "version_score" and not row.of:
        return "mean score in games with no version"
    players = with_players([int(row.of)]) if row.metric == "players_score" else ""
    return NAMES[row.metric].format(
        of=row.of, group=shown(row.of), players=players, source=row.of.replace("_", " ")
    )


def bot_of(row: Any) -> str:
    """Which bot a row of the table is about."""
    return f"{FITTED if row.bot == FITTED else 'default'} bot"


def amount(row: Any, value: float) -> str:
    """One of a row's figures."""
    if row.metric == "first_seat":
        return f"{value:.0%}"
    return f"{value:z,.{0 if abs(row.people) >= WHOLE_FROM else 1}f}"


def skill_of(fit: Any) -> str:
    """A skill with its interval."""
    return f"{fit.estimate:.2f} ({fit.low:.2f} to {fit.high:.2f})"


def is_vague(fit: Fit) -> bool:
    """Whether nearly any skill would do."""
    return not fit.miss and fit.high - fit.low >= VAGUE


def against_usual(row: Any, setups: Sequence[Setup]) -> str:
    """The mean score, beside the default bot's."""
    games = counted(row.games, "game")
    if len(setups[0].job.ruleset.spec.players) > 1:
        games += f" {with_players({setup.job.players for setup in setups})}"
    text = (
        f"In {games}, your testers score {amount(row, row.people)} on average, where the default "
        f"bot, {row.bot}, scores {amount(row, row.estimate)}."
    )
    if row.verdict == "differs":
        return f"{text} That gap is more than chance."
    if row.verdict == "undecided":
        return f"{text} That gap could be chance."
    if row.low <= row.people <= row.high:
        return f"{text} That is as good as the same."
    return f"{text} That gap is small, but more than chance."


def misfit(fit: Fit, group: str | None = None) -> str:
    """Why a fitted bot cannot be trusted, or nothing if it can."""
    who = "the testers" if group is None else f"the group {shown(group)}"
    if fit.miss:
        nearest = "the default bot" if fit.estimate else "random play"
        return (
            f"No skill fits {who}, whose scores are {'higher' if fit.miss > 0 else 'lower'} than "
            f"a bot's of any skill, so the fitted bot is only the nearest: {nearest}."
        )
    if is_vague(fit):
        return f"These scores cannot tell the skill of {who}, since nearly any skill gives them."
    return ""


def of_skills(everyone: Fit, groups: Mapping[str, Fit]) -> list[str]:
    """The fitted skills."""
    said = [
        misfit(everyone)
        or "On a scale from 0 for random play to 1 for the default bot, their skill is "
        f"{skill_of(everyone)}."
    ]
    known = [
        f"{skill_of(fit)} for {shown(name)}" for name, fit in groups.items() if not misfit(fit)
    ]
    if known:
        said.append(f"By group, the skill is {listed(known)}.")
    return [*said, *filter(None, (misfit(fit, name) for name, fit in groups.items()))]


def of_moves(fit: Fit, agreed: float, choices: int, *, agrees: bool, is_used: bool) -> str:
    """What the saved games add."""
    text = (
        f"In the saved games, people make the default bot's move in {agreed:.0%} of "
        f"{counted(choices, 'choice')}"
    )
    if fit.miss:
        return f"{text}, which the bot does at no skill."
    text += f", as a bot of skill {skill_of(fit)} does."
    if is_used:
        return f"{text} The moves tell more than the scores, so the fitted bot has that skill."
    if not agrees:
        return f"{text} Their scores say otherwise, so they play in a way of their own."
    return text


def likeness(table: pd.DataFrame) -> str:
    """How the figures that were not fitted compare with the fitted bot's."""
    rows = [row for row in rows_of(table) if row.bot == FITTED and row.verdict != FITTED]
    rows = [row for row in rows if row.metric not in ("score", "group_score")]
    apart = [
        f"the {name_of(row)} ({amount(row, row.people)} against its {amount(row, row.estimate)})"
        for row in rows
        if row.verdict == "differs"
    ]
    if len(apart) > MOST_NAMED:
        apart[MOST_NAMED:] = [counted(len(apart) - MOST_NAMED, "more figure")]
    if apart:
        return f"The testers differ from the fitted bot in {listed(apart)}."
    if not rows:
        return ""
    return "The bot that is fitted to them does not clearly differ from them in any other figure."


def advice(fits: Sequence[Fit]) -> list[str]:
    """What to do where no skill fits."""
    said = []
    if any(fit.miss > 0 and fit.estimate for fit in fits):
        said.append(
            "People who outscore the default bot may know something that it does not, so check "
            "its findings with bots='expert' or bots='search'."
        )
    if any(fit.miss for fit in fits):
        said.append("Check that they played and scored by the rules that the bots were given.")
    return said


def limits(table: pd.DataFrame, setups: Sequence[Setup]) -> list[str]:
    """What so few games cannot show, and how many would."""
    rows = [row for row in rows_of(table) if row.bot == FITTED]
    said, seated = [], Counter[tuple[int, int]]()
    for setup in setups:
        has_bots = any(isinstance(seat, str) for seat in setup.seats)
        if setup.records[0].is_seated and not has_bots and len(setup.sides) > 1:
            seated[len(setup.sides), len(setup.seats)] += len(setup.records)
    if seated:
        (sides, players), games = seated.most_common(1)[0]
        which = f" {with_players([players])}" if len(seated) > 1 else ""
        said.append(_of_seats(sides, games, which))
    elif not all(setup.records[0].is_seated for setup in setups):
        said.append("The sheet has no order of play, so it shows nothing about seats.")
    open_rows = [row for row in rows if row.verdict == "undecided"]
    open_rows = [row for row in open_rows if row.metric in ("margin", "points")] or open_rows
    # Once the two are known to differ, more games cannot show them alike.
    if open_rows and all(row.verdict != "differs" for row in rows):
        open_rows.sort(key=lambda row: row.games_needed)
        easiest, hardest = open_rows[0], open_rows[-1]
        text = (
            "More games could still show a gap between the testers and the fitted bot. "
            f"It would take about {easiest.games_needed:,} games to settle the {name_of(easiest)}"
        )
        if hardest is not easiest:
            text += f", and {hardest.games_needed:,} for the {name_of(hardest)}"
        said.append(f"{text}.")
    return [*filter(None, said)]


def _of_seats(sides: int, games: int, which: str) -> str:
    edge = (1 + TOLERANCE) / sides
    if (needed := rounded_up(games_for_edge(sides, edge))) <= games:
        return ""
    return (
        f"A seat's edge cannot be judged from {counted(games, 'game')}{which}. It would take about "
        f"{needed:,} games to see that a seat wins {100 * edge:.3g}%, where {100 / sides:.3g}% is "
        "fair."
    )
