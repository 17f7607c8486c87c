"""Why a move of gems is illegal."""

import re
from collections.abc import Mapping
from typing import Any

from gemsim.core.moves import folded
from gemsim.games.gems.options import GemsOptions
from gemsim.games.gems.rules import MATCH
from gemsim.support.text import shown

_MATCH_RULE = "A match is three neighbouring cards with the same top gem or the same bottom gem"


def why_illegal(position: Mapping[str, Any], options: GemsOptions, text: str) -> str | None:
    """The rule that forbids a move, or None."""
    row = position["players"][position["to_move"]]["row"]
    matches = _matches(row, options.joker)
    if text.startswith("take"):
        return _take(matches, position["market"], text.removeprefix("take ").rpartition(" ")[0])
    rule = _MATCH_RULE
    if options.joker is not None:
        rule += f", where {options.joker} stands for any gem"
    return _collect(row, matches, rule, *map(int, re.findall(r"\d+", text)))


def _matches(row: list[str], joker: str | None) -> list[int]:
    """The first place of each match, from 1."""
    gems = [card.split("/") for card in row]
    return [
        at + 1
        for at in range(len(row) - MATCH + 1)
        if any(len(set(line) - {joker}) <= 1 for line in zip(*gems[at : at + MATCH], strict=True))
    ]


def _take(matches: list[int], market: list[str], card: str) -> str | None:
    if matches:
        return (
            "A match must be collected at once, and the row has one in places "
            f"{matches[0]} to {matches[0] + MATCH - 1}."
        )
    offered = {folded(each): each for each in market}
    if card in offered:
        return None
    if turned := offered.get("/".join(reversed(card.split("/")))):
        return f"A card is never turned round, and the one in the market is {shown(turned)}."
    return f"A card is taken from the market, which has no {shown(card)}."


def _collect(
    row: list[str], matches: list[int], rule: str, first: int, last: int, on_top: int
) -> str | None:
    if not matches:
        return f"{rule}, and the row has none to collect."
    if last - first != MATCH - 1:
        example = f"{matches[0]}-{matches[0] + MATCH - 1}"
        return f"A match is three neighbouring places, named from the left, such as {example}."
    if first < 1 or last > len(row):
        return f"The places of the row are numbered 1 to {len(row)}."
    if first not in matches:
        cards = ", ".join(row[first - 1 : last])
        return f"{rule}, and places {first} to {last} hold {cards}."
    if not first <= on_top <= last:
        return f"The card that goes on top must be one of the match, in places {first} to {last}."
    return None
