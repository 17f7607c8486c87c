"""Playing one stretch of a run's games. This is where the kinds of game part ways."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from numpy.typing import NDArray

from gemsim.plain.ruleset import PlainRuleset
from gemsim.runs import compiled_batch, plain_batch
from gemsim.runs.job import Job
from gemsim.runs.played import Played
from gemsim.support.halt import Halt

SECONDS_TO_START_WORKERS = 1.0


def play(job: Job, ids: range, halt: Halt | None = None) -> Played:
    """Play the games with these numbers."""
    return _player_of(job).play(  # type: ignore[no-any-return]
        job, job.schedule.games(ids), halt or Halt()
    )


def follow(job: Job, ids: range, texts: Sequence[str], script: NDArray[Any]) -> Played:
    """Play these games by their logged moves, which `script` gives as places among `texts`.

    Raises `OffScript` for a game that does not follow them.
    """
    return _player_of(job).follow(  # type: ignore[no-any-return]
        job, job.schedule.games(ids), texts, script
    )


def suits_threads(job: Job) -> bool:
    """Whether a job is played without the interpreter lock, or is too short for processes."""
    if job.lineup.python_bots():
        return False
    is_short = job.games * job.seconds_per_game() < SECONDS_TO_START_WORKERS
    return is_short or (_player_of(job) is compiled_batch and not job.lineup.runs_in_python)


def _player_of(job: Job) -> ModuleType:
    return plain_batch if isinstance(job.ruleset, PlainRuleset) else compiled_batch
