"""`measure`: a run's metrics, with intervals."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.metrics import Selection, cut_short, reported, sample_metrics
from gemsim.analysis.own_metrics import MetricFunction, MetricsLike, metric_column
from gemsim.analysis.results import Result, readable_estimates, rows_of
from gemsim.analysis.samples import Deals, Key, caveats, checked_run
from gemsim.analysis.sources import poor_shares
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Interval, Sums, bonferroni, checked_level, estimate
from gemsim.stats.verdicts import RATE_TOLERANCE, SEAT_LIMIT, Judgement, overall, verdict
from gemsim.support.numbers import PERCENT, fair_share
from gemsim.support.text import as_percent, counted, listed, sentence, uncapitalised

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = [*Key._fields, *Interval._fields]
MOST_SAID = 3
WON = Key("outcome_rate", "outcome", "won")
SKILL_HIDES_SEATS = (
    "A gap in skill hides a seat's advantage, so judge seats with one bot in all of them."
)


class Measurement(Result):
    """A run's metrics, as `measure` returns them.

    Attributes:
        table: One row for each figure, which is named by `metric`, `by` (such as `"seat"`) and `of`
            (which seat, counted from 0). The true value probably lies between `low` and `high`,
            `estimate` is the best guess, and `deals` counts the deals behind it.
        run: The run that was measured.
        level: The chance that an interval holds the true value.
    """

    def __init__(
        self,
        run: Run,
        table: pd.DataFrame,
        finding: str,
        notes: list[str],
        level: float,
        selection: Selection,
    ) -> None:
        super().__init__(table, finding, notes, [run])
        self.run = run
        self.level = level
        self._selection = selection

    def plot(
        self, metric: str | MetricFunction | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw one metric's figures with their intervals.

        Args:
            metric: A name such as `"points_share"` or `"score.bot"`. By default, the first metric
                is drawn, or for a solitaire how its games end.
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
            >>> gemsim.measure(run).plot("points_share").get_title("left")
            'Where do the points come from?'
        """
        from gemsim.analysis.charts import measurement

        return measurement(self, metric, ax)

    def _readable(self) -> pd.DataFrame:
        return readable_estimates(self.table)


def measure(run: Run, *, metrics: MetricsLike = None, level: float = 0.95) -> Measurement:
    """Work out who wins, how players score and how close the games of a run are.

    Each figure comes with an interval, which shows how far it could be off by chance.

    Args:
        run: The games to measure, as `simulate` or `load` returned them.
        metrics: A name such as `"win_share.seat"` or `"event_rate"`, a function of your own, or a
            list of those. By default, the usual metrics that apply to the run are measured. A
            function gets some whole games as `t.games`, `t.seats`, `t.moves` and `t.events`, and
            returns a Series indexed by `game_id`, or by `game_id` and `seat`. A mapping gives
            functions other names.
        level: The chance that an interval holds the true value.

    Returns:
        A `Measurement`, with the figures in `table` and what they say in `summary`.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.measure(run, metrics="win_share").table[["by", "of", "estimate"]].round(2)
             by of  estimate
        0  seat  0       0.5
        1  seat  1       0.5
        >>> def long_game(t):
        ...     return t.games.set_index("game_id").moves > 80
        >>> gemsim.measure(run, metrics=long_game).table[["metric", "estimate"]].round(2)
              metric  estimate
        0  long_game      0.17
    """
    run, selection, level = checked_run("measure", run), Selection.of(metrics), checked_level(level)
    sums = sample_metrics(run, selection)
    keys = reported(sums, selection, run.settings["players"])
    selection.require(keys, sums)
    table = estimates(sums, keys, level)
    deals = len(Deals.whole_in(run))
    notes = [
        f"The figures come from {counted(deals, 'deal')}, and each interval is "
        f"{as_percent(level)} sure to hold its true value."
    ]
    finding = _finding(run, table, {key: sums[key] for key in keys}, level)
    notes += [*caveats(run), *cut_short(sums), *poor_shares(sums, selection), *selection.notes()]
    return Measurement(run, table, finding, notes, level, selection)


def selection_in(result: Measurement) -> Selection:
    """The metrics that a measurement was asked for."""
    return result._selection


def estimates(sums: Mapping[Key, Sums], keys: Sequence[Key], level: float) -> pd.DataFrame:
    """The table of `measure`."""
    table = pd.DataFrame([(*key, *estimate(sums[key], level)) for key in keys], columns=COLUMNS)
    return metric_column(table, [key.metric for key in keys])


def _finding(run: Run, table: pd.DataFrame, sums: Mapping[Key, Sums], level: float) -> str:
    settings = run.settings
    rows = {Key(*row[:3]): row for row in rows_of(table)}
    wins = {by: [key for key in rows if key[:2] == ("win_share", by)] for by in ("bot", "seat")}
    if settings["players"] == 1:
        score = Key("score", "game", settings["game"])
        parts = [f"wins {words.brief(rows[key])} of its games" for key in wins["bot"]]
        parts += [f"scores {words.brief(rows[score])} on average"] if score in rows else []
        if parts:
            return f"The bot {settings['bots'][0]} {listed(parts)}."
    if store_of(run).is_cooperative and WON in rows:
        return f"The players win together in {words.brief(rows[WON])} of games."
    sentences = []
    if wins["bot"]:
        sentences.append(_of_bots([rows[key] for key in wins["bot"]], settings["bots"]))
    bots_keep_seats = len(set(settings["bots"])) > 1 and not settings["rotate"]
    if bots_keep_seats and wins["seat"]:
        sentences.append("The bots kept their seats, so bot and seat cannot be told apart.")
    elif len(wins["seat"]) == settings["players"] > 1 and not store_of(run).is_cooperative:
        seat_sums = {key: sums[key] for key in wins["seat"]}
        sentences.append(seat_finding(run, seat_sums, level).text)
    return " ".join(sentences) or _first_figures(list(rows.values()))


def _of_bots(rows: list[Any], seated: list[str]) -> str:
    """How often each bot wins, the best first."""
    best, *others = sorted(rows, key=lambda row: -row.estimate)
    shares = [f"The bot {best.of} wins {words.brief(best)} of games"]
    shares += [f"{row.of} wins {words.brief(row)}" for row in others]
    said = [f"{listed(shares)}."]
    if others and best.low <= others[0].high:
        said.append(f"The lead of {best.of} may be chance.")
    if any(seated.count(row.of) > 1 for row in rows):
        said.append("If a bot plays in several seats, its figure is their average.")
    return " ".join(said)


def _first_figures(rows: list[Any]) -> str:
    """The first few metrics in words."""
    metrics = list(dict.fromkeys(row.metric for row in rows))[:MOST_SAID]
    return " ".join(_of_metric([row for row in rows if row.metric == each]) for each in metrics)


def _of_metric(rows: list[Any]) -> str:
    """The figure of the whole game if there is one, or else the two ends."""

    def said(row: Any) -> str:
        return words.statement(row, words.brief(row))

    rows = [row for row in rows if row.by == "game"] or rows
    highest, lowest = (pick(rows, key=lambda row: row.estimate) for pick in (max, min))
    if len(rows) <= 2 or highest is lowest:
        return " ".join(sentence(said(row)) for row in rows[:MOST_SAID])
    doubt = " That gap may be chance." if highest.low <= lowest.high else ""
    return f"At the highest, {said(highest)}. At the lowest, {said(lowest)}.{doubt}"


def against_fair(
    sums: Mapping[Key, Sums], fair: float, level: float
) -> tuple[dict[Key, Interval], dict[Key, str]]:
    """Win shares' intervals that hold together, and their verdicts. Two are a single question."""
    together = bonferroni(level, len(sums) if len(sums) > 2 else 1)
    intervals = {key: estimate(share, together) for key, share in sums.items()}
    verdicts = {
        key: verdict(found.low - fair, found.high - fair, RATE_TOLERANCE)
        for key, found in intervals.items()
    }
    return intervals, verdicts


def even_share(run: Run, seats: Iterable[Sums]) -> float:
    """The win share of a seat without an edge. It is less where all can lose."""
    shares = [sums.value for sums in seats]
    return (sum(shares) if "lost" in store_of(run).outcomes else 1) / len(shares)


def _if_slight(shares: Iterable[Interval], fair: float) -> str:
    """An edge can be real and yet too small to mend."""
    low, high = fair * (1 - SEAT_LIMIT), fair * (1 + SEAT_LIMIT)
    if not all(low <= share.low and share.high <= high for share in shares):
        return ""
    return " That edge is slight, and within the usual limit of a diagnosis."


def seat_finding(run: Run, sums: Mapping[Key, Sums], level: float) -> Judgement:
    """Whether seats are fair, allowing for a look at each."""
    if not store_of(run).has_equal_sides:
        text = "The teams differ in size, and partners split a win, so no share is the fair one."
        return Judgement(f"{text} A team's win rate is the sum of its seats' shares.", "undecided")
    fair, mixed = even_share(run, sums.values()), len(set(run.settings["bots"])) > 1
    intervals, verdicts = against_fair(sums, fair, level)
    judged = overall(verdicts.values())
    telling = [key for key in sums if verdicts[key] == judged]
    key = max(telling, key=lambda key: (round(abs(sums[key].value - fair), 12), sums[key].value))

    def wins(key: Key) -> str:
        """Only an interval that leaves the answer open is worth a place in the sentence."""
        value, low, high, _ = intervals[key]
        share = PERCENT.with_interval(value, low, high, fair=fair)
        if judged != "undecided":
            share = PERCENT.numbers([value], high - low)[0]
        return f"{words.subject('seat', key.of)} wins {share}"

    # Of two seats, one says all. Of more, name the furthest on the other side of fair too.
    opposite = [k for k in telling if (sums[k].value > fair) != (sums[key].value > fair)]
    named = [key]
    if judged == "differs" and opposite and len(sums) > 2:
        named.append(max(opposite, key=lambda k: abs(sums[k].value - fair)))
    even = fair_share(fair, *(limit for k in named for limit in intervals[k][1:3]))
    shares = [f"{wins(key)} of games", *map(wins, named[1:])]
    worst = f"{listed(shares)}, where {even} would be fair"
    near = f"within one percentage point of the fair {even}"
    wider = ""
    if judged == "undecided" and len(sums) > 2:
        wider = f" That range is wider than in the table, to allow for all {len(sums)} seats."
    if store_of(run).teams:
        wider = f" Partners split each win.{wider}"
    if mixed and judged == "negligible":
        return Judgement(f"{SKILL_HIDES_SEATS} Here every seat is {near}.", "undecided")
    if mixed and judged == "undecided":
        return Judgement(f"{SKILL_HIDES_SEATS} Here {worst}.{wider}", judged)
    texts = {
        "differs": f"The seats are not equal. {worst}.{_if_slight(intervals.values(), fair)}",
        "negligible": f"Every seat is {near}. At the furthest, {wins(key)} of games.",
        "undecided": f"These games cannot tell whether the seats are equal. {worst}.",
    }
    text = texts[judged]
    if store_of(run).start:
        text = f"From this position, {uncapitalised(text)}"
    return Judgement(text + wider, judged)
