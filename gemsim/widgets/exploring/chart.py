"""Groups of figures as one picture of before and after, for the page, the notebook and reports."""

from collections.abc import Sequence
from typing import Any

from gemsim.analysis.words import is_percentage
from gemsim.plots.style import BLUE, GREEN, GRID, INK, MUTED, VERDICT_COLOURS, with_minus_signs
from gemsim.runs.run import store_of
from gemsim.support.svg import Canvas, text_width
from gemsim.widgets.exploring.groups import COURSE, Group, Line
from gemsim.widgets.exploring.questions import BASELINE, Answer

WIDTH, ROW, SIZE = 600, 20, 12.5
NAMES, BARS, COLUMN = 170, 180, 70  # Widths.
LEAST_SHARE = 0.05  # What a full bar stands for at least, so that 0.0% has none to speak of.
PAPER = "#ffffff"
_MARKS = {"higher": "▲", "lower": "▼", "negligible": "=", "undecided": "?"}


def verdict_in_words(row: Any) -> str:
    """A row's verdict. One that differs says in which direction."""
    if row.verdict != "differs":
        return str(row.verdict)
    return "higher" if row.b > row.a else "lower"


class _Chart:
    def __init__(self, answer: Answer) -> None:
        self._canvas, self._y = Canvas(), ROW / 2
        self._names = list(answer.compared)
        store = store_of(answer.runs["baseline"])
        players = answer.question.baseline.job.players
        self._fair = 1 / players if store.has_even_shares else None
        self._has_fair_line = False
        self._is_wide = len(self._names) > 1
        left = NAMES if self._is_wide else NAMES + BARS
        step = (WIDTH - NAMES) / (len(self._names) + 1) if self._is_wide else COLUMN
        self._columns = [left + step * (at + 1) - 16 for at in range(len(self._names) + 1)]
        if not self._names:
            self._columns = [WIDTH - 4]

    def _text(self, x: float, text: str, colour: str = INK, **look: Any) -> None:
        self._canvas.text(x, self._y, text, look.pop("size", SIZE), colour, **look)

    def _heads(self) -> None:
        colours = [MUTED, *[BLUE] * len(self._names)]
        for x, name, colour in zip(self._columns, [BASELINE, *self._names], colours, strict=True):
            self._text(x, name, colour, anchor="end", bold=True, size=11.5, fit=COLUMN + 6)

    def group(self, group: Group) -> None:
        room = self._columns[0] - COLUMN + 12
        is_long = text_width(group.title, SIZE) > room
        self._text(0, group.title, bold=True, fit=WIDTH if is_long else room)
        if is_long:
            self._y += ROW - 4
        self._heads()
        self._canvas.rect(0, self._y + ROW / 2 - 1, WIDTH, 1, MUTED)
        reaches = [_reach(line) for line in group.lines]
        for line, own in zip(group.lines, reaches, strict=True):
            self._y += ROW
            with self._canvas.group(title="\n".join(self._tips(line))):
                self._canvas.rect(0, self._y + ROW / 2 - 0.5, WIDTH, 0.5, GRID)
                self._text(0, line.name, fit=NAMES - 8)
                self._values(line)
                # Figures in different units can only be drawn against their own baselines.
                if not self._is_wide and (self._names or group.title != COURSE):
                    ends = own if group.title == COURSE else [e for r in reaches for e in r]
                    self._bars(line, min(ends), max(ends))
        if group.hidden:
            self._y += ROW
            self._text(0, f"and {group.hidden:,} more under All figures", MUTED)
        self._y += ROW + 6

    def _tips(self, line: Line) -> list[str]:
        return [f"{name or BASELINE}: {line.with_interval(row)}" for name, row in line.rows.items()]

    def _values(self, line: Line) -> None:
        first = line.number(line.baseline) if self._names else line.with_interval(line.first)
        self._text(self._columns[0], with_minus_signs(first), anchor="end")
        for x, name in zip(self._columns[1:], self._names, strict=True):
            if (row := line.rows.get(name)) is None:
                self._text(x, "–", MUTED, anchor="end")
                continue
            is_clear, colour = row.verdict == "differs", VERDICT_COLOURS[row.verdict]
            self._text(x, with_minus_signs(line.number(row.b)), anchor="end", bold=is_clear)
            word = verdict_in_words(row)
            mark = _MARKS[word]
            if self._is_wide:
                self._text(x + 4, mark, colour, bold=True, size=11)
            else:
                self._text(x + 20, f"{mark} {word}", colour, bold=is_clear)

    def _bars(self, line: Line, low: float, high: float) -> None:
        def x(value: float) -> float:
            return NAMES + BARS * (value - low) / (high - low or 1)

        def bar(top: float, height: float, value: float, colour: str, **look: Any) -> None:
            left, right = sorted((x(0), x(value)))
            self._canvas.rect(left, self._y + top, right - left, height, colour, **look)

        row, start = line.first, 0.0
        if self._names:
            bar(-7, 5, row.a, MUTED, opacity=0.6)
            start = row.a
        bar(-1 if self._names else -3.5, 7, start + row.estimate, BLUE)
        left, right = x(max(low, start + row.low)), x(start + row.high)
        self._canvas.rect(left, self._y + (1.75 if self._names else -0.75), right - left, 1.5, INK)
        if line.key.metric == "win_share" and self._fair and low < self._fair < high:
            self._has_fair_line = True
            self._canvas.rect(x(self._fair), self._y - ROW / 2, 1, ROW, GREEN)

    def key(self) -> None:
        if self._is_wide:
            key = ["Against the baseline: ▲ higher, ▼ lower, = negligible, ? undecided."]
        else:
            key = ["The thin line on a bar shows how far chance could move it."]
            key[0] += " The upright line is fair." if self._has_fair_line else ""
        if self._names:
            key.append(
                "A negligible change is too small to matter. An undecided one may be chance."
            )
        for text in key:
            self._text(0, text, MUTED, size=11)
            self._y += ROW - 5

    def svg(self) -> str:
        paper = Canvas()
        paper.rect(-4, 0, WIDTH + 8, self._y + 4, PAPER)
        with paper.group(4, 2, scale=(WIDTH - 8) / WIDTH):
            paper.embed(self._canvas)
        return paper.svg(WIDTH, self._y + 4, "The figures before and after")


def _reach(line: Line) -> list[float]:
    """The values that a line's bars must have room for."""
    row, least = line.first, LEAST_SHARE if is_percentage(line.key.metric) else 0
    if not hasattr(row, "a"):
        return [0, least, row.low, row.high]
    return [0, least, row.a, row.b, row.a + row.high, *([row.a + row.low] if row.b < 0 else [])]


def picture(answer: Answer, groups: Sequence[Group], *, with_key: bool = True) -> str:
    """Each figure in the baseline and in each variant, with its verdict."""
    chart = _Chart(answer)
    for group in groups:
        chart.group(group)
    if with_key:
        chart.key()
    return chart.svg()
