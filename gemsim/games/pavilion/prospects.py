"""What one player's board promises: each bonus, times the chance of earning it."""

from enum import IntEnum
from typing import Annotated, Any

from gemsim.engine.mind import Mind
from gemsim.engine.records import Ints, Record
from gemsim.engine.sets import EMPTY, just
from gemsim.engine.state import NOTHING
from gemsim.games.pavilion.layout import (
    CENTRE,
    COLOUR_COUNT,
    FEATURE_KINDS,
    SPACES,
    STAR_COUNT,
    Feature,
)
from gemsim.games.pavilion.patterns import (
    COST,
    COST_TO_COME,
    COVERS,
    FULL,
    MAX_HORIZON,
    POINTS,
    POINTS_TO_COME,
    STAR_COST,
)
from gemsim.games.pavilion.rules import COUNTS, NO_WILD, Rules, State, wild_colour


class Term(IntEnum):
    """The bots' features, which `strategy.py` describes. The first eight are a `Gain`."""

    POINTS = 0
    STARS = 1
    NUMBERS = 2
    PILLARS = 3
    STATUES = 4
    WINDOWS = 5
    RUNS = 6
    GROUNDWORK = 7
    KEPT_TILES = 8
    SPARE_TILES = 9
    STAR_TILES = 10
    WILDS = 11
    NEXT_WILDS = 12
    TOKEN = 13
    FOLLOW_UP = 14
    REPLY = 15
    LATER_REPLIES = 16


TERMS = len(Term)
Gain = tuple[float, float, float, float, float, float, float, float]

USUAL_FACTORY = 4  # Tiles. Larger factories lengthen the horizon.
NEVER = 1e-6  # A chance that is as good as 0, but can be divided by.

# The shapes of the chances, fitted in play.
SPACE_REACH = 6.1  # A space is covered later at odds of this, times the horizon,
SPACE_STEEPNESS = 0.17  # to its cost plus this many times the rest of the cost's square.
SPACE_HASTE = 0.14  # Each round of the horizon makes the others count this much more.
STAR_REACH = 3.6  # The tiles that a star can expect in each round,
STAR_LAST_PUSH = 3.1  # and once more at the end.
STAR_DOUBT = 0.31  # Even a star within reach may be left unfinished.
CENTRE_HOPE = 1.5  # Tiles of other colours that may reach the centre in this round.
READY = 0.67  # The chance that a space which the hand can pay for is covered in this round.
WILD_SHARE = 0.64  # Of the wilds in hand, the part that one colour can count on.
OFFER_SHARE = 0.7  # Likewise of its tiles on offer.
BONUS_TILE = 2.0  # In points.
LAST_BONUS_TILE = 0.94  # In the last round.


class Prospects(Record):
    """One player's board, hand and chances, with the prices that the rules and weights set."""

    weights: Annotated[Any, "f8", (TERMS,)]
    wild: int
    next_wild: int
    horizon: int  # 0 in the last round.
    penalty: float  # For a tile discarded or left over.
    hand: Annotated[Ints, "i4", (COUNTS,)]
    patterns: Annotated[Ints, "u1", (STAR_COUNT,)]
    centre_takes: Annotated[Ints, "i1", (COLOUR_COUNT,)]
    star_bonus: Annotated[Any, "f8", (STAR_COUNT,)]
    reward: Annotated[Any, "f8", (FEATURE_KINDS,)]  # In points.
    star_reach: float
    star_chance: Annotated[Any, "f8", (STAR_COST + 1,)]  # By the tiles still needed.
    later: Annotated[Any, "f8", (SPACES,)]  # That a free space is covered in a later round.
    chance: Annotated[Any, "f8", (STAR_COUNT, SPACES)]  # That a space is covered by the end.
    number_stake: Annotated[Any, "f8", (STAR_COUNT, SPACES)]  # The bonus, if this space is covered.


def survey(s: State, r: Rules, seat: int, mind: Mind, offered: Ints, p: Prospects) -> None:
    """Fill `p`, looking past this round's placing. `offered` counts the tiles yet to be taken."""
    for term in range(TERMS):
        p.weights[term] = mind.weights[term]
    read_player(s, r, seat, p)
    read_prices(r, s.round, p)
    estimate_spaces(offered, p)
    for space in range(SPACES):
        stake = float(r.number_bonus[space])
        for star in range(STAR_COUNT):
            stake *= p.chance[star, space]
        for star in range(STAR_COUNT):
            p.number_stake[star, space] = stake / p.chance[star, space]


def read_player(s: State, r: Rules, seat: int, p: Prospects) -> None:
    """Copy the board and the hand."""
    p.wild = wild_colour(s, r)
    for star in range(STAR_COUNT):
        pattern = EMPTY
        for space in range(SPACES):
            pattern |= just(space) if s.boards[seat, star, space] != NOTHING else EMPTY
        p.patterns[star] = pattern
    for colour in range(COLOUR_COUNT):
        p.hand[colour] = s.hands[seat, colour]
        p.centre_takes[colour] = s.in_centre[seat, colour] == 0
    p.hand[NO_WILD] = 0


def read_prices(r: Rules, rounds_played: int, p: Prospects) -> None:
    """Set the prices, and the chances that depend only on the rounds to come."""
    rounds = r.rounds - rounds_played
    p.horizon = min(MAX_HORIZON, -(-rounds * r.tiles_per_factory // USUAL_FACTORY))
    p.next_wild = r.wild_order[rounds_played] if rounds > 0 else NO_WILD
    p.penalty = r.discard_penalty
    for star in range(STAR_COUNT):
        p.star_bonus[star] = r.star_bonus[star]
    tile = BONUS_TILE if rounds > 0 else LAST_BONUS_TILE
    for kind in range(FEATURE_KINDS):
        reward = r.reward[kind]
        p.reward[kind] = tile * min(reward, r.supply_size) if r.tile_rewards else reward

    reach = SPACE_REACH * p.horizon * (1 + SPACE_HASTE * p.horizon)
    for space in range(SPACES):
        against = (space + 1) * (1 + SPACE_STEEPNESS * space)
        p.later[space] = max(NEVER, reach / (reach + against))
    p.star_reach = STAR_REACH * p.horizon + STAR_LAST_PUSH if rounds > 0 else NEVER
    for needed in range(STAR_COST + 1):
        p.star_chance[needed] = chance_of_star(p, needed / p.star_reach)


def chance_of_star(p: Prospects, strain: float) -> float:
    """The chance of filling a star that needs `strain` times the tiles that it can expect."""
    return 1 / (1 + STAR_DOUBT * strain + strain * strain * strain)


def estimate_spaces(offered: Ints, p: Prospects) -> None:
    """Set each space's chance, which is better if this round's tiles may pay for it."""
    wilds = WILD_SHARE * (p.hand[p.wild] + OFFER_SHARE * offered[p.wild])
    for_centre = 0.0
    for colour in range(COLOUR_COUNT):
        own = p.hand[colour] + OFFER_SHARE * offered[colour]
        tiles = own + wilds * ((own > 0) & (colour != p.wild))
        for_centre = max(for_centre, tiles * p.centre_takes[colour])
        estimate_star(p, colour, tiles)
    estimate_star(p, CENTRE, for_centre)


def estimate_star(p: Prospects, star: int, tiles: float) -> None:
    """Set the chances of one star, on which about so many tiles can be spent in this round."""
    for space in range(SPACES):
        now = READY * min(1.0, max(0.0, tiles - space))
        covered = max(now, COVERS[p.patterns[star], space])
        p.chance[star, space] = covered + (1 - covered) * p.later[space]


def rise(p: Prospects, before: int, after: int, space: int) -> float:
    """How much likelier it is that a space and the next are both covered, when a pattern grows."""
    return pair_chance(p, after, space) - pair_chance(p, before, space)


def pair_chance(p: Prospects, pattern: int, space: int) -> float:
    """That a space and the next are both covered, if a star ends this round with `pattern`."""
    first = max(COVERS[pattern, space], p.later[space])
    return float(first * max(COVERS[pattern, space + 1], p.later[space + 1]))


def gain_on_star(p: Prospects, star: int, added: int) -> Gain:
    """What covering a pattern of an outer star gains. `layout.surrounding` gives the groups."""
    before = p.patterns[star]
    after = before | added
    clockwise, anticlockwise = next_round_ring(star), previous_round_ring(star)
    numbers = 0.0
    for space in range(SPACES):
        numbers += COVERS[added, space] * (p.number_stake[star, space] * (1 - p.later[space]))
    pillar = p.chance[CENTRE, anticlockwise] * p.chance[CENTRE, star]
    own_statue = p.chance[clockwise, 2] * p.chance[clockwise, 3]
    other_statue = p.chance[anticlockwise, 0] * p.chance[anticlockwise, 1]
    statues = own_statue * rise(p, before, after, 0) + other_statue * rise(p, before, after, 2)
    finishing = p.star_chance[COST[FULL ^ after]] - p.star_chance[COST[FULL ^ before]]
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
    following, previous = next_round_ring(space), previous_round_ring(space)
    pillars = p.chance[space, 1] * p.chance[space, 2] * p.chance[CENTRE, previous]
    pillars += p.chance[following, 1] * p.chance[following, 2] * p.chance[CENTRE, following]
    finishing = chance_of_star(p, COST[FULL ^ after] / (p.star_reach + CENTRE_HOPE))
    return (
        float(POINTS[before, just(space)]),
        p.star_bonus[CENTRE] * max(0.0, finishing - centre_chance(p)),
        p.number_stake[CENTRE, space] * (1 - p.later[space]),
        p.reward[Feature.PILLAR] * pillars * (1 - p.later[space]),
        0.0,
        0.0,
        POINTS_TO_COME[p.horizon, after] - POINTS_TO_COME[p.horizon, before],
        COST_TO_COME[p.horizon, before] - COST_TO_COME[p.horizon, after],
    )


def centre_chance(p: Prospects) -> float:
    """That the centre is filled, if nothing more is placed on it by one colour."""
    return chance_of_star(p, COST[FULL ^ p.patterns[CENTRE]] / (p.star_reach + CENTRE_HOPE))


def next_round_ring(at: int) -> int:
    """The next of six stars or spaces."""
    return at + 1 if at + 1 < SPACES else 0


def previous_round_ring(at: int) -> int:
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
    step = p.star_chance[max(0, needed - 1)] - p.star_chance[needed]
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
