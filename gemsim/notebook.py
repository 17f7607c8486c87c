"""What differs when gemsim runs in a notebook."""

import html
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import Any

from tqdm import tqdm

_WORDS = "{desc}: {n:,} of {total:,}{unit}, {remaining} to go"
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def in_notebook() -> bool:
    """Whether this process is a Jupyter kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def tell(message: str) -> None:
    """Say what is going on, outside a script's own output. A notebook would paint stderr red."""
    if listener := _listener.get():
        listener(message)
    else:
        print(message, file=sys.stdout if in_notebook() else sys.stderr, flush=True)


@contextmanager
def telling(listener: Callable[[str], None]) -> Iterator[None]:
    """Within this, what `tell` says goes to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class _NotebookBar(tqdm):  # type: ignore[type-arg]
    """Plain HTML. tqdm's own widget would stay in a saved notebook, as an error."""

    _output: Any = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        """Show the progress, or nothing for an empty `msg`."""
        state: dict[str, Any] = {**self.format_dict, "bar_format": _WORDS}
        text = self.format_meter(**state)
        bar = f"<progress value='{self.n}' max='{self.total}'></progress> {html.escape(text)}"
        content = {"text/html": "" if msg == "" else bar}
        if self._output is None:
            show = import_module("IPython.display").display
            self._output = show(content, raw=True, display_id=True)
        else:
            self._output.update(content, raw=True)


def progress_bar(total: int, label: str, *, show: bool, unit: str = " games") -> Any:
    """A bar that vanishes when done. In a notebook, quick work shows none."""
    bar: Any = partial(_NotebookBar, delay=1, file=io.StringIO()) if in_notebook() else tqdm
    return bar(
        total=total,
        desc=label,
        unit=unit,
        unit_scale=total >= 10_000,
        leave=False,
        disable=not show,
    )
