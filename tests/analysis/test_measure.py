import json
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import gemsim
from gemsim.analysis import samples
from gemsim.runs import job
from gemsim.runs.run import parts_of
from gemsim.runs.store.checksums import MARK
from gemsim.runs.store.store import Store
from tests.helpers import figure, simulate

# Four games of three players, as the scores at the end of each round. Everyone starts on 1.
STANDINGS = [
    [(4, 1, 1), (4, 6, 2), (7, 7, 3), (9, 8, 4)],  # Leaders 0 1 - 0. Seat 2 is last at half time.
    [(1, 3, 2), (2, 5, 4), (8, 6, 5), (10, 6, 7)],  # Leaders 1 1 0 0. Seat 0 comes back from last.
    [(2, 2, 1), (5, 3, 5)],  # No sole leader. Seat 2 comes back to share the win.
    [(1, 1, 3), (1, 1, 4), (2, 3, 6)],  # Leaders 2 2 2. Nobody is alone in last place.
]
SEATING = ["abb", "bab", "bba", "abb"]


@pytest.fixture
def by_hand(tmp_path):
    """Those games, three times over, written without the engine. A seat moves once a round."""
    tables = {"games": [], "seats": [], "moves": [], "events": []}
    for game in range(12):
        rounds, ids = STANDINGS[game % 4], {"game_id": game}
        tables["games"].append(ids | {"moves": 3 * len(rounds), "outcome": "finished"})
        for seat, score in enumerate(rounds[-1]):
            share = (score == max(rounds[-1])) / rounds[-1].count(max(rounds[-1]))
            points = {"points_start": 1, "points_cards": score + 1, "points_fine": -2}
            row = {"seat": seat, "bot": SEATING[game % 4][seat], "score": score, "win_share": share}
            tables["seats"].append(ids | row | points)
        before = (0, 0, 0)
        for round_, scores in enumerate([(1, 1, 1), *rounds]):
            for seat in range(3):
                gain = scores[seat] - before[seat]
                tables["events"].append(ids | {"round": round_, "seat": seat, "points": gain})
                tables["moves"] += [ids | {"round": round_, "choices": round_}] * (round_ > 0)
            before = scores
    simulate("gems", "random", players=3, games=12, out=tmp_path)
    manifest = json.loads((tmp_path / "run.json").read_text())
    for name, rows in tables.items():
        marked = pa.Table.from_pylist(rows, metadata={MARK: manifest["mark"]})
        pq.write_table(marked, next((tmp_path / name).iterdir()))
    manifest["settings"] |= {"bots": ["a", "b", "b"], "rotate": False}
    manifest["bots"] = [{"name": name, "kind": "python", "parameters": {}} for name in "ab"]
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    return gemsim.load(tmp_path)


def test_every_metric_equals_its_value_worked_out_by_hand(by_hand):
    table = gemsim.measure(by_hand).table
    assert list(table) == ["metric", "by", "of", "estimate", "low", "high", "deals"]
    found = {f"{row.metric}.{row.by}.{row.of}": row.estimate for row in table.itertuples()}
    assert found == pytest.approx(
        {
            "win_share.seat.0": 2.5 / 4,
            "win_share.seat.1": 0,
            "win_share.seat.2": 1.5 / 4,
            "win_share.bot.a": 1.5 / 4,
            "win_share.bot.b": 2.5 / 8,
            "score.seat.0": 26 / 4,
            "score.seat.1": 20 / 4,
            "score.seat.2": 22 / 4,
            "score.bot.a": 22 / 4,
            "score.bot.b": 46 / 8,
            "score.game.gems": 68 / 12,
            "points_share.source.cards": 1,
            "points_share.source.fine": -24 / 80,
            "tie_rate.game.gems": 1 / 4,
            "margin.game.gems": (1 + 3 + 0 + 3) / 4,
            "length.game.gems": (12 + 12 + 6 + 9) / 4,
            "choices.game.gems": (10 + 10 + 3 + 6) / 13,
            "lead_changes.game.gems": (2 + 1 + 0 + 0) / 4,
            "comeback.game.gems": (0 + 1 + 0.5) / 3,
            "decided_at.game.gems": (4 / 4 + 3 / 4 + 1 / 3) / 3,
        }
    )
    assert table.set_index("metric").deals[["tie_rate", "comeback", "decided_at"]].tolist() == [
        12,
        9,
        9,
    ]
    assert ((table.low < table.high) & table.estimate.between(table.low, table.high)).all()


def test_a_solitaire_has_outcome_rates_and_no_metric_of_rivals():
    run = simulate("spider", "random", games=300, rules={"max_moves": 40})
    measured = gemsim.measure(run)
    rates = measured.table.query("metric == 'outcome_rate'").set_index("of").estimate
    counted = run.games.outcome.value_counts(normalize=True)
    assert rates.to_dict() == pytest.approx({"won": 0, "stuck": 0} | counted.to_dict())
    assert not {"margin", "tie_rate", "comeback"} & set(measured.table.metric)
    assert f"{(run.games.outcome == 'move_limit').sum()} of 300 games reached" in measured.summary


def test_a_metric_that_needs_the_log_is_left_out_and_says_why_if_asked_for():
    run = simulate("gems", "random", log_moves=False)
    assert not {"choices", "lead_changes", "comeback"} & set(gemsim.measure(run).table.metric)
    with pytest.raises(gemsim.GemsimError, match="needs the move log"):
        gemsim.measure(run, metrics="comeback")


def test_a_partial_last_deal_is_left_out_and_said_so():
    whole, ragged = (simulate("gems", ["greedy", "random", "random"], games=n) for n in (60, 62))
    pd.testing.assert_frame_equal(gemsim.measure(whole).table, gemsim.measure(ragged).table)
    assert "leave out 2 games of a deal that was not played" in gemsim.measure(ragged).summary


def test_parts_do_not_change_a_figure_and_no_whole_table_is_read(monkeypatch):
    settings = {"games": 240, "repeats": 6}
    expected = gemsim.measure(simulate("pavilion", ["greedy", "random"], **settings)).table
    monkeypatch.setattr(job, "MOVES_PER_PART", 800)  # Five games: every deal spans several parts.
    run = simulate("pavilion", ["greedy", "random"], **settings)
    monkeypatch.delattr(gemsim.Run, "_frame")
    pd.testing.assert_frame_equal(gemsim.measure(run).table, expected)


def test_pooling_deals_to_bound_memory_hardly_changes_an_interval(monkeypatch):
    run = simulate("gems", "random", games=6001)
    exact = gemsim.measure(run).table
    monkeypatch.setitem(samples.sample.__kwdefaults__, "most_clusters", 1000)
    pooled = gemsim.measure(run).table
    assert np.allclose(pooled[["estimate", "deals"]], exact[["estimate", "deals"]])
    assert np.allclose((pooled.high - pooled.low) / (exact.high - exact.low), 1, atol=0.12)


def test_a_stopped_run_is_measured_on_its_finished_parts(tmp_path):
    run = simulate("gems", ["greedy", "random"], games=2000, out=tmp_path)
    lost = parts_of(run)[1]
    Store.open(tmp_path).file("games", lost).unlink()
    with pytest.warns(UserWarning, match="partial"):
        measured = gemsim.measure(gemsim.load(tmp_path))
    kept = run.seats[~run.seats.game_id.isin(lost)]
    assert figure(measured, "score.game").estimate == pytest.approx(kept.score.mean())
    assert "The run is partial" in measured.summary


def test_a_planted_seat_advantage_is_found_and_fair_seats_are_called_fair():
    unfair = gemsim.measure(simulate("gems", "greedy", games=2000, rules={"next_starter": "same"}))
    assert figure(unfair, "win_share.seat.0").low > 0.6
    assert unfair.finding.startswith("The seats are not equal. Player 1 wins")
    assert "slight" not in unfair.finding
    assert "cannot tell" in gemsim.measure(simulate("gems", "random", games=100)).finding
    fair = gemsim.measure(simulate("gems", "random", games=60_000, log_moves=False))
    assert "within one percentage point" in fair.finding


def test_of_several_unequal_seats_the_best_and_the_worst_are_named():
    run = simulate("gems", "greedy", players=3, games=2000, rules={"next_starter": "same"})
    named = re.findall(r"Player (\d) wins", gemsim.measure(run).finding)
    assert sorted(named) == ["1", "3"]


def test_seats_are_not_called_fair_where_a_gap_in_skill_decides_every_game():
    run = simulate("gems", ["heuristic", "random"], games=3000, log_moves=False)
    measured = gemsim.measure(run)
    assert (
        0.49
        < figure(measured, "win_share.seat.0").low
        < figure(measured, "win_share.seat.0").high
        < 0.51
    )
    assert "A gap in skill hides" in measured.finding


def test_unrotated_bots_are_not_mistaken_for_a_seat_advantage():
    finding = gemsim.measure(simulate("gems", ["greedy", "random"], rotate=False)).finding
    assert "cannot be told apart" in finding
    assert "seats are" not in finding


def test_a_higher_level_gives_wider_intervals():
    run = simulate("gems", "random", games=500)
    narrow, wide = (gemsim.measure(run, level=level).table for level in (0.8, 0.99))
    assert ((wide.low < narrow.low) & (wide.high > narrow.high)).all()


@pytest.mark.parametrize(
    ("games", "settings", "message"),
    [
        (9, {}, "Too few games: an interval needs at least 10 whole deals"),
        (50, {"metrics": "winshare"}, "Did you mean 'win_share'"),
        (50, {"metrics": ["win_share.seat.2"]}, "The rows are: win_share.seat.0, win_share.seat.1"),
        (50, {"metrics": []}, "metrics must be"),
        (50, {"level": 95}, "level must be"),
    ],
)
def test_what_cannot_be_measured_says_why(games, settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.measure(simulate("gems", "random", games=games), **settings)


def test_a_run_shows_its_summary_with_names_as_text():
    bots = [gemsim.bots.Random(name="<b>x</b>"), "random"]
    run = simulate("gems", bots, rules={"copies": 3})
    for page in (run._repr_html_(), gemsim.measure(run)._repr_html_()):
        assert "&lt;b&gt;x&lt;/b&gt;" in page
        assert "<b>x</b>" not in page
    assert "“Copies of a card” set to 3" in str(run)
    assert "Too few games" in simulate("gems", "random", games=2)._repr_html_()
