"""Stopping compiled code, which takes no notice of an interrupt by itself."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class Halted(Exception):  # noqa: N818
    """The games were abandoned, and nobody is waiting for them."""


class Halt:
    """A flag for all threads that play for one call. A copy in another process is its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_set = False
        self._listeners: list[Callable[[], None]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Halt, ()

    def set(self) -> None:
        """Make every loop and search that is watched return."""
        with self._lock:
            self._is_set = True
            for listener in self._listeners:
                listener()

    def check(self) -> None:
        """Raise if the flag is set, before work that cannot be stopped."""
        if self._is_set:
            raise Halted

    @contextmanager
    def watching(self, listener: Callable[[], None]) -> Iterator[None]:
        """Within this, `listener` is called once the flag is set."""
        with self._lock:
            self._listeners.append(listener)
            if self._is_set:
                listener()
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)

    def attend(self, work: Callable[[], None]) -> None:
        """Do `work`. The main thread hands it to another, to stay free for an interrupt."""
        if threading.current_thread() is not threading.main_thread():
            work()
            return
        errors: list[BaseException] = []
        done = threading.Event()

        def run() -> None:
            try:
                work()
            except BaseException as error:
                errors.append(error)
            done.set()

        try:
            threading.Thread(target=run, daemon=True).start()
            while not done.wait(0.1):  # On Windows, an endless wait cannot be interrupted.
                pass
        except BaseException:
            self.set()
            raise
        if errors:
            raise errors.pop()


abandoned: ContextVar[Halt] = ContextVar("abandoned")  # Set once nobody waits for this thread.
