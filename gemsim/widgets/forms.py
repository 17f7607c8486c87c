"""Controls for a game's options, made from their declarations."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import ipywidgets as ui

from gemsim.core.options import OptionInfo, Options, all_values, plain, typed_value
from gemsim.errors import GemsimError
from gemsim.support.checks import is_whole
from gemsim.support.svg import escaped
from gemsim.widgets.panel import folded, sized

WHOLE_RANGE = 64  # An option with no more values than this has them all on its slider.
MOST_CELLS = 400  # Of a card sheet. A page with more boxes is slow to open.

Notify = Callable[[], None]


def _label(text: str, info: OptionInfo, width: str = "136px") -> Any:
    tip = escaped(f"{info.description} Allowed: {info.allowed}.")
    layout = ui.Layout(flex=f"0 0 {width}", align_self="center")
    return ui.HTML(f"<span title='{tip}'>{escaped(text)}</span>", layout=layout)


def _row(*parts: Any) -> Any:
    return ui.HBox(parts).add_class("gemsim-field")


class Field:
    """One option. `controls` has its inputs by name, and `box` shows them."""

    box: Any
    controls: dict[str, Any]

    def get(self) -> Any:
        """The value, as `rules` takes it."""
        raise NotImplementedError


class Choice(Field):
    """One of a few values."""

    def __init__(self, info: OptionInfo, value: Any, notify: Notify) -> None:
        options = [(str(choice), choice) for choice in info.choices]
        self._list = ui.Dropdown(options=options, value=value, **sized("auto", flex="1 1 60px"))
        self._list.observe(lambda _: notify(), "value")
        self.box, self.controls = _row(_label(info.name, info), self._list), {info.name: self._list}

    def get(self) -> Any:
        """The choice."""
        return self._list.value


class Number(Field):
    """A slider over the likely values, and a box for any other."""

    def __init__(self, info: OptionInfo, value: int, notify: Notify, entry: str = "") -> None:
        low, high = info.low or 0, info.high or 0
        self._limits = low, high
        if high - low > WHOLE_RANGE:
            reach = max(10, 2 * abs(value))
            low = max(low, 0 if value > 0 else -reach // 2 if value == 0 else -reach)
            high = min(high, reach)
        layout = ui.Layout(width="auto", flex="1 1 50px", min_width="50px")
        self._slider = ui.IntSlider(value, low, high, readout=False, layout=layout)
        # An IntText would take 2.5 for another number without a word.
        self._box = ui.FloatText(value, step=1, layout=ui.Layout(flex="0 0 58px", width="58px"))
        self._slider.observe(lambda change: setattr(self._box, "value", change.new), "value")
        self._box.observe(lambda _: self._typed(notify), "value")
        name = f"{info.name}.{entry}" if entry else info.name
        self.controls = {name: self._slider, f"{name} (typed)": self._box}
        self.box = _row(
            _label(entry, info, "70px") if entry else _label(name, info), self._slider, self._box
        )

    def _typed(self, notify: Notify) -> None:
        value, slider = self.get(), self._slider
        if is_whole(value) and self._limits[0] <= value <= self._limits[1]:
            slider.min, slider.max = min(slider.min, value), max(slider.max, value)
            slider.value = value
        notify()

    def get(self) -> Any:
        """The number."""
        return plain(self._box.value)


class Numbers(Field):
    """A mapping or a list of numbers."""

    def __init__(
        self, info: OptionInfo, entries: dict[str, int], notify: Notify, *, is_list: bool
    ) -> None:
        self._fields = {key: Number(info, value, notify, key) for key, value in entries.items()}
        self._is_list = is_list
        self.controls = {k: v for field in self._fields.values() for k, v in field.controls.items()}
        self.box = folded({info.name: ui.VBox([field.box for field in self._fields.values()])})

    def get(self) -> Any:
        """All the numbers."""
        values = {key: field.get() for key, field in self._fields.items()}
        return list(values.values()) if self._is_list else values


class Order(Field):
    """A list whose entries can be changed, moved up, added and dropped."""

    def __init__(self, info: OptionInfo, value: list[Any], notify: Notify) -> None:
        self._info, self._values, self._notify = info, list(value), notify
        self._rows: list[Any] = []
        self._list, self.controls = ui.VBox(layout=ui.Layout(width="100%")), {}
        more = self._button("longer", "plus", "Add an entry", self._grow)
        fewer = self._button("shorter", "minus", "Drop the last entry", self._shrink)
        title = _label(info.name, info)
        self.box = ui.HBox([title, more, fewer, self._list])
        self._show()

    def _button(self, name: str, icon: str, tip: str, action: Notify) -> Any:
        button = ui.Button(icon=icon, tooltip=tip, layout=ui.Layout(flex="0 0 36px"))

        def clicked(_button: Any) -> None:
            action()
            self._show()
            self._notify()

        button.on_click(clicked)
        self.controls[f"{self._info.name} {name}"] = button
        return button

    def _grow(self) -> None:
        self._values.append(self._info.items[len(self._values) % len(self._info.items)])

    def _shrink(self) -> None:
        del self._values[max(1, len(self._values) - 1) :]

    def _new_row(self, at: int) -> Any:
        def chosen(change: Any) -> None:
            if self._values[at] != (item := self._info.items[change.new]):
                self._values[at] = item
                self._notify()

        def raised() -> None:
            self._values[at - 1], self._values[at] = self._values[at], self._values[at - 1]

        names = ["none" if item is None else str(item) for item in self._info.items]
        place = self._info.items.index(self._values[at])
        choice = ui.Dropdown(options=names, index=place, **sized("auto", flex="1 1 60px"))
        choice.observe(chosen, "index")
        self.controls[f"{self._info.name}.{at + 1}"] = choice
        up = self._button(f"raise {at + 1}", "arrow-up", "Swap with the one above", raised)
        up.disabled = at == 0
        return _row(_label(str(at + 1), self._info, "24px"), choice, up)

    def _show(self) -> None:
        self._rows += map(self._new_row, range(len(self._rows), len(self._values)))
        for row, value in zip(self._rows, self._values, strict=False):
            row.children[1].index = self._info.items.index(value)
        self._list.children = self._rows[: len(self._values)]

    def get(self) -> list[Any]:
        """The list."""
        return list(self._values)


class Typed(Field):
    """Anything else, typed as for `--set`. Left blank, it is None."""

    def __init__(self, info: OptionInfo, value: Any, notify: Notify) -> None:
        self._text = ui.Text(
            "" if value is None else json.dumps(value, ensure_ascii=False),
            placeholder=info.allowed,
            continuous_update=False,
            **sized("auto", flex="1 1 60px", min_width="0"),
        )
        self._text.observe(lambda _: notify(), "value")
        self.box, self.controls = _row(_label(info.name, info), self._text), {info.name: self._text}

    def get(self) -> Any:
        """What the text stands for."""
        return typed_value(self._text.value) if self._text.value.strip() else None


class Cells(Field):
    """A card sheet, with a box for each cell."""

    def __init__(self, info: OptionInfo, rows: list[dict[str, Any]], notify: Notify) -> None:
        self._name, self._rows, self.controls = info.name, rows, {}
        columns = [column for column in rows[0] if column != "name"]
        parts = [ui.HTML(f"<small>{escaped(column)}</small>") for column in ["", *columns]]
        for row in rows:
            parts.append(_label(row["name"], info))
            for column in columns:
                box = self.controls[self._key(row, column)] = _cell(row[column])
                box.observe(lambda _: notify(), "value")
                parts.append(box)
        widths = f"max-content repeat({len(columns)}, minmax(56px, 1fr))"
        layout = ui.Layout(grid_template_columns=widths, overflow="auto", max_height="420px")
        self.box = folded({info.name: ui.GridBox(parts, layout=layout)})

    def _key(self, row: dict[str, Any], column: str) -> str:
        return f"{self._name}.{row['name']}.{column}"

    def get(self) -> list[dict[str, Any]]:
        """The sheet's rows."""
        cells = {key: plain(box.value) for key, box in self.controls.items()}
        return [
            {column: cells.get(self._key(row, column), cell) for column, cell in row.items()}
            for row in self._rows
        ]


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return ui.Checkbox(value, indent=False, **sized("auto"))
    if isinstance(value, str):
        return ui.Text(value, continuous_update=False, **sized("auto"))
    return ui.FloatText(value, step=1, **sized("auto"))


class SheetFile(Typed):
    """A sheet with too many cells to show, which another file may replace."""

    def __init__(self, info: OptionInfo, rows: list[dict[str, Any]], notify: Notify) -> None:
        super().__init__(replace(info, allowed="another CSV or XLSX file"), None, notify)
        self._rows = rows

    def get(self) -> Any:
        """The file's name, or while that is blank the rows as they were."""
        return self._text.value.strip() or self._rows


def _field(info: OptionInfo, options: Options, notify: Notify) -> Field:
    value = all_values(options)[info.name]
    if info.is_sheet:
        is_small = len(options.entries(info.name)) <= MOST_CELLS
        return Cells(info, value, notify) if is_small else SheetFile(info, value, notify)
    if info.choices:
        return Choice(info, value, notify)
    if info.items:
        return Order(info, value, notify)
    if info.low is not None and is_whole(value):
        return Number(info, value, notify)
    if info.low is not None and (entries := options.entries(info.name)):
        return Numbers(info, entries, notify, is_list=isinstance(value, list))
    return Typed(info, value, notify)


class RulesForm:
    """A field for each option. Changed ones stand out, and those without effect fade."""

    def __init__(self, options: Options, notify: Notify = lambda: None) -> None:
        self.box, self._notify = ui.VBox(), notify
        self.show(options)

    def show(self, options: Options) -> None:
        """Start afresh from these values."""
        self._options = options
        declared = type(options).declared()
        self._fields = {
            name: _field(info, options, self._changed) for name, info in declared.items()
        }
        self._first = {name: field.get() for name, field in self._fields.items()}
        self.box.children = [field.box for field in self._fields.values()]
        self._mark("gemsim-unused", options.unused())

    @property
    def controls(self) -> dict[str, Any]:
        """Every input, by a name such as `rules.figurine_points`."""
        fields = self._fields.values()
        return {f"rules.{name}": c for field in fields for name, c in field.controls.items()}

    def _changes(self) -> dict[str, Any]:
        values = {name: field.get() for name, field in self._fields.items()}
        return {name: value for name, value in values.items() if value != self._first[name]}

    def _changed(self) -> None:
        self._mark("gemsim-changed", self._changes())
        with suppress(GemsimError):  # Whoever uses the values reports it.
            self._mark("gemsim-unused", self.options().unused())
        self._notify()

    def _mark(self, look: str, names: Collection[str]) -> None:
        for name, field in self._fields.items():
            (field.box.add_class if name in names else field.box.remove_class)(look)

    def options(self) -> Options:
        """The values, checked."""
        return self._options.resolve(self._options.to_dict(), self._changes())
