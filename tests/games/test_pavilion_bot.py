import json

import numpy as np
import pytest
from hypothesis import given, settings

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.games.pavilion.bot import patterns
from gemsim.games.pavilion.bot.strategy import FEATURES, STRATEGY
from gemsim.games.pavilion.bot.terms import Term
from gemsim.games.pavilion.layout import COLOURS
from tests.games.strategies import SETTINGS
from tests.helpers import advanced, simulate


def position(hand, stars=None, *, in_round=6, rival=None, factories=(), rules=None, **table):
    """Two players with seat 0 to move. `stars` gives the numbers covered on each outer star."""

    def player(hand, stars):
        board = {s: [s if n in ns else None for n in range(1, 7)] for s, ns in stars.items()}
        return {"hand": hand, "passed": False, "stars": board}

    start = {"game": "pavilion", "rules": rules or {}, "to_move": 0, "scores": [20, 20]}
    turn = {"round": in_round, "phase": "draft" if factories else "place", "starter": 0, "owed": 0}
    tiles = {"middle": [], "bag": [], "tower": [], "supply": [], "token": None}
    tiles["factories"] = [*factories, *[[]] * (5 - len(factories))]
    players = [player(hand, stars or {}), player(*rival or ([], {}))]
    return gemsim.from_dict(start | turn | tiles | {"players": players} | table)


def placing(game):
    """Seat 0's moves, up to its pass."""
    moves = []
    while "pass" not in moves:
        move = game.suggest("heuristic")
        moves += [str(move)] * (game.to_move == 0)
        game.play(move)
    return moves


def against(bot, rival="heuristic", *, players=2, games=200, **settings):
    """A run, and the rows of its `seats` in which `bot` played."""
    run = simulate("pavilion", [bot] + [rival] * (players - 1), games=games, **settings)
    return run, run.seats[run.seats.bot == getattr(bot, "name", bot)]


def events_each(bot, sources, detail=None, **rules):
    """How many such score events a player has in self-play."""
    run = simulate("pavilion", bot, games=150, rules=rules)
    found = run.events[run.events.source.isin(sources)]
    return len(found if detail is None else found[found.detail == detail]) / len(run.seats)


def test_features_are_declared_in_the_order_in_which_they_are_measured():
    assert [feature.name for feature in FEATURES] == [term.name.lower() for term in Term]


def test_every_weight_set_is_shipped():
    shipped = json.loads(STRATEGY.weights_file.read_bytes())
    assert list(shipped) == list(STRATEGY.tunings)
    for weights in shipped.values():
        assert list(weights) == [feature.name for feature in FEATURES]
        assert weights["points"] == 1
        assert min(weights.values()) > 0  # Styles scale them.


def test_patterns_are_scored_in_their_best_order():
    assert patterns.POINTS[0, patterns.FULL] == 21
    assert patterns.POINTS[0b000001, 0b100010] == 2 + 3
    assert patterns.POINTS[0b000101, 0b001010] == 3 + 4


@pytest.mark.parametrize("preset", ["default", "published"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_heuristic_beats_greedy(players, preset):
    _, own = against("heuristic", "greedy", players=players, preset=preset, games=120)
    assert own.win_share.mean() > 0.96


@pytest.mark.exhaustive
def test_search_beats_the_heuristic():
    _, own = against("search", preset="published", games=40)
    assert own.win_share.mean() > 0.65


def test_wilds_go_where_they_fill_a_star():
    game = position(["blue", "green", "red", "red", "red"], {"blue": [1, 2, 3, 5, 6]})
    assert "place blue on blue 4 wilds 3" in placing(game)


def test_a_run_is_built_without_gaps():
    game = position(["blue"] * 5, {"blue": [1, 5, 6]}, rules={"star_bonus": 0, "window": 0})
    assert placing(game)[:2] == ["place blue on blue 2 wilds 0", "place blue on blue 3 wilds 0"]


def test_a_bonus_tile_is_picked_for_what_it_completes():
    game = position(
        ["blue"] * 3,
        {"blue": [1, 2, 3, 5, 6]},
        rules={"surround_reward": "tiles"},
        phase="bonus",
        owed=1,
        supply=["green", "blue", "yellow"],
    )
    assert str(game.suggest("heuristic")) == "bonus blue"


@pytest.mark.parametrize("colour", ["blue", "green"])
def test_it_takes_the_tiles_that_would_fill_the_opponents_star(colour):
    rival = ([colour] * 2, {colour: [1, 2, 3, 5, 6]})
    game = position([], rival=rival, factories=[["blue"] * 2, ["green"] * 2, ["yellow"] * 2])
    assert game.suggest("heuristic").colour == colour


@pytest.mark.parametrize("star", ["red", "centre"])
def test_it_builds_the_star_that_is_made_valuable(star):
    usual, raised = (
        events_each("heuristic", ["star_bonus"], star, star_bonus={star: bonus})
        for bonus in (14, 40)
    )
    assert raised > usual + 0.3  # Both players compete for the colour.
    usual, raised = (
        2 * events_each(["heuristic", "random"], ["star_bonus"], star, star_bonus={star: bonus})
        for bonus in (14, 40)
    )
    assert raised > usual + 0.5


def test_it_stops_chasing_stars_that_are_worth_nothing():
    usual = events_each("heuristic", ["star_bonus"])
    assert events_each("heuristic", ["star_bonus"], star_bonus=0) < usual / 2


def test_no_colour_is_favoured_when_the_rules_favour_none():
    rules = {"wild_order": [None] * 6, "star_bonus": 16, "pillar": 0}
    events = simulate("pavilion", "heuristic", games=1500, rules=rules).events
    placed = events[events.source == "placement"].detail.value_counts()[list(COLOURS)]
    assert np.abs(placed / placed.mean() - 1).max() < 0.03


def test_styles_change_what_is_built():
    def built(bot):
        run, own = against(bot, preset="published", games=400)
        own = own[["game_id", "seat"]]
        stars = (run.events.merge(own).source == "star_bonus").sum()
        return stars, run.moves.merge(own).move.str.startswith("bonus").sum()

    stars, bonus_tiles = built(Heuristic(name="plain"))
    assert built("star_builder")[0] > 1.05 * stars
    assert built("ignores_stars")[0] < 0.5 * stars
    assert built("architect")[1] > 1.05 * bonus_tiles


def test_styles_change_how_many_wilds_are_drafted():
    def share_of_wilds(bot):
        run, own = against(bot)
        takes = run.moves[run.moves.move.str.startswith("take")]
        return takes.merge(own[["game_id", "seat"]]).wilds.sum() / takes.wilds.sum()

    assert share_of_wilds("ignores_wilds") < 0.48
    assert share_of_wilds("wild_hoarder") > 0.52


def test_avoids_token_takes_it_only_when_forced():
    game = position([], in_round=2, factories=[["blue"]], middle=["red"] * 4)
    assert str(game.suggest("heuristic")) == "take red from middle"
    assert str(game.suggest("avoids_token")) == "take blue from 1"


@pytest.mark.parametrize("moves", [3, 14, 40])
def test_features_ignore_the_order_of_the_bag(moves):
    game = advanced("pavilion", moves, preset="published", seed=1)
    saved = game.to_dict()
    other = gemsim.from_dict(saved | {"bag": saved["bag"][::-1]})
    bot = Heuristic()
    assert bot.explain(game.view(seed=1)).equals(bot.explain(other.view(seed=2)))


@settings(max_examples=25)
@given(SETTINGS["pavilion"])
def test_any_options_give_finite_features_and_a_finished_game(setting):
    players, rules = setting
    game = advanced("pavilion", 12, bot="heuristic", players=players, rules=rules, seed=0)
    if not game.is_over:
        table = Heuristic().explain(game)
        assert np.isfinite(table.total).all()
        assert table.considered.any()
    bots = [Search(iterations=4)] + ["heuristic"] * (players - 1)
    run = simulate("pavilion", bots, games=1, rules=rules, log_moves=False)
    assert (run.games.outcome == "finished").all()
