"""How `expert` plays pavilion: it plays the draft out, and judges the hands that this leaves.

That is nearly all that `search` gains here. The placing, which takes most of a play-out's time, is
reckoned in one step.
"""

import math

from gemsim.compiled.bot_settings import TIE, Appraisal, BotSettings
from gemsim.compiled.primitives import blank, call_at, copy_of
from gemsim.compiled.state import Log, MoveList
from gemsim.compiled.streams import below
from gemsim.core.status import NOTHING
from gemsim.games.pavilion.bot.hands import Hand, Prices, list_prices
from gemsim.games.pavilion.bot.results import result_of
from gemsim.games.pavilion.bot.terms import BELIEFS, TERMS, Held
from gemsim.games.pavilion.rules import (
    legal,
    offer_takes,
    pick_bonus,
    place_tile,
    score_board,
    take,
)
from gemsim.games.pavilion.state import COUNTS, Kind, Phase, Rules, State, decode, wild_colour

TIE_BREAK = 1e-3  # Features that count so little only choose among equal results.


def choose(view: State, r: Rules, moves: MoveList, bot: BotSettings) -> int:
    """Of the moves with the best features, the best by those and by what comes of it."""
    appraisal = blank(Appraisal)
    call_at(bot.appraiser, (view, r, moves, bot, appraisal))
    best = next_best(appraisal, moves, bot, -math.inf)
    if view.phase == Phase.DISCARD:
        return best
    is_draft = view.phase == Phase.DRAFT
    bar = appraisal.values[best] - bot.beliefs[Held.CLOSE_CALL] if is_draft else -math.inf
    choice, following = best, next_best(appraisal, moves, bot, bar)
    if following == NOTHING:
        return best
    best_worth = -math.inf
    for _ in range(bot.candidates):
        move = moves.codes[choice]
        worth = after_take(view, r, bot, move) if is_draft else after_placing(view, r, bot, move)
        worth += instinct(view, r, bot) * appraisal.values[choice]
        if worth > best_worth + TIE:
            best, best_worth = choice, worth
        if following == NOTHING:
            break
        choice, following = following, next_best(appraisal, moves, bot, bar)
    return best


def instinct(s: State, r: Rules, bot: BotSettings) -> float:
    """How much a move's features count, beside what comes of it."""
    if s.phase == Phase.DRAFT:
        return float(bot.beliefs[Held.INSTINCT if s.round < r.rounds else Held.LAST_INSTINCT])
    if r.tile_rewards and s.round == r.rounds:  # The result is exact.
        return TIE_BREAK
    is_pick = s.phase == Phase.BONUS
    return float(bot.beliefs[Held.PICKING_INSTINCT if is_pick else Held.PLACING_INSTINCT])


def next_best(appraisal: Appraisal, moves: MoveList, bot: BotSettings, bar: float) -> int:
    """Strike off the best allowed move that reaches `bar`, or return NOTHING. Ties are random."""
    best, best_value, ties = NOTHING, bar, 0
    for choice in range(moves.count):
        value = appraisal.values[choice]
        if appraisal.allowed[choice] and value >= best_value - TIE:
            ties = 1 if value > best_value + TIE else ties + 1
            if ties == 1 or below(bot, ties) == 0:
                best, best_value = choice, value
    if best != NOTHING:
        appraisal.allowed[best] = False
    return best


def after_take(view: State, r: Rules, bot: BotSettings, move: int) -> float:
    """The mover's lead over the average rival, if the heuristic plays the rest of the draft."""
    s, rival = copy_of(view), copy_of(bot)
    log, moves, appraisal = blank(Log), blank(MoveList), blank(Appraisal)
    for term in range(TERMS):
        rival.weights[term] = bot.usual_weights[term]
    for belief in range(BELIEFS):
        rival.beliefs[belief] = bot.usual_beliefs[belief]
    while True:
        _, colour, place, _, _ = decode(move)
        log.count = moves.count = 0
        take(s, r, colour, place, log)
        if s.phase != Phase.DRAFT:
            break
        offer_takes(s, wild_colour(s, r), moves)
        move = moves.codes[0]
        if moves.count > 1:
            player = bot if s.to_move == view.to_move else rival
            call_at(bot.appraiser, (s, r, moves, player, appraisal))
            move = moves.codes[next_best(appraisal, moves, bot, -math.inf)]
    lead = 0.0
    for seat in range(s.players):
        worth = standing(s, r, seat, bot)
        if seat == s.starter and s.round < r.rounds:
            worth += bot.beliefs[Held.STARTING]
        lead += worth if seat == view.to_move else -worth / (s.players - 1)
    return lead


def after_placing(view: State, r: Rules, bot: BotSettings, move: int) -> float:
    """How the mover stands after a placement or the pick of a bonus tile."""
    s = copy_of(view)
    place_or_pick(s, r, move)
    return standing(s, r, view.to_move, bot)


def place_or_pick(s: State, r: Rules, move: int) -> None:
    """Make such a move, and let the same player go on."""
    kind, colour, star, space, wilds = decode(move)
    log = blank(Log)
    log.count = 0
    if kind == Kind.PLACE:
        place_tile(s, r, colour, star, space, wilds, log)
    else:
        pick_bonus(s, r, colour, log)
    s.phase = Phase.BONUS if s.owed > 0 else Phase.PLACE


def final_score(s: State, r: Rules, bot: BotSettings) -> float:
    """Play the mover's last tiles out. One step cannot reckon a chain of bonus tiles exactly."""
    log, moves, appraisal = blank(Log), blank(MoveList), blank(Appraisal)
    while True:
        log.count = moves.count = 0
        legal(s, r, moves)
        call_at(bot.appraiser, (s, r, moves, bot, appraisal))
        move = moves.codes[next_best(appraisal, moves, bot, -math.inf)]
        if decode(move)[0] == Kind.PASS:
            score_board(s, r, s.to_move, log)
            return float(s.scores[s.to_move])
        place_or_pick(s, r, move)


def standing(s: State, r: Rules, seat: int, bot: BotSettings) -> float:
    """A seat's score once the draft is over, with all that its hand comes to."""
    if r.tile_rewards and s.round == r.rounds:
        alone = copy_of(s)
        alone.to_move = seat
        return final_score(alone, r, bot)
    prices, hand = blank(Prices), blank(Hand)
    list_prices(s, r, seat, bot, prices)
    for colour in range(COUNTS):
        hand.tiles[colour] = s.hands[seat, colour]
    return s.scores[seat] + result_of(prices, r, hand, s.owed)
