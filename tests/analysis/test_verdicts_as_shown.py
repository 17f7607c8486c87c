"""A reader who judges an interval as it is written comes to the verdict that stands beside it."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import gemsim
from gemsim.analysis import words
from gemsim.analysis.measure import seat_finding
from gemsim.analysis.samples import Key
from gemsim.bots import Random
from gemsim.experiments.tournament import Tournament
from gemsim.reports.chapters import SEATS, run_findings
from gemsim.stats.estimates import Sums, Unit
from gemsim.stats.verdicts import verdict
from gemsim.studies.sections import Section, extremes
from gemsim.support.numbers import (
    PERCENT,
    PERCENT_CHANGE,
    fair_share,
)
from tests.analysis.reading import limits_in, shown_verdict
from tests.helpers import simulate


def rows_near(marks, **columns):
    """Intervals of every width, with a limit that lies close to a mark."""
    rng = np.random.default_rng(0)
    for _ in range(1500):
        near = rng.choice(marks) + rng.choice([-1, 1]) * 10 ** rng.uniform(-8, -2)
        low, high = sorted([near, near + rng.choice([-1, 1]) * 10 ** rng.uniform(-3, -0.3)])
        yield SimpleNamespace(estimate=(low + high) / 2, low=low, high=high, **columns)


@pytest.mark.parametrize(("metric", "scale"), [("win_share", 100), ("score", 1)])
@pytest.mark.parametrize("tolerance", [0.01, 0.025])
def test_rounding_never_changes_the_verdict_on_a_change(metric, scale, tolerance):
    for row in rows_near([0, tolerance, -tolerance], metric=metric, tolerance=tolerance):
        shown = shown_verdict(words.figure(row, change=True), tolerance=tolerance * scale)
        assert shown == verdict(row.low, row.high, tolerance)


@pytest.mark.parametrize("players", [2, 3, 6, 7])
def test_rounding_never_moves_a_limit_across_the_fair_share(players):
    fair = 1 / players
    for row in rows_near([fair], metric="win_share"):
        ((low, high),) = limits_in(words.figure(row, fair=fair))
        shown = float(fair_share(fair, row.low, row.high).rstrip("%"))
        assert (low < shown, high > shown) == (row.low < fair, row.high > fair)


def test_rounding_never_moves_a_limit_across_a_goal():
    for row in rows_near([0.28, 0.36], metric="points_share", goal_low=0.28, goal_high=0.36):
        (shown,) = limits_in(words.figure(row))
        for limit, written in zip((row.low, row.high), shown, strict=True):
            assert (written >= 28, written <= 36) == (limit >= 0.28, limit <= 0.36)


def excludes_fair(text):
    fair = float(re.search(r"where ([\d.]+)% would", text)[1])
    return [not low <= fair <= high for low, high in limits_in(text)]


@pytest.mark.parametrize("mixed", [False, True])
def test_seats_are_undecided_just_where_the_interval_shown_holds_the_fair_share(mixed):
    rng, seen = np.random.default_rng(0), set()
    run = simulate("gems", ["random", "greedy" if mixed else "random"], games=2)
    for _ in range(300):
        players, deals = rng.integers(2, 7), rng.choice([50, 500, 8000])
        winners = rng.choice(players, deals, p=rng.dirichlet(np.full(players, deals / players)))
        sums = {
            Key("win_share", "seat", str(seat)): Sums(
                1.0 * (winners == seat), np.ones(deals), deals, 1, Unit.RATE
            )
            for seat in range(players)
        }
        text, judged, _ = seat_finding(run, sums, 0.95)
        if "within one percentage point" not in text:
            assert excludes_fair(text) == ([] if judged == "differs" else [False]), text
            seen.add(judged)
    assert seen == {"differs", "undecided"}


@pytest.mark.parametrize("fair", [1 / 2, 1 / 3, 1 / 6])
def test_a_brief_figure_that_differs_from_the_fair_share_never_reads_as_that_share(fair):
    for row in rows_near([fair]):
        if row.low >= 0 and not row.low <= fair <= row.high:
            text = PERCENT.brief(row.estimate, row.low, row.high, fair=fair)
            for shown in re.findall(r"[\d.]+", text):
                places = len(shown.partition(".")[2])
                gap = float(shown) - round(100 * fair, places)
                assert gap * (row.estimate - fair) > 0, (row, text)


def test_a_reports_findings_on_bots_seats_and_comebacks_agree_with_their_verdicts():
    bots, seen = [Random(name=name) for name in "abc"], set()
    for seed in range(30):
        measured = gemsim.measure(simulate("gems", bots, games=90, seed=seed), level=0.6)
        for question, (text, judged, _) in run_findings(measured).items():
            if question == SEATS:
                assert excludes_fair(text) == ([] if judged == "differs" else [False]), text
            else:
                assert ("may be chance" in text) == (judged == "undecided"), text
                seen.add(judged)
    assert seen == {"differs", "undecided"}


def test_a_section_with_an_undecided_row_does_not_say_that_nothing_varies():
    table = pd.DataFrame(
        [("a", 0.006, 0.003, 0.009, "negligible"), ("b", 0.004, -0.005, 0.013, "undecided")],
        columns=["rule", "estimate", "low", "high", "verdict"],
    )
    section = Section("", "", ("rule",), table.assign(percent=True), is_change=True)
    both, first = (extremes("it", section, section.rows()[:count])[:2] for count in (2, 1))
    assert both == ("It does not clearly vary.", "undecided")
    assert first == ("It hardly varies.", "negligible")


def test_a_tournaments_chart_shows_a_narrow_win_as_one():
    played = gemsim.tournament("gems", ["greedy", "random"], games=20, n_jobs=1, progress=False)
    pairs = played.pairs.assign(low=[0.502, 0.3], high=[0.7, 0.498], verdict=["beats", "loses"])
    chart = Tournament(played.table, pairs, played.runs, []).plot()
    assert any("50.2 to 70.0" in text.get_text() for text in chart.texts)


def test_one_percentage_point_is_singular():
    def change(value):
        return PERCENT_CHANGE.with_interval(value, -0.1, 0.12)

    assert "+1 percentage point (" in change(0.01)
    assert "1 percentage point (" in change(-0.01)
    assert "+2 percentage points (" in change(0.02)
