"""A designer's goals, and whether figures meet them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, selects
from gemsim.analysis.own_metrics import RateName, metric_column
from gemsim.analysis.samples import Key
from gemsim.errors import GemsimError
from gemsim.stats.estimates import Interval, Sums, Unit, estimate
from gemsim.support.checks import number
from gemsim.support.text import shown

LIMIT = 10**9


@dataclass(frozen=True)
class Goal:
    """Limits for every row that `name` selects. With `from_fair`, they count from fair."""

    name: str
    low: float
    high: float
    from_fair: bool

    @classmethod
    def of(cls, name: str, wanted: Any) -> "Goal":
        """From `(low, high)`, where either may be None, or for a win share a distance from fair."""
        metric = name.partition(".")[0] if "." in name else name
        limit = 1 if words.is_percentage(metric) else LIMIT
        what = f"The goal for {name}"
        if limit == 1:
            what += " (as a fraction: 0.2 is 20%)"
        if metric == "win_share" and not isinstance(wanted, list | tuple):
            reach = number(what, wanted, 1e-4, 1)
            return cls(name, -reach, reach, from_fair=True)
        if not isinstance(wanted, list | tuple) or len(wanted) != 2 or list(wanted) == [None, None]:
            raise GemsimError(f"{what} must be a pair (low, high), not {shown(wanted)}.")
        low, high = (
            open_end if end is None else number(what, end, -limit, limit)
            for end, open_end in zip(wanted, (-math.inf, math.inf), strict=True)
        )
        if low >= high:
            raise GemsimError(f"{what} must rise from low to high, not {shown(wanted)}.")
        return cls(name, low, high, from_fair=False)


def goals_of(goals: Any, metrics: Any = None) -> tuple[list[Goal], Selection]:
    """Check a user's goals, which may be for their own `metrics`, and select what they need."""
    if not isinstance(goals, Mapping) or not goals:
        raise GemsimError(f"goals must map metrics to their limits, not {shown(goals)}.")
    selection = Selection.of(list(goals), metrics)
    return list(map(Goal.of, selection.asked, goals.values())), selection


def judge(goals: list[Goal], sums: Mapping[Key, Sums], players: int, level: float) -> pd.DataFrame:
    """A row for each figure under a goal: `met`, `missed` or `undecided` by its interval.

    `miss` is how far its estimate lies outside the goal, and `blur` is its interval's width, both
    as a share of the goal's own width.
    """
    rows = []
    seats = [share.value for key, share in sums.items() if key[:2] == ("win_share", "seat")]
    won = round(sum(seats), 9) if len(seats) > 1 else 1  # Less than 1 where all can lose.
    for goal in goals:
        keys = [key for key in sums if selects(goal.name, key)]
        Selection((goal.name,)).require(keys, sums)
        origin = won / players if goal.from_fair else 0
        low, high = origin + goal.low, origin + goal.high
        for key in keys:
            if isinstance(key.metric, RateName):  # Only its values show that it is a fraction.
                Goal.of(key.metric, [None if math.isinf(end) else end for end in (low, high)])
            found = estimate(sums[key], level)
            usual = 0.1 if sums[key].unit is not Unit.AMOUNT else 0.1 * max(1, abs(found.estimate))
            width = high - low if math.isfinite(high - low) else usual
            if low <= found.low and found.high <= high:
                verdict = "met"
            elif found.high < low or found.low > high:
                verdict = "missed"
            else:
                verdict = "undecided"
            miss = max(0, low - found.estimate, found.estimate - high) / width
            rows.append((*key, *found, low, high, verdict, miss, (found.high - found.low) / width))
    columns = [*Key._fields, *Interval._fields, "goal_low", "goal_high", "verdict", "miss", "blur"]
    return metric_column(pd.DataFrame(rows, columns=columns), [row[0] for row in rows])
