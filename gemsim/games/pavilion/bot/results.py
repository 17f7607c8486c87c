"""What a hand comes to by the end of its round: points, bonus tiles and the board's promise."""

from typing import Annotated, Any

from gemsim.compiled.primitives import blank
from gemsim.compiled.records import Ints, Record
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.gains import next_in_ring, previous_in_ring, unspent_worth
from gemsim.games.pavilion.bot.hands import MAX_WILDS, Hand, Prices, best_use, place_hand
from gemsim.games.pavilion.bot.menus import IMPOSSIBLE
from gemsim.games.pavilion.bot.outlook import star_outlook
from gemsim.games.pavilion.bot.patterns import COVERS, POINTS
from gemsim.games.pavilion.bot.prospects import Prospects, doubted, larger
from gemsim.games.pavilion.bot.terms import Held, Term
from gemsim.games.pavilion.layout import (
    CENTRE,
    COLOUR_COUNT,
    FEATURE_KINDS,
    FULL,
    SPACES,
    STAR_COUNT,
    Feature,
)
from gemsim.games.pavilion.state import COUNTS, Rules, total


class Chances(Record):
    """That each space is covered by the end, and the features of each kind to be expected."""

    spaces: Annotated[Any, "f8", (STAR_COUNT, SPACES)]
    features: Annotated[Any, "f8", (FEATURE_KINDS,)]


class Supply(Record):
    """The bonus tiles that are still to be had."""

    tiles: Annotated[Ints, "i4", (COUNTS,)]


def result_of(prices: Prices, r: Rules, hand: Hand, owed: int) -> float:
    """What a hand's `tiles` are worth, with the bonus tiles that are owed and that it earns."""
    supply, unpaid = blank(Supply).tiles, owed - rewards_of(r, prices.p.patterns)
    for colour in range(COUNTS):
        supply[colour] = prices.picks[colour]
    while True:
        place_hand(prices, hand)
        due = min(unpaid + rewards_of(r, hand.patterns), total(supply)) if r.tile_rewards else 0
        if due <= 0:
            return worth_as_placed(prices.p, r, hand)
        unpaid -= due
        while due > 0:
            colour, count = best_picks(prices, hand, supply, due)
            hand.tiles[colour] += count
            supply[colour] -= count
            due -= count


def rewards_of(r: Rules, patterns: Ints) -> int:
    """The points or tiles that a board's features pay. `layout.surrounding` gives the groups."""
    rewards, centre = 0, patterns[CENTRE]
    for star in range(COLOUR_COUNT):
        own, following = patterns[star], patterns[next_in_ring(star)]
        has_centre = centre >> star & centre >> previous_in_ring(star) & 1
        rewards += r.reward[Feature.PILLAR] * has_centre * has_pair(own, 1)
        rewards += r.reward[Feature.STATUE] * has_pair(own, 0) * has_pair(following, 2)
        rewards += r.reward[Feature.WINDOW] * has_pair(own, 4)
    return rewards


def has_pair(pattern: int, space: int) -> int:
    """1 if a space and the next are both covered, and else 0."""
    return pattern >> space & pattern >> space + 1 & 1


def best_picks(prices: Prices, hand: Hand, supply: Ints, most: int) -> tuple[int, int]:
    """The colour and the number of bonus tiles that add most, for each tile, to a placed hand."""
    wild, best, picks = prices.p.wild, IMPOSSIBLE, (NOTHING, 0)
    for colour in range(COLOUR_COUNT):
        tiles, spent, spaces = hand.tiles[colour], hand.spent[colour], hand.open[colour]
        now = best_use(prices, colour, tiles, spent, spaces)[0]
        for count in range(1, min(most, supply[colour]) + 1):
            gain = (best_use(prices, colour, tiles + count, spent, spaces)[0] - now) / count
            if gain > best:
                best, picks = gain, (colour, count)
        for count in range(1, min(most, supply[wild], MAX_WILDS - spent) + 1):
            gain = (best_use(prices, colour, tiles, spent + count, spaces)[0] - now) / count
            if gain > best:
                best, picks = gain, (wild, count)
    return picks


def worth_as_placed(p: Prospects, r: Rules, hand: Hand) -> float:
    """The points of a hand's placements, and what its board and its last tiles then promise."""
    worth = 0.0
    if not r.tile_rewards:
        worth += rewards_of(r, hand.patterns) - rewards_of(r, p.patterns)
    for star in range(STAR_COUNT):
        worth += POINTS[p.patterns[star], hand.patterns[star]]
    if p.horizon == 0:
        return worth + end_bonuses(r, hand.patterns) - p.penalty * total(hand.left)
    return worth + promise_of(p, r, hand.patterns) + worth_kept(p, r, hand.left)


def end_bonuses(r: Rules, patterns: Ints) -> float:
    """The points for full stars and for numbers."""
    points, numbers = 0.0, FULL
    for star in range(STAR_COUNT):
        points += r.star_bonus[star] * (patterns[star] == FULL)
        numbers &= patterns[star]
    for space in range(SPACES):
        points += r.number_bonus[space] * COVERS[numbers, space]
    return points


def promise_of(p: Prospects, r: Rules, patterns: Ints) -> float:
    """What the later rounds should add to a board. A reward already paid is not counted again."""
    chances, worth = blank(Chances), 0.0
    chance, features = chances.spaces, chances.features
    for star in range(STAR_COUNT):
        worth += star_outlook(p, star, patterns[star])
        for space in range(SPACES):
            chance[star, space] = larger(COVERS[patterns[star], space], p.later[space])
    for space in range(SPACES):
        number = 1.0
        for star in range(STAR_COUNT):
            number *= chance[star, space]
        worth += p.weights[Term.NUMBERS] * r.number_bonus[space] * doubted(p, number)
    features[Feature.PILLAR] = features[Feature.STATUE] = features[Feature.WINDOW] = 0.0
    for star in range(COLOUR_COUNT):
        own, following = chance[star], chance[next_in_ring(star)]
        centre = chance[CENTRE, previous_in_ring(star)] * chance[CENTRE, star]
        features[Feature.PILLAR] += own[1] * own[2] * centre
        features[Feature.STATUE] += own[0] * own[1] * following[2] * following[3]
        features[Feature.WINDOW] += own[4] * own[5]
    for kind in range(FEATURE_KINDS):
        worth += p.weights[Term.PILLARS + kind] * p.reward[kind] * features[kind]
    paid = p.beliefs[Held.TILE_PAID] if r.tile_rewards else 1.0
    return float(worth - paid * rewards_of(r, patterns))


def worth_kept(p: Prospects, r: Rules, left: Ints) -> float:
    """What the tiles left over are worth. Those beyond the limit would still find some use."""
    count, worth = total(left), 0.0
    for colour in range(COLOUR_COUNT):
        if left[colour] > 0:
            worth += left[colour] * unspent_worth(p, colour, Term.KEPT_TILES)
    if count > r.keep_tiles:
        worth += (count - r.keep_tiles) * (p.beliefs[Held.EXTRA_TILE] - worth / count)
    return worth
