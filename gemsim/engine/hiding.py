"""Removing hidden order from a state, and guessing it."""

from typing import Annotated

from gemsim.engine import hooks
from gemsim.engine.chance import shuffle
from gemsim.engine.pool import MAX_KINDS, Pool
from gemsim.engine.primitives import blank
from gemsim.engine.records import Ints, Record
from gemsim.engine.state import NOTHING, BaseState


class _Tally(Record):
    counts: Annotated[Ints, "i2", (MAX_KINDS,)]


def hide(s: BaseState, seat: int, guess: bool) -> int:
    """Sort what `seat` cannot see; with `guess`, then shuffle it. Returns how many items that is.

    Sorting comes first so that a guess depends on `s.stream` and never on the true order.
    """
    pool = blank(Pool)
    pool.deck, pool.decks, total = 0, 1, 0
    while pool.deck < pool.decks:
        pool.dealing, pool.count = False, 0
        hooks.hidden(s, seat, pool)
        items = pool.items[: pool.count]
        _sort_descending(items)
        if guess:
            shuffle(s, items)
        pool.dealing, pool.count = True, 0
        hooks.hidden(s, seat, pool)
        pool.deck, total = pool.deck + 1, total + pool.count
    return total


def mask(s: BaseState, seat: int) -> None:
    """Put NOTHING in the place of each item that `seat` cannot see."""
    pool = blank(Pool)
    pool.deck, pool.decks = 0, 1
    pool.items[:] = NOTHING
    while pool.deck < pool.decks:
        pool.dealing, pool.count = True, 0
        hooks.hidden(s, seat, pool)
        pool.deck += 1


def _sort_descending(items: Ints) -> None:
    """A counting sort. Decks are drawn from the end, so positions list them ascending."""
    counts = blank(_Tally).counts
    counts[:] = 0
    highest = 0
    for item in items:
        counts[item] += 1
        highest = max(highest, item)
    at = 0
    for item in range(highest, -1, -1):
        for _ in range(counts[item]):
            items[at] = item
            at += 1
