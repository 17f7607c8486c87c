"""Each compiled game and its prototype, which share no rule code, stepped side by side."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gemsim
from gemsim.core.registry import spec_of
from gemsim.games.gems.plain import Gems
from gemsim.games.pavilion.plain import Pavilion
from gemsim.games.spider.plain import Spider
from gemsim.plain.prototype import built_in_of
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.pictures import picture, standing
from tests.games.strategies import SETTINGS, TILES
from tests.helpers import GAMES, normalised, simulate

PROTOTYPES = {"gems": Gems, "pavilion": Pavilion, "spider": Spider}
DEFAULTS = {
    "gems": {
        "colours": 6,
        "copies": 2,
        "cards": None,
        "card_points": 1,
        "figurine_points": 5,
        "next_starter": "last",
    },
    "pavilion": {
        "wild_order": ["purple", "green", "orange", "yellow", "blue", "red"],
        "surround_reward": "points",
        "pillar": 1,
        "statue": 2,
        "window": 3,
        "star_bonus": {
            "orange": 17,
            "red": 14,
            "blue": 15,
            "yellow": 16,
            "green": 18,
            "purple": 20,
            "centre": 12,
        },
        "number_bonus": [4, 8, 12, 16, 0, 0],
        "start_score": 5,
        "score_floor": 1,
        "first_player_penalty": 1,
        "keep_tiles": 4,
        "discard_penalty": 1,
        "tiles_per_colour": 22,
        "tiles_per_factory": 4,
        "supply_size": 10,
    },
    "spider": {
        "suits": 2,
        "dealt": 44,
        "empty_column": "king",
        "deal_onto_empty": True,
        "start_points": 0,
        "reveal_points": 20,
        "run_points": 50,
        "move_points": 0,
        "max_moves": 2000,
    },
}


def position_of(twin):
    """What changes in a prototype's position, with the keys of the compiled game's."""
    state = state_in(twin)
    status = ruleset_in(twin).status(state)
    own = vars(state) | built_in_of(state).position(state)
    for key in own.keys() & {"players", "columns"}:
        own[key] = [vars(part) for part in own[key]]
    return status._asdict() | {"chance": f"{status.luck:016x}"} | own


def purposeful(game, rng, slips):
    """Mostly greedy, since random play hardly ever fills a star or completes a run."""
    moves = game.legal_moves()
    if rng.random() < slips:
        return rng.choice(moves)
    placements = [move for move in moves if move.kind == "place"]
    if placements:
        return min(placements, key=lambda move: (move.space > 2, rng.random()))
    return game.suggest("greedy", seed=rng.randrange(2**32))


def play_side_by_side(name, players, rules, seed, slips=0.0):
    game, twin = (
        gemsim.new_game(kind, players=players, seed=seed, rules=rules)
        for kind in (name, PROTOTYPES[name])
    )
    rng, fixed = random.Random(seed), {key: twin.to_dict()[key] for key in ("format", "rules")}
    while True:
        position, found = game.to_dict(), position_of(twin) | fixed | {"game": twin.name.lower()}
        unlike = {key: found[key] for key in position if found[key] != position[key]}
        assert normalised(unlike) == normalised({key: position[key] for key in unlike})
        assert sorted(map(str, game.legal_moves())) == sorted(map(str, twin.legal_moves()))
        if game.is_over:
            assert game.events == twin.events
            assert gemsim.from_dict(position).to_dict() == position
            assert twin.to_dict()["chance"] == position["chance"]
            assert standing(game) == standing(twin)
            return game
        move = purposeful(game, rng, slips)
        game.play(move)
        twin.play(str(move))


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=60)
@given(data=st.data(), seed=st.integers(0, 2**53 - 1), slips=st.sampled_from([0, 0.1, 1]))
def test_a_game_and_its_prototype_agree_under_random_options(name, data, seed, slips):
    play_side_by_side(name, *data.draw(SETTINGS[name]), seed, slips)


@pytest.mark.parametrize("name", GAMES)
def test_defaults_and_presets_agree_at_every_player_count(name):
    for preset, changes in spec_of(name).presets.items():
        assert gemsim.new_game(PROTOTYPES[name], preset=preset).rules == DEFAULTS[name] | changes
        for players in spec_of(name).players:
            play_side_by_side(name, players, changes, seed=players)


def test_they_agree_on_chains_and_double_figurines():
    chains = doubles = 0
    for seed in range(25):
        game = play_side_by_side("gems", 2, {"colours": 3 + seed % 3, "copies": 6}, seed, 0.5)
        kinds = "".join(move.kind[0] for move in game.history)
        chains += "ccc" in kinds
    for seed in range(10):
        game = play_side_by_side("gems", 2, {"cards": ["red/blue", "blue/green"] * 9}, seed, 0.5)
        doubles += 2 in Counter(e.ply for e in game.events if e.source == "figurine").values()
    assert chains >= 3
    assert doubles >= 1


@pytest.mark.parametrize("reward", ["points", "tiles"])
def test_they_agree_on_full_stars_numbers_and_every_feature(reward):
    rules = {
        "wild_order": [*TILES, *TILES],
        "tiles_per_factory": 6,
        "tiles_per_colour": 30,
        "number_bonus": [1, 2, 3, 4, 5, 6],
        "surround_reward": reward,
    }
    games = [play_side_by_side("pavilion", 2, rules, seed) for seed in range(4)]
    seen = {(event.source, event.detail) for game in games for event in game.events}
    assert {detail for source, detail in seen if source == "star_bonus"} == {*TILES, "centre"}
    assert len({detail for source, detail in seen if source == "number_bonus"}) >= 4
    if reward == "points":
        assert seen >= {(kind, star) for kind in ("pillar", "statue", "window") for star in TILES}
    else:
        assert sum(move.kind == "bonus" for game in games for move in game.history) > 100


def test_they_agree_on_completed_runs_and_every_spider_outcome():
    easy = {"suits": 1, "empty_column": "any"}
    games = [play_side_by_side("spider", 1, easy, seed) for seed in range(8)]
    games += [play_side_by_side("spider", 1, {"suits": 4, "dealt": 94}, n, 1) for n in range(60)]
    games += [play_side_by_side("spider", 1, {"max_moves": 9}, 0)]
    assert {game.outcome for game in games} == {"won", "stuck", "resigned", "move_limit"}


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=15)
@given(data=st.data())
def test_the_compiled_loop_logs_what_the_prototype_plays(name, data):
    players, rules = data.draw(SETTINGS[name])
    bots = ["greedy", *["random"] * (players - 1)]
    run = simulate(name, bots, games=3, rules=rules)
    for record in run.games.itertuples():
        twin = gemsim.new_game(
            PROTOTYPES[name], players=players, seed=record.deal_seed, rules=rules
        )
        for row in run.moves[run.moves.game_id == record.game_id].itertuples():
            before = twin.scores[row.seat]
            assert (row.seat, row.round) == (twin.to_move, twin.round)
            assert (row.choices, row.kind) == (len(twin.legal_moves()), row.move.split()[0])
            twin.play(row.move)
            assert (row.score, row.points) == (twin.scores[row.seat], row.score - before)
        events = run.events[run.events.game_id == record.game_id].astype(object)
        events = events.where(events.notna(), None).drop(columns="game_id")
        assert list(events.itertuples(index=False, name=None)) == twin.events
        assert record.outcome == twin.outcome
        assert run.seats[run.seats.game_id == record.game_id].score.tolist() == twin.scores


@pytest.mark.parametrize("name", GAMES)
def test_a_prototype_is_drawn_and_clicked_as_the_compiled_game_is(name):
    game, twin = gemsim.new_game(name, seed=2), gemsim.new_game(PROTOTYPES[name], seed=2)
    for _ in range(30):
        drawn = [picture(each, picked=(), playable=True).partition(">")[2] for each in (game, twin)]
        assert drawn[0] == drawn[1]
        move = game.suggest("greedy")
        game.play(move)
        twin.play(str(move))


def test_all_points_go_through_award_so_that_a_house_rule_can_change_them():
    class Doubled(Spider):
        def award(self, seat, points, source="play", detail=None):
            super().award(seat, 2 * points, source, detail)

    usual, doubled = (simulate(kind, "random", games=10).seats.score for kind in (Spider, Doubled))
    assert usual.any()
    assert doubled.tolist() == (2 * usual).tolist()
