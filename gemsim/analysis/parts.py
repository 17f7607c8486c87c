"""One part of a run as NumPy arrays, each read only when a metric asks for it."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.analysis.rounds import counts_rounds, rounds_by_turns
from gemsim.core.registry import BUILT_IN, spec_of
from gemsim.core.spec import GameSpec
from gemsim.runs.run import Run, parts_of, store_of
from gemsim.runs.store.store import Store

Array = NDArray[Any]

NOBODY = -1


def _codes(column: Any, names: list[str]) -> Array:
    """A column of names as indexes into `names`."""
    chunk = column.combine_chunks()
    place_of = {name: at for at, name in enumerate(names)}
    places = [place_of.get(name, NOBODY) for name in chunk.dictionary.to_pylist()]
    return np.asarray(np.array([*places, NOBODY])[chunk.indices.fill_null(len(places)).to_numpy()])


class Part:
    """Whole games. An array of seats has a row for each seat, and a column for each game."""

    def __init__(self, store: Store, ids: range) -> None:
        self._store = store
        self.ids = ids
        self.players: int = store.settings["players"]
        self.rules: dict[str, Any] = store.settings["rules"]
        self.has_moves: bool = store.settings["log_moves"]
        self.start = store.start
        self._first_ply, self._rounds_before = 0, 0
        if self.start is not None:  # Rounds are counted from the position on.
            self._first_ply, self._rounds_before = self.start["ply"], self.start["round"] - 1
        self._columns: dict[tuple[str, str], Any] = {}

    @property
    def built_in(self) -> GameSpec | None:
        """The built-in game that was played, or of which a house rule was."""
        return spec_of(self._store.family) if self._store.family in BUILT_IN else None

    @cached_property
    def _games(self) -> Any:
        return self._store.read("games", self.ids, ["moves", "outcome"])

    @cached_property
    def _seats(self) -> Any:
        return self._store.read("seats", self.ids)

    def _by_seat(self, values: Array) -> Array:
        return np.ascontiguousarray(values.reshape(-1, self.players).T)

    def seats(self, column: str) -> Array:
        """A numeric column of the `seats` table."""
        return self._by_seat(self._seats[column].to_numpy())

    @cached_property
    def scores(self) -> Array:
        """Final scores."""
        return self.seats("score").astype(np.int64)

    @cached_property
    def win_shares(self) -> Array:
        """Win shares."""
        return self.seats("win_share")

    @cached_property
    def bots(self) -> Array:
        """Each seat's index among the run's bots."""
        return self._by_seat(_codes(self._seats["bot"], self._store.bot_names))

    @cached_property
    def sources(self) -> list[str]:
        """The sources of points."""
        names = self._seats.column_names
        return [name.removeprefix("points_") for name in names if name.startswith("points_")]

    @property
    def house_sources(self) -> list[str]:
        """The sources that the game's house rules can bring, whether or not they are on."""
        return list(self.built_in.house_sources) if self.built_in else []

    @cached_property
    def lengths(self) -> Array:
        """The moves of each game."""
        return np.asarray(self._games["moves"].to_numpy())

    def ended(self, outcome: str) -> Array:
        """Whether each game had that outcome."""
        return np.asarray(_codes(self._games["outcome"], [outcome]) == 0)

    def _read(self, table: str, column: str) -> Any:
        if (table, column) not in self._columns:
            self._columns[table, column] = self._store.read(table, self.ids, [column])[column]
        return self._columns[table, column]

    def has_column(self, table: str, column: str) -> bool:
        """Whether the game logs such a column."""
        return bool(self._store.read(table, self.ids, [column]).num_columns)

    def column(self, table: str, column: str) -> Array:
        """A column of numbers."""
        return np.asarray(self._read(table, column).to_numpy())

    def labels(self, table: str, column: str) -> list[str]:
        """The names that a column may hold."""
        return list(self._read(table, column).combine_chunks().dictionary.to_pylist())

    def names(self, table: str, column: str, names: list[str]) -> Array:
        """A column of names, as indexes into `names`. Any other is NOBODY."""
        return _codes(self._read(table, column), names)

    @cached_property
    def starts(self) -> Array:
        """The row of each game's first move."""
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    @staticmethod
    def count(
        cells: tuple[Array, ...], shape: tuple[int, ...], weights: Array | None = None
    ) -> Array:
        """How many rows fall in each cell of an array of that shape, or their summed weights."""
        flat = np.ravel_multi_index(cells, shape)
        return np.bincount(flat, weights, math.prod(shape)).reshape(shape)

    def per_seat(self, table: str, rows: Array | slice = slice(None)) -> Array:
        """How many of a table's rows, or of some of them, each seat has in each game."""
        seat, game = (self.column(table, name)[rows] for name in ("seat", "game_id"))
        return self.count((seat, game - self.ids.start), (self.players, len(self.ids)))

    def total(self, column: str) -> Array:
        """Each game's sum of a column of the `moves` table."""
        return np.add.reduceat(self.column("moves", column), self.starts, dtype=np.int64)

    @cached_property
    def _counted_rounds(self) -> tuple[Array, bool]:
        logged = self.column("moves", "round") - self._rounds_before
        if counts_rounds(self._store):
            return logged, True
        return rounds_by_turns(self.column("moves", "seat"), logged, self.lengths, self.players)

    @property
    def move_rounds(self) -> Array:
        """The round of each move: the game's own, or else counted from the turns."""
        return self._counted_rounds[0]

    @property
    def has_sure_rounds(self) -> bool:
        """False if rounds are counted from turns that cannot all be told apart."""
        return not self.has_moves or counts_rounds(self._store) or self._counted_rounds[1]

    @cached_property
    def rounds(self) -> Array:
        """The round of each game's last move."""
        return np.asarray(self.move_rounds[np.cumsum(self.lengths) - 1])

    @cached_property
    def standings(self) -> Array:
        """Scores by seat, round and game. Round 0 is the start, and a game's last scores stay."""
        events = self._store.read("events", self.ids, ["game_id", "round", "seat", "points"])
        game, round_, seat, points = (column.to_numpy() for column in events.columns)
        if self._rounds_before or not counts_rounds(self._store):
            ply = np.maximum(self.column("events", "ply") - self._first_ply, -1)
            round_ = np.where(
                ply < 0, 0, self.move_rounds[self.starts[game - self.ids.start] + ply]
            )
        shape = self.players, int(self.rounds.max()) + 1, len(self.ids)
        cell = (seat.astype(np.int64) * shape[1] + round_) * shape[2] + (game - self.ids.start)
        gains = np.bincount(cell, points, shape[0] * shape[1] * shape[2])
        scores = gains.astype(np.int32).reshape(shape)
        for later in range(1, shape[1]):
            scores[:, later] += scores[:, later - 1]
        return scores

    @cached_property
    def leaders(self) -> Array:
        """The side that leads alone, or NOBODY, by round and game."""
        return sole_highest(self.by_side(self.standings))

    def by_side(self, values: Array) -> Array:
        """An array of seats with partners summed, so that it has a row for each side."""
        sides = self._store.sides
        if len(sides) == self.players:
            return values
        return np.stack([values[list(side)].sum(axis=0) for side in sides])

    @cached_property
    def is_won_on_points(self) -> Array:
        """Whether each game has winners, and no side outscored them."""
        won, scores = self.by_side(self.win_shares) > 0, self.by_side(self.scores)
        return np.asarray(won.any(axis=0) & (won <= (scores == scores.max(axis=0))).all(axis=0))

    @cached_property
    def winner(self) -> Array:
        """The side that won alone on points or by the tie-break, or NOBODY."""
        best = sole_highest(self.by_side(self.win_shares if self.breaks_ties else self.scores))
        return np.where(self.is_won_on_points, best, NOBODY)

    @property
    def breaks_ties(self) -> bool:
        """Whether the later seat wins a tie."""
        return self.rules.get("tie_break") == "later_seat"


def sole_highest(scores: Array) -> Array:
    """Which seat, along the first axis, alone has the highest score. NOBODY where it is shared."""
    best = (scores == scores.max(axis=0)).view(np.int8)
    count, seat = best[0].copy(), np.zeros_like(best[0])
    for other in range(1, len(scores)):
        count += best[other]
        seat += best[other] * np.int8(other)
    return np.where(count == 1, seat, np.int8(NOBODY))


def each_part(run: Run) -> Iterator[Part]:
    """A run's finished parts, in order."""
    return (Part(store_of(run), ids) for ids in parts_of(run))
