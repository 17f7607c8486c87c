"""Bots in the testers' seats, under the rules and at the tables at which those played."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gemsim.analysis.parts import Array
from gemsim.analysis.playtests.records import Record
from gemsim.analysis.playtests.score_sheets import version_of
from gemsim.bots.casual import USUAL_SKILL, Casual
from gemsim.core.chance import Purpose, derive_one
from gemsim.core.registry import is_known, ruleset_of
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in
from gemsim.runs.batch import play, suits_threads
from gemsim.runs.bot_errors import bot_failures
from gemsim.runs.execute import Execution
from gemsim.runs.job import SECONDS_PER_PART, Job
from gemsim.support.checks import MAX_SEED
from gemsim.support.halt import Halt
from gemsim.support.text import did_you_mean, listed, shown
from gemsim.support.workers import as_finished

SECONDS_PER_SKILL = 0.3  # Of one core, by the bots' rough cost.
USUAL_GAMES = 600
FEWEST_EACH, USUAL_EACH = 8, 20  # Simulated games for each real one.
SURVEY_GAMES = 100


class Scores(NamedTuple):
    """Some games at one kind of table. Each array has a row a game, and most a column a seat.

    Attributes:
        groups: The place of each seat's group among all groups, or -1 for a bot of a saved game.
        won: Whether each seat won or shared the win, where that is known.
    """

    scores: Array
    groups: Array
    points: Mapping[str, Array]
    lengths: Array
    won: Array | None = None


@dataclass(frozen=True)
class Setup:
    """One kind of table, and the real games that were played at it.

    Attributes:
        seats: Each seat's group, as a place among all groups, or else the name of its bot.
    """

    job: Job
    seats: tuple[int | str, ...]
    records: Sequence[Record]
    people: Scores

    @property
    def sides(self) -> Sequence[Sequence[int]]:
        """The seats that win together."""
        return self.job.schedule.teams or [[seat] for seat in range(len(self.seats))]


def sources_of(job: Job) -> list[str]:
    """The kinds of points. A prototype declares none, so there they are those of random games."""
    if job.ruleset.declares_sources:
        return list(job.ruleset.sources)
    trial = replace(job.with_bots("random"), log_moves=False)
    games = max(1, min(SURVEY_GAMES, int(SECONDS_PER_SKILL / trial.seconds_per_game())))
    return list(play(trial, range(games)).points)


def _jobs_by_version(job: Job, records: Sequence[Record], versions: Any) -> dict[str, Job]:
    if not isinstance(versions, Mapping | None):
        raise GemsimError(f"versions must map labels to rules, not {shown(versions)}.")
    given = {version_of(label).casefold(): rules for label, rules in (versions or {}).items()}
    first = {r.version.casefold(): r for r in reversed(records) if r.saved is None}
    labels = [record.version for record in reversed(first.values()) if record.version]
    jobs = {}
    for key, record in first.items():
        rules = given.get(key)
        if isinstance(rules, type) or (isinstance(rules, str) and is_known(rules)):
            jobs[key] = Job.of(rules, seed=job.schedule.seed, log_moves=False)
        elif key in given:
            jobs[key] = job.with_rules(rules or None)
        elif key in job.ruleset.spec.presets:
            jobs[key] = replace(job, ruleset=ruleset_of(job.ruleset.spec.name, key))
        elif not key or (len(first) == 1 and not given):
            jobs[key] = job
        else:
            example = ", ".join(f"{label!r}: {{...}}" for label in labels[:3])
            raise GemsimError(
                f"{record.place}: gemsim does not know the rules of version "
                f"{shown(record.version)}.{did_you_mean(key, given)} Give the options of "
                f"{listed([*map(shown, labels[:8])])}, as in versions={{{example}}}, with {{}} "
                "for a version that changes none."
            )
    return jobs


def setups_of(job: Job, records: Sequence[Record], groups: list[str], versions: Any) -> list[Setup]:
    """The real games, by their rules and by who sat where."""
    jobs, found = _jobs_by_version(job, records, versions), dict[Any, tuple[Job, list[Record]]]()
    for record in records:
        if record.saved is None:
            own = jobs[record.version.casefold()]
        else:
            own = replace(job, ruleset=ruleset_in(record.saved))
        if not record.is_seated:
            record = replace(record, seats=sorted(record.seats, key=lambda seat: seat.group))  # noqa: PLW2901
        try:
            own = own.with_players(len(record.seats))
            if own.schedule.teams and not record.is_seated:
                raise GemsimError("partners are known by their seats, so add a column 'seat'.")
        except GemsimError as error:
            raise GemsimError(f"{record.place}: {error}") from None
        seats = tuple(seat.bot or groups.index(seat.group) for seat in record.seats)
        key = seats, record.is_seated, record.version.casefold(), own.ruleset.key
        own = replace(own, schedule=replace(own.schedule, rotate=not record.is_seated))
        found.setdefault(key, (own, []))[1].append(record)
    return [Setup(own, key[0], games, _real(key[0], games)) for key, (own, games) in found.items()]


def _real(seats: Sequence[int | str], records: Sequence[Record]) -> Scores:
    """A source is NaN in a game in which it was not written down."""
    sources = dict.fromkeys(source for record in records for source in record.seats[0].points)
    points = {
        source: np.array(
            [[s.points.get(source, 0 if r.saved else np.nan) for s in r.seats] for r in records]
        )
        for source in sources
    }
    scores = np.array([[seat.score for seat in record.seats] for record in records], float)
    groups = np.broadcast_to(_places(seats), scores.shape)
    return Scores(scores, groups, points, np.full(len(records), np.nan))


def _places(seats: Sequence[int | str]) -> Array:
    return np.array([seat if isinstance(seat, int) else -1 for seat in seats])


class StandIns:
    """Plays the testers' tables with bots of given skills, and keeps the games.

    Attributes:
        each: How many games it plays for each real one.
        games: How many games that makes in one trial.
    """

    def __init__(
        self, setups: Sequence[Setup], games: int | None, execution: Execution, bar: Any
    ) -> None:
        self.setups, self._execution, self._bar = setups, execution, bar
        self._kept: dict[tuple[Any, ...], Scores] = {}
        real = sum(len(setup.records) for setup in setups)
        usual = [USUAL_SKILL] * (1 + max(_places(setup.seats).max() for setup in setups))
        jobs = [self._job(at, usual, 0) for at in range(len(setups))]
        for job in jobs:
            job.prepare(execution.n_jobs, execution.progress)
        seconds = sum(
            j.seconds_per_game() * len(s.records) for j, s in zip(jobs, setups, strict=True)
        )
        each = min(max(USUAL_EACH, USUAL_GAMES / real), SECONDS_PER_SKILL / seconds)
        self.each = max(FEWEST_EACH, math.ceil(each if games is None else games / real))
        self.games = self.each * real

    def _job(self, at: int, skills: Sequence[float], stage: int) -> Job:
        setup = self.setups[at]
        bots = [
            Casual(skill=skills[seat], name=str(seat)) if isinstance(seat, int) else seat
            for seat in setup.seats
        ]
        seed = derive_one(setup.job.schedule.seed, Purpose.DEAL, stage, at) & MAX_SEED
        return setup.job.with_bots(bots).with_seed(seed)

    def play(self, trials: Sequence[Sequence[float]], *, times: int = 1) -> list[list[Scores]]:
        """For each trial, which has a skill for each group, the games at each kind of table.

        With more `times` there are so many times the games, on other deals.
        """
        keys = [
            [
                (at, times, *(skills[seat] for seat in setup.seats if isinstance(seat, int)))
                for at, setup in enumerate(self.setups)
            ]
            for skills in trials
        ]
        jobs = {
            key: self._job(at, skills, times).with_games(self.each * times * len(setup.records))
            for skills, row in zip(trials, keys, strict=True)
            for (at, setup), key in zip(enumerate(self.setups), row, strict=True)
            if key not in self._kept
        }
        if jobs:
            self._keep(jobs)
        self._bar.update(len(trials) * times * self.games - sum(j.games for j in jobs.values()))
        return [[self._kept[key] for key in row] for row in keys]

    def _keep(self, jobs: dict[tuple[Any, ...], Job]) -> None:
        for job in jobs.values():
            job.prepare(self._execution.n_jobs, self._execution.progress)
        tasks = [(key, ids) for key, job in jobs.items() for ids in _pieces(job)]
        games = sum(job.games for job in jobs.values())
        threads = all(suits_threads(job.with_games(games)) for job in jobs.values())
        done: dict[tuple[Any, ...], dict[int, Scores]] = {key: {} for key in jobs}
        n_jobs = self._execution.n_jobs
        with closing(as_finished(_play, jobs, tasks, n_jobs, threads=threads)) as finished:
            for key, ids, scores in finished:
                done[key][ids.start] = scores
                self._bar.update(len(ids))
        for key, pieces in done.items():
            seated = dict(zip(jobs[key].lineup.seats, _places(self.setups[key[0]].seats)))  # noqa: B905
            joined = _joined([pieces[start] for start in sorted(pieces)])
            groups = np.array([seated[bot] for bot in range(len(seated))])[joined.groups]
            self._kept[key] = joined._replace(groups=groups)


def _pieces(job: Job) -> Iterator[range]:
    size = max(1, int(SECONDS_PER_PART / job.seconds_per_game()))
    return (range(at, min(at + size, job.games)) for at in range(0, job.games, size))


def _play(
    jobs: Mapping[tuple[Any, ...], Job], key: tuple[Any, ...], ids: range, halt: Halt
) -> tuple[tuple[Any, ...], range, Scores]:
    with bot_failures(jobs[key], None):
        played = play(jobs[key], ids, halt)
    scores = played.scores.astype(float)
    return (
        key,
        ids,
        Scores(scores, played.games.bots, played.points, played.lengths, played.win_shares > 0),
    )


def _joined(pieces: list[Scores]) -> Scores:
    sources = dict.fromkeys(source for piece in pieces for source in piece.points)
    points = {
        source: np.concatenate([p.points.get(source, 0 * p.scores) for p in pieces])
        for source in sources
    }
    scores, groups, lengths, won = (
        np.concatenate([getattr(piece, name) for piece in pieces])
        for name in ("scores", "groups", "lengths", "won")
    )
    return Scores(scores, groups, points, lengths, won)
