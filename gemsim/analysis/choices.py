"""Judging moves by their futures. The best is chosen on some samples and measured on others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.analysis.recipes import source
from gemsim.bots.lineup import suggest
from gemsim.play.game import Game
from gemsim.runs.futures import Branch, Endings, Floats, Futures
from gemsim.stats.estimates import Interval, Sums, Unit, difference, estimate
from gemsim.support.checks import one_of, whole
from gemsim.support.numbers import NumberFormat, rough_share
from gemsim.support.text import counted

LEVEL = 0.95
METRICS = ("win_share", "score")
SELDOM = 0.04  # A solitaire that is not clearly won more often than this is judged by its score.
FEWEST_SAMPLES, MOST_SAMPLES = 10, 1_000_000
FOLDS = 4


def checked_samples(games: object) -> int | None:
    """A user's `games`, if given."""
    return None if games is None else whole("games", games, FEWEST_SAMPLES, MOST_SAMPLES)


def checked_metric(metric: object) -> str | None:
    """A user's `metric`, if given."""
    return None if metric is None else one_of("metric", metric, METRICS)


@dataclass(frozen=True)
class Yardstick:
    """What a future is worth to a seat: its win chance, or its score.

    Attributes:
        reason: Why it is the score, unless that was asked for.
        spread: The standard deviation of an open game's result, from which limits are taken.
    """

    is_score: bool = False
    reason: str = ""
    spread: float = 0.5

    @classmethod
    def of(cls, metric: str | None, endings: Endings) -> "Yardstick":
        """The one asked for, or else the one that can tell these endings apart."""
        spread, reason = float(endings.scores.std()), ""
        if metric is None and endings.chances.shape[2] == 1 and spread > 0:
            if max(cls().mean(wins).low for wins in endings.chances[:, :, 0]) < SELDOM:
                reason = "The game is seldom won from here, so moves are judged by the final score."
            elif endings.chances.min() == 1:
                reason = "Every game is won from here, so moves are judged by the final score."
        return cls(True, reason, spread or 1) if reason or metric == "score" else cls()

    @property
    def metric(self) -> str:
        """What a result's `metric` calls it."""
        return "score" if self.is_score else "win_share"

    @property
    def name(self) -> str:
        """What it measures."""
        return "final score" if self.is_score else "win chance"

    @property
    def format(self) -> NumberFormat:
        """How its values are written."""
        return NumberFormat(not self.is_score)

    def rounded(self, value: float) -> str:
        """A value, for a sentence."""
        return self._plain(value) if self.is_score else rough_share(value)

    def points(self, gap: float) -> str:
        """A difference, for a sentence."""
        number = self._plain(gap) if self.is_score else f"{100 * gap:z.{int(abs(gap) < 0.0095)}f}"
        unit = "point" if self.is_score else "percentage point"
        return f"{number} {unit}{'' if number == '1' else 's'}"

    def _plain(self, score: float) -> str:
        return f"{score:z,.{int(self.spread < 20)}f}"

    def values(self, endings: Endings, seat: int) -> Floats:
        """A row for each candidate, and a column for each sample."""
        return (endings.scores if self.is_score else endings.chances)[:, :, seat]

    def merits(self, endings: Endings, seat: int) -> Floats:
        """A figure for each candidate, to choose by. It is steadier than its share of wins.

        Half of it is the win chance that the final leads predict, so that a game in which the
        score says nothing of the winner, or in which the lowest wins, is not misread.
        """
        values, scores = self.values(endings, seat), endings.scores
        if self.is_score:
            return values.mean(axis=1)  # type: ignore[no-any-return]
        rivals = np.delete(scores, seat, axis=2)
        leads = scores[:, :, seat] - (rivals.max(axis=2) if rivals.size else 0)
        leads = leads - leads.mean()
        slope = (leads * values).sum() / max((leads * leads).sum(), 1e-9)
        return (values + (slope + 1e-9) * leads).mean(axis=1)  # type: ignore[no-any-return]

    def sums(self, values: Floats) -> Sums:
        """One candidate's samples, as a figure."""
        span = max(self.spread, float(np.ptp(values))) if self.is_score else 1
        unit = Unit.AMOUNT if self.is_score else Unit.RATE
        return Sums(values, np.ones(len(values)), len(values), span, unit)

    def mean(self, values: Floats) -> Interval:
        """One candidate's figure."""
        return estimate(self.sums(values), LEVEL)

    def gap(self, better: Floats, worse: Floats, level: float) -> Interval:
        """How far one candidate lies above another, on the same samples."""
        return difference(self.sums(worse), self.sums(better), level, paired=True)


def fairly_best(values: Floats, merits: Floats, among: Sequence[int] | slice) -> float:
    """The value of the best of some candidates. Each fold measures what the other folds choose."""
    own, best = values[among], merits[among].argmax(axis=0)
    samples = np.arange(values.shape[1])
    return float(own[best[samples % FOLDS], samples].mean())


def merits_by_fold(yardstick: Yardstick, endings: Endings, seat: int) -> Floats:
    """For `fairly_best`: each candidate's merit without each fold's own samples."""
    folds = np.arange(endings.scores.shape[1]) % FOLDS
    others = (Endings(*(part[:, folds != fold] for part in endings)) for fold in range(FOLDS))
    return np.column_stack([yardstick.merits(each, seat) for each in others])


class _Race:
    """Sequential halving among one position's moves. The bot's own move stays in to the end."""

    def __init__(self, game: Game, futures: Futures, samples: int) -> None:
        self._game, self.moves = game, [*map(str, game.legal_moves())]
        self._rounds = math.ceil(math.log2(len(self.moves)))
        self._games_per_round = 2 * samples // self._rounds
        self._kept: Endings | None = None
        job = futures.job
        self._seeded = str(suggest(game, job.lineup.bots[0], job.schedule.seed))

    def branch(self) -> Branch:
        return Branch.of(self._game, self.moves, max(2, self._games_per_round // len(self.moves)))

    def halve(self, endings: Endings, yardstick: Yardstick) -> None:
        if self._kept is not None:
            endings = Endings(*map(np.hstack, zip(self._kept, endings, strict=True)))
        merits = yardstick.merits(endings, self._game.to_move or 0)
        merits[self.moves.index(self._seeded)] += math.inf if len(self.moves) > 2 else 1e-12
        best: NDArray[Any] = np.argsort(-merits, kind="stable")[: (len(self.moves) + 1) // 2]
        self.moves = [self.moves[at] for at in best]
        self._kept = Endings(*(part[best] for part in endings))


def best_moves(
    futures: Futures, games: Sequence[Game], yardstick: Yardstick, samples: int
) -> list[str]:
    """A best move in each position, which must offer a choice, from about 2 * `samples` games."""
    races = [_Race(game, futures, samples) for game in games]
    while running := [race for race in races if len(race.moves) > 1]:
        played = futures.play([race.branch() for race in running])
        for race, endings in zip(running, played, strict=True):
            race.halve(endings, yardstick)
    return [race.moves[0] for race in races]


def method_notes(futures: Futures, yardstick: Yardstick) -> list[str]:
    """How figures from these futures were made."""
    notes = [
        yardstick.reason,
        f"The bot {futures.job.lineup.names[0]} played the game out "
        f"{counted(futures.played, 'time')}, with the unseen cards and the luck drawn afresh. A "
        "stronger player may be able to make more of a move.",
    ]
    if futures.cut_short:
        notes.append(f"{futures.cut_short:,} of those games reached the move limit.")
    return [note for note in notes if note]


def settings_code(futures: Futures, samples: int, metric: str | None) -> str:
    """The keyword arguments that give the same figures again, as Python."""
    job = futures.job
    given = {
        "games": samples,
        "bot": job.lineup.bots[0],
        "seed": job.schedule.seed,
        "metric": metric,
    }
    return ", ".join(
        f"{name}={source(value)}" for name, value in given.items() if value is not None
    )
