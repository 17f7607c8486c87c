"""What the learner sees of a decision in a subclass of a built-in game, where it has advice."""

from collections.abc import Sequence
from operator import sub

from gemsim.bots.learning.advice import Advice, adviser_for
from gemsim.bots.learning.sight import Decision, Layout, Sight
from gemsim.bots.learning.tokens import number_tokens, token
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State

SURPRISE = 3  # The place, among a move's figures, of the points that the parent does not expect.
LARGEST_FIGURE = 30


class Advised(Sight):
    """It reads the heuristic's best moves in full, and has the heuristic's features of each."""

    def __init__(self, ruleset: Ruleset, players: int, layout: Layout) -> None:
        super().__init__(ruleset, players, layout)
        assert layout.advice is not None
        self._adviser, self._step = adviser_for(ruleset, players), layout.advice

    def decision(self, view: State, seat: int, moves: Sequence[Move]) -> Decision:
        """The advised moves, as any game's are read, with their features."""
        world = self.world(view, seat)
        advice = self._adviser.advice(self.ruleset, world, moves)
        afters = [self.after(world, moves[at]) for at in advice]
        decision = self.reading(view, world, seat, moves, dict(zip(advice, afters, strict=True)))
        best = next(iter(advice.values()))
        for figures, given, after in zip(decision.figures, advice.values(), afters, strict=True):
            figures.extend(self._weighed(given, best, world, seat, after.scores))
        return decision

    def _weighed(
        self, given: Advice | None, best: Advice | None, world: State, seat: int, scores: list[int]
    ) -> list[float]:
        """What a house rule adds to a move's points, whether it leads nowhere, and its features.

        A move that the heuristic does not know is taken to be like its best, but for the points.
        """
        if best is None:
            points = scores[seat] - world.scores[seat]
            return [points / self.layout.gain, 0.0, *[0.0] * len(self._adviser.weights)]
        given, step = given or best, self._step
        figures = [(scores[seat] - given.scores[seat]) / step, float(not given.is_allowed)]
        figures += [gap / step for gap in map(sub, given.parts, best.parts)]
        if max(map(abs, figures)) > LARGEST_FIGURE:
            return [max(-LARGEST_FIGURE, min(LARGEST_FIGURE, figure)) for figure in figures]
        return figures


class Skimming(Advised):
    """Where the parent game foresees when a move scores, its advice stands for the position.

    Only the moves that score are made under the subclass's rules, to see what they are worth.
    """

    def decision(self, view: State, seat: int, moves: Sequence[Move]) -> Decision:
        """The advised moves, with their points and their features alone."""
        world, gain = self.world(view, seat), self.layout.gain
        advice = self._adviser.advice(self.ruleset, world, moves)
        ours, theirs = self.points(world, world.scores, seat)
        best = next(iter(advice.values()))
        decision = Decision(self._outline(world, seat, best), list(advice), [], [])
        for at, given in advice.items():
            scores, result = self._outcome(world, seat, moves[at], given)
            gained, conceded = map(sub, self.points(world, scores, seat), (ours, theirs))
            tokens = [token("#move", str(moves[at])), *number_tokens("#gain", gained - conceded)]
            weighed = self._weighed(given, best, world, seat, scores)
            decision.moves.append(tokens)
            decision.figures.append([gained / gain, conceded / gain, result, *weighed])
        return decision

    def standing(self, view: State, seat: int) -> list[int]:
        """The lead, the round, and what the heuristic makes of the best move."""
        moves = self.ruleset.legal_moves(view) if self.ruleset.status(view).to_move == seat else []
        advice = self._adviser.advice(self.ruleset, view, moves)
        return self._outline(view, seat, next(iter(advice.values()), None))

    def _outline(self, world: State, seat: int, best: Advice | None) -> list[int]:
        ours, theirs = self.points(world, world.scores, seat)
        return [
            *number_tokens("#lead", ours - theirs),
            *number_tokens("#round", world.round),
            *number_tokens("#promise", round(best.value / self._step) if best else 0),
        ]

    def _outcome(
        self, world: State, seat: int, move: Move, given: Advice | None
    ) -> tuple[list[int], float]:
        """The scores at the end of a move's turn, and the result if the game is then over."""
        if given and not given.ends and (self.layout.trusts or given.scores == world.scores):
            return given.scores, 0
        after = self.after(world, move)
        is_over = self.ruleset.status(after).to_move is None
        return after.scores, self.result(after, seat) if is_over else 0


def sight_of(ruleset: Ruleset, players: int, layout: Layout) -> Sight:
    """How a game with this layout is read."""
    kind = Sight if layout.advice is None else Skimming if layout.skims else Advised
    return kind(ruleset, players, layout)
