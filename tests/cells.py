"""Games as a designer would type them into a notebook."""

import linecache
import uuid

from tests.helpers import ROOT

PIG = (ROOT / "data" / "pig.py").read_text().replace('    "pig",', '    "own",')
# Features take half of the time that registering does, and most tests have no use for them.
BARE_PIG = PIG.replace("    features={one_more_roll: 1},\n", "")

# Hidden hands, a shuffled deck, several sources of points, a list among the options, and a board.
TRICKS = """
import numpy as np

import gemsim
from gemsim import kit

HAND = 4
TRICK, SWEEP = 0, 1
NAMES = ["low", "high"]


def setup(s, r):
    s.deck[:] = np.arange(16)
    kit.shuffle(s, s.deck)
    for seat in range(s.players):
        s.hands[seat, :] = s.deck[seat * HAND : (seat + 1) * HAND]
        s.held[seat] = HAND
        s.scores[seat] = r.head_start[seat]


def legal(s, r):
    return [card for card in s.hands[s.to_move, : s.held[s.to_move]]]


def apply(s, r, card):
    seat = s.to_move
    s.held[seat] -= 1
    for at in range(s.held[seat]):
        if s.hands[seat, at] == card:
            s.hands[seat, at] = s.hands[seat, s.held[seat]]
    s.hands[seat, s.held[seat]] = -1
    if card > s.best:
        s.best, s.leader = card, seat
    gemsim.kit.end_turn(s)
    if s.to_move == 0:
        kit.award(s, s.leader, r.trick_points, TRICK)
        if s.best == 15 and r.sweeps:
            kit.award(s, s.leader, 1, SWEEP)
        s.best = -1
        if s.held[0] == 0:
            kit.finish(s)


def hidden(s, seat, unseen):
    kit.hide(unseen, s.deck[s.players * HAND :])
    for other in range(s.players):
        if other != seat:
            kit.hide(unseen, s.hands[other, : s.held[other]])


def deal(s, r):
    setup(s, r)
    s.deck[: s.players * HAND] = -1


def spends(s, r, card):
    "How high a card is given up."
    return card / 16


def board(view):
    hand = view.hands[view.seat][: view.held[view.seat]]
    cards = "".join(
        f'<rect data-move="play {NAMES[c // 8]} {c}" x="{50 * at}" width="40" height="60"/>'
        for at, c in enumerate(hand)
    )
    return f'<svg viewBox="0 0 200 60">{cards}</svg>'


gemsim.register(
    "own",
    players=[2, 3],
    state={"deck": [0] * 16, "hands": [[-1] * HAND] * 3, "held": [0] * 3, "best": -1, "leader": 0},
    options={"trick_points": kit.option(2, points=True), "head_start": [0, 1, 1], "sweeps": True},
    setup=deal,
    legal=legal,
    apply=apply,
    move_text=lambda card: f"play {NAMES[card // 8]} {card}",
    sources=["trick", "sweep"],
    features={spends: -0.5},
    hidden=hidden,
    board=board,
)
"""

TWO_DECKS = """
import gemsim
from gemsim.kit import award, end_turn, finish, hide, shuffle, take


def setup(s, r):
    shuffle(s, s.gold)
    shuffle(s, s.monsters)
    shuffle(s, s.pairs)


def apply(s, r, move):
    award(s, s.to_move, take(s.gold, s.ply) if move == 0 else 20 / 2)
    end_turn(s)
    if s.ply == 3 or all([card < 0 for card in s.gold]):
        finish(s)


def hidden(s, seat, unseen):
    hide(unseen, s.gold)
    hide(unseen, s.monsters, deck=1)


state = {"gold": [1, 2, 3, 4], "monsters": [100, 101, 102], "pairs": [[n, -n] for n in range(6)]}
gemsim.register(
    "own", players=2, state=state, setup=setup, legal=lambda s, r: [0, 1], apply=apply,
    move_text=["draw", "rest"], hidden=hidden,
)
"""


def edited(source, *edits):
    """Some code with each (old, new) pair of `edits` applied."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new, 1)
    return source


def run_cell(source, *edits, namespace=None):
    """Run some code that has no file, with some `edits`."""
    source = edited(source, *edits)
    name = f"<cell {uuid.uuid4().hex}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    exec(compile(source, name, "exec"), namespace)
    return namespace
