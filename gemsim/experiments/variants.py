"""The variants of a sweep."""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from gemsim.analysis.words import in_order, label_of, setting
from gemsim.core.labels import values_in_words
from gemsim.core.options import all_values, plain
from gemsim.core.seat_rules import SeatRules
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.support.checks import is_whole
from gemsim.support.text import counted, shown

MAX_VARIANTS = 1_000
PLAYERS = "players"
PRESENT = "the present rules"  # The name of a listed variant that changes nothing.
VARIANT = "variant"  # The column that names listed variants.

# A user's `options`: each option's values, or whole variants.
OptionsLike = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]


@dataclass
class Variant:
    """One point of a sweep: a label for each swept option, and the job that plays it.

    Its `name` spells out its own `values`, so it does not depend on the other variants.
    """

    values: dict[str, Any]
    labels: tuple[Any, ...]
    job: Job
    name: str
    is_baseline: bool = False

    @property
    def words(self) -> str:
        """Its values for a sentence, by what a designer calls them."""
        return values_in_words(type(self.job.ruleset.options), self.values) or PRESENT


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


def spans_of(labels: Iterable[Sequence[Any]]) -> list[int]:
    """The range of each option's labels, or 0 if they are not whole numbers."""
    return [max(own) - min(own) if all(map(is_whole, own)) else 0 for own in labels]


def distance(labels: Sequence[Any], present: Sequence[Any], spans: Sequence[int]) -> float:
    """For each option, the share of its range that lies between, or 1 for another choice."""
    options = zip(labels, present, spans, strict=True)
    return float(sum(abs(new - old) / span if span else new != old for new, old, span in options))


def values_of(options: object) -> dict[str, list[Any]]:
    """A user's mapping from options to the values to try, checked."""
    if not isinstance(options, Mapping) or not options:
        raise GemsimError(
            "A sweep takes a mapping from option names to lists of values, or a list of variants "
            f"that each map option names to one value, not {shown(options)}."
        )
    _refuse_preset(options)
    return {name: listed_values(name, given) for name, given in options.items()}


def _refuse_preset(names: Collection[str]) -> None:
    if "preset" in names:
        raise GemsimError(
            "A preset cannot be swept. Sweep the options that it sets, or use compare."
        )


def _job_with(base: Job, values: Mapping[str, Any]) -> Job:
    rules = dict(values)
    players = plain(rules.pop(PLAYERS, base.players))
    job = base.with_rules(rules, players=players)
    if PLAYERS not in values:
        _check_head_start(base, job)
    return job


def _check_head_start(base: Job, job: Job) -> None:
    """One that changes only for empty seats would seem to have been tried, and to do nothing."""
    old, new = (SeatRules.of(each.ruleset.options).head_start for each in (base, job))
    seats = [seat for seat, (a, b) in enumerate(zip(old, new, strict=True), 1) if a != b]
    if seats and seats[0] > job.players:
        raise GemsimError(
            f"This changes the head start of Player {seats[0]}, but the games have "
            f"{counted(job.players, 'player')}. Set players to the count that you want to try."
        )


def combined(base: Job, values: Mapping[str, Any]) -> Variant:
    """The variant that has one value for each option of a grid."""
    return _in_grid(values, _job_with(base, values))


def _in_grid(values: Mapping[str, Any], job: Job) -> Variant:
    labels = tuple(map(label_of, values.values()))
    own = {name: plain(value) for name, value in values.items()}
    return Variant(own, labels, job, setting(list(values), labels))


def with_baseline(base: Job, variants: list[Variant], present: Variant) -> list[Variant]:
    """Mark the variant that has the rules in force. If none does, `present` comes last."""
    in_force = base.ruleset.options.to_dict()
    same = [variant for variant in variants if plays_alike(variant.job, base)]
    spelled_alike = [v for v in same if v.job.ruleset.options.to_dict() == in_force]
    (spelled_alike or same or [present])[0].is_baseline = True
    return variants if same else [*variants, present]


def at_present(base: Job, names: Iterable[str]) -> Variant:
    """The rules in force, as a point of a grid."""
    return _in_grid({name: _in_force(base, name) for name in names}, base)


def grid_of(base: Job, values: Mapping[str, list[Any]]) -> list[Variant]:
    """Every combination of the values, checked, and last the rules in force if they are none."""
    _check_count(math.prod(map(len, values.values())))
    variants = [
        combined(base, dict(zip(values, combination, strict=True)))
        for combination in itertools.product(*values.values())
    ]
    return with_baseline(base, variants, at_present(base, values))


def _check_count(variants: int) -> None:
    if variants > MAX_VARIANTS:
        raise GemsimError(f"A sweep has at most {MAX_VARIANTS:,} variants, and this has more.")


def is_list_of_variants(options: object) -> TypeGuard[Sequence[Any]]:
    """Whether a user has listed whole variants, and not each option's values."""
    return isinstance(options, list | tuple) and any(isinstance(v, Mapping) for v in options)


def _in_words(values: Mapping[str, Any]) -> str:
    """Such as "chain_points=2, head_start=[0, 1]"."""

    def written(value: Any) -> Any:
        is_several = isinstance(plain(value), list | tuple | Mapping)
        return f"[{label_of(value)}]" if is_several else label_of(value)

    return setting(list(values), [*map(written, values.values())]) or PRESENT


def _list_of(base: Job, given: Sequence[Any]) -> tuple[list[str], list[Variant]]:
    """An option that a variant leaves out has the value that is in force there."""
    _check_count(len(given))
    jobs = []
    for number, values in enumerate(given, 1):
        if not isinstance(values, Mapping):
            raise GemsimError(
                f"Variant {number} must map option names to values, not {shown(values)}."
            )
        _refuse_preset(values)
        try:
            jobs.append(_job_with(base, values))
        except GemsimError as error:
            raise GemsimError(f"Variant {number}: {error}") from None
    names = list(dict.fromkeys(name for values in given for name in values))
    if not names:
        raise GemsimError("None of these variants changes an option.")

    def variant(values: Mapping[str, Any], job: Job) -> Variant:
        labels = (label_of(values[n] if n in values else _in_force(job, n)) for n in names)
        own = {name: plain(value) for name, value in values.items()}
        return Variant(own, tuple(labels), job, _in_words(values))

    variants, numbers = [*map(variant, given, jobs)], dict[tuple[Any, ...], int]()
    for number, each in enumerate(variants, 1):
        if (first := numbers.setdefault(each.labels, number)) != number:
            raise GemsimError(f"Variants {first} and {number} are the same: {each.name}.")
    return names, with_baseline(base, variants, variant({}, base))


def variants_of(base: Job, options: object) -> tuple[list[str], list[Variant]]:
    """The options that a user's grid or list varies, and its variants with the baseline."""
    if is_list_of_variants(options):
        return _list_of(base, options)
    values = values_of(options)
    return list(values), grid_of(base, values)
