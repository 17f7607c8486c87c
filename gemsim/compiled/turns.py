"""Starting, stepping and completing turns, for any game."""

from gemsim.compiled import hooks
from gemsim.compiled.hooks import FollowUp
from gemsim.compiled.primitives import blank, copy_of, overwrite
from gemsim.compiled.state import MAX_NOTES, BaseRules, BaseState, Log, MoveList, award_head_start
from gemsim.core.status import Outcome

# Follow-ups branch exponentially in contrived positions. Past these limits, the first is played.
SEARCH_POSITIONS = 20_000
SEARCH_DEPTH = 24


def start(s: BaseState, r: BaseRules, log: Log) -> None:
    """Set up a game in `s`, which is all zeros but for `players` and `stream`."""
    log.count = 0
    s.round = 1
    hooks.setup(s, r, log)
    award_head_start(s, r, log)


def list_moves(s: BaseState, r: BaseRules, moves: MoveList) -> None:
    """Fill `moves` with the legal moves."""
    moves.count = 0
    if s.outcome == Outcome.PLAYING:
        hooks.legal(s, r, moves)
        if moves.count == 0:
            raise RuntimeError("the game is not over, yet no move is legal")


def step(s: BaseState, r: BaseRules, move: int, log: Log) -> None:
    """Play a legal move, and leave what it did in `log`."""
    log.count = 0
    for column in range(MAX_NOTES):
        log.notes[column] = r.blank_notes[column]
    hooks.apply(s, r, move, log)
    s.ply += 1
    if s.ply >= r.move_limit and s.outcome == Outcome.PLAYING:
        s.outcome = Outcome.MOVE_LIMIT


def play_turn(s: BaseState, r: BaseRules, move: int) -> None:
    """Play `move`, then the compulsory follow-ups that give its mover the best score."""
    _play_turn(s, r, move, 0, SEARCH_POSITIONS)


def _play_turn(s: BaseState, r: BaseRules, move: int, depth: int, budget: int) -> int:
    """Returns what is left of `budget`."""
    seat = s.to_move
    log, moves = blank(Log), blank(MoveList)
    step(s, r, move, log)
    budget -= 1
    while s.outcome == Outcome.PLAYING:
        follow_up = hooks.follow_up(s, r)
        if follow_up == FollowUp.NONE:
            break
        list_moves(s, r, moves)
        if follow_up == FollowUp.NEUTRAL or depth == SEARCH_DEPTH or budget <= 0:
            step(s, r, moves.codes[0], log)
            continue
        before = copy_of(s)
        for choice in range(moves.count):
            trial = copy_of(before)
            budget = _play_turn(trial, r, moves.codes[choice], depth + 1, budget)
            if choice == 0 or trial.scores[seat] > s.scores[seat]:
                overwrite(s, trial)
        break
    return budget
