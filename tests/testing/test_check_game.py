from dataclasses import replace

import pytest

import gemsim
from gemsim.core import registry
from gemsim.testing import check_game
from tests import pig


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "preset"),
    [
        (game, preset)
        for game in (*registry.BUILT_IN, "pig")
        for preset in (pig.SPEC if game == "pig" else registry.spec_of(game)).presets
    ],
)
def test_every_game_passes(game, preset):
    assert check_game(game, preset=preset, games=2) is None


def scores_in_secret(s, r, move, log):
    pig.apply(s, r, move, log)
    s.scores[0] += 1


def legal_by_future_luck(s, r, moves):
    pig.offer(moves, pig.ROLL)
    if s.stream & 1:
        pig.offer(moves, pig.HOLD)


def notation(**changes):
    return {"notation": replace(pig.SPEC.notation, **changes)}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"apply": scores_in_secret}, "events add up to"),
        ({"legal": legal_by_future_luck}, "the mover can tell"),
        ({"components": lambda s, _: {"pips": s.turn_total}}, "components appear or vanish"),
        (notation(load=lambda *_: None), "a position changes when written and read: turn_total"),
        (notation(describe=lambda *_: ("roll", {})), "both written"),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, fault, message):
    monkeypatch.setitem(registry._registered, "pig", replace(pig.SPEC, **fault))
    with pytest.raises(gemsim.GemsimError, match=message):
        check_game("pig")
