"""Finding the table in a CSV or XLSX file, by its header."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gemsim.errors import GemsimError
from gemsim.support.sheets.cells import debris
from gemsim.support.sheets.decoding import read_bytes
from gemsim.support.sheets.grids import Lines, dialects, worksheets
from gemsim.support.text import shown


@dataclass(frozen=True)
class Row:
    """One row below the header.

    Attributes:
        place: The file and the row's number as a spreadsheet shows it, to begin a message.
        cells: The text of each cell that is not empty, by the name of its column.
    """

    place: str
    cells: dict[str, str]

    def __getitem__(self, name: str) -> str:
        """A cell's text. A spreadsheet error is refused only here, once its cell is read."""
        text = self.cells.get(name, "")
        if found := debris(text):
            raise GemsimError(f"{self.place}: the column {shown(name)} holds {found}.")
        return text


@dataclass(frozen=True)
class Table:
    """The rows below a header.

    Attributes:
        place: The file and the header's row, to begin a message.
        names: The headings in lower case. A column that has none, or repeats an earlier one, is
            in a row's `cells` by its number, as in "column 4".
    """

    place: str
    names: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Grid:
    """The cells of one sheet, and the row of its header, from 1."""

    lines: Lines
    header: int
    is_workbook: bool

    @property
    def headings(self) -> list[str]:
        """The header's cells."""
        return self.lines[self.header - 1]

    def below(self, source: object) -> Iterator[tuple[int, list[str]]]:
        """Each line below the header, with its row."""
        for number, line in enumerate(self.lines[self.header :], self.header + 1):
            if not self.is_workbook and any(line[len(self.headings) :]):
                raise GemsimError(
                    f"{source}, row {number}: it has more cells than the header. "
                    "Put quotes round a value that holds the separator."
                )
            yield number, line


def read_table(path: Path, *, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """The table whose header is the first row that names `required`.

    A row is skipped if it repeats the header, or has nothing in a required or optional column.
    """
    found = find_header(path, lambda line: set(required) <= set(map(str.casefold, line)))
    if found is None:
        raise GemsimError(f"{path} has no header row with the columns {' and '.join(required)}.")
    return _table(path, found, (*required, *optional))


def find_header(path: Path, merit: Callable[[list[str]], float]) -> Grid | None:
    """A file's cells, with the first line that has the most merit as a header, if any has some."""
    raw = read_bytes(path)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise GemsimError(f"{path} is an old or locked Excel file. Save it as XLSX or CSV.")
    is_workbook = raw.startswith(b"PK\x03\x04")
    readings = worksheets(path, raw).items() if is_workbook else enumerate(dialects(path, raw))
    best, grids = 0.0, dict[object, Grid]()
    for title, lines in readings:
        merits = [0, *map(merit, lines)]
        if max(merits) > best:
            best, grids = max(merits), {}
        if max(merits) == best > 0:
            grids[title] = Grid(lines, merits.index(best), is_workbook)
        if grids and not is_workbook and len(lines[merits.index(max(merits)) - 1]) > 1:
            break  # This is its separator.
    if is_workbook and len(grids) > 1:
        titles = ", ".join(map(repr, grids))
        raise GemsimError(f"{path} has such a table on several sheets ({titles}). Keep one.")
    return next(iter(grids.values()), None)


def _table(path: Path, grid: Grid, wanted: Sequence[str]) -> Table:
    header, headings = grid.header, [cell.casefold() for cell in grid.headings]
    for name in wanted:
        if headings.count(name) > 1:
            raise GemsimError(f"{path}, row {header}: two columns are named {name!r}.")
    names: dict[str, int] = {}
    for at, heading in enumerate(headings):
        if heading:
            names.setdefault(heading, at)
    by_place = {at: name for name, at in names.items()}
    wanted = [name for name in wanted if name in names]

    def rows() -> Iterator[Row]:
        for number, line in grid.below(path):
            cells = {
                by_place.get(at, f"column {at + 1}"): text for at, text in enumerate(line) if text
            }
            texts = [cells.get(name, "").casefold() for name in wanted]
            if any(texts) and texts != wanted:
                yield Row(f"{path}, row {number}", cells)

    return Table(f"{path}, row {header}", list(names), list(rows()))
