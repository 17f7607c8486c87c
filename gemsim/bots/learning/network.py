"""The model: tokens' vectors are summed, and one hidden layer makes a number of the sum."""

from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.bots.learning.sight import Decision
from gemsim.bots.learning.tokens import TOKENS

UNITS = 32

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    """Two such networks over the same tokens. One chooses moves, and one judges positions.

    Attributes:
        tokens: The tokens that have been met. Others count for nothing.
        choosing: A row for each of them: its vector, and last its direct part in the output.
        judging: The same for the other network.
        outputs: What each hidden unit adds to the output, with a row for each network.
        figures: What each of a move's figures adds to its logit.
    """

    tokens: NDArray[np.int32]
    choosing: Floats
    judging: Floats
    outputs: Floats
    figures: Floats


def softened(weights: Weights, share: float) -> Weights:
    """Weights with only that share of what the tokens add to each logit."""
    choosing, outputs = weights.choosing.copy(), weights.outputs.copy()
    choosing[:, UNITS] *= share
    outputs[0] *= share
    return replace(weights, choosing=choosing, outputs=outputs)


class Network:
    """Weights laid out for one decision at a time."""

    def __init__(self, weights: Weights) -> None:
        self._weights, known = weights, np.arange(len(weights.tokens))
        self._rows = np.zeros(2 * TOKENS, np.int32)
        self._rows[weights.tokens] = 1 + known
        self._rows[weights.tokens + TOKENS] = 1 + len(known) + known
        nothing = np.zeros((1, UNITS + 1), np.float32)
        self._choosing = np.concatenate([nothing, weights.choosing, -weights.choosing])
        self._judging = np.concatenate([nothing, weights.judging])

    def logits(self, decision: Decision) -> Any:
        """How much each move is liked. Its chance is in proportion to exp(logit)."""
        groups = [decision.position, *decision.moves]
        starts = list(accumulate(map(len, groups), initial=0))
        tokens = np.fromiter(chain.from_iterable(groups), np.intp, starts.pop())
        sums = np.add.reduceat(self._choosing.take(self._rows.take(tokens), axis=0), starts)
        figures = np.array(decision.figures, np.float32) * self._weights.figures
        return output(sums[1:] + sums[0], self._weights.outputs[0]) + figures.sum(axis=1)

    def value(self, position: list[int]) -> float:
        """What the mover can expect of the rest of the game."""
        sums = self._judging.take(self._rows.take(position), axis=0).sum(axis=0, keepdims=True)
        return float(output(sums, self._weights.outputs[1])[0])


def output(sums: Floats, weights: Floats) -> Any:
    """No BLAS is used, since its rounding can depend on the number of threads."""
    return np.einsum("ij,j->i", np.maximum(sums[:, :UNITS], 0), weights) + sums[:, UNITS]
