"""Sweeps and recommendations over a list of whole variants."""

import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim import kit
from tests.helpers import assert_same_tables, contents, simulate


class Dice(gemsim.Prototype):
    """Each player rolls once, for the pips times a factor, plus a gift."""

    player_counts = range(2, 5)
    factor = kit.option(1, "Points for a pip.", low=0, high=9)
    gift = kit.option(0, "Points for everyone.", low=0, high=99)
    faces = kit.option([1, 2, 3], "The die.")

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        self.award(seat, self.factor * self.rng.choice(self.faces) + self.gift)
        self.end_turn()
        if self.round > 1:
            self.finish()


VARIANTS = [{"gift": 3}, {"factor": 2, "faces": [4, 4, 4]}]
NAMES = ["gift=3", "factor=2, faces=[4, 4, 4]", "the present rules"]
SECOND = "With “Factor” set to 2 and “Faces” set to 4, 4, 4, "


def sweep(options, **settings):
    usual = {"bots": "random", "games": 40, "n_jobs": 1, "progress": False}
    return gemsim.sweep(Dice, options, **usual | settings)


def test_each_variant_changes_only_its_own_options_from_the_rules_in_force():
    result = sweep(VARIANTS, rules={"gift": 1}, metrics="score.game")
    assert result.table[["variant", "gift", "factor", "faces", "verdict"]].values.tolist() == [
        [NAMES[0], 3, 1, "1, 2, 3", "differs"],
        [NAMES[1], 1, 2, "4, 4, 4", "differs"],
        [NAMES[2], 1, 1, "1, 2, 3", "baseline"],
    ]
    assert (result.table.difference[0], result.table.estimate[1]) == (pytest.approx(2), 9)
    assert list(result.runs) == NAMES
    assert result.run(factor=2, faces=[4, 4, 4]) is result.runs[NAMES[1]]
    assert result.run({}) is result.baseline
    assert_same_tables(result.run(gift=3), simulate(Dice, "random", games=40, rules={"gift": 3}))
    assert "The baseline has the present rules" in result.finding
    assert result.finding.count(SECOND) == 1


def test_a_list_gives_the_figures_of_the_same_grid():
    listed, grid = sweep([{"factor": 1}, {"factor": 3}]), sweep({"factor": [1, 3]})
    assert_frame_equal(listed.table.drop(columns="variant"), grid.table)
    assert listed.baseline is listed.runs["factor=1"]


def test_a_variant_keeps_its_folder_when_others_join(tmp_path):
    sweep(VARIANTS[:1], out=tmp_path)
    before = contents(tmp_path)
    assert sweep(VARIANTS[::-1], out=tmp_path).run(gift=3).path.name == "gift@3"
    assert before.items() < contents(tmp_path).items()
    assert len([path for path in tmp_path.iterdir() if path.is_dir()]) == 3


def test_the_chart_has_a_row_for_each_variant_with_its_marks_inside_it():
    result = sweep([*VARIANTS, {"players": 3}], players=4)
    ax = result.plot("win_share.seat")
    rows = [NAMES[2], *NAMES[:2], "players=3"]
    assert [label.get_text() for label in ax.get_yticklabels()] == rows
    assert [round(note.xy[1]) for note in ax.texts if "Player" in note.get_text()] == (
        [0] * 4 + [1] * 4 + [2] * 4 + [3] * 3
    )
    ax = result.plot("win_share.seat", difference=True)
    assert [label.get_text() for label in ax.get_yticklabels()] == NAMES[:2]


def test_a_report_names_the_variants_and_its_code_gives_the_same_table():
    result = sweep(VARIANTS, metrics="score.game")
    report, names = gemsim.report(result), {}
    assert report.findings.finding[0].startswith(SECOND)
    exec(report.code.rpartition("gemsim.report(")[0], names)
    assert_frame_equal(names["result"].table, result.table)


def test_recommend_gives_a_listed_variants_own_rules():
    settings = {"bots": "random", "check_with": None, "games": 100, "n_jobs": 1, "progress": False}
    result = gemsim.recommend(Dice, VARIANTS, {"score.game": (4, 6)}, **settings)
    assert result.rules == {"gift": 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "or a list of variants"),
        ([{}], "None of these variants"),
        ([{"gift": 1}, "factor"], "Variant 2 must map"),
        ([{"gift": 1}, {"gifts": 1}], "Variant 2: .*Did you mean 'gift'"),
        ([{"gift": [1, 2]}], "Variant 1: gift must be"),
        ([{"gift": 1}, {"gift": 1, "factor": 1}], "Variants 1 and 2 are the same"),
        ([{"preset": "default"}], "cannot be swept"),
        ([{"gift": 1}] * 1001, "at most 1,000"),
    ],
)
def test_a_bad_list_is_refused(options, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        sweep(options)
