"""Telling turns apart in the move log, and those with only one thing to pick."""

import numpy as np

from gemsim.analysis.parts import Array, Part


def opens_round(part: Part) -> Array:
    """Whether each move is the first of its round."""
    is_first = np.diff(part.column("moves", "game_id"), prepend=-1) != 0
    return np.asarray(is_first | (np.diff(part.move_rounds, prepend=0) != 0))


def opens_turn(part: Part, kind: str | None) -> Array:
    """A turn is a move of that kind, or else one seat's unbroken run of moves within a round."""
    if kind is not None:
        return np.asarray(part.names("moves", "kind", [kind]) == 0)
    return np.asarray(opens_round(part) | (np.diff(part.column("moves", "seat"), prepend=-1) != 0))


def forced_turns(part: Part) -> tuple[Array, Array]:
    """Each seat's forced turns, and all its turns. Alone, each move is a turn."""
    spec, choices = part.built_in, part.column("moves", "choices")
    opens = opens_turn(part, spec.turn_kind if spec else None) | (part.players == 1)
    is_forced = np.zeros(len(choices), bool)
    if spec and spec.turn_kind:
        # A house rule that takes a way of playing a card away shows in counts that do not divide.
        ways = np.gcd.reduce(choices[opens], initial=spec.turn_ways)
        is_forced[opens] = choices[opens] <= ways
    else:
        is_forced[opens] = np.maximum.reduceat(choices, np.flatnonzero(opens)) == 1
    return part.per_seat("moves", is_forced), part.per_seat("moves", opens)
