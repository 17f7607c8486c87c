"""What the figurine study counts in each game of gems."""

from collections.abc import Iterator, Sequence

import numpy as np

from gemsim.analysis.occurrences import trophies_lost
from gemsim.analysis.parts import Array, Part
from gemsim.analysis.samples import Key, PerGame, winners_changed
from gemsim.core.seat_rules import top_scorers
from gemsim.stats.estimates import Unit

LONGEST_CHAIN = 4  # Longer ones are counted with these.


def _won_and_lost(part: Part) -> tuple[Array, Array]:
    """Whether each event is a figurine won, and whether it is one lost."""
    is_lost = trophies_lost(part)
    return (part.names("events", "source", ["figurine"]) == 0) & ~is_lost, is_lost


def held(part: Part) -> Array:
    """The figurines of each seat in each game, at its end."""
    is_won, is_lost = _won_and_lost(part)
    return np.asarray(part.per_seat("events", is_won) - part.per_seat("events", is_lost))


def owners(part: Part) -> Iterator[tuple[Key, PerGame]]:
    """How often a figurine's owner wins."""
    figurines = held(part)
    wins = (figurines * part.win_shares).sum(axis=0)
    yield Key("owner_wins", "", ""), PerGame(wins, figurines.sum(axis=0), Unit.RATE)


def rescored(part: Part, values: Sequence[int]) -> Iterator[tuple[Key, PerGame]]:
    """Whether the winners change at each value. Gems has no floor, so repricing is exact."""
    figurines, rest = held(part), part.scores - part.seats("points_figurine")
    for value in values:
        scores = rest + value * figurines
        best = top_scorers(scores, later_seat_wins=part.breaks_ties)
        for how, figure in winners_changed(part.win_shares > 0, best):
            yield Key("rescored", how, str(value)), figure


def falls(part: Part) -> Iterator[tuple[Key, PerGame]]:
    """To which seat figurines fall, and the round in which the first, second and so on does."""
    figurines = held(part)
    for seat in range(part.players):
        yield Key("seat", "", str(seat)), PerGame(figurines[seat], figurines.sum(axis=0), Unit.RATE)
    is_won, is_lost = _won_and_lost(part)
    is_first = is_won & ~np.roll(is_lost, 1)
    game = part.column("events", "game_id")[is_first] - part.ids.start
    round_ = part.column("events", "round")[is_first]
    nth = np.arange(len(game)) - np.searchsorted(game, game)
    for place in range(int(nth.max(initial=-1)) + 1):
        games, shape = (game[nth == place],), (len(part.ids),)
        rounds = part.count(games, shape, round_[nth == place])
        yield (
            Key("round", "", str(place + 1)),
            PerGame(rounds, part.count(games, shape), Unit.AMOUNT),
        )


def chains(part: Part) -> Iterator[tuple[Key, PerGame]]:
    """The scoring turns with each number of matches, as a share of those and of points gained."""
    depth = part.column("moves", "chain")
    last = np.flatnonzero((depth > 0) & (np.append(depth[1:], 0) <= depth))
    so_far = np.cumsum(part.column("moves", "points"), dtype=np.int64)
    points = np.maximum(0, so_far[last] - so_far[last - depth[last]])
    cells = (
        np.minimum(depth[last], LONGEST_CHAIN) - 1,
        part.column("moves", "game_id")[last] - part.ids.start,
    )
    shape = LONGEST_CHAIN, len(part.ids)
    for what, counts in (
        ("turns", part.count(cells, shape)),
        ("points", part.count(cells, shape, points)),
    ):
        for length, row in enumerate(counts, 1):
            unit = Unit.RATE if what == "turns" else Unit.SHARE
            yield Key(what, "", str(length)), PerGame(row, counts.sum(axis=0), unit)
