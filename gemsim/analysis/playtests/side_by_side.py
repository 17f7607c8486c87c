"""The testers' figures, against those of bots in as many games at the same tables."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gemsim.analysis.parts import Array
from gemsim.analysis.playtests.stand_ins import Scores, Setup
from gemsim.stats.estimates import bonferroni
from gemsim.stats.sample_sizes import rounded_up
from gemsim.stats.verdicts import verdict

SAMPLES = 10_000
LEVEL, POWER = 0.95, 0.8
TOLERANCE = 0.1  # A difference matters from this share of the bots' figure,
SMALLEST = 0.5  # and from this many points.
ON_POINTS = 0.95  # If fewer games go to the top score, a sheet does not show who won.
COLUMNS = ["metric", "of", "bot", "games", "people", "estimate", "low", "high", "verdict"]
NAMES = {
    "score": "mean score",
    "score_spread": "spread of scores",
    "group_score": "mean score of {group}",
    "players_score": "mean score {players}",
    "version_score": "mean score in version {of}",
    "margin": "winning margin",
    "margin_spread": "spread of margins",
    "first_seat": "first seat's share of wins",
    "points": "points from {source}",
}


class Figure(NamedTuple):
    """A row of the table. A metric that ends in `_spread` is a standard deviation."""

    metric: str
    of: str = ""


def is_won_on_points(setup: Setup, games: Scores) -> bool:
    """Whether the sides compete, and the highest score nearly always wins."""
    assert games.won is not None
    scores = _by_side(setup, games)
    is_top, won = (
        scores == scores.max(axis=1, keepdims=True),
        games.won[:, [s[0] for s in setup.sides]],
    )
    agrees = won.any(axis=1) & (won <= is_top).all(axis=1) & ~won.all(axis=1)
    return bool(agrees.sum() >= ON_POINTS * max(1, (~is_top.all(axis=1)).sum()))


def _by_side(setup: Setup, games: Scores) -> Array:
    return np.stack([games.scores[:, list(side)].sum(axis=1) for side in setup.sides], axis=1)


def _values(
    setup: Setup, games: Scores, groups: Sequence[str], on_points: bool
) -> Iterator[tuple[Figure, Array]]:
    """Each figure's values, with a row for each game. NaN is no value."""
    first, people = setup.records[0], np.where(games.groups >= 0, 1.0, np.nan)
    yield Figure("score"), games.scores * people
    yield Figure("score_spread"), games.scores * people
    for at, group in enumerate(groups):
        yield Figure("group_score", group), np.where(games.groups == at, games.scores, np.nan)
    yield Figure("players_score", str(len(setup.seats))), games.scores * people
    yield Figure("version_score", first.version), games.scores * people
    if on_points:
        scores = _by_side(setup, games)
        ranked = np.sort(scores, axis=1)
        yield Figure("margin"), ranked[:, -1:] - ranked[:, -2:-1]
        yield Figure("margin_spread"), ranked[:, -1:] - ranked[:, -2:-1]
        if first.is_seated:
            is_top = scores == ranked[:, -1:]
            side = next(at for at, seats in enumerate(setup.sides) if 0 in seats)
            yield Figure("first_seat"), (is_top[:, side] / is_top.sum(axis=1))[:, None]
    for source in setup.people.points:
        if source != "start":
            yield Figure("points", source), games.points.get(source, 0) * people


def _sums(values: Array) -> Array:
    """Each game's count, sum and sum of squares."""
    parts = np.isfinite(values), np.nan_to_num(values), np.nan_to_num(values) ** 2
    return np.stack([part.sum(axis=1) for part in parts], axis=1)


def _figure(metric: str, sums: Array) -> Array:
    count, total, squares = sums.T
    if metric.endswith("_spread"):
        return np.asarray(np.sqrt(np.maximum(squares - total**2 / count, 0) / (count - 1)))
    return np.asarray(total / count)


def side_by_side(
    setups: Sequence[Setup], tables: Sequence[Scores], groups: Sequence[str], bot: str, seed: int
) -> pd.DataFrame:
    """A row for each figure, with the range in which it falls when bots play so few games."""
    real: dict[Figure, list[Array]] = {}
    drawn: dict[Figure, Array] = {}
    expected: dict[Figure, Array] = {}
    rng = np.random.default_rng(seed)
    for setup, games in zip(setups, tables, strict=True):
        on_points = len(setup.sides) > 1 and is_won_on_points(setup, games)
        ours, theirs = (
            {figure: _sums(values) for figure, values in _values(setup, each, groups, on_points)}
            for each in (setup.people, games)
        )
        for at in range(len(setup.records)):
            picks = rng.integers(len(games.scores), size=SAMPLES)
            for figure, sums in ours.items():
                if sums[at, 0]:
                    real.setdefault(figure, []).append(sums[at])
                    drawn[figure] = drawn.get(figure, 0) + theirs[figure].take(picks, axis=0)
                    expected[figure] = expected.get(figure, 0) + theirs[figure].mean(axis=0)
    each = len(tables[0].scores) / len(setups[0].records)
    kinds = [figure.metric for figure in real]
    figures = [
        figure
        for figure in sorted(real, key=_place)
        if not (figure.metric.endswith("_score") and kinds.count(figure.metric) == 1)
        and not (figure.metric.endswith("_spread") and len(real[figure]) == 1)
        and (figure.metric != "points" or drawn[figure][:, 2].any() or np.sum(real[figure], 0)[2])
    ]
    level = bonferroni(LEVEL, len(figures))
    rows = [
        _row(figure, bot, np.array(real[figure]), drawn[figure], expected[figure], each, level)
        for figure in figures
    ]
    table = pd.DataFrame(rows, columns=[*COLUMNS, "games_needed"])
    return table.astype({"games_needed": "Int64"})


def _place(figure: Figure) -> tuple[int, int]:
    return [*NAMES].index(figure.metric), int(figure.of) if figure.metric == "players_score" else 0


def _row(
    figure: Figure, bot: str, real: Array, drawn: Array, expected: Array, each: float, level: float
) -> tuple[object, ...]:
    people, samples = float(_figure(figure.metric, real.sum(axis=0))), _figure(figure.metric, drawn)
    # A spread comes out smaller in few games, so the bots' is that of such samples too.
    is_spread = figure.metric.endswith("_spread")
    usual = float(samples.mean() if is_spread else _figure(figure.metric, expected))
    ends = np.quantile(samples, [(1 - level) / 2, (1 + level) / 2])
    # The bots' own figure rests on only `each` times as many games.
    low, high = usual + (ends - usual) * math.sqrt(1 + 1 / each)
    if figure.metric == "first_seat":
        low, high, tolerance = max(low, 0), min(high, 1), TOLERANCE * max(usual, TOLERANCE)
    else:
        low = max(low, 0) if samples.min() >= 0 else low
        tolerance = max(TOLERANCE * abs(usual), SMALLEST)
    judged = verdict(round(people - high, 9), round(people - low, 9), tolerance)
    errors = ndtri((1 + level) / 2) + ndtri((1 + POWER) / 2)  # If the two are truly alike.
    needed = len(real) * max(1.5, (errors * samples.std() / tolerance) ** 2)
    wanted = rounded_up(needed) if judged == "undecided" else None
    return *figure, bot, len(real), people, usual, low, high, judged, wanted


def games_for_edge(sides: int, share: float) -> float:
    """The games that show four times in five that a seat wins `share`, and not its fair share."""
    fair = 1 / sides
    spread = ndtri((1 + LEVEL) / 2) * math.sqrt(fair * (1 - fair))
    return float((spread + ndtri(POWER) * math.sqrt(share * (1 - share))) / (share - fair)) ** 2
