"""The `casual` bot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.base import Bot, BuiltInBot, with_training
from gemsim.bots.heuristic import STEPS, Heuristic
from gemsim.bots.heuristic import choose as weigh
from gemsim.bots.plain import Policy
from gemsim.bots.weighted import weights_of
from gemsim.compiled.bot_settings import TIE, BotSettings
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.streams import below
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State
from gemsim.core.strategy import MAX_WEIGHT
from gemsim.plain.luck import Luck
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.view import View
from gemsim.support.checks import number

USUAL_SKILL = 0.5


def choose(view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings) -> int:
    """The heuristic's move as often as the bot trusts it, and otherwise any move."""
    if below(bot, STEPS) >= bot.trust * STEPS:
        return below(bot, moves.count)
    return weigh(view, r, moves, bot)


def _noise(ruleset: Ruleset, skill: float) -> float:
    slip = ruleset.spec.strategy.slip
    return min(slip * (1 - skill) / skill, MAX_WEIGHT) if skill > 0 else MAX_WEIGHT


def _lapses(skill: float) -> float:
    """The share of moves made at random. Noise alone never leaves the default bot's shortlist."""
    return max(0.0, 1 - skill / USUAL_SKILL) ** 2


class Casual(BuiltInBot):
    """Plays as the default bot does, but often picks a near-best move and now and then a poor one.

    Args:
        skill: From 0 to 1. At 1 it makes the default bot's moves, and at 0 it plays at random.
        name: What the bot is called in a run.

    Attributes:
        skill: The same.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Casual(skill=0.3, name="newcomer"), "casual"]
        >>> gemsim.simulate("gems", bots, games=20, progress=False)
        <Run of 20 gems games, newcomer v casual, seed 0>
    """

    kind = "casual"
    choose = choose

    def __init__(self, *, skill: float = USUAL_SKILL, name: str | None = None) -> None:
        super().__init__(name=name)
        self.skill = number("skill", skill, 0, 1)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return {"skill": self.skill}

    def _noisy(self, ruleset: Ruleset) -> BuiltInBot:
        bot = Heuristic(noise=_noise(ruleset, self.skill), name=self.name).for_game(ruleset)
        assert isinstance(bot, BuiltInBot)
        return bot if self.training is None else with_training(bot, self.training)

    def for_game(self, ruleset: Ruleset) -> Bot:
        """Without lapses, the game's default bot plays under this name, with noise."""
        noisy = self._noisy(ruleset)
        if not _lapses(self.skill):
            return noisy
        return self if noisy.training is None else with_training(self, noisy.training.apart())

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """Noise costs next to nothing."""
        return self._noisy(ruleset).seconds_per_move(ruleset)

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        settings = self._noisy(ruleset).compiled(ruleset, players)
        settings.address, settings.trust = 0, 1 - _lapses(self.skill)
        return settings

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """The noisy learner's move, or in a lapse any move."""
        noisy, lapses = self._noisy(ruleset).policy(ruleset, players), _lapses(self.skill)

        def lapsing(view: State, seat: int, moves: Sequence[Move], luck: Luck) -> Move:
            return luck.choice(moves) if luck.random() < lapses else noisy(view, seat, moves, luck)

        return lapsing

    def __repr__(self) -> str:
        named = "" if self.name == self.kind else f", name={self.name!r}"
        return f"Casual(skill={self.skill!r}{named})"  # A skill of 0 is not the default.


def chances_by_skill(usual: Bot, view: View, skills: Sequence[float]) -> NDArray[np.float64]:
    """How often `Casual` makes each legal move, with a row for each skill.

    `usual` is the game's default bot.
    """
    ruleset, state = ruleset_in(view), state_in(view)
    players, moves = len(view.scores), view.legal_moves()
    noises = [_noise(ruleset, skill) for skill in skills]
    if usual.training is not None:
        model = usual.training.model(ruleset, players)
        sight = model.sight(ruleset, players)
        liked = np.array([model.chances(sight, state, view.seat, moves, n) for n in noises])
    else:
        assert isinstance(ruleset, CompiledRuleset)
        assert isinstance(usual, Heuristic)
        features, allowed = ruleset.appraise(state, usual.compiled(ruleset, players))
        weights = list(weights_of(usual, ruleset, players).values())
        values = np.where(allowed, features @ weights, -np.inf)
        losses = values.max() - values
        liked = np.array([np.exp(-losses / n) if n else losses <= TIE for n in noises], float)
    lapses = np.array([[_lapses(skill)] for skill in skills])
    return np.asarray((1 - lapses) * liked / liked.sum(axis=1, keepdims=True) + lapses / len(moves))
