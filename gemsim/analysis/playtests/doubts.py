"""What looks mistyped on a sheet, by what the bots' games show to be possible."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gemsim.analysis.playtests.records import Record
from gemsim.analysis.playtests.stand_ins import Scores, Setup
from gemsim.support.text import counted, listed, shown

UNLIKELY = 0.01
STRAYS = 0.25  # More far scores than this share are how these people play, and no slips.


def review_sheet(setups: Sequence[Setup], trials: Sequence[Sequence[Scores]]) -> list[str]:
    """A sentence for each kind of doubt. Penalties that were written with no sign get one."""
    tables = [[trial[at] for trial in trials] for at in range(len(setups))]
    said = []
    if costs := _sign_penalties(setups, [games for trial in trials for games in trial]):
        said.append(f"The numbers under {listed([*map(shown, costs)])} are taken for points lost.")
    for doubts in (_far_scores(setups, tables), _wrong_sums(setups, tables)):
        if found := list(doubts):
            more = f" The same goes for {counted(len(found) - 1, 'other score')}."
            said.append(found[0] + (more if found[1:] else ""))
    return [*said, *_ranked_seats(setups)]


def _sign_penalties(setups: Sequence[Setup], simulated: Sequence[Scores]) -> list[str]:
    """Make negative, and name, the sources that only cost points and were written with no sign."""
    found = []
    for source in dict.fromkeys(source for setup in setups for source in setup.people.points):
        written = [setup.people.points[source] for setup in setups if source in setup.people.points]
        ours = np.nan_to_num(np.concatenate(written, axis=None))
        theirs = np.concatenate([games.points.get(source, [0]) for games in simulated], axis=None)
        if theirs.min() < 0 >= theirs.max() and ours.min() >= 0 < ours.max():
            found.append(source)
            for points in written:
                np.negative(points, out=points)
    return found


def _far_scores(setups: Sequence[Setup], tables: Sequence[Sequence[Scores]]) -> Iterator[str]:
    """Scores that lie further outside the bots' whole range than that range is wide."""
    far = []
    for setup, played in zip(setups, tables, strict=True):
        theirs = np.concatenate([games.scores for games in played])
        low, high, ours = theirs.min(), theirs.max(), setup.people.scores
        is_far = (ours < 2 * low - high) | (ours > 2 * high - low)
        far += [(setup.records[at], seat, low, high) for at, seat in np.argwhere(is_far)]
    if len(far) <= STRAYS * sum(setup.people.scores.size for setup in setups):
        for record, seat, low, high in far:
            yield (
                f"{_score_at(record, seat)}, where the bots score from {low:,.0f} to {high:,.0f}. "
                "It is counted, so check that it is typed right."
            )


def _wrong_sums(setups: Sequence[Setup], tables: Sequence[Sequence[Scores]]) -> Iterator[str]:
    """Scores that their sources do not explain, where those explain every score of the bots."""
    for setup, played in zip(setups, tables, strict=True):
        rests: dict[tuple[str, ...], set[int]] = {}
        for at, record in enumerate(setup.records):
            points = {name: each[at] for name, each in setup.people.points.items()}
            written = tuple(name for name, each in points.items() if np.isfinite(each).all())
            if written not in rests:
                rests[written] = _rests(played, written)
            if not written or record.saved or len(rests[written]) > 1:
                continue
            totals = np.sum([points[name] for name in written], axis=0) + min(rests[written])
            for seat, total in enumerate(totals):
                if setup.people.scores[at, seat] != total:
                    yield (
                        f"{_score_at(record, seat)}, but that player's points make {total:,.0f}. "
                        "Both are counted as typed, so check them."
                    )


def _score_at(record: Record, at: int) -> str:
    """How a doubt about one score begins. A sheet may have a row for each player."""
    seat = record.seats[at]
    return f"{seat.place or record.place}: this game has a score of {seat.score:,}"


def _rests(played: Sequence[Scores], sources: Sequence[str]) -> set[int]:
    """What is left of the bots' scores without those sources, such as a point at the start."""
    left = [games.scores - sum(games.points.get(name, 0) for name in sources) for games in played]
    return set(np.concatenate(left, axis=None).astype(int).tolist())


def _ranked_seats(setups: Sequence[Setup]) -> Iterator[str]:
    """People often list the winner first, and that would pass for the first seat's edge."""
    games = [
        [seat.score for seat in record.seats]
        for setup in setups
        for record in setup.records
        if record.is_seated and not record.saved and len({s.score for s in record.seats}) > 1
    ]
    is_ranked = all(scores == sorted(scores, reverse=True) for scores in games)
    if is_ranked and math.prod(1 / math.factorial(len(scores)) for scores in games) < UNLIKELY:
        yield (
            "In every game the scores fall from the first seat to the last, so the seats may be "
            "places at the finish. If so, ignore the first seat's share of wins, or put the "
            "players' names in the place of the seats."
        )
