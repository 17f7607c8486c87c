"""`score_sheet`: a blank sheet for playtests, to print or to fill in."""

import io
import json
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from gemsim.analysis.playtests.headings import POINTS, field_of
from gemsim.analysis.playtests.stand_ins import sources_of
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.reports.csv_folder import as_csv
from gemsim.reports.pages import typesetter
from gemsim.runs.job import Job
from gemsim.support.checks import flag, whole
from gemsim.support.files import FileKind, PathLike, as_path, check_replaceable, write_file
from gemsim.support.svg import printable

MOST_GAMES = 500
OF_A_GAME = ["game", "date", "version", "minutes"]
HELP = (
    "Write a row for each player. Seat 1 moves first. Leave spare seats empty. Only the score is "
    "needed. A group is a kind of player, such as child or expert."
)
_WIDTHS = {"game": 7, "seat": 6, "date": 12, "player": 16, "group": 12}
_NEVER = FileKind("empty, and may hold scores", lambda _: False)


def score_sheet(
    game: GameLike,
    path: PathLike,
    *,
    players: int | None = None,
    games: int = 12,
    preset: str = "default",
    rules: RulesLike = None,
    overwrite: bool = False,
) -> Path:
    """Write a blank score sheet, which `playtests` reads once it is filled in.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        path: A name that ends in `.xlsx` or `.csv` to fill in, or in `.pdf` to print.
        players: How many seats each game has room for. By default, the most that can play.
        games: How many games the sheet has room for.
        preset: A named set of the game's options, which decide the sources of points.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        overwrite: Replace a file at `path`. Without it, a sheet that you have filled in is safe.

    Returns:
        The path that was written.

    Examples:
        >>> import gemsim
        >>> sheet = gemsim.score_sheet("gems", "scores.csv", players=2)
        >>> print(sheet.read_text(encoding="utf-8-sig").splitlines()[0])
        game,date,version,minutes,seat,player,group,start,cards,figurine,score
    """
    file, writers = as_path("path", path), {".xlsx": _xlsx, ".csv": _csv, ".pdf": _pdf}
    if file.suffix.lower() not in writers:
        raise GemsimError(f"Name a score sheet *.xlsx, *.csv or *.pdf, not {file.name}.")
    check_replaceable(file, _NEVER, overwrite=flag("overwrite", overwrite))
    job = Job.of(game, bots="random", players=players, preset=preset, rules=rules)
    seats, sources = job.players if players else job.ruleset.spec.players[-1], sources_of(job)
    if not any(job.ruleset.start(job.players, 0)[1]):
        sources.remove("start")
    headings = [s.replace("_", " ") if _is_free(s, sources) else POINTS + s for s in sources]
    rows = [
        {"game": number if seat == 1 else None, "seat": seat}
        for number in range(1, whole("games", games, 1, MOST_GAMES) + 1)
        for seat in range(1, seats + 1)
    ]
    parts = [*map(printable, headings)] if len(headings) > 1 else []
    columns = [*OF_A_GAME, "seat", "player", "group", *parts, "score"]
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    title = f"Playtests of {job.ruleset.spec.name}"
    write_file(file, writers[file.suffix.lower()](table, title, seats))
    return file


def _is_free(source: str, sources: list[str]) -> bool:
    """Whether a source's bare name is read as that source. One named "time" would be minutes."""
    return source[:1].isalpha() and field_of(source, sources) == POINTS + source


def _cells(table: pd.DataFrame) -> list[list[Any]]:
    return [[None if pd.isna(cell) else cell for cell in row] for row in table.to_numpy()]


def _width(heading: str) -> int:
    return _WIDTHS.get(heading) or max(8, 2 + max(map(len, heading.split())))


def _csv(table: pd.DataFrame, _title: str, _seats: int) -> bytes:
    return as_csv(table.assign(game=table.game.astype("Int64").ffill()))


def _xlsx(table: pd.DataFrame, title: str, seats: int) -> bytes:
    book = openpyxl.Workbook()
    sheet: Any = book.worksheets[0]
    for row in [[title], [HELP], list(table.columns), *_cells(table)]:
        sheet.append(row)
    sheet["A1"].font, thin, thick = (
        Font(size=14, bold=True),
        Side("thin", "FFAAAAAA"),
        Side("medium"),
    )
    for at, row in enumerate(sheet.iter_rows(min_row=3)):
        for cell in row:
            cell.border = Border(thin, thin, None, thin if at % seats else thick)
            cell.alignment = Alignment(horizontal="center", vertical="center", wrap_text=True)
            if at == 0:
                cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="E5E7EB")
            elif table.columns[cell.column - 1] in ("version", "minutes", "player", "group"):
                cell.number_format = "@"  # Or Excel would make 1.10 a number, and 1:15 a time.
        sheet.row_dimensions[at + 3].height = 20 if at else 32
    for column, heading in enumerate(table.columns, 1):
        sheet.column_dimensions[get_column_letter(column)].width = _width(heading)
    sheet.title, sheet.freeze_panes, sheet.print_title_rows = "playtests", "A4", "3:3"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _pdf(table: pd.DataFrame, title: str, seats: int) -> bytes:
    content = {
        "title": title,
        "help": HELP,
        "head": list(table.columns),
        "widths": [*map(_width, table.columns)],
        "shared": len(OF_A_GAME),
        "games": len(table) // seats,
        "seats": seats,
    }
    template = Path(__file__).with_name("score_sheet.typ").read_bytes()
    return bytes(typesetter().compile(template, sys_inputs={"sheet": json.dumps(content)}))
