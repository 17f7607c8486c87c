"""The figures of a game's review: its chances, what each move lost, and where it turned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gemsim.analysis.choices import LEVEL, Yardstick, best_moves
from gemsim.analysis.endgames import first_without_luck, holding_up
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.runs.futures import Branch, Endings, Futures, result_of
from gemsim.stats.estimates import Interval, bonferroni

# These are in standard deviations of a result, so they are 2, 6 and 10 points of win chance.
# A smaller loss may be the bot's doing: one that holds at 20 finds such faults in perfect Pig.
SLIP, MISTAKE, SWING = 0.04, 0.12, 0.2
SUSPECTS, TURNING_POINTS = 6, 3
CLOSER = 4  # A closer look has this many times the samples.


class Judged(NamedTuple):
    """One move against the best that was found."""

    best: str
    loss: float
    low: float
    high: float
    verdict: str


class Turn(NamedTuple):
    """A move, by its place in the history, at which a seat's chances changed."""

    at: int
    seat: int
    before: float
    after: float
    cause: str


def positions_of(game: Game) -> list[Game]:
    """The game before each of its moves, and last as it stands."""
    positions = [game.copy()]
    for _ in game.history:
        positions.append(positions[-1].copy())
        positions[-1].undo()
    return positions[::-1]


def _open_picks(game: Game) -> int:
    return ruleset_in(game).unresolved_moves(state_in(game))


def outlooks(futures: Futures, positions: Sequence[Game], samples: int) -> list[Endings]:
    """Each position's futures for an onlooker. A secret pick changes nothing until it is shown."""
    is_new = [at == 0 or not _open_picks(game) for at, game in enumerate(positions)]
    open_ = [game for game, new in zip(positions, is_new, strict=True) if new and not game.is_over]
    branches = [Branch.of(game, (), samples, onlooker=True) for game in open_]
    played = iter(futures.play(branches, alike=True))
    found: list[Endings] = []
    for game, new in zip(positions, is_new, strict=True):
        found.append(
            result_of(game, samples) if game.is_over else next(played) if new else found[-1]
        )
    return found


def judged_moves(
    futures: Futures, positions: Sequence[Game], yardstick: Yardstick, samples: int
) -> list[Judged]:
    """Each move from its mover's view, against a best move that was chosen on other samples.

    A rough look decides how many fresh samples each loss gets, and is then thrown away. The
    suspects get the most, and they share the risk of a false accusation evenly with all the rest.
    """
    made = [str(move) for move in positions[-1].history]
    judged = [Judged(move, 0.0, 0.0, 0.0, "forced") for move in made]
    free = [at for at in range(len(made)) if len(positions[at].legal_moves()) > 1]
    best = best_moves(futures, [positions[at] for at in free], yardstick, samples)
    for at, move in zip(free, best, strict=True):
        judged[at] = Judged(move, 0.0, 0.0, 0.0, "best")
    slip, mistake = SLIP * yardstick.spread, MISTAKE * yardstick.spread

    def losses(sizes: dict[int, int], level: float) -> dict[int, Interval]:
        branches = [
            Branch.of(positions[at], [judged[at].best, made[at]], sizes[at]) for at in sizes
        ]
        found = {}
        for at, endings in zip(sizes, futures.play(branches), strict=True):
            better, worse = yardstick.values(endings, positions[at].to_move or 0)
            found[at] = yardstick.gap(better, worse, level)
        return found

    rough = losses({at: samples // 2 for at in free if judged[at].best != made[at]}, LEVEL)
    unclear = [at for at, loss in rough.items() if slip < loss.estimate and loss.low < 2 * mistake]
    suspects = sorted(unclear, key=lambda at: -rough[at].low)[:SUSPECTS]
    rest = {at: samples if loss.estimate > slip else samples // 2 for at, loss in rough.items()}
    rest = {at: size for at, size in rest.items() if at not in suspects}
    for sizes in (dict.fromkeys(suspects, CLOSER * samples), rest):
        for at, (loss, low, high, _) in losses(sizes, bonferroni(LEVEL, len(sizes))).items():
            verdict = "negligible" if high <= slip else "undecided"
            if low > slip:
                verdict = "mistake" if low > mistake else "worse"
            judged[at] = Judged(judged[at].best, round(loss, 12), low, high, verdict)
    for at in _doubted(futures, positions, judged, yardstick, samples):
        judged[at] = judged[at]._replace(verdict="worse")
    return judged


def _doubted(
    futures: Futures,
    positions: Sequence[Game],
    judged: Sequence[Judged],
    yardstick: Yardstick,
    samples: int,
) -> set[int]:
    """The mistakes of a game's luckless end that careful play has not borne out."""
    made, first = positions[-1].history, first_without_luck(positions)
    places = [at for at in range(first, len(made)) if judged[at].verdict == "mistake"]
    if not places or futures.job.ruleset.has_simultaneous_moves(futures.job.players):
        return set()
    costliest = sorted(places, key=lambda at: -judged[at].loss)[:SUSPECTS]
    claims = {at: (positions[at], judged[at].best, str(made[at])) for at in costliest}
    margin = MISTAKE * yardstick.spread
    return set(places) - holding_up(futures, claims, yardstick, samples // 8, margin)


def turning_points(
    futures: Futures,
    positions: Sequence[Game],
    curve: Sequence[Endings],
    judged: Sequence[Judged],
    yardstick: Yardstick,
) -> tuple[list[Turn], list[Endings]]:
    """The largest swings of the curve that hold on fresh samples, and the curve with those samples.

    A swing has two parts: what the move changed on average, and what the luck after it did.
    """
    seats, history = range(len(positions[0].scores)), positions[-1].history
    means = np.array([[yardstick.values(each, seat).mean() for seat in seats] for each in curve])
    swings, least = np.abs(np.diff(means, axis=0)), SWING * yardstick.spread
    largest = np.argsort(-swings.max(axis=1), kind="stable")[:TURNING_POINTS]
    places = sorted(at for at in largest.tolist() if swings[at].max() >= least)
    if not places:
        return [], [*curve]
    samples, turns = 2 * curve[0].scores.shape[1], []
    curve = _renewed(futures, positions, curve, [*places, *(at + 1 for at in places)], samples)
    for at in places:
        game, mover = positions[at], positions[at].to_move or 0
        seat = mover if swings[at, mover] >= 0.75 * swings[at].max() else int(swings[at].argmax())
        (chosen,) = futures.play([Branch.of(game, [history[at]], samples, onlooker=True)])
        sides = (*curve[at : at + 2], chosen)
        before, after, expected = (yardstick.values(each, seat)[0] for each in sides)
        level = bonferroni(LEVEL, len(places))
        swing = yardstick.gap(after, before, level)
        if (swing.low > 0 or swing.high < 0) and abs(swing.estimate) >= least:
            cause = _cause(game, swing, float(expected.mean() - before.mean()), judged[at])
            turns.append(Turn(at, seat, float(before.mean()), float(after.mean()), cause))
    return turns, curve


def _renewed(
    futures: Futures,
    positions: Sequence[Game],
    curve: Sequence[Endings],
    places: Sequence[int],
    samples: int,
) -> list[Endings]:
    """The curve with fresh samples at some places, and wherever else it shares their samples."""
    first_with = {id(each): at for at, each in reversed([*enumerate(curve)])}
    firsts = sorted({first_with[id(curve[at])] for at in places})
    found = outlooks(futures, [positions[at] for at in firsts], samples)
    fresh = dict(zip(firsts, found, strict=True))
    return [fresh.get(first_with[id(each)], each) for each in curve]


def _cause(game: Game, swing: Interval, by_choice: float, judged: Judged) -> str:
    if _open_picks(game):
        return "picks"
    if by_choice / swing.estimate < 0.5:
        return "luck"
    return "mistake" if judged.verdict == "mistake" else "move"
