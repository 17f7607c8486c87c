"""Where a report may be saved, and the format that a file's name asks for."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from gemsim.errors import GemsimError
from gemsim.reports import csv_folder, pages, workbook
from gemsim.reports.document import EARLIER_REPORT, Document
from gemsim.support.files import FileKind, as_path, check_replaceable, write_file

# The tables that a report may have, for checking a CSV folder before its games are played.
_ALWAYS = ("findings", "rules", "bots", "text")
_OF_RUN = ("wins", "score_sources", "closeness", "players", "endings", "events", "your_metrics")
_OF_TOURNAMENT = ("pairs", "standings")
_OF_DIAGNOSIS = ("diagnosis", "fixes", "player_counts", "components", "review")
_OF_STUDIES = ("seats_*", "study_*", "luck_*", "bot_*")
TABLE_NAMES = {
    "run": (*_ALWAYS, *_OF_RUN),
    "sweep": (*_ALWAYS, "sweep"),
    "tournament": (*_ALWAYS, *_OF_TOURNAMENT),
    "game": (*_ALWAYS, *_OF_RUN, *_OF_TOURNAMENT, *_OF_DIAGNOSIS, *_OF_STUDIES),
}


class _Format(NamedTuple):
    render: Callable[[Document], bytes]
    recognises: Callable[[Path], bool]


_FILES = {
    ".html": _Format(pages.as_html, pages.is_html_report),
    ".htm": _Format(pages.as_html, pages.is_html_report),
    ".pdf": _Format(pages.as_pdf, pages.is_pdf_report),
    ".xlsx": _Format(workbook.as_xlsx, workbook.is_xlsx_report),
}


def checked_path(path: object, tables: Collection[str] = (), *, overwrite: bool = False) -> Path:
    """Where a report with these tables can go. This is checked before any game is played."""
    file = as_path("path", path)
    suffix = file.suffix.lower()
    is_version = suffix[1:2].isdecimal()  # As in v1.2, which names no kind of file.
    if suffix not in (*_FILES, "", ".csv") and not is_version and not os.path.isdir(file):
        raise GemsimError(
            f"A report cannot be saved as {suffix}. Name it *.html, *.pdf or *.xlsx, or give a "
            "folder for CSV files."
        )
    if f".{file.name.lower().lstrip('.')}" in _FILES:
        raise GemsimError(f"Give the file a whole name, such as report.{file.name.lstrip('.')}.")
    if suffix == ".pdf":
        pages.typesetter()
    if suffix in _FILES:
        kind = FileKind(EARLIER_REPORT, _FILES[suffix].recognises)
        check_replaceable(file, kind, overwrite=overwrite)
    else:
        check_folder(file, tables, overwrite=overwrite)
    return file


def check_folder(folder: Path, tables: Collection[str], *, overwrite: bool = False) -> None:
    """Raise unless CSV files of these tables can go into a folder, whatever its name."""
    if os.path.isfile(folder):
        raise GemsimError(f"{folder} is a file, and this format needs a folder.")
    csv_folder.replaced_in(folder, tables, overwrite=overwrite)


def save(document: Document, path: object, *, overwrite: bool) -> Path:
    """Write a report whole, or change nothing."""
    file = checked_path(path, overwrite=overwrite)
    if form := _FILES.get(file.suffix.lower()):
        write_file(file, form.render(document))
    else:
        csv_folder.write_csv_folder(document, file, overwrite=overwrite)
    return file
