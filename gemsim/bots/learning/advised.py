"""What the learner sees of a decision in a subclass of a built-in game, where it has advice."""

from collections.abc import Sequence
from operator import add, sub

from gemsim.bots.learning.advice import MOST_ADVISED, Advice, adviser_for
from gemsim.bots.learning.end_bonus import end_bonus
from gemsim.bots.learning.sight import Decision, Layout, Sight
from gemsim.bots.learning.tokens import number_tokens, token
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State

SURPRISE = 3  # The place, among a move's figures, of the points that the parent does not expect.
LARGEST_FIGURE = 30
# What is worth leaving the heuristic's plan for, in its usual steps. To dodge a penalty is to give
# up what the plan had prepared, so that must save more.
REWARD, SAVING = 1, 4


class Advised(Sight):
    """It reads the heuristic's best moves in full, and has the heuristic's features of each."""

    def __init__(self, ruleset: Ruleset, players: int, layout: Layout) -> None:
        super().__init__(ruleset, players, layout)
        assert layout.advice is not None
        self._adviser, self._step = adviser_for(ruleset, players), layout.advice

    def decision(self, view: State, seat: int, moves: Sequence[Move]) -> Decision:
        """The advised moves, as any game's are read, with their features."""
        world = self.world(view, seat)
        advice = self._advice(world, moves)
        afters = {at: self.after(world, moves[at]) for at in advice}
        surprises = self._surprises(world, seat, advice, self._scores(world, afters))
        best, kept = next(iter(advice.values())), self._shortlist(advice, surprises)
        decision = self.reading(view, world, seat, moves, {at: afters[at] for at in kept})
        for figures, at in zip(decision.figures, kept, strict=True):
            given = kept[at]
            if best and not given and self._is_idle(world, moves, afters[at]):
                given = best._replace(is_allowed=False)
            figures.extend(self._weighed(given, best, surprises[at]))
        return decision

    def _is_idle(self, world: State, moves: Sequence[Move], after: State) -> bool:
        """Whether a solitaire's new move gains nothing, and might be made back and forth.

        Of two new moves that undo each other, the one that leaves more choice is not idle.
        """
        if self.players > 1 or after.scores > world.scores:
            return False
        ruleset, now = self.ruleset, set(map(str, moves))
        replies = ruleset.legal_moves(after)
        undoing = [
            reply
            for reply in replies
            if set(map(str, ruleset.legal_moves(ruleset.after(after, reply)))) == now
        ]
        if not undoing or len(replies) <= len(moves):
            return bool(undoing)
        return any(self._adviser.advice(ruleset, after, undoing).values())

    def _advice(self, world: State, moves: Sequence[Move]) -> dict[int, Advice | None]:
        most = len(moves) if self.layout.rescores else MOST_ADVISED
        return self._adviser.advice(self.ruleset, world, moves, most)

    def _scores(self, world: State, afters: dict[int, State]) -> dict[int, list[int]]:
        """Those after each move, with what it adds to an end bonus."""
        scores = {at: after.scores for at, after in afters.items()}
        if self.layout.counts_ending and (before := end_bonus(world)):
            for at, after in afters.items():
                is_paid = self.ruleset.status(after).to_move is None
                bonus = [0] * self.players if is_paid else end_bonus(after) or before
                scores[at] = list(map(add, after.scores, map(sub, bonus, before)))
        return scores

    def _surprises(
        self,
        world: State,
        seat: int,
        advice: dict[int, Advice | None],
        scores: dict[int, list[int]],
    ) -> dict[int, float]:
        """What the house rule adds to the lead that each move gives."""
        best, found = next(iter(advice.values())), dict[int, float]()
        for at, given in advice.items():
            expected = like.scores if (like := given or best) else world.scores
            ours, theirs = self.points(world, list(map(sub, scores[at], expected)), seat)
            found[at] = ours - theirs
        return found

    def _shortlist(
        self, advice: dict[int, Advice | None], surprises: dict[int, float]
    ) -> dict[int, Advice | None]:
        """The heuristic's best moves, and those that the house rule favours over all of them.

        A move that gains much is allowed even outside the heuristic's plan. In a solitaire it is
        not, because the bot could then put a costly move off for ever.
        """
        known = [(at, given) for at, given in advice.items() if given]
        best = known[:MOST_ADVISED]
        bar = max((surprises[at] for at, given in best if given.is_allowed), default=0)
        kept: dict[int, Advice | None] = dict(best)
        for at, given in known:
            gain = (surprises[at] - bar) / self._step
            if self.players > 1 and gain > (REWARD if surprises[at] > 0 else SAVING):
                kept[at] = given._replace(is_allowed=True)
            elif gain > 0 and given.is_allowed:
                kept[at] = given
        return kept | {at: None for at, given in advice.items() if not given}

    def _weighed(self, given: Advice | None, best: Advice | None, surprise: float) -> list[float]:
        """What a house rule adds to a move's points, whether it leads nowhere, and its features.

        A move that the heuristic does not know is taken to be like its best, but for the points.
        """
        if best is None:
            return [surprise / self.layout.gain, 0.0, *[0.0] * len(self._adviser.weights)]
        given, step = given or best, self._step
        figures = [surprise / step, float(not given.is_allowed)]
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
        advice = self._advice(world, moves)
        outcomes = {at: self._outcome(world, seat, moves[at], advice[at]) for at in advice}
        surprises = self._surprises(world, seat, advice, {at: outcomes[at][0] for at in advice})
        ours, theirs = self.points(world, world.scores, seat)
        best = next(iter(advice.values()))
        kept = self._shortlist(advice, surprises)
        decision = Decision(self._outline(world, seat, best), list(kept), [], [])
        for at, given in kept.items():
            scores, result = outcomes[at]
            gained, conceded = map(sub, self.points(world, scores, seat), (ours, theirs))
            tokens = [token("#move", str(moves[at])), *number_tokens("#gain", gained - conceded)]
            weighed = self._weighed(given, best, surprises[at])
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
