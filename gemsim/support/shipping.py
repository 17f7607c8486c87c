"""Sending a user's code to another process exactly as it stands in this one.

Pickle sends an importable function by name, so a worker would play whatever it imported earlier,
or whatever is on its disk now. Here the user's own modules travel by value.
"""

import dis
import enum
import functools
import importlib.util
import io
import os
import pickle
import platform
import sys
import sysconfig
import threading
import types
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath
from typing import Any, Generic, TypeVar

import cloudpickle

from gemsim.errors import GemsimError

T = TypeVar("T")

_CACHED_FUNCTION = type(functools.cache(len))
_IMPORT_MACHINERY = ("__builtins__", "__loader__", "__spec__")
_FOUND_BY_NAME = frozenset({"globals", "import_module", "__import__"})
_LOCKS = {type(make()): make for make in (threading.Lock, threading.RLock)}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_lock = threading.RLock()


class ShippingError(GemsimError):
    """Something cannot be sent to another process, or cannot be opened there."""


def is_own_module(module: object) -> bool:
    """Whether a module is the user's Python source, and no part of gemsim or of a library."""
    names = vars(module) if isinstance(module, types.ModuleType) else {}
    is_gemsim = str(names.get("__name__")).partition(".")[0] == "gemsim"
    return not is_gemsim and _is_own_file(str(names.get("__file__")))


@functools.cache
def _is_own_file(file: str) -> bool:
    path = PurePath(file)
    is_installed = bool({"site-packages", "dist-packages"} & set(path.parts))
    is_python = path.is_relative_to(_STANDARD_LIBRARY)
    return path.suffix == ".py" and not is_installed and not is_python


def _own_modules() -> dict[str, types.ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if is_own_module(module) and module.__name__ == name and not name.endswith("_main__")
    }


def _imported_by(code: types.CodeType, package: str | None) -> Iterator[str]:
    """The modules that may be imported inside a function, such as `a`, `a.b` and `a.b.name`."""
    steps = list(dis.get_instructions(code))
    for at, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level, members = steps[at - 2].argval, steps[at - 1].argval
            with suppress(ImportError, TypeError):
                name = importlib.util.resolve_name("." * level + step.argval, package)
                parts = name.split(".")
                yield from (".".join(parts[: stop + 1]) for stop in range(len(parts)))
                yield from (f"{name}.{member}" for member in members or ())
        elif isinstance(step.argval, types.CodeType):
            yield from _imported_by(step.argval, package)


def _cached_again(function: Any, settings: dict[str, Any]) -> Any:
    return functools.lru_cache(**settings)(function)


class _Call:
    """Unpickles as `function(*arguments)`, once however often it is referred to."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


def _new_module(name: str, place: dict[str, Any]) -> types.ModuleType:
    module = types.ModuleType(name)
    vars(module).update(place)
    return module


def _itself(value: T) -> T:
    return value


def _fill_enum(kind: Any, state: tuple[Any, Any, dict[str, Any]]) -> None:
    fill, contents, members = state
    fill(kind, contents)
    for name, attributes in members.items():
        vars(kind[name]).update(attributes)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes a value, and then the user's modules that its functions import when they run."""

    def __init__(self, file: io.BytesIO, own: dict[str, types.ModuleType]) -> None:
        super().__init__(file)
        self._own = own
        self._imported: dict[str, types.ModuleType] = {}
        self._homes: dict[str, _Call] = {}

    def pack(self, value: object) -> None:
        self.dump(value)
        sent = None
        while sent != self._imported:  # Those modules may import others in turn.
            sent = dict(self._imported)
            self.dump(sent)
        self.dump(None)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.ModuleType) and is_own_module(value):
            # The contents come second, so that two modules may import each other.
            contents = {k: v for k, v in vars(value).items() if k not in _IMPORT_MACHINERY}
            return _itself, (self._home(value),), contents
        if isinstance(value, _CACHED_FUNCTION) and value.__module__ in (*self._own, "__main__"):
            return _cached_again, (value.__wrapped__, value.cache_parameters())
        if type(value) in _LOCKS:  # A worker that imported the module would have its own too.
            return _LOCKS[type(value)], ()
        reduced = super().reducer_override(value)
        if reduced is NotImplemented:
            return reduced
        if isinstance(value, types.FunctionType):
            return self._function(value, *reduced)
        if reduced[0].__name__.startswith("_make_skeleton"):
            return self._class(value, *reduced)
        return reduced

    def _home(self, module: types.ModuleType) -> _Call:
        """The module, as yet empty. Its functions have it for their globals."""
        place = {
            k: v for k, v in vars(module).items() if k in ("__file__", "__package__", "__path__")
        }
        return self._homes.setdefault(module.__name__, _Call(_new_module, module.__name__, place))

    def _function(self, function: Any, build: Any, arguments: Any, *rest: Any) -> tuple[Any, ...]:
        code, names = function.__code__, function.__globals__
        imported = list(_imported_by(code, names.get("__package__")))
        if _FOUND_BY_NAME.intersection(code.co_names):
            imported += [function.__module__, *(c for c in code.co_consts if isinstance(c, str))]
        self._imported |= {name: self._own[name] for name in imported if name in self._own}
        module = self._own.get(names.get("__name__"))
        if module is not None and vars(module) is names:
            arguments = (code, _Call(vars, self._home(module)), *arguments[2:])
        return build, arguments, *rest

    def _class(self, kind: Any, build: Any, arguments: Any, *rest: Any) -> tuple[Any, ...]:
        # With its tracking id, a class would be written over an earlier one of that id.
        arguments = (*arguments[:-2], None, arguments[-1])
        if not issubclass(kind, enum.Enum):
            return build, arguments, *rest
        members = {member.name: vars(member) for member in kind}
        return build, arguments, (rest[-1], rest[0], members), None, None, _fill_enum


@contextmanager
def _by_value() -> Iterator[dict[str, types.ModuleType]]:
    with _lock:
        own, already = _own_modules(), cloudpickle.list_registry_pickle_by_value()
        added = [module for name, module in own.items() if name not in already]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield own
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


def _packed(value: object) -> bytes:
    file = io.BytesIO()
    with _by_value() as own:
        _Packer(file, own).pack(value)
    return file.getvalue()


def _unpacked(packed: bytes) -> tuple[Any, dict[str, types.ModuleType]]:
    unpickler = pickle.Unpickler(io.BytesIO(packed))
    value, modules = unpickler.load(), dict[str, types.ModuleType]()
    while (more := unpickler.load()) is not None:
        modules |= more
    return value, modules


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ShippingError(f"{type(error).__name__}: {error}") from None


def detached_copy(value: T) -> T:
    """A copy that shares nothing of the user's with `value`, closures and globals included."""
    with _explained():
        return _unpacked(_packed(value))[0]  # type: ignore[no-any-return]


class Shipment(Generic[T]):
    """A value for workers. It is packed once, and only if it must leave this process."""

    def __init__(self, value: T) -> None:
        self._value = value
        self._sent: _Received | None = None

    def open(self) -> T:
        """The value itself."""
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        with _lock:
            if self._sent is None:
                self._sent = _Received.of(self._value)
        return _Received, tuple(vars(self._sent).values())


class _Received:
    """A shipment in a worker. A failure is kept until it is opened, so that it breaks no pool."""

    def __init__(self, packed: bytes, failure: str, sender: tuple[Any, ...]) -> None:
        self.packed, self.failure, self.sender = packed, failure, sender

    @classmethod
    def of(cls, value: object) -> "_Received":
        try:
            with _explained():
                sender = platform.node(), os.getpid(), os.getcwd(), tuple(sys.path)
                return cls(_packed(value), "", sender)
        except ShippingError as error:
            return cls(b"", str(error), ())

    def open(self) -> Any:
        if self.failure:
            raise ShippingError(self.failure)
        with _lock, _explained():
            return _opened(self.packed, *self.sender)


@functools.lru_cache(maxsize=1)
def _opened(packed: bytes, machine: str, pid: int, folder: str, path: tuple[str, ...]) -> Any:
    """Unpack, and make this process find files and modules as the sender would."""
    if machine == platform.node():
        if pid == os.getpid():
            return _unpacked(packed)[0]
        for name in _own_modules():
            del sys.modules[name]
        sys.path[:] = path
        importlib.invalidate_caches()
        with suppress(OSError):
            os.chdir(folder)
    value, modules = _unpacked(packed)
    sys.modules.update(modules)
    return value
