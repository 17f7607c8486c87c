"""Fitting a setting from 0 to 1 to each of some totals. See `docs/reference/statistics.md`.

A setting is in the interval if games simulated with it could well have given the real totals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from gemsim.stats.estimates import Floats

TRIED = np.linspace(0, 1, 11).round(1)
FINE = np.linspace(0, 1, 101).round(2)
STEP_VARIANCE = 0.25  # Totals are whole numbers, so none is known to within half a step.
ROUNDS = 6


class Scan(NamedTuple):
    """What happens to every total as one setting runs through `FINE`.

    Attributes:
        gaps: By setting and total, the real total minus the expected one.
        covariances: By setting, those of the gaps.
        held: Where each of the other settings stood meanwhile.
        games: The simulated games behind each setting.
    """

    gaps: Floats
    covariances: Floats
    held: Sequence[float]
    games: float


class Fit(NamedTuple):
    """A setting. `miss` is 1 if the real total is clearly above every expected one, -1 if below."""

    estimate: float
    low: float
    high: float
    miss: int


def scan(residuals: Floats, covariances: Floats, held: Sequence[float], games: float) -> Scan:
    """Fill in between the settings in `TRIED`.

    Args:
        residuals: By setting, real game and total, the real value minus the expected one. It is
            NaN where a game has no part in a total.
        covariances: By setting, those of the totals in the simulation.
        held: Where each of the other settings stood.
        games: The simulated games behind each setting.
    """
    from scipy.interpolate import PchipInterpolator  # Slow to import, and every report would.

    counts = np.isfinite(residuals).sum(axis=1)
    spread = np.nanvar(residuals, axis=1) * counts**2 / np.maximum(counts - 1, 1)
    # People who are less even than a bot tell less about their skill.
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    extra = np.maximum(spread - variances, 0) + STEP_VARIANCE
    widened = covariances + extra[:, :, None] * np.eye(residuals.shape[2])
    shares = np.array([np.interp(FINE, TRIED, row) for row in np.eye(len(TRIED))]).T
    gaps = PchipInterpolator(TRIED, np.nansum(residuals, axis=1))(FINE)
    return Scan(gaps, np.tensordot(shares, widened, 1), held, games)


def nearest(own: Scan, at: int) -> float:
    """The tried setting that suits one total best, while the other settings stay."""
    return round(float(FINE[np.abs(own.gaps[:, at]).argmin()]), 1)


def fit(scans: Sequence[Scan], at: int, level: float) -> Fit:
    """One setting, with an interval that allows for the doubt about all the others."""
    own = scans[at]
    weights = np.linalg.inv(own.covariances)
    shifts = {
        other: each.gaps - each.gaps[np.abs(FINE - own.held[other]).argmin()]
        for other, each in enumerate(scans)
        if other != at
    }
    # For each of this setting's values, move each other setting in turn to where it fits best.
    gaps, chosen = own.gaps.copy(), {other: np.zeros_like(own.gaps) for other in shifts}
    for other in list(shifts) * ROUNDS:
        gaps -= chosen[other]
        tried = gaps[:, None] + shifts[other]
        chosen[other] = shifts[other][((tried @ weights) * tried).sum(axis=2).argmin(axis=1)]
        gaps += chosen[other]
    distances = np.einsum("si,sij,sj->s", gaps, weights, gaps)
    reach = float(stdtrit(own.games - 1, (1 + level) / 2))
    inside = FINE[distances <= distances.min() + reach**2]
    best = int(distances.argmin())
    errors = gaps[:, at] / np.sqrt(own.covariances[:, at, at])
    miss = int(errors.min() > reach) - int(errors.max() < -reach)
    end = 0 if abs(gaps[0, at]) < abs(gaps[-1, at]) else -1
    is_beyond = errors.min() > 0 or errors.max() < 0
    # Where the curve has levelled off, its highest point is only the luckiest.
    if miss or (is_beyond and FINE[end] in inside):
        best = end
    estimate = float(FINE[best])
    return Fit(estimate, min(estimate, float(inside[0])), max(estimate, float(inside[-1])), miss)
