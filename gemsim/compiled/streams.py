"""Drawing from a random stream that lies in a record, so a copy has the same luck to come."""

from typing import Annotated, Any

import numpy as np

from gemsim.compiled.records import Ints, Record
from gemsim.core.chance import GAMMA, mix

HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)


class StreamOwner(Record):
    """A record with a random stream of its own."""

    stream: Annotated[Any, "u8"]


def draw(owner: StreamOwner) -> Any:
    """The stream's next 64 bits."""
    owner.stream += GAMMA
    return mix(owner.stream)


def marked(mark: Any, number: int) -> Any:
    """A 64-bit hash that takes in one more number."""
    return mix(mark + np.uint64(number) + GAMMA)


def below(owner: StreamOwner, bound: int) -> int:
    """A uniform whole number from 0 to `bound` - 1, by Lemire's unbiased method."""
    size = np.uint64(bound)
    product = (draw(owner) >> HALF) * size
    if (product & LOW_HALF) < size:
        uneven = (LOW_HALF + np.uint64(1)) % size
        while (product & LOW_HALF) < uneven:
            product = (draw(owner) >> HALF) * size
    return np.int64(product >> HALF)  # type: ignore[return-value]


def shuffle(owner: StreamOwner, items: Ints) -> None:
    """Put `items` in uniformly random order (Fisher and Yates)."""
    for last in range(len(items) - 1, 0, -1):
        other = below(owner, last + 1)
        items[last], items[other] = items[other], items[last]
