"""Exact answers for two-player Pig when both hold at 20, or as soon as that reaches 100."""

from collections import Counter
from functools import cache

import numpy as np

TARGET, HOLD_AT = 100, 20


@cache
def turn(needed):
    """The chance of each total that a turn banks, 0 included, and its mean number of moves."""
    banked, reached, moves = Counter(), Counter({0: 1.0}), 0.0
    for total in range(needed + 6):
        moves += reached[total]
        if total >= needed:
            banked[total] += reached[total]
            continue
        banked[0] += reached[total] / 6
        for die in range(2, 7):
            reached[total + die] += reached[total] / 6
    return banked, moves


def _scoring(mine, theirs):
    """A turn's chance of scoring nothing, and what its other results add to the two answers."""
    banked, moves = turn(min(HOLD_AT, TARGET - mine))
    wins = 0.0
    for total, chance in banked.items():
        if total and mine + total >= TARGET:
            wins += chance
        elif total:
            their_wins, moves_left = solve(theirs, mine + total)
            wins += chance * (1 - their_wins)
            moves += chance * moves_left
    return banked[0], wins, moves


@cache
def solve(mine=0, theirs=0):
    """The mover's chance of winning, and the mean number of moves left.

    Two scoreless turns lead back here, which makes each answer a pair of linear equations.
    """
    my_miss, my_wins, my_moves = _scoring(mine, theirs)
    their_miss, their_wins, their_moves = _scoring(theirs, mine)
    goes_on = 1 - my_miss * their_miss
    wins = (my_wins + my_miss * (1 - their_wins - their_miss)) / goes_on
    return wins, (my_moves + my_miss * their_moves) / goes_on


def move_values(mine, theirs, total):
    """The mover's chance of winning after each move, with `total` at stake."""

    def hold(total):
        return 1.0 if mine + total >= TARGET else 1 - solve(theirs, mine + total)[0]

    @cache
    def roll(total):
        later = (total + die for die in range(2, 7))
        stops = min(HOLD_AT, TARGET - mine)
        return (hold(0) + sum(hold(t) if t >= stops else roll(t) for t in later)) / 6

    return {"roll": roll(total), "hold": hold(total)}


@cache
def perfect_rolls():
    """Whether perfect play rolls, by the mover's score, the other's and the turn's total."""
    wins, rolls = np.full((TARGET, TARGET), 0.5), np.zeros((TARGET,) * 3, bool)
    for both in reversed(range(2 * TARGET - 1)):
        mine = np.arange(max(0, both - TARGET + 1), min(both, TARGET - 1) + 1)
        theirs, change = both - mine, 1
        while change > 1e-7:
            values = np.ones((TARGET + 6, len(mine)))
            for total in reversed(range(TARGET - mine[0])):
                roll = (1 - wins[theirs, mine] + values[total + 2 : total + 7].sum(axis=0)) / 6
                hold = 1 - wins[theirs, np.minimum(mine + total, TARGET - 1)]
                is_open = mine + total < TARGET
                values[total] = np.where(is_open, np.maximum(roll, hold), 1)
                rolls[mine, theirs, total] = is_open & (roll > hold)
            change = np.abs(values[0] - wins[mine, theirs]).max()
            wins[mine, theirs] = values[0]
    return rolls, wins[0, 0]
