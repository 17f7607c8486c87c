"""Finding out from some random games how a game's state is laid out, and where luck comes in."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, median
from typing import Any, NamedTuple

from gemsim.bots.learning.advice import adviser_for, has_adviser
from gemsim.bots.learning.end_bonus import end_bonus, has_own_ending
from gemsim.bots.learning.facts import Row, facts_of, fields_seen, has_entry_for
from gemsim.bots.learning.sight import LEAD, RESULT, Layout, Sight
from gemsim.core.constant_sum import is_for_stakes
from gemsim.core.moves import Move
from gemsim.core.ruleset import Ruleset, State
from gemsim.plain.prototype import referee_of
from gemsim.plain.ruleset import PlainRuleset

FEWEST_GAMES, MOST_GAMES, ENOUGH_MOVES, LONGEST_GAME = 5, 300, 1_500, 1_000
TRIES = 60  # For each kind of move.
GUESSES = 3
MOST_FOLLOW_UPS = 20  # Positions to a move, on average, in a turn that is still looked through.
UNSURE = 0.1  # A fact is unsure if luck decides this share of its changes.


class Turn(NamedTuple):
    """A position with a choice."""

    state: State
    seat: int
    moves: list[Move]


class Survey(NamedTuple):
    """A game's layout, with how large the game is.

    Attributes:
        variety: The different positions among those met, or None if most were met only once.
        longest: The moves of the longest game.
        has_secrets: Whether a seat ever knows what a rival does not.
        endings: For each game that ended and each seat, the side's lead and its result.
        is_for_stakes: Whether the scores always have one sum, as chips that change hands do.
    """

    layout: Layout
    variety: int | None
    longest: int
    has_secrets: bool
    endings: list[tuple[float, float]]
    is_for_stakes: bool


def _random_games(
    ruleset: Ruleset, players: int, rng: random.Random
) -> tuple[list[Turn], list[State], list[int]]:
    """Their choices, the last positions of those that ended, and their lengths."""
    turns, endings, lengths = list[Turn](), [], list[int]()
    while len(lengths) < MOST_GAMES and (
        sum(lengths) < ENOUGH_MOVES or len(lengths) < FEWEST_GAMES
    ):
        state, length = ruleset.start(players, len(lengths))[0], 0
        while (moves := ruleset.legal_moves(state)) and length < LONGEST_GAME:
            if moves[1:]:
                turns.append(Turn(state, ruleset.status(state).to_move or 0, moves))
            state, length = ruleset.after(state, rng.choice(moves)), length + 1
        lengths.append(length)
        if not moves:
            endings.append(state)
    return turns, endings, lengths


def has_choices(ruleset: Ruleset, players: int) -> bool:
    """Whether a seat ever has two moves in some random games."""
    return bool(_random_games(ruleset, players, random.Random(0))[0])


def _random_moves(ruleset: Ruleset, players: int) -> Iterator[tuple[int, State, Move]]:
    """Those of some random games, each with its game's seed and its position."""
    rng, made = random.Random(0), 0
    for seed in range(MOST_GAMES):
        state = ruleset.start(players, seed)[0]
        for _ in range(LONGEST_GAME):
            if not (moves := ruleset.legal_moves(state)):
                break
            yield seed, state, (move := rng.choice(moves))
            state, made = ruleset.after(state, move), made + 1
        if made >= ENOUGH_MOVES and seed + 1 >= FEWEST_GAMES:
            break


def house_rule(ruleset: Ruleset, players: int) -> dict[str, bool]:
    """How a subclass differs from the built-in game that advises on it, as fields of `Layout`."""
    if _end_bonus_is_kept(ruleset, players):
        return {"skims": False, "rescores": True, "counts_ending": True}
    adviser, skims, rescores = adviser_for(ruleset, players), True, False
    for _, state, move in _random_moves(ruleset, players):
        foresees, errs = adviser.foresight(ruleset, state, move)
        skims, rescores = skims and foresees, rescores or errs
        if rescores and not skims:
            break
    return {"skims": skims, "rescores": rescores, "counts_ending": False}


def _end_bonus_is_kept(ruleset: Ruleset, players: int) -> bool:
    """One that comes and goes, as for tiles in hand, would mislead if it were counted at once."""
    if not has_own_ending(ruleset.start(players, 0)[0]):
        return False
    latest, rises = dict[int, list[int]](), set[bool]()
    for seed, state, _ in _random_moves(ruleset, players):
        if (bonus := end_bonus(state)) is None:
            return False
        pairs = zip(latest.get(seed, bonus), bonus, strict=True)
        rises |= {now > before for before, now in pairs if now != before}
        latest[seed] = bonus
        if len(rises) > 1:
            return False
    return True


def survey(ruleset: Ruleset, players: int, *, advised: bool) -> Survey:
    """It depends on the rules alone."""
    rng = random.Random(0)
    turns, endings, lengths = _random_games(ruleset, players, rng)
    rng.shuffle(turns)
    follow_ups = _follow_ups(ruleset, turns[:TRIES])
    known: dict[str, Any] = {
        "by_seat": _by_seat(ruleset, players, turns),
        "is_cooperative": ruleset.seems_cooperative(players),
        "sees_whole_turn": has_adviser(ruleset) or follow_ups <= MOST_FOLLOW_UPS,
    }
    sight = Sight(ruleset, players, Layout(**known))
    seen = [sight.facts(ruleset.hide(state, seat), seat) for state, seat, _ in turns]
    sizes = defaultdict(set)
    for facts in seen:
        for path, fact in facts.items():
            sizes[path].add(len(fact) if type(fact) is Row else 0)
    unsure = _unsure(sight, turns, rng)
    has_secrets = any(_has_secret(sight, turn) for turn in turns[:TRIES])
    has_unseen = any(ruleset.count_hidden(state, seat) for state, seat, _ in turns[:TRIES])
    has_rivals = players > 1 and not sight.layout.is_cooperative
    known |= house_rule(ruleset, players) if advised else {}
    layout = Layout(
        **known,
        boards=frozenset(path for path, found in sizes.items() if len(found) == 1 and max(found)),
        unsure=unsure,
        sees_replies=has_rivals and not (unsure or has_secrets or has_unseen),
        gain=_usual_gain(sight, turns[:TRIES]),
        advice=_usual_doubt(ruleset, players, turns[:TRIES]) if advised else None,
    )
    variety = len({tuple(facts.items()) for facts in seen})
    ends = (sight.facts(state, seat) for state in endings for seat in range(players))
    return Survey(
        layout,
        variety if 2 * variety <= len(seen) else None,
        max(lengths),
        has_secrets,
        [(facts[LEAD], facts[RESULT]) for facts in ends],
        is_for_stakes([ruleset.scores(state) for state in endings]),
    )


def _follow_ups(ruleset: Ruleset, turns: list[Turn]) -> float:
    """The positions that it takes to complete a move's turn, from one random path through each."""
    if not isinstance(ruleset, PlainRuleset):
        return 0
    rng, positions = random.Random(0), 0
    for turn in turns:
        state, _, moves = turn
        luck, width = state.rng.stream, 1
        while state.players > 1 and not state.simultaneous and width < 10**6:
            state = ruleset.after(state, rng.choice(moves))
            moves, referee = ruleset.legal_moves(state), referee_of(state)
            if not moves or referee.turn_ended_at == referee.ply or state.rng.stream != luck:
                break
            width *= len(moves)
            positions += width
    return positions / max(1, len(turns))


def _has_secret(sight: Sight, turn: Turn) -> bool:
    ruleset, (state, seat, _), sides = sight.ruleset, turn, sight.sides(turn.state)
    seats = [seat, *(side[0] for side in sides if seat not in side)]
    own, *others = (facts_of(fields_seen(ruleset, state, at), at, len(seats), ()) for at in seats)
    is_waiting = ruleset.unresolved_moves(state) > 0
    return any(is_waiting or facts != own for facts in others)


def _by_seat(ruleset: Ruleset, players: int, turns: list[Turn]) -> frozenset[str]:
    """A compiled game's lists have room for the most players that it allows."""
    room = players if isinstance(ruleset, PlainRuleset) else ruleset.spec.players[-1]
    fitting, others = set[str](), set[str]()
    for state, seat, _ in turns if players > 1 else ():
        for name, value in fields_seen(ruleset, state, seat).items():
            fits = has_entry_for(value, range(players)) and len(value) in (players, room)
            (fitting if fits else others).add(name)
    return frozenset(fitting - others)


def _tries(turns: list[Turn], rng: random.Random) -> Iterator[tuple[Turn, Move]]:
    """Some moves of each kind."""
    tried = Counter[str]()
    for turn in turns:
        for move in rng.sample(turn.moves, min(4, len(turn.moves))):
            if tried[move.kind] < TRIES and tried.total() < 10 * TRIES:
                tried[move.kind] += 1
                yield turn, move


def _unsure(sight: Sight, turns: list[Turn], rng: random.Random) -> dict[str, frozenset[str]]:
    """The facts that come out differently when one move is made on several guesses."""
    ruleset, changes, by_luck = (
        sight.ruleset,
        Counter[tuple[str, str]](),
        Counter[tuple[str, str]](),
    )
    for (state, seat, _), move in _tries(turns, rng):
        before, afters = sight.facts(ruleset.hide(state, seat), seat), []
        for _ in range(GUESSES):
            world = ruleset.guess(ruleset.with_luck(state, rng.getrandbits(64)), seat)
            afters.append(sight.facts(sight.after(world, move), seat))
        for path in {path for after in afters for path in after}:
            outcomes = {after.get(path) for after in afters}
            changes[move.kind, path] += outcomes != {before.get(path)}
            by_luck[move.kind, path] += len(outcomes) > 1
    unsure = defaultdict(set)
    for (kind, path), count in by_luck.items():
        if count > UNSURE * changes[kind, path]:
            unsure[kind].add(path)
    return {kind: frozenset(paths) for kind, paths in unsure.items()}


def _usual_gain(sight: Sight, turns: list[Turn]) -> float:
    gaps = []
    for state, seat, moves in turns:
        afters = (sight.after(state, move) for move in moves[:10])
        leads = [sight.facts(after, seat)[LEAD] for after in afters]
        gaps.append(max(leads) - min(leads))
    return fmean([gap for gap in gaps if gap] or [1])


def _usual_doubt(ruleset: Ruleset, players: int, turns: list[Turn]) -> float:
    """How much more the heuristic usually thinks of its best move than of the next."""
    adviser, gaps = adviser_for(ruleset, players), []
    for state, seat, moves in turns:
        advice = adviser.advice(ruleset, ruleset.hide(state, seat), moves)
        values = sorted(each.value for each in advice.values() if each and each.is_allowed)
        if values[1:] and values[-1] - values[-2] > 1e-6:
            gaps.append(values[-1] - values[-2])
    return round(float(median(gaps or [1])), 6)
