"""What a prototype can say: turns, rounds, teams, endings, moves and options."""

import copy
import json
import pickle
import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import gemsim
from gemsim.kit import option
from gemsim.plain.luck import Luck
from gemsim.plain.piles import Pile, Secret
from tests.cells import run_cell
from tests.helpers import assert_same_tables, simulate
from tests.plain.examples import EXAMPLES, Levee, LiarsDice, Picnic, Roshambo, Whist


def played(game, *moves, **settings):
    game = gemsim.new_game(game, **settings)
    for move in moves:
        game.play(move)
    return game


@pytest.mark.exhaustive
@pytest.mark.parametrize("game", EXAMPLES)
def test_every_example_passes_the_checkers(game, recwarn):
    gemsim.testing.check_game(game, games=1)
    gemsim.testing.check_bot(gemsim.bots.Search(iterations=6, learner=False), game, games=1)
    fewest = len(gemsim.new_game(game).scores)
    gemsim.testing.check_bot(gemsim.bots.Search(iterations=2), game, players=fewest, games=1)
    assert [str(warning.message) for warning in recwarn] == []


@pytest.mark.parametrize("game", EXAMPLES)
def test_a_runs_tables_agree_with_its_games_played_by_hand(game):
    run = simulate(game, "greedy", games=6)
    for record in run.games.itertuples():
        replayed = run.replay(record.game_id)
        events = (
            run.events.query("game_id == @record.game_id").drop(columns="game_id").astype(object)
        )
        assert [*events.where(events.notna(), None).itertuples(index=False)] == replayed.events
        seats = run.seats.query("game_id == @record.game_id")
        position = replayed.to_dict()
        assert seats.seat[seats.win_share > 0].tolist() == position["winners"]
        assert (None if pd.isna(record.ending) else record.ending) == position["ending"]
    sources = run.seats.filter(like="points_").sum(axis=1)
    assert sources.tolist() == run.seats.score.tolist()
    assert_same_tables(run, simulate(game, "greedy", games=6, log_moves=False), ["games", "seats"])


class Orders(gemsim.Prototype):
    player_counts = 3
    order = option("next", choices=["next", "snake", "skip"])

    def setup(self):
        self.to_move, self.turns = 1, 0
        self.award(2, 4, "gift")

    def moves(self, seat):
        return ["again", "end", "end"]

    def play(self, seat, move):
        self.scores[seat] += 1
        if move == "again":
            return
        self.turns += 1
        if self.order == "snake":
            self.to_move = [1, 2, 0, 0, 2, 1][self.turns % 6]
        else:
            for _ in range(1 + (self.order == "skip")):
                self.end_turn()
        if self.round == 4:
            self.finish()


@pytest.mark.parametrize("order", ["next", "snake", "skip"])
def test_a_round_is_as_many_turns_as_players_in_any_order(order):
    run = simulate(Orders, "random", rules={"order": order})
    turns = run.moves.query("move == 'end'").groupby(["game_id", "round", "seat"]).size()
    assert (len(turns), set(turns)) == (50 * 3 * 3, {1})
    assert set(run.moves.choices) == {2}


def test_points_of_the_set_up_and_points_put_straight_into_scores_are_logged():
    game = played(Orders, "again")
    assert game.events == [(-1, 0, 2, "start", None, 4), (0, 1, 1, "play", None, 1)]


def test_a_pick_is_secret_until_all_have_picked_and_can_be_undone(tmp_path):
    rock, paper = played(Roshambo, "rock"), played(Roshambo, "paper")
    assert (rock.to_move, rock.view(), rock.to_svg()) == (1, paper.view(), paper.to_svg())
    guesses = Counter(rock.view(seed=seed).after("rock").scores[0] for seed in range(90))
    assert 20 < guesses[1] < 40
    rock.save(tmp_path / "open.json")
    for game in (gemsim.load_game(tmp_path / "open.json"), gemsim.from_dict(rock.to_dict()), rock):
        game.play("paper")
        assert (game.scores, game.round) == ([0, 1], 2)
    rock.undo()
    rock.play("scissors")
    assert rock.scores == [1, 0]


class Phases(gemsim.Prototype):
    player_counts = 3

    def setup(self):
        self.log = []

    def moves(self, seat):
        return [] if self.simultaneous and seat == 1 else [1, 2]

    def play(self, seat, move):
        self.log.append(seat)
        self.award(seat, move)
        if len(self.log) in (1, 3):
            self.simultaneous = len(self.log) == 1
        if len(self.log) == 4:
            self.finish()


def test_a_game_switches_to_simultaneous_moves_and_a_seat_without_one_sits_out():
    run = simulate(Phases, "random", games=10)
    assert run.replay(0).view().log == run.moves.seat.tolist()[:4] == [0, 0, 2, 0]
    assert run.moves.points.tolist() == run.moves.move.astype(int).tolist()


def test_partners_win_together_and_keep_their_partners_as_seats_rotate():
    names = ["a", "b", "c", "d"]
    run = simulate(Whist, [gemsim.bots.Random(name=name) for name in names], games=40)
    bots, shares, scores = (
        run.seats[column].to_numpy().reshape(-1, 4) for column in ("bot", "win_share", "score")
    )
    assert {frozenset(pair) for pair in (*bots[:, ::2], *bots[:, 1::2])} == {
        frozenset("ac"),
        frozenset("bd"),
    }
    assert set(run.seats.groupby(["bot", "seat"]).size()) == {10}
    assert (shares[:, 0] == shares[:, 2]).all()
    assert ((shares[:, 0] == 0.5) == (scores[:, ::2].sum(axis=1) > 3)).all()
    assert simulate(Whist, ["greedy", "random"]).settings["bots"] == ["greedy", "random"] * 2


def test_winners_need_not_have_the_highest_score_and_each_ending_is_logged():
    run = simulate(LiarsDice, "random", players=3, games=200)
    leads = run.seats.score == run.seats.groupby("game_id").score.transform("max")
    assert (run.seats.win_share[~leads] == 1).any()
    together = simulate(Levee, "greedy", games=200, rules={"wall": 7})
    assert dict(zip(together.games.ending, together.games.outcome, strict=True)) == {
        "the storm has passed": "won",
        **{f"the {place} is flooded": "lost" for place in ("mill", "farm", "school")},
    }
    assert set(together.seats.groupby("game_id").win_share.sum()) == {0, 1}


def test_a_move_has_a_kind_components_and_its_value_and_may_be_played_as_written():
    game = gemsim.new_game(Picnic)
    move, card = game.legal_moves()[0], game.view().hands[0][0]
    assert (str(move), move.kind, move.components) == (f"pick {card}", "pick", (card.name,))
    assert move.value == ("pick", card)
    game.play(("pick", card))
    assert game.history == [move]
    with pytest.raises(gemsim.IllegalMoveError, match="'pick Soup' is not legal here"):
        game.play("pick Soup")


def test_a_view_is_the_same_however_the_unseen_cards_lie_and_cannot_change_the_game():
    game = gemsim.new_game(Picnic, players=3, seed=5)
    view, before = game.view(), game.to_dict()
    others = [view.sample(np.random.default_rng(seed)) for seed in range(5)]
    assert all(other.view() == view for other in others)
    assert len({json.dumps(other.to_dict()["state"]["hands"][1]) for other in others}) == 5
    assert view.hands[0] == others[0].view().hands[0]
    view.hands[0].clear()
    assert (len(view.hands[0]), game.to_dict()) == (7, before)


def test_decks_are_guessed_apart():
    sample = gemsim.new_game(Levee).view().sample(np.random.default_rng(0)).view()
    assert {type(wave) for wave in sample.storm} == {tuple}
    assert set(sample.store) == {"small", "large"}


class Suit(Enum):
    SUN, MOON = 1, 2


class Spot(NamedTuple):
    x: int
    y: int


@dataclass
class Token:
    suit: Suit
    worn: int = 0

    def __str__(self):
        return f"{self.suit.name} {self.worn}"


@dataclass(slots=True)
class Person:
    hand: Pile
    seen: set = field(default_factory=set)


class Kitchen(gemsim.Prototype):
    """Every kind of value, and two names for one list."""

    player_counts = 2

    def setup(self):
        tokens = [Token(suit) for suit in Suit for _ in range(2)]
        self.rng.shuffle(tokens)
        self.people = [Person(Pile(tokens[seat::2], seen_by=seat)) for seat in self.seats]
        self.first_hand = self.people[0].hand
        self.map = {Spot(0, 1): [Suit.SUN], (2, 3): []}
        self.tally, self.lists, self.queue = Counter("aab"), defaultdict(list), deque([1], 3)
        self.grid, self.odds, self.span = np.zeros((2, 2), int), float("inf"), range(1, 9, 2)
        self.role, self.next_step = Secret("spy", ["spy", "cook"], [0]), self.wear

    def moves(self, seat):
        return [("use", token) for token in self.people[seat].hand]

    def wear(self, token):
        token.worn += 1
        self.lists[token.suit.name].append(token.worn)

    def play(self, seat, move):
        self.next_step(move[1])
        self.people[seat].seen.add(str(move[1]))
        self.grid[seat, 0] += 1
        self.award(seat, sum(token.worn for token in self.first_hand))
        self.end_turn()
        if self.round == 4:
            self.finish()


def test_any_ordinary_state_is_copied_saved_and_hidden():
    with pytest.warns(UserWarning, match="bots can tell"):  # Wear on a hidden token shows.
        gemsim.testing.check_game(Kitchen)
    game = gemsim.new_game(Kitchen)
    game.play(game.legal_moves()[0])
    assert (game.scores, game.view().role.value) == ([1, 0], "spy")
    for twin in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert twin.to_dict() == game.to_dict()
    run = simulate(Kitchen, ["greedy", "random"], games=10)
    assert run.replay(3).scores == run.seats.query("game_id == 3").score.tolist()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"$": "object", "class": "Popen", "fields": {}}, "Unknown class or function"),
        ({"$": "definition", "class": "eval"}, "Unknown class or function"),
        ({"$": "method", "of": {"$": "same", "as": "game"}, "name": "__reduce__"}, "none of the"),
        ({"$": "object", "class": "Token", "fields": {"__class__": 1}}, "is no field"),
        ({"$": "array", "items": [1], "dtype": "O"}, "holds numbers"),
        ({"$": "defaultdict", "items": [], "factory": "open"}, "Unknown default"),
        ({"$": "pickle"}, "Unknown kind of value"),
        ({"$": "set", "items": [[1]]}, "cannot be read"),
    ],
)
def test_a_position_can_name_nothing_but_the_games_own_data(value, message):
    position = gemsim.new_game(Kitchen).to_dict()
    position["state"]["odds"] = value
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.from_dict(position)


class Priced(gemsim.Prototype):
    player_counts = 1
    flag = option(False)
    mode = option("low", choices=["low", "high"])
    ladder = option([1, 2], points=True)
    prices = option({"a": 1, "b": 2}, low=0, high=9)
    by_count = option({2: 5, 3: 7})

    def moves(self, seat):
        return ["go"]

    def play(self, seat, move):
        self.finish()


class Dearer(Priced):
    prices = {"a": 3}  # noqa: RUF012


def test_each_kind_of_option_is_its_value_and_a_subclass_may_change_a_default():
    rules = {"flag": True, "mode": "high", "ladder.2": 7, "prices.b": 9, "by_count.3": 1}
    view = gemsim.from_dict(json.loads(json.dumps(played(Dearer, rules=rules).to_dict()))).view()
    assert (view.flag, view.mode, view.ladder) == (True, "high", [1, 7])
    assert (view.prices, view.by_count) == ({"a": 3, "b": 9}, {2: 5, 3: 1})


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"mode": "hihg"}, "Did you mean 'high'"),
        ({"prices.a": 10}, "prices.a must be a whole number from 0 to 9"),
        ({"prices": {"c": 1}}, "Unknown entry of prices 'c'"),
    ],
)
def test_a_bad_value_is_refused(rules, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.new_game(Priced, rules=rules)


def test_the_rng_has_the_methods_of_random_and_draws_evenly():
    luck, items = Luck(1), list(range(6))
    counts = Counter(luck.choice(items) + 6 * luck.randrange(6) for _ in range(72_000))
    assert len(counts) == 36
    assert chisquare(list(counts.values())).pvalue > 0.001
    assert isinstance(luck, random.Random)
    assert sorted(luck.sample(items, 6)) == items
    assert np.mean([luck.gauss(5, 1) + luck.random() for _ in range(2000)]) == pytest.approx(
        5.5, abs=0.1
    )
    assert max(luck.randrange(10**30) for _ in range(50)) > 10**29


RARE = """
import gemsim

BONUS = [3]

def worth(roll):
    return roll

class Rare(gemsim.Prototype):
    player_counts = 1

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        roll = self.rng.randint(1, 6000)
        self.award(seat, worth(1), "usual")
        if roll <= 2:
            self.award(seat, BONUS[0], f"rare {roll}")
        self.finish()
"""


def test_a_source_that_first_scores_late_gets_a_column_in_every_part(tmp_path):
    game = run_cell(RARE)["Rare"]
    first = simulate(game, "random", games=100, out=tmp_path)
    assert "points_rare 1" not in first.seats
    grown = simulate(game, "random", games=20_000, out=tmp_path)
    assert_same_tables(grown, simulate(game, "random", games=20_000))
    outside = pd.read_parquet(tmp_path / "seats")
    assert list(outside.columns[-4:]) == [
        f"points_{s}" for s in ("start", "rare 1", "rare 2", "usual")
    ]
    assert outside.filter(like="points_").sum(axis=1).tolist() == outside.score.tolist()


@pytest.mark.parametrize(
    ("edit", "is_rule"),
    [
        (("player_counts", '"""A docstring."""\n    player_counts'), False),
        (("        self.finish()", "        self.finish()  # A comment."), False),
        (("[3]", "[4]"), True),
        (("return roll", "return -roll"), True),
        (("<= 2", "<= 3"), True),
    ],
)
def test_a_run_goes_on_after_any_edit_but_one_of_the_rules(tmp_path, edit, is_rule):
    simulate(run_cell(RARE)["Rare"], "random", out=tmp_path)
    edited = run_cell(RARE, *edit)["Rare"]
    if is_rule:
        with pytest.raises(gemsim.GemsimError, match="the rules of rare have been changed"):
            simulate(edited, "random", games=60, out=tmp_path)
    else:
        assert len(simulate(edited, "random", games=60, out=tmp_path)) == 60


def test_a_class_is_known_by_its_name_once_it_is_defined_and_an_edited_helper_is_played():
    namespace = run_cell(RARE)
    assert set(simulate("rare", "random").seats.points_usual) == {1}
    run_cell("def worth(roll):\n    return 2 * roll", namespace=namespace)
    assert set(simulate("rare", "random").seats.points_usual) == {2}


def test_the_board_names_the_seats_of_a_dict_as_its_headers_do():
    class Purses(gemsim.Prototype):
        player_counts = 2

        def setup(self):
            self.coins = {0: 5, 1: 7}

        def moves(self, seat):
            return ["wait"]

        def play(self, seat, move):
            self.finish()

    assert "Player 2: 7" in gemsim.new_game(Purses).to_svg()
