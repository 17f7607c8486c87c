"""The rules of pavilion. A tile is its colour's name, and spaces count from 1."""

from copy import deepcopy

COLOURS = ["orange", "red", "blue", "yellow", "green", "purple"]
STARS = [*COLOURS, "centre"]
SPACES = range(1, 7)
FACTORIES = {2: 5, 3: 7, 4: 9}

DEFAULTS = {
    "wild_order": ["purple", "green", "orange", "yellow", "blue", "red"],
    "surround_reward": "points",
    "pillar": 1,
    "statue": 2,
    "window": 3,
    "star_bonus": {
        "orange": 17,
        "red": 14,
        "blue": 15,
        "yellow": 16,
        "green": 18,
        "purple": 20,
        "centre": 12,
    },
    "number_bonus": [4, 8, 12, 16, 0, 0],
    "start_score": 5,
    "score_floor": 1,
    "first_player_penalty": 1,
    "keep_tiles": 4,
    "discard_penalty": 1,
    "tiles_per_colour": 22,
    "tiles_per_factory": 4,
    "supply_size": 10,
}
PRESETS = {"default": {}, "published": {"surround_reward": "tiles"}}

# Each outer star, the two centre spaces at its pillar, and the star that shares its statue.
NEIGHBOURS = [
    ("orange", (6, 1), "red"),
    ("red", (1, 2), "blue"),
    ("blue", (2, 3), "yellow"),
    ("yellow", (3, 4), "green"),
    ("green", (4, 5), "purple"),
    ("purple", (5, 6), "orange"),
]
# Each feature's kind, its star and the spaces around it, in the order that they pay.
FEATURES = [
    feature
    for star, (a, b), other in NEIGHBOURS
    for feature in [
        ("pillar", star, [(star, 2), (star, 3), ("centre", a), ("centre", b)]),
        ("statue", star, [(star, 1), (star, 2), (other, 3), (other, 4)]),
        ("window", star, [(star, 5), (star, 6)]),
    ]
]


def run_length(ring, space):
    """The length of the unbroken run of tiles through a filled space of a star."""
    if all(ring):
        return len(ring)
    others = ring[space:] + ring[: space - 1]
    return 1 + others.index(None) + others[::-1].index(None)


def move_tiles(tiles, source, target):
    for tile in tiles:
        source.remove(tile)
        target.append(tile)


class Model:
    def __init__(self, rules, shuffle):
        self.rules = DEFAULTS | rules
        self.shuffle = shuffle
        self.events = []

    @classmethod
    def new(cls, players, rules, shuffle):
        game = cls(rules, shuffle)
        game.bag = [colour for colour in COLOURS for _ in range(game.rules["tiles_per_colour"])]
        shuffle(game.bag)
        game.factories = [[] for _ in range(FACTORIES[players])]
        game.middle, game.tower, game.supply = [], [], []
        game.players = [
            {"hand": [], "passed": False, "stars": {star: [None] * len(SPACES) for star in STARS}}
            for _ in range(players)
        ]
        start = game.rules["start_score"]
        game.scores = [start] * players
        if start:
            game.events += [(seat, "start", None, start) for seat in range(players)]
        if game.rules["surround_reward"] == "tiles":
            game.fill(game.supply, game.rules["supply_size"])
        game.round = game.starter = game.owed = 0
        game.start_round()
        return game

    def position(self):
        return deepcopy(
            {
                "game": "pavilion",
                "to_move": self.to_move,
                "scores": self.scores,
                "round": self.round,
                "phase": self.phase,
                "starter": self.starter,
                "token": self.token,
                "owed": self.owed,
                "factories": self.factories,
                "middle": self.middle,
                "bag": self.bag,
                "tower": self.tower,
                "supply": self.supply,
                "players": self.players,
            }
        )

    @property
    def outcome(self):
        return "finished" if self.to_move is None else None

    @property
    def wild(self):
        return self.rules["wild_order"][self.round - 1]

    @property
    def mover(self):
        return self.players[self.to_move]

    def legal_moves(self):
        if self.to_move is None:
            return []
        if self.phase == "draft":
            return list(self.takes())
        if self.phase == "place":
            return [*self.placements(), "pass"]
        if self.phase == "bonus":
            return [f"bonus {colour}" for colour in COLOURS if colour in self.supply]
        return [f"discard {colour}" for colour in COLOURS if colour in self.mover["hand"]]

    def takes(self):
        for name, tiles in [*enumerate(self.factories, 1), ("middle", self.middle)]:
            colours = [colour for colour in COLOURS if colour in tiles]
            for colour in colours:
                if colour != self.wild or len(colours) == 1:
                    yield f"take {colour} from {name}"

    def placements(self):
        hand, stars = self.mover["hand"], self.mover["stars"]
        for colour in COLOURS:
            held = hand.count(colour)
            if not held:
                continue
            spare_wilds = 0 if colour == self.wild else hand.count(self.wild)
            for star in [colour] if colour in stars["centre"] else [colour, "centre"]:
                for space in SPACES:
                    if stars[star][space - 1] is None:
                        for wilds in range(space):
                            if wilds <= spare_wilds and space - wilds <= held:
                                yield f"place {colour} on {star} {space} wilds {wilds}"

    def play(self, text):
        match text.split():
            case ["take", colour, "from", source]:
                self.take(colour, source)
            case ["place", colour, "on", star, space, "wilds", wilds]:
                self.place(colour, star, int(space), int(wilds))
            case ["bonus", colour]:
                self.pick_bonus(colour)
            case ["pass"]:
                self.mover["passed"] = True
                self.discard_or_end_turn()
            case ["discard", colour]:
                move_tiles([colour], self.mover["hand"], self.tower)
                self.score(self.to_move, "discard", colour, -self.rules["discard_penalty"])
                self.discard_or_end_turn()

    def take(self, colour, source):
        tiles = self.middle if source == "middle" else self.factories[int(source) - 1]
        taken = [] if colour == self.wild else [colour] * tiles.count(colour)
        if self.wild in tiles:
            taken.append(self.wild)
        move_tiles(taken, tiles, self.mover["hand"])
        if source != "middle":
            self.middle += tiles
            tiles.clear()
        elif self.token is None:
            self.token = self.to_move
            penalty = len(taken) * self.rules["first_player_penalty"]
            self.score(self.to_move, "first_player", None, -penalty)
        if self.middle or any(self.factories):
            self.to_move = (self.to_move + 1) % len(self.players)
        else:
            self.end_draft()

    def end_draft(self):
        if self.token is not None:
            self.starter = self.token
        self.phase = "place"
        self.to_move = self.starter

    def place(self, colour, star, space, wilds):
        hand, stars = self.mover["hand"], self.mover["stars"]
        hand.remove(colour)
        stars[star][space - 1] = colour
        move_tiles([colour] * (space - wilds - 1) + [self.wild] * wilds, hand, self.tower)
        self.score(self.to_move, "placement", star, run_length(stars[star], space))
        for kind, row, around in FEATURES:
            if (star, space) in around and all(stars[name][n - 1] for name, n in around):
                if self.rules["surround_reward"] == "points":
                    self.score(self.to_move, kind, row, self.rules[kind])
                else:
                    self.owed = min(self.owed + self.rules[kind], len(self.supply))
        if self.owed:
            self.phase = "bonus"
        else:
            self.end_turn()

    def pick_bonus(self, colour):
        move_tiles([colour], self.supply, self.mover["hand"])
        self.owed -= 1
        if not self.owed:
            self.fill(self.supply, self.rules["supply_size"])
            self.end_turn()

    def discard_or_end_turn(self):
        if len(self.mover["hand"]) > self.rules["keep_tiles"]:
            self.phase = "discard"
        else:
            self.end_turn()

    def end_turn(self):
        self.phase = "place"
        count = len(self.players)
        for step in range(1, count + 1):
            seat = (self.to_move + step) % count
            if not self.players[seat]["passed"]:
                self.to_move = seat
                return
        if self.round < len(self.rules["wild_order"]):
            self.start_round()
        else:
            self.end_game()

    def start_round(self):
        self.round += 1
        self.token = None
        for player in self.players:
            player["passed"] = False
        for factory in self.factories:
            self.fill(factory, self.rules["tiles_per_factory"])
        self.phase = "draft"
        self.to_move = self.starter
        if not any(self.factories):
            self.end_draft()

    def fill(self, tiles, size):
        """Draw until there are this many tiles, or the bag and the tower are both empty."""
        while len(tiles) < size and (self.bag or self.tower):
            if not self.bag:
                self.bag, self.tower = self.tower, []
                self.shuffle(self.bag)
            tiles.append(self.bag.pop(0))

    def end_game(self):
        self.to_move = None
        for seat, player in enumerate(self.players):
            stars = player["stars"]
            for star in STARS:
                if all(stars[star]):
                    self.score(seat, "star_bonus", star, self.star_bonus(star))
            for space, points in enumerate(self.rules["number_bonus"], 1):
                if all(stars[star][space - 1] for star in STARS):
                    self.score(seat, "number_bonus", str(space), points)
            self.score(seat, "leftover", None, -len(player["hand"]) * self.rules["discard_penalty"])

    def star_bonus(self, star):
        points = self.rules["star_bonus"]
        if isinstance(points, dict):
            return points.get(star, DEFAULTS["star_bonus"][star])
        return points

    def score(self, seat, source, detail, points):
        most_lost = max(0, self.scores[seat] - self.rules["score_floor"])
        points = max(points, -most_lost)
        self.scores[seat] += points
        if points or source == "star_bonus":
            self.events.append((seat, source, detail, points))
