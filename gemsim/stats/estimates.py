"""Estimates and intervals, with the deal as the unit. See `docs/reference/statistics.md`.

Every figure is a ratio of two sums over independent clusters of games. A mean is the case in which
each cluster's denominator is its number of games.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from gemsim.support.checks import number

Floats = NDArray[np.float64]

RARE = 15  # With fewer wins or losses than this, a rate gets an exact binomial interval.
FEW = 6  # About this many deals must vary before their spread is believed.
ROUNDING = 1e-12


class Unit(Enum):
    """What kind of number a metric is."""

    RATE = "rate"  # How often something happens, from 0 to 1.
    SHARE = "share"  # A part of a whole. It may be negative.
    AMOUNT = "amount"


@dataclass(frozen=True)
class Sums:
    """One figure's numerator and denominator in each cluster.

    Attributes:
        deals: The deals that count towards it.
        span: How much one game could differ from another.
        is_count: Whether it is an amount that cannot be negative.
    """

    numerator: Floats
    denominator: Floats
    deals: int
    span: float
    unit: Unit
    is_count: bool = False

    @property
    def value(self) -> float:
        """The estimate."""
        return float(self.numerator.sum() / self.denominator.sum())

    def influence(self) -> Floats:
        """Each cluster's part in the estimate's error."""
        return np.asarray((self.numerator - self.value * self.denominator) / self.denominator.sum())


def pooled(parts: Sequence[Sums]) -> Sums:
    """One figure over several runs on the same deals, whose clusters therefore add up."""
    return replace(
        parts[0],
        numerator=np.sum([part.numerator for part in parts], axis=0),
        denominator=np.sum([part.denominator for part in parts], axis=0),
        span=max(part.span for part in parts),
    )


class Interval(NamedTuple):
    """An estimate with its limits, and the deals behind it."""

    estimate: float
    low: float
    high: float
    deals: int


def checked_level(level: Any) -> float:
    """A confidence level."""
    return number("level", level, 0.5, 0.9999)


def bonferroni(level: float, tests: int) -> float:
    """The level at which each of several intervals must be, for all to hold together."""
    return 1 - (1 - level) / max(1, tests)


def estimate(sums: Sums, level: float) -> Interval:
    """A figure with its interval."""
    value, influence = sums.value, sums.influence()
    if sums.unit is Unit.RATE:
        # Games that share a deal count for fewer, and never for more, than they number.
        variance, games = float(influence @ influence), float(sums.denominator.sum())
        at_edge = not ROUNDING < value < 1 - ROUNDING
        trials = sums.deals if at_edge else min(games, value * (1 - value) / max(variance, 1e-300))
        if min(value, 1 - value) * trials < RARE:
            return Interval(value, *_binomial(value * trials, trials, level), sums.deals)
    reach = _reach(influence, sums.deals, sums.span, level)
    low, high = value - reach, value + reach
    if sums.unit is not Unit.AMOUNT:
        only_gains = sums.unit is Unit.RATE or sums.numerator.min() >= 0 < value
        low, high = max(0.0, low) if only_gains else low, min(max(1.0, value), high)
    return Interval(value, max(0.0, low) if sums.is_count else low, high, sums.deals)


def difference(a: Sums, b: Sums, level: float, *, paired: bool) -> Interval:
    """`b` minus `a`. If `paired`, their clusters are the same deals in the same order."""
    change, deals = b.value - a.value, min(a.deals, b.deals)
    if paired:
        reach = _reach(b.influence() - a.influence(), deals, max(a.span, b.span), level)
        low, high = change - reach, change + reach
    else:  # Newcombe's combination, which keeps each side's skew.
        first, second = estimate(a, level), estimate(b, level)
        low = change - math.hypot(second.estimate - second.low, first.high - first.estimate)
        high = change + math.hypot(second.high - second.estimate, first.estimate - first.low)
    if a.unit is Unit.RATE:
        low, high = max(-1.0, low), min(1.0, high)
    return Interval(change, low, high, deals)


def is_steady(a: Sums, b: Sums) -> bool:
    """Whether two figures on the same deals lie equally far apart in all of them."""
    influence = b.influence() - a.influence()
    return _is_only_rounding(float(influence @ influence), max(a.span, b.span))


def _is_only_rounding(variance: float, span: float) -> bool:
    return variance < (ROUNDING * span) ** 2


def against_mean(sums: Sums, group: Sequence[Sums], level: float) -> Interval:
    """A figure, with an interval that also holds as a multiple of a group's estimated mean.

    The group is on the same deals. Its mean is uncertain too, which may widen the interval.
    """
    own, mean = estimate(sums, level), float(np.mean([each.value for each in group]))
    if mean == 0:
        return own
    of_mean = np.mean([each.influence() for each in group], axis=0)
    reach = _reach(sums.influence() - own.estimate / mean * of_mean, own.deals, sums.span, level)
    low, high = min(own.low, own.estimate - reach), max(own.high, own.estimate + reach)
    is_never_negative = sums.is_count or sums.unit is Unit.RATE
    return own._replace(low=max(0.0, low) if is_never_negative else low, high=high)


def _binomial(wins: float, trials: float, level: float) -> tuple[float, float]:
    """Clopper and Pearson's limits."""
    tail, losses = (1 - level) / 2, trials - wins
    low = betaincinv(wins, losses + 1, tail) if wins > ROUNDING * trials else 0.0
    high = betaincinv(wins + 1, losses, 1 - tail) if losses > ROUNDING * trials else 1.0
    return float(low), float(high)


def _reach(influence: Floats, deals: int, span: float, level: float) -> float:
    """Half an interval's width: Student's, and more where only a few deals vary.

    If none does, a deal that differs by the whole span could still be as common as
    ln(1 / tail) in `deals` and go unseen. That allowance fades as more deals vary.
    """
    tail, clusters = (1 - level) / 2, min(len(influence), deals)
    unseen = span * -math.log(tail) / deals
    squares = influence * influence
    variance = float(squares.sum())
    if clusters < 2 or _is_only_rounding(variance, span):
        return unseen
    varying = variance**2 / float(squares @ squares)  # In effect, the deals that make the spread.
    freedom = min(clusters - 1, 2 / max(1 / varying - 1 / len(influence), ROUNDING))
    student = float(stdtrit(freedom, 1 - tail)) * math.sqrt(variance * clusters / (clusters - 1))
    return math.hypot(student, unseen / (1 + (varying / FEW) ** 2))
