"""The form with a field for each option, and the rules that it makes."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as ui

from gemsim.core.labels import labels_of
from gemsim.core.options import Options, all_values, is_seat_rule
from gemsim.core.status import MAX_SEATS
from gemsim.errors import GemsimError
from gemsim.support.checks import is_whole
from gemsim.support.svg import escaped
from gemsim.widgets.forms.card_files import CardFile
from gemsim.widgets.forms.cards import Cards, Versions, deck_name
from gemsim.widgets.forms.changes import plain_changes
from gemsim.widgets.forms.fields import Choice, Field, Notify, Option, Typed
from gemsim.widgets.forms.numbers import Number, Numbers, OneOrEach
from gemsim.widgets.forms.order import Order


@dataclass(frozen=True)
class Rules:
    """A game's options, and the files that their cards came from."""

    options: Options
    files: Mapping[str, CardFile] = field(default_factory=dict)

    def decks(self) -> dict[str, str]:
        """What to call the cards of each option that has some."""
        model = type(self.options)
        labels = labels_of(model)
        return {
            name: deck_name(name, self.options, self.files.get(name), labels[name].of_value(None))
            for name, info in model.declared().items()
            if info.takes_file
        }

    def changes_from(self, other: "Rules") -> list[str]:
        """How these rules differ from others, in plain words."""
        old, new = other.decks(), self.decks()
        declared = type(self.options).declared()
        decks = {name: (old[name], new[name]) for name in new}
        replaced = {
            name: pair
            for name, pair in decks.items()
            if not declared[name].is_sheet or self.files.get(name) != other.files.get(name)
        }
        changes = plain_changes(other.options, self.options, replaced)
        return changes or plain_changes(other.options, self.options, decks)


def _field(option: Option, rules: Rules, versions: Versions) -> Field:
    info, options = option.info, rules.options
    value, entries = all_values(options)[info.name], options.entries(info.name)
    if info.takes_file:
        return Cards(option, options, rules.files.get(info.name), versions)
    if info.choices or option.label.among:
        return Choice(option, value, options)
    if info.items:
        return Order(option, value)
    if entries and all(map(is_whole, entries.values())):
        is_list = value is None or isinstance(value, list)
        return Numbers(option, options) if is_list else OneOrEach(option, options)
    if info.low is not None and is_whole(value):
        return Number(option, value)
    return Typed(option, value)


class RulesForm:
    """Fields under headings. Those unlike the baseline stand out, and those without effect fade."""

    def __init__(self, rules: Rules, notify: Notify, *, baseline: Rules | None = None) -> None:
        self.box, self._notify, self._players = ui.VBox(), notify, MAX_SEATS
        self._versions: Versions = {}
        self.show(rules, baseline=baseline)

    def show(self, rules: Rules, *, baseline: Rules | None = None) -> None:
        """Start afresh from these rules, which by default are the baseline too."""
        baseline = baseline or rules
        self._shown, self._baseline = rules.options, baseline.options
        for name, file in baseline.files.items():
            self._versions.setdefault(file.name, [all_values(baseline.options)[name]])
        model, groups = type(rules.options), defaultdict[str, list[Any]](list)
        declared = model.declared()
        self._fields = {
            name: _field(Option(declared[name], label, self._changed), rules, self._versions)
            for name, label in labels_of(model).items()
        }
        for each in self._fields.values():
            groups[each.option.label.group].append(each.box)
        self.box.children = [
            part
            for title, boxes in groups.items()
            for part in (ui.HTML(f"<h4>{escaped(title)}</h4>"), *boxes)
        ]
        for name in rules.options.changes_from(baseline.options):
            self._fields[name].unfold()
        self._first = {name: each.get() for name, each in self._fields.items()}
        self._refresh()

    def seat(self, players: int) -> None:
        """Offer a head start to that many seats."""
        self._players = players
        head_start = self._fields.get("head_start")
        if isinstance(head_start, Numbers) and is_seat_rule(self._shown, "head_start"):
            head_start.hide_zeros_after(players)

    @property
    def controls(self) -> dict[str, Any]:
        """Every input, by a name such as `rules.figurine_points`."""
        fields = self._fields.values()
        return {f"rules.{name}": c for each in fields for name, c in each.controls.items()}

    @property
    def _cards(self) -> list[Cards]:
        return [each for each in self._fields.values() if isinstance(each, Cards)]

    @property
    def has_file(self) -> bool:
        """Whether some cards come from a file that may be edited."""
        return any(cards.file and cards.file.path for cards in self._cards)

    def read_again(self) -> bool:
        """Read the files that have been edited, and say whether there were any."""
        edited = [cards for cards in self._cards if cards.read_again()]
        if edited:
            self._refresh()
        return bool(edited)

    def offer_files(self) -> None:
        """List the card files that are near now."""
        for cards in self._cards:
            cards.offer_files()

    def _changed(self) -> None:
        self._refresh()
        self._notify()

    def _refresh(self) -> None:
        self.seat(self._players)
        dependent = [name for name, each in self._fields.items() if each.is_dependent]
        with suppress(GemsimError):  # Whoever uses the values reports it.
            basis = self._resolved(without=dependent)
            for name in dependent:
                self._fields[name].adapt(basis)
            options = self.options()
            self._mark("gemsim-changed", options.changes_from(self._baseline))
            self._mark("gemsim-unused", options.unused())

    def _mark(self, look: str, names: Collection[str]) -> None:
        for name, each in self._fields.items():
            (each.box.add_class if name in names else each.box.remove_class)(look)

    def _resolved(self, without: Collection[str] = ()) -> Options:
        values = {name: v for name, v in all_values(self._shown).items() if name not in without}
        for name in values:
            if (value := self._fields[name].get()) != self._first[name]:
                values[name] = value
        return self._shown.resolve(values, None)

    def options(self) -> Options:
        """The values, checked."""
        return self._resolved()

    def rules(self) -> Rules:
        """The same, with the files that they came from."""
        return Rules(self.options(), {c.name: file for c in self._cards if (file := c.origin())})
