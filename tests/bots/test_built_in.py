import json
from collections import Counter

import pytest
from scipy.stats import chisquare

import gemsim
from tests.helpers import advanced, simulate


def test_random_is_uniform_over_the_legal_moves():
    game = gemsim.new_game("pavilion")
    counts = Counter(game.suggest("random", seed=seed) for seed in range(3000))
    assert set(counts) == set(game.legal_moves())
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_random_is_uniform_inside_a_run_too():
    moves = simulate("gems", "random", games=500).moves
    sides = Counter(move.split()[-1] for move in moves.move[moves.kind == "take"])
    assert chisquare([sides["left"], sides["right"]]).pvalue > 0.001


def best_turn_score(game, move):
    """By brute force through `play` and `undo`."""
    seat = game.to_move
    game.play(move)
    follow_ups = [m for m in game.legal_moves() if m.kind in ("collect", "bonus", "discard")]
    follow_ups = follow_ups if game.name == "gems" else follow_ups[:1]
    best = max((best_turn_score(game, m) for m in follow_ups), default=game.scores[seat])
    game.undo()
    return best


@pytest.mark.parametrize(
    ("name", "rules"),
    [("gems", {"colours": 3, "copies": 8}), ("gems", {"card_points": -1}), ("pavilion", {})],
)
def test_greedy_takes_the_best_score_at_the_end_of_its_turn(name, rules):
    for seed in range(4):
        game = gemsim.new_game(name, seed=seed, rules=rules)
        while not game.is_over:
            scores = {move: best_turn_score(game, move) for move in game.legal_moves()}
            assert scores[game.suggest("greedy", seed=seed)] == max(scores.values())
            assert all(game.view().after_turn(m).scores[game.to_move] == scores[m] for m in scores)
            game.play(game.suggest("random" if game.ply % 3 else "greedy", seed=game.ply))


def test_greedy_breaks_ties_uniformly():
    game = gemsim.new_game("gems", players=4, seed=1)
    counts = Counter(game.suggest("greedy", seed=seed) for seed in range(2000))
    assert set(counts) == set(game.legal_moves())
    assert chisquare(list(counts.values())).pvalue > 0.001


SPIDER_RULES = [
    {"suits": suits, "empty_column": gap, "deal_onto_empty": onto, "move_points": points}
    for suits, points in ((1, 5), (2, 0), (4, -1))
    for gap in ("king", "any")
    for onto in (True, False)
]


@pytest.mark.parametrize("rules", SPIDER_RULES, ids=lambda rules: str(list(rules.values())))
@pytest.mark.exhaustive
def test_greedy_never_shuttles_in_spider(rules):
    run = simulate("spider", "greedy", games=1500, rules=rules)
    assert run.games.moves.max() < 500
    game = run.replay(int(run.games.moves.idxmax()))
    seen = []
    while game.history:
        game.undo()
        seen.append(json.dumps(game.to_dict()["columns"]))
    assert len(set(seen)) == len(seen)


def test_greedy_fills_a_gap_that_blocks_the_stock_before_it_gives_up():
    position = advanced("spider", 0, preset="classic").to_dict()
    position["columns"] = [{"down": [], "up": up} for up in [["9D", "8D"], *[[]] * 9]]
    position["stock"] = [f"{rank}C" for rank in range(2, 7)] * 2
    assert gemsim.from_dict(position).suggest("greedy").kind == "move"
