"""Playing the parts that a run lacks, whether it is new, stopped, damaged or growing."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from gemsim.errors import GemsimError, RulesError, warn
from gemsim.runs.batch import play, suits_threads
from gemsim.runs.bot_errors import bot_failures
from gemsim.runs.continuity import check_same_code, other_code
from gemsim.runs.job import Job
from gemsim.runs.repeatability import play_twice, unrepeatable, unrepeatable_rules
from gemsim.runs.run import Run, store_of
from gemsim.runs.store.folders import Target, check_free, holds_run, parts_in, sole_writer
from gemsim.runs.store.manifest import check_same, manifest_of, read_manifest
from gemsim.runs.store.repair import drop_faulty_parts
from gemsim.runs.store.store import Store, temporary_store
from gemsim.runs.store.tables import encode
from gemsim.runs.store.weights import adopt_weights, write_weights
from gemsim.support.checks import flag
from gemsim.support.halt import Halt
from gemsim.support.notebook import progress_bar, tell
from gemsim.support.workers import WorkerError, as_finished, checked_jobs

Label = TypeVar("Label")
Finished = tuple[range, dict[str, bytearray]]


@dataclass(frozen=True)
class Execution:
    """How jobs are run: by how many workers, whether with a bar, and where to. No game changes."""

    n_jobs: int | None
    progress: bool = False
    target: Target = field(default_factory=Target)

    @classmethod
    def of(
        cls,
        n_jobs: object,
        progress: object,
        *,
        out: object = None,
        overwrite: object = False,
        resume: object = False,
    ) -> "Execution":
        """Check a user's arguments."""
        target = Target.of(out, overwrite, resume)
        return cls(checked_jobs(n_jobs), flag("progress", progress), target)

    def inside(self, name: str) -> "Execution":
        """The same for one of several runs, which gets a folder of its own."""
        return replace(self, target=self.target.inside(name))

    def bar(self, games: int, title: str) -> Any:
        """A progress bar, which is shown only if one is wanted."""
        return progress_bar(games, title, show=self.progress)


def check_target(job: Job, target: Target, *, staged: bool = False) -> None:
    """Refuse a folder before any work is done. A job that is `staged` may find later stages."""
    folder = target.folder
    if folder is None:
        return
    if target.overwrite or not holds_run(folder):
        check_free(folder, overwrite=target.overwrite)
        return
    stored = read_manifest(folder)
    check_same(folder, stored, job)
    if _has_games(folder):
        adopt_weights(folder, stored, job)
        check_same_code(Store.open(folder), job, resume=target.resume)
    if job.games < stored["parts"][-1] and not (staged and job.games in stored["parts"]):
        raise _too_few(folder, stored["parts"][-1], job.games)


def _has_games(folder: Path) -> bool:
    return holds_run(folder) and any(parts_in(folder / "games"))


def _too_few(folder: Path, stored: int, games: int) -> GemsimError:
    return GemsimError(
        f"{folder} holds a run with other settings: games is {stored:,} there and {games:,} here, "
        "and a run can only grow. Ask for as many, choose another folder, or pass overwrite=True "
        "to replace it."
    )


def run_job(job: Job, execution: Execution, bar: Any) -> Run:
    """Play a job's games into a target that `check_target` has passed."""
    target, n_jobs = execution.target, execution.n_jobs
    folder = target.folder
    if folder is None:
        with temporary_store(manifest_of(job)) as store:
            return _complete(store, job, n_jobs, bar)
    with sole_writer(folder):
        if _has_games(folder) and not target.overwrite:
            store = Store.open(folder)
            check_same(folder, store.manifest, job)  # Another writer may have come and gone.
            drop_faulty_parts(store)
            return _complete(store, job, n_jobs, bar)
        with closing(_finished_parts(job, job.parts(), folder, n_jobs)) as finished:
            # A bot that fails at once must not cost the earlier run.
            first = list(islice(finished, int(_has_games(folder))))
            store = Store.create(
                folder, manifest_of(job), overwrite=target.overwrite or holds_run(folder)
            )
            write_weights(folder, job)
            _fill(store, chain(first, finished), bar)
    return Run(store, job.lineup)


@contextmanager
def open_runs(
    jobs: Sequence[Job],
    folders: Sequence[str],
    title: str,
    execution: Execution,
    *,
    staged: bool = False,
) -> Iterator[tuple[list[Run], Any]]:
    """Check and compile some jobs, then play them. Gives their runs and their progress bar.

    The target stays locked and the bar stays open, so that `staged` runs can be extended.
    """
    places = [(job, execution.inside(name)) for job, name in zip(jobs, folders, strict=True)]
    for job, place in places:
        check_target(job, place.target, staged=staged)
        job.prepare(execution.n_jobs, execution.progress)
    total = sum(job.games for job in jobs)
    with sole_writer(execution.target.folder), execution.bar(total, title) as bar:
        yield [run_job(job, place, bar) for job, place in places], bar


def run_jobs(jobs: Mapping[Label, Job], title: str, execution: Execution) -> dict[Label, Run]:
    """Play some jobs under one progress bar. In a folder, each run is named after its bots."""
    folders = ["-v-".join(job.lineup.names) for job in jobs.values()]
    with open_runs(list(jobs.values()), folders, title, execution) as (runs, _):
        return dict(zip(jobs, runs, strict=True))


def can_extend(run: Run, games: int) -> bool:
    """Whether a run can grow to that size, after what was added to its folder since."""
    stops = store_of(run).latest().manifest["parts"]
    return games > stops[-1] or games in stops


def extend(run: Run, job: Job, execution: Execution, bar: Any) -> Run:
    """A longer run in the folder of one that `job` made with fewer games."""
    with sole_writer(run.path):
        return _complete(store_of(run).latest(), job, execution.n_jobs, bar, counted=len(run))


def _complete(stored: Store, job: Job, n_jobs: int | None, bar: Any, counted: int = 0) -> Run:
    size = stored.settings["games"]
    if sum(map(len, stored.finished())) < job.games and other_code(stored, job):
        stored = stored.mixed()
    store = stored.extended(job.parts(size)) if job.games > size else stored.first(job.games)
    if store is None:
        raise _too_few(stored.folder, size, job.games)
    done = set(store.finished())
    bar.update(sum(map(len, done)) - counted)
    if lacking := [part for part in store.parts if part not in done]:
        write_weights(store.folder, job)
        folder = None if store.lease else store.folder
        with closing(_finished_parts(job, lacking, folder, n_jobs)) as finished:
            _fill(store, finished, bar)
    return Run(store, job.lineup)


def _finished_parts(
    job: Job, parts: list[range], folder: Path | None, n_jobs: int | None
) -> Generator[Finished, None, None]:
    threads = suits_threads(job) or len(parts) == 1
    fingerprint = job.fingerprint()
    tasks = [(part, fingerprint, part == parts[0]) for part in parts]
    finished = as_finished(_play_part, job, tasks, n_jobs, threads=threads)
    with bot_failures(job, folder), _with_source_lines(job, threads=threads), closing(finished):
        for part, files, erratic_bots, sample in finished:
            if sample and sample != job.ruleset.sample_of_play(job.players):
                warn(unrepeatable_rules(job.ruleset.spec.name))
            else:
                for name in erratic_bots:
                    warn(unrepeatable(name))
            yield part, files


@contextmanager
def _with_source_lines(job: Job, *, threads: bool) -> Iterator[None]:
    """A worker process has the rules without their text, so its error is made again here."""
    try:
        yield
    except RulesError as error:
        if not threads and error.games is not None:
            try:
                play(job, error.games)
            except RulesError as own:
                raise own from own.__cause__
        raise


@contextmanager
def _saying_what_is_kept(store: Store) -> Iterator[None]:
    def kept() -> str:
        has_python = any(bot["kind"] == "python" for bot in store.manifest["bots"])
        how = " with resume=True" if has_python else ""
        return (
            f"{sum(map(len, store.finished())):,} of {store.settings['games']:,} games are kept in "
            f"{store.folder}. Repeat the call{how} to play the rest."
        )

    try:
        yield
    except KeyboardInterrupt:
        if not store.lease:
            tell(f"Stopped. {kept()}")
        raise
    except GemsimError as error:
        if not store.lease and (
            isinstance(error, WorkerError) or isinstance(error.__cause__, OSError)
        ):
            error.args = (f"{error} {kept()}",)
        raise


def _fill(store: Store, finished: Iterable[Finished], bar: Any) -> None:
    with _saying_what_is_kept(store):
        for part, files in finished:
            store.write(part, files)
            bar.update(len(part))


def _play_part(
    job: Job, part: range, fingerprint: str, is_first: bool, halt: Halt
) -> tuple[range, dict[str, bytearray], list[str], str]:
    """Workers return finished files as bytes, so they need no access to the run's folder."""
    if job.fingerprint() != fingerprint:
        raise GemsimError(
            "A worker has another gemsim than this process. If gemsim was edited or upgraded, "
            "restart Python. On a cluster, give every machine the same gemsim and Python."
        )
    try:
        if is_first and job.lineup.python_bots():
            played, erratic_bots = play_twice(job, part, halt)
        else:
            played, erratic_bots = play(job, part, halt), []
    except RulesError as error:
        error.games = part
        raise
    sample = job.ruleset.sample_of_play(job.players) if is_first else ""
    return part, encode(job, played), erratic_bots, sample
