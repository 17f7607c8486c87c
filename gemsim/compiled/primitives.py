"""Operations that Numba cannot compile from Python. `intrinsics.py` gives their machine code."""

from typing import Any, TypeVar

from gemsim.compiled.records import Record, dtype_of, struct_of

R = TypeVar("R", bound=Record)


def blank(record: type[R]) -> R:
    """An uninitialised record on the stack. It is gone when the calling function returns."""
    return struct_of(dtype_of(record))()  # type: ignore[no-any-return]


def copy_of(record: R) -> R:
    """A copy on the stack. Each call site owns one slot, which a loop reuses."""
    raise TypeError("copy_of() works only in compiled code")


def overwrite(target: R, source: R) -> None:
    """Make `target` equal to `source`."""
    raise TypeError("overwrite() works only in compiled code")


def trailing_zeros(number: int) -> int:
    """The place of the lowest bit that is set."""
    return (number & -number).bit_length() - 1


def bits_set(number: int) -> int:
    """How many bits are set."""
    return number.bit_count()


def call_at(address: int, arguments: tuple[Any, ...]) -> int:
    """Call the compiled function at `address`, passing on any exception that it raises."""
    raise TypeError("call_at() works only in compiled code")


def detached(item: Any) -> Any:
    """An item of a list, copied if it is a row that would change with the list."""
    raise TypeError("detached() works only in compiled code")


def is_in_record(items: Any) -> bool:
    """Whether a list is a record's field or a slice of one, and not a copy."""
    raise TypeError("is_in_record() works only in compiled code")
