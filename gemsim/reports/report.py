"""`report`: findings, charts and tables in a file."""

import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gemsim.analysis.compare import Comparison
from gemsim.analysis.measure import Measurement
from gemsim.analysis.metrics import Selection
from gemsim.analysis.own_metrics import MetricsLike
from gemsim.analysis.playtests.gathering import Source
from gemsim.analysis.playtests.result import Playtests
from gemsim.analysis.ranking import Ranking
from gemsim.analysis.recipes import lasting
from gemsim.analysis.results import AS_TEXT, html_cautions
from gemsim.analysis.review import Review
from gemsim.analysis.stakes import Stakes
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, spec_of
from gemsim.errors import GemsimError
from gemsim.experiments.sweep_result import Sweep
from gemsim.experiments.tournament import Tournament
from gemsim.play.view import BotsLike
from gemsim.reports import diagnoses, move_values, subjects
from gemsim.reports.document import Document
from gemsim.reports.playtests import add_playtests, of_playtests, read_for
from gemsim.reports.saving import TABLE_NAMES, checked_path, save
from gemsim.reports.survey import Survey, of_game
from gemsim.runs.run import Run
from gemsim.studies.diagnosis.result import Diagnosis
from gemsim.studies.diagnosis.versions import Versions
from gemsim.studies.study import Study
from gemsim.support.checks import flag
from gemsim.support.files import PathLike
from gemsim.support.svg import escaped, printable
from gemsim.support.text import shown

Subject = (
    GameLike
    | Diagnosis
    | Versions
    | Run
    | Measurement
    | Comparison
    | Sweep
    | Tournament
    | Study
    | Ranking
    | Review
    | Stakes
    | Playtests
)

MAX_TITLE = 200

_SUBJECTS: dict[type, Callable[[Any, str | None], Document]] = {
    Diagnosis: diagnoses.of_diagnosis,
    Versions: diagnoses.of_versions,
    Run: subjects.of_run,
    Measurement: subjects.of_measurement,
    Comparison: subjects.of_comparison,
    Sweep: subjects.of_sweep,
    Tournament: subjects.of_tournament,
    Study: subjects.of_study,
    Ranking: move_values.of_ranking,
    Review: move_values.of_review,
    Stakes: move_values.of_stakes,
    Playtests: of_playtests,
}


class Report:
    """A report, which can be saved in any format without playing its games again.

    Attributes:
        path: Where it was last saved, or None.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self.path: Path | None = None

    @property
    def findings(self) -> pd.DataFrame:
        """Each `question`, `finding` and `verdict`. Of a check, `differs` means a problem."""
        return self._document.findings_table()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the name of its sheet or CSV file."""
        return self._document.tables()

    @property
    def code(self) -> str:
        """The Python that makes this report again."""
        return self._document.code

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the report to a file. If that fails, the file is left as it was.

        Args:
            path: A name that ends in `.html`, `.pdf` or `.xlsx`, or a folder for CSV files.
            overwrite: Replace a file at `path` even if it is not an earlier report.

        Returns:
            The path that was written.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
            >>> gemsim.report(run).save("balance.xlsx").name
            'balance.xlsx'
        """
        self.path = save(self._document, path, overwrite=flag("overwrite", overwrite))
        return self.path

    def _opening(self) -> list[tuple[str, str, str]]:
        table = self.findings
        return list(zip(table.question, self._document.badges(), table.finding, strict=True))

    def _where(self) -> str:
        if self.path is None:
            return "Its save method writes the whole report to a file."
        return f"The whole report is in {self.path.name}."

    def __repr__(self) -> str:
        lines = [f"{question} [{badge}] {text}" for question, badge, text in self._opening()]
        if front := self._document.front:
            lines = [front.verdict, *map(" ".join, front.paragraphs())]
        return "\n\n".join(
            textwrap.fill(text, 100)
            for text in (self._document.title, *self._document.cautions, *lines)
        )

    def _repr_html_(self) -> str:
        findings = "".join(
            f"<p><b>{escaped(question)}</b> <i>({badge})</i><br>{escaped(text)}</p>"
            for question, badge, text in self._opening()
        )
        if front := self._document.front:
            findings = "".join(
                f"<p><b>{escaped(opening)}</b> {escaped(text)}</p>"
                for opening, text in [(front.verdict, ""), *front.paragraphs()]
            )
        cautions = html_cautions(self._document.cautions)
        where = f"<p style='opacity:.75'>{escaped(self._where())}</p>"
        return f"{AS_TEXT}<h3>{escaped(self._document.title)}</h3>{cautions}{findings}{where}</div>"


def report(
    subject: Subject,
    path: PathLike | None = None,
    *,
    title: str | None = None,
    metrics: MetricsLike = None,
    playtests: Playtests | Source | Sequence[Source] | None = None,
    limits: Mapping[str, Any] | None = None,
    bots: BotsLike | None = None,
    players: int | None = None,
    games: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    quick: bool = False,
    n_jobs: int | None = -1,
    progress: bool = True,
    overwrite: bool = False,
) -> Report:
    """Write a balance report. That of a game opens with its problems and their fixes.

    Games are played only when the subject is a game's name. Any other subject is already played,
    so it takes no `limits`, `bots`, `players`, `games`, `seed`, `preset`, `rules` or `quick`.

    Args:
        subject: A game's name or class for its full report, or a diagnosis, two diagnoses
            compared, a run, a measurement, a comparison, a sweep, a tournament, a study, a ranking
            of moves or a review.
        path: A name that ends in `.html`, `.pdf` or `.xlsx`, or a folder for CSV files. Without
            one, nothing is written.
        title: A title in place of the usual one.
        metrics: Names and functions of your own, as for `measure`, which get a chapter in the
            report on a game or a run. Any other subject shows the metrics that it was made with.
        playtests: What `playtests` returned or reads, for a chapter on your testers' games.
        limits: Your own limits for some checks, as for `diagnose`.
        bots: The main bot, which plays against itself, then those that check its findings.
        players: The number of seats. By default every count is diagnosed, and the chapters after
            the diagnosis are about the smallest.
        games: How many games the main run has, and the most for one check of the diagnosis.
        seed: Decides the deals and the bots' luck.
        preset: A named set of the game's options.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        quick: Play fewer games, so that more stays unclear.
        n_jobs: How many workers play the games. -1 is one for each core.
        progress: Show a progress bar.
        overwrite: Replace a file at `path` even if it is not an earlier report.

    Returns:
        The `Report`, which has the `findings` and `tables`, and can `save` itself in other formats.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=20, progress=False)
        >>> report = gemsim.report(run, "balance.xlsx")
        >>> list(report.findings.question)
        ['Does a seat have an edge?', 'Does an early lead matter?']
    """
    overwrite = flag("overwrite", overwrite)
    if isinstance(subject, type):
        subject = spec_of(subject).name
    tables = TABLE_NAMES["game"] if isinstance(subject, str) else ()
    file = None if path is None else checked_path(path, tables, overwrite=overwrite)
    if title is not None and (
        not isinstance(title, str) or not 0 < len(title.strip()) <= MAX_TITLE
    ):
        raise GemsimError(f"title must be text of 1 to {MAX_TITLE} characters, not {shown(title)}.")
    quick = flag("quick", quick)
    survey = Survey(lasting(bots), players, games, seed, preset, rules, quick, lasting(limits))
    selection = None if metrics is None else Selection.of(lasting(metrics))
    played = {
        "preset": preset,
        "rules": rules,
        "seed": seed,
        "n_jobs": n_jobs,
        "progress": progress,
    }
    tests = read_for(subject, playtests, played)
    build = next((build for kind, build in _SUBJECTS.items() if isinstance(subject, kind)), None)
    if build is not None:
        for name, value in survey._asdict().items():
            if value is not None and value not in (0, "default"):
                raise GemsimError(f"These games are already played, so they take no {name}.")
        if isinstance(subject, Run):
            document = subjects.of_run(subject, title, selection)
        elif selection is None:
            document = build(subject, title)
        else:
            raise GemsimError("Only the report on a game or a run takes metrics.")
    elif isinstance(subject, str) and not os.path.isfile(os.path.join(subject, "run.json")):
        document = of_game(
            subject, survey, title, metrics=selection, n_jobs=n_jobs, progress=progress
        )
    else:
        is_path = isinstance(subject, str | os.PathLike)
        hint = " Open a run's folder with gemsim.load." if is_path else ""
        raise GemsimError(
            "report takes a game's name, a run, a comparison, a sweep, a tournament, a study, a "
            f"diagnosis, a ranking of moves or a review, not {shown(subject)}.{hint}"
        )
    if tests is not None:
        add_playtests(document, tests)
    if title is not None:
        document.subtitle = f"{document.title}. {document.subtitle}"
        document.title = printable(title)
    made = Report(document)
    if file is not None:
        made.save(file, overwrite=overwrite)
    return made
