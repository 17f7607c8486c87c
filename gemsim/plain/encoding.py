"""A prototype's state as data that JSON can hold, and back. Reading it runs no code.

What JSON has no form for is a mapping whose key `$` says what it is. A container that the state
holds twice is written once, and afterwards as `{"$": "same", "as": its path}`.
"""

import dataclasses
import enum
import functools
import inspect
import json
import math
import types
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from gemsim.errors import GemsimError
from gemsim.plain.copying import is_fixed, is_ordinary
from gemsim.plain.piles import Pile, Secret
from gemsim.plain.values import Card
from gemsim.support.checks import one_of
from gemsim.support.entries import Entry
from gemsim.support.text import shown

TAG = "$"
MOST_ITEMS = 1_000_000
_FACTORIES = {kind.__name__: kind for kind in (int, float, bool, str, list, dict, set, Counter)}
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, defaultdict)}


def canonical(value: Any) -> str:
    """Text that is equal for equal values, and the same in every process."""
    try:
        text = _fixed_canonical(value)
    except TypeError:
        text = None
    return text or json.dumps(Writer().write(value, ""))


@functools.lru_cache(maxsize=10_000, typed=True)
def _fixed_canonical(value: Any) -> str | None:
    return json.dumps(Writer().write(value, "")) if is_fixed(value) else None


def fields_of(value: Any) -> dict[str, Any] | None:
    """The attributes of an object of the designer's own class. None for any other value."""
    if dataclasses.is_dataclass(value) and not hasattr(value, "__dict__"):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    kind = type(value)
    is_plain = kind is types.SimpleNamespace or is_ordinary(kind)
    return vars(value) if is_plain and hasattr(value, "__dict__") else None


class Writer:
    """Writes values. `known` has the paths of what is written elsewhere, by `id`."""

    def __init__(self, known: Mapping[int, str] | None = None) -> None:
        self._paths = dict(known or {})

    def write(self, value: Any, path: str) -> Any:
        """One value as plain data."""
        if isinstance(value, enum.Enum):
            return {TAG: "enum", "class": type(value).__name__, "name": value.name}
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return {TAG: "float", "text": str(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, Card):
            return {TAG: "card", "name": value.name}
        if id(value) in self._paths:
            return {TAG: "same", "as": self._paths[id(value)]}
        if type(value) in (list, dict, set, Pile) or not (
            is_fixed(value) or inspect.ismethod(value)
        ):
            self._paths[id(value)] = path
        return self._container(value, path)

    def entries(self, values: Mapping[str, Any], path: str) -> dict[str, Any]:
        """A mapping with text for its keys."""
        return {key: self.write(item, f"{path}.{key}") for key, item in values.items()}

    def _items(self, values: Any, path: str) -> list[Any]:
        return [self.write(item, f"{path}[{at}]") for at, item in enumerate(values)]

    def _container(self, value: Any, path: str) -> Any:
        kind = type(value)
        if isinstance(value, Pile):
            cards, seats = self._items(value, path), sorted(map(int, value.seen_by))
            return {TAG: "Pile", "cards": cards, "seen_by": seats, "deck": value.deck}
        if isinstance(value, Secret):
            among, seats = Writer().write(list(value.among), ""), sorted(map(int, value.seen_by))
            secret = self.write(value.value, f"{path}.value")
            return {TAG: "Secret", "value": secret, "among": among, "seen_by": seats}
        if isinstance(value, list):
            return self._items(value, path)
        if isinstance(value, dict):
            return self._mapping(value, path)
        if isinstance(value, set | frozenset):
            return {TAG: kind.__name__, "items": self._items(sorted(value, key=canonical), path)}
        if isinstance(value, tuple):
            named = {} if kind is tuple else {"class": kind.__name__}
            return {TAG: "tuple", **named, "items": self._items(value, path)}
        if kind is deque:
            return {TAG: "deque", "items": self._items(value, path), "maxlen": value.maxlen}
        if kind is range:
            return {TAG: "range", "items": [value.start, value.stop, value.step]}
        if kind is Fraction:
            return {TAG: "Fraction", "items": [value.numerator, value.denominator]}
        if kind is np.ndarray and value.dtype.kind in "biuf":
            return {TAG: "array", "items": value.tolist(), "dtype": value.dtype.name}
        if kind is types.MethodType:
            return {TAG: "method", "of": self.write(value.__self__, path), "name": value.__name__}
        if kind is types.FunctionType or isinstance(value, type):
            return {TAG: "definition", "class": value.__name__}
        if (fields := fields_of(value)) is not None:
            return {TAG: "object", "class": kind.__name__, "fields": self.entries(fields, path)}
        raise GemsimError(
            f"The state cannot be written, since {path or 'it'} holds {shown(value)}. Keep it to "
            "numbers, text, lists, tuples, sets, dicts, enums and objects of your own classes."
        )

    def _mapping(self, value: dict[Any, Any], path: str) -> Any:
        name = next(n for n, kind in reversed(_MAPPINGS.items()) if isinstance(value, kind))
        if name == "dict" and TAG not in value and all(type(key) is str for key in value):
            return self.entries(value, path)
        pairs = [self._items(pair, f"{path}[{at}]") for at, pair in enumerate(value.items())]
        if not isinstance(value, defaultdict):
            return {TAG: name, "items": pairs}
        return {
            TAG: name,
            "items": pairs,
            "factory": getattr(value.default_factory, "__name__", None),
        }


class Reader:
    """Reads what `Writer` wrote.

    Args:
        definitions: The only classes and functions that may be named: those of the game's code.
        cards: The cards of the game's sheets, by name.
        known: What is read elsewhere, by its path.
    """

    def __init__(
        self, definitions: Mapping[str, Any], cards: Mapping[str, Card], known: Mapping[str, Any]
    ) -> None:
        self._definitions = {"SimpleNamespace": types.SimpleNamespace, **definitions}
        self._cards, self._read = cards, dict(known)

    def read(self, entry: Entry, path: str) -> Any:
        """One value."""
        if isinstance(entry.value, list):
            return self._fill(self._keep([], path), entry, path)
        if not isinstance(entry.value, Mapping):
            if entry.value is None or isinstance(entry.value, bool | int | float | str):
                return entry.value
            raise GemsimError(f"{entry} must be plain data, not {shown(entry.value)}.")
        if TAG not in entry:
            return self.entries(self._keep({}, path), entry, path)
        readers: dict[str, Callable[[Entry, str], Any]] = {
            **dict.fromkeys(_COLLECTIONS, self._collection),
            **dict.fromkeys(_MAPPINGS, self._mapping),
            **dict.fromkeys(("range", "Fraction", "float", "array"), self._number),
            "same": lambda e, _: self._read[one_of("path", e["as"].value, self._read)],
            "card": lambda e, _: self._cards[one_of("card", e["name"].value, self._cards)],
            "enum": self._member,
            "definition": lambda e, _: self._definition(e, object),
            "Pile": self._pile,
            "Secret": self._secret,
            "deque": self._deque,
            "method": self._method,
            "object": self._object,
        }
        reader = readers[one_of(f"kind of value at {entry.path}", entry[TAG].value, readers)]
        try:
            return reader(entry, path)
        except (TypeError, ValueError, ArithmeticError, AttributeError) as error:
            raise GemsimError(f"{entry} cannot be read: {error}.") from None

    def entries(self, target: dict[str, Any], entry: Entry, path: str) -> dict[str, Any]:
        """Fill a mapping that has text for its keys."""
        for key in entry.mapping():
            target[key] = self.read(entry[key], f"{path}.{key}")
        return target

    def _keep(self, value: Any, path: str) -> Any:
        self._read[path] = value
        return value

    def _fill(self, target: Any, entry: Entry, path: str) -> Any:
        for at, item in enumerate(entry.items(0, MOST_ITEMS)):
            target.append(self.read(item, f"{path}[{at}]"))
        return target

    def _definition(self, entry: Entry, base: type) -> Any:
        known = self._definitions
        found = known[one_of("class or function of this game", entry["class"].value, known)]
        if base is not object and not (isinstance(found, type) and issubclass(found, base)):
            raise TypeError(f"{found.__name__} is no {base.__name__}")
        return found

    def _member(self, entry: Entry, _path: str) -> Any:
        members = self._definition(entry, enum.Enum).__members__
        return members[one_of("member", entry["name"].value, members)]

    def _collection(self, entry: Entry, path: str) -> Any:
        base = _COLLECTIONS[entry[TAG].value]
        items = self._fill([], entry["items"], path)
        if "class" in entry:
            return self._keep(tuple.__new__(self._definition(entry, tuple), items), path)
        return self._keep(base(items), path)

    def _mapping(self, entry: Entry, path: str) -> Any:
        mapping = self._keep(_MAPPINGS[entry[TAG].value](), path)
        if (name := entry.get("factory", None).value) is not None:
            mapping.default_factory = _FACTORIES[one_of("default of a dict", name, _FACTORIES)]
        for at, pair in enumerate(entry["items"].items(0, MOST_ITEMS)):
            key, item = self._fill([], pair, f"{path}[{at}]")
            mapping[key] = item
        return mapping

    def _number(self, entry: Entry, path: str) -> Any:
        kind = entry[TAG].value
        if kind == "float":
            return float(entry["text"].text())
        if kind == "array":
            dtype = np.dtype(entry["dtype"].text())
            if dtype.kind not in "biuf":
                raise TypeError("an array holds numbers")
            return self._keep(np.array(entry["items"].value, dtype), path)
        numbers = [item.whole(-(2**63), 2**63) for item in entry["items"].items(2, 3)]
        return range(*numbers) if kind == "range" else Fraction(*numbers)

    def _seats(self, entry: Entry) -> set[int]:
        return {seat.whole(0, 99) for seat in entry.get("seen_by", []).items(0, 99)}

    def _pile(self, entry: Entry, path: str) -> Any:
        pile = Pile[Any]((), self._seats(entry), entry.get("deck", "").text())
        return self._fill(self._keep(pile, path), entry["cards"], path)

    def _secret(self, entry: Entry, path: str) -> Any:
        among = Reader(self._definitions, self._cards, {}).read(entry["among"], "")
        secret = self._keep(Secret(among[0] if among else None, among, self._seats(entry)), path)
        secret.value = self.read(entry["value"], f"{path}.value")
        return secret

    def _deque(self, entry: Entry, path: str) -> Any:
        queue = deque[Any](maxlen=entry["maxlen"].value)
        return self._fill(self._keep(queue, path), entry["items"], path)

    def _method(self, entry: Entry, path: str) -> Any:
        owner, name = self.read(entry["of"], path), entry["name"].text()
        function = getattr(type(owner), name)
        if function not in self._definitions.values():
            raise TypeError(f"{name} is none of the game's own methods")
        return types.MethodType(function, owner)

    def _object(self, entry: Entry, path: str) -> Any:
        kind = self._definition(entry, object)
        value = self._keep(kind() if kind is types.SimpleNamespace else object.__new__(kind), path)
        for name, item in self.entries({}, entry["fields"], path).items():
            if name.startswith("__"):
                raise ValueError(f"{name} is no field")
            if hasattr(value, "__dict__"):
                vars(value)[name] = item
            else:
                object.__setattr__(value, name, item)
        return value
