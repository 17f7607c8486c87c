"""What a board and hand stand to add to a score, for a search that stops between rounds."""

import numpy as np

from gemsim.compiled.bot_settings import BotSettings
from gemsim.compiled.primitives import blank
from gemsim.games.pavilion.bot.gains import unspent_worth
from gemsim.games.pavilion.bot.patterns import COST, COST_TO_COME, POINTS_TO_COME
from gemsim.games.pavilion.bot.prospects import (
    Prospects,
    doubted,
    estimate_star,
    read_player,
    read_table,
)
from gemsim.games.pavilion.bot.terms import Term
from gemsim.games.pavilion.layout import (
    COLOUR_COUNT,
    FEATURE_COUNT,
    FEATURE_KINDS,
    FEATURE_SIZE,
    FULL,
    SPACES,
    STAR_COUNT,
    surrounding,
)
from gemsim.games.pavilion.state import Rules, State

# The (star, space) pairs round each feature. A window's are listed twice, to fill its row.
AROUND = np.array([(surrounding(*divmod(n, FEATURE_KINDS)) * 2)[:4] for n in range(FEATURE_COUNT)])
STARTING = 0.4  # The part of the weight of `token` that starting a round is worth in points.


def outlook(s: State, r: Rules, seat: int, bot: BotSettings) -> float:
    """The prospects that the heuristic weighs, as they stand when a round begins."""
    p = blank(Prospects)
    read_table(s, r, bot, s.round - 1, p)
    read_player(s, seat, p)
    worth = STARTING * p.weights[Term.TOKEN] * (s.starter == seat)
    for star in range(STAR_COUNT):
        estimate_star(p, star, 0.0)
        worth += star_outlook(p, star, p.patterns[star])
    for space in range(SPACES):
        chance = 1.0
        for star in range(STAR_COUNT):
            chance *= p.chance[star, space]
        worth += p.weights[Term.NUMBERS] * r.number_bonus[space] * doubted(p, chance)
    for feature in range(FEATURE_COUNT):
        worth += reward_outlook(p, feature, s.surrounded[seat, feature] == FEATURE_SIZE[feature])
    for colour in range(COLOUR_COUNT):
        worth += p.hand[colour] * unspent_worth(p, colour, Term.KEPT_TILES)
    return float(worth)


def star_outlook(p: Prospects, star: int, pattern: int) -> float:
    """A star's bonus and the runs still to be scored on it, less the tiles that they will cost."""
    w = p.weights
    worth = w[Term.STARS] * p.star_bonus[star] * p.filling[star, COST[FULL ^ pattern]]
    worth += w[Term.RUNS] * POINTS_TO_COME[p.horizon, pattern]
    return float(worth - w[Term.GROUNDWORK] * COST_TO_COME[p.horizon, pattern])


def reward_outlook(p: Prospects, feature: int, paid: bool) -> float:
    """A pillar, statue or window. A reward that is paid already shows in the score or the hand."""
    chance, kind = 1.0, feature % FEATURE_KINDS
    for at in range(FEATURE_SIZE[feature]):
        chance *= p.chance[AROUND[feature, at, 0], AROUND[feature, at, 1]]
    return float(p.reward[kind] * (p.weights[Term.PILLARS + kind] * chance - paid))
