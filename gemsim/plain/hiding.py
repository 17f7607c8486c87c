"""Replacing what a seat cannot see."""

from collections import defaultdict
from itertools import chain, islice
from typing import Any

from gemsim.core.status import ONLOOKER
from gemsim.plain.copying import Memo, clone
from gemsim.plain.encoding import canonical
from gemsim.plain.notation import Book
from gemsim.plain.piles import Pile, Secret
from gemsim.plain.prototype import Prototype, copy_game, referee_of

Hidden = Pile[Any] | Secret[Any]


def copy_with_hidden(game: Prototype) -> tuple[Prototype, list[Hidden]]:
    """A copy of a game, and every pile and secret in that copy."""
    memo: Memo = {}
    twin = copy_game(game, memo)
    return twin, [value for value in memo.values() if isinstance(value, (Pile, Secret))]


def _is_unseen(thing: Hidden, seat: int) -> bool:
    return not thing.seen_by if seat == ONLOOKER else seat not in thing.seen_by


def pools_of(things: list[Hidden], seat: int) -> dict[str, list[Pile[Any]]]:
    """The piles that a seat cannot see, by their deck."""
    pools = defaultdict(list)
    for thing in things:
        if isinstance(thing, Pile) and _is_unseen(thing, seat):
            pools[thing.deck].append(thing)
    return pools


def hidden_from(
    game: Prototype, seat: int, book: Book, *, guess: bool, luck: int | None = None
) -> Prototype:
    """A copy in which all that `seat` cannot see is sorted, or with `guess` dealt afresh.

    Sorting comes first, so that a guess depends on the game's luck and never on the true order.
    `luck` takes the place of the game's own.
    """
    twin, things = copy_with_hidden(game)
    if luck is not None:
        twin.rng.stream = luck
    for piles in pools_of(things, seat).values():
        cards = sorted(chain.from_iterable(piles), key=canonical, reverse=True)
        if guess:
            twin.rng.shuffle(cards)
        dealt = reversed(cards)
        for pile in piles:
            pile[:] = islice(dealt, len(pile))
    for thing in things:
        if isinstance(thing, Secret) and _is_unseen(thing, seat):
            thing.value = clone(twin.rng.choice(thing.among) if guess else thing.among[0], {})
    referee = referee_of(twin)
    referee.seed, referee.recent = None, ()
    for other in sorted(referee.picks.keys() - {seat}):
        if not guess:
            referee.picks[other] = None
        elif moves := list(book.offer(twin, other).values()):
            referee.picks[other] = twin.rng.choice(moves)
        else:
            del referee.picks[other]
    return twin


def count_hidden(game: Prototype, seat: int) -> int:
    """How many cards, secrets and picks a seat cannot see."""
    unseen = (thing for thing in copy_with_hidden(game)[1] if seat not in thing.seen_by)
    picks = referee_of(game).picks.keys() - {seat}
    return len(picks) + sum(len(thing) if isinstance(thing, Pile) else 1 for thing in unseen)


class FaceDown:
    """Stands for a card or a secret that the viewer cannot see."""

    def __repr__(self) -> str:
        return "?"


def masked(game: Prototype, seat: int) -> Prototype:
    """A copy to look at and never to play, with `FaceDown` for all that `seat` cannot see."""
    twin, things = copy_with_hidden(game)
    for thing in things:
        if seat in thing.seen_by:
            continue
        if isinstance(thing, Pile):
            thing[:] = [FaceDown() for _ in thing]
        else:
            thing.value = FaceDown()
    return twin
