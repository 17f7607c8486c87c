"""The explorer's work: playing a baseline and a variant in stages, and remembering the results."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from gemsim.analysis import recipes
from gemsim.analysis.compare import Comparison, compare
from gemsim.analysis.measure import Measurement, measure
from gemsim.analysis.metrics import Selection
from gemsim.analysis.samples import FEWEST_DEALS
from gemsim.bots.lineup import Lineup
from gemsim.runs.execute import Execution, can_extend, extend, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of

FIRST_LOOK_SECONDS = 0.15  # Of one core, for each of the two runs.
GROWTH = 12  # A stage has up to this many times the games of the one before.
KEPT_RUNS = 60
PART_SECONDS = FIRST_LOOK_SECONDS / 2  # Reading many tiny parts takes longer than playing them.


@dataclass(frozen=True)
class Question:
    """What the controls ask. Without a variant, only the baseline is measured."""

    baseline: Job
    variant: Job | None
    metric: str
    metrics: Any = None  # Those that the designer added, among which the headline may be.

    def headline(self) -> Any:
        """The headline, as `measure` and `compare` take it."""
        return Selection.of(self.metric, self.metrics)

    def everything(self) -> Any:
        """The usual metrics, those that the designer added, and the headline."""
        names = [*Selection.of(self.metrics).asked, self.metric]
        return Selection.of(names, self.metrics).with_usual()

    @property
    def jobs(self) -> dict[str, Job]:
        """The runs to play."""
        return {"baseline": self.baseline} | ({"variant": self.variant} if self.variant else {})


@dataclass(frozen=True)
class Answer:
    """The figures after one stage. `headline` and `everything` compare the two runs."""

    question: Question
    levels: dict[str, Measurement]
    headline: Comparison | None
    everything: Comparison | Measurement

    @property
    def runs(self) -> dict[str, Run]:
        """The games, as `baseline` and `variant`."""
        return {name: result.run for name, result in self.levels.items()}

    @property
    def games(self) -> int:
        """In each run."""
        return len(self.runs["baseline"])

    @property
    def code(self) -> str:
        """The Python that gives these figures."""
        lines = [f"{name} = {recipes.run_code(run)}" for name, run in self.runs.items()]
        names, function = map(recipes.Name, self.runs), "compare" if self.headline else "measure"
        last = recipes.call(function, *names, metrics=self.question.headline())
        return recipes.script(list(self.runs.values()), *lines, f"result = {last}", "result")


class StagedRunner:
    """Answers questions. One thread at a time may use it."""

    def __init__(self, n_jobs: int | None) -> None:
        self._execution = Execution(n_jobs)
        self._runs: dict[tuple[str, Lineup], dict[int, Run]] = {}

    def _kept(self, job: Job) -> dict[int, Run]:
        """The runs that differ from `job` in nothing but their size, by that size."""
        key = json.dumps(job.settings() | {"games": 0}), job.lineup
        self._runs[key] = self._runs.pop(key, {})
        for old in list(self._runs)[:-KEPT_RUNS]:
            del self._runs[old]
        return self._runs[key]

    def _held(self, job: Job) -> int:
        return max((games for games in self._kept(job) if games <= job.games), default=0)

    def _stages(self, question: Question) -> list[int]:
        """The games of each stage. They depend on cost alone, and never on what a stage shows."""
        job = question.baseline
        held = min(map(self._held, question.jobs.values()))
        games, stages = max(1, int(FIRST_LOOK_SECONDS / job.seconds_per_game())), {job.games}
        while 2 * games < job.games:
            stages.add(replace(job, games=games).in_whole_deals(at_least=FEWEST_DEALS).games)
            games *= GROWTH
        return sorted(stage for stage in stages if held <= stage <= job.games)

    def answers(self, question: Question, bar: Any) -> Iterator[Answer]:
        """An answer after each stage. `bar` hears of progress, and may raise to stop the work."""
        for job in question.jobs.values():
            job.prepare()
        bar.total = sum(job.games - self._held(job) for job in question.jobs.values())
        for games in self._stages(question):
            runs = {
                name: self._run(replace(job, games=games, shortest_part=PART_SECONDS), bar)
                for name, job in question.jobs.items()
            }
            headline, everything = question.headline(), question.everything()
            headline.meet(runs.values())
            levels = {name: measure(run, metrics=headline) for name, run in runs.items()}
            if question.variant is None:
                yield Answer(question, levels, None, measure(runs["baseline"], metrics=everything))
            else:
                pair = runs["baseline"], runs["variant"]
                changes = [compare(*pair, metrics=chosen) for chosen in (headline, everything)]
                yield Answer(question, levels, *changes)

    def _run(self, job: Job, bar: Any) -> Run:
        kept, held = self._kept(job), self._held(job)
        if held == job.games:
            return kept[held]
        if held and store_of(kept[held]).lease and can_extend(kept[held], job.games):
            kept[job.games] = extend(kept[held], job, self._execution, bar)
        else:  # A run that the user has saved is theirs, and is left as it is.
            bar.total += held
            kept[job.games] = run_job(job, self._execution, bar)
        return kept[job.games]


class Progress:
    """Stands where a progress bar would, and stops the work once it is not wanted."""

    class Stopped(Exception):  # noqa: N818
        """The question has changed, or was cancelled."""

    def __init__(self, show: Callable[[float], None], is_wanted: Callable[[], bool]) -> None:
        self._show, self._is_wanted = show, is_wanted
        self.total, self._done = 0, 0

    def update(self, games: int) -> None:
        """Count games as played."""
        if not self._is_wanted():
            raise self.Stopped
        self._done += games
        self._show(min(1, self._done / max(1, self.total)))
