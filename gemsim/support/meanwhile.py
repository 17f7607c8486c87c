"""Doing a second piece of work in a thread, on the core that the first leaves idle."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from gemsim.support.halt import Halt, abandoned

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work`, and give a function that waits for its result.

    Leaving stops any games that it is playing, so an error or an interrupt is not held up.
    """
    halt, context, thread = Halt(), copy_context(), ThreadPoolExecutor(1)
    context.run(abandoned.set, halt)
    try:
        yield thread.submit(context.run, work).result
    finally:
        halt.set()
        thread.shutdown(wait=False)
