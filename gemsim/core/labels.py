"""What a designer calls each option, for its control and for a change to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pydantic import ConfigDict

from gemsim.core.options import Options, by_size, differing, is_deck, marked, told_apart
from gemsim.core.status import MAX_SEATS
from gemsim.support.text import capital, counted, listed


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
            return by_size(value) or ", ".join(map(self.of_value, value))
        if isinstance(value, Mapping):
            return ", ".join(f"{key} {item}" for key, item in value.items()) or "none"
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


def name_in_words(model: type[Options], name: str) -> str:
    """An option or one of its entries, by its dotted name. Any other name is left as it is."""
    option, _, entry = name.partition(".")
    if (label := labels_of(model).get(option)) is None:
        return name
    card, _, column = entry.rpartition(".")
    if card and option in marked(model, "is_sheet"):
        return f"the {column.replace('_', ' ')} of {card}"
    return f"“{label.text}”" + (f" for {label.entry.format(entry)}" if entry else "")


def values_in_words(model: type[Options], values: Mapping[str, Any]) -> str:
    """Such as "“Points for a figurine” set to 3 and 4 players"."""
    said = []
    for name, value in values.items():
        label = labels_of(model).get(name, Label(name))
        is_players = name == "players"
        text = f"{name_in_words(model, name)} set to {label.of_value(value)}"
        said.append(counted(value, "player") if is_players else text)
    return listed(said)


class Change(NamedTuple):
    """An option or one of its entries by its dotted name, with its two values in words."""

    name: str
    before: str
    after: str


def rule_changes(
    old: Mapping[str, Any], new: Mapping[str, Any], model: type[Options]
) -> Iterator[Change]:
    """Each change from some rules to others. An entry that stays is not named."""
    labels = labels_of(model)
    for name in (name for name in labels | dict(old) if name in old and old[name] != new.get(name)):
        before, after = old[name], new.get(name)
        if name == "head_start" and name in marked(model, "seat_rule"):
            before, after = ([*(v or ()), *[0] * MAX_SEATS][:MAX_SEATS] for v in (before, after))
        first, second = _entries(before, after), _entries(after, before)
        if first and first.keys() == second.keys():
            before, after = first, second
            values = [list(entries.values()) for entries in (first, second)]
            if len(first) > 1 and all(each[1:] == each[:-1] for each in values):
                before, after = values[0][0], values[1][0]
        label = labels.get(name, Label(name))
        for dotted, a, b in differing({name: before}, {name: after}):
            yield Change(dotted, *told_apart(label.of_value(a), label.of_value(b)))


def _entries(value: Any, other: Any) -> dict[str, Any]:
    """A value's parts. One number stands for every entry that the `other` value has."""
    if isinstance(value, int) and isinstance(other, Mapping):
        return dict.fromkeys(other, value)
    if isinstance(value, list) and not is_deck(value):
        return {str(place): item for place, item in enumerate(value, 1)}
    return dict(value) if isinstance(value, Mapping) else {}


def changes_in_words(old: Mapping[str, Any], new: Mapping[str, Any], model: type[Options]) -> str:
    """Such as "“Copies” from 2 to 3 and “Colours” from 6 to 5", or nothing."""
    changes = rule_changes(old, new, model)
    return listed([f"{name_in_words(model, name)} from {a} to {b}" for name, a, b in changes])


def settings_in_words(old: Mapping[str, Any], new: Mapping[str, Any], model: type[Options]) -> str:
    """The same without the old values, as in "“Copies” set to 3"."""
    changes = rule_changes(old, new, model)
    return listed([f"{name_in_words(model, name)} set to {b}" for name, _, b in changes])
