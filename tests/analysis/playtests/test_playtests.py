"""What playtests find, on sheets whose makers are known."""

import numpy as np
import pandas as pd
import pytest

import gemsim
from gemsim import GemsimError
from gemsim.bots import Casual
from gemsim.play.game import save_game
from tests.analysis.playtests.games import QUIETLY, Orchard, playtests, sheet_of
from tests.benchmarks.playtests import coverage
from tests.helpers import advanced, simulate
from tests.plain.examples import Roshambo


def skill(tests, group="testers", basis="scores"):
    return tests.skills.set_index(["group", "basis"]).loc[group, basis]


def figure(tests, metric, of="", bot="fitted"):
    return tests.table.set_index(["metric", "of", "bot"]).sort_index().loc[metric, of, bot]


@pytest.fixture(scope="module")
def family():
    sheet = sheet_of("gems", {"child": 0.25, "parent": 0.5}, 16)
    return playtests(sheet.assign(minutes=20 + sheet.game_id % 3))


@pytest.mark.exhaustive
def test_the_interval_holds_the_true_skill_about_as_often_as_it_says():
    found = coverage("gems", ["aa"] * 6, rounds=4, each=50)
    assert 0.91 <= np.mean(found["covered"]) <= 0.99
    assert np.median(found["width"]) < 0.5


def test_each_group_gets_its_own_bot(family):
    child, parent = skill(family, "child"), skill(family, "parent")
    assert child.low <= 0.25 <= child.high < parent.estimate
    assert parent.low <= 0.5 <= parent.high
    assert family.bots["child"] == Casual(skill=child.estimate, name="child")
    seats = simulate("gems", list(family.bots.values()), games=200).seats
    assert seats[seats.bot == "child"].win_share.mean() < 0.3


def test_the_testers_differ_from_the_default_bot_and_not_from_their_own(family):
    assert figure(family, "score", bot="heuristic").verdict == "differs"
    assert figure(family, "score").people == pytest.approx(family.games.score.mean())
    assert figure(family, "points", "cards").people == family.games.points_cards.mean()
    assert "differs" not in set(family.table.verdict[family.table.bot == "fitted"])


def test_it_says_what_so_few_games_cannot_show(family):
    assert "A seat's edge cannot be judged from 16 games" in family.summary
    assert "about 790 games to see that a seat wins 55%, where 50% is fair" in family.summary
    assert figure(family, "margin").games_needed > 16


def test_a_figure_that_was_not_fitted_shows_another_way_of_playing():
    sheet = sheet_of("gems", {"all": 0.4}, 12)
    tests = playtests(sheet.assign(points_cards=sheet.score - 1, points_figurine=0))
    assert figure(tests, "points", "figurine").verdict == "differs"
    assert "differ from the fitted bot in the points from cards" in tests.finding


@pytest.mark.parametrize(("score", "side", "nearest"), [(60, "higher", 1), (1, "lower", 0)])
def test_where_no_skill_fits_it_says_so(score, side, nearest):
    tests = playtests(pd.DataFrame({"p1": [score] * 6, "p2": [score + 1] * 6}))
    assert f"No skill fits the testers, whose scores are {side}" in tests.finding
    assert not skill(tests).fits
    with pytest.warns(UserWarning, match="No skill fits"):
        assert tests.bot.skill == nearest


def test_scores_that_skill_does_not_move_fit_no_skill_in_particular():
    tests = playtests(sheet_of(Roshambo, {"all": 0}, 4).assign(minutes=1), Roshambo)
    assert "cannot tell the skill of the testers" in tests.finding
    # Both players choose at once, so three rounds take three pauses and not six.
    assert (tests.minutes.seconds, tests.minutes.simultaneous) == (20, True)


@pytest.mark.exhaustive
def test_a_prototype_with_mixed_counts_versions_and_unsigned_penalties():
    old = sheet_of(Orchard, {"all": 0.2}, 20, players=1).assign(version=1.0)
    new = sheet_of(Orchard, {"all": 0.2}, 20, players=2, rules={"bonus": 20}).assign(version=2.0)
    sheet = pd.concat([old, new.assign(game_id=new.game_id + 20)])
    sheet["wasps"] = -sheet.pop("points_wasps")
    with pytest.raises(GemsimError, match=r"rules of version .* versions=\{'1': \{...\}, '2'"):
        playtests(sheet, Orchard)
    with pytest.warns(UserWarning, match="'wasps' are taken for points lost"):
        tests = playtests(sheet, Orchard, versions={1: {}, "2": {"bonus": 20}})
    gain = (
        figure(tests, "version_score", "2").estimate - figure(tests, "version_score", "1").estimate
    )
    assert gain == pytest.approx(40, abs=3)
    assert figure(tests, "points", "wasps").people == -sheet.wasps.mean()
    assert figure(tests, "margin").games == 20  # A solitaire has none.
    assert skill(tests).low <= 0.2 <= skill(tests).high


def test_players_without_seats_are_grouped_by_name():
    sheet = pd.DataFrame({"game": [1, 1, 2, 2], "player": [*"ABBA"], "score": [9, 40, 38, 12]})
    tests = playtests(sheet, groups={"a": "child"})
    assert tests.games.group.tolist() == ["child", "others", "others", "child"]
    assert tests.bots["child"].skill < skill(tests, "others").estimate
    assert "first_seat" not in set(tests.table.metric)
    assert "no order of play" in tests.summary
    with pytest.raises(GemsimError, match="groups names 'c', who is on no sheet"):
        playtests(sheet, groups={"c": "child"})


def test_a_mistyped_score_is_named_by_its_own_row():
    sheet = sheet_of("gems", {"all": 0.5}, 4, players=2)
    right, sheet.loc[3, "score"] = sheet.score[3], 311
    with pytest.warns(UserWarning, match="row 3: this game has a score of 311") as caught:
        tests = playtests(sheet)
    said = " ".join(str(each.message) for each in caught)
    assert "311, where the bots score from" in said
    assert f"311, but that player's points make {right}." in said
    assert tests.finding.startswith("In 4 games with two players, your testers score")


def test_a_game_with_too_many_players_is_refused_at_its_row():
    with pytest.raises(GemsimError, match="row 0: spider is for 1 player, not 2"):
        playtests(pd.DataFrame({"p1": [1], "p2": [2]}), "spider")


def test_saved_games_count_their_people_and_their_moves_tell_more(tmp_path):
    run = simulate("gems", [Casual(skill=0.6), "greedy"], games=3, rotate=False)
    for at in range(3):
        save_game(run.replay(at), tmp_path / f"{at}.json", False, {"seats": ["human", "greedy"]})
    advanced("gems", 3).save(tmp_path / "opening.json")
    with pytest.warns(UserWarning, match="opening.json is left out, because it is not finished"):
        tests = playtests(tmp_path)
    assert figure(tests, "score").people == run.seats.score[run.seats.seat == 0].mean()
    moves, scores = skill(tests, basis="moves"), skill(tests)
    assert moves.low <= 0.6 <= moves.high
    assert moves.high - moves.low < (scores.high - scores.low) / 2
    assert tests.bot.skill == moves.estimate
    with pytest.raises(GemsimError, match="is a game of gems, not of spider"):
        playtests(tmp_path / "0.json", "spider")


def test_timed_games_give_minutes_for_sweeps_and_goals(family):
    own = gemsim.measure(
        simulate("gems", list(family.bots.values()), games=200), metrics=family.minutes
    )
    assert own.table.estimate[0] == pytest.approx(family.games.minutes.mean(), rel=0.02)
    assert "from 16 timed games" in own.summary
    settings = {"games": 40, "bots": "random", **QUIETLY}
    minutes = gemsim.minutes(30, setup=1)
    chosen = gemsim.recommend(Orchard, {"players": [1, 2, 3]}, {minutes: (2.5, 3.5)}, **settings)
    assert chosen.nearest == {"players": 2}


def test_minutes_from_seconds_for_each_kind_of_move():
    run = simulate("gems", "random", games=10)
    kinds = run.moves.kind.value_counts()
    found = gemsim.measure(run, metrics=gemsim.minutes({"take": 12, "collect": 30}, setup=2))
    assert found.table.estimate[0] == pytest.approx(
        2 + (kinds["take"] / 5 + kinds["collect"] / 2) / 10
    )
    with pytest.raises(GemsimError, match="no seconds for moves of the kind 'collect'"):
        gemsim.measure(run, metrics=gemsim.minutes({"take": 12}))
    with pytest.raises(GemsimError, match="Minutes need a pace"):
        gemsim.measure(run, metrics="minutes")


def test_a_lapsing_bot_replays_from_its_folder_and_reaches_down_to_random_play(tmp_path):
    run = simulate(Orchard, Casual(skill=0.2), games=3, log_moves=False, out=tmp_path / "run")
    assert gemsim.load(tmp_path / "run").replay(2).scores == [run.seats.score[2]]
    hopeless, chance = (
        simulate("pavilion", bot, games=40).seats.score.mean()
        for bot in (Casual(skill=0), "random")
    )
    assert hopeless == pytest.approx(chance, abs=6)
