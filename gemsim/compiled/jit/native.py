"""Running the machine code of a built-in game, which needs nothing of Numba's."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import llvmlite.binding as llvm
from numpy.typing import NDArray

ENTRY, ADDRESS = "gemsim_entry", "gemsim_address"  # What `lean.py` adds to a function.


class _Raised(ctypes.Structure):
    """How Numba's code tells of an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


class Native:
    """One function, loaded from its object code.

    Attributes:
        address: Where other compiled code calls it.
    """

    def __init__(self, code: bytes) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine()
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        entry, address = map(engine.get_function_address, (ENTRY, ADDRESS))
        engine.detach()  # It is never freed, for a thread may still be in the code as Python exits.
        self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(entry)
        self.address: int = ctypes.CFUNCTYPE(ctypes.c_int64)(address)()

    def bound(self, arrays: Sequence[NDArray[Any]]) -> Callable[..., int]:
        """The function with these first arguments. One whole number may follow them."""
        fields = [field for array in arrays for field in _fields_of(array)]
        words = (ctypes.c_int64 * (len(fields) + 3))(0, 0, *fields, 0)
        entry, start = self._entry, ctypes.addressof(words)

        def call(number: int = 0, _kept_alive: object = arrays) -> int:
            words[-1] = number
            if entry(start):
                raised = _Raised.from_address(words[1])
                kind, arguments, _ = pickle.loads(ctypes.string_at(raised.pickled, raised.size))
                raise kind(*arguments or ())
            return words[0]

        return call


def _fields_of(array: NDArray[Any]) -> tuple[int, ...]:
    """An array as Numba passes it, with no owner and no parent."""
    return 0, 0, array.size, array.itemsize, array.ctypes.data, *array.shape, *array.strides
