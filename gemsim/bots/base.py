"""What every bot has, and what the compiled ones share."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, ClassVar, TypeVar

import numpy as np

from gemsim.bots.learning.training import Training
from gemsim.bots.plain import Policy
from gemsim.compiled.appraisal import appraise
from gemsim.compiled.records import struct_of
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.workspace import do_guess, do_hide, do_list, do_step, do_turn
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.plain.luck import Luck
from gemsim.plain.ruleset import PlainRuleset
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.view import View, stream_from
from gemsim.support.text import shown

B = TypeVar("B", bound="Bot")

MAX_NAME = 100


def checked_name(name: object) -> str:
    """A bot's name: short text that is not blank."""
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
        raise GemsimError(f"A bot's name is text of 1 to {MAX_NAME} characters, not {shown(name)}.")
    return name.encode(errors="replace").decode()


class Bot(ABC):
    """A player in a run. Two bots are equal if they have one name and one specification.

    Attributes:
        training: How the bot learns a game, if it does.
    """

    kind: ClassVar[str]
    version: ClassVar[int] = 1  # Raised whenever a built-in bot's moves change.
    name: str
    training: Training | None = None

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """What `run.json` records about this bot, beside its kind and name."""

    @abstractmethod
    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """A rough cost, for sizing the parts of a run."""

    def check(self, ruleset: Ruleset) -> None:  # noqa: B027
        """Raise if the bot cannot play this game."""

    def for_game(self, ruleset: Ruleset) -> "Bot":
        """The bot that takes this one's seat in a game. A user's bot never holds a run's model."""
        self.check(ruleset)
        return self if self.training is None else with_training(self, self.training.apart())

    @property
    def runs_in_python(self) -> bool:
        """Whether a compiled game must pause for each of its moves."""
        return True

    def compiled(self, ruleset: CompiledRuleset, players: int) -> Any:
        """The bot's `BotSettings` in a compiled game. This compiles whatever the bot needs."""
        for function in (do_list, do_step, do_turn, do_hide, do_guess):
            ruleset.kernels.build(function)
        return struct_of(ruleset.kernels.bot)()

    def code_in(self, ruleset: Ruleset) -> list[Callable[..., int]]:
        """What is compiled for this bot alone."""
        return []

    def prepare(self, ruleset: Ruleset, players: int) -> None:
        """Do now whatever each worker would otherwise do before the bot plays."""
        if isinstance(ruleset, CompiledRuleset):
            self.compiled(ruleset, players)


def with_training(bot: B, training: Training) -> B:
    """A copy of a bot that is trained so."""
    twin = copy.copy(bot)
    twin.training = training
    return twin


class BuiltInBot(Bot):
    """One of gemsim's own bots. Its `choose(view, rules, moves, bot)` returns a move's index."""

    choose: ClassVar[Callable[..., int]]

    def __init__(self, *, name: str | None = None) -> None:
        self.name = self.kind if name is None else checked_name(name)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return {}

    @property
    def runs_in_python(self) -> bool:
        """Only one that learns does."""
        return self.training is not None

    def compiled(self, ruleset: CompiledRuleset, players: int) -> Any:
        """The bot's settings, and where its code lies."""
        if self.runs_in_python:
            return super().compiled(ruleset, players)
        settings = self._settings(ruleset, players)
        settings.address = ruleset.kernels.address(self._choose_in(ruleset), f"{self.kind} bot")
        return settings

    def code_in(self, ruleset: Ruleset) -> list[Callable[..., int]]:
        """Its `choose`, in a compiled game."""
        if self.runs_in_python or not isinstance(ruleset, CompiledRuleset):
            return []
        return [self._choose_in(ruleset)]

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """How the bot chooses in a prototype, and wherever else it runs in Python."""
        raise GemsimError(f"The bot {self.name!r} plays only compiled games.")

    def _choose_in(self, ruleset: CompiledRuleset) -> Callable[..., int]:
        return type(self).choose

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        return struct_of(ruleset.kernels.bot)()

    def fingerprint(self, ruleset: Ruleset, players: int) -> str:
        """Text that changes whenever the bot's code, its features or its settings do."""
        if self.training is not None:
            return repr((self.parameters(), self.training.model(ruleset, players).digest))
        functions = self.code_in(ruleset)
        if not functions:
            return repr((self.kind, self.version, self.parameters()))
        assert isinstance(ruleset, CompiledRuleset)
        settings = self._settings(ruleset, players)
        if settings.appraiser:
            functions.append(appraise)
            settings.appraiser = 0  # An address differs in each process.
        return "".join(map(ruleset.kernels.fingerprint, functions)) + bytes(settings).hex()

    def __call__(self, view: View, rng: np.random.Generator) -> Move:
        """Choose a move as a bot of your own does, so that yours can ask this one.

        Args:
            view: The position, as your bot was given it.
            rng: The source of luck, as your bot was given it.

        Returns:
            The `Move` that this bot chooses.

        Examples:
            >>> import gemsim
            >>> def moody(view, rng):
            ...     bot = gemsim.bots.Greedy() if rng.random() < 0.8 else gemsim.bots.Random()
            ...     return bot(view, rng)
            >>> gemsim.new_game("gems", seed=1).suggest(moody)
            <Move take yellow/purple left>
        """
        if view.is_over:
            raise GemsimError("The game is over, so there is no move to choose.")
        ruleset, state = ruleset_in(view), state_in(view)
        if not isinstance(ruleset, CompiledRuleset) or self.runs_in_python:
            bot, moves = self.for_game(ruleset), view.legal_moves()
            assert isinstance(bot, BuiltInBot)
            policy = bot.policy(ruleset, len(view.scores))
            with ruleset.explaining(state) if isinstance(ruleset, PlainRuleset) else nullcontext():
                return (
                    policy(state, view.seat, moves, Luck(stream_from(rng)))
                    if moves[1:]
                    else moves[0]
                )
        settings = self.compiled(ruleset, len(view.scores))
        settings.stream = stream_from(rng)
        return ruleset.consult(state, settings)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BuiltInBot):
            return NotImplemented
        return (type(self), self.name, self.parameters()) == (
            type(other),
            other.name,
            other.parameters(),
        )

    def __hash__(self) -> int:
        return hash((self.kind, self.name))

    def __repr__(self) -> str:
        named = {} if self.name == self.kind else {"name": self.name}
        values = (self.parameters() | named).items()
        given = {key: value for key, value in values if value or value is False}
        arguments = ", ".join(f"{key}={value!r}" for key, value in given.items())
        return f"{type(self).__name__}({arguments})"
