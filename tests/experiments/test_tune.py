import pytest

import gemsim
from gemsim.bots import Heuristic
from gemsim.experiments import tune, weight_search
from gemsim.runs.run import store_of
from tests.helpers import figure, simulate

QUIET = {"n_jobs": 1, "progress": False}
BRIEF = {"generations": 6, "games": 60}


@pytest.fixture
def clumsy():
    """The gems heuristic with all but its first weight shrunk, and each of them differently."""
    _, *rest = Heuristic().weights("gems").items()
    weights = {name: value * (0.02 if at % 2 else -0.02) for at, (name, value) in enumerate(rest)}
    return Heuristic(weights=weights, name="clumsy")


def test_tuning_mends_poor_weights_and_repeats_for_any_workers(clumsy):
    tuned = gemsim.tune_bot("gems", bot=clumsy, **BRIEF, **QUIET)
    assert tuned.improved
    assert "The new weights are better, and are kept." in tuned.summary
    bots = [Heuristic(weights=tuned.weights, name="tuned"), clumsy]
    assert figure(gemsim.measure(simulate("gems", bots, games=400)), "win_share.tuned").low > 0.5
    assert (
        gemsim.tune_bot("gems", bot=clumsy, **BRIEF, n_jobs=2, progress=False).weights
        == tuned.weights
    )


def test_weights_that_lose_on_fresh_deals_are_not_kept(clumsy, monkeypatch):
    monkeypatch.setattr(tune, "fit", lambda *_, **__: clumsy.weights("gems"))
    tuned = gemsim.tune_bot("gems", **BRIEF, **QUIET)
    assert (tuned.improved, tuned.weights) == (False, Heuristic().weights("gems"))
    assert tuned.gain.high < 0


def test_no_deal_is_played_in_two_generations_or_again_to_confirm(monkeypatch):
    seeds, results = [], weight_search.Arena.results

    def spy(arena, entries, pool, games, seed):
        seeds.append(seed)
        return results(arena, entries, pool, games, seed)

    monkeypatch.setattr(weight_search.Arena, "results", spy)
    gemsim.tune_bot("gems", generations=3, games=10, **QUIET)
    assert len(set(seeds)) == len(seeds) >= 4


def test_fixed_and_zeroed_weights_stay():
    first, second, third, *_ = Heuristic().weights("gems")
    bot = Heuristic(weights={second: 0})
    table = gemsim.tune_bot(
        "gems", bot=bot, fixed=[third], opponents=["greedy"], generations=2, games=10, **QUIET
    ).table
    assert table.feature[table.old == table.new].tolist() == [first, second, third]


def test_spider_is_tuned_by_progress_where_turned_cards_score_nothing():
    tuned = gemsim.tune_bot("spider", preset="classic", generations=1, games=10, **QUIET)
    assert "progress" in tuned.summary
    assert tuned.gain.deals == 100


def test_a_sweep_can_tune_for_each_variant(clumsy):
    result = gemsim.sweep(
        "gems", {"figurine_points": [0, 5]}, bots=clumsy, games=20, retune=BRIEF, **QUIET
    )
    first, second = (
        store_of(run).manifest["bots"][0]["parameters"] for run in result.runs.values()
    )
    assert first != second != clumsy.parameters()
    assert "new weights won in 2 of" in result.summary


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bot": "greedy"}, "needs a Heuristic"),
        ({"fixed": ["nothing"]}, "Unknown feature"),
        ({"opponents": "greedy"}, "a list of bots"),
        ({"generations": 0}, "generations must be"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.tune_bot("gems", **settings)


def test_ablation_is_each_features_match_against_the_full_bot():
    result = gemsim.ablate("gems", games=200, **QUIET)
    assert set(result.table.of) == set(Heuristic().weights("gems"))
    worst = next(result.table.itertuples())
    seats = result.runs[worst.of].seats
    assert (worst.a, worst.b) == pytest.approx(
        (0.5, seats[seats.bot == "without"].win_share.mean())
    )
    assert worst.verdict == "differs"
    assert f"Removing {worst.of} costs the most" in result.summary


def test_ablation_does_not_credit_a_feature_that_the_rules_make_worthless():
    weights, ignoring = (
        bot.weights("gems") for bot in (Heuristic(), Heuristic(style="ignores_figurines"))
    )
    table = gemsim.ablate("gems", games=200, rules={"figurine_points": 0}, **QUIET).table
    about_figurines = table[[ignoring[name] == 0 != weights[name] for name in table.of]]
    assert len(about_figurines) > 0
    assert "differs" not in set(about_figurines.verdict)


def test_ablation_in_spider_compares_scores_on_the_same_deals():
    result = gemsim.ablate("spider", games=20, **QUIET)
    assert result.table.a.tolist() == pytest.approx(
        [simulate("spider", games=20).seats.score.mean()] * len(result.table)
    )


def test_a_bot_without_weights_has_nothing_to_ablate():
    bot = Heuristic(weights=dict.fromkeys(Heuristic().weights("gems"), 0))
    with pytest.raises(gemsim.GemsimError, match="nothing to remove"):
        gemsim.ablate("gems", bot=bot)
