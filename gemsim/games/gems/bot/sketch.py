"""A light copy of one player's row, on which bots try out moves. Its cards are sets of gems."""

from typing import Annotated

from gemsim.compiled.records import Ints, Record
from gemsim.compiled.sets import EMPTY
from gemsim.core.status import NOTHING
from gemsim.games.gems.deck import MAX_CARDS
from gemsim.games.gems.lines import in_both_lines, match_colours
from gemsim.games.gems.rules import MATCH, Rules, Side, State

MARGIN = 8  # Places beyond each end, so that looking along a short row needs no check.


class Sketch(Record):
    """A row from place `left` to place `right`, and what its owner has scored in this turn."""

    left: int
    right: int
    pile: int
    may_match: bool
    matches: int
    first_points: float  # For the cards of the turn's first match,
    chain_points: float  # and of its later ones.
    won: int  # The gems whose figurine it has won,
    unclaimed: int  # and those whose figurine it still can.
    cards: Annotated[Ints, "u2", (MARGIN + MAX_CARDS + MARGIN,)]


def unclaimed_gems(s: State, r: Rules, seat: int) -> int:
    """The gems whose figurine a seat can win. The joker's are among them, for it stands for any."""
    colours = EMPTY
    for colour in range(r.colours):
        owner = s.figurine_owner[colour]
        colours |= (owner != seat if r.figurines_move else owner == NOTHING) << colour
    return in_both_lines(colours)


def sketch_row(s: State, r: Rules, seat: int, unclaimed: int, row: Sketch) -> None:
    """Fill `row` with a seat's row, before anything is scored."""
    size = s.row_size[seat]
    for at in range(size):
        row.cards[MARGIN + at] = r.gems[s.rows[seat, at]]
    for at in range(MARGIN):
        row.cards[at] = row.cards[MARGIN + size + at] = EMPTY
    row.left, row.right, row.pile = MARGIN, MARGIN + size - 1, MARGIN + s.pile_at[seat]
    row.may_match, row.matches, row.won, row.unclaimed = False, 0, EMPTY, unclaimed
    row.first_points = row.chain_points = 0.0


def matched(row: Sketch, first: int) -> int:
    """The gems that the three cards from place `first` share."""
    return row.cards[first] & row.cards[first + 1] & row.cards[first + 2]


def lay(row: Sketch, gems: int, side: int) -> None:
    """Put a card at one end."""
    if side == Side.LEFT:
        row.left -= 1
        row.cards[row.left] = gems
        row.may_match = matched(row, row.left) != EMPTY
    else:
        row.right += 1
        row.cards[row.right] = gems
        row.may_match = matched(row, row.right + 1 - MATCH) != EMPTY


def lift(row: Sketch, side: int) -> None:
    """Undo `lay`."""
    if side == Side.LEFT:
        row.cards[row.left] = EMPTY
        row.left += 1
    else:
        row.cards[row.right] = EMPTY
        row.right -= 1


def collect(row: Sketch, r: Rules, first: int, on_top: int) -> None:
    """Put the match that starts at `first` on the pile, close the row, and count the points."""
    won = in_both_lines(match_colours(matched(row, first), r.jokers)) & row.unclaimed
    row.unclaimed &= ~won
    row.won |= won

    new_top, banked = row.cards[first + on_top], MATCH
    if first <= row.pile < first + MATCH:
        row.pile, banked = first, MATCH - 1
    elif row.pile > first:
        row.pile -= MATCH
    for at in range(first, row.right + 1):
        row.cards[at] = row.cards[at + banked]
    row.right -= banked
    row.cards[row.pile] = new_top

    if row.matches == 0:
        row.first_points += banked * r.card_points
    else:
        row.chain_points += banked * r.card_points + r.chain_points
    row.matches += 1
    row.may_match = True
