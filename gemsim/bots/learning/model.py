"""A trained learner, and its file: NumPy arrays and some JSON, so that loading it runs no code."""

import hashlib
import io
import random
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt, PositiveFloat, PositiveInt

from gemsim.bots.learning.advised import sight_of
from gemsim.bots.learning.network import UNITS, Network, Weights
from gemsim.bots.learning.ppo import Aim
from gemsim.bots.learning.self_play import pick, safe_pick
from gemsim.bots.learning.sight import Layout, Sight
from gemsim.bots.learning.tokens import TOKENS
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State
from gemsim.errors import GemsimError

MOST_BYTES = 200_000_000
CAREFUL = 1  # With more noise than this, it does not look out for blunders.


class Notes(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """What goes with the weights.

    Attributes:
        temperature: How evenly it mixes its moves. In training this is 1.
        longest: The moves after which a game in training is left.
        is_for_stakes: Whether the lead matters for its own sake, as chips do.
        effort: What a whole training of this game may cost, in seconds of a usual core.
        games: The games that it has learnt from.
    """

    layout: Layout
    aim: Aim
    temperature: PositiveFloat
    longest: PositiveInt
    is_for_stakes: bool
    effort: float
    games: NonNegativeInt = 0

    @property
    def mixes_exactly(self) -> bool:
        """Whether the game has secrets, and is so small that the right mix of moves is learnt."""
        return self.temperature == 1


@dataclass(frozen=True, eq=False)
class Model:
    """All that a learner needs to play one game."""

    notes: Notes
    weights: Weights

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.notes, self.weights)

    @cached_property
    def network(self) -> Network:
        """The weights, ready for play."""
        return Network(self.weights)

    @cached_property
    def digest(self) -> str:
        """A hash of it all."""
        arrays = self.arrays().values()
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]

    def arrays(self) -> dict[str, Any]:
        """What its file holds. Defaults are left out, so that a new note changes no digest."""
        notes = self.notes.model_dump_json(exclude_defaults=True)
        return {"notes": np.array(notes), **vars(self.weights)}

    def sight(self, ruleset: Ruleset, players: int) -> Sight:
        """How it reads the game that it was trained for."""
        return sight_of(ruleset, players, self.notes.layout)

    def choose(
        self,
        sight: Sight,
        view: State,
        seat: int,
        moves: Sequence[Move],
        rng: random.Random,
        noise: float = 0,
    ) -> Move:
        """Its move, in a state that hides what `seat` cannot see."""
        if not moves[1:]:
            return moves[0]
        decision = sight.decision(view, seat, moves)
        logits, seen = self.network.logits(decision), [moves[at] for at in decision.places]
        at = pick(logits, self.notes.temperature + noise, rng)
        return seen[at if noise > CAREFUL else safe_pick(sight, view, seat, seen, logits, at)]

    def chances(
        self, sight: Sight, view: State, seat: int, moves: Sequence[Move], noise: float = 0
    ) -> Any:
        """How often `choose` makes each move."""
        decision, chances = sight.decision(view, seat, moves), np.zeros(len(moves))
        logits, seen = self.network.logits(decision), [moves[at] for at in decision.places]
        liked = np.exp((logits - logits.max()) / (self.notes.temperature + noise))
        for at, weight in enumerate(liked):
            made = at if noise > CAREFUL else safe_pick(sight, view, seat, seen, logits, at)
            chances[decision.places[made]] += weight
        return chances / chances.sum()


def as_bytes(models: Sequence[Model]) -> bytes:
    """A file with some models."""
    arrays = {f"{at}.{k}": v for at, model in enumerate(models) for k, v in model.arrays().items()}
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def read_models(file: Path) -> list[Model]:
    """The models in a file, checked."""
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it holds more than {MOST_BYTES:,} bytes")
        with np.load(file, allow_pickle=False) as arrays:
            count = max(1, sum(name.endswith(".notes") for name in arrays))
            return [_model(arrays, at) for at in range(count)]
    except Exception as error:  # A damaged archive can raise almost anything.
        cause = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise GemsimError(f"The learner's weights in {file} cannot be read: {cause}.") from None


def _model(arrays: Any, at: int) -> Model:
    weights = Weights(*(arrays[f"{at}.{field.name}"] for field in fields(Weights)))
    tokens, *floats = vars(weights).values()
    rows = len(tokens), UNITS + 1
    is_sound = (
        [array.shape for array in floats] == [rows, rows, (2, UNITS), (len(weights.figures),)]
        and all(array.dtype == np.float32 and np.isfinite(array).all() for array in floats)
        and (tokens.dtype, tokens.ndim) == (np.int32, 1)
        and ((tokens >= 0) & (tokens < TOKENS)).all()
    )
    if not is_sound:
        raise ValueError("its arrays do not fit together")
    return Model(Notes.model_validate_json(str(arrays[f"{at}.notes"])), weights)
