"""The `casual` bot."""

from typing import Any

from gemsim.bots.base import Bot, BuiltInBot
from gemsim.bots.heuristic import Heuristic
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.ruleset import Ruleset
from gemsim.core.strategy import MAX_WEIGHT
from gemsim.support.checks import number

USUAL_SKILL = 0.5


class Casual(BuiltInBot):
    """Plays as the default bot does, but often picks a near-best move and now and then a poor one.

    Args:
        skill: From 0 to 1. At 1 it makes the default bot's moves, and at 0 it picks at random
            among the moves that that bot considers.
        name: What the bot is called in a run.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Casual(skill=0.3, name="newcomer"), "casual"]
        >>> gemsim.simulate("gems", bots, games=20, progress=False)
        <Run of 20 gems games, newcomer v casual, seed 0>
    """

    kind = "casual"

    def __init__(self, *, skill: float = USUAL_SKILL, name: str | None = None) -> None:
        super().__init__(name=name)
        self._skill = number("skill", skill, 0, 1)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return {"skill": self._skill}

    def for_game(self, ruleset: Ruleset) -> Bot:
        """The game's default bot plays under this name, with noise. Nothing more is compiled."""
        slip = ruleset.spec.strategy.slip
        noise = slip * (1 - self._skill) / self._skill if self._skill > 0 else MAX_WEIGHT
        return Heuristic(noise=min(noise, MAX_WEIGHT), name=self.name).for_game(ruleset)

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """Noise costs next to nothing."""
        return self.for_game(ruleset).seconds_per_move(ruleset)

    def compiled(self, ruleset: CompiledRuleset, players: int) -> Any:
        """The settings of the bot that plays in this one's place."""
        return self.for_game(ruleset).compiled(ruleset, players)

    def __repr__(self) -> str:
        named = "" if self.name == self.kind else f", name={self.name!r}"
        return f"Casual(skill={self._skill!r}{named})"  # A skill of 0 is not the default.
