"""For each colour and number of tiles, the best placements that cost exactly so many."""

import math
from typing import Annotated, Any

from gemsim.compiled.primitives import blank
from gemsim.compiled.records import Cube, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.gains import gain_on_centre, gain_on_star, worth_of
from gemsim.games.pavilion.bot.patterns import ADDITIONS, AFFORDABLE, COST, SIZE, STAR_COST
from gemsim.games.pavilion.bot.prospects import Prospects, larger
from gemsim.games.pavilion.layout import CENTRE, COLOUR_COUNT, FULL, SPACES

MAX_COST = STAR_COST + SPACES  # A whole star, and the dearest space of the centre.
IMPOSSIBLE = -math.inf

# Each placement needs a tile of the real colour, so a lone tile has a menu of its own.
LONE, SEVERAL = 0, 1


class Menus(Record):
    """By colour, LONE or SEVERAL, and cost. What `added` does not cost goes on the centre."""

    worth: Annotated[Any, "f8", (COLOUR_COUNT, 2, MAX_COST + 1)]
    added: Annotated[Cube, "u1", (COLOUR_COUNT, 2, MAX_COST + 1)]  # To the colour's own star.
    budget: Annotated[Ints, "i4", (COLOUR_COUNT,)]  # The highest cost listed.
    centre: Annotated[Any, "f8", (SPACES,)]  # The worth of each of its free spaces.


class Additions(Record):
    """Additions to one star that leave a real tile for the centre."""

    added: Annotated[Ints, "u1", (FULL + 2,)]
    worth: Annotated[Any, "f8", (FULL + 2,)]


def price_centre(p: Prospects, menus: Menus) -> None:
    """Price the centre, which all colours share. Each is told that it may have any free space."""
    for space in range(SPACES):
        worth = worth_of(p, gain_on_centre(p, space))
        menus.centre[space] = IMPOSSIBLE if p.patterns[CENTRE] & just(space) else worth


def write_menu(p: Prospects, colour: int, tiles: int, wilds: int, menus: Menus) -> None:
    """List what up to so many tiles of a colour can buy, with up to so many wilds."""
    budget = menus.budget[colour] = min(MAX_COST, tiles + wilds)
    for cost in range(MAX_COST + 1):
        menus.worth[colour, LONE, cost] = menus.worth[colour, SEVERAL, cost] = IMPOSSIBLE
    pattern, partial = p.patterns[colour], blank(Additions)
    count, partial.added[0], partial.worth[0] = 1, EMPTY, 0.0
    for at in range(1, AFFORDABLE[pattern, min(STAR_COST, budget)]):
        added = ADDITIONS[pattern, at]
        worth = worth_of(p, gain_on_star(p, colour, added))
        size, cost = SIZE[added], COST[added]
        lone = cost if size == 1 else 0  # Each cost has one single space, and 0 is never asked for.
        menus.worth[colour, LONE, lone], menus.added[colour, LONE, lone] = worth, added
        propose(menus, colour, SEVERAL, cost, added, worth if size <= tiles else IMPOSSIBLE)
        partial.added[count], partial.worth[count] = added, worth
        count += size < tiles

    spaces = ~p.patterns[CENTRE] & (just(min(SPACES, budget)) - 1)
    while spaces != EMPTY and p.centre_takes[colour]:
        space, spaces = first_of(spaces), rest_of(spaces)
        propose(menus, colour, LONE, space + 1, EMPTY, menus.centre[space])
        for at in range(count):
            cost = COST[partial.added[at]] + space + 1
            if cost > budget:
                break
            worth = partial.worth[at] + menus.centre[space]
            propose(menus, colour, SEVERAL, cost, partial.added[at], worth)


def propose(menus: Menus, colour: int, row: int, cost: int, added: int, worth: float) -> None:
    """Enter placements in a menu, if they are the best at their cost."""
    best, best_added = menus.worth[colour, row, cost], menus.added[colour, row, cost]
    menus.added[colour, row, cost] = added if worth > best else best_added
    menus.worth[colour, row, cost] = larger(worth, best)


def worth_bought(menus: Menus, colour: int, tiles: int, wilds: int) -> float:
    """The most that exactly these tiles can buy. There must be a real tile, or no wilds."""
    cost = tiles + wilds
    worth = menus.worth[colour, SEVERAL if tiles > 1 else LONE, min(cost, MAX_COST)]
    return float(worth if cost <= menus.budget[colour] else IMPOSSIBLE)


def bought(menus: Menus, colour: int, tiles: int, wilds: int) -> tuple[int, int]:
    """What they buy: a pattern on the colour's star, and a space of the centre or NOTHING."""
    if tiles == 0:
        return EMPTY, NOTHING
    added = menus.added[colour, SEVERAL if tiles > 1 else LONE, tiles + wilds]
    return added, tiles + wilds - COST[added] - 1
