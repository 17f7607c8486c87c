"""Figures in plain words."""

import math
from collections.abc import Sequence
from typing import Any

from gemsim.analysis.estimates import Unit
from gemsim.analysis.metrics import METRICS

_OTHER_LABELS = {"winners_changed": "games whose winners change", "rating": "rating"}


def is_percentage(metric: str) -> bool:
    """Whether a metric reads as a percentage."""
    return METRICS[metric].unit is not Unit.AMOUNT if metric in METRICS else metric != "rating"


def label(metric: str) -> str:
    """A metric's name in prose."""
    return METRICS[metric].label if metric in METRICS else _OTHER_LABELS[metric]


def subject(by: str, of: str) -> str:
    """Who or what a row is about. Seats count from 1 in prose."""
    if by == "seat":
        return f"Player {int(of) + 1}"
    return {"game": "all players", "source": of.replace("_", " ")}.get(by, of)


def figure_name(row: Any) -> str:
    """Such as "Player 1's win share"."""
    who = subject(row.by, row.of)
    if row.metric == "lead_changes":
        return "the number of lead changes"
    if row.by == "game":
        return (
            f"the {label(row.metric)}" if row.metric in ("score", "margin") else label(row.metric)
        )
    if row.by == "source":
        return f"the {who} share of points"
    if row.by == "outcome":
        return f"the rate of {who!r}"
    if row.by == "change":
        return f"{label(row.metric)} {who}"
    return f"{who}'s {label(row.metric)}"


def decimals(width: float) -> int:
    """Enough decimal places to show an interval of this width."""
    return 1 if not width > 0 else min(4, max(0, 1 - math.floor(math.log10(width / 0.4))))


def numbers(
    metric: str,
    values: Sequence[float],
    width: float,
    *,
    change: bool = False,
    fair: float | None = None,
) -> list[str]:
    """Values of a metric as text. A change in a percentage is in percentage points, unmarked."""
    scale = 100 if is_percentage(metric) else 1
    places = decimals(width * scale)
    places = max(places, 1) if scale == 100 and width < 0.1 else places
    mark = 0 if change else fair
    limits = [] if mark is None else [v * scale for v in values[1:] if abs(v - mark) > 1e-9]
    while places < 4 and round((mark or 0) * scale, places) in (round(v, places) for v in limits):
        places += 1  # A limit shown as 0, or as the fair value, would hide on which side it lies.
    suffix = "%" if scale == 100 and not change else ""
    return [
        f"{value * scale:{'+' if change else ''}z,.{places}f}{suffix}".replace("-", "−")
        for value in values
    ]


def with_interval(
    metric: str,
    value: float,
    low: float,
    high: float,
    *,
    change: bool = False,
    fair: float | None = None,
) -> str:
    """Such as "52.1% (51.3% to 52.9%)"."""
    shown, lowest, highest = numbers(
        metric, (value, low, high), high - low, change=change, fair=fair
    )
    unit = " percentage points" if change and is_percentage(metric) else ""
    return f"{shown}{unit} ({lowest} to {highest})"


def figure(row: Any, *, change: bool = False) -> str:
    """A row's estimate with its interval."""
    return with_interval(row.metric, row.estimate, row.low, row.high, change=change)


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    """Such as "1 figure" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    """`text` with a full stop, and a capital unless it begins with a name that a user chose."""
    first = text.partition(" ")[0]
    return (text if first.endswith("'s") else text[:1].upper() + text[1:]) + "."


def percent(level: float) -> str:
    """A confidence level."""
    return f"{level * 100:g}%"


def setting(names: Sequence[str], labels: Sequence[Any]) -> str:
    """Such as "figurine_points=3, players=4"."""
    return ", ".join(f"{name}={label}" for name, label in zip(names, labels, strict=True))
