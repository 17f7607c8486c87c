import gc
import json
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import gemsim
from gemsim.core import registry
from tests import pig
from tests.helpers import GAMES, TABLES, assert_same_tables, contents, mixed, simulate


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("log_moves", [True, False])
def test_a_loaded_run_replays_its_games(tmp_path, name, log_moves):
    logged = simulate(name, mixed(name))
    simulate(name, mixed(name), out=tmp_path, log_moves=log_moves)
    game = gemsim.load(tmp_path).replay(17)
    assert game.is_over
    assert game.history == logged.moves.query("game_id == 17").move.tolist()
    assert game.scores == logged.seats.query("game_id == 17").score.tolist()


@pytest.mark.parametrize("game_id", [-1, 50, 1.5, "3", None])
def test_replay_refuses_a_game_that_is_not_there(game_id):
    with pytest.raises(gemsim.GemsimError, match="from 0 to 49"):
        simulate("gems", "random").replay(game_id)


def test_an_unlogged_run_needs_its_python_bots_to_replay(tmp_path):
    def last(view, rng):
        return view.legal_moves()[-1]

    run = simulate("gems", [last, "random"], out=tmp_path, log_moves=False, games=6)
    loaded = gemsim.load(tmp_path)
    assert_same_tables(run, loaded, ["games", "seats"])
    with pytest.raises(gemsim.GemsimError, match="bots are missing: last"):
        loaded.replay(3)
    assert loaded.replay(3, bots=[last, "random"]).history == run.replay(3).history
    with pytest.raises(gemsim.GemsimError, match="departs from its record"):
        loaded.replay(0, bots=["greedy", "random"])


def doubled(s, r, move, log):
    s.turn_total *= 1 + move
    pig.apply(s, r, move, log)


def test_after_a_rule_changes_tables_load_and_replay_says_where_a_game_departs(
    tmp_path, monkeypatch
):
    moves = simulate("pig", "random", out=tmp_path).moves
    ply = moves.query("game_id == 0 and points > 0").ply.min()
    monkeypatch.setitem(registry._registered, "pig", replace(pig.SPEC, version=2, apply=doubled))
    with pytest.raises(gemsim.GemsimError, match=f"at ply {ply}: 'hold' gives .* version 1 of"):
        gemsim.load(tmp_path).replay(0)
    monkeypatch.delitem(registry._registered, "pig")
    assert gemsim.load(tmp_path).moves.equals(moves)


def test_a_temporary_run_vanishes_unless_it_is_saved(tmp_path):
    run = simulate("gems", "random")
    temporary = run.path
    del run
    gc.collect()
    assert not temporary.exists()

    run = simulate("gems", "random")
    temporary = run.path
    run.save(tmp_path / "kept")
    assert (run.path, temporary.exists()) == (tmp_path / "kept", False)
    assert_same_tables(run.save(tmp_path / "copy"), gemsim.load(tmp_path / "kept"))
    assert len(run.save(tmp_path / "kept", overwrite=True).games) == 50


def test_a_run_outlives_a_change_of_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = simulate("gems", "random", out="runs/first")
    monkeypatch.chdir(tmp_path.parent)
    assert len(run.games) == 50


def test_an_existing_run_is_never_overwritten_unasked(tmp_path):
    simulate("gems", "random", out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(gemsim.GemsimError, match="overwrite=True"):
        simulate("gems", "random", out=tmp_path, seed=2)
    with pytest.raises(gemsim.GemsimError, match="overwrite=True"):
        simulate("gems", "greedy").save(tmp_path)
    with pytest.raises(gemsim.GemsimError, match="Unknown bot"):
        simulate("gems", "nobody", out=tmp_path, overwrite=True)
    assert contents(tmp_path) == before


def test_a_run_that_was_overwritten_does_not_read_its_successors_games(tmp_path):
    old = simulate("gems", "random", out=tmp_path / "run")
    simulate("gems", "random", out=tmp_path / "run", overwrite=True, seed=2)
    for use in (lambda: old.seats, lambda: old.replay(0), lambda: old.save(tmp_path / "copy")):
        with pytest.raises(gemsim.GemsimError, match="has been replaced"):
            use()


def test_a_bot_that_fails_at_once_does_not_cost_the_run_it_would_replace(tmp_path):
    seats = simulate("gems", "random", out=tmp_path).seats
    with pytest.raises(gemsim.BotError):
        simulate("gems", lambda view, rng: None, out=tmp_path, overwrite=True)
    assert gemsim.load(tmp_path).seats.equals(seats)


@pytest.mark.usefixtures("_small_parts")
def test_overwriting_removes_only_the_old_run(tmp_path):
    simulate("gems", "random", out=tmp_path, games=4000)
    (tmp_path / "notes.txt").write_text("mine")
    run = simulate("spider", "random", out=tmp_path, overwrite=True, log_moves=False)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "games",
        "notes.txt",
        "run.json",
        "seats",
    ]
    assert len(pq.read_table(tmp_path / "games")) == len(run.games) == 50


@pytest.mark.parametrize("name", ["run.json", "games/mine.parquet", "moves"])
@pytest.mark.parametrize("overwrite", [True, False])
def test_somebody_elses_file_is_never_replaced(tmp_path, name, overwrite):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(gemsim.GemsimError):
        simulate("gems", "random", out=tmp_path, overwrite=overwrite)
    assert contents(tmp_path) == {tmp_path / name: b"{}"}


@pytest.mark.usefixtures("_small_parts")
def test_a_failed_write_leaves_only_whole_files_and_a_partial_run(tmp_path, monkeypatch):
    write, written = Path.write_bytes, []

    def fills_up(path, content):
        written.append(path)
        if len(written) < 8:
            return write(path, content)
        write(path, bytes(content)[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fills_up)
    with pytest.raises(gemsim.GemsimError, match="No space left"):
        simulate("gems", "random", out=tmp_path, games=5000)
    assert {path.parent for path in written} == {tmp_path}
    assert all(len(pq.read_table(path)) for path in tmp_path.glob("*/*"))
    with pytest.warns(UserWarning, match="partial"):
        run = gemsim.load(tmp_path)
    assert not run.is_complete
    assert {getattr(run, table).game_id.nunique() for table in TABLES} == {len(run)}


def test_a_missing_or_damaged_part_is_named(tmp_path):
    simulate("gems", "random", out=tmp_path)
    (moves,), (events,) = (list((tmp_path / table).iterdir()) for table in ("moves", "events"))
    content = bytearray(moves.read_bytes())
    content[len(content) // 2] ^= 1
    moves.write_bytes(content)
    events.unlink()
    with pytest.warns(UserWarning, match=f"is missing events/{events.name}"):
        run = gemsim.load(tmp_path)
    with pytest.raises(gemsim.GemsimError, match=f"{moves.name} is damaged"):
        _ = run.moves
    with pytest.raises(gemsim.GemsimError, match=f"{events.name} is missing"):
        _ = run.events


def test_a_damaged_footer_gives_a_message_that_can_be_printed(tmp_path):
    simulate("gems", "random", out=tmp_path)
    (file,) = (tmp_path / "moves").iterdir()
    for first in range(16):
        file.write_bytes(b"PAR1" + bytes([0x10 | first]) + (1).to_bytes(4, "little") + b"PAR1")
        with pytest.raises(gemsim.GemsimError, match="is damaged") as caught:
            _ = gemsim.load(tmp_path).moves
        assert str(caught.value).isprintable()


def test_parts_are_zstd_parquet_with_plain_strings():
    run = simulate("gems", "random")
    (file,) = (run.path / "moves").iterdir()
    assert pq.read_schema(file).field("move").type == pa.string()
    assert pq.read_metadata(file).row_group(0).column(0).compression == "ZSTD"


@pytest.mark.parametrize(("bots", "packed"), [("random", "UNCOMPRESSED"), ("greedy", "ZSTD")])
def test_only_the_quickest_play_leaves_packed_columns_uncompressed(bots, packed):
    run = simulate("gems", bots)
    (file,) = (run.path / "moves").iterdir()
    group = pq.read_metadata(file).row_group(0)
    found = {c.path_in_schema: c.compression for c in map(group.column, range(group.num_columns))}
    assert [found[name] for name in ("ply", "seat", "move")] == ["ZSTD", packed, packed]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade gemsim"),
        ({"gemsim": "other"}, "not written by gemsim"),
        ({"parts": [10]}, "damaged. Its parts end at game 10"),
        ({"settings": {}}, "damaged. The run's settings must have the key"),
    ],
)
def test_a_faulty_manifest_is_refused(tmp_path, change, message):
    simulate("gems", "random", out=tmp_path)
    file = tmp_path / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.load(tmp_path)


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(gemsim.GemsimError, match=r"it has no run\.json"):
        gemsim.load(tmp_path)
    with pytest.raises(gemsim.GemsimError, match="no such folder"):
        gemsim.load(tmp_path / "absent")
