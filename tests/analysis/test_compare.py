import pytest

import gemsim
from gemsim.stats.verdicts import verdict
from gemsim.support.numbers import (
    AMOUNT_CHANGE,
)
from tests.cells import run_cell
from tests.helpers import figure, simulate


def greedy(games=1500, **settings):
    return simulate("gems", "greedy", games=games, **settings)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-0.5, 0.5, "negligible"),
        (0.2, 0.9, "negligible"),
        (0.2, 1.1, "differs"),
        (-3, -2, "differs"),
        (-0.1, 1.1, "undecided"),
    ],
)
def test_verdicts(low, high, expected):
    assert verdict(low, high, 1) == expected


def test_a_planted_effect_is_found_and_is_b_minus_a():
    a, b = greedy(), greedy(rules={"next_starter": "same"})
    result = gemsim.compare(a, b)
    row = figure(result, "win_share.seat.0")
    before, after = (figure(gemsim.measure(run), "win_share.seat.0").estimate for run in (a, b))
    assert (row.a, row.b, row.estimate) == pytest.approx((before, after, after - before))
    assert (row.verdict, result.paired) == ("differs", True)
    assert f"Player 1's win share rises from {before:.1%} to {after:.1%}." in result.finding
    assert result.finding.startswith("With “Who starts a round” set to the same player, ")
    assert "Run b changes “Who starts a round” from " in result.summary


def test_pairing_narrows_intervals_and_its_absence_is_said():
    a = greedy()
    results = [
        gemsim.compare(a, greedy(seed=seed, rules={"figurine_points": 4})) for seed in (0, 1)
    ]
    paired, apart = (figure(result, "win_share.seat.0") for result in results)
    assert apart.high - apart.low > 3 * (paired.high - paired.low)
    assert "not paired" in results[1].summary


def test_runs_of_different_lengths_and_rotations_pair_on_their_shared_deals():
    result = gemsim.compare(greedy(100), simulate("gems", ["greedy", "random"], games=600))
    assert figure(result, "length").deals == 100
    assert "leaving out 200" in result.summary


def test_naming_one_question_narrows_it_and_the_games_needed_settle_it():
    a, b = greedy(600), greedy(600, seed=1)
    every, one = (figure(gemsim.compare(a, b, metrics=m), "margin") for m in (None, "margin"))
    assert (one.high - one.low) / (every.high - every.low) == pytest.approx(1.96 / 2.92, abs=0.03)
    first = figure(gemsim.compare(a, b, metrics="tie_rate", tolerance=0.02), "tie_rate")
    assert first.verdict == "undecided"
    more = (greedy(int(first.games_needed), seed=seed, log_moves=False) for seed in (0, 1))
    second = figure(gemsim.compare(*more, metrics="tie_rate", tolerance=0.02), "tie_rate")
    assert second.verdict == "negligible"


def test_the_tolerance_can_be_set_for_one_metric():
    a, b = greedy(), greedy(rules={"figurine_points": 4})
    default, lenient = gemsim.compare(a, b), gemsim.compare(a, b, tolerance={"score": 5})
    row = figure(default, "score.game")
    assert (row.verdict, row.tolerance) == ("differs", pytest.approx(row.a / 100))
    assert figure(lenient, "score.game").verdict == "negligible"
    assert figure(lenient, "margin").verdict == "differs"


def test_a_changed_bot_is_named():
    a, b = (simulate("gems", gemsim.bots.Heuristic(noise=noise)) for noise in (0, 2))
    assert "heuristic's noise from 0.0 to 2.0" in gemsim.compare(a, b).summary


def test_a_limit_is_never_rounded_to_zero():
    assert AMOUNT_CHANGE.with_interval(-3.4, -6.8, -0.04) == "-3.40 (-6.80 to -0.04)"


def test_win_shares_are_not_compared_across_player_counts():
    result = gemsim.compare(greedy(100), greedy(100, players=3))
    assert "win_share" not in set(result.table.metric)
    assert "fair share differs" in result.summary


def test_what_cannot_be_compared_says_why():
    a = greedy(50)
    for b, settings, message in [
        (simulate("spider", "random"), {}, "different games"),
        (greedy(5), {}, "Too few games"),
        (greedy(50, players=3), {"metrics": "win_share"}, "fair share differs"),
        (greedy(50, log_moves=False), {"metrics": "choices"}, "needs the move log"),
        ("runs/first", {}, "gemsim.load"),
        (a, {"tolerance": 2}, "0.02 is two percentage points"),
        (a, {"metrics": "win_rate"}, "Did you mean 'win_share'"),
        (a, {"tolerance": -1}, "tolerance must be"),
        (a, {"tolerance": {"scor": 1}}, "Did you mean 'score'"),
    ]:
        with pytest.raises(gemsim.GemsimError, match=message):
            gemsim.compare(a, b, **settings)


def test_an_edited_python_bot_is_not_passed_off_as_the_same():
    source = "def mine(view, rng):\n    return view.legal_moves()[0]"
    bots = [run_cell(source)["mine"], run_cell(source, "[0]", "[-1]")["mine"]]
    a, b = (simulate("gems", bot, games=10) for bot in bots)
    assert "are the same, but other code played them" in gemsim.compare(a, b).summary
    assert "The recorded settings are the same." in gemsim.compare(a, a).summary


def test_a_rescored_run_differs_from_one_played_under_its_values():
    rules = {"figurine_points": 0}
    rescored = gemsim.rescore(greedy(20), rules, progress=False).run
    assert (
        "games of a were played under other"
        in gemsim.compare(rescored, greedy(20, rules=rules)).notes[0]
    )
