"""Positions: a state as plain data, and back."""

import re
from typing import Any

from gemsim.engine.reading import Entry, impossible
from gemsim.engine.ruleset import Ruleset, chance_of
from gemsim.engine.state import MAX_SCORE, MAX_SEATS, OUTCOMES, Outcome
from gemsim.errors import GemsimError, shown
from gemsim.files import check_format
from gemsim.play.registry import ruleset_of

POSITION_FORMAT = 1

SHARED_KEYS = ("format", "game", "rules", "to_move", "scores", "round", "ply", "outcome", "chance")


def to_move_of(s: Any) -> int | None:
    """The seat to move, or None once the game is over."""
    return s.to_move if s.outcome == Outcome.PLAYING else None


def outcome_of(s: Any) -> str | None:
    """How the game ended, or None while it goes on."""
    return None if s.outcome == Outcome.PLAYING else OUTCOMES[s.outcome]


def write_position(ruleset: Ruleset, state: bytes) -> dict[str, Any]:
    """`state` as data that JSON can hold."""
    s = ruleset.read(state)
    return {
        "format": POSITION_FORMAT,
        "game": ruleset.spec.name,
        "rules": ruleset.options.to_dict(),
        "to_move": to_move_of(s),
        "scores": s.scores[: s.players],
        "round": s.round,
        "ply": s.ply,
        "outcome": outcome_of(s),
        **{key: read(s, ruleset.options) for key, read in ruleset.spec.notation.fields.items()},
        "chance": f"{s.stream:016x}",
    }


def read_position(data: object, seed: int) -> tuple[Ruleset, bytes]:
    """The rules and the state that `data` describes. `seed` stands in for a missing `chance`."""
    position = Entry(data)
    check_format("The position", position.get("format", 1).value, POSITION_FORMAT)
    ruleset = ruleset_of(position["game"].value, rules=_rules(position))
    position.only((*SHARED_KEYS, *ruleset.spec.notation.fields))
    scores = position["scores"].items(0, 10 * MAX_SEATS)
    s = ruleset.struct(players=ruleset.check_players(len(scores)))
    s.scores[: s.players] = [score.whole(-MAX_SCORE, MAX_SCORE) for score in scores]
    s.stream = _stream(position["chance"]) if "chance" in position else chance_of(seed)
    s.round = position.get("round", 1).whole(1, ruleset.spec.move_limit + 1)
    _read_turn(position, s, ruleset)
    ruleset.spec.notation.load(position, s, ruleset.options)
    return ruleset, bytes(s)


def _rules(position: Entry) -> object:
    """A position is plain data, so its `rules` never name a rules file."""
    rules = position.get("rules", None)
    return rules.mapping() if isinstance(rules.value, str) else rules.value


def _stream(entry: Entry) -> int:
    if not isinstance(entry.value, str) or not re.fullmatch("[0-9a-fA-F]{16}", entry.value):
        raise GemsimError(f"{entry} must be 16 hexadecimal digits, not {shown(entry.value)}.")
    return int(entry.value, 16)


def _read_turn(position: Entry, s: Any, ruleset: Ruleset) -> None:
    to_move, outcome = position["to_move"], position.get("outcome", None)
    if to_move.value is not None:
        s.to_move = to_move.whole(0, s.players - 1)
        if outcome.value is not None:
            raise impossible(f"it has the outcome {shown(outcome.value)}, so to_move must be null")
    elif outcome.value is None:
        s.outcome = Outcome.FINISHED
    else:
        s.outcome = 1 + outcome.index_in(OUTCOMES[1:])
        if s.players > 1 and s.outcome not in (Outcome.FINISHED, Outcome.MOVE_LIMIT):
            raise impossible(f"only a solitaire can end as {outcome.value!r}")
    s.ply = position.get("ply", 0).whole(0, ruleset.spec.move_limit - (to_move.value is not None))
