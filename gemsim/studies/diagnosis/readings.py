"""One figure of a diagnosis, and its grade."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gemsim.stats.estimates import Interval
from gemsim.support.numbers import places_apart

PROBLEM, UNCLEAR, FINE = GRADES = ("problem", "unclear", "fine")


class Range(NamedTuple):
    """The values that are no problem, and the `ideal` from which a limit's distance is taken."""

    least: float = -math.inf
    most: float = math.inf
    ideal: float = 0

    def grade(self, figure: Interval) -> str:
        """A problem if the whole interval is past a limit, and fine if none of it is."""
        if figure.high < self.least or figure.low > self.most:
            return PROBLEM
        return FINE if self.least <= figure.low and figure.high <= self.most else UNCLEAR

    def nearest(self, value: float) -> float:
        """The limit that a value has passed, or else comes nearest to passing."""
        return self.least if self.least - value > value - self.most else self.most

    def excess(self, value: float) -> float:
        """How far a value is past a limit, in distances from there to the ideal."""
        room = max(abs(self.nearest(value) - self.ideal), 0.001)
        return max(self.least - value, value - self.most) / room


class Worth(NamedTuple):
    """What a component adds to its user's win chance, or to the score."""

    figure: Interval | None
    allowed: Range
    is_score: bool = False


@dataclass(frozen=True)
class Reading:
    """What one check finds of one thing at one player count. Its figure is always a rate.

    Attributes:
        worth: Of a component, which is a problem only if this is past its limit too.
        doubt: Why a figure past its limit may be the bot's doing. It is then unclear.
        aside: What a stronger bot finds, where that is past the limit too but clearly less so.
    """

    check: str
    players: int
    of: str
    figure: Interval
    allowed: Range
    worth: Worth | None = None
    doubt: str = ""
    aside: str = ""

    @property
    def key(self) -> tuple[str, int, str]:
        """What it is a reading of."""
        return self.check, self.players, self.of

    @property
    def grade(self) -> str:
        """One of `GRADES`."""
        grades = [self.allowed.grade(self.figure), UNCLEAR if self.doubt else PROBLEM]
        if self.worth is not None:
            figure, allowed, _ = self.worth
            grades.append(UNCLEAR if figure is None else allowed.grade(figure))
        return max(grades, key=GRADES.index)

    @property
    def excess(self) -> float:
        """How far its estimate is past the limit."""
        return self.allowed.excess(self.figure.estimate)

    def is_apart_from(self, other: "Reading") -> bool:
        """Whether two figures differ by more than chance."""
        return self.figure.low > other.figure.high or self.figure.high < other.figure.low

    def follows_from(self, others: Iterable["Reading"]) -> bool:
        """Nobody scores a card that nobody picks, and that is no second thing to mend."""
        names = self.of, self.of.partition(".")[2]
        return self.check == "unreached" and any(
            other.check == "weak" and other.of in names and other.grade in (PROBLEM, self.grade)
            for other in others
        )

    @property
    def rank(self) -> tuple[int, float]:
        """The lowest for the worst. An unwanted card does less harm than one that all must have."""
        return GRADES.index(self.grade), -self.excess / (2 if self.check == "weak" else 1)


def percent(value: float, *apart_from: float) -> str:
    """A share, with a decimal where it is small, or where it would be rounded onto a limit."""
    places = places_apart([100 * value], [100 * each for each in apart_from], 0)
    places = max(min(places, 2), 1 if 0 < min(value, 1 - value) < 0.02 else 0)
    if 0 < value < 0.0005:
        return "under 0.1%"
    return f"{value:.{places}%}"


def figure_of(reading: Reading) -> str:
    """Its estimate, which reads as lying on the right side of its limit."""
    value, limit = reading.figure.estimate, reading.allowed.nearest(reading.figure.estimate)
    is_near = abs(value - limit) < 0.01
    return f"{value:.1%}" if is_near and value >= 0.02 else percent(value)
