"""The built-in metrics. `docs/reference/metrics.md` defines each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gemsim.analysis.occurrences import Occurrences, endings, score_events
from gemsim.analysis.parts import NOBODY, Array, Part, sole_highest
from gemsim.analysis.turns import forced_turns
from gemsim.runs.store.store import Store
from gemsim.stats.estimates import Unit

Row = tuple[str, str, Any, Any]  # by, of, and each game's numerator and denominator.

SOLITAIRE_OUTCOMES = ("won", "stuck", "resigned", "move_limit")
OTHER_FIGURES = {"winners_changed": "games whose winners change", "rating": "rating"}


class Kinds(NamedTuple):
    """The rows of a metric that has one for each kind of thing that happens."""

    by: str
    occurrences: Callable[[Part], Occurrences]


@dataclass(frozen=True)
class Metric:
    """A metric: its name in prose, and its rows for one part."""

    label: str
    unit: Unit
    rows: Callable[[Part, Store], Iterable[Row]] | Kinds
    needs_rivals: bool = False
    needs_moves: bool = False


def by_seat_and_bot(
    values: Array, part: Part, store: Store, out_of: Array | None = None
) -> Iterator[Row]:
    """A value of each seat, by seat and by bot. A bot that has every seat adds nothing."""
    for seat in range(part.players):
        yield "seat", str(seat), values[seat], 1 if out_of is None else out_of[seat]
    if len(store.bot_names) > 1 or part.players == 1:
        for at, name in enumerate(store.bot_names):
            sits = part.bots == at
            chances = sits if out_of is None else sits * out_of
            yield "bot", name, (values * sits).sum(axis=0), chances.sum(axis=0)


def _of_game(values: Callable[[Part], tuple[Any, Any]]) -> Callable[[Part, Store], list[Row]]:
    return lambda part, store: [("game", store.settings["game"], *values(part))]


def _score(part: Part, store: Store) -> Iterator[Row]:
    yield from by_seat_and_bot(part.scores, part, store)
    yield "game", store.settings["game"], part.scores.mean(axis=0), 1


def points_share(part: Part, _store: Store, also: Iterable[str] = ()) -> Iterator[Row]:
    """A row for each source. Those in `also` have one even if the run lacks them."""
    points = {
        source: part.seats(f"points_{source}") for source in part.sources if source != "start"
    }
    points |= {source: np.zeros_like(part.scores) for source in also if source not in points}
    gained = sum(np.maximum(values, 0).sum(axis=0) for values in points.values())
    for source, values in points.items():
        yield "source", source, values.sum(axis=0), gained


def margins(part: Part) -> Array:
    """Each game's first score minus its second."""
    first, *others = part.by_side(part.scores)
    second = np.iinfo(np.int64).min
    for scores in others:
        first, second = np.maximum(first, scores), np.maximum(second, np.minimum(first, scores))
    return np.asarray(first - second)


def _margin(part: Part) -> tuple[Any, Any]:
    return margins(part) * part.is_won_on_points, part.is_won_on_points


def _tie(part: Part) -> tuple[Any, Any]:
    return (part.by_side(part.win_shares) > 0).sum(axis=0) > 1, 1


def lead_changes(part: Part) -> Array:
    """How often each game's sole leader is another than the last one."""
    previous, changes = part.leaders[1], np.zeros(len(part.ids), np.int32)
    for leader in part.leaders[2:]:
        changes += (leader != previous) & (leader != NOBODY) & (previous != NOBODY)
        previous = np.where(leader == NOBODY, previous, leader)
    return changes


def _comeback(part: Part) -> tuple[Any, Any]:
    games = np.arange(len(part.ids))
    last = sole_highest(-part.by_side(part.standings[:, part.rounds // 2, games]))
    return part.by_side(part.win_shares)[last, games] * (last != NOBODY), last != NOBODY


def _decided_at(part: Part) -> tuple[Any, Any]:
    winner = part.winner
    rounds = np.arange(len(part.leaders), dtype=np.int32)[:, None]
    last_not_ahead = ((part.leaders != winner) * rounds).max(axis=0)
    # A game that the tie-break decides is decided at its very end.
    return np.minimum((last_not_ahead + 1) / part.rounds, 1) * (winner != NOBODY), winner != NOBODY


def _outcome_rate(part: Part, store: Store) -> Iterator[Row]:
    outcomes = list(SOLITAIRE_OUTCOMES) if part.players == 1 else ["move_limit"]
    if store.is_cooperative:
        outcomes.insert(0, "won")
    if store.is_cooperative or "lost" in store.outcomes:
        outcomes.insert(-1, "lost")
    for outcome in outcomes:
        yield "outcome", outcome, part.ended(outcome), 1


def _forced_rate(part: Part, store: Store) -> Iterator[Row]:
    forced, turns = forced_turns(part)
    yield from by_seat_and_bot(forced, part, store, turns)
    yield "game", store.settings["game"], forced.sum(axis=0), turns.sum(axis=0)


def _scoreless_rate(part: Part, store: Store) -> Iterator[Row]:
    scoreless = np.ones(part.scores.shape, bool)
    for source in part.sources:
        if source != "start":
            scoreless &= part.seats(f"points_{source}") <= 0
    yield from by_seat_and_bot(scoreless, part, store)
    yield "game", store.settings["game"], scoreless.sum(axis=0), part.players


USUAL = {
    "win_share": Metric(
        "win share", Unit.RATE, lambda part, store: by_seat_and_bot(part.win_shares, part, store)
    ),
    "score": Metric("mean score", Unit.AMOUNT, _score),
    "points_share": Metric("share of points", Unit.SHARE, points_share),
    "tie_rate": Metric("tie rate", Unit.RATE, _of_game(_tie), True),
    "margin": Metric("winning margin", Unit.AMOUNT, _of_game(_margin), True),
    "length": Metric("moves a game", Unit.AMOUNT, _of_game(lambda p: (p.lengths, 1))),
    "choices": Metric(
        "choices a move",
        Unit.AMOUNT,
        _of_game(lambda p: (p.total("choices"), p.lengths)),
        False,
        True,
    ),
    "lead_changes": Metric(
        "lead changes", Unit.AMOUNT, _of_game(lambda p: (lead_changes(p), 1)), True, True
    ),
    "comeback": Metric("comeback rate", Unit.RATE, _of_game(_comeback), True, True),
    "decided_at": Metric("time until decided", Unit.SHARE, _of_game(_decided_at), True, True),
    "outcome_rate": Metric("outcome rate", Unit.RATE, _outcome_rate),
}
METRICS = USUAL | {  # The others are measured only when they are named.
    "event_rate": Metric("event rate", Unit.AMOUNT, Kinds("event", score_events), needs_moves=True),
    "ending_rate": Metric("chance of an ending", Unit.RATE, Kinds("ending", endings)),
    "forced_rate": Metric("share of forced picks", Unit.RATE, _forced_rate, False, True),
    "scoreless_rate": Metric("chance of scoring nothing", Unit.RATE, _scoreless_rate),
}
