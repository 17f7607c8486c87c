"""Compiling on a second core. Numba holds a lock, so that takes a second process."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SCRIPT = """
import os, sys
name, *sys.path[:] = sys.argv[1:]
from gemsim.core.registry import ruleset_of
ruleset_of(name).prepare()
os._exit(0)
"""


@contextmanager
def compiling_loop(game: str) -> Iterator[None]:
    """Meanwhile, put a built-in game's loop in the cache. If that fails, it is merely missing."""
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-c", _SCRIPT, game, *map(str, sys.path)]
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()
