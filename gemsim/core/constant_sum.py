"""Telling a game for stakes, in which how much is won may matter more than how often."""

import numpy as np
from numpy.typing import ArrayLike

WIN_DRAW_LOSS = 3  # So few different scores only record who has won.


def is_for_stakes(scores: ArrayLike) -> bool:
    """Whether final scores always have one sum, as chips do. They have a row for each game."""
    if len(np.unique(scores)) <= WIN_DRAW_LOSS:
        return False
    return not np.ptp(np.sum(scores, axis=1))
