"""Laying a finished chart out again, so that its text can be read on a phone."""

import re
import textwrap
from typing import Any

from matplotlib.axes import Axes

from gemsim.plots import style

WIDTH = 4.1  # In inches. A phone then shows 9-point text at about 11 pixels.
TITLE_COLUMNS, DETAIL_COLUMNS, NAME_COLUMNS, NOTE_COLUMNS = 40, 62, 18, 15


def _refilled(text: str, columns: int) -> str:
    return textwrap.fill(" ".join(text.split()), columns, break_long_words=False)


def narrowed(ax: Axes) -> Axes:
    """The same chart, with its heading across the whole width and its rows' words on two lines."""
    figure: Any = ax.figure
    title = _refilled(ax.get_title("left"), TITLE_COLUMNS)
    ax.set_title("", loc="left")
    figure.suptitle(title, x=0.02, ha="left", color=style.INK, size=11.5, weight="bold")
    lines, rows = 1, len(ax.get_yticks())
    texts: list[Any] = list(ax.texts)
    for text in texts:
        if getattr(text, "xy", None) == (0, 1):  # The small print.
            detail = _refilled(text.get_text(), DETAIL_COLUMNS)
            figure.supxlabel(detail, x=0.02, ha="left", color=style.MUTED, size=8.5)
            text.remove()
        elif getattr(text, "xycoords", None) == ("axes fraction", "data"):  # A row's note.
            text.set_text(_refilled(re.sub(r" \(.*\)", "", text.get_text()), NOTE_COLUMNS))
            lines = max(lines, len(text.get_text().splitlines()))
    if ax.yaxis_inverted():  # It has a named row for each figure.
        names = [
            "\n".join(_refilled(line, NAME_COLUMNS) for line in label.get_text().splitlines())
            for label in ax.get_yticklabels()
        ]
        ax.set_yticks(ax.get_yticks(), names)
        lines = max(lines, *(len(name.splitlines()) for name in names))
        ax.locator_params(axis="x", nbins=3)
        ax.xaxis.set_label_text(_refilled(ax.get_xlabel(), 30))
    if legend := ax.get_legend():
        legend.set_bbox_to_anchor((0, -0.2))
    more = rows * max(0, 0.17 * lines - 0.26) + (0.9 if legend else 0.3)
    figure.set_size_inches(WIDTH, figure.get_figheight() + more)
    return ax
