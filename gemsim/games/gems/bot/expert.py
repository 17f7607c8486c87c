"""How `expert` plays gems: it judges a close call by its next turn, with every card of the deck."""

import math
from enum import IntEnum
from typing import Annotated

from gemsim.compiled.bot_settings import Appraisal, BotSettings
from gemsim.compiled.primitives import blank, call_at, copy_of
from gemsim.compiled.records import Ints, Record
from gemsim.compiled.state import MoveList
from gemsim.compiled.streams import below
from gemsim.games.gems.bot.features import Turn, try_both_ends, try_move
from gemsim.games.gems.bot.prospects import Odds, Term, reckon_odds, set_times
from gemsim.games.gems.bot.sketch import Sketch, sketch_row, unclaimed_gems
from gemsim.games.gems.deck import MAX_COLOURS
from gemsim.games.gems.rules import Rules, State, next_starter

KINDS = MAX_COLOURS**2
TIE = 1e-9


class Held(IntEnum):
    """The beliefs, in the order of `Strategy.beliefs`."""

    INSTINCT = 0
    CHOICE = 1
    NO_CHOICE = 2
    FIGURINE_WAITS = 3


class Deck(Record):
    """How many cards of each kind are still to come."""

    counts: Annotated[Ints, "i4", (KINDS,)]


def choose(view: State, r: Rules, moves: MoveList, bot: BotSettings) -> int:
    """Of the moves that are close to the best, the best by its features and by the next turn."""
    appraisal = blank(Appraisal)
    call_at(bot.appraiser, (view, r, moves, bot, appraisal))
    close_calls = 0
    for choice in range(moves.count):
        close_calls += appraisal.allowed[choice]
    looks_ahead = close_calls > 1 and view.deck_size >= view.players
    best, best_value, ties = 0, -math.inf, 0
    for choice in range(moves.count):
        if not appraisal.allowed[choice]:
            continue
        value = appraisal.values[choice]
        if looks_ahead:
            denial = bot.weights[Term.DENIAL] * appraisal.features[choice, Term.DENIAL]
            value = bot.beliefs[Held.INSTINCT] * value + denial
            value += two_turns(view, r, bot, moves.codes[choice])
        if value >= best_value - TIE:
            ties = 1 if value > best_value + TIE else ties + 1
            if below(bot, ties) == 0:
                best, best_value = choice, value
    return best


def two_turns(s: State, r: Rules, bot: BotSettings, move: int) -> float:
    """What the mover's row is worth after this move and their next turn, on average."""
    odds, row, turn, following = blank(Odds), blank(Sketch), blank(Turn), blank(Turn)
    reckon_odds(s, r, False, odds)
    sketch_row(s, r, s.to_move, unclaimed_gems(s, r, s.to_move), row)
    row.matches = s.chain
    try_move(s, row, move, r, odds, bot, turn)
    turn.row.matches = 0
    set_times(s.deck_size / s.players - 1, odds)
    won_now = turn.worth.terms[Term.FIGURINES]

    counts = blank(Deck).counts
    for kind in range(KINDS):
        counts[kind] = 0
    for at in range(s.deck_size):
        counts[s.deck[at]] += 1
    total = squares = 0.0
    later = copy_of(odds)
    set_times(s.deck_size / s.players - 2, later)
    luck, third, own = copy_of(bot), blank(Turn), copy_of(bot)
    for kind in range(KINDS):
        if counts[kind] > 0:
            try_both_ends(turn.row, kind, r, odds, bot, following)
            won_later = following.worth.terms[Term.FIGURINES] - won_now
            lost = (1 - bot.beliefs[Held.FIGURINE_WAITS]) * bot.weights[Term.FIGURINES] * won_later
            worth = following.worth.value - lost
            if bot.horizon_rounds > 0 and s.deck_size >= 2 * s.players:
                following.row.matches = 0
                luck.stream = s.stream + kind * 7919
                more = 0.0
                for _ in range(bot.horizon_rounds):
                    try_both_ends(
                        following.row, s.deck[below(luck, s.deck_size)], r, later, bot, third
                    )
                    more += third.worth.value - following.worth.value
                worth += bot.trust * more / bot.horizon_rounds
            total += counts[kind] * worth
            squares += counts[kind] * worth * worth
    mean = total / s.deck_size
    spread = math.sqrt(max(0.0, squares / s.deck_size - mean * mean))
    edge = bot.beliefs[Held.NO_CHOICE] + bot.beliefs[Held.CHOICE] * math.log(next_choice(s, r))
    return float(mean + edge * spread)


def next_choice(s: State, r: Rules) -> int:
    """How many cards the mover will have to choose from in the next round."""
    still_to_take = s.players - (s.taken if s.collecting else s.taken + 1)
    starter = next_starter(s, r, (s.to_move + still_to_take) % s.players)
    return s.players + r.market_extra - (s.to_move - starter) % s.players
