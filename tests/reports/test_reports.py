import csv
import re
import sys
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pandas as pd
import pypdf
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.bots import Heuristic
from gemsim.reports.happenings import happenings
from gemsim.reports.saving import TABLE_NAMES
from tests.helpers import GAMES, figure, simulate

STUDIES = {
    "gems": "Is the figurine bonus too strong?",
    "pavilion": "Do the wild rounds favour a colour?",
    "spider": "Does Spider's score reward the right things?",
}
QUIET = {"progress": False}
AWKWARD = ["<b>x</b>", "=1+1", "$5 & #1", "Рубин", "a $x$ b", "*_@ref `y` //", "#N/A"]


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.texts, self.tags, self.links = {}, [], []
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        if data.strip():
            self.texts.setdefault(self.tags[-1], []).append(data.strip())


def pdf_text(file):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(file).pages).split())


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", GAMES)
def test_a_games_report_has_its_chapters_in_order_and_needs_no_other_file(name, tmp_path):
    players = 2 if name == "pavilion" else None
    report = gemsim.report(name, tmp_path / "a.html", players=players, games=200, seed=3, **QUIET)
    page, study = Page(tmp_path / "a.html"), STUDIES[name]
    first = ["Seats", "Score sources", "Closeness and comebacks"]
    if name == "spider":
        first = ["How games end", "Score sources", "The course of a game"]
    rest = ["Luck against skill", "A notable game", "Components", "A game reviewed"]  # No time.
    evidence = ["The evidence", "What counts as a problem"]
    folded = [*first, "What happens in a game", study, *rest, "How this was made"]
    assert page.texts["h2"] == [*evidence, *folded]
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count('"chapter"') == len(folded)
    assert {"The rules in force", "Assumed points", "Bots", "Seeds and versions"} <= {
        *page.texts["h3"]
    }
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not {"script", "link", "img"} & set(page.tags)
    assert "seed=3" in report.code
    for sheet, table in report.tables.items():
        assert any(map(Path(sheet).match, TABLE_NAMES["game"]))
        assert "deal_seed" not in table  # Excel would round it.
    grades = {"differs": "Problem", "undecided": "Unclear", "negligible": "Fine"}
    for row in report.findings.head(report.tables["diagnosis"].check.nunique()).itertuples():
        assert re.match(rf"{grades[row.verdict]}\. .*(\d|never|whenever)", row.finding)
    assert not report.findings.finding.str.contains("beats every other").any()
    text = pdf_text(report.save(tmp_path / "a.pdf"))
    assert all(title in text for title in page.texts["h2"])


@pytest.mark.exhaustive
def test_chapters_that_are_played_beside_the_diagnosis_come_out_the_same(monkeypatch):
    monkeypatch.setattr("gemsim.reports.close_ups.OVERRUN", 1_000)
    monkeypatch.setattr("gemsim.reports.close_ups.FEWEST_GAMES", 10)
    monkeypatch.setattr("gemsim.analysis.review.BRANCHES_PER_MOVE", 1e-3)  # So it seems cheap.
    monkeypatch.setattr("gemsim.analysis.review.USUAL_SAMPLES", 40)
    settings = {"players": 2, "games": 60, "bots": ["greedy", "random"], "progress": False}

    def made(n_jobs):
        report = gemsim.report("gems", n_jobs=n_jobs, **settings)
        texts = {
            chapter.title: [block.text for block in chapter.blocks if block.kind == "text"]
            for chapter in report._document.chapters
        }
        return texts, {name: table.to_csv() for name, table in report.tables.items()}

    texts, tables = made(1)
    assert {"components", "study_share"} <= set(tables)
    assert texts["A game reviewed"][0].startswith("This is the first game")
    assert [*texts][2:4] == ["Components", "A game reviewed"]
    assert made(2) == (texts, tables)


def test_a_way_to_score_is_called_the_rarest_only_if_it_clearly_is():
    def said(**rules):
        (chapter,) = happenings(simulate("gems", "greedy", games=400, rules=rules), None)
        return " ".join(block.text for block in chapter.blocks if block.kind == "text")

    assert "The rarest changes of score, such as figurine (" in said()
    cards = ["red/blue", "blue/red", "red/red", "blue/blue"] * 9 + ["green/red"] * 8
    assert "the rarest is figurine (green)" in said(cards=cards)


def own(view, rng):
    return view.legal_moves()[0]


SUBJECTS = {
    "run": lambda: simulate("pavilion", ["greedy", Heuristic(noise=1)], preset="published", seed=2),
    "unlogged": lambda: simulate("spider", "greedy", log_moves=False, rules={"suits": 1}),
    "rescored": lambda: gemsim.rescore(simulate("gems"), {"card_points": 3}, **QUIET),
    "comparison": lambda: gemsim.compare(
        simulate("gems", [own, "blocker"]),
        simulate("gems", [own, "blocker"], rules={"copies": 3}),
        metrics=["length", "win_share"],
        level=0.9,
    ),
    "sweep": lambda: gemsim.sweep("gems", {"card_points": (n for n in (1, 3))}, games=40, **QUIET),
    "grid": lambda: gemsim.sweep(
        "gems", {"players": [2, 3], "copies": range(1, 3)}, games=40, **QUIET
    ),
    "tournament": lambda: gemsim.tournament("gems", ["greedy", own, "random"], games=40, **QUIET),
    "study": lambda: gemsim.studies.seat_advantage("gems", players=[2, 3], games=40, **QUIET),
    "game": lambda: "pig",
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", SUBJECTS)
def test_a_reports_code_makes_the_same_report(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sizes = {"games": 60, "rules": {"target": 20}, **QUIET} if kind == "game" else {}
    report = gemsim.report(SUBJECTS[kind](), "first.html", **sizes)
    exec(report.code, {"own": own})
    first, second = (Page(Path(name)).texts for name in ("first.html", "report.html"))
    assert len(first["p"]) > 4
    if foreseen := TABLE_NAMES.get(kind):
        assert all(any(map(Path(name).match, foreseen)) for name in report.tables)
    assert first == second


def test_findings_follow_the_numbers():
    def seats(games):
        run = simulate("gems", players=4, games=games)
        (row,) = (
            gemsim.report(run)
            .findings.query("question == 'Does a seat have an edge?'")
            .itertuples()
        )
        return row, figure(gemsim.measure(run), "win_share.seat.3").estimate

    (few, _), (many, last) = seats(20), seats(4000)
    assert (few.verdict, "cannot tell" in few.finding) == ("undecided", True)
    assert (many.verdict, f"Player 4 wins {last:.1%}" in many.finding) == ("differs", True)
    run = simulate("gems", games=2000)
    assert gemsim.report(
        gemsim.compare(run, run, metrics="tie_rate")
    ).findings.verdict.tolist() == ["negligible"]


@pytest.fixture(scope="module")
def awkward():
    bots = [Heuristic(name=name, noise=at) for at, name in enumerate(AWKWARD[:6])]
    colours = [name for name in AWKWARD if "/" not in name] + ["<b>x"]
    cards = [f"{top}/{bottom}" for top in colours for bottom in colours] * 2
    run = simulate("gems", bots, games=120, rules={"cards": cards})
    return gemsim.report(run, title=" ".join(AWKWARD))


def test_text_stays_text_on_pages(awkward, tmp_path):
    page, text = Page(awkward.save(tmp_path / "a.html")), pdf_text(awkward.save(tmp_path / "a.pdf"))
    assert "b" not in page.tags
    assert page.texts["h1"] == [" ".join(AWKWARD)]
    assert set(AWKWARD[:6]) <= set(page.texts["td"]) & set(page.texts["text"])
    assert " ".join(AWKWARD) in text
    assert all(text.count(name) > 4 for name in AWKWARD[:6])


def test_every_table_is_in_the_spreadsheets_with_text_as_text_and_numbers_as_numbers(
    awkward, tmp_path
):
    file, folder = awkward.save(tmp_path / "a.xlsx"), awkward.save(tmp_path / "tables")
    book = openpyxl.load_workbook(file)
    assert book.sheetnames == list(awkward.tables)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n"}
    assert [cell.value for cell in book["bots"]["A"]][1:] == AWKWARD[:6]
    with (folder / "bots.csv").open(encoding="utf-8-sig", newline="") as lines:
        names = [row[0] for row in csv.reader(lines)][1:]
    assert names == [f"'{name}" if name == "=1+1" else name for name in AWKWARD[:6]]
    numbers = ["estimate", "low", "high", "deals"]
    for table in (pd.read_excel(file, "wins"), pd.read_csv(folder / "wins.csv")):
        assert_frame_equal(table[numbers], awkward.tables["wins"][numbers])
    assert {path.stem for path in folder.iterdir()} == {*awkward.tables, "contents"}


def test_a_folder_of_tables_drops_those_of_an_earlier_report_and_keeps_other_files(
    awkward, tmp_path
):
    awkward.save(tmp_path)
    (tmp_path / "mine.csv").write_text("mine")
    report = gemsim.report(SUBJECTS["tournament"](), tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {*report.tables, "contents", "mine"}


@pytest.mark.parametrize("name", ["a.html", "a.pdf", "a.xlsx", "tables"])
def test_a_failed_export_leaves_the_earlier_one_whole(name, tmp_path, monkeypatch):
    report = gemsim.report(SUBJECTS["tournament"](), tmp_path / name)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    write, room = Path.write_bytes, iter([True] * 2 * (name == "tables"))

    def fills_up(path, content):
        if tmp_path not in path.parents or next(room, False):
            return write(path, content)
        write(path, content[:10])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fills_up)
    report._document.findings.clear()
    with pytest.raises(gemsim.GemsimError, match="No space left"):
        report.save(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("subject", "path", "settings", "message"),
    [
        ("gems", "a.docx", {}, "cannot be saved as .docx"),
        ("gems", "a.pdf", {}, "pip install typst"),
        ("gems", "file/a.html", {}, "not a folder that can be written"),
        ("gems", "file", {}, "is a file, and this format needs a folder"),
        ("gems", "a.html", {"title": 7}, "title must be text"),
        ("gems", "a.html", {"games": 5}, "games must be"),
        ("gems", "a.html", {"players": 9}, "2 to 6 players"),
        ("gem", "a.html", {}, "Did you mean 'gems'"),
        (7, "a.html", {}, "takes a game's name, a run"),
        (None, "a.html", {"players": 3}, "already played"),
        (None, "a.html", {"limits": {"seat": 0.2}}, "take no limits"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(
    subject, path, settings, message, tmp_path, monkeypatch
):
    subject = subject or simulate("gems")
    (tmp_path / "file").write_text("mine")
    monkeypatch.setitem(sys.modules, "typst", None)
    monkeypatch.delattr("gemsim.reports.survey.diagnose")
    with pytest.raises(gemsim.GemsimError, match=message):
        gemsim.report(subject, tmp_path / path, **settings)


def test_a_users_own_csv_file_is_never_replaced(awkward, tmp_path):
    (tmp_path / "rules.csv").write_text("mine")
    with pytest.raises(gemsim.GemsimError, match="is in the way"):
        awkward.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_report_states_no_rule_that_is_not_in_force(awkward):
    assert awkward.tables["rules"]["in force"].tolist()[:2] == ["not used", "not used"]
    for preset, is_assumed in (("default", True), ("published", False)):
        text = gemsim.report(simulate("pavilion", "random", preset=preset)).tables["text"].text
        assert text.str.contains("windows pay points").any() == is_assumed


def test_the_findings_carry_their_limits():
    a, b = (simulate("gems", rules={"figurine_points": n}) for n in (3, 5))
    result = gemsim.compare(a, b, metrics="win_share", tolerance=0.15, level=0.8)
    legend = gemsim.report(result).tables["text"].text[2]
    assert "hold together at 80%" in legend
    assert "counts as negligible up to 0.15" in legend
    run = simulate("gems", games=3000)
    next((run.path / "games").iterdir()).unlink()
    with pytest.warns(UserWarning, match="partial"):
        report = gemsim.report(gemsim.load(run.path))
    assert "the run is partial" in report.tables["text"].text[1]
    assert "This plays all 3,000." in report.code


def test_a_long_deck_and_a_title_come_back_from_the_code(awkward, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(awkward.code, namespace := {})
    assert max(map(len, awkward.code.splitlines()[5:])) < 400
    assert len(namespace["result"].settings["rules"]["cards"]) == 50
    assert Page(Path("report.html")).texts["h1"] == [" ".join(AWKWARD)]


def test_a_users_own_workbook_is_never_replaced_and_an_earlier_report_is(awkward, tmp_path):
    book, deck = openpyxl.Workbook(), tmp_path / "deck.xlsx"
    book.active.append(["top", "bottom"])
    book.save(deck)
    before = deck.read_bytes()
    with pytest.raises(gemsim.GemsimError, match=r"deck\.xlsx is not from an earlier report"):
        awkward.save(deck)
    assert deck.read_bytes() == before
    file = gemsim.report(simulate("gems"), awkward.save(tmp_path / "a.xlsx")).path
    assert pd.read_excel(file, "bots").bot.tolist() == ["heuristic"]
    book = openpyxl.load_workbook(file)
    book.create_sheet("My notes")
    book.save(file)
    with pytest.raises(gemsim.GemsimError, match="The sheet 'My notes' of"):
        awkward.save(file)


def opening(subject):
    """A report's subtitle and legend."""
    return gemsim.report(subject).tables["text"].text[1:3].tolist()


def test_a_rescored_run_is_reported_as_one():
    result = gemsim.rescore(simulate("gems"), {"figurine_points": 0}, **QUIET)
    subtitle, legend = opening(result.run)
    assert "50 rescored games" in subtitle
    assert "rescored after changing “Figurine points” from 5 to 0, so the bots chose" in legend
    assert result.summary.count("for the old values") == 1


def test_every_report_opens_with_the_rules_that_were_changed():
    settings = {"rules": {"card_points": 2}, "games": 40, **QUIET}
    for subject in (
        simulate("gems", **settings),
        gemsim.compare(*(simulate("gems", rules={"card_points": 2, "copies": n}) for n in (3, 1))),
        gemsim.sweep("gems", {"copies": [1]}, **settings),
        gemsim.tournament("gems", ["greedy", "random"], **settings),
    ):
        assert opening(subject)[0].endswith(
            ". Changed from the default rules: “Points for a card” from 1 to 2."
        )
    assert "Changed" not in opening(simulate("gems"))[0]


def test_a_sweep_of_player_counts_still_leads_with_the_win_share():
    options = {"next_starter": ["last", "same"], "players": [2, 3]}
    result = gemsim.sweep("gems", options, bots="greedy", games=600, **QUIET)
    assert "'s win share" in result.finding.partition(". ")[0]
    assert gemsim.report(result).findings.question[0] == "Is there a change in the win share?"
    assert "2 players" not in opening(result)[0]
    for text in (result.finding, gemsim.report(result).findings.finding[0]):
        assert "says nothing of win shares with 3 players" in text
