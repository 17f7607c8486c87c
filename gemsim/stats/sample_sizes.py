"""How many games would settle an undecided difference. See `docs/reference/statistics.md`."""

import math

from scipy.special import ndtri

from gemsim.stats.estimates import Interval
from gemsim.stats.verdicts import verdict

# Each is stricter than the four in five that is promised, since either may be the one that fails.
TRUST = 0.95  # That the true difference is at least as large as the one planned for.
AIM = 0.875  # The chance of a verdict, if it is.
LEAST_GROWTH = 1.5  # Under one seed the first games are kept, and a few more would change little.


def games_needed(
    interval: Interval, level: float, tolerance: float, games: float, most: int
) -> int | None:
    """The games a run that settle an undecided difference at least four times in five.

    None if it is settled, or if no run is large enough.

    Args:
        interval: What has been found so far.
        level: That of this one interval, after any widening.
        tolerance: The largest difference that is negligible.
        games: The games a run behind the interval.
        most: The games in the largest run that can be played.
    """
    if verdict(interval.low, interval.high, tolerance) != "undecided":
        return None
    reach, errors = (interval.high - interval.low) / 2, ndtri((1 + level) / 2)
    # Half the tolerance is the hardest truth to settle, so this reach does for every other.
    for_any = tolerance / 2 / (1 - ndtri(1 - AIM / 2) / errors)
    # A larger reach does where the games so far already vouch for a large difference.
    vouched = abs(interval.estimate) - ndtri(TRUST) * reach / errors
    wanted = max(for_any, vouched * errors / (errors + ndtri(AIM)))
    if wanted < reach * math.sqrt(games / most):
        return None
    needed = games * max(LEAST_GROWTH, (reach / wanted) ** 2)
    return min(most, rounded_up(needed))


def rounded_up(games: float) -> int:
    """A count of games, to two digits."""
    step = 10 ** max(0, math.floor(math.log10(games)) - 1)
    return int(math.ceil(games / step) * step)
