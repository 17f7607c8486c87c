"""Whether a bot that checks a finding played games of its own."""

from collections.abc import Mapping

import numpy as np

from gemsim.runs.run import Run

NO_OPINION = "no second opinion"
COMPARED = 500  # The first games of two runs.
MOST_MOVES = 1_000_000  # Fewer games are compared where they are very long.
ALMOST = 0.9  # A bot that repeats this share of another's games has little to add.


def _readable_games(run: Run) -> int:
    lengths = run.read("games", columns=["moves"], games=range(min(COMPARED, len(run)))).moves
    return max(1, int((lengths.cumsum() <= MOST_MOVES).sum()))


def _histories(run: Run, games: int) -> list[tuple[str, ...]]:
    moves = run.read("moves", columns=["game_id", "move"], games=range(games))
    starts = np.flatnonzero(np.diff(moves.game_id)) + 1
    return [*map(tuple, np.split(moves.move.to_numpy(object), starts))]


def repetition(bot: str, run: Run, earlier: Mapping[str, Run]) -> str:
    """A clause that says whose games `bot` repeated move for move, or nothing if nobody's.

    All the runs have their move logs, and the same deals in the same order.
    """
    for other, theirs in earlier.items():
        games = min(_readable_games(run), _readable_games(theirs))
        pairs = zip(_histories(run, games), _histories(theirs, games), strict=True)
        repeated = sum(mine == seen for mine, seen in pairs)
        if repeated >= ALMOST * games:
            same = "the same" if repeated == games else "almost the same"
            return f"{bot} played {same} games as {other}, so it is {NO_OPINION}"
    return ""
