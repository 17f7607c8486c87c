"""A designer's goals, and whether figures meet them."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from statistics import fmean
from typing import Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, selects
from gemsim.analysis.own_metrics import RateName, metric_column
from gemsim.analysis.samples import Key
from gemsim.errors import GemsimError
from gemsim.stats.estimates import Interval, Sums, Unit, against_mean, estimate
from gemsim.support.checks import number
from gemsim.support.text import listed, shown

LIMIT = 10**9
EQUAL = r"equal within (\d+(?:\.\d+)?) ?%"
MARGIN = 0.25  # A figure that is this share of its goal's width inside it can be confirmed.
NEVER = 100  # The miss of figures that should be equal and are all 0.
WORKINGS = ["miss", "risk", "blur"]


class Origin(Enum):
    """What a goal's limits count from."""

    ZERO = auto()
    FAIR = auto()
    MEAN = auto()  # That of the goal's rows, of which the limits are shares.


@dataclass(frozen=True)
class Goal:
    """Limits for every row that `name` selects, but for those that `exceptions` select."""

    name: str
    low: float
    high: float
    origin: Origin = Origin.ZERO
    exceptions: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, wanted: Any) -> "Goal":
        """From `(low, high)`, "equal within 20%", or for a win share a distance from fair."""
        metric = name.partition(".")[0] if "." in name else name
        limit = 1 if words.is_percentage(metric) else LIMIT
        what = f"The goal for {name}"
        if isinstance(wanted, str):
            if not (equal := re.fullmatch(EQUAL, wanted.strip().lower())) or not float(equal[1]):
                raise GemsimError(
                    f"{what} must be a pair (low, high), or text such as 'equal within 20%', "
                    f"not {shown(wanted)}."
                )
            return cls(name, -float(equal[1]) / 100, float(equal[1]) / 100, Origin.MEAN)
        if limit == 1:
            what += " (as a fraction: 0.2 is 20%)"
        if metric == "win_share" and not isinstance(wanted, list | tuple):
            reach = number(what, wanted, 1e-4, 1)
            return cls(name, -reach, reach, Origin.FAIR)
        if not isinstance(wanted, list | tuple) or len(wanted) != 2 or list(wanted) == [None, None]:
            raise GemsimError(f"{what} must be a pair (low, high), not {shown(wanted)}.")
        low, high = (
            open_end if end is None else number(what, end, -limit, limit)
            for end, open_end in zip(wanted, (-math.inf, math.inf), strict=True)
        )
        if low >= high:
            raise GemsimError(f"{what} must rise from low to high, not {shown(wanted)}.")
        return cls(name, low, high)

    def rows_among(self, sums: Mapping[Key, Sums]) -> list[Key]:
        """The figures that this goal is for."""
        Selection((self.name, *self.exceptions)).require(sums, sums)
        keys = [key for key in sums if selects(self.name, key)]
        keys = [key for key in keys if not any(selects(name, key) for name in self.exceptions)]
        if not keys:
            raise GemsimError(f"The goal for {self.name} leaves out every one of its figures.")
        if self.origin is Origin.MEAN and (len(keys) < 2 or len({key.by for key in keys}) > 1):
            raise GemsimError(
                f"To be equal, {self.name} must name several figures of one kind, as score.seat "
                f"does. It names {listed(['.'.join(key) for key in keys])}."
            )
        return keys


def goals_of(goals: Any, metrics: Any = None) -> tuple[list[Goal], Selection]:
    """Check a user's goals, which may be for their own `metrics`, and select what they need."""
    if not isinstance(goals, Mapping) or not goals:
        raise GemsimError(f"goals must map metrics to their limits, not {shown(goals)}.")
    subjects, exceptions = zip(*map(_with_exceptions, goals), strict=True)
    selection = Selection.of([*subjects, *chain.from_iterable(exceptions)], metrics)
    named = zip(selection.asked, goals.values(), exceptions, strict=False)
    return [
        replace(Goal.of(name, wanted), exceptions=rest) for name, wanted, rest in named
    ], selection


def _with_exceptions(subject: Any) -> tuple[Any, tuple[str, ...]]:
    """From "points_share except cards, start", the name and those of the rows to leave out."""
    if not isinstance(subject, str) or " except " not in subject:
        return subject, ()
    name, _, rest = (text.strip() for text in subject.partition(" except "))
    return name, tuple(f"{name}.{row}" for row in re.split(r"\s*,\s*(?:and )?| and ", rest))


def judge(goals: list[Goal], sums: Mapping[Key, Sums], players: int, level: float) -> pd.DataFrame:
    """A row for each figure under a goal: `met`, `missed` or `undecided` by its interval.

    `miss` is how far its estimate lies outside the goal, `risk` how far outside the goal's middle,
    and `blur` is its interval's width. All three are shares of the goal's own width.
    """
    rows = []
    seats = [share.value for key, share in sums.items() if key[:2] == ("win_share", "seat")]
    won = round(sum(seats), 9) if len(seats) > 1 else 1  # Less than 1 where all can lose.
    for goal in goals:
        keys = goal.rows_among(sums)
        group = [sums[key] for key in keys]
        low, high = goal.low, goal.high
        if goal.origin is Origin.FAIR:
            low, high = won / players + low, won / players + high
        elif goal.origin is Origin.MEAN:
            mean = fmean(each.value for each in group)
            low, high = mean + low * abs(mean), mean + high * abs(mean)
        for key in keys:
            if goal.origin is Origin.MEAN:
                found = against_mean(sums[key], group, level)
            else:
                if isinstance(key.metric, RateName):  # Only its values show that it is a fraction.
                    Goal.of(key.metric, [None if math.isinf(end) else end for end in (low, high)])
                found = estimate(sums[key], level)
            rows.append((*key, *found, low, high, *_judged(sums[key], found, low, high)))
    columns = [*Key._fields, *Interval._fields, "goal_low", "goal_high", "verdict", *WORKINGS]
    return metric_column(pd.DataFrame(rows, columns=columns), [row[0] for row in rows])


def _judged(
    sums: Sums, found: Interval, low: float, high: float
) -> tuple[str, float, float, float]:
    if low == high:  # Things that never happen are not what "equally often" asks for.
        return "missed", NEVER, NEVER, 0
    usual = 0.1 if sums.unit is not Unit.AMOUNT else 0.1 * max(1, abs(found.estimate))
    width = high - low if math.isfinite(high - low) else usual
    if low <= found.low and found.high <= high:
        verdict = "met"
    elif found.high < low or found.low > high:
        verdict = "missed"
    else:
        verdict = "undecided"
    below, above = (low - found.estimate) / width, (found.estimate - high) / width
    # An end that no figure can pass needs no margin.
    has_floor = low <= 0 and (sums.is_count or sums.unit is not Unit.AMOUNT)
    has_ceiling = high >= 1 and sums.unit is not Unit.AMOUNT
    risk = max(0, below if has_floor else below + MARGIN, above if has_ceiling else above + MARGIN)
    return verdict, max(0, below, above), risk, (found.high - found.low) / width
