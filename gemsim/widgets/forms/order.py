"""The field for a list whose order is the designer's choice."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui

from gemsim.widgets.forms.fields import Field, Option, row, stretching
from gemsim.widgets.panel import sized


class Order(Field):
    """A list whose entries can be swapped, moved up, added and dropped."""

    def __init__(self, option: Option, value: list[Any]) -> None:
        super().__init__(option)
        self._values, self._items = list(value), option.info.items
        self._rows: list[Any] = []
        self._list = ui.VBox()
        named = [item for item in value if item is not None]
        self._repeats = self.controls[f"{self.name} repeats"] = ui.Checkbox(
            len(set(named)) < len(named),
            description="Allow repeats, and do not swap",
            indent=False,
            **sized("auto"),
        )
        more = self._button("longer", "plus", "Add one at the end", self._grow)
        fewer = self._button("shorter", "minus", "Drop the last", self._shrink)
        self.box = ui.VBox([row(option.caption(), more, fewer), self._list, self._repeats])
        self._show()

    def _edit(self, action: Callable[[Any], None]) -> Callable[..., None]:
        def edit(event: Any) -> None:
            action(event)
            self._show()

        return self._on_use(edit)

    def _button(self, name: str, icon: str, tip: str, action: Callable[[], None]) -> Any:
        button = ui.Button(icon=icon, tooltip=tip, layout=ui.Layout(flex="0 0 36px"))
        button.on_click(self._edit(lambda _button: action()))
        self.controls[f"{self.name} {name}"] = button
        return button

    def _grow(self) -> None:
        at = len(self._values) % len(self._items)
        in_turn = self._items[at:] + self._items[:at]
        self._values.append(next((i for i in in_turn if i not in self._values), in_turn[0]))

    def _shrink(self) -> None:
        del self._values[max(1, len(self._values) - 1) :]

    def _swap(self, first: int, second: int) -> None:
        values = self._values
        values[first], values[second] = values[second], values[first]

    def _choose(self, at: int, item: Any) -> None:
        if item is not None and item in self._values and not self._repeats.value:
            self._swap(at, self._values.index(item))
        else:
            self._values[at] = item

    def _new_row(self, at: int) -> Any:
        label = self.option.label
        choice = ui.Dropdown(options=[*map(label.of_value, self._items)], **stretching())
        choice.observe(self._edit(lambda used: self._choose(at, self._items[used.new])), "index")
        self.controls[f"{self.name}.{at + 1}"] = choice
        tip = "Swap with the one above"
        up = self._button(f"raise {at + 1}", "arrow-up", tip, lambda: self._swap(at - 1, at))
        up.disabled = at == 0
        return row(self.option.caption(label.of_entry(str(at + 1)), 70), choice, up)

    def _show(self) -> None:
        self._rows += map(self._new_row, range(len(self._rows), len(self._values)))
        with self._quietly():
            for line, value in zip(self._rows, self._values, strict=False):
                line.children[1].index = self._items.index(value)
        self._list.children = self._rows[: len(self._values)]

    def get(self) -> list[Any]:
        """The list."""
        return list(self._values)
