"""Machine code for `primitives.py`."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gemsim.compiled import primitives


def _allocate(context: Any, builder: Any, record: Any) -> Any:
    # Numba's own `alloca_once` zeroes the slot, which stalls LLVM on a large record.
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_data_type(record))
    slot.align = 16
    return slot


def _copy(context: Any, builder: Any, target: Any, source: Any, record: Any) -> None:
    cgutils.raw_memmove(builder, target, source, context.get_constant(types.intp, record.size), 1)


def _blank(_typing: Any, layout: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
        return _allocate(context, builder, signature.return_type)

    return layout.dtype(layout), emit


def _copy_of(_typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        slot = _allocate(context, builder, record)
        _copy(context, builder, slot, args[0], record)
        return slot

    return record(record), emit


def _overwrite(_typing: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        _copy(context, builder, args[0], args[1], target)
        return context.get_dummy_value()

    return (types.void(target, source), emit) if target == source else None


def _trailing_zeros(_typing: Any, _number: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), emit


def _bits_set(_typing: Any, _number: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), emit


def _call_at(_typing: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        pointer = convention.get_function_type(types.int64, kinds).as_pointer()
        values = cgutils.unpack_tuple(builder, args[1])
        status, result = convention.call_function(
            builder, builder.inttoptr(args[0], pointer), types.int64, kinds, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(address, arguments), emit


def _detached(_typing: Any, item: Any) -> Any:
    is_row = isinstance(item, types.Array)
    kind = types.Array(item.dtype, item.ndim, "C") if is_row else item

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        body = (lambda row: row[:].copy()) if is_row else (lambda value: value)
        return context.compile_internal(builder, body, signature, args)

    return kind(item), emit


def _is_in_record(_typing: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        if not isinstance(items, types.Array):
            return cgutils.false_bit
        # Only an array that compiled code has allocated has an owner.
        return cgutils.is_null(
            builder, context.make_array(items)(context, builder, args[0]).meminfo
        )

    return types.boolean(items), emit


INTRINSICS: dict[Callable[..., Any], Any] = {
    primitives.blank: intrinsic(_blank),
    primitives.copy_of: intrinsic(_copy_of),
    primitives.overwrite: intrinsic(_overwrite),
    primitives.trailing_zeros: intrinsic(_trailing_zeros),
    primitives.bits_set: intrinsic(_bits_set),
    primitives.call_at: intrinsic(_call_at),
    primitives.detached: intrinsic(_detached),
    primitives.is_in_record: intrinsic(_is_in_record),
}
