"""The options of gems."""

import os
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ValidationInfo, field_validator, model_validator

from gemsim.core.labels import Label, labelled
from gemsim.core.options import Options, Whole, checked_points, house_rule, option, plain, points
from gemsim.core.seat_rules import HEAD_START, TIE_BREAK, HeadStart, TieBreak
from gemsim.errors import GemsimError
from gemsim.games.gems.deck import (
    COLOURS,
    MAX_CARDS,
    MAX_COLOURS,
    canonical,
    ordered_colours,
    parse_card,
)
from gemsim.games.gems.deck_file import read_deck
from gemsim.support.checks import one_of
from gemsim.support.files import as_path
from gemsim.support.text import shown

MAX_PLAYERS = 6
MAX_EXTRA = 3  # Market cards beyond one for each player.
CARDS_PER_PLAYER = 3  # The fewest that a deck may hold.
FIGURINE_POINTS = 5

_STARTERS = {"last": "the last to take", "same": "the same player", "next": "the next player"}
_KEEPERS = {"first": "the first match", "latest": "the latest match"}
LABELS: dict[str, dict[str, str | Label]] = {
    "Points": {
        "figurine_points": "Figurine points",
        "card_points": "Points for a card",
        "chain_points": "Chain bonus",
        "figurine_goes_to": Label("Figurine goes to", values=_KEEPERS),
    },
    "Cards": {
        "cards": Label("Deck", values={None: "the standard deck"}),
        "colours": "Colours",
        "copies": "Copies of a card",
        "joker": Label("Joker colour", among="colour_names"),
    },
    "Rounds": {
        "next_starter": Label("Who starts a round", values=_STARTERS),
        "market_extra": "Extra market cards",
    },
}


class GemsOptions(Options):
    """What a designer can change in gems."""

    model_config = labelled(LABELS)

    colours: Whole = option(6, "Colours in the standard deck.", low=2, high=MAX_COLOURS)
    copies: Whole = option(2, "Copies of each card in the standard deck.", low=1, high=64)
    cards: tuple[str, ...] | None = option(
        None,
        "Your own deck, in place of `colours` and `copies`.",
        allowed="a list of cards such as 'red/blue', or the path of a CSV or XLSX file",
        takes_file=True,
    )
    card_points: Whole = points(1, "Points for each card in a pile.")
    figurine_points: int | dict[str, int] = points(
        FIGURINE_POINTS,
        "Points for a figurine. In a mapping, unnamed colours keep 5.",
        allowed="a whole number within ±10,000, or a mapping from colour to such a number",
    )
    next_starter: Literal["last", "same", "next"] = option(
        "last", "Who starts a round: the last taker, the same seat, or the seat after the starter."
    )
    market_extra: Whole = house_rule(
        option(0, "Extra cards in the market. Those not taken stay there.", low=0, high=MAX_EXTRA)
    )
    joker: str | None = house_rule(
        option(
            None,
            "A colour whose gems match any gem in their line. It has no figurine.",
            allowed="a colour of the deck, or none",
        )
    )
    chain_points: Whole = house_rule(
        points(0, "Extra points for each match of a turn after its first."), scoring=True
    )
    figurine_goes_to: Literal["first", "latest"] = house_rule(
        option("first", "Whether a figurine stays with its colour's first match, or moves on."),
        scoring=True,
    )
    head_start: HeadStart = HEAD_START
    tie_break: TieBreak = TIE_BREAK

    @field_validator("cards", mode="before")
    @classmethod
    def _read_cards(cls, value: Any) -> Any:
        value = plain(value)
        if value is None:
            return None
        if isinstance(value, str | os.PathLike):
            source, cards = str(value), read_deck(as_path("cards", value))
        elif isinstance(value, list | tuple):
            source, cards = "cards", list(value)
        else:
            raise ValueError  # Reported with what the option allows.
        try:
            if len(cards) > MAX_CARDS:
                raise GemsimError(f"a deck has at most {MAX_CARDS} cards, not {len(cards):,}")
            return canonical([parse_card(card) for card in cards])
        except GemsimError as error:
            raise GemsimError(f"{source}: {error}.") from None

    @field_validator("figurine_points", mode="before")
    @classmethod
    def _read_figurine_points(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, Mapping):
            return checked_points("figurine_points", value)
        if not {"cards", "colours"} <= info.data.keys():
            return FIGURINE_POINTS  # The deck itself is wrong, and is what gets reported.
        names = _colour_names(info.data["cards"], info.data["colours"])
        found: dict[str, int] = {}
        for key, amount in value.items():
            name = _spelled("colour", key, names)
            if name in found:
                raise GemsimError(f"figurine_points names the colour {shown(name)} twice.")
            found[name] = checked_points(f"figurine_points.{name}", amount)
        return {name: found[name] for name in names if name in found}

    @field_validator("joker", mode="before")
    @classmethod
    def _read_joker(cls, value: Any, info: ValidationInfo) -> Any:
        if value is None or not {"cards", "colours"} <= info.data.keys():
            return None  # If the deck itself is wrong, that is what gets reported.
        names = _colour_names(info.data["cards"], info.data["colours"])
        name = _spelled("joker colour", value, (*names, "none"))
        return name if name in names else None

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        size = self.colours**2 * self.copies
        if self.cards is None and size > MAX_CARDS:
            raise GemsimError(
                f"A deck has at most {MAX_CARDS} cards, but colours={self.colours} and "
                f"copies={self.copies} make {size}. Use at most "
                f"copies={MAX_CARDS // self.colours**2}."
            )
        return self

    @cached_property
    def colour_names(self) -> tuple[str, ...]:
        """The deck's colours, in order."""
        return _colour_names(self.cards, self.colours)

    @cached_property
    def deck(self) -> tuple[tuple[int, int], ...]:
        """Every card as the numbers of its top and bottom colour, sorted."""
        if self.cards is None:
            gems = range(self.colours)
            return tuple((top, low) for top in gems for low in gems for _ in range(self.copies))
        number = self.colour_names.index
        return tuple((number(top), number(low)) for top, low in map(parse_card, self.cards))

    def entries(self, name: str) -> dict[str, Any]:
        """A figurine's points can be set colour by colour."""
        if name == "cards":
            return {}
        if name != "figurine_points":
            return super().entries(name)
        if isinstance(self.figurine_points, int):
            return dict.fromkeys(self.colour_names, self.figurine_points)
        return dict.fromkeys(self.colour_names, FIGURINE_POINTS) | self.figurine_points

    def unused(self) -> tuple[str, ...]:
        """A deck of one's own takes the place of the standard one."""
        return () if self.cards is None else ("colours", "copies")

    def check_players(self, players: int) -> None:
        """The deck must be large enough."""
        if len(self.deck) < CARDS_PER_PLAYER * players:
            raise GemsimError(
                f"{players} players need a deck of at least {CARDS_PER_PLAYER * players} cards, "
                f"and this one has {len(self.deck)}."
            )


def _spelled(what: str, given: object, names: tuple[str, ...]) -> str:
    """The first of `names` that is meant, whatever the case of its letters."""
    typed = " ".join(unicodedata.normalize("NFC", str(given)).split()).casefold()
    return next((name for name in names if name.casefold() == typed), "") or one_of(
        what, given, names
    )


def _colour_names(cards: tuple[str, ...] | None, colours: int) -> tuple[str, ...]:
    if cards is None:
        return COLOURS[:colours]
    return ordered_colours(gem for card in cards for gem in card.split("/"))
