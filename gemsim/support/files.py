"""Reading and writing files so that a failure leaves earlier contents whole."""

import errno
import json
import os
import re
import stat
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from gemsim.errors import GemsimError
from gemsim.support.checks import is_whole
from gemsim.support.text import shown

PathLike = str | os.PathLike[str]

MAX_JSON_BYTES = 50_000_000
MOST_CACHED_BYTES = 200_000_000
MOST_IDLE_SECONDS = 90 * 24 * 3600

_CLUTTER = (".ds_store", "thumbs.db", "desktop.ini", ".ipynb_checkpoints")


class InTheWayError(GemsimError):
    """Writing would destroy something that gemsim did not write. The argument says what."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}, and is in the way. Move it, save under another name, or pass "
            "overwrite=True to replace it."
        )


class FileKind(NamedTuple):
    """Something that gemsim writes, as in "is not a saved game", and how to know one."""

    description: str
    recognises: Callable[[Path], bool]


def as_path(what: str, path: object) -> Path:
    """`path` made absolute, so that it outlives a change of working folder."""
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise GemsimError(f"{what} must be a path, not {shown(path)}.")
    with reporting(f"find {path}"):  # The working folder may have been removed.
        return Path(os.path.abspath(os.path.expanduser(path)))


@contextmanager
def reporting(action: str) -> Iterator[None]:
    """Turn a refusal by the operating system into a `GemsimError` about `action`."""
    try:
        yield
    except OSError as error:
        raise GemsimError(f"Cannot {action}: {error.strerror or error}.") from error


def listed_in(folder: Path) -> list[Path]:
    """What a folder holds, if there is one, apart from what file managers and Jupyter leave."""
    with reporting(f"read {folder}"), suppress(FileNotFoundError, NotADirectoryError):
        return [
            path
            for path in folder.iterdir()
            if path.name.lower() not in _CLUTTER and not path.name.startswith("._")
        ]
    return []


def _staged_in(folder: Path) -> Path:
    return folder / f".gemsim-{uuid.uuid4().hex}.tmp"


def is_staged(path: Path) -> bool:
    """Whether `path` is one of the temporary files that gemsim writes and then renames."""
    return re.fullmatch(r"\.gemsim-[0-9a-f]{32}\.tmp", path.name) is not None


def check_writable(folder: Path) -> None:
    """Refuse a folder that takes no file, or cannot be made. Only a trial tells on every system."""
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    trial = _staged_in(nearest)
    try:
        trial.touch()
        trial.unlink(missing_ok=True)
    except OSError as error:
        raise GemsimError(
            f"{nearest} is not a folder that can be written: {error.strerror}."
        ) from error


def check_replaceable(file: Path, kind: FileKind, *, overwrite: bool) -> None:
    """Refuse a file that cannot be written and, without `overwrite`, one that is somebody's work.

    What may be replaced unasked is an empty file, or an earlier one of the same kind.
    """
    check_writable(file.parent)
    with reporting(f"write {file}"):
        try:
            found = file.stat()
        except FileNotFoundError:
            return
        if not stat.S_ISREG(found.st_mode):
            what = "a folder" if file.is_dir() else "a device or a pipe"
            raise GemsimError(f"{file} is {what}, and this format needs a file.")
        file.open("r+b").close()  # Fails if it is read-only, or open in Excel on Windows.
        if found.st_size and not overwrite and not kind.recognises(file):
            raise InTheWayError(f"{file} is not {kind.description}")


def head(file: Path, size: int = MAX_JSON_BYTES) -> bytes:
    """The start of a file of any size."""
    with file.open("rb") as content:
        return content.read(size)


@contextmanager
def _staging(files: Mapping[Path, bytes | bytearray], folder: Path) -> Iterator[dict[Path, Path]]:
    """Write each file under a temporary name, which is removed unless it has been renamed."""
    staged = {path: _staged_in(folder) for path in files}
    try:
        for path, content in files.items():
            with reporting(f"write {path}"):
                if path.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "a folder has that name")
                staged[path].write_bytes(content)
        yield staged
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _put_in_place(staged: Mapping[Path, Path]) -> None:
    for path, temporary in staged.items():
        with reporting(f"write {path}"):
            temporary.replace(path)


def write_together(files: Mapping[Path, bytes | bytearray], staging: Path) -> None:
    """Write every file to `staging` first, and only then rename each to its place, in order."""
    with _staging(files, staging) as staged:
        _put_in_place(staged)


def exchange(old: Sequence[Path], new: Mapping[Path, bytes], staging: Path) -> None:
    """Put the `new` files in place of the `old`, which include any that have the same names.

    A failure brings the old ones back, and even a kill never leaves some of each. The first old
    file is the last to go, and the first new one is the first to come.
    """
    aside = {path: _staged_in(staging) for path in old}
    with _staging(new, staging) as staged:
        try:
            for path in reversed(old):
                with reporting(f"replace {path}"):
                    path.rename(aside[path])
            _put_in_place(staged)
        except BaseException:
            with suppress(OSError):
                for path in reversed(staged):
                    if not staged[path].exists():
                        path.unlink()
                for path in old:
                    if os.path.lexists(aside[path]):
                        aside[path].rename(path)
            raise
    for temporary in aside.values():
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


def is_gemsims(file: Path, what: str) -> bool:
    """Whether a JSON file says that it is gemsim's `what`. One that cannot be read is an error."""
    try:
        return read_json(file).get("gemsim") == what
    except GemsimError as error:
        if isinstance(error.__cause__, PermissionError):
            raise
        return False


def check_format(what: str, found: Any, newest: int) -> None:
    """Refuse a format version that this release does not know."""
    if not is_whole(found) or found < 1:
        raise GemsimError(f"{what} has no valid format version: found {shown(found)}.")
    if found > newest:
        raise GemsimError(
            f"{what} has format version {found}, and this gemsim reads up to version {newest}. "
            "Upgrade gemsim to open it."
        )


def prune(folder: Path, pattern: str) -> None:
    """Remove a cache's files that have lain idle too long, or are the oldest past its size."""
    with suppress(OSError):  # Another process may be pruning too.
        files = {file: file.stat() for file in folder.glob(pattern)}
        total = 0
        for file in sorted(files, key=lambda file: -files[file].st_mtime):
            total += files[file].st_size
            if total > MOST_CACHED_BYTES or time.time() - files[file].st_mtime > MOST_IDLE_SECONDS:
                file.unlink()
