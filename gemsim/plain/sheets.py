"""Card sheets: from a file, a DataFrame or a list of dicts to checked rows."""

import hashlib
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from gemsim.core.options import plain
from gemsim.errors import GemsimError, warn
from gemsim.plain.values import Card, FixedList, attribute_name
from gemsim.support.checks import is_whole, whole
from gemsim.support.files import as_path
from gemsim.support.sheets.cards import MINUS_SIGN, read_cards
from gemsim.support.sheets.cells import DASHES
from gemsim.support.sheets.decoding import read_bytes
from gemsim.support.text import shown

MAX_CARDS = 10_000
MAX_NAME = 100

Rows = tuple[dict[str, Any], ...]  # Each has a `name`, a `count` and the other columns.

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
_ACCOUNTING = re.compile(r"\([\d.,]+\)|[\d.,]+-")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_EMPTY = (None, *DASHES, MINUS_SIGN)
_FLAGS = {"true": True, "false": False}


@dataclass(frozen=True)
class Sheet:
    """What `kit.sheet` was given. A path is absolute."""

    source: Any
    description: str


def rows_of(source: Any) -> Rows:
    """The checked rows of a sheet. Rows that are equal but for their count become one."""
    if isinstance(source, str | os.PathLike):
        rows = _from_file(as_path("A card sheet", source))
    else:
        rows = _from_records(source.to_dict("records") if hasattr(source, "columns") else source)
    headings = dict.fromkeys(heading for _, cells in rows for heading in cells)
    columns = {key: _filled([cells.get(key) for _, cells in rows]) for key in headings}
    merged: dict[str, dict[str, Any]] = {}
    for at, (place, given) in enumerate(rows):
        cells = {key: column[at] for key, column in columns.items()}
        name = cells["name"] = _checked_name(place, given.get("name"))
        count = whole(f"{place}: the count", given.get("count"), 0, MAX_CARDS)
        earlier = merged.get(name.casefold(), cells | {"count": 0})
        if earlier | {"count": count} != cells:
            raise GemsimError(
                f"{place}: an earlier card is named {shown(earlier['name'])} too, and differs from "
                "this one. Give each kind of card a name of its own."
            )
        merged[name.casefold()] = {"name": name} | cells | {"count": earlier["count"] + count}
    if not 0 < sum(row["count"] for row in merged.values()) <= MAX_CARDS:
        raise GemsimError(f"A card sheet has 1 to {MAX_CARDS:,} cards, with their copies.")
    return tuple(merged.values())


def declared_rows(sheet: Sheet) -> Rows:
    """Every call asks for them. A file is parsed, and warned of, only when it has been edited."""
    if not isinstance(sheet.source, str | os.PathLike):
        return rows_of(sheet.source)
    path = as_path("A card sheet", sheet.source)
    return _remembered(path, hashlib.sha256(read_bytes(path)).digest())


@lru_cache(maxsize=32)
def _remembered(path: Path, _digest: bytes) -> Rows:
    return rows_of(path)


def cards_of(rows: Rows) -> FixedList:
    """Each card, `count` times."""
    return FixedList(card for row in rows for card in [Card(row)] * row["count"])


def _checked_name(place: str, name: object) -> str:
    text = "" if name is None else " ".join(str(name).split())
    if not 0 < len(text) <= MAX_NAME:
        raise GemsimError(f"{place}: a card needs a name of 1 to {MAX_NAME} characters.")
    return text


def _filled(cells: list[Any]) -> list[Any]:
    """An empty cell or a dash is 0 among numbers and False among flags. Among texts, it is text."""
    is_empty = [cell in _EMPTY for cell in cells]
    kinds = {type(cell) for cell, empty in zip(cells, is_empty, strict=True) if not empty}
    if not kinds or str in kinds:
        return [cell if cell is not None else "" for cell in cells]
    blank = False if kinds == {bool} else 0
    return [blank if empty else cell for cell, empty in zip(cells, is_empty, strict=True)]


def _doubt_capitals(rows: list[tuple[str, dict[str, Any]]]) -> None:
    """Rules that ask for "China" would pass over a card with "china"."""
    first: dict[tuple[str, str], str] = {}
    for place, cells in rows:
        for heading, cell in cells.items():
            is_word = heading != "name" and isinstance(cell, str) and len(cell) > 1
            if is_word and (usual := first.setdefault((heading, cell.casefold()), cell)) != cell:
                warn(
                    f"{place}: {shown(cell)} under {shown(heading)} is written {shown(usual)} "
                    "above. The game tells them apart, so write them alike if they are one thing."
                )
                return


def _from_file(path: Path) -> list[tuple[str, dict[str, Any]]]:
    rows = []
    for row, copies in read_cards(path, naming=("name",), optional=None, limit=MAX_CARDS):
        cells = {heading: _typed(row.place, heading, row[heading]) for heading in row.cells}
        rows.append(
            (row.place, _by_attribute(row.place, cells | {"name": row["name"], "count": copies}))
        )
    _doubt_capitals(rows)
    return rows


def _typed(place: str, heading: str, text: str) -> Any:
    """A cell as a number, a flag or text. None if it is empty."""
    number = text.replace(MINUS_SIGN, "-")
    if heading != "name" and _ACCOUNTING.fullmatch(number):
        raise GemsimError(
            f"{place}: {shown(text)} under {shown(heading)} could be a negative number or text. "
            "Write a negative number with its minus sign first, and add a word to a text."
        )
    if heading in ("name", "count") or not _NUMBER.fullmatch(number):
        return _FLAGS.get(text.casefold(), text or None)
    if _THOUSANDS.fullmatch(number):
        raise GemsimError(
            f"{place}: {shown(text)} under {shown(heading)} could be thousands or a fraction. "
            "Write thousands without a separator, and a fraction with two or four decimals."
        )
    return plain(float(number.replace(",", ".")))


def _from_records(records: Any) -> list[tuple[str, dict[str, Any]]]:
    is_table = isinstance(records, list | tuple) and 0 < len(records) <= MAX_CARDS
    if not is_table or not all(isinstance(record, Mapping) for record in records):
        raise GemsimError(
            "A card sheet is a CSV or XLSX file, a DataFrame, or a list of dicts such as "
            f"[{{'name': 'Apple', 'count': 4, 'points': 1}}], not {shown(records)}."
        )
    rows = []
    for number, record in enumerate(records, 1):
        place = f"Card {number} of the sheet"
        cells = {key: _scalar(place, key, value) for key, value in record.items()}
        rows.append((place, {"count": 1} | _by_attribute(place, cells)))
    return rows


def _scalar(place: str, heading: object, value: Any) -> Any:
    value = plain(value)
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    is_number = is_whole(value) or (isinstance(value, float) and math.isfinite(value))
    if not is_number and not isinstance(value, bool | str):
        raise GemsimError(f"{place}: {heading} must be a number or text, not {shown(value)}.")
    return value


def _by_attribute(place: str, cells: Mapping[Any, Any]) -> dict[str, Any]:
    named = {attribute_name(heading): value for heading, value in cells.items()}
    if len(named) < len(cells):
        raise GemsimError(f"{place}: two columns have the same name but for spaces or signs.")
    return named
