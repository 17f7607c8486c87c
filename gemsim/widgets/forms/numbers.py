"""The fields for one number, and for a number for each colour, place or seat."""

import re
import statistics
from collections.abc import Callable, Collection, Mapping
from typing import Any

import ipywidgets as ui
import traitlets

from gemsim.core.options import MAX_POINTS, Options, plain, typed_value
from gemsim.errors import GemsimError
from gemsim.support.checks import is_whole, one_of
from gemsim.support.text import shown
from gemsim.widgets.forms.fields import Field, Option, row
from gemsim.widgets.panel import folded

WHOLE_RANGE = 64  # An option with no more values than this has them all on its slider.
_PAIR = re.compile(r"""['"]?(.+?)['"]?\s*[:=\s]\s*(\S+)""")


class _AnyText(ui.Text):  # type: ignore[misc]
    """A box for text, which code may also give a number."""

    value = traitlets.CUnicode().tag(sync=True)


class Slider:
    """A slider over the likely values, and a box for any other. `used` is told what it holds.

    With `takes_text` the box takes anything, where a box for numbers would drop it unseen.
    `beside` are the values of its neighbours, with which it shares one scale.
    """

    def __init__(
        self,
        option: Option,
        value: int,
        used: Callable[[Any], None],
        *,
        takes_text: bool = False,
        beside: Collection[int] = (),
    ) -> None:
        info = option.info
        low, high = (-MAX_POINTS, MAX_POINTS) if info.low is None else (info.low, info.high or 0)
        self._limits = low, high
        if high - low > WHOLE_RANGE:
            values = [value, *beside]
            least, reach = min(values), max(10, 2 * max(map(abs, values)))
            low = max(low, 0 if least > 0 else -reach // 2 if least == 0 else -reach)
            high = min(high, reach)
        layout = ui.Layout(width="auto", flex="1 1 50px", min_width="50px")
        self.slider = ui.IntSlider(value, low, high, readout=False, layout=layout)
        layout = ui.Layout(flex="0 0 58px", width="58px")
        if takes_text:
            self.box = _AnyText(value, placeholder="varies", continuous_update=False, layout=layout)
        else:  # An IntText would take 2.5 for another number without a word.
            self.box = ui.FloatText(value, step=1, layout=layout)
        self.slider.observe(lambda change: setattr(self.box, "value", change.new), "value")
        self.box.observe(lambda _: self._typed(used), "value")

    def named(self, name: str) -> dict[str, Any]:
        """Its two controls."""
        return {name: self.slider, f"{name} (typed)": self.box}

    def _typed(self, used: Callable[[Any], None]) -> None:
        value, slider = self.get(), self.slider
        if is_whole(value) and self._limits[0] <= value <= self._limits[1]:
            slider.min, slider.max = min(slider.min, value), max(slider.max, value)
            slider.value = value
        used(value)

    def get(self) -> Any:
        """The number, or else the text that was typed."""
        value = self.box.value
        if isinstance(value, str) and isinstance(number := typed_value(value), int | float):
            return plain(number)
        return plain(value)


class Number(Field):
    """One number."""

    def __init__(self, option: Option, value: int) -> None:
        super().__init__(option)
        self._number = Slider(option, value, self._on_use())
        self.controls = self._number.named(self.name)
        self.box = row(option.caption(), *self.controls.values())

    def get(self) -> Any:
        """The number."""
        return self._number.get()


class Numbers(Field):
    """A list of numbers, or the points that each seat starts with."""

    def __init__(self, option: Option, options: Options) -> None:
        super().__init__(option)
        self._options, self._list = options, ui.VBox()
        self._numbers: dict[str, Slider] = {}
        self._rows: dict[str, Any] = {}
        self._show(options.entries(self.name))
        self.box = self._fold = folded({option.label.text: self._list})

    def _show(self, entries: Mapping[str, Any]) -> None:
        """Have a row for each key. One that is there already keeps its number."""
        self._keys = list(entries)
        for key in (key for key in entries if key not in self._numbers):
            used = self._on_use(lambda _value: self._entry_changed())
            number = Slider(self.option, entries[key], used, beside=entries.values())
            self._numbers[key] = number
            self.controls |= number.named(f"{self.name}.{key}")
            caption = self.option.caption(self.option.label.of_entry(key), 70)
            self._rows[key] = row(caption, number.slider, number.box)
        self._list.children = [self._rows[key] for key in entries]

    def _entry_changed(self) -> None:
        pass

    def _entries(self) -> dict[str, Any]:
        return {key: self._numbers[key].get() for key in self._keys}

    def hide_zeros_after(self, count: int) -> None:
        """Show only the first entries, and any other that is not 0."""
        for at, (key, value) in enumerate(self._entries().items()):
            self._rows[key].layout.display = None if at < count or value else "none"

    def get(self) -> Any:
        """All the numbers."""
        return self._options.from_entries(self.name, self._entries())


class OneOrEach(Numbers):
    """An option that is one number for all, or a mapping. The entries are what counts."""

    is_dependent = True

    def __init__(self, option: Option, options: Options) -> None:
        super().__init__(option, options)
        self._fault: GemsimError | None = None
        usual = statistics.mode(self._entries().values())
        self._all = Slider(option, usual, self._on_use(self._set_all), takes_text=True)
        self.controls = self._all.named(self.name) | self.controls
        self._fold.titles = (f"{option.label.text}, one by one",)
        self.box = ui.VBox([row(option.caption(), self._all.slider, self._all.box), self._fold])
        if not isinstance(option.info.default, Mapping) and self._common() is None:
            self.unfold()
        with self._quietly():
            self._entry_changed()

    def _common(self) -> Any:
        values = set(self._entries().values())
        return values.pop() if len(values) == 1 else None

    def _entry_changed(self) -> None:
        self._fault, common, slider = None, self._common(), self._all.slider
        self._all.box.value = "" if common is None else common
        (slider.add_class if common is None else slider.remove_class)("gemsim-unused")

    def _set_all(self, typed: Any) -> None:
        try:
            entries = self._meant_by(typed) if isinstance(typed, str) else None
        except GemsimError as error:
            self._fault = error
            return
        if entries:
            self.unfold()
        for key, value in (
            dict.fromkeys(self._keys, typed) if entries is None else entries
        ).items():
            self._numbers[key].box.value = value
        self._entry_changed()

    def _meant_by(self, text: str) -> dict[str, Any]:
        """The entries of a typed mapping, such as `{"purple": 8}` or `purple 8, red = 3`."""
        keys, entries = {key.casefold(): key for key in self._keys}, {}
        for part in filter(None, map(str.strip, re.split("[,;]", text.strip("{} ")))):
            pair = _PAIR.fullmatch(part)
            if pair is None or not is_whole(value := plain(typed_value(pair[2]))):
                raise GemsimError(
                    f"{self.option.label.text} takes a whole number, or entries such as "
                    f"{self._keys[-1]}: 8, not {shown(text)}."
                )
            key = pair[1].strip(" '\":=")
            key = one_of(f"entry of {self.name}", keys.get(key.casefold(), key), self._keys)
            entries[key] = max(-(10**15), min(value, 10**15))  # A box cannot hold every number.
        return entries

    def adapt(self, options: Options) -> None:
        """Follow the deck's colours. A new one gets the number that most others have."""
        keys = list(options.entries(self.name))
        if keys != self._keys:
            usual, new = statistics.mode(self._entries().values()), set(keys) - set(self._keys)
            with self._quietly():
                self._show(dict.fromkeys(keys, usual))
                for key in new:
                    self._numbers[key].box.value = usual
                self._entry_changed()

    def get(self) -> Any:
        """One number if all entries have it, and otherwise the mapping."""
        if self._fault is not None:
            raise self._fault
        return self._entries() if self._common() is None else self._common()
