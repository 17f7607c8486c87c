"""The Python that one game's compiled code is made from.

A fingerprint covers every function and constant that is reached, so an edit to any of them, in any
file, is never hidden by the cache.
"""

import hashlib
import re
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gemsim.compiled import primitives
from gemsim.compiled.records import Record, dtype_of
from gemsim.compiled.source_map import SourceMap
from gemsim.support.bytecode import codes_in, describe, instructions, outside_names

Function = Callable[..., Any]
Arguments = Sequence[tuple[np.dtype[Any], int]]  # The layout of each, and its dimensions.

_LEFT_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba"}


class Sources:
    """Follows what functions read, in one game.

    Args:
        label: The game's name, for cache files.
        hooks: For each placeholder in `hooks.py`, the game's function.
        records: For each base record, the game's own.
        source_map: A designer's own functions. Their game may allocate, and has indexes checked.
    """

    def __init__(
        self,
        label: str,
        hooks: Mapping[Function, Function],
        records: Mapping[type, type],
        source_map: SourceMap | None,
    ) -> None:
        self._label = re.sub("[^A-Za-z0-9]", "", label)
        self._hooks, self._records, self.source_map = hooks, records, source_map
        layouts = [dtype_of(record).descr for record in records.values()]
        self._salt = repr([_compiler_mark(), layouts, source_map and source_map.layout()])
        self._reached: dict[Function, dict[tuple[str, ...], Any]] = {}

    def reach(self, function: Function) -> dict[tuple[str, ...], Any]:
        """What `function` reads from outside itself, by its dotted path."""
        if function in self._reached:
            return self._reached[function]
        names = sorted({name for code in codes_in(function.__code__) for name in code.co_names})
        found: dict[tuple[str, ...], Any] = {}
        queue: list[tuple[tuple[str, ...], Any]] = [
            ((k,), v) for k, v in outside_names(function).items()
        ]
        for path, value in queue:
            if (isinstance(value, types.ModuleType) and _is_ours(value.__name__)) or (
                isinstance(value, type) and issubclass(value, IntEnum)
            ):
                members = getattr(value, "__members__", None) or vars(value)
                queue += [((*path, n), members[n]) for n in names if n in members and n not in path]
            else:
                found[path] = self._resolve(value)
        return self._reached.setdefault(function, found)

    def _resolve(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            return self._hooks.get(value, value)
        if isinstance(value, IntEnum):
            return int(value)
        if isinstance(value, type) and issubclass(value, Record):
            return dtype_of(value, self._records)
        return value

    def _called(self, function: Function) -> list[Function]:
        """`function`, and then all that it calls, however indirectly."""
        found = [function]
        for current in found:
            reached = filter(is_source, self.reach(current).values())
            found += [value for value in dict.fromkeys(reached) if value not in found]
        return found

    def fingerprint(self, function: Function, salt: str = "") -> str:
        """A hash of `function`, and of every function and constant that it reaches."""
        digest, called = hashlib.sha256(salt.encode()), self._called(function)
        for current in called:
            digest.update(instructions(current).encode())
            for path, value in self.reach(current).items():
                known_as = called.index(value) if is_source(value) else value
                digest.update(describe((path, known_as)).encode())
        return digest.hexdigest()[:16]

    def calls_designer(self, function: Function) -> bool:
        """Whether a designer's own function is compiled as a part of this one."""
        own = self.source_map.functions if self.source_map else ()
        return any(each in own for each in self._called(function))

    def name(self, function: Function, extra: str = "") -> str:
        """A name for the compiled `function` that no other code has."""
        return f"{function.__name__}_{self._label}_{self.fingerprint(function, self._salt + extra)}"


def is_source(value: object) -> bool:
    """Whether a value is a function that gemsim compiles from its Python."""
    return (
        isinstance(value, types.FunctionType)
        and _is_ours(value.__module__)
        and value.__module__ != primitives.__name__
    )


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] not in _LEFT_TO_NUMBA


@cache
def _compiler_mark() -> str:
    files = sorted(Path(__file__).with_name("jit").glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
