"""Does a seat have an advantage?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gemsim.analysis.compare import Pair
from gemsim.analysis.measure import even_share
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.parts import Part
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import Key, PerGame, sample
from gemsim.analysis.turns import opens_round, opens_turn
from gemsim.bots.heuristic import Heuristic
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.runs.run import store_of
from gemsim.stats.estimates import Unit, pooled
from gemsim.studies.plan import BOTS, StudyPlan
from gemsim.studies.sections import Section, agreement, extremes, from_fair, gist
from gemsim.studies.study import Study
from gemsim.support.text import listed

ROUNDS_STARTED = "rounds started"
SECONDS = 60  # Of one core, for the main bot at all player counts.


@recorded("studies.seat_advantage")
def seat_advantage(
    game: GameLike,
    *,
    players: int | Sequence[int] | None = None,
    bots: BotsLike = BOTS,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
    check_bot: bool = True,
) -> Study:
    """Measure each seat's win share against the fair one, and whether turns are shared equally.

    Args:
        game: The name of any game for two or more players.
        players: One player count or several. By default every count is played.
        bots: The main bot, then those that check its headline. Each plays against itself.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games for each player count and bot. By default they take up to about a minute.
        quick: True plays fewer games, for a rough answer in seconds.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.
        check_bot: Whether, in your own game, to measure the main bot as `bot_strength` does.

    Returns:
        A `Study`, with its answer in `finding` and each section's figures in `tables`.

    Examples:
        >>> import gemsim
        >>> study = gemsim.studies.seat_advantage("gems", players=2, games=200, progress=False)
        >>> list(study.tables)
        ['seats', 'turns', 'strengths']
    """
    job = Job.of(game, seed=seed, preset=preset, rules=rules)
    plan = StudyPlan(job, bots, level, Execution.of(n_jobs, progress))
    counts = [count for count in plan.player_counts(players) if count > 1]
    if not counts:
        raise GemsimError(f"{plan.game} has only one seat here, so no seat can have an advantage.")
    usual = SECONDS / len(counts) / plan.seconds_per_game(Heuristic(), max(counts))
    size = plan.sample_size(games, quick, min(60_000, int(usual)))
    for count in counts:
        for name, bot in plan.bots.items():
            plan.add((name, count), bot, count, size)
    plan.play("seats", check_bot=check_bot)

    pairs: dict[tuple[int, str, str], Pair] = {}
    for (bot, count), run in plan.runs.items():
        if not store_of(run).has_equal_sides:
            raise GemsimError(
                f"With {count} players the teams differ in size, so no win share is the fair one. "
                "Give players= a count with even teams, or measure a run."
            )
        found = sample_metrics(run, Selection.of("win_share"))
        shares = {key.of: sums for key, sums in found.items() if key.by == "seat"}
        fair = even_share(run, shares.values())
        pairs |= {(count, seat, bot): from_fair(sums, fair) for seat, sums in shares.items()}
    names = ("players", "seat", "bot")
    every = Section.of_changes(
        "Do other bots see the same seats?",
        "win share above fair",
        names,
        dict(sorted(pairs.items(), key=lambda item: item[0][:2])),
        plan.level,
        repeats=plan.repeats(counts, lambda count, bot: (bot, count)),
    )
    main = {key[:2]: pair for key, pair in pairs.items() if key[2] == plan.main}
    seats = Section.of_changes(
        "Which seats win more than their share?",
        "win share above fair",
        names[:2],
        main,
        plan.level,
    )
    findings = [
        f"With {n} players, a seat's edge is {extremes(seats, seats.rows(players=n))}."
        for n in counts
    ]
    turns = _turns(plan, counts)
    # Each chart shows the count with the most to see: unequal moves, or the bots' widest gap.
    uneven = [row for row in turns.rows(verdict="differs") if row.figure != ROUNDS_STARTED]
    worst = max(uneven or seats.rows(), key=lambda row: abs(row.estimate))
    widest = every.table.groupby(["players", "seat"]).estimate.agg(np.ptp).groupby("players").max()
    sections = {
        "seats": seats.saying(" ".join(findings)),
        "turns": replace(turns, focus={"players": worst.players}),
        "strengths": replace(every, focus={"players": widest.idxmax()}).saying(
            agreement(every, plan.main, "seat advantage")
        ),
    }
    finding = (
        f"A seat's edge over the fair win share is {extremes(seats, seats.rows())}. "
        f"{sections['turns'].finding} {sections['strengths'].finding}"
    )
    opening = f"With {counts[0]} players, a seat's edge over the fair win share"
    edge = gist(opening, seats, seats.rows(players=counts[0]))
    question = f"Are the seats of {plan.game} fair?"
    return Study(question, plan, sections, finding, "Does a seat have an edge?", edge)


def _turn_counts(part: Part, kind: str | None, *, at_once: bool) -> Iterator[tuple[Key, PerGame]]:
    """Where players choose at the same time, the log's order tells nothing of turns or starters."""
    if at_once:
        counts = {"moves": part.per_seat("moves")}
    else:
        name = "turns" if kind is None else f"{kind!r} moves"
        counts = {
            name: part.per_seat("moves", opens_turn(part, kind)),
            ROUNDS_STARTED: part.per_seat("moves", opens_round(part)),
        }
    for what, rows in counts.items():
        for at, row in enumerate(rows):
            yield Key(what, "seat", str(at)), PerGame(row, 1, Unit.AMOUNT)


def _turns(plan: StudyPlan, counts: list[int]) -> Section:
    pairs, turns = {}, partial(_turn_counts, kind=plan.ruleset.spec.turn_kind)
    for count in counts:
        figures = partial(turns, at_once=plan.ruleset.has_simultaneous_moves(count))
        sums = sample(plan.runs[plan.main, count], figures)
        for key in sums:
            overall = pooled([sums[other] for other in sums if other.metric == key.metric])
            pairs[count, key.metric, key.of] = overall, sums[key]
    names = ("players", "figure", "seat")
    section = Section.of_changes(
        "Does every seat get the same turns?",
        "count a game, above the seats' mean",
        names,
        pairs,
        plan.level,
    )
    unequal: dict[str, list[str]] = {}
    for row in section.rows(verdict="differs"):
        unequal.setdefault(row.figure, []).append(str(row.players))
    parts = [
        f"{what} with {listed(list(dict.fromkeys(found)))} players"
        for what, found in unequal.items()
    ]
    if parts:
        return section.saying(f"Seats get unequal numbers of {', and of '.join(parts)}.")
    return section.saying(f"Inequality of turns is {extremes(section, section.rows())}.")
