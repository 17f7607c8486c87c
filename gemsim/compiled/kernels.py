"""A game's compiled code, built or loaded on first use."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gemsim.compiled import hooks
from gemsim.compiled.appraisal import appraise, do_appraise, measure_points
from gemsim.compiled.aside import Aside, Function
from gemsim.compiled.bot_settings import Appraisal, BotSettings
from gemsim.compiled.loop import Batch, Fixture, play_games
from gemsim.compiled.records import Record, dtype_of
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.workspace import Workspace
from gemsim.support.garbage import uncollected
from gemsim.support.notebook import tell

if TYPE_CHECKING:
    from gemsim.compiled.spec import CompiledSpec

_HOOKS = (
    hooks.setup,
    hooks.legal,
    hooks.apply,
    hooks.hidden,
    hooks.follow_up,
    hooks.priority,
    hooks.merit,
    hooks.outlook,
)
_lock = threading.RLock()
_by_game: dict[str, "Kernels"] = {}


@cache
def _jit() -> Any:
    """Numba is slow to import, and reading a stored run does not need it."""
    with uncollected():
        from gemsim.compiled.jit import compiler

    return compiler


def kernels_of(spec: "CompiledSpec") -> "Kernels":
    """The one `Kernels` of a game in this process."""
    with _lock:
        if spec.identity not in _by_game:
            _by_game[spec.identity] = Kernels(spec)
        return _by_game[spec.identity]


class Kernels:
    """The record layouts and compiled functions of one game.

    The functions skip Numba's type check, which costs more than a move, so callers must pass
    contiguous arrays of exactly these layouts.
    """

    def __init__(self, spec: "CompiledSpec") -> None:
        self._spec = spec
        self._records: dict[type, type] = {BaseState: spec.state, BaseRules: spec.rules}
        self._built: dict[Function, Any] = {}
        self._announced: set[str] = set()
        self._aside: Aside | None = None
        self.state = self._dtype(BaseState)
        self.rules = self._dtype(BaseRules)
        self.workspace = self._dtype(Workspace)
        self.batch = self._dtype(Batch)
        self.fixture = self._dtype(Fixture)
        self.bot = self._dtype(BotSettings)
        self.appraisal = self._dtype(Appraisal)
        self._entries: dict[Function, Function] = {}
        self._addresses: dict[Function, int] = {}
        self._fingerprints: dict[Function, str] = {}

    def on_workspace(self, function: Function) -> Function:
        """One of the `do_` functions of `workspace.py`, compiled."""
        return self._entries.get(function) or self._entry(
            function, "rules", [self._array(self.workspace), self._type(np.dtype(np.int64))]
        )

    def loop(self) -> Function:
        """`play_games`, compiled."""
        if play_games in self._entries:
            return self._entries[play_games]
        rows = self._array(np.dtype(np.int32), 2)
        arguments = [*map(self._array, (self.batch, self.fixture, self.bot)), rows, rows]
        return self._entry(play_games, "rules", arguments)

    def build(self, function: Function) -> None:
        """Compile the loop, a function on the workspace, or a bot."""
        if function is play_games:
            self.loop()
        elif function.__module__ == Workspace.__module__:
            self.on_workspace(function)
        else:
            self.bot_address(function, "next")

    @contextmanager
    def using_spare_core(self, functions: Sequence[Function]) -> Iterator[None]:
        """If the features have to be compiled within this, another process compiles these."""
        missing = [function for function in functions if function not in self._built]
        if self._aside or not missing:
            yield
            return
        aside = self._aside = Aside(self._spec.name, missing)
        try:
            yield
        finally:
            with _lock:
                self._aside = None
                aside.stop()

    def bot_address(self, choose: Function, name: str) -> int:
        """Where `choose(view, rules, moves, bot)` lies in memory, compiled."""
        return self._address(choose, f"{name} bot")

    def appraiser_address(self) -> int:
        """Where `appraise` lies in memory, compiled."""
        return self._address(appraise, "features", self.appraisal)

    def appraiser(self) -> Function:
        """`do_appraise`, compiled."""
        return self._entries.get(do_appraise) or self._entry(
            do_appraise, "features", [self._array(self.workspace), self._array(self.appraisal)]
        )

    def _entry(self, function: Function, what: str, arguments: Sequence[Any]) -> Function:
        entry, source_map = (
            self._build(function, what, arguments).entry_point,
            self._spec.source_map,
        )
        self._entries[function] = source_map.explained(entry) if source_map else entry
        return self._entries[function]

    def fingerprint(self, function: Function) -> str:
        """A hash of all the code and constants that `function` reaches in this game."""
        if function not in self._fingerprints:
            self._fingerprints[function] = self._compiler.fingerprint(function)
        return self._fingerprints[function]

    def _address(self, function: Function, what: str, *more: np.dtype[Any]) -> int:
        if function not in self._addresses:
            layouts = (self.state, self.rules, self._dtype(MoveList), self.bot, *more)
            built = self._build(function, what, [*map(self._type, layouts)], from_python=False)
            name = built.fndesc.llvm_func_name
            self._addresses[function] = int(built.library.get_pointer_to_function(name))
        return self._addresses[function]

    def _dtype(self, record: type[Record]) -> np.dtype[Any]:
        return dtype_of(record, self._records)

    @staticmethod
    def _type(dtype: np.dtype[Any]) -> Any:
        return _jit().numba_type(dtype)

    def _array(self, dtype: np.dtype[Any], dimensions: int = 1) -> Any:
        return self._type(dtype)[(*[slice(None)] * (dimensions - 1), slice(None, None, 1))]

    @cached_property
    def _compiler(self) -> Any:
        own: dict[Any, Any] = {hook: getattr(self._spec, hook.__name__) or hook for hook in _HOOKS}
        own[hooks.measure] = self._spec.measure or measure_points
        return _jit().Compiler(self._spec.name, own, self._records, self._spec.source_map)

    def _build(
        self, function: Function, what: str, arguments: Sequence[Any], *, from_python: bool = True
    ) -> Any:
        with _lock:
            if function not in self._built:
                if self._aside:
                    self._aside.wait_for(function)
                on_miss = partial(self._on_cache_miss, what)
                with uncollected():
                    self._built[function] = self._compiler.build(
                        function, arguments, on_miss, from_python=from_python
                    )
            return self._built[function]

    def _on_cache_miss(self, what: str) -> None:
        if what not in self._announced:
            self._announced.add(what)
            tell(f"Compiling the {what} for {self._spec.name} (first use only)...")
            if what == "features" and self._aside:
                self._aside.start()
