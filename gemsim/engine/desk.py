"""One game in progress, and the compiled calls that Python makes on it.

Each call takes a one-element array, which is far cheaper to pass to Numba than a record.
"""

from collections.abc import Sequence

from gemsim.engine.chance import draw
from gemsim.engine.hiding import hide, mask
from gemsim.engine.mind import Mind
from gemsim.engine.primitives import call_at, overwrite
from gemsim.engine.records import Record
from gemsim.engine.state import BaseRules, BaseState, Log, MoveList
from gemsim.engine.turns import list_moves, play_turn, start, step


class Desk(Record):
    """A state with everything needed to play on from it."""

    state: BaseState
    seen: BaseState  # The state as the mover may know it.
    rules: BaseRules
    moves: MoveList
    log: Log
    mind: Mind


def show(desk: Desk, mind: Mind, guess: bool) -> None:
    """Make `desk.seen` the state as the mover may know it, with chance from the bot's stream."""
    overwrite(desk.seen, desk.state)
    desk.seen.stream = draw(mind)
    hide(desk.seen, desk.state.to_move, guess)


def consult(desk: Desk, mind: Mind) -> int:
    """The move from `desk.moves` that a compiled bot chooses."""
    if desk.moves.count == 1:
        return desk.moves.codes[0]
    if not mind.blind:
        show(desk, mind, True)
    choice = call_at(mind.address, (desk.seen, desk.rules, desk.moves, mind))
    return desk.moves.codes[choice]


def do_start(desks: Sequence[Desk], _unused: int) -> int:
    """Set up a game."""
    desk = desks[0]
    start(desk.state, desk.rules, desk.log)
    return 0


def do_list(desks: Sequence[Desk], _unused: int) -> int:
    """List the legal moves, and return their number."""
    desk = desks[0]
    list_moves(desk.state, desk.rules, desk.moves)
    return desk.moves.count


def do_step(desks: Sequence[Desk], move: int) -> int:
    """Play a legal move."""
    desk = desks[0]
    step(desk.state, desk.rules, move, desk.log)
    return 0


def do_turn(desks: Sequence[Desk], move: int) -> int:
    """Play a legal move and its follow-ups."""
    desk = desks[0]
    play_turn(desk.state, desk.rules, move)
    return 0


def do_hide(desks: Sequence[Desk], seat: int) -> int:
    """Sort what `seat` cannot see, and return how many items that is."""
    return hide(desks[0].state, seat, False)


def do_guess(desks: Sequence[Desk], seat: int) -> int:
    """Deal afresh what `seat` cannot see, and return how many items that is."""
    return hide(desks[0].state, seat, True)


def do_mask(desks: Sequence[Desk], seat: int) -> int:
    """Blank out what `seat` cannot see."""
    mask(desks[0].state, seat)
    return 0


def do_consult(desks: Sequence[Desk], _unused: int) -> int:
    """Return the code of the move that the compiled bot chooses."""
    desk = desks[0]
    list_moves(desk.state, desk.rules, desk.moves)
    return consult(desk, desk.mind)
