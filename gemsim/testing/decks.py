"""Finding what a designer's `hidden` shows, hides or mixes by mistake."""

from collections import defaultdict

import numpy as np

from gemsim.engine.ruleset import Ruleset
from gemsim.errors import MAX_SEED, GemsimError, warn
from gemsim.play.game import deal

DEALS, MOVES = 30, 12
SMALLEST_DECK = 10


def doubt_hiding(ruleset: Ruleset, players: int) -> None:
    """Warn of a set-up that is more often a slip than a rule."""
    name, (first, second) = ruleset.spec.name, (deal(ruleset, players, seed) for seed in (0, 1))
    by_seat = [ruleset.hidden_places(first._state, seat) for seat in range(players)]
    one, other = first.to_dict(), second.to_dict()
    for field in ruleset.spec.notation.fields:
        cards = np.array(one[field])
        masks = [hidden.get(field, np.zeros(cards.shape, bool)) for hidden in by_seat]
        is_deck = cards.ndim == 1 and len(cards) >= SMALLEST_DECK and one[field] != other[field]
        if is_deck and not np.any(masks):
            warn(
                f"In {name}, bots can read the order of {field}, which setup shuffles. If it lies "
                f"face down, call hide(unseen, s.{field}) in a hidden function."
            )
        if cards.ndim == 2 and 1 < players <= len(cards):
            hides_row = np.array(masks)[:, :players].any(axis=2)
            if np.array_equal(hides_row, np.eye(players)):
                warn(
                    f"In {name}, each player sees every row of {field} but their own. If that is "
                    "the wrong way round, mend the hidden function."
                )


def check_decks(ruleset: Ruleset, players: int, rng: np.random.Generator) -> None:
    """Raise if a guess fills a field with cards of a kind that true games never hide there."""
    true, guessed = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for _ in range(DEALS):
        game = deal(ruleset, players, int(rng.integers(MAX_SEED)))
        while not game.is_over and game.ply < MOVES:
            first, second = game.to_dict(), game.view().sample(rng).to_dict()
            for name in ruleset.spec.notation.fields:
                cards, guess = np.ravel(first[name]), np.ravel(second[name])
                true[name].update(cards[cards != guess].tolist())
                guessed[name].update(guess[cards != guess].tolist())
            moves = game.legal_moves()
            game.play(moves[rng.integers(len(moves))])
    for name, cards_there in true.items():
        others = [other for other in true if other != name and true[other] & guessed[name]]
        strangers = [other for other in others if not true[other] & cards_there]
        if strangers and not any(true[other] & cards_there for other in others):
            raise GemsimError(
                f"{ruleset.spec.name} fails its check: bots guess that cards of {strangers[0]} lie "
                f"in {name}, where they never do. If these are separate decks, number them, as in "
                f"hide(unseen, s.{name}, deck=1)."
            )
