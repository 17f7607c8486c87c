"""Sets of numbers below 63, each held in one integer, since compiled code has no cheap `set`.

`|`, `&` and `~` are union, intersection and complement, and `<<` adds to every member.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gemsim.compiled.primitives import bits_set, trailing_zeros

EMPTY = 0
BITS = 64


def just(member: int) -> int:
    """The set of one number."""
    return 1 << member


def size_of(members: int) -> int:
    """How many numbers a set has."""
    return bits_set(members)


def first_of(members: int) -> int:
    """The smallest number of a set. For the empty one, it is the last place of a `table_of`."""
    return trailing_zeros(members)


def rest_of(members: int) -> int:
    """A set without its smallest number."""
    return members & (members - 1)


def table_of(values: Sequence[int]) -> NDArray[np.int32]:
    """A value for each number, in a table that can be read at the `first_of` any set."""
    return np.pad(np.array(values, np.int32), (0, BITS + 1 - len(values)))
