"""How small a difference in each metric is too small to matter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gemsim.analysis.definitions import METRICS
from gemsim.analysis.words import is_percentage
from gemsim.errors import GemsimError
from gemsim.stats.estimates import Sums
from gemsim.stats.verdicts import usual_tolerance
from gemsim.support.checks import number, one_of
from gemsim.support.numbers import PERCENTAGE_POINT
from gemsim.support.text import listed, plural


def per_metric(what: str, given: Any, low: float, own: Iterable[str] = ()) -> dict[str, float]:
    """A number for every metric, or for those that a mapping has by name or by function."""
    known = [*METRICS, *own]
    if not isinstance(given, Mapping):
        return dict.fromkeys(known, number(what, given, low, 10**9))
    named = {getattr(metric, "__name__", metric): value for metric, value in given.items()}
    return {
        one_of("metric", name, known): number(f"{what} for {name}", value, low, 10**9)
        for name, value in named.items()
    }


def check_fraction(what: str, metric: str, value: float) -> float:
    """Refuse a 2 that was meant as two percentage points."""
    if is_percentage(metric) and value >= 1:
        raise GemsimError(
            f"For {metric}, {what} is a fraction: 0.02 is two percentage points, and {value:g} "
            "would allow anything. A mapping such as {'score': 2} sets it for one metric."
        )
    return value


def _in_points(share: float) -> str:
    return f"{100 * share:g} {plural('percentage point', 1 if share == PERCENTAGE_POINT else 2)}"


def _of_metric(name: str, size: float) -> str:
    amount = _in_points(size) if is_percentage(name) else f"{size:g}"
    return f"{amount} in the {METRICS[name].label}" if name in METRICS else f"{amount} in {name}"


@dataclass(frozen=True)
class Tolerance:
    """How small a difference is too small to matter."""

    given: Mapping[str, float]

    @classmethod
    def of(cls, tolerance: Any, own: Iterable[str] = ()) -> "Tolerance":
        """From None, one number in each metric's own unit, or a mapping from metric to number."""
        return cls({} if tolerance is None else per_metric("tolerance", tolerance, 0, own))

    def notes(self) -> list[str]:
        """A word on a tolerance that is not the usual one."""
        if not self.given:
            return []
        if len(set(self.given.values())) == 1 and self.given.keys() >= METRICS.keys():
            size = next(iter(self.given.values()))
            sizes = f"{size:g}" + (f", which in a share is {_in_points(size)}" if size < 1 else "")
        else:
            sizes = listed([_of_metric(name, size) for name, size in self.given.items()])
        return [f"A change counts as negligible up to {sizes}."]

    def for_figure(self, metric: str, first: Sums) -> float:
        """The tolerance round a figure of the first run."""
        default = usual_tolerance(first)
        return check_fraction("tolerance", metric, self.given.get(metric, default))
