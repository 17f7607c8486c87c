"""Weighing the legal moves by a game's features."""

from collections.abc import Sequence

from gemsim.compiled import hooks
from gemsim.compiled.bot_settings import MAX_FEATURES, Appraisal, BotSettings
from gemsim.compiled.primitives import call_at, copy_of
from gemsim.compiled.state import BaseRules, BaseState, MoveList
from gemsim.compiled.turns import list_moves, play_turn
from gemsim.compiled.workspace import Workspace, show


def appraise(
    view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings, out: Appraisal
) -> int:
    """Fill `out`. It is compiled once, and bots call it at `bot.appraiser`."""
    for choice in range(moves.count):
        out.allowed[choice] = True
        for feature in range(MAX_FEATURES):
            out.features[choice, feature] = 0
    hooks.measure(view, r, moves, bot, out)
    for choice in range(moves.count):
        value = 0.0
        for feature in range(bot.feature_count * out.allowed[choice]):
            value += bot.weights[feature] * out.features[choice, feature]
        out.values[choice] = value
    return 0


def measure_points(
    view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings, out: Appraisal
) -> None:
    """The one feature of a game that declares none."""
    for choice in range(moves.count):
        after = copy_of(view)
        play_turn(after, r, moves.codes[choice])
        out.features[choice, 0] = after.scores[view.to_move] - view.scores[view.to_move]


def do_appraise(workspaces: Sequence[Workspace], appraisals: Sequence[Appraisal]) -> int:
    """Appraise the legal moves for Python, and return their number."""
    workspace = workspaces[0]
    list_moves(workspace.state, workspace.rules, workspace.moves)
    show(workspace, workspace.bot, True)
    call_at(
        workspace.bot.appraiser,
        (workspace.seen, workspace.rules, workspace.moves, workspace.bot, appraisals[0]),
    )
    return workspace.moves.count
