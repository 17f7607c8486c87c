"""The positions that a plan passes through, and the features of a whole position."""

from typing import Annotated, Any

from gemsim.compiled.records import Grid, Ints, Record
from gemsim.compiled.sets import EMPTY, just, size_of
from gemsim.games.spider.bot.ledger import Ledger, Trait, enter
from gemsim.games.spider.bot.piles import (
    FLOOR,
    MAX_POSITIONS,
    UNSEEN,
    Piles,
    end_rank,
    enter_run,
    head_rank,
    lay,
    on_parent,
    read_columns,
)
from gemsim.games.spider.rules import COLUMNS, KING, Rules, State

START = 0  # The position on the table.


class Tree(Record):
    """Positions by number. Counts of moves, turned cards and runs are since START."""

    ledger: Ledger
    piles: Piles
    cards: int  # In the columns at START.
    gaps_block: bool  # Whether a gap would stop the next deal.
    count: int
    tops: Annotated[Grid, "u2", (MAX_POSITIONS, COLUMNS)]  # The pile in each column.
    key: Annotated[Ints, "i8", (MAX_POSITIONS,)]  # A hash, whatever the order of the columns.
    gaps: Annotated[Ints, "u1", (MAX_POSITIONS,)]
    moves: Annotated[Ints, "u2", (MAX_POSITIONS,)]
    turned: Annotated[Ints, "u1", (MAX_POSITIONS,)]
    runs: Annotated[Ints, "u1", (MAX_POSITIONS,)]
    lasting: Annotated[Ints, "u1", (MAX_POSITIONS,)]  # Whether the last move cannot be undone.
    locks: Annotated[Ints, "u1", (MAX_POSITIONS,)]  # See `count_locks`.
    columns_worth: Annotated[Any, "f8", (MAX_POSITIONS,)]
    worth: Annotated[Any, "f8", (MAX_POSITIONS,)]


def plant(tree: Tree, s: State, r: Rules) -> None:
    """Start the tree afresh, with the table as its only position."""
    read_columns(tree.ledger, tree.piles, s, tree.tops[START])
    tree.count, tree.cards = 1, 0
    tree.gaps_block = s.stock_size > 0 and not r.deal_onto_empty
    tree.key[START] = tree.gaps[START] = tree.moves[START] = 0
    tree.turned[START] = tree.runs[START] = tree.lasting[START] = 0
    tree.columns_worth[START] = 0.0
    for column in range(COLUMNS):
        pile = tree.tops[START, column]
        tree.cards += s.height[column]
        tree.key[START] += tree.piles.key[pile]
        tree.gaps[START] += pile == FLOOR
        tree.columns_worth[START] += tree.piles.worth[pile]
    assess(tree, r, START)


def branch(tree: Tree, r: Rules, at: int, count: int, source: int, target: int) -> int:
    """Write the position after a move to the next free place, which it does not yet take up."""
    ledger, piles, new = tree.ledger, tree.piles, tree.count
    giver, taker = tree.tops[at, source], tree.tops[at, target]
    last, left, whole = piles.last[giver], piles.beneath[giver], count == piles.length[giver]
    if not whole:
        left = lay(ledger, piles, left, last + count, piles.length[giver] - count)
    joins = piles.last[taker] == last + count
    made = piles.beneath[taker] if joins else taker
    length = count + joins * piles.length[taker]
    if length < KING:
        made = lay(ledger, piles, made, last, length)

    for column in range(COLUMNS):
        tree.tops[new, column] = tree.tops[at, column]
    tree.tops[new, source], tree.tops[new, target] = left, made
    tree.key[new] = tree.key[at] + (
        piles.key[left] + piles.key[made] - piles.key[giver] - piles.key[taker]
    )
    tree.columns_worth[new] = tree.columns_worth[at] + (
        piles.worth[left] + piles.worth[made] - piles.worth[giver] - piles.worth[taker]
    )
    tree.gaps[new] = tree.gaps[at] + (left == FLOOR) + (made == FLOOR) - (taker == FLOOR)
    tree.moves[new] = tree.moves[at] + 1
    tree.turned[new] = tree.turned[at] + (piles.last[left] == UNSEEN) + (piles.last[made] == UNSEEN)
    tree.runs[new] = tree.runs[at] + (length == KING)
    tree.lasting[new] = (length == KING) | (whole & cannot_return(piles, r, giver))
    return new


def cannot_return(piles: Piles, r: Rules, pile: int) -> bool:
    """Whether the rules would forbid a pile's top run to go back, once it had left."""
    if piles.beneath[pile] == FLOOR:
        return r.kings_only and head_rank(piles, pile) != KING
    return not on_parent(piles, pile)


def assess(tree: Tree, r: Rules, at: int) -> None:
    """Work out a position's `worth` and `locks`."""
    tree.worth[at] = tree.columns_worth[at] + enter_position(tree, r, at)
    tree.locks[at] = count_locks(tree, r, at)


def enter_position(tree: Tree, r: Rules, at: int) -> float:
    """The features that belong to no one column."""
    ledger, turned, runs, moves = tree.ledger, tree.turned[at], tree.runs[at], tree.moves[at]
    # Points for moving are no reason to move: they could be had for ever.
    points = turned * r.reveal_points + runs * r.run_points + moves * min(r.move_points, 0)
    worth = (
        enter(ledger, Trait.POINTS, points)
        + enter(ledger, Trait.TURNED, turned)
        + enter(ledger, Trait.RUNS, runs)
        + enter(ledger, Trait.MOVES, moves)
        + enter(ledger, Trait.GAPS, tree.gaps[at])
        + enter(ledger, Trait.KING_GAPS, tree.gaps[at])
        + enter(ledger, Trait.LANDINGS, count_landings(tree, at))
    )
    for _ in range(runs):  # A removed run keeps the credit for having been built.
        worth += enter_run(ledger, KING)
    return worth


def count_landings(tree: Tree, at: int) -> int:
    """How many of the ranks from Two to King end a column."""
    ranks = EMPTY
    for column in range(COLUMNS):
        ranks |= just(end_rank(tree.piles, tree.tops[at, column]))
    return size_of((ranks % just(KING + 1)) >> 2)


def strands_a_gap(tree: Tree, r: Rules, at: int, new: int) -> bool:
    """Whether a move leaves a gap that blocks the stock, with no King ready to fill it."""
    if not (tree.gaps_block and r.kings_only):
        return False
    return kings_wanted(tree, new) > kings_wanted(tree, at)


def kings_wanted(tree: Tree, at: int) -> int:
    """The gaps that would remain if every King that can move went into one."""
    wanted = tree.gaps[at]
    for column in range(COLUMNS):
        pile = tree.tops[at, column]
        wanted -= (head_rank(tree.piles, pile) == KING) & (tree.piles.beneath[pile] != FLOOR)
    return max(wanted, 0)


def count_locks(tree: Tree, r: Rules, at: int) -> int:
    """How far a plan that ends here is from leaving the stock free to be dealt.

    That takes a card in every column. A plan that turns a card or removes a run is not the last
    before the deal, so it may leave gaps if any card can fill them.
    """
    if not tree.gaps_block:
        return 0
    if tree.cards - KING * tree.runs[at] < COLUMNS:
        return COLUMNS
    can_fill_later = not r.kings_only and tree.turned[at] + tree.runs[at] > 0
    return 0 if can_fill_later else tree.gaps[at]
