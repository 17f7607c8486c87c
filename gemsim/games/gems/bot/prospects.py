"""What a row has scored and what it promises, feature by feature."""

import math
from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from gemsim.compiled.bot_settings import BotSettings
from gemsim.compiled.records import Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.compiled.streams import marked
from gemsim.core.chance import GAMMA
from gemsim.core.status import NOTHING
from gemsim.games.gems.bot.sketch import Sketch
from gemsim.games.gems.deck import MAX_COLOURS
from gemsim.games.gems.lines import GEMS, TOP_LINE, as_printed, in_both_lines
from gemsim.games.gems.rules import BYTE, MATCH, Rules, State, bottom_gem, tally, top_gem

LOOKS = 2.5  # About how many cards a player sees before a pair at an end has to be covered.

# The turns that a plan needs to spare to be worth half of its full value.
PAIR_TURNS = 0.4
GEM_TURNS = 2.0
DEEP_TURNS = 7.0

# The share of its worth that a pair keeps under another pair, and under a single card.
UNDER_PAIR = 0.8
UNDER_SINGLE = 0.5
LAYERS = 2  # How many such covers a bot looks under.

CARDS_IN_MATCH = 2.5  # What a match banks, on average.
MATCHES_PER_GEM = 0.15  # The matches to come in a colour, for each of its gems in the deck.
LEAST_KEPT = 0.1  # The least that a figurine which moves is worth, as a share of its points.

NO_GEM = GEMS
NO_JOKER = MAX_COLOURS


def _gems_by_set(joker: int, line: int) -> list[int]:
    jokers = EMPTY if joker == NO_JOKER else in_both_lines(just(joker))
    sets = (as_printed(colours << line * MAX_COLOURS, jokers) for colours in range(TOP_LINE + 1))
    return [first_of(gems | just(NO_GEM)) for gems in sets]


# By the joker's colour, the line and a set of that line's colours: its first gem, or NO_GEM.
GEM_IN = np.array(
    [[_gems_by_set(joker, line) for line in range(2)] for joker in range(NO_JOKER + 1)], np.uint8
)


class Term(IntEnum):
    """The features, in the order of `Strategy.features`."""

    CARDS = 0
    CHAIN_CARDS = 1
    FIGURINES = 2
    END_PAIRS = 3
    PILE_PAIRS = 4
    END_GEMS = 5
    BURIED_PAIRS = 6
    CHAIN_LINKS = 7
    PRIMED_CHAINS = 8
    FIGURINE_PAIRS = 9
    FIGURINE_GEMS = 10
    FIGURINE_LINKS = 11
    PRIMED_FIGURINES = 12
    DENIAL = 13


ROW_TERMS = int(Term.DENIAL)  # The features before it belong to one row.


class Odds(Record):
    """What the cards to come offer. The tables are by gem, and hold 0 for `NO_GEM`."""

    chance: Annotated[Any, "f8", (GEMS + 1,)]  # Of getting the gem in time.
    figurine: Annotated[Any, "f8", (GEMS + 1,)]  # What its colour's figurine is worth.
    hope: Annotated[Any, "f8", (GEMS + 1,)]  # The product of those two.
    joker: int  # Its colour, or NO_JOKER.
    card_points: float
    chain_card_points: float  # For a card of a chain, with its share of the chain's bonus.
    pair_time: float  # From 1 down to 0, as the time for each kind of plan runs out.
    gem_time: float
    deep_time: float
    mark: Annotated[Any, "u8"]  # A hash of the counts that `reckon_odds` went by.


class Worth(Record):
    """A row's features, their weighted sum, and the gems whose figurine it has won."""

    terms: Annotated[Any, "f8", (ROW_TERMS,)]
    value: float
    won: int


def reckon_odds(s: State, r: Rules, with_market: bool, odds: Odds) -> None:
    """Fill `odds` from which cards are in the deck, and perhaps the market, in whatever order."""
    tops, bottoms, on_offer = s.tops, s.bottoms, s.market_size * with_market
    for at in range(on_offer):
        tops += tally(top_gem(s.market[at]))
        bottoms += tally(bottom_gem(s.market[at]))
    cards = s.deck_size + on_offer
    top_jokers = bottom_jokers = 0
    if r.jokers != EMPTY:
        joker = first_of(r.jokers)
        top_jokers, bottom_jokers = count_of(tops, joker), count_of(bottoms, joker)
    unowned = EMPTY
    for colour in range(MAX_COLOURS):
        unowned |= (s.figurine_owner[colour] == NOTHING) << colour
        on_top, below = count_of(tops, colour), count_of(bottoms, colour)
        odds.chance[colour] = chance_in_time(on_top + top_jokers, cards)
        odds.chance[MAX_COLOURS + colour] = chance_in_time(below + bottom_jokers, cards)
        prize = float(r.figurine_points[colour])
        if r.figurines_move:
            prize *= lasting_share(s, r, colour, on_top + below + top_jokers + bottom_jokers)
        odds.figurine[colour] = odds.figurine[MAX_COLOURS + colour] = prize
    odds.chance[NO_GEM] = odds.figurine[NO_GEM] = 0.0
    odds.joker = first_of(r.jokers | just(NO_JOKER))
    if r.jokers != EMPTY:
        reckon_jokers(s, r, odds)
    for gem in range(GEMS + 1):
        odds.hope[gem] = odds.chance[gem] * odds.figurine[gem]
    odds.card_points = r.card_points
    odds.chain_card_points = r.card_points + r.chain_points / CARDS_IN_MATCH
    set_times(cards / s.players, odds)
    odds.mark = marked(marked(marked(GAMMA, tops), bottoms), unowned)


def set_times(turns: float, odds: Odds) -> None:
    """Set what is left of each kind of plan, for a player who has so many turns to come."""
    odds.pair_time = time_for(turns, PAIR_TURNS)
    odds.gem_time = time_for(turns - 1, GEM_TURNS)
    odds.deep_time = time_for(turns - 1, DEEP_TURNS)


def count_of(counts: int, colour: int) -> int:
    """One colour's byte."""
    return counts >> BYTE * colour & 255


def lasting_share(s: State, r: Rules, colour: int, gems_to_come: int) -> float:
    """What taking a figurine that moves is worth, for each of its points.

    It counts only if no later match is made in its colour. Its holder's loss is a gain as well.
    """
    kept = LEAST_KEPT + (1 - LEAST_KEPT) * math.exp(-MATCHES_PER_GEM * gems_to_come)
    if s.figurine_owner[colour] == NOTHING:
        return kept
    return kept * s.players / (s.players - 1)


def reckon_jokers(s: State, r: Rules, odds: Odds) -> None:
    """Any card suits jokers, and they are worth the average figurine that is still to be had."""
    joker, prizes = first_of(r.jokers), 0.0
    for colour in range(r.colours):
        if colour != joker and (r.figurines_move or s.figurine_owner[colour] == NOTHING):
            prizes += odds.figurine[colour]
    odds.chance[joker] = odds.chance[MAX_COLOURS + joker] = 1.0
    odds.figurine[joker] = odds.figurine[MAX_COLOURS + joker] = prizes / r.colours


def chance_in_time(wanted: int, cards: int) -> float:
    """Roughly the chance of getting one of the `wanted` among so many cards, in a few looks."""
    return LOOKS * wanted / (LOOKS * wanted + max(cards, 1) - wanted)


def time_for(turns: float, half: float) -> float:
    """How much of a plan's worth is left with so many turns to spare."""
    spare = max(turns, 0.0)
    return spare / (spare + half)


def each_line(odds: Odds, gems: int) -> tuple[int, int]:
    """The top and the bottom gem of a set with at most one of each. Either may be `NO_GEM`."""
    return GEM_IN[odds.joker, 0, gems & TOP_LINE], GEM_IN[odds.joker, 1, gems >> MAX_COLOURS]


def chance_of(odds: Odds, gems: int) -> float:
    """The chance of getting either of up to two gems, one in each line."""
    top, bottom = each_line(odds, gems)
    return float(odds.chance[top] + odds.chance[bottom] * (1 - odds.chance[top]))


def figurine_hope(odds: Odds, gems: int) -> float:
    """The figurine points of up to two gems, each times the chance of getting the gem."""
    top, bottom = each_line(odds, gems)
    return float(odds.hope[top] + odds.hope[bottom])


def figurine_prize(odds: Odds, gems: int) -> float:
    """The figurine points of up to two gems, one in each line."""
    top, bottom = each_line(odds, gems)
    return float(odds.figurine[top] + odds.figurine[bottom])


def shared(row: Sketch, place: int, step: int) -> int:
    """The gems that a card shares with the one `step` places on."""
    return row.cards[place] & row.cards[place + step]


def appraise_row(row: Sketch, odds: Odds, bot: BotSettings, worth: Worth) -> None:
    """Fill `worth` for a row that has no match."""
    for term in range(ROW_TERMS):
        worth.terms[term] = 0.0
    worth.terms[Term.CARDS] = row.first_points
    worth.terms[Term.CHAIN_CARDS] = row.chain_points
    unsought = add_figurines(row, odds, worth) if row.won | row.unclaimed != EMPTY else EMPTY
    add_side(row, row.left, 1, unsought, odds, worth)
    add_side(row, row.right, -1, unsought, odds, worth)
    add_link(shared(row, row.pile - 1, 2), unsought, odds, worth)

    value = 0.0
    for term in range(ROW_TERMS):
        value += bot.weights[term] * worth.terms[term]
    worth.value, worth.won = value, row.won


def add_figurines(row: Sketch, odds: Odds, worth: Worth) -> int:
    """Count the figurines won, and those in the ends' colours. Returns the gems of the others."""
    colours = row.won & TOP_LINE
    while colours != EMPTY:
        worth.terms[Term.FIGURINES] += odds.figurine[first_of(colours)]
        colours = rest_of(colours)

    # A figurine is won only once, so a pair at an end makes other plans for its colour idle.
    left_pair, right_pair = shared(row, row.left, 1), shared(row, row.right, -1)
    beyond_left = row.unclaimed & ~in_both_lines(left_pair)
    unsought = beyond_left & ~in_both_lines(right_pair)
    left_hope = figurine_hope(odds, left_pair & row.unclaimed)
    right_hope = figurine_hope(odds, right_pair & beyond_left)
    worth.terms[Term.FIGURINE_PAIRS] = (left_hope + right_hope) * odds.pair_time
    left_gems = row.cards[row.left] & unsought
    right_gems = row.cards[row.right] & unsought & ~left_gems
    hope = figurine_hope(odds, left_gems) + figurine_hope(odds, right_gems)
    worth.terms[Term.FIGURINE_GEMS] = hope * odds.gem_time
    return unsought


def add_side(row: Sketch, end: int, inward: int, unsought: int, odds: Odds, worth: Worth) -> None:
    """Count the plans on one side of the pile. `inward` is the step from its end to the pile."""
    length = (row.pile - end) * inward
    pair = shared(row, end, inward)
    chance = chance_of(odds, pair) * odds.pair_time
    uses_pile = length < MATCH - 1
    worth.terms[Term.END_PAIRS] += (not uses_pile) * chance * odds.card_points
    worth.terms[Term.PILE_PAIRS] += uses_pile * chance * odds.card_points
    loose = chance_of(odds, row.cards[end] & ~pair)
    worth.terms[Term.END_GEMS] += loose * odds.gem_time * odds.card_points

    # The links that outlast the match at this end, and that one of its cards would complete.
    near_link = shared(row, row.pile - inward, -inward)
    links = shared(row, row.pile + inward, inward)
    links |= shared(row, row.pile - 1, 2) * (length >= MATCH) | near_link * (length > MATCH)
    from_end, from_next = row.cards[end] & links, row.cards[end + inward] & links
    primed = from_end if from_end != EMPTY else from_next
    worth.terms[Term.PRIMED_CHAINS] += (primed != EMPTY) * chance * odds.chain_card_points
    if unsought != EMPTY:
        worth.terms[Term.PRIMED_FIGURINES] += chance * figurine_prize(odds, primed & unsought)

    add_link(near_link * (length >= MATCH), unsought, odds, worth)
    add_buried(row, end, inward, odds, worth)


def add_link(link: int, unsought: int, odds: Odds, worth: Worth) -> None:
    """Count two cards beside the pile that a new top card with one of these gems would match."""
    worth.terms[Term.CHAIN_LINKS] += chance_of(odds, link) * odds.deep_time * odds.chain_card_points
    if unsought != EMPTY:
        worth.terms[Term.FIGURINE_LINKS] += figurine_hope(odds, link & unsought) * odds.deep_time


def add_buried(row: Sketch, end: int, inward: int, odds: Odds, worth: Worth) -> None:
    """Count the pairs that come to light as one end is matched away, layer by layer."""
    length = (row.pile - end) * inward
    pair, depth, reach = shared(row, end, inward), 0, odds.deep_time
    for _ in range(LAYERS):
        depth += 1 + (pair != EMPTY)
        reach *= UNDER_SINGLE + (UNDER_PAIR - UNDER_SINGLE) * (pair != EMPTY)
        pair = shared(row, end + depth * inward, inward) * (depth + 1 < length)
        worth.terms[Term.BURIED_PAIRS] += reach * chance_of(odds, pair) * odds.card_points
