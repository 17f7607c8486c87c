"""From the bots that a user names to the bots in the seats."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from gemsim.bots.base import Bot, BuiltInBot, with_training
from gemsim.bots.casual import Casual
from gemsim.bots.expert import Expert
from gemsim.bots.greedy import Greedy
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.learner import Learner
from gemsim.bots.learning.training import Training
from gemsim.bots.python import Chooser, PythonBot, describe_failure, is_python_bot
from gemsim.bots.search import Search
from gemsim.bots.uniform import Random
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset
from gemsim.errors import BotError, GemsimError, RulesError
from gemsim.plain.ruleset import PlainRuleset
from gemsim.play.base import find_move, ruleset_in
from gemsim.play.game import Game
from gemsim.support.checks import MAX_SEED, one_of, one_or_several, whole
from gemsim.support.text import shown

BUILT_IN: dict[str, type[BuiltInBot]] = {
    bot.kind: bot for bot in (Random, Greedy, Casual, Heuristic, Expert, Search, Learner)
}
DEFAULT_BOT = "heuristic"


def default_bot(ruleset: Ruleset) -> str:
    """The bot that plays where none is named."""
    return Learner.kind if isinstance(ruleset, PlainRuleset) else DEFAULT_BOT


def bot_names(ruleset: Ruleset) -> list[str]:
    """The bots that can be named in a game."""
    return [*BUILT_IN, *ruleset.spec.strategy.styles]


def as_bot(bot: object, ruleset: Ruleset) -> Bot:
    """The bot that a name, a built-in bot, a function or an object stands for."""
    if isinstance(bot, Bot):
        return bot.for_game(ruleset)
    if isinstance(bot, str):
        if "," in bot:
            raise GemsimError(
                f"Give several bots as a list: {[n.strip() for n in bot.split(',')]}."
            )
        name = one_of("bot", bot, bot_names(ruleset))
        return as_bot(BUILT_IN[name]() if name in BUILT_IN else Heuristic(style=name), ruleset)
    if is_python_bot(bot):
        return PythonBot(bot)
    raise GemsimError(
        f"{shown(bot)} is not a bot. Use a name ({', '.join(BUILT_IN)}), a function of "
        "(view, rng), or an object with a method choose(view, rng)."
    )


@dataclass(frozen=True)
class Lineup:
    """The distinct bots of a run, their unique names, and each seat's index into both."""

    bots: tuple[Bot, ...]
    names: tuple[str, ...]
    seats: tuple[int, ...]

    @classmethod
    def of(cls, bots: Any, players: Any, ruleset: Ruleset) -> "Lineup":
        """One bot for each seat, or one bot for all of them."""
        given = one_or_several(bots)
        if not given:
            raise GemsimError("bots is empty. Give one bot for each seat, or one for all.")
        if len(given) == 1:
            return cls.seating([as_bot(given[0], ruleset)] * ruleset.check_players(players))
        has_all_seats = players is None and len(given) in ruleset.spec.players
        teams = None if has_all_seats else ruleset.teams(ruleset.check_players(players))
        if teams is not None and len(teams) == len(given):  # A bot for each team.
            by_seat = {seat: bot for team, bot in zip(teams, given, strict=True) for seat in team}
            given = [by_seat[seat] for seat in sorted(by_seat)]
        if players is not None and ruleset.check_players(players) != len(given):
            raise GemsimError(
                f"players={players} does not fit {len(given)} bots. "
                "Give one bot for each seat, or one for all."
            )
        ruleset.check_players(len(given))
        return cls.seating([as_bot(bot, ruleset) for bot in given])

    @classmethod
    def seating(cls, seated: list[Bot]) -> "Lineup":
        """The line-up with these bots in this order."""
        distinct = [bot for at, bot in enumerate(seated) if bot not in seated[:at]]
        names = unique_names([bot.name for bot in distinct])
        return cls(tuple(distinct), tuple(names), tuple(map(distinct.index, seated)))

    def python_bots(self) -> dict[str, PythonBot]:
        """The bots that are written in Python, by name."""
        named = zip(self.names, self.bots, strict=True)
        return {name: bot for name, bot in named if isinstance(bot, PythonBot)}

    @property
    def runs_in_python(self) -> bool:
        """Whether a compiled game must pause for any of the bots."""
        return any(bot.runs_in_python for bot in self.bots)

    def trainings(self) -> dict[str, Training]:
        """Those of the bots that learn, by name."""
        named = zip(self.names, self.bots, strict=True)
        return {name: bot.training for name, bot in named if bot.training is not None}

    def from_baseline(self, baseline: Ruleset) -> "Lineup":
        """For a variant: the bots that learn start from what they have learnt of `baseline`."""
        bots = (
            with_training(bot, bot.training.from_baseline(baseline)) if bot.training else bot
            for bot in self.bots
        )
        return replace(self, bots=tuple(bots))

    def describe(self) -> list[dict[str, Any]]:
        """The bots as `run.json` records them."""
        return [
            {"name": name, "kind": bot.kind, "parameters": bot.parameters(), "version": bot.version}
            for name, bot in zip(self.names, self.bots, strict=True)
        ]


def unique_names(names: list[str]) -> list[str]:
    """`names`, with those that are shared numbered: `mine_1`, `mine_2`."""
    counts, taken, unique = Counter(names), set(names), []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(1, 2 * len(names) + 1))
        unique.append(name if counts[name] == 1 else next(n for n in numbered if n not in taken))
        taken.add(unique[-1])
    return unique


def chooser_of(bot: Bot) -> Chooser:
    """The bot as a function of `(view, rng)`, for one game."""
    return bot.fresh() if isinstance(bot, PythonBot) else cast(BuiltInBot, bot)


def ask(name: str, chooser: Chooser, rng: np.random.Generator, game: Game, *, seed: int) -> Move:
    """A bot's move in `game`, checked."""
    view = game.view(seed=seed)
    try:
        answer = chooser(view, rng)
    except RulesError:
        raise
    except (Exception, SystemExit) as error:
        raise bot_error(f"The bot {name!r} {describe_failure(error)}", game) from error
    try:
        return find_move(game, answer)
    except GemsimError as error:
        raise bot_error(f"The bot {name!r} {describe_illegal(error)}", game) from None


def suggest(game: Game, bot: object, seed: int) -> Move:
    """The move that `bot` chooses in `game`."""
    player, seed = as_bot(bot, ruleset_in(game)), whole("seed", seed, 0, MAX_SEED)
    if game.is_over:
        raise GemsimError("The game is over, so there is no move to suggest.")
    return ask(player.name, chooser_of(player), np.random.default_rng(seed), game, seed=seed)


def describe_illegal(error: GemsimError) -> str:
    """What was wrong with a bot's answer."""
    return f"returned no legal move: {error}"


def bot_error(message: str, game: Game) -> BotError:
    """The error for a bot that failed in `game`."""
    error = BotError(message)
    error.game = game
    return error
