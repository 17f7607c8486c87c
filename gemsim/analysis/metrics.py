"""The metrics of a run. `docs/reference/metrics.md` defines each."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gemsim.analysis.parts import NOBODY, Array, Part, sole_highest
from gemsim.analysis.samples import Deals, Key, PerGame, sample
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, store_of
from gemsim.runs.store.store import Store
from gemsim.stats.estimates import Sums, Unit
from gemsim.support.checks import one_of, several
from gemsim.support.text import shown

Row = tuple[str, str, Any, Any]  # by, of, and each game's numerator and denominator.

SOLITAIRE_OUTCOMES = ("won", "stuck", "resigned", "move_limit")


@dataclass(frozen=True)
class Metric:
    """A metric: its name in prose, and its rows for one part."""

    label: str
    unit: Unit
    rows: Callable[[Part, Store], Iterable[Row]]
    needs_rivals: bool = False
    needs_moves: bool = False


def by_seat_and_bot(values: Array, part: Part, store: Store) -> Iterator[Row]:
    """A value of each seat, by seat and by bot. A bot that has every seat adds nothing."""
    for seat in range(part.players):
        yield "seat", str(seat), values[seat], 1
    if len(store.bot_names) > 1 or part.players == 1:
        for at, name in enumerate(store.bot_names):
            sits = part.bots == at
            yield "bot", name, (values * sits).sum(axis=0), sits.sum(axis=0)


def _of_game(values: Callable[[Part], tuple[Any, Any]]) -> Callable[[Part, Store], list[Row]]:
    return lambda part, store: [("game", store.settings["game"], *values(part))]


def _score(part: Part, store: Store) -> Iterator[Row]:
    yield from by_seat_and_bot(part.scores, part, store)
    yield "game", store.settings["game"], part.scores.mean(axis=0), 1


def _points_share(part: Part, _store: Store) -> Iterator[Row]:
    points = {
        source: part.seats(f"points_{source}") for source in part.sources if source != "start"
    }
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


METRICS = {
    "win_share": Metric(
        "win share", Unit.RATE, lambda part, store: by_seat_and_bot(part.win_shares, part, store)
    ),
    "score": Metric("mean score", Unit.AMOUNT, _score),
    "points_share": Metric("share of points", Unit.SHARE, _points_share),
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
    "decided_at": Metric("point of decision", Unit.SHARE, _of_game(_decided_at), True, True),
    "outcome_rate": Metric("outcome rate", Unit.RATE, _outcome_rate),
}


@dataclass(frozen=True)
class Selection:
    """The metrics that a user asked for, such as `win_share` or `win_share.seat.0`. None is all."""

    names: tuple[str, ...] | None
    skipped: tuple[str, ...] = ()  # Metrics that "all" leaves out.

    @classmethod
    def of(cls, metrics: Any) -> "Selection":
        """Check the names."""
        if isinstance(metrics, cls):
            return metrics
        if metrics is None:
            return cls(None)
        names = [metrics] if isinstance(metrics, str) else several(metrics)
        if not names:
            raise GemsimError(f"metrics must be a name or a list of names, not {shown(metrics)}.")
        for name in names:
            if isinstance(name, str) and name.startswith("win_rate"):
                raise GemsimError("Unknown metric 'win_rate'. Did you mean 'win_share'?")
            one_of("metric", name.partition(".")[0] if isinstance(name, str) else name, METRICS)
        return cls(tuple(names))

    @property
    def metrics(self) -> list[str]:
        """The metrics' plain names."""
        names = dict.fromkeys(name.partition(".")[0] for name in self.names or METRICS)
        return [name for name in names if name not in self.skipped]

    def applicable(self, sides: int, log_moves: bool) -> list[str]:
        """The metrics that such a run has. One that was asked for by name must be among them."""
        found = []
        for name in self.metrics:
            if METRICS[name].needs_rivals and sides == 1:
                reason = "compares players, and this game has only one side"
            elif METRICS[name].needs_moves and not log_moves:
                reason = "needs the move log, which log_moves=False leaves out"
            else:
                found.append(name)
                continue
            if self.names is not None:
                raise GemsimError(f"The metric {name} {reason}.")
        return found

    def holds(self, key: Key) -> bool:
        """Whether a row was asked for."""
        if self.names is None:
            return key.metric not in self.skipped
        return any(selects(name, key) for name in self.names)

    def require(self, keys: Iterable[Key], offered: Iterable[Key] = ()) -> None:
        """Raise if a name that was asked for has no row among `keys`."""
        keys = list(keys)
        for name in self.names or ():
            if not any(selects(name, key) for key in keys):
                rows = [".".join(key) for key in offered if key.metric == name.partition(".")[0]]
                hint = (
                    f"The rows are: {', '.join(rows)}."
                    if rows
                    else "It is undefined in these games."
                )
                raise GemsimError(f"There is no figure for {name!r}. {hint}")


def selects(name: str, key: Key) -> bool:
    """Whether `metric`, `metric.by`, `metric.of` or `metric.by.of` stands for a row."""
    metric, _, subject = name.partition(".")
    return metric == key.metric and subject in ("", key.by, key.of, f"{key.by}.{key.of}")


def sample_metrics(
    run: Run, selection: Selection, deals: Deals | None = None
) -> Mapping[Key, Sums]:
    """The sums of every row of the selected metrics, and of the rate of games cut short."""
    store = store_of(run)
    names = selection.applicable(len(store.sides), store.settings["log_moves"])

    def figures(part: Part) -> Iterator[tuple[Key, PerGame]]:
        for name in dict.fromkeys([*names, "outcome_rate"]):
            for by, of, numerator, denominator in METRICS[name].rows(part, store):
                yield Key(name, by, of), PerGame(numerator, denominator, METRICS[name].unit)

    return sample(run, figures, deals)


def headline_metric(players: int) -> str:
    """What tells best how well a player does."""
    return "win_share" if players > 1 else "score"


def bot_result(run: Run, bot: str) -> Sums:
    """The sums of one bot's headline metric."""
    metric = headline_metric(run.settings["players"])
    return sample_metrics(run, Selection.of(metric))[Key(metric, "bot", bot)]


CUT_SHORT = Key("outcome_rate", "outcome", "move_limit")


def reported(sums: Mapping[Key, Sums], selection: Selection, players: int) -> list[Key]:
    """The rows to show. Among rivals, the move limit is a row only if some game reached it."""
    quiet = players > 1 and selection.names is None and sums[CUT_SHORT].value == 0
    return [key for key in sums if selection.holds(key) and not (quiet and key == CUT_SHORT)]


def cut_short(sums: Mapping[Key, Sums]) -> list[str]:
    """A note on games that reached the move limit, if any did."""
    games = int(sums[CUT_SHORT].numerator.sum())
    if not games:
        return []
    return [
        f"{games:,} of {int(sums[CUT_SHORT].denominator.sum()):,} games reached the move limit. "
        "They count with the score that they had then."
    ]
