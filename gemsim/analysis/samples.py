"""Adding up a run's games by deal, part by part, in bounded memory."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count

from gemsim.analysis.parts import Array, Part
from gemsim.analysis.rounds import UNSURE
from gemsim.core.labels import changes_in_words
from gemsim.core.registry import options_of
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, parts_of, store_of
from gemsim.stats.estimates import Sums, Unit
from gemsim.support.text import counted, shown
from gemsim.support.workers import worker_count

FEWEST_DEALS = 10
MOST_CLUSTERS = 50_000  # Past this, neighbouring deals share a cluster. They are independent still.
MOST_THREADS = 8
START_KEPT = "The points of the start position were left as they were."


class Key(NamedTuple):
    """What a figure is: `("win_share", "seat", "0")`."""

    metric: str
    by: str
    of: str


class PerGame(NamedTuple):
    """A figure's numerator and denominator in each game of a part."""

    numerator: Any
    denominator: Any
    unit: Unit


Figures = Callable[[Part], Iterable[tuple[Key, PerGame]]]


def winners_changed(before: Array, after: Array) -> list[tuple[str, PerGame]]:
    """Whether each game's winners change at all, and entirely, from which seats win."""
    changes = {"at all": (before != after).any(axis=0), "entirely": ~(before & after).any(axis=0)}
    return [(how, PerGame(changed, 1, Unit.RATE)) for how, changed in changes.items()]


def checked_run(what: str, run: object) -> Run:
    """`run`, checked to be one."""
    if not isinstance(run, Run):
        hint = " Open a folder with gemsim.load." if isinstance(run, str) else ""
        hint = " Its games are in its attribute .run." if hasattr(run, "run") else hint
        raise GemsimError(f"{what} takes a Run, not {shown(run)}.{hint}")
    return run


@dataclass(frozen=True)
class Deals:
    """A set of deal numbers, as stretches in order."""

    stretches: tuple[range, ...]

    @classmethod
    def whole_in(cls, run: Run) -> "Deals":
        """The deals of which a run has every game."""
        joined: list[range] = []
        for part in parts_of(run):
            touches = joined and joined[-1].stop == part.start
            joined.append(range(joined.pop().start, part.stop) if touches else part)
        size = store_of(run).games_per_deal
        return cls(
            tuple(filter(None, (range(-(-g.start // size), g.stop // size) for g in joined)))
        )

    def __len__(self) -> int:
        return sum(map(len, self.stretches))

    def __and__(self, other: "Deals") -> "Deals":
        overlaps = (
            range(max(mine.start, theirs.start), min(mine.stop, theirs.stop))
            for mine in self.stretches
            for theirs in other.stretches
        )
        return Deals(tuple(filter(None, overlaps)))

    def places(self, deals: Array) -> Array:
        """Each deal's place in the set, or -1."""
        places, before = np.full(len(deals), -1), 0
        for stretch in self.stretches:
            inside = (deals >= stretch.start) & (deals < stretch.stop)
            places[inside] = deals[inside] - stretch.start + before
            before += len(stretch)
        return places


def require_deals(deals: int, games_per_deal: int) -> None:
    """Refuse a sample that is too small for any honest interval."""
    if deals < FEWEST_DEALS:
        raise GemsimError(
            f"Too few games: an interval needs at least {FEWEST_DEALS} whole deals, which is "
            f"{FEWEST_DEALS * games_per_deal:,} games here, and there are only {deals}."
        )


class _Reduced(NamedTuple):
    numerator: Array
    denominator: Array
    deals: Array  # The places of the deals that count, in order.
    lowest: float
    highest: float
    unit: Unit


class _Tally:
    """One figure's sums so far."""

    def __init__(self, clusters: int, unit: Unit) -> None:
        self.numerator, self.denominator = np.zeros(clusters), np.zeros(clusters)
        self.unit, self.deals, self.last_deal = unit, 0, -1
        self.lowest, self.highest = np.inf, -np.inf

    def add(self, clusters: Array, part: _Reduced) -> None:
        self.numerator[clusters] += part.numerator
        self.denominator[clusters] += part.denominator
        self.lowest, self.highest = min(self.lowest, part.lowest), max(self.highest, part.highest)
        if len(part.deals):  # A deal may reach across two parts.
            self.deals += len(part.deals) - int(part.deals[0] == self.last_deal)
            self.last_deal = part.deals[-1]

    def sums(self) -> Sums:
        span = self.highest - self.lowest if self.unit is Unit.AMOUNT else 1
        return Sums(self.numerator, self.denominator, self.deals, max(1.0, float(span)), self.unit)


def _starts(labels: Array) -> Array:
    """Where each stretch of equal labels begins."""
    return np.flatnonzero(np.diff(labels, prepend=-1))


def sample(
    run: Run, figures: Figures, deals: Deals | None = None, *, most_clusters: int = MOST_CLUSTERS
) -> dict[Key, Sums]:
    """The sums of each defined figure over `deals`, which are by default all whole ones."""
    chosen = Deals.whole_in(run) if deals is None else deals
    store, count = store_of(run), len(chosen)
    require_deals(count, store.games_per_deal)
    cluster_size = -(-count // most_clusters)

    def reduce(ids: range) -> tuple[Array, Mapping[Key, _Reduced]]:
        places = chosen.places(np.arange(ids.start, ids.stop) // store.games_per_deal)
        kept = slice(None) if places.min() >= 0 else places >= 0
        places = places[kept]
        if not len(places):
            return places, {}
        starts, deal_starts, reduced = _starts(places // cluster_size), _starts(places), {}
        for key, figure in figures(Part(store, ids)):
            numerator = np.asarray(figure.numerator, np.float64)[kept]
            denominator = np.asarray(figure.denominator, np.float64)
            denominator = np.broadcast_to(denominator, len(ids))[kept]
            counting, each = places[deal_starts], numerator
            if np.ndim(figure.denominator):
                counting = counting[np.add.reduceat(denominator, deal_starts) > 0]
                each = numerator[denominator > 0] / denominator[denominator > 0]
            reduced[key] = _Reduced(
                np.add.reduceat(numerator, starts),
                np.add.reduceat(denominator, starts),
                counting,
                each.min(initial=np.inf),
                each.max(initial=-np.inf),
                figure.unit,
            )
        return places[starts] // cluster_size, reduced

    tallies: dict[Key, _Tally] = {}
    for clusters, reduced in _in_threads(reduce, parts_of(run)):
        for key, part in reduced.items():
            if key not in tallies:
                tallies[key] = _Tally(-(-count // cluster_size), part.unit)
            tallies[key].add(clusters, part)
    return {key: tally.sums() for key, tally in tallies.items() if tally.deals > 1}


def _in_threads(function: Callable[[range], Any], parts: Sequence[range]) -> Iterable[Any]:
    """Results in order, a few parts at a time. Not joblib: a cluster cannot read this disk."""
    if len(parts) == 1:
        yield function(parts[0])
        return
    threads = min(cpu_count(), worker_count(-1) or 1, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(parts), 16 * threads):
            yield from pool.map(function, parts[first : first + 16 * threads])


def rescored_note(run: Run) -> list[str]:
    """A note, if a run's moves were chosen under other point values than it is scored by."""
    store = store_of(run)
    if not store.is_rescored:
        return []
    model = options_of(run.settings["game"])
    changes = changes_in_words(store.all_rules(as_played=True), store.all_rules(), model)
    note = (
        f"The games were rescored after changing {changes}, so the bots chose their moves for the "
        "old values."
    )
    if store.start:
        note += f" {START_KEPT}"
    return [note] if changes else []


def caveats(run: Run) -> list[str]:
    """What a reader of any figure from this run should know."""
    notes = []
    if not run.is_complete:
        notes.append(f"The run is partial, with {len(run):,} of {run.settings['games']:,} games.")
    if store_of(run).manifest.get("mixed_code"):
        notes.append("The run was resumed after its code had changed, so it may mix two versions.")
    if start := store_of(run).start:
        notes.append(
            f"Every game starts from one position in round {start['round']}, so the figures "
            "describe that position and not the whole game. Scores include its points. Moves, "
            "rounds and points gained count from there on."
        )
    notes += rescored_note(run)
    if not all(Part(store_of(run), ids).has_sure_rounds for ids in parts_of(run)[:1]):
        notes.append(UNSURE)
    left_out = len(run) - len(Deals.whole_in(run)) * store_of(run).games_per_deal
    if left_out:
        notes.append(
            f"The figures leave out {counted(left_out, 'game')} of a deal that was not played in "
            "every seating, which would favour some seats."
        )
    return notes


def require_rivals(runs: Iterable[Run], what: str) -> None:
    """Refuse to rank players who win or lose together."""
    if any(store_of(run).is_cooperative for run in runs):
        raise GemsimError(
            f"{what} needs rivals, and these players win or lose together. Simulate the game with "
            "each bot, and compare the runs."
        )
