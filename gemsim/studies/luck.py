"""How much of a game is luck, and how much is skill?"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gemsim.analysis.compare import Pair
from gemsim.analysis.metrics import bot_result
from gemsim.analysis.parts import each_part
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import FEWEST_DEALS
from gemsim.bots.base import Bot
from gemsim.bots.greedy import Greedy
from gemsim.bots.heuristic import Heuristic
from gemsim.bots.lineup import as_bot, default_bot
from gemsim.bots.search import MAX_ITERATIONS, Search
from gemsim.bots.uniform import Random
from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike
from gemsim.experiments.variants import listed_values
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Sums, Unit
from gemsim.stats.verdicts import Judgement, overall
from gemsim.studies.plan import QUICK, StudyPlan
from gemsim.studies.sections import Section, agreement, dissent, from_fair
from gemsim.studies.study import Study
from gemsim.support.checks import whole
from gemsim.support.numbers import AMOUNT, PERCENT, VAGUE, fair_share, rough_share

RUNGS = 3
REPEATS = 4
MOST_GAMES = 40_000
NOISE = 0.25  # Enough to vary the heuristic's games, and too little to spoil them.
LADDER_SECONDS, DEAL_SECONDS = 70, 15  # Of one core.


@recorded("studies.luck_and_skill")
def luck_and_skill(
    game: GameLike,
    *,
    players: int | Sequence[int] | None = None,
    bots: BotsLike | None = None,
    budgets: Sequence[int] | None = None,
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
    """Measure what more search wins, and how much of the result the deal explains.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        players: One player count or several. By default it is the game's smallest.
        bots: The bots that replay each deal, whose play must vary. By default a slightly noisy
            heuristic is checked against `expert`, `casual` and `greedy`.
        budgets: The iterations of each `search` bot on the ladder of skill. By default there are
            three, each double the last, or fewer in a prototype that is slow to search. An empty
            list leaves search out.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games for each rung of the ladder, and for each bot that replays deals.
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
        >>> study = gemsim.studies.luck_and_skill("gems", budgets=[4], games=40, progress=False)
        >>> study.tables["ladder"].rung.tolist()
        ['greedy over random', 'heuristic over greedy', 'search 4 over heuristic']
    """
    job = Job.of(game, seed=seed, preset=preset, rules=rules)
    varied = (
        Heuristic(noise=NOISE, name=f"noisy {default_bot(job.ruleset)}") if bots is None else bots
    )
    plan = StudyPlan(job, varied, level, Execution.of(n_jobs, progress))
    counts = plan.player_counts(job.players if players is None else players)
    lowest = max(4, min(16, plan.ruleset.spec.strategy.search.iterations // 8))
    steps = [lowest * 2**at for at in range(RUNGS)] if budgets is None else budgets
    steps = [] if isinstance(steps, list | tuple) and not steps else listed_values("budgets", steps)
    steps = sorted(whole("A budget", step, 1, MAX_ITERATIONS) for step in steps)
    ladder: list[Bot] = [Random(), Greedy(), as_bot(default_bot(job.ruleset), job.ruleset)]
    searches = [as_bot(Search(iterations=n, name=f"search {n}"), job.ruleset) for n in steps]
    if budgets is None and searches[0].training is not None:  # It may take minutes for one game.
        seconds = LADDER_SECONDS / (QUICK if quick else 1) / len(counts) / FEWEST_DEALS
        searches = [
            bot
            for bot in searches
            if max(counts) * plan.seconds_per_game(bot, max(counts)) < seconds / RUNGS
        ]
    ladder += searches
    for count in counts:
        for weaker, stronger in pairwise(ladder):
            cost = plan.seconds_per_game(stronger, count) * len(counts) * max(1, len(steps))
            size = plan.sample_size(
                games, quick, min(MOST_GAMES // 10, int(LADDER_SECONDS / cost)), thrifty=False
            )
            seated = [stronger, *[weaker] * (count - 1)]
            plan.add(("rung", count, stronger.name), seated, count, size, log_moves=False)
            if count == 1:
                plan.add(("below", count, stronger.name), weaker, count, size, log_moves=False)
        cost = plan.seconds_per_game(plan.bots[plan.main], count) * len(counts)
        size = plan.sample_size(
            games, quick, min(MOST_GAMES, int(DEAL_SECONDS / cost)), thrifty=False
        )
        for name, bot in plan.bots.items():
            plan.add(("repeated", count, name), bot, count, size, repeats=REPEATS)
    plan.play("luck and skill", check_bot=check_bot)

    sections = {
        "ladder": _ladder(plan, counts, [bot.name for bot in ladder]),
        "deal": _deal(plan, counts),
    }
    finding = f"{sections['ladder'].finding} {sections['deal'].finding}"
    return Study(
        f"How much of {plan.game} is luck?",
        plan,
        sections,
        finding,
        "Does skill matter?",
        _gist(plan, sections),
    )


def _gist(plan: StudyPlan, sections: dict[str, Section]) -> Judgement:
    """The step from no thought to a little, which every game has, and the weight of the deal."""
    ladder, deal = sections["ladder"], sections["deal"]
    first, second = ladder.rows()[:2]
    text = f"{_of_rung(first)} {_of_rung(second)}"
    for row in deal.rows(players=first.players, bot=plan.main):
        if row.low <= 0:
            text += " The deal has no clear effect on the result."
        elif row.estimate < 1 - 1e-9:
            text += f" Between equal bots, the deal decides {_part(row)} of the result."
            text += dissent(agreement(deal, plan.main, "the weight of the deal"))
    return Judgement(text, overall([first.verdict, second.verdict]))


def _of_rung(row: Any) -> str:
    """What one step in skill wins."""
    stronger, _, weaker = row.rung.partition(" over ")
    width, fair = row.high - row.low, 1 / row.players
    if row.players > 1:
        share = PERCENT.numbers([fair + row.estimate], width)[0]
        even = f", where {fair_share(fair)} is even" if row.players > 2 else ""
        text = f"Against {weaker}, {stronger} wins {share} of games{even}."
    else:
        gain = AMOUNT.numbers([abs(row.estimate)], width)[0]
        way = "more" if row.estimate >= 0 else "fewer"
        text = f"The bot {stronger} scores {gain} {way} points than {weaker}."
    endings = {"undecided": " That gap may be chance.", "negligible": " That hardly matters."}
    return text + endings.get(row.verdict, "")


def _part(row: Any) -> str:
    """A share, as a range where one figure would claim too much."""
    if row.high - row.low > VAGUE:
        return f"between {rough_share(row.low)} and {rough_share(min(1, row.high))}"
    return f"about {rough_share(row.estimate)}"


def _ladder(plan: StudyPlan, counts: list[int], names: list[str]) -> Section:
    pairs: dict[tuple[int, str], Pair] = {}
    for count in counts:
        for weaker, stronger in pairwise(names):
            found = bot_result(plan.runs["rung", count, stronger], stronger)
            rung = count, f"{stronger} over {weaker}"
            if count > 1:
                pairs[rung] = from_fair(found, 1 / count)
            else:
                pairs[rung] = bot_result(plan.runs["below", count, stronger], weaker), found
    measure = "win share above fair" if counts[0] > 1 else "gain in score"
    section = Section.of_changes(
        "What does more thought win?",
        measure,
        ("players", "rung"),
        pairs,
        plan.level,
    )
    return section.saying(" ".join(map(_of_rung, section.rows(players=counts[0]))))


def explained_by_deal(run: Run) -> Sums | None:
    """The share of the result's variance that repeats of a deal have in common.

    Products of two different games of a deal leave out each game's own noise, which would make
    even equal deals look unequal. None if the result never varies.
    """
    parts = list(each_part(run))
    results = np.hstack([part.win_shares if part.players > 1 else part.scores for part in parts])
    repeats = store_of(run).games_per_deal
    by_deal = (results - results.mean(axis=1, keepdims=True)).reshape(len(results), -1, repeats)
    squares = (by_deal**2).sum(axis=2)
    shared = ((by_deal.sum(axis=2) ** 2 - squares) / (repeats - 1)).sum(axis=0)
    return Sums(shared, squares.sum(axis=0), len(shared), 1, Unit.SHARE) if squares.any() else None


def _deal(plan: StudyPlan, counts: list[int]) -> Section:
    shares = {
        (n, bot): explained_by_deal(plan.runs["repeated", n, bot])
        for n in counts
        for bot in plan.bots
    }
    found = {key: sums for key, sums in shares.items() if sums is not None}
    names = ("players", "bot")
    section = Section.of_levels(
        "How much of the result does the deal explain?",
        "share of the variance",
        names,
        found,
        plan.level,
        fair=0,
        repeats=plan.repeats(counts, lambda count, bot: ("repeated", count, bot)),
    )
    ours = section.rows(players=counts[0], bot=plan.main)
    if not ours:
        return section.saying("The result never varies.")
    if ours[0].estimate > 1 - 1e-9:
        return section.saying(
            f"The bot {plan.main} plays a deal the same way every time, so luck and play cannot "
            "be told apart."
        )
    what = "who wins" if counts[0] > 1 else "the spread of scores"
    if ours[0].low <= 0:
        finding = f"With the bot {plan.main}, the deal has no clear effect on {what}."
    else:
        finding = (
            f"With the bot {plan.main}, the deal decides {_part(ours[0])} of {what}. "
            "The rest comes from how the bot's choices vary."
        )
    return section.saying(f"{finding} {agreement(section, plan.main, 'the weight of the deal')}")
