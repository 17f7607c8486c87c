"""Two diagnoses side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from gemsim.analysis.results import Result
from gemsim.studies.diagnosis import sentences
from gemsim.studies.diagnosis.readings import FINE, PROBLEM, Reading, figure_of
from gemsim.support.text import listed, number_word, sentence, with_players

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gemsim.studies.diagnosis.result import Diagnosis

WORSE, BETTER, SAME = CHANGES = ("worse", "better", "same")
MOST_SAID = 3
NOTE = (
    "A figure is better or worse if it has clearly moved, and is not fine in both versions. "
    "All else is the same, as far as these games show."
)

Pair = tuple[Reading | None, Reading | None]


def _change(old: Reading | None, new: Reading | None) -> str:
    if old is None or new is None:  # A component or a way to score that only one version has.
        alone = old or new
        assert alone is not None
        return SAME if alone.grade != PROBLEM else WORSE if old is None else BETTER
    if {old.grade, new.grade} == {PROBLEM, FINE}:
        return WORSE if new.grade == PROBLEM else BETTER
    if not new.is_apart_from(old) or old.grade == new.grade == FINE:
        return SAME
    return WORSE if new.excess > old.excess else BETTER


def _clause(old: Reading | None, new: Reading | None, *, names_players: bool) -> str:
    either = new or old
    assert either is not None
    opening = with_players([either.players]) if names_players else ""
    if old is None or new is None:
        text = sentence(sentences.statement(either), opening)
        return f"{text} {'That is new.' if new else 'The new version no longer has it.'}"
    way = "rose" if new.figure.estimate > old.figure.estimate else "fell"
    moved = f"{sentences.measure(new)} {way} from {figure_of(old)} to {figure_of(new)}"
    return sentence(moved, opening)


class Versions(Result):
    """What got better from one version of a game to the next, and what got worse.

    Attributes:
        table: Each figure's `check`, `players` and `of`, its `change`, and its estimate and grade
            `before` and `after`. What got worse comes first.
        findings: What got `better` and what got `worse`, in words.
        diagnoses: The old one and the new one.
    """

    def __init__(
        self,
        old: Sequence[Reading],
        new: Sequence[Reading],
        diagnoses: "tuple[Diagnosis, Diagnosis]",
    ) -> None:
        self.diagnoses, self.findings = diagnoses, dict[str, str]()
        runs = [run for each in reversed(diagnoses) for run in each.runs.values()]
        before, after = ({reading.key: reading for reading in each} for each in (old, new))
        counts = {key[1] for key in before} & {key[1] for key in after}
        pairs = {
            key: (before.get(key), after.get(key)) for key in after | before if key[1] in counts
        }
        changes = {key: _change(*pair) for key, pair in pairs.items()}
        is_fine = {key: all(r.grade == FINE for r in pair if r) for key, pair in pairs.items()}
        keys = sorted(pairs, key=lambda key: (CHANGES.index(changes[key]), is_fine[key]))
        self._pairs = [pairs[key] for key in keys]
        rows = [
            (
                *key,
                changes[key],
                *(r.figure.estimate if r else float("nan") for r in pairs[key]),
                *(r.grade if r else None for r in pairs[key]),
            )
            for key in keys
        ]
        columns = [
            "check",
            "players",
            "of",
            "change",
            "before",
            "after",
            "grade_before",
            "grade_after",
        ]
        said = []
        for change in (BETTER, WORSE):
            moved = [pairs[key] for key in keys if changes[key] == change]
            texts = [_clause(*pair, names_players=len(counts) > 1) for pair in moved[:MOST_SAID]]
            if more := len(moved) - len(texts):
                texts.append(f"The table has {number_word(more)} more.")
            text = self.findings[change] = " ".join(texts) or f"Nothing is clearly {change}."
            said.append(f"{change.capitalize()}: {text}" if texts else text)
        left = [
            sentences.headline(r) for r in new if r.grade == PROBLEM and changes.get(r.key) == SAME
        ]
        if left:
            said.append(f"As before, {sentences.some_of(list(dict.fromkeys(left)))}.")
        bots = list(dict.fromkeys(run.settings["bots"][0] for run in runs))
        notes = [NOTE, *[f"The bots differ: {listed(bots)}."] * (len(bots) > 1)]
        super().__init__(pd.DataFrame(rows, columns=columns), " ".join(said), notes, runs)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the figures that changed, and then the worst of the rest, in both versions.

        Args:
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> settings = {"players": 4, "games": 200, "fix": False, "progress": False}
            >>> old = gemsim.diagnose("gems", **settings)
            >>> ax = old.compare(gemsim.diagnose("gems", rules={"colours": 7}, **settings)).plot()
        """
        from gemsim.studies.diagnosis.charts import before_and_after

        return before_and_after([(old, new) for old, new in self._pairs if old and new], ax)

    def _readable(self) -> pd.DataFrame:
        rows = [
            {
                "figure": sentences.measure(either),
                "players": either.players,
                "before": f"{figure_of(old)}, {old.grade}" if old else "",
                "after": f"{figure_of(new)}, {new.grade}" if new else "",
                "change": _change(old, new),
            }
            for old, new in self._pairs
            if (either := new or old) and any(r.grade != FINE for r in (old, new) if r)
        ]
        return pd.DataFrame(rows, columns=["figure", "players", "before", "after", "change"])
