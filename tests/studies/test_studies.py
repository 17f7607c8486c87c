"""Studies find planted effects, report no absent ones, and count what they say they count."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.text import Text

import gemsim
from gemsim import studies
from gemsim.analysis.samples import Key, sample
from gemsim.bots import Random
from gemsim.stats.estimates import Sums, Unit
from gemsim.studies import wild_figures
from gemsim.studies.luck import explained_by_deal
from gemsim.studies.sections import Section, agreement, levels
from gemsim.studies.study import sections_of
from gemsim.studies.wild_square import williams_square
from tests import pig
from tests.analysis.reading import shown_verdict
from tests.helpers import simulate

QUIET = {"n_jobs": 1, "progress": False}


def row(study, section, **wanted):
    (found,) = sections_of(study)[section].rows(**wanted)
    return found


@pytest.fixture(scope="module")
def worthless():
    rules = {"figurine_points": 0}
    return studies.figurines(values=[0, 10], players=2, rules=rules, games=400, **QUIET)


@pytest.fixture(scope="module")
def red_at_60():
    return studies.wild_rounds(
        bots=["heuristic", "greedy"], rules={"star_bonus": {"red": 60}}, games=120, **QUIET
    )


@pytest.fixture(scope="module")
def spider():
    return studies.spider_scoring(games=120, **QUIET)


@pytest.fixture(scope="module")
def same_starter():
    rules = {"next_starter": "same"}
    return studies.seat_advantage("gems", players=[2, 5], rules=rules, games=800, **QUIET)


@pytest.fixture(scope="module")
def luck():
    return studies.luck_and_skill("gems", budgets=[4, 8], games=60, **QUIET)


@pytest.mark.parametrize("name", ["worthless", "red_at_60", "spider", "same_starter", "luck"])
@pytest.mark.exhaustive
def test_a_study_has_findings_tables_and_a_chart_for_each_section(request, name):
    study = request.getfixturevalue(name)
    assert set(study.table.section) <= study.tables.keys() == study.findings.keys()
    assert all(
        finding.endswith(".") and "nan" not in finding for finding in study.findings.values()
    )
    assert study._repr_html_().count("data:image/png") == study.table.section.nunique()
    assert (
        (study.table.low <= study.table.estimate) & (study.table.estimate <= study.table.high)
    ).all()
    second_opinion = "greedy" if name == "red_at_60" else "expert"
    assert second_opinion in study.summary
    assert "second opinion" not in repr(study)
    for section in sections_of(study).values():
        for found in section.rows(percent=True) if section.is_change else ():
            assert shown_verdict(section.text(found)) == found.verdict


def test_worthless_figurines_go_with_winning_yet_decide_nothing(worthless):
    assert row(worthless, "owners", figurine_points=0).verdict == "differs"
    assert row(worthless, "owners", figurine_points=0).low > 0
    assert row(worthless, "rescored", how="at all", figurine_points=0).estimate == 0
    assert row(worthless, "ignoring", figurine_points=0).verdict != "differs"
    assert row(worthless, "ignoring", figurine_points=10).high < 0
    assert "0.0% of games would have other winners" in worthless.finding
    assert "nothing to go for" in worthless.finding


def test_the_figurine_study_agrees_with_rescore_and_with_the_tables(worthless):
    run = worthless.runs["in force", "heuristic", 2]
    changed = gemsim.rescore(run, {"figurine_points": 10}, progress=False).winners_changed
    ours = [row(worthless, "rescored", how=how, figurine_points=10).estimate for how in changed.of]
    assert ours == pytest.approx(changed.estimate.tolist())

    won = run.events[run.events.source == "figurine"]
    assert row(worthless, "when", figurine=1).estimate == pytest.approx(
        won.groupby("game_id")["round"].min().mean()
    )
    assert row(worthless, "seats", seat="0").estimate == pytest.approx((won.seat == 0).mean() - 0.5)
    turns = run.moves.groupby((run.moves.kind == "take").cumsum()).agg(
        {"chain": "max", "points": "sum"}
    )
    turns = turns[turns.chain > 0]
    assert row(worthless, "chains", figure="share of turns", matches=2).estimate == pytest.approx(
        (turns.chain == 2).mean()
    )
    assert row(worthless, "chains", figure="share of points", matches=2).estimate == pytest.approx(
        turns.points[turns.chain == 2].sum() / turns.points.sum()
    )


def test_the_value_in_force_is_among_those_tried():
    study = studies.figurines(
        players=2, rules={"figurine_points": 3}, quick=True, games=10, **QUIET
    )
    assert row(study, "rescored", how="at all", figurine_points=3).estimate == 0


def test_a_williams_square_balances_places_and_neighbours():
    orders = williams_square("abcdef")
    assert all(sorted(column) == list("abcdef") for column in zip(*orders, strict=True))
    assert len({pair for order in orders for pair in pairwise(order)}) == 30


def test_a_star_worth_60_is_found_and_vanishes_under_equal_bonuses(red_at_60):
    assert row(red_at_60, "colours", bonuses="present bonuses", colour="red").low > 0.3
    assert abs(row(red_at_60, "colours", bonuses="equal bonuses", colour="red").estimate) < 0.05
    assert "for red" in red_at_60.findings["stars"]
    assert "for red" in red_at_60.finding
    assert "unlike in the rules" not in red_at_60.finding
    assert "But greedy finishes only" in red_at_60.finding


def test_the_first_round_owes_its_edge_to_a_plan_and_a_bot_that_aims_gets_the_centre(red_at_60):
    told, untold = (
        row(red_at_60, "untold", bot=bot, round=1) for bot in ("heuristic", "untold heuristic")
    )
    assert untold.high < told.low
    assert "comes from planning for the wild order" in red_at_60.finding
    aiming, usual = (row(red_at_60, "centre", playing=how) for how in ("aiming for it", "as usual"))
    assert aiming.low > usual.high
    assert "does not pay" in red_at_60.findings["centre_pays"]


def test_wilds_that_change_nothing_are_not_said_to_matter():
    rules = {"wild_order": [None, None]}
    study = studies.wild_rounds(rules=rules, bots=["random", "greedy"], games=20, **QUIET)
    assert "differs" not in set(study.tables["no_wilds"].verdict)
    assert "unlike in the rules in force" in gemsim.report(study).findings.finding[0]
    assert study.findings["no_wilds"] == "Without wilds, the rules are the same as now."
    with pytest.raises(gemsim.GemsimError, match="No round has a wild"):
        study.plot("flow")


def test_the_flow_of_wilds_and_the_boards_are_those_of_the_replayed_games():
    order = ["red", "blue", "red", None, "green", "red"]
    run = simulate("pavilion", games=10, preset="published", rules={"wild_order": order})
    flow = {
        k: s.value * 20 for k, s in sample(run, lambda p: wild_figures.wild_flow(p, order)).items()
    }
    held, full, windows = Counter(), Counter(), 0
    for game in map(run.replay, range(10)):
        for player in game.view().players:
            full.update(star for star, spaces in player.stars.items() if all(spaces))
            windows += sum(
                all(spaces[4:]) for star, spaces in player.stars.items() if star != "centre"
            )
        while game.history:
            round_, hands = game.round, [player.hand for player in game.view().players]
            game.undo()
            if game.round < round_:
                held[round_] += sum(hand.count(order[round_ - 1]) for hand in hands)
    for number, wild in ((2, "blue"), (3, "red"), (6, "red")):
        at = {key.metric: value for key, value in flow.items() if key.of == str(number)}
        gained = at["carried in"] + at["drafted"] + at["picked as a bonus"]
        lost = at["spent as wilds"] + at["placed as their colour"] + at["discarded"]
        assert (at["carried in"], at["carried over"]) == pytest.approx(
            (held[number], gained - lost)
        )
        assert Key("drafted", wild, str(number)) in flow
    boards = sample(run, wild_figures.boards)
    assert boards[Key("windows", "", "")].value * 20 == pytest.approx(windows)
    assert {star: round(boards[Key("finished", "star", star)].value * 20) for star in full} == full


def test_no_interval_of_a_rate_leaves_what_is_possible(luck):
    assert luck.tables["ladder"].high.max() <= 0.5
    assert luck.tables["deal"].high.max() <= 1


def test_the_cost_of_moves_is_named_where_there_is_one():
    study = studies.spider_scoring(
        preset="classic", rules={"suits": 1}, bots="greedy", games=20, **QUIET
    )
    assert "from moves" in study.findings["sources"]
    assert "turned cards" not in study.findings["sources"]


def test_spiders_costs_and_endings_follow_from_its_runs(spider):
    assert row(spider, "win_costs", rule="gaps for any card").low > 0
    assert row(spider, "run_costs", rule="4 suits").high < 0
    assert spider.tables["endings"].estimate.sum() == pytest.approx(1)
    runs = spider.runs["in force", "heuristic"].seats.points_run / 50
    assert row(spider, "runs", runs=0).estimate == pytest.approx((runs == 0).mean())


def test_a_score_of_runs_alone_never_misranks_and_one_that_fines_them_always_does():
    for points, share in ((50, 0), (-50, 1)):
        rules = {"reveal_points": 0, "run_points": points, "suits": 1}
        study = studies.spider_scoring(bots=["greedy", "random"], rules=rules, games=200, **QUIET)
        assert row(study, "ranking", bot="greedy").estimate == share


def test_a_gap_that_never_varies_is_shown_without_an_interval(same_starter):
    labels = [text.get_text() for text in same_starter.plot("turns").figure.findobj(Text)]
    assert "+0.6 (every time)  differs" in labels
    varying = [text.get_text() for text in same_starter.plot("seats").figure.findobj(Text)]
    assert not any("every time" in label for label in varying)


def test_a_seat_that_always_starts_is_found_and_unequal_turns_are_pointed_out(same_starter):
    assert row(same_starter, "seats", players=2, seat="0").low > 0.1
    said = same_starter.findings["turns"]
    assert "With five players, Players 1 and 2 get one more pick in a game than" in said
    assert re.search(r"Player 1 starts \d+ more rounds in a game than .* There is also a gap", said)
    assert said in same_starter.finding
    assert row(
        same_starter, "turns", players=5, figure="'take' moves", seat="0"
    ).estimate == pytest.approx(0.6)


@pytest.mark.exhaustive
def test_pigs_exact_advantage_is_found_and_bots_that_disagree_are_said_to():
    study = studies.seat_advantage(
        "pig", players=2, bots=[pig.HoldAt20(), "greedy"], games=20_000, **QUIET
    )
    first = row(study, "seats", seat="0")
    assert 0 < first.low < 0.0347 < first.high
    lopsided = studies.seat_advantage(
        "gems",
        players=2,
        bots=["greedy", "random"],
        rules={"next_starter": "same"},
        games=1500,
        **QUIET,
    )
    assert "The bots disagree" in lopsided.finding


@pytest.mark.parametrize(
    ("other", "words"),
    [(10.1, "not clearly different"), (11.5, "broadly agree"), (-10, "disagree")],
)
def test_agreement_between_bots_follows_their_figures(other, words):
    noise, ones = np.tile([-1.0, 1.0], 50), np.ones(100)
    figures = {
        (bot,): Sums(mean + noise, ones, 100, 2, Unit.AMOUNT)
        for bot, mean in (("a", 10), ("b", other))
    }
    assert words in agreement(Section("", "", ("bot",), levels(("bot",), figures, 0.95)), "a", "it")


def test_the_deal_explains_all_for_a_bot_that_never_varies_and_nothing_of_a_coin():
    assert explained_by_deal(
        simulate("pig", pig.HoldAt20(), games=400, repeats=4)
    ).value == pytest.approx(1)
    rules = {
        "cards": ["red/blue", "blue/red"] * 20
    }  # Whatever the deal, both seats face much the same.
    run = simulate("gems", Random(), games=8000, repeats=4, rules=rules, log_moves=False)
    by_deal = run.seats.query("seat == 0").win_share.to_numpy().reshape(-1, 4)
    naive = by_deal.mean(axis=1).var() / by_deal.var()
    correlation = np.corrcoef(by_deal.T)[np.triu_indices(4, 1)].mean()
    assert explained_by_deal(run).value == pytest.approx(correlation, abs=0.005)
    assert naive > correlation + 0.15


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: studies.seat_advantage("spider"), "only one seat"),
        (lambda: studies.figurines(players=[2, 7]), "not 7"),
        (lambda: studies.figurines(values=[1.5]), "whole number"),
        (lambda: studies.wild_rounds(bots=["heuristic", "gredy"]), "Did you mean 'greedy'"),
        (lambda: studies.spider_scoring(games=3), "games must be"),
        (lambda: studies.luck_and_skill("gems", budgets=[8, 8]), "twice"),
    ],
)
def test_bad_settings_are_refused_before_any_game(monkeypatch, call, message):
    monkeypatch.delattr("gemsim.studies.plan.run_jobs")
    with pytest.raises(gemsim.GemsimError, match=message):
        call()


@pytest.mark.parametrize("bots", ["greedy", gemsim.bots.Greedy(), ["greedy", "greedy"]])
def test_a_bot_is_never_checked_against_itself(bots):
    study = gemsim.studies.seat_advantage("gems", players=2, bots=bots, games=20, progress=False)
    assert set(study.tables["strengths"].bot) == {"greedy", "heuristic"}
