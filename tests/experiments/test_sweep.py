import numpy as np
import pytest

import gemsim
from tests.helpers import assert_same_tables, figure, simulate


def sweep(game, options, **settings):
    defaults = {"bots": "greedy", "games": 200, "n_jobs": 1, "progress": False}
    return gemsim.sweep(game, options, **defaults | settings)


def test_each_variant_is_the_run_that_simulate_gives_with_its_difference_from_the_baseline():
    result = sweep("gems", {"figurine_points": np.array([0, 5, 10])}, seed=3)
    run = simulate("gems", "greedy", games=200, seed=3, rules={"figurine_points": 10})
    assert_same_tables(result.run(figurine_points=10), run)
    assert result.runs[5] is result.baseline
    rows = result.table.query("metric == 'margin'").set_index("figurine_points")
    alone = figure(gemsim.compare(result.baseline, run), "margin")
    assert (rows.estimate[10], rows.difference[10]) == pytest.approx((alone.b, alone.estimate))
    assert rows.difference_low[10] < alone.low  # Widened for every variant.
    assert rows.verdict.tolist() == ["differs", "baseline", "differs"]
    assert result.runs[0].replay(7).rules["figurine_points"] == 0


def test_the_rules_in_force_are_the_baseline_even_if_not_listed():
    result = sweep("pavilion", {"star_bonus.red": [0, 40]}, rules={"star_bonus": 9}, games=20)
    assert list(result.runs) == [0, 40, 9]
    bonuses = result.run({"star_bonus.red": 40}).settings["rules"]["star_bonus"]
    assert (bonuses["red"], bonuses["blue"]) == (40, 9)


def test_options_and_player_counts_combine_on_common_deals():
    result = sweep("gems", {"players": [2, 3], "next_starter": ["last", "same"]}, games=600)
    assert list(result.runs) == [(2, "last"), (2, "same"), (3, "last"), (3, "same")]
    assert len({tuple(run.games.deal_seed) for run in result.runs.values()}) == 1
    wins = result.table.query("metric == 'win_share' and of == '0'")
    assert wins.verdict.fillna("").tolist() == ["baseline", "differs", "", ""]
    assert "“Who starts a round” set to the same player" in result.summary


def test_lists_are_values_too():
    orders = [["red", None], ["green"]]
    result = sweep("pavilion", {"wild_order": orders}, games=20)
    assert result.run(wild_order=orders[0]).settings["rules"]["wild_order"] == orders[0]
    assert result.table.wild_order[0] == "red, none"


def test_it_plays_on_until_the_intervals_are_narrow_enough():
    result = sweep("gems", {"next_starter": ["last", "same"]}, width=0.05)
    wins = result.table.query("metric == 'win_share'")
    assert 0.04 < (wins.difference_high - wins.difference_low).max() <= 0.05
    run = result.runs["same"]
    assert_same_tables(
        run, simulate("gems", "greedy", games=len(run), rules={"next_starter": "same"})
    )


def test_it_says_when_the_limit_comes_before_the_width():
    result = sweep("gems", {"copies": [3]}, width={"score": 0.001}, max_games=500)
    assert len(result.baseline) == 500
    assert "times the width asked for" in result.summary


def test_a_rule_that_changes_nothing_is_never_said_to_matter():
    result = sweep("pavilion", {"supply_size": [0, 20]}, games=100)
    assert "differs" not in set(result.table.verdict)
    assert result.finding.startswith("Nothing clearly changes.")
    assert "supply_size=20 is the same game as the baseline" in result.summary


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        ({}, {}, "takes a mapping"),
        ({"copies": 3}, {}, "a list or a range"),
        ({"copies": []}, {}, "no values"),
        ({"copies": [1, 1.0]}, {}, "lists 1 twice"),
        ({"copys": [1]}, {}, "Did you mean 'copies'"),
        ({"copies": [1, 2, 99]}, {}, "copies must be"),
        ({"card_points": range(10**9)}, {}, "at most 1,000 variants"),
        ({"players": [2, 3]}, {"bots": ["greedy", "random"]}, "does not fit 2 bots"),
        ({"copies": [1]}, {"games": 4}, "Too few games"),
        ({"copies": [1]}, {"metrics": "scores"}, "Unknown metric"),
        ({"copies": [1]}, {"width": 5}, "is a fraction"),
        ({"preset": ["default"]}, {}, "cannot be swept"),
        ({"copies": [1]}, {"width": 0}, "width must be"),
        ({"copies": [1]}, {"width": {"margin": 1}, "metrics": "score"}, "does not measure"),
        ({"copies": [1]}, {"retune": True}, "needs a heuristic"),
    ],
)
def test_bad_settings_are_refused_before_any_game(monkeypatch, options, settings, message):
    monkeypatch.delattr("gemsim.runs.execute.run_job")
    with pytest.raises(gemsim.GemsimError, match=message):
        sweep("gems", options, **settings)
