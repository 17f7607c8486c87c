"""Sparing the garbage collector work that frees nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Look for no cycles within this. Importing and compiling make many objects that all live."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # This pair makes them old at once, without a look at any.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
