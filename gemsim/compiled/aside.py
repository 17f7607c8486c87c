"""Compiling on a second core. Numba holds a lock, so that takes a second process."""

import subprocess
import sys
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
        self._game, self._left = game, list(functions)
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Begin, in the order of the functions."""
        names = " ".join(f"{each.__module__}:{each.__name__}" for each in self._left)
        command = [sys.executable, "-c", _SCRIPT, self._game, names, *map(str, sys.path)]
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet)

    def wait_for(self, function: Function) -> None:
        """Return once the process is past a function, or at once if it will not come to it."""
        while self._process and self._process.stdout and function in self._left:
            self._process.stdout.readline()
            del self._left[0]

    def stop(self) -> None:
        """Give up what is left."""
        if self._process:
            with self._process:
                self._process.kill()
