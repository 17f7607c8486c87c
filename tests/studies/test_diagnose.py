"""A diagnosis finds a planted flaw first, finds none in a sound game, and gives fixes that hold."""

import copy
import re
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import pytest

import gemsim
from gemsim.bots import Greedy
from gemsim.cli.wording import with_flags
from gemsim.stats.estimates import Interval
from gemsim.studies.diagnosis.findings import findings_of
from gemsim.studies.diagnosis.fixes import Fix, best_of, side_effects_among
from gemsim.studies.diagnosis.readings import Range, Reading, Worth
from gemsim.studies.diagnosis.result import the_rest
from gemsim.studies.diagnosis.sentences import remedy
from gemsim.studies.diagnosis.topics import topics_of
from tests.helpers import simulate
from tests.plain.examples import Levee, Roshambo
from tests.studies.flawed import FLAWS, Market

ALIKE = ["greedy", Greedy(name="twin")]
SETTINGS = {"bots": ALIKE, "check_bot": False, "n_jobs": 1, "progress": False}


def diagnose(game=Market, **settings):
    return gemsim.diagnose(game, **{"games": 400, "fix": False} | SETTINGS | settings)


@cache
def planted(check, fix=False):
    games = 2_400 if check == "unreached" else 400
    return diagnose(rules=FLAWS[check][0], games=games, fix=fix)


@cache
def sound():
    return diagnose()


def problems(result):
    return result.table[result.table.grade == "problem"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("check", FLAWS)
def test_the_planted_flaw_is_the_first_problem(check):
    result = planted(check, fix=check in ("seat", "strong"))
    first = result.table.iloc[0]
    assert (first.check, first.grade) == (check, "problem")
    assert first.of in FLAWS[check][1]
    assert result.finding.startswith("Market has one problem")


def test_what_is_unclear_comes_with_the_games_to_ask_for():
    result = diagnose(games=40)
    assert "unclear" in set(result.table.grade)
    assert "use games=160." in " ".join(repr(result).split())
    assert "use --games 160." in " ".join(with_flags(result).split())
    assert "games=" not in " ".join(result.notes)
    assert "use games=170." in " ".join(repr(diagnose(games=42)).split())


def test_the_sound_twin_has_no_problem():
    result = sound()
    assert list(result.table)[:7] == ["check", "players", "of", "grade", "estimate", "low", "high"]
    assert problems(result).empty
    assert result.fixes.empty
    assert result.left_out == {"winnable": "the players are rivals"}


@pytest.mark.exhaustive
def test_a_seat_is_mended_by_a_head_start_that_holds_on_new_deals():
    (fix,) = planted("seat", fix=True).fixes.itertuples()
    assert (fix.check, fix.players, fix.confirmed, fix.side_effects) == ("seat", 2, True, [])
    assert fix.rules == {"head_start": [0, 3]}
    assert fix.advice.startswith("Give three extra points to Player 2 at the start. That brings")
    run = simulate(Market, "greedy", rules=FLAWS["seat"][0] | fix.rules, games=1_500, seed=77)
    assert 0.45 < run.seats.query("seat == 1").win_share.mean() < 0.55


@pytest.mark.exhaustive
def test_a_strong_card_is_lowered_no_further_than_it_must_be():
    (fix,) = planted("strong", fix=True).fixes.itertuples()
    assert fix.confirmed
    assert fix.rules == {"cards.Yam.points": 6}
    assert fix.after < 0.9 < fix.before


def test_it_says_so_where_no_option_bears_on_a_problem():
    class Coin(gemsim.Prototype):
        player_counts = 2

        def moves(self, seat):
            return ["heads", "tails"]

        def play(self, seat, move):
            self.finish(winners=[self.rng.randrange(2)]) if seat else self.end_turn()

    result = diagnose(Coin, fix=True, games=3_000)
    assert problems(result).check.tolist() == ["skill"]
    assert result.fixes.empty
    assert "No option bears on this" in " ".join(repr(result).split())
    assert result.left_out["runaway"] == "the scores at half time show no lead"


@pytest.mark.exhaustive
def test_a_problem_that_a_stronger_bot_does_not_see_is_unclear():
    def stubborn(view, rng):
        return min(view.legal_moves(), key=str)

    result = diagnose(bots=[stubborn, "greedy"])
    row = result.table.query("check == 'skill'").iloc[0]
    assert row.high < row.limit
    assert row.grade == "unclear"
    assert "With the bot greedy" in row.reason


def test_a_designers_limits_decide_the_grade_and_are_shown():
    result = diagnose(rules={"coarseness": 8}, limits={"ties": 0.7})
    assert result.table.set_index("check").grade["ties"] == "fine"
    assert result.limits["ties"] == "More than 70% of games have a shared win."


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"tie": 0.2}, "Did you mean 'ties'"),
        ({"ties": 20}, "such as 0.1 for 10%"),
        ({"winnable": 0.5}, "is a pair"),
        (0.1, "must be a mapping"),
    ],
)
def test_bad_limits_are_refused(limits, message):
    with pytest.raises(gemsim.GemsimError, match=message):
        diagnose(limits=limits)


@pytest.mark.parametrize(
    ("game", "left_out", "made"),
    [
        (Levee, {"seat", "ties", "skill", "runaway"}, "winnable"),
        (Roshambo, {"winnable"}, "seat"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_check_that_cannot_apply_is_left_out_and_named(game, left_out, made):
    result = diagnose(game, players=2, games=100)
    assert left_out <= result.left_out.keys()
    assert left_out.isdisjoint(result.table.check)
    assert made in set(result.table.check)


class Wager(gemsim.Prototype):
    """Player 1 wins three games in four, and takes two points in each on average."""

    player_counts = 2
    upset = gemsim.kit.option(2, "What Player 2 takes.", low=1, high=20)

    def moves(self, seat):
        return ["show"]

    def play(self, seat, move):
        gain = self.rng.choice([1, 2, 3, -self.upset])
        self.award(0, gain)
        self.award(1, -gain)
        self.finish()


@pytest.mark.parametrize(("upset", "grade"), [(2, "problem"), (12, "unclear")])
def test_in_a_game_for_stakes_a_seat_is_a_problem_only_if_the_scores_agree(upset, grade):
    table = diagnose(Wager, rules={"upset": upset}).table
    assert table[table.check == "seat"].grade.tolist() == [grade, grade]


def test_even_independent_rounds_give_the_last_player_a_quarter_of_the_wins():
    class Darts(gemsim.Prototype):
        player_counts = 2

        def moves(self, seat):
            return ["throw"]

        def play(self, seat, move):
            self.award(seat, round(self.rng.gauss(500, 100)))
            self.finish() if (self.round, seat) == (4, 1) else self.end_turn()

    row = diagnose(Darts, games=4_000).table.set_index("check").loc["runaway"]
    assert row.low < 0.25 < row.high
    assert row.limit == pytest.approx(0.125, abs=0.02)


@pytest.mark.parametrize(
    ("picks", "worth", "grade"),
    [
        ((0.95, 1), (0.02, 0.1), "problem"),
        ((0.95, 1), (-0.005, 0.005), "fine"),
        ((0.95, 1), (0, 0.1), "unclear"),
        ((0.85, 0.95), (0.02, 0.1), "unclear"),
        ((0.7, 0.8), (0.2, 0.3), "fine"),
    ],
)
def test_a_component_is_too_strong_only_if_it_is_both_picked_and_worth_much(picks, worth, grade):
    value = Worth(Interval(sum(worth) / 2, *worth, 99), Range(most=0.01))
    reading = Reading(
        "strong", 2, "Yam", Interval(sum(picks) / 2, *picks, 99), Range(most=0.9), value
    )
    assert reading.grade == grade


@pytest.mark.exhaustive
def test_two_versions_show_what_got_better_and_what_got_worse():
    versions = planted("seat").compare(planted("strong"))
    changed = versions.table[versions.table.change != "same"]
    assert set(zip(changed.check, changed.change, strict=True)) == {
        ("seat", "better"),
        ("strong", "worse"),
    }
    assert versions.finding.startswith("Better: Wins of Player")
    assert versions.plot().get_title("left") == "What has the new version changed?"


@pytest.mark.exhaustive
def test_names_stay_text_in_a_notebook():
    cards = [
        {"name": "<b>Yam</b>", "count": 3, "points": 20},
        {"name": "Fig", "count": 9, "points": 1},
    ]
    page = diagnose(rules={"cards": cards}, games=100)._repr_html_()
    assert "&lt;b&gt;Yam" in page
    assert "<b>Yam" not in page


class Lottery(gemsim.Prototype):
    player_counts = range(2, 4)
    expansion = gemsim.kit.option(False, "Whether the expansion is played.")
    prize = gemsim.kit.option(0, "A prize.")

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        pips = self.rng.randint(1, 6)
        self.award(seat, pips, "pips")
        if pips == 7:
            self.award(seat, 10, source="seven")
            self.award(seat, -10, "fine")
            self.award(seat, self.prize, "prize")
        if self.players == 3:
            self.award(seat, 1, "crowd")
        self.finish() if seat == self.players - 1 else self.end_turn()
        self.expand(seat)

    def expand(self, seat):
        if not self.expansion:
            return
        self.award(seat, 1, "expansion")


def test_a_bonus_that_never_comes_up_is_found_unless_it_is_switched_off():
    table = diagnose(Lottery, players=2, games=1_200).table.query("check == 'unreached'")
    assert dict(zip(table.of, table.grade, strict=True)) == {"seven": "problem", "pips": "fine"}


class Stairs(gemsim.Prototype):
    player_counts = range(2, 4)

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move):
        self.award(seat, self.rng.randint(1, 40) + 8 * (seat == 0))
        self.finish() if seat == self.players - 1 else self.end_turn()


def test_the_seats_are_one_problem_with_a_fix_for_each_player_count():
    result = diagnose(Stairs, bots="random", games=4_000, fix=True)
    said = " ".join(repr(result).split())
    assert result.finding.startswith("Stairs has one problem: Player")
    assert sorted(result.fixes.query("confirmed").players) == [2, 3]
    assert "Fix: With two players, give" in said
    assert "With three players, give" in said


class Pips(gemsim.Prototype):
    """Take one of two dice, or one of three numbers that are always there."""

    player_counts = 2
    is_menu = gemsim.kit.option(False, "Whether the numbers are always 1, 2 and 3.")

    def setup(self):
        self.dice = [1, 2, 3] if self.is_menu else self.rng.sample(range(1, 7), 2)

    def moves(self, seat):
        return [("take", pips) for pips in self.dice]

    def play(self, seat, move):
        self.award(seat, 10 * move[1] + self.rng.randint(0, 30), "dice")
        self.setup()
        self.finish() if (self.round, seat) == (2, 1) else self.end_turn()


def test_a_six_is_not_too_strong_for_being_taken_before_a_one():
    result = diagnose(Pips, games=200)
    assert problems(result).empty
    assert "higher and lower numbers" in result.left_out["strong"]


@pytest.mark.exhaustive
def test_a_number_that_is_always_there_and_always_taken_is_too_strong():
    result = diagnose(Pips, rules={"is_menu": True}, games=200)
    assert "Problem: Number 3 is too strong." in repr(result)


def test_a_card_that_nobody_picks_or_scores_is_one_problem():
    def reading(check, of):
        return Reading(check, 2, of, Interval(0, 0, 0.001, 9_000), Range(least=0.01))

    ways = [reading("unreached", way) for way in ("cards.Fig", "Fig", "jackpot")]
    found = findings_of([*ways, reading("weak", "Fig")], names_players=False)
    assert [each.headline for each in found] == ["hardly anyone scores jackpot", "Fig is too weak"]


def test_a_fix_is_not_blamed_where_nobody_scores_a_card_that_was_too_weak_already():
    def reading(check, of, rate):
        return Reading(check, 2, of, Interval(rate, rate, rate + 0.001, 9_000), Range(least=0.01))

    def blamed(picked_before, picked_now):
        before, now = (
            [reading("weak", "Fig", picked), reading("unreached", "cards.Fig", scored)]
            for picked, scored in ((picked_before, 0.02), (picked_now, 0))
        )
        return [effect.check for effect in side_effects_among(now, before)]

    assert blamed(0, 0) == []
    assert blamed(0.3, 0) == ["weak"]
    assert blamed(0.3, 0.3) == ["unreached"]


def test_a_problem_names_the_player_counts_at_which_it_is_unclear():
    ties = [
        Reading("ties", players, "", Interval(rate, rate - 0.02, rate + 0.02, 900), Range(most=0.1))
        for players, rate in ((3, 0.05), (4, 0.09), (5, 0.11), (6, 0.14))
    ]
    (finding,) = findings_of(ties, names_players=True)
    assert finding.headline == "too many games are tied with six players"
    assert finding.text.endswith("in a shared win. With four and five players, it is unclear.")
    (alone,) = findings_of([ties[0], ties[3]], names_players=True)
    assert "unclear" not in alone.text


def test_fixes_for_two_cards_do_not_read_as_one():
    def picks(card, rate):
        figure = Interval(rate, rate - 0.01, rate + 0.01, 900)
        return Reading("strong", 2, card, figure, Range(most=0.9))

    (topic,) = topics_of(findings_of([picks("Yam", 0.98), picks("Nut", 0.95)], names_players=False))
    for finding in topic.findings:
        card = finding.worst.of
        change = SimpleNamespace(advice=f"Lower {card}")
        finding.fix = Fix(finding.worst, change, picks(card, 0.89), tried=(card,))
    assert re.match(r"Lower Yam\. .*\. Separately, lower Nut\.", topic.remedy)


def test_like_ways_to_score_are_named_together_and_a_lack_of_time_is_not_blamed_on_the_rules():
    figure, allowed = Interval(0, 0, 0.001, 9_000), Range(least=0.01)
    ways = [Reading("unreached", 2, f"number_bonus.{n}", figure, allowed) for n in (10, 4, 5)]
    (topic,) = topics_of(findings_of(ways, names_players=False))
    assert topic.headline == "hardly anyone scores number bonus (4, 5 and 10)"
    for is_cut_short, ending in ((False, "may need a new rule."), (True, "no time to try more.")):
        for finding in topic.findings:
            finding.fix = Fix(finding.worst, tried=("the bonus",), is_cut_short=is_cut_short)
        assert topic.remedy.endswith(ending)


def test_a_larger_change_is_advised_only_if_it_is_free_of_the_smaller_ones_side_effect():
    def ties(low, high):
        return Reading("ties", 2, "", Interval((low + high) / 2, low, high, 400), Range(most=0.1))

    def fix(*effects):
        return Fix(ties(0, 1), is_confirmed=True, side_effects=effects)

    smaller, no_better, harmless = fix(ties(0.11, 0.17)), fix(ties(0.09, 0.15)), fix()
    assert best_of([smaller, no_better]) is smaller
    assert best_of([smaller, harmless]) is harmless


class Standoff(gemsim.Prototype):
    """Random play soon ends it, but a bot that takes points never does."""

    player_counts = 2
    move_limit = 150
    idle = gemsim.kit.option(4, "It changes nothing.", low=0, high=9)

    def moves(self, seat):
        return ["wait", "leave"]

    def play(self, seat, move):
        self.award(seat, 1 if move == "wait" else -1_000, move)
        self.end_turn() if move == "wait" else self.finish()


def test_few_games_are_spent_on_a_game_that_stalls():
    result = diagnose(Standoff, games=2_000)
    assert result.table[["check", "grade"]].to_numpy().tolist() == [["endless", "problem"]]
    assert result.left_out["seat"] == "too many games do not end"
    assert len(result.runs[2]) < 100


def test_a_search_that_runs_out_of_time_does_not_call_for_a_new_rule(monkeypatch):
    monkeypatch.setattr("gemsim.studies.diagnosis.fixes.MOST_TRIALS", 1)
    result = diagnose(Standoff, games=10, fix=True)
    assert "and there was no time to try more" in " ".join(repr(result).split())


class Stall(gemsim.Prototype):
    """Buy one of three things with four coins, and add a tip that a die decides."""

    player_counts = 2
    cards = gemsim.kit.sheet(
        [
            {"name": name, "count": 1, "cost": 1, "Victory Points": points}
            for name, points in (("Boot", -4), ("Jug", 3), ("Rug", 3), ("Vase", 4))
        ]
    )

    def setup(self):
        self.tips = {card: self.rng.randint(1, 6) for card in self.rng.sample(self.cards, 3)}

    def moves(self, seat):
        return [("buy", card) for card in self.tips if card.cost <= 4]

    def points(self, card):
        return card.victory_points

    def play(self, seat, move):
        self.award(seat, self.points(move[1]) + self.tips[move[1]], "cards")
        self.setup()
        self.finish() if seat == 1 and self.round == 3 else self.end_turn()


@pytest.mark.exhaustive
@pytest.mark.parametrize(("card", "points"), [("Boot", -4), ("Vase", 12)])
def test_a_card_is_mended_by_its_points(card, points):
    rules = {"cards.Boot.victory_points": 3, f"cards.{card}.victory_points": points}
    fixes = diagnose(Stall, rules=rules, fix=True).fixes.set_index("of")
    assert list(fixes.rules[card]) == [f"cards.{card}.victory_points"]
    assert f"the victory points of {card}" in fixes.advice[card]


@pytest.mark.exhaustive
def test_the_worst_problem_gets_a_few_trials_whatever_they_cost(monkeypatch):
    monkeypatch.setattr("gemsim.studies.diagnosis.diagnose.FIX_SECONDS", 0)
    rules = {"cards.Boot.victory_points": 3, "cards.Vase.victory_points": 12}
    assert "\nFix: Lower the victory points of Vase" in repr(diagnose(Stall, rules=rules, fix=True))


def test_a_search_that_stops_short_says_so_and_offers_no_fix(tmp_path):
    result = copy.copy(planted("strong"))
    finding = result._findings[0]
    change = SimpleNamespace(advice="Lower it", rules={"cards.Yam.points": 5})
    fix = Fix(finding.worst, change, finding.worst, tried=("Yam",), is_cut_short=True)
    result._findings = [replace(finding, fix=fix)]
    said = "There was no time to find a change to Yam that is enough. The nearest was to lower it"
    assert f"No fix yet: {said}" in " ".join(repr(result).split())
    assert f"<b>No fix yet.</b> {said}" in result._repr_html_()
    page = gemsim.report(result, tmp_path / "a.html").path.read_text(encoding="utf-8")
    assert f"<b>No fix yet.</b> {said}" in page
    assert "to try its fix" not in page


def test_what_is_unclear_names_its_one_player_count_once_and_all_the_checks_in_doubt():
    result = gemsim.diagnose("gems", 3, fix=False, games=30, **SETTINGS)
    unclear = the_rest(result)["Unclear"]
    assert unclear.count("three players") == 1
    assert re.search(r"There are also doubts about [a-z ,]+\.$", unclear)


class FixedPoints(Stall):
    cards = gemsim.kit.sheet([{"name": name, "cost": 3} for name in ("Boot", "Jug", "Rug", "Vase")])

    def points(self, card):
        return -4 if card.name == "Boot" else 3


@pytest.mark.exhaustive
def test_to_price_a_card_out_of_reach_is_no_fix():
    fixes = diagnose(FixedPoints, fix=True).fixes.set_index("of")
    assert fixes.rules["Boot"] == {"cards.Boot.count": 0}


def test_two_versions_give_both_figures_and_draw_each_once():
    versions = planted("strong").compare(sound())
    assert re.match(r"Better: .*Picks of Yam fell from 100% to \d+%\.", versions.finding)
    names = [label.get_text() for label in versions.plot().get_yticklabels()]
    assert "Picks of Yam" in names
    assert len(set(names)) == len(names)


@pytest.mark.exhaustive
def test_a_fix_for_one_seat_names_another_that_it_leaves_past_the_limit():
    result = gemsim.diagnose("gems", players=6, games=8_000, progress=False)
    assert result.fixes.query("check == 'seat'").rules.item() == {"head_start": [0, 1, 0, 0, 0, 0]}
    said = " ".join(repr(result).split())
    assert re.search(r"Player 3 then wins 14(\.\d)?%, which may still be unfair", said)
    assert "No head start was found that suits every seat." in said


def test_a_fix_says_what_its_figure_is_of_and_names_all_that_it_leaves_or_harms():
    def reading(check, of, rate, allowed):
        return Reading(check, 4, of, Interval(rate, rate - 0.001, rate + 0.001, 9_000), allowed)

    picks = Range(most=0.9)
    harmed = reading("ties", "", 0.16, Range(most=0.1)), reading("strong", "Pear", 0.95, picks)
    change = SimpleNamespace(advice="Lower it")
    before, after = (reading("strong", "Yam", rate, picks) for rate in (0.97, 0.66))
    said = remedy(Fix(before, change, after, True, harmed, tried=("Yam",)))
    assert "That takes its pick rate from 97% to 66%" in said
    assert "16% of games end in a shared win. That is a problem of its own." in said
    assert said.endswith("It also has a bad effect on picks of Pear (to 95%).")
    near = reading("ties", "", 0.1005, Range(most=0.1))
    said = remedy(Fix(before, change, after, True, (near,), tried=("Yam",)))
    assert said.endswith("That may be a problem of its own.")
    hurried = Fix(before, change, after, True, tried=("Yam",), is_cut_short=True)
    assert remedy(hurried).endswith("There was no time to try every smaller change.")
