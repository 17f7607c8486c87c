"""gemsim: simulate tabletop games and measure their balance."""

from gemsim import bots
from gemsim.engine.moves import Move
from gemsim.errors import BotError, GemsimError, IllegalMoveError, UnreadableMoveError
from gemsim.play.game import Game, from_dict, new_game
from gemsim.play.saved import load_game
from gemsim.play.view import View
from gemsim.runs.run import Run, load
from gemsim.runs.simulation import simulate
from gemsim.version import __version__

__all__ = [
    "BotError",
    "Game",
    "GemsimError",
    "IllegalMoveError",
    "Move",
    "Run",
    "UnreadableMoveError",
    "View",
    "__version__",
    "bots",
    "from_dict",
    "load",
    "load_game",
    "new_game",
    "simulate",
]
