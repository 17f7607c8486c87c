"""gems in ordinary Python. A card is the text "top/bottom"."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from gemsim.games.gems import SPEC
from gemsim.games.gems.deck import COLOURS
from gemsim.games.gems.options import FIGURINE_POINTS
from gemsim.plain.piles import Pile
from gemsim.plain.prototype import BuiltIn, Prototype


@dataclass
class Player:
    """A row of cards, one of which is the top of the player's pile."""

    row: list[str]
    pile_at: int = 0
    pile_size: int = 1
    figurines: list[str] = field(default_factory=list)


@cache
def gems_of(card: str) -> tuple[str, ...]:
    """A card's top colour and its bottom one."""
    return tuple(card.split("/"))


def _move_fields(move: Any) -> dict[str, Any] | None:
    match move:
        case ("take", str(card), "left" | "right" as side):
            top, bottom = gems_of(card)
            return {"card": card, "top": top, "bottom": bottom, "side": side}
        case ("collect", str(places), "top", int(on_top)):
            first, last = map(int, places.split("-"))
            return {"first": first, "last": last, "on_top": on_top}
    return None


def _position(game: "Gems") -> dict[str, Any]:
    shared = {"starter": game.starter, "deck": game.deck[::-1], "market": game.market}
    return shared | {"players": game.areas}


class Gems(Prototype):
    """Draft two-gem cards and line up three equal gems.

    This is the game "gems" as a prototype. Subclass it, and override a method to try a house rule.

    Attributes:
        deck: The face-down pile of cards.
        market: The cards on offer in this round.
        areas: For each seat, its `row`, `pile_at`, `pile_size` and `figurines`.
        starter: The seat that began this round.
        taken: How many cards have been taken in this round.
        chain: How many matches have been collected in this turn.
        uncollected: Where each match in the mover's row begins.

    Examples:
        >>> import gemsim
        >>> class Generous(gemsim.games.Gems):
        ...     def figurine_value(self, colour):
        ...         return 2 * super().figurine_value(colour)
        >>> run = gemsim.simulate(Generous, "random", games=20, progress=False)
        >>> set(run.events.query("source == 'figurine'").points)
        {10}
    """

    player_counts = SPEC.players
    _built_in = BuiltIn.like(
        SPEC, feats=("figurine",), move_fields=_move_fields, position=_position
    )

    colours: int
    copies: int
    cards: list[str] | None
    card_points: int
    figurine_points: int | dict[str, int]
    next_starter: str
    market_extra: int
    joker: str | None
    chain_points: int
    figurine_goes_to: str

    def setup(self) -> None:
        """Shuffle, give each player the base of their pile, and deal the first market."""
        self.deck = Pile(self.box())
        self.rng.shuffle(self.deck)
        self.areas = [Player([self.deck.draw()]) for _ in self.seats]
        for seat in self.seats:
            self.award(seat, self.card_points, "start")
        self.uncollected: list[int] = []
        self.market: list[str] = []
        self.taken = self.chain = 0
        self.start_round(0)

    def box(self) -> list[str]:
        """Every card of the game."""
        if self.cards is not None:
            return list(self.cards)
        gems = COLOURS[: self.colours]
        return [f"{top}/{bottom}" for top in gems for bottom in gems for _ in range(self.copies)]

    def market_size(self) -> int:
        """How many cards are taken in a round. The market holds `market_extra` more."""
        return self.players

    def start_round(self, starter: int) -> None:
        """Fill the market, from which `starter` takes first."""
        self.starter = self.to_move = starter
        missing = max(0, self.market_size() + self.market_extra - len(self.market))
        self.market += self.deck.draw(min(missing, len(self.deck)))

    def matched_colours(self, cards: list[str]) -> list[str]:
        """The colours in which three neighbouring cards match, the top line's first.

        For three jokers it is the joker's own colour, which has no figurine.
        """
        if self.joker is not None:
            lines = zip(*map(gems_of, cards), strict=True)
            others = (set(line) - {self.joker} or {self.joker} for line in lines)
            return [colours.pop() for colours in others if len(colours) == 1]
        (top, bottom), second, third = map(gems_of, cards)
        colours = [top] if top == second[0] == third[0] else []
        return [*colours, bottom] if bottom == second[1] == third[1] else colours

    def matches(self, seat: int) -> list[int]:
        """The place, from 0, at which each match in a row begins."""
        row = self.areas[seat].row
        return [at for at in range(len(row) - 2) if self.matched_colours(row[at : at + 3])]

    def moves(self, seat: int) -> list[tuple[Any, ...]]:
        """Collect a match if there is one, and otherwise take a card."""
        collects = [
            ("collect", f"{first + 1}-{first + 3}", "top", top + 1)
            for first in self.uncollected
            for top in range(first, first + 3)
        ]
        return collects or [("take", c, side) for c in self.market for side in ("left", "right")]

    def play(self, seat: int, move: Any) -> None:
        """Take or collect. The turn goes on for as long as the row has a match."""
        match move:
            case ("take", card, side):
                self.take(seat, card, side)
            case ("collect", places, "top", top):
                self.collect(seat, int(places.partition("-")[0]) - 1, top - 1)
        self.uncollected = self.matches(seat)
        if not self.uncollected:
            self.chain = 0
            self.pass_turn()

    def take(self, seat: int, card: str, side: str) -> None:
        """Move a card from the market to one end of a row."""
        player = self.areas[seat]
        self.market.remove(card)
        self.taken += 1
        if side == "left":
            player.row.insert(0, card)
            player.pile_at += 1
        else:
            player.row.append(card)

    def collect(self, seat: int, first: int, top: int) -> None:
        """Put the match at `first` on the pile, with the card at `top` uppermost."""
        player, row = self.areas[seat], self.areas[seat].row
        cards, top_card = row[first : first + 3], row[top]
        if first <= player.pile_at < first + 3:
            gained = 2
            row[first : first + 3] = [top_card]
            player.pile_at = first
        else:
            gained = 3
            row[player.pile_at] = top_card
            del row[first : first + 3]
            if first < player.pile_at:
                player.pile_at -= 3
        player.pile_size += gained
        self.award(seat, gained * self.card_points, "cards")
        if self.chain and self.chain_points:
            self.award(seat, self.chain_points, "chain")
        self.chain += 1
        for colour in self.matched_colours(cards):
            if colour != self.joker:
                self.claim_figurine(seat, colour)

    def claim_figurine(self, seat: int, colour: str) -> None:
        """The first match in a colour wins its figurine, or else the latest does."""
        for holder, player in enumerate(self.areas):
            if colour in player.figurines:
                if holder == seat or self.figurine_goes_to == "first":
                    return
                player.figurines.remove(colour)
                self.award(holder, -self.figurine_value(colour), "figurine", colour)
        self.areas[seat].figurines.append(colour)
        self.award(seat, self.figurine_value(colour), "figurine", colour)

    def figurine_value(self, colour: str) -> int:
        """The points for a figurine."""
        if isinstance(self.figurine_points, int):
            return self.figurine_points
        return self.figurine_points.get(colour, FIGURINE_POINTS)

    def pass_turn(self) -> None:
        """Give the move on, start the next round, or end the game."""
        leaves_the_rest = self.market_extra > 0 and self.taken >= self.market_size()
        if self.market and not leaves_the_rest:
            self.end_turn()
        elif self.market or self.deck:
            self.taken = 0
            self.end_round()
            self.start_round(self.who_starts())
        else:
            self.finish()

    def who_starts(self) -> int:
        """Who starts the next round, given that the mover has taken this round's last card."""
        following = (self.starter + 1) % self.players
        return {"last": self.to_move, "same": self.starter, "next": following}[self.next_starter]
