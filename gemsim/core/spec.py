"""The game interface: all that gemsim knows about a game before its options are chosen."""

import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gemsim.core.board import Board
from gemsim.core.options import Options
from gemsim.core.status import MAX_SEATS
from gemsim.core.strategy import Strategy
from gemsim.errors import GemsimError
from gemsim.support.checks import one_or_several, whole
from gemsim.support.text import shown

if TYPE_CHECKING:
    from gemsim.core.ruleset import Ruleset


@dataclass(frozen=True, kw_only=True)
class GameSpec(ABC):
    """One game.

    Attributes:
        family: The game of which this one is a variant. Runs of one family can be compared.
        version: Changes whenever a seed or a move plays otherwise.
        bytecode_version: The version that release 0.1.0 gave to the same designer's game.
        players: The player counts allowed.
        options: The class that checks a user's values.
        counts_rounds: False if the rules pass the turn in a way that `round` does not follow.
        turn_kind: The kind of move by which turns are counted, where the game has one.
        turn_ways: How many moves of that kind there are for each thing that can be chosen.
        details_of: All the details that some sources' events can have.
        house_sources: The sources of points that house rules bring, each with its option.
        trophies: The sources of things that can change hands. The holder's loss is an event that
            comes just before the taker's gain.
        assumptions: What the source of the rules left open, and how it is settled here. Each
            has the options that, once changed, overrule it.
        typical_moves: A rough length of a game, for sizing batches.
        move_limit: A game is ended after this many moves.
    """

    name: str
    family: str | None = None
    summary: str
    version: int
    bytecode_version: int | None = None
    players: range
    options: type[Options]
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=lambda: {"default": {}})
    counts_rounds: bool = True
    turn_kind: str | None = None
    turn_ways: int = 1
    details_of: Mapping[str, Sequence[str]] = field(default_factory=dict)
    house_sources: Mapping[str, str] = field(default_factory=dict)
    trophies: tuple[str, ...] = ()
    board: Board
    assumptions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    strategy: Strategy = field(default_factory=Strategy)
    typical_moves: int = 100
    move_limit: int = 200_000
    # Survives pickling, so that a worker prepares a game once however many batches it is sent.
    identity: str = field(default_factory=lambda: uuid.uuid4().hex, init=False)

    @abstractmethod
    def under(self, options: Options) -> "Ruleset":
        """The game with these options."""

    def has_version(self, stored: object) -> bool:
        """Whether a stored rules version stands for these rules."""
        return stored is not None and stored in (self.version, self.bytecode_version)


def sources_brought(house_sources: Mapping[str, str], options: Options) -> list[str]:
    """Those of a game's `house_sources` whose rules are on."""
    return [source for source, option in house_sources.items() if getattr(options, option)]


def checked_name(name: object) -> str:
    """The name of a designer's game."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w -]{0,39}", name):
        raise GemsimError(
            f"A game's name has 1 to 40 letters, digits or dashes, not {shown(name)}."
        )
    return name


def checked_player_counts(what: str, players: Any) -> range:
    """The counts for which a designer's game is, given as the argument `what`."""
    counts = players if isinstance(players, range) else one_or_several(players)
    if 0 < len(counts) <= MAX_SEATS:
        listed = [whole("A player count", count, 1, MAX_SEATS) for count in counts]
        if listed == list(found := range(listed[0], listed[-1] + 1)):
            return found
    raise GemsimError(
        f"{what} must be a count or every count in a range, such as range(2, 5) or [2, 3, 4], up "
        f"to {MAX_SEATS}, not {shown(players)}."
    )
