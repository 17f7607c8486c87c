"""The figures of the components study, without its words and charts.

`tally` goes through a run and gives sums by deal. Tallies of runs with other seeds can be put
together with `pandas.concat`, and `component_table` turns them into figures.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from gemsim.analysis.choices import FOLDS, Yardstick, fairly_best, merits_by_fold
from gemsim.core.moves import Move
from gemsim.play.game import Game
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Branch, Endings, Floats, Futures
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import Sums, Unit, bonferroni, estimate
from gemsim.stats.verdicts import verdict
from gemsim.studies.component_offers import Offers, Turn, moves_in, replays
from gemsim.studies.component_uses import Component, Uses

# The games played out for each game of the run. A slow bot gets fewer, and so more deals to count.
MOST_FUTURES, FEWEST_FUTURES, SECONDS_OF_FUTURES = 300, 60, 0.15
BLOCK = 100  # Games that are held in memory together.
# Samples for each move of a decision in which a component can be used in several ways.
FEWEST_TO_CHOOSE = 3 * FOLDS
SECONDS_PER_MOVE = 0.0005  # Quicker samples are multiplied, or a decision's set-up would dominate.
NEGLIGIBLE = 0.02  # In standard deviations of a result, which makes it a point of win chance.
COUNTS = ["offered", "picked", "users", "wins", "value", "weight"]
OFFERED, PICKED, USERS, WINS, VALUE, WEIGHT = range(len(COUNTS))


class Tally(NamedTuple):
    """What one run shows of its components.

    Attributes:
        rows: The `COUNTS` for each `deal_seed`, `kind` and `component`.
        yardstick: What a value is measured in.
        futures: The games that were played out for the values.
    """

    rows: pd.DataFrame
    yardstick: Yardstick
    futures: int


class _Decision(NamedTuple):
    """A turn of a block's game at which the `offered` components had rivals of their kinds."""

    game: int
    turn: Turn
    offered: list[Component]
    moves: list[Move]  # Those that use any of them.
    has_ways: bool  # Whether several of them use the same one.


def seconds_per_game(job: Job) -> float:
    """The rough cost of `tally` for each game of a job's run, on one core."""
    return job.seconds_per_game() * (1 + _futures_per_game(job) / 2)


def _futures_per_game(job: Job) -> int:
    return min(MOST_FUTURES, max(FEWEST_FUTURES, int(SECONDS_OF_FUTURES / job.seconds_per_game())))


def tally(
    run: Run,
    job: Job,
    execution: Execution,
    *,
    only: Collection[str] | None = None,
    yardstick: Yardstick | None = None,
) -> Tally:
    """Count every offer in the run that `job` made, and play out a sample of its decisions.

    Args:
        run: It must have its move log.
        job: Its bots play on from each decision.
        execution: How those games are played.
        only: The names of the components to spend the play-outs on, if not all.
        yardstick: That of an earlier tally, to which this one is to be added.
    """
    futures, rng = Futures(job, execution), np.random.default_rng(job.schedule.seed)
    games, met, frames = replays(run, job), Counter[Component](), []
    uses: Uses | None = None
    quick, per_game = _quick_samples(job), _futures_per_game(job)
    with futures.progress(per_game * len(run), "components"):
        while block := list(islice(games, BLOCK)):
            if uses is None:
                uses = Uses(job.ruleset.spec, moves_in(block).values())
            yardstick, offers = yardstick or _yardstick(run, job), Offers(block, uses)
            counts = np.zeros((len(block), len(offers.components), len(COUNTS)))
            counts[:, :, :VALUE] = np.stack(offers.counts(), axis=-1)
            decisions = list(_decisions(offers, uses)) if only is None or only else []
            met.update(component for each in decisions for component in each.offered)
            samples = [max(quick, FEWEST_TO_CHOOSE * each.has_ways) for each in decisions]
            wanted = {c: n for c, n in met.items() if only is None or c.name in only}
            chances = _chances(decisions, samples, wanted, per_game * len(block))
            drawn = np.flatnonzero(rng.random(len(decisions)) < chances).tolist()
            branches = [_branch(job, decisions[at], samples[at]) for at in drawn]
            place_of = {component: at for at, component in enumerate(offers.components)}
            for at, endings in zip(drawn, futures.play(branches), strict=True):
                for component, value in _values(decisions[at], uses, endings, yardstick):
                    row = counts[decisions[at].game, place_of[component]]
                    row[VALUE] += value / chances[at]
                    row[WEIGHT] += 1 / chances[at]
            frames.append(_rows(counts, [game.deal_seed for game in block], offers.components))
    return Tally(pd.concat(frames, ignore_index=True), yardstick or Yardstick(), futures.played)


def _rows(counts: Floats, seeds: list[int], components: list[Component]) -> pd.DataFrame:
    """A row for each game and component that has any count."""
    games, places = np.nonzero(counts.any(axis=2))
    rows = pd.DataFrame(components, columns=["kind", "component"]).take(places)
    rows.insert(0, "deal_seed", np.take(seeds, games))
    return rows.assign(**dict(zip(COUNTS, counts[games, places].T, strict=True)))


def _yardstick(run: Run, job: Job) -> Yardstick:
    seats = run.read("seats", columns=["win_share", "score"])
    both = (seats[name].to_numpy(float).reshape(1, -1, job.players) for name in seats)
    return Yardstick.of(None, Endings(*both))


def _quick_samples(job: Job) -> int:
    folds = round(SECONDS_PER_MOVE / (job.seconds_per_game() / 2) / FOLDS)
    return FOLDS * max(1, min(8, folds))


def _decisions(offers: Offers, uses: Uses) -> Iterator[_Decision]:
    for game, turn, offered in offers.decisions():
        ways = [len(uses[move].intersection(offered)) for move in turn.legal]
        yield _Decision(
            game, turn, offered, [*compress(turn.legal, ways)], sum(ways) > len(offered)
        )


def _chances(
    decisions: list[_Decision], samples: list[int], offers: dict[Component, int], games: int
) -> Floats:
    """Each decision's chance of being played out, so that about so many games are in all.

    This is Neyman's allocation, in which every kind counts alike. A decision that is cheap or has
    a rare component is likelier, and its values then weigh less in proportion.
    """
    kinds = Counter(component.kind for component in offers)
    needs = {each: 1 / (count**2 * kinds[each.kind]) for each, count in offers.items()}
    need = np.array([sum(needs.get(c, 0) for c in each.offered) for each in decisions])
    costs = np.array([len(each.moves) for each in decisions]) * samples
    shares = np.sqrt(need / costs)
    return np.asarray(np.minimum(1, shares * games / max(shares @ costs, 1e-12)))


def _branch(job: Job, decision: _Decision, samples: int) -> Branch:
    return Branch.of(Game(job.ruleset, decision.turn.state), decision.moves, samples)


def _values(
    decision: _Decision, uses: Uses, endings: Endings, yardstick: Yardstick
) -> Iterator[tuple[Component, float]]:
    """The result of the best move with each component, less the mean of the same for its rivals."""
    seat = decision.turn.seat
    values, merits = yardstick.values(endings, seat), merits_by_fold(yardstick, endings, seat)
    ways = defaultdict(list)
    for at, move in enumerate(decision.moves):
        for component in uses[move]:
            ways[component].append(at)
    best: dict[str, dict[Component, float]] = defaultdict(dict)
    for component in decision.offered:
        best[component.kind][component] = fairly_best(values, merits, ways[component])
    for rivals in best.values():
        total = sum(rivals.values())
        for component, value in rivals.items():
            yield component, value - (total - value) / (len(rivals) - 1)


def sums_of(rows: pd.DataFrame, yardstick: Yardstick) -> dict[Component, dict[str, Sums]]:
    """Each offered component's `pick_rate`, `win_share` and `value`, where it has them."""
    ratios = {
        "pick_rate": (PICKED, OFFERED, 1.0, Unit.RATE),
        "win_share": (WINS, USERS, 1.0, Unit.RATE),
        "value": (VALUE, WEIGHT, 2 * yardstick.spread, Unit.AMOUNT),
    }
    found: dict[Component, dict[str, Sums]] = {}
    by_deal = rows.groupby(["kind", "component", "deal_seed"])[COUNTS].sum()
    for (kind, name), own in by_deal.groupby(level=["kind", "component"]):
        figures, counts = {}, own.to_numpy()
        for figure, (numerator, denominator, span, unit) in ratios.items():
            if len(deals := counts[counts[:, denominator] > 0]):
                tops, bottoms = deals[:, numerator], deals[:, denominator]
                figures[figure] = Sums(tops, bottoms, len(deals), span, unit)
        if "pick_rate" in figures:
            found[Component(str(kind), str(name))] = figures
    return found


def component_table(rows: pd.DataFrame, yardstick: Yardstick, level: float) -> pd.DataFrame:
    """A row for each component, the most valuable first. The values' intervals hold together."""
    found, lines = sums_of(rows, yardstick), []
    level = bonferroni(level, len(found))
    for (kind, name), figures in found.items():
        value, judged = (math.nan, math.nan, math.nan, 0), "undecided"
        if "value" in figures:
            value = estimate(figures["value"], level)
            if not yardstick.is_score:
                value = value._replace(low=max(-1.0, value.low), high=min(1.0, value.high))
            judged = verdict(value[1], value[2], NEGLIGIBLE * yardstick.spread)
        picks = figures["pick_rate"]
        wins = figures["win_share"].value if "win_share" in figures else math.nan
        lines.append((name, int(picks.denominator.sum()), picks.value, wins, *value, judged, kind))
    columns = ["component", "offered", "pick_rate", "win_share", "estimate", "low", "high"]
    table = pd.DataFrame(lines, columns=[*columns, "deals", "verdict", "kind"])
    return table.sort_values("estimate", ascending=False, kind="stable", ignore_index=True)
