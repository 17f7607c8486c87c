"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014) with Lemire's unbiased bounded draws.

A stream is the `stream` field of a record, so copying a state copies its future luck too.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemsim.engine.records import Ints, Record

GAMMA = np.uint64(0x9E3779B97F4A7C15)
MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
MIX_2 = np.uint64(0x94D049BB133111EB)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)


class Lucky(Record):
    """A record with a random stream of its own."""

    stream: Annotated[Any, "u8"]


class Purpose(IntEnum):
    """Keeps apart the streams that derive from one seed. The values are part of the run format."""

    DEAL = 1
    CHANCE = 2
    BOT = 3
    SEATING = 4
    SIDE = 5  # Deals for tuning and for confirming, apart from those of a run.


def mix(bits: Any) -> Any:
    """SplitMix64's output function, for one unsigned 64-bit number or an array of them."""
    bits = (bits ^ (bits >> np.uint64(30))) * MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * MIX_2
    return bits ^ (bits >> np.uint64(31))


def derive(seed: ArrayLike, *keys: ArrayLike) -> NDArray[np.uint64]:
    """A hash of `seed` and `keys`, element by element."""
    bits: NDArray[np.uint64] = mix(np.atleast_1d(seed).astype(np.uint64) + GAMMA)
    for key in keys:
        bits = mix(bits + (np.atleast_1d(key).astype(np.uint64) + np.uint64(1)) * GAMMA)
    return bits


def draw(owner: Lucky) -> Any:
    """The stream's next 64 bits."""
    owner.stream += GAMMA
    return mix(owner.stream)


def below(owner: Lucky, bound: int) -> int:
    """A uniform whole number from 0 to `bound` - 1."""
    size = np.uint64(bound)
    product = (draw(owner) >> HALF) * size
    if (product & LOW_HALF) < size:
        uneven = (LOW_HALF + np.uint64(1)) % size
        while (product & LOW_HALF) < uneven:
            product = (draw(owner) >> HALF) * size
    return np.int64(product >> HALF)  # type: ignore[return-value]


def shuffle(owner: Lucky, items: Ints) -> None:
    """Put `items` in uniformly random order (Fisher and Yates)."""
    for last in range(len(items) - 1, 0, -1):
        other = below(owner, last + 1)
        items[last], items[other] = items[other], items[last]
