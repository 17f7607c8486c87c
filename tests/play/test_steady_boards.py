"""In a widget, a board fits a low window and its parts keep their places."""

import re
from xml.etree import ElementTree

import pytest

import gemsim
from gemsim.core.board import WIDTH, Scene
from gemsim.games.gems.board import BOARD
from gemsim.kit import Pile
from gemsim.play.pictures import picture
from gemsim.support.svg import Canvas
from tests.plain.examples import EXAMPLES, Whist

TALLEST = 600  # What surface.css fits into the window.


def places(element, x=0.0, y=0.0, scale=1.0):
    """Every element, with where it lies in the whole picture."""
    transform = element.get("transform", "")
    if moved := re.search(r"translate\((\S+) (\S+)\)", transform):
        x, y = x + scale * float(moved[1]), y + scale * float(moved[2])
    if scaled := re.search(r"scale\((\S+)\)", transform):
        scale *= float(scaled[1])
    yield element, x + scale * float(element.get("x", 0)), y + scale * float(element.get("y", 0))
    for child in element:
        yield from places(child, x, y, scale)


def layouts(game, every, label=r"Player \d"):
    """The heights and the places of some labels, in a game that piles up cards."""
    series, found = {}, []
    while not game.is_over:
        if game.ply % every == 0:
            root = ElementTree.fromstring(picture(game, picked=(), playable=True, series=series))
            height, parts = float(root.get("height")), list(places(root))
            assert height <= TALLEST
            assert all(0 <= x < WIDTH and 0 <= y < height for _, x, y in parts)
            labels = {(e.text, x, y) for e, x, y in parts if re.fullmatch(label, e.text or "")}
            found.append((height, frozenset(labels)))
        game.play(game.legal_moves()[0])
    return found


@pytest.mark.parametrize(
    ("name", "players", "settings"),
    [
        *(("gems", players, {}) for players in range(2, 7)),
        ("gems", 2, {"rules": {"colours": 8, "copies": 4}}),
        *(("pavilion", players, {"preset": "published"}) for players in range(2, 5)),
        ("pavilion", 4, {"preset": "published", "rules": {"wild_order": ["red"] * 12}}),
        ("spider", 1, {"rules": {"max_moves": 60}}),
    ],
)
def test_a_built_in_board_has_one_layout_for_a_whole_game(name, players, settings):
    game = gemsim.new_game(name, players=players, seed=1, **settings)
    ((_, labels),) = set(layouts(game, 23))
    assert len(labels) == players or name == "spider"


def test_a_long_column_of_spider_shrinks_to_fit():
    position = gemsim.new_game("spider", seed=1).to_dict()
    position["columns"][0]["up"] += position["stock"][:30]
    position["stock"] = position["stock"][30:]
    game = gemsim.from_dict(position)
    root = ElementTree.fromstring(picture(game, playable=True, series={}))
    assert float(root.get("height")) == TALLEST > max(y for _, _, y in places(root))


@pytest.mark.parametrize("kind", EXAMPLES)
def test_a_prototypes_board_fits_and_never_jumps_back(kind):
    game = gemsim.new_game(kind, players=gemsim.new_game(kind)._ruleset.spec.players[-1], seed=1)
    heights = [height for height, _ in layouts(game, 3)]
    assert [round(height) for height in heights] == sorted(map(round, heights))


def test_a_prototypes_rows_stay_put_as_each_hand_is_shown_in_turn():
    found = layouts(gemsim.new_game(Whist, seed=1), 1, r"hands, Player \d")
    (labels,) = {labels for _, labels in found[:8]}  # Later, the played cards need more room.
    assert len(labels) == 4


def test_a_prototype_with_many_rows_is_set_in_two_columns():
    class Estates(gemsim.Prototype):
        player_counts = 6

        def setup(self):
            self.hands, self.farms, self.barns, self.sales = (
                [Pile("abc") for _ in self.seats] for _ in range(4)
            )

        def moves(self, seat):
            return [("sell", price) for price in range(20)]

        def play(self, seat, move):
            self.finish()

    ((_, labels),) = layouts(gemsim.new_game(Estates), 1, r"\w+, Player \d")
    assert (len(labels), len({x for _, x, _ in labels})) == (24, 2)


def test_a_market_of_more_cards_than_players_keeps_clear_of_the_figurines():
    game = gemsim.new_game("gems", players=6, rules={"colours": 8})
    seen, ruleset = game.view(), game._ruleset

    class Larger:
        market = seen.deck[::9][:9]

        def __getattr__(self, name):
            return getattr(seen, name)

    canvas, scene = Canvas(), Scene(Larger(), ruleset, None, ["a player"] * 6)
    BOARD.draw(canvas, scene)
    root = ElementTree.fromstring(canvas.svg(WIDTH, TALLEST, ""))
    (shelf,) = (x for element, x, _ in places(root) if element.text == "Figurines")
    cards = [scene.anchors[f"card {card}"][0] for card in Larger.market]
    assert len(cards) == 9
    assert max(cards) + 42 < shelf < WIDTH - 8 * 40
