"""Moves as Python sees them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from gemsim.support.text import did_you_mean

MAX_MOVE_TEXT = 300


class Move:
    """One move. `str(move)` is its notation, and it equals that text.

    The game's page lists a move's other fields. One that does not apply to its kind is None.

    Attributes:
        kind: The first word of the notation.

    Examples:
        >>> import gemsim
        >>> move = gemsim.new_game("gems", seed=1).legal_moves()[0]
        >>> str(move), move.kind
        ('take green/blue left', 'take')
    """

    kind: str
    _text: str
    _code: int | str

    def __init__(self, text: str, code: int | str, fields: Mapping[str, Any]) -> None:
        self.__dict__.update({"kind": text.partition(" ")[0], **fields}, _text=text, _code=code)

    def __getattr__(self, name: str) -> Any:
        fields = [field for field in self.__dict__ if not field.startswith("_")]
        raise AttributeError(
            f"A move has no field {name!r}.{did_you_mean(name, fields)} "
            f"Its fields are: {', '.join(fields)}."
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A move cannot be changed.")

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self._text}>"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move | str):
            return self._text == str(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)


class MoveBook(dict[int, Move]):
    """Moves by their codes. Each distinct move is put into words once."""

    def __init__(self, describe: Callable[[int], Move]) -> None:
        self._describe = describe

    def __missing__(self, code: int) -> Move:
        return self.setdefault(code, self._describe(code))


def folded(text: str) -> str:
    """A move's text, without what may differ in how it is typed."""
    text = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return re.sub(r" ?([/-]) ?", r"\1", text)


code_of: Callable[[Move], Any] = attrgetter("_code")  # What the game's own rules call a move.
text_in: Callable[[Move], str] = attrgetter("_text")  # As `str`, but quicker for many moves.
