"""Looking for the best sequence of moves over the face-up cards, most promising position first."""

from typing import Annotated

from gemsim.compiled.primitives import blank
from gemsim.compiled.records import Ints, Record
from gemsim.compiled.sets import EMPTY, first_of, just, rest_of
from gemsim.games.spider.bot.piles import FLOOR, MAX_POSITIONS, UNSEEN, end_rank, head_rank
from gemsim.games.spider.bot.positions import START, Tree, assess, branch, plant, strands_a_gap
from gemsim.games.spider.rules import (
    COLUMNS,
    GAP,
    KING,
    SOURCES_AT_ONCE,
    Kind,
    Rules,
    State,
    decode,
    encode,
)

MAX_BRANCHES = COLUMNS * (COLUMNS + 1)  # Each column to each other, and two ways into a gap.
ALL_COLUMNS = just(COLUMNS) - 1
SLOTS = 4096  # A power of two.


class Plan(Record):
    """A tree, and the state of the search through it.

    An opening is a position one move from START. They are numbered from 1 to `openings`.
    """

    tree: Tree
    best: int  # The position in which the best sequence ends.
    openings: int
    codes: Annotated[Ints, "i4", (MAX_BRANCHES + 1,)]  # The move that makes each opening.
    endings: Annotated[Ints, "u2", (MAX_BRANCHES + 1,)]  # The best position that follows each.
    opening: Annotated[Ints, "u1", (MAX_POSITIONS,)]  # The one that each position follows.
    peak: Annotated[Ints, "u2", (MAX_POSITIONS,)]  # The best position on the way to each.
    focus: Annotated[Ints, "u2", (MAX_POSITIONS,)]  # See `set_focus`.
    waiting: int
    queue: Annotated[Ints, "u2", (MAX_POSITIONS,)]  # A heap of positions yet to be explored.
    known: Annotated[Ints, "u2", (SLOTS,)]  # The latest position with each remainder of `key`.


class Branches(Record):
    """The moves worth trying in one position."""

    focus: int  # Each must use one of this set of columns.
    count: int
    codes: Annotated[Ints, "i4", (MAX_BRANCHES + 1,)]
    up_to: Annotated[Ints, "i4", (UNSEEN + 1,)]  # Columns that end in each rank or a lower one.


def explore(plan: Plan, s: State, r: Rules, budget: int) -> None:
    """Try the moves of up to `budget` positions. The result depends only on what is face up."""
    tree, branches = plan.tree, blank(Branches)
    plant(tree, s, r)
    for slot in range(SLOTS):
        plan.known[slot] = START
    plan.best = plan.opening[START] = plan.endings[START] = START
    plan.peak[START], plan.focus[START] = START, ALL_COLUMNS
    plan.openings = plan.waiting = 0
    at = START
    for _ in range(budget):
        branches.focus = plan.focus[at]
        list_branches(tree, r, at, branches)
        for choice in range(branches.count):
            try_move(plan, r, at, branches.codes[choice])
        if plan.waiting == 0 or tree.count + MAX_BRANCHES > MAX_POSITIONS:
            return
        at = take_best(plan)


def list_branches(tree: Tree, r: Rules, at: int, branches: Branches) -> None:
    """The legal moves, less those that split a run for nothing or differ only in the gap used."""
    piles, up_to = tree.piles, branches.up_to
    for rank in range(UNSEEN + 1):
        up_to[rank] = EMPTY
    for column in range(COLUMNS):
        up_to[end_rank(piles, tree.tops[at, column])] |= just(column)
    for rank in range(UNSEEN):
        up_to[rank + 1] |= up_to[rank]
    branches.count = 0
    for half in range(0, COLUMNS, SOURCES_AT_ONCE):
        pairs = EMPTY
        for offset in range(SOURCES_AT_ONCE):
            pile = tree.tops[at, half + offset]
            lowest = end_rank(piles, pile)
            pairs |= (up_to[lowest + piles.length[pile]] & ~up_to[lowest]) << offset * COLUMNS
        while pairs != EMPTY:
            pair, pairs = first_of(pairs), rest_of(pairs)
            source, target = half + pair // COLUMNS, pair % COLUMNS
            giver, taker = tree.tops[at, source], tree.tops[at, target]
            count = end_rank(piles, taker) - end_rank(piles, giver)
            lengthens = (piles.last[taker] == piles.last[giver] + count) & (
                piles.length[taker] + count > piles.length[giver]
            )
            add_if(branches, count, source, target, lengthens | (count == piles.length[giver]))
    if up_to[GAP] != EMPTY:
        gaps = up_to[GAP] & branches.focus or up_to[GAP]
        list_fillings(tree, r, at, first_of(gaps), branches)


def list_fillings(tree: Tree, r: Rules, at: int, gap: int, branches: Branches) -> None:
    """Whole runs may go into a gap, and single cards if it must be filled before a deal."""
    piles = tree.piles
    may_split = tree.gaps_block and not r.kings_only
    for source in range(COLUMNS):
        pile = tree.tops[at, source]
        fits = (not r.kings_only) | (head_rank(piles, pile) == KING)
        add_if(branches, piles.length[pile], source, gap, fits & (piles.beneath[pile] != FLOOR))
        add_if(branches, 1, source, gap, may_split & (piles.length[pile] > 1))


def add_if(branches: Branches, count: int, source: int, target: int, wanted: bool) -> None:
    """List a move if it is wanted, without a branch for the processor to mispredict."""
    branches.codes[branches.count] = encode(Kind.MOVE, count, source, target)
    branches.count += wanted & (branches.focus & (just(source) | just(target)) != EMPTY)


def try_move(plan: Plan, r: Rules, at: int, move: int) -> None:
    """Add the position after a move to the plan, unless it is nothing new or risks the stock."""
    tree, piles_before = plan.tree, plan.tree.piles.count
    _, count, source, target = decode(move)
    new = branch(tree, r, at, count, source, target)
    slot = tree.key[new] & SLOTS - 1
    twin = plan.known[slot]
    repeats = tree.key[twin] == tree.key[new] and tree.moves[twin] <= tree.moves[new]
    if repeats or strands_a_gap(tree, r, at, new):
        tree.piles.count = piles_before
        return
    tree.count += 1
    plan.known[slot] = new
    assess(tree, r, new)
    if at == START:
        plan.openings = plan.opening[new] = plan.endings[new] = new
        plan.codes[new] = move
    else:
        plan.opening[new] = plan.opening[at]
    if is_better(tree, new, plan.endings[plan.opening[new]]):
        plan.endings[plan.opening[new]] = new
    if is_better(tree, new, plan.best):
        plan.best = new
    set_focus(plan, at, new, just(source) | just(target))
    enqueue(plan, new)


def set_focus(plan: Plan, at: int, new: int, changed: int) -> None:
    """Until a sequence has made good a setback, each move must use a column of the move before.

    Otherwise the budget would go on combinations of unrelated setbacks.
    """
    if is_better(plan.tree, new, plan.peak[at]):
        plan.peak[new], plan.focus[new] = new, ALL_COLUMNS
    else:
        plan.peak[new], plan.focus[new] = plan.peak[at], changed


def is_better(tree: Tree, one: int, other: int) -> bool:
    """Whether a plan had better end in one position than another. A free stock comes first."""
    if tree.locks[one] != tree.locks[other]:
        return tree.locks[one] < tree.locks[other]
    return bool(tree.worth[one] > tree.worth[other])


def enqueue(plan: Plan, position: int) -> None:
    """Add a position to the heap."""
    worth, place = plan.tree.worth, plan.waiting
    plan.waiting += 1
    while place > 0 and worth[plan.queue[(place - 1) >> 1]] < worth[position]:
        plan.queue[place] = plan.queue[(place - 1) >> 1]
        place = (place - 1) >> 1
    plan.queue[place] = position


def take_best(plan: Plan) -> int:
    """Remove the position of the highest worth from the heap."""
    worth, queue = plan.tree.worth, plan.queue
    plan.waiting -= 1
    best, sinking, place = queue[0], queue[plan.waiting], 0
    while 2 * place + 1 < plan.waiting:
        child = 2 * place + 1
        child += worth[queue[child + 1]] > worth[queue[child]]
        if worth[queue[child]] <= worth[sinking]:
            break
        queue[place], place = queue[child], child
    queue[place] = sinking
    return best
