"""The table never moves for a person, loses a game, or waits without saying for what."""

import json
import threading

import pytest

import gemsim
from gemsim.support.notebook import progress_bar
from gemsim.widgets import play
from tests.helpers import advanced
from tests.widgets.hands import text_of, words_on

PAUSED = "Player {} is a bot, and is paused. Click Autoplay or Bot step to let it move."


def press(table, *buttons):
    for button in buttons:
        table.controls[button].click()
        table.wait()


def seats_at(table):
    return [
        words.split(" · ")[1]
        for words in words_on(table)
        if words.startswith("Player") and " · " in words
    ]


def test_seats_are_chosen_for_the_next_game_and_each_game_keeps_its_own():
    table = play("gems", seats=["human", "greedy"], pace=0)
    press(table, "play")
    history = table.game.history
    table.controls["seat 0"].value, table.controls["seat 1"].value = "random", "human"
    assert (table.wait().history, seats_at(table)) == (history, ["human", "greedy"])
    assert "These seats are for the next game" in text_of(table)
    press(table, "new")
    assert (table.game.ply, seats_at(table)) == (1, ["random", "human"])
    assert "These seats" not in text_of(table)
    press(table, "previous")
    assert (table.game.history, seats_at(table)) == (history, ["human", "greedy"])
    assert table.controls["seat 0"].value == "human"


def test_a_bot_that_is_given_a_seat_in_this_game_plays_on():
    table = play("gems", seats=["human", "human"], pace=0)
    assert table.controls["reseat"].disabled
    table.controls["seat 0"].value = "greedy"
    press(table, "reseat")
    assert (table.game.ply, seats_at(table)) == (1, ["greedy", "human"])


def test_autoplay_at_a_table_without_bots_seats_those_that_were_chosen():
    table = play("gems", seats=["human", "human"], pace=0)
    table.controls["seat 0"].value = "greedy"
    table.controls["autoplay"].value = True
    assert table.wait().ply == 1


def test_a_loaded_game_has_the_seats_and_the_seed_that_it_was_saved_with(tmp_path):
    first, second = play("gems", seats=["human", "human"], seed=41), play("gems", pace=0)
    for table in (first, second):
        table.controls["file"].value = str(tmp_path / "game.json")
    press(first, "play", "save")
    press(second, "load")
    assert second.game.history == first.game.history
    assert (seats_at(second), second.controls["seed"].value) == (["human", "human"], 41)
    assert gemsim.load_game(tmp_path / "game.json").history == first.game.history


def test_after_loading_a_file_without_seats_or_seed_no_bot_moves_and_no_seed_is_claimed(tmp_path):
    advanced("gems", 1).save(file := tmp_path / "game.json")
    table = play("gems", pace=0)
    table.controls["file"].value = str(file)
    press(table, "load")
    assert (table.game.ply, PAUSED.format(2) in words_on(table)) == (1, True)
    for shown in (table, play(advanced("gems", 4), seats=["human"] * 2)):
        assert shown.controls["seed"].description == "Next seed"
        assert "The seed of this game is not known" in text_of(shown)
    press(table, "new", "previous")
    assert table.game.ply == 1


def test_a_person_sits_in_for_a_saved_bot_that_is_not_here_and_bad_seats_lose_nothing(tmp_path):
    advanced("gems", 1).save(file := tmp_path / "game.json")
    content, table = json.loads(file.read_text()), play("gems")
    table.controls["file"].value, game = str(file), table.game
    file.write_text(json.dumps(content | {"seats": ["human"]}))
    press(table, "load")
    assert (table.game is game, "seats" in str(table.error)) == (True, True)
    file.write_text(json.dumps(content | {"seats": ["greedy", "mine"]}))
    press(table, "load")
    assert seats_at(table) == ["greedy", "human"]
    assert "A person sits in for mine" in text_of(table)


def test_a_game_that_was_undone_to_its_start_outlasts_the_next_deal():
    table = play("gems", seats=["human", "human"])
    press(table, "play")
    history = table.game.history
    press(table, "undo", "new", "previous", "redo")
    assert table.game.history == history


@pytest.mark.parametrize("button", ["redo", "step"])
def test_an_undo_to_a_bots_turn_says_so_and_the_bots_later_answer_again(button):
    table = play("gems", seats=["greedy", "human", "greedy"], pace=0)
    table.wait()
    press(table, "undo")
    assert (table.game.ply, PAUSED.format(1) in words_on(table)) == (0, True)
    press(table, button, "play")
    assert (table.game.to_move, table.game.ply > 2) == (1, True)


def test_a_pause_that_a_person_chose_lasts():
    table = play("gems", seats=["human", "greedy"], pace=0)
    table.controls["autoplay"].value = False
    press(table, "play", "undo", "play")
    assert (table.game.ply, PAUSED.format(2) in words_on(table)) == (1, True)


@pytest.mark.parametrize("by_itself", [True, False])
def test_the_table_says_that_a_bot_thinks_before_asking_it_and_then_that_it_failed(by_itself):
    seen = []

    def watcher(view, rng):
        seen.extend(words_on(table))
        raise ValueError

    table = play("gems", seats=["human", watcher], pace=0)
    table.controls["autoplay"].value = by_itself
    press(table, "play")
    if not by_itself:
        press(table, "step")
    assert "Player 2 is thinking…" in seen
    assert any(words.startswith("Player 2's bot has failed") for words in words_on(table))


def test_a_bots_progress_bar_shows_in_the_table_while_it_lasts():
    seen = []

    def learner(view, rng):
        with progress_bar(10, "Learning", show=True) as bar:
            bar.delay = bar.mininterval = 0
            bar.update(4)
            seen.append(text_of(table))
        return view.legal_moves()[0]

    table = play("gems", seats=["human", learner], pace=0)
    press(table, "play")
    assert "Learning: 4 of 10 games" in seen[0]
    assert "Learning" not in text_of(table)


@pytest.mark.parametrize(
    ("control", "value", "what"),
    [
        ("rules.figurine_points", 3, "the rule “Figurine points”"),
        ("players", 3, "the number of players"),
        ("seed", 9, "the seed"),
    ],
)
def test_a_changed_setting_says_that_it_needs_a_new_deal(control, value, what):
    table = play("gems", seats=["human", "human"])
    assert "needs a new deal" not in text_of(table)
    table.controls[control].value = value
    assert f"Changing {what} needs a new deal" in text_of(table)
    press(table, "new")
    assert "needs a new deal" not in text_of(table)


def test_all_that_a_thread_changed_is_sent_again_when_the_page_asks(monkeypatch):
    table, sent = play("gems", seats=["human", "greedy"], pace=0), {}

    def lossy(widget, message, buffers=None):
        if threading.current_thread() is threading.main_thread():
            sent.setdefault(widget, {}).update(message.get("state", {}))

    monkeypatch.setattr("ipywidgets.Widget._send", lossy)
    press(table, "play")
    assert sent[table._link]["busy"]
    assert sent[table._surface]["svg"] != table._surface.svg
    table._link._handle_custom_msg({"button": None}, [])
    assert not sent[table._link]["busy"]
    assert all(widget.get_state(state) == state for widget, state in sent.items())
