"""What a game tells the bots that weigh its features."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

MAX_WEIGHT = 10**6


@dataclass(frozen=True)
class Feature:
    """One thing that a bot weighs in a move. `start` is the weight from which tuning sets out."""

    name: str
    description: str
    start: float


@dataclass(frozen=True)
class Belief:
    """A number that features take for granted, and that could turn into a finding.

    `usual` is the value that `heuristic` holds. Any from `low` to `high` may be set.
    """

    name: str
    description: str
    usual: float
    low: float
    high: float


@dataclass(frozen=True)
class Style:
    """A way of playing: the tuned weights with those in `scale` multiplied, and other `beliefs`."""

    description: str
    scale: Mapping[str, float]
    beliefs: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Tuning:
    """The rules under which one shipped set of weights is tuned, and for how long."""

    players: int
    generations: int
    games: int
    preset: str = "default"
    rules: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Fitted:
    """Weights and beliefs that take the place of the heuristic's, as `tools/fit_expert.py` made.

    Attributes:
        file: Where they are kept, as JSON, in named sets.
        set_for: `(options, players)` to the name of a set. Without that set, nothing is replaced.
    """

    file: Path
    set_for: Callable[[Any, int], str]

    @cached_property
    def _sets(self) -> dict[str, dict[str, float]]:
        return dict(json.loads(self.file.read_bytes()))

    def values(self, options: Any, players: int) -> dict[str, float]:
        """Those that suit these rules."""
        return self._sets.get(self.set_for(options, players), {})


@dataclass(frozen=True)
class SearchPlan:
    """How `search` spends its play-outs in one game.

    Attributes:
        iterations: The default number of play-outs for a move.
        candidates: How many of the heuristic's best moves are played out.
        horizon_moves: A play-out stops after this many moves,
        horizon_rounds: or once this many rounds have ended.
        typical_moves: About how long a play-out then is, for sizing batches.
        trust: The heuristic's own value of a move counts as this many play-outs.
        fitted: Its own weights and beliefs, if it has any.
    """

    iterations: int = 200
    candidates: int = 4
    horizon_moves: int = 1000
    horizon_rounds: int = 1000
    trust: float = 0.0
    typical_moves: int = 50
    fitted: Fitted | None = None


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """A game's features and styles.

    Attributes:
        features: In the order in which the game measures them. The first sets the scale: it is in
            points, and tuning leaves its weight alone.
        beliefs: In the order in which the features read them.
        ignores_order: The features read neither the order of hidden cards nor the game's chance,
            and change nothing. `heuristic` is then spared a guess, which takes a fifth of its time.
        expert: How `expert` plays, if not as a `search` with fewer play-outs.
        weight_set: `(options, players)` to the name of the weights that suit them.
        tunings: For each such name, how its weights are made.
        weights_file: Where they are kept, as JSON.
        seconds_per_move: The heuristic's rough cost.
        slip: The noise of `casual` at its usual skill, in the units of the first feature.
        version: A hash of a designer's features.
    """

    features: tuple[Feature, ...] = (Feature("points", "Points gained by the end of the turn.", 1),)
    styles: Mapping[str, Style] = field(default_factory=dict)
    beliefs: tuple[Belief, ...] = ()
    ignores_order: bool = False
    search: SearchPlan = SearchPlan()
    expert: SearchPlan | None = None
    weight_set: Callable[[Any, int], str] | None = None
    tunings: Mapping[str, Tuning] = field(default_factory=dict)
    weights_file: Path | None = None
    seconds_per_move: float = 2e-6
    slip: float = 1.0
    version: str = ""

    @property
    def is_tuned(self) -> bool:
        """Whether the game ships with a bot whose strength is known."""
        return self.weights_file is not None

    @cached_property
    def _tuned(self) -> dict[str, dict[str, float]]:
        return json.loads(self.weights_file.read_bytes()) if self.weights_file else {}

    def weights(self, options: Any, players: int) -> dict[str, float]:
        """The shipped weights for these rules."""
        tuned = self._tuned.get(self.weight_set(options, players), {}) if self.weight_set else {}
        return {f.name: float(tuned.get(f.name, f.start)) for f in self.features}
