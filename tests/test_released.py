"""What release 0.1.0 played and stored. The files in `stored/released` are never written again."""

import hashlib
import json
import shutil
import sys

import pytest
from pandas.testing import assert_frame_equal

import gemsim
from tests.helpers import ROOT, TABLES, assert_same_tables, simulate
from tests.stored.released import barter

STORED = ROOT / "tests" / "stored" / "released"
PLAYED = json.loads((STORED / "tables.json").read_text())
BARTER = {"players": 3, "seed": 5}
SWEEP = {"bots": "greedy", "seed": 3, "metrics": ["win_share", "score"], "progress": False}
SWEPT = {"figurine_points": [3, 5], "players": [2, 3]}


def digests(run):
    """A hash of each table's columns, types and rows."""
    frames = {table: getattr(run, table) for table in TABLES}
    return {
        table: hashlib.sha256(
            f"{frame.dtypes.astype(str).tolist()}{frame.to_csv(lineterminator='|')}".encode()
        ).hexdigest()[:16]
        for table, frame in frames.items()
    }


def name_of(case):
    return "-".join(str(case["settings"][key]) for key in ("game", "preset", "bots", "players"))


@pytest.mark.parametrize("case", PLAYED, ids=name_of)
def test_the_released_bots_keep_their_moves(case):
    assert digests(simulate(**case["settings"])) == case["tables"]


@pytest.fixture(scope="module")
def _barter():
    barter.register()


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


SAME_BYTECODE = pytest.mark.skipif(
    sys.version_info[:2] != (3, 11), reason="the stored run's version is of 3.11's bytecode"
)


@pytest.mark.exhaustive
@pytest.mark.usefixtures("_barter")
class TestRegisteredGame:
    @pytest.mark.parametrize("name", ["barter-logged", "barter-unlogged"])
    def test_its_run_replays(self, name):
        run = gemsim.load(STORED / name)
        scores = [score for game in range(len(run)) for score in run.replay(game).scores]
        assert scores == run.seats.score.tolist()

    def test_its_settings_still_give_the_same_games(self):
        run = gemsim.load(STORED / "barter-logged")
        assert_same_tables(run, simulate(**run.settings))

    @SAME_BYTECODE
    def test_its_run_is_rescored(self):
        rescored = gemsim.rescore(gemsim.load(STORED / "barter-logged"), {"bonus": 0})
        assert set(rescored.run.seats.points_exact) == {0}

    @SAME_BYTECODE
    def test_its_run_grows(self, stored):
        settings = BARTER | {"games": 30}
        grown = simulate("barter", out=stored / "barter-logged", **settings)
        assert_same_tables(grown, simulate("barter", **settings))

    def test_its_saved_game_opens(self):
        game = gemsim.load_game(STORED / "barter-game.json")
        assert game.to_dict() == gemsim.load(STORED / "barter-logged").replay(0).to_dict()


def test_a_stored_sweep_grows_in_its_own_folders(stored):
    folder = stored / "sweep"
    before = set(folder.iterdir())
    grown = gemsim.sweep("gems", SWEPT, games=20, out=folder, **SWEEP)
    assert set(folder.iterdir()) == before
    assert {len(gemsim.load(variant)) for variant in before} == {20}
    assert_frame_equal(grown.table, gemsim.sweep("gems", SWEPT, games=20, **SWEEP).table)
