from dataclasses import replace

import matplotlib.pyplot as plt
import pytest
from hypothesis import HealthCheck, settings

from gemsim.core import registry
from gemsim.runs.job import Job
from tests import pig

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

registry.register(pig.SPEC)
plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    """pyplot keeps a figure until it is closed, so the next test in this process would see it."""
    yield
    plt.close("all")


@pytest.fixture(autouse=True, scope="module")
def _forget_new_games():
    known = set(registry.names())
    yield
    for name in set(registry.names()) - known:
        registry.forget(name)
    registry.register(pig.SPEC)  # An example may have taken its name.


@pytest.fixture(scope="module")
def _small_parts():
    """A few games then make several parts, and so go to several workers."""
    parts = Job.parts
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Job, "parts", lambda job, *start: parts(replace(job, shortest_part=0.01), *start)
        )
        yield
