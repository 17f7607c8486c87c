"""The field for a deck or a card sheet: picked, uploaded or typed, and edited cell by cell."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as ui

from gemsim.core.options import Options, all_values, card_count, plain, typed_value
from gemsim.errors import GemsimError
from gemsim.support.files import as_path
from gemsim.support.svg import escaped
from gemsim.support.text import capital, shown
from gemsim.widgets.forms.card_files import CardFile, located, nearby_files, read, read_upload
from gemsim.widgets.forms.fields import Field, Option, row, stretching
from gemsim.widgets.panel import folded, sized

MOST_CELLS = 400  # Of a card sheet. A page with more boxes is slow to open.
FIRST, DEFAULT, OTHER = "", ":default", ":other"  # In the list, beside the names of files.

Versions = dict[str, list[Any]]  # The cards that each file's name has stood for.


def deck_name(option: str, options: Options, file: CardFile | None, default: str) -> str:
    """Such as "rare-purple.csv (61 cards)". Without cards of one's own, it is `default`."""
    cards = all_values(options)[option]
    if cards is None:
        return default
    is_default = cards == type(options).declared()[option].default
    source = file.name if file else "the game's own" if is_default else "your own list"
    edited = ", edited here" if file and file.has_other_cells else ""
    return f"{source} ({card_count(cards)}){edited}"


class Cards(Field):
    """Cards. `file` says where the present ones came from, if that is a file."""

    def __init__(
        self, option: Option, options: Options, file: CardFile | None, versions: Versions
    ) -> None:
        super().__init__(option)
        self._model, self._first = type(options), (all_values(options)[self.name], file)
        self._first_name = deck_name(self.name, options, file, option.label.of_value(None))
        self._value: Any = None
        self.file: CardFile | None = None
        self._back_to_first()
        self._fault: GemsimError | None = None
        self._versions = versions
        if file:
            versions.setdefault(file.name, [self._value])
        self._cells: dict[tuple[str, str], Any] = {}
        self._list = ui.Dropdown(**stretching())
        self._text = ui.Text(placeholder="or type a path", continuous_update=False, **stretching())
        self._upload = ui.FileUpload(accept=".csv,.tsv,.txt,.xlsx", description="Upload")
        self._list.observe(self._taking(self._picked), "value")
        self._text.observe(self._taking(self._typed), "value")
        self._upload.observe(self._taking(self._uploaded), "value")
        self.controls = {
            self.name: self._text,
            f"{self.name} pick": self._list,
            f"{self.name} upload": self._upload,
        }
        self._note, self._grid = ui.HTML(), ui.GridBox()
        self._fold = folded({f"{option.label.text}, one by one": self._grid})
        rows = [row(option.caption(width=50), self._list), row(self._upload, self._text)]
        self.box = ui.VBox([*rows, self._note, self._fold]).add_class("gemsim-files")
        self._show()

    def _back_to_first(self) -> None:
        self._value, file = self._first
        self._chosen, self.file = FIRST, file and file.seen()

    def _taking(self, source: Callable[[], None]) -> Callable[..., None]:
        return self._on_use(lambda _change: self._take(source))

    def _take(self, source: Callable[[], None]) -> None:
        self._fault = None
        try:
            source()
        except GemsimError as error:
            self._fault = error
        self._show()

    def _picked(self) -> None:
        self._chosen, self._text.value = self._list.value, ""
        if self._chosen == FIRST:
            self._back_to_first()
        elif self._chosen == DEFAULT:
            self._value, self.file = None, None
        else:
            self._read(as_path(self.name, self._chosen))

    def _typed(self) -> None:
        text, self._chosen, self.file = self._text.value, OTHER, None
        if not text.strip():
            self._back_to_first()
        elif path := located(text):
            self._read(path)
        elif isinstance(value := typed_value(text), list):
            self._value = all_values(self._model.resolve({self.name: value}, None))[self.name]
        else:
            raise GemsimError(f"There is no file {shown(text.strip())} in {Path.cwd()}.")

    def _uploaded(self) -> None:
        (upload,), self._upload.value = self._upload.value, ()  # So that it can be sent again.
        self._chosen, self._text.value, self.file = OTHER, "", CardFile(upload["name"])
        self._keep(*read_upload(self._model, self.name, upload["name"], bytes(upload["content"])))

    def _read(self, path: Path) -> None:
        self.file = CardFile.at(path)  # Even if it is faulty, so that mending it is noticed.
        self._keep(*read(self._model, self.name, self.file))

    def _keep(self, value: Any, file: CardFile) -> None:
        """Other cards under a name that was met before are a new version of it."""
        versions = self._versions.setdefault(file.name, [])
        if value not in versions:
            versions.append(value)
        number = versions.index(value) + 1
        name = file.name if number == 1 else f"{file.name}, version {number}"
        self._value, self.file = value, replace(file, name=name)

    def read_again(self) -> bool:
        """Read the file if it has been edited, and say whether it has."""
        with self._quietly():
            file = self.file
            if file is None or (path := file.path) is None or not file.is_edited:
                return False
            self._chosen = OTHER if self._chosen == FIRST else self._chosen
            self._take(lambda: self._read(path))
        return True

    def offer_files(self) -> None:
        """Fill the list with the files that are near now."""
        offered = {FIRST: capital(self._first_name) if self._first[1] is None else self._first_name}
        if self._first[0] is not None and self.option.info.default is None:
            offered[DEFAULT] = capital(self.option.label.of_value(None))
        offered |= {name: name.removeprefix("../") for name in nearby_files()}
        if self._chosen not in offered:
            offered[self._chosen] = "As typed" if self.file is None else self.file.name
            if self.file is not None and self.file.path is None:
                offered[self._chosen] += " (uploaded)"
        options = tuple((text, value) for value, text in offered.items())
        with self._quietly():
            if options != tuple(self._list.options):
                self._list.options = options
            self._list.value = self._chosen

    def _show(self) -> None:
        self.offer_files()
        doubts = self.file.doubts if self.file else ()
        self._note.value = "".join(f"<div class='gemsim-note'>{escaped(d)}</div>" for d in doubts)
        rows = self._value if self.option.info.is_sheet and self._fault is None else [{}]
        columns = [column for column in rows[0] if column != "name"]
        has_cells = 0 < len(rows) * len(columns) <= MOST_CELLS
        self._fold.layout.display = None if has_cells else "none"
        self._cells, parts = {}, [ui.HTML(f"<small>{escaped(c)}</small>") for c in ["", *columns]]
        for card in rows if has_cells else ():
            parts.append(self.option.caption(card["name"]))
            for column in columns:
                box = self._cells[card["name"], column] = _cell(card[column])
                box.observe(self._on_use(), "value")
                self.controls[f"{self.name}.{card['name']}.{column}"] = box
                parts.append(box)
        self._grid.children = parts
        widths = f"max-content repeat({len(columns)}, minmax(56px, 1fr))"
        self._grid.layout = ui.Layout(grid_template_columns=widths, overflow="auto")

    def origin(self) -> CardFile | None:
        """The file behind the cards, as far as it still is."""
        if self.file is None or self.get() == self._value:
            return self.file
        return replace(self.file, has_other_cells=True)

    def get(self) -> Any:
        """The cards."""
        if self._fault is not None:
            raise self._fault
        if not self._cells:
            return self._value
        cells = {key: plain(box.value) for key, box in self._cells.items()}
        return [
            {column: cells.get((card["name"], column), cell) for column, cell in card.items()}
            for card in self._value
        ]


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return ui.Checkbox(value, indent=False, **sized("auto"))
    if isinstance(value, str):
        return ui.Text(value, continuous_update=False, **sized("auto"))
    return ui.FloatText(value, step=1, **sized("auto"))
