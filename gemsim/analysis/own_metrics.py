"""A designer's own metrics: functions from some whole games to a value for each game or seat."""

import inspect
import linecache
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gemsim.analysis.parts import Array
from gemsim.core.mistakes import located
from gemsim.errors import GemsimError
from gemsim.runs.store.frames import Selection
from gemsim.runs.store.store import Store
from gemsim.support.text import listed, shown

INDEXES = "indexed by game_id, or by game_id and seat"
MAX_NAME = 60


class Tables:
    """Some whole games of a run, as a metric of your own gets them.

    The tables have the same columns as a `Run`'s, and each is read when you first use it.
    """

    def __init__(self, store: Store, ids: range) -> None:
        self._store, self._ids = store, ids

    def _read(self, table: str) -> pd.DataFrame:
        if table not in self._store.tables:
            raise _NoMoveLogError(table)
        return Selection(self._store, [self._ids], table, None, None).whole()

    @cached_property
    def games(self) -> pd.DataFrame:
        """One row for each game."""
        return self._read("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """One row for each game and seat."""
        return self._read("seats")

    @cached_property
    def moves(self) -> pd.DataFrame:
        """One row for each move."""
        return self._read("moves")

    @cached_property
    def events(self) -> pd.DataFrame:
        """One row for each change of score."""
        return self._read("events")


MetricFunction: TypeAlias = Callable[[Tables], pd.Series]
MetricLike: TypeAlias = str | MetricFunction | Mapping[str, MetricFunction]
MetricsLike: TypeAlias = MetricLike | Sequence[MetricLike] | None


class _NoMoveLogError(Exception):
    """A metric asked for a table that the run does not keep."""


class RateName(str):
    """The name of an own metric whose values are true or false.

    A result's table holds it in the column `metric`, so whatever is given a row writes it as a
    percentage.
    """

    __slots__ = ()


class OwnMetric:
    """One function under its name. It serves one analysis, and learns what its values are like.

    Attributes:
        has_gaps: Whether it has left out a game or a seat.
    """

    def __init__(self, function: Any, name: Any = None) -> None:
        self.function = function
        self.name = getattr(function, "__name__", "<lambda>") if name is None else name
        self.has_gaps = False
        self._gave_booleans = self._gave_amounts = False
        self._lock = threading.Lock()  # Parts are read in threads, which a designer cannot know.
        if not callable(function):
            raise GemsimError(
                f"A mapping of metrics has names and functions, and {shown(name)} has "
                f"{shown(function)}. List built-in metrics beside it: ['win_share', {{...}}]."
            )
        if name is None and self.name == "<lambda>":
            raise self.mistake(
                "it has no name. Write it with def, or name it in a mapping, as in "
                "metrics={'my_metric': lambda t: ...}"
            )
        if not isinstance(self.name, str) or not 0 < len(self.name) <= MAX_NAME or "." in self.name:
            raise self.mistake(f"its name must be text of 1 to {MAX_NAME} characters, with no dot")

    @property
    def is_rate(self) -> bool:
        """Whether it gives booleans. pandas may turn some of those into 0 and 1."""
        return self._gave_booleans

    def mistake(self, cause: str, error: BaseException | None = None) -> GemsimError:
        """The error for a cause, at the line that raised `error` or else at the function's own."""
        subject = "a metric" if self.name == "<lambda>" else f"the metric {self.name}"
        function = self.function.func if isinstance(self.function, partial) else self.function
        function = inspect.unwrap(function)
        code = getattr(function, "__code__", None)
        if code is None:
            code = getattr(type(function).__call__, "__code__", None)
        if code is None:
            return GemsimError(f"In {subject}: {cause}.")
        line = code.co_firstlineno
        for frame, number in traceback.walk_tb(error.__traceback__ if error else None):
            if frame.f_code.co_filename == code.co_filename or _is_in_notebook(frame):
                code, line = frame.f_code, number
        text = linecache.getline(code.co_filename, line).strip()
        return GemsimError(located(subject, code, line, text, cause))

    def values(self, store: Store, ids: range) -> Array:
        """A value for each game, or a row of those for each seat. NaN is no value."""
        with self._lock:
            found = self._called(Tables(store, ids))
            if not isinstance(found, pd.Series):
                kind = "nothing" if found is None else f"a value of type {type(found).__name__}"
                raise self.mistake(f"it returns {kind}, and must return a Series {INDEXES}")
            values = np.full(len(ids), np.nan)
            if len(found):
                cells = self._cells(found.index, ids, store.settings["players"])
                if len(cells) > 1:
                    values = np.full((store.settings["players"], len(ids)), np.nan)
                is_given = found.notna().to_numpy()
                values[tuple(at[is_given] for at in cells)] = self._numbers(found[is_given])
            self.has_gaps |= bool(np.isnan(values).any())
            return values

    def _called(self, tables: Tables) -> Any:
        try:
            return self.function(tables)
        except _NoMoveLogError as error:
            cause = f"it reads the {error} table, which log_moves=False leaves out"
            raise self.mistake(cause, error) from None
        except GemsimError:
            raise
        except Exception as error:
            cause = f"it raised {type(error).__name__}: {error}".rstrip(". :")
            raise self.mistake(cause, error) from error

    def _cells(self, index: pd.Index, ids: range, players: int) -> list[Array]:
        """Each entry's seat, if it has one, and its game's place in the part."""
        names: list[Any] = list(index.names)
        if names not in (["game_id"], ["game_id", "seat"], ["seat", "game_id"]):
            given = listed([str(name) for name in names if name is not None]) or "row number"
            raise self.mistake(
                f"its Series is indexed by {given}, and must be {INDEXES}. Use "
                "groupby('game_id') or set_index('game_id')"
            )
        cells = []
        for name, allowed in (("seat", range(players)), ("game_id", ids)):
            if name in names:
                labels = index.get_level_values(name)
                for label in labels[~labels.isin(allowed)][:1].tolist():
                    raise self.mistake(
                        f"its Series has the {name} {shown(label)}, which is not in the tables "
                        "that it was given. It gets a run's games a few at a time"
                    )
                cells.append(labels.to_numpy(np.int64) - allowed.start)
        for label in index[index.duplicated()][:1].tolist():
            raise self.mistake(
                f"its Series has several values for {listed(names)} {shown(label)}. Make one of "
                "them, as groupby(...).sum() does"
            )
        return cells

    def _numbers(self, found: "pd.Series[Any]") -> Array:
        if found.dtype.kind in "biuf":
            has_booleans = found.dtype.kind == "b" and not found.empty
        else:
            items = found.tolist()
            for item in items:
                if not isinstance(item, Real | np.bool_):
                    raise self.mistake(
                        f"its values must be numbers, or True and False, not {shown(item)}. To "
                        "count how often something is so, compare with =="
                    )
            has_booleans = any(isinstance(item, bool | np.bool_) for item in items)
        numbers = found.to_numpy(np.float64)
        if np.isinf(numbers).any():
            raise self.mistake("one of its values is infinite, as after a division by 0")
        self._gave_booleans |= has_booleans
        self._gave_amounts |= not np.isin(numbers, (0, 1)).all()
        if self._gave_booleans and self._gave_amounts:
            raise self.mistake("its values are True or False in some games, and numbers in others")
        return numbers


def _is_in_notebook(frame: Any) -> bool:
    """A function that a metric calls may lie in another cell."""
    return bool(frame.f_globals.get("__name__") == "__main__")


def metric_column(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """`table` with these very names as its metrics, where pandas would make plain text of them."""
    if any(isinstance(name, RateName) for name in names):
        return table.assign(metric=pd.Series(names, table.index, object))
    return table
