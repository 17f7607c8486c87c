"""What the table tells a player about a move."""

import re
from xml.etree import ElementTree

import pytest

import gemsim
from gemsim.core.board import ADVISED, PICKED
from gemsim.play.pictures import picture
from gemsim.widgets import play, side_panels
from tests.plain.examples import Whist
from tests.widgets.hands import words_on


def positions(name, bot="heuristic", **settings):
    game = gemsim.new_game(name, seed=1, **settings)
    while not game.is_over:
        yield game
        game.play(game.suggest(bot, seed=game.ply))


def marked_moves(svg):
    return {
        target.get("data-move")
        for target in ElementTree.fromstring(svg).iterfind(".//*[@data-move]")
        if ADVISED["stroke"] in ElementTree.tostring(target, "unicode")
    }


def test_a_better_move_is_green_from_its_first_click_to_its_last():
    game = gemsim.new_game("gems", seed=1)
    svg = picture(game, advised=game.legal_moves()[0])
    assert PICKED["stroke"] not in svg
    assert svg.count(ADVISED["stroke"]) >= 2


def test_a_hint_calls_a_move_the_only_one_just_when_it_is():
    shortlists = 0
    for game in positions("pavilion"):
        _, words = side_panels.hint(game, gemsim.bots.Heuristic())
        moves = len(game.legal_moves())
        assert ("is the only" in words) == (moves == 1)
        shortlists += f"Of the {moves} legal moves" in words
    assert shortlists > 0


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("pavilion", {"take", "place", "pass"}),
        ("gems", {"take", "collect"}),
        ("spider", {"move", "deal"}),
        (Whist, {"play"}),
    ],
)
def test_a_hint_marks_the_click_that_makes_its_move(name, kinds):
    tried = set()
    for game in positions(name):
        move, path = game.suggest("heuristic"), game._ruleset.spec.board.path
        has_menu = [*map(path, game.legal_moves())].count(path(move)) > 1
        if (move.kind, has_menu) not in tried:
            tried.add((move.kind, has_menu))
            table = play(game, seats=["human"] * len(game.scores))
            table.controls["hint"].click()
            assert marked_moves(table._surface.svg) == {str(move)}
    assert {kind for kind, _ in tried} >= kinds
    assert ("place", True) in tried or name != "pavilion"


@pytest.mark.parametrize("rules", [{"keep_tiles": 1}, {"discard_penalty": 3, "start_score": 60}])
def test_passing_says_what_it_then_costs(rules):
    game = gemsim.new_game("pavilion", seed=2, rules=rules | {"wild_order": ["red", "blue"]})
    promised = {}
    while not game.is_over:
        move = game.legal_moves()[-1 if game.ply % 4 == 0 else 0]
        if move == "pass":
            svg, seat = picture(game, picked=(), playable=True), game.to_move
            cost = re.search(r"Pass: lose (?:nothing|(\d+) tiles? and (\d+) points?)<", svg)
            held = len(game.view().players[seat].hand)
            kept = 0 if game.round == 2 else game.rules["keep_tiles"]
            assert int(cost[1] or 0) == max(0, held - kept)
            promised[game.round, seat] = int(cost[2] or 0)
        game.play(move)
    paid = dict.fromkeys(promised, 0)
    for event in game.events:
        if event.source in ("discard", "leftover"):
            paid[event.round, event.seat] -= event.points
    assert (promised, len(promised), sum(paid.values()) > 0) == (paid, 4, True)


def test_a_chain_is_announced_when_it_arises_and_when_it_is_collected():
    matches = longest = 0
    for game in positions("gems", rules={"colours": 3, "copies": 9}):
        last = game.history[-1].kind if game.history else None
        matches = matches + 1 if last == "collect" else 0
        svg, longest = picture(game, picked=(), playable=True), max(longest, matches)
        goes_on = matches > 0 and game.legal_moves()[0].kind == "collect"
        assert ("A chain! That made another match." in svg) == goes_on
        assert re.findall(r"A chain of (\d+)!", svg) == ([str(matches)] if matches > 1 else [])
    assert longest > 1


def test_a_finished_game_says_what_can_be_done_next():
    table = play("gems", seats=["greedy", "greedy"], pace=0, rules={"colours": 2})
    table.controls["autoplay"].value = True
    table.wait()
    assert any(words.startswith("The game is over.") for words in words_on(table))
