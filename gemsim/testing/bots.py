"""The checker that every bot passes."""

import numpy as np

from gemsim.bots.base import Bot
from gemsim.bots.lineup import as_bot, ask, bot_error, chooser_of
from gemsim.core.moves import Move
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.errors import BotError
from gemsim.play.game import Game, deal
from gemsim.play.view import BotLike
from gemsim.support.checks import MAX_SEED, whole
from gemsim.support.text import counted


def check_bot(
    bot: BotLike,
    game: GameLike,
    *,
    players: int | None = None,
    preset: str = "default",
    rules: RulesLike = None,
    games: int = 2,
    seed: int = 0,
) -> None:
    """Let a bot play some games, and raise a `BotError` at its first fault.

    Its moves must be legal. Fresh copies of it must play the same game again from the same seed,
    and must make the same moves when the hidden cards lie in another order. The error's `game` is
    the position in question.

    Args:
        bot: Your bot: a function of `(view, rng)`, or an object with such a method `choose`.
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        players: The number of seats. By default, every count that the game allows is tried.
        preset: A named set of the game's options.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        games: How many games to play at each player count.
        seed: Decides the deals and the bot's luck.

    Examples:
        >>> import gemsim
        >>> def first(view, rng):
        ...     return view.legal_moves()[0]
        >>> gemsim.testing.check_bot(first, "gems", players=2)
    """
    ruleset = ruleset_of(game, preset, rules)
    name = ruleset.spec.name
    player, rng = as_bot(bot, ruleset), np.random.default_rng(whole("seed", seed, 0, MAX_SEED))
    for count in ruleset.spec.players if players is None else [players]:
        for _ in range(whole("games", games, 1, 10**6)):
            deal_seed = int(rng.integers(MAX_SEED))
            start = deal(ruleset, ruleset.check_players(count), deal_seed)
            try:
                _check(player, start, deal_seed)
            except BotError as error:
                moves = counted(error.game.ply, "move")
                where = f"{name} with players={count} and seed={deal_seed}, after {moves}"
                raise bot_error(f"{error}\nThis was in {where}.", error.game) from error.__cause__


def _check(bot: Bot, start: Game, seed: int) -> None:
    moves = _play(bot, start.copy(), seed, None, shuffle=False)
    _play(bot, start.copy(), seed, moves, shuffle=False)
    _play(bot, start.copy(), seed, moves, shuffle=True)


def _play(
    bot: Bot, game: Game, seed: int, expected: list[Move] | None, *, shuffle: bool
) -> list[Move]:
    """Play every seat to the end. With `shuffle`, the bot is asked about other hidden cards."""
    seats = [
        (chooser_of(bot), np.random.default_rng([seed, seat])) for seat in range(len(game.scores))
    ]
    dealer = np.random.default_rng(seed)
    while game.to_move is not None:
        shown = game.view().sample(dealer) if shuffle else game
        move = ask(bot.name, *seats[game.to_move], shown, seed=game.ply)
        if expected is not None and move != expected[game.ply]:
            fault = (
                "depends on the order of hidden cards"
                if shuffle
                else "does not repeat itself. Draw luck from rng, and keep nothing between games"
            )
            moves = f"It played {str(expected[game.ply])!r} and then {str(move)!r} in one position."
            raise bot_error(f"The bot {bot.name!r} {fault}. {moves}", game)
        game.play(move)
    return game.history
