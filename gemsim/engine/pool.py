"""The pool in which a game's hidden cards or tiles lose their order."""

from typing import Annotated

from gemsim.engine.records import Ints, Record

MAX_HIDDEN = 1024
MAX_KINDS = 128  # A hidden item is a number below this.


class Pool(Record):
    """Hidden items between being gathered from a state and being dealt back to it."""

    dealing: bool
    deck: int  # Whose items are being gathered, in a game with several `decks` that never mix.
    decks: int
    count: int
    items: Annotated[Ints, "i1", (MAX_HIDDEN,)]


def conceal(pool: Pool, items: Ints) -> None:
    """Declare that the viewer knows `items` only as part of all that is hidden."""
    start = pool.count
    pool.count += len(items)
    if pool.count > MAX_HIDDEN:
        raise OverflowError("a position has too many hidden items")
    pooled = pool.items[start : pool.count]
    if pool.dealing:
        for at in range(len(items)):
            items[at] = pooled[at]
    else:
        for at in range(len(items)):
            pooled[at] = items[at]
