"""Listing a set of moves at once. The games' own tests cover the compiled form."""

import random

import pytest

from gemsim.compiled.primitives import blank
from gemsim.compiled.sets import just, table_of
from gemsim.compiled.state import AT_ONCE, MAX_CHOICES, MoveList, offer, offer_each

CODES = table_of(range(100, 163))


@pytest.mark.parametrize("size", [0, 1, AT_ONCE, AT_ONCE + 1, 63])
def test_a_set_is_listed_in_order_and_nothing_beside_it(size):
    members, moves = sorted(random.Random(size).sample(range(63), size)), blank(MoveList)
    offer(moves, 7)
    offer_each(moves, sum(map(just, members)), CODES)
    offer(moves, 9)
    assert moves.codes[: moves.count] == [7, *(100 + member for member in members), 9]


def test_sets_fill_the_list_to_its_limit_and_no_further():
    moves = blank(MoveList)
    moves.count = MAX_CHOICES - 1
    offer_each(moves, just(5), CODES)
    offer_each(moves, 0, CODES)
    assert (moves.count, moves.codes[MAX_CHOICES - 1]) == (MAX_CHOICES, 105)
    with pytest.raises(OverflowError, match="too many legal moves"):
        offer_each(moves, just(5), CODES)
