"""The rules of gems. A card is the string "top/bottom"."""

from copy import deepcopy

COLOURS = ["red", "orange", "yellow", "green", "blue", "purple", "white", "black"]

DEFAULTS = {
    "colours": 6,
    "copies": 2,
    "cards": None,
    "card_points": 1,
    "figurine_points": 5,
    "next_starter": "last",
}
PRESETS = {"default": {}}


def full_deck(rules):
    if rules["cards"] is not None:
        return list(rules["cards"])
    colours = COLOURS[: rules["colours"]]
    return [
        f"{top}/{bottom}" for top in colours for bottom in colours for _ in range(rules["copies"])
    ]


def matched_colours(cards):
    """The colours in which three cards match, the top line's first."""
    lines = zip(*(card.split("/") for card in cards), strict=True)
    return [a for a, b, c in lines if a == b == c]


def matches(row):
    """The index at which each match in a row begins."""
    return [first for first in range(len(row) - 2) if matched_colours(row[first : first + 3])]


class Model:
    def __init__(self, rules):
        self.rules = DEFAULTS | rules
        self.events = []

    @classmethod
    def new(cls, players, rules, shuffle):
        game = cls(rules)
        game.deck = full_deck(game.rules)
        shuffle(game.deck)
        game.scores = [0] * players
        game.players = []
        for seat in range(players):
            row = [game.deck.pop(0)]
            game.players.append({"row": row, "pile_at": 0, "pile_size": 1, "figurines": []})
            game.score(seat, "start", None, game.rules["card_points"])
        game.round = 0
        game.start_round(0)
        return game

    def position(self):
        return deepcopy(
            {
                "game": "gems",
                "to_move": self.to_move,
                "scores": self.scores,
                "starter": self.starter,
                "deck": self.deck,
                "market": self.market,
                "players": self.players,
            }
        )

    @property
    def outcome(self):
        return "finished" if self.to_move is None else None

    def legal_moves(self):
        if self.to_move is None:
            return []
        collects = [
            f"collect {first + 1}-{first + 3} top {top + 1}"
            for first in matches(self.players[self.to_move]["row"])
            for top in range(first, first + 3)
        ]
        if collects:
            return collects
        cards = dict.fromkeys(self.market)
        return [f"take {card} {side}" for card in cards for side in ("left", "right")]

    def play(self, text):
        kind, rest = text.split(" ", 1)
        if kind == "take":
            card, side = rest.rsplit(" ", 1)  # A colour's name may hold spaces.
            self.take(card, side)
        else:
            places, _, top = rest.split()
            self.collect(int(places.split("-")[0]) - 1, int(top) - 1)
        if not matches(self.players[self.to_move]["row"]):
            self.end_turn()

    def take(self, card, side):
        player = self.players[self.to_move]
        self.market.remove(card)
        if side == "left":
            player["row"].insert(0, card)
            player["pile_at"] += 1
        else:
            player["row"].append(card)

    def collect(self, first, top):
        player = self.players[self.to_move]
        row = player["row"]
        cards, top_card = row[first : first + 3], row[top]
        if first <= player["pile_at"] < first + 3:
            gained = 2
            row[first : first + 3] = [top_card]
            player["pile_at"] = first
        else:
            gained = 3
            row[player["pile_at"]] = top_card
            del row[first : first + 3]
            if first < player["pile_at"]:
                player["pile_at"] -= 3
        player["pile_size"] += gained
        self.score(self.to_move, "cards", None, gained * self.rules["card_points"])
        for colour in matched_colours(cards):
            if not any(colour in other["figurines"] for other in self.players):
                player["figurines"].append(colour)
                self.score(self.to_move, "figurine", colour, self.figurine_points(colour))

    def figurine_points(self, colour):
        points = self.rules["figurine_points"]
        if isinstance(points, dict):
            return points.get(colour, DEFAULTS["figurine_points"])
        return points

    def end_turn(self):
        if self.market:
            self.to_move = (self.to_move + 1) % len(self.players)
        elif self.deck:
            starters = {
                "last": self.to_move,
                "same": self.starter,
                "next": (self.starter + 1) % len(self.players),
            }
            self.start_round(starters[self.rules["next_starter"]])
        else:
            self.to_move = None

    def start_round(self, starter):
        self.round += 1
        self.starter = self.to_move = starter
        count = len(self.players)
        self.market, self.deck = self.deck[:count], self.deck[count:]

    def score(self, seat, source, detail, points):
        self.scores[seat] += points
        if points or source == "figurine":
            self.events.append((seat, source, detail, points))
