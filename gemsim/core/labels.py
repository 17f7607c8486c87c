"""Options and their changes in a designer's words, for controls and their answers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ConfigDict

from gemsim.core.options import Options, all_values, changed, marked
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


def plain_changes(old: Options, new: Options, decks: Mapping[str, tuple[str, str]]) -> list[str]:
    """Each change, such as "Figurine points (purple): 5 → 8".

    `decks` names the cards of an option before and after, where they come from elsewhere.
    """
    labels, declared = labels_of(type(old)), type(old).declared()
    before, after, found = all_values(old), all_values(new), []
    for name in (name for name in labels if before[name] != after[name]):
        label = labels[name]
        if name in decks:
            found.append(f"{label.text}: {decks[name][0]} → {decks[name][1]}")
        if declared[name].is_sheet:
            for cell, a, b in changed({name: before[name]}, {name: after[name]}):
                if "." in cell:
                    found.append(f"{cell.partition('.')[2].replace('.', ' ')}: {a} → {b}")
        elif name not in decks:
            values = before[name], after[name]
            found += _of_option(label, *values, old.entries(name), new.entries(name))
    return found


def _of_option(
    label: Label, before: Any, after: Any, old: Mapping[str, Any], new: Mapping[str, Any]
) -> Iterator[str]:
    def change(what: str, a: Any, b: Any) -> str:
        return f"{what}: {label.of_value(a)} → {label.of_value(b)}"

    if isinstance(before, int) and isinstance(after, Mapping):
        old = dict.fromkeys(new, before)  # The deck may have changed too.
    if not old or old.keys() != new.keys():
        yield change(label.text, before, after)
    elif len(old) > 1 and len({*old.values()}) == len({*new.values()}) == 1:
        yield change(label.text, next(iter(old.values())), next(iter(new.values())))
    else:
        for key in (key for key in old if old[key] != new[key]):
            yield change(f"{label.text} ({label.entry.format(key)})", old[key], new[key])


def is_mentioned(name: str, text: str) -> bool:
    """Whether a text has a name, such as that of a colour or a card, as a word of its own."""
    word = re.escape(name.replace("_", " "))
    return not name.isdecimal() and bool(re.search(rf"(?i)(?<!\w){word}(?!\w)", text))
