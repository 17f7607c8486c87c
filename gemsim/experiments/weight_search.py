"""Fitting a heuristic's weights with CMA-ES, by margin against a pool of opponents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.base import Bot
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.lineup import Lineup
from gemsim.experiments.evolution import Point, evolve, population, settled, side_seed
from gemsim.runs.batch import play, suits_threads
from gemsim.runs.bot_errors import bot_failures
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.runs.schedule import Schedule
from gemsim.support.halt import Halt
from gemsim.support.workers import as_finished

Weights = dict[str, float]

STAGES = 3  # After each, the weights so far join the pool, so that they cannot be merely a counter.
CANDIDATE = "\0candidate"  # A name that sets it apart from an opponent with the same weights.


@dataclass(frozen=True)
class Arena:
    """Where sets of weights are tried: one seat against copies of one opponent at a time."""

    job: Job  # Only its rules, player count and seed matter.
    execution: Execution

    def results(
        self, entries: Sequence[Weights], pool: Sequence[Bot], games: int, seed: int
    ) -> NDArray[np.float64]:
        """A row for each entry, with its mean result on each of the same deals.

        A result is the margin over the opponents' mean, or in a solitaire the progress made.
        """
        players, n_jobs = self.job.players, self.execution.n_jobs
        pool = pool if players > 1 else pool[:1]
        deals = math.ceil(games / (players * len(pool)))
        jobs = [
            self._job(weights, opponent, deals, side_seed(seed, at))
            for weights in entries
            for at, opponent in enumerate(pool)
        ]
        for job in jobs[: len(pool)]:
            job.prepare()
        size = players * max(1, min(deals, 2000, math.ceil(deals * len(jobs) / 8)))
        tasks = [
            (at, range(first, min(first + size, job.games)))
            for at, job in enumerate(jobs)
            for first in range(0, job.games, size)
        ]
        found = np.empty((len(jobs), deals * players))
        threads = all(map(suits_threads, jobs))
        for at, ids, margins in as_finished(_margins, jobs, tasks, n_jobs, threads=threads):
            found[at, ids.start : ids.stop] = margins
        return np.asarray(found.reshape(len(entries), -1, players).mean(axis=2))

    def _job(self, weights: Weights, opponent: Bot, deals: int, seed: int) -> Job:
        candidate: Bot = Heuristic(weights=weights, name=CANDIDATE)
        lineup = Lineup.seating([candidate] + [opponent] * (self.job.players - 1))
        schedule = Schedule(seed, lineup.seats, rotate=True, repeats=1)
        job = replace(self.job, lineup=lineup, schedule=schedule, log_moves=False)
        return job.with_deals(deals)


def _margins(
    jobs: list[Job], at: int, ids: range, halt: Halt
) -> tuple[int, range, NDArray[np.float64]]:
    job = jobs[at]
    with bot_failures(job, None):
        played = play(job, ids, halt)
    merits = played.merits
    own = merits[played.games.bots == 0]
    return at, ids, own - (merits.sum(axis=1) - own) / max(1, job.players - 1)


def fit(
    arena: Arena,
    start: Weights,
    pool: Sequence[Bot],
    *,
    fixed: Sequence[str],
    generations: int,
    games: int,
    bar: Any,
) -> Weights:
    """The weights to which the search converges. Each generation plays new, common deals."""
    seed = arena.job.schedule.seed
    free = [name for name in start if name not in fixed]
    typical = float(np.median([abs(start[name]) for name in free]))
    steps = np.array([abs(start[name]) + 0.1 * typical + 0.01 for name in free])

    def weights_at(point: Point) -> Weights:
        moved = zip(free, point * steps, strict=True)
        return start | {name: float(f"{start[name] + change:.4g}") for name, change in moved}

    pool, centres = list(pool), []

    def losses(points: list[Point], generation: int) -> Point:
        entries = [weights_at(point) for point in points]
        results = arena.results(entries, pool, games, side_seed(seed, generation)).mean(axis=1)
        bar.update(games * len(points))
        return np.asarray(-results)

    size = population(len(start))
    for centre in evolve(
        losses, len(free), step=0.3, size=size, generations=generations, seed=seed
    ):
        centres.append(centre)
        if len(centres) % math.ceil(generations / STAGES) == 0:
            pool.append(Heuristic(weights=weights_at(centre)))
    return weights_at(settled(centres))
