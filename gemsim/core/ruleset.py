"""A game under chosen options: the one interface through which the rest of gemsim plays it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import cloudpickle
import numpy as np

from gemsim.core.chance import chance_of
from gemsim.core.events import Event
from gemsim.core.moves import MAX_MOVE_TEXT, Move, folded
from gemsim.core.options import Options
from gemsim.core.seat_rules import SeatRules, top_scorers
from gemsim.core.spec import GameSpec
from gemsim.core.status import Status, Teams
from gemsim.errors import GemsimError, IllegalMoveError, UnreadableMoveError
from gemsim.support.checks import is_whole
from gemsim.support.entries import Entry
from gemsim.support.text import counts_in_words, did_you_mean, shown

State = Any  # Only the ruleset that made a state can read it. A state is never changed.


class Ruleset(ABC):
    """One game with its options fixed, as pure functions over states.

    Attributes:
        key: Equal for two sets of options that play alike.
        seat_rules: The head start and the tie-break in force.
        position_keys: The game's own keys in a position.
        move_forms: For each kind of move, an example and a pattern that folded text of that kind
            matches. They tell unreadable text from an illegal move.
        sources: The kinds of points that are known before any game is played.
        declares_sources: Whether there can be no others.
    """

    key: bytes
    position_keys: Sequence[str]
    move_forms: Mapping[str, str]
    sources: Sequence[str]
    declares_sources = True

    def __init__(self, spec: GameSpec, options: Options) -> None:
        self.spec = spec
        self.options = options
        self.seat_rules = SeatRules.of(options)

    def written_sources(self) -> set[str]:
        """Kinds of points that a designer's own code can give under these options."""
        return set()

    def __reduce__(self) -> tuple[Any, ...]:
        # A game's functions may be lambdas or come from a notebook cell, which pickle refuses.
        return _unpacked, (cloudpickle.dumps((self.spec, self.options)),)

    def __deepcopy__(self, _memo: object) -> "Ruleset":
        return self

    def with_rules(self, rules: object) -> "Ruleset":
        """The same game, with some options changed."""
        return self.spec.under(self.spec.options.resolve(self.options.to_dict(), rules))

    def check_players(self, players: Any) -> int:
        """A player count that the game and these options allow. None means the smallest."""
        counts = self.spec.players
        if players is None:
            players = counts[0]
        if not is_whole(players) or players not in counts:
            allowed = counts_in_words(counts, "player")
            raise GemsimError(f"{self.spec.name} is for {allowed}, not {shown(players)}.")
        self.options.check_players(int(players))
        return int(players)

    # Playing

    @abstractmethod
    def start(self, players: int, seed: int) -> tuple[State, list[Event]]:
        """The first state of a deal, and its `start` events."""

    @abstractmethod
    def status(self, state: State) -> Status:
        """How a game stands."""

    def scores(self, state: State) -> list[int]:
        """Each seat's score. Bots ask for this most, so a ruleset may have a quicker way."""
        return self.status(state).scores

    def winners(self, state: State) -> list[int]:
        """The seats that have won a game that is over. Here they win on points."""
        status = self.status(state)
        if len(status.scores) == 1:
            return [0] if status.outcome == "won" else []
        best = top_scorers(np.array(status.scores), later_seat_wins=self.seat_rules.later_seat_wins)
        return np.flatnonzero(best).tolist()

    def ending(self, state: State) -> str | None:
        """Why a game has ended, if its rules say."""
        return None

    def teams(self, players: int) -> Teams | None:
        """The seats that play together, if any do."""
        return None

    def unresolved_moves(self, state: State) -> int:
        """How many of the last moves are secret parts of a simultaneous move that is still open."""
        return 0

    @abstractmethod
    def legal_moves(self, state: State) -> list[Move]:
        """The moves that the mover may make, and none once the game is over."""

    @abstractmethod
    def step(self, state: State, move: Move) -> tuple[State, list[Event]]:
        """The state after a legal move, and the move's events."""

    @abstractmethod
    def after(self, state: State, move: Move, *, whole_turn: bool = False) -> State:
        """The state after a legal move, and with `whole_turn` after its best follow-ups too."""

    def find(self, wanted: object, legal: Sequence[Move], state: State) -> Move:
        """The move among the `legal` ones that `wanted` stands for, or an error that says why not.

        Text is only compared with the legal moves, so no other move can reach the rules.
        """
        if type(wanted) is Move and id(wanted) in map(id, legal):
            return wanted
        texts = [str(move) for move in legal]
        if not isinstance(wanted, Move | str):
            if (own := self.as_written(wanted, legal)) is not None:
                return own
            raise UnreadableMoveError(
                f"A move is a Move or its text, not {shown(wanted)}.{_examples(texts)}"
            )
        text = str(wanted)
        if text in texts:
            return legal[texts.index(text)]
        typed = folded(text) if len(text) <= MAX_MOVE_TEXT else ""
        for move in legal:
            if folded(str(move)) == typed:
                return move
        if not any(re.fullmatch(pattern, typed) for pattern in self.move_forms.values()):
            forms = ", ".join(map(repr, self.move_forms))
            raise UnreadableMoveError(
                f"Cannot read {shown(text)} as a {self.spec.name} move."
                f"{did_you_mean(text, texts, 0.8)} Moves look like: {forms}."
            )
        if not legal:
            raise IllegalMoveError(f"{shown(text)} cannot be played: the game is over.")
        refusal = f"{shown(text)} is not legal here.{_examples(texts)}"
        reason = self.why_illegal(state, typed)
        raise IllegalMoveError(f"{reason} So {refusal}" if reason else refusal)

    @abstractmethod
    def as_written(self, wanted: object, legal: Sequence[Move]) -> Move | None:
        """The legal move that a designer's own rules write as `wanted`, if there is one."""

    @abstractmethod
    def why_illegal(self, state: State, typed: str) -> str | None:
        """The rule that forbids a move, given as folded text, if the game can name it."""

    # What a seat may know

    @abstractmethod
    def with_luck(self, state: State, luck: int) -> State:
        """`state` with other luck to come."""

    @abstractmethod
    def hide(self, state: State, seat: int) -> State:
        """`state` with what `seat` cannot see put in an order that tells nothing."""

    def seen(self, state: State, seat: int, luck: int) -> State:
        """What a bot is shown: `hide`, with other luck to come."""
        return self.hide(self.with_luck(state, luck), seat)

    @abstractmethod
    def guess(self, state: State, seat: int) -> State:
        """`state` with what `seat` cannot see dealt afresh, by the state's own luck."""

    def redeal(self, state: State, seed: int, viewer: int | None = None) -> State:
        """`state` with the luck of the deal `seed`, and what the mover cannot see dealt by it.

        A ruleset that can take another seat's view, or the `ONLOOKER`'s, takes that of `viewer`.
        """
        return self.guess(self.with_luck(state, chance_of(seed)), self.status(state).to_move or 0)

    @abstractmethod
    def count_hidden(self, state: State, seat: int) -> int:
        """How many things `seat` cannot see."""

    @abstractmethod
    def is_secret(self, before: State, move: Move, seat: int) -> bool:
        """Whether `seat` may not know which move was made from a state."""

    @abstractmethod
    def features(self, state: State) -> list[dict[str, float]]:
        """What the `heuristic` bot weighs in each legal move."""

    # Reading and writing

    @abstractmethod
    def field_names(self, state: State) -> Collection[str]:
        """What a view has of the game's own."""

    @abstractmethod
    def field(self, state: State, name: str) -> Any:
        """One of those fields."""

    @abstractmethod
    def in_words(self, state: State, seat: int) -> list[str]:
        """Lines of text that say what `seat` can see."""

    @abstractmethod
    def write(self, state: State) -> dict[str, Any]:
        """The game's own keys of a position, as data that JSON can hold."""

    @abstractmethod
    def load(self, position: Entry, status: Status) -> State:
        """The state with that status and with the game's own keys of a position, checked."""

    # Runs and checks

    @abstractmethod
    def prepare(self) -> None:
        """Do now whatever each worker would otherwise do before it plays."""

    def using_spare_core(self, later: Sequence[Any]) -> AbstractContextManager[None]:
        """Within this, a second core may `prepare`, and compile the bots' code that is `later`."""
        return nullcontext()

    @abstractmethod
    def fingerprint(self) -> str:
        """Text that changes whenever the code or the values that decide a game do."""

    def has_simultaneous_moves(self, players: int) -> bool:
        """Whether players ever choose at the same time."""
        return False

    def seems_cooperative(self, players: int) -> bool:
        """Whether there are several players, who in random play win or lose together."""
        return False

    def sample_of_play(self, players: int) -> str:
        """A hash of a few games, where the rules could play otherwise each time that they run."""
        return ""

    @abstractmethod
    def components(self, state: State) -> Mapping[str, int]:
        """Counts that no move may change."""

    @abstractmethod
    def after_listing_moves(self, state: State) -> State:
        """What listing the legal moves makes of a state, which must be the same state."""

    @abstractmethod
    def leaks(self, players: int) -> list[str]:
        """A sentence for each way in which the game is seen to show what it means to hide."""

    @abstractmethod
    def check_own_rules(self, players: int, rng: np.random.Generator) -> None:
        """Raise, or warn, of the mistakes that are particular to this way of writing a game."""


def _unpacked(packed: bytes) -> Ruleset:
    spec, options = cloudpickle.loads(packed)
    return spec.under(options)  # type: ignore[no-any-return]


def _examples(texts: Sequence[str], most: int = 8) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return f" Legal moves: {', '.join(map(repr, texts[:most]))}{more}." if texts else ""
