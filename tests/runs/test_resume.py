import json
import shutil

import duckdb
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.bots import Heuristic
from gemsim.runs import execute
from gemsim.runs.run import parts_of, store_of
from gemsim.runs.store import checksums, frames
from gemsim.runs.store.store import PartError, Store
from tests.cells import run_cell
from tests.helpers import ROOT, TABLES, assert_same_tables, simulate

pytestmark = pytest.mark.usefixtures("_small_parts")

BOTS = ["heuristic", "greedy", "random"]


@pytest.fixture
def played(monkeypatch):
    """The numbers of the games that are played from here on."""
    ids, play = [], execute.play
    monkeypatch.setattr(
        execute, "play", lambda job, part, halt: ids.extend(part) or play(job, part, halt)
    )
    return ids


def part_files(folder, table):
    return sorted((folder / table).iterdir())


def test_the_same_call_plays_only_what_is_missing_and_more_games_extend(tmp_path, played):
    whole = simulate("gems", BOTS, games=1000)
    short = simulate("gems", BOTS, games=400, out=tmp_path)
    played.clear()
    assert len(simulate("gems", BOTS, games=400, out=tmp_path, preset="default")) == 400
    assert played == []
    assert_same_tables(simulate("gems", BOTS, games=1000, out=tmp_path), whole)
    assert played == list(range(400, 1000))
    assert (len(short.games), len(gemsim.load(tmp_path))) == (400, 1000)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed is 0 there and 1 here"),
        ({"rules": {"figurine_points": 3}}, "the rule figurine_points is 5 there and 3 here"),
        ({"bots": "greedy"}, "bots is"),
        ({"bots": Heuristic(noise=1)}, "bot heuristic.noise is 0.0 there and 1.0 here"),
        ({"bots": Heuristic(weights={"denial": 0})}, "bot heuristic.weights is"),
        ({"players": 3}, "players is 2 there and 3 here"),
        ({"log_moves": False}, "log_moves is True there"),
        ({"repeats": 2}, "repeats is 1 there"),
        ({"games": 49}, "games is 50 there and 49 here"),
        ({"game": "spider"}, "game is 'gems' there"),
        ({"seed": 1, "resume": True}, "seed is 0 there"),
        ({"resume": True, "overwrite": True}, "not both"),
    ],
)
def test_other_settings_are_refused_by_name(tmp_path, change, message):
    before = simulate("gems", out=tmp_path)
    with pytest.raises(gemsim.GemsimError, match=message):
        simulate(**{"game": "gems", "out": tmp_path} | change)
    assert_same_tables(gemsim.load(tmp_path), before)


def test_a_rescored_run_is_not_taken_for_one_played_under_those_rules(tmp_path):
    gemsim.rescore(simulate("gems"), {"figurine_points": 0}, progress=False).run.save(tmp_path)
    with pytest.raises(gemsim.GemsimError, match="it was rescored"):
        simulate("gems", rules={"figurine_points": 0}, out=tmp_path)


BOT = """
PLACE = 0


def pick(moves):
    return moves[PLACE]


def mine(view, rng):
    return pick(view.legal_moves())
"""


def test_a_python_bot_resumes_only_when_vouched_for_and_an_edit_is_never_silent(tmp_path):
    bot = run_cell(BOT)["mine"]
    simulate("gems", bot, games=4, out=tmp_path)
    with pytest.raises(
        gemsim.GemsimError, match=r"cannot tell whether the bot 'mine'.*resume=True"
    ):
        simulate("gems", bot, games=4, out=tmp_path)
    again = simulate("gems", run_cell(BOT)["mine"], games=8, out=tmp_path, resume=True)
    assert_same_tables(again, simulate("gems", bot, games=8))
    for edit in (("PLACE = 0", "PLACE = 1"), ("[PLACE]", "[-1]"), ("moves())", "moves()[1:])")):
        edited = run_cell(BOT, *edit)["mine"]
        with pytest.raises(gemsim.GemsimError, match="the code of the bot 'mine' has changed"):
            simulate("gems", edited, games=8, out=tmp_path)
        with pytest.warns(UserWarning, match="although the code of the bot 'mine' has changed"):
            simulate("gems", edited, games=8, out=tmp_path, resume=True)


def test_a_run_that_mixes_two_versions_of_a_bot_says_so_ever_after(tmp_path):
    simulate("gems", run_cell(BOT)["mine"], games=10, out=tmp_path)
    with pytest.warns(UserWarning, match="has changed"):
        simulate("gems", run_cell(BOT, "= 0", "= 1")["mine"], games=20, out=tmp_path, resume=True)
    assert "may mix two versions" in gemsim.measure(gemsim.load(tmp_path)).summary


def test_a_mended_bot_starts_afresh_where_no_game_was_finished(tmp_path):
    with pytest.raises(gemsim.BotError):
        simulate("gems", run_cell(BOT, "PLACE = 0", "PLACE = 99")["mine"], games=4, out=tmp_path)
    assert len(simulate("gems", run_cell(BOT)["mine"], games=4, out=tmp_path)) == 4


def test_other_shipped_weights_are_not_mixed_in_silently(tmp_path, monkeypatch):
    strategy = simulate("gems", players=3, out=tmp_path).replay(0)._ruleset.spec.strategy
    monkeypatch.setitem(vars(strategy), "_tuned", {})
    with pytest.raises(gemsim.GemsimError, match="played by other code"):
        simulate("gems", players=3, out=tmp_path, games=60)


def test_a_run_of_the_first_format_is_extended(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "v1" / "gems" / "run", tmp_path / "run")
    settings = gemsim.load(tmp_path / "run").settings | {"games": 9}
    assert_same_tables(simulate(**settings, out=tmp_path / "run"), simulate(**settings))


def flip(file, _other):
    content = bytearray(file.read_bytes())
    content[60] ^= 1
    file.write_bytes(content)


DAMAGE = {
    "removed": lambda file, _other: file.unlink(),
    "cut short": lambda file, _other: file.write_bytes(file.read_bytes()[:-20]),
    "emptied": lambda file, _other: file.write_bytes(b""),
    "flipped": flip,
    "swapped": lambda file, other: shutil.copy(other, file),
}


@pytest.mark.filterwarnings("ignore:The run in")
@pytest.mark.parametrize("how", DAMAGE)
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.exhaustive
def test_a_faulty_part_is_named_and_resuming_plays_just_that(tmp_path, played, capsys, table, how):
    whole = simulate("gems", games=300)
    simulate("gems", games=300, out=tmp_path)
    other, file, *_ = part_files(tmp_path, table)
    DAMAGE[how](file, other)
    if (table, how) == ("games", "removed"):
        with pytest.warns(UserWarning, match=f"partial.* lacks games/{file.name}"):
            assert not gemsim.load(tmp_path).is_complete
    else:
        with pytest.raises(gemsim.GemsimError, match=f"{file.name} is (missing|damaged)"):
            gemsim.load(tmp_path).read(table)
    played.clear()
    assert_same_tables(simulate("gems", games=300, out=tmp_path), whole)
    assert file.stem == f"{played[0]:010d}-{played[-1]:010d}"
    assert (table, how) == ("games", "removed") or file.name in capsys.readouterr().err


@pytest.mark.parametrize("table", TABLES)
def test_a_part_from_another_run_is_replaced(tmp_path, table):
    foreign = simulate("gems", seed=9)
    simulate("gems", out=tmp_path)
    shutil.copy(part_files(foreign.path, table)[0], tmp_path / table)
    assert_same_tables(simulate("gems", out=tmp_path), simulate("gems"))


def test_a_sweep_in_stages_and_a_tournament_resume(tmp_path, played):
    quiet = {"n_jobs": 1, "progress": False, "games": 60}
    calls = {
        "sweep": lambda **out: gemsim.sweep(
            "gems", {"copies": [1, 2]}, bots="greedy", width=0.15, **quiet, **out
        ),
        "tournament": lambda **out: gemsim.tournament("gems", BOTS, **quiet, **out),
    }
    for name, call in calls.items():
        whole = call(out=tmp_path / name)
        assert (len(next(iter(whole.runs.values()))) > 60) == (name == "sweep")
        lost = sorted((tmp_path / name).glob("*/games/*"))[-1]
        lost.unlink()
        played.clear()
        assert_frame_equal(call(out=tmp_path / name).table, whole.table)
        assert lost.stem == f"{played[0]:010d}-{played[-1]:010d}"
        assert_frame_equal(call().table, whole.table)
        played.clear()
        with pytest.raises(gemsim.GemsimError, match="seed is 0 there and 1 here"):
            call(out=tmp_path / name, seed=1)
        assert played == []
        assert not call(out=tmp_path / name, seed=1, overwrite=True).table.equals(whole.table)


def test_bots_with_awkward_names_get_folders_of_their_own(tmp_path):
    bots = [Heuristic(name=name, noise=at) for at, name in enumerate(["../a", "A", "a", "nul"])]
    result = gemsim.tournament("spider", bots, games=10, out=tmp_path, progress=False)
    assert {run.path.parent for run in result.runs.values()} == {tmp_path}
    assert len({run.path.name.lower() for run in result.runs.values()} - {"nul"}) == 4


@pytest.fixture(scope="module")
def run():
    return simulate("gems", games=400)


def test_columns_games_and_parts_are_slices_of_the_table(run, monkeypatch):
    moves, files, read = run.moves, [], Store.read
    text = {"kind": str, "move": str, "colour": str}
    assert len(parts_of(run)) > 2
    assert_frame_equal(run.read("moves", columns=["move", "ply"]), moves[["move", "ply"]])
    pieces = pd.concat(run.parts("moves"), ignore_index=True)
    assert_frame_equal(pieces.astype(text), moves.astype(text))
    monkeypatch.setattr(Store, "read", lambda self, *a: files.append(a[1]) or read(self, *a))
    some = run.read("moves", columns="score", games=[399, 3])
    assert some.score.tolist() == moves.query("game_id in (3, 399)").score.tolist()
    assert files == [parts_of(run)[0], parts_of(run)[-1]]
    files.clear()
    run.replay(399)
    assert set(files) == {parts_of(run)[-1]}
    for settings, message in (({"columns": ["scor"]}, "'score'"), ({"games": [400]}, "0 to 399")):
        with pytest.raises(gemsim.GemsimError, match=message):
            run.read("moves", **settings)


def test_a_table_too_large_for_memory_says_how_to_read_it_and_those_ways_work(monkeypatch):
    run = simulate("gems", "random", games=20_000)
    monkeypatch.setattr(frames, "free_memory", lambda: 60_000_000)
    with pytest.raises(gemsim.GemsimError, match="Read less at a time") as caught:
        _ = run.moves
    ways = [line.partition(":")[2].strip() for line in str(caught.value).splitlines()[1:4]]
    assert len(ways) == 3
    for way in ways:
        exec(way, {"run": run})


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.exhaustive
def test_pandas_polars_and_duckdb_read_the_same_rows_of_a_resumed_run(tmp_path, table):
    simulate("pavilion", "random", games=700, out=tmp_path)
    part_files(tmp_path, "games")[0].unlink()
    run, folder = simulate("pavilion", "random", games=1500, out=tmp_path), tmp_path / table
    expected = json.loads(run.read(table).to_json(orient="values"))
    assert json.loads(pd.read_parquet(folder).to_json(orient="values")) == expected
    assert [*map(list, pl.read_parquet(folder).rows())] == expected
    assert [*map(list, duckdb.sql(f"from '{folder}/*.parquet'").fetchall())] == expected


def test_no_flipped_bit_of_a_part_goes_unnoticed_and_changes_a_row(tmp_path):
    run = simulate("gems", games=2, out=tmp_path)
    (file,), rows = part_files(tmp_path, "seats"), store_of(run).read("seats", range(2))
    whole, noticed = file.read_bytes(), 0
    for at in range(len(whole)):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            assert store_of(run).read("seats", range(2)) == rows
        except PartError:
            noticed += 1
    assert noticed >= len(whole) - len(checksums.KEY) - 2
