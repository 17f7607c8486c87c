"""A bot that repeats another's games confirms nothing, and a card is no kind of turn."""

import pytest

import gemsim
from gemsim import studies
from gemsim.analysis.second_opinions import repetition
from gemsim.bots import Greedy, Heuristic, Random
from gemsim.kit import award, end_turn, finish, roll
from gemsim.stats.estimates import Interval
from gemsim.studies.sections import Section, _frame, agreement
from tests.helpers import simulate

QUIET = {"n_jobs": 1, "progress": False}
TWINS = [Random(), Random(name="twin")]
REPEATED = "twin played the same games as random, so it is no second opinion"


def legal(s, r):
    return [0, 1, 2]


def apply(s, r, move):
    """A turn is two cards, and each seat has its own best card."""
    award(s, s.to_move, roll(s, 3) + (move == s.to_move))
    s.played += 1
    if s.played == r.cards:
        finish(s)
    elif s.played % 2 == 0:
        end_turn(s)


@pytest.fixture(scope="module")
def duel():
    gemsim.register(
        "duel",
        players=2,
        state={"played": 0},
        options={"cards": 12},
        legal=legal,
        apply=apply,
        move_text=["Dragon", "Knight", "Witch"],
    )
    return "duel"


@pytest.mark.exhaustive
def test_without_features_greedy_is_no_check_on_the_heuristic(duel):
    study = studies.seat_advantage(duel, bots=["heuristic", "greedy"], games=50, **QUIET)
    said = "The bot greedy played the same games as heuristic, so it is no second opinion."
    assert study.findings["strengths"] == said
    assert said in study.finding
    assert said in gemsim.report(study).findings.finding[0]


@pytest.mark.parametrize(("cards", "extra"), [(12, 0), (10, 0.5)])
@pytest.mark.exhaustive
def test_turns_are_counted_whatever_cards_are_played_in_them(duel, cards, extra):
    study = studies.seat_advantage(duel, bots="greedy", rules={"cards": cards}, games=50, **QUIET)
    assert study.tables["turns"].query("figure == 'turns'").estimate.tolist() == [extra, -extra]
    assert set(study.tables["turns"].figure) == {"turns", "rounds started"}
    assert ("Player 1 gets one more turn in a game than Player 2" in study.finding) == bool(extra)


@pytest.mark.parametrize(
    ("study", "section"),
    [
        (lambda **given: studies.figurines(values=[0], players=2, **given), "strengths"),
        (lambda **given: studies.luck_and_skill("gems", budgets=[1], **given), "deal"),
        (studies.wild_rounds, "strengths"),
    ],
    ids=["figurines", "luck", "wilds"],
)
def test_one_bot_under_two_names_is_one_opinion_in_every_study(study, section):
    finding = study(bots=TWINS, games=12, **QUIET).findings[section]
    assert REPEATED in finding
    assert "in place of" not in finding


def test_the_expert_and_casual_give_the_second_opinions_and_greedy_keeps_its_rows():
    study = studies.figurines(values=[0], players=2, games=200, **QUIET)
    assert list(study.tables["strengths"].bot) == ["heuristic", "expert", "casual", "greedy"]
    finding = study.findings["strengths"]
    assert ("expert" in finding, "casual" in finding, "greedy" in finding) == (True, True, False)
    games = {label[1]: len(run) for label, run in study.runs.items() if label[0] == "in force"}
    assert games["expert"] < games["casual"] == games["heuristic"]


def test_an_expert_that_is_too_slow_is_left_out_and_named(monkeypatch):
    monkeypatch.setattr("gemsim.studies.plan.MOST_SECONDS", 0)
    study = studies.seat_advantage("gems", players=2, games=20, **QUIET)
    assert set(study.tables["strengths"].bot) == {"heuristic", "casual", "greedy"}
    assert "expert is slow in this game" in study.summary


def test_that_holds_for_a_solitaire_too():
    bots = [Greedy(), Greedy(name="twin")]
    study = studies.spider_scoring(bots=bots, rules={"suits": 1}, games=100, **QUIET)
    assert "twin played the same games as greedy" in study.finding


def test_two_checking_bots_that_play_alike_count_once():
    study = studies.seat_advantage("gems", players=2, bots=["greedy", *TWINS], games=20, **QUIET)
    assert REPEATED in study.finding
    assert "not clearly different with the bot random." in study.finding


def test_a_style_that_changes_almost_nothing_is_no_second_opinion():
    earlier = {"plain": simulate("gems", Heuristic(noise=1), games=200)}
    near, far = (simulate("gems", Heuristic(noise=noise), games=100) for noise in (1.002, 3))
    assert "almost the same games as plain" in repetition("near", near, earlier)
    assert repetition("far", far, earlier) == ""


def test_a_bot_keeps_its_say_at_a_player_count_where_its_games_are_its_own():
    figures = {(2, "a"): 5, (2, "b"): 5, (3, "a"): 5, (3, "b"): 50}
    rows = [(*key, *Interval(at, at - 1, at + 1, 10), False, None) for key, at in figures.items()]
    names = "players", "bot"
    section = Section("", "", names, _frame(names, rows), repeats={(2, "b"): "b repeats a"})
    assert agreement(section, "a", "it").startswith(
        "With 2 players, b repeats a there. The bots disagree"
    )


def test_that_the_bots_disagree_is_said_once_for_two_of_them():
    figures = {"a": 20, "b": 5, "c": 50}
    rows = [(bot, *Interval(at, at - 1, at + 1, 10), False, None) for bot, at in figures.items()]
    said = agreement(Section("", "", ("bot",), _frame(("bot",), rows)), "a", "it")
    assert (said.count("The bots disagree"), said.count("The figure is")) == (1, 2)


@pytest.mark.parametrize("bots", ["random", TWINS], ids=["one bot", "a line-up"])
def test_a_recommendation_is_not_confirmed_by_the_same_games(bots):
    goals, small = {"margin": (None, 99)}, {"games": 40, "max_games": 40, **QUIET}
    result = gemsim.recommend(
        "gems", {"copies": [2]}, goals, bots=bots, check_with=Random(name="third"), **small
    )
    assert "third played the same games" in result.summary
    assert "every goal is met" not in result.summary
