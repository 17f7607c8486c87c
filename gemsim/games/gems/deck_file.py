"""Reading a designer's deck from a table with the columns top, bottom and, optionally, count."""

import re
from pathlib import Path

from gemsim.errors import GemsimError, shown, warn
from gemsim.games.gems.deck import MAX_CARDS, Card, colour_name
from gemsim.sheets import Row, read_table

# Three digits after the mark could be thousands, so "2.000" and "2,000" are refused.
_COUNT = re.compile(r"\+?(\d{1,9})(?:[.,](?:0{0,2}|0{4,}))?(?:[eE]\+?0+)?")
_LIKE_COUNT = {"counts", "copies", "quantity", "qty", "amount", "number", "n"}


def read_deck(path: Path) -> list[Card]:
    """The cards in a CSV or XLSX file."""
    columns, rows = read_table(path, required=("top", "bottom"), optional=("count",))
    if "count" not in columns and (similar := sorted(_LIKE_COUNT & set(columns))):
        raise GemsimError(
            f"{path} has a column {similar[0]!r} and none named 'count'. Rename it to 'count' if "
            "it gives the copies of each card, or to something else if it does not."
        )
    for name, cells in columns.items() if "count" not in columns else ():
        is_numeric = len(cells) == len(rows) > 1 and all(map(_COUNT.fullmatch, cells))
        if is_numeric and not _numbers_the_rows(cells):
            warn(
                f"{path} has no column 'count', so each row is one card. If the numbers under "
                f"{name!r} are the copies of each card, rename that column to 'count'."
            )
    cards: list[Card] = []
    for row in rows:
        try:
            card = colour_name(row.cells["top"]), colour_name(row.cells["bottom"])
            copies = _count(row)
            if len(cards) + copies > MAX_CARDS:
                raise GemsimError(f"the deck passes the limit of {MAX_CARDS} cards")
        except GemsimError as error:
            raise GemsimError(f"{path}, row {row.number}: {error}.") from None
        cards += [card] * copies
    if not cards:
        raise GemsimError(f"{path} lists no cards.")
    return cards


def _numbers_the_rows(cells: list[str]) -> bool:
    return len(cells) > 3 and set(cells) == {str(at) for at in range(1, len(cells) + 1)}


def _count(row: Row) -> int:
    text = row.cells.get("count", "1")
    if not text:
        raise GemsimError("the count is empty; write 1 for one card, or 0 to leave it out")
    if not (match := _COUNT.fullmatch(text)):
        raise GemsimError(f"the count must be a plain whole number such as 2, not {shown(text)}")
    return int(match[1])
