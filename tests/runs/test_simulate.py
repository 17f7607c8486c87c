import duckdb
import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest

import gemsim
from gemsim.runs import job
from gemsim.runs.job import Job
from tests.helpers import GAMES, TABLES, assert_same_tables, mixed, python, simulate


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(job, "MOVES_PER_PART", 1000)


@pytest.mark.parametrize("name", [*GAMES, "pig"])
def test_the_tables_agree_with_each_other(name):
    run = simulate(name, mixed(name), games=300)
    games, seats, moves, events = (getattr(run, table) for table in TABLES)
    assert games.game_id.tolist() == list(range(300))
    assert moves.groupby("game_id").size().tolist() == games.moves.tolist()
    assert (moves.ply == moves.groupby("game_id").cumcount()).all()
    assert (seats.filter(like="points_").sum(axis=1) == seats.score).all()
    totals = events.pivot_table("points", ["game_id", "seat"], "source", "sum", observed=True)
    totals = totals.reindex(seats.set_index(["game_id", "seat"]).index).fillna(0)
    for source in totals:
        assert totals[source].tolist() == seats[f"points_{source}"].tolist()
    assert ((events.ply == -1) == (events["round"] == 0)).all()
    assert ((events.ply == -1) == (events.source == "start")).all()


def test_tied_winners_share_the_win_and_a_solitaire_must_be_won():
    seats = simulate("gems", "random", players=4, games=400).seats
    best = seats.score == seats.groupby("game_id").score.transform("max")
    assert np.allclose(seats.win_share, best / best.groupby(seats.game_id).transform("sum"))
    assert 0.5 in seats.win_share.values
    run = simulate("spider", "greedy", rules={"suits": 1, "empty_column": "any"})
    assert run.seats.win_share.tolist() == (run.games.outcome == "won").tolist()
    assert 0 < run.seats.win_share.mean() < 1


@pytest.mark.parametrize("name", GAMES)
def test_workers_and_part_sizes_do_not_change_the_tables(name, monkeypatch):
    expected = simulate(name, mixed(name), games=101)
    monkeypatch.setattr(job, "MOVES_PER_PART", 1000)
    assert_same_tables(expected, simulate(name, mixed(name), games=101, n_jobs=2))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_backend_does_not_change_the_tables(backend, small_parts):
    with joblib.parallel_config(backend=backend):
        run = simulate("gems", mixed("gems"), n_jobs=2)
    assert_same_tables(run, simulate("gems", mixed("gems")))


@pytest.mark.exhaustive
def test_the_hash_seed_does_not_change_the_tables():
    script = "import gemsim; print(gemsim.simulate('gems', 'greedy', games=9).moves.to_csv())"
    assert (
        python("-c", script, PYTHONHASHSEED=1).stdout
        == python("-c", script, PYTHONHASHSEED=2).stdout
    )


def test_a_longer_run_begins_with_the_shorter_one():
    short, long = (simulate("gems", ["greedy", "random", "random"], games=n) for n in (7, 40))
    assert long.moves.move[: len(short.moves)].tolist() == short.moves.move.tolist()


def test_the_log_does_not_change_the_games():
    logged, unlogged = (simulate("pavilion", "greedy", log_moves=log) for log in (True, False))
    assert_same_tables(logged, unlogged, ["games", "seats"])
    assert sorted(path.name for path in unlogged.path.iterdir()) == ["games", "run.json", "seats"]
    with pytest.raises(gemsim.GemsimError, match="log_moves=False"):
        _ = unlogged.moves


def test_games_much_longer_than_expected_are_logged_whole():
    rules = {"wild_order": ["red"] * 12, "tiles_per_factory": 8, "tiles_per_colour": 60}
    run = simulate("pavilion", "random", players=4, games=20, rules=rules)
    assert run.games.moves.min() > 450
    assert [run.replay(n).ply for n in range(20)] == run.games.moves.tolist()


def test_seeds_share_no_deals_and_bots_and_points_leave_the_shuffle_alone():
    def seeds(**settings):
        return simulate("gems", games=2000, log_moves=False, **settings).games.deal_seed

    first = seeds(bots="random", seed=1)
    assert first.is_unique
    assert first.max() < 2**53
    assert not set(first) & set(seeds(bots="random", seed=2))
    assert first.equals(seeds(bots="greedy", seed=1, rules={"figurine_points": 0}))


def test_different_bots_play_each_deal_from_every_seat():
    bots = [gemsim.bots.Random(name=name) for name in "abc"]
    run = simulate("gems", bots, games=1201, repeats=2)
    table = run.seats.merge(run.games)
    whole = table[table.deal < 200]
    assert (whole.groupby(["deal", "bot", "seat"], observed=False).size() == 2).all()
    assert (table.deal == 200).sum() == 3
    orders = table.groupby("game_id").bot.agg(lambda names: "".join(names))
    assert 0.4 < orders.isin(["abc", "bca", "cab"]).mean() < 0.6


def test_without_rotation_bots_keep_their_seats_and_every_game_is_a_new_deal():
    run = simulate("gems", ["greedy", "random"], rotate=False)
    assert run.seats.bot.tolist() == ["greedy", "random"] * 50
    assert run.games.deal_seed.is_unique


def test_repeats_play_the_same_deal_with_other_luck():
    run = simulate("gems", "random", games=6, repeats=3)
    assert run.games[["deal", "repeat"]].values.tolist() == [
        [d, r] for d in (0, 1) for r in (0, 1, 2)
    ]
    assert len({tuple(run.replay(n).history) for n in range(3)}) == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 10**10}, "games must be"),
        ({"games": "10"}, "games must be"),
        ({"seed": None}, "seed must be"),
        ({"repeats": 0}, "repeats must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"rotate": "no"}, "rotate must be True or False"),
        ({"progress": "no"}, "progress must be True or False"),
        ({"bots": ["random"] * 7}, "2 to 6 players, not 7"),
        ({"bots": ["random"] * 2, "players": 3}, "players=3 does not fit 2 bots"),
        ({"rules": {"copies": 0}}, "copies must be"),
        ({"out": 3}, "out must be a path"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, monkeypatch, settings, message):
    monkeypatch.delattr(job.Job, "prepare")
    with pytest.raises(gemsim.GemsimError, match=message):
        simulate("gems", **{"out": tmp_path / "run"} | settings)
    assert list(tmp_path.iterdir()) == []


def test_progress_is_shown_only_when_asked_for(capsys):
    simulate("gems", "random")
    capsys.readouterr()
    simulate("gems", "random", progress=False)
    assert capsys.readouterr().err == ""
    simulate("gems", "random", progress=True)
    assert "/50" in capsys.readouterr().err


@pytest.mark.parametrize("name", GAMES)
def test_pandas_polars_and_duckdb_read_the_same_rows(name, small_parts):
    run = simulate(name, mixed(name))
    for table in TABLES:
        folder, ours = run.path / table, getattr(run, table)
        assert len(list(folder.iterdir())) > 1
        assert {
            str(kind)
            for kind in ours.drop(columns=["deal_seed", "win_share"], errors="ignore").dtypes
        } == {"int32", "category"}
        expected = rows(ours)
        assert rows(pd.read_parquet(folder)) == expected
        assert pl.read_parquet(folder).rows() == expected
        assert duckdb.read_parquet(str(folder / "*.parquet")).fetchall() == expected
        assert not {pl.Categorical} & set(pl.read_parquet(folder).dtypes)


def rows(frame):
    return list(frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None))


@pytest.mark.parametrize("games", [1_000, 3_000, 6_001])
def test_a_few_parts_are_even_in_number_and_in_size(games):
    sizes = [*map(len, Job.of("gems", bots="heuristic", games=games).parts())]
    assert sum(sizes) == games
    assert len(sizes) % 2 == 0
    assert max(sizes) - min(sizes) < len(sizes)
