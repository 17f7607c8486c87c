"""The study that belongs to a game."""

from typing import Any

from gemsim.studies.figurine_bonus import QUICK_VALUES, figurines
from gemsim.studies.spider_score import spider_scoring
from gemsim.studies.study import Study
from gemsim.studies.wilds import wild_rounds

# Each with the settings that make it short enough for a chapter of a report.
_STUDIES: dict[str, tuple[Any, dict[str, Any]]] = {
    "gems": (figurines, {"games": 400, "values": QUICK_VALUES}),
    "pavilion": (wild_rounds, {"games": 600}),
    "spider": (spider_scoring, {"games": 1_000}),
}


def own_study(game: str, *, quick: bool, **settings: Any) -> Study | None:
    """A short form of the study, or None for a game that has none of its own."""
    if game not in _STUDIES:
        return None
    study, short = _STUDIES[game]
    found: Study = study(**({"quick": True} if quick else short), **settings)
    return found
