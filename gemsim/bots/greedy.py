"""The `greedy` bot."""

from gemsim.bots.base import CompiledBot
from gemsim.engine import hooks
from gemsim.engine.chance import below
from gemsim.engine.mind import Mind
from gemsim.engine.primitives import copy_of
from gemsim.engine.ruleset import Ruleset
from gemsim.engine.state import BaseRules, BaseState, MoveList
from gemsim.engine.turns import play_turn


def choose(view: BaseState, r: BaseRules, moves: MoveList, mind: Mind) -> int:
    """Of the moves with the highest priority, one with the best score at the end of the turn."""
    best, best_priority, best_score, ties = 0, 0, 0, 0
    for choice in range(moves.count):
        priority = hooks.priority(view, r, moves.codes[choice])
        if ties > 0 and priority < best_priority:
            continue
        after = copy_of(view)
        play_turn(after, r, moves.codes[choice])
        score = after.scores[view.to_move]
        if ties == 0 or priority > best_priority or score > best_score:
            best, best_priority, best_score, ties = choice, priority, score, 1
        elif score == best_score:
            ties += 1
            if below(mind, ties) == 0:
                best = choice
    return best


class Greedy(CompiledBot):
    """Takes the best score at the end of its turn, with ties broken at random.

    In Spider it makes a move that is progress if there is one, and otherwise deals or resigns.
    """

    kind = "greedy"
    choose = choose

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """It plays out each legal move once."""
        return 1e-6
