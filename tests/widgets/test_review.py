"""Win chances at the table, and a review in the replay."""

from functools import partial, partialmethod

import pytest

import gemsim
from gemsim.play.base import ruleset_in
from gemsim.play.game import rewound
from gemsim.play.pictures import picture
from gemsim.widgets import game_viewer, play, replay
from gemsim.widgets.seats import Roster, SeatedGame
from tests.analysis.planted import QUIET, Coins, Dice, Gamble, played, rolls
from tests.helpers import advanced, simulate
from tests.widgets.hands import click, text_of, words_on
from tests.widgets.test_advice import marked_moves


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    settings = {"bot": "random", "games": 60, "n_jobs": 1}
    monkeypatch.setattr(game_viewer, "review", partial(gemsim.review, **settings))
    monkeypatch.setattr(
        gemsim.Game, "rank_moves", partialmethod(gemsim.Game.rank_moves, **settings)
    )


def is_shown(widget, name):
    return widget.controls[name].layout.display != "none"


def test_the_table_shows_each_moves_chance_and_marks_the_best():
    table = play(Gamble, seats=["human", "human"])
    table.controls["chances"].click()
    table.wait()
    chance = table.game.rank_moves().table.estimate[0]
    assert f"<td>bet</td><td>{chance:.0%}</td>" in text_of(table)
    assert marked_moves(table._surface.svg) == {"bet"}


def test_chances_that_come_after_the_move_was_made_are_not_shown():
    table = play(Dice, seats=["human", "human"])
    table._adviser.ask_chances(table._seated)
    task = table._adviser.next_task()
    click(table, move="roll 0")
    task()
    assert "after each move" not in text_of(table)


def test_chances_do_not_give_away_what_a_bot_holds():
    table = play(Coins, seats=["random", "human"], pace=3)
    table.controls["autoplay"].value = False
    table.controls["chances"].click()
    assert "give away" in text_of(table)


def test_a_finished_game_is_reviewed_with_one_click():
    table = play(Dice, seats=["human", "human"], rules={"drop": 9, "turns": 1})
    assert not is_shown(table, "review")
    click(table, move="drop")
    click(table, move="roll 0")
    assert is_shown(table, "review")
    table.controls["review"].click()
    review = table.viewer.wait()
    assert review.mistakes.move.tolist() == ["drop"]
    assert "Player 1 chose &#x27;drop&#x27;" in text_of(table)
    table.controls["return"].click()
    assert table.viewer not in table.children
    table.controls["review"].click()
    assert table.viewer.review is review


def test_the_replay_shows_the_curve_and_jumps_to_each_mistake_with_the_better_move_marked():
    game = played(Dice, ["roll 0", "drop", "drop", "roll 1"], rules={"drop": 6})
    review = gemsim.review(game, bot=rolls, games=100, **QUIET)
    viewer = replay(review)
    assert "Who was winning?" in text_of(viewer)
    best = review.mistakes.set_index("ply").best
    for ply in (1, 2, 1):
        viewer.controls["mistake"].click()
        assert (viewer.game.ply, viewer.controls["moments"].value) == (ply, ply)
        assert marked_moves(viewer._surface.svg) == {best[ply]}
        assert f"Better, in green: {best[ply]}. Played: drop." in words_on(viewer)
    viewer.controls["moments"].value = 2
    viewer.controls["forward"].click()
    assert (viewer.game.ply, marked_moves(viewer._surface.svg)) == (3, set())


def test_each_game_of_a_run_keeps_its_own_review():
    widget = replay(simulate(Gamble, "random", games=2))
    widget.controls["review"].click()
    review = widget.wait()
    widget.controls["number"].value = 1
    assert (widget.review, is_shown(widget, "review")) == (None, True)
    widget.controls["number"].value = 0
    assert (widget.review, is_shown(widget, "review")) == (review, False)


def test_a_review_that_fails_says_why_and_can_be_asked_for_again():
    viewer = replay(gemsim.new_game(Gamble))
    viewer.controls["review"].click()
    assert viewer.wait() is None
    assert "no moves to review" in text_of(viewer)
    assert not viewer.controls["review"].disabled


@pytest.mark.parametrize("name", ["gems", "pavilion", "spider"])
def test_every_kind_of_better_move_is_marked_on_its_board(name):
    game, seen = advanced(name, 60, bot="greedy"), set()
    for at, move in enumerate(game.history):
        if move.kind not in seen:
            seen.add(move.kind)
            svg = picture(rewound(game, at), advised=move, playable=True)
            assert marked_moves(svg) == {str(move)}
    assert len(seen) > 1


def test_a_seat_is_named_after_those_who_made_its_moves():
    game = gemsim.new_game("gems", seed=1)
    seated = SeatedGame(game, Roster(ruleset_in(game)), ["human", "random"], 1, is_dealt=True)
    seated.play(game.legal_moves()[0])
    seated.seat(["greedy", "random"])
    assert seated.movers == ["human", "random"]
    while game.to_move != 0:
        seated.play(game.legal_moves()[0])
    seated.play(game.legal_moves()[0])
    assert seated.movers == ["human and greedy", "random"]
    seated.undo()
    assert seated.movers == ["human", "random"]
