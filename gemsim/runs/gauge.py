"""Finding out how long a bot's games are, so that a study of them can keep to its time."""

from dataclasses import replace

from gemsim.runs.execute import Execution, run_jobs
from gemsim.runs.job import Job
from gemsim.runs.run import Run

TRIAL_GAMES = 4


def gauged(job: Job, execution: Execution) -> Job:
    """A job that knows its `drag`.

    The usual length of a designer's game is that of random play. Good play may survive for much
    longer, and a bot that stalls can make a game vast.
    """
    if job.ruleset.spec.strategy.is_tuned:
        return job
    job.prepare(execution.n_jobs, execution.progress)
    trial = replace(job, log_moves=False).with_games(TRIAL_GAMES)
    (run,) = run_jobs({(): trial}, "", Execution.of(1, False)).values()
    return with_drag_of(job, run)


def with_drag_of(job: Job, run: Run) -> Job:
    """A job that expects games as long as those of a run."""
    moves = run.read("games", columns=["moves"]).moves.mean()
    return replace(job, drag=max(1.0, float(moves) / job.ruleset.spec.typical_moves))
