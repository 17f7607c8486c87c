"""Changes of rule in a designer's words."""

import pytest

from gemsim.core.labels import changes_in_words
from gemsim.core.options import all_values, changed
from gemsim.core.registry import options_of, ruleset_of
from tests.plain.examples import Picnic

DECK = ["red/blue"] * 61


def values(game, rules):
    return all_values(ruleset_of(game, rules=rules).options)


@pytest.mark.parametrize(
    ("game", "old", "new", "said"),
    [
        ("gems", {}, {"cards": DECK}, "“Deck” from the standard deck to a deck of 61 cards"),
        (
            "gems",
            {"cards": DECK},
            {"cards": ["red/red"] * 61},
            "“Deck” from a deck of 61 cards to another deck of 61 cards",
        ),
        ("gems", {}, {"figurine_points.red": 9}, "“Figurine points” for red from 5 to 9"),
        ("gems", {}, {"head_start": [0, 0, 1]}, "“Head start” for Player 3 from 0 to 1"),
        ("gems", {}, {"tie_break": "later_seat"}, "“A tie” from shared to won by the later seat"),
        ("gems", {}, {}, ""),
        (Picnic, {}, {"cards.Truffle.points": 3}, "the points of Truffle from 7 to 3"),
    ],
)
def test_a_change_of_rule_names_only_what_differs_and_shows_no_code(game, old, new, said):
    model = ruleset_of(game).spec.options
    assert changes_in_words(values(game, old), values(game, new), model) == said


def test_a_sheet_with_other_cards_is_counted_and_not_spelled_out():
    old = {"cards": [{"name": "Fig", "count": 2}]}
    new = {"cards": [{"name": "Fig", "count": 2}, {"name": "Pie", "count": 3}]}
    said = changes_in_words(old, new, ruleset_of(Picnic).spec.options)
    assert said == "“Cards” from a deck of 2 cards to a deck of 5 cards"


def test_an_error_keeps_an_options_name_and_still_calls_a_deck_a_deck():
    found = changed(values("gems", {}), values("gems", {"cards": DECK}))
    assert list(found) == [("cards", "none", "a deck of 61 cards")]


def test_the_rules_of_a_game_that_is_not_at_hand_keep_their_names():
    assert changes_in_words({"pot": 1}, {"pot": 2}, options_of("absent")) == "pot from 1 to 2"
