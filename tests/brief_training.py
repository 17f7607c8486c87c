"""In tests, notebooks and the programs that they start, a learner trains briefly and anew."""

import os
import shutil
import tempfile


def pytest_configure(config):
    os.environ["GEMSIM_TRAINING_SECONDS"] = "0.3"
    os.environ["GEMSIM_CACHE"] = folder = tempfile.mkdtemp()
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
