import html
import threading

import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.runs.job import Job
from gemsim.support.notebook import progress_bar
from gemsim.widgets.exploring import pages, runner
from tests.helpers import assert_same_tables, figure, simulate
from tests.widgets.hands import explore, text_of


def test_the_figurine_slider_gives_the_comparison_that_its_code_gives():
    explorer = explore(metric="points_share", rules={"copies": 3}, seed=5)
    assert list(explorer.runs) == ["baseline"]
    explorer.controls["rules.figurine_points"].value = 0
    assert explorer.rules == {"figurine_points": 0}
    row = figure(explorer.result, "points_share.figurine")
    assert (row.b, row.verdict) == (0, "differs")
    assert "Figurine points: 5 → 0" in text_of(explorer)
    assert "The share of points from figurine falls from" in text_of(explorer)
    assert "Where the points come from" in explorer._view.chart.svg
    assert html.escape(explorer.code) in text_of(explorer)
    namespace = {}
    exec(explorer.code, namespace)
    assert_frame_equal(namespace["result"].table, explorer.result.table)
    assert_frame_equal(namespace["everything"].table, explorer.table)
    explorer.controls["reset"].click()
    assert (explorer.rules, list(explorer.runs)) == ({}, ["baseline"])


def test_wild_rounds_are_reordered_added_and_dropped():
    explorer = explore(
        "pavilion", bots="random", games=20, rules={"wild_order": ["red", "blue", "green"]}
    )
    for name, order in (
        ("raise 3", ["red", "green", "blue"]),
        ("shorter", ["red", "green"]),
        ("longer", ["red", "green", "blue"]),
    ):
        explorer.controls[f"rules.wild_order {name}"].click()
        assert explorer.runs["variant"].settings["rules"]["wild_order"] == order
    assert explorer.controls["rules.wild_order.2"].value == "green"


def test_bots_players_size_and_headline_follow_their_controls():
    explorer = explore()
    for name, value in {"players": 3, "bot": "blocker", "rival": "random", "games": 500}.items():
        explorer.controls[name].value = value
    expected = simulate("gems", ["blocker", "random", "random"], games=501)
    assert_same_tables(explorer.runs["baseline"], expected)
    explorer.controls["rules.card_points"].value = 2
    for metric in list(explorer.controls["metric"].options.values()):
        explorer.controls["metric"].value = metric
        assert set(explorer.result.table.metric) == {metric.partition(".")[0] or "win_share"}


def test_results_are_cached_and_a_larger_sample_adds_only_games(monkeypatch):
    explorer = explore()
    for value in (1, 2):
        explorer.controls["rules.figurine_points"].value = value
        runs = explorer.runs
    monkeypatch.delattr(runner, "run_job")
    explorer.controls["rules.figurine_points"].value = 1
    assert explorer.runs["baseline"] is runs["baseline"]
    explorer.controls["games"].value = 1000
    assert (len(explorer.runs["variant"]), len(runs["baseline"].games)) == (1000, 200)


@pytest.fixture
def held(monkeypatch):
    """Holds up each answer just before it is shown, and notes its size."""

    class Gate:
        reached, opened, sizes = threading.Event(), threading.Event(), []

    def picture(answer, groups, draw=pages.picture):
        Gate.sizes.append(answer.games)
        Gate.reached.set()
        Gate.opened.wait(30)
        return draw(answer, groups)

    return lambda: monkeypatch.setattr(pages, "picture", picture) or Gate


def test_a_late_result_never_replaces_a_newer_one(held):
    explorer, shown = explore(), []
    gate = held()
    explorer._view.summary.observe(lambda change: shown.append(change.new), "value")
    explorer.controls["rules.figurine_points"].value = 1
    assert gate.reached.wait(30)
    explorer.controls["rules.figurine_points"].value = 9
    gate.opened.set()
    explorer.wait()
    assert [("5 → 9" in text, "5 → 1" in text) for text in shown] == [(True, False)]


def test_long_work_gives_a_first_look_and_can_be_cancelled_and_taken_up_again(held):
    explorer, shown = explore(), []
    gate = held()
    explorer._view.summary.observe(lambda change: shown.append(change.new), "value")
    explorer.controls["games"].value = 20_000
    assert gate.reached.wait(30)
    assert 0 < explorer._view.bar.value < 1
    explorer.controls["cancel"].click()
    gate.opened.set()
    with pytest.raises(gemsim.GemsimError, match="cancelled"):
        _ = explorer.result
    assert (len(gate.sizes), shown) == (1, [])
    explorer.controls["run"].click()
    assert len(explorer.runs["baseline"]) == 20_000
    assert ["A first look" in text for text in shown] == [True, False]


def test_errors_show_in_the_widget_and_leave_no_stale_answer():
    def picky(view, rng):
        return view.legal_moves()[0] if view.rules["card_points"] == 1 else "nonsense"

    explorer = explore(bots=picky, games=20, n_jobs=1)
    assert "# First define your bot picky." in explorer.code
    for name, value, message in (
        ("copies", 60, "at most 256 cards"),
        ("copies (typed)", 2.5, "not 2.5"),
        ("card_points", 2, "no legal move"),
    ):
        explorer.controls[f"rules.{name}"].value = value
        with pytest.raises(gemsim.GemsimError, match=message):
            _ = explorer.table
        assert message in text_of(explorer)
        explorer.controls["export"].click()
        assert "no answer" in text_of(explorer)
        assert message in text_of(explorer)
        explorer.controls["reset"].click()
        assert (explorer.wait().error, len(explorer.runs)) == (None, 1)


def test_a_headline_comes_with_the_biggest_news_outside_it():
    explorer = explore(metric="comeback", games=2000)
    explorer.controls["rules.figurine_points"].value = 0
    also = text_of(explorer.wait()).partition("Also changed: ")[2].partition("</p>")[0]
    assert also.startswith("The share of games that are tied rises")


def test_an_option_without_effect_fades_and_gets_no_credit():
    explorer = explore(rules={"cards": ["red/blue", "blue/red", "red/red"] * 4})
    fields = explorer._form._fields.items()
    faded = [name for name, field in fields if "gemsim-unused" in field.box._dom_classes]
    assert faded == ["colours", "copies"]
    explorer.controls["rules.colours"].value = 4
    assert "make no use of colours" in text_of(explorer.wait())


def test_seats_among_unequal_bots_come_with_a_warning():
    explorer = explore(bots=["greedy", "random"], metric="win_share.seat")
    explorer.controls["rules.card_points"].value = 2
    assert "A gap in skill hides" in explorer.wait()._view._remarks.value


def test_it_opens_on_a_given_variant_and_goes_back_to_the_baseline():
    variant = {"figurine_points.purple": 8, "head_start": [0, 2]}
    explorer = explore(rules={"copies": 1}, variant=variant, games=20)
    expected = gemsim.new_game("gems", rules={"copies": 1} | variant).rules
    assert explorer.runs["variant"].settings["rules"] == expected
    assert explorer.controls["rules.head_start.2"].value == 2
    explorer.controls["rules.figurine_points.purple"].value = 5
    explorer.controls["rules.head_start.2"].value = 0
    assert (explorer.rules, list(explorer.runs)) == ({}, ["baseline"])
    with pytest.raises(gemsim.GemsimError, match="Did you mean 'copies'"):
        explore(variant={"copis": 1})


def test_all_that_is_out_of_date_is_dimmed(held):
    explorer = explore()
    gate = held()

    def bright(widget):
        if "gemsim-stale" in widget._dom_classes:
            return ""
        own = getattr(widget, "svg", None) or getattr(widget, "value", "")
        return str(own) + "".join(map(bright, getattr(widget, "children", ())))

    marks = ["200 games (", "<svg", "<table", "gemsim.simulate"]
    assert all(mark in bright(explorer) for mark in marks)
    explorer.controls["rules.copies"].value = 1
    assert not any(mark in bright(explorer) for mark in marks)
    gate.opened.set()
    assert all(mark in bright(explorer.wait()) for mark in ["200 games each", *marks[1:]])


def test_training_shows_its_progress_outlasts_another_question_and_can_be_cancelled(monkeypatch):
    explorer, turn, trained = explore(games=20), threading.Semaphore(0), []
    stepped, prepare = threading.Semaphore(0), Job.prepare

    def train(job, *more, **settings):
        prepare(job, *more, **settings)
        if job.players == 3 and not trained:
            with progress_bar(3, "learning", show=True, unit=" steps") as bar:
                bar.delay = bar.mininterval = bar.miniters = 0
                for _ in range(3):
                    bar.update(1)
                    stepped.release()
                    turn.acquire(timeout=30)
            trained.append(job)

    monkeypatch.setattr(Job, "prepare", train)
    explorer.controls["players"].value = 3
    assert stepped.acquire(timeout=30)
    assert "Getting ready for the baseline. Learning: 1 of 3 steps" in text_of(explorer)
    explorer.controls["rules.copies"].value = 1
    turn.release()
    assert stepped.acquire(timeout=30)
    assert "Learning: 2 of 3 steps" in text_of(explorer)
    explorer.controls["cancel"].click()
    turn.release()
    with pytest.raises(gemsim.GemsimError, match="cancelled"):
        _ = explorer.result
    assert trained == []
