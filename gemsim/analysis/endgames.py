"""Checking a mistake that was made when no luck was left.

All the samples of such a position are much the same game, so a bot's one blind spot there can
look like a sure win. The game is therefore played on more carefully than the bot would.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from gemsim.analysis.choices import Yardstick, best_moves
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.runs.futures import Branch, Endings, Futures, result_of

LINES = 2  # After each of the two moves.
MOST_CAREFUL_MOVES = 40  # In a line. The bot then plays the rest.


def _unknowns(game: Game) -> tuple[int, ...]:
    """What changes whenever a die is rolled or something hidden is shown."""
    ruleset, state = ruleset_in(game), state_in(game)
    hidden = (ruleset.count_hidden(state, seat) for seat in range(len(game.scores)))
    return ruleset.status(state).luck, *hidden


def first_without_luck(positions: Sequence[Game]) -> int:
    """The place in a game's positions from which nothing more was left to chance."""
    at, last = len(positions) - 1, _unknowns(positions[-1])
    while at and _unknowns(positions[at - 1]) == last:
        at -= 1
    return at


def holding_up(
    futures: Futures,
    claims: Mapping[int, tuple[Game, str, str]],
    yardstick: Yardstick,
    samples: int,
    margin: float,
) -> set[int]:
    """The claims that hold when every later move is chosen by about 2 * `samples` play-outs.

    A claim is a position, a better move and a worse one. It holds if each line after the better
    move ends `margin` above each line after the worse, or if luck does come into a line.
    """
    rng, held = np.random.default_rng(futures.job.schedule.seed), set[int]()
    lines, unknowns = dict[int, list[Game]](), {}
    for key, (game, *moves) in claims.items():
        start = game.view().sample(rng)
        lines[key], unknowns[key] = [start.copy() for _ in range(2 * LINES)], _unknowns(start)
        for at, line in enumerate(lines[key]):
            line.play(moves[at // LINES])
    for _ in range(MOST_CAREFUL_MOVES):
        held |= {key for key, own in lines.items() if {*map(_unknowns, own)} != {unknowns[key]}}
        lines = {key: own for key, own in lines.items() if key not in held}
        if not (going := [line for own in lines.values() for line in own if not line.is_over]):
            break
        free = [line for line in going if len(line.legal_moves()) > 1]
        chosen = iter(best_moves(futures, free, yardstick, samples))
        for line in going:
            legal = line.legal_moves()
            line.play(next(chosen) if len(legal) > 1 else legal[0])
    for key, own in lines.items():
        seat = claims[key][0].to_move or 0
        ends = [yardstick.values(_ending(futures, line), seat).mean() for line in own]
        if min(ends[:LINES]) - max(ends[LINES:]) > margin:
            held.add(key)
    return held


def _ending(futures: Futures, line: Game) -> Endings:
    return result_of(line, 1) if line.is_over else futures.play([Branch.of(line, (), LINES)])[0]
