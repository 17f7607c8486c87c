"""Which card, colour, star or space is too strong?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from gemsim.analysis.choices import Yardstick
from gemsim.analysis.recipes import recorded
from gemsim.analysis.results import rows_of
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.errors import GemsimError
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.verdicts import Judgement, overall
from gemsim.studies import component_charts
from gemsim.studies.component_uses import USUAL_KIND
from gemsim.studies.component_values import (
    NEGLIGIBLE,
    Tally,
    component_table,
    seconds_per_game,
    tally,
)
from gemsim.studies.plan import BOTS, QUICK, StudyPlan
from gemsim.studies.sections import COLUMNS, Section, agreement
from gemsim.studies.study import Study
from gemsim.support.numbers import rough_share
from gemsim.support.text import counted, listed

SECONDS = 60  # Of one core, by the main bot's rough cost.
MOST_GAMES, FEWEST_GAMES = 2_000, 30
SECOND_OPINIONS = 0.25  # The other bots together take this share of the main one's time.
MOST_CHECKED = 4  # Components at each end, in the section on other bots.
MOST_NAMED = 3
MISLEADING = 0.1  # So far above their share, a component's users seem to owe it something.


@dataclass(frozen=True)
class _Components(Section):
    """A section whose rows have the counts beside each value."""

    def readable(self) -> pd.DataFrame:
        """The table as text for people."""
        rows = [
            {
                "component": row.component,
                "offered": f"{row.offered:,}",
                "picked": f"{row.pick_rate:.1%}",
                "its users win": "" if pd.isna(row.win_share) else f"{row.win_share:.1%}",
                self.measure: self.text(row) if row.deals else "",
                "verdict": row.verdict,
            }
            for row in self.rows()
        ]
        return pd.DataFrame(rows)


@recorded("studies.components")
def components(
    game: GameLike,
    *,
    players: int | None = None,
    bots: BotsLike = BOTS,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    check_bot: bool = True,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Study:
    """Find how often each card, colour, star or space is picked, and what it is really worth.

    A component's value is the win chance that a player gains by using it, in place of the others
    on offer in the same position. Its users' win share also counts how well they stood before.

    Args:
        game: A game's name, or a `Prototype` class.
        players: The number of seats. By default, the fewest that the game allows.
        bots: The main bot, then those that check its headline. Each plays against itself.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The main bot's games. Up to 300 more are played out for each of them. By default
            they take about a minute.
        quick: True plays fewer games, for a rough answer in seconds.
        check_bot: Whether, in your own game, to measure the main bot as `bot_strength` does.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Study`, whose `tables["components"]` has the most valuable component first.

    Examples:
        >>> import gemsim
        >>> study = gemsim.studies.components("gems", games=30, progress=False)
        >>> list(study.tables["components"])[:7]
        ['component', 'offered', 'pick_rate', 'win_share', 'estimate', 'low', 'high']
    """
    job = Job.of(game, players=players, seed=seed, preset=preset, rules=rules)
    execution = Execution.of(n_jobs, progress)
    plan = StudyPlan(job, bots, level, execution)
    jobs = _planned(plan, job, games, quick)
    plan.play("games", check_bot=check_bot, needs_rivals=False)
    tallies: dict[str, Tally] = {}
    for name, each in jobs.items():
        shared = tallies[plan.main].yardstick if tallies else None
        tallies[name] = tally(plan.runs[name,], each, execution, yardstick=shared)
    yardstick = tallies[plan.main].yardstick
    tables = {
        bot: component_table(found.rows, yardstick, plan.level).assign(
            percent=not yardstick.is_score
        )
        for bot, found in tallies.items()
    }
    table = tables[plan.main]
    if table.estimate.isna().all():
        raise GemsimError(
            f"In these games of {plan.game}, no player ever chose between two components. A "
            "move's components are the parts after its first, as the card is in ('pick', card)."
        )
    main = _Components(
        "What is each component worth?",
        f"{yardstick.name} gained",
        ("component",),
        table,
        is_change=True,
        chart=component_charts.values,
    )
    gist = _headline(main.rows(), yardstick)

    findings = [gist.text, *_misleading(main.rows(), _fair(job), yardstick)]
    sections: dict[str, Section] = {"components": main.saying(" ".join(findings))}
    if len(spaces := table[table.kind == "space"]):
        board = replace(main, question="Which spaces are worth most?", table=spaces)
        board = replace(board, chart=component_charts.pavilion_board)
        sections["board"] = board.saying(_on_spaces(board.rows(), yardstick))
    sections["strengths"] = _strengths(plan, job.players, main, tables)
    question = f"Which components of {plan.game} are strong, and which are weak?"
    finding = sections["components"].finding
    study = Study(question, plan, sections, finding, "Are some components worth more?", gist)
    played_out = counted(sum(found.futures for found in tallies.values()), "more game")
    study.notes += [
        f"For the values, {played_out} were played out from their decisions. A component is set "
        "against the others on offer, so a value of 0 is average and not useless. A bot that never "
        "plans for a component cannot show that it is weak.",
        *filter(None, [yardstick.reason.replace(" from here", "")]),
    ]
    return study


def _planned(plan: StudyPlan, job: Job, games: int | None, quick: bool) -> dict[str, Job]:
    """Plan a run for each bot, and give the jobs that play on from its decisions."""
    jobs = {name: job.with_bots(bot) for name, bot in plan.bots.items()}
    costs = {name: seconds_per_game(each) for name, each in jobs.items()}
    spare = SECONDS * SECOND_OPINIONS / (QUICK if quick else 1)
    plan.leave_out_expert(lambda name: FEWEST_GAMES * costs[name] > spare)
    jobs = {name: jobs[name] for name in plan.bots}
    usual = min(MOST_GAMES, int(SECONDS / costs[plan.main]))
    size = plan.sample_size(games, quick, usual, thrifty=False)
    size = max(FEWEST_GAMES, size) if games is None else size
    for name, bot in plan.bots.items():
        share = SECOND_OPINIONS / (len(jobs) - 1) * min(1, costs[plan.main] / costs[name])
        plan.add((name,), bot, job.players, size if name == plan.main else int(size * share))
    return jobs


def _fair(job: Job) -> float:
    """Where all win together, no share is fair, and none is misleading."""
    if job.players == 1 or job.ruleset.seems_cooperative(job.players):
        return 1
    return 1 / len(job.ruleset.teams(job.players) or range(job.players))


def _named(rows: Sequence[Any]) -> str:
    names = [row.component for row in rows[:MOST_NAMED]]
    return listed([*names, f"{len(rows) - len(names)} more"] if rows[MOST_NAMED:] else names)


def _headline(rows: list[Any], yardstick: Yardstick) -> Judgement:
    """The components that are surest to be worth much, and to cost much.

    One very weak component lifts all the others above 0, so each must also be clear of the median.
    """
    usual = pd.DataFrame(rows).groupby("kind").estimate.median()
    clear = [row for row in rows if row.verdict == "differs"]
    strong = sorted((r for r in clear if r.low > max(0, usual[r.kind])), key=lambda r: -r.low)
    weak = sorted((r for r in clear if r.high < min(0, usual[r.kind])), key=lambda r: r.high)
    judged, sentences = overall(row.verdict for row in rows), list[str]()
    for ends, word, verb in ((strong, "strongest", "gains"), (weak, "weakest", "costs")):
        if ends:
            row = ends[0]
            name = USUAL_KIND if row.kind.startswith(USUAL_KIND) else row.kind
            against = "" if sentences else f" of {yardstick.name} against the others on offer"
            sentences.append(
                f"The {word} {name} is {row.component}: using it {verb} "
                f"{yardstick.points(abs(row.estimate))}{against}. It is picked "
                f"{rough_share(row.pick_rate)} of the times that it is offered."
            )
    if judged == "negligible":
        limit = yardstick.points(NEGLIGIBLE * yardstick.spread)
        sentences.append(f"The components are even: none gains or costs more than {limit}.")
    elif clear and not sentences:
        sentences.append("The components are not all worth the same, but none stands out.")
    elif not clear:
        reach = pd.Series([max(-row.low, row.high) for row in rows]).median()
        sentences.append(
            "No component is clearly worth more or less than the others. A gap of up to about "
            f"{yardstick.points(reach)} of {yardstick.name} could have gone unseen."
        )
    return Judgement(" ".join(sentences), judged)


def _misleading(rows: list[Any], fair: float, yardstick: Yardstick) -> list[str]:
    """A sentence on a component whose users win far more often than its value explains."""
    flattered = [
        row
        for row in rows
        if not yardstick.is_score
        and row.low <= 0
        and row.offered * row.pick_rate >= 100
        and row.win_share - fair > MISLEADING + row.high
    ]
    return [
        f"Players who use {row.component} win {row.win_share:.0%} of their games, but not because "
        "of it: they would do about as well with something else."
        for row in sorted(flattered, key=lambda row: -row.win_share)[:1]
    ]


def _on_spaces(rows: list[Any], yardstick: Yardstick) -> str:
    clear = [row for row in rows if row.verdict == "differs"]
    ends = {
        "more": [row for row in clear if row.estimate > 0],
        "less": [row for row in reversed(clear) if row.estimate < 0],
    }
    sentences = [
        f"Placing a tile is clearly worth {word} on {_named(found)}."
        for word, found in ends.items()
        if found
    ]
    return " ".join(sentences) or f"No space clearly changes a player's {yardstick.name}."


def _strengths(
    plan: StudyPlan, players: int, main: Section, tables: dict[str, pd.DataFrame]
) -> Section:
    """The main bot's strongest and weakest components, as every bot values them."""
    ours = main.table.dropna(subset="estimate")
    ends = [*ours.nlargest(MOST_CHECKED, "low").component]
    ends += [*ours.nsmallest(MOST_CHECKED, "high").component]
    order = [row.component for row in rows_of(ours) if row.component in ends]
    every = pd.concat(table.assign(bot=bot, players=players) for bot, table in tables.items())
    every = every[every.component.isin(ends) & every.estimate.notna()]
    every = every.sort_values("component", key=lambda names: names.map(order.index), kind="stable")
    names = ("players", "component", "bot")
    section = Section(
        "Do other bots value them alike?",
        main.measure,
        names,
        every[[*names, *COLUMNS]].reset_index(drop=True),
        is_change=True,
        repeats=plan.repeats([players], lambda _count, bot: (bot,)),
    )
    return section.saying(agreement(section, plan.main, "a component's value"))
