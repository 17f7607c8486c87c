"""The checked settings of a run, and how its games divide into parts."""

import hashlib
import math
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from gemsim.bots.base import Bot, BuiltInBot
from gemsim.bots.learning.model import Model
from gemsim.bots.lineup import Lineup, default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.core.ruleset import Ruleset
from gemsim.runs.schedule import Schedule
from gemsim.runs.start import Start
from gemsim.support.checks import MAX_SEED, flag, whole
from gemsim.support.workers import worker_count

MAX_GAMES = 10**9
MAX_REPEATS = 10**6

# A part is a unit of memory, of progress and of work for one core.
MOVES_PER_PART = 500_000
SECONDS_PER_PART = 0.5
FEWEST_PARTS = 16  # Unless they would be too quick to be worth a file each.
SHORTEST_PART = 0.25
WORTH_SHARING = 0.05  # The seconds from which a run is split between two cores.


@dataclass(frozen=True)
class Job:
    """Everything that decides the games of a run."""

    ruleset: Ruleset
    preset: str
    lineup: Lineup
    schedule: Schedule
    games: int
    log_moves: bool
    shortest_part: float = SHORTEST_PART  # In seconds. It changes no game.
    start: Start | None = None
    drag: float = 1  # How many times as long as usual its games are. It only sizes studies.

    def __post_init__(self) -> None:
        if (teams := self.ruleset.teams(self.players)) != self.schedule.teams:
            object.__setattr__(self, "schedule", replace(self.schedule, teams=teams))

    @classmethod
    def of(
        cls,
        game: GameLike | None,
        *,
        bots: Any = None,
        players: int | None = None,
        games: int = 1,
        seed: int = 0,
        preset: str = "default",
        rules: RulesLike = None,
        rotate: bool = True,
        repeats: int = 1,
        log_moves: bool = True,
        start: Start | None = None,
    ) -> "Job":
        """Check a user's settings."""
        if start is None:
            ruleset = ruleset_of(game, preset, rules)
        else:
            ruleset, players = start.ruleset(game, preset, rules), start.check_players(players)
        lineup = Lineup.of(default_bot(ruleset) if bots is None else bots, players, ruleset)
        schedule = Schedule(
            whole("seed", seed, 0, MAX_SEED),
            lineup.seats,
            flag("rotate", rotate),
            whole("repeats", repeats, 1, MAX_REPEATS),
        )
        games = whole("games", games, 1, MAX_GAMES)
        log_moves = flag("log_moves", log_moves)
        return cls(ruleset, preset, lineup, schedule, games, log_moves, start=start)

    @property
    def players(self) -> int:
        """The number of seats."""
        return len(self.lineup.seats)

    @property
    def deals(self) -> int:
        """The number of whole deals."""
        return self.games // self.schedule.games_per_deal

    def with_rules(self, rules: object, *, players: int | None = None) -> "Job":
        """This job with some options changed, which must suit its players, or else `players`.

        Given any `rules`, a bot that learns goes on from what it has learnt of this job's. It does
        so even if they change nothing, so that a sweep's baseline is as well trained as the rest.
        """
        lineup = self.lineup if rules is None else self.lineup.from_baseline(self.ruleset)
        changed = replace(self, ruleset=self.ruleset.with_rules(rules), lineup=lineup)
        return changed.with_players(self.players if players is None else players)

    def with_bots(self, bots: object, *, players: int | None = None) -> "Job":
        """This job with one bot for each seat, or one for all."""
        lineup = Lineup.of(bots, self.players if players is None else players, self.ruleset)
        return replace(self, lineup=lineup, schedule=replace(self.schedule, seats=lineup.seats))

    def with_players(self, players: int) -> "Job":
        """This job with that many seats. Only a bot that has every seat can fill another number."""
        bots = self.lineup.bots
        seated = bots if len(bots) == 1 else [bots[at] for at in self.lineup.seats]
        return self.with_bots(seated, players=players)

    def with_seed(self, seed: int) -> "Job":
        """This job on other deals."""
        return replace(self, schedule=replace(self.schedule, seed=seed))

    def with_games(self, games: int) -> "Job":
        """This job with that many games."""
        return replace(self, games=whole("games", games, 1, MAX_GAMES))

    def with_deals(self, deals: int) -> "Job":
        """This job with the games of that many deals."""
        return replace(self, games=deals * self.schedule.games_per_deal)

    def in_whole_deals(self, *, at_least: int = 1) -> "Job":
        """This job with its games rounded up to whole deals, and to `at_least` of them."""
        return self.with_deals(max(at_least, math.ceil(self.games / self.schedule.games_per_deal)))

    def seconds_per_game(self) -> float:
        """A rough cost, on one core."""
        seated = (self.lineup.bots[at] for at in self.lineup.seats)
        per_move = sum(bot.seconds_per_move(self.ruleset) for bot in seated)
        return self.drag * self.ruleset.spec.typical_moves * per_move / self.players

    def parts(self, start: int = 0) -> list[range]:
        """Each part's games, from `start`. They depend on the settings, never on the workers."""
        moves, seconds = self.ruleset.spec.typical_moves, self.seconds_per_game()
        shared_out = max((self.games - start) / FEWEST_PARTS, self.shortest_part / seconds)
        size = max(1, int(min(MOVES_PER_PART / moves, SECONDS_PER_PART / seconds, shared_out)))
        count = math.ceil((self.games - start) / size)
        if count < FEWEST_PARTS and (self.games - start) * seconds > WORTH_SHARING:
            size = math.ceil((self.games - start) / (count + count % 2))  # Two cores end together.
        if size > self.schedule.games_per_deal:
            size += -size % self.schedule.games_per_deal
        return [range(at, min(at + size, self.games)) for at in range(start, self.games, size)]

    def settings(self) -> dict[str, Any]:
        """The settings as `run.json` records them."""
        return {
            "game": self.ruleset.spec.name,
            "players": self.players,
            "bots": [self.lineup.names[at] for at in self.lineup.seats],
            "games": self.games,
            "seed": self.schedule.seed,
            "preset": self.preset,
            "rules": self.ruleset.options.to_dict(),
            "rotate": self.schedule.rotate,
            "repeats": self.schedule.repeats,
            "log_moves": self.log_moves,
            **({} if self.start is None else {"start": self.start.position}),
        }

    def using_spare_core(
        self, n_jobs: int | None, later: Iterable[Bot] = ()
    ) -> AbstractContextManager[None]:
        """Within this, a second core may compile the rules, and then bots that play `later`."""
        own = [function for bot in self.lineup.bots for function in bot.code_in(self.ruleset)]
        wanted = (function for bot in later for function in bot.code_in(self.ruleset))
        code = [function for function in dict.fromkeys(wanted) if function not in own]
        return self.ruleset.using_spare_core(code) if worker_count(n_jobs) > 1 else nullcontext()

    def prepare(self, n_jobs: int | None = -1, progress: bool = False) -> None:
        """Compile and train now, so that no worker has to."""
        with self.using_spare_core(n_jobs):
            for bot in self.lineup.bots:
                bot.prepare(self.ruleset, self.players)
            self.ruleset.prepare()
        for training in self.lineup.trainings().values():
            training.model(self.ruleset, self.players, n_jobs, progress=progress)

    def models(self) -> dict[str, Model]:
        """What each bot that learns plays with, by the bot's name."""
        trainings = self.lineup.trainings().items()
        return {name: training.model(self.ruleset, self.players) for name, training in trainings}

    def fingerprint(self) -> str:
        """A hash of the code that decides the games, and of the bots' weights."""
        marks = [self.ruleset.fingerprint()]
        built_in = (bot for bot in self.lineup.bots if isinstance(bot, BuiltInBot))
        marks += [bot.fingerprint(self.ruleset, self.players) for bot in built_in]
        return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
