"""`tournament`: every bot against every other, on the same deals."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gemsim.analysis import words
from gemsim.analysis.measure import COLUMNS
from gemsim.analysis.metrics import Selection, cut_short, sample_metrics
from gemsim.analysis.parts import Array, Part, each_part
from gemsim.analysis.recipes import recorded
from gemsim.analysis.results import Result, rows_of
from gemsim.analysis.samples import Key, PerGame, require_rivals, sample
from gemsim.bots.lineup import as_bot, unique_names
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.experiments.stages import check_enough
from gemsim.play.view import BotLike
from gemsim.runs.execute import Execution, run_jobs
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import Sums, Unit, bonferroni, checked_level, estimate, pooled
from gemsim.stats.ratings import ratings, shortest_cycle
from gemsim.support.checks import one_or_several
from gemsim.support.files import PathLike
from gemsim.support.numbers import PERCENT
from gemsim.support.text import as_percent, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BOTS = 32
MAX_MATCHES = 500


class Tournament(Result):
    """How some bots did against each other.

    Attributes:
        table: Each bot's `rating`, `win_share` and `score`, with intervals.
        matrix: How often the row's bot finishes above the column's. A tie counts half.
        pairs: The same with intervals that hold together, and a `verdict`: `beats`, `loses` or
            `undecided`.
        dominant: The bot that is shown to beat every other, or None.
        cycle: Bots of which each is shown to beat the next, and the last the first, or None.
        runs: The games of each match, by the tuple of its bots' names.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        pairs: pd.DataFrame,
        runs: dict[tuple[str, ...], Run],
        notes: list[str],
    ) -> None:
        ranked = list(table[table.metric == "rating"].of)
        self.pairs, self.runs = pairs, runs
        matrix = pairs.pivot(index="bot", columns="opponent", values="estimate")
        self.matrix = matrix.reindex(index=ranked, columns=ranked)
        wins = pairs[pairs.verdict == "beats"]
        beats = {(ranked.index(row.bot), ranked.index(row.opponent)) for row in rows_of(wins)}
        beats_all = [name for name in ranked if (wins.bot == name).sum() == len(ranked) - 1]
        self.dominant: str | None = beats_all[0] if beats_all else None
        cycle = shortest_cycle(beats)
        self.cycle = None if cycle is None else [ranked[at] for at in cycle]
        best = pairs[pairs.bot == (self.dominant or ranked[0])]
        self._closest = rows_of(best.sort_values("low"))[0]  # The best bot's hardest pairing.
        super().__init__(table, self._finding(ranked[0]), notes, runs.values())

    def _finding(self, best: str) -> str:
        closest = self._closest
        share = PERCENT.brief(closest.estimate, closest.low, closest.high, fair=0.5)
        against = f"finishes above {closest.opponent} in {share} of games"
        if self.dominant is None:
            finding = f"No bot clearly beats all the others. The best is {best}, which {against}."
        elif len(self.matrix) == 2:
            finding = f"The bot {self.dominant} is the stronger. It {against}."
        else:
            finding = (
                f"The bot {self.dominant} is the strongest. In its closest match, it {against}."
            )
        if self.cycle is not None:
            finding += f" There is a cycle: {' beats '.join([*self.cycle, self.cycle[0]])}."
        return finding

    def plot(self, kind: str = "matrix", *, ax: "Axes | None" = None) -> "Axes":
        """Draw how the bots did.

        Args:
            kind: `"matrix"` draws each pairing, and `"ratings"` draws each bot's rating.
            ax: The matplotlib axes to draw on. By default a new figure is made.

        Returns:
            The axes of the chart.

        Examples:
            >>> import gemsim
            >>> result = gemsim.tournament("gems", ["random", "greedy"], games=200, progress=False)
            >>> ax = result.plot("ratings")
        """
        from gemsim.experiments.charts import tournament

        return tournament(self, kind, ax)

    def _readable(self) -> pd.DataFrame:
        cells: dict[str, dict[str, str]] = {}
        for row in rows_of(self.table):
            cells.setdefault(row.of, {"bot": row.of})[words.label(row.metric)] = words.figure(row)
        return pd.DataFrame(list(cells.values()))


def closest_pair(result: Tournament) -> Any:
    """The row of `pairs` that is the best bot's hardest pairing."""
    return result._closest


@recorded("tournament")
def tournament(
    game: GameLike,
    bots: Sequence[BotLike],
    *,
    games: int = 2_000,
    players: int | None = None,
    seed: int = 0,
    preset: str = "default",
    rules: RulesLike = None,
    level: float = 0.95,
    out: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    n_jobs: int | None = -1,
    log_moves: bool = True,
    progress: bool = True,
) -> Tournament:
    """Play a match between every group of the bots, with seats rotated on the same deals.

    In a solitaire each bot plays the same deals. It finishes above another bot if it wins where the
    other does not, or else if it scores more. In a game of teams, each bot plays a whole team.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        bots: A list of the bots that take part.
        games: The games for each match, rounded up to whole deals.
        players: The number of bots in a match. By default it is the game's smallest player count.
        seed: The same settings and seed always give the same result.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        level: The confidence of the intervals, where 0.95 means 95%.
        out: A folder in which each match's run is kept, and from which the tournament resumes.
        overwrite: Whether to replace earlier runs in `out`.
        resume: True vouches that your Python bots still play as they did in the runs in `out`.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        log_moves: False saves time and space by keeping only the `games` and `seats` tables.
        progress: Whether to show a progress bar.

    Returns:
        A `Tournament`, with each bot's rating in `table` and each pairing in `matrix`.

    Examples:
        >>> import gemsim
        >>> result = gemsim.tournament("gems", ["random", "greedy"], games=200, progress=False)
        >>> result.dominant
        'greedy'
    """
    base = Job.of(
        game,
        players=players,
        games=games,
        seed=seed,
        preset=preset,
        rules=rules,
        log_moves=log_moves,
    )
    count, level = len(base.schedule.teams or base.lineup.seats), checked_level(level)
    execution = Execution.of(n_jobs, progress, out=out, overwrite=overwrite, resume=resume)
    bots = one_or_several(bots)
    if not max(2, count) <= len(bots) <= MAX_BOTS:
        raise GemsimError(
            f"bots must be a list of {max(2, count)} to {MAX_BOTS} bots, not {shown(bots)}."
        )
    if math.comb(len(bots), count) > MAX_MATCHES:
        raise GemsimError(
            f"That is {math.comb(len(bots), count):,} matches; the limit is {MAX_MATCHES}."
        )
    entrants = [as_bot(bot, base.ruleset) for bot in bots]
    for at, bot in enumerate(entrants):
        if bot in entrants[:at]:
            raise GemsimError(f"The bot {bot.name!r} is entered twice.")
    names = unique_names([bot.name for bot in entrants])

    jobs = {}
    for match in itertools.combinations(range(len(names)), count):
        job = base.with_bots([entrants[at] for at in match]).in_whole_deals()
        check_enough(job)
        lineup = replace(job.lineup, names=tuple(names[at] for at in match))
        jobs[match] = replace(job, lineup=lineup)
    runs = run_jobs(jobs, base.ruleset.spec.name, execution)

    require_rivals(runs.values(), "A tournament")
    above = _above(runs)
    table, notes = _standings(runs, names, above, level)
    deals = next(iter(above.values())).deals
    notes.insert(
        0,
        f"Every match is on the same {deals:,} deals. The pairs' intervals hold together "
        f"at {as_percent(level)}. A rating 400 higher means odds of 10 to 1.",
    )
    by_names = {tuple(names[at] for at in match): run for match, run in runs.items()}
    return Tournament(table, _pairs(above, names, level), by_names, notes)


def _add(totals: dict[Any, Sums], key: Any, more: Sums) -> None:
    """Pool a figure over matches."""
    totals[key] = pooled([totals[key], more]) if key in totals else more


def _higher(first: Array, second: Array) -> PerGame:
    return PerGame((1 + np.sign(first - second)) / 2, 1, Unit.RATE)


def _above(runs: Mapping[tuple[int, ...], Run]) -> dict[tuple[int, int], Sums]:
    """For each pair of entrants, how often the first finishes above the second."""
    above: dict[tuple[int, int], Sums] = {}
    key = Key("above", "", "")
    for match, run in runs.items():
        for (a, i), (b, j) in itertools.combinations(enumerate(match), 2):

            def at_table(part: Part, a: int = a, b: int = b) -> Iterator[tuple[Key, PerGame]]:
                yield key, _higher(_results(part, a), _results(part, b))

            _add(above, (i, j), sample(run, at_table)[key])
    alone = {match[0]: _solitaire_results(run) for match, run in runs.items() if len(match) == 1}
    for i, j in itertools.combinations(alone, 2):

        def on_deal(part: Part, i: int = i, j: int = j) -> Iterator[tuple[Key, PerGame]]:
            games = slice(part.ids.start, part.ids.stop)
            yield key, _higher(alone[i][games], alone[j][games])

        above[i, j] = sample(runs[i,], on_deal)[key]
    return above


def _results(part: Part, bot: int) -> Array:
    """A bot's score in each game, with a win worth more than any."""
    sits = part.bots == bot
    has_won = (part.win_shares * sits).any(axis=0)
    return np.asarray((part.scores * sits).sum(axis=0) + has_won * 2**40)


def _solitaire_results(run: Run) -> Array:
    return np.concatenate([_results(part, 0) for part in each_part(run)])


def _pairs(above: Mapping[tuple[int, int], Sums], names: list[str], level: float) -> pd.DataFrame:
    rows = []
    for (i, j), sums in above.items():
        share, low, high, deals = estimate(sums, bonferroni(level, len(above)))
        rows += [(names[i], names[j], share, low, high, deals)]
        rows += [(names[j], names[i], 1 - share, 1 - high, 1 - low, deals)]
    pairs = pd.DataFrame(rows, columns=["bot", "opponent", *COLUMNS[3:]])
    verdicts = np.select([pairs.low > 0.5, pairs.high < 0.5], ["beats", "loses"], "undecided")
    return pairs.assign(verdict=verdicts)


def _standings(
    runs: Mapping[tuple[int, ...], Run],
    names: list[str],
    above: dict[tuple[int, int], Sums],
    level: float,
) -> tuple[pd.DataFrame, list[str]]:
    totals: dict[Key, Sums] = {}
    for run in runs.values():
        for key, sums in sample_metrics(run, Selection.of(["win_share", "score"])).items():
            if key.by in ("bot", "outcome"):
                _add(totals, key, sums)
    rating, low, high = ratings(above, len(names), level)
    order, deals = np.argsort(-rating, kind="stable"), next(iter(above.values())).deals
    rows = [("rating", "bot", names[at], rating[at], low[at], high[at], deals) for at in order]
    keys = [Key(metric, "bot", names[at]) for metric in ("win_share", "score") for at in order]
    rows += [(*key, *estimate(totals[key], level)) for key in keys]
    return pd.DataFrame(rows, columns=COLUMNS), cut_short(totals)
