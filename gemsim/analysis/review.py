"""`review`: how a game was won and lost."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from gemsim.analysis import choices, hindsight
from gemsim.analysis.cautions import cautions_of
from gemsim.analysis.choices import Yardstick
from gemsim.analysis.results import Result, rows_of
from gemsim.analysis.stakes import Stakes, stakes
from gemsim.errors import GemsimError
from gemsim.play.base import ruleset_in
from gemsim.play.game import Game
from gemsim.play.pictures import seat_names
from gemsim.play.view import BotLike
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Futures
from gemsim.runs.run import Run
from gemsim.support.text import capital, counted, listed, shown, uncapitalised

if TYPE_CHECKING:
    from matplotlib.axes import Axes

USUAL_SAMPLES, FEWEST_USUAL = 200, 40
SECONDS = 22  # Of one core, by the bot's rough cost.
BRANCHES_PER_MOVE = 5  # One for the curve, about two to find the best, and two to measure a loss.
MOST_MOVES = 2_000
FAULTS = ("mistake", "worse")
_CAUSES = {
    "luck": "by luck",
    "mistake": "through a mistake",
    "move": "through the move that was chosen",
    "picks": "when all the picks were shown",
}


class Review(Result):
    """One game, move by move.

    `table` has a row for each move, with the `best` move found and the `loss` against it, from
    `low` to `high`. Its `verdict` is `mistake`, `worse`, `undecided`, `negligible`, `best` or
    `forced`. Each seat's win chance after the move is in `win_chance_0` and so on.

    Attributes:
        game: The game that was reviewed.
        metric: `win_share` or `score`, which says what the losses and the curve are.
        mistakes: The rows of the clear mistakes, with the costliest first.
        turning_points: The `ply` of each great swing, with a `seat`'s figure `before` and `after`
            it. Its `cause` is `luck`, `mistake`, `move`, or the `picks` of a simultaneous move.
        curve: Each `seat`'s `estimate` from `low` to `high`, at the start and after each move.
    """

    def __init__(self, game: Game, futures: Futures, samples: int, metric: str | None) -> None:
        positions, seats = hindsight.positions_of(game), range(len(game.scores))
        outlooks = hindsight.outlooks(futures, positions, samples)
        self._yardstick = yardstick = Yardstick.of(metric, outlooks[0])
        judged = hindsight.judged_moves(futures, positions, yardstick, samples)
        turns, outlooks = hindsight.turning_points(futures, positions, outlooks, judged, yardstick)

        self.game, self.metric = positions[-1], yardstick.metric
        self._detail = f"{game.name}; {futures.job.lineup.names[0]} plays on; 95% intervals"
        rows = [
            {"ply": before.ply, "seat": before.to_move, "move": str(move), **found._asdict()}
            | {f"win_chance_{seat}": after.chances[0, :, seat].mean() for seat in seats}
            for before, move, found, after in zip(
                positions, game.history, judged, outlooks[1:], strict=False
            )
        ]
        table = pd.DataFrame(rows)
        points = [
            (position.ply, seat, *yardstick.mean(yardstick.values(outlook, seat)[0])[:3])
            for position, outlook in zip(positions, outlooks, strict=True)
            for seat in seats
        ]
        self.curve = pd.DataFrame(points, columns=["ply", "seat", "estimate", "low", "high"])
        if game.is_over:
            end = self.curve.ply == game.ply
            self.curve.loc[end, "low"] = self.curve.loc[end, "high"] = self.curve.estimate[end]
        self.mistakes = table[table.verdict == "mistake"].sort_values("loss", ascending=False)
        self.turning_points = pd.DataFrame(
            [(positions[turn.at].ply, *turn[1:]) for turn in turns],
            columns=["ply", *hindsight.Turn._fields[1:]],
        )
        notes = [
            "A move is judged by what its player could see, and the luck after it does not count.",
            *choices.method_notes(futures, yardstick),
        ]
        super().__init__(table, "", notes)
        self.finding = " ".join([*_on_mistakes(self), *_on_the_greatest_turn(self)])
        self._call = f"gemsim.review(game, {choices.settings_code(futures, samples, metric)})"
        self.cautions = cautions_of(futures.job)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw each seat's chances through the game, with a cross at each clear mistake.

        Args:
            ax: The matplotlib axes to draw on. By default, a new figure is made.

        Returns:
            The axes that hold the chart.

        Examples:
            >>> import gemsim
            >>> game = gemsim.simulate("gems", "greedy", games=1, progress=False).replay(0)
            >>> gemsim.review(game, games=20, progress=False).plot().get_title("left")
            'Who was winning?'
        """
        return review_chart(self, seat_names([""] * len(self.game.scores)), ax=ax)

    def _readable(self) -> pd.DataFrame:
        """The faults and the turning points, or every move if there are none."""
        table, yardstick = self.table, self._yardstick
        notable = table.verdict.isin(FAULTS) | table.ply.isin(self.turning_points.ply)
        turns = {
            row.ply: f"{capital(_player(self, row.seat))}: {yardstick.rounded(row.before)} to "
            f"{yardstick.rounded(row.after)}, {row.cause}"
            for row in rows_of(self.turning_points)
        }
        rows = [
            {
                "move": row.ply + 1,
                "player": row.seat + 1,
                "played": row.move,
                "verdict": row.verdict,
                "better": row.best if row.verdict in FAULTS else "",
                "loss": yardstick.points(row.loss) if row.verdict in FAULTS else "",
                "turning point": turns.get(row.ply, ""),
            }
            for row in rows_of(table[notable] if notable.any() else table)
        ]
        return pd.DataFrame(rows)


def review_chart(
    result: Review, names: Sequence[str], *, is_narrow: bool = False, ax: "Axes | None" = None
) -> "Axes":
    """`Review.plot` with other names for the seats. Those who win together share a line."""
    from gemsim.plots import style
    from gemsim.plots.lines import course

    yardstick, curve, seats = result._yardstick, result.curve, range(len(names))
    sides = ruleset_in(result.game).teams(len(names)) or [[seat] for seat in seats]
    if ruleset_in(result.game).seems_cooperative(len(names)):
        sides = [list(seats)]
    if yardstick.is_score:
        sides = [[seat] for seat in seats]
    name_of = {side[0]: listed([names[seat] for seat in side]) for side in sides}
    first_of = {seat: side[0] for side in sides for seat in side}
    marked = {(row.ply + 1, first_of[row.seat]) for row in rows_of(result.mistakes)}
    table = curve.assign(
        x=curve.ply,
        name=curve.seat.map(name_of),
        is_marked=[place in marked for place in zip(curve.ply, curve.seat, strict=True)],
    )
    labels = style.Labels(
        "Who was winning?" if len(sides) > 1 else "How was the game going?",
        "" if is_narrow else result._detail,
        style.Axis("Moves made"),
        style.Axis("Expected score" if yardstick.is_score else "Win chance", yardstick.format),
    )
    fair = 1 / len(sides) if len(sides) > 1 and not yardstick.is_score else None
    drawn = table.dropna(subset="name")
    return course(drawn, labels, "clear mistake", reference=fair, is_narrow=is_narrow, ax=ax)


def _player(result: Review, seat: int) -> str:
    return f"Player {seat + 1}" if len(result.game.scores) > 1 else "the player"


def mistake_in_words(result: Review, row: Any) -> str:
    """A sentence on a row whose verdict is among the `FAULTS`."""
    yardstick = result._yardstick
    better = "was better" if row.verdict == "mistake" else "may have been better,"
    return (
        f"At move {row.ply + 1}, {_player(result, row.seat)} chose {row.move!r}, where "
        f"{row.best!r} {better} by {yardstick.points(row.loss)} of {yardstick.name}."
    )


def turn_in_words(result: Review, row: Any) -> str:
    """A sentence on one row of `turning_points`."""
    yardstick = result._yardstick
    name = "expected score" if yardstick.is_score else "win chance"
    return (
        f"At move {row.ply + 1}, {_player(result, row.seat)}'s {name} "
        f"{'rose' if row.after > row.before else 'fell'} from {yardstick.rounded(row.before)} to "
        f"{yardstick.rounded(row.after)}, {_CAUSES[row.cause]}."
    )


def _on_mistakes(result: Review) -> list[str]:
    if result.mistakes.empty:
        worse = int((result.table.verdict == "worse").sum())
        slips = f", but {counted(worse, 'move')} may not have been the best"
        said = [f"No move was a clear mistake{slips if worse else ''}."]
        if undecided := int((result.table.verdict == "undecided").sum()):
            said.append(f"More games are needed to judge {counted(undecided, 'move')}.")
        return said
    counts = sorted(result.mistakes.seat.value_counts().items())
    made = [
        f"{_player(result, seat)} made {count if at else counted(count, 'clear mistake')}"  # type: ignore[arg-type]
        for at, (seat, count) in enumerate(counts)
    ]
    worst = mistake_in_words(result, rows_of(result.mistakes)[0])
    if len(result.mistakes) > 1:
        worst = f"The costliest was {uncapitalised(worst).replace(',', ':', 1)}"
    return [f"{capital(listed(made))}.", worst]


def _on_the_greatest_turn(result: Review) -> list[str]:
    if not (turns := rows_of(result.turning_points)):
        return ["No single move clearly turned the game."]
    text = turn_in_words(result, max(turns, key=lambda row: abs(row.after - row.before)))
    return [f"The game turned most {uncapitalised(text).replace(',', ':', 1)}"]


def review(
    game: Game | Run,
    *,
    games: int | None = None,
    bot: BotLike | None = None,
    seed: int = 0,
    metric: str | None = None,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Review | Stakes:
    """Find a game's turning points and clear mistakes, or how many of a run's decisions matter.

    Args:
        game: A `Game` with its moves, such as `run.replay(3)` or a table's `game`, or a whole run.
        games: How often the game is played out for each figure. By default 200, or as few as 40
            where that would take much more than 15 seconds.
        bot: Who plays on, in every seat. By default, the game's usual bot.
        seed: The same settings and seed always give the same result.
        metric: `"win_share"` or `"score"`. By default it is the score only in a solitaire that is
            seldom won, or always.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        For a game, a `Review` with a row for each move. For a run, its `Stakes`.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", ["heuristic", "random"], games=2, progress=False)
        >>> result = gemsim.review(run.replay(0), games=50, progress=False)
        >>> list(result.table)[:5]
        ['ply', 'seat', 'move', 'best', 'loss']
    """
    samples, metric = choices.checked_samples(games), choices.checked_metric(metric)
    execution = Execution.of(n_jobs, progress)
    if isinstance(game, Run):
        return stakes(game, samples, bot, seed, metric, execution)
    if not isinstance(game, Game):
        raise GemsimError(
            f"review takes a Game, such as run.replay(0), or a run, not {shown(game)}."
        )
    moves = len(game.history)
    if not moves:
        raise GemsimError(
            "This game has no moves to review. For a position, use game.rank_moves()."
        )
    if moves > MOST_MOVES:
        raise GemsimError(f"A review takes at most {MOST_MOVES:,} moves, and this has {moves:,}.")
    futures = Futures.of(game, bot, seed, execution)
    if samples is None:
        once = BRANCHES_PER_MOVE * sum(map(futures.seconds_from, range(game.ply - moves, game.ply)))
        samples = max(FEWEST_USUAL, min(USUAL_SAMPLES, int(SECONDS / once) // 10 * 10))
    with futures.progress(BRANCHES_PER_MOVE * moves * samples, "review"):
        return Review(game, futures, samples, metric)
