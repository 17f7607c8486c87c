"""How bots judge a move in gems: by the row that it leads to, and the cards that it leaves."""

import math
from typing import Annotated, Any

import numpy as np

from gemsim.compiled.bot_settings import NORMAL, SLOTS, Appraisal, BotSettings
from gemsim.compiled.primitives import blank, copy_of, overwrite
from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.compiled.state import MoveList, next_seat
from gemsim.compiled.streams import marked
from gemsim.core.status import NOTHING
from gemsim.games.gems.bot.prospects import (
    ROW_TERMS,
    Odds,
    Term,
    Worth,
    appraise_row,
    reckon_odds,
)
from gemsim.games.gems.bot.sketch import (
    Sketch,
    collect,
    lay,
    lift,
    matched,
    sketch_row,
    unclaimed_gems,
)
from gemsim.games.gems.options import MAX_PLAYERS
from gemsim.games.gems.rules import (
    BYTE,
    MATCH,
    MAX_MARKET,
    Rules,
    Side,
    State,
    decode,
    market_place,
    next_starter,
)

# Chains branch exponentially in decks of few colours. Past this many collects, the first is played.
CHAIN_BUDGET = 200

# A close call is within the points of so many cards, plus this share of the dearest open figurine.
CLOSE_IN_CARDS = 1.4
CLOSE_IN_FIGURINES = 0.15

# New cards join those that stay in the market. So one that stays counts only for what it gains
# beyond the points of a card, and then only by this share.
NEXT_ROUND = 0.5

CARDS_IN_WORD = 8


class Replies(Record):
    """What each rival would make of each market card, by seat and place, worked out on demand."""

    unclaimed: Annotated[Ints, "i4", (MAX_PLAYERS,)]  # By each seat, as things stand.
    marks: Annotated[Any, "u8", (MAX_PLAYERS,)]  # As `mark_of_row` gives them.
    values: Annotated[Any, "f8", (MAX_PLAYERS, MAX_MARKET)]
    # The gems whose figurine others have won first in this round, or NOTHING until known,
    won_before: Annotated[Grid, "i4", (MAX_PLAYERS, MAX_MARKET)]
    won: Annotated[Grid, "i4", (MAX_PLAYERS, MAX_MARKET)]  # and those that the reply wins.


class Turn(Record):
    """The best turn so far. The `row` that it leaves is kept only for looking further."""

    worth: Worth
    row: Sketch


def measure(view: State, r: Rules, moves: MoveList, bot: BotSettings, out: Appraisal) -> None:
    """The features of the best way to finish the turn after each move."""
    odds, row, best = blank(Odds), blank(Sketch), blank(Turn)
    reckon_odds(view, r, False, odds)
    replies = blank(Replies)
    seat = view.to_move
    for _ in range(rivals_to_come(view)):
        seat = next_seat(view, seat)
        replies.unclaimed[seat] = unclaimed_gems(view, r, seat)
        replies.marks[seat] = mark_of_row(view, seat, odds)
        for place in range(MAX_MARKET):
            replies.won_before[seat, place] = NOTHING
    sketch_row(view, r, view.to_move, unclaimed_gems(view, r, view.to_move), row)
    row.matches = view.chain

    least_denied = math.inf
    for choice in range(moves.count):
        try_move(view, row, moves.codes[choice], r, odds, bot, best)
        market = just(view.market_size) - 1
        if not view.collecting:
            market &= ~just(market_place(view, decode(moves.codes[choice])[1]))
        for term in range(ROW_TERMS):
            out.features[choice, term] = best.worth.terms[term]
        given = rest_of_round(view, market, best, r, odds, bot, replies)
        out.features[choice, Term.DENIAL] = -given / (view.players - 1)
        least_denied = min(least_denied, out.features[choice, Term.DENIAL])
    for choice in range(moves.count):
        out.features[choice, Term.DENIAL] -= least_denied
    if bot.effort > NORMAL:
        keep_close_calls(row.unclaimed, r, odds, moves, bot, out)


def keep_close_calls(
    unclaimed: int, r: Rules, odds: Odds, moves: MoveList, bot: BotSettings, out: Appraisal
) -> None:
    """Spare a search the moves so far behind the best that play-outs would hardly ever pick one."""
    figurine = 0.0
    for colour in range(r.colours):
        if unclaimed & just(colour):
            figurine = max(figurine, abs(odds.figurine[colour] * bot.weights[Term.FIGURINES]))
    best = -math.inf
    for choice in range(moves.count):
        best = max(best, total_of(out, choice, bot))
    bar = best - CLOSE_IN_CARDS * abs(r.card_points) - CLOSE_IN_FIGURINES * figurine
    for choice in range(moves.count):
        out.allowed[choice] = total_of(out, choice, bot) >= bar


def total_of(out: Appraisal, choice: int, bot: BotSettings) -> float:
    """The weighted sum of a move's features."""
    total = 0.0
    for term in range(bot.feature_count):
        total += bot.weights[term] * out.features[choice, term]
    return total


def try_move(
    s: State, row: Sketch, move: int, r: Rules, odds: Odds, bot: BotSettings, best: Turn
) -> None:
    """Fill `best` with the best turn that goes on with this move."""
    _, subject, option = decode(move)
    best.worth.value = -math.inf
    if s.collecting:
        after = copy_of(row)
        collect(after, r, row.left + subject, option)
        finish_turn(after, r, odds, bot, best, CHAIN_BUDGET)
    else:
        try_card(row, subject, option, r, odds, bot, best)


def try_card(
    row: Sketch, card: int, side: int, r: Rules, odds: Odds, bot: BotSettings, best: Turn
) -> None:
    """Raise `best` to the best turn that starts by laying this card."""
    lay(row, r.gems[card], side)
    finish_turn(row, r, odds, bot, best, CHAIN_BUDGET)
    lift(row, side)


def finish_turn(
    row: Sketch, r: Rules, odds: Odds, bot: BotSettings, best: Turn, budget: int
) -> int:
    """Raise `best` to the best way of collecting the row's matches. Returns the unspent budget."""
    finished = True
    if row.may_match:
        for first in range(row.left, row.right + 2 - MATCH):
            if matched(row, first) == EMPTY:
                continue
            for on_top in range(MATCH):
                if finished or budget > 0:
                    after = copy_of(row)
                    collect(after, r, first, on_top)
                    budget = finish_turn(after, r, odds, bot, best, budget - 1)
                    finished = False
    if finished:
        worth = blank(Worth)
        appraise_row(row, odds, bot, worth)
        if worth.value > best.worth.value:
            overwrite(best.worth, worth)
            if r.market_extra > 0 or bot.effort > NORMAL:
                overwrite(best.row, row)
    return budget


def try_both_ends(
    row: Sketch, card: int, r: Rules, odds: Odds, bot: BotSettings, best: Turn
) -> None:
    """Fill `best` with the best turn that lays this card."""
    best.worth.value = -math.inf
    try_card(row, card, Side.LEFT, r, odds, bot, best)
    try_card(row, card, Side.RIGHT, r, odds, bot, best)


def rivals_to_come(s: State) -> int:
    """How many players have their turn in this round after the mover."""
    return s.players - (s.taken if s.collecting else s.taken + 1)


def rest_of_round(
    s: State, market: int, own: Turn, r: Rules, odds: Odds, bot: BotSettings, replies: Replies
) -> float:
    """The total worth of the rivals' turns, if each takes the best of the `market` places left."""
    total, seat, won = 0.0, s.to_move, own.worth.won
    for _ in range(rivals_to_come(s)):
        if market == EMPTY:
            break
        seat = next_seat(s, seat)
        taken, places = first_of(market), market
        while places != EMPTY:
            place = first_of(places)
            places = rest_of(places)
            if replies.won_before[seat, place] != won:
                work_out_reply(s, seat, place, won, r, odds, bot, replies)
            if replies.values[seat, place] > replies.values[seat, taken]:
                taken = place
        total += replies.values[seat, taken]
        won |= replies.won[seat, taken]
        market &= ~just(taken)
    if r.market_extra > 0:
        total += NEXT_ROUND * next_round(s, market, next_starter(s, r, seat), own, r, odds, bot)
    return total


def work_out_reply(
    s: State,
    seat: int,
    place: int,
    won: int,
    r: Rules,
    odds: Odds,
    bot: BotSettings,
    replies: Replies,
) -> None:
    """Note a rival's best turn with one market card, supposing that they think as this bot does."""
    card, memory, unclaimed = s.market[place], bot.memory, replies.unclaimed[seat]
    unclaimed = unclaimed | won if r.figurines_move else unclaimed & ~won
    mark = marked(replies.marks[seat], unclaimed << BYTE | card)
    slot = int(mark % np.uint64(SLOTS))
    if memory.marks[slot] != mark:  # An earlier player of this round has mostly asked the same.
        row, best = blank(Sketch), blank(Turn)
        sketch_row(s, r, seat, unclaimed, row)
        try_both_ends(row, card, r, odds, bot, best)
        memory.marks[slot], memory.values[slot] = mark, best.worth.value
        memory.details[slot] = best.worth.won
    replies.values[seat, place] = memory.values[slot]
    replies.won_before[seat, place] = won
    replies.won[seat, place] = memory.details[slot]


def mark_of_row(s: State, seat: int, odds: Odds) -> Any:
    """A hash of a seat's row and of the odds."""
    mark, cards = marked(odds.mark, s.pile_at[seat] << 2 * BYTE | s.row_size[seat]), 0
    for at in range(s.row_size[seat]):
        cards = cards << BYTE | s.rows[seat, at]
        if at % CARDS_IN_WORD == CARDS_IN_WORD - 1:
            mark, cards = marked(mark, cards), 0
    return marked(mark, cards)


def next_round(
    s: State, market: int, seat: int, own: Turn, r: Rules, odds: Odds, bot: BotSettings
) -> float:
    """What rivals gain from the cards that stay in the market, less the mover's gain over each."""
    row, idle, best, total = blank(Sketch), blank(Worth), blank(Turn), 0.0
    for _ in range(s.players):
        if market == EMPTY:
            break
        if seat == s.to_move:
            overwrite(row, own.row)
            row.matches = 0
        else:
            sketch_row(s, r, seat, unclaimed_gems(s, r, seat), row)
        appraise_row(row, odds, bot, idle)
        gain, taken, usual = 0.0, EMPTY, idle.value + abs(r.card_points)
        for place in range(s.market_size):
            if market & just(place):
                try_both_ends(row, s.market[place], r, odds, bot, best)
                if best.worth.value - usual > gain:
                    gain, taken = best.worth.value - usual, just(place)
        total += gain * (1 - s.players) if seat == s.to_move else gain
        market &= ~taken
        seat = next_seat(s, seat)
    return total


def outlook(s: State, r: Rules, seat: int, bot: BotSettings) -> float:
    """What a seat's row promises at the start of a round, whatever has been dealt to the market."""
    odds, row, worth = blank(Odds), blank(Sketch), blank(Worth)
    reckon_odds(s, r, True, odds)
    sketch_row(s, r, seat, unclaimed_gems(s, r, seat), row)
    appraise_row(row, odds, bot, worth)
    return worth.value
