"""The blank sheet, and a report's chapter on playtests."""

import csv
import html
import xml.etree.ElementTree as ET

import openpyxl
import pytest
from pypdf import PdfReader

import gemsim
from gemsim import GemsimError
from gemsim.analysis.playtests.score_sheets import read_sheet
from gemsim.plots import images
from tests.analysis.playtests.games import QUIETLY, Orchard, playtests, sheet_of
from tests.helpers import simulate

NAMES = ["=SUM(A)", "<b>$x^$ #y</b>"]


class Oddments(Orchard):
    def award(self, seat, points, source="play", detail=None):
        super().award(seat, points, {"fruit": "time", "wasps": "=<b>#x"}[source])


@pytest.fixture(scope="module")
def tests():
    sheet = sheet_of("gems", dict(zip(NAMES, (0.2, 0.4), strict=True)), 4)
    return playtests(sheet.assign(player=sheet.group))


def text_of(pdf):
    return " ".join(page.extract_text() for page in PdfReader(pdf).pages)


def test_names_stay_text_everywhere(tests, tmp_path):
    report = gemsim.report(tests)
    for page in (report.save(tmp_path / "r.html").read_text(encoding="utf-8"), tests._repr_html_()):
        assert NAMES[1] not in page
        assert NAMES[1] in html.unescape(page)
    drawn = "".join(ET.fromstring(images.as_svg(tests.plot("skills"))).itertext())
    printed = text_of(report.save(tmp_path / "r.pdf"))
    assert all(name in drawn and name in printed for name in NAMES)
    book = openpyxl.load_workbook(report.save(tmp_path / "r.xlsx"))
    cells = [cell for sheet in book for row in sheet for cell in row if cell.value == NAMES[0]]
    assert {cell.data_type for cell in cells} == {"s"}
    games = report.save(tmp_path / "tables") / "testers_games.csv"
    assert f"'{NAMES[0]}" in games.read_text(encoding="utf-8-sig")


@pytest.mark.exhaustive
def test_a_report_reads_a_sheet_under_its_own_rules_and_its_code_does_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = {"bonus": 30}
    sheet_of(Orchard, {"all": 0.3}, 30, rules=rules).to_csv("sheet.csv")
    report = gemsim.report(
        simulate(Orchard, "random", rules=rules), playtests="sheet.csv", **QUIETLY
    )
    assert report.tables["testers_skills"].fits.all()
    assert "playtests=gemsim.playtests('sheet.csv', 'orchard', rules={'bonus': 30})" in report.code
    compile(report.code, "code", "exec")
    assert report.code in set(report.tables["text"].text)


def test_a_report_refuses_the_playtests_of_another_game(tests):
    with pytest.raises(GemsimError, match="playtests of gems, and the report is on spider"):
        gemsim.report("spider", playtests=tests)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_blank_sheet_reads_once_it_is_partly_filled_in(tmp_path, suffix):
    path = gemsim.score_sheet(Oddments, tmp_path / f"sheet.{suffix}", games=3)
    filled = [{"points_time": 9, "points_=<b>#x": -1, "score": 8}, {"points_time": 5, "score": 5}]
    if suffix == "xlsx":
        book = openpyxl.load_workbook(path)
        headings = [cell.value for cell in book.active[3]]
        for row, cells in enumerate(filled, 4):
            for name, value in cells.items():
                book.active.cell(row, headings.index(name) + 1, value)
        book.save(path)
    else:
        rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows([rows[0] | filled[0], rows[1] | filled[1], *rows[2:]])
    (record,) = read_sheet(path, ["time", "=<b>#x"], solitaire=False).records
    assert [(seat.score, seat.points) for seat in record.seats] == [
        (8, {"time": 9, "=<b>#x": -1}),
        (5, {"time": 5, "=<b>#x": 0}),
    ]
    with pytest.raises(GemsimError, match="may hold scores"):
        gemsim.score_sheet(Oddments, path)


def test_a_blank_sheet_can_be_printed(tmp_path):
    printed = text_of(gemsim.score_sheet(Oddments, tmp_path / "sheet.pdf"))
    assert "Playtests of oddments" in printed
    assert "=<b>#x" in printed
