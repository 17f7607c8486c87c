"""A widget's controls, and running their actions so that errors and news are shown."""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ipywidgets as ui

from gemsim.errors import GemsimError
from gemsim.support.files import InTheWayError, as_path
from gemsim.support.notebook import telling
from gemsim.support.svg import escaped

ONCE = "gemsim-once"  # The page lets no second click through to a button of this class.


def note(text: str, *, is_error: bool = False) -> str:
    """A message as HTML. Without text it is nothing."""
    kind = "gemsim-note gemsim-error" if is_error else "gemsim-note"
    return f"<div class='{kind}' role='status'>{escaped(text)}</div>" if text else ""


class Controller:
    """Runs one action at a time, and keeps the `error` of the last."""

    def __init__(self) -> None:
        self.controls: dict[str, Any] = {}
        self.error: Exception | None = None
        self.main_line = self._line = ui.HTML()  # `_line` is the one by the control last used.
        self.lock = threading.RLock()
        self._quiet = False
        self._warned_of: tuple[str, int] | None = None
        self._actions = 0

    def say(self, text: str, *, is_error: bool = False) -> None:
        """Show a message by the control that was last used, or with no text clear it."""
        self._line.value = note(text, is_error=is_error)

    @contextmanager
    def reporting(self, line: Any = None) -> Iterator[None]:
        """Show an error, since Jupyter shows none from a callback, and news while it lasts.

        They go on `line`, or else by the control that was last used.
        """
        line, news = line or self._line, []

        def tell(text: str) -> None:
            line.value = note(text)
            news.append(line.value)

        try:
            with telling(tell):
                yield
        except Exception as error:
            self.error = error
            name = "" if isinstance(error, GemsimError) else f"{type(error).__name__}: "
            line.value = note(f"{name}{error}", is_error=True)
        if line.value in news:
            line.value = ""

    @contextmanager
    def silently(self) -> Iterator[None]:
        """Set controls without setting off their callbacks."""
        with self.lock:
            was, self._quiet = self._quiet, True
            try:
                yield
            finally:
                self._quiet = was

    def callback(self, action: Callable[..., object], line: Any = None) -> Callable[..., None]:
        """`action`, run under the lock, with its messages shown on `line`."""

        @functools.wraps(action)
        def guarded(*arguments: Any) -> None:
            with self.lock:
                if self._quiet:
                    return
                self.error = None
                self._line.value = self.main_line.value = ""
                self._line, self._actions = line or self.main_line, self._actions + 1
                with self.reporting():
                    action(*arguments)

        return guarded

    def button(
        self,
        name: str,
        label: str,
        icon: str,
        action: Callable[[], object],
        line: Any = None,
        *,
        repeats: bool = False,
        **look: Any,
    ) -> Any:
        """A new button, known by `name`. A double click counts once, unless it `repeats`."""
        button = ui.Button(description=label, icon=icon, layout=ui.Layout(width="auto"), **look)
        if not repeats:
            button.add_class(ONCE)
        button.on_click(self.callback(lambda _button: action(), line))
        self.controls[name] = button
        return button

    def add(self, name: str, control: Any, action: Callable[[], object] | None = None) -> Any:
        """`control`, now known by `name`. A change of its value calls `action`."""
        if action is not None:
            control.observe(self.callback(lambda _change: action()), "value")
        self.controls[name] = control
        return control

    def save_as(
        self, text: str, check: Callable[[Path], object], save: Callable[..., object]
    ) -> Path:
        """Write a file. What is there is replaced only by a second click, after a warning of it."""
        path = as_path("The file's name", text.strip())
        try:
            check(path)
            warning, is_foreign = f"{path} exists", False
        except InTheWayError as error:
            warning, is_foreign = f"{error.args[0]}, and would be lost", True
        if path.exists() and self._warned_of != (warning, self._actions - 1):
            self._warned_of = warning, self._actions
            raise GemsimError(f"{warning}. Click again to replace it, or choose another name.")
        self.say(f"Writing {path}...")
        save(path, overwrite=is_foreign)
        self.say(f"Saved as {path}")
        return path
