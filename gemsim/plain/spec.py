"""From a `Prototype` subclass to the spec that the rest of gemsim plays."""

import inspect
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gemsim.core import registry
from gemsim.core.options import Options
from gemsim.core.spec import GameSpec, checked_name, checked_player_counts
from gemsim.core.strategy import SearchPlan, Strategy
from gemsim.errors import GemsimError
from gemsim.plain.board import board_of
from gemsim.plain.encoding import canonical
from gemsim.plain.options import declarations, general_fields, options_model
from gemsim.plain.prototype import Prototype, built_in_of, name_of
from gemsim.plain.ruleset import PlainRuleset
from gemsim.plain.sheets import Rows, Sheet, declared_rows
from gemsim.plain.source import Source
from gemsim.plain.trials import trial_of
from gemsim.support.checks import whole

MAX_MOVE_LIMIT = 200_000
PLAY_OUTS, HORIZON = 100, 200

# Each class's spec, with the mark of the code, the options and the sheets that it was made from.
_specs: weakref.WeakKeyDictionary[type, tuple[str, "PlainSpec"]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class PlainSpec(GameSpec):
    """A prototype.

    Attributes:
        definitions: The classes and functions of its code, which a position may name.
        counts_turns: Whether a round is as many turns as players, since the rules count none.
        seconds_per_step: The rough cost of a move, and `seconds_per_copy` that of a state's copy.
    """

    kind: type[Prototype]
    definitions: Mapping[str, Any]
    counts_turns: bool
    seconds_per_step: float = 0
    seconds_per_copy: float = 0

    def under(self, options: Options) -> PlainRuleset:
        """The game with these options."""
        return PlainRuleset(self, options)


def spec_of_class(kind: type[Prototype]) -> PlainSpec:
    """The spec of a class as it stands now. It is made again only after an edit."""
    _check_members(kind)
    source, (declared, overrides) = Source(kind), declarations(kind)
    sheets = {n: declared_rows(given) for n, given in declared.items() if isinstance(given, Sheet)}
    mark = repr((source.version, sheets, overrides, declared.keys() - sheets.keys() and declared))
    if kind not in _specs or _specs[kind][0] != mark:
        _specs[kind] = mark, _tried(_built(kind, source, sheets))
    return _specs[kind][1]


def _check_members(kind: type[Prototype]) -> None:
    name = kind.__name__
    if kind is Prototype:
        raise GemsimError("Prototype is no game. Write one as a subclass of it.")
    if not hasattr(kind, "player_counts"):
        raise GemsimError(f"{name} needs player_counts, such as player_counts = range(2, 5).")
    if kind.__init__ is not object.__init__:
        raise GemsimError(f"{name} has an __init__, which gemsim never calls. Name it setup.")
    for member in ("players", "seats", "round", "scores", "rng", "to_move"):
        if any(member in vars(base) for base in kind.__mro__ if base not in Prototype.__mro__):
            hint = " The counts allowed are player_counts." if member == "players" else ""
            raise GemsimError(f"{name} sets {member}, which is gemsim's to keep.{hint}")


def _built(kind: type[Prototype], source: Source, sheets: Mapping[str, Rows]) -> PlainSpec:
    name, built_in = checked_name(name_of(kind)), built_in_of(kind)
    if name in registry.BUILT_IN:
        raise GemsimError(f"{name} is one of gemsim's own games. Choose another name.")
    general = general_fields(kind, source.names())
    options, overrides = options_model(kind, sheets, general), declarations(kind, general)[1]
    presets = built_in.presets if built_in else {"default": {}}
    ancestors = [base for base in kind.__mro__ if hasattr(base, "player_counts")]
    is_game = [base for base in ancestors if getattr(base, "moves", None) is not Prototype.moves]
    return PlainSpec(
        name=name,
        family=built_in.family if built_in else name_of([kind, *is_game][-1]),
        summary=" ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split()),
        version=source.version,
        players=checked_player_counts("player_counts", kind.player_counts),
        options=options,
        presets={preset: {**overrides, **values} for preset, values in presets.items()},
        turn_kind=built_in.turn_kind if built_in else None,
        board=board_of(kind),
        move_limit=whole("move_limit", kind.move_limit, 1, MAX_MOVE_LIMIT),
        kind=kind,
        definitions=source.definitions,
        counts_turns=not source.counts_rounds,
    )


def _tried(spec: PlainSpec) -> PlainSpec:
    """The game with its usual length and cost, from a few random games."""
    ruleset = spec.under(spec.options.resolve(spec.presets["default"], None))
    trial = trial_of(ruleset)
    # Guesses from counts. Timing them would make the size of a study vary.
    step, copy = 4e-6 + 7e-7 * trial.choices, 4e-6 + 8e-9 * len(canonical(trial.state))
    horizon = min(trial.length, HORIZON)
    plan = SearchPlan(iterations=PLAY_OUTS, horizon_moves=HORIZON, typical_moves=horizon // 2 + 1)
    look_ahead = 4 * copy + (step + copy) * trial.choices
    return replace(
        spec,
        typical_moves=trial.length,
        strategy=Strategy(search=plan, seconds_per_move=look_ahead),
        seconds_per_step=step,
        seconds_per_copy=copy,
    )
