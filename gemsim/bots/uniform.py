"""The `random` bot."""

from gemsim.bots.base import CompiledBot
from gemsim.engine.chance import below
from gemsim.engine.mind import Mind
from gemsim.engine.ruleset import Ruleset
from gemsim.engine.state import BaseRules, BaseState, MoveList


def choose(view: BaseState, r: BaseRules, moves: MoveList, mind: Mind) -> int:
    """Any move, with equal chance."""
    return below(mind, moves.count)


class Random(CompiledBot):
    """Chooses uniformly among the legal moves."""

    kind = "random"
    choose = choose
    blind = True

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """About what the rules themselves cost."""
        return 1e-7
