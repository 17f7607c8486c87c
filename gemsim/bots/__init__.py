"""The bots. Each is also known by its name in lower case: `bots=["greedy", "random"]`."""

from gemsim.bots.greedy import Greedy
from gemsim.bots.uniform import Random

__all__ = ["Greedy", "Random"]
