"""Figures in sentences, as a designer reads them."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import gemsim
from gemsim.analysis import words
from gemsim.analysis.compare import readable_verdict
from gemsim.analysis.definitions import METRICS
from gemsim.analysis.results import readable
from tests.helpers import figure, simulate


@pytest.fixture(scope="module")
def run():
    return simulate("gems", "random", players=3, games=400)


def test_each_metric_is_said_in_whole_sentences_without_its_identifier_or_interval(run):
    for metric in METRICS.keys() - {"win_share"}:
        finding = gemsim.measure(run, metrics=metric).finding
        assert f"{words.label(metric)} is" not in finding.lower()
        assert not {"_", "'"} & set(finding), finding
        assert "% to" not in finding, finding


def test_several_metrics_get_a_sentence_each(run):
    result = gemsim.measure(run, metrics=["decided_at", "margin"])
    decided, margin = result.table.estimate
    assert result.finding == (
        f"The winner takes the lead for good {decided:.0%} of the way through a game. "
        f"A game is won by {margin:.1f} points on average."
    )


def test_two_ends_that_chance_could_have_made_are_not_passed_off_as_a_ranking(run):
    assert gemsim.measure(run, metrics="score.seat").finding.endswith("That gap may be chance.")
    ahead = simulate("gems", "random", players=3, games=100, rules={"head_start": [50]})
    finding = gemsim.measure(ahead, metrics="score.seat").finding
    assert finding.startswith("At the highest, Player 1 scores")
    assert "chance" not in finding


def number_in(text):
    return float(text.split()[0].rstrip("%").replace(",", ""))


@pytest.mark.parametrize(("metric", "size"), [("score", 30), ("win_share", 1)])
def test_two_values_and_their_change_add_up_as_they_are_written(metric, size):
    rng = np.random.default_rng(0)
    for _ in range(300):
        a, b, reach = *rng.uniform(0, size, 2), size * 10 ** rng.uniform(-3, -0.5)
        limits = {"low": b - a - reach, "high": b - a + reach, "tolerance": 0.01}
        row = SimpleNamespace(metric=metric, a=a, b=b, estimate=b - a, **limits)
        written = words.before_and_after(row)
        old, new, change = map(number_in, written)
        assert new - old == pytest.approx(change), written
        assert abs(change / words.format_of(metric).factor - (b - a)) < reach
        assert words.figure(row, change=True) == written[2]  # A chart says the same.


def test_a_comparison_of_few_games_adds_up_and_promises_no_number_of_games():
    a, b = (simulate("gems", "random", games=20, seed=seed) for seed in (0, 1))
    result = gemsim.compare(a, b)
    for _, _, old, new, change, verdict in readable(result).itertuples(index=False):
        assert number_in(new) - number_in(old) == pytest.approx(number_in(change))
        assert verdict == "undecided: needs more games"
    assert result.finding.endswith("More games of each version would probably settle it.")
    assert figure(result, "margin").games_needed > 20


@pytest.mark.parametrize(
    ("deals", "needed", "advice"),
    [(100, 7_900, "about 7,900"), (99, 7_900, "more"), (5_000, 150_000_000, "over a million")],
)
def test_a_number_of_games_is_advised_only_where_it_can_be_acted_on(deals, needed, advice):
    row = SimpleNamespace(verdict="undecided", deals=deals, games_needed=needed)
    assert words.what_settles(row).lower().startswith(f"{advice} games of each version")
    assert readable_verdict(row) == f"undecided: needs {advice} games"
    assert words.what_settles(SimpleNamespace(verdict="differs", games_needed=pd.NA)) == ""


def test_a_figure_that_reads_the_same_does_not_go_from_itself_to_itself():
    row = SimpleNamespace(metric="win_share", by="seat", of="0", verdict="undecided")
    assert words.movement(row, 0.45, 0.451, -0.2, 0.2) == "Player 1's win share stays at 45%"


def test_a_sentence_has_no_more_digits_for_a_narrow_interval():
    row = SimpleNamespace(metric="points_share", by="source", of="cards", verdict="differs")
    said = words.movement(row, 0.4879, 0.6136, 0.1253, 0.126)
    assert said == "the share of points from cards rises from 48.8% to 61.4%"


def test_a_deck_is_called_a_deck_in_a_run_a_comparison_and_a_report(run):
    other = simulate("gems", "random", players=3, games=20, rules={"cards": ["red/blue"] * 61})
    result = gemsim.compare(run, other, metrics="length")
    assert result.finding.startswith("With “Deck” set to a deck of 61 cards, the number of moves")
    assert "These games have “Deck” set to a deck of 61 cards." in str(other)
    text = " ".join(gemsim.report(result).tables["text"].text)
    assert "“Deck” from the standard deck to a deck of 61 cards" in text


def test_other_settings_are_named_in_words(run):
    other = simulate("gems", ["greedy", "random"], games=20)
    assert gemsim.compare(run, other, metrics="length").notes[0] == (
        "Run b changes the number of players from 3 to 2 and the bots from random to greedy v "
        "random."
    )
