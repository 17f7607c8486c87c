"""Finding the smallest change that mends a problem, and confirming it on fresh deals."""

import math
from dataclasses import dataclass, replace

from gemsim.bots.learning import course
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.studies.diagnosis.changes import OF_ONE_THING, Change, Dial, dials
from gemsim.studies.diagnosis.examination import (
    OF_COMPONENTS,
    Examination,
    Examiner,
    on_fresh_deals,
)
from gemsim.studies.diagnosis.readings import FINE, GRADES, PROBLEM, Reading

MOST_TRIALS, MOST_CONFIRMED = 24, 2
TRIAL_SHARE = 1 / 8  # A trial's games, as a share of the most that a check gets.
FEWEST_GAMES = 400

# A trial only proposes. Its change works if it is fine at this level, or so far within the limit.
TRIAL_LEVEL, MARGIN = 0.7, 0.4
SPILL = 0.2  # A change that is larger by this is worth it, to leave no other seat past the limit.
TRIALS, CONFIRMATION = 100, 101  # Their deals.


@dataclass(frozen=True)
class Fix:
    """The best change that was found for a problem, or the one that came nearest.

    Attributes:
        before: The worst reading of the problem, and `after` the same under the change.
        side_effects: The other readings that it makes worse.
        tried: What was changed in any trial, in words.
        smaller: A smaller change that works too, with the seat that it leaves past the limit.
    """

    before: Reading
    change: Change | None = None
    after: Reading | None = None
    is_confirmed: bool = False
    side_effects: tuple[Reading, ...] = ()
    tried: tuple[str, ...] = ()
    smaller: tuple[Change, Reading] | None = None


@dataclass(frozen=True)
class _Trial:
    """`excess` is the problem's. A `spill` is another seat that is now past the limit."""

    change: Change
    after: Reading | None
    excess: float
    spill: Reading | None
    works: bool

    @property
    def cost(self) -> float:
        """Its size, and more if it mends one seat at the expense of another."""
        return self.change.size + (SPILL if self.spill else 0)

    @property
    def order(self) -> tuple[bool, float]:
        """The lowest for the trial that is confirmed first, or else came nearest."""
        return not self.works, self.cost if self.works else self.excess


class Workshop:
    """The search for one fix.

    Args:
        problems: Readings of one check that the change must all bring within their limits.
        seconds: What its trials may cost, roughly and on one core.
    """

    def __init__(
        self, examiner: Examiner, found: Examination, problems: list[Reading], seconds: float
    ) -> None:
        self._examiner, self._found, self._problems = examiner, found, problems
        self._worst, self._seconds = problems[0], seconds
        self._ways = [reading.of for reading in problems if reading.check == "unreached"]
        self._trials: list[_Trial] = []

    def fix(self) -> Fix:
        """Try changes, and then confirm the smallest of those that work."""
        options = self._found.job.ruleset.options
        for dial in dials(options, self._worst, self._found.self_play.scores_at_stake):
            self._turn(dial)
        trials = sorted(self._trials, key=lambda trial: trial.order)
        tried = tuple(dict.fromkeys(trial.change.subject for trial in self._trials))
        fixes = []
        for at, trial in enumerate(trial for trial in trials[:MOST_CONFIRMED] if trial.works):
            fixes.append(self._confirmed(trial.change, at))
            if not any(_shortcomings(fixes[-1])):
                break
        if not fixes and trials and trials[0].excess < self._worst.excess:
            fixes.append(Fix(self._worst, trials[0].change, trials[0].after))
        best = replace(min(fixes, key=_shortcomings, default=Fix(self._worst)), tried=tried)
        for trial in trials:
            if trial.works and trial.spill and best.change and trial.change.size < best.change.size:
                return replace(best, smaller=(trial.change, trial.spill))
        return best

    def _turn(self, dial: Dial) -> None:
        """Double the step while that helps, then halve the gap to the smallest that works."""
        failed, step, excess = 0, dial.first, self._worst.excess
        while step > 1 and not self._may_be_best(dial.change(step)):
            step -= 1
        while (trial := self._try(dial.change(step))) and not trial.works:
            is_worse = trial.excess > excess + 0.25
            is_idle = failed and trial.excess > excess - 0.1 and not dial.is_sure
            if is_worse or is_idle or step == dial.last:
                return
            failed, step, excess = step, min(dial.last, 2 * step), trial.excess
        while trial and step - failed > max(1, step // 10):
            middle = (failed + step) // 2
            if trial := self._try(dial.change(middle)):
                failed, step = (failed, middle) if trial.works else (middle, step)

    def _may_be_best(self, change: Change) -> bool:
        return change.size < min((t.cost for t in self._trials if t.works), default=math.inf)

    def _try(self, change: Change) -> _Trial | None:
        """None where a trial is not allowed, not affordable or not needed."""
        if self._seconds <= 0 or len(self._trials) >= MOST_TRIALS or not self._may_be_best(change):
            return None
        base, check = self._found.job, self._worst.check
        games = min(base.games, max(FEWEST_GAMES, int(TRIAL_SHARE * base.games)))
        examiner = replace(self._examiner, level=TRIAL_LEVEL, games=0)
        try:
            job = self._trained_for(on_fresh_deals(base, TRIALS).with_games(games), change)
            found = examiner.examine(job, [check], looks=1, ways=self._ways, with_worth=False)
        except GemsimError:  # The options refuse it, or the rules were not written for it.
            return None
        self._examiner.games += examiner.games
        self._seconds -= games * job.seconds_per_game()
        own = self._own(found)
        if not own and (check not in OF_COMPONENTS or not found.readings):
            return None
        excess = max((reading.excess for reading in own), default=-1)
        spills = (r for r in found.readings if check == "seat" and r not in own and r.excess > 0)
        spill = next(spills, None)
        works = all(r.excess < -MARGIN or r.allowed.grade(r.figure) == FINE for r in own)
        self._trials.append(_Trial(change, own[0] if own else None, excess, spill, works))
        return self._trials[-1]

    def _trained_for(self, base: Job, change: Change) -> Job:
        """Training is dear, so a trial has it only where what the bot picks is the problem."""
        job = base.with_rules(change.rules)
        for name, training in job.lineup.trainings().items():
            model = base.models()[name]
            if self._worst.check in (*OF_ONE_THING, "skill"):
                self._seconds -= min(model.notes.effort, course.GOING_ON * course.full_effort())
            else:
                training.hold(job.ruleset, job.players, model)
        return job

    def _own(self, found: Examination) -> list[Reading]:
        """The problem's readings. A component that is no longer offered has none."""
        readings = {reading.key: reading for reading in found.readings}
        return [readings[problem.key] for problem in self._problems if problem.key in readings]

    def _confirmed(self, change: Change, attempt: int) -> Fix:
        job = on_fresh_deals(self._found.job, CONFIRMATION, attempt).with_rules(change.rules)
        job = job.with_games(min(job.games, max(FEWEST_GAMES, job.games // 2)))
        found = self._examiner.examine(
            job, ways=self._ways, with_worth=False, insist=self._problems
        )
        own, earlier = self._own(found), {r.key: r for r in self._found.readings}
        is_there = bool(own) or self._worst.check in OF_COMPONENTS
        is_confirmed = is_there and all(reading.grade == FINE for reading in own)
        worse = (r for r in found.readings if r not in own and _is_worse(r, earlier.get(r.key)))
        side_effects = tuple(sorted(worse, key=lambda reading: reading.rank))
        return Fix(self._worst, change, own[0] if own else None, is_confirmed, side_effects)


def _shortcomings(fix: Fix) -> tuple[bool, bool]:
    return not fix.is_confirmed, any(effect.grade == PROBLEM for effect in fix.side_effects)


def _is_worse(now: Reading, then: Reading | None) -> bool:
    """Whether it has moved further than chance would move it, to the limit or past it."""
    if then is None:
        return now.grade == PROBLEM
    has_moved = now.figure.low > then.figure.high or now.figure.high < then.figure.low
    is_new = GRADES.index(now.grade) < GRADES.index(then.grade) and not then.doubt
    is_further = now.excess > max(0, then.excess)
    return now.grade != FINE and is_further and (has_moved or (is_new and then.grade == FINE))
