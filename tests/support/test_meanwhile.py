"""Work that a thread does beside other work."""

import threading

import pytest

from gemsim.support.halt import Halted
from gemsim.support.meanwhile import meanwhile
from gemsim.support.workers import as_finished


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
