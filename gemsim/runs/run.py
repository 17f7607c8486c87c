"""A stored run, as tables and as games to replay."""

import copy
import warnings
import weakref
from typing import TYPE_CHECKING, Any

from gemsim.bots.lineup import Lineup
from gemsim.errors import GemsimError, flag, whole
from gemsim.files import PathLike, as_path
from gemsim.play.game import Game
from gemsim.runs.frames import to_frame
from gemsim.runs.replay import replay
from gemsim.runs.store import Store

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd


class Run:
    """The games that `simulate` played. Its tables are pandas DataFrames, read on first use."""

    def __init__(self, store: Store, lineup: Lineup | None = None, *, temporary: bool = False):
        self._lineup = lineup
        self._cleanup = weakref.finalize(self, store.discard) if temporary else None
        self._read_from(store)

    def _read_from(self, store: Store) -> None:
        self._store = store
        self._parts = store.finished()
        self._frames: dict[str, pd.DataFrame] = {}

    @property
    def path(self) -> "Path":
        """The run's folder."""
        return self._store.folder

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `simulate` that decided the games, with every rule spelled out."""
        return copy.deepcopy(self._store.settings)

    @property
    def is_complete(self) -> bool:
        """False if the run was stopped before all its games were played."""
        return len(self) == int(self._store.settings["games"])

    def __len__(self) -> int:
        """The number of finished games."""
        return sum(map(len, self._parts))

    @property
    def games(self) -> "pd.DataFrame":
        """One row for each game."""
        return self._frame("games")

    @property
    def seats(self) -> "pd.DataFrame":
        """One row for each game and seat."""
        return self._frame("seats")

    @property
    def moves(self) -> "pd.DataFrame":
        """One row for each move."""
        return self._frame("moves")

    @property
    def events(self) -> "pd.DataFrame":
        """One row for each change of score."""
        return self._frame("events")

    def _frame(self, table: str) -> "pd.DataFrame":
        if table not in self._frames:
            self._require(table)
            self._frames[table] = to_frame([self._store.read(table, part) for part in self._parts])
        return self._frames[table]

    def _require(self, table: str) -> None:
        if table not in self._store.tables:
            raise GemsimError(f"This run has no {table} table: it was made with log_moves=False.")
        if not self._parts:
            raise GemsimError(f"The run in {self.path} has no finished games.")

    def replay(self, game_id: int, *, bots: Any = None) -> Game:
        """One game, finished, with its history. Each move and score is checked against the tables.

        A run without logged moves plays the game again. If such a run was loaded from disk and had
        Python bots, pass them as `bots`.
        """
        game_id = whole("game_id", game_id, 0, self._store.settings["games"] - 1)
        for part in self._parts:
            if game_id in part:
                return replay(self._store, part, game_id, self._lineup, bots)
        raise GemsimError(f"Game {game_id} is not among this partial run's finished games.")

    def save(self, path: PathLike, *, overwrite: bool = False) -> "Run":
        """Copy the run to a folder. A run that lay in a temporary folder now lives there."""
        folder, overwrite = as_path("path", path), flag("overwrite", overwrite)
        if folder.resolve() == self.path.resolve():
            return self
        saved = self._store.copy_to(folder, overwrite=overwrite)
        if self._cleanup is None:
            return Run(saved, self._lineup)
        self._store = saved
        self._cleanup()
        self._cleanup = None
        return self

    def _title(self) -> str:
        settings = self._store.settings
        count = f"{len(self):,}" if self.is_complete else f"{len(self):,} of {settings['games']:,}"
        bots = " v ".join(settings["bots"])
        rescored = ", rescored" if "played_under" in self._store.manifest else ""
        return f"{count} {settings['game']} games, {bots}, seed {settings['seed']}{rescored}"

    def __str__(self) -> str:
        from gemsim.analysis.overview import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from gemsim.analysis.overview import as_html

        return as_html(self)

    def __repr__(self) -> str:
        return f"<Run of {self._title()}>"


def load(path: PathLike) -> Run:
    """Open the run in a folder. This needs neither its bots nor any compiled code."""
    run = Run(Store.open(as_path("path", path)))
    if not run.is_complete:
        total = run.settings["games"]
        message = f"The run in {run.path} is partial: it has {len(run):,} of its {total:,} games."
        warnings.warn(message, stacklevel=2)
    return run
