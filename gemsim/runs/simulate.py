"""`simulate`: play many games and store them."""

from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution, check_target, run_job
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.runs.start import Start, StartLike
from gemsim.support.files import PathLike


def simulate(
    game: GameLike | None = None,
    bots: BotsLike | None = None,
    *,
    games: int = 10_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    start: StartLike | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    n_jobs: int | None = -1,
    rotate: bool = True,
    repeats: int = 1,
    log_moves: bool = True,
    progress: bool = True,
) -> Run:
    """Play seeded games between bots, and log them to Parquet.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`. `start` can give it too.
        bots: One bot for each seat, or one for all of them. A bot is a name such as `"greedy"`, one
            of `gemsim.bots`, a function of `(view, rng)`, or an object with such a `choose` method.
            By default it is `"heuristic"`, and in a prototype `"learner"`.
        games: How many games to play.
        players: The number of players. By default it is the number of bots, or the game's smallest.
        seed: The same settings and seed always give the same result.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        start: A position from which every game is played on: a `Game`, its `to_dict()`, or a saved
            file. It gives the players and the rules. What the player to move cannot see is dealt
            afresh for each deal.
        out: The run's folder. Without it the run is temporary, until `run.save(path)`. If it holds
            a run with these settings, only the games that it lacks are played.
        overwrite: Whether to replace an earlier run in `out`.
        resume: True vouches that your Python bots still play as they did in the run in `out`.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        rotate: Whether different bots play each deal once from each seat.
        repeats: How often each seating of a deal is played, with other luck for the bots.
        log_moves: False saves time and space by keeping only the `games` and `seats` tables.
        progress: Whether to show a progress bar.

    Returns:
        A `Run`, with the tables `games`, `seats`, `moves` and `events`.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", players=3, games=100, progress=False)
        >>> len(run.games), len(run.seats)
        (100, 300)
        >>> position = gemsim.new_game("gems").to_dict() | {"scores": [1, 4]}
        >>> run = gemsim.simulate("gems", "greedy", start=position, games=100, progress=False)
        >>> run.seats.points_start.head(2).tolist()
        [1, 4]
    """
    if game is None and start is None:
        raise GemsimError("simulate needs a game, such as 'gems', or a position as start.")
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
        start=None if start is None else Start.of(start),
    )
    execution = Execution.of(n_jobs, progress, out=out, overwrite=overwrite, resume=resume)
    check_target(job, execution.target)
    job.prepare(execution.n_jobs, execution.progress)
    with execution.bar(job.games, job.ruleset.spec.name) as bar:
        return run_job(job, execution, bar)
