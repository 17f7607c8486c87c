"""What differs when gemsim runs in a notebook."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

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


def progress_bar(total: int, label: str, *, show: bool, unit: str = " games") -> Any:
    """A bar that vanishes when done. In a notebook or a widget, quick work shows none.

    With a `total` of 0 the work is not known beforehand, so no time to go is promised.
    """
    from tqdm import tqdm

    from gemsim.support.progress_bar import NotebookBar

    bar: Any = tqdm
    if (listener := _listener.get()) or in_notebook():
        bar = partial(NotebookBar, listener, delay=1, file=io.StringIO())
    return bar(
        total=total,
        desc=label,
        unit=unit,
        unit_scale=total >= 10_000,
        bar_format=None if total else "{desc}: {n:,}{unit} in {elapsed}",
        leave=False,
        disable=not show,
    )
