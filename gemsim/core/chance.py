"""Seeds and random streams: SplitMix64 (Steele, Lea and Flood, 2014)."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

GAMMA = np.uint64(0x9E3779B97F4A7C15)
MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
MIX_2 = np.uint64(0x94D049BB133111EB)


class Purpose(IntEnum):
    """Keeps apart the streams that derive from one seed. The values are part of the run format."""

    DEAL = 1
    CHANCE = 2
    BOT = 3
    SEATING = 4
    SIDE = 5  # Deals for tuning and for confirming, apart from those of a run.
    FUTURE = 6  # Samples of what is unseen in a position.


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


def chance_of(seed: int) -> int:
    """The chance stream with which the deal `seed` begins."""
    return int(derive(seed, Purpose.CHANCE)[0])
