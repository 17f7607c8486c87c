import os

import openpyxl
import pandas as pd
import pytest

import gemsim
from gemsim.kit import sheet
from gemsim.plain.piles import Pile
from tests.helpers import simulate
from tests.plain.examples import Picnic

CLEAN = "name,count,Victory Points,kind,weight\nCafé,2,-3,drink,0.5\nRoll,1,,bread,2\n"
ROWS = [
    {"name": "Café", "count": 2, "victory_points": -3, "kind": "drink", "weight": 0.5},
    {"name": "Roll", "count": 1, "victory_points": 0, "kind": "bread", "weight": 2},
]


def game_of(source):
    class Sheeted(gemsim.Prototype):
        player_counts = 1
        cards = sheet(source)

        def setup(self):
            self.hand = Pile(self.cards, seen_by=[0])

        def moves(self, seat):
            return self.hand

        def play(self, seat, card):
            self.award(seat, card.victory_points, "cards", card)
            self.finish()

    return Sheeted


def rows_in(source, **rules):
    return gemsim.new_game(game_of(source), rules=rules).rules["cards"]


def written(folder, text, encoding="utf-8"):
    (folder / "cards.csv").write_bytes(text.encode(encoding))
    return folder / "cards.csv"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "utf-16"),
        ("My cards\n\n" + CLEAN.upper()[:37] + CLEAN[37:] + ",,,,\n", "utf-8"),
        (CLEAN.replace("-3", "\N{MINUS SIGN}3.0").replace(",", " , "), "utf-8"),
        (CLEAN.replace("Café,2,-3,drink,0.5\n", "Café,1,-3,drink,0.5\n" * 2), "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it_reads_as_a_clean_one(tmp_path, text, encoding):
    assert rows_in(written(tmp_path, text, encoding)) == ROWS


def test_a_workbook_a_data_frame_and_dicts_read_alike(tmp_path):
    frame = pd.read_csv(written(tmp_path, CLEAN))
    book = openpyxl.Workbook()
    for row in [frame.columns, *frame.astype(object).where(frame.notna(), None).to_numpy()]:
        book.active.append(list(row))
    book.save(tmp_path / "cards.xlsx")
    assert rows_in(tmp_path / "cards.xlsx") == rows_in(frame) == rows_in(ROWS) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN + "Pie,1,#REF!,bread,1\n",
            "row 4: the column 'victory points' holds the spreadsheet",
        ),
        (CLEAN + "Roll,1,2,bread,2\n", "row 4: an earlier card is named 'Roll' too"),
        (CLEAN + 'Pie,1,"1,000",bread,1\n', "row 4: .* could be thousands or a fraction"),
        (CLEAN + "Pie,1,(2),bread,1\n", "row 4: .* could be a negative number or text"),
        (CLEAN + "Pie,1,2-,bread,1\n", "row 4: .* could be a negative number or text"),
        (CLEAN + ",1,2,bread,1\n", "row 4: a card needs a name"),
        (CLEAN + "Pie,10001,2,bread,1\n", "row 4: the deck passes the limit"),
        (CLEAN.replace("name", "title"), "no header row with the column"),
    ],
)
def test_a_doubtful_row_is_refused_by_its_number(tmp_path, text, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        rows_in(written(tmp_path, text))


def test_a_total_is_left_out_with_a_warning_and_a_sheet_needs_no_counts(tmp_path, recwarn):
    assert len(rows_in(written(tmp_path, "name,number,victory points\nA,3,1\nB,5,2\n"))) == 2
    assert not recwarn
    with pytest.warns(UserWarning, match="row 4"):
        assert rows_in(written(tmp_path, CLEAN + "Total,3,-3,,\n")) == ROWS


def test_a_card_has_its_columns_prints_as_its_name_and_cannot_be_changed():
    first, second, roll = gemsim.new_game(game_of(ROWS)).view().hand
    assert (str(first), first.victory_points, roll.kind, first == second) == (
        "Café",
        -3,
        "bread",
        True,
    )
    with pytest.raises(AttributeError, match="cannot be changed"):
        first.kind = "food"
    with pytest.raises(AttributeError, match="Did you mean 'weight'"):
        _ = first.wieght


def test_one_cell_is_a_rule():
    changed = rows_in(ROWS, **{"cards.café.victory_points": 5, "cards": {"Roll": {"count": 4}}})
    assert changed == [ROWS[0] | {"victory_points": 5}, ROWS[1] | {"count": 4}]
    with pytest.raises(gemsim.GemsimError, match=r"Did you mean 'Roll\.count'"):
        rows_in(ROWS, **{"cards.Rol.count": 1})


def test_an_edited_file_is_played_at_once_and_a_run_keeps_the_rows_that_it_had(tmp_path):
    file = written(tmp_path, CLEAN)
    game = game_of(file)
    before = simulate(game, "random")
    times = file.stat()
    written(tmp_path, CLEAN.replace("-3", "+9"))
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert set(simulate(game, "random").seats.score) == {0, 9}
    assert {before.replay(at).scores[0] for at in range(50)} == {0, -3}
    assert str(tmp_path) not in (before.path / "run.json").read_text()


def test_a_cards_points_are_rescored_and_its_count_is_not():
    run, rules = simulate(Picnic, "random"), {"cards.Truffle.points": 20, "meal_points": 0}
    result = gemsim.rescore(run, rules, progress=False)
    assert result.run.seats.equals(simulate(Picnic, "random", rules=rules).seats)
    assert "the points of Truffle from 7 to 20" in result.summary
    with pytest.raises(gemsim.GemsimError, match="cards changes how the game is played"):
        gemsim.rescore(run, {"cards.Truffle.count": 3}, progress=False)


@pytest.mark.parametrize("dash", "-–—")
def test_a_dash_among_numbers_is_nothing(tmp_path, dash):
    assert rows_in(written(tmp_path, CLEAN.replace(",,", f",{dash},"))) == ROWS


def test_a_doubt_is_told_once_for_each_edit_of_the_file(tmp_path):
    game = game_of(written(tmp_path, CLEAN))
    for kind in ("Drink", "DRINK"):
        written(tmp_path, CLEAN.replace("bread", kind))
        with pytest.warns(UserWarning, match=f"row 3: '{kind}' .* written 'drink' above") as told:
            simulate(game, "random", games=4), gemsim.new_game(game)
        assert len(told) == 1
