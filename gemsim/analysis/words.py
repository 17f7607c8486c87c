"""Metrics, their figures and the settings behind them in plain words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from gemsim.analysis.definitions import METRICS, OTHER_FIGURES, USUAL
from gemsim.analysis.own_metrics import RateName
from gemsim.core.options import plain
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Unit
from gemsim.support.numbers import NumberFormat
from gemsim.support.text import counted

ONLY_JUST = 0.1  # An interval that misses 0 by less than this share of its width.
_EVERYDAY_NAMES = {
    "tie_rate": "the share of games that are tied",
    "comeback": "the share of games with a comeback",
    "length": "the number of moves in a game",
    "choices": "the number of choices at a move",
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


def figure_name(row: Any) -> str:
    """Such as "Player 1's win share"."""
    who = subject(row.by, row.of)
    if row.metric == "lead_changes":
        return "the number of lead changes"
    if row.by == "game":
        is_bare = row.metric in USUAL and row.metric not in ("score", "margin")
        return label(row.metric) if is_bare else f"the {label(row.metric)}"
    if row.by == "source":
        return f"the {who} share of points"
    if row.by == "event":
        return f"the event rate of {who}"
    if row.by == "ending":
        return f"the chance of the ending {who!r}"
    if row.by == "outcome":
        return f"the rate of {who!r}"
    if row.by == "change":
        return f"{label(row.metric)} {who}"
    return f"{who}'s {label(row.metric)}"


def figure(
    row: Any, *, change: bool = False, fair: float | None = None, unit: str | None = None
) -> str:
    """A row's estimate with its interval, written to agree with the row's verdict."""
    return format_of(row.metric, change=change).with_interval(
        row.estimate,
        row.low,
        row.high,
        fair=fair,
        goal=(row.goal_low, row.goal_high) if hasattr(row, "goal_low") else (),
        tolerance=getattr(row, "tolerance", None),
        unit=unit,
    )


def brief(row: Any, *, fair: float | None = None) -> str:
    """A row's figure for a sentence."""
    return format_of(row.metric).brief(row.estimate, row.low, row.high, fair=fair)


def everyday_name(row: Any) -> str:
    """`figure_name`, spelled out where a metric's own name would need the glossary."""
    if row.by == "outcome":
        how = "are won" if row.of == "won" else f"end as {row.of.replace('_', ' ')!r}"
        return f"the share of games that {how}"
    return _EVERYDAY_NAMES.get(row.metric) or figure_name(row)


def movement(row: Any, before: float, after: float, low: float, high: float) -> str:
    """A clause on a figure before and after. `low` and `high` are those of the difference."""
    is_clear = row.verdict == "differs"
    old, new = format_of(row.metric).numbers(
        [before, after], high - low, [before] if is_clear else []
    )
    way = ("rises" if after > before else "falls") if is_clear else "goes"
    text = f"{everyday_name(row)} {way} from {old} to {new}"
    if row.metric == "decided_at":
        text = f"a game is decided {new} of the way through, instead of {old}"
    is_close = is_clear and min(abs(low), abs(high)) < ONLY_JUST * (high - low)
    return f"{text}, which is only just clear of chance" if is_close else text


def setting(names: Sequence[str], labels: Sequence[Any]) -> str:
    """Such as "figurine_points=3, players=4"."""
    return ", ".join(f"{name}={label}" for name, label in zip(names, labels, strict=True))


def what_settles(row: Any) -> str:
    """A sentence on the games that a row of differences needs. Nothing if it is settled."""
    if not pd.isna(row.games_needed):
        return f"About {row.games_needed:,} games a run would probably settle it."
    if row.verdict == "undecided":
        return "With so small a tolerance, more games may never settle it."
    return ""


def needs(row: Any) -> str:
    """The same in a few words, for a table."""
    return "" if pd.isna(row.games_needed) else f"about {row.games_needed:,} games needed"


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
