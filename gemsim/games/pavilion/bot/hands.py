"""How one hand is best placed, when its colours must share its wilds and the centre.

The heuristic prices each colour by itself, so that all count on the same wilds and spaces.
"""

from typing import Annotated, Any

from gemsim.compiled.bot_settings import BotSettings
from gemsim.compiled.primitives import blank
from gemsim.compiled.records import Cube, Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.gains import gain_on_centre, gain_on_star, unspent_worth, worth_of
from gemsim.games.pavilion.bot.menus import IMPOSSIBLE, MAX_COST
from gemsim.games.pavilion.bot.patterns import ADDITIONS, AFFORDABLE, COST, SIZE, STAR_COST
from gemsim.games.pavilion.bot.prospects import Prospects, larger, survey
from gemsim.games.pavilion.bot.terms import Held, Term
from gemsim.games.pavilion.layout import CENTRE, COLOUR_COUNT, FULL, SPACES, STAR_COUNT
from gemsim.games.pavilion.state import COUNTS, MIDDLE, Rules, State

MAX_WILDS = 7  # Any more in one hand count as kept.
MAX_PICKS = 3  # Bonus tiles of one colour that a hand may count on.


class Prices(Record):
    """What one player can do with each number of tiles that they may come to hold."""

    p: Prospects
    picks: Annotated[Ints, "i4", (COUNTS,)]  # The bonus tiles to be had.
    centre: Annotated[Any, "f8", (SPACES,)]
    # By colour, real tiles held and wilds spent: the best use of them on the colour's own star.
    worth: Annotated[Any, "f8", (COLOUR_COUNT, MAX_COST + 1, MAX_WILDS + 1)]
    added: Annotated[Cube, "u1", (COLOUR_COUNT, MAX_COST + 1, MAX_WILDS + 1)]


class Additions(Record):
    """By cost and by the most tiles laid: the best addition to one star."""

    worth: Annotated[Any, "f8", (MAX_COST + MAX_WILDS + 1, SPACES + 1)]
    added: Annotated[Grid, "u1", (MAX_COST + MAX_WILDS + 1, SPACES + 1)]


class Hand(Record):
    """Some tiles, how they are shared out, and the board and the tiles that this leaves."""

    tiles: Annotated[Ints, "i4", (COUNTS,)]
    open: Annotated[Ints, "i4", (COLOUR_COUNT,)]  # The spaces of the centre left to each colour.
    # By colour and wilds spent: its best use, and its space in the centre or NOTHING.
    worth: Annotated[Any, "f8", (COLOUR_COUNT, MAX_WILDS + 1)]
    space: Annotated[Grid, "i1", (COLOUR_COUNT, MAX_WILDS + 1)]
    spent: Annotated[Ints, "i4", (COLOUR_COUNT,)]  # The wilds that each colour gets.
    patterns: Annotated[Ints, "u1", (STAR_COUNT,)]
    left: Annotated[Ints, "i4", (COUNTS,)]


class Knapsack(Record):
    """By the wilds available: the worth of the colours so far, and what each of them spends."""

    best: Annotated[Any, "f8", (MAX_WILDS + 1,)]
    spent: Annotated[Grid, "u1", (COLOUR_COUNT, MAX_WILDS + 1)]


def list_prices(s: State, r: Rules, seat: int, bot: BotSettings, prices: Prices) -> None:
    """Price a seat's hand after the draft, with any bonus tiles that it may pick."""
    p, additions = prices.p, blank(Additions)
    survey(s, r, seat, bot, s.offers[MIDDLE], p)
    for space in range(SPACES):
        prices.centre[space] = worth_of(p, gain_on_centre(p, space))
    for colour in range(COUNTS):
        prices.picks[colour] = min(MAX_PICKS, s.supply[colour])
    most_wilds = min(MAX_WILDS, p.hand[p.wild] + prices.picks[p.wild])
    for colour in range(COLOUR_COUNT):
        most = min(MAX_COST, p.hand[colour] + prices.picks[colour])
        borrowed = 0 if colour == p.wild or most == 0 else most_wilds
        list_additions(p, colour, most + borrowed, additions)
        kept = unspent_worth(p, colour, Term.KEPT_TILES)
        kept *= p.beliefs[Held.ROOM_TO_KEEP] if kept > 0 else 1.0
        for wilds in range(most_wilds + 1):
            best, added = 0.0 if wilds == 0 else IMPOSSIBLE, EMPTY
            prices.worth[colour, 0, wilds], prices.added[colour, 0, wilds] = best, added
            for tiles in range(1, most + 1 if wilds <= borrowed else 0):
                at = tiles + wilds, min(SPACES, tiles)
                added = additions.added[at] if additions.worth[at] > best + kept else added
                best = larger(additions.worth[at], best + kept)
                prices.worth[colour, tiles, wilds], prices.added[colour, tiles, wilds] = best, added


def list_additions(p: Prospects, star: int, budget: int, additions: Additions) -> None:
    """Find the best addition to a star at each cost up to `budget`."""
    for cost in range(budget + 1):
        for size in range(SPACES + 1):
            additions.worth[cost, size] = IMPOSSIBLE
    pattern = p.patterns[star]
    for at in range(1, AFFORDABLE[pattern, min(STAR_COST, budget)]):
        added = ADDITIONS[pattern, at]
        worth, cost = worth_of(p, gain_on_star(p, star, added)), COST[added]
        for size in range(SIZE[added], SPACES + 1):
            if worth > additions.worth[cost, size]:
                additions.worth[cost, size], additions.added[cost, size] = worth, added


def open_spaces(p: Prospects, colour: int) -> int:
    """The spaces of the centre on which a colour may be laid."""
    return (FULL ^ p.patterns[CENTRE]) * p.centre_takes[colour]  # type: ignore[no-any-return]


def payment(p: Prospects, colour: int, tiles: int, wilds: int) -> tuple[int, int]:
    """A colour's real tiles and wilds. For the wild colour, the wilds that it gets are real."""
    return (wilds, 0) if colour == p.wild else (min(MAX_COST, tiles), wilds)


def for_star(tiles: int, wilds: int, space: int) -> tuple[int, int]:
    """The tiles and wilds that remain after a space of the centre, or NOTHING, is paid for."""
    wilds_paid = min(wilds, max(0, space))
    return tiles - (space + 1 - wilds_paid), wilds - wilds_paid


def best_use(prices: Prices, colour: int, held: int, spent: int, spaces: int) -> tuple[float, int]:
    """What a colour's tiles are worth with exactly so many wilds, and its space in the centre."""
    tiles, wilds = payment(prices.p, colour, held, spent)
    best, best_space = prices.worth[colour, tiles, wilds], NOTHING
    spaces &= just(tiles + wilds) - 1 if tiles > 0 else EMPTY
    while spaces != EMPTY:
        space, spaces = first_of(spaces), rest_of(spaces)
        tiles_left, wilds_left = for_star(tiles, wilds, space)
        worth = prices.centre[space] + prices.worth[colour, tiles_left, wilds_left]
        best_space = space if worth > best else best_space
        best = larger(worth, best)
    return best, best_space


def place_hand(prices: Prices, hand: Hand) -> None:
    """Fill `hand` from its `tiles`."""
    p = prices.p
    for colour in range(COLOUR_COUNT):
        hand.open[colour] = open_spaces(p, colour)
    wilds, changed = min(MAX_WILDS, hand.tiles[p.wild]), just(COLOUR_COUNT) - 1
    while changed != EMPTY:
        while changed != EMPTY:
            colour, changed = first_of(changed), rest_of(changed)
            for spent in range(wilds + 1):
                use = best_use(prices, colour, hand.tiles[colour], spent, hand.open[colour])
                hand.worth[colour, spent], hand.space[colour, spent] = use
        share_wilds(wilds, hand)
        changed = settle_centre(prices, hand)

    for star in range(STAR_COUNT):
        hand.patterns[star] = p.patterns[star]
    for colour in range(COUNTS):
        hand.left[colour] = hand.tiles[colour]
    for colour in range(COLOUR_COUNT):
        space = hand.space[colour, hand.spent[colour]]
        tiles, wilds = payment(p, colour, hand.tiles[colour], hand.spent[colour])
        tiles_left, wilds_left = for_star(tiles, wilds, space)
        added = prices.added[colour, tiles_left, wilds_left]
        hand.patterns[colour] |= added
        hand.patterns[CENTRE] |= as_set(space)
        hand.left[colour] -= COST[added] + space + 1 - wilds
        hand.left[p.wild] -= wilds


def as_set(space: int) -> int:
    """The set of one space, which is empty for NOTHING."""
    return just(space + 1) >> 1


def share_wilds(wilds: int, hand: Hand) -> None:
    """Give each wild to the colour that makes the most of it."""
    sack = blank(Knapsack)
    for count in range(wilds + 1):
        sack.best[count], sack.spent[0, count] = hand.worth[0, count], count
    for colour in range(1, COLOUR_COUNT):
        for count in range(wilds, -1, -1):
            best, spent = IMPOSSIBLE, 0
            for trial in range(count + 1):
                worth = sack.best[count - trial] + hand.worth[colour, trial]
                spent = trial if worth > best else spent
                best = larger(worth, best)
            sack.best[count], sack.spent[colour, count] = best, spent
    for colour in range(COLOUR_COUNT - 1, -1, -1):
        hand.spent[colour] = sack.spent[colour, wilds]
        wilds -= hand.spent[colour]


def settle_centre(prices: Prices, hand: Hand) -> int:
    """Leave a contested space to the colour that needs it most, and return the set that lost it."""
    claimed = contested = EMPTY
    for colour in range(COLOUR_COUNT):
        claim = as_set(hand.space[colour, hand.spent[colour]])
        contested |= claimed & claim
        claimed |= claim
    if contested == EMPTY:
        return EMPTY
    space, claimants, keeper, most = first_of(contested), EMPTY, 0, IMPOSSIBLE
    for colour in range(COLOUR_COUNT):
        spent = hand.spent[colour]
        if hand.space[colour, spent] == space:
            hand.open[colour] &= ~just(space)
            without = best_use(prices, colour, hand.tiles[colour], spent, hand.open[colour])[0]
            need = hand.worth[colour, spent] - without
            keeper = colour if need > most else keeper
            most = larger(need, most)
            claimants |= just(colour)
    hand.open[keeper] |= just(space)
    return claimants & ~just(keeper)
