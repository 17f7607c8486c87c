"""Reading and writing files so that a failure leaves earlier contents whole."""

import errno
import json
import os
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gemsim.errors import GemsimError, is_whole, shown

PathLike = str | os.PathLike[str]

MAX_JSON_BYTES = 50_000_000


def as_path(what: str, path: object) -> Path:
    """`path` made absolute, so that it outlives a change of working folder."""
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise GemsimError(f"{what} must be a path, not {shown(path)}.")
    return Path(os.path.abspath(os.path.expanduser(path)))


@contextmanager
def reporting(action: str) -> Iterator[None]:
    """Turn a refusal by the operating system into a `GemsimError` about `action`."""
    try:
        yield
    except OSError as error:
        raise GemsimError(f"Cannot {action}: {error.strerror or error}.") from error


def is_staged(path: Path) -> bool:
    """Whether `path` is one of the temporary files of `write_together`."""
    return re.fullmatch(r"\.gemsim-[0-9a-f]{32}\.tmp", path.name) is not None


def write_together(files: Mapping[Path, bytes], staging: Path) -> None:
    """Write every file to `staging` first, and only then rename each to its place, in order."""
    staged = {path: staging / f".gemsim-{uuid.uuid4().hex}.tmp" for path in files}
    try:
        for path, content in files.items():
            with reporting(f"write {path}"):
                if path.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "a folder has that name")
                staged[path].write_bytes(content)
        for path in files:
            with reporting(f"write {path}"):
                staged[path].replace(path)
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def write_file(path: Path, content: bytes) -> None:
    """Write a whole file or nothing, creating the folder if needed."""
    with reporting(f"create {path.parent}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_together({path: content}, path.parent)


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Write `content` as UTF-8 JSON."""
    write_file(path, (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode())


def read_json(path: Path) -> dict[str, Any]:
    """The JSON object in a file saved as UTF-8, UTF-16 or UTF-32."""
    with reporting(f"read {path}"):
        if path.stat().st_size > MAX_JSON_BYTES:
            raise GemsimError(f"{path} is larger than {MAX_JSON_BYTES // 10**6} MB.")
        raw = path.read_bytes()
    try:
        content = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise GemsimError(f"{path} is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise GemsimError(f"{path} must hold a JSON object, not {shown(content)}.")
    return content


def check_format(what: str, found: Any, newest: int) -> None:
    """Refuse a format version that this release does not know."""
    if not is_whole(found) or found < 1:
        raise GemsimError(f"{what} has no valid format version: found {shown(found)}.")
    if found > newest:
        raise GemsimError(
            f"{what} has format version {found}, and this gemsim reads up to version {newest}. "
            "Upgrade gemsim to open it."
        )
