"""A registered game has all that a built-in one has."""

import json
import re
import warnings

import numpy as np
import pytest

import gemsim
from gemsim.core import registry
from gemsim.runs.run import parts_of
from gemsim.testing import check_bot, check_game
from tests.cells import BARE_PIG, PIG, TRICKS, TWO_DECKS, run_cell
from tests.helpers import assert_same_tables, figure, simulate
from tests.widgets.hands import click, targets

pytestmark = pytest.mark.exhaustive


class TestTricks:
    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def _registered(cls):
        run_cell(TRICKS)

    def test_it_passes_the_checkers(self):
        with warnings.catch_warnings(action="error"):
            assert check_game("own") is None
        for bot in ("random", "greedy", "heuristic", gemsim.bots.Search(iterations=20)):
            assert check_bot(bot, "own") is None

    def test_points_are_logged_under_their_sources(self):
        run = simulate("own", "heuristic", players=3, games=200, rules={"head_start.3": 4})
        by_game = run.seats.groupby("game_id")
        assert set(by_game.points_trick.sum()) == {8}
        assert set(by_game.points_sweep.sum()) == {0, 1}
        assert run.seats.points_start.tolist() == [0, 1, 4] * 200
        totals = run.events.groupby("game_id").points.sum()
        assert totals.tolist() == by_game.score.sum().tolist()
        assert run.moves["round"].tolist()[:12] == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]
        assert run.replay(7).scores == run.seats.query("game_id == 7").score.tolist()
        rescored = gemsim.rescore(run, {"trick_points": 3}, progress=False).run
        assert set(rescored.seats.groupby("game_id").points_trick.sum()) == {12}

    def test_workers_play_the_same_games(self):
        def lowest(view, rng):
            return min(view.legal_moves(), key=lambda move: move.number)

        runs = [simulate("own", [lowest, "heuristic"], games=3000, n_jobs=n) for n in (1, 2)]
        assert len(parts_of(runs[1])) > 1
        assert_same_tables(*runs)

    def test_a_bot_sees_its_own_hand_and_not_the_others(self):
        game = gemsim.new_game("own", seed=3)
        true, view = game.to_dict()["hands"], game.view()
        assert view.hands[0] == true[0]
        guesses = {
            str(view.sample(np.random.default_rng(n)).to_dict()["hands"][1]) for n in range(9)
        }
        assert len(guesses) == 9
        assert view.features(game.legal_moves()[0]).spends == true[0][0] / 16

    def test_a_position_is_checked(self):
        position = json.loads(json.dumps(gemsim.new_game("own").to_dict()))
        with pytest.raises(gemsim.GemsimError, match="held must have 3 entries"):
            gemsim.from_dict(position | {"held": [4]})

    def test_its_board_is_clicked_and_shows_only_the_persons_hand(self):
        table = gemsim.widgets.play("own", seats=["greedy", "human"], pace=0)
        hand = table.wait().legal_moves()
        assert {move for move, _ in targets(table)} == set(map(str, hand))
        table.controls["autoplay"].value = False
        click(table, move=str(hand[0]))
        assert table.game.history[-1] == hand[0]
        assert {move for move, _ in targets(table)} == set(map(str, hand[1:]))

    def test_it_is_swept_explored_replayed_and_reported(self, tmp_path):
        result = gemsim.sweep("own", {"head_start.2": [1, 9]}, games=300, progress=False)
        assert result.run({"head_start.2": 9}).seats.query("seat == 1").win_share.min() >= 0.5
        explorer = gemsim.widgets.explore("own", games=300)
        explorer.controls["rules.head_start.2"].value = 9
        assert figure(explorer.result, "win_share.seat.1").verdict == "differs"
        assert gemsim.widgets.replay(result.baseline, "comeback").error is None
        report = gemsim.report("own", tmp_path / "own.html", games=200, progress=False)
        assert "# First define your game 'own'." in report.code
        assert report.tables["rules"].option.tolist() == ["trick_points", "head_start", "sweeps"]
        assert "How good is the bot?" in (tmp_path / "own.html").read_text()


def test_pig_plays_as_its_rules_say():
    run_cell(PIG)
    game, dice = gemsim.new_game("own", seed=1, rules={"target": 500}), []
    while not game.is_over:
        before, move = game.view(), game.suggest("heuristic")
        if before.total != 20 and before.scores[before.seat] + before.total < 500:
            assert move == ("roll" if before.total < 20 else "hold")
        game.play(move)
        after = game.view()
        if move == "roll":
            dice.append(after.die)
            assert after.total == (0 if after.die == 1 else before.total + after.die)
        else:
            assert after.scores[before.seat] == before.scores[before.seat] + before.total
    assert set(dice) == {1, 2, 3, 4, 5, 6}
    assert max(game.scores) >= 500


def test_a_solitaire_with_a_generator_of_moves_is_won_or_lost():
    edits = ["range(2, 5)", "1", "return [ROLL, HOLD] if s.total > 0 else [ROLL]"]
    edits += ["yield ROLL\n    yield HOLD", "finish(s)", "finish(s, won=s.round < 12)"]
    run_cell(PIG, *edits)
    run = simulate("own", games=300)
    quick = run.moves.groupby("game_id")["round"].max() < 12
    assert 0 < quick.mean() < 1
    assert run.seats.win_share.tolist() == quick.astype(float).tolist()
    questions = set(gemsim.report("own", games=100, progress=False).findings.question)
    assert "Is the game too easy or too hard?" in questions
    assert "Does a seat have an edge?" not in questions


def test_an_edit_plays_only_once_it_is_registered_and_says_so_until_then(tmp_path):
    namespace = run_cell(
        PIG, "ROLL, HOLD = 0, 1", "ROLL, HOLD, SIDES = 0, 1, [8]", "s, 6)", "s, SIDES[0])"
    )
    before = simulate("own", out=tmp_path)
    namespace["SIDES"][0] = 6
    with pytest.warns(UserWarning, match="but SIDES has changed since"):
        assert_same_tables(before, simulate("own"))
    run_cell(PIG)
    assert not simulate("own").games.moves.equals(before.games.moves)
    with pytest.raises(gemsim.GemsimError, match="the rules of own have been changed"):
        simulate("own", out=tmp_path, games=100)


NAMED = "from collections import namedtuple\n{} = namedtuple('Die', 'sides spare')\n"
SWAP = ("sides spare", "spare sides")
# For each name: the cell that defines it, how a rule reads it, and an edit that makes that 9.
CONSTANTS = {
    "Plain": ("import enum\nclass Plain(enum.Enum):\n    SIDES = 6", ".SIDES.value", ("6", "9")),
    "Whole": ("import enum\nclass Whole(enum.IntEnum):\n    SIDES = 6", ".SIDES", ("6", "9")),
    "DIE": (NAMED.format("One") + "DIE = One(6, 9)", ".sides", SWAP),
    "DICE": (NAMED.format("Each") + "DICE = [Each(6, 9)] * 4", "[s.to_move].sides", SWAP),
    "Die": (NAMED.format("Die"), "(6, 9).sides", SWAP),
}


@pytest.mark.parametrize("name", CONSTANTS)
def test_an_edit_of_any_kind_of_constant_is_noticed_and_then_played(name, tmp_path):
    """One game reads them all, so that it is compiled only once before its edit."""

    def highest_roll():
        game = gemsim.new_game("own")
        return max(game.play("roll") or game.view().die for _ in range(100))

    uses = ", ".join(constant + use for constant, (_, use, _) in CONSTANTS.items())
    game = BARE_PIG.replace("s, 6)", f"s, max({uses}))")
    namespace = run_cell("\n".join(cell for cell, _, _ in CONSTANTS.values()))
    run_cell(game, namespace=namespace)
    assert highest_roll() == 6
    simulate("own", "random", out=tmp_path)
    cell, _, edit = CONSTANTS[name]
    run_cell(cell, *edit, namespace=namespace)
    with pytest.warns(UserWarning, match=f"but {name} has changed since"):
        assert highest_roll() == 6
    run_cell(game, namespace=namespace)
    assert highest_roll() == 9
    with pytest.raises(gemsim.GemsimError, match="the rules of own have been changed"):
        simulate("own", "random", out=tmp_path)


def test_imported_functions_and_variables_named_like_fields_disturb_no_worker():
    top = "import threading\nfrom numpy import argmax\ndie, total = threading.Lock(), 3\n"
    namespace = run_cell(top + BARE_PIG, "s, 6)", "s, 6 + argmax(s.scores))")
    namespace["total"] = 4

    def holds(view, rng):
        return view.legal_moves()[-1]

    with warnings.catch_warnings(action="error"):
        runs = [simulate("own", holds, games=200, n_jobs=n) for n in (1, 2)]
    assert len(parts_of(runs[1])) > 1
    assert_same_tables(*runs)


def test_another_game_hides_an_edit_only_by_taking_over_its_name():
    sided = BARE_PIG.replace("ROLL, HOLD = 0, 1", "ROLL, HOLD, SIDES = 0, 1, 6").replace(
        "s, 6)", "s, SIDES)"
    )
    namespace = run_cell(sided)
    run_cell(sided, '"own"', '"other"', "1, 6", "1, 8", namespace=namespace)
    with warnings.catch_warnings(action="error"):
        gemsim.new_game("own")
    namespace["SIDES"] = 1  # The very object that both games know as HOLD.
    with pytest.warns(UserWarning, match="but SIDES has changed since"):
        gemsim.new_game("own")
    registry.forget("other")
    namespace["SIDES"] = 8
    with pytest.warns(UserWarning, match="but SIDES has changed since"):
        gemsim.new_game("own")


def test_decks_stay_apart_rows_shuffle_whole_and_a_taken_card_leaves_no_trace():
    run_cell(TWO_DECKS)
    assert check_game("own") is None
    game = gemsim.new_game("own", seed=1)
    first, pairs = game.to_dict()["gold"][0], game.to_dict()["pairs"]
    assert pairs != sorted(pairs) == [[n, -n] for n in range(6)]
    assert game.suggest("greedy") == "rest"
    game.play(game.suggest(lambda view, rng: 0))
    guess = game.view().sample(np.random.default_rng(0)).to_dict()
    assert (guess["gold"][0], set(guess["gold"][1:])) == (-1, {1, 2, 3, 4} - {first})
    assert sorted(guess["monsters"]) == [100, 101, 102]


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        (TRICKS, ('["trick", "sweep"]', '["sweep", "trick"]')),
        (TRICKS, ('["low", "high"]', '["high", "low"]')),
        (TRICKS, ('f"play {NAMES[card', 'f"lead {NAMES[card')),
        (PIG, ('["roll", "hold"]', '["roll", "bank"]')),
    ],
    ids=["sources", "a list of words", "a function", "moves"],
)
def test_a_run_does_not_go_on_under_other_labels(source, edit, tmp_path):
    run_cell(source)
    simulate("own", "random", out=tmp_path)
    run_cell(source, *edit)
    with pytest.raises(gemsim.GemsimError, match="have been changed since, so it cannot go on"):
        simulate("own", "random", out=tmp_path, games=60)
    run_cell(source)
    assert len(simulate("own", "random", out=tmp_path, games=60)) == 60


def test_the_plain_board_shows_a_hidden_card_as_a_question_mark():
    run_cell(TRICKS, "    board=board,\n", "")
    game = gemsim.new_game("own", seed=3)
    game.play(game.legal_moves()[0])
    rows = [", ".join(map(str, row)) for row in game.to_dict()["hands"]]
    shown, revealed = (re.findall(">([^<]+)</text>", game.to_svg(reveal=r)) for r in (False, True))
    assert shown[shown.index("hands") + 1 :][:3] == ["?, ?, ?, -1", *rows[1:]]
    assert shown[shown.index("deck") + 1] == ", ".join(["-1"] * 8 + ["?"] * 8)
    assert f"   1  ?, ?, ?, -1\n   2  {rows[1]}\n" in str(game)
    assert revealed[revealed.index("hands") + 1 :][:3] == rows
