"""What playtests show and cannot show, in a designer's words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from gemsim.analysis.playtests.side_by_side import TOLERANCE, games_for_edge, rounded_up
from gemsim.analysis.playtests.stand_ins import Setup
from gemsim.analysis.results import rows_of
from gemsim.stats.fitting import Fit
from gemsim.support.text import counted, listed, number_word, shown

FITTED, TESTERS = "fitted", "testers"
VAGUE = 0.9  # An interval of skills that is this wide says nothing.
MOST_NAMED = 3

_NAMES = {
    "score": "mean score",
    "score_spread": "spread of scores",
    "group_score": "mean score of {of}",
    "players_score": "mean score with {of} playing",
    "version_score": "mean score in version {of}",
    "margin": "winning margin",
    "margin_spread": "spread of margins",
    "first_seat": "first seat's share of top scores",
    "points": "points from {source}",
}


def name_of(row: Any) -> str:
    """What a row of the table is about."""
    if row.metric == "version_score" and not row.of:
        return "mean score in games with no version"
    return _NAMES[row.metric].format(of=row.of, source=row.of.replace("_", " "))


def amount(row: Any, value: float) -> str:
    """One of a row's figures."""
    if row.metric == "first_seat":
        return f"{value:.0%}"
    return f"{value:z,.{0 if row.high - row.low >= 20 else 1}f}"


def skill_of(fit: Any) -> str:
    """A skill with its interval."""
    return f"{fit.estimate:.2f} ({fit.low:.2f} to {fit.high:.2f})"


def is_vague(fit: Fit) -> bool:
    """Whether nearly any skill would do."""
    return not fit.miss and fit.high - fit.low >= VAGUE


def against_usual(row: Any) -> str:
    """The mean score, beside the default bot's."""
    text = (
        f"In {counted(row.games, 'game')}, your testers score {amount(row, row.people)} on "
        f"average, where the {row.bot} bot scores {amount(row, row.estimate)}."
    )
    endings = {
        "differs": "That gap is more than chance.",
        "undecided": "That gap could be chance.",
        "negligible": "That is as good as the same.",
    }
    return f"{text} {endings[row.verdict]}"


def misfit(fit: Fit, group: str | None = None) -> str:
    """Why a fitted bot cannot be trusted, or nothing if it can."""
    who = "the testers" if group is None else f"the group {shown(group)}"
    if fit.miss:
        nearest = "the default bot" if fit.estimate else "random play"
        return (
            f"No skill fits {who}, whose scores are {'higher' if fit.miss > 0 else 'lower'} than "
            f"the bot's at every setting. The nearest is {nearest}."
        )
    if is_vague(fit):
        return f"These scores cannot tell the skill of {who}, since nearly any setting fits them."
    return ""


def of_skills(everyone: Fit, groups: Mapping[str, Fit]) -> list[str]:
    """The fitted skills."""
    said = [misfit(everyone) or f"A bot of skill {skill_of(everyone)} scores as they do."]
    known = [f"{skill_of(fit)} for {name}" for name, fit in groups.items() if not misfit(fit)]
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
    return "No other figure clearly tells the testers from the fitted bot."


def limits(table: pd.DataFrame, setups: Sequence[Setup]) -> list[str]:
    """What so few games cannot show, and how many would."""
    rows = [row for row in rows_of(table) if row.bot == FITTED]
    said, seated = [], Counter[int]()
    for setup in setups:
        if setup.records[0].is_seated and all(isinstance(seat, int) for seat in setup.seats):
            seated[len(setup.sides)] += len(setup.records)
    del seated[1]
    if seated:
        said.append(_of_seats(*seated.most_common(1)[0]))
    elif not all(setup.records[0].is_seated for setup in setups):
        said.append("The sheet has no order of play, so it shows nothing about seats.")
    if needed := sorted(row.games_needed for row in rows if row.verdict == "undecided"):
        them = "it" if len(needed) == 1 else "at least half of them"
        said.append(
            f"In {counted(len(needed), 'figure')}, a real gap between the testers and the fitted "
            f"bot could still be hidden. About {needed[(len(needed) - 1) // 2]:,} games would "
            f"settle {them}."
        )
    return [*filter(None, said)]


def _of_seats(sides: int, games: int) -> str:
    edge = (1 + TOLERANCE) / sides
    if (needed := rounded_up(games_for_edge(sides, edge))) <= games:
        return ""
    return (
        f"A seat's edge cannot be judged from {counted(games, 'game')}. To see that one of "
        f"{number_word(sides)} wins {100 * edge:.3g}% of games, where {100 / sides:.3g}% is fair, "
        f"would take about {needed:,} games."
    )
