import pickle
import random

import numpy as np
import pytest

import gemsim
from gemsim.core.status import VIEW_NAMES
from tests.helpers import GAMES, advanced, case, simulate


def reshuffled(game, seed):
    """The same position with other hidden order and other chance, made without the engine."""
    position, rng = game.to_dict(), random.Random(seed)
    piles = [position[key] for key in ("deck", "bag", "stock") if key in position]
    piles += [column["down"] for column in position.get("columns", [])]
    cards = [card for pile in piles for card in pile]
    rng.shuffle(cards)
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]
    return gemsim.from_dict(position | {"chance": f"{rng.getrandbits(64):016x}"})


@pytest.mark.parametrize(
    "name", ["gems", "pig", *(pytest.param(n, marks=pytest.mark.exhaustive) for n in GAMES[1:])]
)
def test_hidden_order_and_future_chance_change_no_view_and_no_move(name):
    for ply in range(0, 60, 7):
        game = advanced(name, ply, seed=ply)
        other = reshuffled(game, ply)
        assert other.to_dict() != game.to_dict()
        first, second = game.view(seed=3), other.view(seed=3)
        assert first == second
        for move in first.legal_moves():
            assert first.after_turn(move) == second.after_turn(move)
        samples = [view.sample(np.random.default_rng(1)).to_dict() for view in (first, second)]
        assert samples[0] == samples[1]
        for bot in gemsim.bots.lineup.BUILT_IN if name != "pig" and not game.is_over else ():
            assert game.suggest(bot, seed=5) == other.suggest(bot, seed=5)


def test_a_view_in_a_run_holds_neither_the_deck_order_nor_the_chance_stream():
    views = []

    def spy(view, rng):
        views.append(view)
        return view.legal_moves()[0]

    run = simulate("gems", spy, games=1)
    game = gemsim.new_game("gems", seed=int(run.games.deal_seed[0]))
    for view, move in zip(views, run.moves.move, strict=True):
        assert view == game.view()
        seen, true = (game._ruleset.read(each._state) for each in (view, game))
        assert seen.stream != true.stream
        assert seen.deck[: len(view.deck)] == sorted(true.deck[: len(view.deck)])[::-1]
        game.play(move)


def test_a_view_has_the_positions_fields_by_name():
    game = advanced("gems", 7, players=3)
    view, position = game.view(), game.to_dict()
    assert (view.seat, view.market, view.scores) == (game.to_move, position["market"], game.scores)
    assert view.players[1].row == view.players[1]["row"] == position["players"][1]["row"]
    assert sorted(view.deck) == sorted(position["deck"])
    assert gemsim.new_game("pavilion").view().wild == "purple"
    assert pickle.loads(pickle.dumps(view)) == view
    with pytest.raises(AttributeError, match="Did you mean 'market'"):
        _ = view.markets


def test_changing_what_a_view_returns_changes_nothing():
    view = gemsim.new_game("gems").view()
    before = view.to_dict()
    for part in (view.market, view.scores, view.legal_moves(), view.players[0].row, view.rules):
        part.clear()
    assert view.to_dict() == before
    assert view.legal_moves()


def test_after_turn_finds_the_chain_that_one_move_cannot_see():
    view = gemsim.from_dict(case("gems", "starts a chain")["position"]).view()
    assert view.after("take red/yellow right").scores == [1, 1]
    turn = view.after_turn("take red/yellow right")
    assert (turn.scores, turn.to_move, turn.seat) == ([16, 1], 1, 0)


def test_after_turn_plays_discards_and_bonus_picks():
    view = gemsim.from_dict(case("pavilion", "keeps four")["position"]).view()
    assert (view.after("pass").scores, view.after_turn("pass").scores) == ([10, 5], [8, 5])
    view = gemsim.from_dict(case("pavilion", "three tiles")["position"]).view()
    assert len(view.after_turn("place blue on blue 6 wilds 3").players[0].hand) == 3


def test_after_turn_stops_before_the_last_takers_second_turn():
    view = advanced("gems", 1).view()
    turn = view.after_turn(view.legal_moves()[0])
    assert (turn.ply, turn.to_move) == (2, view.seat)


def test_looking_past_a_hidden_card_is_one_guess_for_all_candidates_and_says_so():
    game = gemsim.new_game("gems", seed=1)
    first = game.view().after(game.legal_moves()[0])
    assert not game.view().guessed
    assert not first.guessed
    dealt = [first.after(move) for move in first.legal_moves()]
    assert all(view.guessed and view.after(view.legal_moves()[0]).guessed for view in dealt)
    assert dealt[0].market == dealt[1].market
    game.play(game.legal_moves()[0])
    markets = {tuple(game.view(seed=n).after(game.legal_moves()[0]).market) for n in range(20)}
    assert len(markets) > 15


def test_a_die_roll_is_a_guess_too():
    view = gemsim.new_game("pig").view()
    assert (view.after("roll").guessed, view.after("hold").guessed) == (True, False)


def test_every_name_of_a_view_is_kept_from_a_designers_fields():
    assert {name for name in dir(gemsim.View) if not name.startswith("_")} <= set(VIEW_NAMES)
