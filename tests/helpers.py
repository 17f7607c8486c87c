"""Shared by several test modules."""

import json
import os
import subprocess
import sys
from pathlib import Path

from pandas.testing import assert_frame_equal

import gemsim
from gemsim.analysis.metrics import selects

ROOT = Path(__file__).parent.parent
GAMES = ["gems", "pavilion", "spider"]
TABLES = ["games", "seats", "moves", "events"]
UNORDERED = {"market", "figurines", "hand", "middle", "tower", "supply"}


def cases(game):
    return json.loads((ROOT / "tests" / "cases" / f"{game}.json").read_text())


def case(game, words):
    """The one case whose name holds `words`."""
    (found,) = (case for case in cases(game) if words in case["name"])
    return found


def normalised(value, key=None):
    """A position, or a part of one, with its unordered groups sorted."""
    if isinstance(value, dict):
        return {name: normalised(item, name) for name, item in value.items()}
    if key == "factories":
        return [sorted(factory) for factory in value]
    if isinstance(value, list):
        return sorted(value) if key in UNORDERED else [normalised(item) for item in value]
    return value


def simulate(game, bots=None, **settings):
    return gemsim.simulate(game, bots, **{"games": 50, "n_jobs": 1, "progress": False} | settings)


def figure(result, name):
    """The one row of a result's table that a name such as `win_share.seat.0` selects."""
    (row,) = (row for row in result.table.itertuples() if selects(name, row))
    return row


def mixed(game):
    """Two different bots, or one for a solitaire."""
    return "greedy" if game == "spider" else ["greedy", "random"]


def advanced(game, moves, *, bot="greedy", **settings):
    """A new game after some moves by a bot."""
    played = gemsim.new_game(game, **settings)
    while played.ply < moves and not played.is_over:
        played.play(played.suggest(bot, seed=played.ply))
    return played


def assert_same_tables(first, second, tables=TABLES):
    """Without `check_exact`, pandas compares a column of categories one cell at a time."""
    for table in tables:
        assert_frame_equal(getattr(first, table), getattr(second, table), check_exact=True)


def contents(folder):
    """Every file in a folder, with its bytes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def python(*arguments, cwd=ROOT, check=True, **environment):
    """Run a fresh interpreter."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | {k: str(v) for k, v in environment.items()},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
