"""The compile cache, and the engine with bounds checks on. Each test starts fresh interpreters."""

import shutil
from dataclasses import replace

import numba
import pytest

import gemsim
from gemsim.play import registry
from tests import pig
from tests.helpers import ROOT, python

PLAY = "import gemsim; print(gemsim.new_game('gems', seed=1).to_dict()['deck'])"


@pytest.mark.slow
def test_the_cache_serves_until_any_function_that_the_rules_reach_is_edited(tmp_path):
    shutil.copytree(ROOT / "gemsim", tmp_path / "gemsim", ignore=lambda *_: ["__pycache__"])
    cache = tmp_path / "cache"

    def play():
        return python("-c", PLAY, cwd=tmp_path, NUMBA_CACHE_DIR=cache)

    first, second = play(), play()
    assert "Compiling the rules for gems" in first.stderr
    assert all("_gems_" in file.name for file in cache.rglob("*.nbi"))
    assert (second.stdout, second.stderr) == (first.stdout, "")

    helper = tmp_path / "gemsim" / "engine" / "chance.py"
    helper.write_text(helper.read_text().replace("below(owner, last + 1)", "below(owner, last)"))
    assert play().stdout != first.stdout


@pytest.mark.slow
def test_importing_gemsim_loads_no_heavy_library():
    loaded = python("-c", "import sys, gemsim; print(*sys.modules)").stdout.split()
    assert not {"matplotlib", "ipywidgets", "numba", "pandas", "scipy", "jinja2"} & set(loaded)


@pytest.mark.slow
def test_the_rules_stay_within_their_arrays(tmp_path):
    tests = [
        "tests/games/test_reference.py",
        "tests/games/test_cases.py",
        "tests/play/test_positions.py",
        "tests/bots/test_built_in.py",
        "tests/bots/test_weighing.py::test_they_finish_games_under_any_options",
        "tests/analysis/test_rescore.py",
        "tests/engine/test_compiling.py::test_bounds_checks_catch_a_bad_index",
    ]
    done = python("-m", "pytest", "-q", *tests, NUMBA_BOUNDSCHECK=1, NUMBA_CACHE_DIR=tmp_path)
    assert "skipped" not in done.stdout


def setup_past_the_end(s, r, log):
    s.turn_total = s.scores[s.players + 50]


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="runs inside the bounds-checked suite")
def test_bounds_checks_catch_a_bad_index(monkeypatch):
    monkeypatch.setitem(registry._registered, "pig", replace(pig.SPEC, setup=setup_past_the_end))
    with pytest.raises(IndexError):
        gemsim.new_game("pig")
