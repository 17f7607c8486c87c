"""Metrics, their figures and the settings behind them in plain words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from gemsim.analysis.definitions import METRICS, OTHER_FIGURES
from gemsim.analysis.own_metrics import RateName
from gemsim.core.options import plain
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Unit
from gemsim.support.numbers import NumberFormat
from gemsim.support.text import capital, counted

ONLY_JUST = 0.1  # An interval that misses 0 by less than this share of its width.
FEWEST_TO_PLAN_FROM = 100  # Deals. From fewer, `games_needed` can be many times too high.
MOST_TO_ADVISE = 1_000_000  # Games.

# A figure of the whole game, where its label would need the glossary.
_NAMES = {
    "tie_rate": "the share of games that are tied",
    "comeback": "the chance of a comeback from last place",
    "length": "the number of moves in a game",
    "choices": "the number of choices at a move",
    "lead_changes": "the number of lead changes",
    "decided_at": "the share of a game that passes before it is decided",
}
_STATEMENTS = {
    "win_share": "{player} wins {figure} of games",
    "score": "{player} scores {figure} points on average",
    "points_share": "players earn {figure} of their points from {what}",
    "tie_rate": "the win is shared in {figure} of games",
    "margin": "a game is won by {figure} points on average",
    "length": "a game lasts {figure} moves on average",
    "choices": "a player has {figure} moves to choose from on average",
    "lead_changes": "the lead changes hands {figure} times in a game",
    "comeback": "whoever is last at half time still wins {figure} of games",
    "decided_at": "the winner takes the lead for good {figure} of the way through a game",
    "outcome_rate": "games {end} {figure} of the time",
    "ending_rate": "games {end} {figure} of the time",
    "event_rate": "“{what}” comes up for a player {figure} times in {games}",
    "forced_rate": "{player} has only one thing to pick in {figure} of turns",
    "scoreless_rate": "{player} scores nothing in {figure} of games",
    "minutes": "a game takes {figure} minutes on average",
}
_OUTCOMES = {
    "won": "are won",
    "lost": "are lost",
    "stuck": "get stuck",
    "resigned": "are resigned",
    "move_limit": "reach the move limit",
    "finished": "are played to the end",
}


def is_percentage(metric: str) -> bool:
    """Whether a metric reads as a percentage."""
    if metric in METRICS:
        return METRICS[metric].unit is not Unit.AMOUNT
    return metric == "winners_changed" or isinstance(metric, RateName)


def format_of(metric: str, *, change: bool = False) -> NumberFormat:
    """How a metric's values are written, or the changes in them."""
    return NumberFormat(is_percentage(metric), change)


def label(metric: str) -> str:
    """A metric's name in prose."""
    if metric in METRICS:
        return METRICS[metric].label
    own = f"rate of {metric}" if is_percentage(metric) else f"mean of {metric}"
    return "length in minutes" if metric == "minutes" else OTHER_FIGURES.get(metric, own)


def subject(by: str, of: str) -> str:
    """Who or what a row is about. Seats count from 1 in prose."""
    if by == "seat":
        return f"Player {int(of) + 1}"
    if by == "event":
        source, _, detail = of.partition(".")
        return source.replace("_", " ") + (f" ({detail})" if detail else "")
    return {"game": "all players", "source": of.replace("_", " ")}.get(by, of)


def _how_they_end(of: str) -> str:
    return _OUTCOMES.get(of, f"end with “{of}”")


def figure_name(row: Any) -> str:
    """Such as "Player 1's win share"."""
    who = subject(row.by, row.of)
    if row.by == "game":
        return _NAMES.get(row.metric, f"the {label(row.metric)}")
    if row.by == "source":
        return f"the share of points from {who}"
    if row.by == "event":
        return f"the frequency of {who}"
    if row.by in ("outcome", "ending"):
        return f"the share of games that {_how_they_end(row.of)}"
    return f"{who}'s {label(row.metric)}"


def statement(row: Any, figure: str, games: str = "a game") -> str:
    """A clause that gives a row's figure. Events are counted in so many `games`."""
    if row.metric == "points_share" and figure.startswith("-"):
        return f"the share of points from {subject(row.by, row.of)} is {figure}, which is a loss"
    if row.metric not in _STATEMENTS or (row.metric == "minutes" and row.by != "game"):
        return f"{figure_name(row)} is {figure}"
    what = subject(row.by, row.of)
    player = {"game": "a player", "bot": f"the bot {what}"}.get(row.by, what)
    return _STATEMENTS[row.metric].format(
        figure=figure, what=what, player=player, end=_how_they_end(row.of), games=games
    )


def figure(
    row: Any, *, change: bool = False, fair: float | None = None, unit: str | None = None
) -> str:
    """A row's estimate with its interval, written to agree with the row's verdict."""
    if change and hasattr(row, "a"):
        return before_and_after(row, unit=unit)[2]
    return format_of(row.metric, change=change).with_interval(
        row.estimate,
        row.low,
        row.high,
        fair=fair,
        goal=(row.goal_low, row.goal_high) if hasattr(row, "goal_low") else (),
        tolerance=getattr(row, "tolerance", None),
        unit=unit,
    )


def before_and_after(row: Any, *, scale: int = 1, unit: str | None = None) -> tuple[str, str, str]:
    """A row of `compare` as its two values and their change, all multiplied by `scale`."""
    values = (scale * value for value in (row.a, row.b, row.low, row.high))
    return format_of(row.metric).before_and_after(
        *values, tolerance=scale * row.tolerance, unit=unit
    )


def brief(row: Any, *, fair: float | None = None) -> str:
    """A row's figure for a sentence."""
    return format_of(row.metric).brief(row.estimate, row.low, row.high, fair=fair)


def from_to(row: Any, old: str, new: str, *, rises: bool, games: str = "a game") -> str:
    """A clause on a figure before and after. It is said to rise or fall only if that is clear."""
    is_clear = row.verdict == "differs"
    if row.metric in ("decided_at", "event_rate"):
        since = ("up from" if rises else "down from") if is_clear else "against"
        return f"{statement(row, new, games)}, {'as before' if old == new else f'{since} {old}'}"
    if old == new:
        return f"{figure_name(row)} stays at {new}"
    way = ("rises" if rises else "falls") if is_clear else "goes"
    return f"{figure_name(row)} {way} from {old} to {new}"


def movement(row: Any, before: float, after: float, low: float, high: float) -> str:
    """`from_to` for two values. `low` and `high` are those of their difference."""
    is_clear, written = row.verdict == "differs", format_of(row.metric)
    width = max(high - low, written.least_width(before))
    old, new = written.numbers([before, after], width, [before] if is_clear else [])
    text = from_to(row, old, new, rises=after > before)
    is_close = is_clear and min(abs(low), abs(high)) < ONLY_JUST * (high - low)
    return f"{text}, which is only just clear of chance" if is_close else text


def setting(names: Sequence[str], labels: Sequence[Any]) -> str:
    """Such as "figurine_points=3, players=4"."""
    return ", ".join(f"{name}={label}" for name, label in zip(names, labels, strict=True))


def games_to_play(row: Any) -> str:
    """A row's `games_needed`, with a number only where that is one to act on."""
    if row.deals < FEWEST_TO_PLAN_FROM:
        return "more games"
    if row.games_needed > MOST_TO_ADVISE:
        return "over a million games"
    return f"about {row.games_needed:,} games"


def what_settles(row: Any) -> str:
    """A sentence on the games that a row of differences needs. Nothing if it is settled."""
    if row.verdict != "undecided":
        return ""
    if pd.isna(row.games_needed):
        return "So small a change is hard to rule out, and more games may never settle it."
    return f"{capital(games_to_play(row))} of each version would probably settle it."


def label_of(value: Any) -> Any:
    """A value as a table's cell and a key: itself if it is a number or a word, else text."""
    value = plain(value)
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {label_of(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(str(label_of(item)) for item in value)
    return "none" if value is None else str(value)


def in_order(values: Iterable[Any]) -> list[Any]:
    """A set's values, in the order in which they are tried."""
    return sorted(values, key=lambda value: (str(type(value)), label_of(value)))


def about(run: Run, *, seats: bool = True) -> str:
    """What was played in a run, as the small print of a chart or a report."""
    settings = run.settings
    bots = " v ".join(dict.fromkeys(settings["bots"]))
    players = f"{settings['players']} players, " if seats and settings["players"] > 1 else ""
    kind = "rescored game" if store_of(run).is_rescored else "game"
    origin = " from a position" if store_of(run).start else ""
    return f"{settings['game']}, {players}{bots}, {counted(len(run), kind)}{origin}"
