"""Games on which a bot or a metric could invent a finding."""

import warnings

import numpy as np
import pytest

import gemsim
from gemsim.analysis.rounds import rounds_by_turns
from gemsim.bots import Search
from gemsim.core import registry
from gemsim.testing import check_game
from gemsim.widgets.side_panels import move_list
from tests.cells import PIG, run_cell
from tests.helpers import figure, simulate

SECRETS = """
import gemsim
from gemsim.kit import award, end_turn, finish, hide, roll, shuffle, take

def setup(s, r):
    shuffle(s, s.deck)
    for seat in range(2):
        s.dice[seat, 0], s.dice[seat, 1] = roll(s, 6), roll(s, 6)
    s.market[take(s.deck, 0)] += 1
    s.suit, s.rank = divmod(take(s.deck, 1), 3)
    s.hand[0] = take(s.deck, 2)

def apply(s, r, move):
    if s.ply < r.swaps:  # Harmless moves of cards come first.
        s.hand[0], s.deck[7] = s.deck[7], s.hand[0]
        shuffle(s, s.deck[3:])
        s.to_move = 1 - s.to_move
        return
    s.pick[s.to_move] = move
    if s.to_move == 1:
        gap = (s.pick[0] - s.pick[1]) % 3
        if gap:
            award(s, gap - 1, 1)
        s.pick[:] = -1
        if s.round == 5:
            finish(s)
    end_turn(s)

def hidden(s, seat, unseen):
    hide(unseen, s.deck)
    hide(unseen, s.pick[1 - seat : 2 - seat], deck=1, among=[0, 1, 2])
    hide(unseen, s.dice[1 - seat], deck=2, among=range(1, 7))

state = {"pick": [-1, -1], "dice": [[-1, -1]] * 2, "deck": list(range(8)), "market": [0] * 8}
state |= {"suit": 0, "rank": 0, "hand": [-1]}
gemsim.register(
    "own", players=2, state=state, setup=setup, legal=lambda s, r: [0, 1, 2], apply=apply,
    move_text=["rock", "paper", "scissors"], hidden=hidden, options={"swaps": 0},
)
"""


@pytest.mark.exhaustive
class TestSecrets:
    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def _registered(cls):
        with warnings.catch_warnings(action="error"):
            run_cell(SECRETS)
            check_game("own")

    @pytest.mark.parametrize("bot", ["heuristic", Search(iterations=12)], ids=str)
    def test_rock_paper_scissors_is_fair(self, bot):
        second = figure(gemsim.measure(simulate("own", bot, games=2000)), "win_share.seat.1")
        assert second.estimate == pytest.approx(0.5, abs=0.04)

    def test_neither_a_view_nor_the_board_tells_the_pick(self):
        games = [gemsim.new_game("own") for _ in range(2)]
        for game, move in zip(games, ("rock", "paper"), strict=True):
            game.play(move)
        assert games[0].view() == games[1].view()
        assert games[0].to_svg() == games[1].to_svg()
        assert "Player 1: paper" in games[1].to_svg(reveal=True)
        assert "paper" in move_list(games[1], 0)
        assert move_list(games[0], 1) == move_list(games[1], 1)

    def test_hidden_dice_are_guessed_evenly_and_apart(self):
        view, rng = gemsim.new_game("own").view(), np.random.default_rng(0)
        guesses = np.array([view.sample(rng).to_dict()["dice"] for _ in range(1800)])
        assert (guesses[:, 0] == view.dice[0]).all()
        counts = np.bincount((guesses[:, 1] - 1) @ [6, 1], minlength=36)
        assert 25 < counts.min() <= counts.max() < 80


@pytest.mark.exhaustive
def test_a_pick_and_dice_that_are_only_shuffled_are_warned_of_and_counted_cards_are_not():
    edits = (", among=[0, 1, 2]", "", ", among=range(1, 7)", "", '"swaps": 0', '"swaps": 30')
    for act in (lambda: run_cell(SECRETS, *edits), lambda: check_game("own")):
        with pytest.warns(UserWarning, match="bots can tell what is hidden") as said:
            act()
        assert [str(w.message).split()[9] for w in said] == ["dice,", "pick,"]
    summary = gemsim.measure(simulate("own", games=100)).summary
    assert "bots can tell what is hidden in pick" in summary


@pytest.mark.exhaustive
def test_a_pick_that_is_hidden_from_the_wrong_seat_is_warned_of():
    with pytest.warns(UserWarning, match="hidden from the player who made it"):
        run_cell(SECRETS, "s.pick[1 - seat : 2 - seat]", "s.pick[seat : seat + 1]")


LATE = """
import gemsim
from gemsim.kit import award, end_turn, finish

def legal(s, r):
    return [0] if s.round == 2 else [r.order[at] for at in range(8)]

def apply(s, r, move):
    if move == 0:
        for seat in range(2):
            award(s, seat, min(s.kept[seat], r.cap))
        finish(s)
    else:
        s.kept[s.to_move] = move
        end_turn(s)

gemsim.register(
    "own", players=2, state={"kept": [0, 0]}, options={"order": list(range(1, 9)), "cap": 8},
    legal=legal, apply=apply, move_text=[str(card) for card in range(9)],
)
"""


@pytest.mark.exhaustive
class TestOrderOfMoves:
    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def _registered(cls):
        run_cell(LATE)

    @pytest.mark.parametrize("order", [range(1, 9), range(8, 0, -1), [4, 3, 2, 1, 8, 5, 6, 7]])
    def test_search_finds_the_best_card_wherever_it_is_listed(self, order):
        game = gemsim.new_game("own", rules={"order": list(order)})
        assert {str(game.suggest("search", seed=seed)) for seed in range(20)} == {"8"}

    @pytest.mark.parametrize("bot", ["heuristic", "search", Search(iterations=3)], ids=str)
    def test_equal_cards_are_picked_equally_often(self, bot):
        run = simulate("own", bot, games=2400, rules={"cap": 0})
        picks = run.moves.query("ply == 0").move.astype(str).value_counts()
        assert len(picks) == 8
        assert 240 < picks.min() <= picks.max() < 360


RACE = """
import gemsim
from gemsim.kit import award, end_turn, finish, roll

def apply(s, r, move):
    award(s, s.to_move, 5 + roll(s, 6))
    turn = s.ply + 1
    lap, place = turn // 4, turn % 4
    if turn == 32:
        finish(s)
    elif r.order == 0:
        end_turn(s)
    elif r.order == 1:
        s.to_move = place
    elif r.order == 2:
        s.to_move = place if lap % 2 == 0 else 3 - place
    elif place == 0:
        s.to_move = roll(s, 4) - 1
    else:
        end_turn(s)

gemsim.register(
    "own", players=4, state={"spare": 0}, options={"order": 0}, legal=lambda s, r: [0],
    apply=apply, move_text=["roll"],
)
"""


@pytest.mark.exhaustive
def test_drama_is_the_same_whoever_starts_a_round_and_however_the_turn_is_passed():
    run_cell(RACE)
    runs = [simulate("own", "random", games=3000, rules={"order": order}) for order in range(4)]
    assert runs[1].moves["round"].max() == 1  # The game plays and logs as it always did.
    for name, allowed in (("lead_changes", 0.1), ("comeback", 0.02), ("decided_at", 0.025)):
        usual, by_hand, *others = (figure(gemsim.measure(run), name).estimate for run in runs)
        assert by_hand == usual
        assert others == pytest.approx([usual] * 2, abs=allowed)


@pytest.mark.exhaustive
def test_rounds_are_not_counted_twice_by_the_rules_and_by_end_turn():
    run_cell(
        RACE,
        "        s.to_move = roll(s, 4) - 1",
        "        s.round += 1\n        s.to_move = lap % 4",
    )
    runs = [simulate("own", "random", games=3000, rules={"order": order}) for order in (0, 3)]
    assert runs[1].moves["round"].max() > 8
    usual, mixed = (figure(gemsim.measure(run), "lead_changes").estimate for run in runs)
    assert mixed == pytest.approx(usual, abs=0.1)


@pytest.mark.parametrize(
    ("seats", "rounds"),
    [
        ("201201", "111222"),
        ("012210012", "111222333"),
        ("001122221100", "111111222222"),
        ("0001220112", "1111112222"),
        ("1112200011", "1111111122"),
    ],
)
def test_a_round_is_as_many_turns_as_players(seats, rounds):
    twice = np.array([*map(int, seats * 2)])
    found, is_sure = rounds_by_turns(twice, np.ones_like(twice), np.array([len(seats)] * 2), 3)
    assert is_sure == (len(set(map(rounds.count, rounds))) == 1)
    assert "".join(map(str, found)) == rounds * 2


PICKS = """
import gemsim
from gemsim.kit import award, end_turn, finish, take

def apply(s, r, move):
    s.picks[s.to_move] = move
    award(s, s.to_move, r.bait * (2 - move))
    if s.to_move == 1:
        for seat in range(2):
            s.saved[seat] += r.later * s.picks[seat]
            award(s, seat, take(s.picks, seat) * (r.later == 0))
        if s.round == 10:
            for seat in range(2):
                award(s, seat, s.saved[seat])
            finish(s)
    end_turn(s)

gemsim.register(
    "own", players=2, state={"picks": [-1, -1], "saved": [0, 0]}, options={"bait": 0, "later": 0},
    legal=lambda s, r: [0, 1, 2], apply=apply, move_text=["zero", "one", "two"],
)
"""
ONE_SEAT = "no guide to this game. It sees only the points that a move scores at once. It does no "
ONE_SEAT += "better than random play as Player 1, unlike"


@pytest.mark.exhaustive
class TestBlindBot:
    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def _registered(cls):
        run_cell(PICKS)

    def test_every_analysis_says_that_it_sees_points_in_one_seat_only(self, tmp_path):
        run, quiet = simulate("own", games=200), {"games": 60, "progress": False}
        results = [
            gemsim.measure(run),
            gemsim.compare(run, simulate("own", "random", games=200)),
            gemsim.sweep("own", {"bait": [0, 1]}, **quiet),
            gemsim.tournament("own", ["random", "heuristic"], **quiet),
            gemsim.recommend("own", {"bait": [0]}, {"win_share": 0.1}, max_games=100, **quiet),
            gemsim.studies.seat_advantage("own", **quiet),
            run,
            gemsim.report(run, tmp_path / "run.html"),
        ]
        for result in results:
            assert ONE_SEAT in " ".join(str(result).split())
            assert ONE_SEAT in result._repr_html_()
        page = (tmp_path / "run.html").read_text()
        assert page.index(ONE_SEAT) < page.index('class="finding ')
        assert ONE_SEAT in " ".join(results[-1].tables["text"].text)

    def test_it_is_said_to_be_worse_than_random_where_early_points_are_bait(self):
        run = simulate("own", rules={"bait": 1, "later": 5})
        assert "It plays worse than random play does." in gemsim.measure(run).summary

    def test_random_play_and_built_in_games_need_no_caution(self):
        assert gemsim.measure(simulate("own", "random")).cautions == []
        assert gemsim.measure(simulate("gems", "greedy")).cautions == []

    def test_a_run_of_a_game_that_is_not_registered_says_that_it_is_unchecked(self, monkeypatch):
        run = simulate("own")
        monkeypatch.delitem(registry._registered, "own")
        assert "could not check that the bot" in gemsim.measure(gemsim.load(run.path)).summary


@pytest.mark.exhaustive
def test_a_bot_with_sound_features_needs_no_caution():
    run_cell(PIG)
    assert gemsim.measure(simulate("own")).cautions == []
