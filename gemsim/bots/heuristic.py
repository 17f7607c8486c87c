"""The `heuristic` bot."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gemsim.bots.base import Bot
from gemsim.bots.learner import Learner, view_to_explain
from gemsim.bots.weighted import WeightedBot
from gemsim.compiled.bot_settings import TIE, Appraisal, BotSettings
from gemsim.compiled.primitives import blank, call_at
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.streams import below
from gemsim.core.ruleset import Ruleset
from gemsim.core.strategy import MAX_WEIGHT
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.play.view import View, stream_from
from gemsim.support.checks import number

if TYPE_CHECKING:
    import pandas as pd

STEPS = 2**30


def choose(view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings) -> int:
    """The allowed move with the highest weighted sum of features. Ties fall at random."""
    appraisal = blank(Appraisal)
    call_at(bot.appraiser, (view, r, moves, bot, appraisal))
    best, best_value, ties = 0, -math.inf, 0
    for choice in range(moves.count):
        if not appraisal.allowed[choice]:
            continue
        value = appraisal.values[choice]
        if bot.noise > 0:  # Gumbel noise picks each move in proportion to exp(value / noise).
            value -= bot.noise * math.log(-math.log((below(bot, STEPS) + 0.5) / STEPS))
        if value > best_value + TIE:
            best, best_value, ties = choice, value, 1
        elif value >= best_value - TIE:
            ties += 1
            if below(bot, ties) == 0:
                best = choice
    return best


class Heuristic(WeightedBot):
    """Plays the move with the highest weighted sum of the game's features.

    A prototype has no features, so there the `Learner` plays in its place.

    Args:
        weights: Weights by feature name. The others stay as the style or the game has them.
        style: One of the game's named ways of playing.
        noise: How carelessly it plays, in points. A move that is worth this much less than another
            is chosen about a third (1/e) as often.
        name: What the bot is called in a run.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Heuristic(noise=2, name="careless"), "heuristic"]
        >>> gemsim.simulate("gems", bots, games=20, progress=False)
        <Run of 20 gems games, careless v heuristic, seed 0>
    """

    kind = "heuristic"
    choose = choose

    def __init__(
        self,
        *,
        weights: Mapping[str, float] | None = None,
        style: str | None = None,
        noise: float = 0.0,
        name: str | None = None,
    ) -> None:
        super().__init__(weights, style, name)
        self._noise = number("noise", noise, 0, MAX_WEIGHT)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        return super().parameters() | {"noise": self._noise}

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """What the game says of its features."""
        return ruleset.spec.strategy.seconds_per_move

    def for_game(self, ruleset: Ruleset) -> Bot:
        """In a prototype, which has no features, the learner plays under this name."""
        self.check(ruleset)
        if isinstance(ruleset, CompiledRuleset):
            return self
        return Learner(name=self.name, noise=self._noise)

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        settings = super()._settings(ruleset, players)
        settings.noise = self._noise
        settings.ignores_order = ruleset.spec.strategy.ignores_order
        return settings

    def explain(self, game: Game | View, *, seed: int = 0) -> "pd.DataFrame":
        """Show why the bot chooses what `game.suggest(bot, seed=seed)` returns.

        Args:
            game: The `Game` or the `View` in which the bot is to move.
            seed: Decides the bot's luck, such as how it breaks a tie.

        Returns:
            A DataFrame with a row for each legal move, the `chosen` one first. Each feature has a
            column with its part in `total`, which is before noise. A move that is not `considered`
            was left off the bot's shortlist, and its `total` may be incomplete. In a prototype,
            the table is that of `Learner.explain`.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game("gems", seed=1)
            >>> reasons = gemsim.bots.Heuristic().explain(game)
            >>> reasons.index[0] == game.suggest("heuristic")
            True
        """
        import pandas as pd

        view = view_to_explain(game, seed)
        ruleset, players, moves = ruleset_in(view), len(view.scores), view.legal_moves()
        if isinstance(stand_in := self.for_game(ruleset), Learner):
            return stand_in.explain(view, seed=seed)
        assert isinstance(ruleset, CompiledRuleset)
        chosen = self(view, np.random.default_rng(seed))
        weights, settings = self._weights_in(ruleset, players), self.compiled(ruleset, players)
        settings.stream = stream_from(np.random.default_rng(seed))
        features, allowed = ruleset.appraise(state_in(view), settings)
        parts = features * list(weights.values()) + 0.0  # Adding 0 clears the sign of -0.
        table = pd.DataFrame(parts, pd.Index(map(str, moves), name="move"), list(weights))
        table.insert(0, "total", parts.sum(axis=1))
        table.insert(0, "considered", allowed)
        table.insert(0, "chosen", [move is chosen for move in moves])
        return table.sort_values(["chosen", "considered", "total"], ascending=False, kind="stable")
