"""How the built-in bots choose in a prototype. Each is handed a copy that hides what it must."""

import math
from collections.abc import Callable, Sequence

from gemsim.core.moves import Move
from gemsim.core.ruleset import State
from gemsim.plain.hiding import hidden_from
from gemsim.plain.looking_ahead import move_values, standing_of
from gemsim.plain.luck import Luck
from gemsim.plain.notation import Book
from gemsim.plain.prototype import Prototype, copy_game, referee_of
from gemsim.plain.turns import advance, finish_choice, mover_of, sides_of, value_in

WIN = 1_000  # What a win is worth, in points, where the rules name the winners.

# From a seat's view, the seat, its two or more moves and its luck, to the move that it makes.
Policy = Callable[[State, int, Sequence[Move], Luck], Move]


def best_at_once(
    view: Prototype, seat: int, moves: Sequence[Move], luck: Luck, *, book: Book
) -> Move:
    """The move that wins at once, or else gains the most by the end of its turn."""
    world = hidden_from(view, seat, book, guess=True, luck=luck.draw())
    values = [(*standing, luck.random()) for standing in move_values(world, book, map(str, moves))]
    return moves[values.index(max(values))]


def best_played_out(
    view: Prototype,
    seat: int,
    moves: Sequence[Move],
    luck: Luck,
    *,
    book: Book,
    iterations: int,
    horizon: int,
) -> Move:
    """Sequential halving over all moves, with random play-outs on the same samples for each."""
    totals = dict.fromkeys(luck.sample(moves, len(moves)), 0.0)
    stages, budget = math.ceil(math.log2(len(moves))), iterations
    for stage in range(stages):
        samples = max(budget // ((stages - stage) * len(totals)), int(budget >= len(totals)))
        budget -= samples * len(totals)
        for _ in range(samples):
            world, stream = hidden_from(view, seat, book, guess=True, luck=luck.draw()), luck.draw()
            for move in totals:
                game = copy_game(world)
                _play_out(game, book, str(move), Luck(stream), horizon)
                totals[move] += _lead(game, seat)
        best = sorted(totals, key=totals.__getitem__, reverse=True)[: (len(totals) + 1) // 2]
        totals = {move: totals[move] for move in best}
    return next(iter(totals))


def _play_out(game: Prototype, book: Book, move: str, luck: Luck, horizon: int) -> None:
    referee = referee_of(game)
    last_ply = referee.ply + horizon
    advance(game, book, value_in(game, book, move))
    finish_choice(game, book, luck)
    while referee.winners is None and referee.ply < last_ply:
        moves = list(book.offer(game, mover_of(game)).values())
        if not moves:  # A guess at the hidden cards may be one that the rules never meet.
            return
        advance(game, book, luck.choice(moves))


def _lead(game: Prototype, seat: int) -> float:
    """How far a seat's side is ahead of the best other, and what its win or loss is worth."""
    result, score = standing_of(game, seat)
    rivals = (standing_of(game, side[0])[1] for side in sides_of(game) if seat not in side)
    winners = referee_of(game).winners or ()
    sharers = sum(side[0] in winners for side in sides_of(game)) if result > 0 else 1
    return score - max(rivals, default=0) + WIN * result / sharers
