"""Stopping compiled code, which takes no notice of an interrupt by itself."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray


class Halted(Exception):  # noqa: N818
    """The games were abandoned, and nobody is waiting for them."""


class Halt:
    """A flag for all threads that play for one call. A copy in another process is its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_set = False
        self._minds: dict[int, NDArray[Any]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Halt, ()

    def set(self) -> None:
        """Make every loop and search that is watched return."""
        with self._lock:
            self._is_set = True
            for minds in self._minds.values():
                minds["halted"] = True

    @contextmanager
    def watching(self, minds: NDArray[Any]) -> Iterator[None]:
        """Pass the flag on to these minds."""
        with self._lock:
            self._minds[id(minds)], minds["halted"] = minds, self._is_set
        try:
            yield
        finally:
            with self._lock:
                del self._minds[id(minds)]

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
