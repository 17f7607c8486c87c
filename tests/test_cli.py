import sys

import pytest

import gemsim
from gemsim.cli import main
from tests.helpers import assert_same_tables, simulate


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
    ],
)
def test_a_mistake_is_one_line_and_a_failure(command, arguments, message):
    code, _ = command(*arguments.split())
    assert message in code
    assert "\n" not in code
