"""Going through a run's games again, to count where each component was offered and picked."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gemsim.core.moves import Move, text_in
from gemsim.core.ruleset import State
from gemsim.play.base import state_in
from gemsim.play.game import Game
from gemsim.runs.futures import Floats, result_of
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.runs.start import dealt
from gemsim.studies.component_uses import Component, Uses


class Turn(NamedTuple):
    """One move of a game, with the state before it."""

    seat: int
    state: State
    legal: list[Move]
    made: str


class Replay(NamedTuple):
    """One game of a run, and each seat's share of its win."""

    deal_seed: int
    turns: list[Turn]
    chances: Floats


def replays(run: Run, job: Job) -> Iterator[Replay]:
    """The games of the run that `job` made, from its move log."""
    ruleset, seeds = job.ruleset, iter(run.read("games", columns=["deal_seed"]).deal_seed.tolist())
    for part in run.parts("moves", columns=["game_id", "seat", "move"]):
        seats, texts = part.seat.tolist(), part.move.tolist()
        for places in part.groupby("game_id").indices.values():
            seed, turns = next(seeds), []
            state = state_in(dealt(ruleset, job.players, job.start, seed))
            for at in map(int, places):
                turns.append(Turn(seats[at], state, legal := ruleset.legal_moves(state), texts[at]))
                state = ruleset.after(state, legal[[*map(text_in, legal)].index(texts[at])])
            yield Replay(seed, turns, result_of(Game(ruleset, state), 1).chances[0, 0])


def moves_in(games: Sequence[Replay]) -> dict[str, Move]:
    """Each move that was ever legal, by its text."""
    legal = [move for game in games for turn in game.turns for move in turn.legal]
    return dict(zip(map(text_in, legal), legal, strict=True))


def _marks(rows: Sequence[Sequence[Any]], columns: Sequence[Any]) -> Any:
    """A sparse table with a 1 wherever a row lists a column."""
    place_of = {name: at for at, name in enumerate(columns)}
    places = np.fromiter(map(place_of.__getitem__, chain.from_iterable(rows)), np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(places)), places, starts), (len(rows), len(columns)))


class Offers:
    """The components that players could take or leave, where another of their kind was one too.

    Attributes:
        components: All that any legal move of these games used, in order.
    """

    def __init__(self, games: Sequence[Replay], uses: Uses) -> None:
        self._games, moves = games, moves_in(games)
        self._turns = [(at, turn) for at, game in enumerate(games) for turn in game.turns]
        by_move = [[*uses[move]] for move in moves.values()]
        self.components = sorted(set(chain.from_iterable(by_move)))
        using, texts = _marks(by_move, self.components), list(moves)
        self._used = _marks([[turn.made] for _, turn in self._turns], texts) @ using
        legal = _marks([[*map(text_in, turn.legal)] for _, turn in self._turns], texts)
        self._offered = self._among_rivals(legal @ using, legal @ (using.sum(axis=1) > 0))

    def _among_rivals(self, ways: Any, using_any: Floats) -> Any:
        """From how many of each turn's legal moves use each component, and how many use any."""
        ways = ways.tocoo()
        is_optional = ways.data < using_any[ways.row]
        turns, places = ways.row[is_optional], ways.col[is_optional]
        kinds = np.unique([each.kind for each in self.components], return_inverse=True)[1]
        groups = turns.astype(np.int64) * len(kinds) + kinds[places]
        _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        kept = sizes[group] > 1
        return csr_array((np.ones(kept.sum()), (turns[kept], places[kept])), ways.shape)

    def counts(self) -> list[Floats]:
        """By game and component: the offers, the picks, its users, and the wins of those."""
        chances = np.array([game.chances for game in self._games])
        games, players = chances.shape
        by_game = _marks([[at] for at, _ in self._turns], range(games)).T
        seats = [[at * players + turn.seat] for at, turn in self._turns]
        has_used = (_marks(seats, range(chances.size)).T @ self._used).toarray() > 0
        has_used = has_used.reshape(games, players, len(self.components))
        return [
            (by_game @ self._offered).toarray(),
            (by_game @ self._offered.multiply(self._used)).toarray(),
            has_used.sum(axis=1),
            (has_used * chances[:, :, None]).sum(axis=1),
        ]

    def decisions(self) -> Iterator[tuple[int, Turn, list[Component]]]:
        """Each turn that had an offer, after its game's place."""
        rows = self._offered.tolil().rows
        for (game, turn), places in zip(self._turns, rows, strict=True):
            if places:
                yield game, turn, [self.components[at] for at in places]
