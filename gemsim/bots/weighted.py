"""What the bots that weigh a game's features share."""

from collections.abc import Mapping
from typing import Any

from gemsim.bots.base import BuiltInBot
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.core.ruleset import Ruleset
from gemsim.core.strategy import MAX_WEIGHT
from gemsim.errors import GemsimError
from gemsim.support.checks import number, one_of
from gemsim.support.text import shown


class WeightedBot(BuiltInBot):
    """A bot whose weights are the game's shipped ones, changed by a style and then by name."""

    def __init__(
        self, weights: Mapping[str, float] | None, style: str | None, name: str | None
    ) -> None:
        if not isinstance(style, str | None):
            raise GemsimError(f"style must be a style's name, not {shown(style)}.")
        super().__init__(name=style if name is None and self.kind == "heuristic" else name)
        self._style = style
        self._weights = numbers_by_name("weight", weights)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return {"weights": dict(self._weights), "style": self._style}

    def check(self, ruleset: Ruleset) -> None:
        """The style and the features must be this game's."""
        spec = ruleset.spec
        if self._weights or self._style is not None:
            require_features(ruleset)
        if self._style is not None:
            one_of(f"{spec.name} style", self._style, spec.strategy.styles)
        for name in self._weights:
            one_of(f"{spec.name} feature", name, [f.name for f in spec.strategy.features])

    def weights(
        self,
        game: GameLike,
        *,
        players: int | None = None,
        preset: str = "default",
        rules: RulesLike = None,
    ) -> dict[str, float]:
        """Look up how much this bot cares for each feature of a game.

        Args:
            game: The name of a built-in or registered game, such as `"gems"`.
            players: The number of seats. By default, the fewest that the game allows.
            preset: A named set of the game's options.
            rules: Options that override the preset, as a mapping or a TOML or JSON file.

        Returns:
            The weight of every feature, by its name.

        Examples:
            >>> import gemsim
            >>> weights = gemsim.bots.Heuristic().weights("gems", players=4)
            >>> list(weights)[:3]
            ['cards', 'chain_cards', 'figurines']
        """
        ruleset = ruleset_of(game, preset, rules)
        return self._weights_in(ruleset, ruleset.check_players(players))

    def _weights_in(self, ruleset: Ruleset, players: int) -> dict[str, float]:
        require_features(ruleset)
        self.check(ruleset)
        strategy = ruleset.spec.strategy
        scale = {} if self._style is None else strategy.styles[self._style].scale
        fitted = self._fitted(ruleset, players)
        return {
            name: fitted.get(name, value) * scale.get(name, 1)
            for name, value in strategy.weights(ruleset.options, players).items()
        } | self._weights

    def _beliefs_in(self, ruleset: Ruleset, players: int) -> dict[str, float]:
        strategy, fitted = ruleset.spec.strategy, self._fitted(ruleset, players)
        held = {belief.name: fitted.get(belief.name, belief.usual) for belief in strategy.beliefs}
        return held if self._style is None else {**held, **strategy.styles[self._style].beliefs}

    def _fitted(self, ruleset: Ruleset, players: int) -> Mapping[str, float]:
        """The weights and beliefs that this kind of bot has in place of the heuristic's."""
        return {}

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        weights = self._weights_in(ruleset, players)
        return ruleset.weighted_settings(weights | self._beliefs_in(ruleset, players))


def numbers_by_name(kind: str, given: Mapping[str, float] | None) -> dict[str, float]:
    """A user's weights or beliefs, checked."""
    if not isinstance(given, Mapping | None):
        raise GemsimError(f"{kind}s must map names to numbers, not {shown(given)}.")
    return {
        name: number(f"The {kind} of {name}", value, -MAX_WEIGHT, MAX_WEIGHT)
        for name, value in (given or {}).items()
    }


def require_features(ruleset: Ruleset) -> None:
    """Refuse a game in which there is nothing to weigh."""
    if not isinstance(ruleset, CompiledRuleset):
        raise GemsimError(
            f"{ruleset.spec.name} is a prototype, so it has no features, weights or styles. Its "
            "bot teaches itself. For a stronger one, train longer: gemsim.bots.Learner(games=...)."
        )


def weights_of(bot: WeightedBot, ruleset: Ruleset, players: int) -> dict[str, float]:
    """A bot's weight for every feature, under rules that are already checked."""
    return bot._weights_in(ruleset, players)
