"""Minimising a loss that games measure only roughly, with CMA-ES (Hansen, 2016)."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gemsim.core.chance import Purpose, derive_one
from gemsim.support.checks import MAX_SEED

Point = NDArray[np.float64]


def side_seed(seed: int, *keys: int) -> int:
    """A seed whose deals are shared with no seed that a user would type."""
    return derive_one(seed, Purpose.SIDE, *keys) & MAX_SEED


def population(dimensions: int) -> int:
    """The points tried in one generation."""
    return 2 * (3 + int(2 * math.log(dimensions)))


def evolve(
    losses: Callable[[list[Point], int], Iterable[float]],
    dimensions: int,
    *,
    step: float,
    size: int,
    generations: int,
    seed: int,
) -> Iterator[Point]:
    """The centre of the search after each generation. It begins at 0, with a spread of `step`.

    `losses` is given a generation's `size` points and its number.
    """
    from cmaes import CMA

    # CMA-ES needs two dimensions. A spare one is harmless.
    optimiser = CMA(np.zeros(max(2, dimensions)), step, population_size=size, seed=seed % 2**32)
    for generation in range(generations):
        points = [optimiser.ask() for _ in range(size)]
        found = losses([point[:dimensions] for point in points], generation)
        optimiser.tell(list(zip(points, found, strict=True)))
        yield np.array(optimiser.mean[:dimensions])


def settled(centres: Sequence[Point]) -> Point:
    """The centre wanders with the luck of the deals, so its last stretch is averaged."""
    return np.asarray(np.mean(centres[-max(1, len(centres) // 4) :], axis=0))
