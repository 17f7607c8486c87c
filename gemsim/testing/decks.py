"""Finding decks that a designer's `hidden` lets run together."""

from collections import defaultdict

import numpy as np

from gemsim.engine.ruleset import Ruleset
from gemsim.errors import MAX_SEED, GemsimError
from gemsim.play.game import deal

DEALS, MOVES = 30, 12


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
