"""The house rules of gems. `test_side_by_side.py` holds the prototype to the same."""

import shutil
import warnings

import pytest

import gemsim
from gemsim.analysis.parts import each_part
from gemsim.analysis.samples import sample
from gemsim.bots import Heuristic
from gemsim.core.registry import ruleset_of
from gemsim.errors import GemsimError, IllegalMoveError
from gemsim.studies import figurine_figures
from tests.games.test_gems_bot import POINTS_ONLY, choice, position
from tests.games.unaware import unaware
from tests.helpers import ROOT, assert_same_tables, figure, simulate

LATEST = {"figurine_goes_to": "latest"}
ALL = {"market_extra": 2, "joker": "red", "chain_points": 2} | LATEST
OFF = {"market_extra": 0, "joker": None, "chain_points": 0, "figurine_goes_to": "first"}


def played(game, *moves):
    for move in moves:
        game.play(move)
    return [(event.seat, event.source, event.detail, event.points) for event in game.events]


def holding(game, seat, colour):
    changed = game.to_dict()
    changed["players"][seat]["figurines"] = [colour]
    return gemsim.from_dict(changed)


def test_a_round_is_one_take_each_and_what_is_left_stays():
    market = ["red/red", "green/green", "blue/blue", "purple/purple"]
    game = position(market, ["red/blue"], ["blue/red"], deck=["red/green"], market_extra=2)
    played(game, "take red/red left")
    assert (game.to_move, game.to_dict()["taken"]) == (1, 1)
    played(game, "take blue/blue left")
    assert (game.to_move, game.to_dict()["taken"]) == (1, 0)
    assert game.view().market == ["green/green", "purple/purple", "red/green"]
    played(game, "take green/green left", "take purple/purple left")
    assert (game.to_move, game.view().market) == (0, ["red/green"])
    played(game, "take red/green left")
    assert game.is_over


@pytest.mark.parametrize(
    ("row", "card", "figurines"),
    [
        (["blue/green", "red/yellow"], "blue/orange", ["blue"]),
        (["red/green", "red/yellow"], "blue/orange", ["blue"]),
        (["red/green", "red/yellow"], "red/orange", []),
        (["red/green", "red/red"], "red/green", ["green"]),
        (["blue/red", "red/red"], "red/green", ["blue", "green"]),
    ],
)
def test_a_joker_matches_in_the_colour_of_the_other_gems(row, card, figurines):
    game = position([card], row, ["orange/orange"], joker="Red")
    events = played(game, f"take {card} right", "collect 1-3 top 1")
    assert events == [(0, "cards", None, 2), *((0, "figurine", c, 5) for c in figurines)]


def test_a_joker_does_not_join_two_colours():
    game = position(["green/blue"], ["blue/green", "red/red"], ["orange/orange"], joker="red")
    played(game, "take green/blue right")
    with pytest.raises(IllegalMoveError, match="where red stands for any gem"):
        game.play("collect 1-3 top 1")


def test_the_move_log_gives_three_jokers_no_colour():
    cards = ["red/blue", "red/green"] * 9
    run = simulate("gems", "random", rules={"cards": cards, "joker": "red"})
    colours = run.moves.query("kind == 'collect'").colour
    assert colours.isna().any()
    assert set(colours.dropna()) == {"blue", "green"}


def test_a_chain_pays_between_cards_and_figurines_even_from_a_position_within_it():
    row = ["red/blue", "green/orange", "green/yellow", "blue/red", "green/red"]
    game = position(["yellow/red"], row, ["blue/blue"], chain_points=3)
    first = played(game, "take yellow/red right", "collect 4-6 top 5")
    assert first == [(0, "cards", None, 3), (0, "figurine", "red", 5)]
    second = played(gemsim.from_dict(game.to_dict()), "collect 1-3 top 1")
    assert second == [(0, "cards", None, 2), (0, "chain", None, 3), (0, "figurine", "green", 5)]


@pytest.mark.parametrize(
    ("holder", "moved"), [(1, [(1, "figurine", "red", -5), (0, "figurine", "red", 5)]), (0, [])]
)
def test_the_latest_match_takes_the_figurine_from_a_rival(holder, moved):
    game = position(["red/orange"], ["red/blue", "red/green"], ["blue/blue"], **LATEST)
    game = holding(game, holder, "red")
    assert played(game, "take red/orange right", "collect 1-3 top 1")[1:] == moved
    assert [player.figurines for player in game.view().players] == [["red"], []]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"taken": 2}, "the next round has begun"),
        ({"chain": 1}, "the mover has no match"),
        ({"market": ["blue/green"] * 5}, "market"),
    ],
)
def test_an_impossible_position_is_refused(change, words):
    with pytest.raises(GemsimError, match=words):
        gemsim.from_dict(gemsim.new_game("gems", rules=ALL).to_dict() | change)


def test_the_joker_is_a_colour_of_the_deck_and_has_no_figurine():
    with pytest.raises(GemsimError, match="joker colour 'white'"):
        gemsim.new_game("gems", rules={"joker": "white"})
    with pytest.raises(GemsimError, match="red is the joker"):
        holding(gemsim.new_game("gems", rules=ALL), 0, "red")


@pytest.mark.exhaustive
def test_all_together_pass_the_checker():
    gemsim.testing.check_game("gems", rules=ALL, games=2)


def test_rules_that_are_off_leave_no_trace_in_a_run_or_a_position():
    usual, off = (simulate("gems", "random", games=3, rules=rules) for rules in (None, OFF))
    assert off.settings == usual.settings
    assert not {"taken", "chain", *OFF} & {*off.replay(0).to_dict(), *off.settings["rules"]}
    assert "points_chain" not in off.seats
    for rules in (off.settings["rules"], off.replay(0).rules):
        assert {name: rules[name] for name in OFF} == OFF


def test_a_released_run_grows_without_a_warning(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "v1" / "gems" / "run", tmp_path / "run")
    settings = gemsim.load(folder).settings | {"games": 9}
    with warnings.catch_warnings(action="error"):
        grown = simulate(**settings, out=folder)
    assert_same_tables(grown, simulate(**settings))


def test_only_the_rules_that_set_points_can_be_rescored():
    few, points = {"colours": 3}, {"chain_points": 2} | LATEST
    run, paid = (simulate("gems", "random", rules=rules) for rules in (few, few | points))
    assert_same_tables(gemsim.rescore(run, points, progress=False).run, paid)
    assert paid.seats.points_chain.sum() == 2 * (paid.moves.chain > 1).sum() > 0
    for rules in ({"joker": "red"}, {"market_extra": 1}):
        with pytest.raises(GemsimError, match="changes how the game is played"):
            gemsim.rescore(run, rules, progress=False)


def test_the_figurine_study_counts_a_figurine_that_moves_for_its_last_holder():
    run = simulate("gems", "greedy", games=10, rules=LATEST | {"figurine_points": 0})
    held = [game for part in each_part(run) for game in figurine_figures.held(part).T.tolist()]
    ends = (run.replay(game).view().players for game in range(10))
    assert held == [[len(player.figurines) for player in end] for end in ends]


@pytest.mark.parametrize("game", ["gems", gemsim.games.Gems])
@pytest.mark.parametrize("points", [5, 0, -5])
def test_losing_a_figurine_is_not_counted_as_winning_it(game, points):
    rules = LATEST | {"colours": 3, "copies": 6, "figurine_points": points}
    run = simulate(game, "random", games=20, rules=rules)
    red = run.events.query("detail == 'red' and source == 'figurine'")
    first_wins = red.game_id.nunique()
    steals = (len(red) - first_wins) / 2
    result = gemsim.measure(run, metrics="event_rate")
    assert steals > 0
    assert figure(result, "event_rate.figurine_lost.red").estimate == pytest.approx(steals / 40)
    won = figure(result, "event_rate.figurine.red").estimate
    assert won == pytest.approx((first_wins + steals) / 40)


def test_the_study_dates_a_figurine_that_moves_by_its_first_win():
    run = simulate("gems", "greedy", games=20, rules=LATEST)
    firsts = run.events.query("source == 'figurine'").drop_duplicates(["game_id", "detail"])
    expected = firsts.groupby(firsts.groupby("game_id").cumcount())["round"].mean().tolist()
    sums = sample(run, figurine_figures.falls)
    assert [s.value for key, s in sums.items() if key.metric == "round"] == pytest.approx(expected)


@pytest.mark.parametrize("metrics", [None, "points_share", "points_share.chain"])
def test_chains_have_a_share_of_0_where_they_are_not_paid(metrics):
    unpaid, paid = (simulate("gems", "greedy", rules={"chain_points": n}) for n in (0, 3))
    gained = figure(gemsim.compare(unpaid, paid, metrics=metrics), "points_share.chain")
    lost = figure(gemsim.compare(paid, unpaid, metrics=metrics), "points_share.chain")
    assert gained.a == lost.b == 0 < gained.b == lost.a
    assert "chain" not in set(gemsim.measure(unpaid).table.of)


@pytest.mark.parametrize("generations", [None, 2])
@pytest.mark.parametrize("name", ["points_share.chain", "event_rate.chain"])
def test_a_goal_can_be_about_chains_while_they_are_not_yet_paid(name, generations):
    same = {"games": 40, "max_games": 200, "check_with": None, "n_jobs": 1, "progress": False}
    values, goals = {"chain_points": [0, 9]}, {name: (0.05, None)}
    result = gemsim.recommend("gems", values, goals, generations=generations, **same)
    assert result.rules == {"chain_points": 9}


def test_the_board_shows_the_whole_market_and_names_the_rules():
    game = gemsim.new_game("gems", players=6, rules=ALL | {"market_extra": 3})
    drawn = game.to_svg()
    assert len(game.view().market) == 9
    for words in (*game.view().market, "red: the joker", "scores +2", "latest match"):
        assert words in drawn


def test_the_heuristic_foresees_the_points_of_jokers_and_chains():
    rules, bot = {"joker": "red", "chain_points": 4}, Heuristic(weights=POINTS_ONLY)
    game = gemsim.new_game("gems", players=3, rules=rules)
    while not game.is_over:
        view, foreseen = game.view(), bot.explain(game).total
        for move in game.legal_moves():
            gain = view.after_turn(move).scores[view.seat] - view.scores[view.seat]
            assert foreseen[str(move)] == gain
        game.play(game.suggest("heuristic"))
    assert any(event.source == "chain" for event in game.events)


def test_the_heuristic_takes_a_joker_for_later():
    table = ["green/green", "red/red"], ["green/green"], ["orange/orange"]
    assert "green/green" in choice(position(*table))
    assert "red/red" in choice(position(*table, joker="red"))


@pytest.mark.parametrize("rivals", ["red", "blue"])
def test_the_heuristic_makes_the_match_that_steals_a_figurine(rivals):
    table = ["red/yellow", "yellow/blue"], ["red/blue", "red/blue"], ["orange/orange"]
    assert rivals in choice(holding(position(*table, **LATEST), 1, rivals))
    assert rivals not in choice(holding(position(*table), 1, rivals))


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("rules", "games"),
    [
        ({"market_extra": 3}, 300),
        ({"joker": "red"}, 60),
        ({"chain_points": 10}, 1000),
        (LATEST, 150),
    ],
    ids=str,
)
def test_the_heuristic_beats_itself_playing_as_if_the_rule_were_off(rules, games):
    bots = ["heuristic", unaware(ruleset_of("gems", rules=rules), 2)]
    run = simulate("gems", bots, rules=rules, games=games, log_moves=False)
    metric = "win_share.heuristic"
    assert figure(gemsim.measure(run, metrics=metric), metric).low > 0.5
