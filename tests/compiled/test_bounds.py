"""The built-in games check no index, so some of their tests are run again with checks on."""

from dataclasses import replace

import numba
import pytest

import gemsim
from gemsim.core import registry
from tests import pig
from tests.helpers import python


@pytest.mark.exhaustive
def test_the_rules_stay_within_their_arrays(tmp_path):
    tests = [
        "tests/games/test_side_by_side.py",
        "tests/games/test_cases.py",
        "tests/play/test_positions.py",
        "tests/bots/test_built_in.py",
        "tests/bots/test_weighted.py::test_they_finish_games_under_any_options",
        "tests/analysis/test_rescore.py",
        "tests/compiled/test_bounds.py::test_bounds_checks_catch_a_bad_index",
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
