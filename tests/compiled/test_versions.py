"""A rules version changes with the rules, and with nothing else."""

import importlib
import json
import shutil
import sys

import pytest

import gemsim
from gemsim.core import registry
from gemsim.support.code_hash import code_hash
from tests.cells import run_cell
from tests.helpers import ROOT, assert_same_tables, simulate

STORED = ROOT / "tests" / "stored" / "released"
CODE = """
import math

LIMIT = 21

def helper(cards, least=1):
    return [card for card in cards if card >= least]

def rule(s):
    for card in helper(s.hand):
        s.total += math.floor(card / 2)
        s.text = f"{s.total:>{LIMIT}} points"
    return (lambda: s.total > LIMIT)()
"""
SAME = [
    ("(s):\n", '(s):\n    """A docstring."""\n'),
    ("least=1):\n", 'least: int = 1) -> list:\n    "A docstring."\n    # And a comment.\n'),
    ("helper(s.hand):", "helper(\n        s.hand,\n    ):"),
]
OTHER = [
    ("21", "22"),
    (">= least", "> least"),
    ("least=1", "least=2"),
    ("s.total > LIMIT", "s.total < LIMIT"),
    ("        s.text", "    s.text"),
]


def with_source(*edit):
    return code_hash([run_cell(CODE, *edit)["rule"]])


def without_source(*edit):
    namespace = {"__name__": "__main__"}
    exec(CODE.replace(*edit or ("", "")), namespace)
    return code_hash([namespace["rule"]])


@pytest.mark.parametrize("version", [with_source, without_source])
def test_only_an_edit_of_what_the_code_does_changes_its_hash(version):
    assert {version(*edit) for edit in SAME} == {version()}
    assert len({version(), *(version(*edit) for edit in OTHER)}) == len(OTHER) + 1


def test_a_local_variable_may_be_renamed():
    assert with_source("[card for card in cards if card", "[c for c in cards if c") == with_source()


def test_the_hash_is_the_same_under_every_python():
    assert with_source() == "96f376400a96a407"


def test_a_file_that_was_edited_since_its_import_does_not_lend_its_hash(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_rule.py").write_text(CODE)
    rule = importlib.import_module("own_rule").rule
    del sys.modules["own_rule"]
    (tmp_path / "own_rule.py").write_text(CODE.replace(">= least", "> least"))
    assert code_hash([rule]) != with_source(">= least", "> least")


BARTER = (STORED / "barter.py").read_text() + "\nregister()\n"
DOCSTRING = ("def bank(s, r):\n", 'def bank(s, r):\n    """Score the turn."""\n')


@pytest.mark.exhaustive
class TestStoredRuns:
    @pytest.fixture
    def old(self, tmp_path):
        return shutil.copytree(STORED / "barter-logged", tmp_path / "old")

    def grow(self, folder, **more):
        return simulate("barter", players=3, seed=5, games=30, out=folder, **more)

    def test_a_docstring_strands_no_run(self, tmp_path, old):
        run_cell(BARTER)
        simulate("barter", players=3, seed=5, games=10, out=tmp_path / "new")
        version = registry.spec_of("barter").version
        run_cell(BARTER, *DOCSTRING)
        assert registry.spec_of("barter").version == version
        whole = self.grow(tmp_path / "new")
        assert gemsim.load(old).replay(3).scores == whole.replay(3).scores
        with pytest.raises(gemsim.GemsimError, match=r"or only a docstring.*resume=True"):
            self.grow(old)
        with pytest.warns(UserWarning, match="Resuming"):
            assert_same_tables(self.grow(old, resume=True), whole)

    def test_an_old_run_does_not_go_on_under_other_rules(self, old):
        run_cell(BARTER, "s.total <= r.limit", "s.total < r.limit")
        with pytest.raises(gemsim.GemsimError, match="games now play differently"):
            self.grow(old, resume=True)

    @pytest.mark.parametrize("name", ["barter-search", "gems-search"])
    def test_a_run_of_an_earlier_search_says_so_and_shows_no_other_game(self, name, tmp_path):
        run_cell(BARTER)
        run = gemsim.load(shutil.copytree(STORED / name, tmp_path / name))
        with pytest.raises(gemsim.GemsimError, match="'search' plays differently in this release"):
            run.replay(0)
        with pytest.raises(gemsim.GemsimError, match="'search' plays differently in this release"):
            simulate(**run.settings | {"games": 4}, out=run.path)


def test_a_run_by_another_python_grows_without_being_vouched_for(tmp_path):
    simulate("gems", out=tmp_path)
    manifest = json.loads((tmp_path / "run.json").read_text())
    manifest["code"]["compiled"] = "other bytecode"
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    grown = simulate("gems", games=80, out=tmp_path)
    assert_same_tables(grown, simulate("gems", games=80))
    assert "mix two versions" not in gemsim.measure(grown).summary
