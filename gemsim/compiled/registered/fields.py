"""A designer's state, from its first values to records, positions and checks."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import create_model

from gemsim.compiled.records import Grid, Ints
from gemsim.compiled.state import BaseRules, BaseState
from gemsim.core.options import Options, is_seat_rule
from gemsim.core.own_options import Declared, checked_names, checked_option_names, option_field
from gemsim.core.seat_rules import seat_rule_fields
from gemsim.core.status import SHARED_KEYS, VIEW_NAMES
from gemsim.errors import GemsimError
from gemsim.support.checks import number
from gemsim.support.entries import Entry
from gemsim.support.text import shown

MAX_NUMBERS = 4_000  # In a state.

_TYPES = {"b": "?", "i": "i8", "u": "i8", "f": "f8"}
_STATE_NAMES = {*SHARED_KEYS, *BaseState.__annotations__, "stream", *VIEW_NAMES}

Fields = dict[str, NDArray[Any]]


def state_fields(state: object) -> Fields:
    """Each field's first value, checked."""
    fields = {}
    for name, value in checked_names("state", state, _STATE_NAMES).items():
        is_huge = isinstance(value, range | list) and len(value) > MAX_NUMBERS
        try:
            array = np.array([0] * (MAX_NUMBERS + 1) if is_huge else value)
        except ValueError:
            array = np.array(None)
        if array.dtype.kind not in _TYPES or not array.size:
            raise GemsimError(
                f"The state's {name} must be a number, True or False, or a list of them with room "
                f"for the most that it will hold, such as [0] * 52, not {shown(value)}. Rows must "
                "have one length."
            )
        fields[name] = array.astype(_TYPES[array.dtype.kind])
    if sum(array.size for array in fields.values()) > MAX_NUMBERS:
        raise GemsimError(f"A state holds at most {MAX_NUMBERS:,} numbers.")
    return fields


def _record(name: str, base: type, fields: Fields, **more: Any) -> Any:
    hints = {key: Annotated[Ints, array.dtype.str, array.shape] for key, array in fields.items()}
    return type(name, (base,), {"__annotations__": hints | more, "__module__": __name__})


def state_record(fields: Fields, players: int, sources: int) -> type[BaseState]:
    """`_awards` holds what `kit.award` gave during one move, and is empty between moves."""
    return _record("State", BaseState, fields, _awards=Annotated[Grid, "i8", (players, sources)])  # type: ignore[no-any-return]


def rules_record(options: type[Options], state: type[BaseState]) -> type[BaseRules]:
    """`_first` holds the state's first values."""
    values = {name: np.array(value) for name, value in options().to_dict().items()}
    fields = {name: array.astype(_TYPES[array.dtype.kind]) for name, array in values.items()}
    return _record("Rules", BaseRules, fields, _first=state)  # type: ignore[no-any-return]


def _write(record: Any, name: str, value: Any) -> None:
    if np.ndim(value):
        np.ctypeslib.as_array(getattr(record, name))[...] = value
    else:
        setattr(record, name, np.asarray(value).item())


def read_field(name: str, s: Any, _options: Options) -> Any:
    """One field of a state, as plain data."""
    value = getattr(s, name)
    return value if np.isscalar(value) else np.ctypeslib.as_array(value).tolist()


def pack(first: Fields, options: Options, r: Any) -> None:
    """Write the options and the state's first values to the rules."""
    own = {name: v for name, v in options.to_dict().items() if not is_seat_rule(options, name)}
    for record, values in ((r, own), (r._first, first)):
        for name, value in values.items():
            _write(record, name, value)


def _checked(entry: Entry, like: NDArray[Any]) -> Any:
    if like.ndim:
        return [_checked(item, like[0]) for item in entry.items(len(like), len(like))]
    if like.dtype.kind == "f":
        return number(str(entry), entry.value, -np.inf, np.inf)
    return entry.flag() if like.dtype.kind == "b" else entry.whole(-(2**63), 2**63 - 1)


def load(first: Fields, position: Entry, s: Any, _options: Options) -> None:
    """Read the game's own keys of a position. Any values are safe, since indexes are checked."""
    for name, like in first.items():
        _write(s, name, _checked(position[name], like))


def options_model(options: object, players: range) -> type[Options]:
    """The class that checks a user's values for a compiled game's options."""
    given = checked_option_names(options, BaseRules.__annotations__)
    for name, value in given.items():
        default = value.default if isinstance(value, Declared) else value
        if isinstance(default, str | Mapping):
            raise GemsimError(
                f"The option {name} must be a whole number, a list of them, or True or False, not "
                f"{shown(default)}. Give a choice by its number, or write a gemsim.Prototype."
            )
    fields: dict[str, Any] = {name: option_field(name, value) for name, value in given.items()}
    fields |= seat_rule_fields(players, given)
    return create_model("DesignedOptions", __base__=Options, **fields)
