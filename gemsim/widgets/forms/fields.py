"""What all fields share, and those for a choice or for typed text."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import ipywidgets as ui

from gemsim.core.labels import Label
from gemsim.core.options import OptionInfo, Options, typed_value
from gemsim.support.svg import escaped
from gemsim.widgets.panel import sized

Notify = Callable[[], None]


@dataclass(frozen=True)
class Option:
    """What a field is made for. `notify` tells the form that the user has changed it."""

    info: OptionInfo
    label: Label
    notify: Notify

    def caption(self, text: str = "", width: int = 132) -> Any:
        """The option's label or that of a part, with its meaning and its name in code as a tip."""
        info, look = self.info, "" if text else "gemsim-label"
        tip = f"{info.description.replace('`', '')} Allowed: {info.allowed}. In code: {info.name}"
        text = text or self.label.text
        return ui.HTML(
            f"<span class='{look}' title='{escaped(tip)}'>{escaped(text)}</span>",
            layout=ui.Layout(flex=f"0 0 {width}px", align_self="center"),
        )


def row(*parts: Any) -> Any:
    """Controls on one line."""
    return ui.HBox(parts).add_class("gemsim-field")


def stretching() -> dict[str, Any]:
    """The arguments for a control that takes the rest of its line."""
    return sized("auto", flex="1 1 60px", min_width="0")


class Field:
    """One option. `controls` has its inputs by name, and `box` shows them.

    Attributes:
        is_dependent: Whether what it offers depends on other options, as colours do on the deck.
    """

    box: Any
    _fold: Any = None
    is_dependent = False

    def __init__(self, option: Option) -> None:
        self.option, self.name = option, option.info.name
        self.controls: dict[str, Any] = {}
        self._is_quiet = False

    def get(self) -> Any:
        """The value, as `rules` takes it."""
        raise NotImplementedError

    def adapt(self, options: Options) -> None:
        """Offer what these options allow, if the field is dependent."""

    def unfold(self) -> None:
        """Show the controls that are folded away, if there are any."""
        if self._fold is not None:
            self._fold.selected_index = 0

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Set controls without taking that for the user's doing."""
        was, self._is_quiet = self._is_quiet, True
        try:
            yield
        finally:
            self._is_quiet = was

    def _on_use(self, action: Callable[..., object] = lambda *_: None) -> Callable[..., None]:
        """A callback that does `action`, and then tells the form once."""

        def used(*arguments: Any) -> None:
            if not self._is_quiet:
                with self._quietly():
                    action(*arguments)
                self.option.notify()

        return used


class Choice(Field):
    """One of a few values."""

    def __init__(self, option: Option, value: Any, options: Options) -> None:
        super().__init__(option)
        self.is_dependent = bool(option.label.among)
        offered = self._offered(options)
        self._list = ui.Dropdown(options=offered, **stretching())
        self._list.index = [choice for _, choice in offered].index(value)
        self._list.observe(self._on_use(), "value")
        self.box, self.controls = row(option.caption(), self._list), {self.name: self._list}

    def _offered(self, options: Options) -> Sequence[tuple[str, Any]]:
        info, label = self.option.info, self.option.label
        values = info.choices or (None, *getattr(options, label.among))
        return tuple((label.of_value(value), value) for value in values)

    def adapt(self, options: Options) -> None:
        """A choice that is no longer on offer gives way to none."""
        offered, chosen = self._offered(options), self.get()
        if offered != tuple(self._list.options):
            values = [value for _, value in offered]
            with self._quietly():
                self._list.options = offered
                self._list.index = values.index(chosen) if chosen in values else 0

    def get(self) -> Any:
        """The choice."""
        return self._list.value


class Typed(Field):
    """Anything else, typed as for `--set`. Left blank, it is None."""

    def __init__(self, option: Option, value: Any) -> None:
        super().__init__(option)
        self._text = ui.Text(
            "" if value is None else json.dumps(value, ensure_ascii=False),
            placeholder=option.info.allowed,
            continuous_update=False,
            **stretching(),
        )
        self._text.observe(self._on_use(), "value")
        self.box, self.controls = row(option.caption(), self._text), {self.name: self._text}

    def get(self) -> Any:
        """What the text stands for."""
        return typed_value(self._text.value) if self._text.value.strip() else None
