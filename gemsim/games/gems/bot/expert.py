"""How `expert` plays gems: it judges a close call by its next two turns, over the cards to come.

Play-outs would spend most of their time on averaging out the deck. Here the average is taken
exactly for the next turn. For the turn after, one card stands for all that fit an end alike.
"""

import math
from enum import IntEnum
from typing import Annotated, Any

from gemsim.compiled.bot_settings import TIE, Appraisal, BotSettings
from gemsim.compiled.primitives import blank, call_at, copy_of, overwrite
from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, just
from gemsim.compiled.state import MAX_CHOICES, MoveList, next_seat
from gemsim.compiled.streams import below
from gemsim.core.status import NOTHING
from gemsim.games.gems.bot.features import Turn, try_both_ends, try_card, try_move
from gemsim.games.gems.bot.prospects import Odds, Term, reckon_odds, set_times
from gemsim.games.gems.bot.sketch import Sketch, sketch_row, unclaimed_gems
from gemsim.games.gems.deck import MAX_COLOURS
from gemsim.games.gems.lines import BOTTOM_LINE, TOP_LINE
from gemsim.games.gems.rules import (
    Kind,
    Rules,
    Side,
    State,
    decode,
    encode,
    market_place,
    next_starter,
)

KINDS = MAX_COLOURS**2
SIDES = len(Side)
FITS = 4  # A card fits an end in neither line, in one, in the other or in both.
LAST_CHOICE = 2  # Cards in the market.


class Held(IntEnum):
    """The beliefs, in the order of `Strategy.beliefs`."""

    INSTINCT = 0
    CHOICE = 1
    NO_CHOICE = 2
    FIGURINE_WAITS = 3
    SECOND_TURN = 4
    RIVAL_PLANS = 5


class Future(Record):
    """The kinds of card that are still to come, and how things stand in each of the next turns."""

    cards: int
    kinds: int
    card: Annotated[Ints, "i4", (KINDS,)]
    copies: Annotated[Ints, "i4", (KINDS,)]
    has_second_turn: bool
    now: Odds
    first: Odds
    second: Odds
    # By how many standard deviations the card that is taken beats the average, in each turn.
    edges: Annotated[Any, "f8", (2,)]


class Gifts(Record):
    """For each move: what the card that it leaves to a rival gains them in their later turns."""

    worth: Annotated[Any, "f8", (MAX_CHOICES,)]


class Fits(Record):
    """By side and by fit: what the one card that stands for the others is worth."""

    known: Annotated[Grid, "i1", (SIDES, FITS)]
    worth: Annotated[Any, "f8", (SIDES, FITS)]


def choose(view: State, r: Rules, moves: MoveList, bot: BotSettings) -> int:
    """Of the close calls, the best by its features and by the turns to come."""
    appraisal = blank(Appraisal)
    call_at(bot.appraiser, (view, r, moves, bot, appraisal))
    close_calls = 0
    for choice in range(moves.count):
        close_calls += appraisal.allowed[choice]
    looks_ahead = close_calls > 1 and view.deck_size >= view.players
    future, gifts = blank(Future), blank(Gifts).worth
    if looks_ahead:
        foresee(view, r, bot, future)
        weigh_gifts(view, r, bot, moves, appraisal, gifts)
    best, best_value, ties = 0, -math.inf, 0
    for choice in range(moves.count):
        if not appraisal.allowed[choice]:
            continue
        value = appraisal.values[choice]
        if looks_ahead:
            denial = bot.weights[Term.DENIAL] * appraisal.features[choice, Term.DENIAL]
            value = bot.beliefs[Held.INSTINCT] * value + denial - gifts[choice]
            value += worth_of_move(view, r, bot, future, moves.codes[choice])
        if value >= best_value - TIE:
            ties = 1 if value > best_value + TIE else ties + 1
            if below(bot, ties) == 0:
                best, best_value = choice, value
    return best


def weigh_gifts(
    s: State, r: Rules, bot: BotSettings, moves: MoveList, appraisal: Appraisal, gifts: Any
) -> None:
    """Where one of two cards is taken, look as far ahead for the rival who gets the other."""
    cards = EMPTY
    for choice in range(moves.count):
        gifts[choice] = 0.0
        if appraisal.allowed[choice] and not s.collecting:
            cards |= just(market_place(s, decode(moves.codes[choice])[1]))
    if s.market_size != LAST_CHOICE or r.market_extra > 0 or cards != just(LAST_CHOICE) - 1:
        return
    theirs, future, row, turn = copy_of(s), blank(Future), blank(Sketch), blank(Turn)
    theirs.to_move = next_seat(s, s.to_move)
    foresee(theirs, r, bot, future)
    sketch_row(s, r, theirs.to_move, unclaimed_gems(s, r, theirs.to_move), row)
    for place in range(LAST_CHOICE):
        card, planned = s.market[place], -math.inf
        for side in range(SIDES):
            planned = max(
                planned, worth_of_move(theirs, r, bot, future, encode(Kind.TAKE, card, side))
            )
        try_both_ends(row, card, r, future.now, bot, turn)
        gift = bot.beliefs[Held.RIVAL_PLANS] * (planned - turn.worth.value) / (s.players - 1)
        for choice in range(moves.count):
            gifts[choice] += gift * (decode(moves.codes[choice])[1] != card)


def foresee(s: State, r: Rules, bot: BotSettings, future: Future) -> None:
    """Fill `future`. The deck is a guess, so the kinds come in a random order."""
    future.cards, future.kinds = s.deck_size, 0
    places = copy_of(future).card
    for card in range(KINDS):
        places[card] = NOTHING
    for at in range(s.deck_size):
        card = s.deck[at]
        if places[card] == NOTHING:
            places[card] = future.kinds
            future.card[future.kinds], future.copies[future.kinds] = card, 0
            future.kinds += 1
        future.copies[places[card]] += 1

    turns = s.deck_size // s.players
    future.has_second_turn = turns > 1
    reckon_odds(s, r, False, future.now)
    for later, odds in enumerate((future.first, future.second), 1):
        overwrite(odds, future.now)
        set_times(s.deck_size / s.players - later, odds)
    ahead = copy_of(s)
    for turn in range(len(future.edges)):
        ahead.starter = next_starter(ahead, r, (ahead.starter - 1) % s.players)
        choices = s.players + r.market_extra - (s.to_move - ahead.starter) % s.players
        future.edges[turn] = bot.beliefs[Held.NO_CHOICE]
        future.edges[turn] += bot.beliefs[Held.CHOICE] * math.log(choices)


def worth_of_move(s: State, r: Rules, bot: BotSettings, future: Future, move: int) -> float:
    """What the mover's row is worth after this move and their next turns, on average."""
    row, turn, following, fits = blank(Sketch), blank(Turn), blank(Turn), blank(Fits)
    sketch_row(s, r, s.to_move, unclaimed_gems(s, r, s.to_move), row)
    row.matches = s.chain
    try_move(s, row, move, r, future.now, bot, turn)
    forget(fits)
    total = squares = 0.0
    for kind in range(future.kinds):
        card, best = future.card[kind], -math.inf
        for side in range(SIDES):
            worth = lay_card(turn, card, side, r, future.first, bot, following)
            fit = fit_of(turn.row, r.gems[card], side)
            if future.has_second_turn and not fits.known[side, fit]:
                gain = last_turn(following, r, bot, future) - following.worth.value
                fits.known[side, fit] = True
                fits.worth[side, fit] = bot.beliefs[Held.SECOND_TURN] * gain
            best = max(best, worth + fits.worth[side, fit])
        total += future.copies[kind] * best
        squares += future.copies[kind] * best * best
    return expected(future, 0, total, squares)


def last_turn(turn: Turn, r: Rules, bot: BotSettings, future: Future) -> float:
    """What a row is worth after one more turn, on average."""
    following, fits = blank(Turn), blank(Fits)
    forget(fits)
    total = squares = 0.0
    for kind in range(future.kinds):
        card, best = future.card[kind], -math.inf
        for side in range(SIDES):
            fit = fit_of(turn.row, r.gems[card], side)
            if not fits.known[side, fit]:
                fits.known[side, fit] = True
                fits.worth[side, fit] = lay_card(turn, card, side, r, future.second, bot, following)
            best = max(best, fits.worth[side, fit])
        total += future.copies[kind] * best
        squares += future.copies[kind] * best * best
    return expected(future, 1, total, squares)


def forget(fits: Fits) -> None:
    """Start afresh."""
    for side in range(SIDES):
        for fit in range(FITS):
            fits.known[side, fit], fits.worth[side, fit] = False, 0.0


def fit_of(row: Sketch, gems: int, side: int) -> int:
    """In which lines a card's gems equal those at one end of a row."""
    shared = gems & row.cards[row.left if side == Side.LEFT else row.right]
    return int(shared & TOP_LINE != 0) + 2 * int(shared & BOTTOM_LINE != 0)


def lay_card(
    turn: Turn, card: int, side: int, r: Rules, odds: Odds, bot: BotSettings, following: Turn
) -> float:
    """Fill `following` with the turn that lays a card, and return its worth."""
    turn.row.matches, following.worth.value = 0, -math.inf
    try_card(turn.row, card, side, r, odds, bot, following)
    won = following.worth.terms[Term.FIGURINES] - turn.worth.terms[Term.FIGURINES]
    lost = (1 - bot.beliefs[Held.FIGURINE_WAITS]) * bot.weights[Term.FIGURINES] * won
    return float(following.worth.value - lost)


def expected(future: Future, turn: int, total: float, squares: float) -> float:
    """The worth of the card that is taken in a turn, from sums over the cards of the deck."""
    mean = total / future.cards
    spread = math.sqrt(max(0.0, squares / future.cards - mean * mean))
    return float(mean + future.edges[turn] * spread)
