"""The `random` bot."""

from collections.abc import Callable
from typing import Any

from gemsim.bots.base import BuiltInBot
from gemsim.bots.plain import Policy
from gemsim.compiled.bot_settings import AT_RANDOM
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.ruleset import Ruleset
from gemsim.plain.ruleset import PlainRuleset


class Random(BuiltInBot):
    """Chooses uniformly among the legal moves.

    Args:
        name: What the bot is called in a run.

    Examples:
        >>> import gemsim
        >>> gemsim.new_game("gems", seed=1).suggest(gemsim.bots.Random(name="toddler"))
        <Move take yellow/purple right>
    """

    kind = "random"

    def compiled(self, ruleset: CompiledRuleset, players: int) -> Any:
        """Settings that have the engine draw the move."""
        settings = self._settings(ruleset, players)
        settings.address = AT_RANDOM
        return settings

    def code_in(self, ruleset: Ruleset) -> list[Callable[..., int]]:
        """Nothing."""
        return []

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """About what the rules themselves cost."""
        return ruleset.spec.seconds_per_step if isinstance(ruleset, PlainRuleset) else 1e-7

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """Any move."""
        return lambda _view, _seat, moves, luck: luck.choice(moves)
