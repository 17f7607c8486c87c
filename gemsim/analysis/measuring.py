"""`measure`: a run's metrics, with intervals."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.estimates import Interval, Sums, checked_level, estimate, widened
from gemsim.analysis.metrics import Selection, cut_short, reported, sample_metrics
from gemsim.analysis.results import Result, readable_estimates, rows_of
from gemsim.analysis.samples import Deals, Key, caveats, checked_run
from gemsim.analysis.verdicts import RATE_TOLERANCE, Judgement, overall, verdict
from gemsim.runs.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = [*Key._fields, *Interval._fields]
SKILL_HIDES_SEATS = (
    "A gap in skill hides a seat's advantage, so judge seats with one bot in all of them."
)


class Measurement(Result):
    """A run's metrics. `run` is that run."""

    def __init__(
        self, run: Run, table: pd.DataFrame, finding: str, notes: list[str], level: float
    ) -> None:
        super().__init__(table, finding, notes)
        self.run = run
        self.level = level

    def plot(self, metric: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw one metric, such as `"points_share"` or `"score.bot"`, or else the first."""
        from gemsim.plots.estimates import measurement

        return measurement(self, metric, ax)

    def _readable(self) -> pd.DataFrame:
        return readable_estimates(self.table)


def measure(
    run: Run, *, metrics: str | Sequence[str] | None = None, level: float = 0.95
) -> Measurement:
    """Estimate a run's metrics, reading one part at a time.

    Args:
        run: What `simulate` or `load` returned.
        metrics: Names such as `"win_share"` or `"win_share.seat"`. By default, all that apply.
        level: Of the intervals.
    """
    run, selection, level = checked_run("measure", run), Selection.of(metrics), checked_level(level)
    sums = sample_metrics(run, selection)
    keys = reported(sums, selection, run.settings["players"])
    selection.require(keys, sums)
    table = estimates(sums, keys, level)
    deals = len(Deals.whole_in(run))
    notes = [f"Intervals are {words.percent(level)}, from {words.counted(deals, 'deal')}."]
    finding = _finding(run, table, {key: sums[key] for key in keys}, level)
    return Measurement(run, table, finding, [*notes, *caveats(run), *cut_short(sums)], level)


def estimates(sums: Mapping[Key, Sums], keys: Sequence[Key], level: float) -> pd.DataFrame:
    """The table of `measure`."""
    return pd.DataFrame([(*key, *estimate(sums[key], level)) for key in keys], columns=COLUMNS)


def _finding(run: Run, table: pd.DataFrame, sums: Mapping[Key, Sums], level: float) -> str:
    settings = run.settings
    rows = {Key(*row[:3]): row for row in rows_of(table)}
    wins = {by: [key for key in rows if key[:2] == ("win_share", by)] for by in ("bot", "seat")}
    if settings["players"] == 1:
        score = Key("score", "game", settings["game"])
        parts = [f"wins {words.figure(rows[key])} of its games" for key in wins["bot"]]
        parts += [f"scores {words.figure(rows[score])}"] if score in rows else []
        if parts:
            return f"The bot {settings['bots'][0]} {words.listed(parts)}."
    sentences = []
    if wins["bot"]:
        seats = settings["bots"].count
        shares = [
            f"{key.of} {words.figure(rows[key])}{' a seat' * (seats(key.of) > 1)}"
            for key in sorted(wins["bot"], key=lambda key: -rows[key].estimate)
        ]
        sentences.append(f"Win shares are {words.listed(shares)}.")
    bots_keep_seats = len(set(settings["bots"])) > 1 and not settings["rotate"]
    if bots_keep_seats and wins["seat"]:
        sentences.append("The bots kept their seats, so bot and seat cannot be told apart.")
    elif len(wins["seat"]) == settings["players"] > 1:
        seat_sums = {key: sums[key] for key in wins["seat"]}
        sentences.append(seat_finding(seat_sums, level, mixed=len(set(settings["bots"])) > 1).text)
    first_rows = list(rows.values())[:3]
    plain = [f"{words.figure_name(row)} is {words.figure(row)}" for row in first_rows]
    return " ".join(sentences) or words.sentence(words.listed(plain))


def seat_finding(sums: Mapping[Key, Sums], level: float, *, mixed: bool) -> Judgement:
    """Whether seats are fair, allowing for a look at each. Two seats are a single question."""
    fair, together = 1 / len(sums), widened(level, len(sums) if len(sums) > 2 else 1)
    verdicts = {}
    for key, seat in sums.items():
        interval = estimate(seat, together)
        verdicts[key] = verdict(interval.low - fair, interval.high - fair, RATE_TOLERANCE)
    unfair = [key for key in sums if verdicts[key] == "differs"]
    key = max(
        unfair or sums, key=lambda key: (round(abs(sums[key].value - fair), 12), sums[key].value)
    )

    def wins(key: Key) -> str:
        share = words.with_interval("win_share", *estimate(sums[key], level)[:3], fair=fair)
        return f"{words.subject('seat', key.of)} wins {share}"

    # Of two seats, one says all. Of more, name the furthest on the other side of fair too.
    opposite = [k for k in unfair if (sums[k].value > fair) != (sums[key].value > fair)]
    named = [key]
    if opposite and len(sums) > 2:
        named.append(max(opposite, key=lambda k: abs(sums[k].value - fair)))
    worst = f"{' and '.join(map(wins, named))}, where {fair:.1%} would be fair"
    judged = overall(verdicts.values())
    if mixed and not unfair:
        return Judgement(f"{SKILL_HIDES_SEATS} Here {worst}.", "undecided")
    texts = {
        "differs": f"Seats are not equal: {worst}.",
        "negligible": f"Every seat is within one percentage point of the fair {fair:.1%}. "
        f"At the furthest, {wins(key)}.",
        "undecided": f"Whether seats are equal is undecided: {worst}.",
    }
    return Judgement(texts[judged], judged)
