"""What `diagnose` returns."""

import html
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis.results import AS_TEXT, Result, html_cautions, html_table
from gemsim.errors import GemsimError
from gemsim.stats.sample_sizes import rounded_up
from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.changes import Change
from gemsim.studies.diagnosis.examination import GROWTH, Examination
from gemsim.studies.diagnosis.findings import Finding
from gemsim.studies.diagnosis.limits import CHECKS, Limits
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, Reading
from gemsim.studies.diagnosis.topics import Topic, topics_of
from gemsim.studies.diagnosis.versions import Versions
from gemsim.support.numbers import PERCENT
from gemsim.support.text import capital, listed, number_word, plural, sentence, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = ["check", "players", "of", "grade", "estimate", "low", "high"]
FIX_COLUMNS = ["check", "players", "rules", "before", "after", "confirmed", "side_effects"]
MOST_UNCLEAR = 3  # Those that are spelled out.


class Diagnosis(Result):
    """Every check of a game at every player count, graded, with a fix for each problem.

    Attributes:
        table: Each figure's `check`, `players`, `of` and `grade`, the worst first. `estimate`,
            `low` and `high` are rates, to be set against `limit`. A component also has its
            `worth`, where that was needed, and `reason` says why a stronger bot left it unclear.
        fixes: For each problem, the `rules` to try, its figure `before` and `after`, whether that
            is `confirmed` on fresh deals, the `side_effects` on other checks, and the `advice`.
        limits: For each check, when it finds a problem.
        left_out: For each check that cannot apply, why not.
        runs: The main bot's games against itself, by player count.
    """

    def __init__(
        self,
        examinations: list[Examination],
        findings: list[Finding],
        limits: Limits,
        notes: Iterable[str],
    ) -> None:
        self._examinations, self._findings, self._limits = examinations, findings, limits
        self._game = examinations[0].job.ruleset.spec.name
        readings = (reading for each in examinations for reading in each.readings)
        self._readings = sorted(readings, key=lambda reading: reading.rank)
        self.runs = {each.job.players: each.self_play.run for each in examinations}
        made = {reading.check for reading in self._readings}
        reasons = {check: why for each in examinations for check, why in each.left_out.items()}
        self.left_out = {check: why for check, why in reasons.items() if check not in made}
        self.limits = {check: text for check, text in limits.in_words().items() if check in made}
        rows = [_fix_row(finding) for finding, _ in fixes_of(self)]
        self.fixes = pd.DataFrame(rows, columns=[*FIX_COLUMNS, "of", "advice"])
        table = pd.DataFrame(
            map(_row, self._readings), columns=[*COLUMNS, "limit", "worth", "reason"]
        )
        super().__init__(table, self._verdict(), notes, self.runs.values())

    def _verdict(self) -> str:
        problems, name = problems_of(self), capital(self._game)
        if not problems:
            doubts = len(doubts_of(self))
            if not doubts:
                return f"{name} passes every check."
            things = f"{number_word(doubts)} {plural('thing', doubts)}"
            return f"{name} has no clear problem, but {things} could not be settled."
        count = f"{number_word(len(problems))} {plural('problem', len(problems))}"
        joint = ". The worst:" if problems[1:] else ":"
        return f"{name} has {count}{joint} {problems[0].findings[0].headline}."

    def compare(self, other: "Diagnosis") -> Versions:
        """Set another version of the game beside this one.

        Args:
            other: The diagnosis of the newer version, made with the same limits.

        Returns:
            A result whose `table` says of each figure whether it got `better` or `worse`.

        Examples:
            >>> import gemsim
            >>> settings = {"players": 4, "games": 200, "fix": False, "progress": False}
            >>> old = gemsim.diagnose("gems", **settings)
            >>> new = gemsim.diagnose("gems", rules={"head_start": [0, 0, 0, 9]}, **settings)
            >>> old.compare(new).table.change[0]
            'worse'
        """
        if not isinstance(other, Diagnosis):
            raise GemsimError(f"A diagnosis is compared with another, not with {shown(other)}.")
        if other._limits != self._limits:
            raise GemsimError("These diagnoses have different limits. Give both the same.")
        if not self.runs.keys() & other.runs.keys():
            raise GemsimError("These diagnoses have no player count in common.")
        return Versions(self._readings, other._readings, (self, other))

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the worst figures, each against the stretch in which it would be fine.

        Args:
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> settings = {"players": 4, "games": 200, "fix": False, "progress": False}
            >>> ax = gemsim.diagnose("gems", **settings).plot()
        """
        from gemsim.studies.diagnosis.charts import worst_readings

        return worst_readings(self._readings, f"What is wrong with {self._game}?", ax)

    def _readable(self) -> pd.DataFrame:
        rows = [
            {
                "check": reading.check,
                "players": reading.players,
                "of": sentences.subject(reading),
                "grade": reading.grade,
                "figure": PERCENT.with_interval(*reading.figure[:3], goal=reading.allowed[:2]),
                "limit": f"{reading.allowed.nearest(reading.figure.estimate):.1%}",
            }
            for reading in self._readings
        ]
        return pd.DataFrame(rows)

    def _small_print(self) -> str:
        """The notes, and a tip that a report's reader could not use."""
        said = [*self.notes]
        if any(not topic.worst.doubt for topic in doubts_of(self)):
            more = rounded_up(GROWTH * max(each.job.games for each in self._examinations))
            said.append(f"For a closer look at what is unclear, use games={more}.")
        return " ".join(said)

    def __repr__(self) -> str:
        paragraphs = [self.finding, *self.cautions]
        for problem in problems_of(self):
            fix = f"\n{problem.remedy_label}: {problem.remedy}" if problem.remedy else ""
            paragraphs.append(f"Problem: {problem.title}. {problem.text}{fix}")
        paragraphs += [f"{label}: {text}" for label, text in the_rest(self).items()]
        lines = "\n\n".join([*paragraphs, self._small_print()]).split("\n")
        return "\n".join(textwrap.fill(line, 100) for line in lines)

    def _ipython_display_(self) -> None:
        from gemsim.widgets.fix_buttons import show

        show(self, {"text/plain": repr(self), "text/html": self._repr_html_()})

    def _repr_html_(self) -> str:
        text = html.escape
        parts = [f"<h3>{text(self.finding)}</h3>", html_cautions(self.cautions)]
        for problem in problems_of(self):
            fix = problem.remedy and f"<br><b>{problem.remedy_label}.</b> {text(problem.remedy)}"
            parts.append(
                "<p style='border-left:4px solid #d55e00;padding-left:10px'>"
                f"<b>{text(problem.title)}.</b> {text(problem.text)}{fix}</p>"
            )
        parts += [f"<p><b>{label}.</b> {text(said)}</p>" for label, said in the_rest(self).items()]
        if len(self.runs) > 1:
            parts.append(html_table(grid_of(self)))
        limits = "".join(
            f"<li><b>{name}</b>: {text(said)}</li>" for name, said in self.limits.items()
        )
        parts.append(
            f"<details><summary>What counts as a problem</summary><ul>{limits}</ul></details>"
        )
        parts.append(
            f"<details><summary>All figures</summary>{html_table(self._readable())}</details>"
        )
        parts.append(f"<p style='opacity:.75'>{text(self._small_print())}</p>")
        return f"{AS_TEXT}{''.join(parts)}</div>"


def _row(reading: Reading) -> tuple[Any, ...]:
    limit = reading.allowed.nearest(reading.figure.estimate)
    worth = (
        reading.worth.figure.estimate if reading.worth and reading.worth.figure else float("nan")
    )
    return (*reading.key, reading.grade, *reading.figure[:3], limit, worth, reading.doubt)


def _fix_row(finding: Finding) -> tuple[Any, ...]:
    fix = finding.fix
    assert fix is not None
    assert fix.change is not None
    check, players, of = fix.before.key
    figures = fix.before.figure.estimate, fix.after.figure.estimate if fix.after else float("nan")
    effects = list(dict.fromkeys(effect.check for effect in fix.side_effects))
    return check, players, fix.change.rules, *figures, fix.is_confirmed, effects, of, finding.remedy


def problems_of(diagnosis: Diagnosis) -> list[Topic]:
    """The worst first."""
    return [topic for topic in topics_of(diagnosis._findings) if topic.worst.grade == PROBLEM]


def doubts_of(diagnosis: Diagnosis) -> list[Topic]:
    """What is unclear, the worst first."""
    return [topic for topic in topics_of(diagnosis._findings) if topic.worst.grade != PROBLEM]


def fixes_of(diagnosis: Diagnosis) -> list[tuple[Finding, Change]]:
    """Each finding that has a change to try, in the order of the table `fixes`."""
    return [(each, each.fix.change) for each in diagnosis._findings if each.fix and each.fix.change]


def limits_of(diagnosis: Diagnosis) -> Limits:
    """Those in force."""
    return diagnosis._limits


def examinations_of(diagnosis: Diagnosis) -> list[Examination]:
    """One for each player count."""
    return diagnosis._examinations


def the_rest(diagnosis: Diagnosis) -> dict[str, str]:
    """Briefly, what is unclear, what is fine and what was not checked, each under its label."""
    unclear = doubts_of(diagnosis)
    if len(diagnosis.runs) == 1:
        unclear[1:] = [topic.without_players() for topic in unclear[1:]]
    said = [topic.text for topic in unclear[:MOST_UNCLEAR]]
    if more := [CHECKS[topic.worst.check].topic for topic in unclear[MOST_UNCLEAR:]]:
        said.append(f"There are also doubts about {listed([*dict.fromkeys(more)])}.")
    doubted = {reading.check for reading in diagnosis._readings if reading.grade != FINE}
    fine = [CHECKS[check].if_fine for check in diagnosis.limits if check not in doubted]
    reasons: dict[str, list[str]] = {}
    for check, why in diagnosis.left_out.items():
        reasons.setdefault(why, []).append(CHECKS[check].topic)
    left_out = [sentence(f"{listed(checks)}, because {why}") for why, checks in reasons.items()]
    texts = {
        "Unclear": " ".join(said),
        "Fine": sentence(listed(fine)) if fine else "",
        "Not checked": " ".join(left_out),
    }
    return {label: text for label, text in texts.items() if text}


def grid_of(diagnosis: Diagnosis) -> pd.DataFrame:
    """Each check's worst grade, with a column for each player count."""
    worst: dict[tuple[str, int], str] = {}
    for reading in diagnosis._readings:
        worst.setdefault((reading.check, reading.players), reading.grade)
    rows = [
        {"": capital(CHECKS[check].topic)}
        | {f"{n} {plural('player', n)}": worst.get((check, n), "") for n in diagnosis.runs}
        for check in diagnosis.limits
    ]
    return pd.DataFrame(rows)
