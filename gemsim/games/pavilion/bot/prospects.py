"""What one player's board promises: the price of each bonus, and the chances of its spaces."""

import math
from typing import Annotated, Any

from gemsim.compiled.bot_settings import BotSettings, Memory
from gemsim.compiled.records import Ints, Record
from gemsim.games.pavilion.bot.patterns import COVERS, MAX_HORIZON, STAR_COST
from gemsim.games.pavilion.bot.terms import BELIEFS, TERMS, Held
from gemsim.games.pavilion.layout import CENTRE, COLOUR_COUNT, FEATURE_KINDS, SPACES, STAR_COUNT
from gemsim.games.pavilion.state import COUNTS, NO_WILD, Rules, State, factory_count, wild_colour

USUAL_FACTORY = 4  # Tiles. Larger factories lengthen the horizon.
NEEDS = STAR_COST + 1
NEVER = 1e-6  # A chance that is as good as 0, but can be divided by.

# These were fitted in play, together with the weights. They favour no way of scoring.
READY = 0.68  # The chance that a space which the hand can pay for is covered in this round.
WILD_SHARE = 0.3  # Of the wilds in hand, the part that one colour can count on.
OFFER_SHARE = 0.6  # Likewise of the tiles on offer,
SUPPLY_SHARE = 0.15  # and of those in the supply.
SPACE_HASTE = 0.11  # Each round of the horizon makes the others count this much more.


class Prospects(Record):
    """One player's board, hand and chances, with the prices that the rules and weights set."""

    weights: Annotated[Any, "f8", (TERMS,)]
    beliefs: Annotated[Any, "f8", (BELIEFS,)]
    wild: int
    next_wild: int
    horizon: int  # 0 in the last round.
    draft_left: float  # The part of the round's tiles that is still on offer.
    penalty: float  # For a tile discarded or left over.
    hand: Annotated[Ints, "i4", (COUNTS,)]
    patterns: Annotated[Ints, "u1", (STAR_COUNT,)]
    centre_takes: Annotated[Ints, "i1", (COLOUR_COUNT,)]
    star_bonus: Annotated[Any, "f8", (STAR_COUNT,)]
    reward: Annotated[Any, "f8", (FEATURE_KINDS,)]  # In points.
    # That a star is filled, by the tiles that its free spaces cost.
    filling: Annotated[Any, "f8", (STAR_COUNT, NEEDS)]
    later: Annotated[Any, "f8", (SPACES,)]  # That a free space is covered in a later round.
    # That a space and the next are both covered by the end, by the set of those two that are now.
    pairs: Annotated[Any, "f8", (SPACES - 1, 4)]
    chance: Annotated[Any, "f8", (STAR_COUNT, SPACES)]  # That a space is covered by the end.
    number_stake: Annotated[Any, "f8", (STAR_COUNT, SPACES)]  # What covering it gains.


def larger(one: float, other: float) -> float:
    """As `max`, which is slower because it looks out for NaN."""
    return one if one > other else other


def survey(s: State, r: Rules, seat: int, bot: BotSettings, offered: Ints, p: Prospects) -> None:
    """Fill `p`, looking past this round's placing. `offered` counts the tiles yet to be taken."""
    read_table(s, r, bot, s.round, p)
    survey_seat(s, r, seat, offered, p)


def survey_seat(s: State, r: Rules, seat: int, offered: Ints, p: Prospects) -> None:
    """The part of `survey` that differs from seat to seat."""
    read_player(s, seat, p)
    estimate_spaces(offered, s.supply, p)
    for space in range(SPACES):
        chance = 1.0
        for star in range(STAR_COUNT):
            chance *= p.chance[star, space]
        for star in range(STAR_COUNT):
            others = doubted(p, chance / p.chance[star, space]) if r.number_bonus[space] else 0.0
            p.number_stake[star, space] = r.number_bonus[space] * others * (1 - p.later[space])


def doubted(p: Prospects, chance: float) -> float:
    """The chance of a number bonus, from the product of its spaces' chances."""
    return float(chance * (1 - p.beliefs[Held.NUMBER_DOUBT] * (1 - chance)))


def read_table(s: State, r: Rules, bot: BotSettings, rounds_played: int, p: Prospects) -> None:
    """Fill in what is the same for every seat."""
    for term in range(TERMS):
        p.weights[term] = bot.weights[term]
    for belief in range(BELIEFS):
        p.beliefs[belief] = bot.beliefs[belief]
    p.wild = wild_colour(s, r)
    p.draft_left = s.on_offer / (factory_count(s.players) * r.tiles_per_factory)
    look_ahead(r, rounds_played, bot.memory, p)


def read_player(s: State, seat: int, p: Prospects) -> None:
    """Copy the board and the hand."""
    for star in range(STAR_COUNT):
        p.patterns[star] = s.covered[seat, star]
    for colour in range(COLOUR_COUNT):
        p.hand[colour] = s.hands[seat, colour]
        p.centre_takes[colour] = s.in_centre[seat, colour] == 0
    p.hand[NO_WILD] = 0


def look_ahead(r: Rules, rounds_played: int, memory: Memory, p: Prospects) -> None:
    """Set the prices and the chances that depend only on the rules and the rounds to come."""
    rounds = r.rounds - rounds_played
    p.horizon = min(MAX_HORIZON, math.ceil(rounds * r.tiles_per_factory / USUAL_FACTORY))
    p.next_wild = r.wild_order[rounds_played] if rounds > 0 else NO_WILD
    set_prices(r, p)
    reach = p.beliefs[Held.SPACE_REACH] * p.horizon * (1 + SPACE_HASTE * p.horizon)
    for space in range(SPACES):
        p.later[space] = larger(NEVER, reach / (reach + space + 1))
    for space in range(SPACES - 1):
        for covered in range(4):
            first = larger(COVERS[covered, 0], p.later[space])
            p.pairs[space, covered] = first * larger(COVERS[covered, 1], p.later[space + 1])

    reach = p.beliefs[Held.STAR_REACH] * p.horizon + p.beliefs[Held.STAR_LAST_PUSH]
    if rounds == 0:
        reach = p.beliefs[Held.BONUS_REACH] if r.supply_size > 0 else NEVER
    for colour in range(COLOUR_COUNT):
        wild_rounds = 0
        for later in range(rounds_played, r.rounds):
            wild_rounds += r.wild_order[later] == colour
        shortage = p.beliefs[Held.WILD_SHORTAGE] * wild_rounds / max(1, rounds)
        estimate_filling(p, memory, colour, reach * (1 - shortage))
    estimate_filling(p, memory, CENTRE, p.beliefs[Held.CENTRE_REACH] * reach)


def set_prices(r: Rules, p: Prospects) -> None:
    """Put the rules' bonuses and rewards in points."""
    p.penalty = r.discard_penalty
    for star in range(STAR_COUNT):
        p.star_bonus[star] = r.star_bonus[star] * (
            1.0 if p.horizon > 0 else p.beliefs[Held.LAST_STAR]
        )
    if p.horizon > 0:
        appeal = min(1.0, abs(r.star_bonus[CENTRE]) / p.beliefs[Held.CENTRE_WORTHWHILE])
        p.star_bonus[CENTRE] *= appeal * appeal * p.beliefs[Held.CENTRE_APPEAL]
    tile = p.beliefs[Held.BONUS_TILE] if p.horizon > 0 else p.beliefs[Held.LAST_BONUS_TILE]
    for kind in range(FEATURE_KINDS):
        reward = r.reward[kind]
        p.reward[kind] = tile * min(reward, r.supply_size) if r.tile_rewards else reward


def estimate_filling(p: Prospects, memory: Memory, star: int, expected: float) -> None:
    """Set the chances of filling a star that can expect so many tiles.

    They change only between rounds. `memory` holds what each star last expected, and then its row.
    """
    kept = STAR_COUNT + star * NEEDS
    if memory.values[star] != expected:
        memory.values[star], scarcity = expected, 1 / expected
        for needed in range(NEEDS):
            strain = needed * scarcity
            memory.values[kept + needed] = 1 / (1 + strain * strain * strain)
    for needed in range(NEEDS):
        p.filling[star, needed] = memory.values[kept + needed]


def estimate_spaces(offered: Ints, supply: Ints, p: Prospects) -> None:
    """Set each space's chance, which is better if this round's tiles may pay for it."""
    wilds = WILD_SHARE * tiles_in_sight(p, p.wild, offered, supply)
    for_centre = 0.0
    for colour in range(COLOUR_COUNT):
        own = tiles_in_sight(p, colour, offered, supply)
        tiles = own + wilds * ((own > 0) & (colour != p.wild))
        for_centre = larger(for_centre, tiles * p.centre_takes[colour])
        estimate_star(p, colour, tiles)
    estimate_star(p, CENTRE, for_centre)


def tiles_in_sight(p: Prospects, colour: int, offered: Ints, supply: Ints) -> float:
    """About how many tiles of a colour the player will have in this round."""
    return p.hand[colour] + OFFER_SHARE * offered[colour] + SUPPLY_SHARE * supply[colour]


def estimate_star(p: Prospects, star: int, tiles: float) -> None:
    """Set the chances of one star, on which about so many tiles can be spent in this round."""
    for space in range(SPACES):
        paid_for = larger(tiles - space, 0.0) - larger(tiles - space - 1, 0.0)  # From 0 to 1.
        now = larger(READY * paid_for, COVERS[p.patterns[star], space])
        p.chance[star, space] = now + (1 - now) * p.later[space]
