"""Tables about one star, for the bots. A *pattern* is a set of its spaces.

The *horizon* is the number of rounds still to come, counted in rounds of the usual size.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from gemsim.games.pavilion.layout import FULL, PATTERNS, RUN_LENGTH, SPACES
from gemsim.games.pavilion.options import MAX_ROUNDS

MAX_HORIZON = MAX_ROUNDS

# Row `pattern` holds 1 for each of its spaces, and 0 for the others.
COVERS = (np.arange(PATTERNS)[:, None] >> np.arange(SPACES) & 1).astype(float)
_COSTS = np.arange(1, SPACES + 1)
COST = (COVERS @ _COSTS).astype(np.uint8)
SIZE = COVERS.sum(axis=1).astype(np.uint8)
STAR_COST = int(COST[FULL])

# Row `pattern` lists what can be added to it, cheapest first, and then the additions that cannot.
ADDITIONS = np.array(
    [
        sorted(range(PATTERNS), key=lambda added: (added & pattern > 0, COST[added]))
        for pattern in range(PATTERNS)
    ],
    np.uint8,
)
_FITS = np.arange(PATTERNS)[:, None] & np.arange(PATTERNS) == 0
# How many additions to a pattern cost no more than a number of tiles.
AFFORDABLE = (_FITS.astype(int) @ (COST[:, None] <= np.arange(STAR_COST + 1))).astype(np.uint8)
_RUN_LENGTHS: list[list[int]] = RUN_LENGTH.tolist()


@cache
def _points(pattern: int, added: int) -> int:
    firsts = [space for space in range(SPACES) if (added & ~pattern) >> space & 1]
    runs = _RUN_LENGTHS[pattern]
    return max((runs[s] + _points(pattern | 1 << s, added & ~(1 << s)) for s in firsts), default=0)


# What an addition to a pattern scores, when its tiles are placed in the best order.
POINTS = np.array(
    [[_points(p, added & ~p) for added in range(PATTERNS)] for p in range(PATTERNS)], np.uint8
)


def _usual_chance(reach: float, haste: float) -> NDArray[np.float64]:
    horizon = np.arange(MAX_HORIZON + 1)[:, None]
    odds = reach * horizon * (1 + haste * horizon) / _COSTS**2
    return np.asarray(odds / (1 + odds))


# By horizon and pattern: the points that its free spaces will usually score, whatever the bonuses,
# and the tiles that they will usually cost. The numbers were fitted in play.
_SCORED = _usual_chance(reach=2.0, haste=0.0)[:, None]
POINTS_TO_COME = np.where(COVERS, _SCORED, 1 - _SCORED).prod(axis=2) @ POINTS.T
COST_TO_COME = _usual_chance(reach=2.8, haste=0.14) * (_COSTS + 0.4) @ (1 - COVERS).T
