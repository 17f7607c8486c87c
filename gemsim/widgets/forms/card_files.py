"""Finding a designer's card files, reading them, and noticing that one has been edited."""

import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from gemsim.core.options import Options, all_values
from gemsim.core.rule_files import is_rules_file, read_rules
from gemsim.core.spec import GameSpec
from gemsim.errors import GemsimError
from gemsim.reports.csv_folder import INDEX
from gemsim.support.files import as_path, reporting

SUFFIXES = (".csv", ".tsv", ".xlsx")
MOST_OFFERED, MOST_FOLDERS, DEEPEST = 60, 200, 2

Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """What changes whenever a file is saved. None if it is not there."""
    with suppress(OSError):
        found = path.stat()
        return found.st_mtime_ns, found.st_size
    return None


@dataclass(frozen=True)
class CardFile:
    """Where some cards came from.

    Attributes:
        path: None for an upload, which cannot be read again.
        doubts: What reading it warned of.
        has_other_cells: Whether cells have been changed in the form, and not in the file.
    """

    name: str
    path: Path | None = None
    stamp: Stamp = field(default=None, compare=False)
    doubts: tuple[str, ...] = ()
    has_other_cells: bool = field(default=False, compare=False)

    @classmethod
    def at(cls, path: Path) -> "CardFile":
        """A file as it is now."""
        return cls(path.name, path, stamp_of(path))

    def seen(self) -> "CardFile":
        """The same, for which only an edit from now on counts."""
        return self if self.path is None else replace(self, stamp=stamp_of(self.path))

    @property
    def is_edited(self) -> bool:
        """Whether the file has changed since."""
        return self.path is not None and stamp_of(self.path) != self.stamp


def files_in(
    spec: GameSpec, preset: str, rules: object, earlier: Mapping[str, CardFile]
) -> dict[str, CardFile]:
    """The file behind each option's cards, once a user's checked `rules` are applied."""
    given = read_rules(spec, preset, rules)[1] if is_rules_file(rules) else rules
    declared, files = spec.options.declared(), dict(earlier)
    for name, value in given.items() if isinstance(given, Mapping) else ():
        if name not in declared or not declared[name].takes_file or isinstance(value, Mapping):
            continue
        files.pop(name, None)
        if isinstance(value, str | os.PathLike):
            files[name] = CardFile.at(as_path(name, value))
    return files


def located(text: str) -> Path | None:
    """The file that typed text names, or None if it is no file's name.

    The tour's notebooks lie beside its `data`, so the folder above is tried too.
    """
    name = text.strip().strip("\"'")
    if not name:
        return None
    here = as_path("The file's name", name)
    found = (path for path in (here, as_path("", Path("..", name))) if os.path.isfile(path))
    return next(found, here if name.lower().endswith((*SUFFIXES, ".xls", ".ods", ".txt")) else None)


def _folders(top: Path) -> Iterator[tuple[Path, list[str]]]:
    for name, inner, files in os.walk(top):
        is_deep = len(Path(name).relative_to(top).parts) >= DEEPEST
        inner[:] = [] if is_deep else sorted(f for f in inner if not f.startswith((".", "_")))
        if INDEX not in files:  # It holds a report's tables.
            yield Path(name), sorted(files)


def nearby_files() -> list[str]:
    """The sheets in the notebook's folder, in those below it, and in a `data` beside it."""
    found = {
        os.path.abspath(folder / name): (folder / name).as_posix()
        for top in (Path("..", "data"), Path())
        for folder, names in islice(_folders(top), MOST_FOLDERS)
        for name in names
        if name.lower().endswith(SUFFIXES) and not name.startswith((".", "~$"))
    }
    return sorted(found.values(), key=lambda name: (name.count("/"), name))[:MOST_OFFERED]


def read(model: type[Options], option: str, file: CardFile) -> tuple[Any, CardFile]:
    """An option's value from a file, and the file with any doubts about it."""
    with warnings.catch_warnings(record=True) as caught:  # A callback's warnings are not shown.
        warnings.simplefilter("always", UserWarning)
        value = all_values(model.resolve({option: file.path}, None))[option]
    doubts = (str(found.message) for found in caught if found.category is UserWarning)
    return value, replace(file, doubts=tuple(dict.fromkeys(doubts)))


def read_upload(
    model: type[Options], option: str, name: str, content: bytes
) -> tuple[Any, CardFile]:
    """The same for an upload. Nothing of it stays on the disk, or in a message."""
    with reporting(f"read {name}"), tempfile.TemporaryDirectory(prefix="gemsim-") as folder:
        path = as_path(name, Path(folder, "upload"))
        path.write_bytes(content)
        try:
            value, file = read(model, option, CardFile(name, path))
        except GemsimError as error:
            raise GemsimError(str(error).replace(str(path), name)) from None
    return value, CardFile(name, doubts=tuple(d.replace(str(path), name) for d in file.doubts))
