"""The prototypes in `data/prototypes`, and a few that are only for tests."""

import importlib
import sys

import gemsim
from gemsim.kit import option
from gemsim.plain.piles import Pile, Secret
from tests.helpers import ROOT

FOLDER = ROOT / "data" / "prototypes"


def _load(module, name):
    sys.path.insert(0, str(FOLDER))
    try:
        return getattr(importlib.import_module(module), name)
    finally:
        sys.path.remove(str(FOLDER))


Picnic, Whist, Levee = (_load(name.lower(), name) for name in ("Picnic", "Whist", "Levee"))
LiarsDice, ShutTheBox = _load("liars_dice", "LiarsDice"), _load("shut_the_box", "ShutTheBox")
KuhnPoker = _load("kuhn_poker", "KuhnPoker")
EXAMPLES = [Picnic, Whist, LiarsDice, Levee, ShutTheBox, KuhnPoker]
COURSES = _load("picnic", "COURSES")
SIGNS = ("rock", "paper", "scissors")


class Roshambo(gemsim.Prototype):
    player_counts = 2
    simultaneous = True
    rounds = option(3, low=1, high=9)

    def moves(self, seat):
        return list(SIGNS)

    def resolve(self, moves):
        if gap := (SIGNS.index(moves[0]) - SIGNS.index(moves[1])) % 3:
            self.award(gap - 1, 1)
        if self.round == self.rounds:
            self.finish()


class CallTheDie(gemsim.Prototype):
    """The first seat names the other's hidden die, and then the top card of a deck."""

    player_counts = 2

    def setup(self):
        self.die = Secret(self.rng.randint(1, 6), among=range(1, 7), seen_by=[1])
        self.deck = Pile(range(1, 7))
        self.rng.shuffle(self.deck)
        self.asked = "die"

    def moves(self, seat):
        return [(self.asked, face) for face in range(1, 7)]

    def play(self, seat, move):
        truth = self.die.value if self.asked == "die" else self.deck.draw()
        self.award(seat, move[1] == truth, self.asked)
        if self.asked == "card":
            self.finish()
        self.asked = "card"
