"""What `heuristic` and `search` do in every game."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.core.registry import spec_of
from tests.games.strategies import SETTINGS
from tests.helpers import GAMES, advanced, figure, simulate


@pytest.mark.parametrize("name", GAMES)
def test_the_heuristic_is_the_default_and_its_shipped_weights_are_complete(name):
    assert set(simulate(name, games=2).settings["bots"]) == {"heuristic"}
    strategy = spec_of(name).strategy
    assert len(strategy.styles) >= 3
    assert strategy._tuned.keys() == strategy.tunings.keys()
    for weights in strategy._tuned.values():
        assert list(weights) == [feature.name for feature in strategy.features]


@pytest.mark.parametrize("name", [*GAMES, "pig"])
def test_an_explanation_is_the_views_features_times_the_weights(name):
    bot = Heuristic()
    for ply in (0, 9, 30, 45):
        game = advanced(name, ply, bot="heuristic", seed=ply)
        table, view, weights = bot.explain(game), game.view(), bot.weights(name)
        assert table.index[table.chosen].tolist() == [game.suggest(bot)]
        assert table.total.iloc[0] == pytest.approx(table.total[table.considered].max())
        for move in game.legal_moves():
            parts = {key: weights[key] * value for key, value in view.features(move).items()}
            assert table.loc[str(move), list(weights)].to_dict() == pytest.approx(parts)
            assert table.total[str(move)] == pytest.approx(sum(parts.values()))


def test_a_designers_weights_steer_the_bot():
    contrary = Heuristic(
        weights={key: -value for key, value in Heuristic().weights("gems").items()}
    )
    assert (
        figure(
            gemsim.measure(simulate("gems", [contrary, "random"], games=200)), "win_share.random"
        ).low
        > 0.6
    )


def test_noise_picks_moves_in_proportion_to_their_exponential():
    game, bot = advanced("gems", 20, bot="heuristic", players=3), Heuristic(noise=2)
    odds = np.exp(bot.explain(game).total / 2)
    chosen = [str(game.suggest(bot, seed=seed)) for seed in range(1500)]
    assert [chosen.count(move) / 1500 for move in odds.index] == pytest.approx(
        list(odds / odds.sum()), abs=0.04
    )


@pytest.mark.exhaustive
def test_more_search_plays_better():
    """In Pig the heuristic holds after one roll, so every play-out has something to teach."""
    bots = [Search(iterations=300, name="more"), Search(iterations=4, name="less")]
    run = simulate("pig", bots, games=200, rules={"target": 30})
    assert figure(gemsim.measure(run), "win_share.more").low > 0.5


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=12)
@given(data=st.data())
def test_they_finish_games_under_any_options(name, data):
    players, rules = data.draw(SETTINGS[name])
    for bot in ("heuristic", Search(iterations=4)):
        assert simulate(name, bot, games=1, players=players, rules=rules).replay(0).is_over
    game = advanced(name, 5, players=players, rules=rules)
    assert game.is_over or np.isfinite(Heuristic().explain(game).total).all()


def test_an_unlogged_run_rebuilds_its_bots_to_replay(tmp_path):
    bots = [Heuristic(style="blocker", noise=0.5), Search(iterations=8, name="deep")]
    run = simulate("gems", bots, games=2, out=tmp_path, log_moves=False)
    assert gemsim.load(tmp_path).replay(1).history == run.replay(1).history


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Heuristic(weights={"nonsense": 1}), "Unknown gems feature 'nonsense'"),
        (lambda: Heuristic(weights={"x": float("nan")}), "weight of x must be a number"),
        (lambda: Heuristic(weights=[1, 2]), "weights must map"),
        (lambda: Heuristic(style="digger"), "Unknown gems style 'digger'"),
        (lambda: Heuristic(noise=-1), "noise must be"),
        (lambda: Search(iterations=0), "iterations must be"),
        (lambda: "blockr", "Did you mean 'blocker'"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        simulate("gems", make())
