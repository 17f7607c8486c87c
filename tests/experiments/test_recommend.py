import pytest

import gemsim
from tests.helpers import figure, simulate

VALUES = {"figurine_points": range(8)}


def recommend(options, goals, **settings):
    defaults = {"bots": "greedy", "check_with": None, "games": 400, "n_jobs": 1, "progress": False}
    return gemsim.recommend("gems", options, goals, **defaults | settings)


def test_of_the_values_that_meet_the_goal_the_nearest_is_confirmed_on_fresh_deals():
    result = recommend(VALUES, {"points_share.figurine": (0.15, 0.38)})
    assert result.rules == {"figurine_points": 2}
    assert result.candidates.query("miss == 0").figurine_points.tolist() == [2, 1]
    assert not set(result.run.games.deal_seed) & set(
        simulate("gems", "random", games=5000).games.deal_seed
    )
    assert figure(result, "points_share.figurine").low > 0.15
    assert result.finding.startswith("Ship it with “Figurine points” set to 2.")
    assert "data:image/png" in result._repr_html_()


@pytest.mark.exhaustive
def test_present_rules_that_meet_the_goals_stay():
    result = recommend(VALUES, {"points_share.figurine": (0.3, None), "margin": (None, 99)})
    assert result.rules == {"figurine_points": 5}
    assert "already meet" in result.finding
    assert "data:image/png" in result._repr_html_()


def test_if_nothing_meets_the_goal_it_says_so_and_shows_the_nearest():
    result = recommend(VALUES, {"points_share.figurine": (0.8, 0.9)})
    assert (result.rules, result.nearest) == (None, {"figurine_points": 7})
    assert "misses its goal" in result.finding


def test_a_planted_handicap_is_cured_and_a_second_bot_has_its_say():
    result = recommend(
        {"next_starter": ["same", "last"]},
        {"win_share.seat": 0.04},
        rules={"next_starter": "same"},
        check_with="random",
    )
    assert result.rules == {"next_starter": "last"}
    assert (result.table.high - result.table.low).max() <= 0.02
    assert "With random, every goal is met" in result.summary


def test_too_few_games_leave_it_undecided_and_ship_nothing():
    result = recommend({"copies": [2]}, {"win_share.seat": 0.01}, games=100, max_games=100)
    assert result.rules is None
    assert "may or may not meet its goal" in result.finding


@pytest.mark.parametrize(
    ("goals", "message"),
    [
        ({}, "goals must map"),
        ({"points_share.figurine": (20, 30)}, "as a fraction"),
        ({"margin": 3}, "must be a pair"),
        ({"margin": (5, 2)}, "must rise"),
        ({"points_share.figurines": (0.2, 0.3)}, "The rows are"),
    ],
)
def test_bad_goals_are_refused(goals, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        recommend(VALUES, goals)
