"""Positions: a state as plain data, and back."""

import re
from typing import Any

from gemsim.core.chance import chance_of
from gemsim.core.registry import ruleset_of
from gemsim.core.ruleset import Ruleset, State
from gemsim.core.status import MAX_SCORE, MAX_SEATS, OUTCOMES, SHARED_KEYS, Status
from gemsim.errors import GemsimError
from gemsim.support.entries import Entry, impossible
from gemsim.support.files import check_format
from gemsim.support.text import shown

POSITION_FORMAT = 1


def write_position(ruleset: Ruleset, state: State) -> dict[str, Any]:
    """`state` as data that JSON can hold."""
    status = ruleset.status(state)
    return {
        "format": POSITION_FORMAT,
        "game": ruleset.spec.name,
        "rules": ruleset.options.to_dict(),
        "to_move": status.to_move,
        "scores": status.scores,
        "round": status.round,
        "ply": status.ply,
        "outcome": status.outcome,
        **ruleset.write(state),
        "chance": f"{status.luck:016x}",
    }


def read_position(data: object, seed: int) -> tuple[Ruleset, State]:
    """The rules and the state that `data` describes. `seed` stands in for a missing `chance`."""
    position = Entry(data)
    check_format("The position", position.get("format", 1).value, POSITION_FORMAT)
    ruleset = ruleset_of(position["game"].value, rules=_rules(position))
    return ruleset, state_at(ruleset, data, seed)


def state_at(ruleset: Ruleset, data: object, seed: int) -> State:
    """The state that `data` describes, whichever rules it names."""
    position = Entry(data)
    position.only((*SHARED_KEYS, *ruleset.position_keys))
    scores, limit = position["scores"].items(0, 10 * MAX_SEATS), ruleset.spec.move_limit
    to_move, outcome = _turn(position, ruleset.check_players(len(scores)))
    status = Status(
        scores=[score.whole(-MAX_SCORE, MAX_SCORE) for score in scores],
        to_move=to_move,
        round=position.get("round", 1).whole(1, limit + 1),
        ply=position.get("ply", 0).whole(0, limit if outcome else limit - 1),
        outcome=outcome,
        luck=_stream(position["chance"]) if "chance" in position else chance_of(seed),
    )
    return ruleset.load(position, status)


def _rules(position: Entry) -> object:
    """A position is plain data, so its `rules` never name a rules file."""
    rules = position.get("rules", None)
    return rules.mapping() if isinstance(rules.value, str) else rules.value


def _stream(entry: Entry) -> int:
    if not isinstance(entry.value, str) or not re.fullmatch("[0-9a-fA-F]{16}", entry.value):
        raise GemsimError(f"{entry} must be 16 hexadecimal digits, not {shown(entry.value)}.")
    return int(entry.value, 16)


def _turn(position: Entry, players: int) -> tuple[int | None, str | None]:
    """Who is to move, and how the game has ended."""
    to_move, outcome = position["to_move"], position.get("outcome", None)
    if to_move.value is not None:
        seat = to_move.whole(0, players - 1)
        if outcome.value is not None:
            raise impossible(f"it has the outcome {shown(outcome.value)}, so to_move must be null")
        return seat, None
    if outcome.value is None:
        return None, "finished"
    return None, OUTCOMES[1 + outcome.index_in(OUTCOMES[1:])]
