"""`head_start` and `tie_break`: the house rules that every game for two or more players has."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator

from gemsim.core.options import (
    MAX_POINTS,
    Options,
    all_values,
    checked_points,
    house_rule,
    is_seat_rule,
    option,
    plain,
)
from gemsim.core.status import MAX_SEATS


def _points_by_seat(value: Any) -> tuple[int, ...] | None:
    value = plain(value)
    if value is None or (isinstance(value, str) and value.lower() == "none"):
        return None
    if not isinstance(value, list | tuple):
        raise ValueError  # Reported with what the option allows.
    return tuple(checked_points(f"head_start.{at}", each) for at, each in enumerate(value, 1))


def _seat_rule(default: Any, description: str, allowed: str | None = None) -> Any:
    field = house_rule(option(default, description, allowed=allowed), scoring=True)
    field.json_schema_extra["seat_rule"] = True
    return field


HeadStart = Annotated[tuple[int, ...] | None, BeforeValidator(_points_by_seat)]
TieBreak = Literal["shared", "later_seat"]

HEAD_START = _seat_rule(
    None,
    "Extra points at the start, for each seat in order. Seats beyond the list get none.",
    f"a list of whole numbers within ±{MAX_POINTS:,}, such as [0, 0, 0, 1]",
)
TIE_BREAK = _seat_rule("shared", "Whether a tie is shared, or won by the latest seat in it.")

FIELDS = {"head_start": (HeadStart, HEAD_START), "tie_break": (TieBreak, TIE_BREAK)}
DEFAULTS = {name: field.default for name, (_, field) in FIELDS.items()}


def seat_rule_fields(players: range, own: Collection[str]) -> dict[str, Any]:
    """What a designer's game adds to its options. Its `own` names keep their meaning."""
    if players[-1] == 1:
        return {}
    return {name: field for name, field in FIELDS.items() if name not in own}


class SeatRules(NamedTuple):
    """The two rules as gemsim applies them. `head_start` has an entry for every possible seat."""

    head_start: tuple[int, ...]
    later_seat_wins: bool

    @classmethod
    def of(cls, options: Options) -> "SeatRules":
        """Those in force. A game's own option of the same name is for the game to apply."""
        values = all_values(options)
        rules = DEFAULTS | {name: values[name] for name in FIELDS if is_seat_rule(options, name)}
        padded = (*(rules["head_start"] or ()), *[0] * MAX_SEATS)
        return cls(padded[:MAX_SEATS], rules["tie_break"] == "later_seat")


def top_scorers(scores: NDArray[Any], *, later_seat_wins: bool) -> NDArray[np.bool_]:
    """Who wins on points. The first axis is that of the seats."""
    best: NDArray[np.bool_] = scores == scores.max(axis=0)
    if later_seat_wins:
        best &= np.cumsum(best[::-1], axis=0)[::-1] == 1
    return best
