"""A designer's own metrics, wherever a built-in one goes."""

import re
from functools import partial

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.runs.run import parts_of
from tests.analysis.test_named_metrics import QUIET, Bounty, bounty, in_parts
from tests.helpers import figure, simulate
from tests.widgets.hands import text_of


def tied(t):
    return t.seats.groupby("game_id").win_share.max() < 1


def points(t):
    return t.seats.set_index(["game_id", "seat"]).score


def plies(t):
    return t.moves.groupby("game_id").size()


def prize(t):
    return t.games.set_index("game_id").ending == "high roll"


@pytest.fixture(scope="module")
def run():
    return bounty()


@pytest.mark.parametrize(
    ("own", "built_in"),
    [(tied, "tie_rate"), (plies, "length"), (points, ["score.seat", "score.bot"])],
)
def test_it_gets_the_intervals_and_verdicts_of_the_built_in_metric_that_it_copies(own, built_in):
    mixed = {"bots": ["greedy", "random"], "games": 200, "repeats": 2}
    a, b = (simulate(Bounty, rules={"sides": sides}, **mixed) for sides in (6, 3))
    for analyse in (
        partial(gemsim.measure, a),
        partial(gemsim.compare, a, b),
        partial(gemsim.sweep, Bounty, {"sides": [3]}, **QUIET | mixed),
    ):
        mine, theirs = (analyse(metrics=metrics).table for metrics in (own, built_in))
        assert set(mine.metric) == {own.__name__}
        assert_frame_equal(mine.drop(columns="metric"), theirs.drop(columns="metric"))


def test_booleans_read_as_percentages_and_numbers_as_means(run):
    assert "The rate of prize is 2" in gemsim.measure(run, metrics=prize).finding
    assert "The mean of plies is 1.8" in gemsim.measure(run, metrics=plies).finding
    swept = gemsim.sweep(Bounty, {"sides": [5]}, metrics=[prize, plies], **QUIET)
    compared = gemsim.compare(run, swept.runs[5], metrics=[prize, plies])
    for result in (swept, compared):
        assert re.search(r"rate of prize \w+ from [\d.]+% to [\d.]+%", result.finding)
        assert "of prize" in (ax := result.plot(prize)).get_xlabel() + ax.get_ylabel()


def test_it_sees_one_part_at_a_time_and_the_parts_do_not_matter(run):
    split, seen = in_parts(), []

    def sixes(t):
        seen.append(t.games.game_id.tolist())
        return t.events[t.events.points == 6].groupby(["seat", "game_id"]).ply.min()

    found = gemsim.measure(split, metrics=[sixes, prize]).table
    assert sorted(seen) == [list(part) for part in parts_of(split)]
    assert_frame_equal(found, gemsim.measure(run, metrics=[sixes, prize]).table)


def test_a_missing_entry_leaves_its_game_out_and_the_summary_says_so(run):
    def high(t):
        return t.seats.query("score > 3").groupby("game_id").score.max()

    def won_by_prize(t):
        return prize(t).where(plies(t) == 2)

    result = gemsim.measure(run, metrics=[high, won_by_prize, plies])
    for function in (high, won_by_prize):
        values, row = function(run).dropna(), figure(result, function.__name__)
        assert (row.estimate, row.deals) == (pytest.approx(values.mean()), len(values))
        assert f"{function.__name__} has no value for some games" in result.summary
    assert "plies has no value" not in result.summary
    assert "rate of won_by_prize" in result.finding


def test_changing_a_table_does_not_reach_another_metric(run):
    def vandal(t):
        t.seats["score"] = 0
        return points(t)

    found = gemsim.measure(run, metrics=[vandal, points])
    assert figure(found, "points.0").estimate == run.seats.query("seat == 0").score.mean()


def test_a_mapping_names_it_and_a_tolerance_or_a_width_is_given_by_that_name(run):
    named = ["win_share", {"game length": lambda t: plies(t)}]
    result = gemsim.compare(run, bounty(sides=5), metrics=named, tolerance={"game length": 1})
    assert figure(result, "game length").verdict == "negligible"
    swept = gemsim.sweep(Bounty, {"sides": [5]}, metrics=prize, width={prize: 0.08}, **QUIET)
    assert len(swept.baseline) > 200
    assert (swept.table.high - swept.table.low).max() <= 0.08
    with pytest.raises(gemsim.GemsimError, match="is a fraction"):
        gemsim.compare(run, run, metrics=prize, tolerance=2)


def test_it_is_a_goal_as_a_function_or_by_name():
    recommend = partial(gemsim.recommend, Bounty, {"sides": [5, 20]}, check_with=None, **QUIET)
    result = recommend({prize: (0.6, None)})
    assert result.rules == {"sides": 20}
    assert "%" in repr(result).splitlines()[-1]
    assert recommend({"p.0": (8, 14)}, metrics={"p": points}).rules == {"sides": 20}
    with pytest.raises(gemsim.GemsimError, match="as a fraction"):
        recommend({prize: (20, 30)})


def test_reports_show_it_and_their_code_gives_it_again(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    metrics = [prize, {"<b>$ & $": points}]
    for made, table in (
        (gemsim.report(run, metrics=metrics), "your_metrics"),
        (gemsim.report(gemsim.measure(run, metrics=metrics)), "your_metrics"),
        (gemsim.report(gemsim.compare(run, bounty(sides=5), metrics=metrics)), "differences"),
        (gemsim.report(gemsim.sweep(Bounty, {"sides": [5]}, metrics=metrics, **QUIET)), "sweep"),
    ):
        assert set(made.tables[table].metric) == {"prize", "<b>$ & $"}
        assert "# First define your metrics prize and metric_b." in made.code
        again = made.code.replace("gemsim.report(", "again = gemsim.report(")
        exec(again.replace("'report.html'", "None"), names := {"prize": prize, "metric_b": points})
        assert_frame_equal(names["again"].tables[table], made.tables[table])
    page = made.save("sweep.html").read_text(encoding="utf-8")
    assert "Is there a change in the rate of prize?" in page
    assert "<b>$" not in page


def test_the_explorer_leads_with_it_and_its_code_gives_it_again():
    explorer = gemsim.widgets.explore(
        Bounty, bots="random", games=200, metrics=[prize, "event_rate.die"], n_jobs=1
    )
    explorer.controls["rules.sides"].value = 5
    row = figure(explorer.result, "prize")
    assert (row.b, row.verdict) == (0, "differs")
    assert "The rate of prize falls from 2" in text_of(explorer)
    assert {"win_share", "prize", "event_rate"} <= set(explorer.table.metric)
    exec(explorer.code, names := {"prize": prize})
    assert_frame_equal(names["result"].table, explorer.result.table)
    explorer.controls["metric"].value = "ending_rate"
    assert figure(explorer.result, "ending_rate.high roll").b == 0


def misspelt(t):
    seats = t.seats
    return seats.groupby("game_id").scor.max()


def by_row(t):
    return t.games.moves > 1


def by_seat(t):
    return t.seats.groupby("seat").score.mean()


def repeated(t):
    return t.seats.set_index("game_id").score


def shifted(t):
    return plies(t).rename(lambda game: game + 1)


def texts(t):
    return t.games.set_index("game_id").outcome


def total(t):
    return t.seats.score.sum()


def frame(t):
    return t.seats.groupby("game_id")[["score"]].max()


def endless(t):
    return plies(t) / 0


def both(t):
    return pd.Series([True, 2], t.games.game_id[:2])


def score(t):
    return points(t)


@pytest.mark.parametrize(
    ("metrics", "cause", "line"),
    [
        (misspelt, "raised AttributeError: .*'scor'", 'return seats.groupby("game_id").scor.max()'),
        (by_row, "indexed by row number, and must be indexed by game_id", "def by_row(t):"),
        (by_seat, "indexed by seat, and must be", "def by_seat(t):"),
        (repeated, "several values for game_id 0", "def repeated(t):"),
        (shifted, "game_id 200, which is not in the tables", "def shifted(t):"),
        (texts, "must be numbers, or True and False, not '", "def texts(t):"),
        (total, "must return a Series", "def total(t):"),
        (frame, "type DataFrame, and must return a Series", "def frame(t):"),
        (endless, "infinite", "def endless(t):"),
        (both, "True or False in some games, and numbers in others", "def both(t):"),
        (score, "gemsim has a figure of that name", "def score(t):"),
        ([tied, {"tied": prize}], "another of your metrics has that name", "def prize(t):"),
        ({"a.b": prize}, "with no dot", "def prize(t):"),
        (lambda t: tied(t), "has no name", "(lambda t: tied(t),"),
    ],
)
def test_a_mistake_shows_its_cause_and_the_designers_line(run, metrics, cause, line):
    with pytest.raises(gemsim.GemsimError, match=cause) as caught:
        gemsim.measure(run, metrics=metrics)
    *_, place, text = str(caught.value).splitlines()
    assert "of test_own_metrics.py" in place
    assert text.strip().startswith(line)


def test_without_a_move_log_only_the_line_that_reads_it_is_refused(run):
    unlogged = bounty(log_moves=False)
    assert_frame_equal(*(gemsim.measure(games, metrics=tied).table for games in (run, unlogged)))
    with pytest.raises(gemsim.GemsimError, match=r"log_moves=False leaves out.\n +return t.moves"):
        gemsim.measure(unlogged, metrics=plies)
