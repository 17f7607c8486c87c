import json
import random

import numpy as np
import pytest
from hypothesis import given, settings

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.core.registry import ruleset_of
from gemsim.games.gems.bot.prospects import Term
from gemsim.games.gems.bot.strategy import FEATURES, FIGURINE_FEATURES, STRATEGY, STYLES, weight_set
from gemsim.play.base import state_in
from tests.games.strategies import SETTINGS
from tests.helpers import advanced, simulate

SCORED = ["cards", "chain_cards", "figurines"]
POINTS_ONLY = {feature.name: float(feature.name in SCORED) for feature in FEATURES}
DECK = [
    f"{top}/{bottom}"
    for top in ("red", "green", "blue", "purple")
    for bottom in ("red", "green", "blue", "purple")
    if top != bottom
]


def position(market, mine, theirs, *, deck=DECK, **rules):
    """Two players with seat 0 to move. Each pile is the first card of its row."""
    rows = [{"row": row, "pile_at": 0, "pile_size": 1, "figurines": []} for row in (mine, theirs)]
    table = {"deck": deck, "market": market, "players": rows, "starter": 0}
    return gemsim.from_dict(
        {"game": "gems", "rules": {"copies": 4} | rules, "to_move": 0, "scores": [1, 1]} | table
    )


def choice(game, bot="heuristic"):
    return str(game.suggest(bot))


def lead(bot, rival, *, players=2, **settings):
    """The bot's mean score less that of its rivals."""
    seats = simulate("gems", [bot] + [rival] * (players - 1), log_moves=False, **settings).seats
    own = seats.bot == getattr(bot, "name", bot)
    return seats.score[own].mean() - seats.score[~own].mean()


def test_features_are_declared_in_the_order_in_which_they_are_measured():
    assert [feature.name for feature in FEATURES] == [term.name.lower() for term in Term]


def test_every_weight_set_is_shipped():
    shipped = json.loads(STRATEGY.weights_file.read_bytes())
    assert list(shipped) == list(STRATEGY.tunings)
    for name, tuning in STRATEGY.tunings.items():
        assert (
            weight_set(ruleset_of("gems", "default", tuning.rules).options, tuning.players) == name
        )
        assert list(shipped[name]) == [feature.name for feature in FEATURES]


def test_a_deck_with_one_common_colour_counts_as_having_few():
    cards = ["red/red"] * 20 + DECK + ["yellow/orange"]
    assert weight_set(ruleset_of("gems", "default", {"cards": cards}).options, 2) == "few_colours"


@pytest.mark.parametrize(
    "rules", [{}, {"colours": 3, "copies": 8, "card_points": 2, "figurine_points": {"red": -7}}]
)
def test_points_foreseen_are_those_of_the_best_whole_turn(rules):
    bot = Heuristic(weights=POINTS_ONLY)
    for seed in range(3):
        game = gemsim.new_game("gems", players=3, seed=seed, rules=rules)
        while not game.is_over:
            view, foreseen = game.view(), bot.explain(game).total
            for move in game.legal_moves():
                gain = view.after_turn(move).scores[view.seat] - view.scores[view.seat]
                assert foreseen[str(move)] == gain
            game.play(game.suggest("random" if game.ply % 2 else "heuristic", seed=game.ply))


def test_it_lays_a_useless_card_away_from_its_pair():
    game = position(["yellow/orange"], ["green/blue", "red/green", "red/purple"], ["blue/blue"])
    assert choice(game) == "take yellow/orange left"


def test_it_takes_the_card_that_a_rival_would_match():
    market, theirs = ["yellow/orange", "red/yellow"], ["green/blue", "red/green", "red/purple"]
    game = position(market, ["purple/purple"], theirs)
    assert choice(game).startswith("take red/yellow")


def test_it_gives_up_a_pair_whose_gem_has_run_out():
    row = ["green/blue", "yellow/green", "yellow/purple"]
    hopes = Heuristic().explain(position(["orange/orange"], row, ["blue/blue"]))
    assert not hopes[["end_pairs", "figurine_pairs"]].to_numpy().any()


@pytest.mark.parametrize("dear", ["red", "blue"])
def test_it_pairs_the_colour_with_the_dearer_figurine(dear):
    row = ["green/green", "red/blue"]
    game = position(
        ["red/yellow", "yellow/blue"], row, ["orange/orange"], figurine_points={dear: 9}
    )
    assert dear in choice(game)
    assert choice(game).endswith("right")


def test_doubling_all_points_changes_no_move():
    doubled = simulate("gems", "heuristic", rules={"card_points": 2, "figurine_points": 10})
    assert list(doubled.moves.move) == list(simulate("gems", "heuristic").moves.move)


@pytest.mark.parametrize("players", [2, 4])
def test_ignoring_figurines_is_playing_as_if_they_were_worth_nothing(players):
    ignoring = simulate("gems", "ignores_figurines", players=players)
    worthless = simulate("gems", "heuristic", players=players, rules={"figurine_points": 0})
    assert list(ignoring.moves.move) == list(worthless.moves.move)
    assert list(ignoring.moves.move) != list(
        simulate("gems", "heuristic", players=players).moves.move
    )


def test_worthless_figurines_have_no_part_in_any_move():
    game = advanced("gems", 12, bot="heuristic", rules={"figurine_points": 0})
    assert not Heuristic().explain(game)[list(FIGURINE_FEATURES)].to_numpy().any()


@pytest.mark.parametrize(
    "rules",
    [{}, {"colours": 3, "copies": 8}, {"joker": "red"}, {"figurine_goes_to": "latest"}],
    ids=str,
)
def test_what_it_remembers_of_its_rivals_is_what_it_would_work_out_afresh(rules):
    run = simulate("gems", "heuristic", players=6, games=6, rules=rules)
    ruleset = ruleset_of("gems", rules=rules)
    bot = Heuristic().compiled(ruleset, 6)
    for game_id, texts in run.moves.groupby("game_id").move:
        game = gemsim.new_game("gems", players=6, seed=run.games.deal_seed[game_id], rules=rules)
        for text in texts:
            totals = ruleset.appraise(state_in(game), bot)[0] @ bot.weights[: len(FEATURES)]
            assert totals[[*map(str, game.legal_moves())].index(text)] > totals.max() - 1e-6
            game.play(text)


def test_the_order_of_the_deck_has_no_part_in_any_feature():
    game = advanced("gems", 20, bot="heuristic", players=3)
    ruleset, shuffled = ruleset_of("gems", "default", None), game.to_dict()
    random.Random(0).shuffle(shuffled["deck"])
    states = [each._state for each in (game, gemsim.from_dict(shuffled))]
    first, second = (
        ruleset.appraise(state, Heuristic().compiled(ruleset, 3))[0] for state in states
    )
    assert first.any()
    assert np.array_equal(first, second)


@pytest.mark.parametrize(
    ("players", "rules", "least"),
    [
        (2, {}, 33),
        (3, {"next_starter": "next"}, 18),
        (6, {}, 8),
        (2, {"colours": 3, "copies": 8}, 11),
        (2, {"card_points": -1}, 6),
    ],
)
def test_it_beats_greedy(players, rules, least):
    assert lead("heuristic", "greedy", players=players, rules=rules, games=300) > least


@pytest.mark.exhaustive
def test_search_beats_the_heuristic():
    rules = {"colours": 4, "copies": 1}
    assert lead(Search(iterations=100), "heuristic", rules=rules, games=1000) > 0.2


def test_search_sets_aside_moves_that_are_far_behind():
    row = ["green/blue", "red/green", "red/purple"]
    game = position(["red/yellow", "yellow/orange"], row, ["blue/blue"])
    ruleset = ruleset_of("gems", "default", {"copies": 4})
    _, allowed = ruleset.appraise(game._state, Search().compiled(ruleset, 2))
    kept = [str(move) for move, keep in zip(game.legal_moves(), allowed, strict=True) if keep]
    assert "take red/yellow right" in kept
    assert "take yellow/orange right" not in kept
    assert Heuristic().explain(game).considered.all()


@pytest.fixture(scope="module")
def habits():
    """For each style against the plain heuristic, its totals a game."""
    found = {}
    for style in [None, *STYLES]:
        run = simulate("gems", [Heuristic(style=style, name="it"), "heuristic"], games=2000)
        own = run.seats[run.seats.bot == "it"][["game_id", "seat"]]
        moves, events = run.moves.merge(own), run.events.merge(own)
        found[style] = {
            "figurines": (events.source == "figurine").sum() / len(own),
            "cards": moves.cards.sum() / len(own),
            "chains": (moves.chain > 1).sum() / len(own),
            "rival_cards": (run.moves.cards.sum() - moves.cards.sum()) / len(own),
        }
    return found


@pytest.mark.parametrize(
    ("style", "habit", "change"),
    [
        ("figurine_hunter", "figurines", 0.05),
        ("figurine_hunter", "cards", -0.3),
        ("chain_builder", "chains", 0.2),
        ("blocker", "rival_cards", -0.3),
        ("ignores_figurines", "figurines", -0.2),
    ],
)
def test_styles_play_differently(habits, style, habit, change):
    assert (habits[style][habit] - habits[None][habit]) / change > 1


@settings(max_examples=25, deadline=None, derandomize=True)
@given(SETTINGS["gems"])
def test_features_are_finite_under_any_options(setting):
    players, rules = setting
    game = advanced("gems", 2 * players - 1, bot="heuristic", players=players, rules=rules)
    if not game.is_over:
        assert np.isfinite(Heuristic().explain(game).total).all()
    bots = [Search(iterations=8)] + ["heuristic"] * (players - 1)
    assert set(simulate("gems", bots, rules=rules, games=players).games.outcome) == {"finished"}
