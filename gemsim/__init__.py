"""gemsim: simulate tabletop games and measure their balance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gemsim import bots
from gemsim.engine.moves import Move
from gemsim.errors import BotError, GemsimError, IllegalMoveError, UnreadableMoveError
from gemsim.play.game import Game, from_dict, new_game
from gemsim.play.saved import load_game
from gemsim.play.view import View
from gemsim.runs.run import Run, load
from gemsim.runs.simulation import simulate
from gemsim.version import __version__

if TYPE_CHECKING:
    from gemsim import plots, studies, testing
    from gemsim.analysis.ablation import ablate
    from gemsim.analysis.comparing import compare
    from gemsim.analysis.measuring import measure
    from gemsim.analysis.recommending import recommend
    from gemsim.analysis.rescorings import rescore
    from gemsim.analysis.sweeping import sweep
    from gemsim.analysis.tournaments import tournament
    from gemsim.analysis.tuning import tune_bot

# These need pandas, SciPy or matplotlib, which are slow to import, so each loads on first use.
_ON_DEMAND = {
    "ablate": "ablation",
    "compare": "comparing",
    "measure": "measuring",
    "recommend": "recommending",
    "rescore": "rescorings",
    "sweep": "sweeping",
    "tournament": "tournaments",
    "tune_bot": "tuning",
}


def __getattr__(name: str) -> Any:
    if name in ("plots", "studies", "testing"):
        return import_module(f"gemsim.{name}")
    if name in _ON_DEMAND:
        return getattr(import_module(f"gemsim.analysis.{_ON_DEMAND[name]}"), name)
    raise AttributeError(f"module 'gemsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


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
    "ablate",
    "bots",
    "compare",
    "from_dict",
    "load",
    "load_game",
    "measure",
    "new_game",
    "plots",
    "recommend",
    "rescore",
    "simulate",
    "studies",
    "sweep",
    "testing",
    "tournament",
    "tune_bot",
]
