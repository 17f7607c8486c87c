"""The smallest game in which a good player must bluff (Harold Kuhn, 1950)."""

import gemsim
from gemsim.kit import Pile


class KuhnPoker(gemsim.Prototype):
    """Each player stakes a chip and gets one of three cards. One more chip may be bet."""

    name = "kuhn-poker"
    player_counts = 2

    def setup(self):
        self.deck = Pile([1, 2, 3])
        self.rng.shuffle(self.deck)
        self.hands = [Pile(self.deck.draw(1), seen_by=[seat]) for seat in self.seats]
        self.said = []

    def moves(self, seat):
        return ["call", "fold"] if "bet" in self.said else ["check", "bet"]

    def play(self, seat, move):
        self.said.append(move)
        if move == "fold":
            self.pay(1 - seat, 1)
        elif move == "call" or self.said == ["check", "check"]:
            self.pay(int(self.hands[1][0] > self.hands[0][0]), 2 if move == "call" else 1)
        else:
            self.end_turn()

    def pay(self, winner, chips):
        self.award(winner, chips, "pot")
        self.award(1 - winner, -chips, "pot")
        self.finish()
