import copy
import json
import pickle

import numpy as np
import pytest

import gemsim
from tests.helpers import GAMES, advanced, simulate


@pytest.mark.parametrize("name", [*GAMES, "pig"])
def test_undo_walks_back_to_the_deal_and_the_same_luck_comes_again(name):
    game = advanced(name, 10_000, seed=4, bot="random")
    end, events, moves = game.to_dict(), game.events, game.history
    assert [game.undo() for _ in moves] == moves[::-1]
    assert game.to_dict() == gemsim.new_game(name, seed=4).to_dict()
    with pytest.raises(gemsim.GemsimError, match="no move to undo"):
        game.undo()
    for move in moves:
        game.play(move)
    assert (game.to_dict(), game.events) == (end, events)


@pytest.mark.parametrize(
    ("move", "error", "message"),
    [
        ("tkae red from 1", gemsim.UnreadableMoveError, "Moves look like"),
        ("", gemsim.UnreadableMoveError, "Cannot read ''"),
        ("pass " * 10**5, gemsim.UnreadableMoveError, "Cannot read"),
        (None, gemsim.UnreadableMoveError, "not None"),
        (3, gemsim.UnreadableMoveError, "not 3"),
        ("pass", gemsim.IllegalMoveError, "not legal here. Legal moves: 'take"),
        ("take red from 99999999999999999999", gemsim.IllegalMoveError, "not legal"),
        ("take red from 0", gemsim.IllegalMoveError, "not legal"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_move_changes_nothing(move, error, message):
    game = gemsim.new_game("pavilion")
    before = game.to_dict()
    with pytest.raises(error, match=message):
        game.play(move)
    assert (game.to_dict(), game.history) == (before, [])


def test_a_move_from_another_game_counts_by_its_text_alone():
    game, foreign = gemsim.new_game("pavilion"), gemsim.new_game("spider").legal_moves()[0]
    with pytest.raises(gemsim.UnreadableMoveError):
        game.play(foreign)
    same = gemsim.new_game("pavilion").legal_moves()[2]
    game.play(same)
    assert game.history == [same]


def test_move_text_forgives_case_and_spacing():
    game = gemsim.new_game("gems")
    move = game.legal_moves()[0]
    game.play(f"  TAKE  {move.top.title()} / {move.bottom} {move.side}\n")
    assert game.history == [move]


def test_a_printed_game_numbers_its_columns_and_does_not_show_how_hidden_cards_lie():
    game = gemsim.new_game("spider", seed=1)
    other = game.view().sample(np.random.default_rng(0))
    assert str(game) == str(other)
    *_, column, stock = str(game).splitlines()
    assert column.startswith("  10  down: 3 unseen; up: ")
    assert stock == "stock: 60 unseen"


@pytest.mark.parametrize(("name", "pile"), [("gems", "deck: 68"), ("pavilion", "bag: 112")])
def test_a_printed_game_names_players_from_1_and_only_counts_what_is_hidden(name, pile):
    assert {"starter: Player 1", f"{pile} unseen"} <= {*str(gemsim.new_game(name)).splitlines()}


def test_no_move_follows_the_end():
    game = advanced("gems", 1000)
    assert (game.is_over, game.outcome, game.to_move, game.legal_moves()) == (
        True,
        "finished",
        None,
        [],
    )
    with pytest.raises(gemsim.IllegalMoveError, match="game is over"):
        game.play("take red/red left")
    with pytest.raises(gemsim.GemsimError, match="game is over"):
        game.suggest("random")


def test_moves_have_named_fields():
    moves = {move.kind: move for move in advanced("pavilion", 1000, preset="published").history}
    place, take = moves["place"], moves["take"]
    assert place == f"place {place.colour} on {place.star} {place.space} wilds {place.wilds}"
    assert take == f"take {take.colour} from {take.source}"
    assert moves["pass"].colour is None
    with pytest.raises(AttributeError, match="Did you mean 'colour'"):
        _ = take.color
    with pytest.raises(AttributeError):
        take.colour = "red"


@pytest.mark.parametrize(
    "clone", [gemsim.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_independent(clone):
    game = advanced("gems", 9)
    twin = clone(game)
    twin.play(twin.legal_moves()[0])
    assert (len(game.history), len(twin.history)) == (9, 10)
    game.play(game.legal_moves()[0])
    assert game.to_dict() == twin.to_dict()


def test_the_engine_cuts_short_any_game_that_never_ends():
    run = simulate("pig", lambda view, rng: "hold", games=2)
    assert run.games.outcome.tolist() == ["move_limit"] * 2
    assert run.games.moves.tolist() == [3000] * 2
    assert run.replay(1).outcome == "move_limit"


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_loads_with_its_history_and_plays_on_alike(tmp_path, name):
    game = advanced(name, 40, seed=2)
    game.save(tmp_path / "new folder" / "g.json")
    loaded = gemsim.load_game(tmp_path / "new folder" / "g.json")
    assert (loaded.history, loaded.events) == (game.history, game.events)
    while not game.is_over:
        game.play(move := game.suggest("greedy"))
        loaded.play(move)
    assert loaded.to_dict() == game.to_dict()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade gemsim"),
        ({"gemsim": None}, "not a saved gemsim game"),
        ({"moves": ["deal"]}, "move 1: Cannot read 'deal'"),
        ({"moves": "deal"}, "moves must be a list"),
        ({"start": []}, "must be a mapping"),
        ({"scores": [0, 0], "rules_version": 0}, "version 0 of the rules"),
    ],
)
def test_a_faulty_saved_game_is_refused(tmp_path, change, message):
    path = tmp_path / "g.json"
    advanced("gems", 5).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.load_game(path)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=len)
def test_a_file_that_is_no_game_is_refused(tmp_path, content):
    (tmp_path / "g.json").write_bytes(content)
    with pytest.raises(gemsim.GemsimError, match=r"g\.json"):
        gemsim.load_game(tmp_path / "g.json")
