"""The ways to place one colour, as sets, so that listing the legal ones takes a single loop."""

import numpy as np

from gemsim.compiled.sets import just
from gemsim.games.pavilion.layout import SPACES

# Each is a space, the wilds that help to pay for it, and 1 for the centre or 0 for the own star.
_WAYS = [
    (space, wilds, in_centre)
    for space in range(SPACES)
    for wilds in range(space + 1)
    for in_centre in range(2)
]
WAYS = np.array(_WAYS, np.int8)


def _affordable(tiles: int, spare: int) -> int:
    ways = enumerate(_WAYS)
    return sum(just(at) for at, (space, wilds, _) in ways if space - tiles < wilds <= spare)


def _onto(spaces: int, star: int) -> int:
    ways = enumerate(_WAYS)
    return sum(just(at) for at, (space, _, where) in ways if where == star and spaces & just(space))


# By the tiles of the colour and the wilds in hand, each counted up to SPACES.
AFFORDABLE = np.array([[_affordable(t, w) for w in range(SPACES + 1)] for t in range(SPACES + 1)])
# By the set of free spaces on the colour's own star, and on the centre.
ONTO_STAR = np.array([_onto(spaces, 0) for spaces in range(just(SPACES))])
ONTO_CENTRE = np.array([_onto(spaces, 1) for spaces in range(just(SPACES))])
