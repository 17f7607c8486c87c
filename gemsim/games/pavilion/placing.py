"""Planning the rest of a round's placements: a knapsack over the wilds and the tiles to keep."""

from typing import Annotated, Any

from gemsim.engine.records import Grid, Ints, Record
from gemsim.games.pavilion.layout import COLOUR_COUNT
from gemsim.games.pavilion.menus import IMPOSSIBLE, MAX_COST, Menus, worth_bought
from gemsim.games.pavilion.prospects import Prospects, Term, unspent_worth
from gemsim.games.pavilion.rules import NO_WILD, total

# A larger hand is planned a part at a time.
MAX_WILDS = 12
MAX_KEPT = 8


class Plan(Record):
    """The colours in hand, each with its ways of being used, and the best way for each."""

    wilds: int
    room: int  # For tiles to keep. It is 0 if the limit cannot matter.
    limited: bool
    count: int
    colours: Annotated[Ints, "i4", (COLOUR_COUNT,)]
    keeping: Annotated[Any, "f8", (COLOUR_COUNT,)]  # The worth of a tile kept.
    # By colour, wilds added and real tiles given up: their worth, and how many of them are placed.
    using: Annotated[Any, "f8", (COLOUR_COUNT, MAX_WILDS + 1, MAX_COST + 1)]
    placed: Annotated[Any, "u1", (COLOUR_COUNT, MAX_WILDS + 1, MAX_COST + 1)]
    # The worth of the wild colour and the first few others, by the wilds and room left to them.
    best: Annotated[Any, "f8", (COLOUR_COUNT + 1, MAX_WILDS + 1, MAX_KEPT + 1)]
    spends: Annotated[Grid, "i4", (COLOUR_COUNT, 2)]  # Real tiles and wilds.


def weigh_hand(p: Prospects, menus: Menus, keep_tiles: int, first: int, plan: Plan) -> float:
    """The worth of the hand, used as well as it can be. Ties go by colour, from `first`."""
    plan.wilds = min(MAX_WILDS, p.hand[p.wild])
    plan.limited = p.horizon > 0 and total(p.hand) > keep_tiles
    plan.room = min(MAX_KEPT, keep_tiles) if plan.limited else 0
    plan.count = 0
    for turn in range(COLOUR_COUNT):
        colour = (first + turn) % COLOUR_COUNT
        if p.hand[colour] > 0:
            list_uses(p, menus, colour, plan)
            plan.colours[plan.count] = colour
            plan.count += colour != p.wild
    for wilds in range(plan.wilds + 1):
        for room in range(plan.room + 1):
            plan.best[0, wilds, room] = use_of_wilds(p, plan, wilds, room)[0]
    for at in range(plan.count):
        add_colour(p, plan, at)
    return float(plan.best[plan.count, plan.wilds, plan.room])


def held(p: Prospects, colour: int) -> int:
    """The tiles of a colour that a plan covers."""
    return min(MAX_COST, p.hand[colour])


def list_uses(p: Prospects, menus: Menus, colour: int, plan: Plan) -> None:
    """Fill in `using` and `placed` for one colour."""
    plan.keeping[colour] = unspent_worth(p, colour, Term.KEPT_TILES)
    unplaced = -p.penalty * p.weights[Term.POINTS] if plan.limited else plan.keeping[colour]
    for wilds in range(1 if colour == p.wild else plan.wilds + 1):
        best, placed = 0.0 if wilds == 0 else IMPOSSIBLE, 0
        plan.using[colour, wilds, 0], plan.placed[colour, wilds, 0] = best, placed
        for tiles in range(1, held(p, colour) + 1):
            worth = worth_bought(menus, colour, tiles, wilds)
            placed = tiles if worth > best + unplaced else placed
            best = max(best + unplaced, worth)
            plan.using[colour, wilds, tiles], plan.placed[colour, wilds, tiles] = best, placed


def use_of_wilds(p: Prospects, plan: Plan, wilds: int, room: int) -> tuple[float, int]:
    """The worth of wilds that stand in for no other colour, and how many of them to keep."""
    if wilds == 0:
        return 0.0, 0
    best, best_kept = IMPOSSIBLE, 0
    for kept in range(min(wilds, room) + 1):
        worth = plan.using[p.wild, 0, wilds - kept] + kept * plan.keeping[p.wild]
        best_kept = kept if worth > best else best_kept
        best = max(best, worth)
    return best, best_kept


def add_colour(p: Prospects, plan: Plan, at: int) -> None:
    """Fill the next layer of `best`."""
    colour = plan.colours[at]
    tiles = held(p, colour)
    for wilds in range(plan.wilds + 1):
        for room in range(MAX_KEPT + 1):
            plan.best[at + 1, wilds, room] = IMPOSSIBLE
    for kept in range(min(tiles, plan.room) + 1):
        for used in range(plan.wilds + 1):
            worth = plan.using[colour, used, tiles - kept] + kept * plan.keeping[colour]
            if worth == IMPOSSIBLE:
                continue
            for wilds in range(plan.wilds - used + 1):
                source, target = plan.best[at, wilds], plan.best[at + 1, wilds + used]
                for room in range(plan.room - kept + 1):
                    target[room + kept] = max(target[room + kept], worth + source[room])


def settle(p: Prospects, plan: Plan) -> None:
    """After `weigh_hand`, fill in `spends` by going back through the layers."""
    for colour in range(COLOUR_COUNT):
        plan.spends[colour, 0] = plan.spends[colour, 1] = 0
    wilds, room = plan.wilds, plan.room
    for at in range(plan.count - 1, -1, -1):
        colour = plan.colours[at]
        tiles = held(p, colour)
        best, best_used, best_kept = IMPOSSIBLE, 0, 0
        for kept in range(min(tiles, room) + 1):
            for used in range(wilds + 1):
                worth = plan.using[colour, used, tiles - kept] + kept * plan.keeping[colour]
                worth += plan.best[at, wilds - used, room - kept]
                if worth > best:
                    best, best_used, best_kept = worth, used, kept
        plan.spends[colour, 0] = plan.placed[colour, best_used, tiles - best_kept]
        plan.spends[colour, 1] = best_used
        wilds, room = wilds - best_used, room - best_kept
    if p.wild != NO_WILD and wilds > 0:
        kept = use_of_wilds(p, plan, wilds, room)[1]
        plan.spends[p.wild, 0] = plan.placed[p.wild, 0, wilds - kept]
