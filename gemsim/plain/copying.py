"""Copying a prototype's state: the containers are copied, and what cannot change is shared.

A memo maps the `id` of each container to its copy, as in `copy.deepcopy`, so two names for one
list stay two names for one list.
"""

import copy
import enum
import types
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from gemsim.plain.piles import Pile, Secret
from gemsim.plain.values import Card, FixedDict, FixedList

Memo = dict[int, Any]
Copier = Callable[[Any, Memo], Any]

# Types whose values never change. Enums and NumPy's numbers join them as they are met.
_FIXED: set[type] = {type(None), bool, int, float, complex, str, bytes, range, Fraction, type}
_FIXED |= {Card, FixedList, FixedDict, types.FunctionType, types.BuiltinFunctionType}
_all_fixed = _FIXED.issuperset


def clone(value: Any, memo: Memo) -> Any:
    """An independent copy of a value."""
    kind = type(value)
    if kind in _FIXED:
        return value
    if id(value) in memo:
        return memo[id(value)]
    return (_COPIERS.get(kind) or _copier_of(kind))(value, memo)


def is_fixed(value: Any) -> bool:
    """Whether nothing in a value can change."""
    return clone(value, {}) is value


def _items(values: Any, memo: Memo) -> Iterable[Any]:
    return values if _all_fixed(map(type, values)) else [clone(item, memo) for item in values]


def _list(value: list[Any], memo: Memo) -> list[Any]:
    twin = memo[id(value)] = value[:]
    if not _all_fixed(map(type, value)):
        twin[:] = [clone(item, memo) for item in value]
    return twin


def _pile(value: Pile[Any], memo: Memo) -> Pile[Any]:
    twin = memo[id(value)] = list.__new__(Pile)
    twin.seen_by, twin.deck = set(value.seen_by), value.deck
    twin.extend(_items(value, memo))
    return twin


def _secret(value: Secret[Any], memo: Memo) -> Secret[Any]:
    twin = memo[id(value)] = object.__new__(Secret)
    twin.value, twin.among, twin.seen_by = clone(value.value, memo), value.among, set(value.seen_by)
    return twin


def copy_entries(source: dict[Any, Any], target: dict[Any, Any], memo: Memo) -> None:
    """Put a copy of each value of `source` under the same key of `target`."""
    for key, item in source.items():
        target[key] = item if type(item) in _FIXED else clone(item, memo)


def _dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    twin = memo[id(value)] = value.copy()
    if not _all_fixed(map(type, value)):
        twin.clear()
        for key, item in value.items():
            twin[clone(key, memo)] = clone(item, memo)
    elif not _all_fixed(map(type, value.values())):
        copy_entries(value, twin, memo)
    return twin


def _set(value: set[Any], memo: Memo) -> set[Any]:
    return memo.setdefault(id(value), set(_items(value, memo)))  # type: ignore[no-any-return]


def _deque(value: deque[Any], memo: Memo) -> deque[Any]:
    twin = memo[id(value)] = deque[Any](maxlen=value.maxlen)
    twin.extend(_items(value, memo))
    return twin


def _frozen_items(value: Any, memo: Memo) -> Any:
    """A tuple or a frozenset is shared, unless it holds something that can change."""
    items = _items(value, memo)
    if items is value or list(map(id, items)) == list(map(id, value)):
        return value
    base = tuple if isinstance(value, tuple) else frozenset
    return memo.setdefault(id(value), base.__new__(type(value), items))


def _object(value: Any, memo: Memo) -> Any:
    twin = memo[id(value)] = object.__new__(type(value))
    copy_entries(vars(value), vars(twin), memo)
    return twin


def _frozen_dataclass(value: Any, memo: Memo) -> Any:
    if hasattr(value, "__dict__") and _all_fixed(map(type, value.__dict__.values())):
        return value
    parts = [getattr(value, name) for name in value.__dataclass_fields__]
    if _all_fixed(map(type, parts)) or all(map(is_fixed, parts)):
        return value
    return copy.deepcopy(value, memo)


_COPIERS: dict[type, Copier] = {list: _list, Pile: _pile, Secret: _secret, set: _set, deque: _deque}
_COPIERS |= dict.fromkeys((dict, defaultdict, Counter), _dict)
_COPIERS[types.MethodType] = lambda method, memo: types.MethodType(
    method.__func__, clone(method.__self__, memo)
)


def is_ordinary(kind: Any) -> bool:
    """Whether a class is written in Python, and so its objects are their attributes."""
    return kind.__new__ is object.__new__ and kind is not object


def _copier_of(kind: type) -> Copier:
    """How to copy a type that is met for the first time."""
    has_more = any(hasattr(kind, name) for name in ("__slots__", "__deepcopy__"))
    copier: Copier = _object if is_ordinary(kind) and not has_more else copy.deepcopy
    if issubclass(kind, enum.Enum | np.generic | type):
        _FIXED.add(kind)
        copier = clone
    elif issubclass(kind, tuple | frozenset):
        copier = _frozen_items
    elif getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        copier = _frozen_dataclass
    return _COPIERS.setdefault(kind, copier)
