"""What a study returns."""

import html
import textwrap
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis.cautions import of_plans
from gemsim.analysis.metrics import Selection, cut_short, sample_metrics
from gemsim.analysis.results import AS_TEXT, Result, html_cautions, html_table
from gemsim.errors import GemsimError
from gemsim.stats.verdicts import Judgement
from gemsim.studies.plan import StudyPlan
from gemsim.studies.sections import Section, dissent
from gemsim.support.checks import one_of
from gemsim.support.text import as_percent, counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Study(Result):
    """A question answered in sections. `table` holds them all, with a column `section`.

    A study of your own game also says how well its main bot plays, in the sections `bot` and
    `learning`, which are not in `table`.

    Attributes:
        question: What was asked.
        findings: Each section's finding, by its name.
        tables: Each section's table.
        runs: Every run behind them, by a tuple that says what it is.
    """

    def __init__(
        self,
        question: str,
        plan: StudyPlan,
        sections: dict[str, Section],
        finding: str,
        asks: str,
        gist: Judgement,
    ) -> None:
        self.question, self.runs = question, plan.runs
        doubt = dissent(sections["strengths"].finding) if "strengths" in sections else ""
        self._asks = asks  # What `gist` answers with a yes or a no, to open a report.
        self._gist = gist._replace(text=gist.text + doubt)
        self._ruleset = plan.ruleset
        has_own, shown = bool(sections), sections or plan.strength.sections
        sections = sections | plan.strength.sections
        self._sections = {name: part for name, part in sections.items() if len(part.table)}
        self.findings = {name: section.finding for name, section in sections.items()}
        self.tables = {name: section.table for name, section in sections.items()}
        self._detail = f"{plan.game}; {as_percent(plan.level)} intervals"
        tables = {name: section.table for name, section in shown.items() if len(section.table)}
        table = pd.concat(tables, names=["section"]).reset_index(0).reset_index(drop=True)
        games = sum(map(len, plan.runs.values()))
        notes = [
            f"From {games:,} games, mainly of {plan.main}. Intervals are "
            f"{as_percent(plan.level)}, "
            "and those with a verdict hold together within their section."
        ]
        if has_own:
            notes += [
                f"The bot {bot} is slow in this game, so it gave no second opinion. Name it in "
                "bots to get one."
                for bot in plan.too_slow
            ]
        limited = sum(
            bool(cut_short(sample_metrics(run, Selection.of("outcome_rate"))))
            for run in plan.runs.values()
        )
        if limited:
            notes.append(f"In {counted(limited, 'run')}, some games reached the move limit.")
        super().__init__(table, finding, notes, plan.runs.values() if has_own else ())
        if not has_own:
            self.cautions += of_plans(plan.runs.values())
        self.cautions += plan.strength.warnings

    def plot(self, section: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw one section.

        Args:
            section: One of the names in `tables`. By default the first is drawn.
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> study = gemsim.studies.seat_advantage("gems", players=2, games=200, progress=False)
            >>> ax = study.plot("turns")
        """
        from gemsim.studies.charts import section_chart

        name = one_of("section", section or next(iter(self._sections)), self.findings)
        if name not in self._sections:
            raise GemsimError(f"The section {name} has nothing to draw. {self.findings[name]}")
        section_drawn = self._sections[name]
        return (section_drawn.chart or section_chart)(section_drawn, self._detail, ax)

    def _readable(self) -> pd.DataFrame:
        return next(iter(self._sections.values())).readable()

    def __repr__(self) -> str:
        paragraphs = [self.question, self.finding, *self.cautions]
        paragraphs += [f"[{name}] {s.question} {s.finding}" for name, s in self._sections.items()]
        return "\n\n".join(textwrap.fill(text, 100) for text in [*paragraphs, " ".join(self.notes)])

    def _repr_html_(self) -> str:
        from gemsim.plots.images import as_html

        parts = [f"<h3>{html.escape(self.question)}</h3><p><b>{html.escape(self.finding)}</b></p>"]
        parts.append(html_cautions(self.cautions))
        for name, section in self._sections.items():
            parts.append(
                f"<hr>{as_html(partial(self.plot, name), section.question)}"
                f"<p>{html.escape(section.finding)}</p><details><summary>tables[{name!r}]</summary>"
                f"{html_table(section.readable())}</details>"
            )
        notes = f"<p style='opacity:.75'>{html.escape(' '.join(self.notes))}</p>"
        return f"{AS_TEXT}{''.join(parts)}{notes}</div>"


def sections_of(study: Study) -> dict[str, Section]:
    """A study's sections that have figures, by name."""
    return study._sections


def gist_of(study: Study) -> dict[str, Judgement]:
    """The question with which a study opens a report, and its answer."""
    return {study._asks: study._gist}


def rules_of(study: Study) -> dict[str, Any]:
    """The rules that were studied."""
    return study._ruleset.options.to_dict()
