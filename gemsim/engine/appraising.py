"""Weighing the legal moves by a game's features."""

from collections.abc import Sequence

from gemsim.engine import hooks
from gemsim.engine.desk import Desk, show
from gemsim.engine.mind import MAX_FEATURES, Appraisal, Mind
from gemsim.engine.primitives import call_at, copy_of
from gemsim.engine.state import BaseRules, BaseState, MoveList
from gemsim.engine.turns import list_moves, play_turn


def appraise(view: BaseState, r: BaseRules, moves: MoveList, mind: Mind, out: Appraisal) -> int:
    """Fill `out`. It is compiled once, and bots call it at `mind.appraiser`."""
    for choice in range(moves.count):
        out.allowed[choice] = True
        for feature in range(MAX_FEATURES):
            out.features[choice, feature] = 0
    hooks.measure(view, r, moves, mind, out)
    for choice in range(moves.count):
        value = 0.0
        for feature in range(mind.feature_count):
            value += mind.weights[feature] * out.features[choice, feature]
        out.values[choice] = value
    return 0


def measure_points(
    view: BaseState, r: BaseRules, moves: MoveList, mind: Mind, out: Appraisal
) -> None:
    """The one feature of a game that declares none."""
    for choice in range(moves.count):
        after = copy_of(view)
        play_turn(after, r, moves.codes[choice])
        out.features[choice, 0] = after.scores[view.to_move] - view.scores[view.to_move]


def do_appraise(desks: Sequence[Desk], appraisals: Sequence[Appraisal]) -> int:
    """Appraise the legal moves for Python, and return their number."""
    desk = desks[0]
    list_moves(desk.state, desk.rules, desk.moves)
    show(desk, desk.mind, True)
    call_at(desk.mind.appraiser, (desk.seen, desk.rules, desk.moves, desk.mind, appraisals[0]))
    return desk.moves.count
