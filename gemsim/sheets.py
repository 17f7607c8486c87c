"""Reading small text files, and tables from CSV or XLSX, as people really save them."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gemsim.errors import GemsimError, shown
from gemsim.files import reporting

MAX_BYTES = 5_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 200

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

# An old Mac's accented letter, read as Windows text, is a capital or a sign inside a small word.
_MAC_ROMAN = re.compile(r"(?<![A-Za-z])[A-Za-z]*[a-z][ŠŒŽŸˆ‡‰‹˜›§]\w*")

Lines = list[list[str]]


class Row(NamedTuple):
    """The wanted cells of one row, and the row's number as a spreadsheet shows it."""

    number: int
    cells: dict[str, str]


def _read_bytes(path: Path) -> bytes:
    with reporting(f"read {path}"):
        if path.stat().st_size > MAX_BYTES:
            raise GemsimError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES)


def read_text(path: Path) -> str:
    """A small text file, in whichever encoding it was saved."""
    return _decode(path, _read_bytes(path)).rstrip("\x1a\0")


def read_table(
    path: Path, *, required: Sequence[str], optional: Sequence[str] = ()
) -> tuple[dict[str, list[str]], list[Row]]:
    """Each column's cells by its name in lower case, and the rows below the header.

    The header is the first row that names `required`.
    """
    raw = _read_bytes(path)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise GemsimError(f"{path} is an old or locked Excel file. Save it as XLSX or CSV.")
    is_workbook = raw.startswith(b"PK\x03\x04")
    found = []
    for name, lines in _worksheets(path, raw) if is_workbook else _dialects(path, raw):
        for at, line in enumerate(lines):
            if set(required) <= set(_names(line)):
                found.append((name, lines, at))
                break
        if found and not is_workbook:
            break
    if not found:
        raise GemsimError(f"{path} has no header row with the columns {' and '.join(required)}.")
    if len(found) > 1:
        sheets = ", ".join(repr(name) for name, _, _ in found)
        raise GemsimError(f"{path} has such a table on several sheets ({sheets}). Keep one.")
    _, lines, at = found[0]
    names = _names(lines[at])
    columns = {
        n: [line[i] for line in lines[at + 1 :] if line[i:] and line[i]]
        for i, n in enumerate(names)
    }
    return columns, list(_rows(path, lines, at, (*required, *optional), is_workbook))


def _names(line: Iterable[str]) -> list[str]:
    return [cell.casefold() for cell in line]


def _rows(
    path: Path, lines: Lines, header: int, wanted: Sequence[str], is_workbook: bool
) -> Iterator[Row]:
    names = _names(lines[header])
    for name in wanted:
        if names.count(name) > 1:
            raise GemsimError(f"{path}, row {header + 1}: two columns are named {name!r}.")
    places = {name: names.index(name) for name in wanted if name in names}
    for number, line in enumerate(lines[header + 1 :], header + 2):
        if not is_workbook and any(line[len(names) :]):
            raise GemsimError(
                f"{path}, row {number}: it has more cells than the header. "
                "Put quotes round a value that holds the separator."
            )
        cells = {name: line[at] if at < len(line) else "" for name, at in places.items()}
        repeats_header = all(text.casefold() == name for name, text in cells.items())
        if any(cells.values()) and not repeats_header:
            yield Row(number, cells)


def _tidy(path: Path, rows: Iterable[Iterable[object]]) -> Lines:
    lines = [
        ["" if cell is None else str(cell).strip().strip("\ufeff\u200b") for cell in row]
        for row in islice(rows, MAX_ROWS + 1)
    ]
    if len(lines) > MAX_ROWS:
        raise GemsimError(f"{path} has more than {MAX_ROWS:,} rows.")
    return lines


def _dialects(path: Path, raw: bytes) -> Iterator[tuple[str, Lines]]:
    text = _decode(path, raw).rstrip("\x1a\0")
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            yield separator, _tidy(path, reader)
        except csv.Error as error:
            raise GemsimError(f"{path}, row {reader.line_num}: {error}.") from None


def _worksheets(path: Path, raw: bytes) -> list[tuple[str, Lines]]:
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise GemsimError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size.
                rows = (row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=True))
                sheets.append((sheet.title, _tidy(path, rows)))
    except GemsimError:
        raise
    except Exception as error:  # A damaged workbook can raise almost anything.
        raise GemsimError(f"{path} cannot be read as an XLSX file: {error}.") from None
    return sheets


def _decode(path: Path, raw: bytes) -> str:
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if raw.startswith(mark)), None)
    if encoding is None and raw.rstrip(b"\0").count(0) > len(raw) // 8:
        encoding = "utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be"
    try:
        return raw.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        if encoding:
            raise GemsimError(f"{path} is not valid {encoding.upper()}: {error.reason}.") from None
    return _decode_code_page(path, raw)


def _decode_code_page(path: Path, raw: bytes) -> str:
    """Western or Cyrillic Windows text, told apart by the shape of its words.

    A Western word mixes accented letters with plain ones. A Cyrillic word has no plain letter.
    """
    western = raw.decode("cp1252", errors="replace")
    letters = "".join(letter if _is_letter(letter) else " " for letter in western)
    foreign = [word for word in letters.split() if not word.isascii() and len(word) > 2]
    mixed = [any(letter.isascii() for letter in word) for word in foreign]
    mac_words = _MAC_ROMAN.findall(western)
    if all(mixed) and "\ufffd" not in western and not mac_words:
        return western
    cyrillic = raw.decode("cp1251", errors="replace")
    if not any(mixed) and "\ufffd" not in cyrillic and not mac_words:
        return cyrillic
    near = [*mac_words, *foreign, ""][0]
    raise GemsimError(
        f"Cannot tell which alphabet {path} is in, near {shown(near)}. "
        "Save it as UTF-8 (in Excel, 'CSV UTF-8') or as XLSX."
    )


def _is_letter(character: str) -> bool:
    return unicodedata.category(character).startswith("L")
