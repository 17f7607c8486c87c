"""The figures of the components study, without its words and charts.

`tally` goes through a run and gives sums by deal. Tallies of runs with other seeds can be put
together with `pandas.concat`, and `component_table` turns them into figures.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from gemsim.analysis.choices import FOLDS, Yardstick, fairly_best, merits_by_fold
from gemsim.core.moves import Move
from gemsim.play.game import Game, rewound
from gemsim.runs.execute import Execution
from gemsim.runs.futures import Branch, Endings, Floats, Futures, result_of
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.runs.start import dealt
from gemsim.stats.estimates import Sums, Unit, bonferroni, estimate
from gemsim.stats.verdicts import verdict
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

Rows = defaultdict[tuple[int, Component], list[float]]  # By the deal's seed.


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


class _Replay(NamedTuple):
    """One game of the run, with each move's seat and legal moves."""

    deal_seed: int
    game: Game
    turns: list[tuple[int, list[Move]]]


class _Decision(NamedTuple):
    """A move of a game at which the `offered` components were among several of their kinds."""

    replay: _Replay
    at: int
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
    replays, offers, frames = _replays(run, job), Counter[Component](), []
    uses: Uses | None = None
    quick, per_game = _quick_samples(job), _futures_per_game(job)
    with futures.progress(per_game * len(run), "components"):
        while block := list(islice(replays, BLOCK)):
            if uses is None:
                legal = (move for each in block for _, moves in each.turns for move in moves)
                uses = Uses(job.ruleset.spec, legal)
            yardstick = yardstick or _yardstick(run, job)
            rows: Rows = defaultdict(lambda: [0.0] * len(COUNTS))
            decisions = [found for each in block for found in _count(each, uses, rows)]
            offers.update(component for each in decisions for component in each.offered)
            samples = [max(quick, FEWEST_TO_CHOOSE * each.has_ways) for each in decisions]
            wanted = {c: n for c, n in offers.items() if only is None or c.name in only}
            chances = _chances(decisions, samples, wanted, per_game * len(block))
            drawn = np.flatnonzero(rng.random(len(decisions)) < chances).tolist()
            branches = [_branch(decisions[at], samples[at]) for at in drawn]
            for at, endings in zip(drawn, futures.play(branches), strict=True):
                for component, value in _values(decisions[at], uses, endings, yardstick):
                    row = rows[decisions[at].replay.deal_seed, component]
                    row[VALUE] += value / chances[at]
                    row[WEIGHT] += 1 / chances[at]
            lines = [(seed, *component, *row) for (seed, component), row in rows.items()]
            frames.append(pd.DataFrame(lines, columns=["deal_seed", "kind", "component", *COUNTS]))
    return Tally(pd.concat(frames, ignore_index=True), yardstick or Yardstick(), futures.played)


def _yardstick(run: Run, job: Job) -> Yardstick:
    seats = run.read("seats", columns=["win_share", "score"])
    both = (seats[name].to_numpy(float).reshape(1, -1, job.players) for name in seats)
    return Yardstick.of(None, Endings(*both))


def _quick_samples(job: Job) -> int:
    folds = round(SECONDS_PER_MOVE / (job.seconds_per_game() / 2) / FOLDS)
    return FOLDS * max(1, min(8, folds))


def _replays(run: Run, job: Job) -> Iterator[_Replay]:
    seeds = iter(run.read("games", columns=["deal_seed"]).deal_seed.tolist())
    for part in run.parts("moves", columns=["game_id", "seat", "move"]):
        seats, texts = part.seat.tolist(), part.move.tolist()
        for places in part.groupby("game_id").indices.values():
            seed, turns = next(seeds), []
            game = dealt(job.ruleset, job.players, job.start, seed)
            for at in map(int, places):
                turns.append((seats[at], legal := game.legal_moves()))
                game.play(legal[legal.index(texts[at])])
            yield _Replay(seed, game, turns)


def _count(replay: _Replay, uses: Uses, rows: Rows) -> Iterator[_Decision]:
    """Add one game's offers, picks and users to `rows`, and give its decisions."""
    used: dict[tuple[int, Component], None] = {}
    for at, ((seat, legal), made) in enumerate(zip(replay.turns, replay.game.history, strict=True)):
        used |= dict.fromkeys((seat, component) for component in sorted(uses[made]))
        if offered := _offered(frozenset(uses[move] for move in legal)):
            for component in offered:
                row = rows[replay.deal_seed, component]
                row[OFFERED] += 1
                row[PICKED] += component in uses[made]
            moves = [move for move in legal if not uses[move].isdisjoint(offered)]
            ways = sum(len(uses[move].intersection(offered)) for move in moves)
            yield _Decision(replay, at, offered, moves, ways > len(offered))
    chances = result_of(replay.game, 1).chances[0, 0].tolist()
    for seat, component in used:
        row = rows[replay.deal_seed, component]
        row[USERS] += 1
        row[WINS] += chances[seat]


@lru_cache(maxsize=4_096)
def _offered(by_move: frozenset[frozenset[Component]]) -> list[Component]:
    """The components that a player can take or leave, where another of their kind is one too."""
    if len(using := {each for each in by_move if each}) < 2:
        return []
    optional = sorted(frozenset.union(*using) - frozenset.intersection(*using))
    kinds = Counter(component.kind for component in optional)
    return [component for component in optional if kinds[component.kind] > 1]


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


def _branch(decision: _Decision, samples: int) -> Branch:
    return Branch.of(rewound(decision.replay.game, decision.at), decision.moves, samples)


def _values(
    decision: _Decision, uses: Uses, endings: Endings, yardstick: Yardstick
) -> Iterator[tuple[Component, float]]:
    """The result of the best move with each component, less the mean of the same for its rivals."""
    seat = decision.replay.turns[decision.at][0]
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
    by_deal = rows.groupby(["kind", "component", "deal_seed"]).sum()
    for (kind, name), own in by_deal.groupby(level=["kind", "component"]):
        figures, counts = {}, own[COUNTS].to_numpy()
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
