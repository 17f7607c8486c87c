"""Compiling on a second core. Numba holds a lock, so that takes a second process."""

import subprocess
import sys
import threading
from collections.abc import Callable, Sequence

Function = Callable[..., int]

_SCRIPT = """
import os, sys
game, names, *sys.path[:] = sys.argv[1:]
from pkgutil import resolve_name
from gemsim.core.registry import ruleset_of
for name in names.split():
    ruleset_of(game).kernels.build(resolve_name(name))
    print(flush=True)
os._exit(0)
"""


class Aside:
    """Puts functions of a built-in game in the cache. If that fails, they are merely missing."""

    def __init__(self, game: str, functions: Sequence[Function]) -> None:
        self._game = game
        self._passed = {function: threading.Event() for function in functions}
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Begin, in the order of the functions."""
        names = " ".join(f"{each.__module__}:{each.__name__}" for each in self._passed)
        command = [sys.executable, "-c", _SCRIPT, self._game, names, *map(str, sys.path)]
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet)
        threading.Thread(target=self._listen, args=[self._process], daemon=True).start()

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout is not None
        with process:
            for passed in self._passed.values():
                process.stdout.readline()
                passed.set()

    def wait_for(self, function: Function) -> None:
        """Return once the process is past a function, or at once if it will not come to it."""
        if self._process and function in self._passed:
            self._passed[function].wait()

    def stop(self) -> None:
        """Give up what is left."""
        if self._process:
            self._process.kill()
            self._process.wait()
