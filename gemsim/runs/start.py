"""The position from which all the games of a run start, where they are not dealt."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gemsim.core.events import Event
from gemsim.core.options import RulesLike, all_values, changed
from gemsim.core.registry import GameLike, spec_of
from gemsim.core.rule_files import is_rules_file, read_rules
from gemsim.core.ruleset import Ruleset, State
from gemsim.errors import GemsimError
from gemsim.play.game import Game, deal, from_dict
from gemsim.play.positions import state_at
from gemsim.play.saved import load_game
from gemsim.support.checks import one_of
from gemsim.support.files import PathLike, as_path, read_json
from gemsim.support.text import counted, listed, shown

StartLike = Game | Mapping[str, Any] | PathLike  # A user's `start`.

SOURCE = "start"  # Of the points that the position already has.


@dataclass(frozen=True)
class Start:
    """A position without its luck to come, as `run.json` records it.

    Only `runs.futures` sets the other attributes, and its games are never stored.

    Attributes:
        viewer: Whose view is kept when the rest is dealt afresh. By default, the mover's.
        openings: Moves that the games take in turn, as the first move of the seat `opener`.
    """

    position: dict[str, Any]
    viewer: int | None = None
    opener: int = 0
    openings: tuple[str, ...] = ()

    @classmethod
    def of(cls, start: object) -> "Start":
        """Check a user's `start`."""
        game = _game_at(start)
        if game.is_over:
            raise GemsimError(
                "start is a game that is over, so nothing is left to play. Take some moves back "
                "with game.undo()."
            )
        position = game.to_dict()
        del position["chance"]
        if choice := position.get("simultaneous_move"):  # Those who have chosen choose again.
            position["ply"] -= len(choice["picks"])
            position |= {"simultaneous_move": None, "to_move": choice["to_move"]}
        return cls(position)

    @property
    def players(self) -> int:
        """The number of seats."""
        return len(self.position["scores"])

    def state(self, ruleset: Ruleset) -> State:
        """The position itself, under rules that may differ from its own in their points."""
        return state_at(ruleset, self.position, 0)

    def ruleset(self, game: GameLike | None, preset: str, rules: RulesLike) -> Ruleset:
        """The position's game and rules, which a user's arguments must not contradict."""
        name = self.position["game"]
        spec = spec_of(name if game is None else game)
        if spec.name != name:
            raise GemsimError(
                f"start is a position of {name}, not of {spec.name}. Set one up with new_game, "
                "for the game that you want to play."
            )
        own = spec.under(spec.options.resolve({}, self.position["rules"]))
        if is_rules_file(rules):
            preset, rules = read_rules(spec, preset, rules)
        values = spec.presets[one_of(f"{name} preset", preset, spec.presets)]
        asked = own.with_rules(values).with_rules(rules)
        if changes := list(changed(all_values(own.options), all_values(asked.options))):
            conflicts = listed([f"{option} is {a} there and {b} here" for option, a, b in changes])
            raise GemsimError(
                f"The rules come from start, and {conflicts}. Set up the position under the rules "
                "that you want, or edit its 'rules' along with its 'scores'."
            )
        return own

    def check_players(self, players: object) -> int:
        """The position's number of seats, which a user's `players` must not contradict."""
        if players is not None and players != self.players:
            raise GemsimError(
                f"start is a position of {counted(self.players, 'player')}, not of "
                f"{shown(players)}. Leave players out."
            )
        return self.players


def _game_at(start: object) -> Game:
    if isinstance(start, Game):
        return start
    if isinstance(start, str | os.PathLike):
        file = as_path("start", start)
        start = read_json(file)
        if "gemsim" in start:
            return load_game(file)
    if not isinstance(start, Mapping):
        raise GemsimError(
            "start must be a Game, a position as game.to_dict() gives it, or the path of a saved "
            f"game, not {shown(start)}."
        )
    return from_dict(start)


def start_in(settings: Mapping[str, Any]) -> Start | None:
    """The start of a stored run, if it has one."""
    return Start(settings["start"]) if "start" in settings else None


def dealt(ruleset: Ruleset, players: int, start: Start | None, seed: int) -> Game:
    """One deal of a run, before its first move."""
    if start is None:
        return deal(ruleset, players, seed)
    state = ruleset.redeal(start.state(ruleset), seed, start.viewer)
    scores = enumerate(ruleset.scores(state))
    return Game(ruleset, state, [Event(-1, 0, at, SOURCE, None, n) for at, n in scores if n])


def differing_keys(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    """Where two positions differ, apart from their rules. A prototype's state is looked into."""
    keys = []
    for key in {**first, **second}:
        a, b = first.get(key), second.get(key)
        if key == "state" and isinstance(a, dict) and isinstance(b, dict):
            keys += [name for name in a | b if a.get(name) != b.get(name)]
        elif key != "rules" and a != b:
            keys.append(key)
    return keys
