"""The built-in metrics that are measured only by name."""

from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.analysis import metrics
from gemsim.core.registry import spec_of
from gemsim.kit import option
from gemsim.runs.execute import Execution, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import parts_of
from tests.helpers import figure, simulate

QUIET = {"bots": "random", "games": 200, "n_jobs": 1, "progress": False}


class Bounty(gemsim.Prototype):
    """Each player rolls once. A six or more ends the game, and a one scores nothing."""

    player_counts = 2
    sides = option(6, "The die's sides.", low=1, high=200)

    def moves(self, seat):
        return ["roll"] if seat == 0 else ["roll", "pass"]

    def play(self, seat, move):
        die = self.rng.randint(1, self.sides) if move == "roll" else 1
        if die > 1:
            self.award(seat, die, "die", die)
        if die >= 6:
            self.award(seat, 1, "prize")
            self.finish(reason="high roll")
        elif seat == 1:
            self.finish()
        self.end_turn()


def bounty(sides=6, games=200, **settings):
    return simulate(Bounty, "random", games=games, rules={"sides": sides}, **settings)


def rates(result):
    return result.table.set_index("of").estimate.to_dict()


@pytest.mark.parametrize("game", ["gems", "pavilion", "spider"])
def test_the_event_rate_is_the_events_a_player_and_game(game):
    run = simulate(game, "greedy", games=20)
    names = run.events.source.astype(str) + ("." + run.events.detail.astype("string")).fillna("")
    expected = (names.value_counts() / len(run.seats)).to_dict()
    assert rates(gemsim.measure(run, metrics="event_rate")) == pytest.approx(expected)


def test_events_are_selected_by_source_and_by_detail():
    run = bounty(sides=11)
    assert list(rates(gemsim.measure(run, metrics="event_rate.die"))) == [
        f"die.{side}" for side in range(2, 12)
    ]
    assert list(rates(gemsim.measure(run, metrics="event_rate.die.2"))) == ["die.2"]
    assert list(rates(gemsim.measure(run, metrics="event_rate.prize"))) == ["prize"]


def test_an_event_that_most_parts_lack_counts_as_0_in_them():
    whole, split = bounty(sides=100), in_parts(sides=100)
    chosen = {"metrics": ["event_rate", "ending_rate", "forced_rate", "scoreless_rate"]}
    assert_frame_equal(gemsim.measure(split, **chosen).table, gemsim.measure(whole, **chosen).table)


def in_parts(sides=6):
    """The games of `bounty`, in several parts."""
    job = Job.of(Bounty, bots="random", games=200, rules={"sides": sides})
    execution = Execution.of(1, False)
    with execution.bar(job.games, "") as bar:
        run = run_job(replace(job, shortest_part=1e-9), execution, bar)
    assert len(parts_of(run)) > 2
    return run


def test_an_event_or_an_ending_that_one_run_lacks_is_0_there():
    few, usual = bounty(sides=5), bounty()
    for name in ("event_rate.die.6", "event_rate.prize", "ending_rate.high roll"):
        gained = figure(gemsim.compare(few, usual, metrics=name), name)
        lost = figure(gemsim.compare(usual, few, metrics=name), name)
        assert (gained.a, gained.verdict, lost.b, lost.verdict) == (0, "differs", 0, "differs")


def test_every_variant_of_a_sweep_has_the_events_of_all():
    table = gemsim.sweep(Bounty, {"sides": [1, 7]}, metrics="event_rate.die", **QUIET).table
    assert table.groupby("sides").size().to_dict() == {1: 6, 6: 6, 7: 6}
    assert (table.estimate[table.sides == 1] == 0).all()


def test_a_variant_in_which_an_event_never_happens_misses_its_goal():
    goals = {"event_rate.prize": (0.03, None)}
    result = gemsim.recommend(
        Bounty, {"sides": [5, 8]}, goals, rules={"sides": 5}, check_with=None, **QUIET
    )
    assert result.rules == {"sides": 8}


def test_a_star_that_nobody_finishes_is_0_and_a_misspelt_one_is_refused():
    run = simulate("pavilion", "random", games=20, rules={"wild_order": ["red"]})
    assert "star_bonus" not in set(run.events.source)
    (row,) = gemsim.measure(run, metrics="event_rate.star_bonus.red").table.itertuples()
    assert 0 == row.estimate == row.low < row.high
    stars = rates(gemsim.measure(run, metrics="event_rate.star_bonus"))
    assert stars == {f"star_bonus.{star}": 0 for star in run.settings["rules"]["star_bonus"]}
    with pytest.raises(gemsim.GemsimError, match=r"no figure for 'event_rate.star_bonus.rde'"):
        gemsim.measure(run, metrics="event_rate.star_bonus.rde")


def test_pavilion_declares_every_detail_that_its_bonuses_and_features_have():
    events = simulate("pavilion", "heuristic", games=30).events
    for source, declared in spec_of("pavilion").details_of.items():
        assert set() < set(events.detail[events.source == source]) <= set(declared), source


def test_the_finding_on_many_rows_names_the_highest_and_the_lowest():
    result = gemsim.measure(bounty(), metrics="event_rate.die")
    order = result.table.sort_values("estimate", kind="stable").of.str.removeprefix("die.")
    highest, lowest = result.finding.split("At the lowest")
    assert f"die ({order.iloc[-1]})" in highest
    assert f"die ({order.iloc[0]})" in lowest


def test_too_many_kinds_are_refused_and_a_report_lists_the_other_sources(monkeypatch):
    run = bounty(sides=200, games=400)
    report = gemsim.report(run)
    assert report.tables["events"].of.tolist() == ["prize"]
    monkeypatch.setattr(metrics, "MOST_KINDS", 50)
    with pytest.raises(gemsim.GemsimError, match=r"at most 50 .* such as 'event_rate.die."):
        gemsim.measure(run, metrics="event_rate")


def test_the_intervals_hold_the_chances_that_the_dice_give():
    names = ["event_rate.prize", "ending_rate", "scoreless_rate.seat", "forced_rate.seat"]
    result = gemsim.measure(bounty(games=3_000), metrics=names, level=0.999)
    high_roll = 1 / 6 + 5 / 6 * 1 / 12
    for name, chance in {
        "event_rate.prize": high_roll / 2,
        "ending_rate.high roll": high_roll,
        "ending_rate.finished": 1 - high_roll,
        "scoreless_rate.0": 1 / 6,
        "scoreless_rate.1": 1 / 6 + 5 / 6 * 7 / 12,
        "forced_rate.0": 1,
        "forced_rate.1": 0,
    }.items():
        row = figure(result, name)
        assert row.low <= chance <= row.high < row.low + 0.06, name


class OneSided(gemsim.games.Gems):
    def moves(self, seat):
        return [move for move in super().moves(seat) if "left" not in move]


@pytest.mark.parametrize("game", ["gems", gemsim.games.Gems, OneSided])
def test_a_turn_of_gems_has_no_choice_if_the_market_has_one_kind_of_card(game):
    run, lone, turns = simulate(game, "random", players=3, games=10), np.zeros(3), np.zeros(3)
    for game_id, moves in run.moves.groupby("game_id"):
        played = gemsim.new_game(game, players=3, seed=int(run.games.deal_seed[game_id]))
        for move in moves.itertuples():
            if move.kind == "take":
                turns[move.seat] += 1
                lone[move.seat] += len({str(m).split()[1] for m in played.legal_moves()}) == 1
            played.play(move.move)
    result = gemsim.measure(run, metrics="forced_rate")
    expected = [*lone / turns, lone.sum() / turns.sum()]
    assert result.table.estimate.tolist() == pytest.approx(expected)


def test_the_points_of_the_set_up_do_not_count_as_scoring():
    run = simulate("gems", "random", players=6, games=50)
    share = figure(gemsim.measure(run, metrics="scoreless_rate"), "scoreless_rate.game").estimate
    assert 0 < share == pytest.approx((run.seats.score == run.seats.points_start).mean())


def test_they_are_measured_only_by_name_and_a_report_names_them():
    run, named = bounty(), {"event_rate", "ending_rate", "forced_rate", "scoreless_rate"}
    for result in (gemsim.measure(run), gemsim.compare(run, run)):
        assert not named & set(result.table.metric)
    tables = gemsim.report(run).tables
    assert {m for name in ("players", "endings", "events") for m in tables[name].metric} == named


def test_without_a_move_log_endings_and_scoreless_players_are_still_counted():
    names = ["ending_rate", "scoreless_rate"]
    logged, unlogged = bounty(), bounty(log_moves=False)
    assert_frame_equal(*(gemsim.measure(run, metrics=names).table for run in (logged, unlogged)))
    for name in ("event_rate", "forced_rate"):
        with pytest.raises(gemsim.GemsimError, match="needs the move log"):
            gemsim.measure(unlogged, metrics=name)
