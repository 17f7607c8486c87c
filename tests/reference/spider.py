"""The rules of Spider. A card is its rank and then its suit, such as "10C"."""

from copy import deepcopy

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = "DCHS"
SETS = 8
COLUMNS = 10

DEFAULTS = {
    "suits": 2,
    "dealt": 44,
    "empty_column": "king",
    "deal_onto_empty": True,
    "start_points": 0,
    "reveal_points": 20,
    "run_points": 50,
    "move_points": 0,
    "max_moves": 2000,
}
PRESETS = {
    "default": {},
    "classic": {
        "suits": 4,
        "dealt": 54,
        "empty_column": "any",
        "deal_onto_empty": False,
        "start_points": 500,
        "reveal_points": 0,
        "run_points": 100,
        "move_points": -1,
    },
}

RANK_VALUES = {name: value for value, name in enumerate(RANKS, 1)}
KING = RANK_VALUES["K"]


def rank(card):
    return RANK_VALUES[card[:-1]]


def suit(card):
    return card[-1]


def run_length(cards):
    """The length of the run that ends these face-up cards."""
    for length in range(1, len(cards)):
        card, beneath = cards[-length], cards[-length - 1]
        if suit(beneath) != suit(card) or rank(beneath) != rank(card) + 1:
            return length
    return len(cards)


class Model:
    def __init__(self, rules):
        self.rules = DEFAULTS | rules
        self.events = []

    @classmethod
    def new(cls, players, rules, shuffle):
        game = cls(rules)
        suits, dealt = game.rules["suits"], game.rules["dealt"]
        deck = [name + letter for letter in SUITS[:suits] for name in RANKS] * (SETS // suits)
        shuffle(deck)
        piles = [deck[column:dealt:COLUMNS] for column in range(COLUMNS)]
        game.columns = [{"down": pile[:-1], "up": pile[-1:]} for pile in piles]
        game.stock = deck[dealt:]
        game.scores = [0]
        game.runs = game.moves = 0
        game.round = 1
        game.score("start", None, game.rules["start_points"])
        game.outcome = game.forced_outcome()
        return game

    def position(self):
        return deepcopy(
            {
                "game": "spider",
                "to_move": self.to_move,
                "scores": self.scores,
                "runs": self.runs,
                "moves": self.moves,
                "columns": self.columns,
                "stock": self.stock,
            }
        )

    @property
    def to_move(self):
        return 0 if self.outcome is None else None

    def legal_moves(self):
        if self.outcome is not None:
            return []
        return [*self.card_moves(), "deal" if self.can_deal() else "resign"]

    def card_moves(self):
        for source, column in enumerate(self.columns, 1):
            for count in range(1, run_length(column["up"]) + 1):
                head = rank(column["up"][-count])
                for target, other in enumerate(self.columns, 1):
                    if target != source and self.accepts(other, head):
                        yield f"move {count} from {source} to {target}"

    def accepts(self, column, head):
        """Whether a run headed by this rank may go on the column."""
        if column["up"]:
            return rank(column["up"][-1]) == head + 1
        return head == KING or self.rules["empty_column"] == "any"

    def can_deal(self):
        if not self.stock:
            return False
        return self.rules["deal_onto_empty"] or all(column["up"] for column in self.columns)

    def play(self, text):
        if text == "resign":
            self.outcome = "resigned"
            return
        if text == "deal":
            self.round += 1
            for column in self.columns:
                column["up"].append(self.stock.pop(0))
        else:
            count, source, target = map(int, text.split()[1::2])
            cards = self.columns[source - 1]["up"]
            self.columns[target - 1]["up"] += cards[-count:]
            del cards[-count:]
        self.moves += 1
        self.score("move", None, self.rules["move_points"])
        for column in self.columns:
            self.tidy(column)
        self.outcome = self.forced_outcome()

    def tidy(self, column):
        up = column["up"]
        while run_length(up) == len(RANKS):
            self.score("run", suit(up[-1]), self.rules["run_points"])
            self.runs += 1
            del up[-len(RANKS) :]
        if column["down"] and not up:
            up.append(column["down"].pop())
            self.score("reveal", None, self.rules["reveal_points"])

    def forced_outcome(self):
        if not self.stock and not any(column["up"] or column["down"] for column in self.columns):
            return "won"
        if not self.can_deal() and not any(self.card_moves()):
            return "stuck"
        if self.moves >= self.rules["max_moves"]:
            return "move_limit"
        return None

    def score(self, source, detail, points):
        self.scores[0] += points
        if points:
            self.events.append((0, source, detail, points))
