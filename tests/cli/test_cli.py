import io
import re
import sys
import textwrap

import joblib
import pytest

import gemsim
from gemsim.cli import main
from gemsim.cli.wording import with_flags
from gemsim.core import registry
from gemsim.studies.matches import MORE_TRAINING
from tests.helpers import ROOT, assert_same_tables, simulate


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `gemsim ARGUMENTS`, and return its exit code and its output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gemsim", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return run


def test_simulate_plays_what_the_function_plays(command, tmp_path):
    arguments = "--bots greedy,random --games 50 --seed 3 --set copies=3 --set next_starter=same"
    code, output = command("simulate", "gems", *arguments.split(), "--out", tmp_path)
    rules = {"copies": 3, "next_starter": "same"}
    expected = simulate("gems", ["greedy", "random"], seed=3, rules=rules)
    assert code == 0
    assert "50 gems games" in output
    assert_same_tables(gemsim.load(tmp_path), expected)


@pytest.mark.parametrize(
    ("game", "assignment", "value"),
    [
        ("spider", "deal_onto_empty=False", False),
        ("pavilion", "wild_order=red, none", ["red", None]),
        ("pavilion", "wild_order=['red']", ["red"]),
        ("pavilion", "number_bonus=1,2,3,4,5,6", [1, 2, 3, 4, 5, 6]),
    ],
)
def test_values_read_as_people_type_them(command, tmp_path, game, assignment, value):
    command(
        "simulate", game, "--bots", "random", "--games", 1, "--set", assignment, "--out", tmp_path
    )
    assert gemsim.load(tmp_path).settings["rules"][assignment.partition("=")[0]] == value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate gem", "Did you mean 'gems'?"),
        ("simulate gems --set copies", "name=value"),
        ("simulate gems --set copies=x", "copies must be"),
        ("simulate spider --bots greedy,random", "1 player"),
        ("simulate gems --games many", "Invalid value for '--games'"),
        ("simulate gems --gmes 5", "No such option"),
        ("simulate gems --rules absent.toml", "Cannot read"),
        ("simulate gems --report a.docx", "cannot be saved as .docx"),
        ("simulat gems", "No such command"),
        ("sweep gems", "Missing option '--vary'"),
        ("sweep gems --vary copies=0..3", "copies must be"),
        ("sweep gems --vary copies=1 --vary copies=3", "names copies twice"),
        ("sweep gems --vary copies=1 --out a.html", "give --report a.html"),
        ("tournament gems --bots greedy", "list of 2 to"),
        ("report runs/absent", "no such folder"),
        ("games chess", "If it is your own, give its .py file."),
        ("simulate gems --players 3 --bots greedy,random", "--players 3 does not fit 2 bots"),
        ("simulate gems --jobs 0", "--jobs must be"),
    ],
)
def test_a_mistake_is_one_line_and_a_failure(command, arguments, message):
    code, _ = command(*arguments.split())
    assert message in code
    assert "\n" not in code


@pytest.mark.parametrize("width", [25, 45, 100])
def test_a_caution_advises_no_python_however_it_is_wrapped(width):
    said = with_flags(textwrap.fill(MORE_TRAINING.format(50_000), width, break_long_words=False))
    assert " ".join(said.split()).endswith("environment variable GEMSIM_TRAINING_SECONDS.")
    assert "Learner" not in said


def test_a_result_advises_a_flag_in_place_of_an_argument(command):
    line = "sweep gems --vary players=2,3 --vary copies=2,3 --bots greedy --games 20 --jobs 1"
    assert "sweep with --players 3." in " ".join(command(*line.split())[1].split())


def test_set_overrides_a_rules_file_and_the_same_command_resumes(command, tmp_path):
    file = ROOT / "data" / "rules" / "pavilion-reversed.toml"
    arguments = "simulate", "pavilion", "--bots", "random", "--rules", file, "--out", tmp_path
    assert command(*arguments, "--games", 20, "--set", "star_bonus.blue=1")[0] == 0
    assert command(*arguments, "--games", 30, "--set", "star_bonus.blue=1")[0] == 0
    assert "star_bonus.blue is 1 there and 15 here" in (refusal := command(*arguments)[0])
    assert "pass --overwrite" in refusal
    settings = gemsim.load(tmp_path).settings
    assert (settings["games"], settings["preset"]) == (30, "published")
    assert settings["rules"]["star_bonus"].items() >= {"red": 20, "blue": 1}.items()


@pytest.mark.parametrize(
    ("game", "vary", "options"),
    [
        ("gems", "figurine_points=1..5..2", {"figurine_points": [1, 3, 5]}),
        ("gems", "next_starter=last,same", {"next_starter": ["last", "same"]}),
        (
            "pavilion",
            "wild_order=red,blue;blue,red",
            {"wild_order": [["red", "blue"], ["blue", "red"]]},
        ),
    ],
)
def test_sweep_prints_what_the_function_gives(command, game, vary, options):
    code, output = command("sweep", game, "--vary", vary, "--games", 20, "--bots", "greedy")
    assert code == 0
    assert str(gemsim.sweep(game, options, games=20, bots="greedy", progress=False)) in output


def test_a_tournament_is_kept_and_reported(command, tmp_path):
    arguments = "--games", 20, "--out", tmp_path / "games", "--report", tmp_path / "a.xlsx"
    code, output = command("tournament", "gems", *arguments)
    assert (code, "figurine_hunter" in output, (tmp_path / "a.xlsx").is_file()) == (0, True, True)
    assert len(gemsim.load(tmp_path / "games" / "greedy-v-heuristic")) == 20


@pytest.mark.exhaustive
def test_report_takes_a_game_or_a_stored_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate("gems", out="mine")
    assert "Does a seat have an edge?" in command("report", "mine")[1]
    arguments = "report", "pig", "a.html", "-o", "tables", "--games", 60, "--set", "target=20"
    assert command(*arguments, "--title", "Short Pig")[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "mine",
        "mine-report.html",
        "a.html",
        "tables",
    }
    assert "<h1>Short Pig</h1>" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "target,20,100" in (tmp_path / "tables" / "rules.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        "simulate gems --bots greedy",
        "sweep gems --bots greedy --vary copies=1",
        "tournament gems --bots greedy,random",
    ],
)
def test_overwriting_a_run_never_replaces_a_file_that_is_no_report(command, tmp_path, arguments):
    (tmp_path / "tables").mkdir()
    for target, mine in (("a.html", "a.html"), ("tables", "tables/rules.csv")):
        (tmp_path / mine).write_text("mine")
        out = tmp_path / f"games-for-{target[0]}"
        given = *arguments.split(), "--games", 20, "--out", out, "--report", tmp_path / target
        assert "pass --overwrite-report to" in command(*given, "--overwrite")[0]
        assert ((tmp_path / mine).read_text(), out.exists()) == ("mine", False)
        assert command(*given, "--overwrite-report")[0] == 0
        assert (tmp_path / mine).read_bytes() != b"mine"


def test_report_replaces_another_file_only_with_overwrite(command, tmp_path):
    file = tmp_path / "a.xlsx"
    file.write_text("mine")
    run = simulate("gems", "greedy", out=tmp_path / "run")
    for subject in ("gems", run.path):
        assert "pass --overwrite to" in command("report", subject, file)[0]
    assert file.read_text() == "mine"
    assert command("report", run.path, file, "--overwrite")[0] == 0
    assert command("report", run.path, file)[0] == 0


def test_a_windows_pipe_gets_every_sign_and_loses_no_name(command, monkeypatch):
    def piped(*arguments):
        monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        assert command(*arguments)[0] == 0
        pipe.flush()
        return pipe.buffer.getvalue().decode("cp1252")

    swept = gemsim.sweep("gems", {"card_points": [-1]}, games=20, bots="greedy", progress=False)
    arguments = "gems", "--games", 20, "--bots", "greedy"
    assert re.search(r"\(-\d", str(swept))
    assert str(swept) in piped("sweep", *arguments, "--vary", "card_points=-1")
    assert "\\u042f/red" in piped("simulate", *arguments, "--set", "cards=" + "Я/red," * 8 + "a/b")


def test_games_lists_options_presets_and_bots(command):
    code, output = command("games")
    assert code == 0
    assert all(f"  {name} " in output for name in ("wild_order", "classic", "search", "blocker"))
    assert "wild_order" not in command("games", "gems")[1]


@pytest.mark.parametrize(
    "name", ["diagnose", "simulate", "report", "sweep", "tournament", "games", "lab"]
)
def test_every_command_has_help(command, name):
    assert f"\n  {name} " in command()[1]
    assert command(name, "--help")[1].startswith(f"Usage: gemsim {name}")


def test_lab_copies_the_tour_and_never_replaces_an_edit(command, tmp_path):
    assert command("lab", tmp_path, "--no-open")[0] == 0
    first, second, *others = sorted((tmp_path / "notebooks").iterdir())
    assert len(others) >= 5
    assert (tmp_path / "data" / "decks" / "rare-purple.csv").is_file()
    first.write_text("mine")
    second.unlink()
    _, output = command("lab", tmp_path, "--no-open")
    assert (first.read_text(), second.is_file()) == ("mine", True)
    assert first.name in output


@pytest.mark.parametrize("named", [[], ["mine"]])
def test_lab_hands_on_its_last_arguments_with_or_without_a_folder(
    command, tmp_path, monkeypatch, named
):
    opened, arguments = [], ["--no-browser", "--port=8899"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gemsim.cli.tour.open_lab", lambda *given: opened.append(given) or 0)
    assert command("lab", *named, "--", *arguments)[0] == 0
    assert opened == [(tmp_path / (named or ["gemsim-lab"])[0], arguments)]


PICNIC = ROOT / "data" / "prototypes" / "picnic.py"
RACES = """
import gemsim
from race_track import LENGTH

class Race(gemsim.Prototype):
    def moves(self, seat):
        return [1, 2]

    def play(self, seat, move):
        self.award(seat, move)
        self.finish() if self.scores[seat] >= LENGTH else self.end_turn()

class Duel(Race):
    player_counts = 2
"""


@pytest.fixture
def game_file(tmp_path, monkeypatch):
    """Write a game beside a module that it imports, and forget both afterwards."""
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(registry, "_classes", dict(registry._classes))
    (tmp_path / "race_track.py").write_text("LENGTH = 7")

    def write(text, name="races.py"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    yield write
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def picnic(game_file):
    game_file(PICNIC.with_suffix(".csv").read_text(), "picnic.csv")
    return game_file(PICNIC.read_text(), "my picnic.py")


def test_a_prototypes_file_is_played_by_worker_processes(command, game_file, tmp_path):
    file = game_file(RACES, "random.py")
    with joblib.parallel_config(backend="loky", n_jobs=2):
        code, _ = command("simulate", file, "--games", 40, "--jobs", 2, "--out", tmp_path / "run")
    assert code == 0
    assert hasattr(sys.modules["random"], "shuffle")
    assert_same_tables(gemsim.load(tmp_path / "run"), simulate("duel", None, games=40, seed=0))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("games", "cards.Apple.count"),
        ("sweep --vary cards.Truffle.points=3,7 --games 40 --bots random --jobs 1", "Truffle"),
        ("tournament --games 40 --jobs 1", "random"),
    ],
)
def test_commands_take_a_prototypes_file(command, picnic, arguments, said):
    name, *flags = arguments.split()
    code, output = command(name, picnic, *flags)
    assert code == 0
    assert said in output


def test_one_of_several_games_in_a_file_is_chosen_by_its_class(command, game_file):
    file = game_file(f"{RACES}\nclass Crowd(Race):\n    player_counts = 5")
    assert "has the games Duel and Crowd" in command("games", file)[0]
    assert "Did you mean 'Crowd'?" in command("games", f"{file}:Crow")[0]
    assert command("games", f"{file}:Crowd")[1].startswith("CROWD (5 players)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from gemsim.games import Gems", "defines no game"),
        ("\nclass Race(", "races.py, line 2: SyntaxError"),
        ("\n\nraces", "races.py, line 3: NameError"),
        (RACES.replace("[1, 2]", "[1 / 0]"), "in moves\n    return [1 / 0]"),
    ],
)
def test_a_fault_in_a_games_file_is_named_with_its_line(command, game_file, text, message):
    assert message in command("report", game_file(text), "--jobs", 1)[0]


def test_a_missing_game_file_is_not_taken_for_a_run(command, tmp_path):
    assert "Cannot read" in command("report", tmp_path / "absent.py")[0]


def test_diagnose_fails_on_a_problem_only_if_it_is_strict(command):
    line = "diagnose gems --players 2 --set head_start=60,0 --bots greedy,random --games 60"
    status, said = command(*line.split(), "--no-fix")
    assert (status, "Player 2 wins 0% of games" in said) == (0, True)
    assert command(*line.split(), "--no-fix", "--strict")[0] == 3
    lenient = ["--limit", "seat=1", "--limit", "runaway=0", "--limit", "skill=1"]
    assert command(*line.split(), "--no-fix", "--strict", *lenient)[0] == 0
