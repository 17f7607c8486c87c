"""A course of training: rounds of self-play, each followed by a lesson from its games."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from gemsim.bots.learning import self_play
from gemsim.bots.learning.advice import adviser_for
from gemsim.bots.learning.advised import SURPRISE
from gemsim.bots.learning.model import Model, Notes
from gemsim.bots.learning.network import UNITS, Weights, softened
from gemsim.bots.learning.ppo import Aim, Pupil, aim_of
from gemsim.bots.learning.self_play import Experience, Table
from gemsim.bots.learning.survey import Survey, house_rule, survey
from gemsim.core.ruleset import Ruleset
from gemsim.errors import GemsimError, RulesError
from gemsim.plain.ruleset import PlainRuleset
from gemsim.support.halt import Halt
from gemsim.support.notebook import progress_bar
from gemsim.support.shipping import Shipment
from gemsim.support.text import shown
from gemsim.support.workers import as_finished, worker_count

# Effort is in seconds of a usual core. It is counted, never timed, so that training repeats.
USUAL_EFFORT, LEAST_EFFORT, MOST_EFFORT = 60, 2, 100_000
TRAINING_SECONDS = "GEMSIM_TRAINING_SECONDS"
EFFORT_PER_POSITION = {True: 1.6, False: 0.25}  # In a small game, with secrets and without.
EFFORT_FOR_WORKERS = 4.0
ADVISING, SKIMMING = 3e-4, 5e-4  # The effort of a decision's advice, and of all of a skimmed one.
# A variant gets this share of a large game's training. It begins less sure of its moves, or it
# would never try those that the baseline has taught it to avoid, and as if half way through.
GOING_ON, SOFTENING, RESTART = 0.2, 0.5, 0.5
ROUNDS, FEWEST_GAMES = 100, 4
STAGES = (1 / 8, 1 / 4, 1 / 2)  # The shares of a course after which the weights are kept.
TRUST = 3  # The logit of a usual step in the heuristic's advice.
# These fall through a course, from the first value to the second.
PACE, MIXING, CARE_FOR_POINTS = (1, 0.3), (0.2, 0.03), (1, 0.2)
ADVISED_MIXING = 0.2
SKIMMED_SHARE = 1 / 3  # Of the usual training. A skimming learner has few weights to learn.
GAMES_FOR_TRUST = 200


def full_effort() -> float:
    """What the training of a large game may cost."""
    given = os.environ.get(TRAINING_SECONDS) or str(USUAL_EFFORT)
    if not given.replace(".", "", 1).isdecimal() or not 0 < float(given) <= MOST_EFFORT:
        raise GemsimError(
            f"{TRAINING_SECONDS} must be a number above 0 and up to {MOST_EFFORT:,}, "
            f"not {shown(given)}."
        )
    return float(given)


def untrained(ruleset: Ruleset, players: int, seed: int, *, advised: bool) -> Model:
    """It takes points and wins where it sees them, or else follows the advice that it has."""
    found = survey(ruleset, players, advised=advised)
    leads, results = np.reshape(found.endings, (-1, 2)).T
    aim = aim_of(leads, results, has_rivals=players > 1 and not found.layout.is_cooperative)
    if advised and aim.per_point < 0:  # The heuristic plays for points, which lose this game.
        return untrained(ruleset, players, seed, advised=False)
    greed = -1.5 if aim.per_point < 0 else 1.5
    figures = [greed, -greed, 3]
    if advised:
        figures = [0, 0, 3, TRUST, -30, *[TRUST] * len(adviser_for(ruleset, players).weights)]
    nothing = np.zeros((0, UNITS + 1), np.float32)
    outputs = np.random.default_rng(seed).standard_normal((2, UNITS), np.float32) * 0.4
    if advised:
        outputs[0] *= 0.25
    effort = full_effort()
    if found.variety is not None:
        needed = LEAST_EFFORT + found.variety * EFFORT_PER_POSITION[found.has_secrets]
        effort *= min(1, needed / USUAL_EFFORT)
    if found.layout.skims:
        effort *= SKIMMED_SHARE
    notes = Notes(
        layout=found.layout,
        aim=aim,
        temperature=_temperature(found),
        longest=3 * found.longest + 200,
        is_for_stakes=found.is_for_stakes,
        effort=0 if found.variety == 0 else effort,
    )
    tokens = np.zeros(0, np.int32)
    return Model(notes, Weights(tokens, nothing, nothing, outputs, np.array(figures, np.float32)))


def _temperature(found: Survey) -> float:
    """Only secrets are a reason to mix, and only a small game's mix is learnt exactly."""
    if not found.has_secrets:
        return 0.2
    return 0.4 if found.variety is None else 1.0


def effort_of(table: Table, games: Experience) -> float:
    """What some games have cost to play and to learn from."""
    ruleset, step, copy = table.ruleset, 5e-6, 5e-6
    if isinstance(ruleset, PlainRuleset):
        step, copy = ruleset.spec.seconds_per_step, ruleset.spec.seconds_per_copy
    decisions, moves, plies = len(games.chosen), len(games.move_sizes), int(games.plies.sum())
    if table.layout.skims:
        return SKIMMING * decisions + (step + copy) * plies
    reading = 6e-7 * (len(games.positions) + len(games.moves)) + 1e-5 * moves + 4e-5 * decisions
    rules = (step + copy) * (moves + plies) + 4 * copy * decisions + 1e-4 * len(games.plies)
    if table.layout.sees_replies:
        rules += (step + copy) * moves
    advice = 0 if table.layout.advice is None else ADVISING * decisions
    return reading + rules + advice


class Course:
    """Trains one model further.

    Args:
        games: How many to learn from. By default, as many as the model's effort allows.
    """

    def __init__(
        self, ruleset: Ruleset, players: int, start: Model, games: int | None, seed: int
    ) -> None:
        layout = start.notes.layout
        if layout.advice and start.notes.games:  # A variant may score where its baseline does not.
            found = house_rule(ruleset, players)
            found |= {"skims": layout.skims and found["skims"], "trusts": False}
            layout = layout.model_copy(update=found)
        self._table = Table(ruleset, players, layout, start.notes.longest)
        self._start, self._games = start, games
        self._begun = RESTART if start.notes.games else 0.0
        self._rng = np.random.default_rng([seed, start.notes.games])
        self._is_advised = start.notes.layout.advice is not None
        weights = softened(start.weights, SOFTENING) if self._begun else start.weights
        self._pupil = Pupil(weights, self._rng, advised=self._is_advised)
        self._played, self._effort, self._is_foreseen = 0, 0.0, layout.skims

    def stages(self, n_jobs: int | None, *, progress: bool) -> list[Model]:
        """The model as it was at the start, at some stages on the way, and at the end."""
        pupil, kept, due = self._pupil, [self._start], [] if self._begun else list(STAGES)
        aim, recent = self._start.notes.aim, deque[Any](maxlen=10)
        title = f"learning {self._table.ruleset.spec.name}"
        with progress_bar(100, title, show=progress, unit="%") as bar:
            for games, share in self._rounds(n_jobs):
                late = self._begun + (1 - self._begun) * share
                recent.append(games.stories[:, 1:])
                aim = self._aim(np.concatenate(recent), late)
                pace = float(np.interp(late, (0, 1), PACE))
                mixing = MIXING[0] * (MIXING[1] / MIXING[0]) ** late
                mixing *= ADVISED_MIXING if self._is_advised else 1
                pupil.learn(games, aim, pace=pace, mixing=mixing, remember=share > 0.5)
                if due and due[0] <= share < 1:
                    kept.append(self._model(aim))
                    due = [stage for stage in due if stage > share]
                bar.update(int(100 * share) - bar.n)
            pupil.settle()
        return [*kept, self._model(aim)]

    def _model(self, aim: Aim) -> Model:
        trusts = self._is_foreseen and self._played >= GAMES_FOR_TRUST
        layout = self._table.layout.model_copy(update={"trusts": trusts})
        changes = {"layout": layout, "aim": aim, "games": self._start.notes.games + self._played}
        return Model(self._start.notes.model_copy(update=changes), self._pupil.weights())

    def _aim(self, endings: Any, late: float) -> Aim:
        """Points teach quickly, but unless they are the stakes it is the win that counts."""
        notes = self._start.notes
        aim = aim_of(*endings.T, has_rivals=notes.aim.has_rivals)
        if notes.is_for_stakes:
            return aim
        return aim._replace(
            per_point=aim.per_point * float(np.interp(late, (0, 1), CARE_FOR_POINTS))
        )

    def _rounds(self, n_jobs: int | None) -> Iterator[tuple[Experience, float]]:
        """Each round's games, with the share of the course that has then been played."""
        part, size, shipment = 1.0, FEWEST_GAMES, Shipment(self._table)
        if self._begun:
            is_small = self._games is None and self._start.notes.effort > 0
            part = min(1, GOING_ON * (full_effort() / self._start.notes.effort if is_small else 1))
        rounds = ROUNDS * part**0.5
        effort = part * self._start.notes.effort
        total = None if self._games is None else max(1, round(part * self._games))
        share = 0.0 if effort else 1.0
        while share < 1:
            if total is not None:
                size = min(total - self._played, max(FEWEST_GAMES, round(total / rounds)))
            is_long = self._effort * rounds * size > EFFORT_FOR_WORKERS * self._played
            games = self._play(shipment, size, n_jobs if is_long else 1)
            self._played += size
            self._is_foreseen = self._is_foreseen and not games.figures[:, SURPRISE].any()
            self._effort += effort_of(self._table, games)
            share = self._effort / effort if total is None else self._played / total
            size = max(FEWEST_GAMES, 2 * round(effort / rounds * self._played / self._effort / 2))
            yield games, min(1.0, share)

    def _play(self, shipment: Shipment[Table], games: int, n_jobs: int | None) -> Experience:
        """However the games are shared out, they are the same games in the same order."""
        seeds, weights = self._rng.integers(2**63, size=games), self._pupil.weights()
        workers = 1 if n_jobs == 1 else min(games, worker_count(n_jobs))
        if workers > 1:
            shares = enumerate(np.array_split(seeds, workers))
            tasks = [(at, weights, share.tolist()) for at, share in shares]
            try:
                with closing(as_finished(_share, shipment, tasks, n_jobs, threads=False)) as done:
                    return Experience.joined([games for _, games in sorted(done)])
            except RulesError:
                pass  # A worker has the rules without their text, so the error is made again here.
        return self_play.play(self._table, weights, seeds.tolist())


def _share(
    table: Table, at: int, weights: Weights, seeds: list[int], _halt: Halt
) -> tuple[int, Experience]:
    return at, self_play.play(table, weights, seeds)
