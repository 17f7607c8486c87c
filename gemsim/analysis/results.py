"""The shape that every analysis returns."""

import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.cautions import cautions
from gemsim.runs.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_ROWS = 60  # In a display. The table has them all.

# Opens a block in which Jupyter does not take `$` for mathematics.
AS_TEXT = "<div class='tex2jax_ignore mathjax_ignore' style='max-width:52em'>"


class Result(ABC):
    """The answer that an analysis gives. In a notebook it shows its finding and its chart.

    Attributes:
        table: The figures, as a pandas table with one row for each.
        finding: What the figures say, in a sentence or two.
        cautions: Reasons why the bot, and not the game, may have made the figures.
        notes: How the figures were made, and what limits them.
    """

    _call = ""  # The Python that made it, where an analysis keeps it.

    def __init__(
        self, table: pd.DataFrame, finding: str, notes: Iterable[str], runs: Iterable[Run] = ()
    ) -> None:
        self.table = table
        self.finding = finding
        self.cautions = cautions(runs)
        self.notes = list(dict.fromkeys(notes))

    @property
    def summary(self) -> str:
        """The finding, the cautions and the notes, as one paragraph."""
        return " ".join([self.finding, *self.cautions, *self.notes])

    @abstractmethod
    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the main figures.

        Args:
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
            >>> gemsim.measure(run).plot().get_title("left")
            'Who wins most?'
        """

    @abstractmethod
    def _readable(self) -> pd.DataFrame:
        """The table as text for people."""

    def __repr__(self) -> str:
        table = self._readable().to_string(index=False, max_rows=MOST_ROWS)
        paragraphs = self.finding, " ".join(self.cautions), " ".join(self.notes)
        return "\n\n".join([*(textwrap.fill(text, 100) for text in paragraphs if text), table])

    def _repr_html_(self) -> str:
        from gemsim.plots.images import as_html

        notes = f"<p style='opacity:.75'>{html.escape(' '.join(self.notes))}</p>"
        answer, stop, rest = html.escape(self.finding).partition(". ")
        return (
            f"{AS_TEXT}<p><b>{answer}{stop}</b>{rest}</p>{html_cautions(self.cautions)}"
            f"{as_html(self.plot, self.finding)}<details><summary>All figures</summary>"
            f"{html_table(self._readable())}</details>{notes}</div>"
        )


def readable(result: Result) -> pd.DataFrame:
    """A result's table as text for people."""
    return result._readable()


def call_of(result: Result) -> str:
    """The Python that made a result, if its analysis kept it."""
    return result._call


def keep_call(result: Result, code: str) -> None:
    """Keep the Python that made a result, for a report to show."""
    result._call = code


def html_cautions(texts: Iterable[str]) -> str:
    """Cautions, marked so that they are read with the finding."""
    style = "border-left:4px solid #d97706;padding-left:8px"
    return "".join(f"<p style='{style}'>{html.escape(text)}</p>" for text in texts)


def html_table(table: pd.DataFrame) -> str:
    """A table of text, escaped."""
    return table.to_html(index=False, border=0, max_rows=MOST_ROWS)


def rows_of(table: pd.DataFrame) -> list[Any]:
    """A table's rows, with their columns as attributes."""
    return list(table.itertuples(index=False))


def readable_estimates(table: pd.DataFrame) -> pd.DataFrame:
    """A table of estimates as text."""
    rows = [
        (
            words.label(row.metric),
            "" if row.by == "game" else words.subject(row.by, row.of),
            words.figure(row),
        )
        for row in rows_of(table)
    ]
    return pd.DataFrame(rows, columns=["metric", "of", "estimate (interval)"])
