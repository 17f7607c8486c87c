"""The dice game Pig. Roll as often as you dare, then hold to bank the total. A 1 loses it."""

import gemsim
from gemsim.kit import award, end_turn, finish, option, roll

ROLL, HOLD = 0, 1


def legal(s, r):
    return [ROLL, HOLD] if s.total > 0 else [ROLL]


def apply(s, r, move):
    if move == ROLL:
        s.die = roll(s, 6)
        if s.die > 1:
            s.total += s.die
            return
    else:
        award(s, s.to_move, s.total)
    s.total = 0
    if s.scores[s.to_move] >= r.target:
        finish(s)
    else:
        end_turn(s)


def one_more_roll(s, r, move):
    """What the turn is worth, on average, after one more roll."""
    is_enough = s.scores[s.to_move] + s.total >= r.target
    return 5 / 6 * (s.total + 4) if move == ROLL and not is_enough else 0


gemsim.register(
    "pig",
    players=range(2, 5),
    state={"total": 0, "die": 0},
    options={"target": option(100, "The score that wins.", low=10, high=500)},
    legal=legal,
    apply=apply,
    move_text=["roll", "hold"],
    sources=["banked"],
    features={one_more_roll: 1},
)
