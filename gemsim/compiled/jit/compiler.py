"""Compiling plain Python functions with Numba, for one game at a time.

Rules and engine carry no decorators. The compiler copies a function and all that it calls, points
the copies at one game's hooks, and compiles those. The cache key is a fingerprint of every function
and constant reached, so an edit to any of them, in any file, is never hidden by the cache.
"""

import hashlib
import inspect
import re
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any

import numba
from numba.core import event
from numba.core.registry import CPUDispatcher

from gemsim.compiled.jit import intrinsics, lean, tracing
from gemsim.compiled.jit.cache import DiskCache
from gemsim.compiled.records import Record, dtype_of
from gemsim.compiled.source_map import SourceMap
from gemsim.support.bytecode import codes_in, describe, instructions, outside_names

Function = Callable[..., Any]

_LEFT_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba"}
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Helper(CPUDispatcher):  # type: ignore[misc]
    """A function called from compiled code, compiled once for all widths of integer."""

    def get_call_template(self, args: Sequence[Any], kws: Mapping[str, Any]) -> Any:
        return super().get_call_template([_widened(arg) for arg in args], kws)


def _widened(kind: Any) -> Any:
    if isinstance(kind, numba.types.Integer) and kind != numba.uint64:
        return numba.int64
    return numba.types.unliteral(kind)


class _OnCacheMiss(event.Listener):  # type: ignore[misc]
    def __init__(self, dispatcher: Any, action: Callable[[], None]) -> None:
        self.dispatcher, self.action = dispatcher, action

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is self.dispatcher:
            self.action()

    def on_end(self, _event: Any) -> None:
        """Only the start is news."""


def numba_type(dtype: Any) -> Any:
    """Numba's type for a record's layout."""
    return numba.from_dtype(dtype)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] not in _LEFT_TO_NUMBA


class Compiler:
    """Compiles functions for one game.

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
        source_map: SourceMap | None = None,
    ) -> None:
        self._label = re.sub("[^A-Za-z0-9]", "", label)
        self._hooks, self._records, self._source_map = hooks, records, source_map
        self._options = _OPTIONS | ({"_nrt": True, "boundscheck": True} if source_map else {})
        # Numba links some recursive calls late, and loading those from its cache aborts Python.
        self._is_cached = not (source_map and source_map.has_recursion)
        self._helpers: dict[Function, Any] = {}
        self._salt = repr(
            [
                [inspect.getsource(m) for m in (intrinsics, lean, tracing, sys.modules[__name__])],
                numba.config.BOUNDSCHECK,
                [dtype_of(record).descr for record in records.values()],
                source_map and source_map.layout(),
            ]
        )

    def build(
        self,
        function: Function,
        arguments: Sequence[Any],
        on_cache_miss: Callable[[], None],
        *,
        from_python: bool = True,
    ) -> Any:
        """Numba's result for `function`, which returns an integer, cached on disk."""
        options = {**self._options, "nogil": True, "no_cpython_wrapper": not from_python}
        copy = self._unlinked(function, repr(arguments))
        dispatcher = CPUDispatcher(copy, targetoptions=options, pipeline_class=lean.Outermost)
        if self._is_cached:
            dispatcher._cache = DiskCache(copy.__qualname__)
        if self._source_map:  # Cached code that allocates needs the rest of Numba, which is slow.
            dispatcher.targetctx.refresh()

        def link() -> None:
            on_cache_miss()
            self._link(function, copy)

        with event.install_listener("numba:compile", _OnCacheMiss(dispatcher, link)):
            dispatcher.compile(numba.int64(*arguments))
        return dispatcher.overloads[tuple(arguments)]

    def _reach(self, function: Function) -> dict[tuple[str, ...], Any]:
        """What `function` reads from outside itself, by its dotted path."""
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
        return found

    def _resolve(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            return self._hooks.get(value, value)
        if isinstance(value, IntEnum):
            return int(value)
        if isinstance(value, type) and issubclass(value, Record):
            return dtype_of(value, self._records)
        return value

    def fingerprint(self, function: Function, salt: str = "") -> str:
        """A hash of `function`, and of every function and constant that it reaches."""
        digest = hashlib.sha256(salt.encode())
        queue = [function]
        for current in queue:
            digest.update(instructions(current).encode())
            for path, value in self._reach(current).items():
                if _is_source(value):
                    if value not in queue:
                        queue.append(value)
                    value = queue.index(value)  # noqa: PLW2901
                digest.update(describe((path, value)).encode())
        return digest.hexdigest()[:16]

    def _unlinked(self, function: Function, extra: str = "") -> Any:
        """A copy of `function` that reads nothing yet, under a name that no other code has."""
        code, namespace = function.__code__, {"__name__": function.__module__}
        cells = tuple(types.CellType() for _ in code.co_freevars)
        copy: Any = types.FunctionType(code, namespace, None, function.__defaults__, cells)
        mark = self.fingerprint(function, self._salt + extra)
        copy.__qualname__ = f"{function.__name__}_{self._label}_{mark}"
        return copy

    def _link(self, function: Function, copy: Any) -> None:
        """Give the copy constants and compiled helpers in place of what `function` reads."""
        values: dict[str, Any] = {}
        for (*owners, name), value in self._reach(function).items():
            namespace = values
            for owner in owners:
                namespace = vars(namespace.setdefault(owner, types.ModuleType(owner)))
            namespace[name] = value
            if isinstance(value, types.FunctionType):
                linked = self._helper(value) if _is_source(value) else value
                namespace[name] = intrinsics.INTRINSICS.get(value, linked)
        for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True):
            cell.cell_contents = values.pop(name, None)
        copy.__globals__.update(values)

    def _helper(self, function: Function) -> Any:
        if function not in self._helpers:
            copy = self._unlinked(function)
            self._helpers[function] = self._dispatcher(function, copy)
            self._link(function, copy)  # Last, since a function may call itself.
        return self._helpers[function]

    def _dispatcher(self, function: Function, copy: Any) -> Any:
        """A designer's functions, and those that adapt them, have pipelines that explain faults."""
        options = {**self._options, "no_cpython_wrapper": True, "forceinline": True}
        if self._source_map and function in self._source_map.functions:
            copy.source_map, copy.original = self._source_map, function
            # Numba matches recursive calls by exact type.
            kind = CPUDispatcher if self._source_map.is_recursive(function) else _Helper
            options["error_model"] = "python"
            return kind(copy, targetoptions=options, pipeline_class=tracing.Designed)
        if hasattr(function, "expects"):
            copy.source_map, copy.original = self._source_map, function
            return _Helper(copy, targetoptions=options, pipeline_class=tracing.Adapting)
        return _Helper(copy, targetoptions=options, pipeline_class=lean.Inlined)


def _is_source(value: object) -> bool:
    return (
        isinstance(value, types.FunctionType)
        and _is_ours(value.__module__)
        and value not in intrinsics.INTRINSICS
    )
