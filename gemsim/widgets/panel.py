"""What the widgets share: their base class, the surface that is drawn on, and layouts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import traitlets

from gemsim.widgets.controller import Controller
from gemsim.widgets.page_link import PageLink


class Surface(anywidget.AnyWidget):  # type: ignore[misc]
    """SVG that reports clicks. Each comes with the `stamp` of the picture that was clicked."""

    _esm = Path(__file__).with_name("surface.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("surface.css").read_text(encoding="utf-8")

    svg = traitlets.Unicode().tag(sync=True)
    stamp = traitlets.Int().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(layout=ui.Layout(width="100%"))
        self.add_class("gemsim-surface")


class Panel(ui.VBox):  # type: ignore[misc]
    """A widget with a line for messages.

    Attributes:
        controls: Its buttons, sliders and lists by name, to set or click from code.
    """

    def __init__(self) -> None:
        super().__init__()
        self.add_class("gemsim")
        self._controller = Controller()
        self.controls = self._controller.controls
        self._link = PageLink(self, self._controller.lock)

    @traitlets.validate("children")
    def _with_link(self, proposal: Any) -> tuple[Any, ...]:
        """Whatever a panel shows, its link must be on the page too."""
        parts = [child for child in proposal.value if not isinstance(child, PageLink)]
        return (self._link, *parts) if parts else ()

    @property
    def error(self) -> Exception | None:
        """What the last action raised, or None."""
        return self._controller.error

    def _snapshot(self) -> dict[str, str]:
        """What a reader without a kernel sees, by its MIME type."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**options), **self._snapshot()}

    def __repr__(self) -> str:
        return f"<gemsim {type(self).__name__} widget>"


def say_in(panel: Panel, text: str) -> None:
    """Show a message in another widget. This is no method, since that would be public."""
    panel._controller.say(text)


def sized(width: str, **layout: Any) -> dict[str, Any]:
    """The arguments for a control of some width, whose label takes what room it needs."""
    return {"layout": ui.Layout(width=width, **layout), "style": {"description_width": "initial"}}


def columns(*parts: tuple[Sequence[Any], str]) -> Any:
    """Columns, each with its CSS `flex`, that stack when the page is narrow."""
    boxes = [
        ui.VBox(list(part), layout=ui.Layout(flex=flex, min_width="0")) for part, flex in parts
    ]
    return ui.HBox(boxes).add_class("gemsim-columns")


def folded(parts: dict[str, Any]) -> Any:
    """Parts under their titles, closed until one is wanted."""
    return ui.Accordion(list(parts.values()), titles=tuple(parts))
