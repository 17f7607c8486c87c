"""Plain words for counts, lists and values."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def shown(value: object, limit: int = 80) -> str:
    """`value` as it appears in a message, cut short if it is long."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # Python refuses to print huge or very deep values.
        text = f"<a huge {type(value).__name__}>"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def did_you_mean(name: object, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    if not isinstance(name, str):
        return ""
    spellings = {option.casefold(): option for option in known}
    close = get_close_matches(name.strip().casefold()[:200], spellings, n=1, cutoff=cutoff)
    return f" Did you mean {spellings[close[0]]!r}?" if close else ""


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def plural(noun: str, count: int) -> str:
    """A noun in the form that goes with that count."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Such as "1 figure" or "2,000 games"."""
    return f"{count:,} {plural(noun, count)}"


def with_players(counts: Iterable[int]) -> str:
    """Such as "with three and four players"."""
    counts = sorted(counts)
    return f"with {listed([*map(number_word, counts)])} {plural('player', counts[-1])}"


def number_word(count: int) -> str:
    """A small number as a word."""
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else f"{count:,}"


def uncapitalised(text: str) -> str:
    """A sentence's text, for the middle of another."""
    return text[0].lower() + text[1:]


def sentence(clause: str, opening: str = "") -> str:
    """A clause as a sentence, after any opening such as "with four players".

    It gets a capital unless it begins with a name that a user chose.
    """
    text = f"{opening}, {clause}" if opening else clause
    first = text.partition(" ")[0]
    return (text if first.endswith("'s") else capital(text)) + "."


def as_percent(level: float) -> str:
    """A confidence level."""
    return f"{level * 100:g}%"


def capital(text: str) -> str:
    """`text` with a capital first letter."""
    return text[:1].upper() + text[1:]


def counts_in_words(counts: range, noun: str) -> str:
    """Such as "1 player" or "2 to 4 players"."""
    last = counted(counts[-1], noun)
    return f"{counts[0]} to {last}" if len(counts) > 1 else last
