"""Planning a study's runs, so that all are checked before any is played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gemsim.analysis.samples import FEWEST_DEALS, require_rivals
from gemsim.analysis.second_opinions import repetition
from gemsim.bots.base import Bot
from gemsim.bots.expert import Expert
from gemsim.bots.greedy import Greedy
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.lineup import as_bot, default_bot, unique_names
from gemsim.bots.weighted import weights_of
from gemsim.errors import GemsimError
from gemsim.runs.execute import Execution, run_jobs
from gemsim.runs.job import MAX_GAMES, Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import checked_level
from gemsim.studies.matches import Strength, strength_of
from gemsim.support.checks import flag, one_or_several, whole
from gemsim.support.text import shown

BOTS = ("heuristic", "expert", "casual", "greedy")
QUICK = 15  # A quick study plays this many times fewer games.
# An expert that was not asked for joins a study if it can play so many games in so many seconds.
USEFUL_GAMES, MOST_SECONDS = 100, 20

Label = tuple[Any, ...]


class StudyPlan:
    """A study's settings and its runs. The first bot is the main one; the others check on it."""

    def __init__(self, job: Job, bots: object, level: float, execution: Execution) -> None:
        """`job` has the rules in force and the seed, from which every run starts."""
        self.ruleset, self.level = job.ruleset, checked_level(level)
        self.game, self.rules = self.ruleset.spec.name, self.ruleset.options.to_dict()
        given = [default_bot(self.ruleset)] if bots is BOTS else one_or_several(bots)
        if not given:
            raise GemsimError("bots is empty. Give the main bot, and others to check it against.")
        entrants = list(dict.fromkeys(as_bot(bot, self.ruleset) for bot in given))
        self.too_slow: list[str] = []
        # A headline is always checked at other strengths.
        self._added = self._second_opinions(entrants[0], job.players) if not entrants[1:] else []
        entrants += self._added
        self.bots = dict(zip(unique_names([bot.name for bot in entrants]), entrants, strict=True))
        self.main = next(iter(self.bots))
        self._base, self._execution = job, execution
        self._thrifty = False
        self._jobs: dict[Label, Job] = {}
        self.runs: dict[Label, Run] = {}
        self.strength = Strength({}, [], {})

    def _second_opinions(self, main: Bot, players: int) -> list[Bot]:
        """The usual ones. A weak main bot is first of all set against the default one."""
        names = [default_bot(self.ruleset)] if type(main) is Greedy else BOTS[1:]
        bots = []
        for bot in (as_bot(name, self.ruleset) for name in names):
            seconds = USEFUL_GAMES * self.seconds_per_game(bot, players)
            if isinstance(bot, Expert) and seconds > MOST_SECONDS:
                self.too_slow.append(bot.name)
            elif bot != main:
                bots.append(bot)
        return bots

    def leave_out_expert(self, is_too_slow: Callable[[str], bool]) -> None:
        """Do without an expert that was not asked for, if a study finds it too slow."""
        for name, bot in list(self.bots.items()):
            if isinstance(bot, Expert) and bot in self._added and is_too_slow(name):
                self.too_slow.append(self.bots.pop(name).name)

    def player_counts(self, players: Any) -> list[int]:
        """The counts asked for. None means all that the game and its rules allow."""
        if players is None:
            return [count for count in self.ruleset.spec.players if self._allows(count)]
        counts = list(players) if isinstance(players, range) else one_or_several(players)
        if not counts:
            raise GemsimError(f"players must be a count or a list of counts, not {shown(players)}.")
        return list(dict.fromkeys(map(self.ruleset.check_players, counts)))

    def _allows(self, players: int) -> bool:
        try:
            return bool(self.ruleset.check_players(players))
        except GemsimError:
            if players == self.ruleset.spec.players[0]:
                raise
            return False

    def seconds_per_game(self, bot: Bot, players: int) -> float:
        """A rough cost, for sizing a study to its time."""
        return (
            bot.for_game(self.ruleset).seconds_per_move(self.ruleset)
            * self.ruleset.spec.typical_moves
            * max(1, players / 2)
        )

    def sample_size(
        self, games: int | None, quick: bool, usual: int, *, thrifty: bool = True
    ) -> int:
        """The games asked for, or else a study's usual number or its quick one.

        With `thrifty`, the usual number suits the heuristic, and `add` gives slower bots fewer.
        """
        self._thrifty = thrifty and games is None
        if games is not None:
            return whole("games", games, FEWEST_DEALS, MAX_GAMES)
        return usual // QUICK if flag("quick", quick) else usual

    def restricted(self, style: str, players: int) -> list[Bot]:
        """A heuristic in a style, then copies of the plain one: the main bot, if it is one."""
        main = self.bots[self.main]
        full = main if isinstance(main, Heuristic) else Heuristic()
        given, scale = full.parameters(), self.ruleset.spec.strategy.styles[style].scale
        weights = weights_of(full, self.ruleset, players)
        changed = given["weights"] | {name: weights[name] * by for name, by in scale.items()}
        return [Heuristic(**given | {"weights": changed}, name=style), *[full] * (players - 1)]

    def add(
        self,
        label: Label,
        bots: object,
        players: int,
        games: int,
        *,
        rules: Mapping[str, Any] | None = None,
        repeats: int = 1,
        log_moves: bool = True,
    ) -> None:
        """Plan a run of whole deals, under the study's rules with `rules` changed."""
        job = self._base.with_bots(bots, players=players).with_rules(rules)
        job = replace(job, schedule=replace(job.schedule, repeats=repeats), log_moves=log_moves)
        is_added = any(isinstance(bot, Expert) and bot in self._added for bot in job.lineup.bots)
        if self._thrifty or is_added:
            slowest = max(self.seconds_per_game(bot, players) for bot in job.lineup.bots)
            share = min(1, 2 * self.seconds_per_game(Heuristic(), players) / slowest)
            games = max(int(games * share), min(games // QUICK, USEFUL_GAMES) if is_added else 0)
        self._jobs[label] = job.with_games(max(1, games)).in_whole_deals(at_least=FEWEST_DEALS)

    def play(self, title: str, *, check_bot: bool = False, needs_rivals: bool = True) -> None:
        """Play all that is planned. A bot is checked only in a game without shipped weights."""
        check_bot = flag("check_bot", check_bot)
        self.runs = run_jobs(self._jobs, title, self._execution)
        if needs_rivals:
            require_rivals(self.runs.values(), "This study")
        if check_bot and not self.ruleset.spec.strategy.is_tuned:
            jobs = self._jobs.values()
            self.check_main(min(job.players for job in jobs), max(job.games for job in jobs))

    def check_main(self, players: int, games: int, *, exactly: bool = False) -> Strength:
        """Find out how well the main bot plays, for the study to say."""
        job = self._base.with_bots([self.bots[self.main]], players=players).with_games(games)
        self.strength = strength_of(job, self._execution, exactly=exactly)
        return self.strength

    def repeats(
        self, counts: Sequence[int], label: Callable[[int, str], Label]
    ) -> dict[tuple[int, str], str]:
        """`Section.repeats`, from the run that `label` names for each player count and bot."""
        found = {}
        for count in counts:
            earlier: dict[str, Run] = {}
            for bot in self.bots:
                run = self.runs[label(count, bot)]
                if clause := repetition(bot, run, earlier):
                    found[count, bot] = clause
                else:
                    earlier[bot] = run
        return found
