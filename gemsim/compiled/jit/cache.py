"""Compiled code on disk. A file that is damaged, or cannot be written, is compiled again."""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import llvmlite.binding as llvm
import numpy as np
from platformdirs import user_cache_path

from gemsim import errors
from gemsim.support.files import prune, write_file

# Numba's settings that change the code.
_SHAPING = ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT")
_DIGEST_BYTES = hashlib.sha256().digest_size


def _folders() -> list[Path]:
    """Where files are looked for. A new one goes to the first folder that takes it."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "gemsim")]
    package = Path(errors.__file__).parent
    return [package / "__pycache__" / "compiled", user_cache_path("gemsim", False)]


@cache
def machine() -> str:
    """Machines that share a folder may differ in their processors, libraries and settings."""
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    versions = version("numba"), llvm.llvm_version_info, np.__version__, sys.version
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SHAPING]
    found = repr((llvm.get_process_triple(), processor, versions, settings))
    return hashlib.sha256(found.encode()).hexdigest()[:12]


def _files(name: str) -> list[Path]:
    return [folder / f"{name}-{machine()}.nbc" for folder in _folders()]


def read(name: str) -> bytes | None:
    """What was kept under a name, or None if no sound file has it."""
    for file in _files(name):
        with suppress(OSError):
            content = file.read_bytes()
            digest, payload = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if hashlib.sha256(payload).digest() == digest:
                with suppress(OSError):
                    os.utime(file)
                return payload
    return None


def write(name: str, payload: bytes) -> None:
    """Keep some code under a name that holds a fingerprint of all its source."""
    for file in _files(name):
        with suppress(errors.GemsimError):
            write_file(file, hashlib.sha256(payload).digest() + payload)
            prune(file.parent, "*.nbc")
            return
