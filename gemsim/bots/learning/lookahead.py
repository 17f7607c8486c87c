"""How `search` builds on a learner: it plays every move out, with the learner in every seat.

The learner's own move stands unless the play-outs show that another is better. So a small budget
does no harm, and a larger one finds smaller improvements.
"""

import math
import random
from collections.abc import Sequence

from gemsim.bots.learning.model import Model
from gemsim.bots.learning.self_play import pick, safe_pick
from gemsim.bots.learning.sight import Sight
from gemsim.core.moves import Move
from gemsim.core.ruleset import State
from gemsim.errors import RulesError
from gemsim.plain.prototype import referee_of
from gemsim.plain.ruleset import PlainRuleset
from gemsim.plain.turns import open_choice

HORIZON = 10  # Decisions in a play-out, after which the seat's next position is judged.
LARGEST_GAP = 6  # In logits. No move is thought so bad that play-outs cannot change that.
# The standard errors by which a move must beat the learner's, and more for each logit of its gap.
DOUBT, DOUBT_PER_LOGIT = 0.5, 0.25


def searched(
    model: Model,
    sight: Sight,
    view: State,
    seat: int,
    moves: Sequence[Move],
    rng: random.Random,
    iterations: int,
) -> Move:
    """Sequential halving among the other moves, each on the same samples as the learner's own."""
    decision = sight.decision(view, seat, moves)
    logits = model.network.logits(decision)
    seen = [moves[at] for at in decision.places]
    chosen = safe_pick(sight, view, seat, seen, logits, pick(logits, model.notes.temperature, rng))
    own = seen[chosen]
    has_unseen = sight.ruleset.count_hidden(view, seat) > sight.ruleset.unresolved_moves(view)
    if model.notes.mixes_exactly and has_unseen:  # A guess reads nothing into a rival's bet.
        return own
    gaps = dict.fromkeys(moves, float(LARGEST_GAP))
    for at, logit in zip(decision.places, logits.tolist(), strict=True):
        gaps[moves[at]] = min(LARGEST_GAP, max(0, float(logits[chosen]) - logit))
    others = sorted((move for move in moves if move != own), key=gaps.__getitem__)
    gains = {move: list[float]() for move in others[: max(1, iterations - 1)]}
    stages, budget = math.ceil(math.log2(len(gains) + 1)), iterations
    for stage in range(stages):
        each = len(gains) + 1
        samples = max(budget // ((stages - stage) * each), int(budget >= each))
        budget -= samples * each
        for _ in range(samples):
            world, luck = _sampled(sight, view, seat, rng), rng.getrandbits(64)
            usual = _play_out(model, sight, world, seat, own, luck)
            for move, found in gains.items():
                found.append(_play_out(model, sight, world, seat, move, luck) - usual)
        best = sorted(gains, key=lambda move: -sum(gains[move]))[: (len(gains) + 1) // 2]
        gains = {move: gains[move] for move in best}
    rival, found = next(iter(gains.items()))
    doubt = DOUBT + DOUBT_PER_LOGIT * gaps[rival]
    return rival if sum(found) > doubt * math.hypot(*found) else own


def _sampled(sight: Sight, view: State, seat: int, rng: random.Random) -> State:
    """A guess at all that is hidden. Rivals choose their part in a simultaneous move afresh."""
    ruleset = sight.ruleset
    world = ruleset.guess(ruleset.with_luck(view, rng.getrandbits(64)), seat)
    if isinstance(ruleset, PlainRuleset) and (picks := referee_of(world).picks):
        referee_of(world).ply -= len(picks)
        picks.clear()
        open_choice(world, ruleset.book)
    return world


def _play_out(model: Model, sight: Sight, state: State, seat: int, move: Move, luck: int) -> float:
    """What the game is worth to `seat`, if it makes `move` and the learner makes all others."""
    ruleset, aim, rng = sight.ruleset, model.notes.aim, random.Random(luck)
    decisions, is_made = 0, False
    for _ in range(model.notes.longest):
        try:
            moves = ruleset.legal_moves(state)
        except RulesError:  # A guess at the hidden cards may be one that the rules never meet.
            break
        status = ruleset.status(state)
        if (mover := status.to_move) is None:
            ours, theirs = sight.points(state, status.scores, seat)
            return float(aim.worth(ours - theirs, sight.result(state, seat)))
        if mover == seat and not is_made:
            chosen, is_made = move, True
        elif not moves[1:]:
            chosen = moves[0]
        elif decisions >= (HORIZON if mover == seat else 3 * HORIZON):
            break
        else:
            view = ruleset.seen(state, mover, rng.getrandbits(64))
            chosen, decisions = model.choose(sight, view, mover, moves, rng), decisions + 1
        state = ruleset.after(state, chosen)
    position = sight.standing(ruleset.hide(state, seat), seat)
    ours, theirs = sight.points(state, ruleset.scores(state), seat)
    return model.network.value(position) + aim.per_point * (ours - theirs)
