"""Does a seat have an advantage?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gemsim.analysis import words
from gemsim.analysis.compare import MAY_BE_CHANCE, Pair
from gemsim.analysis.measure import even_share
from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.parts import Part
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import Key, PerGame, sample
from gemsim.analysis.turns import opens_round, opens_turn
from gemsim.bots.heuristic import Heuristic
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Unit, pooled
from gemsim.stats.verdicts import Judgement, overall
from gemsim.studies.plan import BOTS, StudyPlan
from gemsim.studies.sections import Section, agreement, from_fair
from gemsim.studies.study import Study
from gemsim.support.numbers import PERCENT, fair_share
from gemsim.support.text import listed, plural, sentence, with_players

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
    fair_shares: dict[int, float] = {}
    for (bot, count), run in plan.runs.items():
        if not store_of(run).has_equal_sides:
            raise GemsimError(
                f"With {count} players the teams differ in size, so no win share is the fair one. "
                "Give players= a count with even teams, or measure a run."
            )
        found = sample_metrics(run, Selection.of("win_share"))
        shares = {key.of: sums for key, sums in found.items() if key.by == "seat"}
        fair = even_share(run, shares.values())
        if bot == plan.main:
            fair_shares[count] = fair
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
    findings = {n: _of_seats(seats.rows(players=n), fair_shares[n]) for n in counts}
    own_runs = {count: plan.runs[plan.main, count] for count in counts}
    # The chart shows the count at which the bots are furthest apart.
    widest = every.table.groupby(["players", "seat"]).estimate.agg(np.ptp).groupby("players").max()
    sections = {
        "seats": seats.saying(" ".join(found.text for found in findings.values())),
        "turns": turns_section(own_runs, plan.ruleset, plan.level),
        "strengths": replace(every, focus={"players": widest.idxmax()}).saying(
            agreement(every, plan.main, "seat advantage")
        ),
    }
    telling = seats.rows(verdict=overall(seats.table.verdict))
    furthest = max(telling, key=lambda row: abs(row.estimate) * row.players)
    said = findings[furthest.players].text, sections["turns"].finding, sections["strengths"].finding
    finding, edge = " ".join(said), findings[counts[0]]
    question = f"Are the seats of {plan.game} fair?"
    return Study(question, plan, sections, finding, "Does a seat have an edge?", edge)


def _of_seats(rows: list[Any], fair: float) -> Judgement:
    """The seats of one player count that are furthest from fair, on either side."""
    judged, where = overall(row.verdict for row in rows), with_players([rows[0].players])
    if judged == "negligible":
        text = f"{where}, every seat is within one percentage point of its fair share"
        return Judgement(sentence(text), judged)
    telling = sorted((r for r in rows if r.verdict == judged), key=lambda r: -abs(r.estimate))
    first = telling[0]
    opposite = [row for row in telling if row.estimate * first.estimate < 0 and len(rows) > 2]

    def wins(row: Any) -> str:
        share = PERCENT.numbers([fair + row.estimate], row.high - row.low)[0]
        return f"{words.subject('seat', row.seat)} wins {share}"

    if judged == "undecided":
        text = f"{where}, no seat clearly has an edge. {wins(first)} of games, {MAY_BE_CHANCE}"
        return Judgement(sentence(text), judged)
    shares = listed([f"{wins(first)} of games", *map(wins, opposite[:1])])
    return Judgement(sentence(f"{where}, {shares}, where {fair_share(fair)} is fair"), judged)


def _of_turns(rows: list[Any]) -> str:
    """Who gets most of one figure, at the count with the widest gap, and where else it differs."""
    counts = list(dict.fromkeys(row.players for row in rows if row.verdict == "differs"))
    gaps = {n: np.ptp([row.estimate for row in rows if row.players == n]) for n in counts}
    count = max(gaps, key=gaps.__getitem__)
    seats, near = [row for row in rows if row.players == count], gaps[count] / 10

    def who(pick: Any) -> list[str]:
        end = pick(row.estimate for row in seats)
        return [str(int(row.seat) + 1) for row in seats if abs(row.estimate - end) <= near]

    most, fewest = (f"{plural('Player', len(ns))} {listed(ns)}" for ns in (who(max), who(min)))
    gap, what = float(f"{gaps[count]:.2g}"), rows[0].figure
    verb, noun = ("start", "rounds") if what == ROUNDS_STARTED else ("get", what)
    noun = "picks" if noun == "'take' moves" else noun
    amount = f"one more {noun.removesuffix('s')}" if gap == 1 else f"{gap:g} more {noun}"
    verb = verb if who(max)[1:] else f"{verb}s"
    text = sentence(f"{with_players([count])}, {most} {verb} {amount} in a game than {fewest}")
    others = [n for n in counts if n != count]
    return f"{text} There is also a gap {with_players(others)}." if others else text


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


def turns_section(runs: Mapping[int, Run], ruleset: Ruleset, level: float) -> Section:
    """From a run for each player count. The chart shows the count with the least equal turns."""
    pairs, turns = {}, partial(_turn_counts, kind=ruleset.spec.turn_kind)
    for count, run in runs.items():
        sums = sample(run, partial(turns, at_once=ruleset.has_simultaneous_moves(count)))
        for key in sums:
            mean = pooled([sums[other] for other in sums if other.metric == key.metric])
            pairs[count, key.metric, key.of] = mean, sums[key]
    names = ("players", "figure", "seat")
    section = Section.of_changes(
        "Does every seat get the same turns?",
        "count a game, above the seats' mean",
        names,
        pairs,
        level,
    )
    widest = max(section.rows(), key=lambda row: (row.figure != ROUNDS_STARTED, abs(row.estimate)))
    section = replace(section, focus={"players": widest.players})
    figures_apart = {row.figure for row in section.rows(verdict="differs")}
    unequal = sorted(figures_apart, key=lambda what: (what == ROUNDS_STARTED, what))
    if unequal:
        return section.saying(" ".join(_of_turns(section.rows(figure=what)) for what in unequal))
    if overall(section.table.verdict) == "negligible":
        return section.saying("Every seat gets about as many turns as the others.")
    return section.saying("No seat clearly gets more turns than another.")
