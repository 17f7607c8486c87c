"""Fixed-size records, declared as annotated classes.

Compiled code sees a record as a NumPy structured scalar and Python sees it through ctypes. Both
read `s.scores[seat]`, so one declaration types the two sides.
"""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Protocol, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray


class Ints(Protocol):
    """A one-dimensional field: `Annotated[Ints, "i1", (256,)]`."""

    @overload
    def __getitem__(self, at: int, /) -> int: ...
    @overload
    def __getitem__(self, at: slice, /) -> "Ints": ...
    def __setitem__(self, at: int | slice, value: int | Sequence[int], /) -> None: ...
    def __iter__(self) -> Iterator[int]: ...
    def __len__(self) -> int: ...


class Grid(Protocol):
    """A two-dimensional field. Through ctypes, index it one step at a time."""

    @overload
    def __getitem__(self, at: int | tuple[int, slice], /) -> Ints: ...
    @overload
    def __getitem__(self, at: tuple[int, int], /) -> int: ...
    def __setitem__(self, at: tuple[int, int], value: int, /) -> None: ...


class Cube(Protocol):
    """A three-dimensional field."""

    @overload
    def __getitem__(self, at: int, /) -> Grid: ...
    @overload
    def __getitem__(self, at: tuple[int, int], /) -> Ints: ...
    @overload
    def __getitem__(self, at: tuple[int, int, int], /) -> int: ...
    def __setitem__(self, at: tuple[int, int, int], value: int, /) -> None: ...


class Record:
    """Base of record declarations. A field is an `int`, `bool`, `float`, record or `Annotated`."""


_SCALARS: dict[object, str] = {int: "i4", bool: "?", float: "f8"}


def dtype_of(record: type[Record], concrete: Mapping[type, type] | None = None) -> np.dtype[Any]:
    """The layout of `record`, with each nested record in `concrete` replaced by its value."""
    concrete = concrete or {}
    record = concrete.get(record, record)
    fields: list[Any] = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is Annotated:
            fields.append((name, *get_args(hint)[1:]))
        elif hint in _SCALARS:
            fields.append((name, _SCALARS[hint]))
        else:
            fields.append((name, dtype_of(hint, concrete)))
    return np.dtype(fields, align=True)


@cache
def struct_of(dtype: np.dtype[Any]) -> Any:
    """The ctypes twin of a layout. It reads a field twenty times as fast as NumPy does."""
    struct = np.ctypeslib.as_ctypes_type(dtype)
    assert ctypes.sizeof(struct) == dtype.itemsize
    return struct


def shared_record(dtype: np.dtype[Any]) -> tuple[NDArray[Any], Any]:
    """One zeroed record, as a one-element array for compiled code and as a struct for Python."""
    array = np.zeros(1, dtype)
    return array, struct_of(dtype).from_buffer(array.view(np.uint8))


def bytes_of(struct: Any) -> memoryview:
    """A struct's memory, to read or to write."""
    return memoryview(struct).cast("B")
