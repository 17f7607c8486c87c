"""Which cards, colours, stars or spaces a move uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gemsim.core.moves import Move
from gemsim.core.spec import GameSpec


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


class Uses(dict[Move, frozenset[Component]]):
    """Each move's components, worked out once.

    Args:
        sample: Legal moves from many positions. They show which words only link a move's parts,
            as "at" does in `("lay", bag, "at", place)`: every move of that kind has them.
    """

    def __init__(self, spec: GameSpec, sample: Iterable[Move]) -> None:
        self._own = _BY_FAMILY.get(spec.family or spec.name)
        by_kind = defaultdict(list)
        for move in set(sample):
            by_kind[move.kind].append(set(_parts(move)))
        self._links = {
            kind: set.intersection(*parts) for kind, parts in by_kind.items() if len(parts) > 1
        }

    def __missing__(self, move: Move) -> frozenset[Component]:
        if self._own is not None:
            found = self._own(move)
        else:
            links = self._links.get(move.kind, ())
            found = [Component("component", part) for part in _parts(move) if part not in links]
        return self.setdefault(move, frozenset(found))
