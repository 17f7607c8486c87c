"""The form with which the `play` widget seats its players and deals a new game."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as ui

from gemsim.bots.base import Bot
from gemsim.bots.lineup import DEFAULT_BOT
from gemsim.core.registry import ruleset_under
from gemsim.core.ruleset import Ruleset
from gemsim.play.base import ruleset_in
from gemsim.play.game import Game, deal
from gemsim.support.checks import MAX_SEED, whole
from gemsim.widgets.controller import Controller
from gemsim.widgets.forms import RulesForm
from gemsim.widgets.panel import columns
from gemsim.widgets.seats import HUMAN, Roster


class DealForm:
    """Its controls join those of `controller`. It calls `begin(game, seed)` and `reseat()`."""

    def __init__(
        self,
        controller: Controller,
        ruleset: Ruleset,
        seats: Sequence[Any],
        begin: Callable[[Game, int], None],
        reseat: Callable[[], None],
    ) -> None:
        self._controller, self._spec, self._roster = controller, ruleset.spec, Roster(ruleset)
        self._rules = RulesForm(ruleset.options)
        names = [self._roster.seat(seat) for seat in seats]
        names += [DEFAULT_BOT] * (self._spec.players[-1] - len(names))
        choices, line = [HUMAN, *self._roster.bots], ui.HTML()
        self._seats = [
            ui.Dropdown(options=choices, value=name, description=f"Player {at}")
            for at, name in enumerate(names, 1)
        ]
        self._players = ui.Dropdown(options=list(self._spec.players), description="Players")
        self._preset = ui.Dropdown(options=list(self._spec.presets), description="Preset")
        self._seed = ui.IntText(description="Seed")
        add = controller.add
        left = [
            add("players", self._players, self._show_seats),
            *(add(f"seat {at}", seat, reseat) for at, seat in enumerate(self._seats)),
            add("seed", self._seed),
            ui.HTML("<small>The same seed deals the same cards.</small>"),
        ]
        add("preset", self._preset, self._take_preset)
        if len(self._spec.presets) > 1:
            left.append(self._preset)
        new = controller.button(
            "new", "Deal a new game", "refresh", lambda: begin(*self._deal()), line
        )
        new.button_style = "primary"
        left += [new, line]
        self.box = columns((left, "0 1 310px"), ([self._rules.box], "1 1 300px"))

    def show(self, game: Game, seed: int) -> None:
        """Start from a game's own settings."""
        presets = (
            name
            for name, values in self._spec.presets.items()
            if self._spec.options.resolve(values, None).to_dict() == game.rules
        )
        with self._controller.silently():
            self._players.value, self._seed.value = len(game.scores), seed
            self._preset.value = next(presets, None)
        self._show_seats()
        self._show_rules(ruleset_in(game))

    def names(self, game: Game) -> list[str]:
        """Who sits in each seat of a game."""
        return [seat.value for seat in self._seats[: len(game.scores)]]

    def bots(self, game: Game) -> list[Bot | None]:
        """The same as bots, with None for a person."""
        return [self._roster.bots.get(name) for name in self.names(game)]

    def _show_rules(self, ruleset: Ruleset) -> None:
        self._rules.show(ruleset.options)
        self._controller.controls |= self._rules.controls

    def _take_preset(self) -> None:
        if self._preset.value:
            self._show_rules(ruleset_under(self._spec, self._preset.value, None))

    def _show_seats(self) -> None:
        for at, seat in enumerate(self._seats):
            seat.layout.display = None if at < self._players.value else "none"

    def _deal(self) -> tuple[Game, int]:
        ruleset = self._spec.under(self._rules.options())
        seed = whole("The seed", self._seed.value, 0, MAX_SEED)
        return deal(ruleset, ruleset.check_players(self._players.value), seed), seed
