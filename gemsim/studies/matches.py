"""Matches that show how well a bot plays, for a game whose bots nobody has tuned."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gemsim.analysis.metrics import Selection, sample_metrics
from gemsim.analysis.samples import FEWEST_DEALS, Key
from gemsim.bots.base import Bot, with_training
from gemsim.bots.greedy import Greedy
from gemsim.bots.learner import Learner
from gemsim.bots.learning.survey import has_choices
from gemsim.bots.lineup import as_bot
from gemsim.bots.search import Search
from gemsim.bots.uniform import Random
from gemsim.core.constant_sum import is_for_stakes
from gemsim.runs.execute import Execution, run_jobs
from gemsim.runs.gauge import gauged
from gemsim.runs.job import Job
from gemsim.runs.run import Run, store_of
from gemsim.stats.estimates import Interval, Sums, difference
from gemsim.studies.sections import Section, said
from gemsim.support.text import listed

SECONDS, SEARCH_SECONDS = 2, 20  # Of one core, for a match.
MOST_SEARCH_SECONDS = 300  # Past this for the smallest match, search is left out.
MOST_GAMES = 4_000
USUAL_STUDY = 1_000  # Games. A smaller study gives its matches less time too.
SEARCH_GAMES, FEWEST_PLAY_OUTS = 100, 8  # A slow search makes fewer play-outs, to play more games.
# Gains that matter, as shares of what the bot gains over random play.
FAR, STILL_IMPROVING = 1 / 3, 1 / 10
OFTEN_UNWON = 0.02
LEVEL = 0.95
MORE_TRAINING = "Give it more games to learn from, as in gemsim.bots.Learner(games={:_})."
TOO_SLOW = (
    "The bot search was left out, because it is very slow in this game. To try it anyway, give "
    "bot_strength a number of games."
)


class Strength(NamedTuple):
    """How well a bot plays: its results, its learning curve if it has one, and any warnings."""

    sections: dict[str, Section]
    warnings: list[str]
    runs: dict[tuple[Any, ...], Run]


def strength_of(job: Job, execution: Execution, *, exactly: bool) -> Strength:
    """That of the bot in all seats of `job`. Unless `exactly`, a slow match gets fewer games."""
    job = gauged(job, execution)
    main = job.lineup.bots[0]
    if not has_choices(job.ruleset, job.players):
        return _without_choices(job, execution, exactly=exactly)
    search = _affordable_search(job)
    rivals = [bot for bot in (Random(), Greedy(), search) if bot.name != main.name]
    is_too_slow = search in rivals and not exactly and _is_too_slow(job, search)
    if is_too_slow:
        rivals.remove(search)
    stages = _stages(job, execution)
    meetings = [(main, rival) for rival in rivals]
    meetings += [(stage, Greedy()) for stage in stages.values()]
    halfway = list(stages.values())[-2] if len(stages) > 2 else None
    if halfway is not None:
        meetings.append((main, halfway))
    matches = _Matches(job, meetings, execution, exactly=exactly)

    results = _against_rivals(matches, main, rivals)
    if is_too_slow:
        results = results.saying(f"{results.finding} {TOO_SLOW}")
    sections = {"bot": results}
    over_random = matches.edge(main, Random()) if Random() in rivals else None
    scale = abs(over_random.estimate) if over_random else 0
    warnings = []
    for rival in rivals:
        edge = matches.edge(main, rival)
        if edge.high < 0 and (rival is not search or -edge.estimate > FAR * scale):
            by_far = " by far" if rival is search else ""
            warnings.append(
                f"The bot {rival.name} beats {main.name}{by_far}, so these findings may not hold "
                f"for good players. Check them with the bot {rival.name}."
            )
    if over_random and over_random.low <= 0 <= over_random.high and not warnings:
        warnings.append(
            f"The bot {main.name} is not shown to play better than random play does. Either "
            "choices matter little in this game, or the bot misses what matters."
        )
    if stages:
        gain = None if halfway is None else matches.edge(main, halfway)
        is_improving = bool(gain and gain.low > 0 and gain.estimate > STILL_IMPROVING * scale)
        sections["learning"] = _curve(matches, main, stages, is_improving=is_improving)
        if is_improving:
            more = int(float(f"{4 * max(stages):.1g}"))
            warnings.append(
                f"The bot {main.name} was still improving when its training ended, so these "
                f"findings may change. {MORE_TRAINING.format(more)}"
            )
    return Strength(sections, warnings, matches.runs)


def _without_choices(job: Job, execution: Execution, *, exactly: bool) -> Strength:
    main = job.lineup.bots[0]
    rival = Greedy() if main.name == Random().name else Random()
    matches = _Matches(job, [(main, rival)], execution, exactly=exactly)
    finding = "No player was seen to have a choice in this game, so all bots play it alike."
    section = _against_rivals(matches, main, [rival]).saying(finding)
    return Strength({"bot": section}, [], matches.runs)


def _is_too_slow(job: Job, search: Bot) -> bool:
    seated = [job.lineup.bots[0], *[search] * (job.players - 1)] if job.players > 1 else [search]
    smallest = job.with_bots(seated).with_deals(FEWEST_DEALS)
    return smallest.games * smallest.seconds_per_game() > MOST_SEARCH_SECONDS


def _affordable_search(job: Job) -> Bot:
    usual = job.ruleset.spec.strategy.search.iterations
    seconds = job.with_bots("search").seconds_per_game() * SEARCH_GAMES
    share = SEARCH_SECONDS * _patience(job) / seconds
    iterations = None if share >= 1 else max(FEWEST_PLAY_OUTS, int(usual * share))
    return as_bot(Search(iterations=iterations), job.ruleset)


def _patience(job: Job) -> float:
    return min(1, job.games / USUAL_STUDY)


def _stages(job: Job, execution: Execution) -> dict[int, Bot]:
    """A learner as it was during its training, by the games that it had learnt from."""
    main, bots = job.lineup.bots[0], dict[int, Bot]()
    if isinstance(main, Learner):
        game = job.ruleset, job.players
        *earlier, last = main.training.stages(*game, execution.n_jobs, progress=False)
        for model in earlier:
            bot = with_training(main, main.training.apart())
            bot.name = f"{main.name[:50]} after {model.notes.games} games"
            bot.training.hold(*game, model)
            bots[model.notes.games] = bot
        bots[last.notes.games] = main
    return bots


class _Matches:
    """Some meetings of two bots. Where there are no rivals, each bot plays the deals alone.

    Attributes:
        metric: What tells who has played better. Where points only change hands, as chips do, or
            where hardly anyone wins or loses, it is the score, if a higher one is better.
    """

    def __init__(
        self,
        job: Job,
        meetings: list[tuple[Bot, Bot]],
        execution: Execution,
        *,
        exactly: bool,
    ) -> None:
        self._job, self._is_exact = replace(job, log_moves=False), exactly
        self.players = job.players
        teams = job.schedule.teams or [(seat,) for seat in range(job.players)]
        self.is_alone = len(teams) == 1 or job.ruleset.seems_cooperative(job.players)
        jobs: dict[tuple[Any, ...], Job] = {}
        for first, second in meetings:
            if self.is_alone:
                jobs |= {(bot.name,): self._sized([bot]) for bot in (first, second)}
            else:
                seated = [first if seat in teams[0] else second for seat in range(job.players)]
                jobs[first.name, second.name] = self._sized(seated)
        self.runs = run_jobs(jobs, "checking the bot", execution)
        self.metric = self._telling_metric()
        wanted = Selection.of([self.metric, "outcome_rate"])
        self._found = {key: sample_metrics(run, wanted) for key, run in self.runs.items()}
        wins = "share of games won" if self.is_alone else "win share"
        self.measure = wins if self.metric == "win_share" else "mean score"

    def _sized(self, seated: list[Bot]) -> Job:
        job = self._job.with_bots(seated)
        seconds = SEARCH_SECONDS if any(isinstance(bot, Search) for bot in seated) else SECONDS
        if not self._is_exact:
            affordable = seconds * _patience(job) / job.seconds_per_game()
            job = job.with_games(max(1, min(job.games, MOST_GAMES, int(affordable))))
        return job.in_whole_deals(at_least=FEWEST_DEALS)

    def _telling_metric(self) -> str:
        tables = [run.read("seats", columns=["score", "win_share"]) for run in self.runs.values()]
        scores, wins = (
            np.concatenate([table[name] for table in tables]).reshape(-1, self._job.players)
            for name in ("score", "win_share")
        )
        if self.is_alone:
            is_decided = 0.02 < np.mean(wins > 0) < 0.98
            totals, is_won = scores.sum(axis=1), wins.any(axis=1)
            is_penalty = is_won.any() and totals[is_won].mean() < totals.mean()
            return "win_share" if is_decided or is_penalty or not np.ptp(scores) else "score"
        sides = store_of(next(iter(self.runs.values()))).sides
        totals = np.stack([scores[:, side].sum(axis=1) for side in sides], axis=1)
        has_won = wins[:, [side[0] for side in sides]] > 0
        highest_wins = (totals == totals.max(axis=1, keepdims=True))[has_won].all()
        return "score" if is_for_stakes(scores) and highest_wins else "win_share"

    def unwon(self, bot: Bot, rival: Bot) -> float:
        """The share of their games that nobody won."""
        wins = self.runs[bot.name, rival.name].read("seats", columns=["win_share"]).win_share
        return float(np.mean(~wins.to_numpy().reshape(-1, self.players).any(axis=1)))

    def result(self, bot: Bot, rival: Bot) -> Sums:
        """How `bot` has fared."""
        key = (bot.name,) if self.is_alone else (bot.name, rival.name)
        run, found, name = self.runs[key], self._found[key], bot.name
        if self.is_alone and self.metric == "win_share":
            return found[Key("outcome_rate", "outcome", "won")]
        if self.is_alone:
            return found[Key("score", "game", run.settings["game"])]
        sums = found[Key(self.metric, "bot", name)]
        if self.metric == "score":
            return sums
        side = store_of(run).settings["bots"].count(name)  # Partners share one win.
        return replace(sums, numerator=sums.numerator * side) if store_of(run).teams else sums

    def even(self) -> float:
        """The figure of a bot that is as good as its rivals."""
        run = next(iter(self.runs.values()))
        if self.metric == "score":
            return float(run.read("seats", columns=["score"]).score.mean())
        return 1 / len(store_of(run).sides)

    def edge(self, bot: Bot, rival: Bot) -> Interval:
        """How much better `bot` is. Games that nobody wins count for neither."""
        if self.is_alone:
            theirs, ours = self.result(rival, bot), self.result(bot, rival)
            return difference(theirs, ours, LEVEL, paired=theirs.deals == ours.deals)
        found = self._found[bot.name, rival.name]
        theirs, ours = (found[Key(self.metric, "bot", each.name)] for each in (rival, bot))
        return difference(theirs, ours, LEVEL, paired=True)


def _often_unwon(matches: _Matches, main: Bot, rivals: list[Bot]) -> dict[str, str]:
    """By rival, the share of games without a winner, where equals would win clearly less for it."""
    if matches.is_alone or matches.metric == "score":
        return {}
    shares = {rival.name: matches.unwon(main, rival) for rival in rivals}
    return {name: f"{share:.0%}" for name, share in shares.items() if share >= OFTEN_UNWON}


def _against_rivals(matches: _Matches, main: Bot, rivals: list[Bot]) -> Section:
    question = f"How well does {main.name} play?"
    if matches.is_alone:
        figures = {(bot.name,): matches.result(bot, bot) for bot in (main, *rivals)}
        own, *others = (f"{said(sums, LEVEL)} for {name}" for (name,), sums in figures.items())
        finding = f"On the same deals, the {matches.measure} is {own}, against {listed(others)}."
        return Section.of_levels(question, matches.measure, ("bot",), figures, LEVEL).saying(
            finding
        )
    figures = {(f"against {bot.name}",): matches.result(main, bot) for bot in rivals}
    even, results = (
        matches.even(),
        [f"{said(sums, LEVEL)} {name}" for (name,), sums in figures.items()],
    )
    is_rate = matches.metric == "win_share"
    finding = (
        f"With {matches.players} players, {main.name} {'wins' if is_rate else 'scores'} "
        f"{listed(results)}. "
    )
    if unwon := _often_unwon(matches, main, rivals):
        shares = [f"{share} of the games against {name}" for name, share in unwon.items()]
        finding += f"Nobody wins {listed(shares)}."
        notes = (f" (nobody wins {unwon[bot.name]})" if bot.name in unwon else "" for bot in rivals)
        labelled = zip(figures.items(), notes, strict=True)
        figures = {(name + note,): sums for ((name,), sums), note in labelled}
    else:
        finding += f"Among equals it would be {f'{even:.0%}' if is_rate else f'{even:.3g}'}."
    fair = None if unwon else even
    section = Section.of_levels(question, matches.measure, ("match",), figures, LEVEL, fair=fair)
    return section.saying(finding)


def _curve(matches: _Matches, main: Bot, stages: dict[int, Bot], *, is_improving: bool) -> Section:
    figures = {(games,): matches.result(bot, Greedy()) for games, bot in stages.items()}
    measure = matches.measure if matches.is_alone else f"{matches.measure} against greedy"
    first, last = figures[min(stages),], figures[max(stages),]
    ending = (
        "It plays better than it did halfway through, so it was still improving."
        if is_improving
        else "It is not shown to play much better than it did halfway through."
    )
    finding = (
        f"Its {measure} was {said(first, LEVEL)} at first, and {said(last, LEVEL)} after "
        f"{max(stages):,} games of training."
    )
    has_even = not (matches.is_alone or _often_unwon(matches, main, [Greedy()]))
    return Section.of_levels(
        f"How did {main.name} learn?",
        measure,
        ("games_of_training",),
        figures,
        LEVEL,
        finding=f"{finding} {ending}" if len(stages) > 2 else finding,
        along="games_of_training",
        fair=matches.even() if has_even else None,
        fair_name="as good as greedy",
    )
