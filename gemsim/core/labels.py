"""What a designer calls each option, for its control and for a change to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ConfigDict

from gemsim.core.options import Options, marked
from gemsim.support.text import capital, counted

MOST_LISTED = 12  # A longer list is counted, and not spelled out.


@dataclass(frozen=True)
class Label:
    """What people call an option.

    Attributes:
        entry: What they call one of its entries, with `{}` for the entry's key.
        values: Words for some of its values.
        among: The attribute of the options that lists what this one may be, besides None.
        group: The heading that it stands under.
    """

    text: str
    entry: str = "{}"
    values: Mapping[Any, str] = field(default_factory=dict)
    among: str = ""
    group: str = ""

    def of_entry(self, key: str) -> str:
        """Such as "Round 1" or "Purple"."""
        return capital(self.entry.format(key))

    def of_value(self, value: Any) -> str:
        """A value in words."""
        if isinstance(value, list | tuple):
            is_long = len(value) > MOST_LISTED
            return counted(len(value), "value") if is_long else ", ".join(map(self.of_value, value))
        if isinstance(value, Mapping):
            return ", ".join(f"{key} {item}" for key, item in value.items())
        if isinstance(value, bool):
            return "yes" if value else "no"
        return self.values.get(value, "none" if value is None else str(value))


_SEAT_RULES = {
    "head_start": Label("Head start", "Player {}", group="Seats"),
    "tie_break": Label("A tie", values={"later_seat": "won by the later seat"}, group="Seats"),
}


def labelled(groups: Mapping[str, Mapping[str, str | Label]]) -> ConfigDict:
    """The `model_config` of options that have labels. Each group has its options in order."""
    labels: dict[str, Any] = {
        name: replace(label if isinstance(label, Label) else Label(label), group=group)
        for group, options in groups.items()
        for name, label in options.items()
    }
    return ConfigDict(json_schema_extra=labels)


def labels_of(model: type[Options]) -> dict[str, Label]:
    """Every option's label, in the order of a form. A designer's own is made from its name."""
    given: Any = model.model_config.get("json_schema_extra") or {}
    last = {name: _SEAT_RULES[name] for name in marked(model, "seat_rule")}
    groups = dict.fromkeys(marked(model, "scoring"), "Points")
    groups |= dict.fromkeys(marked(model, "is_sheet"), "Cards")
    own = {
        name: Label(capital(name.replace("_", " ")), group=groups.get(name, "Rules"))
        for name in model.model_fields
        if name not in given and name not in last
    }
    return {**given, **own, **last}
