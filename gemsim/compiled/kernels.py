"""A game's compiled code, built or loaded on first use."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gemsim.compiled import hooks
from gemsim.compiled.appraisal import appraise, do_appraise, measure_points
from gemsim.compiled.aside import Aside, Function
from gemsim.compiled.bot_settings import Appraisal, BotSettings
from gemsim.compiled.loop import Batch, Fixture, play_games
from gemsim.compiled.records import Record, dtype_of
from gemsim.compiled.sources import Arguments, Sources
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.workspace import Workspace
from gemsim.support.garbage import uncollected
from gemsim.support.halt import Halt, abandoned
from gemsim.support.notebook import tell

if TYPE_CHECKING:
    from gemsim.compiled.jit.compiler import Compiler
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


class _Built(Protocol):
    @property
    def address(self) -> int: ...
    def bound(self, arrays: Sequence[NDArray[Any]]) -> Function: ...


def kernels_of(spec: "CompiledSpec") -> "Kernels":
    """The one `Kernels` of a game in this process."""
    with _lock:
        if spec.identity not in _by_game:
            _by_game[spec.identity] = Kernels(spec)
        return _by_game[spec.identity]


class Kernels:
    """The record layouts and compiled functions of one game.

    Checking types would cost more than a move, so callers must pass contiguous arrays of exactly
    these layouts.
    """

    def __init__(self, spec: "CompiledSpec") -> None:
        self._spec = spec
        self._records: dict[type, type] = {BaseState: spec.state, BaseRules: spec.rules}
        self._built: dict[Function, _Built] = {}
        self._announced: set[str] = set()
        self._aside: Aside | None = None
        self.state = self._dtype(BaseState)
        self.rules = self._dtype(BaseRules)
        self.workspace = self._dtype(Workspace)
        self.batch = self._dtype(Batch)
        self.fixture = self._dtype(Fixture)
        self.bot = self._dtype(BotSettings)
        self.appraisal = self._dtype(Appraisal)
        self._fingerprints: dict[Function, str] = {}

    def bound(self, function: Function, *arrays: NDArray[Any]) -> Function:
        """The loop or a `do_` function, compiled, with its arrays filled in."""
        return self.build(function).bound(arrays)

    def address(self, function: Function, what: str) -> int:
        """Where `appraise`, or a bot's `choose(view, rules, moves, bot)`, lies in memory."""
        return self.build(function, what).address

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

    def fingerprint(self, function: Function) -> str:
        """A hash of all the code and constants that `function` reaches in this game."""
        if function not in self._fingerprints:
            self._fingerprints[function] = self._sources.fingerprint(function)
        return self._fingerprints[function]

    def build(self, function: Function, what: str = "rules") -> _Built:
        """Load a function or compile it. `what` it is a part of is for the user."""
        if function not in self._built:
            if aside := self._aside:
                aside.wait_for(function)
            with _lock, uncollected():
                if function not in self._built:
                    make = self._hosted if self._spec.source_map else self._native
                    self._built[function] = make(function, self._arguments(function), what)
        return self._built[function]

    def _arguments(self, function: Function) -> Arguments:
        if function is play_games:
            rows = np.dtype(np.int32), 2
            return [(self.batch, 1), (self.fixture, 1), (self.bot, 1), rows, rows]
        if function is do_appraise:
            return [(self.workspace, 1), (self.appraisal, 1)]
        if function.__module__ == Workspace.__module__:
            return [(self.workspace, 1), (np.dtype(np.int64), 0)]
        records = [self.state, self.rules, self._dtype(MoveList), self.bot]
        return [(record, 0) for record in records + [self.appraisal] * (function is appraise)]

    def _native(self, function: Function, arguments: Arguments, what: str) -> _Built:
        from gemsim.compiled.jit import cache, native

        name = self._sources.name(function, repr(arguments))
        if (code := cache.read(name)) is None:
            self._on_cache_miss(what)
            code = self._compiler.object_code(function, arguments)
            cache.write(name, code)
        return native.Native(code)

    def _hosted(self, function: Function, arguments: Arguments, what: str) -> _Built:
        from gemsim.compiled.jit import cache

        name, source_map = self._sources.name(function, repr(arguments)), self._spec.source_map
        if (stored := cache.read(name)) and (built := self._compiler.restored(stored)):
            return built
        self._on_cache_miss(what)
        built = self._compiler.hosted(function, arguments)
        # Numba links some recursive calls late, and loading those from a cache aborts Python.
        if source_map and not source_map.has_recursion and (stored := built.stored()):
            cache.write(name, stored)
        return built

    def _dtype(self, record: type[Record]) -> np.dtype[Any]:
        return dtype_of(record, self._records)

    @cached_property
    def _sources(self) -> Sources:
        own: dict[Any, Any] = {hook: getattr(self._spec, hook.__name__) or hook for hook in _HOOKS}
        own[hooks.measure] = self._spec.measure or measure_points
        return Sources(self._spec.name, own, self._records, self._spec.source_map)

    @cached_property
    def _compiler(self) -> "Compiler":
        """Numba is slow to import, and a built-in game that is in the cache does not need it."""
        from gemsim.compiled.jit.compiler import Compiler

        return Compiler(self._sources)

    def _on_cache_miss(self, what: str) -> None:
        abandoned.get(Halt()).check()
        if what not in self._announced:
            self._announced.add(what)
            tell(f"Compiling the {what} for {self._spec.name} (first use only)...")
            if what == "features" and self._aside:
                self._aside.start()
