"""A study of a designer's game says how well its bot plays."""

import pytest

import gemsim
from gemsim.bots import Learner
from tests.bots.test_learner import TRAINED, Harvest, Partners
from tests.plain.examples import KuhnPoker

SETTINGS = {"games": 40, "n_jobs": 1, "progress": False}


class Alone(gemsim.Prototype):
    player_counts = 1

    def moves(self, seat):
        return ["safe", "bold"]

    def play(self, seat, move):
        self.finish(winners=[0] if self.rng.random() < (0.9 if move == "bold" else 0.2) else [])


def results(study):
    table = study.tables["bot"]
    return dict(zip(table.iloc[:, 0], table.estimate, strict=True))


@pytest.mark.parametrize("game", [Harvest, Partners])
def test_a_well_trained_bot_draws_no_warning(game):
    study = gemsim.studies.bot_strength(game, TRAINED, **SETTINGS)
    found = results(study)
    assert found["against greedy"] > 0.8
    assert 0.3 < found["against search"] < 0.9
    assert not study.cautions
    curve = study.tables["learning"]
    assert (len(curve), curve.games_of_training.iloc[-1]) == (5, 300)
    assert curve.estimate.iloc[0] < curve.estimate.iloc[-1] - 0.2
    assert study.plot("learning").get_xlabel() == "Games of training"


def test_it_warns_where_search_is_far_better():
    study = gemsim.studies.bot_strength(Harvest, "greedy", **SETTINGS)
    assert list(study.tables) == ["bot"]
    assert any("search beats greedy by far" in caution for caution in study.cautions)


def test_it_warns_where_training_was_still_improving():
    study = gemsim.studies.bot_strength(
        Harvest, Learner(games=80), quick=True, **SETTINGS | {"games": None}
    )
    assert any("still improving" in caution for caution in study.cautions)
    assert "Learner(games=300)" in study.summary


def test_in_a_solitaire_each_bot_plays_the_same_deals():
    found = results(gemsim.studies.bot_strength(Alone, TRAINED, **SETTINGS))
    assert found["learner"] > 0.75 > found["random"]


def test_a_game_for_chips_is_judged_by_chips():
    study = gemsim.studies.bot_strength(KuhnPoker, "greedy", **SETTINGS)
    assert "Among equals it would be 0." in study.finding


def test_other_studies_of_a_prototype_end_with_it_unless_told_not_to():
    study = gemsim.studies.seat_advantage(Harvest, bots="greedy", **SETTINGS)
    assert "against random" in study.findings["bot"]
    assert any("beats greedy" in caution for caution in study.cautions)
    assert "bot" not in set(study.table.section)
    assert "bot" not in gemsim.studies.seat_advantage(Harvest, check_bot=False, **SETTINGS).tables


def test_a_report_says_once_how_good_the_bot_is(tmp_path):
    gemsim.report(Harvest, tmp_path / "report.html", quick=True, **SETTINGS | {"games": 60})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "How good is the bot?" in page
    assert page.count("games of training, its") == 1
