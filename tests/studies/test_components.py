"""What a card, a colour or a space is worth."""

import pandas as pd
import pytest

import gemsim
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.studies import component_values
from gemsim.studies.component_values import component_table, tally
from tests.analysis.planted import QUIET, Crown, Dice, Gamble, Market
from tests.helpers import simulate
from tests.plain.examples import Levee, ShutTheBox

USUAL = {"bots": "random", "games": 100, "check_bot": False, **QUIET}


@pytest.fixture(autouse=True)
def _few_futures(monkeypatch):
    monkeypatch.setattr(component_values, "MOST_FUTURES", 40)


def study_of(game, **settings):
    return gemsim.studies.components(game, **USUAL | settings)


def tallied(game, games, only=None, **settings):
    settings |= {"bots": "random", "games": games}
    return tally(simulate(game, **settings), Job.of(game, **settings), Execution(1), only=only)


def table_of(game, games, **settings):
    found = tallied(game, games, **settings)
    return component_table(found.rows, found.yardstick, 0.95).set_index("component")


@pytest.mark.parametrize("card", "ABCD")
def test_a_planted_strong_card_is_first_whatever_its_row_in_the_sheet(card):
    table = table_of(Market, 100, rules={f"cards.{card}.points": 5})
    assert sorted(table.index) == [*"ABCD"]  # "home" is in every move, so it is no component.
    assert (table.index[0], table.verdict[card]) == (card, "differs")


@pytest.mark.exhaustive
def test_a_card_for_leaders_that_does_nothing_has_a_high_win_share_and_no_value():
    study = study_of(Crown, games=400)
    crown = study.tables["components"].set_index("component").loc["crown"]
    assert crown.win_share > 0.85
    assert (crown.offered, crown.estimate) == (400, 0)
    assert crown.pick_rate == pytest.approx(1 / 3, abs=0.06)
    assert "Players who use crown win 9" in study.finding
    assert "strongest" not in study.finding


def test_a_value_agrees_with_the_exact_one_and_counts_agree_with_the_run():
    table, run = table_of(Gamble, 200), simulate(Gamble, "random", games=200)
    assert table.low["bet"] < 0.3 < table.high["bet"] < 0.35
    assert table.estimate["toss"] == pytest.approx(-table.estimate["bet"])
    bets = (run.moves.move == "bet").to_numpy()
    assert table.pick_rate["bet"] == bets.mean()
    assert table.win_share["bet"] == pytest.approx(
        run.seats.query("seat == 0").win_share[bets].mean()
    )


class Ways(Dice):
    """A card can be played in six ways that are all as good as the one way of another."""

    def moves(self, seat):
        return [*(("roll", colour, "many") for colour in range(1, 7)), ("roll", 0, "one")]


def test_a_component_gains_nothing_from_having_many_ways_to_be_used():
    table = table_of(Ways, 150, rules={"colours": 7, "turns": 1})
    assert "differs" not in set(table.verdict)
    assert abs(table.estimate["many"]) < 0.05


class Sides(gemsim.Prototype):
    """Player 1 lays a card that wins, ties or loses, on a side that makes no difference."""

    player_counts = 2
    sides = ("left", "right")

    def setup(self):
        pass

    def moves(self, seat):
        return [("lay", card, side) for card in (1, 2, 3) for side in self.sides]

    def play(self, seat, move):
        self.award(0, move[1], "card")
        self.award(1, 2, "card")
        self.finish()


class Columns(Sides):
    sides = (1, 2)


@pytest.mark.parametrize(
    ("game", "names"),
    [
        (Sides, ["1", "2", "3", "left", "right"]),
        (Columns, ["lay 1", "lay 2", "lay 3", "lay … 1", "lay … 2"]),
    ],
)
def test_a_place_takes_no_credit_for_the_card_that_is_laid_there(game, names):
    values = table_of(game, 20).estimate.to_dict()
    assert values == pytest.approx(dict(zip(names, [-0.75, 0, 0.75, 0, 0], strict=True)))


def test_the_things_that_a_move_lists_are_of_one_kind():
    assert set(table_of(ShutTheBox, 10).kind) == {"component"}


def test_further_games_can_be_spent_on_one_component_and_added():
    first, more = tallied(Crown, 30), tallied(Crown, 30, only=["crown"], seed=1)
    weights = more.rows.groupby("component").weight.sum()
    assert weights["stick"] == weights["crown"] > 0  # No decision without the crown was played out.
    both = component_table(pd.concat([first.rows, more.rows]), first.yardstick, 0.95)
    assert both.set_index("component").offered["crown"] == 60


def test_the_study_names_the_strong_card_and_has_a_chart_and_a_report():
    study = study_of(Market, rules={"cards.C.points": 6}, games=60)
    assert study.finding.startswith("The strongest component is C: using it gains")
    assert (study.tables["components"].high < 0).any()
    assert "weakest" not in study.finding  # The other three are alike.
    assert study.plot().get_yticklabels()[0].get_text() == "C"
    report = gemsim.report(study)
    assert report.tables["study_components"].equals(study.tables["components"])
    assert "gemsim.studies.components(" in report.code


@pytest.mark.exhaustive
def test_a_solitaire_is_valued_by_its_score_and_allies_by_their_win():
    box = study_of(ShutTheBox, games=30)
    assert "final score" in box.plot().get_xlabel().lower()
    levee = study_of(Levee, games=10, rules={"waves": 2})
    assert set(levee.tables["components"].component) == {"small", "large", "mill", "farm", "school"}


@pytest.mark.parametrize(
    ("name", "counts"),
    [("gems", {"card": 36, "colour": 6}), ("spider", {"pile": 11})],
)
def test_a_built_in_game_and_its_prototype_have_the_same_components(name, counts):
    compiled = table_of(name, 6)
    assert compiled.kind.value_counts().to_dict() == counts
    prototype = getattr(gemsim.games, name.title())
    assert set(table_of(prototype, 1).index) <= set(compiled.index)


def test_pavilion_has_its_board_shaded_by_space():
    study = study_of("pavilion", bots=["greedy", "random"], games=40)
    spaces = study.tables["board"].dropna(subset="estimate")
    ax = study.plot("board")
    assert len(ax.patches) == 42
    best, worst = (f"{100 * each:+.1f}".replace("-", "−") for each in spaces.estimate.iloc[[0, -1]])
    assert {best, worst} <= {text.get_text() for text in ax.texts}


def test_a_game_without_a_choice_says_so():
    with pytest.raises(gemsim.GemsimError, match="ever chose between two components"):
        study_of(Dice, rules={"colours": 1}, games=10)
