"""What each move of a position is worth."""

import pickle

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Branch, Futures, _play
from gemsim.support.halt import Halt
from tests.analysis import planted
from tests.analysis.planted import QUIET, Coins, Dice, Gamble
from tests.helpers import GAMES, advanced
from tests.pig import HoldAt20
from tests.plain.examples import CallTheDie, Levee, Picnic, Roshambo, Whist
from tests.stats.pig_exact import move_values


def ranked(game, **settings):
    return game.rank_moves(**{"bot": "random", "games": 100, **QUIET} | settings)


def estimates(game, **settings):
    return ranked(game, **settings).table.set_index("move").estimate.to_dict()


@pytest.mark.parametrize("position", [(0, 0, 0), (40, 70, 12), (60, 30, 34)])
def test_pig_agrees_with_its_exact_values(position):
    exact = move_values(*position)
    found = estimates(planted.pig_at(*position), bot=HoldAt20(), games=20_000)
    assert found == pytest.approx(exact, abs=0.011)
    assert list(found) == sorted(exact, key=exact.get, reverse=True)


@pytest.mark.exhaustive
def test_the_intervals_cover_as_often_as_they_say():
    game, exact, bot = planted.pig_at(40, 50, 12), move_values(40, 50, 12), HoldAt20()
    tables = (ranked(game, bot=bot, games=200, seed=seed).table for seed in range(300))
    hits = [row.low < exact[row.move] < row.high for t in tables for row in t.itertuples()]
    assert 0.93 <= np.mean(hits) <= 0.97


@pytest.mark.parametrize("bot", ["random", planted.shuts_perfectly])
def test_shut_the_box_agrees_with_its_exact_values(bot):
    tiles = (1, 2, 3, 4, 5, 7)
    game = planted.box_at(tiles, [3, 4])
    result = ranked(game, bot=bot, games=1_000)
    exact = {
        str(move): planted.box_value(planted.without(tiles, move.value), bot != "random")
        for move in game.legal_moves()
    }
    assert result.metric == "win_share"
    assert result.table.set_index("move").estimate.to_dict() == pytest.approx(exact, abs=0.035)


def test_a_solitaire_that_is_seldom_won_is_judged_by_its_score_and_says_so():
    game = planted.box_at(range(1, 10), [4, 4])
    result = ranked(game)
    assert (result.metric, result.table.move[0]) == ("score", "shut 8")
    assert "final score" in result.finding
    assert "seldom won" in result.summary
    assert ranked(game, metric="win_share").table.estimate.max() < 0.1


def test_a_clear_best_move_is_named_with_its_lead():
    result = ranked(gemsim.new_game(Gamble), games=2_000)
    assert result.table.verdict.tolist() == ["best", "worse"]
    assert result.table.loss.tolist() == pytest.approx([0, 0.3], abs=0.03)
    assert result.finding.startswith("The best move is 'bet', with a win chance of ")
    assert result.table.estimate.tolist() == pytest.approx([0.8, 0.5], abs=0.03)


def test_equal_moves_lose_little_and_are_not_called_worse():
    game = gemsim.new_game(Dice, rules={"colours": 8, "turns": 1})
    tables = [ranked(game, games=40, seed=seed).table for seed in range(40)]
    naive = np.mean([table.estimate[0] - table.estimate.mean() for table in tables])
    assert np.mean([table.loss.mean() for table in tables]) < naive / 2
    assert sum((table.verdict == "worse").any() for table in tables) <= 2


def test_every_move_meets_the_same_samples():
    found = estimates(gemsim.new_game(Coins))
    assert found["name 1 0"] + found["name 1 1"] == pytest.approx(1)


def test_the_mover_keeps_what_it_sees_and_learns_nothing_else():
    game = gemsim.new_game(Coins, seed=3)
    own, found = game.view().coins[0].value, estimates(game, games=400)
    assert (found[f"name 0 {own}"], found[f"name 0 {1 - own}"]) == (1, 0)
    assert found["name 1 0"] == pytest.approx(0.5, abs=0.08)


def test_positions_that_look_alike_get_one_ranking():
    first, second = (gemsim.new_game(CallTheDie, seed=seed) for seed in (1, 2))
    assert first.to_dict()["state"] != second.to_dict()["state"]
    assert_frame_equal(ranked(first, games=20).table, ranked(second, games=20).table)


def test_the_order_of_a_compiled_games_deck_changes_nothing():
    position = gemsim.new_game("gems", seed=1).to_dict()
    other = position | {"deck": position["deck"][::-1], "chance": "0" * 16}
    assert_frame_equal(*(ranked(gemsim.from_dict(each)).table for each in (position, other)))


def test_a_secret_pick_stays_secret_and_is_made_again_by_the_bot():
    def shows_rock(view, rng):
        return "rock"

    for pick in ("paper", "scissors"):
        game = planted.played(Roshambo, [pick], rules={"rounds": 1})
        assert estimates(game, bot=shows_rock, games=10) == {"paper": 1, "rock": 0.5, "scissors": 0}


def test_partners_and_allies_are_given_their_sides_chance():
    for seed in range(6):
        whist = advanced(Whist, 11, bot="random", rules={"tricks": 3}, seed=seed)
        (chance,), side = estimates(whist, games=10).values(), whist.to_move % 2
        whist.play(whist.legal_moves()[0])
        assert chance == (sum(whist.scores[side::2]) > 1)
    levee = ranked(advanced(Levee, 0, rules={"wall": 20, "waves": 1}), games=10)
    assert set(levee.table.estimate) == {1}


@pytest.mark.parametrize("name", [*GAMES, Picnic])
def test_a_position_that_has_travelled_to_a_worker_has_the_same_futures(name):
    game = advanced(name, 23 if name in GAMES else 3, bot="random")
    futures = Futures.of(game, "greedy", 0, Execution(1))
    ((pieces,), *_) = futures._tasks([Branch.of(game, game.legal_moves(), 4)], [0])
    here, there = (
        _play(futures.job, p, Halt()) for p in (pieces, pickle.loads(pickle.dumps(pieces)))
    )
    assert np.array_equal(here[0][2].scores, there[0][2].scores)


def test_the_result_does_not_depend_on_the_workers():
    game = advanced("gems", 5)
    assert_frame_equal(ranked(game).table, ranked(game, n_jobs=2).table)
    assert not ranked(game).table.equals(ranked(game, seed=1).table)


def test_a_failing_bot_gives_the_position_in_which_it_failed():
    def fails(view, rng):
        raise KeyError("oops")

    with pytest.raises(gemsim.BotError, match="oops") as caught:
        ranked(gemsim.new_game(Dice), bot=fails)
    assert caught.value.game.history == ["roll 0"]


def test_a_move_that_hangs_on_hidden_cards_is_explained():
    class Peeks(Coins):
        def moves(self, seat):
            return ["look"] if seat else [("name", 1, self.coins[1].value)]

    with pytest.raises(gemsim.GemsimError, match="by how the hidden cards lie"):
        ranked(gemsim.new_game(Peeks))


@pytest.mark.parametrize(
    ("moves", "settings", "message"),
    [
        (["bet"], {}, "The game is over"),
        ([], {"games": 1}, "games must be"),
        ([], {"metric": "scor"}, "Did you mean 'score'"),
        ([], {"bot": ["random", "greedy"]}, "is not a bot"),
        ([], {"seed": -1}, "seed must be"),
    ],
)
def test_bad_input_is_refused(moves, settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        ranked(planted.played(Gamble, moves), **settings)
