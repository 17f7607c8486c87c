"""The learner: what it learns, and how its training is repeated, kept and stored."""

import json
import shutil

import numpy as np
import pytest

import gemsim
from gemsim.bots import Heuristic, Learner, Search
from gemsim.bots.learning import course, training
from gemsim.kit import Pile, option
from gemsim.play.base import ruleset_in, state_in
from tests.bots import yardsticks
from tests.helpers import assert_same_tables, figure, python, simulate
from tests.plain.examples import KuhnPoker, Picnic, Roshambo


class Harvest(gemsim.Prototype):
    """Sowing scores nothing until the end, and then `crop` points."""

    player_counts = 2
    crop = option(3, low=0, high=9)
    idle = option(0, low=0, high=1)

    def setup(self):
        self.sown = [0, 0]

    def moves(self, seat):
        return ["eat", "sow"]

    def play(self, seat, move):
        if move == "eat":
            self.award(seat, 2)
        else:
            self.sown[seat] += 1
        if self.round == 3 and seat == 1:
            for at in self.seats:
                self.award(at, self.crop * self.sown[at] + self.rng.randint(0, 3), "crop")
            self.finish()
        else:
            self.end_turn()


class Partners(gemsim.Prototype):
    """A gift gives the partner more than it costs, at the end."""

    player_counts = 4
    teams = ((0, 2), (1, 3))
    simultaneous = True

    def setup(self):
        self.gifts = Pile([], seen_by=self.seats)

    def moves(self, seat):
        return ["keep", "give"]

    def resolve(self, moves):
        for seat, move in moves.items():
            self.award(seat, 1) if move == "keep" else self.gifts.append((seat + 2) % 4)
        if self.round == 2:
            for seat in self.gifts:
                self.award(seat, 3)
            self.finish()


class Lowest(Harvest):
    def finish(self):
        super().finish(winners=[at for at in self.seats if self.scores[at] == min(self.scores)])


class Noughts(gemsim.Prototype):
    player_counts = 2
    LINES = ("012", "345", "678", "036", "147", "258", "048", "246")

    def setup(self):
        self.grid = [None] * 9

    def moves(self, seat):
        return [at for at in range(9) if self.grid[at] is None]

    def play(self, seat, move):
        self.grid[move] = seat
        if any(all(self.grid[int(at)] == seat for at in line) for line in self.LINES):
            self.finish(winners=[seat])
        elif None not in self.grid:
            self.finish(winners=[])
        else:
            self.end_turn()


class Actions(gemsim.Prototype):
    """A turn has four actions."""

    player_counts = 2

    def setup(self):
        self.made = 0

    def moves(self, seat):
        return list(range(6))

    def play(self, seat, move):
        self.award(seat, move)
        self.made += 1
        if self.made == 8:
            self.finish()
        elif self.made == 4:
            self.end_turn()


TRAINED = Learner(games=300)


@pytest.fixture
def forget(monkeypatch, tmp_path):
    """Forget every model, as on another machine."""

    def forgetting():
        training._remembered.clear()
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)

    monkeypatch.setenv("GEMSIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(training, "_remembered", {})
    return forgetting


def refuse_to_train(monkeypatch):
    monkeypatch.setattr(course.Course, "stages", lambda *_, **__: pytest.fail("It trained."))


def share_of(run, move):
    return (run.moves.move == move).mean()


def weights_of(run):
    return json.loads((run.path / "run.json").read_text())["weights"]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "best"), [(Harvest, "sow"), (Lowest, "eat"), (Partners, "give")], ids=str
)
def test_it_learns_what_wins_in_the_end(game, best):
    assert share_of(simulate(game, TRAINED), best) > 0.9


def noughts_after(moves):
    game = gemsim.new_game(Noughts)
    for move in moves:
        game.play(move)
    return game


def test_in_a_game_of_pure_skill_even_a_novice_blocks_a_win():
    game, novice = noughts_after("041"), Learner(games=4)
    assert {str(game.suggest(novice, seed=seed)) for seed in range(10)} == {"2"}
    assert novice.explain(game).chance["2"] == 1
    careless = Learner(games=4, noise=5)
    assert len({str(game.suggest(careless, seed=seed)) for seed in range(10)}) > 1


def test_in_a_duel_of_pure_skill_an_ending_that_nobody_wins_is_a_draw():
    game = noughts_after("041263578")
    ruleset = ruleset_in(game)
    sight = course.untrained(ruleset, 2, 0, advised=False).sight(ruleset, 2)
    assert game.outcome == "lost"
    assert [sight.result(state_in(game), seat) for seat in (0, 1)] == [0, 0]


def test_a_turn_of_many_actions_is_not_looked_through(monkeypatch):
    looking = "gemsim.plain.ruleset.after_turn"
    monkeypatch.setattr(looking, lambda *_: pytest.fail("It looked through a turn."))
    assert share_of(simulate(Actions, Learner(games=40), games=10), "5") > 0.9


@pytest.mark.exhaustive
def test_it_bluffs_in_kuhn_poker_and_finds_the_first_seats_handicap():
    bot = Learner(games=8_000)
    assert -0.1 < yardsticks.kuhn_value(bot) < -0.02
    games = (gemsim.new_game(KuhnPoker, seed=seed) for seed in range(20))
    game = next(game for game in games if state_in(game).hands[1] == [1])
    game.play("check")
    assert 0.1 < bot.explain(game).chance["bet"] < 0.6  # A third is right.


def test_it_is_the_default_of_a_prototype_and_stands_in_for_the_heuristic():
    usual, named = simulate(Harvest), simulate(Harvest, "heuristic")
    assert (usual.settings["bots"], named.settings["bots"]) == (["learner"] * 2, ["heuristic"] * 2)
    assert weights_of(usual)["learner"] == weights_of(named)["heuristic"]
    assert_same_tables(usual, named, ["moves"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: simulate(Harvest, Heuristic(weights={"points": 2})),
        lambda: gemsim.tune_bot(Harvest),
        lambda: Heuristic().weights(Harvest),
    ],
)
def test_a_prototype_has_no_weights_to_change(call):
    with pytest.raises(gemsim.GemsimError, match="no features, weights or styles"):
        call()


def test_it_plays_a_registered_game():
    run = simulate("pig", [Learner(games=40), "random"], games=100, rules={"target": 30})
    assert figure(gemsim.measure(run), "win_share.learner").low > 0.5
    assert run.replay(3).is_over


@pytest.mark.exhaustive
def test_training_repeats_from_its_seed_with_any_workers(forget, monkeypatch):
    monkeypatch.setattr(course, "EFFORT_FOR_WORKERS", 0)
    found = []
    for seed, n_jobs in ((0, 1), (0, 2), (1, 1)):
        forget()
        run = simulate(Picnic, Learner(24, seed), games=2, n_jobs=n_jobs)
        found.append(weights_of(run)["learner"])
    assert found[0] == found[1] != found[2]
    code = (
        "import gemsim, json; from tests.plain.examples import Picnic;"
        "run = gemsim.simulate(Picnic, gemsim.bots.Learner(24), games=2, n_jobs=1, progress=False);"
        "print(json.loads((run.path / 'run.json').read_text())['weights']['learner'])"
    )
    assert python("-c", code, PYTHONHASHSEED=7).stdout.strip() == found[0]


def test_it_is_kept_on_disk_for_those_rules_and_players(forget, monkeypatch):
    bot = Learner(games=8)
    first = simulate(Picnic, bot, games=4)
    training._remembered.clear()
    refuse_to_train(monkeypatch)
    assert_same_tables(first, simulate(Picnic, bot, games=4))
    for other in ({"players": 3}, {"rules": {"meal_points": 5}}):
        with pytest.raises(pytest.fail.Exception):
            simulate(Picnic, bot, games=4, **other)


def test_a_damaged_cache_is_trained_again(forget, tmp_path):
    first = simulate(Harvest, Learner(games=8))
    training._remembered.clear()
    (file,) = (tmp_path / "cache").rglob("*.npz")
    file.write_bytes(file.read_bytes()[:300])
    assert weights_of(simulate(Harvest, Learner(games=8))) == weights_of(first)


def test_training_shows_a_progress_bar_if_one_is_wanted(forget, capsys):
    simulate(Harvest, Learner(games=8))
    assert not capsys.readouterr().err
    simulate(Harvest, Learner(games=9), progress=True)
    assert "learning harvest" in capsys.readouterr().err


@pytest.mark.exhaustive
def test_a_variant_goes_on_from_the_baseline_under_its_own_rules(forget, monkeypatch):
    starts, begin = [], course.Course.__init__

    def noting(self, ruleset, players, start, *rest):
        starts.append(start.notes.games)
        begin(self, ruleset, players, start, *rest)

    monkeypatch.setattr(course.Course, "__init__", noting)
    settings = {"bots": Learner(games=500), "games": 40, "n_jobs": 1, "progress": False}
    sweep = gemsim.sweep(Harvest, {"crop": [3, 0]}, **settings)
    assert starts == [0, 500, 500]
    usual, barren = (share_of(run, "sow") for run in sweep.runs.values())
    assert barren < 0.1 < 0.9 < usual
    assert any("trained for each set of rules" in caution for caution in sweep.cautions)


def code_of(subject):
    return gemsim.report(subject, progress=False).code


def made_by(code):
    known = {}
    exec(code.rpartition("gemsim.report(")[0], known)
    return known["result"]


def test_the_code_of_a_sweep_repeats_it_and_that_of_one_variant_says_it_may_not(forget, tmp_path):
    settings = {"bots": Learner(games=40), "games": 40, "n_jobs": 1, "progress": False}
    sweep = gemsim.sweep(Harvest, {"crop": [3, 0]}, **settings)
    variant, code = sweep.run(crop=0), code_of(sweep)
    for subject in (variant, gemsim.load(variant.save(tmp_path / "run").path)):
        assert "may not give the same games" in code_of(subject)
    assert "may not" not in code
    assert "GEMSIM_TRAINING_SECONDS=" in code
    forget()
    assert made_by(code).table.equals(sweep.table)


def test_the_code_of_a_run_that_was_trained_for_its_own_rules_repeats_it(forget):
    run = simulate(Harvest, Learner(games=40), games=40, rules={"crop": 0})
    code = code_of(run)
    assert "may not" not in code
    forget()
    assert_same_tables(made_by(code), run)


def test_a_rule_that_changes_nothing_changes_no_game_in_a_sweep():
    settings = {"bots": Learner(games=40), "games": 40, "n_jobs": 1, "progress": False}
    sweep = gemsim.sweep(Harvest, {"idle": [0, 1]}, **settings)
    assert_same_tables(*sweep.runs.values())
    assert not sweep.cautions


@pytest.mark.parametrize("bot", [Learner(games=8, noise=1), Search(iterations=4)], ids=repr)
def test_a_run_replays_and_resumes_with_its_own_weights(bot, forget, monkeypatch, tmp_path):
    settings = {"log_moves": False, "out": tmp_path / "run"}
    whole = simulate(Harvest, bot, games=40)
    simulate(Harvest, bot, games=20, **settings).save(tmp_path / "copy")
    forget()
    refuse_to_train(monkeypatch)
    assert gemsim.load(tmp_path / "copy").replay(7).history == whole.replay(7).history
    assert_same_tables(simulate(Harvest, bot, games=40, **settings), whole, ["seats"])


def test_a_run_whose_weights_are_lost_never_shows_another_game(forget, monkeypatch, tmp_path):
    run = simulate(Harvest, log_moves=False, out=tmp_path / "run")
    history = run.replay(0).history
    (file,) = run.path.glob("learner-*.npz")
    with np.load(file, allow_pickle=False) as arrays:
        changed = dict(arrays) | {"0.figures": np.array([print], object)}
    np.savez(file, **changed)
    forget()
    assert gemsim.load(run.path).replay(0).history == history
    monkeypatch.setenv("GEMSIM_TRAINING_SECONDS", "0.1")
    with pytest.raises(gemsim.GemsimError, match="had learnt is lost"):
        gemsim.load(run.path).replay(0)


def test_overwriting_a_run_removes_its_weights(tmp_path):
    simulate(Harvest, out=tmp_path)
    simulate(Harvest, "random", out=tmp_path, overwrite=True)
    assert not list(tmp_path.glob("*.npz"))


@pytest.mark.parametrize("text", ["soon", "0", "-1", "1e9"])
def test_a_bad_length_of_training_is_named(text, monkeypatch):
    monkeypatch.setenv("GEMSIM_TRAINING_SECONDS", text)
    with pytest.raises(gemsim.GemsimError, match="GEMSIM_TRAINING_SECONDS must be"):
        simulate(Harvest)


@pytest.mark.exhaustive
def test_the_bot_of_a_subclass_avoids_figurines_that_cost_points():
    taken = [
        (simulate(game, Learner(games=8), games=8).events.source == "figurine").sum() / 8
        for game in (yardsticks.Subclass, yardsticks.Costly)
    ]
    assert taken[1] < taken[0] / 2


@pytest.mark.exhaustive
@pytest.mark.parametrize(("game", "best"), [(Harvest, "sow"), (Partners, "give")], ids=str)
def test_a_larger_search_mends_more_of_an_untrained_learner(game, best, monkeypatch):
    monkeypatch.setenv("GEMSIM_TRAINING_SECONDS", "0.0001")
    bots = ("learner", Search(iterations=4), Search(iterations=40))
    unaided, small, large = (share_of(simulate(game, bot, games=12), best) for bot in bots)
    assert unaided < small <= large
    assert large > max(0.75, unaided + 0.3)


@pytest.mark.exhaustive
def test_search_cannot_see_a_simultaneous_move():
    run = simulate(Roshambo, [Search(iterations=6), "random"], games=200)
    found = figure(gemsim.measure(run, level=0.999), "win_share.search")
    assert found.low < 0.5 < found.high


def test_explain_gives_each_moves_chance_and_the_move_that_is_suggested():
    game = gemsim.new_game(Harvest)
    table = Learner(games=300, noise=3).explain(game, seed=4)
    assert table.index[0] == game.suggest(Learner(games=300, noise=3), seed=4)
    assert table.chance.sum() == pytest.approx(1)
    assert 0.5 < table.chance["sow"] < TRAINED.explain(game).chance["sow"]
