"""Work that a thread does beside other work."""

import threading

import pytest

from gemsim.compiled.kernels import Kernels
from gemsim.compiled.workspace import do_list
from gemsim.support.halt import Halted
from gemsim.support.meanwhile import meanwhile
from gemsim.support.workers import as_finished
from tests import pig


def test_the_result_or_the_error_arrives_when_it_is_asked_for():
    with meanwhile(threading.get_ident) as finished:
        assert finished() != threading.get_ident()
    with meanwhile(lambda: 1 / 0) as finished, pytest.raises(ZeroDivisionError):
        finished()


def test_leaving_halts_the_games_that_it_is_playing():
    begun = threading.Event()

    def endless(_shared, halt):
        halted = threading.Event()
        with halt.watching(halted.set):
            begun.set()
            if halted.wait(60):
                raise Halted

    with meanwhile(lambda: list(as_finished(endless, None, [()], 1, threads=True))) as finished:
        assert begun.wait(60)
    with pytest.raises(Halted):
        finished()


def test_once_it_is_left_it_compiles_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    left = threading.Event()
    with meanwhile(lambda: left.wait(60) and Kernels(pig.SPEC).build(do_list)) as finished:
        pass
    left.set()
    with pytest.raises(Halted):
        finished()
