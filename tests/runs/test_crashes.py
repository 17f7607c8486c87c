"""Real faults, in processes that the tests start."""

import contextlib
import os
import signal
import subprocess
import sys
import time
import warnings

import joblib
import psutil
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from tests.cells import run_cell
from tests.helpers import ROOT, TABLES, assert_same_tables, python, simulate
from tests.plain.examples import Picnic

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="sends signals")]

PATIENCE = 120
CALL = "gemsim.simulate('gems', games=3000, out=sys.argv[1], n_jobs=2, progress=False)"


@contextlib.contextmanager
def started(code, *arguments):
    command = [sys.executable, "-c", f"import os, sys, gemsim\n{code}", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_partial(folder):
    with pytest.warns(UserWarning, match="is partial"):
        run = gemsim.load(folder)
    assert 0 < len(run) < run.settings["games"]
    assert {run.read(table).game_id.nunique() for table in TABLES} == {len(run)}


@pytest.fixture(scope="module")
def unbroken():
    return simulate("gems", games=3000)


KILL_AT = """
import pathlib, signal
left = int(sys.argv[2])

def dying(step):
    def counted(*arguments, **options):
        global left
        if (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return step(*arguments, **options)
    return counted

for name in ("write_bytes", "replace"):
    setattr(pathlib.Path, name, dying(getattr(pathlib.Path, name)))
"""


@pytest.mark.exhaustive
def test_kill_9_between_any_two_writes_loses_nothing(tmp_path, unbroken):
    """`run.json` takes two steps and a part eight, so this covers each place once."""
    for steps in (1, 2, 5, *range(6, 11), 13):
        assert (
            python(
                "-c", f"import os, sys, gemsim{KILL_AT}{CALL}", tmp_path, steps, check=False
            ).returncode
            == -9
        )
        if (tmp_path / "run.json").exists():
            with pytest.warns(UserWarning, match="is partial"):
                gemsim.load(tmp_path)
    assert_partial(tmp_path)
    assert_same_tables(simulate("gems", games=3000, out=tmp_path), unbroken)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([*TABLES, "run.json"])


@pytest.mark.exhaustive
def test_a_second_writer_is_refused_until_the_first_is_killed(tmp_path):
    with started(CALL.replace("3000", "10**7"), tmp_path):
        wait_for(lambda: any(tmp_path.glob("games/*")))
        for settings in ({}, {"overwrite": True}):
            with pytest.raises(gemsim.GemsimError, match="Another run is being written"):
                simulate("gems", games=10**7, out=tmp_path, **settings)
        with pytest.raises(gemsim.GemsimError, match="Another run is being written"):
            simulate("gems").save(tmp_path, overwrite=True)
    assert_partial(tmp_path)
    assert len(simulate("gems", out=tmp_path, overwrite=True)) == 50


FILLS_UP = """
import resource, signal
from gemsim.runs.store.store import Store
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
write = Store.write

def then_full(*arguments):
    write(*arguments)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

Store.write = then_full
"""


@pytest.mark.exhaustive
def test_a_disk_that_takes_no_more_leaves_a_run_that_resumes(tmp_path, unbroken):
    done = python("-c", f"import sys, gemsim{FILLS_UP}{CALL}", tmp_path, check=False)
    assert "GemsimError: Cannot write" in done.stderr
    assert "of 3,000 games are kept" in done.stderr
    assert {len(list((tmp_path / table).iterdir())) for table in TABLES} == {1}
    assert_partial(tmp_path)
    assert_same_tables(simulate("gems", games=3000, out=tmp_path), unbroken)


DIES_ONCE = """
import os, signal


def mortal(view, rng):
    is_worker = os.getpid() != PARENT
    if is_worker and os.path.isdir(OUT + "/games") and os.listdir(OUT + "/games"):
        try:
            os.close(os.open(OUT + ".died", os.O_CREAT | os.O_EXCL))
            os.kill(os.getpid(), signal.SIGKILL)
        except FileExistsError:
            pass
    return view.legal_moves()[rng.integers(2)]
"""


def mortal(folder):
    return run_cell(f"PARENT, OUT = {os.getpid()}, {str(folder)!r}\n{DIES_ONCE}")["mortal"]


@pytest.mark.exhaustive
def test_a_dead_worker_is_reported_and_the_run_resumes(tmp_path):
    folder = tmp_path / "run"
    bot = mortal(folder)
    with pytest.raises(
        gemsim.GemsimError, match=r"worker process died.* games are kept.*resume=True"
    ):
        simulate("gems", bot, games=400, out=folder, n_jobs=2)
    assert_partial(folder)
    resumed = simulate("gems", bot, games=400, out=folder, n_jobs=2, resume=True)
    assert_same_tables(resumed, simulate("gems", bot, games=400))


ENDLESS = """
import time
from gemsim.bots import Search
rival = "random" if sys.argv[1] == "compiled" else lambda view, rng: view.legal_moves()[0]
gemsim.simulate("gems", [Search(iterations=2), rival], games=1, progress=False)
bots = [Search(iterations=10**6), rival]
try:
    print("playing", flush=True)
    gemsim.simulate("gems", bots, games=100, n_jobs=int(sys.argv[2]), progress=False)
except KeyboardInterrupt:
    print("stopped", flush=True)
    time.sleep(600)
"""


@pytest.mark.exhaustive
@pytest.mark.parametrize("bots", ["compiled", "mixed"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupt_stops_a_search_of_many_minutes_and_leaves_nothing_running(bots, jobs):
    """How soon it stops is for the benchmark. Here it has only to beat one game."""
    with started(ENDLESS, bots, jobs) as process:
        parent = psutil.Process(process.pid)

        def busy():
            family = [parent, *parent.children(recursive=True)]
            with contextlib.suppress(psutil.NoSuchProcess):
                return sum(member.cpu_percent(0.1) for member in family) > 20
            return True

        assert process.stdout.readline() == "playing\n"
        wait_for(lambda: all(busy() for _ in range(5)))
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "stopped\n"
        assert not all(busy() for _ in range(10))


ONLY_THE_FIRST_PART = """
import time
from gemsim.runs import execute

def play(job, part, halt, play=execute.play):
    while part.start:
        halt.check()
        time.sleep(0.01)
    return play(job, part, halt)

execute.play = play
"""


def test_an_interrupted_run_says_what_is_kept_and_resumes(tmp_path, unbroken):
    with started(ONLY_THE_FIRST_PART + CALL, tmp_path) as process:
        wait_for(lambda: any(tmp_path.glob("games/*")))
        process.send_signal(signal.SIGINT)
        assert "of 3,000 games are kept" in process.communicate(timeout=PATIENCE)[1]
    assert_partial(tmp_path)
    assert_same_tables(simulate("gems", games=3000, out=tmp_path), unbroken)


@pytest.mark.exhaustive
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_tables(tmp_path, unbroken):
    from distributed import Client, LocalCluster

    bot = mortal(tmp_path / "run")
    quiet = {"games": 100, "progress": False}

    def results(**out):
        return (
            gemsim.simulate("gems", [bot, "greedy"], **quiet | {"games": 600}, **out),
            gemsim.sweep("gems", {"copies": [1, 2]}, bots=[bot, "heuristic"], **quiet).table,
            gemsim.tournament("gems", [bot, "greedy", "heuristic"], **quiet).table,
            gemsim.simulate(Picnic, ["greedy", "random"], **quiet).events,
        )

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        warnings.catch_warnings(action="ignore"),
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        before = set(client.run(os.getpid).values())
        client.run(forbid, str(tmp_path / "compiled"))
        assert_same_tables(gemsim.simulate("gems", games=3000, out=tmp_path / "compiled"), unbroken)
        assert all(client.run(lambda: "gemsim.runs.batch" in sys.modules).values())
        run, *tables = results(out=tmp_path / "run")
        assert (tmp_path / "run.died").exists()
        assert before - set(client.run(os.getpid).values())
    with joblib.parallel_config(backend="sequential"):
        expected_run, *expected = results()
    assert_same_tables(run, expected_run)
    for pair in zip(tables, expected, strict=True):
        assert_frame_equal(*pair)


def forbid(folder):
    """Make a worker as blind to the client's files as one on another machine."""

    def audit(event, arguments):
        if event == "open" and (folder in str(arguments[0]) or "weights.json" in str(arguments[0])):
            raise PermissionError(arguments[0])

    sys.addaudithook(audit)
