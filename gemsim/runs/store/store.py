"""A run's files: `run.json`, and a folder of Parquet parts for each table."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from gemsim.core import registry
from gemsim.core.spec import GameSpec
from gemsim.core.status import Teams
from gemsim.errors import GemsimError
from gemsim.runs.schedule import Schedule
from gemsim.runs.store import checksums
from gemsim.runs.store.folders import MANIFEST, TABLES, check_free, parts_in, sole_writer
from gemsim.runs.store.manifest import Manifest, read_manifest
from gemsim.runs.store.ownership import TELLING, mark_of, misfit
from gemsim.runs.store.tables import sources_in, with_sources
from gemsim.runs.store.temporary import Claim, Lease, claim_on
from gemsim.runs.store.weights import weights_in
from gemsim.support.files import read_json, reporting, write_file, write_json, write_together

CURE = "Repeat the call that made the run, and it plays what is lacking."


class PartError(GemsimError):
    """A part is missing, damaged, or another run's."""


@dataclass(frozen=True)
class Store:
    """The files of one run, as its manifest described them when it was opened."""

    folder: Path
    manifest: Manifest
    lease: Lease | None = None
    stamps: set[object] = field(default_factory=set)  # Of each `run.json` known to be this run's.
    claim: Claim | None = None
    fitting: set[object] = field(default_factory=set)  # Unmarked parts that have been compared.

    @classmethod
    def open(cls, folder: Path) -> "Store":
        """The run in `folder`, or the run whose `run.json` that is."""
        folder = folder.parent if folder.name == MANIFEST and os.path.isfile(folder) else folder
        stamp = _stamp(folder)
        return cls(folder, read_manifest(folder), stamps={stamp}, claim=claim_on(folder))

    @classmethod
    def create(cls, folder: Path, manifest: Manifest, *, overwrite: bool) -> "Store":
        """An empty run in `folder`. With `overwrite`, an earlier run's files make way."""
        return cls(folder, manifest | {"mark": mark_of(manifest)})._begun(overwrite=overwrite)

    def _begun(self, *, overwrite: bool) -> "Store":
        check_free(self.folder, overwrite=overwrite)
        with reporting(f"prepare {self.folder}"):
            for table in (self.folder / name for name in reversed(TABLES)):
                for file in parts_in(table):
                    file.unlink()
                if table.is_dir() and not any(table.iterdir()):
                    table.rmdir()
            for file in weights_in(self.folder):
                file.unlink()
        return self._announced()

    def _announced(self) -> "Store":
        write_json(self.folder / MANIFEST, self.manifest)
        self.stamps.add(_stamp(self.folder))
        return self

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `simulate` that decide the games."""
        return self.manifest["settings"]  # type: ignore[no-any-return]

    @cached_property
    def mark(self) -> str:
        """What this run's parts carry. If `run.json` has none, its older parts have none either."""
        return self.manifest.get("mark") or mark_of(self.manifest)

    @property
    def start(self) -> dict[str, Any] | None:
        """The position from which the games were played on, if they were not dealt."""
        return self.settings.get("start")

    @property
    def is_rescored(self) -> bool:
        """Whether the games come from another run, scored anew."""
        return "played_under" in self.manifest

    @property
    def played_under(self) -> dict[str, Any]:
        """The rules that the moves were chosen for."""
        return self.manifest.get("played_under", self.settings["rules"])  # type: ignore[no-any-return]

    @property
    def bot_names(self) -> list[str]:
        """The run's distinct bots."""
        return [bot["name"] for bot in self.manifest["bots"]]

    @cached_property
    def schedule(self) -> Schedule:
        """Which deal and seating each game has."""
        settings = self.settings
        seats = tuple(map(self.bot_names.index, settings["bots"]))
        return Schedule(
            settings["seed"], seats, settings["rotate"], settings["repeats"], self.teams
        )

    @property
    def teams(self) -> Teams | None:
        """The seats that play together, if any do."""
        return tuple(map(tuple, self.manifest.get("teams", ()))) or None

    @property
    def is_of_prototype(self) -> bool:
        """Whether the game was written as a `Prototype`."""
        return "declared_sources" in self.manifest

    @cached_property
    def outcomes(self) -> frozenset[str]:
        """How a prototype's games ended. Empty for a compiled game, whose outcomes are fixed."""
        if not self.is_of_prototype:
            return frozenset()
        columns = (self.read("games", ids, ["outcome"])["outcome"] for ids in self.finished())
        return frozenset(name for column in columns for name in column.unique().to_pylist())

    @property
    def is_cooperative(self) -> bool:
        """Whether there are several players, and they always won or lost together."""
        seems_so = self.manifest.get("cooperative") is True
        together = seems_so and self.outcomes <= {"won", "lost", "move_limit"}
        return self.settings["players"] > 1 and (together or len(self.teams or ()) == 1)

    @property
    def sides(self) -> Teams:
        """The seats of each rival: a team, a lone player, or all who co-operate."""
        seats = tuple(range(self.settings["players"]))
        return (seats,) if self.is_cooperative else self.teams or tuple((at,) for at in seats)

    @property
    def has_equal_sides(self) -> bool:
        """Whether every side has the same number of seats."""
        return len(set(map(len, self.sides))) == 1

    @property
    def has_even_shares(self) -> bool:
        """Whether fair seats would each have the same part of a win in every game."""
        return len(self.sides) > 1 and self.has_equal_sides and "lost" not in self.outcomes

    def all_rules(self, *, as_played: bool = False) -> dict[str, Any]:
        """The rules, or those `played_under`, with the house rules that were off."""
        stored = self.played_under if as_played else self.settings["rules"]
        return registry.with_house_rules(self.family, stored)

    @property
    def family(self) -> str:
        """The game of which this run's is a variant, or else its own name."""
        return self.manifest.get("family", self.settings["game"])  # type: ignore[no-any-return]

    @cached_property
    def known_game(self) -> GameSpec | None:
        """The game that was played, if those very rules are registered."""
        if not registry.is_known(self.settings["game"]):
            return None
        spec = registry.spec_of(self.settings["game"], quietly=True)
        return spec if spec.has_version(self.manifest["rules_version"]) else None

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
        names = {file.name for file in parts_in(self.folder / "games")}
        return [part for part in self.parts if _name(part) in names]

    def absent(self, parts: Sequence[range]) -> list[Path]:
        """The files of these parts that are not there."""
        found = {t: {file.name for file in parts_in(self.folder / t)} for t in self.tables[::-1]}
        return [self.file(t, part) for part in parts for t in found if _name(part) not in found[t]]

    def strays(self) -> list[Path]:
        """Parts in the folder that `run.json` does not list, and that other tools would read."""
        own = {self.file(table, part) for table in self.tables for part in self.parts}
        found = (file for table in TABLES[::-1] for file in sorted(parts_in(self.folder / table)))
        return [file for file in found if file not in own]

    def file(self, table: str, part: range) -> Path:
        """Where one part of one table lies."""
        return self.folder / table / _name(part)

    def write(self, part: range, files: Mapping[str, bytearray]) -> None:
        """Add a part. It is staged outside the tables' folders, where no reader sees it."""
        if "sources" in self.manifest:
            files = {**files, "seats": self._with_all_sources(files["seats"])}
        self._put(part, {table: checksums.sealed(files[table], self.mark) for table in self.tables})

    def _with_all_sources(self, seats: bytearray) -> bytearray:
        """Sources need no declaring, yet all parts must have the same columns."""
        known, found = self.manifest["sources"], sources_in(seats)
        if not set(found) <= set(known):
            declared = known[: self.manifest["declared_sources"]]
            sources = [*declared, *sorted({*known, *found}.difference(declared))]
            for part in self.finished():
                with self._reading("seats", part) as file:
                    widened = with_sources(checksums.checked(file.read_bytes()), sources)
                write_together({file: checksums.sealed(widened, self.mark)}, self.folder)
            self.manifest["sources"] = known = sources
            self._announced()
        return seats if found == known else with_sources(seats, known)

    def _put(self, part: range, files: Mapping[str, bytes | bytearray]) -> None:
        with reporting(f"write to {self.folder}"):
            for table in self.tables:
                (self.folder / table).mkdir(exist_ok=True)
        write_together({self.file(table, part): files[table] for table in self.tables}, self.folder)

    @contextmanager
    def _reading(self, table: str, part: range) -> Iterator[Path]:
        self._check_unchanged()
        file = self.file(table, part)
        try:
            yield file
        except FileNotFoundError:
            raise PartError(f"The run's part {file} is missing. {CURE}") from None
        except PermissionError as error:  # It is not damaged, so it must not be played again.
            raise GemsimError(f"Cannot read {file}: {error.strerror}.") from error
        except MemoryError:
            raise
        except (OSError, ValueError, pa.ArrowException) as error:
            cause = " ".join(filter(str.isprintable, str(error).split())).rstrip(".:")
            raise PartError(f"The run's part {file} is damaged: {cause}. {CURE}") from None

    def outline(self, table: str, part: range) -> Any:
        """A part's Parquet metadata."""
        with self._reading(table, part) as file, file.open("rb") as content:
            metadata = pq.read_metadata(content)
        if not self._is_own(metadata):
            self.read(table, part)  # Says whether it is damaged or another run's.
        return metadata

    def read(self, table: str, part: range, columns: Sequence[str] | None = None) -> Any:
        """One part of one table as an Arrow table, with names dictionary-encoded."""
        found, is_marked = self._read(table, part, columns)
        # Without a mark, a part can only be compared. The moves are too large to read unasked.
        compared = tuple(name for name in self.tables if name != "moves" or table == "moves")
        if not is_marked and (part, compared) not in self.fitting:
            tables = {}
            for name in compared:
                with suppress(GemsimError):  # That is said when its own table is read.
                    tables[name] = self._read(name, part, TELLING[name])[0]
            self._check_fit(part, tables)
            self.fitting.add((part, compared))
        return found

    def check(self, part: range) -> None:
        """A part's files must be whole and this run's, and must tell of the same games."""
        self._check_fit(part, {name: self._read(name, part, None)[0] for name in self.tables})

    def _check_fit(self, part: range, tables: Mapping[str, Any]) -> None:
        if table := misfit(tables, self.schedule.games(part), self.bot_names):
            raise PartError(
                f"The run's part {self.file(table, part)} does not fit the run's settings or its "
                f"other tables, so a part from another run has got in. {CURE}"
            )

    def _is_own(self, metadata: Any) -> bool:
        mark = _mark_in(metadata)
        return mark == self.mark.encode() or (mark is None and "mark" not in self.manifest)

    def _read(self, table: str, part: range, columns: Sequence[str] | None) -> tuple[Any, bool]:
        """The rows, and whether the part has a mark."""
        with self._reading(table, part) as file:
            content = pa.BufferReader(checksums.checked(file.read_bytes()))
            metadata = pq.read_metadata(content)
            if not self._is_own(metadata):
                raise PartError(
                    f"The run's part {file} belongs to another run than its {MANIFEST}. {CURE}"
                )
            self._check_games(table, part, metadata)
            names = [c.name for c in metadata.schema if c.physical_type == "BYTE_ARRAY"]
            reader = pq.ParquetFile(
                content, metadata=metadata, read_dictionary=names, page_checksum_verification=True
            )
            return reader.read(columns=columns, use_threads=False), bool(_mark_in(metadata))

    def _check_games(self, table: str, part: range, metadata: Any) -> None:
        rows = {"games": len(part), "seats": len(part) * self.settings["players"]}
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        ids = (group.column(0).statistics for group in groups if group.num_rows)
        if metadata.num_rows != rows.get(table, metadata.num_rows) or any(
            found is not None and (found.min not in part or found.max not in part) for found in ids
        ):
            raise ValueError("it holds other games than its name says")

    def _check_unchanged(self) -> None:
        """A run that was extended is still this one. One that was overwritten is not."""
        stamp = _stamp(self.folder)
        if stamp in self.stamps:
            return
        with suppress(GemsimError):
            now, mine = read_json(self.folder / MANIFEST), self.manifest["parts"]
            if (
                now.get("id") == self.manifest.get("id")
                and now.get("parts", [])[: len(mine)] == mine
            ):
                self.stamps.add(stamp)
                return
        raise GemsimError(
            f"The run in {self.folder} has been replaced or removed since it was opened. "
            "gemsim.load opens what is there now."
        )

    def latest(self) -> "Store":
        """This run, with any parts that were added since it was opened."""
        self._check_unchanged()
        return replace(self, manifest=read_manifest(self.folder))

    def _ending_at(self, stops: list[int]) -> "Store":
        changes = {"settings": self.settings | {"games": stops[-1]}, "parts": stops}
        return replace(self, manifest=self.manifest | changes)

    def first(self, games: int) -> "Store | None":
        """The run as it was when it had that many games, if a part ends there."""
        stops = self.manifest["parts"]
        return self._ending_at(stops[: stops.index(games) + 1]) if games in stops else None

    def extended(self, parts: Sequence[range]) -> "Store":
        """This run, with more parts that should exist."""
        return self._ending_at([*self.manifest["parts"], *(p.stop for p in parts)])._announced()

    def mixed(self) -> "Store":
        """This run, marked as played in part by other code."""
        return replace(self, manifest=self.manifest | {"mixed_code": True})._announced()

    def copy_to(self, folder: Path, *, overwrite: bool) -> "Store":
        """A copy of the finished parts in another folder."""
        self._check_unchanged()
        parts = self.finished()
        for file in self.absent(parts):
            raise PartError(f"The run's part {file} is missing.")
        with sole_writer(folder):
            copy = Store(folder, self.manifest)._begun(overwrite=overwrite)
            for file in weights_in(self.folder):
                with reporting(f"read {file}"):
                    write_file(folder / file.name, file.read_bytes())
            for part in parts:
                with reporting(f"read {self.folder}"):
                    files = {name: self.file(name, part).read_bytes() for name in self.tables}
                copy._put(part, files)
        return copy


@contextmanager
def temporary_store(manifest: Manifest) -> Iterator[Store]:
    """An empty run in a temporary folder, which is removed at once if filling it fails."""
    lease = Lease()
    try:
        yield replace(Store.create(lease.folder, manifest, overwrite=False), lease=lease)
    except BaseException:
        lease.end()
        raise


def _name(part: range) -> str:
    return f"{part[0]:010d}-{part[-1]:010d}.parquet"


def _mark_in(metadata: Any) -> bytes | None:
    return (metadata.metadata or {}).get(checksums.MARK)


def _stamp(folder: Path) -> tuple[int, ...] | None:
    with reporting(f"read {folder}"), suppress(FileNotFoundError, NotADirectoryError):
        found = (folder / MANIFEST).stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return None
