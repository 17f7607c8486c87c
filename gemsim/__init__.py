"""gemsim: simulate tabletop games and measure their balance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gemsim import bots, kit
from gemsim.compiled.registered.register import register
from gemsim.core.moves import Move
from gemsim.errors import BotError, GemsimError, IllegalMoveError, UnreadableMoveError
from gemsim.plain.prototype import Prototype
from gemsim.play.game import Game, from_dict, new_game
from gemsim.play.saved import load_game
from gemsim.play.view import View
from gemsim.runs.run import Run, load
from gemsim.runs.simulate import simulate
from gemsim.version import __version__

if TYPE_CHECKING:
    from gemsim import games, plots, studies, testing, widgets
    from gemsim.analysis.compare import compare
    from gemsim.analysis.measure import measure
    from gemsim.analysis.minutes import minutes
    from gemsim.analysis.playtests.playtests import playtests
    from gemsim.analysis.rescore import rescore
    from gemsim.analysis.review import review
    from gemsim.experiments.ablate import ablate
    from gemsim.experiments.recommend import recommend
    from gemsim.experiments.sweep import sweep
    from gemsim.experiments.tournament import tournament
    from gemsim.experiments.tune import tune_bot
    from gemsim.reports.report import report
    from gemsim.reports.score_sheet import score_sheet
    from gemsim.studies.diagnosis.diagnose import diagnose

# These need pandas, SciPy or matplotlib, which are slow to import, so each loads on first use.
_ON_DEMAND = {
    "ablate": "experiments.ablate",
    "compare": "analysis.compare",
    "diagnose": "studies.diagnosis.diagnose",
    "measure": "analysis.measure",
    "minutes": "analysis.minutes",
    "playtests": "analysis.playtests.playtests",
    "recommend": "experiments.recommend",
    "report": "reports.report",
    "rescore": "analysis.rescore",
    "review": "analysis.review",
    "score_sheet": "reports.score_sheet",
    "sweep": "experiments.sweep",
    "tournament": "experiments.tournament",
    "tune_bot": "experiments.tune",
}


def __getattr__(name: str) -> Any:
    if name in ("games", "plots", "studies", "testing", "widgets"):
        return import_module(f"gemsim.{name}")
    if name in _ON_DEMAND:
        return getattr(import_module(f"gemsim.{_ON_DEMAND[name]}"), name)
    raise AttributeError(f"module 'gemsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "BotError",
    "Game",
    "GemsimError",
    "IllegalMoveError",
    "Move",
    "Prototype",
    "Run",
    "UnreadableMoveError",
    "View",
    "__version__",
    "ablate",
    "bots",
    "compare",
    "diagnose",
    "from_dict",
    "games",
    "kit",
    "load",
    "load_game",
    "measure",
    "minutes",
    "new_game",
    "playtests",
    "plots",
    "recommend",
    "register",
    "report",
    "rescore",
    "review",
    "score_sheet",
    "simulate",
    "studies",
    "sweep",
    "testing",
    "tournament",
    "tune_bot",
    "widgets",
]
