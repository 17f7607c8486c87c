import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gemsim
from tests.helpers import GAMES, advanced, cases


def changed(position, changes):
    position = copy.deepcopy(position)
    for path, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
        node = position
        for key in parents:
            node = node[key]
        node[last] = value
    return position


RUN = [f"{rank}D" for rank in "K Q J 10 9 8 7 6 5 4 3 2 A".split()]  # noqa: SIM905


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        ("gems", {"format": 2}, "Upgrade gemsim"),
        ("gems", {"markt": []}, "Did you mean 'market'?"),
        ("gems", {"to_move": 2}, "to_move must be a whole number from 0 to 1"),
        ("gems", {"to_move": -1}, "to_move must be"),
        ("gems", {"to_move": None}, "cards remain"),
        ("gems", {"scores": [1]}, "2 to 6 players, not 1"),
        ("gems", {"scores": [1, 1, 1]}, "players must have 3 entries"),
        ("gems", {"scores.0": 2**31}, "scores[0] must be"),
        ("gems", {"chance": 5}, "16 hexadecimal digits"),
        ("gems", {"outcome": "finished"}, "to_move must be null"),
        ("gems", {"deck": ["red/red"] * 3}, "3 of the card red/red"),
        ("gems", {"deck": ["red/white"]}, "deck[0] cannot be 'white'"),
        ("gems", {"market": []}, "no move is legal"),
        ("gems", {"market": ["blue/blue", "red/red", "red/red"]}, "0 to 2 entries"),
        ("gems", {"players.0.row": []}, "1 to 256 entries"),
        ("gems", {"players.0.pile_at": 2}, "pile_at must be"),
        ("gems", {"players.0.pile_size": 70}, "cards with the piles"),
        ("gems", {"players.0.figurines": ["red"], "players.1.figurines": ["red"]}, "held twice"),
        ("gems", {"players.1.row": ["blue/red", "blue/red", "blue/blue"]}, "uncollected match"),
        ("spider", {"stock": ["AD"]}, "no multiple of 10"),
        ("spider", {"columns.0.up": []}, "ends in a face-down card"),
        ("spider", {"columns.0.up": ["5H"]}, "cannot be '5H'"),
        ("spider", {"columns.3.up": ["KD"] * 5}, "5 of the card KD"),
        ("spider", {"columns.3.up": ["KD"] * 500}, "0 to 104 entries"),
        ("spider", {"columns.3.up": RUN}, "whole run"),
        ("spider", {"runs": 7}, "too many cards remain"),
        ("spider", {"moves": 2001}, "moves must be"),
        ("spider", {"to_move": None, "outcome": "won"}, "do not fit the outcome"),
        ("pavilion", {"round": 7}, "round must be a whole number from 1 to 6"),
        ("pavilion", {"phase": "place"}, "exactly while tiles lie"),
        ("pavilion", {"token": 2}, "token must be"),
        ("pavilion", {"owed": 1}, "owed must be 0"),
        ("pavilion", {"supply": ["red"]}, "paid in points"),
        ("pavilion", {"bag": ["red"] * 22}, "23 red tiles"),
        ("pavilion", {"factories.0": ["red"] * 5}, "0 to 4 entries"),
        ("pavilion", {"factories": [[]] * 7}, "must have 5 entries"),
        ("pavilion", {"scores.0": 0}, "below the floor"),
        ("pavilion", {"players.0.passed": True}, "nobody has passed"),
        ("pavilion", {"players.0.stars.red.0": "blue"}, "blue tile on the red star"),
        ("pavilion", {"players.0.stars.centre": ["red"] * 2 + [None] * 4}, "red twice"),
        ("pavilion", {"middle": [], "phase": "discard"}, "phase 'discard'"),
        ("pavilion", {"middle": [], "phase": "place", "players.0.passed": True}, "has passed"),
        ("pavilion", {"middle": [], "phase": "place", "to_move": None}, "last round"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(game, changes, message):
    with pytest.raises(gemsim.GemsimError, match=re.escape(message)):
        gemsim.from_dict(changed(cases(game)[0]["position"], changes))


def paths(value, prefix=""):
    items = value.items() if isinstance(value, dict) else enumerate(value[:3])
    for key, item in items:
        yield f"{prefix}{key}"
        if isinstance(item, dict | list):
            yield from paths(item, f"{prefix}{key}.")


atoms = st.sampled_from([None, True, 1.5, "", "red", "KD", "red/red", "bonus", 2**40, -(2**31)])
junk = atoms | st.integers(-2, 300) | st.lists(atoms, max_size=12) | st.just({})


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=400)
@given(data=st.data())
def test_a_damaged_position_is_refused_or_plays_to_the_end(name, data):
    position = data.draw(st.sampled_from(cases(name)))["position"]
    position = gemsim.from_dict(position).to_dict()
    position = changed(
        position, {data.draw(st.sampled_from(list(paths(position)))): data.draw(junk)}
    )
    try:
        game = gemsim.from_dict(position)
    except gemsim.GemsimError:
        return
    while not game.is_over:
        game.play(game.suggest("greedy"))
    assert gemsim.from_dict(game.to_dict()).to_dict() == game.to_dict()


@pytest.mark.exhaustive
def test_the_longest_row_plays_within_the_limits():
    position = cases("gems")[0]["position"] | {
        "rules": {"cards": ["red/red"] * 256},
        "deck": [],
        "market": [],
    }
    changes = {"players.0.row": ["red/red"] * 255, "players.1.row": ["red/red"]}
    game = gemsim.from_dict(changed(position, changes))
    assert len(game.legal_moves()) == 253 * 3
    assert game.view().after_turn(game.legal_moves()[0]).scores[0] >= 1 + 253 + 5


def test_without_a_chance_stream_the_seed_decides_later_shuffles():
    position = advanced("pavilion", 3).to_dict()
    chance = position.pop("chance")
    streams = [gemsim.from_dict(position, seed=seed).to_dict()["chance"] for seed in (0, 0, 1)]
    assert streams[0] == streams[1] == gemsim.from_dict(position).to_dict()["chance"] != streams[2]
    assert gemsim.from_dict(position | {"chance": chance}, seed=9).to_dict()["chance"] == chance


def test_a_spider_position_with_nothing_to_do_is_stuck():
    position = changed(cases("spider")[2]["position"], {"stock": [], "columns.0.up": ["9D"]})
    assert gemsim.from_dict(position).outcome == "stuck"
