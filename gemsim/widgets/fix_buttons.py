"""The buttons below a diagnosis, each of which opens one fix in the explorer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import ipywidgets as ui
from IPython.display import display

from gemsim.analysis.recipes import spelled_out
from gemsim.studies.diagnosis.result import Diagnosis, examinations_of, fixes_of
from gemsim.support.notebook import in_notebook
from gemsim.widgets.explorer import Explorer, explore
from gemsim.widgets.panel import Panel


def _openings(diagnosis: Diagnosis) -> Iterator[tuple[str, partial[Explorer]]]:
    """Each fix in words, with the call that explores it under the diagnosis's own settings."""
    jobs = {each.job.players: each.job for each in examinations_of(diagnosis)}
    for finding, change in fixes_of(diagnosis):
        job = jobs[players := finding.worst.players]
        given = diagnosis.runs[players].settings
        settings = spelled_out(given["game"], given["preset"], given["rules"])
        settings |= {"bots": job.lineup.bots[0], "players": players, "variant": change.rules}
        where = f" ({players} players)" if len(jobs) > 1 else ""
        yield f"{change.advice}{where}", partial(explore, given["game"], **settings)


class FixButtons(Panel):
    """A button for each fix, and below them the `explorer` of the one that was last clicked."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        super().__init__()
        self.explorer: Explorer | None = None
        self._below = ui.VBox()
        buttons = []
        for at, (advice, opening) in enumerate(_openings(diagnosis)):
            action = partial(self._open, opening)
            button = self._controller.button(f"fix.{at}", advice, "sliders", action)
            button.layout.width, button.layout.max_width = "fit-content", "100%"
            buttons.append(button.add_class("gemsim-opens"))
        heading = ui.HTML("<b>Open a fix in the explorer:</b>")
        self.children = [heading, *buttons, self._controller.main_line, self._below]

    def _open(self, opening: partial[Explorer]) -> None:
        earlier, self.explorer = self.explorer, opening()
        self._below.children = [self.explorer]
        if earlier is not None:
            earlier.close()

    def _snapshot(self) -> dict[str, str]:
        return {"text/plain": "In a running notebook, buttons here open each fix in the explorer."}


def show(diagnosis: Diagnosis, texts: dict[str, Any]) -> None:
    """The words are an output of their own, so that they outlast the kernel."""
    display(texts, raw=True)  # type: ignore[no-untyped-call]
    if in_notebook() and len(diagnosis.fixes):
        display(FixButtons(diagnosis))  # type: ignore[no-untyped-call]
