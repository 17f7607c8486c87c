"""Sharing work out through joblib."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from gemsim.errors import GemsimError, is_whole, shown
from gemsim.runs.halting import Halt, Halted

T = TypeVar("T")

MAX_JOBS = 1024


def checked_jobs(n_jobs: Any) -> int | None:
    """`n_jobs` as joblib takes it."""
    if n_jobs is None:
        return None
    if not is_whole(n_jobs) or not 0 < abs(n_jobs) <= MAX_JOBS:
        raise GemsimError(
            f"n_jobs must be a number of workers up to {MAX_JOBS:,}, or -1 for one a core, "
            f"not {shown(n_jobs)}."
        )
    return int(n_jobs)


class WorkerError(GemsimError):
    """A worker process died."""


def as_finished(
    function: Callable[..., T],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    *,
    threads: bool,
) -> Generator[T, None, None]:
    """`function(*task, halt)` for each task, in the order in which they finish.

    Compiled code releases the interpreter lock, so it does best on threads, and Python bots need
    processes. Either is only a preference, which `joblib.parallel_config` overrides. Closing the
    generator stops the workers.
    """
    import joblib

    halt = Halt()
    options = {"n_jobs": n_jobs, "prefer": "threads" if threads else "processes", "batch_size": 1}
    calls = (joblib.delayed(function)(*task, halt) for task in tasks)
    try:
        parallel = joblib.Parallel(**options, return_as="generator_unordered")
    except ValueError:  # The backend hands over results only all at once.
        parallel = joblib.Parallel(**options)
    results: Any = ()
    try:
        results = parallel(calls)
        for result in results:  # noqa: UP028
            yield result
    except Exception as error:
        if type(error).__name__ in ("TerminatedWorkerError", "KilledWorker"):  # loky's and Dask's.
            raise WorkerError(
                "A worker process died. It may have been killed or run out of memory, or a bot "
                "may have crashed it."
            ) from error
        raise
    finally:
        halt.set()
        if isinstance(results, Generator):
            with suppress(Halted):  # Closing it would make joblib warn of unused results.
                results.throw(Halted())
