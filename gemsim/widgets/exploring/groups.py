"""An answer's figures in groups, with a column for each variant, and which of them to show."""

import math
from dataclasses import dataclass, replace
from typing import Any

from gemsim.analysis import words
from gemsim.analysis.definitions import METRICS
from gemsim.analysis.measure import WON
from gemsim.analysis.metrics import selects
from gemsim.analysis.results import rows_of
from gemsim.analysis.samples import Key
from gemsim.runs.run import store_of
from gemsim.support.text import capital
from gemsim.widgets.exploring.figures import ENDINGS, EVENTS, key_of, rows_named, source_of
from gemsim.widgets.exploring.questions import Answer, Side
from gemsim.widgets.forms.changes import is_mentioned

COURSE = "The course of a game"
IN_POINTS = ("score", "points_share", "margin")  # New point values move these by themselves.
MOST_NEWS, MOST_LINES = 3, 12  # Groups in an overview, and lines in each.
TELLING_SHARE = 0.1  # The events of a source with less of the points count for less.
EVENT_WIDTHS = {1: 0.1, 100: 1.0}  # For two decimals, or one.

_TITLES = {
    "points_share": "Where the points come from",
    "outcome_rate": "How games end",
    ENDINGS: "Why games end",
}
_OF_WHOLE_GAME = {
    "tie_rate": "Ties",
    "comeback": "Comebacks",
    "forced_rate": "Forced picks",
    "scoreless_rate": "Players who score nothing",
}


@dataclass(frozen=True)
class Line:
    """One figure. `rows` has its row for each variant that has one, or that of the baseline alone.

    Rare events are counted in 100 games, which is their `scale`. Those of one source are all
    written as if their intervals had one `width`, so that they read alike.
    """

    key: Key
    name: str
    rows: dict[str, Any]
    scale: int = 1
    width: float | None = None

    @property
    def first(self) -> Any:
        """Any of its rows."""
        return next(iter(self.rows.values()))

    @property
    def baseline(self) -> float:
        """Its value in the baseline."""
        return float(getattr(self.first, "a", self.first.estimate))

    def number(self, value: float) -> str:
        """A value, as exactly as the line's narrowest interval supports."""
        written, rows, before = words.format_of(self.key.metric), self.rows.values(), self.baseline
        least = self.scale * written.least_width(before)
        width = self.width or max(least, self.scale * min(row.high - row.low for row in rows))
        apart = [self.scale * row.b for row in rows if getattr(row, "verdict", "") == "differs"]
        return written.numbers([self.scale * value, self.scale * before], width, apart)[0]

    def with_interval(self, row: Any) -> str:
        """A row's change, or else its value, with its interval."""
        if hasattr(row, "verdict"):
            return words.before_and_after(row, scale=self.scale)[2]
        values = (self.scale * value for value in (row.estimate, row.low, row.high))
        return words.format_of(row.metric).with_interval(*values)


@dataclass(frozen=True)
class Group:
    """Figures under one title. `hidden` counts those that there was no room for."""

    title: str
    lines: list[Line]
    hidden: int = 0


def _place(row: Any, is_detailed: bool) -> tuple[str, str]:
    """A row's group, and its name there."""
    if row.metric == EVENTS and is_detailed:
        return words.subject("source", source_of(row)), row.of.partition(".")[2] or "other"
    if row.metric == EVENTS:
        return "other scoring", words.subject(row.by, row.of)
    if row.by == "game":
        return COURSE, _OF_WHOLE_GAME.get(row.metric, capital(words.label(row.metric)))
    title = _TITLES.get(row.metric, capital(words.label(row.metric)))
    return title, words.subject(row.by, row.of).replace("move_limit", "move limit")


def all_groups(answer: Answer) -> list[Group]:
    """Every figure but the set-up's points, which never vary."""
    tables = {name: figures.result.table for name, figures in answer.compared.items()}
    by_key: dict[Key, dict[str, Any]] = {}
    for name, table in (tables or {"": answer.main.result.table}).items():
        for row in rows_of(table):
            by_key.setdefault(key_of(row), {})[name] = row
    detailed = {source_of(key) for key in by_key if key.metric == EVENTS and "." in key.of}
    groups: dict[tuple[bool, str], list[Line]] = {}
    for key, rows in by_key.items():
        is_event = key.metric == EVENTS
        if not (is_event and key.of == "start"):
            title, name = _place(key, is_event and source_of(key) in detailed)
            groups.setdefault((is_event, title), []).append(Line(key, name, rows))
    return [
        _of_events(title, lines) if is_event else Group(title, lines)
        for (is_event, title), lines in groups.items()
    ]


def _of_events(source: str, lines: list[Line]) -> Group:
    # By the baseline alone, so that the unit stays as the variant changes.
    scale = 100 if max(line.baseline for line in lines) <= 1 else 1
    title = f"{capital(source)}: times for a player in {games_of(scale)}"
    return Group(title, [replace(line, scale=scale, width=EVENT_WIDTHS[scale]) for line in lines])


def games_of(scale: int) -> str:
    """Among how many games events are counted."""
    return "a game" if scale == 1 else f"{scale} games"


def follows_price(row: Any, side: Side) -> bool:
    """Whether a change may be no more than a new point value at work.

    A source that is worth nothing has no events, so those of a repriced one may come and go too.
    A head start is a lead until anyone else scores, and losing that is one more change of lead.
    """
    if row.metric == "lead_changes":
        return side.has_head_start
    comes_or_goes = row.metric == EVENTS and 0 in (row.a, row.b)
    return side.is_repriced and (row.metric in IN_POINTS or comes_or_goes)


def is_about_winning(key: Key, answer: Answer) -> bool:
    """Whether a figure is a chance of winning. Without rivals, that is the game's outcome."""
    has_rivals = len(store_of(answer.runs["baseline"]).sides) > 1
    return key.metric == "win_share" if has_rivals else key == WON


def _repeats_another(row: Any, answer: Answer, side: Side) -> bool:
    if row.metric == ENDINGS:
        return bool(rows_named(answer.compared[side.name].result.table, f"outcome_rate.{row.of}"))
    if row.metric == "win_share":
        return not is_about_winning(key_of(row), answer)
    return side.job.players == 1 and row.by in ("seat", "bot") and row.metric in METRICS


def weight(row: Any, answer: Answer, side: Side) -> float:
    """How much a change matters to the game, on one scale for all units. 0 if it is no news.

    It is the least change that the interval allows, so that luck does not put a rare thing first.
    A rate has Cohen's h, a count its counterpart for counts, and an amount its relative change.
    """
    if row.verdict != "differs" or follows_price(row, side) or _repeats_another(row, answer, side):
        return 0
    before, after = row.a, row.a + min(row.low, row.high, key=abs)
    if row.metric == EVENTS:
        size = 2 * abs(math.sqrt(max(0, after)) - math.sqrt(before)) / max(1, math.sqrt(before))
        table = answer.compared[side.name].result.table
        shares = table[(table.metric == "points_share") & (table.of == source_of(row))]
        share = shares[["a", "b"]].abs().to_numpy().max() if len(shares) else TELLING_SHARE
        if 0 in (row.a, row.b):  # Mostly, the variant has just added the thing or taken it away.
            size /= 10
        return float(size * math.sqrt(min(1, max(share, 0.001) / TELLING_SHARE)))
    if words.is_percentage(row.metric):
        first, second = (math.asin(math.sqrt(min(1, abs(value)))) for value in (before, after))
        size = 2 * abs(second - first)
    else:
        size = abs(after - before) / max(abs(before), abs(after))
    factor = 2 if is_about_winning(key_of(row), answer) else 0.5 if row.metric in IN_POINTS else 1
    # What happens to the seats' scores and turns is mostly what happens to the whole game's.
    is_part = row.by in ("seat", "bot") and row.metric != "win_share"
    return float(size * factor * (0.5 if is_part else 1))


def news_in(line: Line, answer: Answer) -> float:
    """The weight of a line's change: in the present variant, or without one in any."""
    question = answer.question
    sides = [question.present] if question.present else question.variants
    return max(
        (weight(line.rows[side.name], answer, side) for side in sides if side.name in line.rows),
        default=0,
    )


def is_named(line: Line, answer: Answer) -> bool:
    """Whether a line is about a colour, a card or the like that a changed rule names."""
    detail = line.key.of.partition(".")[2] if line.key.metric == EVENTS else ""
    changes = " ".join(side.in_words() for side in answer.question.variants)
    return bool(detail) and is_mentioned(detail, changes)


def shown_groups(answer: Answer) -> list[Group]:
    """The headline's figures, or else an overview: the news first, and then what always matters."""
    groups, metric = all_groups(answer), answer.question.metric
    if metric:
        chosen = (
            Group(group.title, [line for line in group.lines if selects(metric, line.key)])
            for group in groups
        )
        return [group for group in chosen if group.lines]
    news = {group.title: max(news_in(line, answer) for line in group.lines) for group in groups}
    ranked = sorted(groups, key=lambda group: -news[group.title])
    named = [group for group in ranked if any(is_named(line, answer) for line in group.lines)]
    usual = [g for g in groups if any(is_about_winning(line.key, answer) for line in g.lines)]
    usual += [group for group in groups if group.title == COURSE]
    if not answer.question.variants:
        usual += [group for group in groups if group.lines[0].key.metric == "points_share"]
    chosen_groups = [*(g for g in ranked[:MOST_NEWS] if news[g.title]), *named[:1], *usual]
    return [_cut(group, answer) for group in {g.title: g for g in chosen_groups}.values()]


def _cut(group: Group, answer: Answer) -> Group:
    if group.title == COURSE or len(group.lines) <= MOST_LINES:
        return group
    ranked = sorted(
        group.lines, key=lambda line: (not is_named(line, answer), -news_in(line, answer))
    )
    kept = {line.key for line in ranked[:MOST_LINES]}
    lines = [line for line in group.lines if line.key in kept]
    return Group(group.title, lines, len(group.lines) - len(lines))
