"""The charts of a run, which `gemsim.plots` offers, and of one game."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gemsim.analysis import words
from gemsim.analysis.measure import measure
from gemsim.analysis.parts import each_part
from gemsim.analysis.results import rows_of
from gemsim.analysis.samples import checked_run
from gemsim.analysis.timelines import timeline
from gemsim.errors import GemsimError
from gemsim.play.game import Game, score_track
from gemsim.plots.distributions import distributions
from gemsim.plots.lines import lines, steps
from gemsim.plots.style import WIDTH, Axis, Labels
from gemsim.runs.run import Run, store_of
from gemsim.support.checks import one_of
from gemsim.support.numbers import PERCENT
from gemsim.support.text import as_percent, counted

LEVEL = 0.95
MOST_BINS = 45


def _grouping(what: str, run: Run, by: str | None) -> str:
    """`by`, checked. By default bots where they differ, or in a solitaire, and else seats."""
    settings = checked_run(what, run).settings
    has_bots = len(set(settings["bots"])) > 1 or settings["players"] == 1
    if by == "bot" and not has_bots:
        raise GemsimError("One bot has every seat in this run, so use by='seat'.")
    return one_of("grouping", by or ("bot" if has_bots else "seat"), ("seat", "bot"))


def win_share(run: Run, *, by: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how often each seat or bot wins, with a dashed line at the fair share.

    Args:
        run: The games to draw, as `simulate` or `load` returned them.
        by: `"seat"` or `"bot"`. By default, both are drawn where the run has several bots.
        ax: The matplotlib axes to draw on. By default, a new figure is made.

    Returns:
        The axes that hold the chart.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.plots.win_share(run).get_title("left")
        'Who wins most?'
    """
    metric = "win_share" if by is None else f"win_share.{_grouping('win_share', run, by)}"
    return measure(run, metrics=metric).plot(ax=ax)


def points_by_source(run: Run, *, ax: Axes | None = None) -> Axes:
    """Draw the share of all points gained that comes from each way of scoring.

    Args:
        run: The games to draw, as `simulate` or `load` returned them.
        ax: The matplotlib axes to draw on. By default, a new figure is made.

    Returns:
        The axes that hold the chart.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.plots.points_by_source(run).get_title("left")
        'Where do the points come from?'
    """
    return measure(run, metrics="points_share").plot(ax=ax)


def score_distribution(run: Run, *, by: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw how the final scores of each seat or bot are spread.

    Args:
        run: The games to draw, as `simulate` or `load` returned them.
        by: `"seat"` or `"bot"`. By default it is by bot in a solitaire or where the bots differ,
            and otherwise by seat.
        ax: The matplotlib axes to draw on. By default, a new figure is made.

    Returns:
        The axes that hold the chart.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.plots.score_distribution(run).get_title("left")
        'How are final scores spread?'
    """
    by = _grouping("score_distribution", run, by)
    means = rows_of(measure(run, metrics=f"score.{by}").table)
    counts: dict[str, Counter[int]] = {words.subject(by, row.of): Counter() for row in means}
    for part in each_part(run):
        for at, counter in enumerate(counts.values()):
            scores = part.scores[at] if by == "seat" else part.scores[part.bots == at]
            values, times = np.unique(scores, return_counts=True)
            counter.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    seen = np.array(sorted(set().union(*counts.values())))
    # Bins are whole multiples of the step between scores, or some would hold more than others.
    step = max(1, int(np.gcd.reduce(seen - seen[0])))
    size = step * (int(seen[-1] - seen[0]) // step // MOST_BINS + 1)
    edges = (np.arange(seen[0], seen[-1] + size + 1, size) - step / 2).tolist()
    shares = {
        name: np.histogram(list(times), edges, weights=list(times.values()))[0] / times.total()
        for name, times in counts.items()
    }
    detail = f"{words.about(run)}; bins of {counted(size, 'point')}"
    axes = Axis("Final score"), Axis("Share of games", PERCENT)
    labels = Labels("How are final scores spread?", detail, *axes)
    notes = [f"mean {words.figure(row)}" for row in means]
    return distributions(pd.DataFrame(shares), labels, edges=edges, notes=notes, ax=ax)


def score_by_round(run: Run, *, by: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the mean score of each seat or bot at the end of each round.

    Args:
        run: The games to draw, which must have their moves logged.
        by: `"seat"` or `"bot"`. By default it is by bot in a solitaire or where the bots differ,
            and otherwise by seat.
        ax: The matplotlib axes to draw on. By default, a new figure is made.

    Returns:
        The axes that hold the chart.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.plots.score_by_round(run).get_title("left")
        'When are the points scored?'
    """
    by = _grouping("score_by_round", run, by)
    table = timeline(run, LEVEL)
    table = table[table.by == by]
    table = table.assign(x=table["round"], name=[words.subject(by, of) for of in table.of])
    return lines(table, _by_round(run, "When are the points scored?", "Mean score"), ax=ax)


def lead_by_round(run: Run, *, ax: Axes | None = None) -> Axes:
    """Draw how far the winner is ahead of the best other player after each round, on average.

    Games with a shared win are left out.

    Args:
        run: The games to draw, which must have their moves logged.
        ax: The matplotlib axes to draw on. By default, a new figure is made.

    Returns:
        The axes that hold the chart.

    Examples:
        >>> import gemsim
        >>> run = gemsim.simulate("gems", "greedy", games=200, progress=False)
        >>> gemsim.plots.lead_by_round(run).get_title("left")
        'When does the winner pull ahead?'
    """
    if checked_run("lead_by_round", run).settings["players"] == 1:
        raise GemsimError("A lead needs two players, and this game has only one.")
    table = timeline(run, LEVEL)
    table = table[table.metric == "lead"]
    if table.empty:
        raise GemsimError("Too few of these games have a sole winner.")
    labels = _by_round(
        run, "When does the winner pull ahead?", "Winner minus the best other player"
    )
    return lines(table.assign(x=table["round"], name="lead"), labels, reference=0, ax=ax)


def _by_round(run: Run, title: str, label: str) -> Labels:
    detail = f"{words.about(run)}; bands are {as_percent(LEVEL)} intervals"
    origin = " from the position" if store_of(run).start else ""
    return Labels(title, detail, Axis(f"Rounds played{origin}"), Axis(label))


def score_by_move(game: Game, names: Sequence[str], *, width: float = WIDTH) -> Axes:
    """Each seat's score after every move of one game."""
    labels = Labels("How did the score grow?", "", Axis("Moves made"), Axis("Score"))
    return steps(pd.DataFrame(score_track(game), columns=list(names)), labels, width=width)
