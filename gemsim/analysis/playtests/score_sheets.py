"""Reading the games on a score sheet, as people really fill one in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

import pandas as pd

from gemsim.analysis.playtests.headings import (
    OF_A_GAME,
    PARTS_OF_A_GAME,
    POINTS,
    Column,
    Layout,
    field_of,
    has_games_across,
    layout_of,
    merit,
    no_table,
)
from gemsim.analysis.playtests.records import Record, Seat
from gemsim.errors import GemsimError, warn
from gemsim.support.sheets import quantities
from gemsim.support.sheets.cells import words_of
from gemsim.support.sheets.quantities import as_points, as_seat, is_blank
from gemsim.support.sheets.tables import Grid, Row, find_header
from gemsim.support.sheets.totals import TOTAL_WORDS
from gemsim.support.text import listed, shown

T = TypeVar("T")

MOST_ROWS = 20_000
LONGEST_GAME = 24 * 60
LONGEST_TITLE = 200

_SUMMARIES = TOTAL_WORDS | set(words_of("average averages avg mean median"))
_NO_GAMES = _SUMMARIES | set(words_of("max min best worst wins winner"))  # Max may be a player.


class _Entry(Row):
    """One player in one game. Its cells are named by their fields, and have been checked."""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")


@dataclass(frozen=True)
class Sheet:
    """The games on a sheet, the headings that were not read, and what a result should say of it."""

    records: list[Record]
    unread: Sequence[str] = ()
    notes: Sequence[str] = ()


def read_sheet(source: Path | pd.DataFrame, sources: Sequence[str], *, solitaire: bool) -> Sheet:
    """Read a file or a table. `sources` are the kinds of points that may have a column."""
    if isinstance(source, Path):
        name, grid = str(source), find_header(source, lambda line: merit(line, sources))
    else:
        name, grid = "The table", _grid_of(source)
    if grid is None:
        raise no_table(name)
    if len(grid.lines) > MOST_ROWS:
        raise GemsimError(f"{name} has more than the limit of {MOST_ROWS:,} rows.")
    headings, lines = grid.headings, list(grid.below(name))
    first = 0 if isinstance(source, Path) else 2  # A table's rows count from 0, below its header.
    places = [f"{name}, row {number - first}" for number, _ in lines]
    cells = [line for _, line in lines]
    if has_games_across(headings):
        turned = [list(column) for column in zip_longest(headings, *cells, fillvalue="")]
        names, *cells = (column for column in turned if any(column))
        headings = ["game", *names[1:]]
        places = [f"{name}, column {shown(line[0])}" for line in cells]
    place = name if first else f"{name}, row {grid.header}"
    layout = layout_of(place, headings, sources)
    rows = [
        Row(at, dict(zip(map(str, range(len(line))), line, strict=True)))
        for at, line in zip(places, cells, strict=True)
        if [*filter(None, line)] != [*filter(None, headings)]
    ]
    if layout.seats:
        _check_whole_games(place, layout, rows, sources)
    entries = list(_entries(place, layout, headings, rows))
    if not layout.seats and not solitaire and not any("game" in e.cells for e in entries):
        entries = _numbered_by_date(place, entries)
    games = _games(entries, one_a_row=bool(layout.seats) or solitaire)
    if not games:
        raise GemsimError(f"{name} has no scores yet.")
    return Sheet(_records(games), layout.unread, _title(grid))


def _title(grid: Grid) -> list[str]:
    """A note with the first line above the header, which may say where the games come from."""
    above = (" ".join(filter(None, line)) for line in grid.lines[: grid.header - 1])
    titles = [shorten(text, LONGEST_TITLE, placeholder="…").rstrip(".") for text in above if text]
    return [f"The sheet is headed “{title}”." for title in titles[:1]]


def _grid_of(table: pd.DataFrame) -> Grid:
    table = table.reset_index() if any(table.index.names) else table
    rows = [table.columns, *table.head(MOST_ROWS).to_numpy(object)]
    lines = [["" if pd.isna(cell) is True else str(cell).strip() for cell in row] for row in rows]
    return Grid(lines, 1, is_workbook=True)


def _check_whole_games(place: str, layout: Layout, rows: list[Row], sources: Sequence[str]) -> None:
    """One game's pad, with a row for each round or source, looks like a row for each game."""
    at = layout.places.get(Column("game"), None if 0 in layout.places.values() else 0)
    for row in rows:
        label = row.cells.get(str(at), "")
        if (field_of(label, sources) or "").startswith(POINTS):
            raise GemsimError(
                f"{row.place}: {shown(label)} is a source of points, and each row must be a whole "
                "game. Keep only each game's totals, or use a sheet from gemsim.score_sheet."
            )
    for heading in [text for text in layout.unread if text.casefold() in PARTS_OF_A_GAME][:1]:
        warn(
            f"{place}: there is a column {shown(heading)}, but each row is taken for a whole game. "
            "If a row is only a part of one, keep only each game's final scores."
        )


def _entries(place: str, layout: Layout, headings: list[str], rows: list[Row]) -> Iterator[Row]:
    """A row for each player and game, whose cells are named by their fields."""
    rows = [row for row in rows if not _is_summary(row, layout)]
    seats: list[int | str | None] = [*layout.seats] or [None]
    if layout.seats and isinstance(layout.seats[0], str):
        seats = [*_players(place, layout, rows)]
    for row in rows:
        for seat in seats:
            cells = {
                name: _cell(row, at, headings[at], name)
                for (name, of), at in layout.places.items()
                if of in (None, seat)
            }
            if seat is not None:
                if is_blank(cells["score"]) and is_blank(cells.get("player", "")):
                    continue
                cells["player" if isinstance(seat, str) else "seat"] = str(seat)
            cells = {name: text for name, text in cells.items() if not _is_empty(name, text)}
            if cells:
                yield _Entry(row.place, cells)


def _cell(row: Row, at: int, heading: str, name: str) -> str:
    """A name that only looks like a formula is still a name."""
    text = row.cells.get(str(at), "")
    if name in ("player", "group") and text.startswith("="):
        return text
    return Row(row.place, {heading: text})[heading]


def _is_empty(name: str, text: str) -> bool:
    """A player may be called X, and a version too."""
    return not words_of(text) if name in ("player", "group", "version") else is_blank(text)


def _is_summary(row: Row, layout: Layout) -> bool:
    """Whether a row is labelled as a total or an average."""
    fields = {str(at): column.field for column, at in layout.places.items()}
    for at, text in row.cells.items():
        words, name = set(words_of(text)), fields.get(at)
        if name in ("game", "seat", "date") and not _NO_GAMES.isdisjoint(words):
            return True
        if (name in ("player", "group") or at == "0") and words and words <= _SUMMARIES:
            return True
    return False


def _players(place: str, layout: Layout, rows: list[Row]) -> list[str]:
    """The names above the columns that hold numbers."""
    names = [
        seat
        for (_, seat), at in layout.places.items()
        if isinstance(seat, str)
        and any(as_points(row.cells.get(str(at), "")) is not None for row in rows)
    ]
    layout.unread += [str(seat) for seat in layout.seats if seat not in names]
    if not names:
        raise no_table(place)
    warn(
        f"{place}: {listed([*map(shown, names)])} are taken for players. "
        "Delete any of these that holds something other than a player's scores."
    )
    return names


def _numbered_by_date(place: str, entries: list[Row]) -> list[Row]:
    if entries and not any("date" in entry.cells for entry in entries):
        raise GemsimError(
            f"{place}: nothing says which rows belong to one game. Number the games in a column "
            "named 'game'."
        )
    if entries and not any("seat" in entry.cells for entry in entries):  # A seat would repeat.
        warn(
            f"{place}: all the players of one date are taken to have played one game together. "
            "If not, number the games in a column named 'game'."
        )
    return [replace(entry, cells=entry.cells | {"game": entry["date"]}) for entry in entries]


def _games(entries: list[Row], *, one_a_row: bool) -> list[list[Row]]:
    """The entries of each game. A blank game, date or version is the one above it."""
    carried, labelled = dict[str, str](), list[tuple[Row, dict[str, str]]]()
    for entry in entries:
        carried = carried | {name: entry[name] for name in OF_A_GAME[:3] if entry[name]}
        if entry.cells.keys() - {*OF_A_GAME, "seat", "group"} or entry["minutes"]:
            labelled.append((entry, carried))
    taken = [(of.get("game"), e["seat"] or e["player"].casefold()) for e, of in labelled]
    starts_anew = len(set(taken)) < len(taken)  # Each evening may have its own game 1.
    labels = [entry["game"] for entry in entries if entry["game"]]
    repeats = len(set(labels)) < len(labels)  # The sheet has the game in every row.
    games: dict[object, list[Row]] = {}
    for entry, of in labelled:
        is_stray = repeats and entry.cells.keys().isdisjoint(["game", "seat", "player"])
        if not one_a_row and (is_stray or "game" not in of):
            raise GemsimError(
                f"{entry.place}: the game is empty. Type it, or delete the row if it is a total."
            )
        key = (of.get("game", "").casefold(), *(starts_anew and of.get(n) for n in OF_A_GAME[1:3]))
        games.setdefault(entry.place if one_a_row else key, []).append(entry)
    inherited = {id(entry): of for entry, of in labelled}
    found: list[list[Row]] = []
    for game in games.values():
        if one_a_row and not game[0]["game"] and _adds_up(game, found):
            warn(f"{game[0].place}: it adds up the games above it, so the row is left out.")
            continue
        above = {
            name: text
            for name, text in inherited[id(game[0])].items()
            if not any(entry[name] for entry in game) and not (one_a_row and name == "game")
        }
        found.append([replace(game[0], cells=game[0].cells | above), *game[1:]])
    return found


def _adds_up(game: list[Row], above: list[list[Row]]) -> bool:
    """Whether a row without a label has each column's total."""

    def scores_above(total: Row) -> list[int]:
        column = total["seat"] or total["player"]
        cells = (e["score"] for each in above for e in each if (e["seat"] or e["player"]) == column)
        return [as_points(text) or 0 for text in cells]

    return len(above) > 2 and all(0 != sum(scores_above(e)) == as_points(e["score"]) for e in game)


def _records(games: list[list[Row]]) -> list[Record]:
    entries = [entry for game in games for entry in game]
    if not any(e["seat"] for e in entries) and all(map(_is_named_by_seat, games)):
        games = [
            [replace(e, cells=e.cells | {"seat": e["player"]}) for e in game] for game in games
        ]
    first_seat = 0 if any(as_seat(e["seat"]) == 0 for game in games for e in game) else 1
    hours_first = quantities.begins_with_hours(entry["minutes"] for entry in entries)
    for entry in [e for e in entries if quantities.is_open_to_doubt(e["minutes"])][:1]:
        units = "hours and minutes" if hours_first else "minutes and seconds"
        warn(
            f"{entry.place}: times such as {shown(entry['minutes'])} are read as {units}, so this "
            f"game took {_minutes(entry, hours_first):g} minutes. If not, type plain minutes."
        )
    records = [_record(game, at, first_seat, hours_first) for at, game in enumerate(games, 1)]
    for record in [r for r in records if len(r.seats) > 2 and _may_be_spare(r.seats[-1])][:1]:
        warn(
            f"{record.place}: this game's last seat is taken for a player who scored 0. If nobody "
            "sat there, leave its cell empty."
        )
    return records


def _may_be_spare(seat: Seat) -> bool:
    """A formula that adds up empty cells gives 0."""
    return not (seat.score or seat.player or any(seat.points.values()))


def _is_named_by_seat(game: list[Row]) -> bool:
    return {as_seat(entry["player"]) for entry in game} == set(range(1, len(game) + 1))


def _record(game: list[Row], number: int, first_seat: int, hours_first: bool) -> Record:
    is_seated = any(entry["seat"] for entry in game)
    minutes = _only(game, "minutes", [_minutes(entry, hours_first) for entry in game])
    version = _only(game, "version", [version_of(entry["version"]) for entry in game])
    date = next((e["date"].removesuffix(" 00:00:00") for e in game if e["date"]), "")
    label = game[0]["game"].removesuffix(".0") or str(number)
    sources = dict.fromkeys(name for e in game for name in e.cells if name.startswith(POINTS))
    game = _in_seat_order(game, first_seat) if is_seated else _each_once(game)
    seats = [
        Seat(
            _points(entry, "score"),
            entry["player"],
            entry["group"],
            {s.removeprefix(POINTS): _points(entry, s) if entry[s] else 0 for s in sources},
            place=entry.place,
        )
        for entry in game
    ]
    is_seated = is_seated or len(seats) == 1
    return Record(game[0].place, label, seats, is_seated, date, version or "", minutes)


def version_of(label: object) -> str:
    """A version's label. A spreadsheet or pandas may have made 2 into 2.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", str(label).strip())


def _only(game: list[Row], name: str, values: list[T]) -> T | None:
    """What is said of a whole game, in one of its rows or in all."""
    given = [(entry, value) for entry, value in zip(game, values, strict=True) if value]
    for entry, value in given:
        if str(value).casefold() != str(given[0][1]).casefold():
            raise GemsimError(
                f"{entry.place}: the column {name!r} has {shown(entry[name])}, but another row of "
                f"this game has {shown(given[0][0][name])}. Give it once, for the whole game."
            )
    return given[0][1] if given else None


def _minutes(entry: Row, hours_first: bool) -> float | None:
    if not (text := entry["minutes"]):
        return None
    minutes = quantities.as_minutes(text, hours_first=hours_first)
    if minutes is None or not 0 < minutes <= LONGEST_GAME:
        raise GemsimError(
            f"{entry.place}: the minutes must be a length of time such as 45 or 1h 15, and at "
            f"most a day, not {shown(text)}. Leave the cell empty if the game was not timed."
        )
    return minutes


def _points(entry: Row, name: str) -> int:
    what = "score" if name == "score" else f"cell for {shown(name.removeprefix(POINTS))}"
    if not entry[name]:
        raise GemsimError(
            f"{entry.place}: a score is missing. Type it, or delete an unfinished game."
        )
    if (points := as_points(entry[name])) is None:
        raise GemsimError(
            f"{entry.place}: the {what} must be a plain whole number such as 31, not "
            f"{shown(entry[name])}."
        )
    return points


def _in_seat_order(game: list[Row], first_seat: int) -> list[Row]:
    seated: dict[int, Row] = {}
    for entry in game:
        if not entry["seat"]:
            raise GemsimError(
                f"{entry.place}: the seat is empty. Type it, or delete the row if it is a total."
            )
        if (seat := as_seat(entry["seat"])) is None:
            raise GemsimError(
                f"{entry.place}: the seat must be a place in the order of play, such as 1 or "
                f"'Player 1', not {shown(entry['seat'])}."
            )
        if seated.setdefault(seat, entry) is not entry:
            raise GemsimError(
                f"{entry.place}: this game already has a seat {seat}. Give each game a number of "
                "its own in the column 'game', and each of its players another seat."
            )
    for seat in range(first_seat, max(seated)):
        if seat not in seated:
            origin = ", and seats count from 0 elsewhere on the sheet" if seat == 0 else ""
            raise GemsimError(
                f"{game[0].place}: this game has a score for seat {max(seated)} but none for seat "
                f"{seat}{origin}. Type the missing score, or number the seats without a gap."
            )
    return [seated[seat] for seat in sorted(seated)]


def _each_once(game: list[Row]) -> list[Row]:
    names = [entry["player"].casefold() for entry in game]
    for at, entry in enumerate(game):
        if names[at] and names[at] in names[:at]:
            raise GemsimError(
                f"{entry.place}: this game already has a score for {shown(entry['player'])}. Give "
                "each game a number of its own in the column 'game'."
            )
        if not names[at] and any(names):
            raise GemsimError(
                f"{entry.place}: the player is empty. Type the name, or delete the row if it is a "
                "total."
            )
    return game
