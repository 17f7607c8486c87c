"""From games that have been played to the readings of each check.

A check that cannot apply gives the reason in place of readings.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.occurrences import score_events
from gemsim.analysis.parts import NOBODY, Array, Part, each_part, sole_highest
from gemsim.analysis.samples import FEWEST_DEALS, Key
from gemsim.core.constant_sum import is_for_stakes
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Interval, Sums, Unit, bonferroni, difference, estimate
from gemsim.studies.component_values import Tally, sums_of
from gemsim.studies.diagnosis.amounts import amounts, card_names
from gemsim.studies.diagnosis.limits import Limits
from gemsim.studies.diagnosis.readings import PROBLEM, Range, Reading, Worth

Found = list[Reading] | str

OTHER_HALVES = 8  # The second halves of other games that each first half is joined to.
FEWEST_LEADS = 0.1  # With a last player at half time in fewer games, there is no lead to judge.
NO_RIVALS = "nobody has a rival"
NO_CHOICE = "no player ever chooses between two components"
ONLY_AMOUNTS = "the players choose only between higher and lower numbers"
FOR_STAKES = "The scores tell another story, and they may be what counts in a game for stakes."


def _rate(happened: Array) -> Sums:
    return Sums(happened.astype(float), np.ones(len(happened)), len(happened), 1, Unit.RATE)


def _unless(reading: Reading, *, is_doubtful: bool) -> Reading:
    """A share of wins is no problem in a game for stakes, if the scores say otherwise."""
    is_past = is_doubtful and reading.grade == PROBLEM
    return replace(reading, doubt=FOR_STAKES) if is_past else reading


@dataclass
class SelfPlay:
    """The checks on a run in which one bot has every seat, so that each game is a deal of its own.

    Attributes:
        level: At which the intervals of one check hold together.
        ways: Ways to gain points that get a reading even if they never occur.
        written: Sources that the rules name. One that never changes a score is unreached.
    """

    run: Run
    limits: Limits
    level: float
    ways: Collection[str] = ()
    written: Collection[str] = ()

    def __post_init__(self) -> None:
        self._store, self._players = store_of(self.run), self.run.settings["players"]
        self._sides = self._store.sides

    def found(self, check: str) -> Found:
        """The readings of one of `CHECKS`."""
        found: Found = self.CHECKS[check](self)
        return found

    def _gathered(self, values: Callable[[Part], Array]) -> Array:
        return np.concatenate([values(part) for part in each_part(self.run)], axis=-1)

    def _readings(self, check: str, figures: Mapping[str, Sums], allowed: Range) -> list[Reading]:
        level = bonferroni(self.level, len(figures))
        return [
            Reading(check, self._players, of, estimate(sums, level), allowed)
            for of, sums in figures.items()
        ]

    @cached_property
    def _wins(self) -> Array:
        return self._gathered(lambda part: part.by_side(part.win_shares))

    @cached_property
    def _scores(self) -> Array:
        return self._gathered(lambda part: part.by_side(part.scores))

    def why_wins_cannot_tell(self) -> str:
        """Why no share of the wins is the fair one, if none is."""
        if len(self._sides) == 1:
            return NO_RIVALS
        return "" if self._store.has_equal_sides else "the teams differ in size"

    def _seat(self) -> Found:
        if reason := self.why_wins_cannot_tell():
            return reason
        has_winner = self._wins.sum(axis=0) > 0
        if has_winner.sum() < FEWEST_DEALS:
            return "hardly any game has a winner"
        sides = zip(self._sides, self._wins[:, has_winner], strict=True)
        figures = {str(side[0]): _rate(wins) for side, wins in sides}
        fair, room = 1 / len(figures), self.limits.seat / len(figures)
        readings = self._readings("seat", figures, Range(fair - room, fair + room, fair))
        if not is_for_stakes(self._scores.T):
            return readings
        gains = self._scores.mean(axis=1) - self._scores.mean()
        return [
            _unless(reading, is_doubtful=(reading.figure.estimate - fair) * gain <= 0)
            for reading, gain in zip(readings, gains, strict=True)
        ]

    def _ties(self) -> Found:
        if len(self._sides) == 1:
            return NO_RIVALS
        shared = _rate((self._wins > 0).sum(axis=0) > 1)
        return self._readings("ties", {"": shared}, Range(most=self.limits.ties))

    def _endless(self) -> Found:
        cut_short = _rate(self._gathered(lambda part: part.ended("move_limit")))
        return self._readings("endless", {"": cut_short}, Range(most=self.limits.endless))

    def _winnable(self) -> Found:
        if len(self._sides) > 1:
            return "the players are rivals"
        won = _rate(self._gathered(lambda part: part.ended("won")))
        return self._readings("winnable", {"": won}, Range(*self.limits.winnable, 0.5))

    def _runaway(self) -> Found:
        if len(self._sides) == 1:
            return NO_RIVALS
        if self._gathered(lambda part: part.is_won_on_points).mean() < 0.9:
            return "the highest score is not what wins"
        halves = self._gathered(_at_half_time)
        last, games = sole_highest(-halves), np.arange(halves.shape[1])
        is_judged = last != NOBODY
        if is_judged.sum() < max(FEWEST_DEALS, FEWEST_LEADS * len(games)):
            return "the scores at half time show no lead"
        usual = np.zeros(len(games))
        for shift in range(1, OTHER_HALVES + 1):
            ends = halves + np.roll(self._scores - halves, shift, axis=1)
            is_best = ends == ends.max(axis=0)
            usual += is_best[last, games] / is_best.sum(axis=0) / OTHER_HALVES
        usual, actual = usual[is_judged], self._wins[last, games][is_judged]
        if not (expected := float(usual.mean())):
            return "no second half gains enough points to turn a game"
        ratio = Sums(actual, usual, len(usual), 1 / expected, Unit.AMOUNT, is_count=True)
        value, low, high, deals = estimate(ratio, self.level)
        figure = Interval(value * expected, low * expected, min(1, high * expected), deals)
        allowed = Range(least=self.limits.runaway * expected, ideal=expected)
        return [Reading("runaway", self._players, "", figure, allowed)]

    def _unreached(self) -> Found:
        parts = list(map(_games_by_way, each_part(self.run)))
        ways = {*self.ways, *(way for _, part in parts for way in part)}
        if self.written:
            ways |= {*self.written} - {*self.run.read("events", columns=["source"]).source}
        if not ways:
            return "no points are gained"
        figures = {
            way: _rate(np.concatenate([part.get(way, np.zeros(size)) for size, part in parts]))
            for way in sorted(ways)
        }
        return self._readings("unreached", figures, Range(least=self.limits.unreached))

    CHECKS: ClassVar[dict[str, Callable[["SelfPlay"], Found]]] = {
        "endless": _endless,
        "seat": _seat,
        "runaway": _runaway,
        "ties": _ties,
        "unreached": _unreached,
        "winnable": _winnable,
    }

    @property
    def scores_at_stake(self) -> Array | None:
        """Each seat's score in each game, if the highest score of a lone player is what wins."""
        is_on_points = self._gathered(lambda part: part.is_won_on_points).mean() >= 0.9
        return self._scores if is_on_points and len(self._sides) == self._players else None


def _at_half_time(part: Part) -> Array:
    return part.by_side(part.standings[:, part.rounds // 2, np.arange(len(part.ids))])


def _games_by_way(part: Part) -> tuple[int, dict[str, Array]]:
    """The number of games, and whether each had each way to gain points."""
    events, games = score_events(part), len(part.ids)
    is_gain = (part.column("events", "points") > 0) & (part.column("events", "ply") >= 0)
    gains = events._replace(kinds=events.kinds[is_gain], games=events.games[is_gain])
    ways = {events.names[kind] for kind in np.unique(gains.kinds)}
    for source, details in part.built_in.details_of.items() if part.built_in else ():
        if any(way.startswith(f"{source}.") for way in ways):
            ways.update(f"{source}.{detail}" for detail in details)
    return games, {way: gains.per_game(way, games) > 0 for way in ways}


def skill(run: Run, bot: str, limits: Limits, level: float) -> list[Reading]:
    """From a run in which `bot` has one side, and random play all others."""
    store, found = store_of(run), sample_metrics(run, Selection.of(["win_share", "score"]))
    (rival,) = {*store.bot_names} - {bot}
    own, others = (found[Key("win_share", "bot", name)] for name in (bot, rival))
    seats, sides = store.settings["bots"].count(bot), len(store.sides)
    wins = own.numerator / own.denominator * seats
    decided = wins + others.numerator / others.denominator * (store.settings["players"] - seats)
    if np.count_nonzero(decided) < FEWEST_DEALS:
        return []
    games = store.games_per_deal
    share = Sums(wins * games, decided * games, own.deals, 1, Unit.RATE)
    allowed = Range(least=limits.skill / sides, ideal=1 / sides)
    reading = Reading("skill", store.settings["players"], "", estimate(share, level), allowed)
    scores = run.read("seats", columns=["score"]).score.to_numpy().reshape(len(run), -1)
    gain = difference(
        found[Key("score", "bot", rival)], found[Key("score", "bot", bot)], level, paired=True
    )
    return [_unless(reading, is_doubtful=is_for_stakes(scores) and gain.low > 0)]


def components(counted: Tally, job: Job, limits: Limits, level: float) -> Found:
    """The readings `strong` and `weak` of each component that has been offered in a few deals."""
    found, yardstick = sums_of(counted.rows, counted.yardstick), counted.yardstick
    level, worth = bonferroni(level, len(found)), 2 * limits.worth * yardstick.spread
    rates = {key: f["pick_rate"].value for key, f in found.items() if f["pick_rate"].deals >= 2}
    numbers, readings = amounts(rates, card_names(job.ruleset.options)), []
    for component in (each for each in rates if each not in numbers):
        figures = found[component]
        picks = estimate(figures["pick_rate"], level)
        value = estimate(figures["value"], level) if "value" in figures else None
        for check, allowed, harmless in (
            ("strong", Range(most=limits.strong, ideal=1), Range(most=worth)),
            ("weak", Range(least=limits.weak), Range(least=-worth)),
        ):
            gain = Worth(value, harmless, yardstick.is_score)
            readings.append(Reading(check, job.players, component.name, picks, allowed, gain))
    return readings or (ONLY_AMOUNTS if numbers else NO_CHOICE)
