"""Finding a few promising variants among more combinations of values than can be played."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from gemsim.analysis.samples import FEWEST_DEALS
from gemsim.analysis.words import label_of
from gemsim.errors import GemsimError
from gemsim.experiments.evolution import Point, evolve, population, settled, side_seed
from gemsim.experiments.variants import (
    MAX_VARIANTS,
    Variant,
    at_present,
    combined,
    distance,
    is_list_of_variants,
    spans_of,
    values_of,
    with_baseline,
)
from gemsim.runs.job import Job
from gemsim.support.checks import whole

GENERATIONS = 30
# Of an option's values, and at least half of the way to the next value. The search widens its steps
# as it needs to, whereas wide first steps can pass over an answer that lies near the present rules.
FIRST_SPREAD = 0.05
DISTANCE_WEIGHT = 0.1  # Moving an option across its range costs this much of a goal's width.
NO_WORSE = 0.05  # An option goes back to its present value if that misses by no more than this.
SHORTLIST = 6
FINALISTS = 3

Places = tuple[int, ...]  # Each option's value, as its place in that option's list.
# How far each of some jobs on the same deals is from safely meeting the goals.
Shortfalls = Callable[[list[Job]], list[float]]


class RuleSearch:
    """A search among every combination of some options' values, from the rules in force.

    Attributes:
        combinations: How many there are.
        spans: The range of each option's values, as `distance` takes them.
        tried: The combinations that have been played.
    """

    def __init__(self, base: Job, values: Mapping[str, list[Any]], generations: int) -> None:
        self._base, self._generations = base, generations
        self._values = {name: _checked(base, name, given) for name, given in values.items()}
        self._present = at_present(base, values)
        labels = [[*map(label_of, given)] for given in self._values.values()]
        pairs = list(zip(labels, self._present.labels, strict=True))
        self._origin = tuple(_nearest(*pair) for pair in pairs)
        self._last = np.array([len(given) - 1 for given in labels])
        self._steps = np.maximum(0.5, FIRST_SPREAD * self._last)
        self._size = population(max(2, len(values)))
        self._losses: dict[Places, float] = {}  # In the latest generation that had each.
        self.combinations = math.prod(map(len, labels))
        self.spans = spans_of([*given, present] for given, present in pairs)
        self.tried: set[Places] = set()

    def at_first(self) -> tuple[list[str], list[Variant]]:
        """The options, and the one variant that is known before the search: the rules in force."""
        return list(self._values), [replace(self._present, is_baseline=True)]

    def most_games(self) -> int:
        """The games that the search plays if no combination comes up twice."""
        deals = self._size * sum(map(self._deals_in, range(self._generations)))
        deals += (SHORTLIST + len(self._values)) * self._base.deals
        return deals * self._base.schedule.games_per_deal

    def finalists(self, shortfalls: Shortfalls) -> list[Variant]:
        """The best few, with the rules in force."""
        dimensions, seed = len(self._values), self._base.schedule.seed
        centres = list(
            evolve(
                lambda points, generation: self._generation(points, generation, shortfalls),
                dimensions,
                step=1,
                size=self._size,
                generations=self._generations,
                seed=seed,
            )
        )
        hopeful = [*map(self._places, (settled(centres), centres[-1]))]
        hopeful += sorted(self._losses, key=self._losses.__getitem__)
        shortlist = list(dict.fromkeys(hopeful))[:SHORTLIST]
        found = self._play(shortlist, self._generations, self._base.deals, shortfalls)
        best = sorted(found, key=lambda places: self._loss(places, found[places]))[:FINALISTS]
        best += [self._simplest(places, found[places], shortfalls) for places in best[:1]]
        variants = [self._variant(places) for places in dict.fromkeys(best)]
        return with_baseline(self._base, variants, self._present)

    def _unrounded(self, point: Point) -> Point:
        return np.asarray(self._origin + point * self._steps)

    def _places(self, point: Point) -> Places:
        return tuple(self._unrounded(point).round().clip(0, self._last).astype(int).tolist())

    def _variant(self, places: Places) -> Variant:
        pairs = zip(self._values.items(), places, strict=True)
        return combined(self._base, {name: given[at] for (name, given), at in pairs})

    def _loss(self, places: Places, shortfall: float) -> float:
        labels = [
            label_of(given[at]) for given, at in zip(self._values.values(), places, strict=True)
        ]
        return shortfall + DISTANCE_WEIGHT * distance(labels, self._present.labels, self.spans)

    def _play(
        self, combinations: list[Places], stage: int, deals: int, shortfalls: Shortfalls
    ) -> dict[Places, float]:
        """The shortfall of each combination that the game allows, on that stage's deals."""
        seed, jobs = side_seed(self._base.schedule.seed, 1, stage), {}
        for places in dict.fromkeys(combinations):
            with suppress(GemsimError):  # Values that are each allowed may not go together.
                jobs[places] = self._variant(places).job.with_seed(seed).with_deals(deals)
        self.tried.update(jobs)
        return dict(zip(jobs, shortfalls(list(jobs.values())), strict=True))

    def _deals_in(self, generation: int) -> int:
        """Early variants differ widely, so few games tell them apart. The last play half."""
        share = max(0.1, (generation + 1) / self._generations / 2)
        return max(FEWEST_DEALS, math.ceil(self._base.deals * share))

    def _generation(
        self, points: list[Point], generation: int, shortfalls: Shortfalls
    ) -> list[float]:
        combinations = [*map(self._places, points)]
        found = self._play(combinations, generation, self._deals_in(generation), shortfalls)
        if generation <= self._generations * 3 // 4:
            self._losses.clear()  # The best of so few games was only lucky.
        self._losses |= {places: self._loss(places, found[places]) for places in found}
        refused = max(self._losses.values(), default=0) + 1
        return [
            self._losses.get(places, refused) + DISTANCE_WEIGHT * self._overshoot(point)
            for places, point in zip(combinations, points, strict=True)
        ]

    def _overshoot(self, point: Point) -> float:
        """Past the last value nothing changes, so the search could otherwise drift away."""
        at = self._unrounded(point)
        return float(np.abs((at - at.clip(-0.5, self._last + 0.5)) / self._steps).sum())

    def _simplest(self, best: Places, shortfall: float, shortfalls: Shortfalls) -> Places:
        """`best` without the changes that it does not need."""
        for option, present in enumerate(self._origin):
            undone = (*best[:option], present, *best[option + 1 :])
            if undone != best:
                found = self._play([undone], self._generations, self._base.deals, shortfalls)
                if found.get(undone, math.inf) <= shortfall + NO_WORSE:
                    best = undone
        return best


def search_of(base: Job, options: object, generations: object) -> RuleSearch | None:
    """The search for a user's arguments, or None if every variant is to be played."""
    if is_list_of_variants(options):
        if generations is not None:
            raise GemsimError("A list of variants is played whole, so it takes no generations.")
        return None
    values = values_of(options)
    if generations is None and math.prod(map(len, values.values())) <= MAX_VARIANTS:
        return None
    rounds = whole("generations", GENERATIONS if generations is None else generations, 1, 10**4)
    return RuleSearch(base, values, rounds)


def _checked(base: Job, name: str, values: list[Any]) -> list[Any]:
    """An option's values, each of which the game allows. Numbers are put in order."""
    if len(values) > MAX_VARIANTS:
        raise GemsimError(
            f"{name} has more than {MAX_VARIANTS:,} values to try. Take larger steps, as in "
            "range(0, 5000, 10)."
        )
    for value in values:
        combined(base, {name: value})
    return sorted(values) if all(isinstance(value, Real) for value in values) else values


def _nearest(labels: list[Any], present: Any) -> int:
    if all(isinstance(label, int | float) for label in (*labels, present)):
        return int(np.argmin([abs(label - present) for label in labels]))
    return labels.index(present) if present in labels else 0
