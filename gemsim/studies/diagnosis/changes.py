"""The changes of rules that bear on a problem, each in steps from the smallest."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gemsim.analysis.parts import Array
from gemsim.core.labels import labels_of
from gemsim.core.options import Options, all_values, is_seat_rule
from gemsim.core.seat_rules import top_scorers
from gemsim.studies.diagnosis.readings import Range, Reading
from gemsim.support.text import listed, number_word, plural

ANOTHER_CHOICE, TIE_BREAK = 0.5, 0.02  # Their sizes, where halving a number is 0.5 too.
MOST_POINTS_GIVEN = 200  # Steps in the search for a head start.
OF_ONE_THING = ("strong", "weak", "unreached")


class Change(NamedTuple):
    """Some `rules`, how large a change they are, what it is of, and how to say it."""

    rules: dict[str, Any]
    size: float
    subject: str
    advice: str


class Dial(NamedTuple):
    """Changes of one thing in one direction. Step 1 is the smallest, and `first` is tried first."""

    change: Callable[[int], Change]
    last: int = 1
    first: int = 1
    is_sure: bool = False  # That it bears on the problem, even while the figure does not move.


def _only(change: Change) -> Dial:
    return Dial(lambda _step: change)


def dials(options: Options, problem: Reading, scores: Array | None) -> Iterator[Dial]:
    """Those that bear on a problem, the likeliest first. `scores` are those of its games."""
    values = all_values(options)
    if problem.check == "seat" and scores is not None and is_seat_rule(options, "head_start"):
        yield from _head_starts(options, scores, problem.allowed)
    shares_ties = is_seat_rule(options, "tie_break") and values["tie_break"] == "shared"
    if problem.check in ("seat", "ties") and shares_ties:
        advice = "Let the later seat win a tie"
        yield _only(Change({"tie_break": "later_seat"}, TIE_BREAK, "a tie-break", advice))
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
        subject = f"“{label.text}”"
        for choice in (choice for choice in info.choices if choice != values[name]):
            advice = f"Set {subject} to “{label.of_value(choice)}”"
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
                text = labels_of(type(options))[name].text
                subject = f"the {column} of {card}" if column else f"“{text}” for {card}"
                low = 0 if column == "count" else info.low
                both = list(_both_ways(f"{name}.{entry}", value, low, info.high, subject))
                order = column == "count", column != "points", name != source
                found.append((order, both if problem.check == "strong" else both[::-1]))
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
            return Change({name: new}, step / max(1, abs(value)), subject, advice)

        if last > 0:
            yield Dial(change, last, min(last, max(1, abs(value) // 2)))


def _head_starts(options: Options, scores: Array, allowed: Range) -> Iterator[Dial]:
    """Adding points to the final scores predicts which head starts are worth playing.

    Points go, a few at a time, to the seat that wins least. One prediction is the first that is
    within the limits, and another the best of all.
    """
    players, is_later = len(scores), all_values(options)["tie_break"] == "later_seat"
    spread = float(np.std(scores - scores.mean(axis=0)))
    added, step, tried = np.zeros(players, int), max(1, round(spread / 20)), {}
    for _ in range(MOST_POINTS_GIVEN):
        best = top_scorers(scores + added[:, None], later_seat_wins=is_later)
        shares = (best / best.sum(axis=0)).mean(axis=1)
        if (key := tuple((added - added.min()).tolist())) in tried:
            break
        tried[key] = max(map(allowed.excess, shares.tolist()))
        added[shares.argmin()] += step * (1 if shares.min() > 0 else max(1, len(tried) // 10))
    tried.pop((0,) * players)
    within = [points for points, excess in tried.items() if excess < -0.25]
    given = [*(all_values(options)["head_start"] or ()), *[0] * players]
    for points in dict.fromkeys([*within[:1], *sorted(tried, key=tried.__getitem__)[:1]]):
        rules = {"head_start": [old + new for old, new in zip(given, points, strict=False)]}
        size = max(points) / max(1, float(np.abs(scores).mean()), spread)
        yield _only(Change(rules, size, "a head start", _giving(points)))


def _giving(points: tuple[int, ...]) -> str:
    gifts = []
    for amount in sorted(set(points) - {0}):
        seats = [str(seat + 1) for seat, each in enumerate(points) if each == amount]
        who = f"Players {listed(seats)}" if seats[1:] else f"Player {seats[0]}"
        gifts.append(f"{number_word(amount)} extra {plural('point', amount)} to {who}")
    return f"Give {listed(gifts)} at the start"
