import io
import subprocess
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import gemsim
from gemsim import plots
from gemsim.plots.intervals import intervals
from gemsim.plots.phones import narrowed
from gemsim.plots.style import Axis, Labels
from tests.helpers import figure, simulate

NAME = "_$5 & #1 for $2 Рубин"
QUIET = {"n_jobs": 1, "progress": False}


@pytest.fixture(scope="module")
def run():
    return simulate("gems", [gemsim.bots.Greedy(name=NAME), "random"], games=300)


def sweep(options, **settings):
    return gemsim.sweep("gems", options, **{"bots": "greedy", "games": 40} | settings, **QUIET)


RESULTS = {
    "measure": gemsim.measure,
    "spider": lambda _: gemsim.measure(simulate("spider", "greedy")),
    "compare": lambda run: gemsim.compare(run, simulate("gems", "random", seed=4)),
    "rescore": lambda run: gemsim.rescore(run, {"card_points": 0}, progress=False),
    "lines": lambda _: sweep({"figurine_points": [0, 9]}),
    "players": lambda _: sweep({"players": [2, 4]}),
    "categories": lambda _: sweep({"next_starter": ["same", "next"]}, metrics="score"),
    "heat map": lambda _: sweep({"copies": [1, 3], "next_starter": ["last", "same"]}),
    "three": lambda _: sweep({"copies": [1, 2], "colours": [5, 6], "card_points": [2, 1]}),
    "tournament": lambda _: gemsim.tournament("gems", ["greedy", "random"], games=40, **QUIET),
    "ablate": lambda _: gemsim.ablate("gems", games=20, **QUIET),
    "tune": lambda _: gemsim.tune_bot("gems", generations=1, games=10, **QUIET),
}


def assert_finished(ax):
    assert ax.get_title("left").endswith("?")
    assert ax.get_xlabel()
    ax.figure.canvas.draw()


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.exhaustive
def test_every_result_has_a_table_a_summary_a_chart_and_a_display(run, name):
    result = RESULTS[name](run)
    assert len(result.table) > 0
    assert result.summary.endswith(".")
    assert "data:image/png" in result._repr_html_()
    assert result.finding.split()[-1] in repr(result)
    assert plt.get_fignums() == []  # Or a notebook would show the chart twice.
    _, ax = plt.subplots()
    assert result.plot(ax=ax) is ax
    assert_finished(ax)


@pytest.mark.parametrize("name", plots.__all__)
def test_every_chart_of_a_run_draws_where_it_is_told(run, name):
    before, (_, (left, right)) = dict(matplotlib.rcParams), plt.subplots(1, 2)
    assert getattr(plots, name)(run, ax=right) is right
    assert (left.has_data(), right.has_data(), dict(matplotlib.rcParams)) == (False, True, before)
    assert_finished(right)


def test_win_shares_are_drawn_with_their_intervals_and_the_fair_line(run):
    row = figure(gemsim.measure(run), "win_share.random")
    drawn = [list(line.get_xdata()) for line in plots.win_share(run, by="bot").lines]
    assert [row.low, row.high] in drawn
    assert [0.5, 0.5] in drawn


def test_the_charts_of_scores_agree_with_the_tables(run):
    means = run.seats.groupby("seat").score.mean()
    lines = plots.score_by_round(run, by="seat").lines
    assert [(line.get_ydata()[0], line.get_ydata()[-1]) for line in lines] == [
        (1, pytest.approx(m)) for m in means
    ]
    margins = run.seats.groupby("game_id").score.agg(np.ptp)
    assert plots.lead_by_round(run).lines[0].get_ydata()[-1] == pytest.approx(
        margins[margins > 0].mean()
    )
    shares, edges, _ = plots.score_distribution(run, by="seat").patches[0].get_data()
    assert shares == pytest.approx(np.histogram(run.seats.query("seat == 0").score, edges)[0] / 300)
    assert shares.sum() == pytest.approx(1)


def test_a_heat_map_puts_each_variant_in_its_cell():
    result = sweep({"figurine_points": [9, 0], "card_points": [1, 2, 3]})
    ax = result.plot("score.game")
    x, y = (
        [int(label.get_text()) for label in labels]
        for labels in (ax.get_xticklabels(), ax.get_yticklabels())
    )
    for key, run in result.runs.items():
        assert ax.images[0].get_array()[y.index(key[1]), x.index(key[0])] == pytest.approx(
            run.seats.score.mean()
        )


@pytest.mark.parametrize("chart", [plots.win_share, plots.score_by_round])
def test_a_name_shows_as_typed(run, chart):
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        chart(run).figure.savefig(svg, format="svg")
    assert f">{NAME.replace('&', '&amp;')}<" in svg.getvalue()


def test_a_chart_that_cannot_be_drawn_says_why(run):
    for draw, message in [
        (lambda: plots.lead_by_round(simulate("spider", "random")), "only one"),
        (
            lambda: plots.score_by_round(simulate("gems", "random", log_moves=False)),
            "log_moves=False",
        ),
        (lambda: plots.win_share(simulate("gems", "random"), by="bot"), "by='seat'"),
        (lambda: plots.win_share(run, ax="left"), "must be matplotlib axes"),
        (lambda: gemsim.measure(run).plot("scores"), "Did you mean 'score'"),
    ]:
        with pytest.raises(gemsim.GemsimError, match=message):
            draw()


def test_shading_without_an_end_runs_to_the_edge_and_figures_can_share_a_row():
    table = pd.DataFrame({"estimate": [2, 3, 4], "low": 1, "high": 5, "row": ["a", "a", "b"]})
    table = table.assign(name=table.row, note="", shade_low=[-np.inf, 2, 2], shade_high=3)
    ax = intervals(table, Labels("Why?", "", Axis("Value")))
    spans = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in ax.patches]
    assert spans == [pytest.approx((ax.get_xlim()[0], 3)), (2, 3), (2, 3)]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "b"]
    assert [round(dot.get_ydata()[0], 2) for dot in ax.lines[1::2]] == [-0.18, 0.18, 1]


def test_a_bot_with_a_seats_name_has_its_own_line():
    bots = [gemsim.bots.Greedy(name="Player 1"), "random"]
    ax = sweep({"figurine_points": [0, 9]}, bots=bots).plot("score")
    assert [text.get_text() for text in ax.get_legend().get_texts()].count("Player 1") == 2


def test_matplotlib_is_not_imported_until_a_chart_is_wanted():
    code = (
        "import sys, gemsim; gemsim.plots, gemsim.studies, gemsim.rescore, gemsim.recommend, "
        "gemsim.sweep, gemsim.ablate, gemsim.tournament; sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_on_a_phone_each_line_of_a_rows_name_starts_a_line():
    row = {"name": "Points from figurine\ntesters: 12", "note": "", "low": 0, "estimate": 1}
    labels = Labels("Title", "Detail", Axis())
    ax = narrowed(intervals(pd.DataFrame([row | {"high": 2}]), labels))
    assert ax.get_yticklabels()[0].get_text() == "Points from\nfigurine\ntesters: 12"
