"""A still picture of a widget's latest answer, which a saved notebook keeps."""

import uuid
from importlib import import_module
from typing import Any

import ipywidgets as ui


class Still:
    """An output beside the widget's own, which is out of sight while the widget is on the page.

    A notebook keeps a widget's output as it first was, and to update that would build the widget
    afresh under the user's hand. `cover` must be part of the widget.
    """

    def __init__(self) -> None:
        self._name = f"gemsim-still-{uuid.uuid4().hex}"
        self.cover = ui.HTML(
            f"<style>.{self._name} {{ display: none }}</style>", layout=ui.Layout(display="none")
        )
        self._output: Any = None
        self._shown = ""

    def _content(self, html: str) -> dict[str, str]:
        self._shown = html
        return {"text/html": html and f"<div class='{self._name}'>{html}</div>"}

    def display(self, html: str) -> None:
        """Add it to the cell that is running."""
        show = import_module("IPython.display").display
        self._output = show(self._content(html), raw=True, display_id=self._name)

    def update(self, html: str) -> None:
        """Show another answer, wherever it is displayed."""
        if self._output is not None and html != self._shown:
            self._output.update(self._content(html), raw=True)
