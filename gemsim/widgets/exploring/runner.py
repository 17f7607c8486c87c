"""The explorer's work: playing a baseline and its variants in stages, and keeping the results."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gemsim.analysis.compare import compare
from gemsim.analysis.measure import measure
from gemsim.analysis.samples import FEWEST_DEALS
from gemsim.bots.lineup import Lineup
from gemsim.runs.execute import Execution, can_extend, extend, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of
from gemsim.support.notebook import telling
from gemsim.support.text import capital
from gemsim.widgets.exploring.figures import Figures, all_figures
from gemsim.widgets.exploring.questions import Answer, Question, Side

FIRST_LOOK_SECONDS = 0.15  # Of one core, for each run.
GROWTH = 12  # A stage has up to this many times the games of the one before.
KEPT_RUNS = 60
PART_SECONDS = FIRST_LOOK_SECONDS / 2  # Reading many tiny parts takes longer than playing them.


def _key(job: Job) -> tuple[str, Lineup]:
    """What the runs share that differ in nothing but their size."""
    return json.dumps(job.settings() | {"games": 0}), job.lineup


class Progress:
    """Stands where a progress bar would, and stops the work once it is not wanted.

    Args:
        question: The one that is worked on.
        wanted: Gives the one that is asked now.
        show: Is told the share of the games that is played, and what is going on.
    """

    class Stopped(Exception):  # noqa: N818
        """The question has changed, or was cancelled."""

    def __init__(
        self,
        question: Question,
        wanted: Callable[[], Question | None],
        show: Callable[[float, str], None],
    ) -> None:
        self._question, self._wanted, self._show = question, wanted, show
        self.total, self._done = 0, 0

    def update(self, games: int) -> None:
        """Count games as played."""
        if self._wanted() is not self._question:
            raise self.Stopped
        self._done += games
        share = min(1, self._done / max(1, self.total))
        self._show(
            share, f"Played {self._done:,} of {self.total:,} games" if self._done else "Playing"
        )

    @contextmanager
    def preparing(self, side: Side) -> Iterator[None]:
        """Pass on news of compiling or training, which goes on while any question needs it."""
        self.update(0)

        def tell(news: str) -> None:
            wanted = self._wanted()
            needed = [_key(each.job) for each in wanted.sides] if wanted else []
            if news and _key(side.job) not in needed:  # Without news, a bar is being closed.
                raise self.Stopped
            self._show(0, f"Getting ready for {side.in_a_sentence}. {capital(news)}")

        tell("")
        with telling(tell):
            yield


class StagedRunner:
    """Answers questions. One thread at a time may use it."""

    def __init__(self, job: Job, metrics: Any, n_jobs: int | None) -> None:
        self._execution = Execution(n_jobs)
        self._runs: dict[tuple[str, Lineup], dict[int, Run]] = {}
        declared = list(job.ruleset.spec.details_of)

        @lru_cache(KEPT_RUNS)
        def figures(*runs: Run) -> Figures[Any]:
            return all_figures(compare if runs[1:] else measure, runs, metrics, declared)

        self._figures = figures

    def _kept(self, job: Job) -> dict[int, Run]:
        """The runs that differ from `job` in nothing but their size, by that size."""
        key = _key(job)
        self._runs[key] = self._runs.pop(key, {})
        for old in list(self._runs)[:-KEPT_RUNS]:
            del self._runs[old]
        return self._runs[key]

    def _held(self, job: Job) -> int:
        return max((games for games in self._kept(job) if games <= job.games), default=0)

    def _stages(self, question: Question) -> list[int]:
        """The games of each stage. They depend on cost alone, and never on what a stage shows."""
        job = question.baseline.job
        held = min(self._held(side.job) for side in question.sides)
        games, stages = max(1, int(FIRST_LOOK_SECONDS / job.seconds_per_game())), {job.games}
        while 2 * games < job.games:
            stages.add(replace(job, games=games).in_whole_deals(at_least=FEWEST_DEALS).games)
            games *= GROWTH
        return sorted(stage for stage in stages if held <= stage <= job.games)

    def answers(self, question: Question, bar: Progress) -> Iterator[Answer]:
        """An answer after each stage."""
        for side in question.sides:
            with bar.preparing(side):
                side.job.prepare(self._execution.n_jobs, progress=True)
        bar.total = sum(side.job.games - self._held(side.job) for side in question.sides)
        for games in self._stages(question):
            baseline, *others = (
                self._run(replace(side.job, games=games, shortest_part=PART_SECONDS), bar)
                for side in question.sides
            )
            compared = {}
            for side, run in zip(question.variants, others, strict=True):
                bar.update(0)
                compared[side.name] = self._figures(baseline, run)
            yield Answer(question, compared, None if question.present else self._figures(baseline))

    def _run(self, job: Job, bar: Progress) -> Run:
        kept, held = self._kept(job), self._held(job)
        if held == job.games:
            return kept[held]
        if held and store_of(kept[held]).lease and can_extend(kept[held], job.games):
            kept[job.games] = extend(kept[held], job, self._execution, bar)
        else:  # A run that the user has saved is theirs, and is left as it is.
            bar.total += held
            kept[job.games] = run_job(job, self._execution, bar)
        return kept[job.games]
