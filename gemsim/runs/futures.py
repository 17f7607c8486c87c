"""Playing the futures of positions: each candidate move, on the same samples of what is unseen."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.lineup import Lineup, default_bot
from gemsim.core.chance import Purpose, derive
from gemsim.core.ruleset import Ruleset, State
from gemsim.core.status import ONLOOKER, Outcome, Teams
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.runs.batch import play, suits_threads
from gemsim.runs.bot_errors import bot_failures
from gemsim.runs.execute import Execution
from gemsim.runs.job import FEWEST_PARTS, SECONDS_PER_PART, Job
from gemsim.runs.schedule import Games, Schedule
from gemsim.runs.start import Start
from gemsim.support.checks import MAX_SEED, whole
from gemsim.support.halt import Halt
from gemsim.support.workers import as_finished

Floats = NDArray[np.float64]

MOST_GAMES_PER_TASK = 20_000
SHORTEST_TASK = 0.01  # In seconds.


@dataclass(frozen=True, kw_only=True)
class _Fork(Start):
    """A start whose position is written out only to travel, since reading one is slow."""

    game: Game

    def state(self, ruleset: Ruleset) -> State:
        state = state_in(self.game)
        return Start.of(self.game).state(ruleset) if ruleset.unresolved_moves(state) else state

    def __reduce__(self) -> tuple[Any, ...]:
        return Start, (Start.of(self.game).position, self.viewer, self.opener, self.openings)


class Branch(NamedTuple):
    """The futures of one position: `width` candidates, each on the same `samples`."""

    start: Start
    samples: int
    width: int = 1

    @classmethod
    def of(
        cls, game: Game, moves: Iterable[object], samples: int, *, onlooker: bool = False
    ) -> "Branch":
        """Each move as its mover sees it, or as an onlooker does. With none, the bot chooses."""
        seat, texts = game.to_move or 0, tuple(map(str, moves))
        start = _Fork({}, ONLOOKER if onlooker else seat, seat, texts, game=game.copy())
        return cls(start, samples, max(1, len(texts)))


class Endings(NamedTuple):
    """How a branch's games ended. Each array runs over candidates, samples and seats."""

    chances: Floats
    scores: Floats


@dataclass(frozen=True)
class _CommonSamples(Schedule):
    """A deal's repeats are the candidates, so they share the bots' luck as well as the cards."""

    def games(self, ids: range) -> Games:
        game_id = np.arange(ids.start, ids.stop)
        deals = range(ids.start // self.repeats, -(-ids.stop // self.repeats))
        once = Schedule(self.seed, self.seats, rotate=False, repeats=1).games(deals)
        at = game_id // self.repeats - deals.start
        return Games(*(column[at] for column in once))._replace(game_id=game_id)


class _Piece(NamedTuple):
    """Some whole samples of the branch at a place."""

    place: int
    branch: Branch
    seed: int
    ids: range


def win_chances(win_shares: Floats, is_won: NDArray[Any], teams: Teams | None) -> Floats:
    """Each seat's side's share of the win, which is whole where all win together."""
    chances = win_shares.copy()
    for team in teams or ():
        chances[:, team] = win_shares[:, team].sum(axis=1, keepdims=True)
    chances[is_won] = 1
    return chances


def result_of(game: Game, samples: int) -> Endings:
    """The ending of a game that is over, as if it had been sampled so often."""
    ruleset, players = ruleset_in(game), len(game.scores)
    shares = np.isin([range(players)], ruleset.winners(state_in(game))).astype(float)
    is_won = np.array([game.outcome == "won"])
    chances = win_chances(shares / max(1, shares.sum()), is_won, ruleset.teams(players))
    return Endings(
        *(np.tile(row, (1, samples, 1)) for row in (chances, np.array(game.scores, float)))
    )


class Futures:
    """Plays branches with a job's bots. Each call gets samples that no earlier one had.

    Attributes:
        played: The games played out so far, of which `cut_short` reached the move limit.
    """

    def __init__(self, job: Job, execution: Execution) -> None:
        self.job, self._execution = replace(job, log_moves=False), execution
        self.played = self.cut_short = self._branches = 0
        self._bar: Any = None
        self.job.prepare(execution.n_jobs, execution.progress)

    @classmethod
    def of(cls, game: Game, bot: object, seed: object, execution: Execution) -> "Futures":
        """Check a user's settings for the futures of a game, with one bot in every seat."""
        ruleset = ruleset_in(game)
        lineup = Lineup.of(
            [default_bot(ruleset) if bot is None else bot], len(game.scores), ruleset
        )
        schedule = Schedule(whole("seed", seed, 0, MAX_SEED), lineup.seats, rotate=False, repeats=1)
        return cls(Job(ruleset, "default", lineup, schedule, 1, False), execution)

    def seconds_from(self, ply: int) -> float:
        """The rough cost of one game that is played out from there."""
        left = 1 - ply / self.job.ruleset.spec.typical_moves
        return self.job.seconds_per_game() * max(0.25, left)

    def progress(self, games: float, title: str) -> Any:
        """A bar for about so many games, to hold open while they are played."""
        self._bar = self._execution.bar(max(1, int(games)), title)
        return self._bar

    def play(self, branches: Sequence[Branch], *, alike: bool = False) -> list[Endings]:
        """The endings of each branch. They depend on the seed, and never on the workers.

        With `alike` the branches share their samples, so that like positions get like figures.
        """
        sizes = [branch.samples * branch.width for branch in branches]
        shapes = [(2, size, self.job.players) for size in sizes]
        numbers = [self._branches + (0 if alike else at) for at in range(len(branches))]
        seeds = derive(self.job.schedule.seed, Purpose.FUTURE, numbers) & np.uint64(MAX_SEED)
        found, tasks = [*map(np.empty, shapes)], list(self._tasks(branches, seeds.tolist()))
        self._branches += len(branches)
        self._bar.total = max(self._bar.total, self._bar.n + sum(sizes))
        threads = len(tasks) < 2 or suits_threads(replace(self.job, games=sum(sizes)))
        n_jobs = self._execution.n_jobs
        with closing(as_finished(_play, self.job, tasks, n_jobs, threads=threads)) as finished:
            for place, ids, endings, cut_short in (each for task in finished for each in task):
                found[place][:, ids.start : ids.stop] = endings
                self.played, self.cut_short = self.played + len(ids), self.cut_short + cut_short
                self._bar.update(len(ids))
        return [
            Endings(*both.reshape(2, branch.samples, branch.width, -1).swapaxes(1, 2))
            for both, branch in zip(found, branches, strict=True)
        ]

    def _tasks(self, branches: Sequence[Branch], seeds: list[int]) -> Iterator[tuple[list[_Piece]]]:
        """Large branches are cut up, and small ones go together."""
        seconds, games = self.job.seconds_per_game(), sum(b.samples * b.width for b in branches)
        shared_out = max(games / FEWEST_PARTS, SHORTEST_TASK / seconds)
        size = min(shared_out, SECONDS_PER_PART / seconds, MOST_GAMES_PER_TASK)
        task, held = list[_Piece](), 0
        for place, (branch, seed) in enumerate(zip(branches, seeds, strict=True)):
            stop = branch.samples * branch.width
            step = max(1, int(size / branch.width)) * branch.width
            for first in range(0, stop, step):
                task.append(_Piece(place, branch, seed, range(first, min(first + step, stop))))
                held += len(task[-1].ids)
                if held + branch.width > size:
                    yield (task,)
                    task, held = [], 0
        if task:
            yield (task,)


def _play(job: Job, pieces: list[_Piece], halt: Halt) -> list[tuple[int, range, Endings, int]]:
    found = []
    for place, branch, seed, ids in pieces:
        schedule = _CommonSamples(seed, job.lineup.seats, False, branch.width, job.schedule.teams)
        own = replace(job, schedule=schedule, start=branch.start)
        with bot_failures(own, None):
            played = play(own, ids, halt)
        chances = win_chances(played.win_shares, played.outcomes == Outcome.WON, schedule.teams)
        cut_short = int((played.outcomes == Outcome.MOVE_LIMIT).sum())
        found.append((place, ids, Endings(chances, played.scores), cut_short))
    return found
