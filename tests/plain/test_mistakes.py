import re

import pytest

import gemsim
from gemsim.runs import batch
from gemsim.testing import check_game
from tests.cells import run_cell
from tests.helpers import simulate

DRAW = """
import random, time
import gemsim
from gemsim.kit import Pile, option

SEEN = []

class Draw(gemsim.Prototype):
    player_counts = 2
    worth = option([1, 2])

    def setup(self):
        self.deck = Pile(range(10, 22))
        self.rng.shuffle(self.deck)
        self.colours = ["red", "green", "blue", "black", "white"]

    def moves(self, seat):
        return [("call", colour) for colour in self.colours]

    def play(self, seat, move):
        card = self.deck.pop()
        self.award(seat, card * len(move[1]))
        self.end_turn()
        if not self.deck:
            self.finish()
"""
PLAY, MOVES = "card = self.deck.pop()", 'return [("call", colour) for colour in self.colours]'
NEXT = "\n        "


def edited(*edits):
    return run_cell(DRAW, *edits)["Draw"]


def test_the_game_itself_is_sound(recwarn):
    check_game(edited())
    assert not recwarn


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ((PLAY, f"{PLAY} + random.randint(1, 6)"), "luck from random or NumPy"),
        ((PLAY, f"{PLAY} + time.time_ns() % 7"), "it reads time"),
        ((PLAY, f"{PLAY}{NEXT}SEEN.append(card)"), "SEEN changes in play, but is kept outside"),
        (
            (
                "    worth =",
                "    kept = []\n    worth =",
                PLAY,
                f"{PLAY}{NEXT}self.kept.append(card)",
            ),
            "kept changes in play",
        ),
        ((MOVES, f"self.colours.sort(){NEXT}{MOVES}"), r"moves changes the state \(colours\)"),
        ((MOVES, f"self.rng.random(){NEXT}{MOVES}"), r"moves changes the state \(its luck\)"),
        ((MOVES, 'return [("call", "1"), ("call", 1)]'), "two moves are both written 'call 1'"),
        ((MOVES, f"{MOVES} if len(self.deck) > 3 else []"), "seat 1 is to move and has no move"),
        (
            (PLAY, "card = 1", "player_counts = 2", "player_counts, move_limit = 2, 40"),
            "no game ends within 40 moves",
        ),
        (("self.end_turn()", "pass"), "only one of 2 players ever moves"),
        ((MOVES, 'return [("call", str(self.deck[-1]))]'), "tell how the hidden cards lie"),
        pytest.param(
            ("in self.colours]", "in set(self.colours)]"),
            "the order of a set",
            marks=pytest.mark.exhaustive,
        ),
    ],
)
def test_check_game_finds(edit, fault):
    with pytest.raises(gemsim.GemsimError, match=fault):
        check_game(edited(*edit))


@pytest.mark.parametrize(
    ("edit", "doubt"),
    [
        (("Pile(range(10, 22))", "list(range(10, 22))"), "deck is shuffled and is no Pile"),
        (
            ("Pile(range(10, 22))", "Pile([self.rng.randint(10, 15) for _ in range(4)])"),
            "make a hidden die or choice a Secret",
        ),
    ],
)
def test_check_game_warns_that(edit, doubt):
    with pytest.warns(UserWarning, match=doubt):
        check_game(edited(*edit))


def test_a_run_warns_if_its_game_does_not_repeat():
    with pytest.warns(UserWarning, match="draw does not repeat from its seed"):
        simulate(edited(PLAY, f"{PLAY} + random.randint(1, 6)"), "random")


@pytest.mark.parametrize("bots", ["random", "greedy", lambda view, rng: view.legal_moves()[0]])
def test_an_exception_shows_the_designers_line_the_seed_and_the_last_moves(bots):
    game = edited(PLAY, f"{PLAY}{NEXT}card //= len(self.deck) - 4")
    with pytest.raises(gemsim.GemsimError, match="raised ZeroDivisionError") as caught:
        simulate(game, bots)
    message = str(caught.value)
    assert "in play\n    card //= len(self.deck) - 4\n" in message
    assert "gemsim/" not in message
    seed, last = re.search(
        r"players=2 and seed=(\d+). The last moves were: (.*?)\.", message
    ).groups()
    assert len(last.split(", ")) == 5
    by_hand = gemsim.new_game(game, seed=int(seed))
    for _ in range(7):
        by_hand.play("call red")
    with pytest.raises(gemsim.GemsimError, match=f"seed={seed}. The last moves were: call red"):
        by_hand.play("call red")
    assert by_hand.ply == 7


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("    player_counts = 2\n", ""), "Draw needs player_counts"),
        (
            ("player_counts = 2", "player_counts = range(2, 10)"),
            "player_counts must be|from 1 to 8",
        ),
        (
            ("player_counts = 2", "player_counts = players = 2"),
            "The counts allowed are player_counts",
        ),
        (("def setup", "def __init__"), "Name it setup"),
        (("def moves", "def legal"), "needs a method moves"),
        (("worth =", "award ="), "gemsim has its own use for the name 'award'"),
        ((MOVES, "pass"), "moves must return a list of moves, not None"),
        ((MOVES, "return [object()]"), "has no name. Give its class a __str__"),
        (("card * len", "card / 7 * len"), "points are whole numbers"),
        (("award(seat,", "award(seat + 5,"), "there is no seat 5"),
        ((PLAY, "card = self.deck.draw(20)"), "cannot draw 20 from a pile that has 12"),
        ((PLAY, "card = self.worth.pop()"), "an option cannot be changed during a game"),
        (
            ("player_counts = 2", "player_counts, teams = 2, [(0, 2), (1, 3)]"),
            "teams must put each of the 2",
        ),
        (("self.finish()", "self.finish('deck')"), "winners lists seats"),
    ],
)
def test_a_slip_gets_a_message_that_names_it(edit, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        simulate(edited(*edit), "random")


def test_a_class_that_is_no_prototype_is_refused():
    with pytest.raises(
        gemsim.GemsimError, match=r"dict is no game. Derive it from gemsim\.Prototype"
    ):
        gemsim.new_game(dict)


@pytest.mark.slow
def test_an_error_in_a_worker_process_shows_its_line(monkeypatch):
    monkeypatch.setattr(batch, "SECONDS_TO_START_WORKERS", 0)
    rare = "assert self.deck[:2] != [10, 11]"
    game = edited(PLAY, f"{PLAY}{NEXT}{rare}")
    with pytest.raises(gemsim.GemsimError, match="raised AssertionError") as caught:
        simulate(game, "random", games=20_000, n_jobs=2)
    assert rare in str(caught.value)
