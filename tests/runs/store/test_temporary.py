"""The temporary runs that a killed kernel leaves."""

import gc
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import pytest

import gemsim
from gemsim.runs.store import temporary
from tests.helpers import ROOT, simulate

KERNEL = """
import gemsim
run = gemsim.simulate("gems", "greedy", games=5, n_jobs=1, progress=False)
print(run.path, flush=True)
input()
"""


@pytest.fixture
def place(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def play_and_forget():
    assert len(simulate("gems", "greedy", games=5).games) == 5
    gc.collect()


@pytest.fixture
def abandoned(place):
    """A copy of a live home, which is what a kill leaves: the same files, and no lock held."""
    run = simulate("gems", "greedy", games=5)
    return shutil.copytree(run.path.parent, place / "gemsim-temporary-dead")


@pytest.mark.exhaustive
def test_a_kernels_runs_are_cleared_once_it_is_killed_and_not_before(place):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"TMPDIR": str(place)}
    command = [sys.executable, "-c", KERNEL]
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as kernel:
        folder = kernel.stdout.readline().strip()
        play_and_forget()
        assert len(gemsim.load(folder).games) == 5
        kernel.kill()
    assert os.path.isdir(folder)
    play_and_forget()
    assert list(place.iterdir()) == []


def test_an_abandoned_run_stays_while_it_is_open(abandoned):
    rescued = gemsim.load(next(abandoned.glob("run-*")))
    play_and_forget()
    assert len(rescued.moves)
    del rescued
    play_and_forget()
    assert not abandoned.exists()


def test_a_look_at_a_home_in_use_does_not_save_it_from_being_cleared(abandoned, monkeypatch):
    @contextmanager
    def removing_lock(file):
        if file.name == "held.claim":
            raise TimeoutError
        yield
        file.unlink()

    gc.collect()
    (dead,) = abandoned.glob("*.claim")
    with monkeypatch.context() as patch:
        patch.setattr(temporary, "_lock", removing_lock)
        patch.setattr(type(dead), "glob", lambda *_: [dead, abandoned / "held.claim"])
        with pytest.raises(TimeoutError):
            temporary._clear_if_dead(abandoned)
    play_and_forget()
    assert not abandoned.exists()


@pytest.mark.skipif(os.name != "posix", reason="users share no temporary folder")
def test_another_users_runs_are_left(abandoned, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: abandoned.stat().st_uid + 1)
    play_and_forget()
    assert any(abandoned.glob("run-*/run.json"))


def test_a_run_that_was_kept_under_a_like_name_is_left(place):
    kept = [place / "gemsim-mine", place / "gemsim-temporary-mine" / "run-1"]
    for folder in kept:
        simulate("gems", "greedy", games=5, out=folder)
    play_and_forget()
    assert all((folder / "run.json").exists() for folder in kept)


def test_runs_share_one_lock_and_can_be_pickled(place):
    runs = [simulate("gems", "greedy", games=5, seed=seed) for seed in range(3)]
    assert len(list(place.glob("*/*.claim"))) == 1
    assert pickle.loads(pickle.dumps(runs[0])).seats.equals(runs[0].seats)


def test_new_runs_go_on_after_the_system_has_cleared_its_temporary_files(place):
    run = simulate("gems", "greedy", games=5)
    shutil.rmtree(run.path.parent)
    assert len(simulate("gems", "greedy", games=5).games) == 5
