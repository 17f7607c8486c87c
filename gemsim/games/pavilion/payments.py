"""The ways to place one colour, as sets, so that listing the legal ones takes a single loop."""

import numpy as np

from gemsim.compiled.sets import just, table_of
from gemsim.games.pavilion.layout import CENTRE, COLOUR_COUNT, FULL, PATTERNS, SPACES
from gemsim.games.pavilion.state import Kind, encode

# Each is a space, the wilds that help to pay for it, and 1 for the centre or 0 for the own star.
_WAYS = [
    (space, wilds, in_centre)
    for space in range(SPACES)
    for wilds in range(space + 1)
    for in_centre in range(2)
]


def _codes(colour: int) -> list[int]:
    return [
        encode(Kind.PLACE, colour, CENTRE if where else colour, *paid) for *paid, where in _WAYS
    ]


def _affordable(tiles: int, spare: int) -> int:
    ways = enumerate(_WAYS)
    return sum(just(at) for at, (space, wilds, _) in ways if space - tiles < wilds <= spare)


def _onto(spaces: int, star: int) -> int:
    ways = enumerate(_WAYS)
    return sum(just(at) for at, (space, _, where) in ways if where == star and spaces & just(space))


# By colour and way: the move.
CODES = np.array([table_of(_codes(colour)) for colour in range(COLOUR_COUNT)])
# By the tiles of the colour and the wilds in hand, each counted up to SPACES.
AFFORDABLE = np.array([[_affordable(t, w) for w in range(SPACES + 1)] for t in range(SPACES + 1)])
# By the covered spaces of the colour's own star, and of the centre.
ONTO_STAR = np.array([_onto(FULL ^ covered, 0) for covered in range(PATTERNS)])
ONTO_CENTRE = np.array([_onto(FULL ^ covered, 1) for covered in range(PATTERNS)])
