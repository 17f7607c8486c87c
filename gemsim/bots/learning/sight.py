"""What the learner sees of a decision: the position, each move, and what each move would change."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, PositiveFloat, field_serializer

from gemsim.bots.learning.facts import (
    Facts,
    Row,
    changed_fields,
    facts_of,
    fields_seen,
    parts_of_move,
)
from gemsim.bots.learning.tokens import (
    Reading,
    change_tokens,
    item_tokens,
    number_tokens,
    reading_of,
    relation_tokens,
    spread_tokens,
    token,
)
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State
from gemsim.plain.prototype import Prototype

# The facts that every game has. No attribute's name begins so.
OURS, THEIRS, LEAD, RESULT = "#ours", "#theirs", "#lead", "#result"
GAINS = OURS, THEIRS, RESULT


class Layout(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """What some random games have shown of how a game's state is to be read.

    Attributes:
        by_seat: The fields that have an entry for each seat.
        boards: The rows whose length never changes.
        unsure: For each kind of move, the facts that it leaves to luck or to unseen cards.
        is_cooperative: Whether all win or lose together.
        sees_whole_turn: Whether turns have so few ways to go on that each is looked through.
        sees_replies: Whether the game is one of pure skill, so that a rival's win can be foreseen.
        gain: The points by which the moves of one decision usually differ.
        advice: The same for the values of a built-in game's heuristic, where it gives advice.
        skims: Whether that game foresees when, and for what, each move of the subclass scores.
        trusts: Whether it also foresaw how much, in all the games of training.
        rescores: Whether the subclass may give other points for a move than that game does.
        counts_ending: Whether its own end bonus is earned for good, so that it counts at once.
    """

    by_seat: frozenset[str] = frozenset()
    boards: frozenset[str] = frozenset()
    unsure: dict[str, frozenset[str]] = {}
    is_cooperative: bool = False
    sees_whole_turn: bool = True
    sees_replies: bool = False
    gain: PositiveFloat = 1.0
    advice: PositiveFloat | None = None
    skims: bool = False
    trusts: bool = False
    rescores: bool = False
    counts_ending: bool = False

    @field_serializer("by_seat", "boards", "unsure")
    def _in_order(self, paths: Any) -> Any:
        if isinstance(paths, dict):
            return {kind: sorted(paths[kind]) for kind in sorted(paths)}
        return sorted(paths)


class Decision(NamedTuple):
    """The position's tokens, and the place, tokens and figures of each move that was looked at.

    A move's token past `TOKENS` is one of the position's that the move makes untrue.
    """

    position: list[int]
    places: list[int]
    moves: list[list[int]]
    figures: list[list[float]]


class Sight:
    """Reads the states of one game, for a number of players."""

    def __init__(self, ruleset: Ruleset, players: int, layout: Layout) -> None:
        self.ruleset, self.players, self.layout = ruleset, players, layout
        self._alone = [(seat,) for seat in range(players)]

    def sides(self, state: State) -> Sequence[Sequence[int]]:
        """The seats that win together."""
        if self.layout.is_cooperative:
            return [range(self.players)]
        return (state.teams if isinstance(state, Prototype) else None) or self._alone

    def after(self, state: State, move: Move) -> State:
        """As far past a move as the learner looks."""
        return self.ruleset.after(state, move, whole_turn=self.layout.sees_whole_turn)

    def points(self, state: State, scores: list[int], seat: int) -> tuple[float, float]:
        """The score of a seat's side, and the mean score of the other sides."""
        sides, ours = self.sides(state), scores[seat]
        if sides is not self._alone:
            ours = sum(scores[at] for side in sides if seat in side for at in side)
        return ours, (sum(scores) - ours) / max(1, len(sides) - 1)

    def result(self, state: State, seat: int) -> float:
        """How a seat has fared in a finished game: from 1 for a win to -1 for a loss of two."""
        winners, sides = self.ruleset.winners(state), self.sides(state)
        if len(sides) == 1:
            return 1.0 if winners else -1.0
        if not winners:  # In a duel of pure skill that is a draw, and elsewhere a shared defeat.
            is_duel = self.layout.sees_replies and len(sides) == 2
            return 0.0 if is_duel and self.ruleset.status(state).outcome == "lost" else -1.0
        sharers = sum(side[0] in winners for side in sides)
        return 2 * ((seat in winners) / sharers - 1 / len(sides))

    def is_blunder(self, view: State, seat: int, move: Move) -> bool:
        """Whether a move is seen to lose at once, or to let the next rival win at once."""
        if not self.layout.sees_replies:
            return False
        ruleset = self.ruleset
        state = ruleset.after(view, move)
        if (mover := ruleset.status(state).to_move) is None:
            return bool(winners := ruleset.winners(state)) and seat not in winners
        if any(seat in side and mover in side for side in self.sides(state)):
            return False
        replies = (ruleset.after(state, reply) for reply in ruleset.legal_moves(state))
        return any(mover in won and seat not in won for won in map(ruleset.winners, replies))

    def facts(self, state: State, seat: int, known: Mapping[str, Any] | None = None) -> Facts:
        """The game's own facts, but for fields that are as `known`, and those of every game."""
        players, status = self.players, self.ruleset.status(state)
        fields = fields_seen(self.ruleset, state, seat)
        if known is not None:
            fields = changed_fields(known, fields)
        facts = facts_of(fields, seat, players, self.layout.by_seat)
        facts[OURS], facts[THEIRS] = ours, theirs = self.points(state, status.scores, seat)
        facts[LEAD], facts["#round"], facts["#seat"] = ours - theirs, status.round, str(seat)
        if status.to_move is None:
            facts[RESULT], facts["#mover"] = self.result(state, seat), None
        else:
            facts[RESULT], facts["#mover"] = 0, str((status.to_move - seat) % players)
        return facts

    def position(self, facts: Facts, seat: int) -> tuple[list[int], dict[str, Reading]]:
        """The tokens of a position, and its readings of the game's own facts."""
        boards, tokens, own = self.layout.boards, list[int](), {}
        for path, fact in facts.items():
            reading = reading_of(path, fact, path in boards)
            tokens += reading.tokens
            if not path.startswith("#"):
                own[path] = reading
        rows = {path: own[path] for path in own if type(facts[path]) is Row}
        for path in [path for path in own if path not in rows]:
            if type(fact := facts[path]) is not int:
                tokens += relation_tokens(path, fact, rows)
            elif 0 <= fact < self.players:  # It may be a seat.
                tokens.append(token(path, "sits", (fact - seat) % self.players))
        return tokens, own

    def standing(self, view: State, seat: int) -> list[int]:
        """The tokens by which a position is judged."""
        return self.position(self.facts(view, seat), seat)[0]

    def world(self, view: State, seat: int) -> State:
        """A view in which moves can be made. It has a guess at what rivals have just chosen."""
        return self.ruleset.guess(view, seat) if self.ruleset.unresolved_moves(view) else view

    def decision(self, view: State, seat: int, moves: Sequence[Move]) -> Decision:
        """Read a state in which all that `seat` cannot see has been replaced."""
        world = self.world(view, seat)
        afters = {at: self.after(world, move) for at, move in enumerate(moves)}
        return self.reading(view, world, seat, moves, afters)

    def reading(
        self, view: State, world: State, seat: int, moves: Sequence[Move], afters: dict[int, State]
    ) -> Decision:
        """That of some moves. `afters` has the place of each, and what it makes of `world`."""
        facts = self.facts(view, seat)
        position, readings = self.position(facts, seat)
        rows = {path: readings[path] for path in readings if type(facts[path]) is Row}
        known, of_part = fields_seen(self.ruleset, world, seat), dict[tuple[int, Any], list[int]]()
        decision = Decision(position, list(afters), [], [])
        for at, state in afters.items():
            move = moves[at]
            tokens = [token("#move", text := str(move))]
            for part in enumerate(parts_of_move(vars(move).get("value"), text, seat)):
                if part not in of_part:
                    name = f"#part{part[0]}"
                    of_part[part] = relation_tokens(name, part[1], readings)
                    of_part[part] += spread_tokens(name, part[1], rows)
                    of_part[part] += item_tokens(name, part[1])
                tokens += of_part[part]
            after = self.facts(state, seat, known)
            for path in self.layout.unsure.get(move.kind, ()):
                after.pop(path, None)
            ours, theirs, result = (after.get(path, facts[path]) - facts[path] for path in GAINS)
            tokens += number_tokens("#gain", ours - theirs)
            decision.moves.append(tokens + self._changes(facts, after))
            decision.figures.append([ours / self.layout.gain, theirs / self.layout.gain, result])
        return decision

    def _changes(self, before: Facts, after: Facts) -> list[int]:
        boards, tokens = self.layout.boards, list[int]()
        for path, fact in after.items() - before.items():
            if path in before:
                tokens += change_tokens(path, before[path], fact, path in boards)
            else:
                tokens += reading_of(path, fact, path in boards).tokens
        tokens.sort()  # A set's order differs between processes, and so would a sum's rounding.
        return tokens
