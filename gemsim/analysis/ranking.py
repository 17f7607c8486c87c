"""What each legal move of a position is worth."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gemsim.analysis import choices
from gemsim.analysis.cautions import cautions_of
from gemsim.analysis.choices import LEVEL, Yardstick
from gemsim.analysis.results import Result, keep_call, rows_of
from gemsim.errors import GemsimError
from gemsim.play.game import Game
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Branch, Endings, Futures
from gemsim.stats.estimates import bonferroni
from gemsim.stats.verdicts import usual_tolerance, verdict
from gemsim.support.text import capital, counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

USUAL_SAMPLES, FEWEST_USUAL = 500, 100
SECONDS = 1.2  # Of one core, by the bot's rough cost.
MOST_DRAWN = 16
_REMARKS = {"best": "best", "worse": "clearly worse", "negligible": "as good", "undecided": ""}


class Ranking(Result):
    """A position's moves, best first.

    `table` has each `move` with its `estimate` from `low` to `high`, and its `loss` against the
    best move. Its `verdict` is `best`, `worse`, `negligible` or `undecided`.

    Attributes:
        game: The position that was ranked.
        metric: `win_share` or `score`, which says what the figures are.
        games: How often the game was played out after each move.
    """

    def __init__(self, game: Game, futures: Futures, yardstick: Yardstick, found: Endings) -> None:
        self.game, self.games = game.copy(), found.scores.shape[1]
        self.metric = yardstick.metric
        self._yardstick, self._bot = yardstick, futures.job.lineup.names[0]
        table = _ranked(game, yardstick, found)
        super().__init__(
            table, _finding(table, yardstick), choices.method_notes(futures, yardstick)
        )
        self.cautions = cautions_of(futures.job)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the best moves with their intervals.

        Args:
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> gemsim.new_game("gems").rank_moves(progress=False).plot().get_title("left")
            'Which move is best for Player 1?'
        """
        from gemsim.plots import style
        from gemsim.plots.intervals import intervals

        table, yardstick = self.table.head(MOST_DRAWN), self._yardstick
        colours = {"best": style.GREEN, "worse": style.RED}
        table = table.assign(
            name=table.move,
            note=[
                f"{yardstick.rounded(r.estimate)}  {_REMARKS[r.verdict]}" for r in rows_of(table)
            ],
            colour=[colours.get(each, style.BLUE) for each in table.verdict],
        )
        who = f" for Player {(self.game.to_move or 0) + 1}" if len(self.game.scores) > 1 else ""
        detail = (
            f"{self.game.name}; {self._bot} plays {counted(self.games, 'game')} after each move"
        )
        if len(self.table) > len(table):
            detail += f"; the best {len(table)} of {len(self.table)} moves"
        axis = style.Axis(capital(yardstick.name), yardstick.format)
        labels = style.Labels(f"Which move is best{who}?", f"{detail}; 95% intervals", axis)
        return intervals(table, labels, ax=ax)

    def _readable(self) -> pd.DataFrame:
        rows, yardstick = rows_of(self.table), self._yardstick
        figures = [yardstick.format.with_interval(row.estimate, row.low, row.high) for row in rows]
        losses = [yardstick.points(row.loss) if row.loss else "" for row in rows]
        return pd.DataFrame(
            {"move": self.table.move, yardstick.name: figures, "loss": losses}
        ).assign(verdict=self.table.verdict)


def yardstick_of(ranking: Ranking) -> Yardstick:
    """What a ranking's figures are measured in."""
    return ranking._yardstick


def rank_moves(
    game: Game, games: Any, bot: object, seed: int, metric: Any, n_jobs: Any, progress: bool
) -> Ranking:
    """`Game.rank_moves`."""
    samples, metric = choices.checked_samples(games), choices.checked_metric(metric)
    if game.is_over:
        raise GemsimError("The game is over, so there are no moves to rank. Try gemsim.review.")
    futures, moves = Futures.of(game, bot, seed, Execution.of(n_jobs, progress)), game.legal_moves()
    if samples is None:
        affordable = int(SECONDS / len(moves) / futures.seconds_from(game.ply)) // 10 * 10
        samples = max(FEWEST_USUAL, min(USUAL_SAMPLES, affordable))
    with futures.progress(samples * len(moves), "moves"):
        (found,) = futures.play([Branch.of(game, moves, samples)])
    ranking = Ranking(game, futures, Yardstick.of(metric, found), found)
    keep_call(ranking, f"game.rank_moves({choices.settings_code(futures, samples, metric)})")
    return ranking


def _ranked(game: Game, yardstick: Yardstick, found: Endings) -> pd.DataFrame:
    """The top estimate is partly luck, so losses are taken from a best that is chosen apart."""
    seat, moves = game.to_move or 0, game.legal_moves()
    values = yardstick.values(found, seat)
    means = values.mean(axis=1)
    order = np.lexsort([-yardstick.merits(found, seat), -means.round(12)])
    folds = np.arange(values.shape[1]) % choices.FOLDS
    by_fold = np.column_stack([values[:, folds != at].mean(axis=1) for at in range(choices.FOLDS)])
    best, top = choices.fairly_best(values, by_fold, slice(None)), values[order[0]]
    level = bonferroni(LEVEL, math.comb(len(moves), 2))  # Any move might have come out on top.
    rows = [(str(moves[order[0]]), *yardstick.mean(top)[:3], 0.0, "best")]
    for at in order[1:]:
        gap = yardstick.gap(top, values[at], level)
        judged = verdict(gap.low, gap.high, usual_tolerance(yardstick.sums(top)))
        loss = max(0.0, min(best, top.mean()) - means[at])
        judged = "worse" if judged == "differs" else judged
        rows.append((str(moves[at]), *yardstick.mean(values[at])[:3], round(loss, 12), judged))
    return pd.DataFrame(rows, columns=["move", "estimate", "low", "high", "loss", "verdict"])


def _finding(table: pd.DataFrame, yardstick: Yardstick) -> str:
    first, *others = rows_of(table)
    worth = f"with a {yardstick.name} of {yardstick.rounded(first.estimate)}"
    if not others:
        return f"The only move is {first.move!r}, {worth}."
    close = [row for row in others if row.verdict != "worse"]
    if not close:
        return (
            f"The best move is {first.move!r}, {worth}. It is {yardstick.points(others[0].loss)} "
            f"ahead of the next, {others[0].move!r}."
        )
    rivals = repr(close[0].move) if len(close) == 1 else f"{len(close)} other moves"
    if all(row.verdict == "negligible" for row in close):
        text = f"No move beats {first.move!r}, {worth}, but it is no better than {rivals}."
    else:
        text = (
            f"The move {first.move!r} did best, {worth}, but {rivals} may be as good. More games "
            "would tell."
        )
    if worse := [row for row in others if row.verdict == "worse"]:
        text += f" The worst move, {worse[-1].move!r}, gives up {yardstick.points(worse[-1].loss)}."
    return text
