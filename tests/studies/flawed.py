"""One small game, in which an option plants each flaw that a diagnosis looks for."""

import gemsim
from gemsim.kit import option, sheet

CARDS = [
    {"name": name, "count": 3, "points": points}
    for name, points in (("Fig", 3), ("Nut", 3), ("Pear", 4), ("Plum", 4), ("Yam", 5))
]


class Market(gemsim.Prototype):
    """Each turn, take one of two cards, each with a tip that a die decides. It is sound."""

    player_counts = 2
    move_limit = 60
    cards = sheet(CARDS)
    first_bonus = option(0, "Points for moving first.", low=0, high=20)
    interest = option(0, "What the leader gains in each later round.", low=0, high=20)
    coarseness = option(1, "Final scores are rounded down to a multiple of this.", low=1, high=40)
    tip_sides = option(6, "The sides of the die for a tip.", low=1, high=12)
    jackpot_odds = option(20, "One turn in this many has a jackpot.", low=1, high=9_000)
    blind = option(False, "Whether a player gets either card, by chance.")
    last_call = option(0, "A game goes on for ever in this many of 100 deals.", low=0, high=100)

    def setup(self):
        self.award(0, self.first_bonus)
        self.is_endless = self.rng.randrange(100) < self.last_call
        self.offer()

    def offer(self):
        self.stalls = {
            card: self.rng.randint(1, self.tip_sides) for card in self.rng.sample(self.cards, 2)
        }

    def moves(self, seat):
        return [("take", card) for card in self.stalls]

    def play(self, seat, move):
        card = self.rng.choice(list(self.stalls)) if self.blind else move[1]
        self.award(seat, card.points + self.stalls[card], "cards")
        if self.rng.randrange(self.jackpot_odds) == 0:
            self.award(seat, 1, "jackpot")
        if seat == 1 and self.round > 2 and len(set(self.scores)) > 1:
            self.award(self.scores.index(max(self.scores)), self.interest, "interest")
        self.offer()
        if seat == 1 and self.round >= 6 and not self.is_endless:
            rounded = [score // self.coarseness for score in self.scores]
            is_fine = self.coarseness == 1
            self.finish(
                None if is_fine else [at for at in self.seats if rounded[at] == max(rounded)]
            )
        else:
            self.end_turn()


# For each check, the rules that plant its flaw and what the problem is then of.
FLAWS = {
    "seat": ({"first_bonus": 3}, {"0", "1"}),
    "strong": ({"cards.Yam.points": 11}, {"Yam"}),
    "weak": ({"cards.Fig.points": -4}, {"Fig"}),
    "runaway": ({"interest": 6}, {""}),
    "ties": ({"coarseness": 8}, {""}),
    "skill": ({"blind": True}, {""}),
    "unreached": ({"jackpot_odds": 6_000}, {"jackpot"}),
    "endless": ({"last_call": 10}, {""}),
}
