"""The changes of rules that bear on a problem, each in steps from the smallest."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gemsim.analysis.parts import Array
from gemsim.core.labels import labels_of, name_in_words
from gemsim.core.options import Options, all_values, is_seat_rule
from gemsim.core.seat_rules import top_scorers
from gemsim.studies.diagnosis.readings import Reading
from gemsim.support.sheets.cells import words_of
from gemsim.support.text import listed, number_word, plural

# Sizes, where halving a number is 0.5. To make a number 0 takes a rule out of the game.
ANOTHER_CHOICE, TIE_BREAK, TO_NOTHING = 0.5, 0.02, 2
ROOM = 0.25  # Scores foresee that a change works if it leaves this much room to the limit.
MOST_POINTS_GIVEN = 200  # Steps in the search for a head start.
OF_ONE_THING = ("strong", "weak", "unreached")
# Words in the headings of a card's columns. They only set the order in which changes are tried.
OF_POINTS, OF_COST = {"points", "point", "vp", "vps", "score", "value"}, {"cost", "price"}


class Change(NamedTuple):
    """Some `rules`, how large a change they are, what it is of, and how to say it.

    Attributes:
        may_remove: Whether a component that is then never offered counts as mended. One that a
            higher number has put out of reach is still in the box, and of no use.
        is_most_even: Whether it is the best of some head starts, none of which suits every seat.
    """

    rules: dict[str, Any]
    size: float
    subject: str
    advice: str
    may_remove: bool = True
    is_most_even: bool = False


class Dial(NamedTuple):
    """Changes of one thing in one direction. Step 1 is the smallest, and `first` is tried first."""

    change: Callable[[int], Change]
    last: int = 1
    first: int = 1
    is_sure: bool = False  # That it bears on the problem, even while the figure does not move.


def _only(change: Change) -> Dial:
    return Dial(lambda _step: change)


LATER_SEAT = Change(
    {"tie_break": "later_seat"}, TIE_BREAK, "a tie-break", "Let the later seat win a tie"
)


def _shares_ties(options: Options) -> bool:
    return is_seat_rule(options, "tie_break") and all_values(options)["tie_break"] == "shared"


def seat_rules(options: Options, problem: Reading, scores: Array | None) -> list[Change]:
    """The tie-break and the head starts that should work, by the `scores` of the games played.

    They change nothing but who wins, so they go before any other change, and need no trial.
    """
    if problem.check == "ties":
        return [LATER_SEAT] if _shares_ties(options) else []
    if problem.check != "seat" or scores is None:
        return []
    found = []
    excess = max(map(problem.allowed.excess, _shares(scores, is_later=True)))
    if _shares_ties(options) and excess < -ROOM:
        found.append(LATER_SEAT)
    if is_seat_rule(options, "head_start"):
        found += _head_starts(options, scores, problem)
    return found


def dials(options: Options, problem: Reading, scores: Array | None) -> Iterator[Dial]:
    """The other changes that bear on a problem, the likeliest first."""
    values = all_values(options)
    if problem.check == "seat" and scores is not None and is_seat_rule(options, "head_start"):
        yield _points_dial(options, scores, problem)
    if problem.check == "seat" and _shares_ties(options):
        yield _only(LATER_SEAT)
    if problem.check in OF_ONE_THING and (own := list(_own_numbers(options, problem))):
        yield from (dial._replace(is_sure=True) for dial in own)
        return
    words = set(problem.of.casefold().replace(".", "_").split("_"))
    for name, info in sorted(
        options.declared().items(), key=lambda item: words.isdisjoint(item[0].split("_"))
    ):
        if is_seat_rule(options, name) or name in options.unused():
            continue
        label = labels_of(type(options))[name]
        subject = name_in_words(type(options), name)
        for choice in (choice for choice in info.choices if choice != values[name]):
            said = label.of_value(choice)
            advice = f"Set {subject} to {said if said.isdecimal() else f'“{said}”'}"
            yield _only(Change({name: choice}, ANOTHER_CHOICE, subject, advice))
        if type(values[name]) is int and not info.choices:
            yield from _both_ways(name, values[name], info.low, info.high, subject)


def _own_numbers(options: Options, problem: Reading) -> Iterator[Dial]:
    """The cells of a card, and the entries of an option that are named after a component."""
    source, _, detail = problem.of.partition(".")
    names = {problem.of, detail, problem.of.removesuffix(" star")}
    found = []
    for name, info in options.declared().items():
        entries = {} if is_seat_rule(options, name) else options.entries(name)
        for entry, value in entries.items():
            card, _, column = entry.rpartition(".") if info.is_sheet else (entry, "", "")
            if card in names and type(value) is int:
                subject = name_in_words(type(options), f"{name}.{entry}")
                low = 0 if column == "count" else info.low
                both = list(_both_ways(f"{name}.{entry}", value, low, info.high, subject))
                heading = words_of(column or name)
                order = column == "count", name != source, OF_POINTS.isdisjoint(heading)
                is_lowered = (problem.check == "strong") == OF_COST.isdisjoint(heading)
                found.append((order, both if is_lowered else both[::-1]))
    for _, both in sorted(found, key=lambda item: item[0]):
        yield from both


def _both_ways(
    name: str, value: int, low: int | None, high: int | None, subject: str
) -> Iterator[Dial]:
    """Down, then up. A number that is not negative stays so."""
    reach = max(16, 4 * abs(value))
    lowest = max(value - reach if low is None else low, 0 if value >= 0 else value - reach)
    highest = min(value + reach if high is None else high, value + reach)
    for sign, last in ((-1, value - lowest), (1, highest - value)):

        def change(step: int, sign: int = sign) -> Change:
            new = value + sign * step
            advice = f"{'Raise' if sign > 0 else 'Lower'} {subject} from {value} to {new}"
            size = step / max(1, abs(value)) if new else TO_NOTHING
            return Change({name: new}, size, subject, advice, may_remove=sign < 0)

        if last > 0:
            yield Dial(change, last, min(last, max(1, abs(value) // 2)))


def _shares(scores: Array, *, is_later: bool) -> list[float]:
    best = top_scorers(scores, later_seat_wins=is_later)
    return [*(best / best.sum(axis=0)).mean(axis=1)]


def _spread(scores: Array) -> float:
    return float(np.std(scores - scores.mean(axis=0)))


def _head_starts(options: Options, scores: Array, problem: Reading) -> list[Change]:
    """Points go, a few at a time, to the seat that wins least.

    One answer is the first that leaves every seat well within the limits, and another the best
    of all, if that mends the problem's own seat.
    """
    players, is_later = len(scores), all_values(options)["tie_break"] == "later_seat"
    added, step = np.zeros(players, int), max(1, round(_spread(scores) / 20))
    tried: dict[tuple[int, ...], list[float]] = {}
    for _ in range(MOST_POINTS_GIVEN):
        if (key := tuple((added - added.min()).tolist())) in tried:
            break
        shares = _shares(scores + added[:, None], is_later=is_later)
        tried[key] = [*map(problem.allowed.excess, shares)]
        added[np.argmin(shares)] += step * (1 if min(shares) > 0 else max(1, len(tried) // 10))
    mending = [key for key, excess in tried.items() if any(key) and excess[int(problem.of)] < 0]
    within = [key for key in mending if max(tried[key]) < -ROOM]
    best = sorted(mending, key=lambda key: max(tried[key]))
    return [
        _head_start(options, scores, key)._replace(is_most_even=max(tried[key]) > 0)
        for key in dict.fromkeys(within[:1] + best[:1])
    ]


def _points_dial(options: Options, scores: Array, problem: Reading) -> Dial:
    """For where final scores foresee little, as in a race to a target."""
    is_behind, seat = problem.figure.estimate < problem.allowed.ideal, int(problem.of)

    def change(step: int) -> Change:
        points = tuple(step * ((at == seat) == is_behind) for at in range(len(scores)))
        return _head_start(options, scores, points)

    spread = max(1, round(_spread(scores)))
    return Dial(change, 4 * spread, max(1, spread // 4))


def _head_start(options: Options, scores: Array, points: tuple[int, ...]) -> Change:
    given = [*(all_values(options)["head_start"] or ()), *[0] * len(points)]
    rules = {"head_start": [old + new for old, new in zip(given, points, strict=False)]}
    size = max(points) / max(1, float(np.abs(scores).mean()), _spread(scores))
    gifts: list[str] = []
    for amount in sorted(set(points) - {0}):
        seats = [str(seat + 1) for seat, each in enumerate(points) if each == amount]
        who = f"{plural('Player', len(seats))} {listed(seats)}"
        if len(seats) == len(points) - 1 > 2:
            who = f"everyone but Player {points.index(0) + 1}"
        points_said = "" if gifts else f" extra {plural('point', amount)}"
        gifts.append(f"{number_word(amount)}{points_said} to {who}")
    return Change(rules, size, "a head start", f"Give {listed(gifts)} at the start")
