"""From facts and moves to tokens: small statements that are true, each hashed to a number.

Equal values always give equal tokens, in every process.
"""

import math
import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain, combinations
from typing import Any, NamedTuple

from gemsim.bots.learning.facts import Row
from gemsim.plain.values import Card

TOKENS = 2**16
CACHED, CACHED_READINGS = 50_000, 8_000  # A reading of a hand of cards takes some kilobytes.
MOST_COUNTED = 6
MOST_PAIRED = 6  # Rows. A value that is in more is too common for their pairs to tell anything.
LARGEST_EXACT = 30
# A number has a token for each step that it reaches, so that near numbers share most tokens.
STEPS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 21, 25, 30, 36, 43, 52, 62, 74, 88, 105, 150, 220]
STEPS += [330, 500, 750, 1_100, 2_000, 5_000]

Trait = tuple[str, Any]  # A column, such as a card's suit, and its value there.


class Reading(NamedTuple):
    """One fact's tokens, how often each value occurs in it, and its highest number by column."""

    tokens: frozenset[int]
    counts: Mapping[Any, int]
    highest: Mapping[str, float]


@lru_cache(maxsize=4 * CACHED)
def token(*statement: Any) -> int:
    """The number of a statement."""
    text = repr([float(part) if isinstance(part, int) else part for part in statement])
    return zlib.crc32(text.encode(errors="replace")) % TOKENS


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


@lru_cache(maxsize=CACHED)
def number_tokens(path: str, number: float) -> tuple[int, ...]:
    """Its size, and its exact value if that is small."""
    reached = STEPS[: bisect_right(STEPS, abs(number))]
    exact = [token(path, "is", number)] if abs(number) <= LARGEST_EXACT else []
    return (*exact, *(token(path, "reaches", step if number > 0 else -step) for step in reached))


@lru_cache(maxsize=CACHED)
def traits_of(item: Any, column: str = "") -> tuple[Trait, ...]:
    """What can be said of a card or a piece: what it is, and each of its cells or words."""
    if isinstance(item, Card):
        cells = vars(item).items()
        is_trait = (name for name, cell in cells if isinstance(cell, int | float | str))
        return tuple((column + name, vars(item)[name]) for name in sorted(is_trait))
    if isinstance(item, tuple):
        parts = [*chain(*(traits_of(part, f"{column}{at}.") for at, part in enumerate(item)))]
        return ((column, "+".join(str(token(*part)) for part in parts)), *parts)
    words = re.findall(r"\d{1,9}|[^\W\d_]+", item) if isinstance(item, str) else []
    if not 1 < len(words) <= MOST_COUNTED:
        return ((column, item),)
    values = (int(word) if word.isdecimal() else word for word in words)
    return ((column, item), *((f"{column}{at}.", value) for at, value in enumerate(values)))


@lru_cache(maxsize=CACHED)
def item_tokens(path: str, item: Any) -> tuple[int, ...]:
    """Those of one thing in one place."""
    tokens: list[int] = []
    for column, value in traits_of(item):
        place = f"{path}/{column}"
        tokens += number_tokens(place, value) if _is_number(value) else [token(place, value)]
    return tuple(tokens)


@lru_cache(maxsize=CACHED)
def _count_tokens(path: str, column: str, value: Any, count: int) -> tuple[int, ...]:
    return tuple(token(path, column, value, n) for n in range(min(count, MOST_COUNTED)))


@lru_cache(maxsize=CACHED)
def _likeness(path: str, first: Any, second: Any) -> tuple[int, ...]:
    """The columns in which two neighbours are equal, and which of them has the higher numbers."""
    tokens, others = [], dict(traits_of(second))
    for column, value in traits_of(first):
        other = others.get(column)
        if value == other:
            tokens += [token(path, column, "equal"), token(path, "alike")]
        elif _is_number(value) and _is_number(other):
            tokens.append(token(path, column, "gap", max(-2, min(2, round(value - other)))))
    return tuple(tokens)


@lru_cache(maxsize=CACHED)
def _shape_tokens(path: str, column: str, counts: tuple[int, ...]) -> tuple[int, ...]:
    """For counts in falling order: how many different values there are once, twice and so on."""
    return tuple(
        token(path, column, "sets", size, rank)
        for rank, count in enumerate(counts[: 2 * MOST_COUNTED])
        for size in range(min(count, MOST_COUNTED))
    )


@lru_cache(maxsize=CACHED)
def _end_tokens(path: str, end: str, items: tuple[Any, ...]) -> tuple[int, ...]:
    """What lies at one end of a row, and how alike the neighbours near that end are."""
    tokens = [*item_tokens(f"{path}.{end}", items[0])] if items else []
    for depth in range(len(items) - 1):
        tokens += _likeness(f"{path}.{end}{depth}", items[depth], items[depth + 1])
    return tuple(tokens)


@lru_cache(maxsize=CACHED_READINGS, typed=True)
def reading_of(path: str, fact: Any, is_board: bool) -> Reading:
    """All that is read in one fact. A row that `is_board` never changes its length."""
    if type(fact) is not Row:
        traits = traits_of(fact)
        numbers = {column: value for column, value in traits if _is_number(value)}
        return Reading(frozenset(item_tokens(path, fact)), {v: 1 for _, v in traits}, numbers)
    tokens = [*number_tokens(f"{path}.length", len(fact))]
    tokens += _end_tokens(path, "first", fact[:3]) + _end_tokens(path, "last", fact[:-4:-1])
    for at, item in enumerate(fact if is_board else ()):
        tokens += item_tokens(f"{path}.{at}", item)
    counts: dict[Any, int] = {}
    shapes: dict[str, list[int]] = {}
    sums: dict[str, float] = {}
    highest: dict[str, float] = {}
    for (column, value), count in Counter(chain.from_iterable(map(traits_of, fact))).items():
        tokens += _count_tokens(path, column, value, count)
        counts[value] = counts.get(value, 0) + count
        shapes.setdefault(column, []).append(count)
        if _is_number(value):
            sums[column] = sums.get(column, 0) + value * count
            highest[column] = max(highest.get(column, -math.inf), value)
    for column, shape in shapes.items():
        tokens += _shape_tokens(path, column, tuple(sorted(shape, reverse=True)))
    for column, total in sums.items():
        tokens += number_tokens(f"{path}/{column}sum", total)
    return Reading(frozenset(tokens), counts, highest)


@lru_cache(maxsize=CACHED_READINGS, typed=True)
def change_tokens(path: str, before: Any, after: Any, is_board: bool) -> tuple[int, ...]:
    """Those that a fact gains, and past `TOKENS` those that it loses."""
    old, new = reading_of(path, before, is_board).tokens, reading_of(path, after, is_board).tokens
    return (*(new - old), *(lost + TOKENS for lost in old - new))


def relation_tokens(name: str, item: Any, readings: Mapping[str, Reading]) -> list[int]:
    """Where else a thing's traits occur and how often, and whether its numbers top those there."""
    tokens: list[int] = []
    for column, value in traits_of(item):
        place, is_number = f"{name}/{column}", _is_number(value)
        for path, (_, counts, highest) in readings.items():
            if value in counts:
                tokens += _count_tokens(place, path, "has it", counts[value])
            if is_number and column in highest and value > highest[column]:
                tokens.append(token(place, path, "is lower"))
    return tokens


def spread_tokens(name: str, item: Any, rows: Mapping[str, Reading]) -> list[int]:
    """How each of a thing's traits is spread over the rows that have it.

    What a card adds to a set depends both on how many are held and on how many are left. The
    network is slow to find such pairs by itself, so each has a token.
    """
    tokens: list[int] = []
    for column, value in traits_of(item):
        found = [(path, row.counts[value]) for path, row in rows.items() if value in row.counts]
        if found:
            tokens += _spread_tokens(f"{name}/{column}/{token(value)}", tuple(found))
    return tokens


@lru_cache(maxsize=CACHED)
def _spread_tokens(trait: str, found: tuple[tuple[str, int], ...]) -> tuple[int, ...]:
    total = sum(count for _, count in found)
    tokens = [*number_tokens(trait, total)]
    if len(found) <= MOST_PAIRED:
        for place in found:
            tokens += [token(trait, *place), token(trait, *place, total)]
        tokens += [token(trait, *one, *other) for one, other in combinations(found, 2)]
    return tuple(tokens)
