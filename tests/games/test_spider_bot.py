"""Spider's heuristic, styles and search."""

import numpy as np
import pytest

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.games.spider.bot.ledger import Trait
from gemsim.games.spider.bot.strategy import FEATURES, STYLES
from tests.helpers import advanced, simulate

ONE_SUIT = {"preset": "classic", "rules": {"suits": 1}}
TWO_SUITS = {"preset": "classic", "rules": {"suits": 2}}
TEMPTATIONS = [
    {"move_points": 10_000},
    {"move_points": 5, "suits": 1, "empty_column": "any", "deal_onto_empty": False},
    {"dealt": 14, "empty_column": "any", "reveal_points": -10_000, "run_points": -10_000},
    {"dealt": 24, "suits": 1, "deal_onto_empty": False, "reveal_points": 0, "run_points": 0},
]


def position(*columns, stock=0, **rules):
    """Columns as "down / up". The rest hold a lone Ace, which nothing can be laid on."""
    aces = ["AD", "AC"] * 4
    texts = [*columns, *(f"/ {ace}" for ace in aces)][:10]
    piles = [dict(zip(("down", "up"), map(str.split, t.split("/")), strict=True)) for t in texts]
    spare = [rank + suit for rank in ("J", "Q", "10") for suit in "DC"] * 2
    table = {"runs": 0, "moves": 0, "columns": piles, "stock": spare[:stock]}
    return gemsim.from_dict({"game": "spider", "rules": rules, "to_move": 0, "scores": [0]} | table)


def wild_bots():
    rng = np.random.default_rng(0)
    for noise in (0, 0, 0, 300, 10**6):
        yield Heuristic(weights={f.name: rng.normal(0, 300) for f in FEATURES}, noise=noise)
    yield Heuristic(weights={f.name: 0 for f in FEATURES})
    yield Heuristic(weights={"moves": 10**6})


def won(run):
    return (run.games.outcome == "won").mean()


def test_the_features_are_listed_as_they_are_measured():
    assert [f.name for f in FEATURES] == [trait.name.lower() for trait in Trait]


def test_the_heuristic_scores_well_and_wins_the_easier_games():
    assert simulate("spider", "heuristic", games=200).seats.score.mean() > 540
    assert won(simulate("spider", "heuristic", games=100, **ONE_SUIT)) > 0.8
    assert won(simulate("spider", "heuristic", games=100, **TWO_SUITS)) > 0.3


def test_it_plays_to_win_when_nothing_scores():
    rules = {"suits": 1, "run_points": 0, "move_points": 0}
    assert won(simulate("spider", "heuristic", preset="classic", rules=rules)) > 0.7


def test_it_avoids_what_the_rules_punish():
    def per_game(column, **rules):
        return simulate("spider", "heuristic", rules=rules).moves[column].sum() / 50

    assert per_game("turned", reveal_points=-10_000) < 1
    assert per_game("runs", suits=1, run_points=-10_000) < per_game("runs", suits=1) / 4


def test_a_move_has_the_features_of_the_sequence_that_it_begins():
    game = position("KD / 5D 8C", "/ 9D", "/ 6D")
    best = Heuristic(weights={f.name: 1 for f in FEATURES}).explain(game).iloc[0]
    assert best.name == "move 1 from 1 to 2"
    assert best.points == 20
    assert best.moves == pytest.approx(2 * best.in_suit)


def test_hidden_cards_do_not_affect_the_features():
    game, bot = advanced("spider", 25, bot="heuristic", seed=3), Heuristic()
    first, second = (bot.explain(game, seed=seed).drop(columns="chosen") for seed in (1, 2))
    assert first.sort_index().equals(second.sort_index())


@pytest.mark.parametrize(("stock", "move"), [(10, "deal"), (0, "resign")])
def test_it_deals_or_resigns_when_cards_can_only_go_back_and_forth(stock, move):
    game = position("/ 9D 8C", "/ 9D", stock=stock, move_points=100)
    assert len(game.legal_moves()) == 2
    assert str(game.suggest(Heuristic(noise=10**6))) == move


@pytest.mark.exhaustive
@pytest.mark.parametrize("rules", TEMPTATIONS)
def test_no_bot_reaches_the_move_limit(rules):
    for bot in ["heuristic", *STYLES, *wild_bots()]:
        assert simulate("spider", bot, games=4, rules=rules).games.moves.max() < 1000
    assert simulate("spider", Search(iterations=4), games=2, rules=rules).games.moves.max() < 1000


def test_no_position_comes_back_whatever_the_weights():
    for seed, bot in enumerate(wild_bots()):
        game, seen = gemsim.new_game("spider", seed=seed, rules=TEMPTATIONS[1]), set()
        while not game.is_over:
            table = str(game.to_dict()["columns"])
            assert table not in seen
            seen.add(table)
            game.play(game.suggest(bot, seed=game.ply))


@pytest.mark.parametrize("bot", ["heuristic", "gap_keeper", Heuristic(noise=200)])
@pytest.mark.parametrize("empty_column", ["any", "king"])
def test_it_does_not_lock_its_own_stock(bot, empty_column):
    rules = {"suits": 1, "empty_column": empty_column, "deal_onto_empty": False}
    moves = simulate("spider", bot, games=40, rules=rules).moves
    deals = moves[moves.kind == "deal"].groupby("game_id").runs
    emptied_by_a_deal = (deals.last() > 0) & (empty_column == "king")
    assert deals.ngroups == 40
    assert ((deals.size() == 6) | emptied_by_a_deal).all()


def test_the_styles_play_as_their_names_say():
    def habits(bot):
        run = simulate("spider", bot, games=150)
        opening = run.moves[run.moves["round"] == 1]
        return opening.turned.sum(), run.moves.runs.sum()

    digger, suit_builder = habits("digger"), habits("suit_builder")
    assert digger[0] > 1.1 * suit_builder[0]
    assert suit_builder[1] > 1.5 * digger[1]


def test_the_gap_keeper_keeps_a_gap_that_the_heuristic_fills():
    game = position("2D / KC", "/", stock=10)
    assert str(game.suggest("heuristic")) == "move 1 from 1 to 2"
    assert str(game.suggest("gap_keeper")) == "deal"


@pytest.mark.exhaustive
def test_search_outscores_the_heuristic():
    heuristic, search = (simulate("spider", bot, games=60) for bot in ("heuristic", "search"))
    assert search.seats.score.mean() > heuristic.seats.score.mean() + 30
