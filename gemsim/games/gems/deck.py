"""Decks: the standard one, and a designer's own in a canonical form."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from gemsim.errors import GemsimError, warn
from gemsim.support.text import shown

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "white", "black")
MAX_COLOURS = len(COLOURS)
MAX_CARDS = 256
MAX_NAME = 40

Card = tuple[str, str]


def colour_name(text: object) -> str:
    """A colour's name without stray spaces. A standard colour is in lower case."""
    if not isinstance(text, str):
        raise GemsimError(f"a colour must be text, not {shown(text)}")
    return _tidied(text)


@lru_cache(maxsize=MAX_CARDS)
def _tidied(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    if not name:
        raise GemsimError("a colour has no name")
    if "/" in name:
        raise GemsimError(f"the colour {shown(name)} has a '/', which separates a card's two gems")
    if len(name) > MAX_NAME:
        raise GemsimError(f"the colour {shown(name)} is longer than {MAX_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise GemsimError(f"the colour {shown(name)} has a control character")
    return name.lower() if name.lower() in COLOURS else name


def parse_card(card: object) -> Card:
    """The two colours of "top/bottom", or of a pair."""
    gems = card.split("/") if isinstance(card, str) else card
    if not isinstance(gems, list | tuple) or len(gems) != 2:
        raise GemsimError(f"a card is written 'top/bottom', not {shown(card)}")
    return colour_name(gems[0]), colour_name(gems[1])


def ordered_colours(names: Iterable[str]) -> tuple[str, ...]:
    """Each colour once: standard ones in their order, then the rest alphabetically.

    Of several spellings the commonest wins, so the order of the cards does not matter.
    """
    spellings: dict[str, str] = {}
    for name, _ in sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])):
        spellings.setdefault(name.casefold(), name)
    own = sorted(spellings.keys() - set(COLOURS))
    return tuple(spellings[key] for key in (*COLOURS, *own) if key in spellings)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def canonical(cards: list[Card]) -> tuple[str, ...]:
    """`cards` as sorted text, with one spelling of each colour."""
    colours = ordered_colours(gem for card in cards for gem in card)
    if len(colours) > MAX_COLOURS:
        raise GemsimError(
            f"a deck has at most {MAX_COLOURS} colours, and this one has {len(colours)}: "
            f"{shown(', '.join(colours), 300)}"
        )
    for first, second in combinations(colours, 2):
        if _letters(first) == _letters(second) != "":
            message = (
                f"The deck has both {first!r} and {second!r} as colours. Is one a typing error?"
            )
            warn(message)
    place = {name.casefold(): at for at, name in enumerate(colours)}
    pairs = sorted((place[top.casefold()], place[bottom.casefold()]) for top, bottom in cards)
    return tuple(f"{colours[top]}/{colours[bottom]}" for top, bottom in pairs)
