"""One game in progress, and the compiled calls that Python makes on it.

Each call takes a one-element array, which is far cheaper to pass to Numba than a record.
"""

from collections.abc import Sequence

from gemsim.compiled.bot_settings import AT_RANDOM, BotSettings
from gemsim.compiled.hiding import hide, mask
from gemsim.compiled.primitives import call_at, overwrite
from gemsim.compiled.records import Record
from gemsim.compiled.state import BaseRules, BaseState, Log, MoveList
from gemsim.compiled.streams import below, draw
from gemsim.compiled.turns import list_moves, play_turn, start, step


class Workspace(Record):
    """A state with everything needed to play on from it."""

    state: BaseState
    seen: BaseState  # The state as the mover may know it.
    rules: BaseRules
    moves: MoveList
    log: Log
    bot: BotSettings


def show(workspace: Workspace, bot: BotSettings, guess: bool) -> None:
    """Make `seen` the state as the mover may know it, with chance from the bot's stream."""
    overwrite(workspace.seen, workspace.state)
    workspace.seen.stream = draw(bot)
    hide(workspace.seen, workspace.state.to_move, guess)


def consult(workspace: Workspace, bot: BotSettings) -> int:
    """The move from `workspace.moves` that a compiled bot chooses."""
    if workspace.moves.count == 1:
        return workspace.moves.codes[0]
    if bot.address == AT_RANDOM:
        return workspace.moves.codes[below(bot, workspace.moves.count)]
    view = workspace.seen
    if bot.ignores_order:
        view = workspace.state
        draw(bot)  # As `show` does, so that the bot's luck is the same either way.
    else:
        show(workspace, bot, True)
    choice = call_at(bot.address, (view, workspace.rules, workspace.moves, bot))
    return workspace.moves.codes[choice]


def do_start(workspaces: Sequence[Workspace], _unused: int) -> int:
    """Set up a game."""
    workspace = workspaces[0]
    start(workspace.state, workspace.rules, workspace.log)
    return 0


def do_list(workspaces: Sequence[Workspace], _unused: int) -> int:
    """List the legal moves, and return their number."""
    workspace = workspaces[0]
    list_moves(workspace.state, workspace.rules, workspace.moves)
    return workspace.moves.count


def do_step(workspaces: Sequence[Workspace], move: int) -> int:
    """Play a legal move."""
    workspace = workspaces[0]
    step(workspace.state, workspace.rules, move, workspace.log)
    return 0


def do_turn(workspaces: Sequence[Workspace], move: int) -> int:
    """Play a legal move and its follow-ups."""
    workspace = workspaces[0]
    play_turn(workspace.state, workspace.rules, move)
    return 0


def do_hide(workspaces: Sequence[Workspace], seat: int) -> int:
    """Sort what `seat` cannot see, and return how many items that is."""
    return hide(workspaces[0].state, seat, False)


def do_guess(workspaces: Sequence[Workspace], seat: int) -> int:
    """Deal afresh what `seat` cannot see, and return how many items that is."""
    return hide(workspaces[0].state, seat, True)


def do_mask(workspaces: Sequence[Workspace], seat: int) -> int:
    """Blank out what `seat` cannot see."""
    mask(workspaces[0].state, seat)
    return 0


def do_consult(workspaces: Sequence[Workspace], _unused: int) -> int:
    """Return the code of the move that the compiled bot chooses."""
    workspace = workspaces[0]
    list_moves(workspace.state, workspace.rules, workspace.moves)
    return consult(workspace, workspace.bot)
