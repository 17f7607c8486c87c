"""A game's mistakes and turning points, and the decisions that matter in a run."""

import pytest

import gemsim
from tests.analysis import planted
from tests.analysis.planted import QUIET, Coins, Dice, Gamble, Nim, played
from tests.helpers import advanced, simulate
from tests.pig import HoldAt20, hold_at_20
from tests.plain.examples import Roshambo, ShutTheBox


def reviewed(game, **settings):
    return gemsim.review(game, **{"bot": "random", "games": 60, **QUIET} | settings)


@pytest.fixture(scope="module")
def blundered():
    game = played(Dice, ["roll 0", "roll 1", "drop", "roll 2"], rules={"drop": 5}, seed=1)
    return reviewed(game, bot=planted.rolls)


def test_a_planted_blunder_is_found_with_a_better_move(blundered):
    (row,) = blundered.mistakes.itertuples()
    assert (row.ply, row.seat, row.move, row.best[:4]) == (2, 0, "drop", "roll")
    assert "Player 1 made 1 clear mistake. At move 3, Player 1 chose 'drop'" in blundered.finding
    assert (blundered.table.win_chance_0 + blundered.table.win_chance_1).tolist() == [1] * 4


def test_too_few_games_give_no_all_clear():
    game = gemsim.new_game("gems", seed=1)
    while not game.is_over:
        game.play(game.legal_moves()[0])
    result = reviewed(game, games=10)
    undecided = (result.table.verdict == "undecided").sum()
    assert result.finding.startswith("No move was a clear mistake")
    assert f"More games are needed to judge {undecided} moves." in result.finding


def test_a_blunder_in_a_compiled_game_is_found():
    game = planted.pig_at(80, 85, 21)
    game.play("roll")  # Holding wins at once.
    while not game.is_over:
        game.play(game.suggest(hold_at_20))
    mistakes = reviewed(game, bot=HoldAt20(), games=200).mistakes
    assert mistakes[["ply", "best"]].to_numpy().tolist() == [[0, "hold"]]


@pytest.mark.exhaustive
def test_a_perfect_player_is_seldom_accused_and_loses_nothing_on_average():
    run = simulate(Dice, "random", games=40)
    tables = [reviewed(run.replay(at), games=20, seed=at).table for at in range(40)]
    assert sum((table.verdict == "mistake").any() for table in tables) <= 2
    assert abs(sum(table.loss.mean() for table in tables) / 40) < 0.015


@pytest.mark.parametrize(
    ("move", "verdict", "loss"), [("bet", "best", 0), ("toss", "mistake", 0.3)]
)
def test_the_luck_after_a_move_is_no_part_of_its_loss(move, verdict, loss):
    games = {played(Gamble, [move], seed=seed).to_dict()["winners"][0]: seed for seed in range(20)}
    for winner, seed in games.items():
        result = reviewed(played(Gamble, [move], seed=seed), games=500)
        (row,) = result.table.itertuples()
        assert (row.verdict, row.win_chance_0) == (verdict, 1 - winner)
        assert row.loss == pytest.approx(loss, abs=0.06)
        assert result.turning_points.cause.tolist() == ["luck"]
        assert f"to {1 - winner:.0%}, luck" in str(result)
    assert len(games) == 2


def test_a_game_that_is_thrown_away_turns_on_that_mistake():
    own = gemsim.new_game(Coins).view().coins[0].value
    result = reviewed(played(Coins, [f"name 0 {1 - own}", "look"]))
    assert result.table.verdict.tolist() == ["mistake", "forced"]
    assert result.turning_points[["ply", "after", "cause"]].to_numpy().tolist() == [
        [0, 0, "mistake"]
    ]
    assert "fell from" in result.finding


def test_the_words_the_table_and_the_curve_give_a_turning_point_the_same_chances():
    result = reviewed(advanced("gems", 30, bot="random"), games=40)
    curve = result.curve.set_index(["ply", "seat"]).estimate
    assert len(result.turning_points)
    for ply, seat, before, after, _ in result.turning_points.itertuples(index=False):
        assert (curve[ply, seat], curve[ply + 1, seat]) == pytest.approx((before, after))
        assert result.table[f"win_chance_{seat}"][ply] == pytest.approx(after)


def test_without_luck_a_blunder_is_found():
    game = played(Nim, ["take 3", "take 3"], rules={"heap": 6})
    assert reviewed(game, bot="greedy").mistakes.best.tolist() == ["take 2"]


def test_no_move_of_a_lost_position_is_a_mistake_although_the_bot_fares_better_after_one():
    game = played(Nim, ["take 1", "take 3", "take 1", "take 3"], rules={"heap": 8})
    result = reviewed(game, bot="greedy", games=100)
    assert result.table.low[0] > 0.06
    assert result.table.verdict[0] == "worse"


def test_the_curve_is_that_of_an_onlooker_who_sees_every_hand():
    game = played(Coins, ["name 1 0"])
    is_right = game.view().coins[1].value == 0
    curve = reviewed(game).curve
    assert curve.query("ply == 1 and seat == 0").estimate.item() == is_right


def test_secret_picks_move_the_curve_only_when_they_are_shown():
    result = reviewed(played(Roshambo, ["rock", "paper"], rules={"rounds": 1}))
    start, picked, shown = result.curve.query("seat == 0").estimate
    assert (picked, shown) == (start, 0)
    assert result.mistakes.empty
    assert result.turning_points.cause.tolist() == ["picks"]


def test_a_solitaire_that_is_seldom_won_is_reviewed_by_its_score():
    game = advanced(ShutTheBox, 20, bot="random")
    result = reviewed(game)
    assert (result.metric, result.curve.estimate.iloc[-1]) == ("score", game.scores[0])
    assert result.plot().get_ylabel() == "Expected score"


def test_the_chart_marks_each_mistake(blundered):
    crosses = [line for line in blundered.plot().lines if line.get_marker() == "X"]
    assert [line.get_xydata().tolist() for line in crosses] == [
        [[3, blundered.table.win_chance_0[2]]]
    ]


class HalfIdle(Gamble):
    """A choice that changes nothing and a move without one come before the gamble."""

    def setup(self):
        self.stages = [["left", "right"], ["wait"]]

    def moves(self, seat):
        return self.stages[0] if self.stages else super().moves(seat)

    def play(self, seat, move):
        return self.stages.pop(0) if self.stages else super().play(seat, move)


def test_the_share_of_decisions_that_matter_is_found():
    result = reviewed(simulate(HalfIdle, "random", games=20), games=100)
    shares = result.table.set_index("stage")
    assert shares.estimate.to_dict() == {"whole game": 0.5, "first third": 0, "last third": 1}
    assert shares.low["whole game"] < 0.5 < shares.high["whole game"]
    assert result.finding.startswith("About 50% of decisions matter")


def test_no_share_of_decisions_is_claimed_where_luck_alone_makes_it():
    result = reviewed(simulate(Dice, "random", games=10), games=10)
    assert result.table.estimate[0] > 0.1  # In truth, no choice of a die matters.
    assert result.finding.startswith("It is not clear how many decisions matter")


@pytest.mark.parametrize("kind", ["ranking", "review", "stakes"])
def test_a_report_has_the_finding_and_code_that_gives_the_same_figures(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = played(Dice, ["drop"], rules={"drop": 9})
    result = {
        "ranking": lambda: game.rank_moves(bot="random", games=20, **QUIET),
        "review": lambda: reviewed(game),
        "stakes": lambda: reviewed(simulate(Gamble, "random", games=4)),
    }[kind]()
    report, again = gemsim.report(result), {}
    exec(report.code, again)
    assert report.findings.finding.tolist() == [result.finding]
    assert again["result"].table.equals(result.table)
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert result.finding[:20] in repr(result)


def test_what_cannot_be_reviewed_is_refused():
    with pytest.raises(gemsim.GemsimError, match="no moves to review"):
        reviewed(gemsim.new_game(Gamble))
    with pytest.raises(gemsim.GemsimError, match="takes a Game"):
        reviewed("gems")
    with pytest.raises(gemsim.GemsimError, match="ever had a choice"):
        reviewed(simulate(Dice, "random", games=2, rules={"colours": 1}))
