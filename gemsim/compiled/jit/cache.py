"""Compiled code on disk. A file that is damaged, or cannot be written, is compiled again."""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.misc.appdirs import user_cache_dir

from gemsim import errors
from gemsim.support.files import prune, write_file

_DIGEST_BYTES = hashlib.sha256().digest_size


def _folders() -> list[Path]:
    """Where files are looked for. A new one goes to the first folder that takes it."""
    if chosen := numba.config.CACHE_DIR:
        return [Path(chosen, "gemsim")]
    package = Path(errors.__file__).parent
    return [package / "__pycache__" / "compiled", Path(user_cache_dir("gemsim", "gemsim"))]


class DiskCache(caching.NullCache):  # type: ignore[misc]
    """The cache of one function, whose name holds a fingerprint of all its code."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _file_name(self, context: Any) -> str:
        """Machines that share a folder may differ in their processors and their libraries."""
        versions = (numba.__version__, llvmlite.__version__, np.__version__, sys.version)
        machine = repr((context.codegen().magic_tuple(), versions))
        return f"{self._name}-{hashlib.sha256(machine.encode()).hexdigest()[:12]}.nbc"

    def load_overload(self, _signature: Any, context: Any) -> Any:
        """Numba's result, or None if no sound file has it."""
        for file in (folder / self._file_name(context) for folder in _folders()):
            with suppress(Exception):  # Whatever is wrong with a file, compiling mends it.
                content = file.read_bytes()
                digest, payload = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
                if hashlib.sha256(payload).digest() == digest:
                    with suppress(OSError):
                        os.utime(file)
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        """Keep a result, unless it holds an address of this process."""
        if result.library.has_dynamic_globals:
            return
        payload = serialize.dumps(result._reduce())
        content = hashlib.sha256(payload).digest() + payload
        for folder in _folders():
            with suppress(errors.GemsimError):
                write_file(folder / self._file_name(result.target_context), content)
                prune(folder, "*.nbc")
                return
