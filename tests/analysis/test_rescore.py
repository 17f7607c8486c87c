import pytest

import gemsim
from gemsim.runs import job
from tests.helpers import assert_same_tables, figure, simulate


def rescore(run, rules, **settings):
    return gemsim.rescore(run, rules, progress=False, **settings)


@pytest.mark.parametrize(
    ("game", "before", "after"),
    [
        ("gems", {"card_points": 0}, {"card_points": 2, "figurine_points.red": -3}),
        (
            "spider",
            {"reveal_points": 0},
            {"reveal_points": 7, "move_points": -1, "start_points": 9},
        ),
        ("pavilion", {}, {"discard_penalty": 6, "score_floor": -4, "window": 9, "start_score": 0}),
    ],
)
def test_it_equals_playing_again_with_bots_that_ignore_points(game, before, after, monkeypatch):
    monkeypatch.setattr(job, "MOVES_PER_PART", 3000)
    result = rescore(simulate(game, "random", games=150, rules=before), after)
    assert_same_tables(result.run, simulate(game, "random", games=150, rules=before | after))
    assert result.run.replay(3).is_over


def test_the_floor_is_applied_move_by_move_where_scaling_the_points_would_be_wrong():
    run = simulate("pavilion", "greedy")
    seats = rescore(run, {"first_player_penalty": 5}).run.seats
    assert (seats.points_first_player != 5 * run.seats.points_first_player).any()
    assert (seats.score >= 1).all()


def test_the_moves_stay_and_the_winners_that_change_are_counted():
    run = simulate("gems", "greedy", players=4, games=400)
    result = rescore(run, {"figurine_points": 0})
    assert result.run.moves.move.equals(run.moves.move)
    old, new = (
        r.seats[r.seats.win_share > 0].groupby("game_id").seat.agg(set) for r in (run, result.run)
    )
    expected = [(old != new).mean(), sum(map(set.isdisjoint, old, new)) / 400]
    assert result.winners_changed.estimate.tolist() == pytest.approx(expected)
    assert figure(result, "points_share.figurine").b == 0
    assert "bots chose those moves for the old values" in result.summary


def test_what_cannot_be_rescored_says_why():
    for run, rules, message in [
        (simulate("gems", "random"), {"copies": 3}, "changes how the game is played"),
        (simulate("pavilion", "random", preset="published"), {"window": 1}, "changes how the game"),
        (simulate("gems", "random", log_moves=False), {"card_points": 2}, "log_moves=False"),
        (simulate("gems", "random"), {"card_point": 2}, "Did you mean"),
    ]:
        with pytest.raises(gemsim.GemsimError, match=message):
            rescore(run, rules)
