"""The bots above and below the heuristic, and the beliefs that they hold."""

import json
from itertools import pairwise

import numpy as np
import pytest

import gemsim
from gemsim.bots import Casual, Expert, Heuristic, Search
from gemsim.core.registry import BUILT_IN, spec_of
from gemsim.games.gems.bot import expert as gems_expert
from gemsim.games.pavilion.bot import terms
from tests.games.test_pavilion_bot import position
from tests.helpers import assert_same_tables, simulate


def margins(game, bot, games, **settings):
    """How far a bot ends ahead of the heuristic, on each deal."""
    seats = simulate(game, [bot, "heuristic"], games=games, log_moves=False, **settings).seats
    signed = seats.score.where(seats.bot != "heuristic", -seats.score)
    return signed.groupby(seats.game_id // 2).sum() / 2


def is_clearly_positive(values):
    return values.mean() > 2 * values.sem()


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "preset", "games"),
    [("gems", "default", 1500), ("pavilion", "default", 60), ("pavilion", "published", 100)],
)
def test_the_expert_beats_the_heuristic(game, preset, games):
    assert is_clearly_positive(margins(game, "expert", games, preset=preset))


@pytest.mark.exhaustive
def test_the_expert_scores_more_than_the_heuristic_in_spider():
    ours, theirs = (
        simulate("spider", bot, games=150, preset="classic").seats.score
        for bot in ("expert", "heuristic")
    )
    assert is_clearly_positive(ours - theirs)


@pytest.mark.parametrize(
    ("game", "players", "rules"),
    [
        ("gems", 5, {"market_extra": 2, "joker": "red", "figurine_goes_to": "latest"}),
        ("gems", 3, {"colours": 2, "copies": 16, "card_points": -1, "next_starter": "next"}),
        ("pavilion", 4, {"surround_reward": "tiles", "window": 9, "tiles_per_factory": 8}),
        ("pavilion", 3, {"wild_order": [None, "red", "red"], "keep_tiles": 0}),
        ("pavilion", 2, {"surround_reward": "tiles", "tiles_per_colour": 4, "supply_size": 1}),
    ],
)
@pytest.mark.exhaustive
def test_the_expert_beats_random_play_under_odd_rules(game, players, rules):
    bots = ["expert", *["random"] * (players - 1)]
    seats = simulate(game, bots, games=100 // players * players, rules=rules).seats
    assert seats[seats.bot == "expert"].win_share.mean() > 1.5 / players


@pytest.mark.exhaustive
def test_the_expert_takes_the_last_tile_that_its_rival_needs_for_a_star():
    rival = ([], {"red": [2, 3, 4, 5, 6]})
    game = position([], rival=rival, factories=[["red"], ["blue", "blue"]])
    assert {game.suggest("expert", seed=seed).colour for seed in range(5)} == {"red"}


def test_more_skill_never_plays_worse_and_full_skill_is_the_heuristic():
    found = [margins("gems", Casual(skill=skill), 400).mean() for skill in (0, 0.3, 0.5, 0.8)]
    assert all(weaker < stronger for weaker, stronger in pairwise([*found, 0]))
    assert_same_tables(simulate("gems", Casual(skill=1, name="heuristic")), simulate("gems"))


def test_casual_mistakes_are_often_small_and_seldom_large():
    losses = []
    for seed in range(4):
        game = gemsim.new_game("gems", seed=seed)
        while not game.is_over:
            totals, move = Heuristic().explain(game).total, game.suggest("casual", seed=game.ply)
            if totals.max() - totals.min() > 0.01:  # Or no mistake could be made.
                losses.append(totals.max() - totals[str(move)])
            game.play(move)
    losses = np.array(losses)
    assert np.mean((losses > 0.01) & (losses < 2)) > 0.2
    assert np.mean(losses > 3) < 0.03


@pytest.mark.parametrize(
    "bot", [Casual(skill=0), Expert(beliefs={"choice": 0}, weights={"denial": 2})], ids=repr
)
def test_a_stored_run_without_moves_replays_with_the_same_bot(tmp_path, bot):
    simulate("gems", bot, games=4, log_moves=False, out=tmp_path)
    assert gemsim.load(tmp_path).replay(3).history == simulate("gems", bot).replay(3).history


def test_beliefs_are_declared_in_the_order_in_which_they_are_read():
    for game, held in (("gems", gems_expert.Held), ("pavilion", terms.Held)):
        names = [belief.name for belief in spec_of(game).strategy.beliefs]
        assert names == [belief.name.lower() for belief in held]


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_fitted_value_is_a_weight_or_a_belief_within_its_limits(game):
    strategy = spec_of(game).strategy
    limits = {belief.name: (belief.low, belief.high) for belief in strategy.beliefs}
    features = {feature.name for feature in strategy.features}
    assert not features & limits.keys()
    sets = json.loads(strategy.expert.fitted.file.read_bytes())
    assert sets.keys() <= strategy.tunings.keys()
    for values in sets.values():
        assert values.keys() <= features | limits.keys()
        assert all(low <= values.get(name, low) <= high for name, (low, high) in limits.items())


def test_only_the_bots_that_look_ahead_have_the_weights_fitted_for_them():
    usual, *others = (
        bot.weights("spider", preset="classic") for bot in (Heuristic(), Expert(), Search())
    )
    assert usual != others[0] == others[1]


@pytest.mark.exhaustive
def test_a_belief_changes_which_stars_are_finished():
    def purple_stars(bot):
        equal = dict.fromkeys(["orange", "red", "blue", "yellow", "green", "purple"], 16)
        events = simulate("pavilion", bot, games=100, rules={"star_bonus": equal}).events
        return ((events.source == "star_bonus") & (events.detail == "purple")).sum()

    assert purple_stars(Expert(beliefs={"wild_shortage": 0})) < 0.7 * purple_stars(Expert())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Casual(skill=1.5), "skill"),
        (lambda: Expert(beliefs=[1]), "must map names"),
        (lambda: simulate("pavilion", Expert(beliefs={"wild_shortag": 0})), "'wild_shortage'"),
        (lambda: simulate("pavilion", Expert(beliefs={"wild_shortage": 1})), "0.99"),
        (lambda: simulate("spider", Expert(beliefs={"choice": 1})), "no beliefs"),
    ],
)
def test_a_bad_setting_is_refused(call, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        call()
