"""Describing what a function does, so that an edit to it can be noticed."""

import dis
import hashlib
import types
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """Some code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def describe(value: object) -> str:
    """Text that changes whenever the constant `value` does, and is the same in every process."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    if isinstance(value, tuple):
        return str([describe(item) for item in value])
    if isinstance(value, frozenset):
        return str(sorted(map(describe, value)))
    if isinstance(value, types.ModuleType | types.FunctionType):
        return value.__name__
    return "code" if isinstance(value, types.CodeType) else repr(value)


def instructions(function: Any) -> str:
    """A function's own code, without its name, its file or its line numbers."""
    parts = [(code.co_code, code.co_names, code.co_consts) for code in codes_in(function.__code__)]
    return describe((*parts, tuple(filter(_is_constant, function.__defaults__ or ()))))


def outside_names(function: Any) -> dict[str, Any]:
    """The globals and the variables of enclosing functions that a function may read."""
    names = sorted({name for code in codes_in(function.__code__) for name in code.co_names})
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            found[name] = cell.cell_contents
    return found


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | str | bytes | np.number | np.ndarray | None)


def source_hash(functions: Iterable[Any]) -> str:
    """A hash of some functions, with the constants and the functions of their module they use."""
    digest, queue = hashlib.sha256(), list(functions)
    for function in queue:
        digest.update(instructions(function).encode())
        for name, value in outside_names(function).items():
            if isinstance(value, types.FunctionType) and value.__module__ == function.__module__:
                queue += [value] * (value not in queue)
            elif _is_constant(value):
                digest.update(describe((name, value)).encode())
    return digest.hexdigest()[:16]


def first_use(function: Any, name: object) -> int | None:
    """The line on which a function first uses a global or an attribute of that name."""
    steps = (step for code in codes_in(function.__code__) for step in dis.get_instructions(code))
    places = (step.positions for step in steps if step.argval == name and "FAST" not in step.opname)
    return next((place.lineno for place in places if place), None)
