"""Figures and their intervals as text, rounded so that they read as they are judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gemsim.support.text import plural

PERCENTAGE_POINT = 0.01
VAGUE = 0.2  # A share whose interval is wider than this is given as a range.


@dataclass(frozen=True)
class NumberFormat:
    """How a figure is written. A change has a sign, and one in a percentage is in points."""

    is_percent: bool
    is_change: bool = False

    @property
    def factor(self) -> int:
        """What a value is multiplied by before it is written."""
        return 100 if self.is_percent else 1

    @property
    def is_in_points(self) -> bool:
        """Whether values are in percentage points."""
        return self.is_percent and self.is_change

    @property
    def suffix(self) -> str:
        """What follows each number."""
        return "%" if self.is_percent and not self.is_change else ""

    def numbers(
        self, values: Sequence[float], width: float, marks: Sequence[float] = ()
    ) -> list[str]:
        """Values with as many decimals as an interval of this width supports.

        The values after the first are limits, which are kept apart from `marks`, and for a change
        from 0.
        """
        places = _decimals(width * self.factor)
        if self.is_percent and width < 0.1:
            places = max(places, 1)
        marks = [*marks, 0] if self.is_change else marks
        scaled = [value * self.factor for value in values]
        places = places_apart(scaled[1:], [mark * self.factor for mark in marks], places)
        sign = "+" if self.is_change else ""
        return [f"{value:{sign}z,.{places}f}{self.suffix}" for value in scaled]

    def brief(self, value: float, low: float, high: float, *, fair: float | None = None) -> str:
        """A figure for a sentence. It is a range only where one number would claim too much."""
        if self.is_percent and not self.is_change and high - low > VAGUE:
            return f"{low:.0%} to {high:.0%}" if low >= 0 and high <= 1 else f"about {value:.0%}"
        shown = self.rounded([value] if fair is None else [value, fair], high - low)[0]
        return shown + (" percentage points" if self.is_in_points else "")

    def rounded(self, values: Sequence[float], width: float) -> list[str]:
        """Values for a sentence, which read as equal, or as 0% or 100%, only where they are."""
        scaled, digits = [value * self.factor for value in values], 2 if self.is_percent else 3
        first_digit = math.floor(math.log10(max(map(abs, scaled)) or 1))
        places = min(_decimals(width * self.factor), max(0, digits - 1 - first_digit))
        if not width and all(float(value).is_integer() for value in scaled):
            places = 0
        ends = [0, 100] if self.is_percent else [0]
        places = min(places_apart(scaled, [*scaled, *ends], places), places + 2)
        sign = "+" if self.is_change else ""
        return [f"{value:{sign}z,.{places}f}{self.suffix}" for value in scaled]

    def with_interval(
        self,
        value: float,
        low: float,
        high: float,
        *,
        fair: float | None = None,
        goal: Sequence[float] = (),
        tolerance: float | None = None,
        unit: str | None = None,
    ) -> str:
        """Such as "52.1% (51.3% to 52.9%)".

        The limits show how they lie to `fair`, to the ends of a `goal`, and for a change to 0 and
        to the `tolerance`. `unit` is what to write for percentage points, if not that in full.
        """
        marks = list(goal) if fair is None else [*goal, fair]
        if tolerance is None:
            tolerance = PERCENTAGE_POINT if self.is_percent else 0
        if self.is_change and max(-low, high) < 2 * tolerance:
            marks += [-tolerance, tolerance]
        shown, lowest, highest = self.numbers((value, low, high), high - low, marks)
        if not self.is_in_points:
            unit = ""
        elif unit is None:
            unit = plural(" percentage point", 1 if shown[1:] == "1" else 2)
        return f"{shown}{unit} ({lowest} to {highest})"


PERCENT, AMOUNT = NumberFormat(is_percent=True), NumberFormat(is_percent=False)
PERCENT_CHANGE = NumberFormat(is_percent=True, is_change=True)
AMOUNT_CHANGE = NumberFormat(is_percent=False, is_change=True)


def _decimals(width: float) -> int:
    """Enough decimal places to show an interval of this width."""
    return 1 if not width > 0 else min(4, max(0, 1 - math.floor(math.log10(width / 0.4))))


def places_apart(limits: Sequence[float], marks: Sequence[float], places: int) -> int:
    """At least `places` decimals, and so many that no limit is rounded onto a mark.

    A limit shown as 0, or as the fair value, would hide on which side of it the limit lies.
    """
    pairs = [(limit, mark) for limit in limits for mark in marks if abs(limit - mark) > 1e-9]
    while any(round(limit, places) == round(mark, places) for limit, mark in pairs):
        places += 1
    return places


def fair_share(fair: float, *limits: float) -> str:
    """A fair share, as exactly as it takes to show on which side of it some limits lie."""
    if round(100 * fair, 6).is_integer():
        return f"{fair:.0%}"
    return f"{fair:.{places_apart([100 * limit for limit in limits], [100 * fair], 1)}%}"


def rough_share(share: float) -> str:
    """A whole percentage, which says 0% or 100% only where that is so."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"
