"""A prototype's options: from its class attributes to the class that checks a user's values."""

import os
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, create_model

from gemsim.core.options import Options, marked, option
from gemsim.core.own_options import Declared, checked_option_names, option_field
from gemsim.core.seat_rules import FIELDS, seat_rule_fields
from gemsim.core.spec import checked_player_counts
from gemsim.plain.prototype import Prototype, built_in_of
from gemsim.plain.sheets import Rows, Sheet, cards_of, rows_of
from gemsim.plain.values import FixedDict, FixedList


class SheetOptions(Options):
    """Options of which some are card sheets. `cards.Truffle.points` names one cell."""

    @classmethod
    def sheets(cls) -> list[str]:
        """The names of the sheets."""
        return marked(cls, "is_sheet")

    @classmethod
    def resolve(cls, preset: Mapping[str, Any], rules: object) -> Self:
        """As for any options. A mapping for a sheet changes the cells that it names."""
        if isinstance(rules, Mapping):
            rules = dict(_dotted(rules, cls.sheets()))
        return super().resolve(preset, rules)

    def entries(self, name: str) -> dict[str, Any]:
        """A sheet's cells, such as `Truffle.points`."""
        if name not in self.sheets():
            return super().entries(name)
        return {
            f"{row['name']}.{column}": cell
            for row in getattr(self, name)
            for column, cell in row.items()
            if column != "name"
        }

    def from_entries(self, name: str, entries: dict[str, Any]) -> object:
        """A sheet's rows, from its cells."""
        if name not in self.sheets():
            return super().from_entries(name, entries)
        return [
            {column: entries.get(f"{row['name']}.{column}", cell) for column, cell in row.items()}
            for row in getattr(self, name)
        ]


def _dotted(rules: Mapping[Any, Any], sheets: list[str]) -> list[tuple[Any, Any]]:
    found = []
    for key, value in rules.items():
        if isinstance(value, Mapping) and str(key).partition(".")[0] in sheets:
            found += _dotted({f"{key}.{inner}": item for inner, item in value.items()}, sheets)
        else:
            found.append((key, value))
    return found


def declarations(
    kind: type[Prototype], general: Collection[str] = ()
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A class's options and sheets, and the plain values given to them or to the `general` ones."""
    built_in = built_in_of(kind)
    inherited = built_in.options.model_fields if built_in else {}
    declared, overrides = dict[str, Any](), dict[str, Any]()
    for base in reversed(kind.__mro__):
        for name, value in vars(base).items():
            if isinstance(value, Declared | Sheet):
                declared[name] = value
                overrides.pop(name, None)
            elif name in declared or name in inherited or name in general:
                overrides[name] = value
    return declared, overrides


def general_fields(kind: type[Prototype], named: Collection[str]) -> dict[str, Any]:
    """`head_start` and `tie_break`, unless the class has its own use for the name.

    It has if it declares such an option or method, or such a value that is `named` in its code.
    """
    if built_in_of(kind):
        return {}
    own = [*declarations(kind)[0]]
    own += [n for n in FIELDS if hasattr(kind, n) and (n in named or callable(getattr(kind, n)))]
    return seat_rule_fields(checked_player_counts("player_counts", kind.player_counts), own)


def options_model(
    kind: type[Prototype], sheets: Mapping[str, Rows], general: Mapping[str, Any]
) -> type[Options]:
    """The class that checks a user's values."""
    declared, overrides = declarations(kind, general)
    checked_option_names(declared, dir(Prototype) + list(Prototype.__annotations__))
    fields: dict[str, Any] = {
        name: _sheet_field(given, sheets[name]) if name in sheets else option_field(name, given)
        for name, given in declared.items()
    }
    built_in = built_in_of(kind)
    bases = (SheetOptions, built_in.options) if built_in else (SheetOptions,)
    model: Any = create_model(f"{kind.__name__}Options", __base__=bases, **fields, **general)
    # Where the class turns a house rule on, a run must store that it was turned off again.
    for name in overrides.keys() & marked(model, "house_rule"):
        field = model.model_fields[name]
        field.json_schema_extra = field.json_schema_extra | {"house_rule": False}
    return model  # type: ignore[no-any-return]


def _sheet_field(sheet: Sheet, rows: Rows) -> tuple[Any, Any]:
    allowed = "a CSV or XLSX file, a DataFrame or a list of dicts, with a column 'name'"
    field = option(rows, sheet.description, allowed=allowed, takes_file=True)
    field.json_schema_extra |= {"is_sheet": True, "scoring": True}
    if isinstance(sheet.source, str | os.PathLike):
        field.json_schema_extra["file"] = sheet.source
    return Annotated[Rows, BeforeValidator(rows_of)], field


def values_of(options: Options) -> dict[str, Any]:
    """Each option as a game reads it."""
    assert isinstance(options, SheetOptions)
    values = {}
    for name in type(options).model_fields:
        value = getattr(options, name)
        if name in options.sheets():
            value = cards_of(value)
        elif isinstance(value, tuple | dict):
            value = FixedList(value) if isinstance(value, tuple) else FixedDict(value)
        values[name] = value
    return values
