"""A study of a designer's game says how well its bot plays."""

import re

import pytest

import gemsim
from gemsim.bots import Learner
from gemsim.studies import matches
from tests.bots.test_learner import TRAINED, Harvest, Noughts, Partners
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


@pytest.mark.exhaustive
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


@pytest.mark.exhaustive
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


class Penalties(gemsim.Prototype):
    """Three points are always handed out, and the lowest score wins."""

    player_counts = 2

    def moves(self, seat):
        return ["take", "give"]

    def play(self, seat, move):
        self.award(seat if move == "take" else 1 - seat, 1 + seat)
        self.finish(winners=[self.scores.index(min(self.scores))]) if seat else self.end_turn()


class Race(gemsim.Prototype):
    player_counts = (1, 2)

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        self.finish(winners=[seat]) if self.rng.random() < 0.5 else self.end_turn()


class Standoff(gemsim.Prototype):
    player_counts = 2
    move_limit = 200

    def moves(self, seat):
        return ["wait", "yield"]

    def play(self, seat, move):
        self.finish(winners=[1 - seat]) if move == "yield" else self.end_turn()


def test_points_with_one_sum_are_not_the_measure_where_the_lowest_score_wins():
    study = gemsim.studies.bot_strength(Penalties, TRAINED, **SETTINGS)
    assert results(study)["against random"] > 0.6
    assert not any("beats" in caution for caution in study.cautions)


@pytest.mark.parametrize("players", [1, 2])
def test_a_game_without_choices_is_said_to_have_none(players):
    study = gemsim.studies.bot_strength(Race, players=players, **SETTINGS)
    assert "all bots play it alike" in study.finding
    assert (list(study.tables), study.cautions) == (["bot"], [])


@pytest.mark.exhaustive
def test_games_that_nobody_wins_are_told_apart_from_defeats():
    study = gemsim.studies.bot_strength(Noughts, "greedy", **SETTINGS | {"games": 60})
    assert "Nobody wins" in study.finding
    assert "Among equals" not in study.finding
    assert any("nobody wins" in match for match in results(study))


def test_a_bot_that_stalls_gets_short_matches_and_no_slow_search(monkeypatch):
    monkeypatch.setattr(matches, "MOST_SEARCH_SECONDS", 1)
    study = gemsim.studies.bot_strength(Standoff, "greedy", quick=True, n_jobs=1, progress=False)
    assert "search was left out" in study.finding
    assert list(results(study)) == ["against random"]


def test_the_advice_to_train_longer_can_be_typed_in():
    call = re.search(r"gemsim\.bots\..*\)", matches.MORE_TRAINING.format(20_000))
    assert eval(call[0]).parameters()["games"] == 20_000


def test_other_studies_of_a_prototype_end_with_it_unless_told_not_to():
    study = gemsim.studies.seat_advantage(Harvest, bots="greedy", **SETTINGS)
    assert "against random" in study.findings["bot"]
    assert any("beats greedy" in caution for caution in study.cautions)
    assert "bot" not in set(study.table.section)
    assert "bot" not in gemsim.studies.seat_advantage(Harvest, check_bot=False, **SETTINGS).tables


@pytest.mark.exhaustive
def test_a_report_says_once_how_good_the_bot_is(tmp_path):
    gemsim.report(Harvest, tmp_path / "report.html", quick=True, **SETTINGS | {"games": 60})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "How good is the bot?" in page
    assert page.count("at first, and") == 1
