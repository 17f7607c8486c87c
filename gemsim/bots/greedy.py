"""The `greedy` bot."""

from functools import partial

from gemsim.bots.base import BuiltInBot
from gemsim.bots.plain import Policy, best_at_once
from gemsim.compiled import hooks
from gemsim.compiled.bot_settings import BotSettings
from gemsim.compiled.primitives import copy_of
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.streams import below
from gemsim.compiled.turns import play_turn
from gemsim.core.ruleset import Ruleset
from gemsim.plain.ruleset import PlainRuleset


def choose(view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings) -> int:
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
            if below(bot, ties) == 0:
                best = choice
    return best


class Greedy(BuiltInBot):
    """Takes the best score at the end of its turn, with ties broken at random.

    In Spider it makes a move that is progress if there is one, and otherwise deals or resigns.

    Args:
        name: What the bot is called in a run.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Greedy(name="beginner"), "random"]
        >>> gemsim.simulate("gems", bots, games=20, progress=False)
        <Run of 20 gems games, beginner v random, seed 0>
    """

    kind = "greedy"
    choose = choose

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """It plays out each legal move once."""
        return ruleset.spec.strategy.seconds_per_move if isinstance(ruleset, PlainRuleset) else 1e-6

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """A win at once comes before any score."""
        assert isinstance(ruleset, PlainRuleset)
        return partial(best_at_once, book=ruleset.book)
