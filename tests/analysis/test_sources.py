"""Points are spoken of as shares only where they are parts of a whole."""

import pytest

import gemsim
from gemsim.analysis.sources import POOR_SHARES, where_from
from tests.helpers import simulate

QUIET = {"n_jobs": 1, "progress": False}
ALL_LOSSES = {"card_points": -1, "figurine_points": -5}


def played(games=100, **rules):
    return simulate("gems", "random", games=games, rules=rules)


def test_gains_are_shares_and_draw_no_warning():
    run = played()
    share = run.seats.points_figurine.sum() / (run.seats.score - run.seats.points_start).sum()
    text = where_from(run, 0.95, {"figurine": "figurines"})
    assert float(text.split()[2].rstrip("%")) == pytest.approx(100 * share, abs=0.5)
    assert text.endswith("of their points from figurines")
    assert POOR_SHARES not in gemsim.measure(run).summary


@pytest.mark.parametrize(
    ("rules", "warning"),
    [(ALL_LOSSES, "seldom or never gained"), ({"figurine_points": -50}, "lost than gained")],
)
def test_a_loss_is_given_in_points_and_every_analysis_warns_of_its_shares(rules, warning):
    run = played(**rules)
    text = where_from(run, 0.95, {"figurine": "figurines"})
    assert text.startswith("a player loses")
    assert float(text.split()[3]) == pytest.approx(-run.seats.points_figurine.mean(), abs=0.5)
    swept = gemsim.sweep(
        "gems", {name: [value] for name, value in rules.items()}, bots="random", games=20, **QUIET
    )
    for result in (gemsim.measure(run), gemsim.compare(played(), run), swept):
        assert warning in result.summary
    assert warning not in gemsim.measure(run, metrics="score").summary


def test_a_gain_in_a_few_deals_is_given_in_points():
    run = simulate("spider", "greedy", games=40, preset="classic", rules={"suits": 2})
    assert 1 < (run.seats.points_run > 0).sum() < 10
    text = where_from(run, 0.95)
    assert "%" not in text
    assert text.startswith(
        f"a player gains {run.seats.points_run.mean():.0f} points a game from run"
    )
    assert POOR_SHARES in gemsim.measure(run).summary


def test_a_game_without_points_says_so():
    run = played(card_points=0, figurine_points=0)
    assert where_from(run, 0.95) == "no source adds to the players' total"
    assert where_from(run, 0.95, {"figurine": "figurines"}) == "no points come from figurines"


def test_the_figurine_study_says_what_figurines_cost_where_all_points_are_negative():
    study = gemsim.studies.figurines(
        values=[-5], players=2, bots=["random", "greedy"], rules=ALL_LOSSES, games=20, **QUIET
    )
    for text in (study.finding, study.findings["share"]):
        assert "a player loses" in text.lower()
    assert study.findings["chains"].endswith("of the scoring turns.")
    assert "unknown" not in repr(study)
