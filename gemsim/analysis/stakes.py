"""How many of a run's decisions matter."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from gemsim.analysis import choices
from gemsim.analysis.cautions import cautions_of
from gemsim.analysis.choices import LEVEL, Yardstick
from gemsim.analysis.hindsight import CLOSER, outlooks, positions_of
from gemsim.analysis.results import Result, keep_call, rows_of
from gemsim.errors import GemsimError
from gemsim.play.game import Game
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Branch, Futures
from gemsim.runs.run import Run
from gemsim.stats.estimates import Interval, Sums, Unit, estimate
from gemsim.support.numbers import PERCENT
from gemsim.support.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MATTERS = 0.1  # In standard deviations of a result, which makes it 5 points of win chance.
TOO_WIDE = 0.6  # With so much doubt, luck alone makes many decisions seem to matter.
USUAL_SAMPLES = 200
MOST_DECISIONS, FEWEST_DECISIONS = 400, 30
SECONDS = 16  # Of one core, by the bot's rough cost.
BRANCHES_PER_DECISION = 8
STAGES = ("first third", "middle third", "last third")


class _Decision(NamedTuple):
    """One position with a choice, which stands for `weight` of the run's decisions."""

    game_id: int
    deal: int
    stage: str
    weight: float
    game: Game


class Stakes(Result):
    """The share of a run's decisions in which the best move is well ahead of the average other.

    `table` has that share as its `estimate`, from `low` to `high`, for the `whole game` and for
    each third of it. `low` counts only decisions that clearly matter, and `high` all that may.

    Attributes:
        run: The run that was reviewed.
        metric: `win_share` or `score`, which says what the stakes are.
        decisions: Those that were tried, each with its `game_id`, `ply`, `best` move and `stake`.
    """

    def __init__(
        self, run: Run, decisions: pd.DataFrame, futures: Futures, yardstick: Yardstick
    ) -> None:
        self.run, self.metric = run, yardstick.metric
        self.decisions = decisions.drop(columns=["deal", "weight"])
        limit = MATTERS * yardstick.spread
        parts = {"whole game": decisions} | {at: decisions[decisions.stage == at] for at in STAGES}
        rows = [
            (stage, *_share(part, limit), len(part)) for stage, part in parts.items() if len(part)
        ]
        table = pd.DataFrame(rows, columns=["stage", "estimate", "low", "high", "decisions"])
        _, share, low, high, _ = rows[0]
        self._meaning = (
            f"the best move is worth at least {yardstick.points(limit)} of {yardstick.name} more "
            "than the other moves on average"
        )
        finding = (
            f"About {share:.0%} of decisions matter, in that {self._meaning}. The true share lies "
            f"between {low:.0%} and {high:.0%}."
        )
        if high - low > TOO_WIDE:
            finding = (
                "It is not clear how many decisions matter: the share lies between "
                f"{low:.0%} and {high:.0%}. A decision matters if {self._meaning}. More games, in "
                "the review or in the run, would narrow it."
            )
        notes = [
            f"From {counted(len(decisions), 'decision')} that were drawn at random. A move without "
            "an alternative is no decision.",
            *choices.method_notes(futures, yardstick),
        ]
        super().__init__(table, finding, notes)
        self.cautions = cautions_of(futures.job)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of decisions that matter, through the game.

        Args:
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> run = gemsim.simulate("gems", "greedy", games=2, progress=False)
            >>> gemsim.review(run, games=10, progress=False).plot().get_title("left")
            'How many decisions matter?'
        """
        from gemsim.plots.intervals import intervals
        from gemsim.plots.style import Axis, Labels

        notes = [f"{share:.0%}" for share in self.table.estimate]
        detail = f"{self.run.settings['game']}; a decision matters if {self._meaning}"
        labels = Labels("How many decisions matter?", detail, Axis("Share of decisions", PERCENT))
        return intervals(
            self.table.assign(name=self.table.stage, note=notes), labels, bars=True, ax=ax
        )

    def _readable(self) -> pd.DataFrame:
        shares = [PERCENT.with_interval(r.estimate, r.low, r.high) for r in rows_of(self.table)]
        return pd.DataFrame(
            {"": self.table.stage, "decisions that matter": shares, "tried": self.table.decisions}
        )


def _share(decisions: pd.DataFrame, limit: float) -> tuple[float, float, float]:
    """The limits allow both for the draw of decisions and for the doubt about each."""

    def share(column: str) -> Interval:
        weights = decisions.weight / decisions.weight.mean()
        sums = [
            part.groupby(decisions.deal).sum().to_numpy()
            for part in (weights * (decisions[column] >= limit), weights)
        ]
        return estimate(Sums(sums[0], sums[1], len(sums[0]), 1, Unit.RATE), LEVEL)

    return share("stake").estimate, share("low").low, share("high").high


def _drawn(run: Run, count: int, rng: np.random.Generator) -> Iterator[_Decision]:
    """About so many decisions, from as many games as the run has."""
    games = run.read("games", columns=["game_id", "deal"])
    games = games.iloc[np.sort(rng.choice(len(games), min(count, len(games)), replace=False))]
    for game_id, deal in zip(games.game_id.tolist(), games.deal.tolist(), strict=True):
        positions = positions_of(run.replay(game_id))[:-1]
        free = [at for at, game in enumerate(positions) if len(game.legal_moves()) > 1]
        taken = rng.permutation(free)[: count // len(games)].tolist()
        for at in sorted(taken):
            stage = STAGES[len(STAGES) * at // len(positions)]
            yield _Decision(game_id, deal, stage, len(free) / len(taken), positions[at])


def _against_the_rest(game: Game, best: str, samples: int, rng: np.random.Generator) -> Branch:
    """Two candidates: the best move, and on each sample one of the others."""
    others = [str(move) for move in game.legal_moves() if move != best]
    moves = [move for other in rng.permutation(others).tolist() for move in (best, other)]
    return Branch.of(game, moves, samples)._replace(width=2)


def stakes(
    run: Run, samples: int | None, bot: object, seed: int, metric: str | None, execution: Execution
) -> Stakes:
    """`review` of a run."""
    first = positions_of(run.replay(int(run.read("games", columns=["game_id"]).game_id.iloc[0])))[0]
    futures, samples = Futures.of(first, bot, seed, execution), samples or USUAL_SAMPLES
    once = BRANCHES_PER_DECISION * USUAL_SAMPLES * futures.job.seconds_per_game() / 2
    rng = np.random.default_rng(futures.job.schedule.seed)
    drawn = list(_drawn(run, max(FEWEST_DECISIONS, min(MOST_DECISIONS, int(SECONDS / once))), rng))
    if not drawn:
        raise GemsimError("In these games no player ever had a choice of moves.")
    games = [decision.game for decision in drawn]
    with futures.progress(BRANCHES_PER_DECISION * samples * len(games), "decisions"):
        yardstick = Yardstick.of(metric, outlooks(futures, [first], samples)[0])
        best = choices.best_moves(futures, games, yardstick, samples)
        gaps: dict[int, Interval] = {}
        unclear = list(range(len(games)))
        for size in (samples, CLOSER * samples):
            branches = [_against_the_rest(games[at], best[at], size, rng) for at in unclear]
            for at, endings in zip(unclear, futures.play(branches), strict=True):
                chosen, others = yardstick.values(endings, games[at].to_move or 0)
                gaps[at] = yardstick.gap(chosen, others, LEVEL)
            limit = MATTERS * yardstick.spread
            unclear = [at for at in unclear if gaps[at].low < limit <= gaps[at].high]
    rows = [
        (*each[:-1], each.game.ply, each.game.to_move, best[at], *gaps[at][:3])
        for at, each in enumerate(drawn)
    ]
    columns = [*_Decision._fields[:-1], "ply", "seat", "best", "stake", "low", "high"]
    result = Stakes(run, pd.DataFrame(rows, columns=columns), futures, yardstick)
    keep_call(result, f"gemsim.review(run, {choices.settings_code(futures, samples, metric)})")
    return result
