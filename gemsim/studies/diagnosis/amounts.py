"""Telling amounts from things. That a six is taken before a one is no flaw of a die."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

import pandas as pd

from gemsim.core.options import Options
from gemsim.studies.component_uses import Component

NUMBER = re.compile(r"(?:\S+ (?:… )*)?(-?\d+(?:\.\d+)?)")  # As in "3" or "bid … 3".
FEWEST, IN_ORDER = 3, 0.8  # Numbers of one kind, and their rank correlation with their picks.
# Pick rates add up to 1 where the same numbers are always on offer. To take the same one every
# time is then no choice at all, and that is a flaw.
TAKING_TURNS = 1.5


def card_names(options: Options) -> set[str]:
    """Those in the game's sheets."""
    sheets = (name for name, info in options.declared().items() if info.is_sheet)
    return {entry.rpartition(".")[0] for name in sheets for entry in options.entries(name)}


def amounts(pick_rates: Mapping[Component, float], cards: Collection[str]) -> set[Component]:
    """The numbers that come and go, and are picked in their order. No card is one."""
    kinds: dict[str, dict[Component, float]] = defaultdict(dict)
    for component in pick_rates:
        if component.name not in cards and (match := NUMBER.fullmatch(component.name)):
            kinds[component.kind][component] = float(match[1])
    found = set[Component]()
    for numbers in kinds.values():
        both = pd.DataFrame([(number, pick_rates[each]) for each, number in numbers.items()])
        is_in_order = abs(both.corr("spearman").to_numpy()[0, 1]) >= IN_ORDER
        if len(both) >= FEWEST and is_in_order and both[1].sum() > TAKING_TURNS:
            found.update(numbers)
    return found
