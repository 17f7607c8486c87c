"""A run's folder: `run.json`, and a folder of Parquet parts for each table."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from gemsim.engine.reading import Entry
from gemsim.engine.state import MAX_SEATS
from gemsim.errors import MAX_SEED, GemsimError, shown
from gemsim.files import check_format, read_json, reporting, write_atomically, write_json
from gemsim.runs.job import MAX_GAMES, MAX_REPEATS, Job
from gemsim.runs.schedule import Schedule
from gemsim.version import __version__

RUN_FORMAT = 1
MANIFEST = "run.json"
TABLES = (
    "events",
    "moves",
    "seats",
    "games",
)  # In the order of writing: `games` marks a part done.

_PART_NAME = re.compile(r"\d{10}-\d{10}\.parquet")


def manifest_of(job: Job) -> dict[str, Any]:
    """The contents of `run.json`."""
    return {
        "gemsim": "run",
        "format": RUN_FORMAT,
        "gemsim_version": __version__,
        "rules_version": job.ruleset.spec.version,
        "settings": job.settings(),
        "bots": job.lineup.describe(),
        "parts": [part.stop for part in job.parts()],
    }


@dataclass(frozen=True)
class Store:
    """The files of one run."""

    folder: Path
    manifest: dict[str, Any]
    stamp: tuple[int, int] | None  # Of `run.json`, to notice another run taking this one's place.

    @classmethod
    def open(cls, folder: Path) -> "Store":
        """The run in `folder`, or the run whose `run.json` that is."""
        folder = folder.parent if folder.name == MANIFEST and folder.is_file() else folder
        file = folder / MANIFEST
        if not file.is_file():
            reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise GemsimError(f"{folder} is not a gemsim run: {reason}.")
        manifest = read_json(file)
        if manifest.get("gemsim") != "run":
            raise GemsimError(f"{file} was not written by gemsim.")
        check_format(f"The run in {folder}", manifest.get("format"), RUN_FORMAT)
        try:
            _check_manifest(Entry(manifest, owner="run"))
        except GemsimError as error:
            raise GemsimError(f"{file} is damaged. {error}") from None
        return cls(folder, manifest, _stamp(folder))

    @classmethod
    def create(cls, folder: Path, manifest: dict[str, Any], *, overwrite: bool) -> "Store":
        """An empty run in `folder`. With `overwrite`, an earlier run's files make way."""
        check_target(folder, overwrite=overwrite)
        store = cls(folder, manifest, None)
        with reporting(f"prepare {folder}"):
            for table in reversed(TABLES):
                for file in _files_in(folder / table):
                    file.unlink()
                if table in store.tables:
                    (folder / table).mkdir(parents=True, exist_ok=True)
                elif (folder / table).is_dir():
                    (folder / table).rmdir()
        write_json(folder / MANIFEST, manifest)
        return cls(folder, manifest, _stamp(folder))

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `simulate` that decide the games."""
        return self.manifest["settings"]  # type: ignore[no-any-return]

    @property
    def bot_names(self) -> list[str]:
        """The run's distinct bots."""
        return [bot["name"] for bot in self.manifest["bots"]]

    @cached_property
    def schedule(self) -> Schedule:
        """Which deal and seating each game has."""
        settings = self.settings
        seats = tuple(map(self.bot_names.index, settings["bots"]))
        return Schedule(settings["seed"], seats, settings["rotate"], settings["repeats"])

    @property
    def games_per_deal(self) -> int:
        """The games that share one deal."""
        return self.schedule.games_per_deal

    @property
    def tables(self) -> tuple[str, ...]:
        """The tables that this run keeps."""
        return TABLES if self.settings["log_moves"] else TABLES[2:]

    @property
    def parts(self) -> list[range]:
        """The games of each part that should exist."""
        stops = self.manifest["parts"]
        return list(map(range, [0, *stops[:-1]], stops))

    def finished(self) -> list[range]:
        """The parts that were written to the end."""
        names = {file.name for file in _files_in(self.folder / "games")}
        return [part for part in self.parts if self.file("games", part).name in names]

    def file(self, table: str, part: range) -> Path:
        """Where one part of one table lies."""
        return self.folder / table / f"{part[0]:010d}-{part[-1]:010d}.parquet"

    def write(self, part: range, files: Mapping[str, memoryview]) -> None:
        """Add a part. It is staged outside the tables' folders, where no reader sees it."""
        for table in self.tables:
            write_atomically(self.file(table, part), files[table], staging=self.folder)

    def read(self, table: str, part: range, columns: Sequence[str] | None = None) -> Any:
        """One part of one table as an Arrow table, with names dictionary-encoded."""
        self._check_unchanged()
        file = self.file(table, part)
        try:
            content = pa.BufferReader(file.read_bytes())
            metadata = pq.read_metadata(content)
            names = [c.name for c in metadata.schema if c.physical_type == "BYTE_ARRAY"]
            reader = pq.ParquetFile(
                content, metadata=metadata, read_dictionary=names, page_checksum_verification=True
            )
            return reader.read(columns=columns, use_threads=False)
        except FileNotFoundError:
            raise GemsimError(f"The run's part {file} is missing.") from None
        except (OSError, pa.ArrowException) as error:
            raise GemsimError(f"The run's part {file} is damaged: {error}") from None

    def _check_unchanged(self) -> None:
        if _stamp(self.folder) != self.stamp:
            raise GemsimError(
                f"The run in {self.folder} has been replaced or removed since it was opened. "
                "gemsim.load opens what is there now."
            )

    def extended(self, parts: Sequence[range]) -> "Store":
        """This run, with more parts that should exist."""
        stops = [*self.manifest["parts"], *(part.stop for part in parts)]
        manifest = self.manifest | {
            "settings": self.settings | {"games": stops[-1]},
            "parts": stops,
        }
        write_json(self.folder / MANIFEST, manifest)
        return Store(self.folder, manifest, _stamp(self.folder))

    def copy_to(self, folder: Path, *, overwrite: bool) -> "Store":
        """A copy of the finished parts in another folder."""
        self._check_unchanged()
        parts = self.finished()
        for file in (self.file(table, part) for part in parts for table in self.tables):
            if not file.is_file():
                raise GemsimError(f"The run's part {file} is missing.")
        copy = Store.create(folder, self.manifest, overwrite=overwrite)
        for part in parts:
            with reporting(f"read {self.folder}"):
                files = {name: self.file(name, part).read_bytes() for name in self.tables}
            copy.write(part, {name: memoryview(content) for name, content in files.items()})
        return copy

    def discard(self) -> None:
        """Remove the whole folder. Only for a temporary one that gemsim made."""
        shutil.rmtree(self.folder, ignore_errors=True)


@contextmanager
def temporary_store(manifest: dict[str, Any]) -> Iterator[Store]:
    """An empty run in a temporary folder, which is removed if filling it fails."""
    with reporting("make a temporary folder"):
        folder = Path(tempfile.mkdtemp(prefix="gemsim-"))
    store = Store.create(folder, manifest, overwrite=False)
    try:
        yield store
    except BaseException:
        store.discard()
        raise


def check_target(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder in which a new run would destroy, or mix with, something else."""
    with reporting(f"use {folder}"):
        if not folder.exists():
            return
        if not folder.is_dir():
            raise GemsimError(f"{folder} is a file. A run needs a folder.")
        if not any(folder.iterdir()):
            return
        is_run = _is_run(folder)
        if not overwrite:
            raise GemsimError(
                f"{folder} already holds a run. Open it with gemsim.load, choose another folder, "
                "or pass overwrite=True to replace it."
                if is_run
                else f"{folder} is not empty. Choose another folder, or pass overwrite=True to "
                "write the run beside what is there."
            )
        strangers = [] if is_run or not (folder / MANIFEST).exists() else [folder / MANIFEST]
        for table in (folder / name for name in TABLES if (folder / name).exists()):
            found = table.iterdir() if table.is_dir() else [table]
            strangers += [file for file in found if not _PART_NAME.fullmatch(file.name)]
    if strangers:
        raise GemsimError(f"{strangers[0]} is not gemsim's, and is in the way. Move it first.")


def _stamp(folder: Path) -> tuple[int, int] | None:
    try:
        found = (folder / MANIFEST).stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def _is_run(folder: Path) -> bool:
    try:
        return read_json(folder / MANIFEST).get("gemsim") == "run"
    except GemsimError:
        return False


def _files_in(folder: Path) -> Iterator[Path]:
    return (file for file in folder.glob("*.parquet") if _PART_NAME.fullmatch(file.name))


def _check_manifest(manifest: Entry) -> None:
    settings = manifest["settings"]
    players = settings["players"].whole(1, MAX_SEATS)
    settings["game"].text()
    settings["preset"].text()
    settings["seed"].whole(0, MAX_SEED)
    settings["repeats"].whole(1, MAX_REPEATS)
    settings["rotate"].flag()
    settings["log_moves"].flag()
    settings["rules"].mapping()
    manifest["rules_version"].whole(1, MAX_SEED)
    names = []
    for bot in manifest["bots"].items(1, players):
        names.append(bot["name"].text())
        bot["kind"].text()
        bot["parameters"].mapping()
    for name in settings["bots"].items(players, players):
        if name.value not in names:
            raise GemsimError(f"It does not describe the bot {shown(name.value)}.")
    games, stop = settings["games"].whole(1, MAX_GAMES), 0
    for entry in manifest["parts"].items(1, games):
        stop = entry.whole(stop + 1, games)
    if stop != games:
        raise GemsimError(f"Its parts end at game {stop:,}, not {games:,}.")
