"""The `search` bot: play-outs of the heuristic's best moves, on sampled hidden cards.

Every candidate is played out on the same samples, so luck cancels between them, and the worse half
is dropped after each stage (sequential halving; Karnin, Koren and Somekh, 2013).
"""

import math
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from gemsim.bots import heuristic
from gemsim.bots.base import Bot, with_training
from gemsim.bots.learner import Learner
from gemsim.bots.learning import lookahead
from gemsim.bots.learning.training import Training
from gemsim.bots.plain import Policy, best_played_out
from gemsim.bots.weighted import WeightedBot
from gemsim.compiled import hooks
from gemsim.compiled.bot_settings import HASTY, TIE, Appraisal, BotSettings
from gemsim.compiled.hiding import hide
from gemsim.compiled.primitives import blank, call_at, copy_of
from gemsim.compiled.records import Ints, Record
from gemsim.compiled.ruleset import CompiledRuleset
from gemsim.compiled.state import MAX_CHOICES, BaseRules, BaseState, Log, MoveList
from gemsim.compiled.streams import draw, shuffle
from gemsim.compiled.turns import list_moves, step
from gemsim.core.ruleset import Ruleset
from gemsim.core.status import NOTHING, Outcome
from gemsim.core.strategy import SearchPlan
from gemsim.errors import GemsimError
from gemsim.plain.ruleset import PlainRuleset
from gemsim.support.checks import flag, whole

MAX_ITERATIONS = 10**6


class Race(Record):
    """The candidates, best first, each with the sum of its results so far."""

    count: int
    choices: Annotated[Ints, "i4", (MAX_CHOICES,)]
    totals: Annotated[Any, "f8", (MAX_CHOICES,)]


def choose(view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings) -> int:
    """The candidate that survives every stage."""
    race = blank(Race)
    enter_candidates(view, r, moves, bot, race)
    stages, budget = math.ceil(math.log2(race.count)), bot.iterations
    for stage in range(stages):
        samples = budget // ((stages - stage) * race.count)
        if bot.trust == 0 and budget >= race.count:  # Or half would be dropped unseen.
            samples = max(1, samples)
        budget -= samples * race.count
        for _ in range(samples):
            if bot.halted:
                return 0
            world = copy_of(view)
            world.stream = draw(bot)
            hide(world, view.to_move, True)
            luck = draw(bot)
            for at in range(race.count):
                player = copy_of(bot)
                player.stream, player.effort = luck, HASTY
                race.totals[at] += play_out(
                    copy_of(world), r, moves.codes[race.choices[at]], player
                )
        rank(race)
        race.count = (race.count + 1) // 2
    return race.choices[0]


def enter_candidates(
    view: BaseState, r: BaseRules, moves: MoveList, bot: BotSettings, race: Race
) -> None:
    """Fill `race` with the heuristic's best moves, each with a head start for its value.

    Equal moves enter in random order. Unless the heuristic is trusted, all that equal the last
    candidate enter too, as far as the budget gives each a play-out.
    """
    appraisal, order = blank(Appraisal), blank(Race).choices[: moves.count]
    call_at(bot.appraiser, (view, r, moves, bot, appraisal))
    for choice in range(moves.count):
        order[choice] = choice
    shuffle(bot, order)
    race.count, last_value = 0, math.inf
    while True:
        best = NOTHING
        for choice in order:
            if appraisal.allowed[choice] and (
                best == NOTHING or appraisal.values[choice] > appraisal.values[best] + TIE
            ):
                best = choice
        if best == NOTHING:
            return
        if race.count >= bot.candidates:
            is_equal = appraisal.values[best] >= last_value - TIE
            if bot.trust > 0 or not is_equal or race.count >= bot.iterations:
                return
        appraisal.allowed[best], last_value = False, appraisal.values[best]
        race.choices[race.count] = best
        race.totals[race.count] = bot.trust * last_value if bot.trust > 0 else 0.0
        race.count += 1


def rank(race: Race) -> None:
    """Sort the candidates by total. Equal ones keep their order."""
    for last in range(1, race.count):
        at = last
        while at > 0 and race.totals[at] > race.totals[at - 1]:
            race.totals[at], race.totals[at - 1] = race.totals[at - 1], race.totals[at]
            race.choices[at], race.choices[at - 1] = race.choices[at - 1], race.choices[at]
            at -= 1


def play_out(s: BaseState, r: BaseRules, move: int, player: BotSettings) -> float:
    """Play `move`, let the heuristic play every seat up to the horizon, and return the lead."""
    seat, last_ply, last_round = (
        s.to_move,
        s.ply + player.horizon_moves,
        s.round + player.horizon_rounds,
    )
    log, moves = blank(Log), blank(MoveList)
    while True:
        step(s, r, move, log)
        if s.outcome != Outcome.PLAYING or s.ply >= last_ply or s.round >= last_round:
            return lead(s, r, seat, player)
        list_moves(s, r, moves)
        move = moves.codes[heuristic.choose(s, r, moves, player) if moves.count > 1 else 0]


def lead(s: BaseState, r: BaseRules, seat: int, bot: BotSettings) -> float:
    """How far a seat is ahead of its best opponent, or in a solitaire how well it stands."""
    own, best_other = 0.0, 0.0 if s.players == 1 else -math.inf
    for other in range(s.players):
        worth = hooks.merit(s, r, other)
        if s.outcome == Outcome.PLAYING:
            worth += hooks.outlook(s, r, other, bot)
        if other == seat:
            own = worth
        else:
            best_other = max(best_other, worth)
    return own - best_other


class Search(WeightedBot):
    """Plays moves out on sampled hidden cards, and takes the one that does best on average.

    In a built-in game it tries the heuristic's best moves, and in your own game every legal move.

    Args:
        iterations: How many play-outs it makes for each move. By default, what suits the game.
        weights: Weights by feature name, for the heuristic that proposes moves and plays them out.
        style: One of the game's named ways of playing, for that heuristic.
        name: What the bot is called in a run.
        learner: Whether the `Learner` plays the moves out, and has its way unless another move is
            shown to be better. By default it does in a prototype. Without it, a prototype is
            played out at random.

    Examples:
        >>> import gemsim
        >>> bots = [gemsim.bots.Search(iterations=10, name="thinker"), "heuristic"]
        >>> gemsim.simulate("gems", bots, games=2, progress=False)
        <Run of 2 gems games, thinker v heuristic, seed 0>
    """

    kind = "search"
    version = 3
    choose = choose

    def __init__(
        self,
        *,
        iterations: int | None = None,
        weights: Mapping[str, float] | None = None,
        style: str | None = None,
        name: str | None = None,
        learner: bool | None = None,
    ) -> None:
        super().__init__(weights, style, name)
        if iterations is not None:
            iterations = whole("iterations", iterations, 1, MAX_ITERATIONS)
        self._iterations = iterations
        self._learner = None if learner is None else flag("learner", learner)
        if self._learner:
            if weights or style:
                raise GemsimError("A search that builds on the learner takes no weights or style.")
            self.training = Training()

    def parameters(self) -> dict[str, Any]:
        """The keyword arguments that make this bot again."""
        chosen = {} if self._learner is None else {"learner": self._learner}
        return {"iterations": self._iterations} | super().parameters() | chosen

    def for_game(self, ruleset: Ruleset) -> Bot:
        """In a prototype it builds on the learner, unless it is told not to."""
        if isinstance(ruleset, PlainRuleset) and self._learner is None and self.training is None:
            return with_training(self, Training()).for_game(ruleset)
        return super().for_game(ruleset)

    def seconds_per_move(self, ruleset: Ruleset) -> float:
        """A play-out is some moves of the heuristic."""
        strategy, plan = ruleset.spec.strategy, self._plan(ruleset)
        play_outs = self._iterations or plan.iterations
        if self.for_game(ruleset).training is not None:
            moves = min(lookahead.HORIZON + 2, plan.typical_moves)
            return play_outs * moves * Learner().seconds_per_move(ruleset)
        if isinstance(ruleset, PlainRuleset):
            step, copy = ruleset.spec.seconds_per_step, ruleset.spec.seconds_per_copy
            return play_outs * (plan.typical_moves * step + 2 * copy)
        return play_outs * plan.typical_moves * strategy.seconds_per_move

    def policy(self, ruleset: Ruleset, players: int) -> Policy:
        """Every move is a candidate."""
        plan = self._plan(ruleset)
        iterations = self._iterations or plan.iterations
        if self.training is not None:
            model = self.training.model(ruleset, players)
            sight = model.sight(ruleset, players)
            return partial(lookahead.searched, model, sight, iterations=iterations)
        assert isinstance(ruleset, PlainRuleset)
        return partial(
            best_played_out, book=ruleset.book, iterations=iterations, horizon=plan.horizon_moves
        )

    def _plan(self, ruleset: Ruleset) -> SearchPlan:
        return ruleset.spec.strategy.search

    def _fitted(self, ruleset: Ruleset, players: int) -> Mapping[str, float]:
        fitted = self._plan(ruleset).fitted
        return fitted.values(ruleset.options, players) if fitted else {}

    def _settings(self, ruleset: CompiledRuleset, players: int) -> Any:
        settings, plan = super()._settings(ruleset, players), self._plan(ruleset)
        settings.iterations = settings.effort = self._iterations or plan.iterations
        settings.candidates = plan.candidates
        settings.horizon_moves, settings.horizon_rounds = plan.horizon_moves, plan.horizon_rounds
        settings.trust = plan.trust
        return settings
