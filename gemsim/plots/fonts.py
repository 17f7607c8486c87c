"""Letters that matplotlib's own font lacks, taken from any installed font that has them."""

from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text


@cache
def _family_with(letter: str) -> str | None:
    """None if the usual font has the letter, or if no font does."""
    if font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_char_index(ord(letter)):
        return None
    for font in sorted(
        font_manager.fontManager.ttflist, key=lambda f: ("Sans" not in f.name, f.name)
    ):
        try:
            has_it = font_manager.get_font(font.fname).get_char_index(ord(letter))
        except (OSError, RuntimeError):  # The font has gone, or is one that matplotlib cannot read.
            continue
        if has_it and not font.name.startswith("Last Resort"):
            return font.name
    return None


def fit_fonts(ax: Axes) -> None:
    """Give each text of a chart the fonts that its letters need."""
    for text in ax.findobj(Text):
        letters = sorted(letter for letter in set(text.get_text()) if not letter.isascii())
        if more := [*filter(None, dict.fromkeys(map(_family_with, letters)))]:
            text.set_fontfamily([*text.get_fontfamily(), *more])
