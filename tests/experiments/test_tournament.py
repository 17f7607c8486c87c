import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import beta

import gemsim
from gemsim.bots import Random
from gemsim.stats.estimates import Sums, Unit
from gemsim.stats.ratings import ELO, ratings, shortest_cycle
from gemsim.support.numbers import (
    PERCENT,
)
from tests.helpers import figure


def tournament(game, bots, **settings):
    return gemsim.tournament(
        game, bots, **{"games": 200, "n_jobs": 1, "progress": False} | settings
    )


def test_a_dominant_bot_is_named_and_equals_stay_undecided():
    result = tournament("gems", ["random", "greedy", Random(name="other")])
    assert (result.dominant, result.cycle) == ("greedy", None)
    assert (
        result.pairs.query("bot == 'random' and opponent == 'other'").verdict.item() == "undecided"
    )
    match = result.runs["random", "greedy"]
    assert result.matrix.loc["greedy", "random"] == pytest.approx(
        match.seats.query("bot == 'greedy'").win_share.mean()
    )
    assert np.nanmax(abs(result.matrix + result.matrix.T - 1)) < 1e-12
    assert len({tuple(run.games.deal_seed) for run in result.runs.values()}) == 1
    assert figure(result, "rating.greedy").low > figure(result, "rating.random").high


def test_no_winner_is_named_among_equals():
    result = tournament("gems", [Random(name=name) for name in "abcd"])
    assert (result.dominant, result.cycle) == (None, None)
    assert result.finding.startswith("No bot clearly beats all the others")


class Hand:
    """Rock, paper or scissors in Pig: show a number by holding at once, then lose if beaten."""

    def __init__(self, name, sign):
        self.name, self.sign, self.shown = name, sign, 0

    def choose(self, view, rng):
        mine, theirs = view.scores[view.seat], view.scores[1 - view.seat]
        self.shown = self.shown or theirs
        if mine == 0:
            total = view.turn_total
            return "hold" if total % 3 == self.sign and total > 0 else "roll"
        wins = self.shown > 0 and (self.sign - self.shown) % 3 == 1
        return "roll" if wins and view.turn_total < 15 else "hold"


def test_a_planted_cycle_is_found():
    result = tournament("pig", [Hand("rock", 0), Hand("paper", 1), Hand("scissors", 2)], games=40)
    assert result.dominant is None
    assert "paper beats rock" in " beats ".join(result.cycle * 2)
    assert len(result.cycle) == 3
    assert "There is a cycle" in result.summary


def test_cycles_of_any_length_are_found_and_a_ladder_has_none():
    assert shortest_cycle({(0, 1), (1, 2), (2, 3), (3, 0), (4, 0)}) == [0, 1, 2, 3]
    assert shortest_cycle({(0, 1), (1, 2), (0, 2)}) is None


@pytest.mark.exhaustive
def test_rating_intervals_cover_known_strengths():
    rng, truth, covered = np.random.default_rng(0), np.array([0.8, 0.0, -0.8]), []
    for _ in range(400):
        pairs = {
            (i, j): Sums(
                rng.binomial(2, 1 / (1 + np.exp(truth[j] - truth[i])), 100).astype(float),
                np.full(100, 2.0),
                100,
                1,
                Unit.RATE,
            )
            for i, j in ((0, 1), (0, 2), (1, 2))
        }
        _, low, high = ratings(pairs, 3, 0.95)
        covered += list((low <= ELO * truth) & (ELO * truth <= high))
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.exhaustive
def test_rating_intervals_keep_widening_with_the_level_as_theory_says():
    wins = Sums(np.arange(60) % 2.0, np.ones(60), 60, 1, Unit.RATE)
    for level in (0.95, 0.999, 0.9999):
        _, low, high = ratings({(0, 1): wins}, 2, level)
        share = beta.ppf((1 + level) / 2, 30.5, 30.5)  # What the bootstrap draws from.
        assert (-low[0], high[0]) == pytest.approx((ELO / 2 * logit(share),) * 2, rel=0.07)


def test_a_bot_that_never_loses_has_a_finite_rating_with_a_wide_interval():
    always = Sums(np.ones(50), np.ones(50), 50, 1, Unit.RATE)
    rating, low, high = (values[0] for values in ratings({(0, 1): always}, 2, 0.95))
    assert 200 < low < rating < rating + 200 < high < np.inf


def test_spider_bots_are_compared_deal_by_deal():
    result = tournament("spider", ["random", "greedy"])
    random, greedy = (result.runs[name,].seats.score for name in ("random", "greedy"))
    assert result.matrix.loc["greedy", "random"] == pytest.approx(
        (greedy > random).mean() + (greedy == random).mean() / 2
    )
    assert figure(result, "score.greedy").estimate == pytest.approx(greedy.mean())


def test_with_three_players_every_three_bots_meet():
    result = tournament("gems", ["greedy", *(Random(name=name) for name in "abc")], players=3)
    assert (len(result.runs), result.dominant) == (4, "greedy")


@pytest.mark.parametrize(
    ("bots", "settings", "message"),
    [
        (["greedy"], {}, "a list of 2 to 32 bots"),
        ("greedy", {}, "a list of 2 to 32 bots"),
        (["greedy", "greedy"], {}, "entered twice"),
        (["greedy", "random"], {"games": 6}, "Too few games"),
    ],
)
def test_bad_entries_are_refused(bots, settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        tournament("gems", bots, **settings)


def test_a_limit_near_an_even_share_shows_on_which_side_it_lies():
    assert PERCENT.with_interval(0.59, 0.503, 0.67, fair=0.5) == "59.0% (50.3% to 67.0%)"
