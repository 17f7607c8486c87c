"""The report on a diagnosis, and the buttons that open its fixes."""

import pypdf
import pytest
from IPython.core.formatters import DisplayFormatter

import gemsim
from gemsim.reports import close_ups
from gemsim.reports.bonus import bonus_answer
from gemsim.reports.diagnoses import of_versions
from gemsim.runs.job import Job
from gemsim.widgets import fix_buttons
from tests.helpers import simulate
from tests.reports.test_reports import Page
from tests.studies.flawed import Market

SETTINGS = {"bots": "random", "games": 1200, "n_jobs": 1, "progress": False}


class Lopsided(gemsim.Prototype):
    """Each player rolls once, and the first one adds a gift."""

    player_counts = range(2, 3)
    sides = gemsim.kit.option(20, "The sides of the die.", low=20, high=21)

    def setup(self):
        self.rolls = 0

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        self.award(seat, self.rng.randint(1, self.sides) + (5 if seat == 0 else 0))
        self.rolls += 1
        if self.rolls == 2:
            self.finish()
        else:
            self.end_turn()


def diagnosed(**settings):
    asked = {"limits": {"seat": 0.2}, "check_bot": False, **SETTINGS, **settings}
    return gemsim.diagnose(Lopsided, **asked)


@pytest.fixture(scope="module")
def diagnosis():
    return diagnosed(rules={"sides": 21})


def test_the_page_opens_with_the_verdict_the_problem_and_its_fix(diagnosis, tmp_path):
    report = gemsim.report(diagnosis, tmp_path / "a.html")
    page, advice = Page(tmp_path / "a.html"), diagnosis.fixes.advice[0]
    assert page.tags.index("svg") < page.tags.index("section") < page.tags.index("h2")
    assert page.texts["p"][1] == diagnosis.finding
    assert page.texts["b"][2:4] == ["Fix.", advice]
    assert f"Seats: {diagnosis.limits['seat']}" in page.texts["li"]
    assert "outside 40% to 60%" in diagnosis.limits["seat"]
    assert report.findings.loc[0, ["question", "verdict"]].tolist() == [
        "Does a seat have an edge?",
        "differs",
    ]
    assert advice in " ".join(repr(report).split())
    assert report.save(tmp_path / "a.xlsx").exists()


def test_a_pdfs_first_page_has_the_fix_and_none_of_the_evidence(diagnosis, tmp_path):
    first, second, *_ = pypdf.PdfReader(gemsim.report(diagnosis, tmp_path / "a.pdf").path).pages
    text = " ".join(first.extract_text().split())
    assert diagnosis.fixes.advice[0] in text
    assert "The evidence" not in text
    assert "The evidence" in second.extract_text()


def test_two_versions_open_with_what_changed_and_their_code_gives_them_again(diagnosis):
    fixed = diagnosed(rules={"sides": 21, "head_start": [0, 5]}, fix=False)
    report = gemsim.report(diagnosis.compare(fixed))
    assert "2 figures got clearly better, and nothing got clearly worse" in repr(report)
    assert report.findings.verdict.tolist() == ["differs", "undecided"]
    assert "nothing got clearly better, and 2 got" in repr(gemsim.report(fixed.compare(diagnosis)))
    assert "'head_start': [0, 5]" in report.code
    assert "result = old.compare(new)" in report.code


@pytest.mark.parametrize(("points", "answer"), [(1, "No"), (30, "Yes")])
def test_too_strong_is_answered_against_a_limit(points, answer):
    settings = SETTINGS | {"bots": ["greedy", "random"], "games": 100, "fix": False}
    rules, limits = {"figurine_points": points}, {"figurines": 0.4}
    result = gemsim.diagnose("gems", 2, limits, rules=rules, **settings)
    (found,) = bonus_answer(result).values()
    assert found.text.startswith(f"{answer}, with two players.")
    assert "The limit is 40%" in found.text


def test_a_click_opens_the_fix_against_the_rules_that_were_diagnosed(diagnosis, monkeypatch):
    shown = []
    monkeypatch.setattr(fix_buttons, "display", lambda what, **_: shown.append(what))
    DisplayFormatter().format(diagnosis)
    assert [list(texts) for texts in shown] == [["text/plain", "text/html"]]
    monkeypatch.setattr(fix_buttons, "in_notebook", lambda: True)
    DisplayFormatter().format(diagnosis)
    buttons = shown[-1]
    buttons.controls["fix.0"].click()
    assert buttons.error is None
    old, new = (run.settings["rules"] for run in buttons.explorer.runs.values())
    assert old["sides"] == 21
    assert new == old | diagnosis.fixes.rules[0]


def test_components_and_a_review_are_played_out_only_if_there_is_time():
    job, run = Job.of("gems", bots="greedy"), simulate("gems", "greedy", games=10)
    settings = {"seed": 0, "n_jobs": 1, "progress": False}

    def blocks(seconds):
        found = close_ups.of_components(job, ["greedy", "random"], seconds, settings)
        found += close_ups.of_first_game(job, run, seconds, settings)
        return [block for chapter in found for block in chapter.blocks]

    assert ["takes too long" in block.text for block in blocks(0)] == [True, True]
    played = blocks(6000 * job.seconds_per_game())
    assert [block.name for block in played if block.kind == "table"] == ["components", "review"]
    charts = [block for block in played if block.kind == "figure" and block.is_chart]
    assert ['viewBox="0 0 295.2 ' in chart.narrow_svg for chart in charts] == [True, True]


def test_a_report_on_two_versions_names_the_edit_and_gives_each_card_a_row():
    settings = SETTINGS | {"games": 100, "fix": False, "check_bot": False}
    old = gemsim.diagnose(Market, **settings)
    new = gemsim.diagnose(Market, rules={"cards.Yam.points": 2}, **settings)
    document = of_versions(old.compare(new), None)
    assert document.subtitle.endswith("It changes the points of Yam from 5 to 2.")
    rules = document.chapters[-1].blocks[1].text.set_index("option")
    five, two = "count 3, points 5", "count 3, points 2"
    assert rules.loc["cards: Yam", ["old", "new", "default"]].tolist() == [five, two, five]
    assert rules.default["cards: Fig"] == "the same"


def test_the_rules_of_a_report_keep_a_sheets_meaning_and_a_card_that_was_taken_out():
    rows = [{"name": name, "count": 9, "points": 2} for name in ("Fig", "Nut", "Yam")]

    class Grocer(Market):
        cards = gemsim.kit.sheet(rows, "What is for sale.")

    run = gemsim.simulate(Grocer, "random", games=10, rules={"cards": rows[:2]}, progress=False)
    rules = gemsim.report(run).tables["rules"].set_index("option").filter(like="cards: ", axis=0)
    assert rules["in force"].isna().tolist() == [False, False, True]
    assert rules.default.tolist() == ["the same", "the same", "count 9, points 2"]
    assert rules.meaning.dropna().to_dict() == {"cards: Fig": "What is for sale."}
