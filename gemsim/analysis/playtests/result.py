"""What `playtests` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from gemsim.analysis.own_metrics import MetricFunction
from gemsim.analysis.parts import Array
from gemsim.analysis.playtests.pace import Pace
from gemsim.analysis.playtests.sentences import FITTED, TESTERS, amount, misfit, name_of
from gemsim.analysis.results import Result, rows_of
from gemsim.bots.casual import Casual
from gemsim.errors import GemsimError, warn
from gemsim.stats.fitting import Fit
from gemsim.support.checks import one_of
from gemsim.support.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Likeness:
    """What was fitted to the testers.

    Attributes:
        scores: Every score of the testers, and of each bot in their seats.
    """

    everyone: Fit
    groups: Mapping[str, Fit]
    skills: pd.DataFrame
    pace: Pace | None
    scores: Mapping[str, Array]


class Playtests(Result):
    """Real games beside simulated ones, as `playtests` returns them.

    Attributes:
        table: One row for each figure (`metric` and `of`) and `bot`, which is the game's default
            bot or the `fitted` one. `people` is the testers' figure, from so many `games`. The
            bot's is `estimate`, and in as few games it falls between `low` and `high`. An
            `undecided` verdict comes with the `games_needed`.
        skills: The fitted skill of each `group`, as `estimate`, `low` and `high`. Its `basis` is
            the scores or the moves, and `fits` is false where no skill does.
        games: The games as they were read, with a row for each player. Seats count from 0.
        game: The game's name.
    """

    def __init__(
        self,
        game: str,
        games: pd.DataFrame,
        table: pd.DataFrame,
        likeness: Likeness,
        finding: str,
        notes: list[str],
    ) -> None:
        super().__init__(table, finding, notes)
        self.game, self.games, self.skills = game, games, likeness.skills
        self._likeness = likeness

    @property
    def bot(self) -> Casual:
        """A bot that scores as the testers do. If none does, it is the nearest, with a warning."""
        return _bot(self._likeness.everyone, None)

    @property
    def bots(self) -> dict[str, Casual]:
        """Such a bot for each group, by the group's name."""
        return {group: _bot(fit, group) for group, fit in self._likeness.groups.items()}

    @property
    def minutes(self) -> MetricFunction:
        """The metric `minutes`, at the pace of the timed games."""
        if self._likeness.pace is None:
            raise GemsimError(
                "None of these games was timed. Add a column 'minutes' to the sheet, or give the "
                "seconds for a move to gemsim.minutes."
            )
        return self._likeness.pace.metric

    def plot(self, chart: str = "figures", *, ax: "Axes | None" = None) -> "Axes":
        """Draw the testers beside the bots.

        Args:
            chart: `"figures"` for the table, `"scores"` for the spread of scores, or `"skills"`.
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim, pandas as pd
            >>> sheet = pd.DataFrame({"Player 1": [31, 24, 29], "Player 2": [22, 30, 27]})
            >>> tests = gemsim.playtests(sheet, "gems", games=60, progress=False)
            >>> tests.plot("skills").get_title("left")
            'How well do your testers play?'
        """
        from gemsim.analysis.playtests import charts

        about = f"{self.game}, {counted(self.table.games.max(), 'playtest')}"
        if one_of("chart", chart, ["figures", "scores", "skills"]) == "scores":
            return charts.scores(self._likeness.scores, about, ax)
        if chart == "skills":
            return charts.skills(self.skills, about, ax)
        return charts.figures(self.table, about, ax)

    def _readable(self) -> pd.DataFrame:
        lines: dict[str, dict[str, str]] = {}
        for row in rows_of(self.table):
            name, bot = name_of(row), f"{row.bot} bot"
            line = lines.setdefault(name, {"figure": name, TESTERS: amount(row, row.people)})
            usual, low, high = (amount(row, end) for end in (row.estimate, row.low, row.high))
            line[bot] = (
                f"{usual} ({low} to {high}){', differs' if row.verdict == 'differs' else ''}"
            )
            if row.bot == FITTED:
                needed = "" if pd.isna(row.games_needed) else f"{row.games_needed:,}"
                line["games needed"] = needed
        return pd.DataFrame(lines.values()).fillna("")


def _bot(fit: Fit, group: str | None) -> Casual:
    if doubt := misfit(fit, group):
        warn(f"{doubt} What this bot finds may not hold for these people.")
    return Casual(skill=fit.estimate, name=group or TESTERS)
