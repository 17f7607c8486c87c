"""Points, seats and durations, as people type them."""

import re
from collections.abc import Iterable

from gemsim.support.sheets.cells import as_count, words_of

LONGEST_HOURS = 5  # A column with 6:30 in it holds minutes and seconds.

_NOTHING = {"", "x", "n a", "na", "none"}
_ORDINALS = words_of("first second third fourth fifth sixth seventh eighth")
_POINTS = re.compile(r"([-+]?) ?([\d.,'’ e+]+?) ?(?:points?|pts?|vps?)?\.?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'’ ]\d{3})+")
_SEAT = re.compile(r"(?:seat|player|p)? ?#?(\d)(?:st|nd|rd|th|\.|[.,]0+)?(?: seat| player)?")
_CLOCK = re.compile(r"(?:(\d) days?,? )?(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?")
_NUMBER = r"(\d{1,4}(?:[.,](?:\d{1,2}|\d{4,}))?)"
_SPAN = re.compile(
    rf"(?:{_NUMBER} ?(?:hours?|hrs?|h))? ?(?:{_NUMBER} ?(?:minutes?|mins?|m|')?(?![\d.,]| ?s))?"
    rf" ?(?:{_NUMBER} ?(?:seconds?|secs?|s))?\.?"
)


def _folded(text: str) -> str:
    return re.sub("[−–]", "-", " ".join(text.casefold().split()))


def is_blank(text: str) -> bool:
    """Whether a cell only says that it has no value, as a dash, a ditto mark or "n/a" does."""
    return " ".join(words_of(text)) in _NOTHING


def as_points(text: str) -> int | None:
    """The whole number in a cell such as "31", "−3", "31,0" or "1,250 pts", or else None."""
    if not (found := _POINTS.fullmatch(_folded(text))):
        return None
    sign, digits = found.groups()
    # 31.000 may have three decimals. No score is 1.250, since every score is whole.
    if _THOUSANDS.fullmatch(digits) and not re.fullmatch(r"\d+[.,]000", digits):
        digits = re.sub(r"\D", "", digits)
    count = as_count(digits)
    return -count if count and sign == "-" else count


def as_seat(text: str) -> int | None:
    """The number in a cell such as "2", "2nd", "second", "P2" or "Player 2", or else None."""
    if (text := _folded(text)) in _ORDINALS:
        return _ORDINALS.index(text) + 1
    return int(found[1]) if (found := _SEAT.fullmatch(text)) else None


def _clock(text: str) -> tuple[int, int, int] | None:
    """The three parts of a time. Excel makes 45:30 into one day, 21 hours and 30 minutes."""
    if not (found := _CLOCK.fullmatch(_folded(text))):
        return None
    days, first, second, third = (int(part or 0) for part in found.groups())
    return 24 * days + first, second, third


def is_open_to_doubt(text: str) -> bool:
    """Whether a time such as 1:15 could be in hours or in minutes. Excel adds :00 to either."""
    return (parts := _clock(text)) is not None and parts[2] == 0


def begins_with_hours(column: Iterable[str]) -> bool:
    """Whether a column's times such as 1:15 are hours and minutes, and not minutes and seconds."""
    return all(parts[0] <= LONGEST_HOURS for parts in map(_clock, column) if parts)


def as_minutes(text: str, *, hours_first: bool) -> float | None:
    """The minutes in a cell such as "45", "42,5 min", "1h 15" or "1:15", or else None."""
    text = re.sub(r"^(?:~|≈|about|approx\.?|ca?\.?) ?", "", _folded(text))
    if parts := _clock(text.removesuffix("h").strip()):
        minutes = 60 * parts[0] + parts[1] + parts[2] / 60
        return minutes if hours_first else minutes / 60
    if not (found := _SPAN.fullmatch(text)) or not any(found.groups()):
        return None
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in found.groups())
    return 60 * hours + minutes + seconds / 60
