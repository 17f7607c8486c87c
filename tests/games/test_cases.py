"""Positions with known results."""

import pytest

import gemsim
from tests.helpers import GAMES, advanced, case, cases, normalised, simulate


def check_case(case):
    game = gemsim.from_dict(case["position"])
    for move in case["moves"]:
        game.play(move)
    position = game.to_dict()
    for path, expected in case["expect"].items():
        value = position
        for key in path.split("."):
            value = value[int(key) if key.isdigit() else key]
        assert normalised(value, key) == normalised(expected, key), path
    for move in case["legal"]:
        assert move in game.legal_moves()
    for move in case["illegal"]:
        with pytest.raises(gemsim.IllegalMoveError):
            game.play(move)
    assert game.to_dict() == position


@pytest.mark.parametrize(
    "case", [case for game in GAMES for case in cases(game)], ids=lambda case: case["name"]
)
def test_case(case):
    check_case(case)


def test_a_figurine_and_a_star_worth_nothing_are_still_events():
    for name, words, option, source in [
        ("gems", "through the pile", "figurine_points", "figurine"),
        ("pavilion", "the end pays", "star_bonus", "star_bonus"),
    ]:
        found = case(name, words)
        game = gemsim.from_dict(found["position"] | {"rules": {option: 0}})
        for move in found["moves"]:
            game.play(move)
        assert [event.points for event in game.events if event.source == source] == [0]


def test_a_loss_is_logged_as_the_points_really_lost():
    game = gemsim.from_dict(case("pavilion", "stops at the floor")["position"])
    game.play("take yellow from middle")
    assert [(event.source, event.points) for event in game.events] == [("first_player", -4)]


def test_three_players_take_turns_in_the_order_of_the_rules_page():
    moves = simulate("gems", "random", players=3, games=1).moves
    assert moves[moves.kind == "take"].seat.tolist()[:9] == [0, 1, 2, 2, 0, 1, 1, 2, 0]


def test_resigning_is_free_and_is_not_counted_in_the_position():
    game = advanced("spider", 2000, preset="classic", seed=1)
    assert game.history[-1] == "resign"
    assert game.to_dict()["moves"] == len(game.history) - 1
    assert sum(e.points for e in game.events if e.source == "move") == 1 - len(game.history)


def test_gems_logs_the_colour_size_and_depth_of_each_collect():
    run = simulate("gems", "greedy", rules={"colours": 3, "copies": 8})
    moves = run.moves
    collects = moves.kind == "collect"
    depth = collects.groupby((~collects).cumsum()).cumsum()
    assert moves.chain.tolist() == depth.tolist()
    assert depth.max() >= 2
    assert moves.colour.notna().tolist() == collects.tolist()
    banked = moves.groupby(["game_id", "seat"]).cards.sum()
    assert banked.tolist() == run.seats.points_cards.tolist()
    won = run.events[run.events.source == "figurine"].merge(moves, on=["game_id", "ply"])
    alone = won[~won.duplicated(["game_id", "ply"], keep=False)]
    assert (alone.detail.astype(str) == alone.colour.astype(str)).mean() > 0.9


def test_pavilion_logs_enough_to_rebuild_every_hand():
    run = simulate("pavilion", "greedy", preset="published", games=1)
    game = gemsim.new_game("pavilion", preset="published", seed=int(run.games.deal_seed[0]))
    for row in run.moves.itertuples():
        wild, before = game.view().wild, game.view().players[row.seat].hand
        game.play(row.move)
        after = game.view().players[row.seat].hand
        moved = [row.colour] * row.tiles + [wild] * row.wilds
        more, fewer = (after, before) if row.kind in ("take", "bonus") else (before, after)
        assert sorted(more) == sorted(fewer + moved)


def test_spider_logs_turned_cards_and_runs_even_when_they_score_nothing():
    rules = {"suits": 1, "empty_column": "any"}
    scored = simulate("spider", "greedy", rules=rules)
    totals = scored.moves.groupby("game_id")[["turned", "runs"]].sum()
    assert (totals.turned * 20).tolist() == scored.seats.points_reveal.tolist()
    assert (totals.runs * 50).tolist() == scored.seats.points_run.tolist()
    free = simulate("spider", "greedy", rules=rules | {"reveal_points": 0, "run_points": 0})
    assert free.events.empty
    assert free.moves.runs.sum() > 0
    assert free.moves.turned.sum() > 0
