"""Who sits at a widget's table, and the game that they play."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gemsim.bots.base import Bot
from gemsim.bots.lineup import as_bot, ask, bot_names, chooser_of, unique_names
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset
from gemsim.play.game import Game
from gemsim.play.saved import HUMAN as HUMAN
from gemsim.support.checks import one_of
from gemsim.support.text import listed


class Roster:
    """The bots that a widget offers: the game's own, and those that the user brought."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self.bots = {name: as_bot(name, ruleset) for name in bot_names(ruleset)}

    def add(self, given: Any) -> str:
        """A bot's name in the lists."""
        bot = as_bot(given, self._ruleset)
        name = next((name for name, known in self.bots.items() if known == bot), None)
        if name is None:
            name = unique_names([HUMAN, *self.bots, bot.name])[-1]
            self.bots[name] = bot
        return name

    def seat(self, given: Any) -> str:
        """Likewise, where a person may sit too."""
        if isinstance(given, str):
            return one_of("player", given, [HUMAN, *self.bots])
        return self.add(given)


class SeatedGame:
    """A game with a bot or a person in each seat, and the moves that were taken back.

    Attributes:
        names: Who sits in each seat, as `roster` names them.
        bots: The same as bots, with None for a person.
        seed: Decides the bots' luck.
        is_dealt: Whether the game is known to have been dealt from that seed.
    """

    def __init__(
        self, game: Game, roster: Roster, names: Sequence[str], seed: int, *, is_dealt: bool
    ) -> None:
        self.game, self.roster, self.seed, self.is_dealt = game, roster, seed, is_dealt
        self.undone: list[Move] = []
        self._movers: dict[int, tuple[int, str]] = {}  # By ply: the seat, and who had it then.
        self.seat(names)

    def seat(self, names: Sequence[str]) -> None:
        """Change who plays."""
        self.names = list(names)
        self.bots = [self.roster.bots.get(name) for name in names]
        self._choosers = [None if bot is None else chooser_of(bot) for bot in self.bots]

    @property
    def movers(self) -> list[str]:
        """Who has made each seat's moves so far, such as `human and greedy`."""
        made = [mover for ply, mover in self._movers.items() if ply < self.game.ply]
        return [
            listed([*dict.fromkeys(name for at, name in made if at == seat)] or [seated])
            for seat, seated in enumerate(self.names)
        ]

    @property
    def waits_for_person(self) -> bool:
        """Whether a person is to move."""
        return self.game.to_move is not None and self.bots[self.game.to_move] is None

    @property
    def waits_for_bot(self) -> bool:
        """Whether a bot is to move."""
        return not self.game.is_over and not self.waits_for_person

    @property
    def viewer(self) -> int:
        """Whose cards may show: the mover's if that is a person or nobody is, else a person's."""
        if self.waits_for_person or None not in self.bots:
            return self.game.to_move or 0
        return self.bots.index(None)

    def bot_move(self, game: Game, stand_in: Bot) -> Move:
        """The move of the bot that is to move in `game`, a copy of this one, or of a stand-in."""
        seat = game.to_move or 0
        bot, chooser = self.bots[seat] or stand_in, self._choosers[seat] or chooser_of(stand_in)
        rng = np.random.default_rng([self.seed, game.ply])
        return ask(bot.name, chooser, rng, game, seed=int(rng.integers(2**53)))

    def play(self, move: Move | str) -> None:
        """Make a move. What was taken back stays on offer only if this is its first move."""
        ply, seat = self.game.ply, self.game.to_move or 0
        self.game.play(move)
        self._movers[ply] = seat, self.names[seat]
        self.undone = self.undone[:-1] if self.undone[-1:] == self.game.history[-1:] else []

    def undo(self) -> None:
        """Take back moves until a person is to move, or just one if only bots play."""
        self.undone.append(self.game.undo())
        while None in self.bots and self.waits_for_bot and self.game.history:
            self.undone.append(self.game.undo())

    def redo(self) -> None:
        """The reverse of `undo`."""
        self.game.play(self.undone.pop())
        while None in self.bots and self.waits_for_bot and self.undone:
            self.game.play(self.undone.pop())
