"""The controls for a game's options, without any game being played."""

import os
import shutil

import pytest

import gemsim
from gemsim.core.labels import labels_of
from gemsim.core.registry import ruleset_of
from gemsim.runs.job import Job
from gemsim.widgets.exploring.sides import baseline_rules, variant_rules
from gemsim.widgets.forms.rules_form import RulesForm
from tests.helpers import GAMES, ROOT
from tests.plain.examples import Levee, Picnic
from tests.widgets.hands import text_of, upload

DECK = "top,bottom,count\nruby,jade,9\njade,opal,{}\n"


class Form:
    def __init__(self, game="gems", **rules):
        self.notified = []
        self.first = baseline_rules(Job.of(game, bots="random", rules=rules), rules)
        self.form = RulesForm(self.first, lambda: self.notified.append(1))

    def __getitem__(self, name):
        return self.form.controls[f"rules.{name}"]

    def set(self, name, value):
        self[name].value = value
        return self.changes

    @property
    def changes(self):
        return self.form.options().changes_from(self.first.options)

    @property
    def words(self):
        return self.form.rules().changes_from(self.first)


def save(path, text):
    """Some file systems keep times in whole seconds."""
    before = path.stat().st_mtime if path.exists() else 0
    path.write_text(text)
    os.utime(path, (before + 2, before + 2))


@pytest.mark.parametrize("game", [*GAMES, Picnic, Levee])
def test_every_option_has_a_plain_label_and_a_control_that_changes_it(game):
    for option, label in labels_of(type(ruleset_of(game).options)).items():
        form = Form(game)
        assert "_" not in label.text
        assert f"<h4>{label.group}</h4>" in text_of(form.form.box)
        keys = [key for key in form.form.controls if key.split(".")[:2] == ["rules", option]]
        control = form.form.controls[keys[0]]
        if option == "cards" and game is Picnic:
            form["cards.Apple.count"].value = 1
        elif option == "cards":
            control.value = "red/red," * 6 + "red/blue"
        elif hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        else:
            control.value += 1
        assert (list(form.changes), len(form.notified)) == ([option], 1)
        assert form.words
        assert not any("_" in change for change in form.words)


def test_the_house_rules_have_their_own_kinds_of_control():
    form = Form()
    assert [value for _, value in form["joker"].options][:3] == [None, "red", "orange"]
    form.set("joker", "purple")
    assert form.set("head_start.2", 1) == {"joker": "purple", "head_start": [0, 1]}
    assert form.words == ["Joker colour: none → purple", "Head start (Player 2): 0 → 1"]
    form.form.seat(3)
    rows = form.form._fields["head_start"]._list.children
    assert sum(row.layout.display != "none" for row in rows) == 3


@pytest.mark.parametrize(
    ("game", "option", "entry"),
    [
        ("gems", "figurine_points", "purple"),
        ("pavilion", "star_bonus", "red"),
        (Levee, "sandbags", "small"),
    ],
)
def test_an_option_that_is_a_number_or_a_mapping_has_both_forms(game, option, entry):
    form = Form(game)
    form.set(option, 2)
    assert set(form.form.options().entries(option).values()) == {2}
    form.set(f"{option}.{entry}", 8)
    entries = form.form.options().entries(option)
    assert (entries.pop(entry), set(entries.values())) == (8, {2})
    assert form[f"{option} (typed)"].value == ""
    form.set(f"{option} (typed)", "2")
    assert set(form.form.options().entries(option).values()) == {2}


@pytest.mark.parametrize("text", ['{"purple": 8}', "{'Purple':8}", "purple = 8", "purple 8; red 5"])
def test_a_typed_mapping_is_taken(text):
    form = Form()
    form.set("figurine_points (typed)", text)
    assert form.words == ["Figurine points (purple): 5 → 8"]
    assert form["figurine_points.purple"].value == 8
    assert form.set("figurine_points.purple", 5) == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("purpel: 8", "Did you mean 'purple'"),
        ("many", "such as purple: 8"),
        ("2.5", "not 2.5"),
        ("1,5", "not '1,5'"),
    ],
)
def test_what_cannot_be_taken_is_refused_and_not_dropped(text, message):
    form = Form()
    with pytest.raises(gemsim.GemsimError, match=message):
        form.set("figurine_points (typed)", text)
    assert form.set("figurine_points (typed)", "3") == {"figurine_points": 3}


def test_figurines_and_the_joker_follow_the_decks_colours():
    form = Form(figurine_points={"purple": 8}, joker="purple")
    assert form.set("colours", 4) == {"colours": 4, "figurine_points": 5, "joker": None}
    upload(form["cards upload"], "mine.csv", DECK.format(9).encode())
    form.set("joker", "opal")
    assert form.set("figurine_points.jade", 1)["figurine_points"] == {
        "jade": 1,
        "opal": 5,
        "ruby": 5,
    }


def test_choosing_a_wild_colour_swaps_it_unless_repeats_are_allowed():
    form = Form("pavilion", wild_order=["purple", "green", "red"])
    assert form.set("wild_order.1", "red") == {"wild_order": ["red", "green", "purple"]}
    assert (form["wild_order.3"].value, len(form.notified)) == ("purple", 1)
    form.set("wild_order.2", "none")
    assert form.set("wild_order.3", "none") == {"wild_order": ["red", None, None]}
    form["wild_order repeats"].value = True
    assert form.set("wild_order.2", "red") == {"wild_order": ["red", "red", None]}


def test_a_deck_is_picked_or_typed_from_the_tours_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data/decks", tmp_path / "data/decks")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    save(tmp_path / "notebooks/a, b.csv", DECK.format(9))
    form = Form()
    offered = dict(form["cards pick"].options)
    assert list(offered) == ["The standard deck", "a, b.csv", "data/decks/rare-purple.csv"]
    for name, value, deck in (
        ("cards", "data/decks/rare-purple.csv", "rare-purple.csv (61 cards)"),
        ("cards", '"a, b.csv"', "a, b.csv (18 cards)"),
        ("cards pick", offered["data/decks/rare-purple.csv"], "rare-purple.csv (61 cards)"),
        ("cards", "red/blue, red/red", "your own list (2 cards)"),
    ):
        form.set(name, value)
        assert form.words == [f"Deck: the standard deck → {deck}"]
    for text in ("c, d.csv", "nothing"):
        with pytest.raises(gemsim.GemsimError, match=text):
            form.set("cards", text)
    assert form.set("cards pick", offered["The standard deck"]) == {}


def test_an_edited_file_is_read_again_even_after_a_fault(tmp_path):
    save(file := tmp_path / "deck.csv", DECK.format(9))
    form = Form(cards=file)
    assert not form.form.read_again()
    save(file, DECK.format("x"))
    assert form.form.read_again()
    with pytest.raises(gemsim.GemsimError, match="row 3"):
        _ = form.changes
    save(file, DECK.format(3))
    assert form.form.read_again()
    assert form.words == ["Deck: deck.csv (18 cards) → deck.csv, version 2 (12 cards)"]
    assert (form.set("cards pick", ""), form.form.read_again()) == ({}, False)


def test_an_upload_is_named_in_its_faults_and_its_doubts():
    form = Form()
    upload(form["cards upload"], "../<b>.csv", DECK.format("x").encode())
    with pytest.raises(gemsim.GemsimError, match=r"^\.\./<b>\.csv, row 3"):
        _ = form.changes
    upload(form["cards upload"], "<b>.csv", DECK.format(9).replace("count", "Anzahl").encode())
    assert len(form.changes["cards"]) == 2
    assert "&lt;b&gt;.csv" in text_of(form.form.box)
    assert "each row is one card" in text_of(form.form.box)


@pytest.mark.filterwarnings("ignore:The deck has both")
def test_a_likely_typing_error_in_an_upload_is_shown():
    form = Form()
    upload(form["cards upload"], "mine.csv", b"top,bottom\nred,blue\nred.,blue\n")
    assert "Is one a typing error?" in text_of(form.form.box)


def test_an_uploaded_sheet_gets_a_box_for_each_cell():
    form = Form(Picnic)
    upload(form["cards upload"], "lunch.csv", b"name,count,points,course\nFig,40,2,fruit\n")
    sheet = [{"name": "Fig", "count": 40, "points": 3, "course": "fruit"}]
    assert form.set("cards.Fig.points", 3) == {"cards": sheet}
    assert form.words == ["Cards: picnic.csv (42 cards) → lunch.csv (40 cards), edited here"]


@pytest.mark.parametrize(
    ("game", "variant", "title"),
    [
        ("gems", {"head_start": [0, 1]}, "Head start"),
        (Picnic, {"cards.Truffle.points": 3}, "Cards, one by one"),
    ],
)
def test_a_form_that_starts_from_a_variant_unfolds_what_it_changes(game, variant, title):
    def unfolded(box):
        own = box.titles if getattr(box, "selected_index", None) == 0 else ()
        return [*own, *(t for part in getattr(box, "children", ()) for t in unfolded(part))]

    job = Job.of(game, bots="random")
    baseline = baseline_rules(job, None)
    form = RulesForm(variant_rules(job, baseline, variant), list, baseline=baseline)
    assert unfolded(form.box) == [title]
    form.show(baseline)
    assert unfolded(form.box) == []


def test_the_sliders_of_one_option_share_a_scale():
    form = Form(head_start=[0, 8])
    first, second = form["head_start.1"], form["head_start.2"]
    assert (first.min, first.max) == (second.min, second.max)
    assert (first.value, second.value) == (0, 8)
