"""The four tables of a run, from the loop's buffers to Parquet."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from gemsim.core.events import EventColumn, MoveColumn
from gemsim.core.moves import text_in
from gemsim.core.status import NOTHING, OUTCOMES
from gemsim.runs.job import Job
from gemsim.runs.played import Played
from gemsim.runs.store import checksums

Columns = dict[str, Any]

_MAY_BE_NULL = ("detail", "ending")
_SAMPLE = 2048  # Rows that decide how a column is encoded.
_MOST_BENDS = 0.4
_QUICK_MOVE = 2e-7  # Seconds. Where a move takes less, writing it is much of the wait.


def encode(job: Job, played: Played) -> dict[str, bytearray]:
    """The bytes of one Parquet file for each table that the run keeps. The store seals them."""
    tables = {"games": _games(played), "seats": _seats(job, played)}
    if job.log_moves:
        tables |= {"moves": _moves(played), "events": _events(played)}
    optional = {
        *_MAY_BE_NULL,
        *(name for name, labels in played.notes.items() if labels is not None),
    }
    hurry = job.seconds_per_game() < _QUICK_MOVE * job.ruleset.spec.typical_moves
    return {name: _parquet(columns, optional, hurry=hurry) for name, columns in tables.items()}


def _numbers(values: NDArray[Any], dtype: Any = np.int32, valid: Any = None) -> Any:
    """An Arrow array over the same memory. `pa.array` would import pandas."""
    flat = np.ascontiguousarray(values, dtype).reshape(-1)
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(dtype), len(flat), [bitmap, pa.py_buffer(flat)]
    )


def _texts(texts: Sequence[str]) -> Any:
    encoded = [*map(str.encode, texts)]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(
        len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )


def _names(indexes: NDArray[Any], names: Sequence[str], *, optional: bool = False) -> Any:
    return _looked_up(_numbers(indexes, valid=indexes != NOTHING if optional else None), names)


def _looked_up(indices: Any, names: Sequence[str]) -> Any:
    return pa.DictionaryArray.from_arrays(indices, _texts(names), safe=False)


def _games(played: Played) -> Columns:
    games = played.games
    columns = {
        "game_id": _numbers(games.game_id),
        "deal": _numbers(games.deal),
        "deal_seed": _numbers(games.deal_seed, np.int64),
        "rotation": _numbers(games.rotation),
        "repeat": _numbers(games.repeat),
        "moves": _numbers(played.lengths),
        "outcome": _names(played.outcomes, OUTCOMES),
    }
    if played.endings is not None:
        names = sorted({ending for ending in played.endings if ending is not None})
        places = {name: at for at, name in enumerate(names)}
        indexes = np.array([places.get(ending or "", NOTHING) for ending in played.endings])
        columns["ending"] = _names(indexes, names, optional=True)
    return columns


def _seats(job: Job, played: Played) -> Columns:
    games, scores, players = played.games, played.scores, job.players
    return {
        "game_id": _numbers(np.repeat(games.game_id, players)),
        "seat": _numbers(np.tile(np.arange(players), len(scores))),
        "bot": _names(games.bots, job.lineup.names),
        "score": _numbers(scores),
        "win_share": _numbers(played.win_shares, np.float64),
        **{f"points_{source}": _numbers(points) for source, points in played.points.items()},
    }


def _moves(played: Played) -> Columns:
    from pyarrow.compute import take  # Slow to import, and only a move log needs it.

    rows = played.moves
    coded = _numbers(rows[MoveColumn.CODE]).dictionary_encode()
    codes = np.frombuffer(coded.dictionary.buffers()[1], np.int32, len(coded.dictionary))
    distinct = [*map(played.move_of, codes.tolist())]
    kinds = sorted({move.kind for move in distinct})
    kind_of = np.array([kinds.index(move.kind) for move in distinct], np.int32)
    columns = {
        "game_id": _numbers(rows[MoveColumn.GAME_ID]),
        "ply": _numbers(rows[MoveColumn.PLY]),
        "round": _numbers(rows[MoveColumn.ROUND]),
        "seat": _numbers(rows[MoveColumn.SEAT]),
        "kind": _looked_up(take(_numbers(kind_of), coded.indices, boundscheck=False), kinds),
        "move": _looked_up(coded.indices, [*map(text_in, distinct)]),
        "choices": _numbers(rows[MoveColumn.CHOICES]),
        "points": _numbers(rows[MoveColumn.POINTS]),
        "score": _numbers(rows[MoveColumn.SCORE]),
    }
    for (name, labels), values in zip(played.notes.items(), rows[MoveColumn.NOTES :], strict=True):
        columns[name] = (
            _numbers(values) if labels is None else _names(values, labels, optional=True)
        )
    return columns


def _events(played: Played) -> Columns:
    rows = played.events
    return {
        "game_id": _numbers(rows[EventColumn.GAME_ID]),
        "ply": _numbers(rows[EventColumn.PLY]),
        "round": _numbers(rows[EventColumn.ROUND]),
        "seat": _numbers(rows[EventColumn.SEAT]),
        "source": _names(rows[EventColumn.SOURCE], list(played.points)),
        "detail": _names(rows[EventColumn.DETAIL], played.details, optional=True),
        "points": _numbers(rows[EventColumn.POINTS]),
    }


def _encoding(integers: Any) -> str:
    """A column that mostly stays or counts on is compressed fastest as it is.

    BYTE_STREAM_SPLIT would be quicker and smaller for the others, but DuckDB 1 cannot read it.
    """
    kind, rows = f"i{integers.type.byte_width}", min(len(integers), _SAMPLE)
    bends = np.diff(np.frombuffer(integers.buffers()[1], kind, rows), 2)
    return "PLAIN" if np.count_nonzero(bends) < _MOST_BENDS * len(bends) else "DELTA_BINARY_PACKED"


def _parquet(columns: Columns, optional: set[str], *, hurry: bool = False) -> bytearray:
    """In a `hurry`, the columns that Parquet packs into bits are not compressed as well."""
    schema = pa.schema(
        [pa.field(name, array.type, nullable=name in optional) for name, array in columns.items()]
    )
    integers = [field.name for field in schema if pa.types.is_integer(field.type)]
    encodings = {name: _encoding(columns[name]) for name in integers}
    spared = {name for name in columns if hurry and encodings.get(name) != "PLAIN"}
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        schema,
        compression={name: "none" if name in spared else "zstd" for name in columns},
        use_dictionary=[name for name in columns if name not in integers],
        column_encoding=encodings,
        write_statistics=["game_id"],
        write_page_checksum=True,
        write_batch_size=32_768,
        store_schema=False,  # Every reader then sees names as plain strings.
    ) as writer:
        writer.write_table(pa.Table.from_arrays(list(columns.values()), schema=schema))
        writer.add_key_value_metadata(checksums.BLANKS)
    return bytearray(sink.getvalue())


def sources_in(seats: bytearray) -> list[str]:
    """The sources that have a column in a part of the `seats` table."""
    names = pq.read_schema(pa.BufferReader(seats)).names
    return [name.removeprefix("points_") for name in names if name.startswith("points_")]


def with_sources(seats: bytes | bytearray, sources: Sequence[str]) -> bytearray:
    """A part of the `seats` table with a column for each of these sources, in their order."""
    table = pq.ParquetFile(pa.BufferReader(seats)).read(use_threads=False)
    found = {name: table[name].combine_chunks() for name in table.column_names}
    columns = {name: column for name, column in found.items() if not name.startswith("points_")}
    for name in (f"points_{source}" for source in sources):
        columns[name] = found[name] if name in found else _numbers(np.zeros(len(table)))
    return _parquet(columns, set())
