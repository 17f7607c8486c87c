"""Choosing metrics, built-in or a designer's own, and adding them up over a run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from gemsim.analysis.definitions import (
    METRICS,
    OTHER_FIGURES,
    USUAL,
    Kinds,
    Metric,
    Row,
    by_seat_and_bot,
    points_share,
)
from gemsim.analysis.occurrences import in_reading_order
from gemsim.analysis.own_metrics import OwnMetric, RateName
from gemsim.analysis.parts import Part, each_part
from gemsim.analysis.samples import Deals, Key, PerGame, sample
from gemsim.errors import GemsimError
from gemsim.runs.run import Run, store_of
from gemsim.runs.store.store import Store
from gemsim.stats.estimates import Sums, Unit
from gemsim.support.checks import one_of, several
from gemsim.support.text import shown

MOST_KINDS = 300  # The sums of each take up to a megabyte.
MOST_OFFERED = 60
SHARE = "points_share"


@dataclass(frozen=True)
class Selection:
    """The metrics that a user asked for, for the length of one analysis.

    It remembers the kinds of event and ending in the runs that it has met, and the sources of
    points that their house rules bring, so that one which another run lacks is 0 there.

    Attributes:
        names: Such as `win_share` or `win_share.seat.0`. None is the usual metrics.
        skipped: Metrics that are left out of the usual ones.
        added: Names that join the usual ones.
        own: The designer's own metrics that a name may stand for.
    """

    names: tuple[str, ...] | None
    skipped: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    own: Mapping[str, OwnMetric] = field(default_factory=dict)
    _happened: set[Key] = field(default_factory=set, compare=False)
    _possible: set[Key] = field(default_factory=set, compare=False)
    _met: set[object] = field(default_factory=set, compare=False)

    @classmethod
    def of(cls, metrics: Any, defined: Any = None) -> "Selection":
        """Check the names and functions. A name may also be that of a function in `defined`."""
        if isinstance(metrics, cls):
            return metrics
        if metrics is None:
            return cls(None)
        own: dict[str, OwnMetric] = {}
        if defined is not None:
            _names(defined, own)
        names = _names(metrics, own)
        for name in names:
            metric = name.partition(".")[0] if isinstance(name, str) else name
            if isinstance(name, str) and metric.startswith("win_rate") and metric not in own:
                raise GemsimError("Unknown metric 'win_rate'. Did you mean 'win_share'?")
            if metric == "minutes" and metric not in own:
                raise GemsimError(
                    "Minutes need a pace. In metrics, give gemsim.minutes(seconds), or the "
                    "minutes of gemsim.playtests(...)."
                )
            one_of("metric", metric, [*METRICS, *own])
        return cls(tuple(names), own=own)

    @property
    def asked(self) -> tuple[str, ...]:
        """The names that were given."""
        return self.names or self.added

    @cached_property
    def _usual(self) -> list[str]:
        return [name for name in USUAL if self.names is None and name not in self.skipped]

    @property
    def metrics(self) -> list[str]:
        """The metrics' plain names."""
        return list(dict.fromkeys([*self._usual, *(n.partition(".")[0] for n in self.asked)]))

    @property
    def needs_moves(self) -> bool:
        """Whether a metric needs the move log, or may need it."""
        return any(name in self.own or METRICS[name].needs_moves for name in self.metrics)

    @property
    def has_kinds(self) -> bool:
        """Whether a metric's rows depend on the runs that the selection has met."""
        return any(isinstance(self.definition(name).rows, Kinds) for name in self.metrics)

    def definition(self, name: str) -> Metric:
        """How a metric is computed. Whether an own one is a rate shows only in its values."""
        if name in self.own:
            return Metric(name, Unit.AMOUNT, partial(_own_rows, self.own[name]))
        return METRICS[name]

    def applicable(self, sides: int, log_moves: bool) -> list[str]:
        """The metrics that such a run has. One that was asked for by name must be among them."""
        found = []
        for name in self.metrics:
            if self.definition(name).needs_rivals and sides == 1:
                reason = "compares players, and this game has only one side"
            elif self.definition(name).needs_moves and not log_moves:
                reason = "needs the move log, which log_moves=False leaves out"
            else:
                found.append(name)
                continue
            if self.names is not None:
                raise GemsimError(f"The metric {name} {reason}.")
        return found

    def meet(self, runs: Iterable[Run]) -> None:
        """Learn the kinds in runs that will be compared, so that all get the same rows."""
        for run in runs:
            store = store_of(run)
            for name in self.applicable(len(store.sides), store.settings["log_moves"]):
                if isinstance(kinds := self.definition(name).rows, Kinds):
                    self._learn(name, kinds, run)
                elif name == SHARE:
                    self._learn_sources(run)

    def _learn_sources(self, run: Run) -> None:
        for part in islice(each_part(run), 1):
            for source in part.house_sources:
                key = Key(SHARE, "source", source)
                is_named = f"{SHARE}.{source}" in self.asked or ".".join(key) in self.asked
                if is_named or part.has_column("seats", f"points_{source}"):
                    self._possible.add(key)

    def _learn(self, name: str, kinds: Kinds, run: Run) -> None:
        if (mark := (name, store_of(run).folder, len(run))) in self._met:
            return
        self._met.add(mark)
        for part in each_part(run):
            found = kinds.occurrences(part)
            self._happened.update(Key(name, kinds.by, of) for of in found.names)
            for asked in self.asked:
                metric, _, of = asked.partition(".")
                if metric == name:
                    meant = found.possible.get(of.removeprefix(f"{kinds.by}."), ())
                    self._possible.update(Key(name, kinds.by, kind) for kind in meant)

    def kinds(self, name: str) -> list[str]:
        """A metric's kinds that were asked for: those that happened, and those known by name."""
        found = {key.of for key in self._happened if key.metric == name and self.holds(key)}
        named = {key.of for key in self._possible if key.metric == name}
        # A source that stands for its details has no row of its own.
        found |= {of for of in named if not any(n.startswith(f"{of}.") for n in found | named)}
        return in_reading_order(found)

    def holds(self, key: Key) -> bool:
        """Whether a row was asked for."""
        return key.metric in self._usual or any(selects(name, key) for name in self.asked)

    def require(self, keys: Iterable[Key], offered: Iterable[Key] = ()) -> None:
        """Raise if a name that was asked for has no row among `keys`."""
        keys, offered = list(keys), dict.fromkeys([*offered, *sorted(self._happened)])
        for name in self.names or ():
            if not any(selects(name, key) for key in keys):
                rows = [_name_of(key) for key in offered if key.metric == name.partition(".")[0]]
                if len(rows) > MOST_OFFERED:
                    rows[MOST_OFFERED:] = ["and others"]
                hint = (
                    f"The rows are: {', '.join(rows)}."
                    if rows
                    else "It is undefined in these games."
                )
                raise GemsimError(f"There is no figure for {name!r}. {hint}")

    def notes(self) -> list[str]:
        """A word on each own metric that has left games out, which is easily done by mistake."""
        noted = (getattr(metric.function, "note", None) for metric in self.own.values())
        return [note for note in noted if isinstance(note, str)] + [
            f"The metric {name} has no value for some games or seats, so its figures leave "
            "those out and do not count them as 0."
            for name, metric in self.own.items()
            if metric.has_gaps
        ]


def _name_of(key: Key) -> str:
    return f"{key.metric}.{key.of}" if key.by in ("event", "ending") else ".".join(key)


def _names(metrics: Any, own: dict[str, OwnMetric]) -> list[Any]:
    """The name of each metric that is given. Those that are functions are added to `own`."""
    is_one = isinstance(metrics, str | Mapping) or callable(metrics)
    names = []
    for item in [metrics] if is_one else several(metrics) or []:
        if isinstance(item, Mapping):
            names += [_add(OwnMetric(function, name), own) for name, function in item.items()]
        else:
            names.append(_add(OwnMetric(item), own) if callable(item) else item)
    if not names:
        raise GemsimError(
            f"metrics must be a name or a list of names and functions, not {shown(metrics)}."
        )
    return names


def _add(metric: OwnMetric, own: dict[str, OwnMetric]) -> str:
    name, cure = str(metric.name), "Rename it, or name it in a mapping: {'other_name': function}"
    if name in METRICS or name in OTHER_FIGURES:
        raise metric.mistake(f"gemsim has a figure of that name. {cure}")
    if own.setdefault(name, metric).function != metric.function:
        raise metric.mistake(f"another of your metrics has that name. {cure}")
    return name


def _own_rows(metric: OwnMetric, part: Part, store: Store) -> Iterable[Row]:
    values = metric.values(store, part.ids)
    is_given, values = ~np.isnan(values), np.nan_to_num(values)
    if values.ndim == 1:
        return [("game", store.settings["game"], values, is_given)]
    return by_seat_and_bot(values, part, store, is_given)


def selects(name: str, key: Key) -> bool:
    """Whether `metric`, `metric.by`, `metric.of` or `metric.by.of` stands for a row.

    A source also stands for the events of all its details.
    """
    metric, _, subject = name.partition(".")
    if metric == key.metric == "event_rate" and key.of.startswith(f"{subject}."):
        return True
    return metric == key.metric and subject in ("", key.by, key.of, f"{key.by}.{key.of}")


def sample_metrics(
    run: Run, selection: Selection, deals: Deals | None = None
) -> Mapping[Key, Sums]:
    """The sums of every row of the selected metrics, and of the rate of games cut short."""
    store = store_of(run)
    names = selection.applicable(len(store.sides), store.settings["log_moves"])
    metrics = {name: selection.definition(name) for name in [*names, "outcome_rate"]}
    selection.meet([run])
    kinds = {name: selection.kinds(name) for name in names}
    for name, found in kinds.items():
        if len(found) > MOST_KINDS:
            raise GemsimError(
                f"{name} has {len(found):,} rows here, and at most {MOST_KINDS} are measured at "
                f"once. Name those that you want, such as '{name}.{found[0]}'."
            )

    def rows(name: str, part: Part) -> Iterable[Row]:
        if name == SHARE:
            return points_share(part, store, kinds[name])
        if not isinstance(made := metrics[name].rows, Kinds):
            return made(part, store)
        happened = made.occurrences(part)
        return ((made.by, of, happened.per_game(of, len(part.ids)), 1) for of in kinds[name])

    def figures(part: Part) -> Iterator[tuple[Key, PerGame]]:
        for name, metric in metrics.items():
            for by, of, numerator, denominator in rows(name, part):
                yield Key(name, by, of), PerGame(numerator, denominator, metric.unit)

    sampled, finished = sample(run, figures, deals), {}
    for key in sorted(sampled, key=lambda key: list(metrics).index(key.metric)):
        sums = replace(sampled[key], is_count=key.metric == "event_rate")
        if key.metric in selection.own and selection.own[key.metric].is_rate:
            finished[key._replace(metric=RateName(key.metric))] = replace(sums, unit=Unit.RATE)
        else:
            finished[key] = sums
    return finished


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
