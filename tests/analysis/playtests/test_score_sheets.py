"""A score sheet reads the same however it was typed, or the message names the row and the cause."""

import datetime
import io

import openpyxl
import pandas as pd
import pytest

from gemsim import GemsimError
from gemsim.analysis.playtests.score_sheets import read_sheet
from gemsim.support.sheets.quantities import as_minutes, as_points

SCORES = [[31, 22], [18, 25, 12], [27, 30]]


@pytest.fixture
def read(tmp_path):
    def records(text, *, solitaire=False):
        (path := tmp_path / "sheet.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return read_sheet(path, ["cards", "star_bonus"], solitaire=solitaire).records

    return records


def scores(records):
    return [[seat.score for seat in record.seats] for record in records]


SEATED = {
    "clean": "game,seat,score / 1,0,31 / 1,1,22 / 2,0,18 / 2,1,25 / 2,2,12 / 3,0,27 / 3,1,30",
    "from one, in any order": "Game #,Turn order,Final Score / 2,3,12 / 1,2,22 / 1,1,31 / 2,1,18 / 2,2,25 / 3,1,27 / 3,2,30",
    "blank and ditto games": 'game,seat,score / A,1st,31 / ,2nd,22 / B,first,18 / """",second,25 / ,third,12 / C,P1,27 / ,P2,30',
    "titles and totals": "Scores /  / Date:,3 May,Place:,club / Game,Seat,Points / 1,Player 1,31 / ,Player 2,22 / ,Total,53 / "
    "Game,Seat,Points / 2,Player 1,18 / ,Player 2,25 / ,Player 3,12 / 3,Player 1,27 / ,Player 2,30 / Average,,23.6",
    "decimal commas": "game;seat;score / 1;1;31,0 / 1;2;22,00 / 2;1;18 pts / 2;2;+25 / 2;3;12 / 3;1,0;27 / 3;2;30",
    "spare seats and games": "game,seat,score / 1,1,31 / ,2,22 / ,3, / 2,1,18 / ,2,25 / ,3,12 / 3,1,27 / ,2,30 / ,3,- / 4,1, / ,2,",
    "numbered anew each day": "date,game,seat,score / 1/2/24,1,1,31 / ,,2,22 / ,2,1,18 / ,,2,25 / ,,3,12 / 8/2/24,1,1,27 / ,,2,30",
    "a game a day": "date,seat,score / Mon,1,31 / ,2,22 / Tue,1,18 / Tue,2,25 / Tue,3,12 / Wed,1,27 / ,2,30",
    "players named by seat": "game,player,score / 1,Player 2,22 / 1,Player 1,31 / 2,Player 1,18 / 2,Player 2,25 / 2,Player 3,12 / "
    "3,Player 1,27 / 3,Player 2,30",
    "rounds beside the total": "game,seat,Score 1,Score 2,Total / 1,1,30,1,31 / 1,2,20,2,22 / 2,1,9,9,18 / 2,2,5,20,25 / "
    "2,3,6,6,12 / 3,1,7,20,27 / 3,2,15,15,30",
    "a row a game": "Game,Player 1,Player 2,Player 3,Total / 1,31,22,,53 / 2,18,25,12,55 / 3,27,30,n/a,57 / Max,31,30,12,",
    "only seats": "seat_0,seat_1,seat_2 / 31,22, / 18,25,12 / 27,30,",
    "bare numbers": "game,1,2,3 / 1,31,22,- / 2,18,25,12 / 3,27,30,x",
    "names beside scores": "game,P1,P1 score,P2,P2 score,P3,P3 score / 1,Al,31,Bo,22,, / 2,Bo,18,Al,25,Max,12 / 3,Al,27,Bo,30,,",
    "repeated headings": "Player 1,Score,Player 2,Score,Player 3,Score / Al,31,Bo,22,, / Bo,18,Al,25,Cy,12 / Al,27,Bo,30,,",
    "a column a game": "Seat,Game 1,Game 2,Game 3,Total / Player 1,31,18,27,76 / Player 2,22,25,30,77 / Player 3,,12,,12",
}  # fmt: skip


@pytest.mark.parametrize("name", SEATED)
def test_each_way_of_typing_gives_the_same_games(read, name):
    records = read(SEATED[name])
    assert sorted(scores(records)) == sorted(SCORES)
    assert all(record.is_seated for record in records)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Ann,Max,Cy,Winner,Rounds,Weather / 1 May,31,22,,Ann,9,wet / 1 May,18,25,12,Max,8, / ,27,30,,Max,9,",
        "Player,Game 1,Game 2,Game 3 / Ann,31,18,27 / Max,22,25,30 / Cy,,12,",
    ],
)  # fmt: skip
def test_names_as_headings_are_players_in_no_known_order(read, text):
    with pytest.warns(UserWarning, match="'Ann', 'Max' and 'Cy' are taken for players"):
        records = read(text)
    assert scores(records) == SCORES
    assert [seat.player for seat in records[1].seats] == ["Ann", "Max", "Cy"]
    assert not any(record.is_seated for record in records)


def test_a_total_without_a_label_is_left_out_with_a_warning(read):
    with pytest.warns(UserWarning, match="row 5: it adds up the games above"):
        assert (
            scores(read("game,p1,p2,p3 / 1,31,22, / 2,18,25,12 / 3,27,30, / ,76,77,12")) == SCORES
        )


def test_a_zero_in_the_last_seat_draws_a_warning(read):
    with pytest.warns(UserWarning, match="row 3: this game's last seat is taken for a player"):
        read("p1,p2,p3 / 18,25,12 / 31,22,0")


def test_a_solitaire_needs_only_its_scores(read):
    assert scores(read("Score / 500 / 620 / Total", solitaire=True)) == [[500], [620]]
    text = "date,player,score / Mon,Al,500 / ,Al,620 / Mon,Bo,80"
    assert scores(read(text, solitaire=True)) == [[500], [620], [80]]


def test_the_optional_columns_are_read(read):
    first, second = read(
        "game,date,rules,Time (min),seat,name,group,Cards,Star bonus,score / "
        "1,01/02/2024,v1,,1,Al,child,20,11,31 / ,,,45,2,Bo,,22,,22 / 2,,,,1,Al,,,,5 / ,,,,2,X,,,,6"
    )
    assert (first.date, first.version, first.minutes) == ("01/02/2024", "v1", 45)
    assert (first.seats[0].player, first.seats[0].group) == ("Al", "child")
    assert first.seats[1].points == {"cards": 22, "star_bonus": 0}
    assert (second.version, second.minutes, second.seats[0].points) == ("v1", None, {})
    assert second.seats[1].player == "X"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,seat,score / 1,1,31 / 1,1,22", "row 3: this game already has a seat 1"),
        ("game,seat,score / 1,1,31 / ,2,22 / ,1,18 / ,2,5", "row 4: this game already has a seat"),
        ("game,player,score / 1,Al,31 / 1,al,22", "row 3: this game already has a score for 'al'"),
        ("game,seat,score / 1,0,31 / 1,1,22 / 2,1,5 / 2,2,6", "row 4: .* seats count from 0"),
        ("game,p1,p2,p3 / 1,31,,12", "row 2: .* none for seat 2"),
        ("game,seat,player,score / 1,1,Al,31 / 1,2,Bo,", "row 3: a score is missing"),
        ("game,seat,score / 1,1,31 / 1,2,DNF", "row 3: the score must be .* not 'DNF'"),
        ("game,seat,score / 1,1,31.000 / 1,2,2", "row 2: the score must be a plain whole"),
        ("game,seat,score / 1,1,#REF! / 1,2,2", "row 2: the column 'score' holds the spreadsheet"),
        ("game,seat,score / 1,1,31 / 1,2,22 / ,,53", "row 4: the game is empty"),
        ("game,seat,score / 1,1,31 / 1,2,22 / 1,,53", "row 4: the seat is empty"),
        ("game,player,score / 1,Al,31 / 1,Bo,22 / 1,,53", "row 4: the player is empty"),
        ("game,score / 1,31 / 1,22 / ,53", "row 4: the game is empty"),
        ("game,seat,score / 1,north,31", "row 2: the seat must be a place in the order"),
        ("game,seat,score / ,1,31 / 1,2,22", "row 2: the game is empty"),
        ("seat,score / 1,31 / 2,22", "row 1: nothing says which rows belong to one game"),
        ("game,seat,score,minutes / 1,1,31,40 / 1,2,22,45", "row 3: .* another row .* '40'"),
        ("game,seat,score,minutes / 1,1,31,long / 1,2,22,", "row 2: the minutes must be"),
        ("game,seat,points,total / 1,1,31,3", "'points' and 'total' both seem to give the score"),
        ("game,seat,result / 1,1,31", "no header for scores"),
        ("Ann,Bob / 31,22", "no header for scores"),
        ("game,seat,score / 1,1, / 1,2,", "has no scores yet"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_the_cause(read, text, message):
    with pytest.raises(GemsimError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("45", 45), ("42,5 min", 42.5), ("1h15", 75), ("1 h 15 min", 75), ("1.5 hours", 90),
     ("~40", 40), ("1:15:30", 75.5), ("4m 30s", 4.5), ("90 s", 1.5), ("45-50", None), ("1.250", None)],
)  # fmt: skip
def test_minutes_as_people_type_them(text, minutes):
    assert as_minutes(text, hours_first=True) == minutes


@pytest.mark.parametrize(
    ("text", "points"),
    [("−3", -3), ("1,250", 1250), ("1 250", 1250), ("3.1E+01", 31), ("0", 0), ("2.5", None), ("3+4", None)],
)  # fmt: skip
def test_points_as_people_type_them(text, points):
    assert as_points(text) == points


@pytest.mark.parametrize(
    ("times", "units", "minutes"),
    [(("1:15", "0:45"), "hours and minutes", [75, 45]), (("4:30", "12:15"), "minutes and seconds", [4.5, 12.25])],
)  # fmt: skip
def test_a_clock_time_is_read_by_its_column_and_the_reading_is_told(read, times, units, minutes):
    with pytest.warns(UserWarning, match=f"row 2: .* are read as {units}"):
        records = read("minutes,p1,p2 / {},1,2 / {},3,4".format(*times))
    assert [record.minutes for record in records] == minutes


def test_a_workbook_with_merged_cells_dates_and_times(tmp_path):
    book = openpyxl.Workbook()
    day, took = datetime.datetime(2024, 2, 1), datetime.time(1, 15, 30)
    for row in [
        ["Game", "Date", "Duration", "Seat", "Score"],
        [1, day, took, 1, 31.0],
        [None] * 3 + [2, 22],
    ]:
        book.active.append(row)
    for column in "ABC":
        book.active.merge_cells(f"{column}2:{column}3")
    book.create_sheet("notes").append(["Date", "What we changed"])
    book.save(tmp_path / "sheet.xlsx")
    (record,) = read_sheet(tmp_path / "sheet.xlsx", [], solitaire=False).records
    assert (record.date, record.minutes, scores([record])) == ("2024-02-01", 75.5, [[31, 22]])


@pytest.mark.parametrize("name", ["clean", "blank and ditto games", "a row a game", "only seats"])
def test_a_data_frame_reads_as_its_file_does(name):
    table = pd.read_csv(io.StringIO(SEATED[name].replace(" / ", "\n")))
    for each in (table, table.set_index(table.columns[0])):
        assert scores(read_sheet(each, [], solitaire=False).records) == SCORES


@pytest.mark.parametrize("corner", ["", "game"])
def test_the_sources_on_one_games_pad_are_not_taken_for_games(read, corner):
    with pytest.raises(GemsimError, match="row 2: 'Cards' is a source of points"):
        read(f"{corner},Player 1,Player 2 / Cards,11,12 / Star bonus,20,10 / Total,31,22")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Round,Player 1,Player 2 / 1,11,12 / 2,20,10 / Total,31,22", "a column 'Round'"),
        ("game,hand,P1,P2 / 1,1,11,12 / 1,2,20,10", "a column 'hand'"),
        ("date,player,score / Mon,Al,31 / Mon,Bo,22 / Mon,Cy,30 / Mon,Di,25", "one game together"),
    ],
)
def test_rows_that_may_be_less_or_more_than_a_game_draw_a_warning(read, text, doubt):
    with pytest.warns(UserWarning, match=doubt):
        read(text)


def test_a_start_beside_an_end_is_a_time_of_day():
    table = pd.DataFrame({"Start": ["19:30"], "End": ["19:55"], "P1": [31], "P2": [22]})
    sheet = read_sheet(table, ["start", "cards"], solitaire=False)
    assert (scores(sheet.records), sheet.unread) == ([[31, 22]], ["Start", "End"])
    points = pd.DataFrame({"game": 1, "seat": [1, 2], "start": 1, "end": 4, "score": 5})
    (record,) = read_sheet(points, ["start", "end"], solitaire=False).records
    assert record.seats[0].points == {"start": 1, "end": 4}
