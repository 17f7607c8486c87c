"""Compiling plain Python functions with Numba, for one game at a time.

Rules and engine carry no decorators. The compiler copies a function and all that it calls, points
the copies at one game's hooks, and compiles those.
"""

import pickle
import types
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import compiler, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numpy.typing import NDArray

from gemsim.compiled.jit import intrinsics, lean, tracing
from gemsim.compiled.sources import Arguments, Function, Sources, is_source

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Helpers without a designer's code, which an edit to a game therefore does not compile again.
_shared: dict[tuple[str, str, bool], Any] = {}


class _Helper(CPUDispatcher):  # type: ignore[misc]
    """A function called from compiled code, compiled once for all widths of integer."""

    def get_call_template(self, args: Sequence[Any], kws: Mapping[str, Any]) -> Any:
        return super().get_call_template([_widened(arg) for arg in args], kws)


def _widened(kind: Any) -> Any:
    if isinstance(kind, numba.types.Integer) and kind != numba.uint64:
        return numba.int64
    return numba.types.unliteral(kind)


class Hosted(NamedTuple):
    """A function of a designer's game, which calls on Numba to allocate and to raise errors."""

    result: Any
    entry: Callable[..., int]

    @property
    def address(self) -> int:
        """Where other compiled code calls it."""
        return int(self.result.library.get_pointer_to_function(self.result.fndesc.llvm_func_name))

    def bound(self, arrays: Sequence[NDArray[Any]]) -> Callable[..., int]:
        """The function with these first arguments."""
        return partial(self.entry, *arrays)

    def stored(self) -> bytes | None:
        """What `Compiler.restored` takes, unless the code holds an address of this process."""
        if self.result.library.has_dynamic_globals:
            return None
        return serialize.dumps(self.result._reduce())  # type: ignore[no-any-return]


def _numba_type(dtype: np.dtype[Any], dimensions: int) -> Any:
    item = numba.from_dtype(dtype)
    return numba.types.Array(item, dimensions, "C") if dimensions else item


class Compiler:
    """Compiles functions for one game. Each returns an integer."""

    def __init__(self, sources: Sources) -> None:
        self._sources, self._source_map = sources, sources.source_map
        self._options = _OPTIONS | ({"_nrt": True, "boundscheck": True} if self._source_map else {})
        self._helpers: dict[Function, Any] = {}

    def object_code(self, function: Function, arguments: Arguments) -> bytes:
        """A function of a built-in game, for `Native`."""
        return bytes(self._compiled(function, arguments, False).library.object_code())

    def hosted(self, function: Function, arguments: Arguments) -> Hosted:
        """A function of a designer's game. Python calls those that take arrays."""
        return self._hosting(self._compiled(function, arguments, arguments[0][1] > 0))

    def restored(self, stored: bytes) -> Hosted | None:
        """A function of a designer's game from the cache, if that can be loaded."""
        with global_compiler_lock, suppress(Exception):  # Whatever is wrong, compiling mends it.
            context = cpu_target.target_context
            context.refresh()
            return self._hosting(compiler.CompileResult._rebuild(context, *pickle.loads(stored)))
        return None

    def _hosting(self, result: Any) -> Hosted:
        assert self._source_map is not None
        return Hosted(result, self._source_map.explained(result.entry_point))

    def _compiled(self, function: Function, arguments: Arguments, has_wrapper: bool) -> Any:
        options = {**self._options, "nogil": True, "no_cpython_wrapper": not has_wrapper}
        copy = self._unlinked(function, repr(arguments))
        self._link(function, copy)
        dispatcher = CPUDispatcher(copy, targetoptions=options, pipeline_class=lean.Outermost)
        kinds = tuple(_numba_type(*argument) for argument in arguments)
        dispatcher.compile(numba.int64(*kinds))
        return dispatcher.overloads[kinds]

    def _unlinked(self, function: Function, extra: str = "") -> Any:
        """A copy of `function` that reads nothing yet."""
        code, namespace = function.__code__, {"__name__": function.__module__}
        cells = tuple(types.CellType() for _ in code.co_freevars)
        copy: Any = types.FunctionType(code, namespace, None, function.__defaults__, cells)
        copy.__qualname__ = self._sources.name(function, extra)
        return copy

    def _link(self, function: Function, copy: Any) -> None:
        """Give the copy constants and compiled helpers in place of what `function` reads."""
        values: dict[str, Any] = {}
        for (*owners, name), value in self._sources.reach(function).items():
            namespace = values
            for owner in owners:
                namespace = vars(namespace.setdefault(owner, types.ModuleType(owner)))
            namespace[name] = value
            if isinstance(value, types.FunctionType):
                linked = self._helper(value) if is_source(value) else value
                namespace[name] = intrinsics.INTRINSICS.get(value, linked)
        for name, cell in zip(copy.__code__.co_freevars, copy.__closure__ or (), strict=True):
            cell.cell_contents = values.pop(name, None)
        copy.__globals__.update(values)

    def _helper(self, function: Function) -> Any:
        if function not in self._helpers:
            key = function.__name__, self._sources.fingerprint(function), bool(self._source_map)
            shared = {} if self._sources.calls_designer(function) else _shared
            if key not in shared:
                copy = self._unlinked(function)
                shared[key] = self._helpers[function] = self._dispatcher(function, copy)
                self._link(function, copy)  # Last, since a function may call itself.
            self._helpers[function] = shared[key]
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
        # One that calls itself cannot vanish, so each inlined copy would only be more to compile.
        reached = self._sources.reach(function).values()
        options["forceinline"] = all(value is not function for value in reached)
        return _Helper(copy, targetoptions=options, pipeline_class=lean.Inlined)
