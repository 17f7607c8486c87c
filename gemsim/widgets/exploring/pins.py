"""The variants that a designer has pinned, to see them side by side."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as ui

from gemsim.errors import GemsimError
from gemsim.support.svg import escaped
from gemsim.widgets.controller import Controller
from gemsim.widgets.exploring.questions import VARIANT
from gemsim.widgets.forms.fields import row
from gemsim.widgets.forms.rules_form import Rules

MOST_PINS = 4


class Pins:
    """Rules by name, each with a button that calls `recall(rules)` and one that calls `changed`."""

    def __init__(
        self,
        controller: Controller,
        recall: Callable[[Rules], None],
        changed: Callable[[], None],
    ) -> None:
        self._controller, self._recall, self._changed = controller, recall, changed
        self.rules: dict[str, Rules] = {}
        self._rows: dict[str, Any] = {}
        self._pinned = 0
        self.box = ui.VBox()

    def name_of(self, rules: Rules) -> str:
        """The name that a variant has, or would have if it were pinned."""
        known = (name for name, pin in self.rules.items() if not rules.changes_from(pin))
        return next(known, f"{VARIANT} {self._pinned + 1}" if self.rules else VARIANT)

    def add(self, rules: Rules, words: str) -> None:
        """Pin a variant. A name is never used twice."""
        if self.name_of(rules) in self.rules:
            raise GemsimError(f"These rules are pinned already, as {self.name_of(rules)}.")
        if len(self.rules) == MOST_PINS:
            raise GemsimError(f"Up to {MOST_PINS} variants can be pinned. Remove one first.")
        self._pinned += 1
        name, button = f"{VARIANT} {self._pinned}", self._controller.button
        recall, remove = partial(self._recall, rules), partial(self._remove, name)
        self.rules[name] = rules
        self._rows[name] = row(
            ui.HTML(f"<b>{name}</b> {escaped(words)}", layout=ui.Layout(flex="1 1 0")),
            button(f"edit {self._pinned}", "Edit", "", recall, tooltip="Set the controls to it"),
            button(f"unpin {self._pinned}", "Remove", "", remove),
        )
        self._show()

    def _remove(self, name: str) -> None:
        if self.rules.pop(name, None):
            del self._rows[name]
            self._show()

    def _show(self) -> None:
        self.box.children = list(self._rows.values())
        self._changed()
