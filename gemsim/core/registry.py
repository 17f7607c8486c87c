"""The games that gemsim knows by name."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from gemsim.core import seat_rules
from gemsim.core.options import Options, house_defaults
from gemsim.core.rule_files import is_rules_file, read_rules
from gemsim.core.ruleset import Ruleset
from gemsim.core.spec import GameSpec
from gemsim.errors import GemsimError
from gemsim.support.checks import one_of

BUILT_IN = ("gems", "spider", "pavilion")
_PROTOTYPES = tuple(name.capitalize() for name in BUILT_IN)  # Known before they are imported.

_registered: dict[str, GameSpec] = {}
_on_use: dict[str, Callable[[], None]] = {}
_classes: dict[str, Any] = {}

GameLike = str | type  # A user's `game`: a name, or a subclass of `Prototype`.


def register(spec: GameSpec, on_use: Callable[[], None] = lambda: None) -> None:
    """Make a game from outside the package known by its name."""
    forget(spec.name)
    _registered[spec.name], _on_use[spec.name] = spec, on_use


def announce(name: object, kind: type) -> None:
    """Make a prototype known by its name. It is checked when it is first used."""
    if isinstance(name, str) and name not in BUILT_IN:
        forget(name)
        _classes[name] = kind


def forget(name: str) -> None:
    """Undo `register` or `announce`, if it was called."""
    _classes.pop(name, None)
    _registered.pop(name, None)


def names() -> list[str]:
    """Every known game."""
    return [*BUILT_IN, *_registered, *(name for name in _classes if name not in _PROTOTYPES)]


def spec_of(game: object, *, quietly: bool = False) -> GameSpec:
    """A game by its name or class. Unless `quietly`, it may warn that it has been edited since."""
    if isinstance(game, str) and game in _PROTOTYPES and game not in _registered | _classes:
        game = getattr(import_module("gemsim.games"), game)
    kind: Any = _classes.get(game) if isinstance(game, str) else game
    if hasattr(kind, "__gemsim_spec__"):
        spec: GameSpec = kind.__gemsim_spec__()
        announce(spec.name, kind if isinstance(kind, type) else type(kind))
        return spec
    if isinstance(game, type):
        raise GemsimError(f"{game.__name__} is no game. Derive it from gemsim.Prototype.")
    try:
        name = one_of("game", game, names())
    except GemsimError as error:
        raise GemsimError(f"{error} If it is your own, import or define it first.") from None
    if name not in _registered:
        return import_module(f"gemsim.games.{name}").SPEC  # type: ignore[no-any-return]
    if not quietly:
        _on_use[name]()
    return _registered[name]


def ruleset_of(game: object, preset: object = "default", rules: object = None) -> Ruleset:
    """The game of that name, under a preset and changes to it."""
    return ruleset_under(spec_of(game), preset, rules)


def ruleset_under(spec: GameSpec, preset: object, rules: object) -> Ruleset:
    """A game under a preset and a user's changes to it, which may be in a file."""
    if is_rules_file(rules):
        preset, rules = read_rules(spec, preset, rules)
    values = spec.presets[one_of(f"{spec.name} preset", preset, spec.presets)]
    return spec.under(spec.options.resolve(values, rules))


def with_house_rules(family: str, rules: Mapping[str, Any]) -> dict[str, Any]:
    """Stored rules, and the house rules that were off. Two of these can be compared key by key."""
    off = house_defaults(spec_of(family).options) if family in BUILT_IN else seat_rules.DEFAULTS
    return {**rules, **{name: value for name, value in off.items() if name not in rules}}


def options_of(name: str) -> type[Options]:
    """The class of a game's options. If the game is not at hand, it is one that declares none."""
    try:
        return spec_of(name, quietly=True).options
    except GemsimError:
        return Options


def is_known(name: str) -> bool:
    """Whether `spec_of` can find a game by that name."""
    return name in (*names(), *_PROTOTYPES)
