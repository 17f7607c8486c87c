"""Small games in which the worth of every move is known."""

from functools import cache
from itertools import combinations, product

import gemsim
from gemsim.kit import Pile, Secret, option, sheet
from tests.plain.examples import ShutTheBox

QUIET = {"n_jobs": 1, "progress": False}


def played(game, moves, **settings):
    """A new game after some moves."""
    game = gemsim.new_game(game, **settings)
    for move in moves:
        game.play(move)
    return game


class Dice(gemsim.Prototype):
    """Each turn scores a die. All colours are alike, but "drop" also costs points."""

    player_counts = 2
    colours = option(3, low=1, high=12)
    turns = option(2, low=1, high=9)
    drop = option(0, low=0, high=20)

    def moves(self, seat):
        return [("roll", colour) for colour in range(self.colours)] + ["drop"] * (self.drop > 0)

    def play(self, seat, move):
        dice = [self.rng.randint(1, 6) for _ in range(self.colours)]
        self.award(seat, dice[0] - self.drop if move == "drop" else dice[move[1]])
        self.end_turn()
        if self.round > self.turns:
            self.finish()


def rolls(view, rng):
    """A perfect player of `Dice`."""
    return f"roll {rng.integers(view.colours)}"


class Gamble(gemsim.Prototype):
    """The first seat wins a bet four times in five, and a toss half the time."""

    player_counts = 2

    def moves(self, seat):
        return ["bet", "toss"]

    def play(self, seat, move):
        self.finish(winners=[int(self.rng.random() >= (0.8 if move == "bet" else 0.5))])


class Coins(gemsim.Prototype):
    """Each seat sees its own coin. The first wins by naming the coin that it chooses to name."""

    player_counts = 2

    def setup(self):
        self.coins = [Secret(self.rng.randint(0, 1), among=(0, 1), seen_by=[s]) for s in self.seats]
        self.named = None

    def moves(self, seat):
        return ["look"] if seat else [("name", s, side) for s in self.seats for side in (0, 1)]

    def play(self, seat, move):
        if seat == 0:
            self.named = move[1:]
            self.end_turn()
        else:
            self.finish(winners=[int(self.coins[self.named[0]].value != self.named[1])])


class Market(gemsim.Prototype):
    """Take one of three cards, twice. Then a die is added."""

    player_counts = 2
    cards = sheet([{"name": name, "count": 4, "points": 2} for name in "ABCD"])

    def setup(self):
        self.deck = Pile(self.cards)
        self.rng.shuffle(self.deck)
        self.shown = self.deck.draw(3)

    def moves(self, seat):
        return [("take", card, "home") for card in self.shown]

    def play(self, seat, move):
        self.award(seat, move[1].points + self.rng.randint(1, 6))
        self.shown = self.deck.draw(3)
        self.end_turn()
        if self.round > 2:
            self.finish()


class Crown(gemsim.Prototype):
    """Only the leader may take the crown, which is worth as little as a stick or a stone."""

    player_counts = 2

    def setup(self):
        self.award(self.rng.randint(0, 1), 4)

    def moves(self, seat):
        is_leading = self.scores[seat] > self.scores[1 - seat]
        return [("take", card) for card in ["stick", "stone", "crown"][: 2 + is_leading]]

    def play(self, seat, move):
        self.end_turn()
        if seat == 1:
            for each in self.seats:
                self.award(each, self.rng.randint(1, 6))
            self.finish()


def _shuts(tiles, total):
    return [s for count in (1, 2, 3, 4) for s in combinations(tiles, count) if sum(s) == total]


@cache
def box_value(tiles, is_perfect):
    """The chance of shutting these tiles before a roll, by perfect or by random play."""
    chance = 0
    for dice in product(range(1, 7), repeat=2):
        after = [box_value(without(tiles, shut), is_perfect) for shut in _shuts(tiles, sum(dice))]
        chance += (max(after) if is_perfect else sum(after) / len(after)) / 36 if after else 0
    return chance if tiles else 1


def without(tiles, shut):
    return tuple(tile for tile in tiles if tile not in shut)


def shuts_perfectly(view, rng):
    tiles = view.open
    return max(view.legal_moves(), key=lambda move: box_value(without(tiles, move.value), True))


def box_at(tiles, dice):
    position = gemsim.new_game(ShutTheBox).to_dict()
    return gemsim.from_dict(position | {"state": {"open": list(tiles), "dice": dice}})


def pig_at(mine, theirs, total):
    position = gemsim.new_game("pig").to_dict()
    return gemsim.from_dict(position | {"scores": [mine, theirs], "turn_total": total})


class Nim(gemsim.Prototype):
    """Whoever takes the last stone wins. Leaving a multiple of four wins by force."""

    player_counts = 2
    heap = option(10, low=1, high=30)

    def setup(self):
        self.stones = self.heap

    def moves(self, seat):
        return [("take", count) for count in (1, 2, 3) if count <= self.stones]

    def play(self, seat, move):
        self.stones -= move[1]
        self.end_turn()
        if not self.stones:
            self.finish(winners=[seat])


def takes_perfectly(view, rng):
    return f"take {view.stones % 4 or rng.integers(1, 4)}"
