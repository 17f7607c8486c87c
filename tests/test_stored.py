"""Files that earlier releases wrote. They must open for ever, so they are never written again."""

import json

import pytest

import gemsim
from tests.helpers import ROOT, TABLES, assert_same_tables

FOLDERS = sorted((ROOT / "tests" / "stored").glob("v*/*"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def folder(request):
    return request.param


def test_a_stored_run_opens_whole_and_replays(folder):
    run = gemsim.load(folder / "run")
    assert {getattr(run, table).game_id.nunique() for table in TABLES} == {3}
    assert [run.replay(game).ply for game in range(3)] == run.games.moves.tolist()


def test_its_settings_still_give_the_same_games(folder):
    run = gemsim.load(folder / "run")
    assert_same_tables(run, gemsim.simulate(**run.settings, progress=False))


def test_a_saved_game_and_a_position_open_and_agree(folder):
    position = json.loads((folder / "position.json").read_text())
    assert gemsim.load_game(folder / "game.json").to_dict() == gemsim.from_dict(position).to_dict()
    assert gemsim.from_dict(position).to_dict().items() >= position.items()
