"""What a run's bots had learnt, in a file for each model beside `run.json`."""

import re
from pathlib import Path

from gemsim.bots.learning.model import Model, as_bytes, read_models
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.runs.store.manifest import Manifest
from gemsim.support.files import listed_in, write_file

_NAME = re.compile(r"learner-[0-9a-f]{16}\.npz")


def weights_in(folder: Path) -> list[Path]:
    """The files of weights in a run's folder."""
    return [file for file in listed_in(folder) if _NAME.fullmatch(file.name)]


def _file(folder: Path, digest: str) -> Path:
    return folder / f"learner-{digest}.npz"


def write_weights(folder: Path, job: Job) -> None:
    """Keep the models with which a job is played."""
    for model in {model.digest: model for model in job.models().values()}.values():
        write_file(_file(folder, model.digest), as_bytes([model]))


def stored_model(folder: Path, digest: str) -> Model | None:
    """One of a run's models, unless its file is lost or damaged."""
    try:
        model = read_models(_file(folder, digest))[-1]
    except GemsimError:
        return None
    return model if model.digest == digest else None


def adopt_weights(folder: Path, stored: Manifest, job: Job) -> None:
    """Have a job's bots play with a run's models. One that cannot be read is trained again."""
    described = {bot["name"]: bot for bot in job.lineup.describe()}
    alike = [bot["name"] for bot in stored["bots"] if described.get(bot["name"]) == bot]
    for name, training in job.lineup.trainings().items():
        digest = stored.get("weights", {}).get(name) if name in alike else None
        if digest and (model := stored_model(folder, digest)):
            training.hold(job.ruleset, job.players, model)
