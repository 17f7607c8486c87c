"""The form with which the `play` widget seats its players and deals a new game."""

from collections.abc import Callable

import ipywidgets as ui

from gemsim.bots.lineup import DEFAULT_BOT
from gemsim.core.labels import labels_of
from gemsim.core.registry import ruleset_under
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in
from gemsim.play.game import deal
from gemsim.support.checks import MAX_SEED, whole
from gemsim.support.text import listed
from gemsim.widgets.controller import Controller, note
from gemsim.widgets.forms.rules_form import Rules, RulesForm
from gemsim.widgets.panel import columns
from gemsim.widgets.seats import HUMAN, Roster, SeatedGame


class DealForm:
    """The settings of the next game, and a note on how they differ from those of this one.

    Its controls join those of `controller`. Its buttons call `begin(game)` and `reseat()`.
    """

    def __init__(
        self,
        controller: Controller,
        roster: Roster,
        seated: SeatedGame,
        begin: Callable[[SeatedGame], None],
        reseat: Callable[[], None],
    ) -> None:
        ruleset = ruleset_in(seated.game)
        self._controller, self._spec, self._roster = controller, ruleset.spec, roster
        self._seated = seated
        self._rules = RulesForm(Rules(ruleset.options), controller.callback(self.compare))
        self._seats = [
            ui.Dropdown(
                options=[HUMAN, *roster.bots], value=DEFAULT_BOT, description=f"Player {at + 1}"
            )
            for at in range(self._spec.players[-1])
        ]
        self._players = ui.Dropdown(options=list(self._spec.players), description="Players")
        self._preset = ui.Dropdown(options=list(self._spec.presets), description="Preset")
        self._seed = ui.IntText(seated.seed)
        self._about_seed, self._note, line = ui.HTML(), ui.HTML(), ui.HTML()
        add, button = controller.add, controller.button
        left = [
            add("players", self._players, self.compare),
            *(add(f"seat {at}", seat, self.compare) for at, seat in enumerate(self._seats)),
            add("seed", self._seed, self.compare),
            self._about_seed,
        ]
        add("preset", self._preset, self._take_preset)
        if len(self._spec.presets) > 1:
            left.append(self._preset)
        new = button("new", "Deal a new game", "refresh", lambda: begin(self._deal()), line)
        new.button_style = "primary"
        self._reseat = button("reseat", "Use these seats in this game", "users", reseat, line)
        rules = ui.Box([self._rules.box]).add_class("gemsim-long")
        settings = columns((left, "0 1 310px"), ([rules], "1 1 300px"))
        self.box = ui.VBox([settings, ui.HBox([new, self._reseat]), self._note, line])

    def show(self, seated: SeatedGame) -> None:
        """Start from a game's own settings."""
        self._seated, game = seated, seated.game
        presets = (
            name
            for name, values in self._spec.presets.items()
            if self._spec.options.resolve(values, None).to_dict() == game.rules
        )
        with self._controller.silently():
            self._players.value, self._preset.value = len(game.scores), next(presets, None)
            for seat, name in zip(self._seats, seated.names, strict=False):
                seat.value = name
            if seated.is_dealt:
                self._seed.value, self._seed.description = seated.seed, "Seed"
                self._about_seed.value = "<small>The same seed deals the same cards.</small>"
            else:
                self._seed.description = "Next seed"
                self._about_seed.value = "<small>The seed of this game is not known.</small>"
        self._show_rules(ruleset_in(game))

    def names(self, players: int) -> list[str]:
        """Who is chosen for the first so many seats."""
        return [seat.value for seat in self._seats[:players]]

    def compare(self) -> None:
        """Say which settings are not those of the game on the table."""
        seated, players = self._seated, len(self._seated.names)
        for at, seat in enumerate(self._seats):
            seat.layout.display = None if at < self._players.value else "none"
        self._rules.seat(self._players.value)
        self._controller.controls |= self._rules.controls
        self._reseat.disabled = self.names(players) == seated.names
        try:
            rules = self._rules.options().changes_from(ruleset_in(seated.game).options)
        except GemsimError as error:
            self._note.value = note(str(error), is_error=True)
            return
        labels = labels_of(self._spec.options)
        changed = [f"the rule “{labels[name].text}”" for name in rules]
        if self._players.value != players:
            changed.append("the number of players")
        if seated.is_dealt and self._seed.value != seated.seed:
            changed.append("the seed")
        said = []
        if changed:
            said.append(f"Changing {listed(changed)} needs a new deal. This game stays as it is.")
        if not self._reseat.disabled:
            said.append("These seats are for the next game, unless you use them in this one.")
        self._note.value = note(" ".join(said))

    def _show_rules(self, ruleset: Ruleset) -> None:
        self._rules.show(Rules(ruleset.options))
        self.compare()

    def _take_preset(self) -> None:
        if self._preset.value:
            self._show_rules(ruleset_under(self._spec, self._preset.value, None))

    def _deal(self) -> SeatedGame:
        self._rules.read_again()
        ruleset = self._spec.under(self._rules.options())
        seed = whole("The seed", self._seed.value, 0, MAX_SEED)
        players = ruleset.check_players(self._players.value)
        game = deal(ruleset, players, seed)
        return SeatedGame(game, self._roster, self.names(players), seed, is_dealt=True)
