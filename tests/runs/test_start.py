"""Runs that start from a position."""

import json
import shutil

import pytest

import gemsim
from gemsim import kit
from gemsim.analysis.timelines import timeline
from tests.helpers import TABLES, advanced, assert_same_tables, figure, simulate
from tests.plain.examples import Roshambo


class Draw(gemsim.Prototype):
    """Each round, play a card from a secret hand for its value, and draw another."""

    player_counts = range(2, 4)
    rounds = kit.option(6, "Rounds in a game.", low=1, high=20)

    def setup(self):
        self.deck = kit.Pile(range(1, 31))
        self.rng.shuffle(self.deck)
        self.hands = [kit.Pile(self.deck.draw(2), seen_by=[seat]) for seat in self.seats]

    def moves(self, seat):
        return [("play", card) for card in self.hands[seat]]

    def play(self, seat, move):
        self.hands[seat].remove(move[1])
        self.hands[seat].append(self.deck.draw())
        self.award(seat, move[1], "card")
        self.end_turn()
        if self.round > self.rounds:
            self.finish()


class Chase(gemsim.Prototype):
    """Player 1 scores 10 in round 1, and then Player 2 scores 4 in each round from the eighth."""

    player_counts = 2

    def moves(self, seat):
        return ["go"]

    def play(self, seat, move):
        self.award(seat, 4 * (self.round >= 8) if seat else 10 * (self.round == 1))
        self.end_turn()
        if self.round > 10:
            self.finish()


def midway(game, moves=7, **settings):
    return advanced(game, moves, bot="random", seed=3, **settings)


@pytest.mark.parametrize("game", ["gems", "pavilion", "spider", "pig", Draw, gemsim.games.Gems])
def test_games_go_on_from_the_position_and_their_tables_add_up_and_replay(game, tmp_path):
    start = midway(game)
    simulate(game, "random", start=start, games=12, out=tmp_path)
    run = gemsim.load(tmp_path)
    first = run.moves.groupby("game_id").first()
    assert set(zip(first.ply, first["round"], first.seat, strict=True)) == {
        (7, start.round, start.to_move)
    }
    assert set(first.move) <= set(map(str, start.legal_moves()))
    assert run.moves.groupby("game_id").size().tolist() == run.games.moves.tolist()
    assert run.seats.points_start.tolist() == start.scores * 12
    assert run.seats.filter(like="points_").sum(axis=1).tolist() == run.seats.score.tolist()
    events = run.events.query("game_id == 5")
    replayed = run.replay(5)
    assert [(e.ply, e.round, e.seat, e.source, e.points) for e in replayed.events] == list(
        events[["ply", "round", "seat", "source", "points"]].itertuples(index=False, name=None)
    )
    unlogged = simulate(game, "random", start=start, games=12, log_moves=False)
    assert unlogged.replay(5).history == replayed.history


def test_what_the_mover_sees_stays_and_the_rest_is_dealt_afresh_for_each_deal():
    start = midway(Draw, 2)
    run = simulate(Draw, ["random", "greedy"], start=start, games=20)
    states = []
    for game in map(run.replay, range(20)):
        while game.history:
            game.undo()
        states.append(game.to_dict()["state"])
    assert states[::2] == states[1::2]  # Both rotations of a deal.
    assert all(state["hands"][0] == start.to_dict()["state"]["hands"][0] for state in states)
    assert len({json.dumps(state["hands"][1]) for state in states}) > 5
    assert len({json.dumps(state["deck"]) for state in states}) == 10


def test_neither_the_true_order_of_the_deck_nor_the_luck_to_come_changes_the_games():
    position = midway("gems").to_dict()
    other = position | {"deck": position["deck"][::-1], "chance": "0" * 16}
    first, second = (simulate("gems", "random", start=start) for start in (position, other))
    assert_same_tables(first, second)
    assert first.seats.score.nunique() > 5


def test_a_game_a_position_their_files_and_the_stored_settings_give_the_same_run(tmp_path):
    game = midway(Draw, players=3, rules={"rounds": 4})
    game.save(tmp_path / "game.json")
    (tmp_path / "position.json").write_text(json.dumps(game.to_dict()))
    run = simulate(None, "random", start=game)
    assert (run.settings["players"], run.settings["rules"]) == (3, {"rounds": 4})
    assert game.ply == 7
    for start in (game.to_dict(), tmp_path / "game.json", str(tmp_path / "position.json")):
        assert_same_tables(run, simulate(Draw, "random", start=start))
    assert_same_tables(run, simulate(**run.settings))
    assert "start" not in simulate(Draw, "random").settings


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": "gems"}, "position of draw, not of gems"),
        ({"players": 3}, "position of 2 players, not of 3"),
        ({"bots": ["random"] * 3}, "does not fit 3 bots"),
        ({"rules": {"rounds": 5}}, "rounds is 6 there and 5 here"),
        ({"rules": {"head_start": [0, 1]}}, r"head_start is none there and \[0, 1\] here"),
        ({"rules": {"tie_break": "later_seat"}}, "tie_break is 'shared' there"),
        ({"start": 7}, "start must be a Game"),
        ({"start": "nowhere.json"}, "nowhere.json"),
        ({"start": {"game": "draw"}}, "scores"),
        ({"game": None, "start": None}, "needs a game"),
    ],
)
def test_arguments_that_contradict_the_position_are_refused(settings, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        simulate(**{"game": Draw, "bots": "random", "start": midway(Draw)} | settings)


def test_a_preset_that_contradicts_the_position_and_a_finished_game_are_refused():
    with pytest.raises(gemsim.GemsimError, match="surround_reward is 'points' there"):
        simulate("pavilion", "random", start=midway("pavilion"), preset="published")
    with pytest.raises(gemsim.GemsimError, match="is over"):
        simulate(Draw, "random", start=midway(Draw, 99))


def test_a_run_resumes_and_grows_only_from_its_own_position(tmp_path):
    start, out = midway(Draw), tmp_path / "run"
    simulate(Draw, "random", start=start, games=30, out=out)
    min((out / "games").iterdir()).unlink()
    grown = simulate(Draw, "random", start=start, games=60, out=out)
    assert_same_tables(grown, simulate(Draw, "random", start=start, games=60))
    other = start.to_dict() | {"scores": [0, 0]}
    with pytest.raises(gemsim.GemsimError, match="another position, which differs in scores"):
        simulate(Draw, "random", start=other, games=60, out=out)
    with pytest.raises(gemsim.GemsimError, match="from a position only there"):
        simulate(Draw, "random", games=60, out=out)


def test_parts_from_another_position_are_told_from_a_runs_own():
    own, foreign = (simulate(Draw, "random", start=midway(Draw, moves)) for moves in (6, 7))
    for table in TABLES:
        shutil.copytree(foreign.path / table, own.path / table, dirs_exist_ok=True)
    with pytest.raises(gemsim.GemsimError, match="belongs to another run"):
        own.read("seats")


def test_a_dealt_run_is_not_resumed_from_a_position(tmp_path):
    simulate(Draw, "random", out=tmp_path)
    with pytest.raises(gemsim.GemsimError, match="from a position only here"):
        simulate(Draw, "random", start=gemsim.new_game(Draw), out=tmp_path)


@pytest.mark.parametrize("game", ["gems", gemsim.games.Gems])
def test_rescoring_changes_the_points_gained_and_keeps_those_of_the_position(game):
    run = simulate(game, "random", start=midway(game), games=20)
    result = gemsim.rescore(run, {"card_points": 3}, progress=False)
    before, after = run.seats, result.run.seats
    assert after.points_cards.tolist() == (3 * before.points_cards).tolist()
    assert after.points_start.tolist() == before.points_start.tolist()
    assert "start position were left" in result.summary
    assert result.run.replay(4).scores == after.query("game_id == 4").score.tolist()


def test_a_head_start_cannot_be_rescored_into_a_position():
    run = simulate(Draw, "random", start=midway(Draw), games=20)
    with pytest.raises(gemsim.GemsimError, match="these games start from a position"):
        gemsim.rescore(run, {"head_start.2": 5}, progress=False)


def test_a_comparison_says_once_what_holds_for_both_runs():
    run = simulate(Draw, "random", start=midway(Draw), games=20)
    summary = gemsim.compare(run, run).summary
    assert summary.count("Every game starts") == summary.count("Both runs: Every game starts") == 1


def test_round_figures_count_from_the_position_on():
    run = simulate(Chase, "random", start=midway(Chase, 12), games=10)  # Rounds 7 to 10 remain.
    result = gemsim.measure(run)
    assert figure(result, "length").estimate == 8
    assert figure(result, "decided_at").estimate == 1
    assert figure(result, "lead_changes").estimate == 1
    assert timeline(run, 0.95).query("of == '1'").estimate.tolist() == [0, 0, 4, 8, 12]
    assert result.finding.startswith("From this position, ")
    assert "one position in round 7" in result.summary


def test_a_comparison_names_the_change_of_position_and_pairs_only_shared_deals():
    position = midway(Draw).to_dict()
    ahead = position | {"scores": [position["scores"][0], position["scores"][1] + 6]}
    a, b = (simulate(Draw, "random", start=start) for start in (position, ahead))
    result = gemsim.compare(a, b, metrics="score.seat")
    assert result.paired
    assert result.table.estimate.tolist() == pytest.approx([0, 6])
    assert "The start position differs in scores" in result.summary
    result = gemsim.compare(simulate(Draw, "random"), b)
    assert not result.paired
    assert "Only run b starts from a position" in result.summary


def test_seats_that_have_chosen_in_an_open_simultaneous_move_choose_again():
    runs = [simulate(Roshambo, "random", start=midway(Roshambo, moves)) for moves in (0, 1)]
    assert_same_tables(*runs)
    assert runs[1].replay(0).is_over


@pytest.mark.parametrize("game", ["gems", Draw])
def test_a_bot_that_fails_gives_the_position_in_which_it_did(game, tmp_path):
    seen = []

    def fragile(view, rng):
        if view.ply == 9:
            seen.append(view.legal_moves())
            raise ValueError
        return view.legal_moves()[0]

    with pytest.raises(gemsim.BotError, match="at ply 9"):
        simulate(game, fragile, start=midway(game), out=tmp_path)
    assert gemsim.load_game(tmp_path / "failed-game.json").legal_moves() == seen[0]


def test_a_report_shows_the_position_and_its_code_plays_the_same_games(tmp_path):
    run = simulate(Draw, "random", start=midway(Draw))
    report = gemsim.report(run, tmp_path / "report.html")
    page = report.path.read_text(encoding="utf-8")
    assert "What Player 2 cannot see is dealt afresh" in page
    assert "half the remaining rounds" in page
    names = {}
    exec(report.code.rpartition("gemsim.report(")[0], names)
    assert_same_tables(run, names["result"])
