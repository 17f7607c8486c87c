"""`Prototype`: the class from which a designer's game in ordinary Python derives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar

from gemsim.core import registry
from gemsim.core.board import Board
from gemsim.core.options import Options
from gemsim.core.seat_rules import SeatRules
from gemsim.core.status import MAX_SCORE
from gemsim.plain.copying import Memo, clone, copy_entries
from gemsim.plain.luck import Luck
from gemsim.support.text import shown

if TYPE_CHECKING:
    from gemsim.core.spec import GameSpec


class Referee:
    """What gemsim keeps of one game, apart from the designer's state.

    Attributes:
        turns: The turns of this round so far, where rounds are counted by turns.
        turn_ended_at: The last ply at which a turn ended.
        awarded: The scores as `award` has made them, to notice a change that went round it.
        events: `(seat, points, source, detail)` for each award that has not been collected.
        winners: None while the game goes on.
        has_named_winners: Whether `finish` was told the winners.
        waiting: The seats that have yet to choose in a simultaneous move.
        picks: What the others have chosen, by seat.
        seed: The deal's, and `recent` its last moves, for an error's message.
    """

    __slots__ = (
        "awarded",
        "events",
        "has_named_winners",
        "is_cut_short",
        "picks",
        "ply",
        "reason",
        "recent",
        "seed",
        "to_move",
        "turn_ended_at",
        "turns",
        "waiting",
        "winners",
    )

    def __init__(self, players: int, seed: int | None) -> None:
        self.to_move = self.ply = self.turns = self.turn_ended_at = 0
        self.awarded = [0] * players
        self.events: list[tuple[int, int, str, str | None]] = []
        self.winners: tuple[int, ...] | None = None
        self.reason: str | None = None
        self.has_named_winners = self.is_cut_short = False
        self.waiting: tuple[int, ...] = ()
        self.picks: dict[int, Any] = {}
        self.seed = seed
        self.recent: tuple[str, ...] = ()

    def copy(self, memo: Memo) -> "Referee":
        """The same, but for the events."""
        twin = Referee.__new__(Referee)
        twin.to_move, twin.ply, twin.turns = self.to_move, self.ply, self.turns
        twin.turn_ended_at, twin.waiting = self.turn_ended_at, self.waiting
        twin.winners, twin.reason, twin.is_cut_short = self.winners, self.reason, self.is_cut_short
        twin.has_named_winners, twin.seed, twin.recent = (
            self.has_named_winners,
            self.seed,
            self.recent,
        )
        twin.awarded, twin.events = self.awarded[:], []
        twin.picks = clone(self.picks, memo) if self.picks else {}
        return twin


@dataclass(frozen=True, kw_only=True)
class BuiltIn:
    """What the prototype of a built-in game shares with the compiled one.

    Attributes:
        family: That game's name. Runs of one family can be compared.
        feats: The sources whose events are logged even when they are worth nothing.
        move_fields: From a move to the named fields that the board reads.
        position: From a game to the fields that the board reads.
    """

    family: str
    options: type[Options]
    presets: Mapping[str, Mapping[str, Any]]
    sources: tuple[str, ...]
    house_sources: Mapping[str, str]
    feats: tuple[str, ...] = ()
    turn_kind: str | None = None
    board: Board
    move_fields: Callable[[Any], dict[str, Any] | None]
    position: Callable[[Any], dict[str, Any]]

    @classmethod
    def like(cls, spec: Any, **own: Any) -> "BuiltIn":
        """With the name, the options, the sources and the board of a compiled game."""
        shared = ("options", "presets", "sources", "house_sources", "turn_kind", "board")
        return cls(family=spec.name, **{name: getattr(spec, name) for name in shared}, **own)


class Prototype:
    """A game in ordinary Python. Subclass it, and pass the class wherever a game's name goes.

    Write `player_counts`, `moves` and `play`, and usually `setup`. Every attribute that you set is
    part of the state, and all of it is public but for a `kit.Pile` or a `kit.Secret`. A class
    attribute made by `kit.option` or `kit.sheet` is a rule value that can be changed and swept.

    Attributes:
        player_counts: One count or a range of them, up to 8.
        simultaneous: While it is true, every seat that has a move chooses in secret.
        teams: Such as `[(0, 2), (1, 3)]`. Partners win together, on their summed score.
        name: By default, the class's name in lower case.
        move_limit: A game is stopped after this many moves.
        players: The number of players in this game.
        seats: `range(players)`.
        round: The round, from 1.
        scores: Each seat's score.
        rng: The game's luck, with the methods of `random.Random`. It repeats from the deal's seed.

    Examples:
        >>> import gemsim
        >>> class Nim(gemsim.Prototype):
        ...     player_counts = 2
        ...     def setup(self):
        ...         self.stones = 7
        ...     def moves(self, seat):
        ...         return [("take", n) for n in (1, 2, 3) if n <= self.stones]
        ...     def play(self, seat, move):
        ...         self.stones -= move[1]
        ...         if self.stones == 0:
        ...             self.finish(winners=[seat], reason="took the last stone")
        ...         self.end_turn()
        >>> gemsim.new_game(Nim).suggest("search")
        <Move take 3>
    """

    __slots__ = ("__dict__", "_referee", "rng", "round", "scores")

    player_counts: ClassVar[int | Sequence[int]]
    simultaneous: bool = False
    teams: Sequence[Sequence[int]] | None = None
    move_limit: ClassVar[int] = 10_000

    players: int
    seats: range
    round: int
    scores: list[int]
    rng: Luck

    _built_in: ClassVar[BuiltIn | None] = None
    # gemsim plays a subclass of its own making, which has the options' values and these.
    _referee: Referee
    _counts_turns: ClassVar[bool]
    _seat_rules: ClassVar[SeatRules]
    _remade: ClassVar[tuple[Any, ...]]

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        # A class that is being unpickled has no members yet, and is known in its own process.
        if "_remade" not in vars(cls) and any(not name.startswith("_") for name in vars(cls)):
            registry.announce(name_of(cls), cls)

    @classmethod
    def __gemsim_spec__(cls) -> "GameSpec":
        from gemsim.plain.spec import spec_of_class

        return spec_of_class(cls)

    def __reduce__(self) -> tuple[Any, ...]:
        slots = {name: getattr(self, name) for name in Prototype.__slots__[1:]}
        return *self._remade, (vars(self), slots)

    # What the designer writes

    def setup(self) -> None:
        """Shuffle and deal. Points that are given here count as `start`."""

    def moves(self, seat: int) -> Iterable[object]:
        """List a seat's legal moves, and change nothing. Equal moves count once.

        Args:
            seat: The seat, from 0.

        Returns:
            The moves. Each is text, a number, a card, or a tuple of those.
        """
        raise NotImplementedError("the game needs a method moves(self, seat)")

    def play(self, seat: int, move: object) -> None:
        """Make a move. The same seat moves again unless you call `end_turn` or set `to_move`.

        Args:
            seat: The seat that moves.
            move: One of those that `moves` listed.
        """
        raise NotImplementedError("the game needs a method play(self, seat, move)")

    def resolve(self, moves: dict[int, Any]) -> None:
        """Make the moves that were chosen simultaneously. By default, `play` each in seat order.

        Args:
            moves: The move of each seat that had one.
        """
        for seat, move in moves.items():
            if self._referee.winners is None:
                self.play(seat, move)

    def board(self, seat: int) -> str | None:
        """Draw the game. Without this, gemsim draws its named cards, piles and counters.

        Args:
            seat: The seat that is looking. What it cannot see has been replaced.

        Returns:
            SVG with a width and a height. A shape with `data-move="take 3"` can be clicked.
        """
        return None

    # What the designer can use

    @property
    def to_move(self) -> int:
        """The seat to move. Setting it ends a turn."""
        return self._referee.to_move

    @to_move.setter
    def to_move(self, seat: int) -> None:
        referee = self._referee
        referee.to_move = self._seat(seat)
        # A move ends one turn at most, and neither the set-up nor a simultaneous move ends any.
        if referee.turn_ended_at != referee.ply:
            referee.turn_ended_at = referee.ply
            if self._counts_turns:
                referee.turns += 1
                if referee.turns == self.players:
                    referee.turns = 0
                    self.round += 1

    def end_turn(self) -> None:
        """Give the move to the next seat."""
        self.to_move = (self._referee.to_move + 1) % self.players

    def end_round(self) -> None:
        """Start the next round. If you never call this, a round is as many turns as players."""
        self.round += 1

    def award(self, seat: int, points: int, source: str = "play", detail: object = None) -> None:
        """Change a score, and log why.

        Args:
            seat: Whose score changes.
            points: A whole number, which may be negative.
            source: The kind of points, as any text. It names a column of a run's `seats` table.
            detail: Anything that says more, such as the card. It is logged as text.
        """
        if type(points) is not int or not -MAX_SCORE <= points <= MAX_SCORE:
            points = whole_points(points)
        if not isinstance(source, str) or not source:
            raise TypeError(f"a source of points is some text, not {shown(source)}")
        referee, seat = self._referee, self._seat(seat)
        self.scores[seat] += points
        referee.awarded[seat] += points
        referee.events.append((seat, points, source, None if detail is None else str(detail)))

    def finish(self, winners: Iterable[int] | int | None = None, reason: str | None = None) -> None:
        """End the game. Points that the same move awards afterwards still count.

        Args:
            winners: The seats that win, or `[]` if all lose. By default, the highest score wins,
                and the option `tie_break` settles a tie.
            reason: Why it ended. It is logged in the column `ending` of a run's `games` table.
        """
        referee = self._referee
        if isinstance(winners, str | bool):
            raise TypeError(f"winners lists seats, as in finish(winners=[0]), not {shown(winners)}")
        if referee.winners is None:  # The first ending stands.
            seats = [winners] if isinstance(winners, Real) else winners
            referee.winners = () if seats is None else tuple(sorted(set(map(self._seat, seats))))  # type: ignore[arg-type]
            referee.has_named_winners = winners is not None
            referee.reason = None if reason is None else str(reason)

    def _seat(self, seat: Any) -> int:
        if seat not in self.seats:
            raise IndexError(
                f"there is no seat {shown(seat)}. Seats run from 0 to {self.players - 1}"
            )
        return int(seat)


referee_of: Callable[[Prototype], Referee] = attrgetter("_referee")
counts_turns_in: Callable[[Prototype], bool] = attrgetter("_counts_turns")
seat_rules_of: Callable[[Prototype], SeatRules] = attrgetter("_seat_rules")
built_in_of: Callable[[Any], BuiltIn | None] = attrgetter("_built_in")


def whole_points(points: Any) -> int:
    """Points as an `int`."""
    if not hasattr(points, "__float__") or not float(points).is_integer():
        raise ValueError(f"points are whole numbers, not {shown(points)}. Use // or round()")
    if abs(points) > MAX_SCORE:
        raise OverflowError(f"points must lie within ±{MAX_SCORE:,}")
    return int(points)


def name_of(kind: type[Prototype]) -> Any:
    """A prototype's name. It is not inherited, and never that of a compiled game by default."""
    usual = kind.__name__.lower()
    return vars(kind).get("name", kind.__name__ if usual in registry.BUILT_IN else usual)


def bound_class(
    kind: type[Prototype],
    values: Mapping[str, Any],
    *,
    counts_turns: bool,
    seat_rules: SeatRules,
    remade: tuple[Any, ...],
) -> type[Prototype]:
    """A subclass that has the options' values. `remade` is how pickle gets an instance again."""
    members = {"__module__": kind.__module__, "_counts_turns": counts_turns, "_remade": remade}
    return type(kind.__name__, (kind,), {**values, **members, "_seat_rules": seat_rules})


def blank_game(kind: type[Prototype], luck: int, seed: int | None) -> Prototype:
    """A game of a bound class, before its set-up."""
    game = object.__new__(kind)
    game._referee = Referee(game.players, seed)
    game.rng, game.round, game.scores = Luck(luck), 1, [0] * game.players
    return game


def copy_game(game: Prototype, memo: Memo | None = None) -> Prototype:
    """An independent game. `memo` is left with the copy of every container."""
    twin = object.__new__(type(game))
    twin.rng, twin.round, twin.scores = Luck(game.rng.stream), game.round, game.scores[:]
    memo = {} if memo is None else memo
    memo[id(game)], memo[id(game.rng)], memo[id(game.scores)] = twin, twin.rng, twin.scores
    copy_entries(vars(game), vars(twin), memo)
    twin._referee = game._referee.copy(memo)
    return twin
