"""Seeds and random streams: SplitMix64 (Steele, Lea and Flood, 2014)."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15
_FIRST, _SECOND = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
GAMMA, MIX_1, MIX_2 = map(np.uint64, (STEP, _FIRST, _SECOND))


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


def mix_int(bits: int) -> int:
    """`mix` for a Python int, on which NumPy is far slower."""
    bits = (bits ^ bits >> 30) * _FIRST & MASK
    bits = (bits ^ bits >> 27) * _SECOND & MASK
    return bits ^ bits >> 31


def derive_one(seed: int, *keys: int) -> int:
    """`derive` for a single seed."""
    bits = mix_int(int(seed) + STEP & MASK)
    for key in keys:
        bits = mix_int(bits + (int(key) + 1) * STEP & MASK)
    return bits


def chance_of(seed: int) -> int:
    """The chance stream with which the deal `seed` begins."""
    return derive_one(seed, Purpose.CHANCE)
