"""Any game's state as flat facts, as one seat sees them.

A fact has a path such as `areas.0.row`, in which seats are counted from the one that looks. Its
value can be hashed: a number, some text, a card, a tuple of those, or a `Row` of any of them.
"""

import enum
import math
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.ruleset import Ruleset, State
from gemsim.plain.encoding import fields_of
from gemsim.plain.piles import Pile, Secret
from gemsim.plain.prototype import Prototype
from gemsim.plain.values import Card

DEEPEST = 5
UNSEEN = "?"

Facts = dict[str, Any]

_SIMPLE = frozenset({type(None), bool, int, str, Card})
_all_simple = _SIMPLE.issuperset
_NESTED = object()  # What stands for a value that holds lists or mappings.


class Row(tuple[Any, ...]):
    """The items of a list. Their number may change, unlike that of a tuple's parts."""

    __slots__ = ()


def fields_seen(ruleset: Ruleset, state: State, seat: int) -> Mapping[str, Any]:
    """The game's own part of a state, in which what `seat` cannot see has been replaced."""
    if isinstance(state, Prototype):
        return vars(state)
    assert isinstance(ruleset, CompiledRuleset)
    if ruleset.spec.source_map is not None:
        state = ruleset.masked(state, seat)
    return ruleset.write(state)


def facts_of(fields: Mapping[str, Any], seat: int, players: int, by_seat: Collection[str]) -> Facts:
    """The facts in some fields, of which those in `by_seat` have an entry for each seat."""
    facts: Facts = {}
    for name, value in fields.items():
        if type(value) in _SIMPLE:
            facts[name] = value
        elif name in by_seat and has_entry_for(value, range(players)):
            for step in range(players):
                _add(facts, f"{name}.{step}", value[(seat + step) % players], seat, DEEPEST)
        else:
            _add(facts, name, value, seat, DEEPEST)
    return facts


def changed_fields(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `after` that may differ. Comparing a field is far quicker than reading it."""
    changed = {}
    for name, value in after.items():
        try:
            if value == before[name]:
                continue
        except (KeyError, TypeError, ValueError, RecursionError):  # Such as an array's.
            pass
        changed[name] = value
    return changed


def has_entry_for(value: Any, seats: range) -> bool:
    """Whether a value can be indexed by each of these seats."""
    if isinstance(value, dict):
        return value.keys() == set(seats)
    return type(value) in (list, tuple, np.ndarray) and len(value) >= len(seats)


def _add(facts: Facts, path: str, value: Any, seat: int, depth: int) -> None:
    if type(value) in _SIMPLE:
        facts[path] = value
    elif isinstance(value, Pile) and seat not in value.seen_by:
        facts[f"{path}.unseen"] = len(value)
    elif isinstance(value, list | deque):
        if _all_simple(map(type, value)):
            facts[path] = Row(value)
        elif _NESTED not in (items := [item_of(item, seat) for item in value]):
            facts[path] = Row(items)
        else:
            _add_each(facts, path, enumerate(value), seat, depth)
    elif isinstance(value, dict):
        _add_each(facts, path, value.items(), seat, depth)
    elif isinstance(value, set | frozenset):
        items = [item_of(item, seat) for item in value]
        facts[path] = Row(sorted((item for item in items if item is not _NESTED), key=repr))
    elif isinstance(value, np.ndarray):
        _add(facts, path, value.tolist(), seat, depth)
    elif isinstance(value, Secret):
        _add(facts, path, value.value if seat in value.seen_by else UNSEEN, seat, depth)
    elif (item := item_of(value, seat)) is not _NESTED:
        facts[path] = item
    elif isinstance(value, tuple):
        _add_each(facts, path, enumerate(value), seat, depth)
    elif not isinstance(value, Prototype):
        _add_each(facts, path, (fields_of(value) or {}).items(), seat, depth)


def _add_each(facts: Facts, path: str, entries: Any, seat: int, depth: int) -> None:
    """Past the depth that is allowed nothing is read, since objects may refer to each other."""
    for key, value in entries if depth else ():
        name = key if type(key) in _SIMPLE else item_of(key, seat)
        if name is not _NESTED:
            _add(facts, f"{path}.{name}", value, seat, depth - 1)


def item_of(value: Any, seat: int, depth: int = 2) -> Any:
    """One card, piece or move as a value that can be hashed. An object is its fields' values."""
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, list | dict):
        return _NESTED
    if isinstance(value, Secret):
        return item_of(value.value, seat, depth) if seat in value.seen_by else UNSEEN
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, np.generic):
        return item_of(value.item(), seat, depth)
    if isinstance(value, float):
        return round(value, 2) if math.isfinite(value) else str(value)
    if not isinstance(value, tuple):
        fields = None if isinstance(value, Prototype) else fields_of(value)
        if fields is None:
            return _NESTED
        value = fields.values()
    if _all_simple(map(type, value)):
        return tuple(value)
    parts = tuple(item_of(part, seat, depth - 1) for part in value) if depth else (_NESTED,)
    return _NESTED if _NESTED in parts else parts


def parts_of_move(value: Any, text: str, seat: int) -> tuple[Any, ...]:
    """A move's parts: those of a prototype's tuple, or else the words of its text."""
    if value is not None and not isinstance(value, str):
        parts = [item_of(part, seat) for part in (value if type(value) is tuple else (value,))]
        if _NESTED not in parts:
            return tuple(parts)
    return tuple(int(word) if word.isdecimal() else word for word in text.split())
