"""The study of how well a bot plays."""

from gemsim.analysis.recipes import recorded
from gemsim.bots.lineup import default_bot
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.play.view import BotLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.verdicts import Judgement
from gemsim.studies.matches import LEVEL, MOST_GAMES
from gemsim.studies.plan import StudyPlan
from gemsim.studies.study import Study


@recorded("studies.bot_strength")
def bot_strength(
    game: GameLike,
    bot: BotLike | None = None,
    *,
    players: int | None = None,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    seed: int = 0,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Study:
    """Measure a bot against `random`, `greedy` and `search`, and draw a learner's learning curve.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        bot: The bot to measure. By default it is the one that `simulate` would seat.
        players: The number of seats. By default it is the game's smallest.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games of each match. By default, a match has as many as take a few seconds.
        quick: True plays fewer games, for a rough answer.
        seed: The same settings and seed always give the same result.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Study` with the section `bot`, and for a learner `learning`. Its `cautions` say if
        another bot is stronger, or if more training would help.

    Examples:
        >>> import gemsim
        >>> class Higher(gemsim.Prototype):
        ...     player_counts = 2
        ...     def moves(self, seat):
        ...         return [4, 6]
        ...     def play(self, seat, move):
        ...         self.award(seat, self.rng.randint(1, move))
        ...         self.finish() if seat else self.end_turn()
        >>> study = gemsim.studies.bot_strength(Higher, games=20, n_jobs=1, progress=False)
        >>> ax = study.plot("learning")
    """
    job = Job.of(game, players=players, seed=seed, preset=preset, rules=rules)
    main = default_bot(job.ruleset) if bot is None else bot
    plan = StudyPlan(job, [main], LEVEL, Execution.of(n_jobs, progress))
    size = plan.sample_size(games, quick, MOST_GAMES)
    strength = plan.check_main(job.players, size, exactly=games is not None)
    plan.runs, found = strength.runs, strength.sections["bot"].finding
    is_weak = bool(strength.warnings)
    gist = Judgement(
        found, "differs" if is_weak else "undecided", "yes" if is_weak else "not shown"
    )
    return Study(
        f"How well does {plan.main} play {plan.game}?", plan, {}, found, "Is the bot weak?", gist
    )
