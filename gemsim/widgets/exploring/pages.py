"""An answer as the explorer shows it, and as a saved notebook keeps it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.compare import readable_verdict
from gemsim.analysis.results import AS_TEXT, html_cautions
from gemsim.plots.images import as_image
from gemsim.stats.verdicts import Judgement
from gemsim.support.svg import escaped
from gemsim.widgets import side_panels
from gemsim.widgets.exploring import news
from gemsim.widgets.exploring.chart import picture, verdict_in_words
from gemsim.widgets.exploring.figures import rows_named
from gemsim.widgets.exploring.groups import Group, all_groups, shown_groups
from gemsim.widgets.exploring.questions import BASELINE, Answer

MOST_CHANGES = 4  # Above the finding. An export lists them all.


@dataclass(frozen=True)
class Page:
    """All that is shown of an answer. The widget and its exports draw on this alone.

    Attributes:
        findings: That of each variant, by its name.
        opening: The finding on the rules that the controls make.
        groups: The figures that the picture has.
    """

    answer: Answer
    findings: dict[str, Judgement]
    opening: str
    also: str
    groups: list[Group]
    picture: str
    table: pd.DataFrame
    code: str

    @classmethod
    def of(cls, answer: Answer) -> "Page":
        """Put an answer into words and pictures."""
        question, groups = answer.question, shown_groups(answer)
        findings = {side.name: news.finding(answer, side) for side in question.variants}
        present = question.present
        opening = findings[present.name].text if present else _of_baseline(answer)
        also = news.also_changed(answer, present) if present else ""
        drawn = picture(answer, groups)
        return cls(answer, findings, opening, also, groups, drawn, _table(answer), answer.code)

    def summary(self) -> str:
        """What was changed, what that does, and how far the games have come."""
        present, sample = self.answer.question.present, escaped(news.sample(self.answer))
        if self.answer.is_first_look:
            sample = f"<b>{sample}</b>"
        title = present.in_words(MOST_CHANGES) if present else "The baseline"
        if present and self.answer.question.variants[1:]:
            title = f"{present.name}. {title}"
        advice = "" if present else " Change a rule to see what it does."
        return (
            f"<p><b>{escaped(title)}</b></p><p class='gemsim-finding'>{escaped(self.opening)}</p>"
            f"<p><small>{sample}{advice}</small></p>"
        )

    def remarks(self) -> str:
        """Cautions, and news from outside the headline."""
        also = f"<p>{escaped(self.also)}</p>" if self.also else ""
        return html_cautions(news.cautions(self.answer)) + also

    def all_figures(self) -> str:
        """The table, and how its figures were made."""
        rows, title, width = [], None, len(self.table.columns)
        for group, *cells in self.table.itertuples(index=False):
            if group != title:
                rows.append(f"<tr><th colspan='{width - 1}'>{escaped(title := group)}</th></tr>")
            rows.append(side_panels.row(cells))
        head = side_panels.row(["", *self.table.columns[2:]], "th")
        return (
            f"<div class='gemsim-scroll'><table class='gemsim-words'>{head}{''.join(rows)}</table>"
            f"</div><small>{escaped(' '.join(news.notes(self.answer)))}</small>"
        )

    @cached_property
    def still(self) -> str:
        """The same for a reader without a kernel."""
        question = self.answer.question
        sides = question.sides if len(question.variants) > 1 or not question.present else ()
        names = "".join(f"<p>{side.name}: {escaped(side.in_words())}</p>" for side in sides)
        return f"{AS_TEXT}{self.summary()}{self.remarks()}{names}{as_image(self.picture)}</div>"


def _of_baseline(answer: Answer) -> str:
    everything, metric = answer.main.result, answer.question.metric
    if not metric:
        return str(everything.finding)
    is_defined = rows_named(everything.table, metric)
    return answer.result.finding if is_defined else "These games have no such figure."


def _table(answer: Answer) -> pd.DataFrame:
    """Every figure as text. Among several variants, each has a row of its own."""
    lines = [(group.title, line) for group in all_groups(answer) for line in group.lines]
    if not answer.compared:
        rows = [(title, line.name, line.with_interval(line.first)) for title, line in lines]
        return pd.DataFrame(rows, columns=["Group", "Figure", f"{BASELINE} (interval)"])
    table = pd.DataFrame(
        [
            (
                *(title, line.name, name),
                *words.before_and_after(row, scale=line.scale),
                readable_verdict(row, verdict_in_words(row)),
            )
            for title, line in lines
            for name, row in line.rows.items()
        ],
        columns=["Group", "Figure", "Of", BASELINE, "Variant", "Change (interval)", "Verdict"],
    )
    return table if len(answer.compared) > 1 else table.drop(columns="Of")
