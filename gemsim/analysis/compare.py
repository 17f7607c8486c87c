"""`compare`: what differs between two runs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, cut_short, reported, sample_metrics
from gemsim.analysis.own_metrics import MetricFunction, MetricsLike, metric_column
from gemsim.analysis.recipes import Name, call, chosen
from gemsim.analysis.results import Result, keep_call, rows_of
from gemsim.analysis.samples import FEWEST_DEALS, Deals, Key, caveats, checked_run, rescored_note
from gemsim.analysis.sources import poor_shares
from gemsim.analysis.tolerances import Tolerance
from gemsim.core.labels import changes_in_words, values_in_words
from gemsim.core.options import Options, new_values
from gemsim.core.registry import BUILT_IN, is_known, spec_of
from gemsim.errors import GemsimError
from gemsim.runs.job import MAX_GAMES
from gemsim.runs.run import Run, store_of
from gemsim.runs.start import differing_keys
from gemsim.stats.estimates import Interval, Sums, bonferroni, checked_level, difference, estimate
from gemsim.stats.sample_sizes import games_needed
from gemsim.stats.verdicts import RATE_TOLERANCE, usual_tolerance, verdict
from gemsim.support.text import as_percent, counted, listed, sentence

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ALIKE = 0.25  # Two changes are much alike if they lie within this share of the larger.
MOST_SAID = 3
B_CHANGES = "Run b changes"
MAY_BE_CHANCE = "which may be chance"

# A figure before and after. In place of the first there may be a known rate, such as a fair share.
Pair = tuple[Sums | float, Sums]


class Comparison(Result):
    """The differences between two runs, as `compare` returns them. Each is `b` minus `a`.

    Attributes:
        table: One row for each figure, with its value in `a` and in `b`. The difference is
            `estimate`, and probably lies between `low` and `high`. The `verdict` is `differs`,
            `negligible` (within `tolerance`) or `undecided`, and `games_needed` says how many games
            in each run would probably settle an undecided row.
        a: The run that was compared with.
        b: The changed run.
        paired: Whether the runs were compared deal by deal, which gives narrower intervals.
    """

    def __init__(
        self, a: Run, b: Run, table: pd.DataFrame, finding: str, notes: list[str], *, paired: bool
    ) -> None:
        super().__init__(table, finding, notes, [b, a])
        self.a, self.b, self.paired = a, b, paired

    def plot(
        self, metric: str | MetricFunction | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the differences with their intervals, and shade what is negligible.

        Args:
            metric: A name such as `"score"` or `"win_share.seat"`. By default, all are drawn.
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> same = {"bots": "greedy", "games": 200, "progress": False}
            >>> a = gemsim.simulate("gems", **same)
            >>> b = gemsim.simulate("gems", rules={"card_points": 2}, **same)
            >>> gemsim.compare(a, b).plot("score").get_title("left")
            'What changes from a to b?'
        """
        from gemsim.analysis.charts import comparison

        return comparison(self, metric, ax)

    def _readable(self) -> pd.DataFrame:
        rows = [
            (
                words.label(row.metric),
                "" if row.by == "game" else words.subject(row.by, row.of),
                *words.format_of(row.metric).numbers((row.a, row.b), row.high - row.low),
                words.figure(row, change=True),
                readable_verdict(row),
            )
            for row in rows_of(self.table)
        ]
        return pd.DataFrame(rows, columns=["metric", "of", "a", "b", "b - a (interval)", "verdict"])


def readable_verdict(row: Any) -> str:
    """A verdict, with the games that an undecided one needs."""
    return "" if pd.isna(row.verdict) else ": ".join(filter(None, [row.verdict, words.needs(row)]))


def compare(
    a: Run,
    b: Run,
    *,
    metrics: MetricsLike = None,
    tolerance: float | Mapping[str, float] | None = None,
    level: float = 0.95,
) -> Comparison:
    """Find what differs between two runs, and whether each difference is more than chance.

    Runs with the same seed are compared deal by deal, which needs fewer games.

    Args:
        a: The run to compare with, such as one under the present rules.
        b: The changed run.
        metrics: Names such as `"win_share"` and functions of your own, as for `measure`. By
            default, the usual ones that both runs have are compared. Naming only a few settles
            them with fewer games.
        tolerance: The largest difference that is too small to matter, in the metric's own unit, or
            a mapping from metrics to such numbers. By default it is 0.01 (one percentage point) for
            rates and shares, and 1% of the first value for other metrics.
        level: The chance that all the intervals hold their true values at once.

    Returns:
        A `Comparison`, whose `table` has `b` minus `a` and a verdict for each figure.

    Examples:
        >>> import gemsim
        >>> same = {"bots": "greedy", "games": 200, "progress": False}
        >>> a = gemsim.simulate("gems", **same)
        >>> b = gemsim.simulate("gems", rules={"card_points": 2}, **same)
        >>> gemsim.compare(a, b, metrics="score.game").table.verdict.tolist()
        ['differs']
    """
    a, b = checked_run("compare", a), checked_run("compare", b)
    selection, level = Selection.of(metrics), checked_level(level)
    tolerances, first, second = Tolerance.of(tolerance, selection.own), a.settings, b.settings
    if store_of(a).family != store_of(b).family:
        raise GemsimError(
            f"A run of {first['game']} cannot be compared with a run of {second['game']}: "
            "they are different games."
        )
    deals, pairing = _shared_deals(a, b)
    selection.meet([a, b])
    sums_a, sums_b = (sample_metrics(run, selection, deals) for run in (a, b))
    sums_b = {  # A house rule has a name of its own, and the same rows.
        key._replace(of=first["game"]) if key.by == "game" else key: sums
        for key, sums in sums_b.items()
    }
    shown_keys = [*reported(sums_a, selection, first["players"])]
    shown_keys += reported(sums_b, selection, second["players"])
    same_seats = first["players"] == second["players"]
    keys = [key for key in dict.fromkeys(shown_keys) if comparable(key, sums_a, sums_b, same_seats)]
    notes = [] if same_seats else [OTHER_PLAYER_COUNT]
    lone = {key.of for key in sums_a.keys() ^ sums_b.keys() if key.by == "bot"}
    notes += [f"Only one run has figures for {listed(sorted(lone))}."] if lone else []
    if not same_seats and selection.names and "win_share" in selection.metrics:
        raise GemsimError(OTHER_PLAYER_COUNT)
    selection.require(keys, sums_a.keys() & sums_b.keys())

    games = _games_used(a, deals), _games_used(b, deals)
    pairs = {key: (sums_a[key], sums_b[key]) for key in keys}
    together = bonferroni(level, len(keys))
    table = differences(pairs, together, tolerances, games, paired=deals is not None)
    table = metric_column(table, [key.metric for key in keys])
    notes = [
        _what_changed(a, b),
        pairing,
        f"The intervals hold together at {as_percent(level)}.",
        *tolerances.notes(),
        *selection.notes(),
        *notes,
        *_run_notes(a, b, sums_a, sums_b, selection),
    ]
    result = Comparison(
        a, b, table, finding(table, condition(a, b)), notes, paired=deals is not None
    )
    keep_call(result, call("compare", Name("a"), Name("b"), **chosen(metrics, tolerance, level)))
    return result


def _run_notes(
    a: Run, b: Run, sums_a: Mapping[Key, Sums], sums_b: Mapping[Key, Sums], selection: Selection
) -> list[str]:
    of_a, of_b = (
        [*caveats(run), *cut_short(sums), *poor_shares(sums, selection)]
        for run, sums in ((a, sums_a), (b, sums_b))
    )
    notes = [f"{'Both runs' if note in of_b else 'Run a'}: {note}" for note in of_a]
    return notes + [f"Run b: {note}" for note in of_b if note not in of_a]


VERSION = "the rules version"
OTHER_PLAYER_COUNT = (
    "Win shares are not compared across player counts, since the fair share differs."
)


def comparable(key: Key, a: Mapping[Key, Sums], b: Mapping[Key, Sums], same_seats: bool) -> bool:
    """Whether a row means the same in two runs."""
    return key in a and key in b and (same_seats or key.metric != "win_share")


def differences(
    pairs: Mapping[Any, Pair],
    level: float,
    tolerances: Tolerance | None = None,
    games: tuple[int, int] | None = None,
    *,
    names: Sequence[str] = Key._fields,
    paired: bool = True,
) -> pd.DataFrame:
    """The table of `compare`: each pair's second minus its first, with an interval at `level`.

    The pairs' keys fill the columns `names`, and must be `Key`s if there are `tolerances`.
    `games` are those behind the first and the second figures, and give `games_needed`.
    """
    rows = []
    for key, (a, b) in pairs.items():
        # Of paired runs, the one with more games to a deal needs more games for as many deals.
        size: float | None = max(games) if games else None
        if isinstance(a, Sums):
            interval, before = difference(a, b, level, paired=paired), a.value
            tolerance = tolerances.for_figure(key.metric, a) if tolerances else usual_tolerance(a)
            if games and not paired:
                size = _as_equal_runs(a, b, games, level)
        else:
            value, low, high, deals = estimate(b, level)
            interval, before = Interval(value - a, low - a, high - a, deals), a
            tolerance = RATE_TOLERANCE
        judged = verdict(interval.low, interval.high, tolerance)
        needed = None if size is None else games_needed(interval, level, tolerance, size, MAX_GAMES)
        rows.append((*key, *interval, judged, needed, tolerance, before, b.value))
    columns = [*names, *Interval._fields, "verdict", "games_needed", "tolerance", "a", "b"]
    return pd.DataFrame(rows, columns=columns).astype({"games_needed": "Int64"})


def _games_used(run: Run, deals: Deals | None) -> int:
    return len(Deals.whole_in(run) if deals is None else deals) * store_of(run).games_per_deal


def _as_equal_runs(a: Sums, b: Sums, games: tuple[int, int], level: float) -> float:
    """The size at which two unpaired runs of one size would be as precise as these are."""
    intervals = [estimate(sums, level) for sums in (a, b)]
    return float(np.average(games, weights=[(found.high - found.low) ** 2 for found in intervals]))


def _shared_deals(a: Run, b: Run) -> tuple[Deals | None, str]:
    if a.settings["seed"] != b.settings["seed"]:
        return None, (
            "The runs share no deals, so they are not paired; one seed for both would narrow "
            "the intervals."
        )
    if (store_of(a).start is None) != (store_of(b).start is None):
        return None, "Only one run is dealt, so the runs share no deals and are not paired."
    first, second = Deals.whole_in(a), Deals.whole_in(b)
    shared = first & second
    if min(len(first), len(second)) >= FEWEST_DEALS > len(shared):
        raise GemsimError("These partial runs have one seed, but too few finished deals in common.")
    unused = len(first) + len(second) - 2 * len(shared)
    rest = f", leaving out {unused:,} that only one run has" if unused else ""
    return shared, f"Paired on {counted(len(shared), 'shared deal')}{rest}."


def _of_variants(a: Run, b: Run, changes: str) -> str:
    """Of a game and its house rule. A bot's name does not say how it plays either."""
    said = [f"Run a is of {a.settings['game']}, and run b of {b.settings['game']}."]
    if changes:
        said.append(f"{B_CHANGES} {changes} too.")
    is_compiled = [run.settings["game"] in BUILT_IN for run in (a, b)]
    if any(is_compiled) and {*a.settings["bots"], *b.settings["bots"]} != {"random"}:
        said.append(
            "A compiled game has bots of its own, so a difference may come from the bots. "
            "Compare a house rule with its parent class, such as gemsim.games.Gems."
        )
    return " ".join(said)


def _other_start(a: Run, b: Run) -> str:
    first, second = store_of(a).start, store_of(b).start
    if first and second:
        keys = [key for key in differing_keys(first, second) if key != "game"]
        return f"The start position differs in {listed(keys)}." if keys else ""
    return f"Only run {'a' if first else 'b'} starts from a position." if first or second else ""


def _model(run: Run) -> type[Options] | None:
    """The options of a run's game, if that game is at hand."""
    game = run.settings["game"]
    return spec_of(game).options if is_known(game) else None


def _what_changed(a: Run, b: Run) -> str:
    first, second = (
        store_of(run).all_rules()
        | {name: run.settings[name] for name in ("players", "bots", "rotate")}
        | {VERSION: store_of(run).manifest["rules_version"]}
        for run in (a, b)
    )
    if first["bots"] == second["bots"]:
        for settings, run in ((first, a), (second, b)):
            settings |= {
                f"bot {bot['name']}": bot["parameters"] for bot in store_of(run).manifest["bots"]
            }
    if a.settings["game"] != b.settings["game"]:
        changes = changes_in_words(first, second | {VERSION: first[VERSION]}, _model(b))
        return f"{_of_variants(a, b, changes)} {_other_start(a, b)}".strip()
    changes = changes_in_words(first, second, _model(b))
    if changes:
        return f"{B_CHANGES} {changes}. {_other_start(a, b)}".strip()
    if start := _other_start(a, b):
        return start
    same, (old, new) = "The recorded settings are the same", (store_of(r).manifest for r in (a, b))
    if store_of(a).played_under != store_of(b).played_under:
        rescored = [name for name, run in (("a", a), ("b", b)) if rescored_note(run)]
        return f"{same}, but the games of {listed(rescored)} were played under other values."
    if "code" in old and "code" in new and old["code"] != new["code"]:
        return f"{same}, but other code played them, such as an edited bot."
    return f"{same}."


def headline_order(table: pd.DataFrame, estimate: str = "estimate") -> pd.DataFrame:
    """For each metric that differs, its largest difference, in the order of the metrics.

    Where all seats move much alike, the row of the whole game speaks for them.
    """
    differing = table[table.verdict == "differs"]
    sizes = differing[estimate].abs().round(12)
    sizes = sizes.mask(differing.by == "game", sizes / (1 - ALIKE))
    return differing.loc[sizes.groupby(differing.metric, sort=False).idxmax()]


def condition(a: Run, b: Run) -> str:
    """Such as "with “Points for a figurine” set to 3, ", if one option is all that differs."""
    old, new, model = store_of(a).all_rules(), store_of(b).all_rules(), _model(b)
    values = new_values(old, new) if old.keys() == new.keys() else {}
    is_all = _what_changed(a, b) == f"{B_CHANGES} {changes_in_words(old, new, model)}."
    if len(values) != 1 or not is_all or model is None:
        return ""
    is_simple = isinstance(next(iter(values.values())), int | float | str)
    return f"with {values_in_words(model, values)}, " if is_simple else ""


def moved(row: Any) -> str:
    """A clause on a row of differences."""
    return words.movement(row, row.a, row.b, row.low, row.high)


def finding(table: pd.DataFrame, opening: str = "") -> str:
    """What a table of differences says. `opening` leads into its first sentence."""
    if changes := [moved(row) for row in rows_of(headline_order(table))]:
        return changes_said([opening + changes[0], *changes[1:]], table)
    if "undecided" not in set(table.verdict):
        return sentence(f"{opening}nothing changes by enough to matter")
    undecided = rows_of(table[table.verdict == "undecided"])
    row = max(
        (row for row in undecided if row.metric == undecided[0].metric),
        key=lambda row: round(abs(row.estimate), 12),
    )
    said = sentence(f"{opening}nothing clearly changes"), sentence(f"{moved(row)}, {MAY_BE_CHANCE}")
    return " ".join([*said, words.what_settles(row)])


def changes_said(clauses: Sequence[str], table: pd.DataFrame) -> str:
    """The first few changes, and the first metric even if it stays, since that is news too."""
    said = [sentence(clause) for clause in clauses[:MOST_SAID]]
    metric = table.metric.iloc[0]
    verdicts = set(table.verdict[table.metric == metric])
    if "differs" not in verdicts:
        how = "clearly change" if "undecided" in verdicts else "change by enough to matter"
        what = "chances of winning do" if metric == "win_share" else f"{words.label(metric)} does"
        said.append(f"The {what} not {how}.")
    if more := len(clauses[MOST_SAID:]):
        said.append(f"The table has clear changes in {counted(more, 'more metric')}.")
    return " ".join(said)
