"""The variants of a sweep."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gemsim.analysis.words import in_order, label_of
from gemsim.core.options import all_values, plain
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.support.text import shown

MAX_VARIANTS = 1_000
PLAYERS = "players"


@dataclass
class Variant:
    """One point of a sweep: a label for each swept option, and the job that plays it."""

    values: dict[str, Any]
    labels: tuple[Any, ...]
    job: Job
    is_baseline: bool = False


def listed_values(name: str, given: Any) -> list[Any]:
    """The values to try for one option, checked to be a list without repeats."""
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise GemsimError(f"Give {name} a list or a range of values to try, not {shown(given)}.")
    values = list(itertools.islice(given, MAX_VARIANTS + 1))
    if not values:
        raise GemsimError(f"{name} has no values to try.")
    if isinstance(given, set | frozenset):
        values = in_order(values)
    labels = [label_of(value) for value in values]
    for label in labels:
        if labels.count(label) > 1:
            raise GemsimError(f"{name} lists {shown(label)} twice.")
    return values


def _in_force(job: Job, name: str) -> Any:
    if name == PLAYERS:
        return job.players
    option, _, entry = name.partition(".")
    if not entry:
        return all_values(job.ruleset.options)[option]
    entries = {key.casefold(): value for key, value in job.ruleset.options.entries(option).items()}
    return entries.get(entry.casefold())


def plays_alike(first: Job, second: Job) -> bool:
    """Whether two jobs have the same rules in effect."""
    return (first.ruleset.key, first.players) == (second.ruleset.key, second.players)


def variants_of(base: Job, options: object) -> list[Variant]:
    """Every combination of the values, checked, and last the rules in force if they are none."""
    if not isinstance(options, Mapping) or not options:
        raise GemsimError(
            f"A sweep takes a mapping from option names to lists of values, not {shown(options)}."
        )
    if "preset" in options:
        raise GemsimError(
            "A preset cannot be swept. Sweep the options that it sets, or use compare."
        )
    values = {name: listed_values(name, given) for name, given in options.items()}
    if math.prod(map(len, values.values())) > MAX_VARIANTS:
        raise GemsimError(f"A sweep has at most {MAX_VARIANTS:,} variants, and this has more.")
    in_force = base.ruleset.options.to_dict()
    variants = []
    for combination in itertools.product(*values.values()):
        rules = dict(zip(values, combination, strict=True))
        players = plain(rules.pop(PLAYERS, base.players))
        variants.append(
            Variant(
                dict(zip(values, map(plain, combination), strict=True)),
                tuple(map(label_of, combination)),
                base.with_rules(rules, players=players),
            )
        )
    same = [variant for variant in variants if plays_alike(variant.job, base)]
    if same:
        spelled_alike = [v for v in same if v.job.ruleset.options.to_dict() == in_force]
        (spelled_alike or same)[0].is_baseline = True
        return variants
    present = {name: _in_force(base, name) for name in values}
    labels = tuple(map(label_of, present.values()))
    return [*variants, Variant(present, labels, base, is_baseline=True)]
