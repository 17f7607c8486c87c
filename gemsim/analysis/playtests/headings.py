"""What the columns of a score sheet hold, by their headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gemsim.errors import GemsimError
from gemsim.support.sheets.cells import words_of
from gemsim.support.sheets.quantities import as_points
from gemsim.support.text import shown

POINTS = "points_"  # Begins the field of a source, as in a run's `seats` table.
OF_A_GAME = ("game", "date", "version", "minutes")

_FIELDS = {
    "game": "game, game id, game no, game nr, game number, playtest, test, match",
    "date": "date, day, date played",
    "version": "version, rules, rules version, rule version, variant",
    "minutes": "minutes, min, mins, time, duration, playtime, play time, playing time, game time",
    "seat": "seat, seat no, seat number, turn order, player order, order",
    "player": "player, name, player name, tester, playtester, who",
    "group": "group, age group, player group",
    "score": "score, scores, final score, total score, total, points, total points, pts, vp",
}
_FIELD_OF = {heading: name for name, known in _FIELDS.items() for heading in known.split(", ")}
PARTS_OF_A_GAME = {"round", "hand", "turn"}
_ENDS = {"end", "end time", "finish", "stop"}
_NO_NAMES = PARTS_OF_A_GAME | set(
    words_of(
        "note notes comment comments winner won players rounds turns moves rating fun length "
        "margin average mean sum place location session start end hours id no nr unnamed index"
    )
)
_SEAT = re.compile(r"(?:(.+) )??(?:(player|seat|p) ?)?(\d)(?:st|nd|rd|th)?(?: (.+))?")


class Column(NamedTuple):
    """A field such as `score`, and in a sheet with a row for each game, whose it is."""

    field: str
    seat: int | str | None = None  # A number, or a player's name.


@dataclass
class Layout:
    """Where each column is.

    Attributes:
        seats: In a sheet with a row for each game, the seats that have a column for their score.
        unread: The headings of the other columns.
    """

    places: dict[Column, int] = field(default_factory=dict)
    seats: list[int | str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def field_of(heading: str, sources: Iterable[str]) -> str | None:
    """The field that a heading names. A source has its own name, or that with "points"."""
    words = " ".join(words_of(heading))
    if (bare := re.sub(r"(?: in)? min(?:ute)?s?$", "", words)) != words:
        words = "minutes" if bare in ("time", "duration", "length", "play time") else words
    if words in _FIELD_OF:
        return _FIELD_OF[words]
    for source in sources:
        name = " ".join(words_of(source))
        if words in (name, f"{name}s", f"points {name}", f"{name} points"):
            return POINTS + source
    if heading.casefold().startswith(POINTS):  # Such points may be too rare to be known yet.
        return POINTS + heading[len(POINTS) :]
    return "game" if heading == "#" else None


def _column(heading: str, sources: Sequence[str]) -> Column | None:
    """A heading such as "Player 1" gets no field, since it may have names or scores below it."""
    if name := field_of(heading, sources):
        return Column(name)
    if not (found := _SEAT.fullmatch(" ".join(words_of(heading)))):
        return None
    rest = " ".join(filter(None, [found[1], found[4]]))
    name = "" if rest in ("", "seat", "player") else field_of(rest, sources)
    return None if name is None or name in OF_A_GAME else Column(name, int(found[3]))


def has_games_across(line: Sequence[str]) -> bool:
    """Whether a header is that of a score pad, with a column for each game."""
    return sum(bool(re.fullmatch(r"(?i)game ?#?\d+", cell)) for cell in line) > 1


def merit(line: Sequence[str], sources: Sequence[str]) -> float:
    """How much a line looks like the header, and not like a title or a row of scores."""
    cells = [cell for cell in line if cell]
    columns = [_column(cell, sources) for cell in cells if not cell.endswith(":")]
    known = sum(column is not None and bool(column.field) for column in columns)
    numbers = [number for cell in cells if (number := as_points(cell)) is not None]
    are_seats = numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
    if (numbers and not known) or (len(numbers) > known and not are_seats):
        return 0
    known = known or int(sum(column is not None for column in columns) > 1)
    known += has_games_across(line)
    return known and known + len(cells) / (1 + len(cells))


def layout_of(place: str, headings: Sequence[str], sources: Sequence[str]) -> Layout:
    """Tell a row for each player from a row for each game, and find the columns."""
    columns = {at: found for at, text in enumerate(headings) if (found := _column(text, sources))}
    others = (" ".join(words_of(text)) for at, text in enumerate(headings) if at not in columns)
    if not _ENDS.isdisjoint(others):  # Beside an end, a start is a time of day and not points.
        columns = {at: c for at, c in columns.items() if words_of(headings[at]) != ["start"]}
    counts = Counter(columns.values())
    has_player_rows = counts[Column("score")] and not counts.keys().isdisjoint(
        [Column("seat"), Column("player")]
    )
    if has_player_rows:
        columns = {at: column for at, column in columns.items() if column.seat is None}
    elif any(column.seat is not None for column in counts):
        columns = _by_seat(columns)
    elif names := _names(headings, columns):
        columns = {at: column for at, column in columns.items() if column.field != "score"} | names
    layout = Layout()
    # Beside a column that is named "score", one named "total" or "points" is something else.
    for at in sorted(columns, key=lambda at: headings[at].casefold() != columns[at].field):
        first = layout.places.setdefault(columns[at], at)
        is_plainer = headings[first].casefold() == columns[at].field != headings[at].casefold()
        if first != at and not is_plainer:
            remedy = "Rename or delete one."
            if counts[Column("player")] > 1:
                remedy = "For a row for each game, head them Player 1, Score, Player 2, Score."
            raise GemsimError(
                f"{place}: the columns {shown(headings[first])} and {shown(headings[at])} both "
                f"seem to give the {columns[at].field}. {remedy}"
            )
    scores = [column.seat for column in columns.values() if column.field == "score"]
    if not scores:
        raise no_table(place)
    layout.seats = [seat for seat in dict.fromkeys(scores) if seat is not None]
    read = set(layout.places.values())
    layout.unread = [text for at, text in enumerate(headings) if text and at not in read]
    return layout


def no_table(place: str) -> GemsimError:
    """The error for a sheet in which no column has scores."""
    return GemsimError(
        f"{place}: there is no header for scores. Name the columns game, seat and score for a row "
        "for each player, or game, Player 1, Player 2 and so on for a row for each game. "
        "gemsim.score_sheet writes a blank sheet."
    )


def _by_seat(columns: dict[int, Column]) -> dict[int, Column]:
    """In "Player 1, Score, Player 2, Score", a heading that repeats is the last seat's."""
    counts, seat, found = Counter(columns.values()), None, {}
    for at, column in columns.items():
        seat = seat if column.seat is None else column.seat
        if column.seat is None and counts[column] > 1:
            found[at] = Column(column.field, seat)
        elif column != Column("score"):  # That would add up the seats.
            found[at] = column
    return {
        at: Column(name or ("player" if Column("score", of) in found.values() else "score"), of)
        for at, (name, of) in found.items()
    }


def _names(headings: Sequence[str], columns: dict[int, Column]) -> dict[int, Column]:
    """The columns that are named after players, in a sheet that has none for a score."""
    scores = [headings[at] for at, column in columns.items() if column.field == "score"]
    has_player_rows = any(column.field in ("player", "seat") for column in columns.values())
    if has_player_rows or any(text.casefold() != "total" for text in scores):
        return {}
    names = {
        at: Column("score", text)
        for at, text in enumerate(headings)
        if at not in columns and words_of(text) and _NO_NAMES.isdisjoint(words_of(text))
    }
    return names if len(names) > len(scores) else {}
