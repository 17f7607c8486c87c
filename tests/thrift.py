"""Settings that spare the tests work. Notebooks and the programs that tests start inherit them."""

import gc
import os
import shutil
import sys
import tempfile

import pytest

# The tests' own workers fill the cores. A test of worker processes asks for them with `n_jobs`.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"
# Or every process that a test starts would read all of gemsim from its source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000, 10, 10)


def pytest_configure(config):
    """A learner trains briefly and anew. The tests' workers share what it has learnt."""
    if not hasattr(config, "workerinput"):
        os.environ["GEMSIM_TRAINING_SECONDS"] = "0.3"
        os.environ["GEMSIM_CACHE"] = folder = tempfile.mkdtemp()
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.hookimpl(trylast=True)
def pytest_collection_finish():
    """All that has been imported stays, so the garbage collector need not look at it again."""
    gc.freeze()
    frozen = gc.get_freeze_count()
    gc.get_freeze_count = lambda: frozen  # It walks them all, each time that gemsim loads a kernel.
