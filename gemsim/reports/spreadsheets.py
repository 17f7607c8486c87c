"""A report's tables as XLSX or as CSV files, in which text never turns into a formula."""

import csv
import io
import math
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from gemsim.drawing import printable
from gemsim.errors import GemsimError
from gemsim.files import reporting, write_together
from gemsim.reports.document import Document

INDEX = "contents.csv"
WIDEST = 90
_IN_THE_WAY = "{} is not from an earlier report, and is in the way. Move it, or choose another {}."
_SHEETS = "gemsim wrote these sheets:"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def _cell(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if pd.isna(value) or value == "":
        return None
    if isinstance(value, int | float) and math.isfinite(value):
        return value
    return printable(value)


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    yield [printable(name) for name in table.columns]
    for row in table.to_numpy(object):
        yield [*map(_cell, row)]


def as_xlsx(document: Document) -> bytes:
    """A sheet for each table."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for name, table in document.tables().items():
        sheet, rows = book.create_sheet(name), list(_rows(table))
        widths = [
            min(WIDEST, 3 + max(9 if isinstance(v, float) else len(str(v)) for v in column))
            for column in zip(*rows, strict=True)
        ]
        for number, row in enumerate(rows, 1):
            if (lines := max(len(str(value)) for value in row) // (WIDEST - 8) + 1) > 1:
                sheet.row_dimensions[number].height = min(400, 15 * lines + 4)
            for column, value in enumerate(row, 1):
                cell: Any = sheet.cell(number, column, value)
                cell.alignment = Alignment(vertical="top", wrap_text=widths[column - 1] == WIDEST)
                if isinstance(value, str):
                    cell.data_type, cell.quotePrefix = "s", bool(_FORMULA.match(value))
                elif isinstance(value, float):
                    cell.number_format = "0.0000"
                if number == 1:
                    is_number = pd.api.types.is_numeric_dtype(table.dtypes.iloc[column - 1])
                    cell.alignment = Alignment(horizontal="right" if is_number else "left")
                    cell.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
                    cell.fill = PatternFill("solid", fgColor="262C55")
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes, sheet.page_setup.orientation = "A2", "landscape"
        sheet.page_setup.fitToHeight = 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
    book.properties.description = " ".join([_SHEETS, *book.sheetnames])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def check_replaceable(file: Path) -> None:
    """Refuse to write over a sheet that no report wrote, such as a designer's deck or notes."""
    try:
        with file.open("rb") as content, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(content, read_only=True)
    except Exception:  # Nothing is there, or nothing that a spreadsheet could open.
        return
    written = (book.properties.description or "").partition(_SHEETS)[2].split()
    if others := [name for name in book.sheetnames if name not in written]:
        raise GemsimError(_IN_THE_WAY.format(f"The sheet {others[0]!r} of {file}", "name"))


def _csv(table: pd.DataFrame) -> bytes:
    """CSV has no types, so text that a spreadsheet would run gets an apostrophe before it."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in _rows(table)
    )
    return file.getvalue().encode("utf-8-sig")


def write_csv_folder(document: Document, folder: Path) -> None:
    """A file for each table, and a list of them. Those of an earlier report there are removed."""
    tables = {f"{name}.csv": table for name, table in document.tables().items()}
    tables = {INDEX: pd.DataFrame({"gemsim table": list(tables)})} | tables
    earlier: list[str] = []
    with suppress(OSError, UnicodeDecodeError):
        listed = (folder / INDEX).read_text(encoding="utf-8-sig")
        if listed.startswith("gemsim table"):
            earlier = [INDEX, *re.findall(r"^\w+\.csv$", listed, re.MULTILINE)]
    for name in tables:
        if name not in earlier and os.path.lexists(folder / name):
            raise GemsimError(_IN_THE_WAY.format(folder / name, "folder"))
    with reporting(f"create {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    write_together({folder / name: _csv(table) for name, table in tables.items()}, folder)
    for name in set(earlier) - set(tables):
        with suppress(OSError):
            (folder / name).unlink()
