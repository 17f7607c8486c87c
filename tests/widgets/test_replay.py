import itertools
import re

import pytest

import gemsim
from gemsim.analysis.notable import notable
from gemsim.runs.run import parts_of
from gemsim.widgets import replay
from tests.helpers import simulate
from tests.widgets.hands import text_of


@pytest.fixture(scope="module")
def run():
    return simulate("gems", ["heuristic", "blocker", "greedy"], games=600, seed=4)


def test_each_pick_finds_the_game_that_pandas_finds(run):
    scores = run.seats.pivot(index="game_id", columns="seat", values="score")
    margin = scores.apply(lambda row: -row.nlargest(2).diff().iloc[1], axis=1)
    standings = run.events.pivot_table("points", ["game_id", "round"], "seat", "sum", 0)
    standings = standings.groupby("game_id").cumsum()
    behind = {
        game: (rows.max(axis=1) - rows[scores.loc[game].idxmax()]).max()
        for game, rows in standings.groupby("game_id")
        if margin[game]
    }
    widget = replay(run)
    controls = widget.controls
    assert len(parts_of(run)) > 1
    controls["pick"].value = "closest"
    assert margin[widget.game_id] == margin.min()
    controls["pick"].value = "comeback"
    assert widget.game_id == max(behind, key=behind.get)
    assert f"was {behind[widget.game_id]} points behind" in text_of(widget)
    controls["pick"].value = "chain"
    assert widget.game_id == run.moves.game_id[run.moves.chain.idxmax()]
    controls["pick"].value = "highest"
    assert widget.game_id == scores.max(axis=1).idxmax() == controls["number"].value
    controls["number"].value = 599
    assert (widget.game_id, controls["pick"].value) == (599, "number")


@pytest.mark.parametrize("name", ["pavilion", "spider"])
def test_elsewhere_a_chain_is_a_streak_of_scoring_moves(name):
    run = simulate(name, "greedy")
    streaks = {
        key: max(len([*same]) * scores for scores, same in itertools.groupby(points > 0))
        for key, points in run.moves.groupby(["game_id", "seat"]).points
    }
    found = notable(run, "chain")
    assert found.game_id == max(streaks, key=streaks.get)[0]
    assert f"with {max(streaks.values())} of" in found.reason


def test_scrubbing_moves_the_board_and_the_charts_marker(run):
    widget, history = replay(run, 17), run.replay(17).history
    places = []
    for control, moves in (("move", 30), ("forward", 31), ("back", 30), ("move", len(history))):
        if control == "move":
            widget.controls["move"].value = moves
        else:
            widget.controls[control].click()
        assert widget.game.history == history[:moves]
        assert str(history[moves - 1]) in widget._surface.svg
        places.append(float(re.search(r"gemsim-now' d='M([\d.]+)", text_of(widget))[1]))
    assert places[0] == places[2] < places[1] < places[3]
    assert widget.controls["take over"].disabled
    widget.controls["move"].value, widget.controls["reveal"].value = 0, True
    assert "next card first" in widget._surface.svg


def test_taking_over_seats_a_person_among_that_games_bots(run):
    widget = replay(run, 17)
    widget.controls["move"].value = 20
    widget.controls["take over"].click()
    table, bots = widget.table, run.seats.query("game_id == 17").bot.tolist()
    bots[widget.game.to_move] = "human"
    assert table in widget.children
    assert [table.controls[f"seat {at}"].value for at in range(3)] == bots
    table.controls["play"].click()
    widget.controls["return"].click()
    assert table.wait().history[:20] == widget.game.history
    assert (table.game.ply > 20, widget.game.ply, table in widget.children) == (True, 20, False)
    widget.controls["take over"].click()
    assert (widget.table, table.controls["autoplay"].value) == (table, True)


def test_a_loaded_run_names_the_bot_that_stands_in(tmp_path):
    simulate("gems", lambda view, rng: view.legal_moves()[0], games=2, out=tmp_path)
    widget = replay(gemsim.load(tmp_path))
    widget.controls["take over"].click()
    assert "heuristic stands in for lambda" in text_of(widget)


def test_what_cannot_be_shown_is_explained(run):
    widget = replay(run, 5)
    widget.controls["number"].value = 600
    assert (widget.game_id, "from 0 to 599" in text_of(widget)) == (5, True)
    unlogged = simulate("spider", "greedy", log_moves=False)
    assert [value for _, value in replay(unlogged).controls["pick"].options] == [
        "number",
        "closest",
        "highest",
    ]
    with pytest.raises(gemsim.GemsimError, match="needs the move log"):
        replay(unlogged, "chain")
    with pytest.raises(gemsim.GemsimError, match="Did you mean 'comeback'"):
        replay(run, "come back")


def test_a_comeback_names_its_winner_and_opens_at_the_largest_gap(run):
    widget = replay(run, "comeback")
    seats = run.seats[run.seats.game_id == widget.game_id].set_index("seat")
    events = run.events[run.events.game_id == widget.game_id]
    scores = events.pivot_table("points", "ply", "seat", "sum", 0).cumsum()
    winner = seats.score.idxmax()
    gaps = scores.max(axis=1) - scores[winner]
    assert widget.game.ply == widget.controls["move"].value == gaps.idxmax() + 1
    assert widget.controls["player"].value == widget.game.ply
    assert max(widget.game.scores) - widget.game.scores[winner] == gaps.max()
    assert f"Player {winner + 1} · {seats.bot[winner]} won." in text_of(widget)
    assert f"at {gaps.max()} points" in text_of(widget)
    widget.controls["pick"].value = "highest"
    assert widget.game.ply == 0
