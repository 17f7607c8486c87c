"""The bots. Each is also known by its name in lower case: `bots=["heuristic", "random"]`."""

from gemsim.bots.greedy import Greedy
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.learner import Learner
from gemsim.bots.search import Search
from gemsim.bots.uniform import Random

__all__ = ["Greedy", "Heuristic", "Learner", "Random", "Search"]
