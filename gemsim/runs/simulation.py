"""`simulate`: play many games and store them."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from gemsim.errors import flag
from gemsim.files import PathLike, as_path
from gemsim.notebook import progress_bar
from gemsim.runs.failures import bot_failures
from gemsim.runs.job import Job
from gemsim.runs.playing import play
from gemsim.runs.run import Run
from gemsim.runs.store import Store, check_target, manifest_of, temporary_store
from gemsim.runs.tables import encode
from gemsim.runs.workers import as_finished, checked_jobs

Label = TypeVar("Label")
Finished = tuple[range, dict[str, memoryview]]


def simulate(
    game: str,
    bots: Any = None,
    *,
    games: int = 10_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    n_jobs: int | None = -1,
    rotate: bool = True,
    repeats: int = 1,
    log_moves: bool = True,
    progress: bool = True,
) -> Run:
    """Play seeded games between bots, and log them to Parquet.

    Args:
        game: `"gems"`, `"spider"` or `"pavilion"`.
        bots: One for each seat, or one for all. A bot is a name such as `"greedy"`, one of
            `gemsim.bots`, a function of `(view, rng)`, or an object with such a `choose` method.
        games: How many games to play.
        players: By default the number of bots, or with one bot the game's smallest count.
        seed: The same settings and seed give the same tables.
        preset: A named set of options.
        rules: Options that override the preset.
        out: The run's folder. Without it the run is temporary, until `run.save(path)`.
        overwrite: Whether to replace an earlier run in `out`.
        n_jobs: Workers, as in joblib. It does not affect the results.
        rotate: Whether different bots play each deal once in each rotation of the seats.
        repeats: How often each seating of a deal is played, with other luck for the bots.
        log_moves: False keeps only the `games` and `seats` tables.
        progress: Whether to show a progress bar.
    """
    job = Job.of(
        game,
        bots=bots,
        players=players,
        games=games,
        seed=seed,
        preset=preset,
        rules=rules,
        rotate=rotate,
        repeats=repeats,
        log_moves=log_moves,
    )
    folder = None if out is None else as_path("out", out)
    n_jobs, overwrite = checked_jobs(n_jobs), flag("overwrite", overwrite)
    progress = flag("progress", progress)
    if folder is not None:
        check_target(folder, overwrite=overwrite)
    job.compile()
    with progress_bar(job.games, game, show=progress) as bar:
        return run_job(job, folder, overwrite=overwrite, n_jobs=n_jobs, bar=bar)


def run_job(job: Job, folder: Path | None, *, overwrite: bool, n_jobs: int | None, bar: Any) -> Run:
    """Play a job's games into `folder`, or into a temporary one."""
    finished = _finished_parts(job, job.parts(), folder, n_jobs)
    if folder is None:
        with temporary_store(manifest_of(job)) as store:
            _fill(store, finished, bar)
    else:
        if overwrite:  # A bot that fails at once must not cost the earlier run.
            finished = chain([next(finished)], finished)
        store = Store.create(folder, manifest_of(job), overwrite=overwrite)
        _fill(store, finished, bar)
    return Run(store, job.lineup, temporary=folder is None)


def run_jobs(
    jobs: Mapping[Label, Job], title: str, *, n_jobs: int | None, progress: bool
) -> dict[Label, Run]:
    """Compile some jobs, then play each into a temporary folder, under one progress bar."""
    for job in jobs.values():
        job.compile()
    with progress_bar(sum(job.games for job in jobs.values()), title, show=progress) as bar:
        return {
            label: run_job(job, None, overwrite=False, n_jobs=n_jobs, bar=bar)
            for label, job in jobs.items()
        }


def extend(run: Run, job: Job, *, n_jobs: int | None, bar: Any) -> Run:
    """Add games to a run that `job` made with fewer."""
    parts = job.parts(len(run))
    store = run._store.extended(parts)
    _fill(store, _finished_parts(job, parts, None, n_jobs), bar)
    run._read_from(store)
    return run


def _finished_parts(
    job: Job, parts: list[range], folder: Path | None, n_jobs: int | None
) -> Iterator[Finished]:
    threads = job.lineup.is_compiled or len(parts) == 1
    with bot_failures(job, folder):
        yield from as_finished(_play_part, [(job, part) for part in parts], n_jobs, threads=threads)


def _fill(store: Store, finished: Iterator[Finished], bar: Any) -> None:
    for part, files in finished:
        store.write(part, files)
        bar.update(len(part))


def _play_part(job: Job, part: range) -> Finished:
    """Workers return finished files as bytes, so they need no access to the run's folder."""
    return part, encode(job, play(job, part))
