from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import gemsim
from gemsim.compiled import streams
from gemsim.core import chance
from gemsim.plain.luck import Luck

# With fixed seeds these tests are deterministic. A fair shuffle fails one with chance 1 in 1,000.
ALPHA = 0.001


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    steps = np.arange(1, 4, dtype=np.uint64) * chance.GAMMA + np.uint64(1234567)
    assert chance.mix(steps).tolist() == published
    stream = Luck(1234567)
    assert [stream.draw() for _ in published] == published


@pytest.mark.parametrize("seed", [0, 5, np.int64(7), 2**53 - 1, 2**64 - 1])
@pytest.mark.parametrize("keys", [(), (chance.Purpose.CHANCE,), (5, np.int32(0), 2**40)])
def test_one_seed_derives_what_an_array_of_them_does(seed, keys):
    assert chance.derive_one(seed, *keys) == int(chance.derive(seed, *keys)[0])


def test_bounded_draws_reject_the_uneven_remainder():
    bound, owner, model = 3 * 2**30, streams.StreamOwner(), Luck(5)
    owner.stream = np.uint64(5)
    with np.errstate(over="ignore"):
        draws = [int(streams.below(owner, bound)) for _ in range(3000)]
    assert draws == [model.randrange(bound) for _ in draws]
    # Without rejection, multiples of three would make up half of the draws.
    assert chisquare(np.bincount(np.array(draws) % 3)).pvalue > ALPHA


def test_every_order_of_a_small_deck_is_equally_likely():
    cards = [f"red/{gem}" for gem in ("red", "blue", "green", "white", "black", "orange")]
    first = gemsim.new_game("gems", rules={"cards": cards})
    orders = Counter()
    for seed in range(14_400):
        s = first._ruleset.read(first._ruleset.start(2, seed)[0])
        orders[(s.rows[0][0], s.rows[1][0], *s.market[:2], *s.deck[:2])] += 1
    assert len(orders) == 720
    assert chisquare(list(orders.values())).pvalue > ALPHA


@pytest.mark.parametrize(
    ("game", "pile"), [("gems", "deck"), ("spider", "stock"), ("pavilion", "bag")]
)
def test_every_card_is_equally_likely_at_each_place(game, pile):
    piles = [gemsim.new_game(game, seed=seed).to_dict()[pile] for seed in range(1500)]
    for place in (0, len(piles[0]) // 2, -1):
        assert chisquare(list(Counter(cards[place] for cards in piles).values())).pvalue > ALPHA


def test_a_sample_deals_the_hidden_cards_uniformly():
    deck = ["red/red", "red/blue", "blue/red", "blue/blue"]
    position = gemsim.new_game("gems", rules={"copies": 7}).to_dict() | {"deck": deck}
    view, rng = gemsim.from_dict(position).view(), np.random.default_rng(0)
    orders = Counter(tuple(view.sample(rng).to_dict()["deck"]) for _ in range(2400))
    assert set(orders) == set(permutations(deck))
    assert chisquare(list(orders.values())).pvalue > ALPHA
