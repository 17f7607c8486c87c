"""Sharing work out through joblib."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

from gemsim.errors import GemsimError, warn
from gemsim.support.checks import is_whole
from gemsim.support.halt import Halt, Halted, abandoned
from gemsim.support.shipping import Shipment, ShippingError
from gemsim.support.text import shown

T = TypeVar("T")

MAX_JOBS = 1024
UNCOLLECTED_PER_WORKER = 6  # Tasks under way, and results that wait to be collected.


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


def allowed_jobs(n_jobs: int | None = -1) -> int | None:
    """`n_jobs`, where the usual -1 gives way to `joblib.parallel_config(n_jobs=)`."""
    from joblib.parallel import get_active_backend

    configured: int | None = get_active_backend()[1]
    return n_jobs if configured is None or n_jobs not in (-1, None) else configured


def worker_count(n_jobs: int | None) -> int:
    """How many workers `n_jobs` stands for."""
    from joblib import effective_n_jobs

    return int(effective_n_jobs(allowed_jobs(n_jobs)))


class WorkerError(GemsimError):
    """A worker process died."""


def as_finished(
    function: Callable[..., T],
    shared: object,
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    *,
    threads: bool,
) -> Generator[T, None, None]:
    """`function(shared, *task, halt)` for each task, in the order in which they finish.

    Compiled code releases the interpreter lock, so it does best on threads, and Python bots need
    processes. Either is only a preference, which `joblib.parallel_config` overrides. Closing the
    generator stops the workers. What is shared between many calls can be given as a `Shipment`.
    """
    shipment = shared if isinstance(shared, Shipment) else Shipment(shared)
    left = dict(enumerate(tasks))
    options = {"n_jobs": allowed_jobs(n_jobs), "prefer": "threads" if threads else "processes"}
    while left:
        try:
            with closing(_until_backlog(function, shipment, left, options)) as results:
                yield from results
        except ShippingError as error:
            warn(
                f"Your code cannot be sent to worker processes ({error}), so it is played in this "
                "one. The results are the same, but come more slowly. Pass n_jobs=1 to go without "
                "this warning."
            )
            options = {"backend": "sequential"}


def _call(
    function: Callable[..., T], shipment: Shipment[Any], at: int, task: tuple[Any, ...], halt: Halt
) -> tuple[int, T]:
    return at, function(shipment.open(), *task, halt)


def _until_backlog(
    function: Callable[..., T],
    shipment: Shipment[Any],
    left: dict[int, tuple[Any, ...]],
    options: dict[str, Any],
) -> Generator[T, None, None]:
    """Do the tasks in `left` and strike them off, until too many results wait in memory."""
    import joblib

    try:
        parallel = joblib.Parallel(**options, batch_size=1, return_as="generator_unordered")
    except ValueError:  # The backend hands over results only all at once.
        parallel = joblib.Parallel(**options, batch_size=1)
    halt, tasks = Halt(), list(left.items())
    most = UNCOLLECTED_PER_WORKER * joblib.effective_n_jobs(parallel.n_jobs)

    def calls() -> Iterator[Any]:
        for sent, (at, task) in enumerate(tasks):
            collected = len(tasks) - len(left)
            if sent - collected >= max(most, UNCOLLECTED_PER_WORKER):
                return
            yield joblib.delayed(_call)(function, shipment, at, task, halt)

    results: Any = ()
    try:
        with abandoned.get(Halt()).watching(halt.set):
            results = parallel(calls())
            for at, result in results:
                del left[at]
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
