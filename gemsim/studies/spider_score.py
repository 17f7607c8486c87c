"""Does Spider's score reward the right things?"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.parts import Array, Part, each_part
from gemsim.analysis.recipes import recorded
from gemsim.analysis.samples import FEWEST_DEALS, Key, PerGame, sample
from gemsim.analysis.sources import where_from
from gemsim.core.options import RulesLike
from gemsim.games.spider.rules import CARDS, COLUMNS, SETS
from gemsim.play.view import BotsLike
from gemsim.runs.execute import Execution
from gemsim.runs.job import Job
from gemsim.runs.run import Run
from gemsim.stats.estimates import Sums, Unit
from gemsim.stats.verdicts import RATE_TOLERANCE, Judgement, overall, verdict
from gemsim.studies.plan import BOTS, StudyPlan
from gemsim.studies.sections import Section, agreement, moves, said
from gemsim.studies.study import Study
from gemsim.support.text import counted, sentence

GAMES = 6_000
SCORE_MARKS = 48
MOST_DEALT = 94
SOURCES = {"reveal": "turned cards", "run": "runs", "move": "moves"}


@recorded("studies.spider_scoring", "spider")
def spider_scoring(
    *,
    bots: BotsLike = BOTS,
    players: int = 1,
    preset: str = "default",
    rules: RulesLike = None,
    games: int | None = None,
    quick: bool = False,
    seed: int = 0,
    level: float = 0.95,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> Study:
    """Set Spider's score against progress, and price the rules that make the game hard.

    Args:
        bots: The main bot, then those that check its headline.
        players: The number of players, which can only be 1.
        preset: The name of a set of options to start from.
        rules: Options that override the preset, as a mapping or the path of a rules file.
        games: The games for each variant of the rules.
        quick: True plays fewer games, for a rough answer in seconds.
        seed: The same settings and seed always give the same result.
        level: The confidence of the intervals, where 0.95 means 95%.
        n_jobs: How many cores to use, where -1 means all. It does not change the result.
        progress: Whether to show a progress bar.

    Returns:
        A `Study`, with its answer in `finding` and each section's figures in `tables`.

    Examples:
        >>> import gemsim
        >>> study = gemsim.studies.spider_scoring(games=20, progress=False)
        >>> list(study.tables)
        ['scores', 'runs', 'sources', 'ranking', 'endings', 'win_costs', 'run_costs']
    """
    job = Job.of("spider", seed=seed, preset=preset, rules=rules)
    plan = StudyPlan(job, bots, level, Execution.of(n_jobs, progress))
    size, variants = plan.sample_size(games, quick, GAMES), _variants(plan.rules)
    for name, bot in plan.bots.items():
        plan.add(("in force", name), bot, players, size)
    for name, changed in variants.items():
        plan.add(("variant", name), plan.bots[plan.main], players, size, rules=changed)
    plan.play("spider")

    run = plan.runs["in force", plan.main]
    sums = {
        **sample_metrics(run, Selection.of(["score", "points_share"])),
        **sample(run, _progress),
    }
    sections = {
        "scores": _scores(plan, run, sums),
        "runs": _simple(
            plan, sums, "runs", "How many runs are completed?", "share of games", "runs"
        ),
        "sources": _simple(
            plan,
            sums,
            "points_share",
            "Where do the points come from?",
            "share of points",
            "source",
        ),
        "ranking": _ranking(plan),
        "endings": _simple(plan, sums, "ending", "How do games end?", "share of games", "ending"),
        **_costs(plan, list(variants)),
    }
    runs, sources, endings = sections["runs"], sections["sources"], sections["endings"]
    sections["runs"] = runs.saying(
        f"No run is completed in {runs.say(runs=0)} of games, and {runs.say(runs=SETS)} are won."
    )
    sections["sources"] = sources.saying(sentence(where_from(run, plan.level, SOURCES)))
    commonest = max(endings.rows(), key=lambda row: row.estimate)
    sections["endings"] = endings.saying(
        f"Of all games, {endings.brief(commonest)} {commonest.ending}. That is the commonest end."
    )
    finding = " ".join(sections[name].finding for name in ("ranking", "scores", "sources"))
    misranked = sections["ranking"].rows(bot=plan.main)
    gist = Judgement(
        sections["ranking"].finding,
        overall(verdict(row.low, row.high, RATE_TOLERANCE) for row in misranked),
    )
    return Study(
        "Does Spider's score reward the right things?",
        plan,
        sections,
        finding,
        "Does the score misrank games?",
        gist,
    )


def _variants(rules: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    gap = "any" if rules["empty_column"] == "king" else "king"
    found: dict[str, dict[str, Any]] = {
        ("gaps for any card" if gap == "any" else "gaps for Kings only"): {"empty_column": gap}
    }
    found |= {counted(n, "suit"): {"suits": n} for n in (1, 2, 4) if n != rules["suits"]}
    dealt = rules["dealt"] + (COLUMNS if rules["dealt"] < MOST_DEALT else -COLUMNS)
    deals, now = ((CARDS - count) // COLUMNS for count in (dealt, rules["dealt"]))
    return found | {f"{counted(deals, 'deal')} in place of {now}": {"dealt": dealt}}


def _progress(part: Part) -> Iterator[tuple[Key, PerGame]]:
    rules = part.rules
    runs, won = part.total("runs"), part.ended("won")
    for count in range(SETS + 1):
        yield Key("runs", "", str(count)), PerGame(runs == count, 1, Unit.RATE)
    yield Key("mean runs", "", ""), PerGame(runs, 1, Unit.AMOUNT)
    yield Key("won", "", ""), PerGame(won, 1, Unit.RATE)
    deals = np.add.reduceat(part.names("moves", "kind", ["deal"]) == 0, part.starts, dtype=np.int64)
    locked = deals < (CARDS - rules["dealt"]) // COLUMNS
    buried = part.total("turned") < rules["dealt"] - COLUMNS
    lost = ~won & ~part.ended("move_limit")
    endings = {
        "are won": won,
        "are lost with the stock locked": lost & locked,
        "are lost with cards still face down": lost & ~locked & buried,
        "are lost with every card face up": lost & ~locked & ~buried,
        "reach the move limit": part.ended("move_limit"),
    }
    for name, games in endings.items():
        yield Key("ending", "", name), PerGame(games, 1, Unit.RATE)


def _simple(
    plan: StudyPlan, sums: Mapping[Key, Sums], metric: str, question: str, measure: str, name: str
) -> Section:
    found = {
        (int(k.of) if k.of.isdigit() else k.of,): s for k, s in sums.items() if k.metric == metric
    }
    return Section.of_levels(question, measure, (name,), found, plan.level)


def _each_game(run: Run) -> tuple[Array, Array]:
    """The score and the runs of every game."""
    parts = list(each_part(run))
    scores = np.concatenate([part.scores[0] for part in parts])
    return scores, np.concatenate([part.total("runs") for part in parts])


def _rate(counts: Array, chances: Array) -> Sums:
    return Sums(
        counts.astype(float), chances.astype(float), int(np.count_nonzero(chances)), 1, Unit.RATE
    )


def _scores(plan: StudyPlan, run: Run, sums: Mapping[Key, Sums]) -> Section:
    scores = _each_game(run)[0]
    marks = np.unique(np.linspace(scores.min(), scores.max(), SCORE_MARKS).astype(int)).tolist()
    found = {(mark,): _rate(scores >= mark, np.ones(len(scores))) for mark in marks}
    section = Section.of_levels(
        "How are scores spread?",
        "games with at least that score",
        ("score",),
        found,
        plan.level,
        along="score",
    )
    score, won = (
        said(sums[key], plan.level) for key in (Key("score", "game", "spider"), Key("won", "", ""))
    )
    low, high = np.quantile(scores, [0.1, 0.9], method="nearest")
    return section.saying(
        f"The bot {plan.main} wins {won} of its games, and scores {score} on average. "
        f"Eight scores in ten lie between {low:,} and {high:,}."
    )


def _ranking(plan: StudyPlan) -> Section:
    """Games are paired off, so that the pairs are independent and the usual interval holds."""
    found = {}
    for bot in plan.bots:
        scores, runs = (
            values[: len(values) // 2 * 2].reshape(-1, 2)
            for values in _each_game(plan.runs["in force", bot])
        )
        further = np.sign(runs[:, 0] - runs[:, 1])
        if np.count_nonzero(further) >= FEWEST_DEALS:
            wrong = (further != 0) & (further * (scores[:, 0] - scores[:, 1]) <= 0)
            found[bot,] = _rate(wrong, further != 0)
    section = Section.of_levels(
        "How often does the score misrank two games?",
        "pairs in which more runs score no higher",
        ("bot",),
        found,
        plan.level,
        fair=0,
        repeats=plan.repeats([1], lambda _count, bot: ("in force", bot)),
    )
    if (plan.main,) not in found:
        return section.saying("Too few games differ in runs to say whether the score ranks them.")
    return section.saying(
        "When one game completes more runs than another, it scores no higher "
        f"{section.say(bot=plan.main)} of the time. "
        f"{agreement(section, plan.main, 'how well the score ranks games')}"
    )


def _costs(plan: StudyPlan, variants: list[str]) -> dict[str, Section]:
    base = sample(plan.runs["in force", plan.main], _progress)
    sums = {name: sample(plan.runs["variant", name], _progress) for name in variants}
    sections = {}
    for name, metric, measure, subject in (
        ("win_costs", "won", "games won", "the share of games won"),
        ("run_costs", "mean runs", "runs a game", "the number of runs in a game"),
    ):
        key = Key(metric, "", "")
        pairs = {(rule,): (base[key], sums[rule][key]) for rule in variants}
        question = f"How does each rule change the {measure}?"
        section = Section.of_changes(question, f"change in {measure}", ("rule",), pairs, plan.level)
        finding = f"None of these rules clearly changes {subject}."
        if changes := section.rows(verdict="differs"):
            row = max(changes, key=lambda row: abs(row.estimate))
            finding = f"The largest change comes with {row.rule}: {subject} {moves(section, row)}."
        sections[name] = section.saying(finding)
    return sections
