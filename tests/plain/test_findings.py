"""Teams, co-operation and named winners get findings that are true of them."""

import pytest

import gemsim
from gemsim.games.gems.plain import Gems
from tests.helpers import assert_same_tables, figure, simulate
from tests.plain.examples import Levee, Picnic, ShutTheBox, Whist


class Golf(gemsim.Prototype):
    """The lower score wins."""

    player_counts = 2

    def moves(self, seat):
        return [1, 2, 3]

    def play(self, seat, move):
        self.award(seat, move)
        self.end_turn()
        if seat == 1:
            self.finish([at for at in self.seats if self.scores[at] == min(self.scores)])


class Generous(Gems):
    def award(self, seat, points, source="play", detail=None):
        super().award(seat, points * 2 if source == "figurine" else points, source, detail)


def test_partners_do_not_tie_with_each_other():
    run = simulate(Whist, "random", games=100)
    teams = run.seats.pivot(index="game_id", columns="seat", values="score")
    gaps = (teams[0] + teams[2] - teams[1] - teams[3]).abs()
    measured = gemsim.measure(run)
    assert figure(measured, "tie_rate").estimate == pytest.approx((gaps == 0).mean())
    assert figure(measured, "margin").estimate == pytest.approx(gaps.mean())


def test_a_tournament_gives_each_bot_a_team():
    result = gemsim.tournament(Whist, ["random", "greedy"], games=40, progress=False, n_jobs=1)
    (run,) = result.runs.values()
    bots = run.seats.pivot(index="game_id", columns="seat", values="bot").astype(str)
    assert (bots[0] == bots[2]).all()
    assert (bots[0] != bots[1]).all()


def test_players_who_co_operate_have_no_seat_edge_and_no_ties():
    run = simulate(Levee, "random", games=200)
    measured = gemsim.measure(run)
    assert measured.finding.startswith("The players win together in")
    assert figure(measured, "outcome_rate.lost").estimate == (run.games.outcome == "lost").mean()
    assert not {"tie_rate", "margin", "comeback"} & set(measured.table.metric)
    assert list(gemsim.report(run).findings.question) == ["Can it be won?"]
    with pytest.raises(gemsim.GemsimError, match="win or lose together"):
        gemsim.tournament(Levee, ["random", "greedy"], games=40, progress=False, n_jobs=1)


def test_a_solitaires_outcomes_add_up():
    table = gemsim.measure(simulate(ShutTheBox, "random", games=100), metrics="outcome_rate").table
    assert table.estimate.sum() == pytest.approx(1)


def test_a_tournament_ranks_by_the_named_winners_and_not_by_score():
    def lowest(view, rng):
        return view.legal_moves()[0]

    result = gemsim.tournament(Golf, [lowest, "random"], games=200, progress=False, n_jobs=1)
    assert result.dominant == "lowest"


def test_a_house_rule_is_compared_with_its_parent_deal_by_deal():
    parent, child = (simulate(game, "random", games=60) for game in (Gems, Generous))
    change = gemsim.compare(parent, child, metrics="score.game")
    assert change.paired
    assert change.table.estimate[0] == pytest.approx(parent.seats.points_figurine.mean())
    with pytest.raises(gemsim.GemsimError, match="different games"):
        gemsim.compare(parent, simulate(Picnic, "random", games=60))


@pytest.mark.exhaustive
def test_a_comparison_with_the_compiled_game_says_that_the_bots_differ():
    runs = (simulate(game, "greedy", games=20) for game in ("gems", Generous))
    assert "may come from the bots" in gemsim.compare(*runs).summary


def test_a_sweep_of_one_cell_changes_the_score_by_what_that_card_gave():
    settings = {"bots": "random", "games": 40, "progress": False, "n_jobs": 1}
    result = gemsim.sweep(Picnic, {"cards.Truffle.points": [9]}, metrics="score.game", **settings)
    truffles = (simulate(Picnic, "random", games=40).events.detail == "Truffle").sum()
    assert truffles > 0
    assert result.table.difference.max() == pytest.approx((9 - 7) * truffles / 80)


def test_a_run_that_grows_has_the_games_of_one_played_at_once(tmp_path):
    simulate(Picnic, "random", games=20, out=tmp_path / "run")
    grown = simulate(Picnic, "random", games=40, out=tmp_path / "run")
    assert_same_tables(grown, simulate(Picnic, "random", games=40))


def test_rivals_who_always_draw_do_not_co_operate():
    def lowest(view, rng):
        return view.legal_moves()[0]

    measured = gemsim.measure(simulate(Golf, lowest, games=20))
    assert figure(measured, "tie_rate").estimate == 1
    assert "together" not in measured.finding


def test_the_chart_of_a_co_operative_run_shows_how_its_games_end():
    chart = gemsim.measure(simulate(Levee, "random", games=40)).plot()
    assert {"won", "lost"} <= {label.get_text() for label in chart.get_yticklabels()}


def test_nobody_starts_a_round_of_simultaneous_moves():
    settings = {"bots": "greedy", "players": 2, "games": 60, "progress": False, "n_jobs": 1}
    study = gemsim.studies.seat_advantage(Picnic, check_bot=False, **settings)
    assert (study.tables["turns"].estimate == 0).all()
    assert set(study.tables["strengths"].bot) == {"greedy", "learner"}


def test_a_finished_game_names_a_winner_whom_the_scores_do_not_show():
    game = gemsim.new_game(Golf)
    game.play("1")
    game.play("3")
    assert "won by Player 1, scores 1, 3" in str(game)


@pytest.mark.exhaustive
def test_a_report_calls_no_strategy_dominant_for_beating_random_play():
    report = gemsim.report(Golf, games=100, progress=False, n_jobs=1)
    assert "Does a seat have an edge?" in list(report.findings.question)
    assert "Does one way of playing beat all others?" not in list(report.findings.question)


def test_a_report_on_a_built_in_prototype_says_which_rules_were_changed(tmp_path):
    run = simulate(Gems, "random", games=20, rules={"figurine_points": 3})
    gemsim.report(run, tmp_path / "gems.html")
    assert "“Figurine points” from 5 to 3" in (tmp_path / "gems.html").read_text(encoding="utf-8")
