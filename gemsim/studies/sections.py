"""A section of a study: one question, its figures, and how to draw them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.compare import Pair, differences
from gemsim.analysis.results import rows_of
from gemsim.analysis.second_opinions import NO_OPINION
from gemsim.stats.estimates import Interval, Sums, Unit, bonferroni, estimate, is_steady
from gemsim.stats.verdicts import Judgement, overall
from gemsim.support.numbers import PERCENT, NumberFormat, fair_share
from gemsim.support.text import capital, counted, listed, plural

Subject = tuple[Any, ...]

COLUMNS = [*Interval._fields, "percent", "verdict"]  # After those that name a row.
DISAGREE = "The bots disagree"
ALIKE = 0.25  # Two bots broadly agree on figures that are within this share of each other.


@dataclass(frozen=True)
class Section:
    """One question. `table` has a column for each of `names`, then each figure's interval.

    Attributes:
        measure: What the figures are, for an axis.
        is_change: Whether they are differences.
        along: The column that a line chart runs along. Without one, each row is drawn by itself.
        fair: Where to draw a dashed line, which a line chart's legend calls `fair_name`.
        focus: The values of the rows to draw, if not all.
        repeats: For each player count and bot that only repeated another's games, a clause that
            says so.
        chart: Draws the section, with its small print, where the usual chart will not do.
        pairs: What each difference is between.
    """

    question: str
    measure: str
    names: tuple[str, ...]
    table: pd.DataFrame
    finding: str = ""
    is_change: bool = False
    along: str | None = None
    fair: float | None = None
    fair_name: str = ""
    focus: Mapping[str, Any] = field(default_factory=dict)
    repeats: Mapping[tuple[int, str], str] = field(default_factory=dict)
    chart: Callable[["Section", str, Any], Any] | None = None
    pairs: Mapping[Subject, Pair] = field(default_factory=dict)

    @classmethod
    def of_levels(
        cls,
        question: str,
        measure: str,
        names: tuple[str, ...],
        figures: Mapping[Any, Sums],
        level: float,
        **fields: Any,
    ) -> "Section":
        """A section whose table is that of `levels`."""
        return cls(question, measure, names, levels(names, figures, level), **fields)

    @classmethod
    def of_changes(
        cls,
        question: str,
        measure: str,
        names: tuple[str, ...],
        pairs: Mapping[Any, Pair],
        level: float,
        **fields: Any,
    ) -> "Section":
        """A section of each pair's second minus its first, with intervals that hold together."""
        table = differences(pairs, bonferroni(level, len(pairs)), names=names)
        percent = pd.Series([second.unit is not Unit.AMOUNT for _, second in pairs.values()])
        table = table.assign(percent=percent)[[*names, *COLUMNS]]
        return cls(question, measure, names, table, is_change=True, pairs=pairs, **fields)

    def saying(self, finding: str) -> "Section":
        """This section with its finding."""
        return replace(self, finding=finding)

    @cached_property
    def _rows(self) -> list[Any]:
        return rows_of(self.table)

    def rows(self, **wanted: Any) -> list[Any]:
        """The rows whose columns have these values."""
        return [row for row in self._rows if all(getattr(row, k) == v for k, v in wanted.items())]

    def format_of(self, row: Any) -> NumberFormat:
        """How a row's figure is written."""
        return NumberFormat(row.percent, self.is_change)

    def text(self, row: Any, unit: str | None = None) -> str:
        """A row's estimate, with its interval unless it is a gap that never varies."""
        if self._is_steady_gap(row):
            return f"{row.estimate:+.3g} (every time)"
        found = row.estimate, row.low, row.high
        return self.format_of(row).with_interval(*found, fair=self.fair, unit=unit)

    def readable(self) -> pd.DataFrame:
        """The table as text for people."""
        rows = [
            {"": self.label(row), self.measure: self.text(row), "verdict": row.verdict}
            for row in self._rows
        ]
        return pd.DataFrame(rows).dropna(axis=1, how="all")

    def _pair(self, row: Any) -> Pair:
        return self.pairs[tuple(getattr(row, name) for name in self.names)]

    def _is_steady_gap(self, row: Any) -> bool:
        if not self.pairs or row.percent or row.verdict != "differs":
            return False
        first, second = self._pair(row)
        return isinstance(first, Sums) and is_steady(first, second)

    def ends(self, row: Any) -> list[str]:
        """The two figures that a row is the difference of, the usual one first."""
        first, second = self._pair(row)
        if isinstance(first, Sums):
            return NumberFormat(row.percent).rounded(
                [first.value, second.value], row.high - row.low
            )
        share = PERCENT.brief(second.value, first + row.low, first + row.high, fair=first)
        return [fair_share(first), share]

    def brief(self, row: Any) -> str:
        """A row's figure for a sentence. A distance from a fair share is given as the share."""
        if self.is_change and not isinstance(self._pair(row)[0], Sums):
            return self.ends(row)[1]
        return self.format_of(row).brief(row.estimate, row.low, row.high)

    def say(self, **wanted: Any) -> str:
        """The figure of the first row with these values."""
        return self.brief(self.rows(**wanted)[0])

    def label(self, row: Any, among: list[Any] | None = None, *, without: str | None = None) -> str:
        """What sets a row apart from the others, or from those in `among`."""
        rows = self.rows() if among is None else among
        names = [name for name in self.names if name != without]
        varied = [name for name in names if len({getattr(other, name) for other in rows}) > 1]
        if varied[:2] == ["players", "seat"]:
            rest = [_named(name, getattr(row, name)) for name in varied[2:]]
            return ", ".join([f"{_named('seat', row.seat)} of {row.players}", *rest])
        return ", ".join(_named(name, getattr(row, name)) for name in varied or names[-1:])


def _named(name: str, value: Any) -> str:
    if name == "seat":
        return words.subject("seat", value)
    if name in ("players", "runs"):
        return counted(value, name[:-1])
    return value if isinstance(value, str) else f"{name.replace('_', ' ')} {value}"


def _frame(names: tuple[str, ...], rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=[*names, *COLUMNS])


def levels(names: tuple[str, ...], figures: Mapping[Subject, Sums], level: float) -> pd.DataFrame:
    """A table of estimates."""
    rows = [
        (*subject, *estimate(sums, level), sums.unit is not Unit.AMOUNT, None)
        for subject, sums in figures.items()
    ]
    return _frame(names, rows)


def from_fair(sums: Sums, fair: float) -> Pair:
    """The pair whose difference is how far a rate lies from `fair`."""
    return fair, sums


def said(sums: Sums, level: float) -> str:
    """One figure, for a sentence."""
    return NumberFormat(sums.unit is not Unit.AMOUNT).brief(*estimate(sums, level)[:3])


def moves(section: Section, row: Any) -> str:
    """Such as "rises from 4% to 9%", for a row that differs."""
    before, after = section.ends(row)
    return f"{'rises' if row.estimate > 0 else 'falls'} from {before} to {after}"


def win_share(section: Section, row: Any) -> str:
    """Such as "wins 41% of games, where 50% is fair"."""
    fair, share = section.ends(row)
    return f"wins {share} of games, where {fair} is fair"


def extremes(subject: str, section: Section, rows: list[Any]) -> Judgement:
    """Where a `subject` lies furthest above and below the average of some rows, if anywhere."""
    judgement = overall(row.verdict for row in rows)
    if judgement != "differs":
        how = "hardly varies" if judgement == "negligible" else "does not clearly vary"
        return Judgement(f"{capital(subject)} {how}.", judgement)
    differing, clauses = [row for row in rows if row.verdict == "differs"], []
    for word, pick, sign in (("highest", max, 1), ("lowest", min, -1)):
        if sign * (row := pick(differing, key=lambda row: row.estimate)).estimate > 0:
            usual, own = section.ends(row)
            clauses.append(f"{word} for {section.label(row, rows)}, at {own}")
    text = f"{capital(subject)} is {', and '.join(clauses)}. The average is {usual}."
    return Judgement(text, judgement)


def dissent(findings: str) -> str:
    """What `agreement` said, to add to a headline, if a bot disagrees or is no check on it."""
    return f" {findings}" if DISAGREE in findings or NO_OPINION in findings else ""


def _players(row: Any) -> int:
    """A solitaire's tables have no such column."""
    return int(getattr(row, "players", 1))


def _repetitions(section: Section, bot: str) -> list[str]:
    """A sentence on the games that a bot repeated, with the player counts unless it is all."""
    counts = list(dict.fromkeys(map(_players, section.rows(bot=bot))))
    repeated: dict[str, list[str]] = {}
    for count in counts:
        if clause := section.repeats.get((count, bot)):
            repeated.setdefault(clause, []).append(str(count))
    return [
        f"The bot {clause}."
        if len(where) == len(counts)
        else f"With {listed(where)} players, {clause} there."
        for clause, where in repeated.items()
    ]


def agreement(section: Section, main: str, topic: str) -> str:
    """Whether the other bots' intervals overlap the main one's, in a table with a `bot` column.

    A bot has no say where it only repeated another's games. Nor has `greedy` beside `casual`,
    since no person plays as badly as it does.
    """

    def subject(row: Any) -> Subject:
        return tuple(getattr(row, name) for name in section.names if name != "bot")

    ours, sentences = {subject(row): row for row in section.rows(bot=main)}, []
    others = list(dict.fromkeys(row.bot for row in section.rows() if row.bot != main))
    agreeing, last_opening = [], ""
    for bot in others:
        if bot == "greedy" and "casual" in others:
            continue
        sentences += _repetitions(section, bot)
        own = [row for row in section.rows(bot=bot) if (_players(row), bot) not in section.repeats]
        pairs = [(ours[subject(row)], row) for row in own if subject(row) in ours]
        if not pairs:
            continue
        clashes = [(a, b) for a, b in pairs if a.low > b.high or b.low > a.high]
        if not clashes:
            agreeing.append(bot)
            continue
        a, b = max(clashes, key=lambda pair: abs(pair[0].estimate - pair[1].estimate))
        label = section.label(a, list(ours.values()), without="bot")
        where = f"For {label}, the" if len(ours) > 1 else "The"
        alike = all(abs(x.estimate - y.estimate) < ALIKE * abs(x.estimate) for x, y in clashes)
        opening = (
            f"The bots broadly agree on {topic}."
            if alike
            else f"{DISAGREE}, so {topic} depends on how people play."
        )
        if opening != last_opening:
            sentences.append(last_opening := opening)
        sentences.append(
            f"{where} figure is {section.brief(a)} with {main} and {section.brief(b)} with {bot}."
        )
    if agreeing:
        bots = f"{plural('bot', len(agreeing))} {listed(agreeing)}"
        sentences.append(f"{capital(topic)} is not clearly different with the {bots}.")
    return " ".join(sentences) or f"No other bot gave a figure to check {topic} against."
