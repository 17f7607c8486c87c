"""A designer's state and options, from their first values to records, positions and checks."""

import keyword
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, create_model

from gemsim.engine import options as declare
from gemsim.engine.options import Flag, Options, Whole, plain
from gemsim.engine.reading import Entry
from gemsim.engine.records import Grid, Ints
from gemsim.engine.state import BaseRules, BaseState
from gemsim.errors import GemsimError, number, shown, whole
from gemsim.kit import _Declared
from gemsim.play.positions import SHARED_KEYS
from gemsim.play.view import View

MAX_NUMBERS = 4_000  # In a state, and in the options.
MAX_OPTION = 10**9

_TYPES = {"b": "?", "i": "i8", "u": "i8", "f": "f8"}
_STATE_NAMES = {*SHARED_KEYS, *BaseState.__annotations__, "stream", *dir(View)}
_SWEEP_COLUMNS = "metric by of estimate low high deals verdict difference games_needed x"
_OPTION_NAMES = {
    *BaseRules.__annotations__,
    *dir(Options),
    *_SWEEP_COLUMNS.split(),
    *("players", "preset", "game", "rules"),
}

Fields = dict[str, NDArray[Any]]


def _named(what: str, given: object, taken: Collection[str]) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise GemsimError(f"{what} must map names to first values, not {shown(given)}.")
    for name in given:
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
            raise GemsimError(f"{shown(name)} in {what} must be a name such as cards_left.")
        if name in taken or name.startswith(("_", "model_")):
            raise GemsimError(f"gemsim has its own use for the name {name!r}. Rename it in {what}.")
    return given


def state_fields(state: object) -> Fields:
    """Each field's first value, checked."""
    fields = {}
    for name, value in _named("state", state, _STATE_NAMES).items():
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
    for record, values in ((r, options.to_dict()), (r._first, first)):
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


def _numbers(name: str, declared: _Declared, value: Any) -> tuple[int, ...]:
    value = plain(value)
    if not isinstance(value, list | tuple) or len(value) != len(declared.default):
        raise ValueError  # Reported with what the option allows.
    places = enumerate(map(plain, value), 1)
    return tuple(whole(f"{name}.{at}", item, declared.low, declared.high) for at, item in places)


def _option(name: str, given: Any) -> tuple[Any, Any]:
    declared = given if isinstance(given, _Declared) else _Declared(given)
    default, text = plain(declared.default), str(declared.description)
    low = whole(f"The lowest {name}", declared.low, -MAX_OPTION, MAX_OPTION)
    high = whole(f"The highest {name}", declared.high, low, MAX_OPTION)
    kind: Any
    if isinstance(default, bool):
        kind, field = Flag, declare.option(default, text)
    elif isinstance(default, int):
        default = whole(f"The default of {name}", default, low, high)
        kind, field = Whole, declare.option(default, text, low=low, high=high)
    elif isinstance(default, list | tuple) and 0 < len(default) <= MAX_NUMBERS:
        check: Callable[[Any], Any] = partial(_numbers, name, declared)
        allowed = f"a list of {len(default)} whole numbers from {low:,} to {high:,}"
        kind = Annotated[tuple[int, ...], BeforeValidator(check)]
        field = declare.option(check(default), text, low=low, high=high, allowed=allowed)
    else:
        raise GemsimError(
            f"The option {name} must be a whole number, a list of them, or True or False, not "
            f"{shown(default)}. Give a chance in percent, and a choice by its number."
        )
    field.json_schema_extra["scoring"] = bool(declared.points)
    return kind, field


def options_model(options: object) -> type[Options]:
    """The class that checks a user's values for these options."""
    given = _named("options", options, _OPTION_NAMES)
    fields: dict[str, Any] = {name: _option(name, value) for name, value in given.items()}
    return create_model("DesignedOptions", __base__=Options, **fields)
