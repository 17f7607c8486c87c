"""`widgets.play`: one game, with any mix of people and bots."""

import threading
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as ui

from gemsim.bots.heuristic import Heuristic
from gemsim.bots.lineup import DEFAULT_BOT
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in
from gemsim.play.game import Game, deal
from gemsim.play.pictures import seat_names
from gemsim.play.view import BotLike
from gemsim.support.checks import MAX_SEED, number, several, whole
from gemsim.support.text import counted, shown
from gemsim.widgets import side_panels
from gemsim.widgets.advice import Adviser
from gemsim.widgets.controller import ONCE
from gemsim.widgets.deal_form import DealForm
from gemsim.widgets.game_viewer import GameViewer, viewer_of
from gemsim.widgets.page_link import Task
from gemsim.widgets.panel import Panel, columns, folded, sized
from gemsim.widgets.seats import HUMAN, Roster, SeatedGame
from gemsim.widgets.table_board import TableBoard
from gemsim.widgets.table_files import FileForm

SLOWEST = 3  # Seconds between two moves of bots.


class Play(Panel):
    """A game at a table.

    Attributes:
        viewer: The widget that "Review" last opened, or None.
    """

    def __init__(
        self,
        game: Game,
        seats: Sequence[BotLike],
        seed: int,
        pace: float,
        *,
        is_dealt: bool = False,
    ) -> None:
        super().__init__()
        add, button = self._controller.add, self._controller.button
        self._earlier: list[SeatedGame] = []  # Games that another one replaced, the latest last.
        self._secrecy: side_panels.Secrecy = {}
        self._is_held = False  # The table has paused the bots, until a person is to move.
        self._has_failed = False  # The bot that is to move has raised an error.
        self._adviser = Adviser(self._controller, self._mark)
        self.viewer: GameViewer | None = None
        self._redrawn = threading.Event()
        self._board, self._score_and_moves = TableBoard(), ui.HTML()
        self._surface = self._board.surface
        self._surface.on_msg(
            self._controller.callback(lambda _widget, click, _buffers: self._clicked(click))
        )
        roster = Roster(ruleset_in(game))
        seated = SeatedGame(game, roster, [*map(roster.seat, seats)], seed, is_dealt=is_dealt)
        self._form = DealForm(self._controller, roster, seated, self._replace, self._reseat)

        loaded = partial(self._replace, hold=True)
        files = FileForm(
            self._controller, game.name, lambda: self._seated, self._form.names, loaded
        )
        moves = add("moves", ui.Dropdown(**sized("auto", flex="1 1 225px", min_width="0")))
        chances = button("chances", "Chances", "percent", self._ask_chances)
        chooser = ui.HBox([moves, button("play", "Play", "", self._play_listed), chances])
        side = [
            chooser.add_class("gemsim-moves"),
            self._controller.main_line,
            self._adviser.words,
            self._score_and_moves,
        ]
        self.children = self._playing = [
            self._toolbar(pace),
            columns(([self._surface], "6 1 480px"), (side, "1 1 220px")),
            folded({"Players and new game": self._form.box, "Save and load": files.box}),
        ]
        button("return", "Back to the table", "arrow-left", self._leave_review)
        self._begin(seated)

    @property
    def game(self) -> Game:
        """The game as it stands."""
        return self._seated.game

    def _toolbar(self, pace: float) -> Any:
        add, button = self._controller.add, self._controller.button
        autoplay = ui.ToggleButton(
            layout=ui.Layout(width="104px"), tooltip="Let the bots move by themselves"
        ).add_class(ONCE)
        slider = ui.FloatSlider(
            pace,
            min=0,
            max=SLOWEST,
            step=0.1,
            description="Pace (s)",
            readout_format=".1f",
            **sized("200px"),
        )
        reveal = ui.Checkbox(description="Show hidden", indent=False, **sized("auto"))
        return ui.HBox(
            [
                button("undo", "Undo", "undo", self._undo, repeats=True),
                button("redo", "Redo", "repeat", self._redo, repeats=True),
                button("step", "Bot step", "step-forward", self._step, tooltip="One move by a bot"),
                add("autoplay", autoplay, self._toggle_autoplay),
                button("hint", "Hint", "lightbulb-o", lambda: self._adviser.hint(self._seated)),
                button("review", "Review", "line-chart", self._review, button_style="primary"),
                add("pace", slider),
                add("reveal", reveal, self._toggle_reveal),
                button("previous", "Previous game", "history", self._go_back),
            ]
        )

    def _begin(self, seated: SeatedGame, *, hold: bool = False) -> None:
        self._seated = seated
        self._board.lay_out_afresh()
        self._form.show(seated)
        self._set_autoplay(on=None in seated.bots and any(seated.bots))
        self._moved(hold=hold)

    def _replace(self, seated: SeatedGame, *, hold: bool = False) -> None:
        self._earlier.append(self._seated)
        self._begin(seated, hold=hold)

    def _go_back(self) -> None:
        """Go round the games of this table, so that none is lost."""
        self._earlier.insert(0, self._seated)
        self._begin(self._earlier.pop(), hold=True)

    def _set_autoplay(self, *, on: bool) -> None:
        self._is_held = False
        with self._controller.silently():
            self.controls["autoplay"].value = on

    def _toggle_autoplay(self) -> None:
        self._is_held = False
        if self.controls["autoplay"].value and (self._has_failed or not any(self._seated.bots)):
            self._reseat()  # Without other seats, there would be nothing to play.
            if not any(self._seated.bots):
                self._controller.say(
                    "No bot is seated. Give one a seat under Players and new game."
                )
        self._redraw()

    def _toggle_reveal(self) -> None:
        self._board.lay_out_afresh()
        self._redraw()

    def _take_chosen_seats(self) -> None:
        self._seated.seat(self._form.names(len(self.game.scores)))
        self._form.compare()

    def _reseat(self) -> None:
        self._take_chosen_seats()
        self._set_autoplay(on=any(self._seated.bots))
        self._moved()

    def _clicked(self, click: Mapping[str, Any]) -> None:
        if click["stamp"] != self._surface.stamp or not self._seated.waits_for_person:
            return  # The click was meant for a position that has passed.
        if click["move"] is not None:
            self._play(click["move"])
        else:
            self._board.pick(click["pick"])
            self._redraw()

    def _play_listed(self) -> None:
        if self._seated.waits_for_person:
            self._play(self.controls["moves"].value)

    def _play(self, move: Any) -> None:
        self._seated.play(move)
        self._moved()

    def _step(self) -> None:
        if self.game.is_over:
            return
        if self._has_failed:
            self._take_chosen_seats()
        self._draw(is_thinking=True)  # A bot's first answer can take a minute.
        try:
            self._play(self._seated.bot_move(self.game.copy(), Heuristic()))
        except Exception:
            self._has_failed = self._seated.waits_for_bot
            self._redraw()
            raise

    def _undo(self) -> None:
        if self.game.history:
            self._seated.undo()
            self._moved(hold=True)

    def _redo(self) -> None:
        if self._seated.undone:
            self._seated.redo()
            self._moved(hold=bool(self._seated.undone))

    def _mark(self, move: str) -> None:
        if self._seated.waits_for_person:
            self.controls["moves"].value = move
            self._board.advise(self.game, move)
            self._redraw()

    def _ask_chances(self) -> None:
        self._adviser.ask_chances(self._seated)
        self._link.work(self._next_task)

    def _review(self) -> None:
        if self.viewer is None or self._reviewed != self._surface.stamp:
            self.viewer = viewer_of(self.game, seat_names(self._seated.movers))
            self._reviewed: int = self._surface.stamp
        if self.viewer.review is None:
            self.viewer.controls["review"].click()
        self.children = [ui.HBox([self.controls["return"]]), self.viewer]

    def _leave_review(self) -> None:
        self.children = self._playing

    def _moved(self, *, hold: bool = False) -> None:
        """Show another position. With `hold`, a bot that is to move waits until it is told to."""
        seated, controls = self._seated, self.controls
        self._has_failed = False
        self._board.clear_marks()
        self._adviser.clear()
        if hold and seated.waits_for_bot and controls["autoplay"].value:
            self._set_autoplay(on=False)
            self._is_held = True
        elif self._is_held and seated.waits_for_person:
            self._set_autoplay(on=True)
        moves = side_panels.move_list(self.game, seated.viewer, self._secrecy)
        self._score_and_moves.value = side_panels.score_table(self.game) + moves
        with self._controller.silently():
            legal = [str(move) for move in self.game.legal_moves()]
            controls["moves"].options = legal if seated.waits_for_person else []
            controls["moves"].index = 0 if seated.waits_for_person else None
        controls["play"].disabled = not seated.waits_for_person
        controls["undo"].disabled = not self.game.history
        controls["previous"].disabled = not self._earlier
        controls["redo"].disabled = not seated.undone
        controls["hint"].disabled = controls["chances"].disabled = self.game.is_over
        can_review = self.game.is_over and bool(self.game.history)
        controls["review"].layout.display = None if can_review else "none"
        controls["hint"].layout.display = "none" if can_review else None
        with self._surface.hold_sync():
            self._surface.stamp += 1
            self._redraw()

    def _draw(self, *, is_thinking: bool) -> None:
        reveal, has_failed = self.controls["reveal"].value, self._has_failed
        self._board.draw(
            self._seated, reveal=reveal, is_thinking=is_thinking, has_failed=has_failed
        )

    def _redraw(self) -> None:
        autoplay = self.controls["autoplay"]
        autoplay.description, autoplay.icon = (
            ("Pause", "pause") if autoplay.value else ("Autoplay", "play")
        )
        self.controls["step"].disabled = self.game.is_over or self._is_bots_turn()
        self._draw(is_thinking=self._is_bots_turn())
        self._redrawn.set()
        if self._is_bots_turn():
            self._link.work(self._next_task)

    def _is_bots_turn(self) -> bool:
        return bool(self.controls["autoplay"].value) and self._seated.waits_for_bot

    def _next_task(self) -> Task | None:
        if task := self._adviser.next_task():
            return task
        if not self._is_bots_turn():
            return None
        self._redrawn.clear()
        return partial(self._move_bot, self._seated, self.game.copy(), self._surface.stamp)

    def _move_bot(self, seated: SeatedGame, game: Game, stamp: int) -> None:
        """Bots think outside the lock, so that every control answers meanwhile."""
        if self._redrawn.wait(max(0.005, self.controls["pace"].value)):
            return
        move, line = None, self._controller.main_line
        with self._controller.reporting(line):
            move = seated.bot_move(game, Heuristic())
        with self._controller.lock:
            if stamp != self._surface.stamp or not self._is_bots_turn():
                return
            with self._controller.reporting(line):
                if move is not None:
                    self._play(move)
            if stamp == self._surface.stamp:
                self._set_autoplay(on=False)
                self._is_held = self._has_failed = True
                self._redraw()

    def wait(self, timeout: float = 60) -> Game:
        """Wait until autoplay has no more moves to make, and any chances are worked out.

        Args:
            timeout: The most seconds to wait.

        Returns:
            The `Game` as it then stands.

        Examples:
            >>> import gemsim
            >>> table = gemsim.widgets.play("gems", seats=["greedy", "human"], pace=0)
            >>> table.wait().to_move
            1
        """
        self._link.wait(timeout)
        return self.game

    def _snapshot(self) -> dict[str, str]:
        return {"image/svg+xml": self._surface.svg}


def play(
    game: GameLike | Game,
    *,
    seats: Sequence[BotLike] | None = None,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    pace: float = 0.6,
) -> Play:
    """Show a board to play on, by clicking it or from the list of moves.

    Args:
        game: A game's name, a subclass of `Prototype`, or a `Game` to play on from. That `Game`
            itself is left as it is.
        seats: `"human"` or a bot for each seat. By default a person, and then `heuristic`.
        players: The number of seats. By default, as many as `seats` names, or else the fewest.
        seed: Decides the shuffles of a new game, and the bots' luck.
        preset: A named set of the game's options.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        pace: The seconds before each move of a bot, in autoplay.

    Returns:
        The widget. Its `game` is the `Game` as it stands.

    Examples:
        >>> import gemsim
        >>> table = gemsim.widgets.play("gems", seats=["human", "greedy", "greedy"])
        >>> table.game
        <Game of gems, round 1, Player 1 to move, scores 1, 1, 1>
    """
    seed, pace = whole("seed", seed, 0, MAX_SEED), number("pace", pace, 0, SLOWEST)
    names = several(seats)
    if seats is not None and not names:
        raise GemsimError(f"seats must be a list such as ['human', 'greedy'], not {shown(seats)}.")
    if isinstance(game, Game):
        if (players, preset, rules) != (None, "default", None):
            raise GemsimError("A Game brings its own players and rules. Give a name to deal anew.")
        start = game.copy()
    else:
        ruleset = ruleset_of(game, preset, rules)
        start = deal(
            ruleset,
            ruleset.check_players(len(names) if names and players is None else players),
            seed,
        )
    count = len(start.scores)
    if names and len(names) != count:
        raise GemsimError(f"This game has {counted(count, 'seat')}, and seats names {len(names)}.")
    names = names or [HUMAN, *[DEFAULT_BOT] * (count - 1)]
    return Play(start, names, seed, pace, is_dealt=not isinstance(game, Game))
