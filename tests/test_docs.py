"""The manual's examples run, and its tables and links are current."""

import json
import re
import shutil

import pytest

import gemsim
from tests.docs_tables import TABLE, options_table, page
from tests.helpers import GAMES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("game", GAMES)
def test_the_options_table_is_what_the_game_declares(game):
    found = TABLE.search(page(game).read_text(encoding="utf-8"))[0]
    assert found == options_table(game), "run: python -m tests.docs_tables"


@pytest.mark.parametrize("game", GAMES)
def test_the_example_position_loads(game):
    (position,) = blocks(page(game), "json")
    assert gemsim.from_dict(json.loads(position)).legal_moves()


@pytest.mark.slow
@pytest.mark.parametrize("path", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_examples_run(path, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in blocks(path, "python"):
        exec(block, namespace)
    assert "gemsim" in namespace


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
