"""The one look of all charts. It is set on each axes, so a user's own settings stay untouched."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from gemsim.errors import GemsimError
from gemsim.plots.fonts import fit_fonts
from gemsim.support.numbers import NumberFormat
from gemsim.support.svg import printable
from gemsim.support.text import capital, shown

INK, MUTED, GRID = "#22272e", "#6b7280", "#e5e7eb"
# Okabe and Ito's colours, which stay apart for colour-blind readers. Markers differ too.
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#000000",
    "#8c6d31",
    "#7f7f7f",
)
MARKERS = "os^DvP*X<"
BLUE, RED, GREEN = COLOURS[:3]
VERDICT_COLOURS = {
    "differs": RED,
    "negligible": GREEN,
    "missed": RED,
    "met": GREEN,
    "undecided": MUTED,
}
WIDTH, HEIGHT = 7.2, 4.0
NARROW = 3.5  # The width of a chart beside a board.

_off_screen: ContextVar[bool] = ContextVar("off_screen", default=False)


class Axis(NamedTuple):
    """What runs along an axis, and how its numbers are written."""

    label: str = ""
    format: NumberFormat | None = None

    @classmethod
    def of(cls, measure: str, written: NumberFormat) -> "Axis":
        """The axis for a measure, which names the unit where the numbers cannot show it."""
        unit = " (percentage points)" if written.is_in_points else ""
        return cls(capital(measure) + unit, written)


class Labels(NamedTuple):
    """A chart's question, its line of small print, and its axes."""

    title: str
    detail: str
    x: Axis
    y: Axis = Axis()


def literal(text: object) -> str:
    """Text that matplotlib shows as typed, and does not read as mathematics."""
    return printable(text).replace("$", r"\$")


def with_minus_signs(figures: str) -> str:
    """Sentences have hyphens, so that any console prints them. A chart has the sign."""
    return re.sub(r"(?<!\w)-(?=\d)", "−", figures)


def series(at: int) -> dict[str, Any]:
    """The colour and marker of the nth line."""
    return {"color": COLOURS[at % len(COLOURS)], "marker": MARKERS[at % len(MARKERS)]}


def ink_on(fill: Sequence[float]) -> str:
    """The colour of text that can be read on a fill of red, green and blue."""
    return "white" if 0.3 * fill[0] + 0.6 * fill[1] + 0.1 * fill[2] < 0.5 else INK


def axes(
    ax: Axes | None, *, width: float = WIDTH, height: float = HEIGHT, grid: str | None = "y"
) -> Axes:
    """`ax`, or the axes of a new figure, in the house style."""
    if ax is None:
        options: dict[str, Any] = {
            "figsize": (width, height),
            "layout": "constrained",
            "facecolor": "white",
        }
        if _off_screen.get():
            ax = Figure(**options).add_subplot()
        else:
            import matplotlib.pyplot as plt

            ax = plt.figure(**options).add_subplot()
    elif not isinstance(ax, Axes):
        raise GemsimError(f"ax must be matplotlib axes, not {shown(ax)}.")
    ax.set_facecolor("white")
    ax.set_axisbelow(True)
    for side, spine in ax.spines.items():
        spine.set(visible=grid is not None and side == "bottom", color=MUTED)
    ax.tick_params(colors=MUTED, labelcolor=INK, length=0, labelsize=9.5, pad=5)
    ax.grid(False)
    if grid is not None:
        ax.grid(True, axis=grid, color=GRID)  # type: ignore[arg-type]
    return ax


def name(ax: Axes, labels: Labels) -> None:
    """Write a chart's labels. This comes last, since it fits them to all that is drawn."""
    position = ax.get_position()
    columns = max(30, int(11 * position.width * ax.figure.bbox.width / ax.figure.dpi))
    small = textwrap.fill(labels.detail, int(columns * 1.3))
    pad = 9 + 11 * len(small.splitlines())
    ax.set_title(
        literal(textwrap.fill(labels.title, columns)),
        loc="left",
        color=INK,
        size=11.5,
        weight="bold",
        pad=pad,
    )
    ax.annotate(
        literal(small),
        (0, 1),
        (0, 6),
        "axes fraction",
        "offset points",
        color=MUTED,
        size=8.5,
        va="bottom",
    )
    name_axis(ax.xaxis, labels.x)
    name_axis(ax.yaxis, labels.y)
    fit_fonts(ax)


def name_axis(drawn: Any, axis: Axis) -> None:
    """Label an axis, and show its numbers as they read in prose."""
    drawn.set_label_text(literal(axis.label), color=INK, size=10)
    if (written := axis.format) is None:
        return

    def tick(value: float, _at: object) -> str:
        sign = "+" if written.is_change and value > 1e-12 else ""
        return with_minus_signs(f"{sign}{round(value * written.factor, 8):z,.10g}{written.suffix}")

    drawn.set_major_formatter(FuncFormatter(tick))


def colour_bar(ax: Axes, scale: Any, key: Axis, *, shrink: float = 1) -> None:
    """A bar beside the chart that says what its colours mean."""
    bar: Any = ax.figure.colorbar(scale, ax=ax, shrink=shrink)
    bar.outline.set_visible(False)
    name_axis(bar.ax.yaxis, key)


def name_columns(ax: Axes, names: Sequence[Any]) -> None:
    """Name the places along the x axis, at a slant if they would collide."""
    texts = [literal(name) for name in names]
    slant: dict[str, Any] = {}
    if len(texts) * max(map(len, texts)) > 60:
        slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(texts)), texts, **slant)


def reference(ax: Axes, value: float, *, vertical: bool = False) -> Any:
    """A dashed line at a fair or unchanged value."""
    draw = ax.axvline if vertical else ax.axhline
    return draw(value, color=INK, linewidth=1, linestyle=(0, (4, 3)), zorder=2.5)


def legend(ax: Axes, entries: Sequence[tuple[Any, str]], *, below: bool = False) -> None:
    """A legend beside or below the chart, where it hides nothing."""
    handles, labels = zip(*entries, strict=True)
    box = ax.legend(
        handles,
        ["-"] * len(labels),
        loc="upper left",
        bbox_to_anchor=(0, -0.24) if below else (1, 1),
        frameon=False,
        fontsize=9,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):  # Or "_mine" would be dropped.
        text.set(text=literal(label), color=INK)


@contextmanager
def off_screen() -> Iterator[None]:
    """Within this, new figures are unknown to pyplot, so a notebook does not show them again."""
    token = _off_screen.set(True)
    try:
        yield
    finally:
        _off_screen.reset(token)
