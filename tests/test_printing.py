"""What gemsim says in words can be printed on Windows, where a pipe or a file is cp1252."""

import ast
import io
import re

import pytest

import gemsim
from tests.helpers import GAMES, ROOT, advanced, simulate

PACKAGE = ROOT / "gemsim"
# These draw, but for sheets, which names characters to look for in a user's file.
EXEMPT = ("plots", "widgets", "svg", "sheets")
SMALL = {"games": 20, "n_jobs": 1, "progress": False}
RULES = {"rules": {"card_points": -1}}


def layer(file):
    return (
        file.relative_to(PACKAGE)
        .as_posix()
        .removeprefix("support/")
        .split("/")[0]
        .removesuffix(".py")
    )


def test_no_text_outside_pictures_and_widgets_has_a_character_that_cp1252_lacks():
    files = [f for f in PACKAGE.rglob("*.py") if layer(f) not in EXEMPT]
    found = [
        (file.name, node.lineno, node.value)
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and any(
            letter.isprintable() and not letter.encode("cp1252", "ignore") for letter in node.value
        )
    ]
    assert len(files) > 100
    assert found == []


def printed(*things):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    print(*things, file=stream, flush=True)
    return stream.buffer.getvalue().decode("cp1252")


def losing():
    return simulate("gems", "greedy", **SMALL, **RULES)


RESULTS = {
    "measure": lambda: gemsim.measure(losing()),
    "compare": lambda: gemsim.compare(simulate("gems", "greedy", **SMALL), losing()),
    "rescore": lambda: gemsim.rescore(losing(), {"figurine_points": -5}, progress=False),
    "sweep": lambda: gemsim.sweep("gems", {"card_points": [-1]}, bots="greedy", **SMALL),
    "tournament": lambda: gemsim.tournament("gems", ["greedy", "random"], **SMALL, **RULES),
    "ablate": lambda: gemsim.ablate("gems", **SMALL),
    "tune_bot": lambda: gemsim.tune_bot("gems", generations=1, **SMALL),
    "recommend": lambda: gemsim.recommend(
        "gems", {"card_points": [-1, 1]}, {"score.game": (None, 0)}, max_games=40, **SMALL
    ),
    "study": lambda: gemsim.studies.seat_advantage("gems", players=2, **SMALL, **RULES),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_every_kind_of_result_and_its_report_print(kind):
    result = RESULTS[kind]()
    text = printed(result, result.summary, result.finding, result.notes, result.table.to_string())
    assert result.summary in text
    if kind not in ("ablate", "tune_bot", "recommend"):
        report = gemsim.report(result)
        assert report.code in printed(report, report.code, *map(str, report.tables.values()))


def test_a_negative_figure_and_a_changed_rule_read_in_plain_text():
    text = printed(RESULTS["compare"]().summary)
    assert re.search(r"falls from \d+% to -\d", text)
    assert "“Points for a card” from 1 to -1" in text


@pytest.mark.parametrize("name", GAMES)
def test_a_game_and_a_run_print(name):
    game = advanced(name, 5, bot="random")
    run = simulate(name, "random", **SMALL)
    assert printed(game, repr(game), game.view(), game.history, run, repr(run)).count(name) >= 4
