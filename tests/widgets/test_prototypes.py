import re

import pytest

import gemsim
from gemsim.kit import option, sheet
from gemsim.play.base import state_in
from gemsim.play.pictures import picture
from gemsim.widgets import explore, play, side_panels
from tests.plain.examples import LiarsDice, Picnic, Whist
from tests.widgets.hands import click, targets, text_of


def rows_in(html):
    return [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr>(.*?)</tr>", html)]


@pytest.mark.parametrize("kind", [Picnic, Whist, LiarsDice])
@pytest.mark.exhaustive
def test_a_person_follows_the_hints_through_a_prototype(kind):
    table = play(kind, pace=0)
    while not table.wait().is_over:
        table.controls["hint"].click()
        move = table.controls["moves"].value
        assert f"<b>{move}</b>" in text_of(table)
        assert (move, "") in targets(table)
        click(table, move=move)
        assert table.error is None


def test_a_pick_stays_secret_until_all_have_picked_and_then_shows_its_gain():
    game = gemsim.new_game(Picnic, seed=1)
    first = game.legal_moves()[0]
    game.play(first)
    assert rows_in(side_panels.move_list(game, 1)) == [["1", "P1", "a secret move", ""]]
    assert str(first) in side_panels.move_list(game, 0)
    game.play(game.legal_moves()[0])
    rows = rows_in(side_panels.move_list(game, 1))
    assert rows[0][2] == str(first)
    assert [int(row[3].replace("−", "-")) for row in rows] == game.scores


def test_the_score_table_has_the_sources_that_a_prototype_awards():
    game = gemsim.new_game(Picnic, seed=1)
    for _ in range(2):
        game.play(game.legal_moves()[0])
    scores = [str(score).replace("-", "−") for score in game.scores]
    assert rows_in(side_panels.score_table(game))[1:] == [["cards", *scores], ["total", *scores]]


def test_no_hint_gives_away_a_bots_cards():
    table = play(Whist, seats=["greedy", "human", "greedy", "greedy"], pace=3)
    table.controls["autoplay"].value = False
    table.controls["hint"].click()
    assert "Hint from" not in text_of(table)
    table.controls["reveal"].value = True
    table.controls["hint"].click()
    assert "Hint from" in text_of(table)


def test_the_explorer_changes_one_cell_of_a_sheet():
    explorer = explore(Picnic, bots="random", games=40, n_jobs=1)
    explorer.controls["rules.cards.Truffle.points"].value = 3
    expected = gemsim.new_game(Picnic, rules={"cards.Truffle.points": 3}).rules
    assert explorer.runs["variant"].settings["rules"] == expected
    assert "Truffle points: 7 → 3" in text_of(explorer)
    explorer.controls["rules.cards.Truffle.count"].value = -1
    assert "count" in str(explorer.error)


def test_a_new_deal_takes_choices_mappings_and_a_large_sheet_from_the_form():
    class Feast(Picnic):
        cards = sheet([{"name": f"Dish {n}", "points": n, "course": "fruit"} for n in range(200)])
        weather = option("sun", choices=["sun", "rain"])
        bonus = option({1: 2, 2: 5})

    table = play(Feast, seats=["human", "human"])
    before = table.game.rules
    table.controls["rules.weather"].value = "rain"
    table.controls["rules.bonus.2"].value = 7
    table.controls["new"].click()
    assert table.game.rules == before | {"weather": "rain", "bonus": {"1": 2, "2": 7}}
    assert table.controls["rules.cards"].value == ""


@pytest.mark.parametrize("seat", range(4))
def test_the_board_shows_a_seat_its_teams_and_only_its_own_hand(seat):
    game = gemsim.new_game(Whist, seed=1)
    svg = picture(game, viewer=seat)
    assert "Teams: 1 and 3 against 2 and 4." in svg
    for holder, hand in enumerate(state_in(game).hands):
        assert {f">{card}<" in svg for card in hand} == {holder == seat}


def test_a_table_weighs_the_secrecy_of_an_old_move_once(monkeypatch):
    asked = []
    monkeypatch.setattr(side_panels, "is_kept_from", lambda _, *question: asked.append(question))
    table = play(Whist, seats=["human"] * 4)
    for _ in range(9):
        table.controls["play"].click()
    assert len(asked) == len(set(asked)) >= 9
