"""Charts of a run. Each draws on `ax` if one is given, and returns the axes."""

from gemsim.plots.runs import (
    lead_by_round,
    points_by_source,
    score_by_round,
    score_distribution,
    win_share,
)

__all__ = ["lead_by_round", "points_by_source", "score_by_round", "score_distribution", "win_share"]
