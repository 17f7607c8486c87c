"""The manual's examples run, and its tables and links are current."""

import inspect
import json
import re
import shutil
from pkgutil import resolve_name

import pytest

import gemsim
from tests.docs_tables import TABLE, options_table, page
from tests.helpers import GAMES, ROOT
from tests.test_public import PUBLIC

PAGES = [
    ROOT / "README.md",
    ROOT / "tests/benchmarks/README.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]


def name_of(path):
    return path.relative_to(ROOT).as_posix()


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
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, marks=() if path.parent == ROOT else pytest.mark.exhaustive)
        for path in PAGES
        if blocks(path, "python")
    ],
    ids=name_of,
)
def test_the_examples_run(path, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in blocks(path, "python"):
        exec(block, namespace)
    assert "gemsim" in namespace


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", PAGES, ids=name_of)
def test_links_lead_somewhere_in_the_plain_markdown(path):
    for link in re.findall(r"\]\(([^):]+)\)", path.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_files_that_the_architecture_page_names_exist():
    text = (ROOT / "docs/reference/architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`(\w+/[\w/.]+)`", text.replace("NAME", "gems"))
    assert len(paths) > 20
    assert [
        p for p in paths if not (ROOT / p).exists() and not (ROOT / "gemsim" / p).exists()
    ] == []


def test_the_api_reference_has_every_public_name_and_every_class_that_one_returns():
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/api/*.md"))
    listed = [resolve_name(name) for name in re.findall(r"^::: (\S+)", text, re.MULTILINE)]
    public = [resolve_name(f"{module}:{n}") for module in PUBLIC for n in PUBLIC[module].split()]
    returned = [inspect.signature(f).return_annotation for f in filter(inspect.isfunction, public)]
    wanted = [x for x in public + returned if getattr(x, "__module__", "").startswith("gemsim")]
    assert [x for x in wanted if x not in listed] == []


def test_the_manuals_puzzle_has_the_answer_that_it_gives():
    position = json.loads((ROOT / "data/positions/gems-chain.json").read_text(encoding="utf-8"))
    assert gemsim.from_dict(position).suggest("greedy") == "take green/purple right"
