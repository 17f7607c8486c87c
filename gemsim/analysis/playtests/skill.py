"""The skill at which the casual bot scores as the testers do, or moves as they do."""

from collections.abc import Sequence

import numpy as np

from gemsim.analysis.parts import Array
from gemsim.analysis.playtests.stand_ins import Scores, Setup, StandIns
from gemsim.bots.casual import USUAL_SKILL, chances_by_skill
from gemsim.play.game import rewound
from gemsim.stats.fitting import TRIED, Fit, Scan, fit, nearest, scan

LEVEL = 0.95
MOST_SWEEPS = 2
MOST_CHOICES = 3_000  # Later games add little, and each choice takes time.


def _totals(games: Scores, groups: Sequence[Sequence[int]]) -> Array:
    """Each game's summed scores for each set of groups, or NaN where none of a set played."""
    seated = np.stack([np.isin(games.groups, joined) for joined in groups], axis=2)
    totals = (games.scores[:, :, None] * seated).sum(axis=1)
    return np.where(seated.any(axis=1), totals, np.nan)


def _scan(stand_ins: StandIns, groups: Sequence[Sequence[int]], held: list[float], at: int) -> Scan:
    """Try each skill for one set of groups, while the others keep theirs."""
    trials = [
        [
            skill if place == at else held[place]
            for place, joined in enumerate(groups)
            for _ in joined
        ]
        for skill in TRIED.tolist()
    ]
    real = [_totals(setup.people, groups) for setup in stand_ins.setups]
    residuals, covariances = [], []
    for tables in stand_ins.play(trials):
        pairs = [(own, _totals(games, groups)) for own, games in zip(real, tables, strict=True)]
        residuals.append(np.concatenate([own - bots.mean(axis=0) for own, bots in pairs]))
        each = [len(own) * np.atleast_2d(np.cov(np.nan_to_num(bots).T)) for own, bots in pairs]
        covariances.append(np.sum(each, axis=0) * (1 + 1 / stand_ins.each))  # Bots have luck too.
    games = stand_ins.each * np.isfinite(np.concatenate(real)[:, at]).sum()
    return scan(np.array(residuals), np.array(covariances), list(held), games)


def of_all(stand_ins: StandIns, groups: int) -> Fit:
    """One skill for everybody."""
    return fit([_scan(stand_ins, [range(groups)], [USUAL_SKILL], 0)], 0, LEVEL)


def of_groups(stand_ins: StandIns, groups: int, start: float) -> list[Fit]:
    """A skill for each group. They are fitted together, since they take each other's points."""
    held, apart = [round(start, 1)] * groups, [[group] for group in range(groups)]
    for _ in range(MOST_SWEEPS):
        scans = []
        for group in range(groups):
            scans.append(_scan(stand_ins, apart, held, group))
            held[group] = nearest(scans[-1], group)
    return [fit(scans, group, LEVEL) for group in range(groups)]


def of_moves(setups: Sequence[Setup]) -> tuple[Fit, float, int] | None:
    """The skill at which the bot makes the default bot's first choice as often as people did.

    It comes with how often that was, and among how many choices. None without a saved choice.
    """
    residuals, variance, agreed, choices = [], np.zeros(len(TRIED)), 0, 0
    for setup, record in [(each, record) for each in setups for record in each.records]:
        if record.saved is None or choices > MOST_CHOICES:
            continue
        game, residual = rewound(record.saved, 0), np.zeros(len(TRIED))
        for move in record.saved.history:
            legal = game.legal_moves()
            if record.seats[game.to_move or 0].bot is None and len(legal) > 1:
                chances = chances_by_skill(setup.job.lineup.bots[0], game.view(), TRIED.tolist())
                is_first = chances[-1] >= chances[-1].max() / 2
                if not is_first.all():
                    expected, made = chances[:, is_first].sum(axis=1), is_first[legal.index(move)]
                    residual += made - expected
                    variance += expected * (1 - expected)
                    agreed, choices = agreed + int(made), choices + 1
            game.play(move)
        residuals.append(residual)
    if not choices:
        return None
    scanned = scan(np.transpose(residuals)[:, :, None], variance[:, None, None], [], np.inf)
    return fit([scanned], 0, LEVEL), agreed / choices, choices
