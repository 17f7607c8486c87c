"""Getting a trained model for some rules: from memory, from the disk, or by training one."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gemsim.bots.learning import course
from gemsim.bots.learning.advice import has_adviser
from gemsim.bots.learning.model import Model, as_bytes, read_models
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.support.files import prune, write_file
from gemsim.version import __version__

METHOD = 4  # Raised whenever a model would be read or trained otherwise.
MOST_REMEMBERED = 16

_remembered: dict[str, list[Model]] = {}


def shelf() -> Path:
    """The folder in which models are kept."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("GEMSIM_CACHE") or user_cache_path("gemsim", False), "learners")


@dataclass(frozen=True)
class Training:
    """How a bot is trained, and the models that it holds, which travel to workers with it.

    Attributes:
        baseline: The rules whose model is trained further, for a variant.
    """

    games: int | None = None
    seed: int = 0
    advice: bool = True
    baseline: Ruleset | None = None
    held: dict[tuple[Any, ...], Model] = field(default_factory=dict, compare=False)

    def __deepcopy__(self, _memo: object) -> "Training":
        return self

    def apart(self) -> "Training":
        """The same, but what either comes to hold is not the other's."""
        return replace(self, held=dict(self.held))

    def from_baseline(self, baseline: Ruleset) -> "Training":
        """That of a variant. A variant of a variant starts from the first baseline too."""
        return replace(self, baseline=self.baseline or baseline, held={})

    def hold(self, ruleset: Ruleset, players: int, model: Model) -> None:
        """Play these rules with this model, as a stored run did."""
        self.held[_game(ruleset, players)] = model

    def model(
        self, ruleset: Ruleset, players: int, n_jobs: int | None = -1, *, progress: bool = True
    ) -> Model:
        """The one with which the bot plays these rules."""
        game = _game(ruleset, players)
        if game not in self.held:
            self.held[game] = self.stages(ruleset, players, n_jobs, progress=progress)[-1]
        return self.held[game]

    def stages(
        self, ruleset: Ruleset, players: int, n_jobs: int | None, *, progress: bool
    ) -> list[Model]:
        """The model at each stage of its training."""
        baseline = self.baseline
        if baseline is not None and not _allows(baseline, players):
            baseline = None
        key = self._key(ruleset, players, baseline)
        stages = _remembered.pop(key, None) or _from_shelf(key)
        if not stages:
            if baseline is None:
                advised = self.advice and has_adviser(ruleset)
                start = course.untrained(ruleset, players, self.seed, advised=advised)
            else:
                first = replace(self, baseline=None)
                start = first.stages(baseline, players, n_jobs, progress=progress)[-1]
            lessons = course.Course(ruleset, players, start, self.games, self.seed)
            stages = lessons.stages(n_jobs, progress=progress)
            with suppress(GemsimError):  # Where nothing can be kept, it is trained each time.
                write_file(shelf() / f"{key}.npz", as_bytes(stages))
                prune(shelf(), "*.npz")
        _remembered[key] = stages
        for stale in list(_remembered)[:-MOST_REMEMBERED]:
            _remembered.pop(stale, None)
        return stages

    def is_known_to_give(self, ruleset: Ruleset, players: int, digest: str) -> bool:
        """Whether training for these rules alone has given that model. This trains nothing."""
        key = self._key(ruleset, players, None)
        stages = _remembered.get(key) or _from_shelf(key)
        return bool(stages) and stages[-1].digest == digest

    def _key(self, ruleset: Ruleset, players: int, baseline: Ruleset | None) -> str:
        advised = self.advice and has_adviser(ruleset)
        about = [METHOD, __version__, course.full_effort(), self.games, self.seed, advised]
        about += [_game(ruleset, players), baseline and _game(baseline, players)]
        return hashlib.sha256(repr(about).encode()).hexdigest()[:32]


def _game(ruleset: Ruleset, players: int) -> tuple[Any, ...]:
    return ruleset.spec.name, ruleset.spec.version, ruleset.key, players


def _allows(ruleset: Ruleset, players: int) -> bool:
    try:
        return bool(ruleset.check_players(players))
    except GemsimError:
        return False


def _from_shelf(key: str) -> list[Model]:
    file = shelf() / f"{key}.npz"
    with suppress(OSError):
        os.utime(file)
    try:
        return read_models(file)
    except GemsimError:
        return []
