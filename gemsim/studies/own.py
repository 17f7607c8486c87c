"""The study that belongs to a game."""

from typing import Any

from gemsim.studies.figurine_bonus import figurines
from gemsim.studies.spider_score import spider_scoring
from gemsim.studies.study import Study
from gemsim.studies.wilds import wild_rounds


def own_study(game: str, **settings: Any) -> Study | None:
    """None for a game that has no study of its own."""
    studies: dict[str, Any] = {"gems": figurines, "pavilion": wild_rounds, "spider": spider_scoring}
    return studies[game](**settings) if game in studies else None
