"""Intervals cover the truth as often as they claim, and false alarms are as rare."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

import gemsim
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.samples import Key
from gemsim.stats.estimates import Sums, Unit, difference, estimate
from tests import pig
from tests.helpers import figure, simulate
from tests.stats.pig_exact import solve

TRIALS = 3000  # The coverage that they measure has a standard error of 0.4 points.


def sums(numerator, denominator=1, unit=Unit.AMOUNT):
    numerator = np.asarray(numerator, float)
    denominator = np.broadcast_to(np.asarray(denominator, float), numerator.shape)
    span = max(1, np.ptp(numerator)) if unit is Unit.AMOUNT else 1
    return Sums(numerator, denominator, int((denominator > 0).sum()), span, unit)


def coverage(intervals, truth):
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


def clustered_wins(rng, deals=100):
    """20 games a deal, with correlation 0.2 and a true rate of one half."""
    return sums(rng.binomial(20, rng.beta(2, 2, deals)), 20, Unit.RATE)


def comebacks(rng):
    chances = rng.binomial(4, 0.7, 300)
    return sums(rng.binomial(chances, rng.beta(1, 3, 300)), chances, Unit.RATE)


def shares(rng):
    luck = rng.gamma(3, size=200)
    figurines = 5 * rng.poisson(luck)
    return sums(figurines, figurines + rng.poisson(10 + 5 * luck), Unit.SHARE)


@pytest.mark.parametrize(
    ("draw", "truth"),
    [
        (lambda rng: sums(rng.random(500) < 0.3, unit=Unit.RATE), 0.3),
        (clustered_wins, 0.5),
        (comebacks, 0.25),
        (shares, 15 / 40),
        (lambda rng: sums(rng.normal(30, 8, 40)), 30),
        (lambda rng: sums(rng.exponential(10, 200)), 10),
    ],
    ids=["rate", "clustered", "ratio of counts", "share", "few deals", "skewed"],
)
def test_intervals_cover_93_to_97_percent(draw, truth):
    rng = np.random.default_rng(1)
    assert 0.93 <= coverage((estimate(draw(rng), 0.95) for _ in range(TRIALS)), truth) <= 0.97


def test_ignoring_the_deal_would_fail_that_test():
    rng = np.random.default_rng(1)
    wins = np.array([clustered_wins(rng).value for _ in range(TRIALS)])
    assert np.mean(np.abs(wins - 0.5) <= 1.96 * np.sqrt(wins * (1 - wins) / 2000)) < 0.7


@pytest.mark.parametrize("paired", [True, False])
def test_differences_cover_93_to_97_percent(paired):
    rng = np.random.default_rng(2)

    def interval():
        luck = rng.random((2, 600))
        redrawn = rng.random(600) < (0.3 if paired else 1)
        a, b = luck[0] < 0.4, np.where(redrawn, luck[1], luck[0]) < 0.45
        return difference(sums(a, unit=Unit.RATE), sums(b, unit=Unit.RATE), 0.95, paired=paired)

    assert 0.93 <= coverage((interval() for _ in range(TRIALS)), 0.05) <= 0.97


@pytest.mark.parametrize("deals", [30, 200, 2000])
def test_rare_events_are_covered_at_every_rate(deals):
    """Exactly, by summing over every possible count."""
    wins = [sums(np.arange(deals) < count, unit=Unit.RATE) for count in range(min(deals, 150) + 1)]
    single = [estimate(each, 0.95) for each in wins]
    paired = [difference(wins[0], each, 0.95, paired=True) for each in wins]
    for rate in np.geomspace(0.05, min(deals / 2, 60), 150) / deals:
        for intervals in (single, paired):
            covered = [interval.low <= rate <= interval.high for interval in intervals]
            assert binom.pmf(range(len(wins)), deals, rate) @ covered > 0.925


def test_no_wins_in_200_games_is_not_zero_plus_or_minus_zero():
    row = figure(gemsim.measure(simulate("spider", "random", games=200)), "win_share.seat")
    assert (row.estimate, row.low) == (0, 0)
    assert row.high == pytest.approx(1 - 0.025 ** (1 / 200))


def test_a_paired_difference_in_which_nothing_changed_keeps_a_width():
    run = simulate("gems", ["greedy", "random"], games=100)
    table = gemsim.compare(run, run).table
    assert (table.estimate == 0).all()
    assert (table.high > 1e-3).all()
    assert set(table.verdict[table.metric == "win_share"]) == {"undecided"}


def test_measure_finds_pigs_exact_answers():
    wins, moves = solve()
    assert round(wins, 4) == 0.5347
    measured = gemsim.measure(simulate("pig", pig.HoldAt20(), games=200_000, log_moves=False))
    for name, truth in (("win_share.seat.0", wins), ("length", moves)):
        row = figure(measured, name)
        assert row.low < truth < row.high < row.low + 0.01 * truth
    assert "The seats are not equal. Player 1 wins 53." in measured.summary
    assert "That edge is slight" in measured.finding


def test_the_python_bot_plays_pig_as_the_compiled_one_does():
    python, compiled = (simulate("pig", bot) for bot in (pig.hold_at_20, pig.HoldAt20()))
    assert python.moves.equals(compiled.moves)


@pytest.mark.exhaustive
def test_coverage_of_pigs_exact_answers_holds_when_games_share_their_dice(monkeypatch):
    run = simulate("pig", pig.HoldAt20(), games=TRIALS * 150 * 2, repeats=2, log_moves=False)
    monkeypatch.setitem(gemsim.analysis.samples.sample.__kwdefaults__, "most_clusters", 10**6)
    found = sample_metrics(run, Selection.of(["win_share", "length"]))
    keys = Key("win_share", "seat", "0"), Key("length", "game", "pig")
    for key, truth in zip(keys, solve(), strict=True):
        whole = found[key]
        trials = zip(
            whole.numerator.reshape(TRIALS, -1), whole.denominator.reshape(TRIALS, -1), strict=True
        )
        intervals = (
            estimate(replace(whole, numerator=t, denominator=b, deals=150), 0.95) for t, b in trials
        )
        assert 0.93 <= coverage(intervals, truth) <= 0.97


@pytest.mark.exhaustive
def test_runs_that_differ_only_in_seed_rarely_differ_anywhere():
    bots = ["random", gemsim.bots.Random(name="other")]
    alarms = [
        (
            gemsim.compare(
                *(simulate("gems", bots, games=300, seed=s) for s in (seed, seed + 1))
            ).table.verdict
            == "differs"
        ).any()
        for seed in range(0, 600, 2)
    ]
    assert np.mean(alarms) <= 0.05


@pytest.mark.exhaustive
def test_a_sweep_of_equal_variants_rarely_differs_anywhere():
    """Renaming a colour reorders the deck, so the games differ and their distribution does not."""
    pairs = ["red/red", "red/blue", "blue/X", "X/X", "X/red", "blue/blue"] * 3
    decks = [[card.replace("X", name) for card in pairs] for name in ("orange", "white", "black")]
    alarms = [
        gemsim.sweep(
            "gems",
            {"cards": decks[1:]},
            rules={"cards": decks[0]},
            bots="random",
            games=200,
            seed=seed,
            n_jobs=1,
            progress=False,
        )
        .table.verdict.eq("differs")
        .any()
        for seed in range(150)
    ]
    assert np.mean(alarms) <= 0.05
