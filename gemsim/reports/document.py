"""A report's contents, apart from any format."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd

from gemsim.stats.verdicts import Judgement

AS_BOTS_PLAY = "It all describes the game as bots play it."
LEGEND = (
    "Brackets hold the range in which a true figure probably lies. In a table, differs means more "
    "than chance, negligible means too small to matter, and undecided means that more games are "
    "needed. Unless a note says otherwise, ranges are 95% intervals, and too small to matter is "
    "within one percentage point, or 1% of an amount. " + AS_BOTS_PLAY
)
EARLIER_REPORT = "from an earlier report"  # What a new one may replace.
_ANSWERS = {"differs": "yes", "negligible": "hardly", "undecided": "unclear"}


@dataclass(frozen=True)
class Text:
    """A paragraph. `kind` is `text`, `note`, `heading` or `code`."""

    text: str
    kind: str = "text"


@dataclass(frozen=True)
class Items:
    """A list."""

    kind: ClassVar[str] = "items"
    items: list[str]


@dataclass(frozen=True)
class Figure:
    """A chart or a board, drawn only if the format has pictures."""

    kind: ClassVar[str] = "figure"
    draw: Callable[[], str]
    caption: str = ""
    is_chart: bool = False
    draw_narrow: Callable[[], str] | None = None

    @cached_property
    def svg(self) -> str:
        """The picture."""
        return self.draw()

    @cached_property
    def narrow_svg(self) -> str:
        """The picture for a phone, if it has one."""
        return self.draw_narrow() if self.draw_narrow else ""


@dataclass(frozen=True)
class Table:
    """Figures, as `data` for a spreadsheet and as `text` for a reader.

    A table that is `charted` only repeats a chart, so a page keeps it folded away.
    """

    kind: ClassVar[str] = "table"
    name: str
    data: pd.DataFrame
    text: pd.DataFrame
    charted: bool = False

    @property
    def head(self) -> list[str]:
        """The columns' names."""
        return [str(name) for name in self.text.columns]

    @property
    def rows(self) -> list[list[str]]:
        """The cells, with nothing where a value is missing."""
        return [["" if pd.isna(c) else str(c) for c in row] for row in self.text.to_numpy(object)]


Block = Text | Items | Figure | Table


@dataclass(frozen=True)
class Chapter:
    """A part of a report. A page opens one that `is_folded` only when it is asked to."""

    title: str
    blocks: list[Block]
    is_folded: bool = False


@dataclass(frozen=True)
class Card:
    """A `problem` with its fix, or what got `better` or `worse`."""

    tone: str
    title: str
    text: str
    fix: str = ""
    fix_label: str = "Fix"


@dataclass(frozen=True)
class Front:
    """A first page that stands alone. `rest` has a few short paragraphs, each under its label."""

    picture: Figure | None
    verdict: str
    cards: list[Card]
    rest: dict[str, str]
    grid: Table | None

    def paragraphs(self) -> list[tuple[str, str]]:
        """The words below the verdict, each paragraph after its opening words."""
        cards = [
            (f"{card.title}.", card.text + (card.fix and f" {card.fix_label}: {card.fix}"))
            for card in self.cards
        ]
        return [*cards, *self.labelled()]

    def labelled(self) -> list[tuple[str, str]]:
        """`rest`, with each label as a sentence."""
        return [(f"{name}{'' if name.endswith('?') else '.'}", t) for name, t in self.rest.items()]


@dataclass
class Document:
    """A whole report. `findings` answers a few questions, and opens it if it has no `front`."""

    title: str
    subtitle: str
    findings: dict[str, Judgement]
    chapters: list[Chapter]
    code: str
    notes: list[str]
    cautions: list[str]
    front: Front | None = None

    @property
    def legend(self) -> str:
        """How to read the findings, and what limits them."""
        return " ".join([*self.notes, AS_BOTS_PLAY if self.front else LEGEND])

    def badges(self) -> list[str]:
        """The short answer to each finding's question."""
        return [found.answer or _ANSWERS[found.verdict] for found in self.findings.values()]

    def findings_table(self) -> pd.DataFrame:
        """The findings, one to a row."""
        rows = [(question, found.text, found.verdict) for question, found in self.findings.items()]
        return pd.DataFrame(rows, columns=["question", "finding", "verdict"])

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by its name, with the findings first and all the prose last."""
        found, prose = {"findings": self.findings_table()}, list[tuple[Any, ...]]()
        prose += [("Title", self.title), ("Title", self.subtitle), ("Title", self.legend)]
        prose += [("Caution", text) for text in self.cautions]
        if self.front is not None:
            said = [self.front.verdict, *map(" ".join, self.front.paragraphs())]
            prose += [("Verdict", text) for text in said]
            found |= {grid.name: grid.data for grid in [self.front.grid] if grid}
        for chapter in self.chapters:
            for block in chapter.blocks:
                if isinstance(block, Table):
                    found[block.name] = block.data
                elif not isinstance(block, Figure):
                    texts = block.items if isinstance(block, Items) else [block.text]
                    prose += [(chapter.title, text) for text in texts]
        return found | {"text": pd.DataFrame(prose, columns=["chapter", "text"])}
