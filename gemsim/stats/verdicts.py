"""From an interval to a verdict."""

from collections.abc import Iterable
from typing import NamedTuple

from gemsim.stats.estimates import Sums, Unit
from gemsim.support.numbers import PERCENTAGE_POINT

RATE_TOLERANCE = PERCENTAGE_POINT
AMOUNT_TOLERANCE = 0.01  # Of the first value.
SEAT_LIMIT = 0.1  # Of a fair share. A seat that misses it by more is a problem.


def usual_tolerance(first: Sums) -> float:
    """How small a change from a figure is too small to matter, unless a user says otherwise."""
    return AMOUNT_TOLERANCE * abs(first.value) if first.unit is Unit.AMOUNT else RATE_TOLERANCE


def verdict(low: float, high: float, tolerance: float) -> str:
    """`negligible`, `differs` or `undecided`, for the interval of a difference."""
    if -tolerance <= low and high <= tolerance:
        return "negligible"
    return "differs" if low > 0 or high < 0 else "undecided"


def overall(verdicts: Iterable[object]) -> str:
    """The verdict on several differences together."""
    found = set(verdicts)
    if "differs" in found:
        return "differs"
    return "negligible" if found == {"negligible"} else "undecided"


class Judgement(NamedTuple):
    """A finding in a sentence or two, with the verdict on its figure.

    Its question is put so that `differs` means yes. Where it does not, `answer` says so.
    """

    text: str
    verdict: str
    answer: str = ""
