"""A report's tables as a folder of CSV files, in which text never turns into a formula."""

import codecs
import csv
import io
import os
import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from gemsim.reports.cells import FORMULA, cell_rows
from gemsim.reports.document import EARLIER_REPORT, Document
from gemsim.support.files import (
    FileKind,
    check_replaceable,
    check_writable,
    exchange,
    head,
    listed_in,
    reporting,
)

INDEX = "contents.csv"
_INDEX_TITLE = "gemsim table"


def as_csv(table: pd.DataFrame) -> bytes:
    """CSV has no types, so text that a spreadsheet would run gets an apostrophe before it."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in cell_rows(table)
    )
    return file.getvalue().encode("utf-8-sig")


def _earlier_files(folder: Path) -> list[Path]:
    """An earlier report's index, then the files that it lists and that begin as gemsim's do."""
    found, index = set(listed_in(folder)), folder / INDEX
    with reporting(f"read the earlier report in {folder}"):
        if index not in found or not index.is_file():
            return []
        lines = head(index).decode("utf-8-sig", "replace").splitlines()
        if lines[:1] != [_INDEX_TITLE]:
            return []
        listed = found & {folder / name for name in lines[1:] if re.fullmatch(r"\w+\.csv", name)}
        tables = (file for file in sorted(listed - {index}) if file.is_file())
        return [index, *(file for file in tables if head(file, 3) == codecs.BOM_UTF8)]


def replaced_in(folder: Path, tables: Collection[str], *, overwrite: bool) -> list[Path]:
    """The files that make way for CSV files of these tables, checked. A name may end in `*`."""
    check_writable(folder)
    earlier, names = _earlier_files(folder), [INDEX, *(f"{name}.csv" for name in tables)]
    # Looked up in lower case, since on Windows and a Mac, Rules.csv is rules.csv.
    spelled = sorted(folder / file.name.lower() for file in listed_in(folder))
    in_the_way = [file for file in spelled if any(map(file.match, names)) and os.path.lexists(file)]
    files = list(dict.fromkeys([*earlier, *in_the_way]))
    for file in files:
        check_replaceable(file, FileKind(EARLIER_REPORT, earlier.__contains__), overwrite=overwrite)
    return files


def write_csv_folder(document: Document, folder: Path, *, overwrite: bool) -> None:
    """A file for each table, and a list of them, in place of all those of an earlier report."""
    tables = document.tables()
    old = replaced_in(folder, tables, overwrite=overwrite)
    files = {f"{name}.csv": table for name, table in tables.items()}
    files = {INDEX: pd.DataFrame({_INDEX_TITLE: list(files)})} | files
    with reporting(f"create {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    exchange(old, {folder / name: as_csv(table) for name, table in files.items()}, folder)
