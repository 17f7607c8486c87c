"""The `expert` bot."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gemsim.bots.search import Search
from gemsim.core.ruleset import Ruleset
from gemsim.core.strategy import SearchPlan

MODEST = 4  # Without a plan of its own, the expert makes this many times fewer play-outs.


class Expert(Search):
    """Plays clearly better than the heuristic, and is still quick enough for a study.

    Args:
        weights: Weights by feature name. The others stay as the style or the game has them.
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
        style: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(weights=weights, style=style, name=name)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return {key: value for key, value in super().parameters().items() if key != "iterations"}

    def _plan(self, ruleset: Ruleset) -> SearchPlan:
        plan = ruleset.spec.strategy.search
        return replace(plan, iterations=max(plan.candidates, plan.iterations // MODEST))
