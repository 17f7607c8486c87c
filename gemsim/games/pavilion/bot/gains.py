"""What placing a tile gains, and what one that is not placed is worth."""

from typing import Any

from gemsim.compiled.sets import just
from gemsim.games.pavilion.bot.patterns import (
    COST,
    COST_TO_COME,
    COVERS,
    POINTS,
    POINTS_TO_COME,
)
from gemsim.games.pavilion.bot.prospects import Prospects
from gemsim.games.pavilion.bot.terms import Gain, Term
from gemsim.games.pavilion.layout import CENTRE, FULL, SPACES, Feature


def rise(p: Prospects, before: int, after: int, space: int) -> float:
    """How much likelier it is that a space and the next are both covered, when a pattern grows."""
    return float(p.pairs[space, after >> space & 3] - p.pairs[space, before >> space & 3])


def gain_on_star(p: Prospects, star: int, added: int) -> Gain:
    """What covering a pattern of an outer star gains. `layout.surrounding` gives the groups."""
    before = p.patterns[star]
    after = before | added
    clockwise, anticlockwise = next_in_ring(star), previous_in_ring(star)
    numbers = 0.0
    for space in range(SPACES):
        numbers += COVERS[added, space] * p.number_stake[star, space]
    pillar = p.chance[CENTRE, anticlockwise] * p.chance[CENTRE, star]
    own_statue = p.chance[clockwise, 2] * p.chance[clockwise, 3]
    other_statue = p.chance[anticlockwise, 0] * p.chance[anticlockwise, 1]
    statues = own_statue * rise(p, before, after, 0) + other_statue * rise(p, before, after, 2)
    finishing = star_rise(p, star, COST[FULL ^ before], COST[added])
    return (
        float(POINTS[before, added]),
        p.star_bonus[star] * finishing,
        numbers,
        p.reward[Feature.PILLAR] * pillar * rise(p, before, after, 1),
        p.reward[Feature.STATUE] * statues,
        p.reward[Feature.WINDOW] * rise(p, before, after, 4),
        POINTS_TO_COME[p.horizon, after] - POINTS_TO_COME[p.horizon, before],
        COST_TO_COME[p.horizon, before] - COST_TO_COME[p.horizon, after],
    )


def gain_on_centre(p: Prospects, space: int) -> Gain:
    """What covering one space of the centre gains."""
    before = p.patterns[CENTRE]
    after = before | just(space)
    following, previous = next_in_ring(space), previous_in_ring(space)
    pillars = p.chance[space, 1] * p.chance[space, 2] * p.chance[CENTRE, previous]
    pillars += p.chance[following, 1] * p.chance[following, 2] * p.chance[CENTRE, following]
    return (
        float(POINTS[before, just(space)]),
        p.star_bonus[CENTRE] * star_rise(p, CENTRE, COST[FULL ^ before], space + 1),
        p.number_stake[CENTRE, space],
        p.reward[Feature.PILLAR] * pillars * (1 - p.later[space]),
        0.0,
        0.0,
        POINTS_TO_COME[p.horizon, after] - POINTS_TO_COME[p.horizon, before],
        COST_TO_COME[p.horizon, before] - COST_TO_COME[p.horizon, after],
    )


def star_rise(p: Prospects, star: int, needed: int, spent: int) -> float:
    """How much likelier a star is to be filled, when some of the tiles that it needs are spent."""
    return float(p.filling[star, max(0, needed - spent)] - p.filling[star, needed])


def next_in_ring(at: int) -> int:
    """The next of six stars or spaces."""
    return at + 1 if at + 1 < SPACES else 0


def previous_in_ring(at: int) -> int:
    """The previous of six stars or spaces."""
    return at - 1 if at > 0 else SPACES - 1


def worth_of(p: Prospects, gain: Gain) -> float:
    """A gain's weighted sum."""
    w = p.weights
    points, stars, numbers, pillars, statues, windows, runs, groundwork = gain
    return float(
        (w[Term.POINTS] * points + w[Term.STARS] * stars + w[Term.NUMBERS] * numbers)
        + (w[Term.PILLARS] * pillars + w[Term.STATUES] * statues + w[Term.WINDOWS] * windows)
        + (w[Term.RUNS] * runs + w[Term.GROUNDWORK] * groundwork)
    )


def credit(row: Any, gain: Gain, times: float) -> None:
    """Add a gain to a move's features."""
    for term in range(len(gain)):
        row[term] += times * gain[term]


def unspent_tile(p: Prospects, colour: int) -> tuple[float, float, float, float]:
    """For a tile not placed in this round: its points, use, help to its star, and wildness."""
    if p.horizon == 0:
        return -p.penalty, 0.0, 0.0, 0.0
    needed = COST[FULL ^ p.patterns[colour]]
    wild_next = colour == p.next_wild
    has_use = (needed > 0) | (p.centre_takes[colour] > 0) | wild_next
    step = star_rise(p, colour, needed, 1)
    return 0.0, 1.0 * has_use, p.star_bonus[colour] * step, 1.0 * wild_next


def unspent_worth(p: Prospects, colour: int, term: int) -> float:
    """The worth of such a tile, where `term` prices its use: `KEPT_TILES` or `SPARE_TILES`."""
    points, use, for_star, wild_next = unspent_tile(p, colour)
    w = p.weights
    worth = w[Term.POINTS] * points + w[term] * use + w[Term.STAR_TILES] * for_star
    return float(worth + w[Term.NEXT_WILDS] * wild_next)


def credit_unspent(row: Any, p: Prospects, colour: int, term: int, tiles: int) -> None:
    """Add such tiles to a move's features."""
    points, use, for_star, wild_next = unspent_tile(p, colour)
    row[Term.POINTS] += tiles * points
    row[term] += tiles * use
    row[Term.STAR_TILES] += tiles * for_star
    row[Term.NEXT_WILDS] += tiles * wild_next
