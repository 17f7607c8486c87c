"""The table's advice on a move: a bot's hint, or each move's win chance."""

from collections.abc import Callable
from functools import partial

import ipywidgets as ui

from gemsim.bots.heuristic import Heuristic
from gemsim.play.base import ruleset_in, state_in
from gemsim.play.game import Game
from gemsim.widgets import side_panels
from gemsim.widgets.controller import Controller, note
from gemsim.widgets.page_link import Task
from gemsim.widgets.seats import SeatedGame


class Adviser:
    """Puts advice into `words`, and calls `mark` with the move that it favours."""

    def __init__(self, controller: Controller, mark: Callable[[str], None]) -> None:
        self._controller, self._mark = controller, mark
        self.words = ui.HTML()
        self._asked: Game | None = None  # The position whose chances are awaited.
        self._begun: Game | None = None

    def clear(self) -> None:
        """Drop the advice, and any that is still to come."""
        self.words.value, self._asked = "", None

    def _may_advise(self, seated: SeatedGame) -> bool:
        """A bot that is to move may see something which the person at the table does not."""
        seen = partial(ruleset_in(seated.game).in_words, state_in(seated.game))
        mover, viewer = seated.game.to_move or 0, seated.viewer
        is_revealed = self._controller.controls["reveal"].value
        if is_revealed or mover == viewer or seen(mover) == seen(viewer):
            return True
        self._controller.say("A hint would give away what the bot holds. Tick Show hidden first.")
        return False

    def hint(self, seated: SeatedGame) -> None:
        """Show the heuristic's move with its reasons."""
        if self._may_advise(seated):
            own = seated.bots[seated.game.to_move or 0]
            bot = own if isinstance(own, Heuristic) else Heuristic()
            move, self.words.value = side_panels.hint(seated.game, bot)
            self._mark(move)

    def ask_chances(self, seated: SeatedGame) -> None:
        """Make the ranking of the moves the `next_task`."""
        if self._may_advise(seated):
            self._asked, self.words.value = seated.game.copy(), note("Playing out each move…")

    def next_task(self) -> Task | None:
        """The work for the table's thread, if there is any."""
        if self._asked is None or self._asked is self._begun:
            return None
        self._begun = self._asked
        return partial(self._rank, self._asked)

    def _rank(self, game: Game) -> None:
        ranking = None
        with self._controller.reporting(self._controller.main_line):
            ranking = game.rank_moves()
        with self._controller.lock:
            if game is self._asked:
                self.words.value = "" if ranking is None else side_panels.chances(ranking)
                if ranking is not None:
                    self._mark(ranking.table.move[0])
