"""Improving the weights from one round of games.

The method is proximal policy optimisation (Schulman and others, 2017), with generalised advantages
and a bonus for mixing moves.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.learning.network import UNITS, Floats, Weights, output
from gemsim.bots.learning.self_play import Experience
from gemsim.bots.learning.tokens import TOKENS

CHOOSING_RATE, JUDGING_RATE, FIGURES_RATE = 5e-3, 2e-3, 0.02
ADVISED_PACE = 0.2  # Tokens start as noise, which would drown good advice if they grew as quickly.
EPOCHS, BATCHES = 3, 4
CLIP = 0.2  # How far one round may change a move's chance.
CARRIED = 0.7  # The share of the next decision's surprise that is put down to this one.
FIRST_SPREAD = 0.05
USUAL_LEAD = 2.0  # What a lead of the usual size is worth, where a win is worth 1.
SETTLING_EPOCHS, SETTLING_PACE = 6, 0.5


class Aim(NamedTuple):
    """What a seat plays for: its result, and `per_point` for each point of its lead."""

    per_point: float
    has_rivals: bool

    def worth(self, lead: Any, result: Any) -> Any:
        """Of a finished game. Against rivals, no lead makes a loss better than a win."""
        margin = self.per_point * lead
        if self.has_rivals:
            margin = np.where(margin * result < 0, 0, margin)
        return margin + result


def aim_of(leads: NDArray[Any], results: NDArray[Any], *, has_rivals: bool) -> Aim:
    """Points count as far as they go with winning. Where the lowest score wins, they are a loss."""
    if not len(leads) or not np.ptp(leads):
        return Aim(0.0, has_rivals)
    agreement = np.corrcoef(leads, results)[0, 1] if np.ptp(results) else 1.0
    per_point = USUAL_LEAD * np.clip(2 * agreement, -1, 1) / leads.std()
    return Aim(round(float(per_point), 6), has_rivals)


class _Adam:
    """One array of parameters, with Adam's running means of its gradients."""

    def __init__(self, values: Floats) -> None:
        self.values, self._steps = values.copy(), 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def grow(self, rows: Floats) -> None:
        self.values = np.concatenate([self.values, rows])
        self._mean = np.concatenate([self._mean, np.zeros_like(rows)])
        self._square = np.concatenate([self._square, np.zeros_like(rows)])

    def descend(self, gradient: Floats, rate: float) -> None:
        self._steps += 1
        self._mean += 0.2 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.8**self._steps)
        self.values -= rate * self._mean / (np.sqrt(self._square) + np.float32(1e-9))


@dataclass(frozen=True)
class _Batch:
    """Some decisions. `starts` has the first move of each, and `owners` each move's decision."""

    positions: Any
    moves: Any
    figures: Floats
    starts: NDArray[Any]
    owners: NDArray[Any]
    chosen: NDArray[Any]

    def of(self, decisions: NDArray[Any]) -> "_Batch":
        choices = np.diff(self.starts, append=len(self.owners))[decisions]
        starts, owners = np.cumsum(choices) - choices, np.repeat(np.arange(len(choices)), choices)
        shift = self.starts[decisions] - starts
        rows = np.arange(len(owners)) + shift[owners]
        tables = self.positions[decisions], self.moves[rows], self.figures[rows]
        return _Batch(*tables, starts, owners, self.chosen[decisions] - shift)


class Pupil:
    """Weights that are being trained."""

    def __init__(self, weights: Weights, rng: np.random.Generator, *, advised: bool) -> None:
        self._rng = rng
        self._token_rate = CHOOSING_RATE * (ADVISED_PACE if advised else 1)
        self._tokens = weights.tokens
        self._memory: list[tuple[_Batch, Floats]] = []
        self._rows = np.full(TOKENS, -1, np.int32)
        self._rows[weights.tokens] = np.arange(len(weights.tokens))
        self._choosing, self._judging = _Adam(weights.choosing), _Adam(weights.judging)
        self._outputs = [_Adam(row) for row in weights.outputs]
        self._figures = _Adam(weights.figures)

    def weights(self) -> Weights:
        """As they now stand."""
        return Weights(
            self._tokens,
            self._choosing.values.copy(),
            self._judging.values.copy(),
            np.stack([each.values for each in self._outputs]),
            self._figures.values.copy(),
        )

    def learn(
        self, games: Experience, aim: Aim, *, pace: float, mixing: float, remember: bool
    ) -> None:
        """Learn from games that the present weights played."""
        if not len(games.chosen):
            return
        self._meet(games)
        whole = self._batch(games)
        before = self._log_chances(whole)[0][whole.chosen]
        values = output(whole.positions @ self._judging.values, self._outputs[1].values)
        advantages = _advantages(games, values, aim)
        targets = values + advantages
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
        groups = np.array_split(self._rng.permutation(len(before)), min(BATCHES, len(before)))
        batches = [(whole.of(group), group) for group in groups]
        if remember:
            self._memory.append((batches[0][0], np.exp(self._log_chances(batches[0][0])[0])))
        for _ in range(EPOCHS):
            for batch, group in batches:
                self._choose_better(batch, before[group], advantages[group], pace, mixing)
                self._judge_better(batch, targets[group], pace)

    def settle(self) -> None:
        """Take on the average way of playing in the rounds that were remembered.

        Where moves must be mixed, self-play circles round the right mix, and never stops on it.
        """
        rounds, self._memory = self._memory * SETTLING_EPOCHS, []
        for step, at in enumerate(self._rng.permutation(len(rounds))):
            batch, chances = rounds[at]
            for table in (batch.positions, batch.moves):
                table.resize(table.shape[0], len(self._tokens))
            logs, sums = self._log_chances(batch)
            slopes = (np.exp(logs) - chances) / len(batch.starts)
            self._step(batch, slopes, sums, SETTLING_PACE * (1 - step / len(rounds)))

    def _meet(self, games: Experience) -> None:
        """Give each new token a vector. Only the first are random, so later ones change no move."""
        is_met = np.zeros(TOKENS, bool)
        is_met[games.positions] = is_met[games.moves % TOKENS] = True
        new = np.flatnonzero(is_met & (self._rows < 0)).astype(np.int32)
        self._rows[new] = len(self._tokens) + np.arange(len(new))
        spread = 0 if len(self._tokens) else FIRST_SPREAD
        self._tokens = np.concatenate([self._tokens, new])
        for table in (self._choosing, self._judging):
            rows = self._rng.standard_normal((len(new), UNITS + 1), np.float32) * spread
            rows[:, UNITS] = 0
            table.grow(rows)

    def _batch(self, games: Experience) -> _Batch:
        from scipy.sparse import csr_array

        def table(tokens: NDArray[Any], sizes: NDArray[Any]) -> Any:
            signs = np.where(tokens < TOKENS, np.float32(1), np.float32(-1))
            cells = signs, self._rows[tokens % TOKENS], np.append(0, np.cumsum(sizes))
            return csr_array(cells, (len(sizes), len(self._tokens)))

        starts = np.cumsum(games.choices) - games.choices
        return _Batch(
            table(games.positions, games.position_sizes),
            table(games.moves, games.move_sizes),
            games.figures,
            starts,
            np.repeat(np.arange(len(starts)), games.choices),
            starts + games.chosen,
        )

    def _log_chances(self, batch: _Batch) -> tuple[Floats, Floats]:
        """Of each move, with the sums that they were made from."""
        vectors, starts, owners = self._choosing.values, batch.starts, batch.owners
        sums = (batch.positions @ vectors)[owners] + batch.moves @ vectors
        logits = output(sums, self._outputs[0].values)
        logits += np.einsum("ij,j->i", batch.figures, self._figures.values)
        logits -= np.maximum.reduceat(logits, starts)[owners]
        return logits - np.log(np.add.reduceat(np.exp(logits), starts))[owners], sums

    def _choose_better(
        self, batch: _Batch, before: Floats, advantages: Floats, pace: float, mixing: float
    ) -> None:
        logs, sums = self._log_chances(batch)
        chances, owners = np.exp(logs), batch.owners
        ratios = np.exp(np.minimum(logs[batch.chosen] - before, 2))
        has_room = (ratios - 1) * np.sign(advantages) < CLIP
        pulls = has_room * ratios * advantages
        entropies = -np.add.reduceat(chances * logs, batch.starts)
        slopes = chances * (pulls[owners] + mixing * (logs + entropies[owners]))
        slopes[batch.chosen] -= pulls
        self._step(batch, slopes / len(pulls), sums, pace)

    def _step(self, batch: _Batch, slopes: Floats, sums: Floats, pace: float) -> None:
        by_sum, by_output = _back(slopes, sums, self._outputs[0].values)
        by_position = np.add.reduceat(by_sum, batch.starts)
        gradient = batch.moves.T @ by_sum + batch.positions.T @ by_position
        self._choosing.descend(gradient, pace * self._token_rate)
        self._outputs[0].descend(by_output, pace * CHOOSING_RATE)
        self._figures.descend(np.einsum("i,ij->j", slopes, batch.figures), pace * FIGURES_RATE)

    def _judge_better(self, batch: _Batch, targets: Floats, pace: float) -> None:
        sums = batch.positions @ self._judging.values
        errors = (output(sums, self._outputs[1].values) - targets) / len(targets)
        by_sum, by_output = _back(errors, sums, self._outputs[1].values)
        self._judging.descend(batch.positions.T @ by_sum, pace * JUDGING_RATE)
        self._outputs[1].descend(by_output, pace * JUDGING_RATE)


def _back(slopes: Floats, sums: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """From the loss's slope at each output to its slopes at the sums and at the output weights."""
    by_sum = np.empty_like(sums)
    by_sum[:, :UNITS] = (sums[:, :UNITS] > 0) * weights * slopes[:, None]
    by_sum[:, UNITS] = slopes
    return by_sum, np.einsum("i,ij->j", slopes, np.maximum(sums[:, :UNITS], 0))


def _advantages(games: Experience, values: Floats, aim: Aim) -> Floats:
    """How much better each decision turned out than was expected.

    A value leaves out the lead so far, so that points count at the move that gains them.
    """
    lengths, leads, results = games.stories[games.stories[:, 0] > 0].T
    last = np.cumsum(lengths).astype(int) - 1
    expected = values + aim.per_point * games.leads
    following = np.roll(expected, -1)
    following[last] = aim.worth(leads, results)
    carried = np.full(len(values), CARRIED)
    carried[last] = 0
    advantages, later = [], 0.0
    for surprise, share in zip((following - expected)[::-1].tolist(), carried[::-1], strict=True):
        later = surprise + share * later
        advantages.append(later)
    return np.array(advantages[::-1], np.float32)
