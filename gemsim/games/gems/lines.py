"""Cards as sets of gems, where a gem is a colour in one line.

`a & b` is what two cards share, and `a & b & c` is not empty for a match. A joker is every gem of
its line, its own included, so only jokers share the joker's gem.
"""

from gemsim.compiled.sets import just
from gemsim.games.gems.deck import MAX_COLOURS

GEMS = 2 * MAX_COLOURS  # The colours of the top line, then those of the bottom line.
TOP_LINE = just(MAX_COLOURS) - 1
BOTTOM_LINE = TOP_LINE << MAX_COLOURS


def gems_of(top: int, bottom: int, joker: int) -> int:
    """The set of a card with these colours."""
    upper = TOP_LINE if top == joker else just(top)
    lower = TOP_LINE if bottom == joker else just(bottom)
    return upper | lower << MAX_COLOURS


def colours_of(gems: int) -> int:
    """The colours that these gems have."""
    return (gems | gems >> MAX_COLOURS) & TOP_LINE


def in_both_lines(gems: int) -> int:
    """All gems that have the colour of one of these."""
    colours = colours_of(gems)
    return colours | colours << MAX_COLOURS


def as_printed(gems: int, jokers: int) -> int:
    """A set in which a joker is only its own gem. `jokers` are that gem in both lines."""
    kept = jokers
    if not gems & jokers & TOP_LINE:
        kept |= TOP_LINE
    if not gems & jokers & BOTTOM_LINE:
        kept |= BOTTOM_LINE
    return gems & kept


def match_colours(shared: int, jokers: int) -> int:
    """The gems in whose colours a match is made. Three jokers match in none."""
    return as_printed(shared, jokers) & ~jokers
