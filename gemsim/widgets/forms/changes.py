"""Changes of rule in a designer's words."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from gemsim.core.labels import Label, labels_of
from gemsim.core.options import Options, all_values, changed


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
