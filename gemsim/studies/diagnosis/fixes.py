"""Finding the smallest change that mends a problem, and confirming it on fresh deals."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from gemsim.bots.learning import course
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.studies.diagnosis.changes import OF_ONE_THING, Change, Dial, dials, seat_rules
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
EITHER_WAY = ("seat", "ties")  # A higher number may mend these, even where a lower one does too.

# A trial only proposes. Its change works if it is fine at this level, or so far within the limit.
TRIAL_LEVEL, MARGIN = 0.7, 0.4
LEAST_GAIN = 0.1  # In excess. A change that gains less has not helped.
TRIALS, CONFIRMATION = 100, 101  # Their deals.


@dataclass(frozen=True)
class Fix:
    """The best change that was found for a problem, or the one that came nearest.

    Attributes:
        before: The worst reading of the problem, and `after` the same under the change.
        side_effects: The other readings that it makes worse.
        tried: What was changed in any trial, in words.
        left: Other seats that seem to be past the limit under the change, the worst first.
        is_cut_short: Whether the time ran out while there were still changes to try.
    """

    before: Reading
    change: Change | None = None
    after: Reading | None = None
    is_confirmed: bool = False
    side_effects: tuple[Reading, ...] = ()
    tried: tuple[str, ...] = ()
    left: tuple[Reading, ...] = ()
    is_cut_short: bool = False

    @property
    def is_advised(self) -> bool:
        """Whether the change seems to bring the problem within its limit, if not surely."""
        return self.change is not None and (self.after is None or self.after.excess <= 0)

    @property
    def is_plain(self) -> bool:
        """Whether it is confirmed, and makes nothing clearly worse."""
        return self.is_confirmed and not self.side_effects


@dataclass(frozen=True)
class _Trial:
    change: Change
    after: Reading | None
    excess: float
    works: bool

    @property
    def order(self) -> tuple[bool, float]:
        """The lowest for the trial that is confirmed first, or else came nearest."""
        return not self.works, self.change.size if self.works else self.excess


class Workshop:
    """The search for one fix.

    Args:
        problems: Readings of one check, the worst first. A fix must bring that one within its
            limit, and leave none of the others clearly past it.
        seconds: What its trials may cost, roughly and on one core.
        fewest: The trials that it may make whatever they cost.
    """

    def __init__(
        self,
        examiner: Examiner,
        found: Examination,
        problems: list[Reading],
        seconds: float,
        fewest: int = 0,
    ) -> None:
        self._examiner, self._found, self._problems = examiner, found, problems
        self._worst, self._seconds, self._fewest = problems[0], seconds, fewest
        self._ways = [reading.of for reading in problems if reading.check == "unreached"]
        self._trials: list[_Trial] = []
        self._attempts = itertools.count()
        self._is_cut_short = False

    def fix(self) -> Fix:
        """Confirm a house rule for the seats. Failing that, try the game's own options."""
        options, scores = self._found.job.ruleset.options, self._found.self_play.scores_at_stake
        foreseen = seat_rules(options, self._worst, scores)
        fixes = self._confirm(foreseen, until=lambda fix: fix.is_confirmed)
        if not any(fix.is_confirmed for fix in fixes):
            for dial in dials(options, self._worst, scores):
                self._turn(dial)
            trials = sorted(self._trials, key=lambda trial: trial.order)
            working = [t.change for t in trials if t.works and t.change not in foreseen]
            fixes += self._confirm(working, until=lambda fix: not any(_shortcomings(fix)))
            if not fixes and trials and trials[0].excess < self._worst.excess - LEAST_GAIN:
                fixes.append(Fix(self._worst, trials[0].change, trials[0].after))
        changes = [*foreseen, *(trial.change for trial in self._trials)]
        tried = tuple(dict.fromkeys(change.subject for change in changes))
        best = best_of(fixes) if fixes else Fix(self._worst)
        return replace(best, tried=tried, is_cut_short=self._is_cut_short)

    def _confirm(self, changes: list[Change], until: Callable[[Fix], bool]) -> list[Fix]:
        """The first few in turn, each on deals of its own."""
        fixes = []
        for change in changes[:MOST_CONFIRMED]:
            fixes.append(self._confirmed(change, next(self._attempts)))
            if until(fixes[-1]):
                break
        return fixes

    def _turn(self, dial: Dial) -> None:
        """Double the step while that helps, then halve the gap to the smallest that works."""
        failed, step, excess = 0, dial.first, self._worst.excess
        mended_by = {trial.change.subject for trial in self._trials if trial.works}
        if dial.change(step).subject in mended_by and self._worst.check not in EITHER_WAY:
            return
        while step > 1 and not self._may_be_best(dial.change(step)):
            step -= 1
        while (trial := self._try(dial.change(step))) and not trial.works:
            is_worse = trial.excess > excess + 0.25
            is_idle = failed and trial.excess > excess - LEAST_GAIN and not dial.is_sure
            if is_worse or is_idle or step == dial.last:
                return
            failed, step, excess = step, min(dial.last, 2 * step), trial.excess
        while trial and step - failed > max(1, step // 10):
            middle = (failed + step) // 2
            if trial := self._try(dial.change(middle)):
                failed, step = (failed, middle) if trial.works else (middle, step)

    def _may_be_best(self, change: Change) -> bool:
        return change.size < min((t.change.size for t in self._trials if t.works), default=math.inf)

    def _try(self, change: Change) -> _Trial | None:
        """None where a trial is not allowed, not affordable or not needed."""
        if not self._may_be_best(change):
            return None
        is_late = self._seconds <= 0 and len(self._trials) >= self._fewest
        if is_late or len(self._trials) >= MOST_TRIALS:
            self._is_cut_short = True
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
        played = len(found.self_play.run) if found.is_stalled else games
        self._seconds -= played * found.job.seconds_per_game()
        own = self._own(found)
        if not own and not (self._may_remove(change) and found.readings):
            return None
        excess = max((reading.excess for reading in own), default=-1)
        works = all(r.excess < -MARGIN or r.allowed.grade(r.figure) == FINE for r in own)
        self._trials.append(_Trial(change, own[0] if own else None, excess, works))
        return self._trials[-1]

    def _trained_for(self, base: Job, change: Change) -> Job:
        """Training is dear, so a trial has it only where what the bot picks is the problem."""
        job = base.with_rules(change.rules)
        for name, training in job.lineup.trainings().items():
            model = base.models()[name]
            if self._worst.check in (*OF_ONE_THING, "skill", "endless"):
                self._seconds -= min(model.notes.effort, course.GOING_ON * course.full_effort())
            else:
                training.hold(job.ruleset, job.players, model)
        return job

    def _may_remove(self, change: Change) -> bool:
        return self._worst.check in OF_COMPONENTS and change.may_remove

    def _own(self, found: Examination) -> list[Reading]:
        """The problem's readings. A component that is no longer offered has none."""
        readings = {reading.key: reading for reading in found.readings}
        return [readings[problem.key] for problem in self._problems if problem.key in readings]

    def _confirmed(self, change: Change, attempt: int) -> Fix:
        job = on_fresh_deals(self._found.job, CONFIRMATION, attempt).with_rules(change.rules)
        job = job.with_games(min(job.games, max(FEWEST_GAMES, job.games // 2)))
        found = self._examiner.examine(
            job, looks=2, ways=self._ways, with_worth=False, insist=[self._worst]
        )
        own = self._own(found)
        if not own and (found.is_stalled or not self._may_remove(change)):
            return Fix(self._worst)
        is_mended = all(r.grade == FINE for r in own[:1]) and all(r.grade != PROBLEM for r in own)
        others = [reading for reading in found.readings if reading not in own]
        side_effects = side_effects_among(others, self._found.readings)
        after = own[0] if own else None
        seats = found.readings if self._worst.check == "seat" else []
        past = (r for r in seats if r.check == "seat" and r.excess > 0)
        left = sorted((r for r in past if r not in (after, *side_effects)), key=lambda r: r.rank)
        return Fix(self._worst, change, after, is_mended, side_effects, left=tuple(left))


def _shortcomings(fix: Fix) -> tuple[bool, bool]:
    return not fix.is_confirmed, any(effect.grade == PROBLEM for effect in fix.side_effects)


def best_of(fixes: list[Fix]) -> Fix:
    """The first that is confirmed, unless a later one is free of the problems that it brings."""
    harmed = {each.check for fix in fixes for each in fix.side_effects if each.grade == PROBLEM}
    return min(
        fixes,
        key=lambda fix: (not fix.is_confirmed, any(e.check in harmed for e in fix.side_effects)),
    )


def side_effects_among(now: list[Reading], before: list[Reading]) -> tuple[Reading, ...]:
    """The readings that a change has made worse, the worst first."""
    earlier = {reading.key: reading for reading in before}
    worse = [reading for reading in now if _is_worse(reading, earlier.get(reading.key))]
    causes = [*worse, *(reading for reading in before if reading.grade == PROBLEM)]
    own = (reading for reading in worse if not reading.follows_from(causes))
    return tuple(sorted(own, key=lambda reading: reading.rank))


def _is_worse(now: Reading, then: Reading | None) -> bool:
    """Whether it has moved further than chance would move it, to the limit or past it."""
    if then is None:
        return now.grade == PROBLEM
    is_new = GRADES.index(now.grade) < GRADES.index(then.grade) and not then.doubt
    is_further = now.excess > max(0, then.excess)
    return (
        now.grade != FINE
        and is_further
        and (now.is_apart_from(then) or (is_new and then.grade == FINE))
    )
