"""Moves and positions of gems, as text."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from operator import and_
from typing import Any

from gemsim.compiled.default_board import seat_name, unseen
from gemsim.compiled.spec import Notation
from gemsim.core.status import NOTHING, Outcome
from gemsim.errors import GemsimError
from gemsim.games.gems.deck import MAX_CARDS, MAX_COLOURS, parse_card
from gemsim.games.gems.lines import gems_of
from gemsim.games.gems.options import GemsOptions
from gemsim.games.gems.rules import (
    MATCH,
    Kind,
    Side,
    State,
    bottom_gem,
    card_of,
    count_in_deck,
    decode,
    joker_of,
    top_gem,
)
from gemsim.support.entries import Entry, impossible


def _names(cards: Iterable[int], options: GemsOptions) -> list[str]:
    colours = options.colour_names
    return [f"{colours[top_gem(card)]}/{colours[bottom_gem(card)]}" for card in cards]


def _describe(move: int, options: GemsOptions) -> tuple[str, dict[str, Any]]:
    kind, subject, choice = decode(move)
    if kind == Kind.TAKE:
        card, side = _names([subject], options)[0], Side(choice).name.lower()
        top, bottom = card.split("/")
        return f"take {card} {side}", {"card": card, "top": top, "bottom": bottom, "side": side}
    first, last, on_top = subject + 1, subject + MATCH, subject + 1 + choice
    return f"collect {first}-{last} top {on_top}", {"first": first, "last": last, "on_top": on_top}


def _players(s: State, options: GemsOptions) -> list[dict[str, Any]]:
    owners = list(zip(options.colour_names, s.figurine_owner, strict=False))
    return [
        {
            "row": _names(s.rows[seat][: s.row_size[seat]], options),
            "pile_at": s.pile_at[seat],
            "pile_size": s.pile_size[seat],
            "figurines": [colour for colour, owner in owners if owner == seat],
        }
        for seat in range(s.players)
    ]


def components(s: State, _options: GemsOptions) -> dict[str, int]:
    """Covered pile cards have no identity, so only the total can be counted."""
    held = sum(s.row_size[seat] + s.pile_size[seat] - 1 for seat in range(s.players))
    return {"cards": s.deck_size + s.market_size + held}


@lru_cache(maxsize=16)
def _codes(colours: tuple[str, ...]) -> dict[str, int]:
    pairs = product(enumerate(colours), repeat=2)
    return {f"{top}/{bottom}": card_of(upper, lower) for (upper, top), (lower, bottom) in pairs}


@lru_cache(maxsize=16)
def _gems_by_card(joker: int) -> list[int]:
    return [gems_of(top_gem(card), bottom_gem(card), joker) for card in range(MAX_COLOURS**2)]


@lru_cache(maxsize=16)
def _box(deck: tuple[tuple[int, int], ...]) -> Counter[int]:
    return Counter(card_of(*gems) for gems in deck)


def _cards(entry: Entry, options: GemsOptions, fewest: int, most: int) -> list[int]:
    if (found := entry.looked_up(_codes(options.colour_names), fewest, most)) is not None:
        return found
    cards = []
    for item in entry.items(fewest, most):
        try:
            gems = parse_card(item.value)
        except GemsimError as error:
            raise GemsimError(f"{item}: {error}.") from None
        cards.append(card_of(*(Entry(g, item.path).index_in(options.colour_names) for g in gems)))
    return cards


def _load(position: Entry, s: State, options: GemsOptions) -> None:
    s.starter = position["starter"].whole(0, s.players - 1)
    deck = _cards(position["deck"], options, 0, MAX_CARDS)
    market = _cards(position["market"], options, 0, s.players + options.market_extra)
    s.deck_size, s.market_size = len(deck), len(market)
    s.deck[: len(deck)] = deck[::-1]
    for card in deck:
        count_in_deck(s, card, 1)
    s.market[: len(market)] = market
    s.figurine_owner[:] = [NOTHING] * MAX_COLOURS
    seen = deck + market
    for seat, player in enumerate(position["players"].items(s.players, s.players)):
        seen += _load_player(player, seat, s, options)
    _check_box(Counter(seen), s, options)

    _load_counts(position, s, options)
    dealt = len(options.deck) - s.players - len(deck)
    if options.market_extra:  # As if this round had dealt one card for each player.
        dealt += 1 - len(market) - s.taken
    s.round = position.get("round", max(1, -(-dealt // s.players))).whole(1, MAX_CARDS)
    if s.outcome == Outcome.FINISHED and (deck or market):
        raise impossible("to_move is null, but cards remain to be placed")
    if s.outcome == Outcome.PLAYING and not market and not s.collecting:
        raise impossible("the market is empty and the mover has no match, so no move is legal")


def _load_counts(position: Entry, s: State, options: GemsOptions) -> None:
    """How far the round and the turn have come, where a house rule makes that matter."""
    if options.market_extra:
        s.taken = position.get("taken", 0).whole(0, s.players)
        if s.taken == s.players and s.outcome == Outcome.PLAYING and not s.collecting:
            raise impossible("every player has taken a card, so the next round has begun")
    if options.chain_points:
        s.chain = position.get("chain", 0).whole(0, MAX_CARDS)
        if s.chain and not s.collecting:
            raise impossible("a chain is under way, but the mover has no match")


def _unused(options: GemsOptions) -> list[str]:
    needs = {"taken": options.market_extra, "chain": options.chain_points}
    return [key for key, rule in needs.items() if not rule]


def _load_player(player: Entry, seat: int, s: State, options: GemsOptions) -> list[int]:
    player.only(("row", "pile_at", "pile_size", "figurines"))
    row = _cards(player["row"], options, 1, MAX_CARDS)
    s.row_size[seat] = len(row)
    s.rows[seat][: len(row)] = row
    s.pile_at[seat] = player["pile_at"].whole(0, len(row) - 1)
    s.pile_size[seat] = player["pile_size"].whole(1, MAX_CARDS)
    for colour in player["figurines"].indexes_in(options.colour_names, MAX_COLOURS):
        if s.figurine_owner[colour] != NOTHING:
            raise impossible(f"the {options.colour_names[colour]} figurine is held twice")
        if colour == joker_of(options):
            raise impossible(f"{options.joker} is the joker, which has no figurine")
        s.figurine_owner[colour] = seat
    gems = [*map(_gems_by_card(joker_of(options)).__getitem__, row)]
    if any(map(and_, map(and_, gems, gems[1:]), gems[2:])):
        if seat != s.to_move or s.outcome != Outcome.PLAYING:
            raise impossible(f"seat {seat} has an uncollected match, but is not to move")
        s.collecting = True
    return row


def _check_box(seen: Counter[int], s: State, options: GemsOptions) -> None:
    box = _box(options.deck)
    for card in (card for card, count in seen.items() if count > box[card]):
        name = _names([card], options)[0]
        raise impossible(f"it has {seen[card]} of the card {name}, and the deck has {box[card]}")
    total = components(s, options)["cards"]
    if total > len(options.deck):
        raise impossible(f"it has {total} cards with the piles, and the deck has {box.total()}")


NOTATION = Notation(
    describe=_describe,
    move_fields=("card", "top", "bottom", "side", "first", "last", "on_top"),
    forms={
        "take red/blue left": r"take [^/]+/[^/]+ (left|right)",
        "collect 3-5 top 4": r"collect \d+-\d+ top \d+",
    },
    fields={
        "starter": lambda s, _: s.starter,
        "deck": lambda s, options: _names(s.deck[: s.deck_size][::-1], options),
        "market": lambda s, options: _names(s.market[: s.market_size], options),
        "players": _players,
        "taken": lambda s, _: s.taken,
        "chain": lambda s, _: s.chain,
    },
    unused=_unused,
    load=_load,
    wordings={"deck": unseen, "starter": seat_name, "pile_at": lambda at: str(at + 1)},
)
