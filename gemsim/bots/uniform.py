"""The `random` bot."""

from gemsim.bots.base import BuiltInBot
from gemsim.bots.plain import Policy
from gemsim.compiled.bot_settings import BotSettings
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.streams import below
from gemsim.core.ruleset import Ruleset
from gemsim.plain.ruleset import PlainRuleset


def choose(view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings) -> int:
    """Any move, with equal chance."""
    return below(bot, moves.count)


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
    choose = choose
    blind = True

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """About what the rules themselves cost."""
        return ruleset.spec.seconds_per_step if isinstance(ruleset, PlainRuleset) else 1e-7

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """Any move."""
        return lambda _view, _seat, moves, luck: luck.choice(moves)
