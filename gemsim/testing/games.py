"""The checker that every game passes."""

import json
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gemsim.core.options import RulesLike
from gemsim.core.registry import GameLike, ruleset_of
from gemsim.errors import GemsimError, warn
from gemsim.play.base import find_move, ruleset_in, state_in, steps_in
from gemsim.play.game import Game, deal, from_dict
from gemsim.play.saved import load_game
from gemsim.support.checks import MAX_SEED, whole
from gemsim.support.text import counted

CAREFUL_SHARE = 0.8  # Of the moves, played by `greedy`. Random play misses most scoring rules.
SHOWN_MOVES = 20
LONELY_MOVES = 10

_ENDING = "Does every way of playing come to finish?"


class _Fault(Exception):  # noqa: N818
    """What is wrong, before it is known where."""


def check_game(
    game: GameLike,
    *,
    players: int | None = None,
    preset: str = "default",
    rules: RulesLike = None,
    games: int = 3,
    seed: int = 0,
) -> None:
    """Play some games, and raise a `GemsimError` at the first fault in the rules.

    At every move: no component appears or vanishes, moves and positions survive being written and
    read, events add up to the scores, undo restores the position, and neither the order of hidden
    cards nor future chance shows in the mover's view. The board must draw, games must end, and
    each finished game must save and load.

    Args:
        game: A `Prototype` class, or a game's name, such as `"gems"`.
        players: The number of seats. By default, every count that the game allows is tried.
        preset: A named set of the game's options.
        rules: Options that override the preset, as a mapping or a TOML or JSON file.
        games: How many games to play at each player count.
        seed: Decides the deals and the moves.

    Examples:
        >>> import gemsim
        >>> gemsim.testing.check_game("gems", players=2, games=1, rules={"figurine_points": 3})
    """
    ruleset = ruleset_of(game, preset, rules)
    name = ruleset.spec.name
    rng = np.random.default_rng(whole("seed", seed, 0, MAX_SEED))
    for count in ruleset.spec.players if players is None else [players]:
        ruleset.check_own_rules(ruleset.check_players(count), rng)
        endless, movers = 0, Counter[int | None]()
        for _ in range(whole("games", games, 1, 10**6)):
            deal_seed = int(rng.integers(MAX_SEED))
            played = deal(ruleset, ruleset.check_players(count), deal_seed)
            try:
                _check_playthrough(played, rng)
                endless += played.ply == ruleset.spec.move_limit
                _require(endless < games, f"no game ends within {played.ply:,} moves. {_ENDING}")
                movers.update(ruleset.status(step.before).to_move for step in steps_in(played))
            except (_Fault, GemsimError) as fault:
                moves = [repr(str(move)) for move in played.history]
                last = (
                    f"{counted(len(moves), 'move')}, ending with {', '.join(moves[-SHOWN_MOVES:])}"
                )
                raise GemsimError(
                    f"{name} fails its check: {fault}\nThis was with players={count} and "
                    f"seed={deal_seed}, after {last if moves else 'the set-up'}."
                ) from None
        if count > 1 and len(movers) == 1 and movers.total() >= LONELY_MOVES:
            raise GemsimError(
                f"{name} fails its check: only one of {count} players ever moves. Does a move call "
                "end_turn?"
            )
        for leak in ruleset.leaks(count):
            warn(leak)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise _Fault(fault)


def _components(game: Game) -> Mapping[str, int]:
    return ruleset_in(game).components(state_in(game))


def _differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{key} is {first.get(key)} and then {second.get(key)}"
        for key in {**first, **second}
        if first.get(key) != second.get(key)
    )


def _require_same(first: Mapping[str, Any], second: Mapping[str, Any], fault: str) -> None:
    if first != second:
        raise _Fault(f"{fault}: {_differences(first, second)}.")


def _check_playthrough(game: Game, rng: np.random.Generator) -> None:
    components, totals, seen = _components(game), [0] * len(game.scores), 0
    while True:
        events = game.events
        for event in events[seen:]:
            totals[event.seat] += event.points
        seen = len(events)
        _require(totals == game.scores, f"events add up to {totals}, but scores are {game.scores}.")
        _require_same(components, _components(game), "components appear or vanish")
        position = game.to_dict()
        twin = from_dict(json.loads(json.dumps(position)))
        _require_same(position, twin.to_dict(), "a position changes when written and read")
        if game.is_over:
            break
        _check_moves(game, twin)
        _check_view(game, rng)
        _check_step(game, twin, rng)
    with tempfile.TemporaryDirectory() as folder:
        game.save(Path(folder, "game.json"))
        loaded = load_game(Path(folder, "game.json"))
    _require_same(game.to_dict(), loaded.to_dict(), "a saved game loads differently")
    _require(game.events == loaded.events, "a saved game loads with other score events.")


def _check_moves(game: Game, twin: Game) -> None:
    moves = game.legal_moves()
    listed = ruleset_in(game).after_listing_moves(state_in(game))
    fault = "listing the legal moves changes the position, which only a move may do"
    _require_same(game.to_dict(), Game(ruleset_in(game), listed).to_dict(), fault)
    texts = [str(move) for move in moves]
    repeated = [text for text in texts if texts.count(text) > 1]
    _require(not repeated, f"two legal moves are both written {''.join(repeated[:1])!r}.")
    _require(moves == twin.legal_moves(), "a position has other moves once written and read.")
    _require(game.to_move in range(len(game.scores)), f"to_move is {game.to_move}, not a seat.")
    for move in (moves[0], moves[-1]):
        typed = find_move(game, f" {str(move).upper()} ")
        _require(typed is move, f"{str(move)!r}, typed in capitals, is read as {str(typed)!r}.")


def _check_view(game: Game, rng: np.random.Generator) -> None:
    view = game.view()
    game.to_svg()
    other = view.sample(rng)
    fault = "the mover can tell how the hidden cards lie"
    _require_same(view.to_dict(), other.view().to_dict(), fault)
    _require(
        game.legal_moves() == other.legal_moves(),
        f"{fault}, from the legal moves. Hide only what the mover cannot see.",
    )
    _require_same(_components(game), _components(other), "dealing hidden cards afresh loses some")
    move = view.legal_moves()[0]
    _require_same(view.after(move).to_dict(), other.view().after(move).to_dict(), fault)


def _check_step(game: Game, twin: Game, rng: np.random.Generator) -> None:
    before, moves = game.to_dict(), game.legal_moves()
    careful = rng.random() < CAREFUL_SHARE
    seed = int(rng.integers(MAX_SEED))
    move = game.suggest("greedy", seed=seed) if careful else moves[seed % len(moves)]
    game.play(move)
    game.undo()
    _require_same(before, game.to_dict(), "undo does not restore the position")
    game.play(move)
    twin.play(str(move))
    _require_same(game.to_dict(), twin.to_dict(), "a position plays on differently once read")
