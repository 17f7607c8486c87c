"""The heuristic of gems, playing as if the house rules were off."""

from gemsim.bots import Heuristic
from gemsim.core.options import house_defaults
from gemsim.play.base import ruleset_in, state_in


def unaware(ruleset, players):
    """A bot for those rules, which judges each position under the same ones without house rules.

    It is told of a match that only a joker makes, since it must collect that.
    """
    off = ruleset.with_rules(house_defaults(type(ruleset.options)))
    settings = {rules.key: Heuristic().compiled(rules, players) for rules in (ruleset, off)}

    def unaware(view, rng):
        state = state_in(view)
        rules = ruleset_in(view) if ruleset.options.joker and off.read(state).collecting else off
        settings[rules.key].stream = int(rng.bit_generator.random_raw())
        return str(rules.consult(state, settings[rules.key]))

    return unaware
