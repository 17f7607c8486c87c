"""`recommend` among more combinations than can be played, and the goal of equal figures."""

import numpy as np
import pytest

import gemsim
from gemsim import kit
from gemsim.stats.estimates import Sums, Unit, against_mean
from tests.helpers import simulate

PRIZES = ["ash", "elm", "oak", "yew"]
WEIGHTS = {f"weight.{name}": range(1, 21) for name in PRIZES}
EQUAL = {"event_rate.prize except blank": "equal within 25%"}


class Raffle(gemsim.Prototype):
    """One move draws 40 tickets, each as likely as its weight, and one blank."""

    player_counts = 1
    weight = kit.option({"ash": 14, "elm": 9, "oak": 4, "yew": 6}, "Tickets.", low=0, high=20)
    fee = kit.option(3, "Points for the blank.", low=1, high=5000)

    def moves(self, seat):
        return ["draw"]

    def play(self, seat, move):
        if any(self.weight.values()):
            for name in self.rng.choices(list(self.weight), list(self.weight.values()), k=40):
                self.award(seat, 1, "prize", name)
        self.award(seat, self.fee, "prize", "blank")
        self.finish()


def recommend(options, goals, game=Raffle, **settings):
    usual = {"bots": "random", "check_with": None, "games": 60, "n_jobs": 1, "progress": False}
    return gemsim.recommend(game, options, goals, **usual | settings)


@pytest.fixture(scope="module")
def found():
    return recommend(WEIGHTS | {"fee": range(1, 10)}, EQUAL, generations=12)


def test_a_search_finds_values_that_truly_meet_the_goal(found):
    weights = np.array([found.rules[name] for name in WEIGHTS])
    assert np.abs(weights / weights.mean() - 1).max() < 0.25
    assert found.table.of.tolist() == [f"prize.{name}" for name in PRIZES]
    assert found.table.goal_low.tolist() == pytest.approx([7.5] * 4)
    assert "of 1,440,000 combinations, so it may have missed" in found.summary
    assert "data:image/png" in found._repr_html_()


def test_a_search_leaves_alone_an_option_that_does_not_matter(found):
    assert found.rules["fee"] == 3


def test_a_search_is_confirmed_on_deals_that_it_never_played():
    deals = []

    def total(t):
        deals.append(frozenset(t.games.deal_seed))
        return t.seats.set_index("game_id").score

    result = recommend({"fee": range(1, 200)}, {total: (50, 70)}, generations=4, games=20)
    fresh = frozenset(result.run.games.deal_seed)
    first = next(at for at, seeds in enumerate(deals) if seeds & fresh)
    assert first > 20
    assert all(seeds <= fresh for seeds in deals[first:])
    assert 10 <= result.rules["fee"] <= 30


def test_present_rules_that_meet_the_goal_are_not_searched_from():
    result = recommend(WEIGHTS, EQUAL, rules={"weight": dict.fromkeys(PRIZES, 7)}, games=200)
    assert result.rules == dict.fromkeys(WEIGHTS, 7)
    assert len(result.candidates) == 1


def test_a_search_that_cannot_meet_the_goal_ships_nothing_and_repeats_from_its_seed():
    first, second = (
        recommend({"fee": iter(range(1, 6))}, {"score.game": (90, 99)}, generations=3, games=10)
        for _ in range(2)
    )
    assert (first.rules, first.nearest) == (None, {"fee": 5})
    assert first.summary == second.summary


def test_a_search_passes_over_values_that_do_not_go_together():
    options = {"start_score": range(1, 6), "score_floor": range(1, 6)}
    settings = {"game": "pavilion", "generations": 3, "games": 10, "max_games": 10}
    result = recommend(options, {"score.game": (900, 990)}, **settings, rules={"score_floor": 1})
    assert (result.candidates.start_score >= result.candidates.score_floor).all()


def test_things_that_never_happen_are_not_equally_common():
    result = recommend([{"weight": dict.fromkeys(PRIZES, 0)}], EQUAL)
    assert result.rules is None
    assert result.nearest == {}


def test_a_figure_against_its_groups_mean_is_covered_although_that_mean_is_uncertain():
    rng, held, ones = np.random.default_rng(0), 0, np.ones(200)
    for _ in range(1000):
        steady, wild = rng.normal(10, 0.5, 200), rng.normal(30, 15, 200)
        group = [Sums(values, ones, 200, 1.0, Unit.AMOUNT) for values in (steady, wild)]
        interval, mean = against_mean(group[0], group, 0.95), (steady.mean() + wild.mean()) / 2
        held += interval.low / mean <= 0.5 <= interval.high / mean
    assert 930 <= held <= 970


def test_the_answer_is_rules_that_simulate_takes(found):
    assert (
        simulate(Raffle, "random", rules=found.rules).settings["rules"]
        == (found.run.settings["rules"])
    )


@pytest.mark.parametrize(
    ("options", "goals", "settings", "message"),
    [
        (WEIGHTS | {"fees": [1]}, EQUAL, {}, "Did you mean 'fee'"),
        (WEIGHTS | {"fee": [0, 1]}, EQUAL, {}, "fee must be"),
        ({"fee": range(1, 5000)}, EQUAL, {}, "Take larger steps"),
        (WEIGHTS, EQUAL, {"generations": 0}, "generations must be"),
        ([{"fee": 1}], EQUAL, {"generations": 5}, "takes no generations"),
        (WEIGHTS, {"event_rate.prize": "equal"}, {}, "such as 'equal within 20%'"),
        (WEIGHTS, {"event_rate.prize except blanc": (1, 2)}, {}, "no figure for .*blanc"),
        (WEIGHTS, {"event_rate.prize.oak": "equal within 9%"}, {}, "several figures"),
        (WEIGHTS, {"score": "equal within 9%"}, {}, "of one kind"),
        (WEIGHTS, {"score.seat except 0": (1, 2)}, {}, "leaves out every one"),
    ],
)
def test_a_bad_search_or_goal_is_refused(options, goals, settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        recommend(options, goals, **settings)
