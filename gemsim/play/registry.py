"""The games that gemsim knows by name."""

from importlib import import_module

from gemsim.engine.ruleset import Ruleset
from gemsim.engine.spec import GameSpec
from gemsim.errors import one_of

BUILT_IN = ("gems", "spider", "pavilion")

_registered: dict[str, GameSpec] = {}


def register(spec: GameSpec) -> None:
    """Make a game from outside the package known by its name."""
    _registered[spec.name] = spec


def names() -> list[str]:
    """Every known game."""
    return [*BUILT_IN, *_registered]


def spec_of(game: object) -> GameSpec:
    """The game of that name."""
    name = one_of("game", game, names())
    return _registered.get(name) or import_module(f"gemsim.games.{name}").SPEC


def ruleset_of(game: object, preset: object = "default", rules: object = None) -> Ruleset:
    """The game of that name, under a preset and changes to it."""
    return Ruleset.of(spec_of(game), preset, rules)
