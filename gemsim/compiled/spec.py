"""What a compiled game provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gemsim.compiled.bot_settings import Appraisal, BotSettings
from gemsim.compiled.default_board import DEFAULT_BOARD, Wordings
from gemsim.compiled.pool import Pool
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.source_map import SourceMap
from gemsim.compiled.state import BaseRules, BaseState, Log, MoveList
from gemsim.core.board import Board
from gemsim.core.options import Options
from gemsim.core.spec import GameSpec
from gemsim.support.entries import Entry

Labels = Callable[[Any], Sequence[str]]


def no_labels(_options: Any) -> Sequence[str]:
    """None, whatever the options."""
    return ()


@dataclass(frozen=True)
class Column:
    """One of a game's own columns in the move log, filled through `log.notes`.

    A column with `labels` (a function of the options) holds names, and is null unless a move sets
    it. Any other holds numbers, and is 0 unless a move sets it.
    """

    name: str
    labels: Labels | None = None


@dataclass(frozen=True)
class Notation:
    """How a game's moves and positions read.

    Attributes:
        describe: `(code, options)` to a move's text and its named fields.
        move_fields: The names of all those fields.
        forms: For each kind of move, an example and a pattern that lower-case text of that kind
            matches. They tell unreadable text from an illegal move.
        fields: For each of the game's own keys in a position, `(state, options)` to its value.
        derived: More fields of a `View`, which follow from the position and are no part of it.
        unused: From the options to those of `fields` that they leave without meaning. A position
            may have them, but is not written with them.
        load: `(position, state, options)` checks those keys and writes them to the state.
        wordings: How a printed game gives the value of some keys, at any depth of a position.
    """

    describe: Callable[[int, Any], tuple[str, dict[str, Any]]]
    move_fields: tuple[str, ...]
    forms: Mapping[str, str]
    fields: Mapping[str, Callable[[Any, Any], Any]]
    load: Callable[[Entry, Any, Any], None]
    derived: Mapping[str, Callable[[Any, Any], Any]] = field(default_factory=dict)
    unused: Labels = no_labels
    wordings: Wordings = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class CompiledSpec(GameSpec):
    """A compiled game. `hooks.py` documents the functions from `setup` to `outlook`.

    Attributes:
        pack: `(options, r)` writes the options to the record of rule values.
        expert: `(view, rules, moves, bot)` to the index of the move that `expert` makes, in a game
            that has a quicker way to look ahead than `search` has.
        why_illegal: `(position, options, text)` to a sentence about the rule that forbids a move,
            or None if none does. The text is folded and has one of the notation's forms. The
            sentence must tell nothing that the mover cannot see.
        sources: The names of score events, by number. `details` names their details.
        components: `(state, options)` to counts that no move may change.
        source_map: A designer's own functions. Their game is compiled with every check on.
    """

    state: type[BaseState]
    rules: type[BaseRules]
    pack: Callable[[Any, Any], None]
    setup: Callable[[Any, Any, Log], None]
    legal: Callable[[Any, Any, MoveList], None]
    apply: Callable[[Any, Any, int, Log], None]
    hidden: Callable[[Any, int, Pool], None] | None = None
    follow_up: Callable[[Any, Any], int] | None = None
    priority: Callable[[Any, Any, int], int] | None = None
    measure: Callable[[Any, Any, MoveList, BotSettings, Appraisal], None] | None = None
    merit: Callable[[Any, Any, int], float] | None = None
    outlook: Callable[[Any, Any, int, BotSettings], float] | None = None
    expert: Callable[[Any, Any, MoveList, BotSettings], int] | None = None
    notation: Notation
    board: Board = DEFAULT_BOARD
    why_illegal: Callable[[Mapping[str, Any], Any, str], str | None] | None = None
    sources: tuple[str, ...]
    details: Labels | None = None
    columns: tuple[Column, ...] = ()
    components: Callable[[Any, Any], Mapping[str, int]] | None = None
    source_map: SourceMap | None = None

    def under(self, options: Options) -> CompiledRuleset:
        """The game with these options."""
        return CompiledRuleset(self, options)
