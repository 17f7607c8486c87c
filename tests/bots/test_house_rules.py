"""The default bot of a subclass of a built-in game follows the changed rule."""

import pytest

import gemsim
from gemsim.bots import Learner
from gemsim.bots.learning.survey import house_rule
from gemsim.core.registry import ruleset_of
from gemsim.games import Gems, Pavilion, Spider
from gemsim.kit import option
from tests.bots import yardsticks
from tests.helpers import simulate

pytestmark = pytest.mark.slow
BOT = Learner(games=2)


class LowestWins(Gems):
    def finish(self):
        super().finish([seat for seat in self.seats if self.scores[seat] == min(self.scores)])


class Tribute(Gems):
    def collect(self, seat, first, top):
        super().collect(seat, first, top)
        self.award(1 - seat, 15, "tribute")


class Taxed(Gems):
    tax = option(20, low=0, high=20)

    def finish(self):
        for seat in self.seats:
            self.award(seat, -self.tax * len(self.areas[seat].figurines), "tax")
        super().finish()


class LongRow(Gems):
    def finish(self):
        for seat in self.seats:
            self.award(seat, len(self.areas[seat].row), "row")
        super().finish()


class Impatient(Gems):
    def finish(self):
        assert not self.deck
        super().finish()


class CentreBonus(Pavilion):
    def score_end(self, seat):
        super().score_end(seat)
        self.award(seat, 8 * sum(map(bool, self.areas[seat].stars["centre"])), "centre")


class Lenient(Spider):
    def accepts(self, column, card):
        return super().accepts(column, card) or (not column.up and card[0] == "Q")


class FreeCell(Spider):
    def setup(self):
        super().setup()
        self.cell = []

    def moves(self, seat):
        columns = list(enumerate(self.columns))
        own = [("park", at) for at, column in columns if column.up]
        if self.cell:
            own = [("unpark", at) for at, column in columns if self.accepts(column, self.cell[0])]
        return [*super().moves(seat), *own]

    def play(self, seat, move):
        match move:
            case ("park", at):
                self.cell.append(self.columns[at].up.pop())
            case ("unpark", at):
                self.columns[at].up.append(self.cell.pop())
        super().play(seat, move)


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", [LowestWins, Tribute, Taxed], ids=lambda game: game.__name__)
def test_it_avoids_matches_that_lose_the_game(game):
    assert simulate(game, BOT, games=4).seats.points_cards.mean() < 6  # It is usually 17.


@pytest.mark.parametrize("game", [LongRow, Impatient], ids=lambda game: game.__name__)
def test_an_end_bonus_that_cannot_be_known_early_is_not_counted_early(game):
    assert not house_rule(ruleset_of(game), 2)["counts_ending"]


def test_a_subclass_that_changes_nothing_is_skimmed():
    found = house_rule(ruleset_of(yardsticks.Subclass), 2)
    assert found == {"skims": True, "rescores": False, "counts_ending": False}


@pytest.mark.exhaustive
def test_it_leaves_the_heuristics_plan_for_an_end_bonus():
    assert simulate(CentreBonus, BOT, games=2).seats.points_centre.mean() > 36  # Or about 22.


@pytest.mark.exhaustive
def test_it_does_not_make_a_new_move_back_and_forth():
    assert simulate(Lenient, BOT, games=6).games.moves.max() < 200


@pytest.mark.exhaustive
def test_it_empties_a_free_cell_again():
    run = simulate(FreeCell, BOT, games=2)
    assert (run.moves.kind == "unpark").sum() > 4
    assert run.games.moves.max() < 400


@pytest.mark.exhaustive
def test_a_study_says_that_the_bot_does_not_plan_for_the_rule(monkeypatch):
    monkeypatch.setattr(gemsim.studies.matches, "MOST_SEARCH_SECONDS", 0)
    study = gemsim.studies.bot_strength(yardsticks.Costly, bot=BOT, quick=True, progress=False)
    assert sum("plans of the usual game" in caution for caution in study.cautions) == 1


@pytest.mark.parametrize("game", [yardsticks.Subclass, yardsticks.Costly])
@pytest.mark.exhaustive
def test_any_result_says_so_where_the_rule_changes_the_points(game):
    cautions = gemsim.measure(simulate(game, BOT, games=20)).cautions
    is_said = any("plans of the usual game" in caution for caution in cautions)
    assert is_said == (game is yardsticks.Costly)
