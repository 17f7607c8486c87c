"""Declaring a game's options, and turning a user's values into checked ones."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, ValidationError

from gemsim.core.status import MAX_SEATS
from gemsim.errors import GemsimError
from gemsim.support.checks import one_of, whole
from gemsim.support.files import PathLike
from gemsim.support.text import did_you_mean, shown

MAX_POINTS = 10_000

RulesLike = Mapping[str, Any] | PathLike | None  # A user's `rules`.


def plain(value: Any) -> Any:
    """`value` without NumPy's types, and 3.0 as 3, as a pandas column would hand them over."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def typed_value(text: str) -> Any:
    """A value as people type it: JSON, or else a bare word, or bare values with commas between."""
    text = text.strip()
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        items = text.strip("[]").split(",")
        if len(items) == 1 and not text.startswith("["):
            return text
        return [typed_value(item.strip(" '[]")) for item in items]


def number_among(value: Any) -> Any:
    """Prepare a value for a choice of numbers, where True would otherwise pass for 1."""
    value = plain(value)
    return value if type(value) is int else None


Whole = Annotated[int, Strict(), BeforeValidator(plain)]
Flag = Annotated[bool, Strict(), BeforeValidator(plain)]


def checked_points(what: str, value: Any) -> int:
    """A number of points within the limit."""
    return whole(what, plain(value), -MAX_POINTS, MAX_POINTS)


def option(
    default: Any,
    description: str,
    *,
    low: int | None = None,
    high: int | None = None,
    allowed: str | None = None,
    items: tuple[Any, ...] = (),
    takes_file: bool = False,
) -> Any:
    """Declare an option.

    `allowed` puts into words what its type and range do not. `items` are what a list may hold, if
    its order is the designer's choice. With `takes_file`, text is a path.
    """
    extra: dict[str, Any] = {"allowed": allowed, "low": low, "high": high, "items": items}
    extra["takes_file"] = takes_file
    limits: dict[str, Any] = {} if allowed else {"ge": low, "le": high}
    return Field(default, description=description, json_schema_extra=extra, **limits)


def points(
    default: Any, description: str, *, low: int = -MAX_POINTS, allowed: str | None = None
) -> Any:
    """Declare an option that is counted in points."""
    field = option(default, description, low=low, high=MAX_POINTS, allowed=allowed)
    field.json_schema_extra["scoring"] = True
    return field


def house_rule(field: Any, *, scoring: bool = False) -> Any:
    """Declare an option whose default leaves the game as it is, and is therefore not stored.

    With `scoring`, it changes no move's legality, so logged games can be rescored under it.
    """
    field.json_schema_extra |= {"house_rule": True, "scoring": scoring}
    return field


class StoredRules(dict[str, Any]):
    """Rules as they are stored. A house rule that is off is not listed, but can be looked up."""

    def __init__(self, listed: Mapping[str, Any], off: Mapping[str, Any]) -> None:
        super().__init__(listed)
        self._off = off

    def __missing__(self, name: str) -> Any:
        return self._off[name]


def changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each setting that differs, by its dotted name, with its old and its new value as text."""
    for name in old:
        before, after = _by_card(old[name]), _by_card(new.get(name))
        if before == after:  # The order of a sheet's rows decides its deals.
            before, after = old[name], new.get(name)
        if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
            yield from ((f"{name}.{inner}", a, b) for inner, a, b in changed(before, after))
        elif before != after:
            yield name, _brief(before), _brief(after)


def _by_card(value: Any) -> Any:
    """A card sheet as a mapping from each name to its row. Any other value as it is."""
    is_sheet = isinstance(value, list) and value and all(isinstance(row, dict) for row in value)
    return {row.get("name"): row for row in value} if is_sheet else value


def new_values(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The `rules` that turn one set of option values into another."""
    return {name: value for name, value in new.items() if value != old[name]}


def _brief(value: Any) -> str:
    if not isinstance(value, list):
        return "none" if value is None else shown(value, 120)
    return (
        f"a list of {len(value)}"
        if len(value) > 12
        else f"[{', '.join(str('none' if v is None else v) for v in value)}]"
    )


@dataclass(frozen=True)
class OptionInfo:
    """An option's declaration, for messages, docs and controls."""

    name: str
    default: Any
    description: str
    allowed: str
    low: int | None
    high: int | None
    choices: tuple[Any, ...]
    items: tuple[Any, ...]
    takes_file: bool
    is_sheet: bool
    file: PathLike | None  # The one that its default was read from.


class Options(BaseModel):
    """Base of a game's options. A validator reports a fault by raising `GemsimError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True)

    @classmethod
    def declared(cls) -> dict[str, OptionInfo]:
        """Every option, by name."""
        defaults = all_values(cls())
        found = {}
        for name, field in cls.model_fields.items():
            extra: Any = field.json_schema_extra
            choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
            choices = (True, False) if field.annotation is bool else choices
            allowed = extra["allowed"] or (
                " or ".join(map(repr, choices))
                if choices
                else f"a whole number from {extra['low']:,} to {extra['high']:,}"
            )
            found[name] = OptionInfo(
                name,
                defaults[name],
                field.description or "",
                allowed,
                extra["low"],
                extra["high"],
                choices,
                extra["items"],
                extra["takes_file"],
                extra.get("is_sheet", False),
                extra.get("file"),
            )
        return found

    @classmethod
    def resolve(cls, preset: Mapping[str, Any], rules: object) -> Self:
        """The defaults, overridden by `preset` and then by the user's `rules`.

        A name such as `star_bonus.red` sets one entry of a mapping or a list.
        """
        if rules is None:
            rules = {}
        if not isinstance(rules, Mapping):
            raise GemsimError(
                "rules must map option names to values, or name a .toml or .json file, "
                f"not {shown(rules)}."
            )
        values, nested = dict(preset), []
        for key, value in rules.items():
            name, dot, entry = key.partition(".") if isinstance(key, str) else (key, "", "")
            one_of("option", name, cls.model_fields)
            if dot:
                nested.append((name, entry, value))
            elif isinstance(value, Mapping) and isinstance(values.get(name), Mapping):
                values[name] = {**values[name], **value}
            else:
                values[name] = value
        options = cls._validated(values)
        for name, entry, value in nested:
            options = cls._validated({**options.to_dict(), name: options._set(name, entry, value)})
        return options

    @classmethod
    def _validated(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            info = cls.declared()[str(error.errors()[0]["loc"][0])]
            value = values[info.name]
            hint = did_you_mean(value, [text for text in info.choices if isinstance(text, str)])
            raise GemsimError(
                f"{info.name} must be {info.allowed}, not {shown(value)}.{hint}"
            ) from None

    def _set(self, name: str, entry: str, value: object) -> object:
        entries = self.entries(name)
        if not entries:
            raise GemsimError(
                f"{name} has no entries, so {shown(f'{name}.{entry}')} cannot be set."
            )
        spellings = {key.casefold(): key for key in entries}
        entries[one_of(f"entry of {name}", spellings.get(entry.casefold(), entry), entries)] = value
        return self.from_entries(name, entries)

    def from_entries(self, name: str, entries: dict[str, Any]) -> object:
        """An option's value, from all its `entries`."""
        if is_seat_rule(self, name):
            by_seat = list(entries.values())
            while by_seat and plain(by_seat[-1]) == 0:
                by_seat.pop()
            return by_seat or None
        return list(entries.values()) if isinstance(getattr(self, name), tuple) else entries

    def entries(self, name: str) -> dict[str, Any]:
        """The parts of an option that can be set one by one. A list's count from 1."""
        value = getattr(self, name)
        if name == "head_start" and is_seat_rule(self, name):
            value = (*(value or ()), *[0] * MAX_SEATS)[:MAX_SEATS]
        if isinstance(value, tuple):
            return {str(place): item for place, item in enumerate(value, 1)}
        return {str(key): item for key, item in value.items()} if isinstance(value, Mapping) else {}

    def scoring(self) -> list[str]:
        """The options that only set points, so that logged games can be rescored under them."""
        return marked(type(self), "scoring")

    def unused(self) -> tuple[str, ...]:
        """The options that the others leave without effect."""
        return ()

    def check_players(self, players: int) -> None:
        """Raise if these options cannot serve that many players."""

    def changes_from(self, other: "Options") -> dict[str, Any]:
        """The options that have another value in `other`, with their values here."""
        return new_values(all_values(other), all_values(self))

    def to_dict(self) -> dict[str, Any]:
        """The values as runs and positions store them: without the house rules that are off."""
        values = all_values(self)
        for name, default in house_defaults(type(self)).items():
            if values[name] == default:
                del values[name]
        return values


# These are no methods, because a designer's option cannot have the name of one.


def all_values(options: Options) -> dict[str, Any]:
    """Every option's value, as JSON would hold it."""
    return options.model_dump(mode="json")


def marked(model: type[Options], mark: str) -> list[str]:
    """The options whose declarations have a mark, such as "scoring"."""
    extras: dict[str, Any] = {n: f.json_schema_extra for n, f in model.model_fields.items()}
    return [name for name, extra in extras.items() if extra.get(mark)]


def house_defaults(model: type[Options]) -> dict[str, Any]:
    """The value that each house rule has where stored rules do not name it."""
    return {name: model.model_fields[name].default for name in marked(model, "house_rule")}


def is_seat_rule(options: Options, name: str) -> bool:
    """Whether an option is one that gemsim applies to every game, and not the game's own."""
    return name in marked(type(options), "seat_rule")
