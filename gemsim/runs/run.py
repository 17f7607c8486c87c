"""A stored run, as tables and as games to replay."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gemsim.bots.lineup import Lineup
from gemsim.core.options import StoredRules
from gemsim.errors import GemsimError, warn
from gemsim.play.game import Game
from gemsim.play.view import BotsLike
from gemsim.runs.replay import built_in_bots, replay
from gemsim.runs.store.folders import TABLES, check_usable
from gemsim.runs.store.frames import Selection
from gemsim.runs.store.repair import listed, warn_of_strays
from gemsim.runs.store.store import CURE, Store
from gemsim.support.checks import flag, one_of, whole
from gemsim.support.files import PathLike, as_path

if TYPE_CHECKING:
    from pathlib import Path

    import pandas as pd


class Run:
    """The games that `simulate` played. Its tables are pandas DataFrames, read on first use.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
        >>> len(run.games), len(run.seats)
        (20, 40)
    """

    def __init__(self, store: Store, lineup: Lineup | None = None) -> None:
        self._store, self._lineup = store, lineup
        self._parts = store.finished()
        self._frames: dict[str, pd.DataFrame] = {}

    @property
    def path(self) -> "Path":
        """The run's folder."""
        return self._store.folder

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of `simulate` that decided the games. A house rule is listed only if on."""
        settings = copy.deepcopy(self._store.settings)
        return settings | {"rules": StoredRules(settings["rules"], self._store.all_rules())}

    @property
    def is_complete(self) -> bool:
        """False if the run was stopped before all its games were played."""
        return len(self) == int(self._store.settings["games"])

    def __len__(self) -> int:
        """The number of finished games."""
        return sum(map(len, self._parts))

    @property
    def games(self) -> "pd.DataFrame":
        """One row for each game. Excel rounds `deal_seed`, so export that column as text."""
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
            self._frames[table] = self.read(table)
        return self._frames[table]

    def read(
        self,
        table: str,
        *,
        columns: Sequence[str] | None = None,
        games: int | Iterable[int] | None = None,
    ) -> "pd.DataFrame":
        """Read some of a table, for a run that is too large to hold whole.

        Args:
            table: `"games"`, `"seats"`, `"moves"` or `"events"`.
            columns: The columns to read. By default, all.
            games: A game's number, or several, such as `range(1000)`. By default, all.

        Returns:
            A DataFrame with those games' rows.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
            >>> run.read("seats", columns=["seat", "score"], games=3)
               seat  score
            0     0     29
            1     1     18
        """
        require_table(self, table)
        return Selection(self._store, self._parts, table, columns, games).whole()

    def parts(
        self, table: str, *, columns: Sequence[str] | None = None
    ) -> Iterator["pd.DataFrame"]:
        """Go through a table piece by piece, for a run that is too large to hold whole.

        Args:
            table: `"games"`, `"seats"`, `"moves"` or `"events"`.
            columns: The columns to read. By default, all.

        Returns:
            An iterator of small DataFrames, in order. Each holds whole games.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
            >>> sum(len(part) for part in run.parts("moves", columns=["ply"]))
            1545
        """
        require_table(self, table)
        return Selection(self._store, self._parts, table, columns, None).pieces()

    def replay(self, game_id: int, *, bots: BotsLike | None = None) -> Game:
        """Play one of the games again. Each move and score is checked against the tables.

        Args:
            game_id: The game's number, from 0.
            bots: The run's bots. They are needed only if it had bots of your own, logged no moves,
                and was loaded from disk.

        Returns:
            The finished `Game`, with its history.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
            >>> run.replay(3)
            <Game of gems, finished after 78 moves, scores 29, 18>
        """
        game_id = whole("game_id", game_id, 0, self._store.settings["games"] - 1)
        for part in self._parts:
            if game_id in part:
                return replay(self._store, part, game_id, self._lineup, bots)
        raise GemsimError(f"Game {game_id} is not among this partial run's finished games.")

    def save(self, path: PathLike, *, overwrite: bool = False) -> "Run":
        """Copy the run to a folder, from which `load` opens it.

        Args:
            path: The folder.
            overwrite: Replace a run that is already there.

        Returns:
            The `Run` in that folder. If this one lay in a temporary folder, it has moved there.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
            >>> run.save("runs/first").path.name
            'first'
        """
        folder, overwrite = as_path("path", path), flag("overwrite", overwrite)
        if folder.resolve() == self.path.resolve():
            return self
        check_usable(folder)
        saved = self._store.copy_to(folder, overwrite=overwrite)
        if self._store.lease is None:
            return Run(saved, self._lineup)
        self._store = saved
        return self

    def __str__(self) -> str:
        from gemsim.analysis.overview import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from gemsim.analysis.overview import as_html

        return as_html(self)

    def __repr__(self) -> str:
        return f"<Run of {title_of(self)}>"


def load(path: PathLike) -> Run:
    """Open a stored run. This needs neither its bots nor any compiled code.

    Args:
        path: The folder that was given to `simulate` as `out`, or to `Run.save`.

    Returns:
        The `Run`. One that was stopped early has its finished games, and gives a warning.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=20, out="first", progress=False)
        >>> gemsim.load("first")
        <Run of 20 gems games, greedy v greedy, seed 0>
    """
    run = Run(Store.open(as_path("path", path)))
    store, finished = run._store, set(run._parts)
    if not run.is_complete:
        lacking = [store.file("games", part) for part in store.parts if part not in finished]
        warn(
            f"The run in {run.path} is partial: it has {len(run):,} of its "
            f"{run.settings['games']:,} games, and lacks {listed(lacking)}. {CURE}"
        )
    if lost := store.absent(run._parts):
        warn(f"The run in {run.path} is missing {listed(lost)}. {CURE}")
    warn_of_strays(store)
    return run


# What the rest of gemsim may ask of a run. These are no methods, since those would be public.


def store_of(run: Run) -> Store:
    """The run's files."""
    return run._store


def parts_of(run: Run) -> list[range]:
    """The games of each part that was finished when the run was opened."""
    return run._parts


def require_table(run: Run, table: str) -> None:
    """Raise unless the run has rows in that table."""
    if one_of("table", table, TABLES[::-1]) not in run._store.tables:
        raise GemsimError(f"This run has no {table} table: it was made with log_moves=False.")
    if not run._parts:
        raise GemsimError(f"The run in {run.path} has no finished games.")


def bots_of(run: Run) -> dict[str, Any]:
    """The bots by name. A loaded run has only its built-in ones."""
    if run._lineup is None:
        return built_in_bots(run._store)
    return dict(zip(run._lineup.names, run._lineup.bots, strict=True))


def seated_in(run: Run, game_id: int) -> list[str]:
    """The name of the bot in each seat of a game."""
    places = run._store.schedule.games(range(game_id, game_id + 1)).bots[0]
    return [run._store.bot_names[at] for at in places]


def title_of(run: Run) -> str:
    """Such as "1,000 gems games, greedy v random, seed 0"."""
    settings = run._store.settings
    count = f"{len(run):,}" if run.is_complete else f"{len(run):,} of {settings['games']:,}"
    bots = " v ".join(settings["bots"])
    rescored = ", rescored" if run._store.is_rescored else ""
    origin = " from a position" if run._store.start else ""
    return f"{count} {settings['game']} games{origin}, {bots}, seed {settings['seed']}{rescored}"
