from hypothesis import HealthCheck, settings

from gemsim.play.registry import register
from tests import pig

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

register(pig.SPEC)
