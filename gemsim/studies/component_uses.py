"""Which cards, colours, stars or spaces a move uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gemsim.core.moves import Move
from gemsim.core.spec import GameSpec

USUAL_KIND = "component"


class Component(NamedTuple):
    """A thing that a move can use. It is compared only with others of its `kind`."""

    kind: str
    name: str


def _gems(move: Move) -> list[Component]:
    if move.kind != "take" or not hasattr(move, "card"):  # A house rule may have its own moves.
        return []
    colours = (Component("colour", colour) for colour in (move.top, move.bottom))
    return [Component("card", move.card), *colours]


def _pavilion(move: Move) -> list[Component]:
    if not hasattr(move, "colour"):
        return []
    if move.kind == "place":
        space = Component("space", f"{move.star} {move.space}")
        return [Component("star", f"{move.star} star"), space]
    return [Component("colour", f"{move.colour} tiles")] if move.kind in ("take", "bonus") else []


def _spider(move: Move) -> list[Component]:
    if move.kind == "move" and hasattr(move, "source"):
        return [Component("pile", f"column {move.source}")]
    return [Component("pile", "the stock")] if move.kind == "deal" else []


_BY_FAMILY: dict[str, Callable[[Move], list[Component]]] = {
    "gems": _gems,
    "pavilion": _pavilion,
    "spider": _spider,
}


def _parts(move: Move) -> tuple[str, ...]:
    """Only a prototype's moves have parts. Any other move is its own component."""
    return getattr(move, "components", ()) or (str(move),)


def _place_kind(word: str, at: int) -> str:
    """Moves are set against each other by their first parts, whatever word they start with."""
    return f"{USUAL_KIND} {at + 1} of {word}" if at else USUAL_KIND


class Uses(dict[Move, frozenset[Component]]):
    """Each move's components, worked out once.

    Each place in a prototype's move is a kind of its own. Set against cards, the side in
    `("lay", card, side)` would take the credit for the best card that can be laid there.

    Args:
        sample: Legal moves from many positions. They show which words only link a move's parts,
            as "at" does in `("lay", bag, "at", place)`: every move of that kind has them.
    """

    def __init__(self, spec: GameSpec, sample: Iterable[Move]) -> None:
        self._own = _BY_FAMILY.get(spec.family or spec.name)
        by_word = defaultdict(list)
        for move in set(sample):
            by_word[move.kind].append(move)
        self._links = {
            word: set.intersection(*(set(_parts(move)) for move in moves))
            for word, moves in by_word.items()
            if len(moves) > 1
        }
        self._lists = {word for word, moves in by_word.items() if self._are_lists(moves)}
        kinds, places = defaultdict(set), defaultdict(set)
        for word, moves in by_word.items():
            for move in moves:
                for at, part in self._placed(move):
                    kinds[part].add(_place_kind(word, at))
                    places[part].add((word, at))
        # Where one name means two things, as 3 does in ("bid", 3, 3), its place tells them apart.
        self._unclear = {place for part in kinds if len(kinds[part]) > 1 for place in places[part]}

    def _unlinked(self, move: Move) -> list[str]:
        return [part for part in _parts(move) if part not in self._links.get(move.kind, ())]

    def _are_lists(self, moves: list[Move]) -> bool:
        """Whether moves name any number of like things, as `("shut", 1, 2, 4)` does."""
        every = [self._unlinked(move) for move in moves]
        firsts = {part for parts in every for part in parts[:1]}
        later = {part for parts in every for part in parts[1:]}
        return len(set(map(len, every))) > 1 and not firsts.isdisjoint(later)

    def _placed(self, move: Move) -> list[tuple[int, str]]:
        parts = self._unlinked(move)
        return [(0, part) for part in parts] if move.kind in self._lists else [*enumerate(parts)]

    def _of_prototype(self, move: Move) -> Iterator[Component]:
        for at, part in self._placed(move):
            is_unclear = (move.kind, at) in self._unclear and part != str(move)
            name = f"{move.kind} {'… ' * at}{part}" if is_unclear else part
            yield Component(_place_kind(move.kind, at), name)

    def __missing__(self, move: Move) -> frozenset[Component]:
        return self.setdefault(move, frozenset((self._own or self._of_prototype)(move)))
