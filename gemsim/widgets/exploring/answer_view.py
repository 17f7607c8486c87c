"""The parts of the explorer that show its answer, and how the work on it is going."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui

from gemsim.plots.images import themed
from gemsim.support.svg import escaped
from gemsim.widgets.controller import Controller
from gemsim.widgets.exploring.pages import Page
from gemsim.widgets.panel import Surface

STALE = "gemsim-stale"


class AnswerView:
    """The finding and any error stay put, above the figures, which scroll.

    Attributes:
        parts: What stands beside the controls.
        table: All the figures.
        code: The Python that gives them.
        page: The latest answer, which is out of date while the view `is_dim`.
    """

    def __init__(
        self,
        controller: Controller,
        pins: Any,
        cancel: Callable[[], None],
        resume: Callable[[], None],
    ) -> None:
        self.page: Page | None = None
        self.is_dim = False
        self.summary, self.table, self.code, self._remarks = (ui.HTML() for _ in range(4))
        self.chart = Surface()
        self._figures = ui.VBox([self._remarks, self.chart]).add_class("gemsim-figures")
        self.bar = ui.FloatProgress(max=1, layout=ui.Layout(width="90px", height="12px"))
        self._status = ui.HTML(layout=ui.Layout(flex="1 1 0"))
        self._busy = ui.HBox(
            [self.bar, self._status, controller.button("cancel", "Cancel", "stop", cancel)],
            layout=ui.Layout(flex="1 1 0"),
        )
        self._resume = controller.button("run", "Play the rest", "play", resume)
        top = [ui.HBox([self._resume, self._busy]), controller.main_line, self.summary]
        self.parts = [
            ui.VBox(top).add_class("gemsim-fixed").add_class("gemsim-status"),
            ui.VBox([pins, self._figures]).add_class("gemsim-pane"),
        ]

    def _answers(self) -> list[Any]:
        return [self.summary, self._figures, self.table, self.code]

    def dim(self) -> None:
        """Mark all of the answer as out of date."""
        self.is_dim = True
        for part in self._answers():
            part.add_class(STALE)

    def show(self, page: Page) -> None:
        """Show an answer to the present question."""
        self.page, self.is_dim = page, False
        self.summary.value, self._remarks.value = page.summary(), page.remarks()
        self.chart.svg, self.table.value = themed(page.picture), page.all_figures()
        self.code.value = f"<pre>{escaped(page.code)}</pre>"
        for part in self._answers():
            part.remove_class(STALE)

    def show_work(self, *, busy: bool = False, stopped: bool = False) -> None:
        """Show that the work has begun, has stopped short, or is not going on."""
        self.show_progress(0, "Getting ready" if busy else "")
        self._busy.layout.visibility = "visible" if busy else "hidden"
        self._resume.layout.display = None if stopped else "none"

    def show_progress(self, share: float, words: str) -> None:
        """Say what is going on."""
        self.bar.value, self.bar.layout.display = share, None if share else "none"
        self._status.value = words and f"<small>{escaped(words)}</small>"
