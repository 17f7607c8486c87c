"""Sharing work out through joblib."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from gemsim.errors import GemsimError, is_whole, shown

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


def as_finished(
    function: Callable[..., T],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    *,
    threads: bool,
) -> Iterator[T]:
    """`function(*task)` for each task, in the order in which they finish.

    Compiled code releases the interpreter lock, so it does best on threads, and Python bots need
    processes. Either is only a preference, which `joblib.parallel_config` overrides.
    """
    import joblib

    options = {"n_jobs": n_jobs, "prefer": "threads" if threads else "processes", "batch_size": 1}
    calls = (joblib.delayed(function)(*task) for task in tasks)
    try:
        parallel = joblib.Parallel(**options, return_as="generator_unordered")
    except ValueError:  # The backend hands over results only all at once.
        parallel = joblib.Parallel(**options)
    yield from parallel(calls)
