"""Playing the games that the learner learns from."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.learning.advised import sight_of
from gemsim.bots.learning.network import Network, Weights
from gemsim.bots.learning.sight import Decision, Layout, Sight
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State


@dataclass(frozen=True)
class Table:
    """What is played. A game is left after `longest` moves, so that stalling costs little time."""

    ruleset: Ruleset
    players: int
    layout: Layout
    longest: int


@dataclass(frozen=True)
class Experience:
    """Some games. A story is one seat's decisions in one game, which lie together in order.

    Attributes:
        positions: The tokens of all positions, and `position_sizes` how many each has.
        moves: The tokens of all moves, and `move_sizes` how many each has.
        figures: A row for each move.
        choices: For each decision, the number of moves, and `chosen` the place of the one made.
        leads: For each decision, how far the mover's side was ahead.
        stories: For each story, its number of decisions, its final lead, and its result.
        plies: The moves that were made, forced ones too.
    """

    positions: NDArray[np.int32]
    position_sizes: NDArray[np.int32]
    moves: NDArray[np.int32]
    move_sizes: NDArray[np.int32]
    figures: NDArray[np.float32]
    choices: NDArray[np.int32]
    chosen: NDArray[np.int32]
    leads: NDArray[np.float32]
    stories: NDArray[np.float64]
    plies: NDArray[np.int32]

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        """All their games, in order."""
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))


@dataclass
class _Story:
    decisions: list[Decision] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)
    leads: list[float] = field(default_factory=list)
    final_lead: float = 0
    result: float = 0


def pick(logits: Any, temperature: float, rng: random.Random) -> int:
    """A move's place, with a chance in proportion to exp(logit / temperature)."""
    values = logits.tolist()
    best = max(values)
    chances = [math.exp((value - best) / temperature) for value in values]
    return rng.choices(range(len(values)), chances)[0]


def safe_pick(
    sight: Sight,
    view: State,
    seat: int,
    moves: Sequence[Move],
    logits: Any,
    at: int,
) -> int:
    """The place `at`, or if that move is a blunder, that of the best liked move which is none."""
    if not sight.is_blunder(view, seat, moves[at]):
        return at
    others = (other for other in np.argsort(-logits, kind="stable").tolist() if other != at)
    return next((other for other in others if not sight.is_blunder(view, seat, moves[other])), at)


def play(table: Table, weights: Weights, seeds: Sequence[int]) -> Experience:
    """One game for each seed, with the same weights in every seat."""
    sight, network = sight_of(table.ruleset, table.players, table.layout), Network(weights)
    games = [_game(sight, network, seed, table.longest) for seed in seeds]
    stories = [story for game, _ in games for story in game]
    decisions = [decision for story in stories for decision in story.decisions]
    positions = [decision.position for decision in decisions]
    moves = [move for decision in decisions for move in decision.moves]
    figures = [row for decision in decisions for row in decision.figures]

    def numbers(values: Any) -> NDArray[np.int32]:
        return np.fromiter(values, np.int32)

    return Experience(
        positions=numbers(chain.from_iterable(positions)),
        position_sizes=numbers(map(len, positions)),
        moves=numbers(chain.from_iterable(moves)),
        move_sizes=numbers(map(len, moves)),
        figures=np.array(figures, np.float32).reshape(len(moves), len(weights.figures)),
        choices=numbers(len(decision.moves) for decision in decisions),
        chosen=numbers(at for story in stories for at in story.chosen),
        leads=np.array([lead for story in stories for lead in story.leads], np.float32),
        stories=np.array([(len(s.chosen), s.final_lead, s.result) for s in stories], np.float64),
        plies=numbers(plies for _, plies in games),
    )


def _game(sight: Sight, network: Network, seed: int, longest: int) -> tuple[list[_Story], int]:
    ruleset, rng = sight.ruleset, random.Random(seed)
    state, plies = ruleset.start(sight.players, seed)[0], 0
    stories = [_Story() for _ in range(sight.players)]
    while (moves := ruleset.legal_moves(state)) and plies < longest:
        at = 0
        if moves[1:]:
            status = ruleset.status(state)
            seat = status.to_move or 0
            view = ruleset.seen(state, seat, rng.getrandbits(64))
            decision, story = sight.decision(view, seat, moves), stories[seat]
            logits, moves = network.logits(decision), [moves[at] for at in decision.places]
            at = pick(logits, 1, rng)
            ours, theirs = sight.points(state, status.scores, seat)
            story.decisions.append(decision)
            story.chosen.append(at)
            story.leads.append(ours - theirs)
            at = safe_pick(sight, view, seat, moves, logits, at)
        state, plies = ruleset.after(state, moves[at]), plies + 1
    for seat, story in enumerate(stories):
        ours, theirs = sight.points(state, ruleset.scores(state), seat)
        story.final_lead, story.result = ours - theirs, -1 if moves else sight.result(state, seat)
    return stories, plies
