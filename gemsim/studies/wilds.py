"""Do pavilion's wild rounds favour a colour?"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import mean

from gemsim.analysis.metrics import bot_result
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import FEWEST_DEALS, Key, sample
from gemsim.core.options import RulesLike
from gemsim.games.pavilion.layout import COLOURS
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.stats.estimates import pooled
from gemsim.stats.verdicts import Judgement, overall
from gemsim.studies import wild_figures as figures
from gemsim.studies.plan import StudyPlan
from gemsim.studies.sections import Section, extremes, from_fair, levels, moves, win_share
from gemsim.studies.study import Study
from gemsim.studies.wild_beliefs import (
    BUILDER,
    UNTOLD,
    challenge_sections,
    plan_challenges,
    untold_bots,
)
from gemsim.studies.wild_square import Boards, square_sections, williams_square
from gemsim.support.text import listed

GAMES = 4_000
CHALLENGE_SHARE = 2  # A win share needs more games than a rate of stars does.
TOTALS = ("score", "stars", "tiles placed", "pillars", "statues", "windows")
AVOIDING = "avoids_token"
OTHER_ROUNDS = " In these test games each colour is wild once, unlike in the rules in force."


@recorded("studies.wild_rounds", "pavilion")
def wild_rounds(
    *,
    players: int | Sequence[int] = 2,
    bots: BotsLike = ("heuristic", "expert", "casual"),
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Study:
    """Follow the wilds, and move each colour through each round to see what its round is worth.

    Args:
        players: One player count or several. The findings in words are about the first.
        bots: The main bot, then those that check its headline. Each plays against itself.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games for each variant. By default they are shared among the player counts.
        quick: True plays fewer games, for a rough answer in seconds.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Study`, with its answer in `finding` and each section's figures in `tables`.

    Examples:
        >>> import gemsim
        >>> study = gemsim.studies.wild_rounds(bots="greedy", games=20, progress=False)
        >>> study.tables["flow"].wild.unique().tolist()
        ['purple', 'green', 'orange', 'yellow', 'blue', 'red']
    """
    job = Job.of("pavilion", seed=seed, preset=preset, rules=rules)
    plan = StudyPlan(job, bots, level, Execution.of(n_jobs, progress))
    counts = plan.player_counts(players)
    size, main = plan.sample_size(games, quick, GAMES // len(counts)), plan.bots[plan.main]
    bonus = round(mean(plan.rules["star_bonus"][colour] for colour in COLOURS))
    equal = {"star_bonus": dict.fromkeys(COLOURS, bonus)}
    no_wilds = {"wild_order": [None] * len(plan.rules["wild_order"])}
    other = "tiles" if plan.rules["surround_reward"] == "points" else "points"
    untold = untold_bots(plan)
    for count in counts:
        plan_challenges(plan, count, CHALLENGE_SHARE * size, equal)
        plan.add(("in force", count), main, count, size)
        plan.add(("no wilds", count), main, count, size, rules=no_wilds)
        plan.add(("other reward", count), main, count, size, rules={"surround_reward": other})
        plan.add(("token", count), plan.restricted(AVOIDING, count), count, size, log_moves=False)
        for at, order in enumerate(williams_square(COLOURS)):
            moved = {"wild_order": order}
            plan.add(("square", count, plan.main, "present", at), main, count, size, rules=moved)
            for name, bot in (plan.bots | {twin.name: twin for twin in untold.values()}).items():
                label = "square", count, name, "equal", at
                plan.add(label, bot, count, size, rules=moved | equal)
    plan.play("wild rounds")

    boards = {
        label: sample(run, figures.boards)
        for label, run in plan.runs.items()
        if label[0] not in ("token", UNTOLD, BUILDER)
    }
    sections = {
        **square_sections(plan, counts, boards, {name: twin.name for name, twin in untold.items()}),
        **challenge_sections(plan, counts),
        **_stars(plan, counts, boards),
        **_flow(plan, counts),
        "no_wilds": _variant(
            plan, counts, boards, "no wilds", "What changes without wilds?", "Without wilds"
        ),
        "rewards": _variant(
            plan,
            counts,
            boards,
            "other reward",
            f"What changes if features pay {other}?",
            f"With rewards in {other}",
        ),
        "token": _token(plan, counts),
    }
    headline = ("rounds", "untold", "belief", "strengths", "colours")
    finding = " ".join(sections[name].finding for name in headline if name in sections)
    rounds = sections["rounds"]
    verdicts = (row.verdict for row in rounds.rows(players=counts[0], bonuses="equal bonuses"))
    effect = Judgement(rounds.finding, overall(verdicts))
    if "untold" in sections:
        effect = effect._replace(text=f"{effect.text} {sections['untold'].finding}")
    if Counter(plan.rules["wild_order"]) != Counter(COLOURS):
        finding, effect = finding + OTHER_ROUNDS, effect._replace(text=effect.text + OTHER_ROUNDS)
    return Study(
        "Do the wild rounds favour a colour?",
        plan,
        sections,
        finding,
        "Does a colour's wild round matter?",
        effect,
    )


def _stars(plan: StudyPlan, counts: list[int], boards: Boards) -> dict[str, Section]:
    def section(question: str, measure: str, metric: str) -> Section:
        found = {
            (n, key.of): sums
            for n in counts
            for key, sums in boards["in force", n].items()
            if key.metric == metric and sums.deals >= FEWEST_DEALS
        }
        return Section.of_levels(question, measure, ("players", "star"), found, plan.level)

    often = section("How often is each star finished?", "players who finish it", "finished")
    when = section("When is each star finished?", "mean round", "round")
    # The winner among seven is chosen on these very games, so its own interval would flatter it.
    rates = {
        (key.of,): sums
        for key, sums in boards["in force", counts[0]].items()
        if key.metric == "finished"
    }
    mean = pooled(list(rates.values()))
    pairs = {star: (mean, sums) for star, sums in rates.items()}
    edge = Section.of_changes("", "", ("star",), pairs, plan.level)
    chance = "under the rules in force, the chance of finishing a star"
    timing = "Too few stars were finished."
    if rows := when.rows(players=counts[0]):
        first = min(rows, key=lambda row: row.estimate)
        timing = f"The {first.star} star is finished soonest, in round {first.estimate:.0f} or so."
    return {
        "stars": often.saying(extremes(chance, edge, edge.rows()).text),
        "star_rounds": when.saying(timing),
    }


def _flow(plan: StudyPlan, counts: list[int]) -> dict[str, Section]:
    order, names = plan.rules["wild_order"], ("players", "figure", "round")
    flow = partial(figures.wild_flow, order=order)
    found = {
        (n, key.metric, int(key.of)): sums
        for n in counts
        for key, sums in sample(plan.runs["in force", n], flow).items()
    }
    table = levels(names, found, plan.level)
    table.insert(3, "wild", [order[number - 1] for number in table["round"]])
    sections = {}
    for name, question, measure, figure, opening in (
        (
            "flow",
            "What becomes of each round's wild tiles?",
            "tiles a player",
            "spent as wilds",
            "The most wilds are spent",
        ),
        (
            "bought",
            "What do each round's wilds buy?",
            "points a player",
            "points bought",
            "Wilds buy the most points",
        ),
    ):
        rows = table[(table.figure == "points bought") == (name == "bought")]
        section = Section(
            question, measure, names, rows, along="round", focus={"players": counts[0]}
        )
        finding = "No round has a wild."
        if rounds := section.rows(players=counts[0], figure=figure):
            row = max(rounds, key=lambda row: row.estimate)
            finding = (
                f"{opening} in round {row.round}, when {row.wild} is wild: "
                f"{section.brief(row)} {measure}."
            )
        sections[name] = section.saying(finding)
    return sections


def _variant(
    plan: StudyPlan, counts: list[int], boards: Boards, label: str, question: str, opening: str
) -> Section:
    pairs = {
        (n, "points" if what == "score" else "pieces", what): (
            boards["in force", n][Key(what, "", "")],
            boards[label, n][Key(what, "", "")],
        )
        for n in counts
        for what in TOTALS
    }
    names = ("players", "unit", "figure")
    section = Section.of_changes(
        question,
        "change for a player",
        names,
        pairs,
        plan.level,
        focus={"unit": "pieces"},
    )
    if plan.runs[label, counts[0]].settings["rules"] == plan.rules:
        return section.saying(f"{opening}, the rules are the same as now.")
    if not (changes := section.rows(players=counts[0], verdict="differs")):
        return section.saying(f"{opening}, nothing clearly changes.")
    row = changes[0]
    what = "score" if row.figure == "score" else f"number of {row.figure}"
    rest = listed([other.figure for other in changes[1:]])
    also = f" The {rest} change too." if rest else ""
    return section.saying(f"{opening}, a player's {what} {moves(section, row)}.{also}")


def _token(plan: StudyPlan, counts: list[int]) -> Section:
    pairs = {(n,): from_fair(bot_result(plan.runs["token", n], AVOIDING), 1 / n) for n in counts}
    section = Section.of_changes(
        "Does taking the token pay?",
        "win share above fair, of a bot that avoids it",
        ("players",),
        pairs,
        plan.level,
    )
    row = section.rows()[0]
    reading = {
        "differs": "Taking the token at the right time pays"
        if row.estimate < 0
        else "Avoiding the token pays",
        "negligible": "The token hardly matters",
        "undecided": "It is not clear whether the token pays",
    }[row.verdict]
    return section.saying(f"{reading}. A bot that avoids it {win_share(section, row)}.")
