"""What the explorer's controls ask, and the answer after each stage of the work."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gemsim.analysis import recipes
from gemsim.analysis.compare import Comparison, compare
from gemsim.analysis.measure import Measurement, measure
from gemsim.analysis.metrics import Selection
from gemsim.analysis.results import Result
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.widgets.exploring.figures import LEVEL, Figures, rows_named

OVERVIEW = ""  # In place of a headline.
BASELINE, VARIANT = "Baseline", "Variant"
HIGHEST_LEVEL = 0.9999


@dataclass(frozen=True)
class Side:
    """The baseline or a variant.

    Attributes:
        changes: In plain words, how a variant differs from the baseline, or that from the default.
        is_repriced: Whether a variant has other point values.
        doubts: What reading its files warned of.
        has_head_start: Whether a variant gives other points at the start.
    """

    name: str
    job: Job
    changes: tuple[str, ...]
    is_repriced: bool = False
    doubts: tuple[str, ...] = ()
    has_head_start: bool = False

    @property
    def variable(self) -> str:
        """Its name in code."""
        return self.name.lower().replace(" ", "_")

    @property
    def in_a_sentence(self) -> str:
        """Such as "the baseline" or "Variant 2"."""
        return f"the {self.name.lower()}" if self.name in (BASELINE, VARIANT) else self.name

    def in_words(self, most: int | None = None) -> str:
        """Its changes, or the first few of them."""
        rest = self.changes[most:] if most else ()
        return "; ".join([*self.changes[:most], *([f"and {len(rest):,} more"] if rest else [])])


@dataclass(frozen=True)
class Question:
    """What the controls ask.

    Attributes:
        variants: The pinned ones, and the present one.
        present: The one that the controls make, unless they make the baseline.
        metric: The headline.
    """

    baseline: Side
    variants: tuple[Side, ...]
    present: Side | None
    metric: str

    @property
    def sides(self) -> tuple[Side, ...]:
        """The runs to play."""
        return self.baseline, *self.variants


@dataclass(frozen=True)
class Answer:
    """The figures after one stage.

    Attributes:
        compared: Each variant against the baseline, by its name.
        measured: The baseline alone, if there is no present variant.
    """

    question: Question
    compared: dict[str, Figures[Comparison]]
    measured: Figures[Measurement] | None

    @property
    def main(self) -> Figures[Any]:
        """The figures of the rules that the controls make."""
        if self.question.present is None:
            assert self.measured is not None
            return self.measured
        return self.compared[self.question.present.name]

    @property
    def runs(self) -> dict[str, Run]:
        """The games of each side, by its name in code. The present one is always `variant`."""
        result, present = self.main.result, self.question.present
        runs = {"baseline": result.a if present else result.run}
        for side in self.question.variants:
            runs["variant" if side is present else side.variable] = self.compared[
                side.name
            ].result.b
        return runs

    @property
    def games(self) -> int:
        """In each run."""
        return len(self.runs["baseline"])

    @property
    def is_first_look(self) -> bool:
        """Whether more games are to come."""
        return self.games < self.question.baseline.job.games

    def _headline(self) -> tuple[Selection, str, float]:
        """The headline's rows, and the level that they have among all, as code and as a number."""
        figures = self.main
        usual = "win_share.seat" if self.question.baseline.job.players > 1 else "score.game"
        is_mixed = len(set(self.question.baseline.job.lineup.seats)) > 1
        name = self.question.metric or ("win_share.bot" if is_mixed else usual)
        selection, table = figures.narrowed(name), figures.result.table
        rows = len(rows_named(table, name))
        level = 1 - (1 - LEVEL) * rows / len(table)
        if not rows or level > HIGHEST_LEVEL:
            return selection, str(HIGHEST_LEVEL), HIGHEST_LEVEL
        return selection, f"1 - {1 - LEVEL:g} * {rows} / {len(table)}", level

    @cached_property
    def result(self) -> Result:
        """The headline alone, with the intervals that it has among all the figures."""
        runs, (selection, _, level) = self.runs, self._headline()
        if self.question.present is None:
            return measure(runs["baseline"], metrics=selection)  # type: ignore[arg-type]
        return compare(runs["baseline"], runs["variant"], metrics=selection, level=level)  # type: ignore[arg-type]

    @property
    def code(self) -> str:
        """The Python that gives these figures."""
        runs, present, call = self.runs, self.question.present, recipes.call
        lines = [f"{name} = {recipes.run_code(run)}" for name, run in runs.items()]
        baseline, (headline, level, _) = recipes.Name("baseline"), self._headline()
        for side in self.question.variants:
            name = "variant" if side is present else side.variable
            result = "everything" if side is present else f"everything_of_{name}"
            metrics = self.compared[side.name].selection
            lines.append(
                f"{result} = {call('compare', baseline, recipes.Name(name), metrics=metrics)}"
            )
        if present is None:
            lines.append(f"everything = {call('measure', baseline, metrics=self.main.selection)}")
            last = call("measure", baseline, metrics=headline)
        else:
            lines.append("# The headline, with the intervals that it has among all the figures.")
            pair = baseline, recipes.Name("variant")
            last = call("compare", *pair, metrics=headline, level=recipes.Name(level))
        return recipes.script(list(runs.values()), *lines, f"result = {last}", "result")
