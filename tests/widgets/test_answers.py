"""What the explorer says, pins and exports."""

import base64
import html
import io
import re
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gemsim
from gemsim.kit import option
from gemsim.widgets.exploring import chart, figures, groups, news
from gemsim.widgets.exploring.export import document
from gemsim.widgets.exploring.pages import Page
from tests.helpers import figure
from tests.plain.examples import Levee
from tests.widgets.hands import explore, text_of, upload


class Stars(gemsim.Prototype):
    """Each player finishes each star by chance."""

    player_counts = 2
    red = option(10, low=0, high=100)
    bonus = option(3, points=True)
    kinds = option(0, low=0, high=500)

    def setup(self):
        self.turns = 0

    def moves(self, seat):
        return ["build"]

    def play(self, seat, move):
        for star, chance in (("red", self.red), ("blue", 50)):
            if self.rng.randrange(100) < chance:
                self.award(seat, self.bonus, "star", star)
        if self.kinds:
            self.award(seat, 1, "dust", self.rng.randrange(self.kinds))
        self.turns += 1
        if self.turns == 2:
            self.finish()


def stars(**settings):
    return explore(Stars, **{"bots": "random", "games": 400} | settings)


def opening(explorer):
    return explorer.wait()._view.page.opening


def plain_text(markup):
    return html.unescape(re.sub("<[^>]*>", " ", markup))


def test_it_opens_on_the_one_star_that_changed():
    explorer = stars(variant={"red": 60})
    row = figure(explorer, "event_rate.star.red")
    assert opening(explorer).startswith(
        f"“star (red)” comes up for a player {100 * row.b:.1f} times in 100 games, "
        f"up from {100 * row.a:.1f}."
    )
    first = explorer._view.page.groups[0]
    assert first.title == "Star: times for a player in 100 games"
    assert [line.name for line in first.lines] == ["blue", "red"]
    explorer.controls["metric"].label = "Star, one by one"
    assert list(explorer.result.table.of) == ["star.blue", "star.red"]


def test_what_follows_from_a_new_price_is_no_news():
    explorer = stars(variant={"bonus": 6})
    assert figure(explorer, "score.game").verdict == "differs"
    assert opening(explorer).startswith("Apart from the points themselves, nothing clearly changes")
    explorer.controls["rules.bonus"].value = 0
    assert "star" not in opening(explorer)


def test_a_shared_win_is_told_once_and_not_as_each_players_share():
    explorer = explore(Levee, bots="random", games=60, variant={"wall": 9})
    assert opening(explorer).startswith("The share of games that are won rises")
    assert not re.search("win share|ending|chances of winning", opening(explorer))


def test_a_figure_has_one_interval_and_one_verdict_whatever_the_headline():
    explorer = stars(variant={"red": 14})
    everything = explorer.table.set_index(["metric", "by", "of"])
    for metric in ("win_share.seat", "score.game", "event_rate.star", "event_rate", "tie_rate"):
        explorer.controls["metric"].value = metric
        headline = explorer.result.table.set_index(["metric", "by", "of"])
        assert_frame_equal(headline, everything.loc[headline.index], check_index_type=False)
        assert_frame_equal(explorer.table.set_index(["metric", "by", "of"]), everything)


def test_a_source_with_too_many_details_is_left_out_and_said_to_be(monkeypatch):
    monkeypatch.setattr(figures, "MOST_KINDS", 5)
    explorer = stars(rules={"kinds": 9}, variant={"red": 60}, games=40)
    assert list(explorer.table.query("by == 'event'").of) == ["star.blue", "star.red"]
    assert "too many kinds of dust" in text_of(explorer)
    exec(explorer.code, names := {})
    assert_frame_equal(names["everything"].table, explorer.table)


def test_pinned_variants_stand_side_by_side_and_follow_the_settings():
    explorer = stars(games=200)
    controls = explorer.controls
    controls["pin"].click()
    assert "Change a rule, and then pin" in str(explorer.error)
    for red in (0, 90):
        controls["rules.red (typed)"].value = red
        controls["pin"].click()
    controls["pin"].click()
    assert "pinned already, as Variant 2" in str(explorer.error)
    controls["rules.red (typed)"].value = 50
    controls["games"].value = 500
    played = {name: (run.settings["rules"]["red"], len(run)) for name, run in explorer.runs.items()}
    reds = {"baseline": 10, "variant_1": 0, "variant_2": 90, "variant": 50}
    assert played == {name: (red, 500) for name, red in reds.items()}
    shown = re.findall(">([^<]+)</text>", explorer._view.chart.svg)
    values = [text for text in shown[shown.index("red") :] if text[0].isdecimal()][:4]
    assert [float(value) for value in values] == pytest.approx([*reds.values()], abs=5)
    exec(explorer.code, names := {})
    assert figure(names["everything_of_variant_1"], "event_rate.star.red").b == 0
    controls["unpin 2"].click()
    controls["edit 1"].click()
    assert (explorer.rules, list(explorer.runs)) == ({"red": 0}, ["baseline", "variant"])


def export(explorer, name, suffix):
    explorer.wait().controls["file"].value = str(name)
    explorer.controls["format"].value = suffix
    explorer.controls["export"].click()
    found = re.search("base64,([^']*)'>Download", text_of(explorer))
    return found and base64.b64decode(found[1])


def test_an_export_names_its_rules_and_holds_all_that_the_screen_shows(tmp_path):
    explorer = explore(rules={"card_points": 2}, metric="comeback", games=20)
    upload(explorer.controls["rules.cards upload"], "mine.csv", b"top,bottom,count\nred,blue,61")
    linked = export(explorer, tmp_path / "v1.2", ".html")
    assert linked == (tmp_path / "v1.2.html").read_bytes()
    report, view = plain_text(linked.decode()), explorer._view
    assert "Baseline: the default rules, but for Points for a card: 1 → 2" in report
    assert "Variant: Deck: the standard deck → mine.csv (61 cards)" in report
    assert f"Variant: {view.page.opening}" in report
    assert not re.search(r"a list of 61|[Rr]un [ab]\b|\ba to b\b", report)
    screen = view.summary.value + view._remarks.value + view.chart.svg + view.table.value
    pieces = [html.unescape(piece).strip() for piece in re.findall(">([^<]+)<", screen)]
    assert len(pieces) > 100
    assert [piece for piece in pieces if piece not in report] == []

    linked = export(explorer, tmp_path / "v1.2", "")
    table = pd.read_csv(tmp_path / "v1.2/figures.csv")
    assert list(table.variant) == pytest.approx(list(explorer.table.b))
    assert "figures.csv" in zipfile.ZipFile(io.BytesIO(linked)).namelist()
    assert gemsim.report(explorer.result, tmp_path / "v1.3").path.is_dir()


@pytest.mark.parametrize("variant", [None, {"red": 60}])
def test_a_first_look_is_marked_in_an_export_and_in_a_saved_notebook(variant):
    answer = stars(variant=variant, games=40)._view.page.answer
    baseline = replace(answer.question.baseline, job=answer.question.baseline.job.with_games(900))
    early = Page.of(replace(answer, question=replace(answer.question, baseline=baseline)))
    mark = "A first look, at 40 of 900 games"
    assert document(early).title.endswith("a first look")
    assert mark in document(early).cautions[0]
    assert mark in early.still
    assert "first look" not in str(document(Page.of(answer)).tables()["text"].text.tolist())


def test_old_figures_are_not_exported_after_the_file_is_edited(tmp_path):
    (deck := tmp_path / "deck.csv").write_text("top,bottom,count\nred,blue,9\n")
    explorer = explore(variant={"cards": deck}, games=20)
    explorer.controls["file"].value = str(tmp_path / "report")
    deck.write_text("top,bottom,count\nred,blue,12\n")
    explorer.controls["export"].click()
    assert "Wait for the games" in str(explorer.error)
    assert b"deck.csv, version 2 (12 cards)" in export(explorer, tmp_path / "report", ".html")


@pytest.mark.parametrize(("suffix", "mine"), [(".xlsx", "a.xlsx"), ("", "a/rules.csv")])
def test_export_replaces_a_file_that_is_no_report_only_after_saying_so(tmp_path, suffix, mine):
    explorer, file = stars(games=20), tmp_path / mine
    file.parent.mkdir(exist_ok=True)
    file.write_text("mine")
    export(explorer, tmp_path / "a", suffix)
    assert f"{file} is not from an earlier report, and would be lost" in text_of(explorer)
    assert file.read_text() == "mine"
    explorer.controls["export"].click()
    assert (explorer.error, file.read_bytes() != b"mine") == (None, True)


def test_losing_a_head_start_is_no_news_of_lead_changes():
    explorer = explore(players=4, games=400, variant={"head_start": [0, 0, 0, 1]})
    assert explorer.table.set_index("metric").verdict["lead_changes"] == "differs"
    answer = explorer._view.page.answer
    assert "lead changes" not in news.finding(answer, *answer.question.variants).text


def test_a_share_of_next_to_nothing_has_next_to_no_bar():
    row = SimpleNamespace(a=0.0001, b=0.0002, low=-0.0003, high=0.0005)
    line = groups.Line(figures.Key("scoreless_rate", "game", ""), "", {"Variant": row})
    assert row.b / max(chart._reach(line)) < 0.01
