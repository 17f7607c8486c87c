import itertools
import sys

import pytest

import gemsim
from gemsim.bots import Heuristic, Search
from gemsim.core.registry import spec_of
from gemsim.testing import check_bot
from tests import pig
from tests.helpers import GAMES


def built_in(spec):
    bots = ["random", "greedy", "heuristic", Heuristic(noise=1), Search(iterations=8)]
    bots += ["expert", "casual"]
    return [*bots, *spec.strategy.styles]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "bot"),
    [(spec.name, bot) for spec in (*map(spec_of, GAMES), pig.SPEC) for bot in built_in(spec)],
    ids=str,
)
def test_every_built_in_bot_passes_on_every_game(game, bot):
    assert check_bot(bot, game, games=1, preset=list(spec_of(game).presets)[-1]) is None


class Remembers:
    def __init__(self):
        self.turns = 0

    def choose(self, view, rng):
        self.turns += 1
        return view.legal_moves()[(self.turns + rng.integers(9)) % len(view.legal_moves())]


def test_memory_within_a_game_and_the_bots_own_generator_are_allowed():
    assert check_bot(Remembers(), "gems", players=2) is None


COUNTER = itertools.count()


def unrepeatable(view, rng):
    return view.legal_moves()[next(COUNTER) // 7 % len(view.legal_moves())]


def peeks(view, rng):
    deck = sys._getframe(1).f_locals["game"].to_dict()["deck"]
    return view.legal_moves()[len(deck[0] if deck else "") % len(view.legal_moves())]


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, rng: "take red/red left", "returned no legal move"),
        (lambda view, rng: view.hand, "raised AttributeError"),
        (unrepeatable, "does not repeat itself"),
        (peeks, "depends on the order of hidden cards"),
    ],
)
def test_a_planted_fault_is_found(bot, message):
    with pytest.raises(gemsim.BotError, match=message) as caught:
        check_bot(bot, "gems")
    assert f"after {caught.value.game.ply} move" in str(caught.value)
