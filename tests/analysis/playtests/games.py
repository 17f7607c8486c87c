"""A quick game in which skill shows, and sheets of it."""

import gemsim
from gemsim.bots import Casual
from gemsim.kit import option
from tests.helpers import simulate

QUIETLY = {"n_jobs": 1, "progress": False}


class Orchard(gemsim.Prototype):
    """Each player picks one of three fruits, twice. The smallest also brings a wasp."""

    player_counts = range(1, 4)
    bonus = option(0, "Extra points for each fruit.", low=0, high=50)

    def setup(self):
        self.left = 2 * self.players
        self.grow()

    def grow(self):
        self.fruits = sorted(self.rng.sample(range(10), 3))

    def moves(self, seat):
        return [("pick", fruit) for fruit in self.fruits]

    def play(self, seat, move):
        self.award(seat, move[1] + self.bonus, "fruit")
        if move[1] == self.fruits[0]:
            self.award(seat, -1, "wasps")
        self.left -= 1
        self.grow()
        self.end_turn()
        if not self.left:
            self.finish()


def sheet_of(game, skills, games, **settings):
    """A sheet that bots filled in, with a group for each skill that is named."""
    bots = [Casual(skill=skill, name=name) for name, skill in skills.items()]
    seats = simulate(game, bots, games=games, seed=99, log_moves=False, **settings).seats
    seats = seats.drop(columns="win_share").rename(columns={"bot": "group"})
    return seats if len(skills) > 1 else seats.drop(columns="group")


def playtests(source, game="gems", **settings):
    return gemsim.playtests(source, game, **{"games": 1} | QUIETLY | settings)
