"""`head_start` and `tie_break`, which every game for two or more players has."""

import numpy as np
import pytest

import gemsim
from gemsim import kit
from gemsim.errors import GemsimError
from gemsim.play.pictures import standing
from tests.helpers import assert_same_tables, figure, simulate
from tests.stored.released import barter

LATER = {"tie_break": "later_seat"}
REGISTERED = pytest.param("barter", marks=pytest.mark.exhaustive)


class Coins(gemsim.Prototype):
    """Each player scores 0 or 1 in each of four turns."""

    player_counts = range(1, 5)

    def setup(self):
        self.left = 4 * self.players

    def moves(self, seat):
        return [0, 1]

    def play(self, seat, move):
        self.award(seat, move)
        self.left -= 1
        if not self.left:
            self.finish()
        self.end_turn()


@pytest.fixture(params=["gems", "pavilion", "Gems", "Pavilion", REGISTERED, Coins])
def game(request):
    if request.param == "barter":
        barter.register()
    return request.param


def by_seat(run, column):
    return run.seats.pivot(index="game_id", columns="seat", values=column).to_numpy()


def test_a_head_start_is_scored_as_start_and_rescored_exactly(game):
    settings = {"players": 3, "games": 10}
    usual = simulate(game, "random", **settings)
    ahead = simulate(game, "random", rules={"head_start": [0, 7]}, **settings)
    assert (by_seat(ahead, "points_start") - by_seat(usual, "points_start") == [0, 7, 0]).all()
    assert_same_tables(gemsim.rescore(usual, {"head_start.2": 7}, progress=False).run, ahead)
    assert ahead.replay(0).scores == by_seat(ahead, "score")[0].tolist()


def test_of_those_tied_the_latest_seat_wins_alone(game):
    level = {"pavilion": {"wild_order": ["red"]}, "gems": {"copies": 1, "colours": 4}}
    rules = level.get(str(game).lower(), {})
    shared = simulate(game, "random", players=3, games=60, rules=rules)
    broken = simulate(game, "random", players=3, games=60, rules=rules | LATER)
    tied = np.flatnonzero((by_seat(shared, "win_share") > 0).sum(axis=1) > 1)
    assert len(tied)
    last = [np.flatnonzero(shares)[-1] for shares in by_seat(shared, "win_share")]
    assert (by_seat(broken, "win_share") == np.eye(3)[last]).all()
    assert standing(broken.replay(int(tied[0]))).startswith(
        f"Player {last[tied[0]] + 1} wins the tie"
    )
    assert_same_tables(gemsim.rescore(shared, LATER, progress=False).run, broken)


@pytest.mark.parametrize("name", ["pavilion", "Pavilion"])
def test_the_floor_applies_to_a_head_start(name):
    assert gemsim.new_game(name, rules={"head_start": [-9, -2, 50]}).scores == [1, 3]


def test_the_figures_that_depend_on_the_winner_follow_the_tie_break():
    run = simulate(Coins, "random", players=2, games=300, rules=LATER)
    measured, moves = gemsim.measure(run), run.moves
    final = by_seat(run, "score")
    winner = (final[:, 1] >= final[:, 0]).astype(int)
    after = moves.pivot(index=["game_id", "round"], columns="seat", values="score").to_numpy()
    lead = (after[:, 1] - after[:, 0]).reshape(-1, 4) * (2 * winner - 1)[:, None]
    decided = [min(1, (max([0, *np.flatnonzero(row <= 0) + 1]) + 1) / 4) for row in lead]
    assert figure(measured, "tie_rate").estimate == 0
    assert figure(measured, "win_share.seat.1").estimate == pytest.approx(winner.mean())
    halfway = lead[:, 1][lead[:, 1] != 0]
    assert figure(measured, "comeback").estimate == pytest.approx((halfway < 0).mean())
    assert figure(measured, "decided_at").estimate == pytest.approx(np.mean(decided))


def test_the_team_with_the_latest_seat_wins_a_tie_and_named_winners_stand():
    class Partners(Coins):
        player_counts = 4
        teams = ((0, 3), (1, 2))

        def moves(self, seat):
            return [1]

    class Together(Coins):
        def play(self, seat, move):
            self.finish(winners=self.seats)

    for kind, shares in ((Partners, [0.5, 0, 0, 0.5]), (Together, [0.25] * 4)):
        run = simulate(kind, "random", players=4, games=1, rules=LATER)
        assert run.seats.win_share.tolist() == shares


def test_a_designers_own_use_of_the_names_is_left_alone():
    class Declared(Coins):
        head_start = kit.option(2)
        tie_break = kit.option("coin", choices=["coin", "later_seat"])

        def setup(self):
            self.left = 2
            self.award(0, self.head_start)

        def moves(self, seat):
            return [0]

    class Constant(Coins):
        head_start = (3, 0)

        def setup(self):
            self.left = 2
            self.scores[:] = self.head_start[: self.players]

        def tie_break(self):
            return 0

    own = {"head_start": 0, "tie_break": "later_seat"}
    run = simulate(Declared, "random", players=2, games=1, rules=own)
    assert (run.settings["rules"], run.seats.win_share.tolist()) == (own, [0.5, 0.5])
    assert gemsim.new_game(Declared, players=2).scores == [2, 0]
    game = gemsim.new_game(Constant, players=2)
    assert (game.scores, game.rules) == ([3, 0], {})


@pytest.mark.parametrize("parent", [Coins, gemsim.games.Gems])
def test_a_class_can_set_the_default_and_a_run_remembers_turning_it_off(parent):
    class Ahead(parent):
        head_start = (0, 9)

    assert np.ptp(gemsim.new_game(Ahead, players=2).scores) == 9
    run = simulate(Ahead, "random", players=2, games=1, rules={"head_start": None})
    assert run.replay(0).rules["head_start"] is None


def test_a_solitaire_has_neither():
    class Alone(Coins):
        player_counts = 1

    for game in ("spider", "Spider", Alone):
        with pytest.raises(GemsimError, match="Unknown option 'head_start'"):
            gemsim.new_game(game, rules={"head_start": [1]})


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"head_start": 1}, r"head_start must be a list .* such as \[0, 0, 0, 1\]"),
        ({"head_start": [0, 1.5]}, r"head_start\.2"),
        ({"head_start": [10_001]}, r"head_start\.1"),
        ({"head_start.0": 1}, "entry of head_start"),
        ({"tie_break": "later"}, "'shared' or 'later_seat'"),
    ],
)
def test_a_wrong_value_is_explained(rules, words):
    with pytest.raises(GemsimError, match=words):
        gemsim.new_game(Coins, rules=rules)


def test_a_rules_file_sets_one_seats_head_start(tmp_path):
    (file := tmp_path / "rules.toml").write_text("head_start.3 = 2")
    assert gemsim.new_game(Coins, players=4, rules=file).scores == [0, 0, 2, 0]


def test_a_sweep_takes_the_rules_that_are_off_as_its_baseline():
    swept = {"head_start.2": [0, 1], "tie_break": ["shared", "later_seat"]}
    settings = {"bots": "random", "players": 2, "games": 40, "n_jobs": 1, "progress": False}
    result = gemsim.sweep(Coins, swept, **settings)
    assert result.baseline.settings["rules"] == {}
    last = result.run({"head_start.2": 1, "tie_break": "later_seat"})
    assert last.settings["rules"] == {"head_start": [0, 1]} | LATER
    said = gemsim.compare(result.baseline, last).summary
    assert "“Head start” for Player 2 from 0 to 1" in said
    assert "“A tie” from shared to won by the later seat" in said


@pytest.mark.parametrize("options", [{"head_start.4": [0, 1]}, [{"head_start": [0, 0, 0, 1]}]])
def test_a_head_start_for_an_empty_seat_is_not_passed_off_as_tried(options):
    same = {"bots": "random", "games": 20, "n_jobs": 1, "progress": False}
    with pytest.raises(GemsimError, match="Player 4, but the games have 2 players"):
        gemsim.sweep(Coins, options, players=2, **same)
    with pytest.raises(GemsimError, match="Player 4, but the games have 2 players"):
        gemsim.recommend(Coins, options, {"win_share": 0.4}, players=2, **same)
    counts = gemsim.sweep(Coins, {"head_start.4": [0, 1], "players": [2, 4]}, **same)
    assert counts.run({"head_start.4": 1, "players": 4}).seats.points_start.sum() == 20


def test_a_stored_run_is_not_resumed_under_another_tie_break(tmp_path):
    simulate(Coins, "random", games=2, out=tmp_path / "run")
    with pytest.raises(GemsimError, match="tie_break is 'shared' there and 'later_seat' here"):
        simulate(Coins, "random", games=4, out=tmp_path / "run", rules=LATER)
