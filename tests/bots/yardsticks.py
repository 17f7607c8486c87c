"""Small games whose best play is known, and exact ways to judge a bot in them."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import gemsim
from gemsim.kit import Pile
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.positions import state_at
from tests.plain.examples import KuhnPoker, ShutTheBox


class Pig(gemsim.Prototype):
    name = "plain-pig"
    player_counts = 2

    def setup(self):
        self.total = 0

    def moves(self, seat):
        return ["roll", "hold"] if self.total else ["roll"]

    def play(self, seat, move):
        if move == "hold":
            self.award(seat, self.total)
        elif (die := self.rng.randint(1, 6)) > 1:
            self.total += die
            return
        self.total = 0
        if self.scores[seat] >= 100:
            self.finish()
        else:
            self.end_turn()


def hold_at_20(view, rng):
    return "hold" if view.total >= min(20, 100 - view.scores[view.seat]) else "roll"


class Banquet(gemsim.Prototype):
    """A draft in which most points come from sets, at the end."""

    player_counts = 2
    simultaneous = True

    def setup(self):
        box = {"pair": 12, "trio": 12, "heap": 12, "most": 10, "one": 6, "two": 8, "three": 4}
        self.deck = Pile(Counter(box).elements())
        self.rng.shuffle(self.deck)
        self.hands = [Pile(self.deck.draw(10), seen_by=[seat]) for seat in self.seats]
        self.plates = [[] for _ in self.seats]

    def moves(self, seat):
        return list(self.hands[seat])

    def resolve(self, moves):
        for seat, card in moves.items():
            self.hands[seat].remove(card)
            self.plates[seat].append(card)
            self.award(seat, {"one": 1, "two": 2, "three": 3}.get(card, 0))
        self.hands.reverse()
        for seat, hand in enumerate(self.hands):
            hand.seen_by.add(seat)
        if not self.hands[0]:
            for seat, own in enumerate(map(Counter, self.plates)):
                heap = min(5, own["heap"])
                sets = own["pair"] // 2 * 5 + own["trio"] // 3 * 10 + heap * (heap + 1) // 2
                has_most = own["most"] > self.plates[1 - seat].count("most")
                self.award(seat, sets + 6 * has_most, "sets")
            self.finish()


class Subclass(gemsim.games.Gems):
    """It changes nothing, so the shipped heuristic can be seated against its bot."""


class Costly(gemsim.games.Gems):
    def figurine_value(self, colour):
        return -super().figurine_value(colour)


def shipped_heuristic(view, rng):
    """The compiled game's heuristic, in the same position."""
    shared = {"starter": view.starter, "deck": list(view.deck), "market": list(view.market)}
    position = gemsim.new_game("gems").to_dict() | shared
    position |= {"players": [vars(area) for area in view.areas], "scores": list(view.scores)}
    position |= {"to_move": view.seat, "round": view.round, "ply": view.ply}
    return str(gemsim.from_dict(position).suggest("heuristic", seed=int(rng.integers(2**32))))


def kuhn_value(bot):
    """The first seat's mean when a learner plays both, over all deals and by its own chances."""
    deals = {}
    for seed in range(100):
        game = gemsim.new_game(KuhnPoker, seed=seed)
        deals[tuple(hand[0] for hand in state_in(game).hands)] = game

    def value(game):
        if game.is_over:
            return game.scores[0]
        total = 0
        for move, chance in bot.explain(game).chance.items():
            after = game.copy()
            after.play(move)
            total += chance * value(after)
        return total

    return sum(value(deals[cards]) for cards in permutations((1, 2, 3), 2)) / 6


def chance_to_shut(choose):
    """Over every roll of two dice. `choose(game, chances)` combines the chances of its moves."""
    first = gemsim.new_game(ShutTheBox)
    ruleset, position = ruleset_in(first), first.to_dict()

    @cache
    def after_roll(tiles, dice):
        box = {"state": {"open": list(tiles), "dice": list(dice)}, "scores": [45 - sum(tiles)]}
        try:
            game = gemsim.Game(ruleset, state_at(ruleset, position | box, 0))
            moves = game.legal_moves()
        except gemsim.GemsimError:  # No tiles fit.
            return 0
        left = {str(m): tuple(t for t in tiles if t not in m.value) for m in moves}
        return choose(game, {move: before_roll(rest) for move, rest in left.items()})

    @cache
    def before_roll(tiles):
        totals = [a + b for a, b in product(range(1, 7), repeat=2)]
        return sum(after_roll(tiles, (t // 2, t - t // 2)) for t in totals) / 36 if tiles else 1

    return before_roll(tuple(range(1, 10)))
