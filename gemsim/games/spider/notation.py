"""Moves and positions of spider, as text."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from gemsim.compiled.default_board import unseen
from gemsim.compiled.spec import Notation
from gemsim.core.status import Outcome
from gemsim.games.spider.options import SpiderOptions
from gemsim.games.spider.rules import (
    CARDS,
    COLUMNS,
    KING,
    SETS,
    Kind,
    Rules,
    State,
    card_of,
    decode,
    ending,
    pack,
    rank_of,
    suit_of,
    survey,
)
from gemsim.support.entries import Entry, impossible

SUITS = ("D", "C", "H", "S")
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
NAMES = {
    card_of(suit, rank): f"{symbol}{letter}"
    for suit, letter in enumerate(SUITS)
    for rank, symbol in enumerate(RANKS, 1)
}


def _names(cards: Iterable[int]) -> list[str]:
    return [NAMES[card] for card in cards]


def _describe(move: int, _options: SpiderOptions) -> tuple[str, dict[str, Any]]:
    kind, count, source, target = decode(move)
    if kind != Kind.MOVE:
        return Kind(kind).name.lower(), {}
    fields = {"count": count, "source": source + 1, "target": target + 1}
    return "move {count} from {source} to {target}".format(**fields), fields


def _columns(s: State, _options: SpiderOptions) -> list[dict[str, list[str]]]:
    return [
        {
            "down": _names(s.cards[column][: s.down[column]]),
            "up": _names(s.cards[column][s.down[column] : s.height[column]]),
        }
        for column in range(COLUMNS)
    ]


def _in_play(s: State) -> list[int]:
    laid = [card for column in range(COLUMNS) for card in s.cards[column][: s.height[column]]]
    return [*laid, *s.stock[: s.stock_size]]


def components(s: State, _options: SpiderOptions) -> dict[str, int]:
    """The cards of each rank, with one for each removed run."""
    ranks = Counter(map(rank_of, _in_play(s)))
    return {symbol: ranks[rank] + s.runs for rank, symbol in enumerate(RANKS, 1)}


def _cards(entry: Entry, options: SpiderOptions, most: int) -> list[int]:
    cards = list(NAMES)[: KING * options.suits]
    return [cards[at] for at in entry.indexes_in(_names(cards), most)]


def _load(position: Entry, s: State, options: SpiderOptions) -> None:
    s.runs = position["runs"].whole(0, SETS)
    s.moves = position["moves"].whole(0, options.max_moves)
    stock = _cards(position["stock"], options, CARDS)
    if len(stock) % COLUMNS:
        raise impossible(f"the stock has {len(stock)} cards, which is no multiple of {COLUMNS}")
    s.stock_size = len(stock)
    s.stock[: len(stock)] = stock[::-1]
    for column, entry in enumerate(position["columns"].items(COLUMNS, COLUMNS)):
        _load_column(entry.only(("down", "up")), column, s, options)
    _check_box(s, options)
    deals_made = max(0, (CARDS - options.dealt - len(stock)) // COLUMNS)
    s.round = position.get("round", 1 + deals_made).whole(1, 2 * COLUMNS + 1)
    _settle(s, options)
    s.ply = s.moves + (s.outcome == Outcome.RESIGNED)


def _load_column(entry: Entry, column: int, s: State, options: SpiderOptions) -> None:
    down = _cards(entry["down"], options, CARDS)
    up = _cards(entry["up"], options, CARDS - len(down))
    if down and not up:
        raise impossible(f"column {column + 1} ends in a face-down card")
    s.down[column], s.height[column] = len(down), len(down) + len(up)
    s.cards[column][: s.height[column]] = down + up
    survey(s, column)
    if s.end_run[column] == KING:
        raise impossible(f"column {column + 1} ends in a whole run, which would have been removed")


def _check_box(s: State, options: SpiderOptions) -> None:
    copies, seen = SETS // options.suits, Counter(_in_play(s))
    sets_in_play = [0] * options.suits
    for card, count in seen.items():
        if count > copies:
            raise impossible(f"it has {count} of the card {NAMES[card]}, and the box has {copies}")
        sets_in_play[suit_of(card)] = max(sets_in_play[suit_of(card)], count)
    if sum(sets_in_play) + s.runs > SETS:
        raise impossible(f"too many cards remain for {s.runs} runs to have been removed")


def _settle(s: State, options: SpiderOptions) -> None:
    """The cards decide how the game stands, but for a resignation, which leaves no trace."""
    r = Rules()
    pack(options, r)
    by_cards = ending(s, r)
    if s.outcome == Outcome.FINISHED:  # `to_move` is null, and the position names no outcome.
        s.outcome = by_cards or Outcome.RESIGNED
    elif s.outcome == Outcome.PLAYING:
        s.outcome = by_cards
    elif s.outcome != (by_cards or Outcome.RESIGNED):
        raise impossible(f"the cards do not fit the outcome {Outcome(s.outcome).name.lower()!r}")


NOTATION = Notation(
    describe=_describe,
    move_fields=("count", "source", "target"),
    forms={
        "move 2 from 3 to 7": r"move \d+ from \d+ to \d+",
        "deal": "deal",
        "resign": "resign",
    },
    fields={
        "runs": lambda s, _: s.runs,
        "moves": lambda s, _: s.moves,
        "columns": _columns,
        "stock": lambda s, _: _names(s.stock[: s.stock_size][::-1]),
    },
    load=_load,
    wordings={"down": unseen, "stock": unseen},
)
