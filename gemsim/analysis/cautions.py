"""Why a finding on a designer's game may have been made by the bot, and not by the game."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemsim.analysis import words
from gemsim.bots.base import Bot
from gemsim.bots.lineup import Lineup
from gemsim.bots.uniform import Random
from gemsim.core.registry import BUILT_IN, ruleset_under
from gemsim.core.ruleset import Ruleset
from gemsim.core.spec import GameSpec
from gemsim.runs.batch import play
from gemsim.runs.job import Job
from gemsim.runs.run import Run, bots_of, store_of
from gemsim.runs.schedule import Schedule
from gemsim.runs.store.weights import stored_model
from gemsim.stats.estimates import Interval, Sums, Unit, bonferroni, difference
from gemsim.support.text import listed

GAMES = 1_000  # For each seat, and fewer of a long game.
FEWEST_GAMES, MOST_MOVES = 100, 200_000
MOST_SECONDS = 0.5  # For each seat, by the bot's rough cost.
LEVEL = 0.99
SHORT_SIGHTED = ("heuristic", "greedy")  # The kinds of bot that look only one move ahead.

_found: dict[tuple[Any, ...], list[str]] = {}


def cautions(runs: Iterable[Run]) -> list[str]:
    """What must be read beside any finding from these runs. The first run is the main one."""
    runs = list(runs)
    if not runs or (name := runs[0].settings["game"]) in BUILT_IN:
        return []
    is_learnt = any("weights" in store_of(run).manifest for run in runs)
    judged = [
        (run, bot["name"])
        for kind in SHORT_SIGHTED
        for run in runs
        for bot in store_of(run).manifest["bots"]
        if bot["kind"] == kind and not is_learnt  # Beside a learner, it is only a yardstick.
    ]
    spec = store_of(runs[0]).known_game
    if spec is None:
        return [
            f"These rules of {name} are not registered here, so gemsim could not check that the "
            f"bot {bot} plays them better than random play does."
            for _, bot in judged[:1]
        ]
    notes = _of_rules(spec, runs[0], None)
    for run, bot in judged[:1]:
        if store_of(run).known_game is spec:
            notes = [*notes, *_of_rules(spec, run, bots_of(run)[bot])]
    return [*notes, *of_plans(runs), *_of_training(runs)]


def of_plans(runs: Iterable[Run]) -> list[str]:
    """The learner of a built-in game's subclass is advised by that game's heuristic."""
    learners = {
        digest: (name, store.folder)
        for store in map(store_of, runs)
        if store.family in BUILT_IN
        for name, digest in store.manifest.get("weights", {}).items()
    }
    for digest, (name, folder) in learners.items():
        if (model := stored_model(folder, digest)) and model.notes.layout.rescores:
            return [
                f"The bot {name} starts from the plans of the usual game, and sees your rule's "
                "points only on the move that earns them. People who plan for the rule may make "
                "more of it."
            ]
    return []


def _of_training(runs: list[Run]) -> list[str]:
    """Two models differ a little even where the rules give them no cause to."""
    models: dict[tuple[str, int], dict[str, str]] = {}
    for store in map(store_of, runs):
        for name, digest in store.manifest.get("weights", {}).items():
            by_rules = models.setdefault((name, store.settings["players"]), {})
            by_rules[repr((store.settings["game"], store.played_under))] = digest
    retrained = [name for (name, _), found in models.items() if len(set(found.values())) > 1]
    return [
        f"The bot {name} was trained for each set of rules, so a small difference may come from "
        "its training. Before you rely on one, check it with a learner of another seed."
        for name in retrained[:1]
    ]


def _of_rules(spec: GameSpec, run: Run, bot: Bot | None) -> list[str]:
    """What is wrong with a bot under a run's rules, or without one, with what those rules hide."""
    ruleset = ruleset_under(spec, "default", store_of(run).played_under)
    return _remembered(ruleset, run.settings["players"], bot)


def cautions_of(job: Job) -> list[str]:
    """The same as `cautions`, for games of one bot that are kept in no run."""
    if job.ruleset.spec.name in BUILT_IN:
        return []
    judged = [bot for bot in job.lineup.bots if bot.kind in SHORT_SIGHTED]
    return [text for bot in (None, *judged) for text in _remembered(job.ruleset, job.players, bot)]


def _remembered(ruleset: Ruleset, players: int, bot: Bot | None) -> list[str]:
    key = ruleset.spec.identity, ruleset.key, repr(bot), players
    if key not in _found:
        _found[key] = (
            ruleset.leaks(players)
            if bot is None
            else _in_words(ruleset, bot, _gains(ruleset, bot, players))
        )
    return _found[key]


def _results(ruleset: Ruleset, seated: list[Bot], games: int) -> tuple[NDArray[Any], bytes]:
    """Each seat's win share in each game, or a solitaire's score, and the moves of them all."""
    lineup = Lineup.seating(seated)
    schedule = Schedule(0, lineup.seats, rotate=False, repeats=1)
    played = play(Job(ruleset, "default", lineup, schedule, games, True), range(games))
    is_decided_by_score = len(seated) == 1 and np.ptp(played.scores) > 0
    return played.scores if is_decided_by_score else played.win_shares, played.moves.tobytes()


def _gains(ruleset: Ruleset, bot: Bot, players: int) -> list[Interval]:
    """What each seat gains from the bot, where all others play at random. Empty without choices."""
    most_moves = min(MOST_MOVES, int(MOST_SECONDS / bot.seconds_per_move(ruleset)))
    games = max(FEWEST_GAMES, min(GAMES, most_moves // ruleset.spec.typical_moves))
    usual, usual_moves = _results(ruleset, [Random()] * players, games)
    gains, has_choices = [], False
    for seat in range(players):
        seated = [bot if at == seat else Random() for at in range(players)]
        found, moves = _results(ruleset, seated, games)
        has_choices |= moves != usual_moves
        span, ones = max(1.0, float(np.ptp([usual, found]))), np.ones(len(found))
        before, after = (
            Sums(each[:, seat].astype(float), ones, len(ones), span, Unit.AMOUNT)
            for each in (usual, found)
        )
        gains.append(difference(before, after, bonferroni(LEVEL, players), paired=True))
    return gains if has_choices else []


def _in_words(ruleset: Ruleset, bot: Bot, gains: list[Interval]) -> list[str]:
    if not gains:
        return []
    best = max(gain.low for gain in gains)
    worse = [seat for seat, gain in enumerate(gains) if gain.high < 0]
    blind = [seat for seat, gain in enumerate(gains) if gain.low <= 0 and gain.high < best]

    def seated(seats: list[int]) -> str:
        names = [words.subject("seat", str(seat)) for seat in seats]
        return "" if len(seats) == len(gains) else f" as {listed(names)}"

    is_featureless = bot.kind == "greedy" or len(ruleset.spec.strategy.features) == 1
    sentences = []
    if is_featureless:
        sentences.append("It sees only the points that a move scores at once.")
    if worse:
        sentences.append(f"It plays worse than random play does{seated(worse)}.")
    elif best <= 0:
        sentences.append("It is not shown to play better than random play does.")
    elif blind:
        sentences.append(
            f"It does no better than random play{seated(blind)}, unlike in other seats."
        )
    if not sentences:
        return []
    opening = "is no guide to this game" if worse or blind else "may be the cause of these findings"
    advice = "Check" if is_featureless else "Mend its features, or check"
    return [f"The bot {bot.name} {opening}. {' '.join(sentences)} {advice} with the bot learner."]
