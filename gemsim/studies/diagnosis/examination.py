"""Playing games until each check is settled, and asking a stronger bot about each problem.

The games of a check grow in a few stages that are fixed beforehand, and its intervals are widened
for that many looks. So they hold wherever it stops.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from gemsim.analysis.samples import FEWEST_DEALS
from gemsim.bots.base import Bot
from gemsim.bots.uniform import Random
from gemsim.core.chance import derive_one
from gemsim.runs.execute import Execution, extend, run_job
from gemsim.runs.gauge import with_drag_of
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import bonferroni
from gemsim.studies import component_values
from gemsim.studies.component_values import Tally, tally
from gemsim.studies.diagnosis import checks
from gemsim.studies.diagnosis.checks import Found, SelfPlay
from gemsim.studies.diagnosis.limits import CHECKS, Limits
from gemsim.studies.diagnosis.readings import PROBLEM, UNCLEAR, Reading, figure_of
from gemsim.support.checks import MAX_SEED

LOOKS, GROWTH = 3, 4
FURTHER = (2, 4)  # Multiples of the usual games, for a figure that must be settled.
FIRST_LOOK = 100  # The fewest games that are worth a look, unless there are no more.
COUNTED_MOVES = 40_000  # Offers are counted by replaying games in Python.
MOST_FOR_OPINION = 1_000
FEWEST_VALUED = 20  # Games whose decisions are played out, for the worth of a component.
# Games that stall can cost a thousand times the plan. Past this many, nothing else is checked.
MOST_DRAG = 5
STALLED = "too many games do not end"
OF_COMPONENTS = ("strong", "weak")


@dataclass
class Examination:
    """What was found at one player count.

    Attributes:
        left_out: Why each check that has no readings cannot apply.
        self_play: The main bot's games against itself.
    """

    job: Job
    self_play: SelfPlay
    readings: list[Reading] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    def note(self, check: str, found: Found) -> None:
        """Take down what a check gave."""
        if isinstance(found, str):
            self.left_out[check] = found
        else:
            self.readings += found

    @cached_property
    def is_stalled(self) -> bool:
        """Whether games that never end are a problem, and make further games too dear."""
        endless = self.self_play.found("endless") if self.job.drag > MOST_DRAG else []
        return any(isinstance(each, Reading) and each.grade == PROBLEM for each in endless)


def on_fresh_deals(job: Job, *purpose: int) -> Job:
    """A job whose deals no other has."""
    return job.with_seed(derive_one(job.schedule.seed, *purpose) % MAX_SEED)


@dataclass
class Examiner:
    """Plays the games of a diagnosis. A job's `games` are the most that one of its checks gets.

    Attributes:
        games: How many it has played.
    """

    limits: Limits
    level: float
    execution: Execution
    bar: Any
    games: int = 0

    def examine(
        self,
        job: Job,
        wanted: Collection[str] = CHECKS,
        *,
        looks: int = LOOKS,
        ways: Collection[str] = (),
        with_worth: bool = True,
        insist: Collection[Reading] = (),
        begun: Run | None = None,
    ) -> Examination:
        """The readings of some checks, for the bot that has every seat of `job`.

        A fix leaves its figure near a limit, so what one must `insist` on may get further looks.
        A run of the same job's first games may be given as `begun`, and is played on.
        """
        job.prepare(self.execution.n_jobs, self.execution.progress)
        own, keys = [c for c in SelfPlay.CHECKS if c in wanted], {r.key for r in insist}
        usual, further = job if own else job.with_games(FEWEST_DEALS), FURTHER if keys else ()
        level = bonferroni(self.level, looks + len(further))
        written = job.ruleset.written_sources() if "unreached" in own else ()
        may_stall = job.lineup.runs_in_python or not job.ruleset.spec.strategy.is_tuned
        with_pilot = may_stall and not begun
        for run in self._stages(usual, looks, further, with_pilot=with_pilot, run=begun):
            self_play = SelfPlay(run, self.limits, level, ways, written)
            result = Examination(with_drag_of(job, run), self_play)
            if result.is_stalled:
                for check in wanted:
                    result.note(check, self_play.found(check) if check == "endless" else STALLED)
                return result
            if len(run) < _fewest(usual):
                continue
            for check in own:
                result.note(check, self_play.found(check))
            is_extra = len(run) >= job.games
            if _is_settled([r for r in result.readings if r.key in keys or not is_extra]):
                break
        if "skill" in wanted:
            result.note("skill", result.self_play.why_wins_cannot_tell() or self._skill(job, looks))
        if any(check in wanted for check in OF_COMPONENTS):
            found = self._components(job, with_worth=with_worth)
            for check in OF_COMPONENTS:
                result.note(
                    check,
                    found if isinstance(found, str) else [r for r in found if r.check == check],
                )
        if any(r.check == "winnable" and r.figure.estimate == 1 for r in result.readings):
            self._unless_never_lost(result)
        return result

    def _stages(
        self,
        job: Job,
        looks: int,
        further: Sequence[int] = (),
        *,
        with_pilot: bool = False,
        run: Run | None = None,
    ) -> Iterator[Run]:
        """One run, as it grows. A pilot is a few games before the first look."""
        sizes = {max(_fewest(job), job.games // GROWTH**look) for look in range(looks)}
        sizes |= {job.games * times for times in further} | ({1} if with_pilot else set())
        for size in sorted(
            {job.with_games(size).in_whole_deals(at_least=FEWEST_DEALS).games for size in sizes}
        ):
            stage, more = job.with_games(size), size - (0 if run is None else len(run))
            self.games += more
            self.bar.total += more
            if run is None:
                run = run_job(stage, self.execution, self.bar)
            else:
                run = extend(run, stage, self.execution, self.bar)
            yield run

    def _play(self, job: Job) -> Run:
        return next(self._stages(job, 1))

    def _skill(self, job: Job, looks: int) -> Found:
        bot, level = job.lineup.bots[0], bonferroni(self.level, looks)
        if isinstance(bot, Random):
            return "the main bot is random play itself"
        own = (job.schedule.teams or [(0,)])[0]
        seated = [bot if seat in own else Random() for seat in range(job.players)]
        match = replace(job.with_bots(seated), log_moves=False)
        match.prepare(self.execution.n_jobs, self.execution.progress)
        found = []
        for run in self._stages(match.with_games(max(1, job.games // 2)), looks):
            found = checks.skill(
                run, match.lineup.names[match.lineup.seats[own[0]]], self.limits, level
            )
            if _is_settled(found):
                break
        return found or "hardly any game against random play has a winner"

    def _components(self, job: Job, *, with_worth: bool) -> Found:
        """Picks are counted first. Only a component whose picks are not fine is played out."""
        counted = min(job.games, max(FIRST_LOOK, COUNTED_MOVES // job.ruleset.spec.typical_moves))
        valued = job.games * job.seconds_per_game() / component_values.seconds_per_game(job)
        valued = max(FEWEST_VALUED, int(valued))
        stages = [(counted // GROWTH, False), (counted, False)]
        stages += [(valued, True), (2 * valued, True)] if with_worth else []
        level, quiet = bonferroni(self.level, len(stages)), replace(self.execution, progress=False)
        total, readings = None, list[Reading]()
        for stage, (games, is_valued) in enumerate(stages):
            if total is not None and not _needs(readings, is_valued=is_valued):
                continue
            part = on_fresh_deals(job, stage).with_games(max(FEWEST_DEALS, games))
            only = {r.of for r in readings if r.grade == UNCLEAR} if is_valued else ()
            found = tally(
                self._play(part), part, quiet, only=only, yardstick=total and total.yardstick
            )
            self.games += found.futures
            total = (
                found if total is None else Tally(pd.concat([total.rows, found.rows]), *found[1:])
            )
            judged = checks.components(total, job, self.limits, level)
            readings = [] if isinstance(judged, str) else judged
        return judged

    def _unless_never_lost(self, result: Examination) -> None:
        """A solitaire that is played for points alone counts as won every time."""
        job = result.job.with_bots(Random()).with_games(_fewest(result.job))
        job.prepare()
        seats = self._play(job).seats
        if (seats.win_share > 0).all() and seats.score.nunique() > 1:
            result.readings = [r for r in result.readings if r.check != "winnable"]
            result.note("winnable", "the game is never lost, so it is played for points")

    def with_opinion(self, found: Examination, bot: Bot, seconds: float) -> bool:
        """Make each problem that a stronger bot does not see unclear. False if it is too slow."""
        problems = [reading for reading in found.readings if reading.grade == PROBLEM]
        job = found.job.with_bots(bot)
        games = min(found.job.games, MOST_FOR_OPINION, int(seconds / job.seconds_per_game()))
        if problems and games < FEWEST_DEALS:
            return False
        if problems:
            wanted = {reading.check for reading in problems}
            ways = [reading.of for reading in problems if reading.check == "unreached"]
            run = None
            for size in dict.fromkeys([min(games, max(FIRST_LOOK, games // GROWTH)), games]):
                theirs = self.examine(
                    job.with_games(size), wanted, looks=1, ways=ways, with_worth=False, begun=run
                )
                run, others = theirs.self_play.run, {each.key: each for each in theirs.readings}
                if all(_is_echoed(own, others.get(own.key)) for own in problems):
                    break
            found.readings = [_doubted(r, others.get(r.key), bot.name) for r in found.readings]
        return True


def _fewest(job: Job) -> int:
    return min(FIRST_LOOK, job.games)


def _is_settled(readings: Sequence[Reading]) -> bool:
    return all(reading.grade != UNCLEAR for reading in readings)


def _needs(readings: Sequence[Reading], *, is_valued: bool) -> bool:
    """Whether a component needs more picks, or is picked so seldom or often as to need a value."""
    unclear = [reading for reading in readings if reading.grade == UNCLEAR]
    if is_valued:
        return any(reading.excess > 0 for reading in unclear)
    return any(reading.allowed.grade(reading.figure) == UNCLEAR for reading in unclear)


def _is_echoed(own: Reading, theirs: Reading | None) -> bool:
    """Whether another bot's figure is so far past the limit that it needs no more games."""
    return theirs is None or theirs.excess >= own.excess / 2


def _doubted(own: Reading, theirs: Reading | None, bot: str) -> Reading:
    """A bot dissents if its figure is within the limit, and clearly not the main bot's."""
    if own.grade != PROBLEM or theirs is None or _is_echoed(own, theirs):
        return own
    if theirs.figure.low <= own.figure.estimate <= theirs.figure.high:
        return own
    opinion = f"With the bot {bot} it is {figure_of(theirs)}"
    if theirs.excess > 0:
        return replace(own, aside=f"{opinion}.")
    return replace(own, doubt=f"{opinion}, so it may depend on the players.")
