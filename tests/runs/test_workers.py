"""Every worker plays exactly the code that the caller has."""

import importlib
import itertools
import os
import random
import sys
import threading
import time
import warnings

import joblib
import numpy as np
import pandas as pd
import pytest

import gemsim
from gemsim.runs.run import parts_of
from gemsim.support import workers
from tests.cells import run_cell
from tests.helpers import assert_same_tables, simulate

pytestmark = pytest.mark.usefixtures("_small_parts")

MODULES = {
    "own_bots.py": """
import enum, functools, importlib
import own_tools
from own_tools import aim, first

def by_module(view, rng):
    return own_tools.pick(view.legal_moves())

def by_name(view, rng):
    return first(view.legal_moves())

def by_late_import(view, rng):
    from own_tools import pick
    return pick(view.legal_moves())

class AsObject:
    def choose(self, view, rng):
        return own_tools.pick(view.legal_moves())

def by_global(view, rng):
    aim(-1)
    return view.legal_moves()[own_tools.PLACE]

class Style(enum.Enum):
    BOLD = "bold", -1
    def __init__(self, label, place):
        self.place = place

class Thrifty:
    @functools.cached_property
    def place(self):
        return Style.BOLD.place
    def choose(self, view, rng):
        return view.legal_moves()[self.place]

def by_lookup(view, rng):
    return view.legal_moves()[importlib.import_module("own_tools").PLACE]

def by_file(view, rng):
    with open("place.txt") as file:
        return view.legal_moves()[int(file.read())]
""",
    "own_tools.py": """
import functools
import own_bots

PLACE = 0

@functools.lru_cache
def place(shift):
    return PLACE if shift == 0 else place(shift - 1)

def pick(moves):
    return moves[place(1)]

def aim(place):
    global PLACE
    PLACE = place

def first(moves):
    return pick(moves)
""",
}
KINDS = ["by_module", "by_name", "by_late_import", "AsObject"]


def last(view, rng):
    return view.legal_moves()[-1]


def moves_of(bot, n_jobs):
    with warnings.catch_warnings(action="error"):
        run = simulate("gems", bot() if isinstance(bot, type) else bot, games=16, n_jobs=n_jobs)
    assert len(parts_of(run)) > 1
    return run.moves.move.tolist()


@pytest.mark.exhaustive
class TestOwnModules:
    @pytest.fixture
    def own(self, tmp_path, monkeypatch):
        """The modules, on a path that is added after the workers have started."""
        moves_of(last, 2)
        for name, text in MODULES.items():
            (tmp_path / name).write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setattr(sys, "dont_write_bytecode", True)
        yield importlib.import_module("own_bots")
        del sys.modules["own_bots"], sys.modules["own_tools"]

    @pytest.mark.parametrize("kind", KINDS)
    def test_an_edit_is_played_once_it_is_reloaded_and_not_before(self, own, tmp_path, kind):
        before = moves_of(getattr(own, kind), 2)
        assert before == moves_of(getattr(own, kind), 1)
        tools = tmp_path / "own_tools.py"
        tools.write_text(tools.read_text().replace("PLACE = 0", "PLACE = -1"))
        assert moves_of(getattr(own, kind), 2) == before
        importlib.reload(own.own_tools)
        importlib.reload(own)
        assert moves_of(getattr(own, kind), 2) == moves_of(last, 1) != before

    def test_a_variable_that_is_set_from_outside_is_played(self, own):
        own.own_tools.PLACE = -1
        assert moves_of(own.by_module, 2) == moves_of(last, 1)

    @pytest.mark.parametrize("kind", ["by_global", "Thrifty"])
    def test_globals_enums_and_cached_properties_work_as_at_home(self, own, kind):
        assert moves_of(getattr(own, kind), 2) == moves_of(last, 1)

    def test_a_module_that_is_looked_up_by_name_travels_too(self, own):
        own.own_tools.PLACE = -1
        assert moves_of(own.by_lookup, 2) == moves_of(last, 1)

    def test_a_file_is_read_from_the_callers_folder(self, own, tmp_path, monkeypatch):
        (tmp_path / "place.txt").write_text("-1")
        monkeypatch.chdir(tmp_path)
        assert moves_of(own.by_file, 2) == moves_of(last, 1)

    def test_an_edited_helper_module_is_noticed_on_resuming(self, own, tmp_path):
        simulate("gems", own.by_module, games=4, out=tmp_path / "run")
        own.own_tools.PLACE = -1
        with pytest.raises(gemsim.GemsimError, match="the code of the bot 'by_module' has changed"):
            simulate("gems", own.by_module, games=8, out=tmp_path / "run")


@pytest.mark.slow
def test_code_that_cannot_be_sent_is_played_here_with_a_warning():
    places = (-1 for _ in itertools.count())

    def guarded(view, rng):
        return view.legal_moves()[next(places)]

    with pytest.warns(UserWarning, match="cannot be sent to worker processes .*generator"):
        run = simulate("gems", guarded, games=16, n_jobs=2)
    assert run.moves.move.tolist() == moves_of(last, 1)


def counting():
    count = 0

    def mine(view, rng):
        nonlocal count
        count += 1
        return view.legal_moves()[count % 7 == 0 and -1]

    return mine


@pytest.mark.parametrize("n_jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda view, rng: random.choice(view.legal_moves()),
        lambda: lambda view, rng, choice=random.choice: choice(view.legal_moves()),
        lambda: lambda view, rng: view.legal_moves()[np.random.randint(2)],
        lambda: lambda view, rng: np.random.default_rng().choice(view.legal_moves()),
        counting,
    ],
    ids=["random", "its function", "numpy", "an unseeded generator", "a closure"],
)
def test_a_bot_that_will_not_repeat_is_named_in_a_warning(make, n_jobs):
    with pytest.warns(UserWarning, match="'(lambda|mine)' chose other moves") as said:
        simulate("gems", [make(), last], games=40, n_jobs=n_jobs)
    assert len(said) == 1


def test_a_bot_that_only_records_or_memorises_draws_no_warning_and_records_once():
    plies, memo = [], {}

    def mine(view, rng):
        plies.append(view.ply)
        moves = view.legal_moves()
        return moves[memo.setdefault(len(moves), len(moves) // 2)]

    with warnings.catch_warnings(action="error"):
        run = simulate("gems", mine, games=20)
    assert plies == run.moves.ply.tolist()


def test_checking_a_bot_leaves_its_class_reading_the_notebooks_variables():
    cell = "PLACE = 0\nclass Mine:\n    def choose(self, v, r): return v.legal_moves()[PLACE]"
    namespace = run_cell(cell)
    moves_of(namespace["Mine"], 1)
    namespace["PLACE"] = -1
    assert moves_of(namespace["Mine"], 1) == moves_of(last, 1)


@pytest.mark.parametrize("n_jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_bot_that_exits_is_a_bot_error(n_jobs):
    def quitter(view, rng):
        sys.exit(3)

    with pytest.raises(gemsim.BotError, match=r"called sys.exit\(\) in quitter") as caught:
        simulate("gems", quitter, n_jobs=n_jobs)
    with pytest.raises(gemsim.BotError, match=r"called sys.exit\(\)"):
        caught.value.game.suggest(quitter)


def where(_shared, _halt):
    time.sleep(0.002)
    return os.getpid(), threading.get_ident()


@pytest.mark.parametrize(("asked", "configured", "is_here"), [(-1, 1, True), (2, 1, False)])
def test_parallel_config_sets_the_workers_unless_the_call_does(asked, configured, is_here):
    with joblib.parallel_config(n_jobs=configured):
        places = set(workers.as_finished(where, None, [()] * 8, asked, threads=True))
    assert (places == {where(None, None)}) == is_here


def test_results_do_not_pile_up_behind_a_slow_reader():
    done, waiting = [], []
    tasks = [(at,) for at in range(100)]
    results = workers.as_finished(lambda _, at, halt: done.append(at), None, tasks, 2, threads=True)
    for read, _ in enumerate(results, 1):
        time.sleep(0.002)
        waiting.append(len(done) - read)
    assert sorted(done) == list(range(100))
    assert max(waiting) <= 2 * workers.UNCOLLECTED_PER_WORKER


@pytest.mark.parametrize(
    "column", [np.array, pd.Series, pd.Index, lambda b: dict.fromkeys(b).keys()]
)
def test_bots_may_come_as_a_column_and_counts_as_whole_floats(column):
    bots = ["greedy", "random"]
    floats = {"games": 2e1, "players": np.float64(2), "seed": 3.0, "repeats": 1.0, "n_jobs": 1.0}
    run = simulate("gems", column(bots), **floats)
    assert_same_tables(run, simulate("gems", bots, games=20, seed=3))
    assert run.replay(np.float64(4)).scores == run.replay(4).scores
    contest = gemsim.tournament("gems", column(bots), games=2e1, progress=False)
    assert set(contest.matrix) == set(bots)
    with pytest.raises(gemsim.GemsimError, match=r"games must be a whole number .* not 20\.5"):
        simulate("gems", bots, games=20.5)
