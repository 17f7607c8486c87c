"""Answers that are known exactly, and results that depend on nothing but the seed."""

import joblib
import numpy as np
import pytest

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.runs import batch
from tests.bots.yardsticks import chance_to_shut
from tests.helpers import ROOT, assert_same_tables, figure, python, simulate
from tests.plain.examples import CallTheDie, LiarsDice, Picnic, Roshambo, ShutTheBox


def looks_ahead(view, rng):
    moves = list(rng.permutation(np.array(view.legal_moves(), object)))
    return max(moves, key=lambda move: view.after_turn(move).scores[view.seat])


def samples(view, rng):
    def score(move):
        game = view.sample(rng)
        game.play(move)
        return game.scores[view.seat], rng.random()

    return max(view.legal_moves(), key=score)


BOTS = [
    "random",
    "greedy",
    Heuristic(noise=1),
    Search(iterations=12, learner=False),
    looks_ahead,
    samples,
]


def name_of(bot):
    return getattr(bot, "name", None) or getattr(bot, "__name__", bot)


@pytest.mark.exhaustive
@pytest.mark.parametrize("bot", BOTS, ids=name_of)
def test_a_symmetric_simultaneous_game_is_fair(bot):
    run = simulate(Roshambo, bot, games=1000, rules={"rounds": 1})
    assert run.seats.groupby("seat").win_share.mean().tolist() == pytest.approx([0.5] * 2, abs=0.04)
    assert run.seats.score.mean() == pytest.approx(1 / 3, abs=0.025)


@pytest.mark.exhaustive
@pytest.mark.parametrize("bot", [*BOTS, Search(iterations=6, name="guided")], ids=name_of)
def test_neither_a_hidden_die_nor_a_face_down_card_can_be_called(bot):
    caller = simulate(CallTheDie, bot, games=600).seats.query("seat == 0")
    assert [caller.points_die.mean(), caller.points_card.mean()] == pytest.approx(
        [1 / 6] * 2, abs=0.05
    )


@pytest.mark.exhaustive
def test_shut_the_box_is_won_as_often_as_is_known():
    at_random = chance_to_shut(lambda _, chances: sum(chances.values()) / len(chances))
    at_best = chance_to_shut(lambda _, chances: max(chances.values()))
    assert (round(100 * at_random, 3), round(100 * at_best, 3)) == (2.039, 7.143)
    run = simulate(ShutTheBox, "random", games=30_000, log_moves=False)
    found = figure(gemsim.measure(run, level=0.999), "win_share.bot")
    assert found.low < at_random < found.high < found.low + 0.006


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", [Picnic, LiarsDice])
def test_the_tables_do_not_depend_on_the_workers_or_the_backend(game, monkeypatch):
    monkeypatch.setattr(batch, "SECONDS_TO_START_WORKERS", 0)
    settings = {"bots": ["greedy", "learner", Search(iterations=4, learner=False)], "games": 60}
    alone = simulate(game, **settings)
    assert_same_tables(alone, simulate(game, **settings, n_jobs=2))
    with joblib.parallel_config(backend="threading"):
        assert_same_tables(alone, simulate(game, **settings, n_jobs=2))


@pytest.mark.exhaustive
def test_the_tables_do_not_depend_on_the_hash_seed_and_numba_is_never_imported():
    script = """
import hashlib, sys, gemsim
from tests.plain.examples import EXAMPLES
for game in [*EXAMPLES, gemsim.games.Gems]:
    run = gemsim.simulate(game, "greedy", games=12, progress=False, n_jobs=1)
    text = "".join(getattr(run, name).to_csv() for name in ("games", "seats", "moves", "events"))
    text += gemsim.measure(run).summary + run.replay(0).to_svg()
    print(hashlib.sha256(text.encode()).hexdigest(), gemsim.core.registry.spec_of(game).version)
assert "numba" not in sys.modules
"""
    assert len({python("-c", script, cwd=ROOT, PYTHONHASHSEED=n).stdout for n in (1, 2)}) == 1
