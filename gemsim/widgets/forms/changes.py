"""Changes of rule in a designer's words."""

import re
from collections.abc import Mapping

from gemsim.core.labels import labels_of, rule_changes
from gemsim.core.options import Options, all_values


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
        for dotted, a, b in rule_changes({name: before[name]}, after, type(old)):
            entry = dotted.partition(".")[2]
            if declared[name].is_sheet:
                found += [f"{entry.replace('.', ' ')}: {a} → {b}"] if entry else []
            elif name not in decks:
                which = f" ({label.entry.format(entry)})" if entry else ""
                found.append(f"{label.text}{which}: {a} → {b}")
    return found


def is_mentioned(name: str, text: str) -> bool:
    """Whether a text has a name, such as that of a colour or a card, as a word of its own."""
    word = re.escape(name.replace("_", " "))
    return not name.isdecimal() and bool(re.search(rf"(?i)(?<!\w){word}(?!\w)", text))
