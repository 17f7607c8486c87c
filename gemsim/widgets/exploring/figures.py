"""All the figures that the explorer has of a run or a pair of runs.

They are measured together whatever the headline, so that each has one interval and one verdict.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd

from gemsim.analysis.definitions import METRICS
from gemsim.analysis.metrics import Selection, selects
from gemsim.analysis.results import Result, rows_of
from gemsim.analysis.samples import Key
from gemsim.runs.run import Run
from gemsim.support.text import listed

R = TypeVar("R", bound=Result)

LEVEL = 0.95
MOST_KINDS = 100  # Of events, and of endings.
EVENTS, ENDINGS = "event_rate", "ending_rate"


def key_of(row: Any) -> Key:
    """What names a row of a table."""
    return Key(row.metric, row.by, row.of)


def source_of(row: Any) -> str:
    """The source of a row of events."""
    return str(row.of.partition(".")[0])


def detailed_sources(table: pd.DataFrame) -> list[str]:
    """The sources whose events have details, such as a star's colour."""
    rows = (row for row in rows_named(table, EVENTS) if "." in row.of)
    return list(dict.fromkeys(map(source_of, rows)))


def rows_named(table: pd.DataFrame, name: str) -> list[Any]:
    """The rows that a name such as `win_share.seat` stands for."""
    return [row for row in rows_of(table) if selects(name, key_of(row))]


@dataclass(frozen=True)
class Figures(Generic[R]):
    """A result with every figure. `selection` names just its rows, to give it again."""

    result: R
    selection: Selection
    notes: list[str]

    def narrowed(self, name: str) -> Selection:
        """The selection of those of its rows that a headline stands for."""
        within = tuple(each for each in self.selection.asked if each.partition(".")[0] == name)
        return Selection(within or (name,), own=self.selection.own)


def all_figures(
    analysis: Callable[..., R], runs: Sequence[Run], metrics: Any, declared: Sequence[str]
) -> Figures[R]:
    """`measure` or `compare`, on every metric.

    Args:
        analysis: One of those two.
        runs: Its arguments.
        metrics: The designer's own.
        declared: The sources whose details are known, so that one which never scores has a row.
    """
    own = Selection.of(metrics)
    names = [*METRICS, *(f"{EVENTS}.{source}" for source in declared), *own.asked]
    named = [name for name in names if name not in Selection(None).metrics]
    selection = Selection(None, added=tuple(named), own=own.own)
    selection.meet(runs)
    sizes = Counter(kind.partition(".")[0] for kind in selection.kinds(EVENTS))
    left_out = [ENDINGS] if len(selection.kinds(ENDINGS)) > MOST_KINDS else []
    while sizes.total() > MOST_KINDS:
        left_out.append(sizes.most_common(1)[0][0])
        del sizes[left_out[-1]]
    if left_out:
        named = [name for name in named if name != EVENTS and name not in left_out]
        named += [f"{EVENTS}.{source}" for source in sizes]
        selection = Selection(None, added=(*named, *own.asked), own=own.own)
    result = analysis(*runs, metrics=selection)
    words = ["endings" if name == ENDINGS else name for name in left_out]
    notes = [f"There are too many kinds of {listed(words)} to list one by one."] if words else []
    return Figures(result, _naming(result.table, selection), notes)


def _naming(table: pd.DataFrame, selection: Selection) -> Selection:
    names: list[str] = []
    for metric in dict.fromkeys(table.metric):
        if metric == "outcome_rate":  # Its bare name would bring a row that is usually left out.
            names += [f"{metric}.{row.of}" for row in rows_named(table, metric)]
        elif metric == EVENTS:
            asked = (name for name in selection.asked if name.partition(".")[0] == EVENTS)
            names += [name for name in asked if rows_named(table, name)]
        else:
            names.append(str(metric))
    return Selection(tuple(dict.fromkeys(names)), own=selection.own)
