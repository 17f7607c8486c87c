"""The `expert` bot."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from gemsim.bots import heuristic, search
from gemsim.bots.search import Search
from gemsim.bots.weighted import numbers_by_name
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.core.ruleset import Ruleset
from gemsim.core.strategy import SearchPlan
from gemsim.errors import GemsimError
from gemsim.support.checks import number, one_of

MODEST = 4  # Without a plan of its own, the expert makes this many times fewer play-outs.


class Expert(Search):
    """Plays clearly better than the heuristic, and is still quick enough for a study.

    In a game of your own, it is `Search` with a quarter of the usual play-outs.

    Args:
        weights: Weights by feature name. The others stay as the style or the game has them.
        beliefs: What it takes for granted, by name. The others stay as they were fitted in play.
        style: One of the game's named ways of playing.
        name: What the bot is called in a run.

    Examples:
        >>> import gemsim
        >>> gemsim.simulate("gems", ["expert", "heuristic"], games=20, progress=False)
        <Run of 20 gems games, expert v heuristic, seed 0>
    """

    kind = "expert"
    version = 1

    def __init__(
        self,
        *,
        weights: Mapping[str, float] | None = None,
        beliefs: Mapping[str, float] | None = None,
        style: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(weights=weights, style=style, name=name)
        self._beliefs = numbers_by_name("belief", beliefs)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        given = super().parameters()
        return {"weights": given["weights"], "beliefs": dict(self._beliefs), "style": self._style}

    def check(self, ruleset: Ruleset) -> None:
        """The beliefs must be this game's too, and within their limits."""
        super().check(ruleset)
        known = {belief.name: belief for belief in ruleset.spec.strategy.beliefs}
        if self._beliefs and not known:
            raise GemsimError(f"The bots of {ruleset.spec.name} have no beliefs to set.")
        for name, value in self._beliefs.items():
            belief = known[one_of(f"{ruleset.spec.name} belief", name, known)]
            number(f"The belief {name}", value, belief.low, belief.high)

    def beliefs(
        self,
        game: GameLike,
        *,
        players: int | None = None,
        preset: str = "default",
        rules: RulesLike = None,
    ) -> dict[str, float]:
        """Look up what this bot takes for granted in a game.

        Args:
            game: A `Prototype` class, or a game's name, such as `"gems"`.
            players: The number of seats. By default, the fewest that the game allows.
            preset: A named set of the game's options.
            rules: Options that override the preset, as a mapping or a TOML or JSON file.

        Returns:
            The value of every belief, by its name.

        Examples:
            >>> import gemsim
            >>> untold = gemsim.bots.Expert(beliefs={"wild_shortage": 0})
            >>> untold.beliefs("pavilion")["wild_shortage"]
            0.0
        """
        ruleset = ruleset_of(game, preset, rules)
        self.check(ruleset)
        return self._beliefs_in(ruleset, ruleset.check_players(players))

    def _beliefs_in(self, ruleset: Ruleset, players: int) -> dict[str, float]:
        return super()._beliefs_in(ruleset, players) | self._beliefs

    def _plan(self, ruleset: Ruleset) -> SearchPlan:
        plan, own = ruleset.spec.strategy.search, ruleset.spec.strategy.expert
        return own or replace(plan, iterations=max(plan.candidates, plan.iterations // MODEST))

    def _choose_in(self, ruleset: CompiledRuleset) -> Callable[..., int]:
        has_choice = self._plan(ruleset).candidates > 1  # Or it only plans further.
        return ruleset.spec.expert or (search.choose if has_choice else heuristic.choose)

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        settings = super()._settings(ruleset, players)
        usual = ruleset.weighted_settings(ruleset.spec.strategy.weights(ruleset.options, players))
        settings.usual_weights, settings.usual_beliefs = usual.weights, usual.beliefs
        return settings
