"""Studies: one call answers a designer's question with tables, charts and findings."""

from gemsim.studies.component_study import components
from gemsim.studies.figurine_bonus import figurines
from gemsim.studies.luck import luck_and_skill
from gemsim.studies.seating import seat_advantage
from gemsim.studies.spider_score import spider_scoring
from gemsim.studies.strength import bot_strength
from gemsim.studies.wilds import wild_rounds

__all__ = [
    "bot_strength",
    "components",
    "figurines",
    "luck_and_skill",
    "seat_advantage",
    "spider_scoring",
    "wild_rounds",
]
