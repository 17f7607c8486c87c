"""Compiling plain Python functions with Numba, for one game at a time.

Rules and engine carry no decorators. The compiler copies a function and all that it calls, points
the copies at one game's hooks, and compiles those. The cache key is a fingerprint of every function
and constant reached, so an edit to any of them, in any file, is never hidden by the cache.
"""

import hashlib
import inspect
import sys
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.registry import CPUDispatcher

from gemsim.engine import intrinsics
from gemsim.engine.records import Record, dtype_of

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
    def __init__(self, action: Callable[[], None]) -> None:
        self.action = action

    def on_start(self, _event: Any) -> None:
        self.action()

    def on_end(self, _event: Any) -> None:
        """Only the start is news."""


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] not in _LEFT_TO_NUMBA


def _describe(value: object) -> str:
    """Text that changes whenever the constant `value` does."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    if isinstance(value, tuple):
        return str([_describe(item) for item in value])
    if isinstance(value, types.ModuleType | types.FunctionType):
        return value.__name__
    return "code" if isinstance(value, types.CodeType) else repr(value)


class Compiler:
    """Compiles functions for one game.

    Args:
        label: The game's name, for cache files.
        hooks: For each placeholder in `hooks.py`, the game's function.
        records: For each base record, the game's own.
    """

    def __init__(
        self, label: str, hooks: Mapping[Function, Function], records: Mapping[type, type]
    ) -> None:
        self._label = "".join(filter(str.isalnum, label))
        self._hooks = hooks
        self._records = records
        self._helpers: dict[Function, Any] = {}
        self._salt = repr(
            [
                inspect.getsource(intrinsics),
                inspect.getsource(sys.modules[__name__]),
                numba.config.BOUNDSCHECK,
                [dtype_of(record).descr for record in records.values()],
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
        options = {**_OPTIONS, "nogil": True, "no_cpython_wrapper": not from_python}
        copy = self._copy(function, repr(arguments))
        dispatcher = CPUDispatcher(copy, targetoptions=options)
        with suppress(RuntimeError):  # No folder can be written: compile in every process.
            dispatcher.enable_caching()
        with event.install_listener("numba:compile", _OnCacheMiss(on_cache_miss)):
            dispatcher.compile(numba.int64(*arguments))
        return dispatcher.overloads[tuple(arguments)]

    def _reach(self, function: Function) -> dict[tuple[str, ...], Any]:
        """What `function` reads from outside itself, by its dotted path."""
        names = sorted({name for code in _codes(function.__code__) for name in code.co_names})
        found: dict[tuple[str, ...], Any] = {}
        for name in names:
            if name not in function.__globals__:
                continue
            value = function.__globals__[name]
            if (isinstance(value, types.ModuleType) and _is_ours(value.__name__)) or (
                isinstance(value, type) and issubclass(value, IntEnum)
            ):
                members = getattr(value, "__members__", None) or vars(value)
                found |= {(name, part): members[part] for part in names if part in members}
            else:
                found[(name,)] = value
        return {path: self._resolve(value) for path, value in found.items()}

    def _resolve(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            return self._hooks.get(value, value)
        if isinstance(value, IntEnum):
            return int(value)
        if isinstance(value, type) and issubclass(value, Record):
            return dtype_of(value, self._records)
        return value

    def _fingerprint(self, function: Function, extra: str) -> str:
        digest = hashlib.sha256((self._salt + extra).encode())
        queue = [function]
        for current in queue:
            for code in _codes(current.__code__):
                parts = (code.co_code, code.co_names, code.co_consts, current.__defaults__)
                digest.update(_describe(parts).encode())
            for path, value in self._reach(current).items():
                if _is_source(value):
                    if value not in queue:
                        queue.append(value)
                    value = queue.index(value)  # noqa: PLW2901
                digest.update(_describe((path, value)).encode())
        return digest.hexdigest()[:16]

    def _copy(self, function: Function, extra: str = "") -> Any:
        """A copy of `function` whose globals are constants and compiled helpers."""
        copy = _unlinked(function, f"{self._label}_{self._fingerprint(function, extra)}")
        self._link(function, copy.__globals__)
        return copy

    def _link(self, function: Function, namespace: dict[str, Any]) -> None:
        for path, value in self._reach(function).items():
            linked = value
            if isinstance(value, types.FunctionType):
                linked = self._helper(value) if _is_source(value) else value
                linked = intrinsics.INTRINSICS.get(value, linked)
            if len(path) == 1:
                namespace[path[0]] = linked
            else:
                setattr(namespace.setdefault(path[0], types.ModuleType(path[0])), path[1], linked)

    def _helper(self, function: Function) -> Any:
        if function not in self._helpers:
            # Symbols are global to the process, so each game's copy needs a name of its own.
            copy = _unlinked(function, f"{self._label}_{self._fingerprint(function, '')}")
            options = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
            self._helpers[function] = _Helper(copy, targetoptions=options)
            self._link(function, copy.__globals__)  # Last, since a function may call itself.
        return self._helpers[function]


def _is_source(value: object) -> bool:
    return (
        isinstance(value, types.FunctionType)
        and _is_ours(value.__module__)
        and value not in intrinsics.INTRINSICS
    )


def _unlinked(function: Function, tag: str) -> Any:
    namespace = {"__name__": function.__module__}
    copy = types.FunctionType(function.__code__, namespace, None, function.__defaults__)
    copy.__qualname__ = f"{function.__name__}_{tag}"
    return copy
