"""The folders of temporary runs, and clearing those that a killed process left.

A process keeps its temporary runs in one home. Each process that uses a home locks a file of its
own there. The system frees the lock when the process dies, so a home without a held lock is dead.
"""

import os
import shutil
import tempfile
import uuid
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from gemsim.support.files import reporting

_HOME, _RUN, _CLAIM = "gemsim-temporary-", "run-", ".claim"


class Claim:
    """Keeps a home from being cleared, for as long as something refers to this."""

    def __init__(self, home: Path, *, is_maker: bool) -> None:
        self.home, self.file = home, home / f"{uuid.uuid4().hex}{_CLAIM}"
        lock = _lock(self.file)
        lock.acquire()
        weakref.finalize(self, _release, lock, home if is_maker else None, os.getpid())


# By process, since a fork copies this, and by the home itself or by where it was made.
_claims: weakref.WeakValueDictionary[tuple[int, Path], Claim] = weakref.WeakValueDictionary()


class Lease:
    """A temporary folder, which is removed once nothing refers to this."""

    def __init__(self) -> None:
        with reporting("make a temporary folder"):
            claim = _own_home()
            self.folder = Path(tempfile.mkdtemp(prefix=_RUN, dir=claim.home))
        self.end = weakref.finalize(self, _remove, self.folder, os.getpid(), claim)


def claim_on(folder: Path) -> Claim | None:
    """A claim for a run that is opened, if it is a temporary one. Its maker may be dead."""
    key = os.getpid(), folder.parent
    if folder.parent.name.startswith(_HOME):
        with suppress(OSError):
            return _claims.get(key) or _claims.setdefault(key, Claim(folder.parent, is_maker=False))
    return None


def _own_home() -> Claim:
    place = Path(tempfile.gettempdir())
    claim = _claims.get((os.getpid(), place))
    if claim is None or not claim.file.exists():  # The system clears old temporary files too.
        for home in place.glob(f"{_HOME}*"):
            with suppress(OSError):
                _clear_if_dead(home)
        claim = Claim(Path(tempfile.mkdtemp(prefix=_HOME)), is_maker=True)
        _claims[os.getpid(), place] = claim
    return claim


def _clear_if_dead(home: Path) -> None:
    """A lock that is held raises `filelock.Timeout`, which is an `OSError`."""
    if hasattr(os, "getuid") and home.lstat().st_uid != os.getuid():
        return
    # A home without a run may be so new that its maker has yet to take the lock.
    if home.is_symlink() or not any(home.glob(f"{_RUN}*")):
        return
    claims = list(home.glob(f"*{_CLAIM}"))
    for file in claims:
        with _lock(file):
            pass
        file.touch()  # Some releases of filelock remove it, yet it marks the folder as a home.
    if claims:
        shutil.rmtree(home, ignore_errors=True)


def _lock(file: Path) -> Any:
    import filelock

    return filelock.FileLock(file, blocking=False, thread_local=False)


def _release(lock: Any, home: Path | None, process: int) -> None:
    if os.getpid() == process:
        lock.release()
        if home is not None:
            shutil.rmtree(home, ignore_errors=True)


def _remove(folder: Path, process: int, _claim: Claim) -> None:
    """The claim is passed only so that it lasts until now."""
    if os.getpid() == process:
        shutil.rmtree(folder, ignore_errors=True)
