"""The progress bar of a notebook cell."""

import html
from collections.abc import Callable
from importlib import import_module
from typing import Any

from tqdm import tqdm

_WORDS = "{desc}: {n:,} of {total:,}{unit}, {remaining} to go"
_PERCENT = "{desc}: {n}%, {remaining} to go"


class NotebookBar(tqdm):  # type: ignore[type-arg]
    """Plain HTML. tqdm's own widget would stay in a saved notebook, as an error."""

    _output: Any = None
    _news = ""

    def __init__(self, listener: Callable[[str], None] | None, **settings: Any) -> None:
        """A `listener` is told the words, in place of the cell. It may raise to stop the work."""
        self._listener, self._words = listener, settings.get("bar_format")
        super().__init__(**settings)

    def update(self, n: float | None = 1) -> None:
        """Count some work. The listener hears of it here, where tqdm holds no lock."""
        super().update(n)
        news, self._news = self._news, ""
        if news and self._listener is not None:
            self._listener(news)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        """Show the progress, or nothing for an empty `msg`."""
        words = self._words or (_PERCENT if self.unit == "%" else _WORDS)
        state: dict[str, Any] = {**self.format_dict, "bar_format": words}
        text = self.format_meter(**state)
        if self._listener is not None:
            if msg == "":
                self._listener("")
            else:
                self._news = text
            return
        bar = f"<progress value='{self.n}' max='{self.total}'></progress> {html.escape(text)}"
        content = {"text/html": "" if msg == "" else bar}
        if self._output is None:
            show = import_module("IPython.display").display
            self._output = show(content, raw=True, display_id=True)
        else:
            self._output.update(content, raw=True)
