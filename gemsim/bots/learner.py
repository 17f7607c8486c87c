"""The `learner` bot."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from gemsim.bots.base import BuiltInBot
from gemsim.bots.learning.advice import has_adviser
from gemsim.bots.learning.training import Training
from gemsim.bots.plain import Policy
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State
from gemsim.core.strategy import MAX_WEIGHT
from gemsim.errors import GemsimError
from gemsim.plain.ruleset import PlainRuleset
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.play.view import View
from gemsim.support.checks import MAX_SEED, flag, number, whole
from gemsim.support.text import shown

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 10**8


class Learner(BuiltInBot):
    """Has taught itself the game by playing against itself, seeing only what a player sees.

    It trains when it first meets some rules and a number of players, and what it has learnt is
    kept on disk. `gemsim.studies.bot_strength` says how good it is, and draws its learning curve.

    Args:
        games: How many games it learns from. By default, as many as take about a minute.
        seed: Decides the games of its training. Another seed gives a second opinion.
        name: What the bot is called in a run.
        advice: Whether, in a subclass of a built-in game, it starts from that game's heuristic.
        noise: How carelessly it plays. At 1 it makes small mistakes, and at 5 many large ones.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Learner(games=8, advice=False, name="novice"), "random"]
        >>> gemsim.simulate(gemsim.games.Gems, bots, games=2, progress=False)
        <Run of 2 Gems games, novice v random, seed 0>
    """

    kind = "learner"
    training: Training

    def __init__(
        self,
        games: int | None = None,
        seed: int = 0,
        name: str | None = None,
        *,
        advice: bool = True,
        noise: float = 0.0,
    ) -> None:
        super().__init__(name=name)
        games = None if games is None else whole("games", games, 1, MAX_GAMES)
        self.training = Training(games, whole("seed", seed, 0, MAX_SEED), flag("advice", advice))
        self._noise = number("noise", noise, 0, MAX_WEIGHT)

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        training = self.training
        given = {"games": training.games, "seed": training.seed, "noise": self._noise}
        return given if training.advice else given | {"advice": False}

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """It makes each legal move once, and reads what that changes."""
        if not isinstance(ruleset, PlainRuleset):
            return 5e-4
        if self.training.advice and has_adviser(ruleset):
            return 6e-4  # It looks at only a few moves.
        return 2e-4 + 3 * ruleset.spec.strategy.seconds_per_move

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """Each move has a chance, which is nearly all or nothing in a game without secrets."""
        model = self.training.model(ruleset, players)
        sight = model.sight(ruleset, players)

        def choose(view: State, seat: int, moves: Sequence[Move], luck: Random) -> Move:
            return model.choose(sight, view, seat, moves, luck, self._noise)

        return choose

    def explain(self, game: Game | View, *, seed: int = 0) -> "pd.DataFrame":
        """Show how often the bot makes each move in a position.

        Args:
            game: The `Game` or the `View` in which the bot is to move.
            seed: Decides the bot's luck.

        Returns:
            A DataFrame with a row for each legal move and its `chance`. The move that is `chosen`,
            which `game.suggest(bot, seed=seed)` returns, comes first.

        Examples:
            >>> import gemsim
            >>> game = gemsim.new_game(gemsim.games.Gems, seed=1)
            >>> list(gemsim.bots.Learner(games=8, advice=False).explain(game))
            ['chosen', 'chance']
        """
        import pandas as pd

        view = view_to_explain(game, seed)
        ruleset, players, moves = ruleset_in(view), len(view.scores), view.legal_moves()
        chosen, bot = self(view, np.random.default_rng(seed)), self.for_game(ruleset)
        assert bot.training is not None
        model = bot.training.model(ruleset, players)
        sight = model.sight(ruleset, players)
        chances = model.chances(sight, state_in(view), view.seat, moves, self._noise)
        columns = {"chosen": [move == chosen for move in moves], "chance": chances}
        table = pd.DataFrame(columns, pd.Index(map(str, moves), name="move"))
        return table.sort_values(["chosen", "chance"], ascending=False, kind="stable")


def view_to_explain(game: object, seed: int) -> View:
    """What the mover sees of the position that a user has given to `explain`."""
    if not isinstance(game, Game | View):
        raise GemsimError(f"explain takes a Game or a View, not {shown(game)}.")
    return game.view(seed=seed) if isinstance(game, Game) else game
